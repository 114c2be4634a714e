//! What holds for every world: scenes, rewinding, extreme settings, and the `run` command.

#[path = "../common/mod.rs"]
mod common;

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
    catalog.names().map(|name| catalog.scene(name).unwrap()).collect()
}
