//! The systems that watch the traffic and feed norm synthesis.

use bevy_ecs::prelude::*;

use super::cars::{Authority, Driver, Position};
use super::collisions::{Wreck, Wrecks};
use super::jam::{Jam, Knot};
use super::road::Occupancy;
use super::tally::Tallies;
use super::verdict::{Auditor, Examiner};
use super::vocabulary::Vocabulary;
use super::{Regulator, Traffic};
use crate::sim::{Clock, EventKind, Events};
use crate::synthesis::{Act, Conflict, Domain, Rehearse, Standstill, Transition};
use crate::worlds::regulation::Observation;

/// Notes what each driver did and how it ended, and each collision.
pub(super) fn monitor_norms(
    cars: Query<(&Position, &Driver)>,
    (occupancy, wrecks): (Res<Occupancy>, Res<Wrecks>),
    mut observation: ResMut<Observation>,
    mut tallies: Tallies,
    mut events: ResMut<Events>,
) {
    let transition = &mut observation.0;
    transition.clear();
    let tallies = tallies.both();
    for (Position { lane, .. }, driver) in &cars {
        let tally = &mut *tallies[usize::from(lane.has_lights)];
        tally.car_ticks += 1;
        tally.ticks_waited += u64::from(!driver.conduct.acted());
        if driver.heeds_norms() && !occupancy.at(lane.cell).is_wreck() {
            transition.acts.push(Act {
                context: driver.context,
                conduct: driver.conduct,
                harmed: false,
            });
        }
    }
    for collision in wrecks.collisions() {
        let has_lights = collision[0].position.lane.has_lights;
        let tally = &mut *tallies[usize::from(has_lights)];
        let bound = |wreck: &&Wreck| wreck.authority != Authority::Nobody && !wreck.stalled;
        let parties = collision.iter().filter(bound);
        let conflict = Conflict::between(parties.map(|wreck| (wreck.context, wreck.conduct)));
        if conflict.actors().next().is_none() {
            // Only vehicles that never stop were moving, so no norm is at fault.
            tally.unpreventable_collisions += 1;
            continue;
        }
        if conflict.is_regulated() {
            tally.regulated_collisions += 1;
        } else {
            tally.unregulated_collisions += 1;
        }
        if !has_lights {
            if !conflict.is_regulated() {
                let text = "Cars collide, and no norm told them to stop";
                events.emit(EventKind::Conflict, text);
            }
            transition.acts.extend(conflict.parties());
            transition.conflicts.push(conflict);
        }
    }
}

/// The junction as a strategy knows it.
struct Street<'a, F> {
    transition: &'a Transition,
    find_knot: F,
    auditor: Auditor<'a>,
}

impl<F: Fn() -> Option<Knot>> Domain for Street<'_, F> {
    fn observe(&self) -> &Transition {
        self.transition
    }

    fn standstill(&self) -> Option<Standstill> {
        let knot = (self.find_knot)().filter(|knot| !knot.is_gridlock)?;
        Some(Standstill { moves: knot.closing_moves, ..knot.standstill })
    }

    fn model(&self) -> Option<&dyn Rehearse> {
        Some(&self.auditor)
    }
}

pub(super) fn synthesise_norms(
    mut regulator: ResMut<Regulator>,
    (observation, occupancy): (Res<Observation>, Res<Occupancy>),
    (examiner, traffic): (Res<Examiner>, Res<Traffic>),
    cars: Query<(&Position, &Driver)>,
) {
    regulator.update(&Street {
        transition: &observation.0,
        find_knot: || Knot::find(&cars, &occupancy, 0),
        auditor: examiner.auditor(&traffic),
    });
}

/// Tells observers what changed, and ends the run on convergence or at its limit.
pub(super) fn announce(
    (regulator, vocabulary, jam): (Res<Regulator>, Res<Vocabulary>, Res<Jam>),
    (examiner, traffic): (Res<Examiner>, Res<Traffic>),
    mut clock: ResMut<Clock>,
    mut events: ResMut<Events>,
) {
    regulator.announce(&*vocabulary, &mut events);
    let finished = regulator.finished();
    if finished && !clock.finished {
        let mut text = regulator.ending().to_owned();
        if traffic.verdict {
            let verdict = examiner.verdict(&regulator.network().system(), &traffic);
            text = format!("{text}. {}", verdict.in_view_of(&jam, &regulator).headline());
        }
        events.emit(EventKind::Milestone, text);
    }
    clock.finished = finished;
}
