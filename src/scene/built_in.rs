//! Giveway's own worlds and scenes.

use super::Catalog;
use crate::worlds::highway::Highway;
use crate::worlds::junction::Junction;
use crate::worlds::market::Market;

/// Embeds `scenes/NAME.ron` for each name.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../scenes/", $name, ".ron")))),*]
    };
}

impl Catalog {
    /// Giveway's own worlds and scenes. Runs from one catalog share their proofs and rehearsals.
    pub fn built_in() -> Self {
        let mut catalog = Self::default();
        catalog.add_world(Junction::default()).add_world(Highway::default()).add_world(Market);
        for (name, ron) in embedded![
            "junction",
            "highway",
            "market",
            "t-junction",
            "left-hand",
            "one-way",
            "city",
            "rush-hour",
            "emergency",
            "lights",
            "highway-revisers",
            "highway-goals",
            "highway-10km",
        ] {
            catalog.add_scene(name, ron);
        }
        catalog
    }
}
