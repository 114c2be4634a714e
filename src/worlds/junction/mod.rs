//! The junction: cars cross a grid of lanes, collide, and are given norms.

mod cars;
mod collisions;
mod drawing;
mod geometry;
mod map;
mod regulation;
mod results;
mod road;
mod vocabulary;

use std::path::Path;

use bevy_ecs::prelude::*;

pub use cars::{Car, Driver, Position, Route};
pub use collisions::{Wreck, Wrecks};
pub use drawing::{Drawing, MapError, Tile};
pub use geometry::{Heading, Point};
pub use map::{Cell, Map, Stretch, StretchId, Turn};
pub use regulation::Regulator;
pub use results::Tally;
pub use road::{Lane, Road, Signpost, Turning};
pub use vocabulary::{Sight, Vocabulary};

use crate::Catalog;
use crate::param::{Param, Parameters, SettingError, Settings};
use crate::sim::{Builder, Metric, Model, Report, StateHasher};
use crate::synthesis::{StrategyKind, Synthesiser};

/// Adds the world and its scenes.
pub fn register(catalog: &mut Catalog) {
    catalog
        .add_world(Junction::default())
        .add_scene("junction", include_str!("../../../scenes/junction.ron"));
}

crate::parameters! {
    /// How many drive, and how well.
    #[derive(Resource)]
    pub struct Traffic in "Traffic" {
        /// The chance that a driver goes although a norm says stop, drawn anew each tick.
        infringement: f64 = 0.3, Param::number(0.0, 1.0).live();
        /// Cars that try to enter, per entry and tick. The paper has three a tick at four entries.
        demand: f64 = 0.75, Param::number(0.0, 1.0).live();
        /// A run that has not converged ends here.
        max_ticks: u64 = 50_000, Param::whole(1, 1_000_000_000).unit("ticks").labelled("give up after").live().advanced();
        /// The roads, a row to a line: `^ > v <` are lanes, `+` is where two cross, `.` is grass.
        map: String = String::new(), Param::text().advanced();
    }
}

/// The junction as a kind of world.
#[derive(Clone)]
pub struct Junction {
    strategies: Vec<StrategyKind>,
}

impl Default for Junction {
    fn default() -> Self {
        Self {
            strategies: StrategyKind::BUILT_IN.to_vec(),
        }
    }
}

impl Junction {
    /// The same world with one more strategy to choose from.
    pub fn with_strategy(mut self, kind: StrategyKind) -> Self {
        self.strategies.push(kind);
        self
    }
}

impl Model for Junction {
    fn name(&self) -> &'static str {
        "junction"
    }

    fn parameters(&self) -> Vec<Param> {
        [
            Traffic::declare(),
            Synthesiser::parameters(&self.strategies),
        ]
        .concat()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError> {
        let seed = builder.seed();
        let map = Map::parse(&Traffic::read(settings).map)
            .map_err(|error| SettingError::unreadable("map", error))?;
        let vocabulary = Vocabulary::of(&map);
        let synthesiser = Synthesiser::new(
            vocabulary.grammar().clone(),
            &self.strategies,
            settings,
            seed.stream("strategy"),
        )?;

        road::lay_road(map, &mut builder.world);
        builder.world.insert_resource(vocabulary);
        builder.world.init_resource::<regulation::Observation>();
        builder
            .parameters::<Traffic>(settings)
            .population::<(&Car, &Position, &Route, &Driver)>()
            .state(cars::Arrivals {
                stream: seed.stream("arrivals"),
                offered: 0,
            })
            .state(Regulator(synthesiser))
            .state(Wrecks::default())
            .state(Tally::default())
            .systems(
                (
                    // Cars are spawned and despawned together after these, so the monitor
                    // still sees those that crashed or left.
                    (
                        cars::move_cars,
                        collisions::clear_away_cars,
                        regulation::monitor_norms,
                        cars::admit_cars,
                    )
                        .chain_ignore_deferred(),
                    cars::perceive,
                    cars::decide,
                    regulation::synthesise_norms,
                    regulation::announce,
                )
                    .chain(),
            );
        Ok(())
    }

    fn edit(&self, _key: &str, settings: &Settings, world: &mut World) -> Result<(), SettingError> {
        world.resource_mut::<Regulator>().0.configure(settings)
    }

    fn metrics(&self) -> &'static [Metric] {
        results::METRICS
    }

    fn hash(&self, world: &World, hasher: &mut StateHasher) {
        results::hash(world, hasher);
    }

    fn report(&self, world: &World) -> Report {
        results::report(world)
    }

    fn save(&self, world: &World, folder: &Path) -> anyhow::Result<()> {
        results::save_norms(world, folder)
    }
}
