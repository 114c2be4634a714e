//! The systems that watch the traffic and feed norm synthesis.

use std::ops::Deref;

use bevy_ecs::prelude::*;

use super::Traffic;
use super::cars::{Driver, Position};
use super::collisions::Wrecks;
use super::results::Tally;
use super::road::{Occupancy, Occupant};
use super::vocabulary::Vocabulary;
use crate::sim::{Clock, EventKind, Events};
use crate::synthesis::{Act, Change, Conduct, Conflict, Domain, Synthesiser, Transition};

/// The authority that makes and publishes norms.
#[derive(Resource, Clone)]
pub struct Regulator(pub(super) Synthesiser);

impl Deref for Regulator {
    type Target = Synthesiser;

    fn deref(&self) -> &Synthesiser {
        &self.0
    }
}

/// What the regulator saw in this tick. Built afresh in every tick.
#[derive(Resource, Default)]
pub(super) struct Observation(Transition);

impl Domain for Observation {
    fn observe(&self) -> &Transition {
        &self.0
    }
}

/// Notes how each fulfilment and infringement ended, and each collision.
pub(super) fn monitor_norms(
    cars: Query<(&Position, &Driver)>,
    (occupancy, wrecks): (Res<Occupancy>, Res<Wrecks>),
    mut observation: ResMut<Observation>,
    mut tally: ResMut<Tally>,
    mut events: ResMut<Events>,
) {
    let (transition, tally) = (&mut observation.0, &mut *tally);
    transition.clear();
    for (
        position,
        &Driver {
            context, conduct, ..
        },
    ) in &cars
    {
        tally.car_ticks += 1;
        if conduct != Conduct::Free {
            tally.ticks_waited += u64::from(conduct == Conduct::Fulfilled);
            let harmed = occupancy.at(position.lane.cell) == Occupant::Wreck;
            transition.acts.push(Act {
                context,
                conduct,
                harmed,
            });
        }
    }
    for collision in wrecks.collisions() {
        let conflict =
            Conflict::between(collision.iter().map(|wreck| (wreck.context, wreck.conduct)));
        if conflict.is_regulated() {
            tally.regulated_collisions += 1;
        } else {
            tally.unregulated_collisions += 1;
            events.emit(
                EventKind::Conflict,
                "Cars collide, and no norm told them to stop",
            );
        }
        transition.conflicts.push(conflict);
    }
}

pub(super) fn synthesise_norms(mut regulator: ResMut<Regulator>, observation: Res<Observation>) {
    regulator.0.update(&*observation);
}

/// Tells observers what changed, and ends the run on convergence or at its limit.
pub(super) fn announce(
    (regulator, vocabulary, traffic): (Res<Regulator>, Res<Vocabulary>, Res<Traffic>),
    mut clock: ResMut<Clock>,
    mut events: ResMut<Events>,
) {
    let network = regulator.network();
    for &(id, change) in network.changes() {
        let (kind, what) = match change {
            Change::Added => (EventKind::Change, "New norm"),
            Change::Deactivated => (EventKind::Change, "Dropped"),
            Change::Specialised => (EventKind::Change, "Split up again"),
            Change::Generalises => (EventKind::Insight, "Generalised"),
            Change::GeneralisedInto(_) | Change::Replaces(_) => continue,
        };
        events.emit(
            kind,
            format!("{what}: {}", vocabulary.sentence(&network[id].norm)),
        );
    }
    let finished = regulator.converged() || clock.tick >= traffic.max_ticks;
    if finished && !clock.finished {
        let text = match regulator.converged() {
            true => format!(
                "Converged: no change and no unregulated collision for {} ticks",
                regulator.stable_ticks()
            ),
            false => format!("Not converged after {} ticks", clock.tick),
        };
        events.emit(EventKind::Milestone, text);
    }
    clock.finished = finished;
}
