//! Conditional norms, their revision and the highway.
//!
//! `data/` holds traces of the paper's scenario run in SUMO 1.8: 1,500 under a mild limit and 300 in a jam.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod files;
mod paper;
mod parsing;
mod properties;
mod road;
mod rounds;

use giveway::Catalog;
use giveway::revision::{Norm, Traces};
use giveway::sim::Simulation;

/// A short run of the scene `highway`.
fn start(settings: &[&str]) -> Simulation {
    let mut scene = Catalog::built_in().scene("highway").unwrap();
    for setting in [&["vehicles=400", "rehearsal_vehicles=400", "rounds=2"], settings].concat() {
        scene.set(setting).unwrap();
    }
    scene.start().unwrap()
}

fn norm(text: &str) -> Norm {
    text.parse().unwrap()
}

/// The numbers, from 1, of the traces that violate `norm`.
fn violators(traces: &Traces, norm: &Norm) -> Vec<usize> {
    let violations = traces.violations(norm).unwrap();
    (1..).zip(violations).filter_map(|(trace, state)| state.map(|_| trace)).collect()
}

fn fixture(name: &str) -> String {
    format!("{}/tests/highway/data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR"))
}
