//! What holds for every world: scenes, rewinding, extreme settings, and the `run` command.

mod command;
mod extremes;
mod layers;
mod manual;
mod rewind;
mod scenes;

use giveway::Catalog;
use giveway::scene::Scene;

fn every_scene() -> Vec<Scene> {
    let catalog = Catalog::built_in();
    catalog
        .names()
        .map(|name| catalog.scene(name).unwrap())
        .collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
