//! Single rounds on a fresh road: for `steer` to rehearse in, and for experiments.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::trips::to_traces;
use super::vehicles::Arrivals;
use super::{Highway, Round, Rounds};
use crate::param::{SettingError, Settings};
use crate::revision::{Norm, Rehearse, Traces};
use crate::sim::{Activity, Seed, Simulation, StateHasher};

/// The labelled traces of `count` vehicles under `norms`, on the road that `settings` describe.
/// Norms that those pin are in force too.
///
/// ```
/// use giveway::{sim::Seed, worlds::highway};
///
/// let norms = ["(type=truck, speed>=94, never)".parse()?];
/// let traces = highway::simulate(&highway::paper_settings(), &norms, Seed::new(1), 200)?;
/// assert!(traces.score(&norms)?.confusion.positive_share() > 0.9);
/// # anyhow::Ok(())
/// ```
pub fn simulate(
    settings: &Settings,
    norms: &[Norm],
    seed: Seed,
    count: usize,
) -> Result<Traces, SettingError> {
    let simulation = run_round(settings, norms, seed, count)?;
    let fleet = simulation.world().resource();
    Ok(to_traces(&first_round(&simulation).trips, fleet))
}

/// The share of positive traces that [`simulate`] would give.
pub fn positive_share(
    settings: &Settings,
    norms: &[Norm],
    seed: Seed,
    count: usize,
) -> Result<f64, SettingError> {
    let simulation = run_round(settings, norms, seed, count)?;
    Ok(first_round(&simulation).confusion.positive_share())
}

fn first_round(simulation: &Simulation) -> &Round {
    &simulation.world().resource::<Rounds>().finished()[0]
}

fn run_round(
    settings: &Settings,
    norms: &[Norm],
    seed: Seed,
    count: usize,
) -> Result<Simulation, SettingError> {
    let mut settings = settings.clone();
    for (key, value) in [
        ("norms", norms.iter().join("; ")),
        ("vehicles", count.to_string()),
        ("rounds", "1".into()),
    ] {
        settings.set(key, &value)?;
    }
    let mut simulation = Simulation::new(Arc::new(Highway { closes_entry: true }), settings, seed)?;
    simulation.run();
    Ok(simulation)
}

/// What it takes to build a private copy of this world.
#[derive(Resource, Clone)]
pub struct Rehearsal {
    pub settings: Settings,
    pub seed: Seed,
}

impl Rehearsal {
    /// The rehearsals that follow one round. Each round has seeds of its own. There is `room` for that many norms.
    pub fn of_round(&self, round: u32, room: usize, activity: Activity) -> impl Rehearse {
        Stage { rehearsal: self, round, room, activity, held: 0 }
    }
}

struct Stage<'a> {
    rehearsal: &'a Rehearsal,
    round: u32,
    room: usize,
    activity: Activity,
    held: u32,
}

impl Stage<'_> {
    fn seed(&self, trial: u64) -> Seed {
        let mut hasher = StateHasher::default();
        (self.rehearsal.seed.number(), self.round, trial).hash(&mut hasher);
        Seed::rehearsal(hasher.finish())
    }
}

impl Rehearse for Stage<'_> {
    fn positive_share(&mut self, norms: &[Norm], trial: u64, count: usize) -> f64 {
        if norms.len() > self.room {
            return 0.0;
        }
        self.held += 1;
        let run = || run_round(&self.rehearsal.settings, norms, self.seed(trial), count);
        let simulation = self
            .activity
            .during(format!("Trying norms in rehearsal {}", self.held), run)
            .expect("proposals are made from the road's traces");
        // Turning a vehicle away does not make its journey good, so it counts against the norms.
        let kept_out = simulation.world().resource::<Arrivals>().kept_out as usize;
        first_round(&simulation).confusion.positive() as f64 / (count + kept_out) as f64
    }

    fn unregulated(&mut self, trial: u64, count: usize) -> Traces {
        simulate(&self.rehearsal.settings, &[], self.seed(trial), count)
            .expect("these settings built the world")
    }
}
