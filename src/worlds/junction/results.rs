//! What is hashed and reported.

use std::fmt;
use std::hash::Hash;

use bevy_ecs::prelude::*;

use serde::Serialize;

use super::cars::{Car, Driver, Position};
use super::jam::Jam;
use super::tally::{Tally, TallyUnderLights};
use super::verdict::{Assessment, Examiner, Verdict};
use super::vocabulary::Vocabulary;
use super::{Regulator, Traffic};
use crate::sim::{Clock, Report, StateHasher, members};
use crate::worlds::regulation::SystemResult;

pub(super) fn hash(world: &World, hasher: &mut StateHasher) {
    world.resource::<Tally>().hash(hasher);
    world.resource::<TallyUnderLights>().hash(hasher);
    let cars = members::<(&Car, &Position, &Driver), _>(world, |&(&car, ..)| car);
    for (car, Position { lane, .. }, driver) in cars {
        (car, lane.cell, lane.heading, driver.context, driver.conduct).hash(hasher);
    }
    world.resource::<Regulator>().hash(hasher);
}

/// The fields of `run --json`.
#[derive(Serialize)]
struct Results {
    #[serde(flatten)]
    system: SystemResult,
    verdict: Option<&'static str>,
    #[serde(skip)]
    judgement: Option<String>,
    /// Cars out a tick in this run.
    throughput: f64,
    /// The same in a rehearsal of the final norms that everyone obeys, unless they fail.
    compliant_throughput: Option<f64>,
    /// Ticks spent standing, per car.
    waiting_time: f64,
    mean_cars: f64,
    regulated_collisions: u64,
    unregulated_collisions: u64,
    unpreventable_collisions: u64,
    cars_towed: u64,
    /// The tick at which the road first locked from junction to junction.
    gridlock: Option<u64>,
    lights_throughput: Option<f64>,
    lights_waiting_time: Option<f64>,
    lights_collisions: Option<u64>,
}

/// The norms in force, each with what fails without it unless verdicts are switched off.
pub(super) fn explained_norms(world: &World) -> SystemResult {
    let mut system = world.resource::<Regulator>().result(world.resource::<Vocabulary>());
    if let Some(assessment) = Assessment::of(world) {
        for result in &mut system.norms {
            result.without = assessment.without(&result.norm);
        }
    }
    system
}

pub(super) fn report(world: &World) -> Report {
    let (tally, lights) = (world.resource::<Tally>(), TallyUnderLights::of(world));
    let per_tick = |total: u64| total as f64 / world.resource::<Clock>().tick.max(1) as f64;
    let verdict = Assessment::of(world).map(|assessment| assessment.verdict);
    let compliant_throughput = || {
        let norms = world.resource::<Regulator>().network().system();
        world.resource::<Examiner>().throughput(&norms, world.resource::<Traffic>())
    };
    let results = Results {
        system: explained_norms(world),
        verdict: verdict.as_ref().map(Verdict::name),
        judgement: verdict.as_ref().map(|it| format!("{}: {}.", it.headline(), it.detail())),
        throughput: per_tick(tally.cars_out),
        compliant_throughput: verdict.filter(Verdict::is_safe).and_then(|_| compliant_throughput()),
        waiting_time: tally.waiting_time(),
        mean_cars: per_tick(tally.car_ticks),
        regulated_collisions: tally.regulated_collisions,
        unregulated_collisions: tally.unregulated_collisions,
        unpreventable_collisions: tally.unpreventable_collisions,
        cars_towed: tally.cars_towed,
        gridlock: world.resource::<Jam>().first_gridlock,
        lights_throughput: lights.map(|tally| per_tick(tally.cars_out)),
        lights_waiting_time: lights.map(Tally::waiting_time),
        lights_collisions: lights.map(Tally::collisions),
    };
    Report::new(results.to_string(), results)
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.system.heading())?;
        if let Some(judgement) = &self.judgement {
            writeln!(f, "{judgement}")?;
        }
        if let Some(tick) = self.gridlock {
            writeln!(f, "The road was in gridlock at tick {tick}.")?;
        }
        write!(f, "\n{}\nThroughput  {:.3} cars a tick", self.system, self.throughput)?;
        if let Some(throughput) = self.compliant_throughput {
            write!(f, " ({throughput:.2} if everyone obeys)")?;
        }
        writeln!(f, "\nWaiting     {:.1} ticks a car", self.waiting_time)?;
        write!(
            f,
            "Collisions  {} unregulated (no norm applied), {} regulated (a norm was broken)",
            self.unregulated_collisions, self.regulated_collisions
        )?;
        match self.unpreventable_collisions {
            0 => writeln!(f)?,
            count => writeln!(f, ", {count} unpreventable (by vehicles that never stop)")?,
        }
        let lights = (self.lights_throughput, self.lights_waiting_time, self.lights_collisions);
        if let (Some(throughput), Some(waiting), Some(collisions)) = lights {
            writeln!(f, "\nThe same cars under traffic lights")?;
            writeln!(f, "Throughput  {throughput:.3} cars a tick")?;
            writeln!(f, "Waiting     {waiting:.1} ticks a car\nCollisions  {collisions}")?;
        }
        Ok(())
    }
}
