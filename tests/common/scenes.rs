//! Scenes by name, with settings written as for `--set`.

use giveway::Catalog;
use giveway::scene::Scene;

#[track_caller]
pub fn scene(name: &str, seed: u64, settings: &[&str]) -> Scene {
    scene_in(&Catalog::built_in(), name, seed, settings)
}

#[track_caller]
pub fn scene_in(catalog: &Catalog, name: &str, seed: u64, settings: &[&str]) -> Scene {
    let mut scene = catalog.scene(name).unwrap();
    scene.seed = seed;
    for setting in settings {
        scene.set(setting).unwrap();
    }
    scene
}
