//! Cars that wait on each other for ever: deadlock within a junction, gridlock between several.

use bevy_ecs::prelude::*;
use itertools::Itertools;
use smallvec::SmallVec;

use super::cars::{Driver, Position};
use super::map::Cell;
use super::road::Occupancy;
use super::{Regulator, Tally, Traffic};
use crate::sim::{Clock, EventKind, Events};
use crate::synthesis::{Conduct, Context, Standstill};

/// How often the road is searched, and how long cars must have stood to count as locked.
pub(super) const PATIENCE: u32 = 16;

/// How long a knot stands before the road may be cleared.
const CLEAR_AFTER: u64 = 48;

/// The cars that have locked, if any have.
#[derive(Resource, Clone, Debug, Default)]
pub struct Jam {
    /// One knot that is there now.
    pub knot: Option<Knot>,
    /// The tick at which gridlock was first found, since the road was last cleared.
    pub first_gridlock: Option<u64>,
    /// The tick at which the present knot was found.
    since: u64,
    last_cleared: u64,
    /// Whether drivers may have infringed since then.
    had_infringers: bool,
}

impl Jam {
    /// The knot and the tick at which it was found, if a clear road came to it with everyone obeying
    /// the present norms.
    pub(super) fn under_obedience(&self, regulator: &Regulator) -> Option<(&Knot, u64)> {
        let is_theirs = !self.had_infringers && regulator.last_change() <= self.last_cleared;
        self.knot.as_ref().filter(|_| is_theirs).map(|knot| (knot, self.since))
    }
}

/// Cars that are all told to stop and see none but each other, so that nothing they see can change
/// by any car going.
#[derive(Clone, Debug)]
pub struct Knot {
    /// Where they stand, in order of cell.
    pub cells: Vec<Cell>,
    /// Whether it runs through queues from one junction to another. Drivers see one cell ahead, so
    /// no norm can keep them out of such a queue.
    pub is_gridlock: bool,
    /// What they see, and what each saw when it last went.
    pub standstill: Standstill,
    /// The same of those that went last. In a knot that has only just formed, they closed it.
    pub(super) closing_moves: Vec<Context>,
}

type Links = Vec<SmallVec<[usize; 3]>>;

impl Knot {
    /// A knot, none of whose parts is one, among the cars that have stood for `patience` ticks.
    pub(super) fn find(
        cars: &Query<(&Position, &Driver)>,
        occupancy: &Occupancy,
        patience: u32,
    ) -> Option<Self> {
        let is_held = |(_, driver): &(&Position, &Driver)| {
            driver.conduct != Conduct::Free && driver.waited >= patience && driver.heeds_norms()
        };
        let mut held = cars.iter().filter(is_held).collect_vec();
        held.sort_unstable_by_key(|(position, _)| position.lane.cell);

        let mut sees: Links = vec![SmallVec::new(); held.len()];
        let (mut seen_by, mut hopeful) = (sees.clone(), Vec::new());
        for (car, (position, _)) in held.iter().enumerate() {
            let is_taken = |cell: &&Cell| occupancy.at(**cell).is_car();
            for cell in position.lane.ahead.iter().filter(is_taken) {
                match held.binary_search_by_key(cell, |(position, _)| position.lane.cell) {
                    Ok(other) => {
                        sees[car].push(other);
                        seen_by[other].push(car);
                    }
                    Err(_) => hopeful.push(car),
                }
            }
        }

        // Whoever waits, however indirectly, on a car that may go is not locked. Among the rest,
        // the last car from which a new flood starts waits only on cars that wait on it.
        let mut reached = vec![false; held.len()];
        flood(hopeful, &seen_by, &mut reached);
        let starts =
            (0..held.len()).filter(|&car| !flood(vec![car], &seen_by, &mut reached).is_empty());
        let last = starts.fold(None, |_, car| Some(car))?;
        let knot = flood(vec![last], &sees, &mut vec![false; held.len()]);

        let knot = knot.into_iter().sorted().map(|car| held[car]).collect_vec();
        let queues_out = knot.iter().filter(|(Position { lane, .. }, _)| {
            lane.is_exit && !occupancy.at(lane.ahead[1]).is_nobody()
        });
        let latest = knot.iter().map(|(_, driver)| driver).min_set_by_key(|it| it.waited);
        Some(Self {
            cells: knot.iter().map(|(position, _)| position.lane.cell).collect(),
            is_gridlock: queues_out.count() > 1,
            standstill: Standstill {
                waiting: knot.iter().map(|(_, driver)| driver.context).collect(),
                moves: knot.iter().map(|(_, driver)| driver.last_move).collect(),
            },
            closing_moves: latest.iter().map(|driver| driver.last_move).collect(),
        })
    }
}

/// Marks all that can be reached from `open`, and gives those that were not marked before.
fn flood(mut open: Vec<usize>, links: &Links, reached: &mut [bool]) -> Vec<usize> {
    let mut new = Vec::new();
    while let Some(car) = open.pop() {
        if !std::mem::replace(&mut reached[car], true) {
            new.push(car);
            open.extend(&links[car]);
        }
    }
    new
}

/// Looks for knots. One that outlasts a change of norms is cleared away with all other cars, since
/// even norms that never lock cannot undo a jam that their forerunners made.
pub(super) fn watch_for_jams(
    mut commands: Commands,
    cars: Query<(&Position, &Driver)>,
    (occupancy, clock): (Res<Occupancy>, Res<Clock>),
    (regulator, traffic): (Res<Regulator>, Res<Traffic>),
    mut jam: ResMut<Jam>,
    mut events: ResMut<Events>,
) {
    jam.had_infringers |= traffic.infringement > 0.0;
    let has_broken_up = || {
        let mut cells = jam.knot.iter().flat_map(|knot| &knot.cells);
        cells.any(|&cell| !occupancy.at(cell).is_car())
    };
    if !clock.tick.is_multiple_of(PATIENCE.into()) && !has_broken_up() {
        return;
    }
    let was_free = jam.knot.is_none();
    jam.knot = Knot::find(&cars, &occupancy, PATIENCE);
    let Some(is_gridlock) = jam.knot.as_ref().map(|knot| knot.is_gridlock) else {
        return;
    };
    if is_gridlock {
        jam.first_gridlock.get_or_insert(clock.tick);
    }
    if was_free {
        jam.since = clock.tick;
        let text = match is_gridlock {
            true => "Gridlock: queues reach from junction to junction, and block each other",
            false => "Deadlock: cars are waiting for each other",
        };
        events.emit(EventKind::Conflict, text);
    } else if clock.tick >= jam.since + CLEAR_AFTER && regulator.last_change() > jam.last_cleared {
        *jam = Jam { last_cleared: clock.tick, ..Jam::default() };
        commands.queue(tow_away_cars);
        events.emit(EventKind::Change, "The jam is towed away, to give the new norms a clear road");
    }
}

fn tow_away_cars(world: &mut World) {
    let mut cars = world.query::<(Entity, &Position)>();
    let under_norms = cars.iter(world).filter(|(_, it)| !it.lane.has_lights);
    for car in under_norms.map(|(car, _)| car).collect_vec() {
        world.despawn(car);
        world.resource_mut::<Tally>().cars_towed += 1;
    }
}
