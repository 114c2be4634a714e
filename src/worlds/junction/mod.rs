//! The junction: cars cross a grid of lanes, collide, and are given norms.

mod arrivals;
mod cars;
mod collisions;
mod drawing;
mod fleet;
mod geometry;
mod jam;
mod lights;
mod map;
mod monitor;
mod results;
mod road;
mod script;
mod tally;
mod verdict;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

use bevy_ecs::prelude::*;

pub(crate) use cars::Route;
pub use cars::{Authority, Car, Driver, Position};
pub use collisions::{Wreck, Wrecks};
pub use drawing::{Drawing, Tile};
pub use fleet::{Fleet, Kind, Vehicle};
pub use geometry::{Heading, Point};
pub use jam::{Jam, Knot};
pub use lights::Lights;
pub(crate) use map::Stretch;
pub use map::{Cell, Map};
pub use road::{Lane, Road};

pub use tally::{Tally, TallyUnderLights};
pub use verdict::{Assessment, Counterexample, Examiner, Failure, Verdict};
pub use vocabulary::{Sight, Vocabulary};

pub use super::regulation::Regulator;
use crate::param::{Param, Parameters, SettingError, Settings};
use crate::sim::{Activity, Builder, Metric, Model, Report, Seed, StateHasher};
use crate::synthesis::{StrategyKind, Synthesiser};

crate::parameters! {
    /// How many drive, and how well.
    #[derive(Resource)]
    pub struct Traffic in "Traffic" {
        /// The chance that a driver goes although a norm says stop, drawn anew each tick.
        infringement: f64 = 0.3, Param::number(0.0, 1.0).live();
        /// Cars that try to enter, per entry and tick. The paper has three a tick at four entries.
        demand: f64 = 0.75, Param::number(0.0, 1.0).live();
        /// The chance, each tick, that a car just beyond a junction is held up there.
        stalls: f64 = 0.0, Param::number(0.0, 0.9).advanced();
        /// Judge whether the norms are safe if everyone obeys: by proof at a four-way junction, by
        /// rehearsal elsewhere. It never changes the run.
        verdict: bool = true, Param::flag().live().advanced();
        /// Draw the traffic that a rehearsal with this seed met, to replay what it found.
        replay_rehearsal: bool = false, Param::flag().advanced();
    }
}

crate::parameters! {
    /// The roads, and who comes down them.
    pub(crate) struct Layout in "Roads" {
        /// The roads, a row to a line: `^ > v <` are lanes, `+` is where two cross, `.` is grass.
        map: String = String::new(), Param::text().advanced();
        /// How often the map is repeated from west to east.
        columns: usize = 1, Param::whole(1, 100).advanced();
        /// How often the map is repeated from south to north.
        rows: usize = 1, Param::whole(1, 100).advanced();
        /// Each entry's share of the demand, clockwise from the south, such as `[3, 1, 3, 1]`. With
        /// none, entries are alike, and a car that finds its own taken tries the next.
        entry_shares: String = "[]".to_owned(), Param::data().advanced();
        /// The kinds of vehicle, each as `(name: "police", class: "emergency", share: 5, stops: false)`.
        vehicles: String = r#"[(name: "car")]"#.to_owned(), Param::data().advanced();
        /// Cars that come besides the demand, each as `(tick: 1, entry: 2, turn: left, stall: 0)`.
        script: String = "[]".to_owned(), Param::data().advanced();
    }
}

/// The junction as a kind of world. Its clones share their verdicts.
#[derive(Clone)]
pub struct Junction {
    strategies: Vec<StrategyKind>,
    memory: Arc<verdict::Memory>,
}

impl Default for Junction {
    fn default() -> Self {
        Self { strategies: StrategyKind::BUILT_IN.to_vec(), memory: Arc::default() }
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
            lights::Cycle::declare(),
            Layout::declare(),
        ]
        .concat()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError> {
        let (traffic, layout) = (Traffic::read(settings), Layout::read(settings));
        let has_lights = lights::Cycle::read(settings).lights == lights::Placing::Beside;
        let seed = match traffic.replay_rehearsal {
            true => Seed::rehearsal(builder.seed().number()),
            false => builder.seed(),
        };
        let on_map = |error| SettingError::unreadable("map", error);
        let drawing = Drawing::parse(&layout.map).map_err(on_map)?;
        let repeated = drawing.repeated(layout.columns, layout.rows).map_err(on_map)?;
        let mut map = Map::new(repeated).map_err(|error| match Map::new(drawing) {
            Err(own) => on_map(own),
            Ok(_) => SettingError::new(
                "map",
                format!("does not join its copies in `columns` and `rows`: {error}"),
            ),
        })?;
        let fleet = Fleet::parse(&layout.vehicles)?;
        let vocabulary = Vocabulary::of(&map, &fleet);
        let arrivals = arrivals::Arrivals::new(&layout, &map, seed.stream("arrivals"))?;
        let activity = builder.world.resource::<Activity>().clone();
        let examiner =
            Examiner::new(settings, (&map, &fleet, &vocabulary), self.memory.clone(), activity);
        let may_stall = traffic.stalls > 0.0 || arrivals.is_scripted();
        if has_lights {
            map = Map::new(map.drawing.twinned()).map_err(on_map)?;
        }

        Regulator::install(builder, vocabulary.grammar().clone(), &self.strategies, settings)?;
        road::lay_road(map, &mut builder.world);
        builder.world.insert_resource(vocabulary);
        builder.world.insert_resource(fleet);
        builder.world.insert_resource(examiner);
        builder
            .parameters::<Traffic>(settings)
            .population::<(&Car, &Position, &Route, &Driver)>()
            .state(arrivals)
            .state(Wrecks::default())
            .state(Jam::default())
            .state(Tally::default())
            .state(TallyUnderLights::default())
            .systems(
                (
                    // Cars are spawned and despawned together after these, so the monitor
                    // still sees those that crashed or left.
                    (
                        cars::move_cars,
                        collisions::clear_away_cars,
                        monitor::monitor_norms,
                        arrivals::admit_cars,
                    )
                        .chain_ignore_deferred(),
                    cars::perceive,
                    cars::decide,
                    monitor::synthesise_norms,
                    monitor::announce,
                    jam::watch_for_jams,
                )
                    .chain(),
            );
        // Added only where needed, since even an idle system costs a few per cent of a tick.
        if may_stall {
            let stall_cars = cars::stall_cars.after(cars::decide);
            builder.systems(stall_cars.before(monitor::synthesise_norms));
        }
        if has_lights {
            let systems = (lights::switch_lights, lights::obey_lights).chain();
            let systems = systems.after(monitor::synthesise_norms);
            builder
                .parameters::<lights::Cycle>(settings)
                .state(Lights::default())
                .systems(systems.before(monitor::announce));
        }
        Ok(())
    }

    fn edit(&self, key: &str, settings: &Settings, world: &mut World) -> Result<(), SettingError> {
        match key {
            // A strategy looks again after any edit that it hears of, which would change the run.
            "verdict" => Ok(()),
            _ => world.resource_mut::<Regulator>().configure(settings),
        }
    }

    fn metrics(&self) -> &'static [Metric] {
        tally::METRICS
    }

    fn hash(&self, world: &World, hasher: &mut StateHasher) {
        results::hash(world, hasher);
    }

    fn report(&self, world: &World) -> Report {
        results::report(world)
    }

    fn save(&self, world: &World, folder: &Path) -> anyhow::Result<()> {
        results::explained_norms(world).save(folder)
    }
}
