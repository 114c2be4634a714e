//! Whether norms are safe if everyone obeys them: by proof where there is one, else by rehearsal.
//!
//! Asking changes nothing in a simulation, so a run is the same whoever asks and however often.

mod examiner;
mod proof;
mod quarter;
mod rehearsal;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use indicatif::HumanCount;

pub use examiner::Examiner;
pub(super) use examiner::{Auditor, Memory};

use super::{Jam, Regulator, Traffic};
use crate::param::{SettingError, Settings};
use crate::sim::Clock;
use crate::synthesis::{Conflict, Norm, Standstill};

/// Norms that have stood for this many ticks are worth a verdict.
const QUIET_TICKS: u64 = 100;

/// What comes of a normative system if everyone obeys it.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// No arrivals, turns or stalls whatever lead to a collision or a deadlock.
    Proved {
        /// How many states the junction can reach.
        states: u64,
    },
    /// Rehearsals met neither.
    Tested {
        /// How long they ran in all.
        ticks: u64,
    },
    /// Here is how it goes wrong.
    Fails(Arc<Counterexample>),
    /// Rehearsals met neither, but the run itself has locked with everyone obeying.
    Locked {
        /// When.
        tick: u64,
        /// Whether it did so from junction to junction.
        is_gridlock: bool,
    },
}

/// A way in which traffic that obeys the norms goes wrong.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What goes wrong.
    pub failure: Failure,
    /// The same in words, such as "3 cars can collide within 5 ticks".
    pub description: String,
    /// The tick of its replay by which it has.
    pub tick: u64,
    /// Whether it is a shortest one, found by exhaustive search.
    pub is_shortest: bool,
    /// Whether a car is held up beyond a junction in it.
    pub has_stalls: bool,
    pub(crate) seed: u64,
    /// The keys that make this traffic.
    traffic: Vec<(&'static str, String)>,
}

/// What can go wrong.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Cars collide.
    Collision(Conflict),
    /// Cars at one junction wait for each other for ever.
    Deadlock(Standstill),
    /// Queues between junctions block each other.
    Gridlock,
}

impl Verdict {
    /// `proved`, `tested`, `collision` or `deadlock`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved { .. } => "proved",
            Self::Tested { .. } => "tested",
            Self::Fails(it) if matches!(it.failure, Failure::Collision(_)) => "collision",
            Self::Fails(_) | Self::Locked { .. } => "deadlock",
        }
    }

    /// Whether nothing was found to go wrong.
    pub fn is_safe(&self) -> bool {
        matches!(self, Self::Proved { .. } | Self::Tested { .. })
    }

    /// What was, if anything.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        match self {
            Self::Fails(counterexample) => Some(counterexample),
            _ => None,
        }
    }

    /// The verdict in a few words.
    pub fn headline(&self) -> &'static str {
        const DEADLOCK: &str = "Deadlock if everyone obeys";
        const GRIDLOCK: &str = "Gridlock if everyone obeys";
        match self {
            Self::Proved { .. } => "Proved safe if everyone obeys",
            Self::Tested { .. } => "Tested safe if everyone obeys",
            Self::Locked { is_gridlock: true, .. } => GRIDLOCK,
            Self::Locked { .. } => DEADLOCK,
            Self::Fails(it) => match it.failure {
                Failure::Collision(_) => "Cars collide even if everyone obeys",
                Failure::Deadlock(_) => DEADLOCK,
                Failure::Gridlock => GRIDLOCK,
            },
        }
    }

    /// What it rests on, as a clause.
    pub fn detail(&self) -> String {
        match self {
            Self::Proved { states } => {
                let states = HumanCount(*states);
                format!("no collision and no deadlock in any of the junction's {states} states")
            }
            Self::Tested { ticks } => format!(
                "no preventable collision and no deadlock in {} ticks of rehearsal, which is no proof",
                HumanCount(*ticks)
            ),
            Self::Fails(counterexample) => counterexample.description.clone(),
            Self::Locked { tick, .. } => {
                format!(
                    "this run locked at tick {tick}, though no rehearsal of its present traffic did"
                )
            }
        }
    }

    /// Rehearsals are short, and what the run itself has shown outweighs them.
    pub(super) fn in_view_of(self, jam: &Jam, regulator: &Regulator) -> Self {
        match (self, jam.under_obedience(regulator)) {
            (Self::Tested { .. }, Some((knot, tick))) => {
                Self::Locked { tick, is_gridlock: knot.is_gridlock }
            }
            (verdict, _) => verdict,
        }
    }
}

impl Counterexample {
    /// Turns default `settings` into those that play it on the roads of `scene`, under `norms`,
    /// given as text.
    pub(crate) fn stage(
        &self,
        settings: &mut Settings,
        scene: &Settings,
        norms: &str,
    ) -> Result<(), SettingError> {
        rehearsal::set_stage(settings, scene, norms)?;
        for (key, value) in &self.traffic {
            settings.set(key, value)?;
        }
        // Long enough to see the wreck, or for a knot to be marked.
        let aftermath = match self.failure {
            Failure::Collision(_) => 3,
            Failure::Deadlock(_) | Failure::Gridlock => 2 * u64::from(super::jam::PATIENCE) + 4,
        };
        settings.set("max_ticks", &(self.tick + aftermath).to_string())
    }
}

/// The verdict on the norms in force, and on the rest without each one.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// Of the whole system.
    pub verdict: Verdict,
    others: Vec<(Norm, Verdict)>,
}

impl Assessment {
    /// Of a junction's present norms; `None` if the key `verdict` is off.
    ///
    /// The first time for a system takes some tenths of a second, so never call it while drawing.
    pub fn of(world: &World) -> Option<Self> {
        let (examiner, traffic) = (world.resource::<Examiner>(), world.resource::<Traffic>());
        let norms = world.resource::<Regulator>().network().system();
        let without = |norm: &Norm| {
            let others: Vec<Norm> = norms.iter().filter(|&it| it != norm).cloned().collect();
            (norm.clone(), examiner.verdict(&others, traffic))
        };
        traffic.verdict.then(|| Self {
            verdict: examiner
                .verdict(&norms, traffic)
                .in_view_of(world.resource(), world.resource()),
            others: norms.iter().map(without).collect(),
        })
    }

    /// The same, but `None` while the strategy is still changing the norms.
    pub(crate) fn once_quiet(world: &World) -> Option<Self> {
        let (regulator, clock) = (world.resource::<Regulator>(), world.resource::<Clock>());
        let is_quiet = clock.tick - regulator.last_change() >= QUIET_TICKS;
        let is_users = regulator.changed_by_hand() && !regulator.network().nodes().is_empty();
        (is_quiet || is_users || clock.finished).then(|| Self::of(world))?
    }

    /// What fails without a norm in force, in one sentence.
    pub fn without(&self, norm: &Norm) -> Option<String> {
        let (_, verdict) = self.others.iter().find(|(other, _)| other == norm)?;
        Some(match (verdict.counterexample(), self.verdict.is_safe()) {
            (Some(counterexample), true) => format!("Without it, {}", counterexample.description),
            (Some(counterexample), false) => {
                format!("Without it the others fail too: {}", counterexample.description)
            }
            (None, true) => {
                format!("Not needed: the others are {} safe without it", verdict.name())
            }
            (None, false) if matches!(self.verdict, Verdict::Locked { .. }) => return None,
            (None, false) => format!("At fault: the others are {} safe without it", verdict.name()),
        })
    }
}
