//! Cars, and the systems by which they perceive, decide and move.

use bevy_ecs::prelude::*;
use rand::RngExt;
use rand::distr::Bernoulli;
use rand::seq::IndexedRandom;

use super::fleet::Kind;
use super::geometry::Heading;
use super::map::Cell;
use super::road::{Lane, Occupancy, Signpost, Turning};
use super::vocabulary::Vocabulary;
use super::{Regulator, Traffic};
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
    pub(crate) fn has_left(&self) -> bool {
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
    /// What it drives.
    pub kind: Kind,
    /// Who tells it to stop.
    pub authority: Authority,
    /// Whether it is held up beyond a junction, whatever it is told.
    pub stalled: bool,
    /// The context in which it last went.
    pub(super) last_move: Context,
    scripted_stalls: u8,
    compliance: Stream,
}

/// Who tells a driver to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// The norms in force.
    Norms,
    /// Traffic lights, and the queues behind them.
    Lights,
    /// Nobody: it never stops.
    Nobody,
}

impl Driver {
    pub(super) fn new(kind: Kind, authority: Authority, stalls: u8, compliance: Stream) -> Self {
        Self {
            context: Context::default(),
            conduct: Conduct::Free,
            waited: 0,
            kind,
            authority,
            stalled: false,
            last_move: Context::default(),
            scripted_stalls: stalls,
            compliance,
        }
    }

    /// Whether norms decide what it does next.
    pub(crate) fn heeds_norms(&self) -> bool {
        self.authority == Authority::Norms && !self.stalled
    }

    /// One draw, however many reasons there are to stop.
    pub(super) fn tell_to_stop(&mut self, infringes: Bernoulli) {
        self.conduct = match self.compliance.sample(infringes) {
            true => Conduct::Infringed,
            false => Conduct::Fulfilled,
        };
    }
}

impl Traffic {
    pub(super) fn infringes(&self) -> Bernoulli {
        Bernoulli::new(self.infringement).expect("a chance lies from 0 to 1")
    }
}

pub(super) type Lanes<'w, 's> = Query<'w, 's, (&'static Lane, Option<&'static Signpost>)>;

/// Moves all cars at once, so entering a cell that is being left is safe.
pub(super) fn move_cars(
    mut cars: Query<(&mut Position, &mut Route, &Driver)>,
    lanes: Lanes,
    mut occupancy: ResMut<Occupancy>,
) {
    occupancy.clear();
    for (mut position, mut route, driver) in &mut cars {
        if !driver.conduct.acted() {
            occupancy.occupy(&position.lane, driver.kind);
            continue;
        }
        position.entered = position.lane.heading;
        let Some(next) = position.lane.next else {
            position.lane.cell = Cell::NOWHERE;
            continue;
        };
        let lane = route.enter(next, &lanes);
        occupancy.occupy(lane, driver.kind);
        position.lane = *lane;
    }
}

impl Route {
    /// The route of a car that enters at `signpost`, and takes the given way or any.
    pub(super) fn new(signpost: Option<&Signpost>, way: Option<usize>, choices: Stream) -> Self {
        let turning = None;
        let mut route = Self { turning, choices };
        match (signpost, way) {
            (Some(Signpost(ways)), Some(way)) => route.turning = ways[way],
            _ => route.choose(signpost),
        }
        route
    }

    fn choose(&mut self, signpost: Option<&Signpost>) {
        if let Some(Signpost(ways)) = signpost {
            let way = ways.choose(&mut self.choices);
            self.turning = *way.expect("a signpost shows some way");
        }
    }

    /// The lane a car is on once it has entered `entity`. A turn is taken on arrival, before
    /// anyone looks.
    fn enter<'a>(&mut self, entity: Entity, lanes: &'a Lanes) -> &'a Lane {
        let lookup = |entity| lanes.get(entity).expect("lanes lead to lanes");
        let (lane, signpost) = lookup(entity);
        self.choose(signpost);
        match self.turning.take_if(|turning| turning.at == lane.cell) {
            Some(turning) => lookup(turning.onto).0,
            None => lane,
        }
    }
}

/// Each driver looks at the row ahead.
pub(super) fn perceive(
    mut cars: Query<(&Position, &mut Driver)>,
    occupancy: Res<Occupancy>,
    vocabulary: Res<Vocabulary>,
) {
    for (Position { lane, .. }, mut driver) in &mut cars {
        let driver = &mut *driver;
        (driver.waited, driver.last_move) = match driver.conduct.acted() {
            true => (0, driver.context),
            false => (driver.waited.saturating_add(1), driver.last_move),
        };
        let [left, front, right] = lane.ahead;
        let row = [occupancy.at(left), occupancy.at(front), occupancy.at(right)];
        driver.context = vocabulary.context_for(lane.heading, row);
    }
}

/// Drivers go unless a norm applies. They have no caution of their own.
pub(super) fn decide(
    mut drivers: Query<&mut Driver>,
    regulator: Res<Regulator>,
    traffic: Res<Traffic>,
) {
    let infringes = traffic.infringes();
    for mut driver in &mut drivers {
        let driver = &mut *driver;
        driver.conduct = Conduct::Free;
        if driver.authority == Authority::Norms && regulator.prohibits(driver.context) {
            driver.tell_to_stop(infringes);
        }
    }
}

/// Holds up cars that have just left a junction, as a queue further on would.
pub(super) fn stall_cars(mut cars: Query<(&Position, &mut Driver)>, traffic: Res<Traffic>) {
    for (position, mut driver) in &mut cars {
        let driver = &mut *driver;
        driver.stalled = position.lane.is_exit
            && driver.authority != Authority::Nobody
            && (driver.scripted_stalls > 0 || driver.compliance.random_bool(traffic.stalls));
        if driver.stalled {
            driver.scripted_stalls = driver.scripted_stalls.saturating_sub(1);
            driver.conduct = Conduct::Fulfilled;
        }
    }
}
