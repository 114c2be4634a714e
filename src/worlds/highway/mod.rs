//! The highway: vehicles drive under conditional norms, and the norms are revised from their traces.
//!
//! One tick is one second.

mod goal;
mod krauss;
mod lanes;
mod law;
mod random_norms;
mod rehearsal;
mod results;
mod rounds;
mod setup;
mod statutes;
mod trips;
mod vehicles;
mod wording;

use std::path::Path;

use bevy_ecs::prelude::*;
use itertools::Itertools;

pub use goal::{Goal, Miss};
pub(crate) use lanes::{Lane, Outlook};
pub use law::Law;
pub(crate) use law::{Conduct, MAX_NORMS, Variable};
pub use random_norms::{random_distance_norm, random_speed_norm};
pub use rehearsal::{positive_share, simulate};
pub use rounds::{Revision, Round, Rounds};
pub use setup::{Fleet, Reviser, Road, VehicleType};
pub(crate) use setup::{Regulation, Traffic};
pub(crate) use statutes::Statutes;
pub use trips::{Logbook, State, Trip};
pub(crate) use vehicles::Driver;
pub use vehicles::{Motion, Vehicle};
pub(crate) use wording::{name, plural, sentence, sentences};

use self::rehearsal::Rehearsal;
use crate::param::{Param, Parameters, SettingError, Settings};
use crate::revision::Norm;
use crate::sim::{Builder, Clock, Metric, Model, Report, Seed, StateHasher};

/// The most states that a run keeps, over all its rounds.
const MAX_STATES: u64 = 200_000_000;

/// Rehearsals get their norms as text, which must stay readable after a reviser has added to it.
const MAX_PRINTED: usize = 10_000;
/// How many vehicles follow the last that counts, where the entry closes.
const FOLLOWERS: u64 = 20;

/// The road, traffic and objective of the paper's experiments.
pub fn paper_settings() -> Settings {
    Settings::new(Highway::default().parameters())
}

/// The highway as a kind of world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Highway {
    /// Whether the entry closes soon after the first round's last vehicle. Those further behind hardly affect that round,
    /// and on a long road they would be most of a short rehearsal's work.
    closes_entry: bool,
}

impl Model for Highway {
    fn name(&self) -> &'static str {
        "highway"
    }

    fn parameters(&self) -> Vec<Param> {
        [Regulation::declare(), Traffic::declare(), Road::declare()].concat()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError> {
        let (seed, fleet) = (builder.seed(), Fleet::read(settings)?);
        let (law, goal) = read_regulation(settings, &fleet, seed)?;
        let admitted = match self.closes_entry {
            true => Regulation::read(settings).vehicles as u64 + FOLLOWERS,
            false => u64::MAX,
        };
        builder.world.insert_resource(fleet);
        builder.world.spawn_batch(
            (0..Road::read(settings).lanes).map(|number| Lane { number, occupants: Vec::new() }),
        );
        builder
            .parameters::<Regulation>(settings)
            .parameters::<Traffic>(settings)
            .parameters::<Road>(settings)
            .population::<(&Vehicle, &Motion, &Driver, &Outlook, &Conduct, &Logbook)>()
            .state(vehicles::Arrivals::new(seed.stream("arrivals"), admitted))
            .state(law)
            .state(goal)
            .state(Rounds::new(&Regulation::read(settings)))
            .state(Rehearsal { settings: settings.clone(), seed })
            .systems(
                // Vehicles are spawned and despawned together, when the tick ends.
                (
                    law::heed_norms,
                    vehicles::drive,
                    lanes::fill_lanes,
                    lanes::change_lanes,
                    trips::record_and_monitor,
                    trips::collect_trips,
                    rounds::close_round,
                    vehicles::admit_vehicles,
                )
                    .chain_ignore_deferred(),
            );
        Ok(())
    }

    fn edit(&self, key: &str, settings: &Settings, world: &mut World) -> Result<(), SettingError> {
        let (written, goal) = read_regulation(settings, world.resource(), *world.resource())?;
        let standing = world.resource::<Law>().statutes();
        let held = Law::new(standing.with_holds_of(written.statutes()), world.resource())
            .expect("each of these norms has been bound before");
        let mut law = world.resource_mut::<Law>();
        match key {
            "norms" => law.replace(written),
            // With another compliance, drivers decide anew whether to obey.
            "pinned" | "off" | "compliance" => law.replace(held),
            _ => {}
        }
        *world.resource_mut::<Goal>() = goal;
        world.resource_mut::<Rehearsal>().settings = settings.clone();
        world.resource_mut::<Rounds>().restart(&Regulation::read(settings));
        world.resource_mut::<Clock>().finished = false;
        Ok(())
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
        results::save(world, folder)
    }
}

/// The norms and the objective as `settings` give them.
fn read_regulation(
    settings: &Settings,
    fleet: &Fleet,
    seed: Seed,
) -> Result<(Law, Goal), SettingError> {
    let regulation = Regulation::read(settings);
    if regulation.vehicles as u64
        * u64::from(regulation.rounds)
        * Road::read(settings).sections as u64
        > MAX_STATES
    {
        let problem = format!(
            "times `rounds` times `sections` is over {MAX_STATES}, the most states that a run keeps"
        );
        return Err(SettingError::new("vehicles", problem));
    }
    let invalid =
        |key: &str, error: String| SettingError::new(key, format!("is not valid: {error}"));
    let read = |key: &str, text: &str| {
        let norms = match text.trim() {
            "random" if key == "norms" => {
                vec![random_norms::fit_to(random_speed_norm(&mut seed.stream("norms")), fleet)]
            }
            "none" => Vec::new(),
            text => Norm::parse_list(text).map_err(|error| invalid(key, error.to_string()))?,
        };
        if norms.iter().join("; ").len() > MAX_PRINTED {
            return Err(invalid(key, format!("written out, it is over {MAX_PRINTED} characters")));
        }
        for norm in &norms {
            Law::of(norm, fleet).map_err(|error| invalid(key, error))?;
        }
        Ok::<_, SettingError>(norms)
    };
    let (norms, pinned) = (read("norms", &regulation.norms)?, read("pinned", &regulation.pinned)?);
    if norms.iter().chain(&pinned).map(Norm::to_string).unique().count() > MAX_NORMS {
        let key = if pinned.is_empty() { "norms" } else { "pinned" };
        return Err(invalid(key, format!("at most {MAX_NORMS} norms can be in force")));
    }
    let statutes = Statutes::new(norms, pinned, read("off", &regulation.off)?);
    let law = Law::new(statutes, fleet).map_err(|error| invalid("norms", error))?;
    let goal = Goal::parse(&regulation.objective, fleet, Road::read(settings).sections)
        .map_err(|error| invalid("objective", error))?;
    Ok((law, goal))
}
