//! Experiments: sweeps, statistics, figures and reports.

pub mod figure;
mod svg;
