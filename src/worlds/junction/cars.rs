//! Cars, and the systems by which they arrive, perceive, decide and move.

use bevy_ecs::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::Traffic;
use super::geometry::Heading;
use super::map::Cell;
use super::regulation::Regulator;
use super::results::Tally;
use super::road::{Lane, Occupancy, Occupant, Road, Signpost, Turning};
use super::vocabulary::Vocabulary;
use crate::sim::Stream;
use crate::synthesis::{Conduct, Context};

/// A car, by a number that no other car of the run has.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Car(pub u64);

/// Where a car is.
#[derive(Component, Clone, Copy, Debug)]
pub struct Position {
    /// A copy of the lane it is on, so that looking ahead needs no look-up.
    pub lane: Lane,
    /// The heading with which it entered the cell: not the lane's, if it turned there.
    pub entered: Heading,
}

impl Position {
    /// Whether it has stepped off the grid.
    pub fn has_left(&self) -> bool {
        self.lane.cell == Cell::NOWHERE
    }
}

/// Where a car is going.
#[derive(Component, Clone, Debug)]
pub struct Route {
    /// The turn it will take at the next junction.
    pub turning: Option<Turning>,
    choices: Stream,
}

/// What a car's driver sees, and will do in the next tick.
#[derive(Component, Clone, Debug)]
pub struct Driver {
    /// The three cells ahead.
    pub context: Context,
    /// It goes unless it fulfils a norm.
    pub conduct: Conduct,
    /// For how many ticks on end it has stood.
    pub waited: u32,
    compliance: Stream,
}

/// Draws the cars that try to enter. It draws alike whether or not they find room, so runs with
/// one seed meet the same arrivals under any norms.
#[derive(Resource, Clone)]
pub(super) struct Arrivals {
    pub stream: Stream,
    pub offered: u64,
}

type Lanes<'w, 's> = Query<'w, 's, (&'static Lane, Option<&'static Signpost>)>;

/// Moves all cars at once, so entering a cell that is being left is safe.
pub(super) fn move_cars(
    mut cars: Query<(&mut Position, &mut Route, &Driver)>,
    lanes: Lanes,
    mut occupancy: ResMut<Occupancy>,
) {
    occupancy.clear();
    for (mut position, mut route, driver) in &mut cars {
        if driver.conduct.acted() {
            position.entered = position.lane.heading;
            let Some(next) = position.lane.next else {
                position.lane.cell = Cell::NOWHERE;
                continue;
            };
            position.lane = route.enter(next, &lanes);
        }
        occupancy.occupy(&position.lane);
    }
}

impl Route {
    /// The lane a car is on once it has entered `entity`. A turn is taken on arrival, before
    /// anyone looks.
    fn enter(&mut self, entity: Entity, lanes: &Lanes) -> Lane {
        let lookup = |entity| lanes.get(entity).expect("lanes lead to lanes");
        let (lane, signpost) = lookup(entity);
        if let Some(Signpost(ways)) = signpost {
            self.turning = *ways
                .choose(&mut self.choices)
                .expect("a signpost shows some way");
        }
        match self.turning.take_if(|turning| turning.at == lane.cell) {
            Some(turning) => *lookup(turning.onto).0,
            None => *lane,
        }
    }
}

/// Each new car tries a random entry, then the next ones clockwise, and gives up if all are taken.
pub(super) fn admit_cars(
    mut commands: Commands,
    mut arrivals: ResMut<Arrivals>,
    mut occupancy: ResMut<Occupancy>,
    mut tally: ResMut<Tally>,
    (road, traffic): (Res<Road>, Res<Traffic>),
    lanes: Lanes,
) {
    let Arrivals { stream, offered } = &mut *arrivals;
    let expected = traffic.demand * road.entries.len() as f64;
    let count = expected as u32 + u32::from(stream.random_bool(expected.fract()));
    for _ in 0..count {
        *offered += 1;
        let (before, after) = road
            .entries
            .split_at(stream.random_range(..road.entries.len()));
        let (route_seed, driver_seed) = (stream.next_u64(), stream.next_u64());
        let is_free = |&entry: &Entity| {
            lanes
                .get(entry)
                .is_ok_and(|(lane, _)| occupancy.at(lane.cell) == Occupant::Nobody)
        };
        let Some(entry) = after.iter().chain(before).copied().find(is_free) else {
            continue;
        };

        let mut route = Route {
            turning: None,
            choices: Stream::seed_from_u64(route_seed),
        };
        let lane = route.enter(entry, &lanes);
        let compliance = Stream::seed_from_u64(driver_seed);
        let driver = Driver {
            context: Context::default(),
            conduct: Conduct::Free,
            waited: 0,
            compliance,
        };
        occupancy.occupy(&lane);
        tally.cars_in += 1;
        commands.spawn((
            Car(*offered),
            Position {
                lane,
                entered: lane.heading,
            },
            route,
            driver,
        ));
    }
}

/// Each driver looks at the row ahead. Wrecks read as empty.
pub(super) fn perceive(
    mut cars: Query<(&Position, &mut Driver)>,
    occupancy: Res<Occupancy>,
    vocabulary: Res<Vocabulary>,
) {
    for (Position { lane, .. }, mut driver) in &mut cars {
        driver.context = vocabulary.context(lane.ahead.map(|cell| match occupancy.at(cell) {
            Occupant::Car(heading) => Some(heading.seen_from(lane.heading)),
            Occupant::Nobody | Occupant::Wreck => None,
        }));
    }
}

/// One draw for each driver to whom any norm applies. Cars stop for no other reason.
pub(super) fn decide(
    mut drivers: Query<&mut Driver>,
    regulator: Res<Regulator>,
    traffic: Res<Traffic>,
) {
    let infringes =
        rand::distr::Bernoulli::new(traffic.infringement).expect("a chance lies from 0 to 1");
    for mut driver in &mut drivers {
        let driver = &mut *driver;
        driver.waited = if driver.conduct.acted() {
            0
        } else {
            driver.waited.saturating_add(1)
        };
        driver.conduct = if !regulator.prohibits(driver.context) {
            Conduct::Free
        } else if driver.compliance.sample(infringes) {
            Conduct::Infringed
        } else {
            Conduct::Fulfilled
        };
    }
}
