//! The junction, its strategies and its proof, through the library and the real binary.

#[path = "../common/mod.rs"]
mod common;

mod command;
mod cover;
mod extending;
mod iron;
mod parsers;
mod proof;
mod roads;
mod world;

use std::sync::LazyLock;

use giveway::Catalog;
use giveway::scene::Scene;
use giveway::sim::Simulation;
use giveway::worlds::junction::{Regulator, Tally};
use itertools::Itertools;
use serde_json::Value;

use crate::common::{scene_in, seeded};

/// The paper's normative system, in [`norms`]' shorthand.
const TABLE_3: &str = ">** <<* *>> *^* *<<";
/// Table III less the norm that it does not need.
const FOUR_NORMS: &str = ">** <<* *>> *^*";

/// Shared, so that no test repeats another's proof.
static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::built_in);

/// The setting `norms=` for norms written as left, front and right: `-` is empty, `*` anything,
/// and `^`, `<` and `>` a car with that heading.
fn norms(shorthand: &str) -> String {
    format!("norms={}", texts(shorthand).join("; "))
}

/// The same norms as they are printed, sorted.
fn texts(shorthand: &str) -> Vec<String> {
    let predicate = |(slot, symbol)| {
        let term = match symbol {
            '-' => "nil",
            '^' => "car-same-heading",
            '<' => "car-heading-left",
            '>' => "car-heading-right",
            _ => return None,
        };
        Some(format!("{slot}({term})"))
    };
    let text = |norm: &str| {
        let slots = ["left", "front", "right"].into_iter().zip(norm.chars());
        format!("{} -> prh(go)", slots.filter_map(predicate).join(" & "))
    };
    shorthand.split_whitespace().map(text).sorted().collect()
}

fn scene(name: &str, seed: u64, settings: &[&str]) -> Scene {
    scene_in(&CATALOG, name, seed, settings)
}

/// A built-in scene, run to its end.
fn run(name: &str, seed: u64, settings: &[&str]) -> Simulation {
    let mut simulation = scene(name, seed, settings).start().unwrap();
    simulation.run();
    simulation
}

/// A built-in scene, run for `ticks`.
fn run_for(ticks: u64, name: &str, seed: u64, settings: &[&str]) -> Simulation {
    let mut simulation = scene(name, seed, settings).start().unwrap();
    simulation.run_to(ticks);
    simulation
}

/// What `run --json` prints.
fn result(simulation: &Simulation) -> Value {
    simulation.report().fields.into()
}

fn number(result: &Value, field: &str) -> f64 {
    result[field].as_f64().unwrap()
}

fn regulator(simulation: &Simulation) -> &Regulator {
    simulation.world().resource()
}

fn tally(simulation: &Simulation) -> &Tally {
    simulation.world().resource()
}

/// The norms in force as they are printed, sorted.
fn in_force(simulation: &Simulation) -> Vec<String> {
    let network = regulator(simulation).network();
    let texts = network.in_force().map(|it| network.grammar().write(&it.norm));
    texts.sorted().collect()
}
