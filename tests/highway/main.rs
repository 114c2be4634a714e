//! Conditional norms, their revision and the highway.

#[path = "../common/mod.rs"]
mod common;

mod paper;
mod parsing;
mod properties;
mod road;
mod rounds;

use giveway::sim::Simulation;

use crate::common::scene;

/// A short run of the scene `highway`.
fn start(settings: &[&str]) -> Simulation {
    let short = ["vehicles=400", "rehearsal_vehicles=400", "rounds=2"];
    scene("highway", 1, &[&short, settings].concat()).start().unwrap()
}
