//! Experiments: sweeps, statistics, figures and reports.

pub mod figure;
pub mod report;
pub mod statistics;
mod svg;
pub mod sweep;
mod workers;

use std::path::Path;

pub use workers::Workers;

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}
