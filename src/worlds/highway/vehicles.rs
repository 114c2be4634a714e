//! Vehicles: entering the road and driving along it.

use bevy_ecs::prelude::*;
use rand::{RngExt, SeedableRng};

use super::lanes::{Lane, Occupant, Outlook};
use super::law::{Conduct, Law, MAX_NORMS};
use super::rounds::Rounds;
use super::trips::Logbook;
use super::{Fleet, Regulation, Road, Traffic, krauss};
use crate::sim::Stream;

/// A car, a truck, or whatever else the scene has.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vehicle {
    /// Its place in the order of entry.
    pub id: u64,
    /// Its place in the [`Fleet`].
    pub kind: usize,
}

/// Where a vehicle is and how it moves.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Of its front, in metres from the entry.
    pub position: f64,
    /// In m/s.
    pub speed: f64,
    /// Over the last step, in m/s².
    pub acceleration: f64,
    /// Counted from the right.
    pub lane: usize,
}

/// A driver's own chance and character. Keeping them apart from everyone else's makes the order of updates irrelevant,
/// and lets two rehearsals meet the same drivers.
#[derive(Component, Clone, Debug)]
pub struct Driver {
    stream: Stream,
    /// For each norm, the least `compliance` at which the driver obeys it.
    reluctance: [f32; MAX_NORMS],
}

impl Driver {
    /// Whether the driver obeys the norm at this place in the list.
    pub fn obeys(&self, norm: usize, compliance: f64) -> bool {
        f64::from(self.reluctance[norm]) < compliance
    }
}

/// Those who want to enter.
#[derive(Resource, Clone, Debug)]
pub struct Arrivals {
    stream: Stream,
    /// Demand that has not yet added up to a vehicle.
    fraction: f64,
    /// Those who found no room in the last step, and try once more.
    waiting: Vec<(usize, Driver)>,
    /// How many have entered.
    pub entered: u64,
    /// How many gave up only because a norm asked for more room than there was.
    pub kept_out: u64,
    /// After this many, the entry closes.
    most: u64,
}

impl Arrivals {
    pub fn new(stream: Stream, most: u64) -> Self {
        Self { stream, fraction: 0.0, waiting: Vec::new(), entered: 0, kept_out: 0, most }
    }

    fn next(&mut self, fleet: &Fleet) -> (usize, Driver) {
        let mut stream = Stream::seed_from_u64(self.stream.random());
        let reluctance = std::array::from_fn(|_| stream.random());
        (fleet.pick(self.stream.random()), Driver { stream, reluctance })
    }
}

/// Moves every vehicle by one second, on what its driver saw at the end of the last.
pub fn drive(
    fleet: Res<Fleet>,
    traffic: Res<Traffic>,
    mut vehicles: Query<(&Vehicle, &mut Motion, &mut Driver, &Outlook, &Conduct)>,
) {
    for (vehicle, mut motion, mut driver, outlook, conduct) in &mut vehicles {
        let (kind, motion) = (&fleet.0[vehicle.kind], &mut *motion);
        let mut wished = kind.top_speed.min(conduct.top_speed).min(outlook.courteous_speed);
        if conduct.least_gap > 0.0 {
            // The leader may lose a little speed in the same step.
            wished =
                wished.min(outlook.gap - conduct.least_gap + outlook.leader_speed - 1.5).max(0.0);
        }
        let dawdling = traffic.dawdling * driver.stream.random::<f64>();
        let speed = krauss::next_speed(kind, motion.speed, outlook.safe_speed, wished, dawdling);
        motion.acceleration = speed - motion.speed;
        motion.speed = speed;
        motion.position += speed;
    }
}

/// Lets each arrival into a lane of its driver's choosing, if it can enter there safely and as its driver means to
/// obey.
pub fn admit_vehicles(
    mut commands: Commands,
    (fleet, traffic, road): (Res<Fleet>, Res<Traffic>, Res<Road>),
    (law, regulation): (Res<Law>, Res<Regulation>),
    mut arrivals: ResMut<Arrivals>,
    mut rounds: ResMut<Rounds>,
    mut lanes: Query<&mut Lane>,
) {
    if arrivals.entered >= arrivals.most {
        return;
    }
    arrivals.fraction += traffic.demand;
    let (retrying, new) = (arrivals.waiting.len(), arrivals.fraction as usize);
    arrivals.fraction -= new as f64;
    for attempt in 0..retrying + new {
        let (kind, mut driver) =
            if attempt < retrying { arrivals.waiting.remove(0) } else { arrivals.next(&fleet) };
        let number = driver.stream.random_range(0..road.lanes as u32) as usize;
        let mut lane =
            lanes.iter_mut().find(|lane| lane.number == number).expect("every lane is an entity");
        let obeys = |norm| driver.obeys(norm, regulation.compliance);
        let conduct = law.heed(&Conduct::default(), kind, &Logbook::new(None), &road, obeys);
        let speed = traffic.entry_speed.min(fleet.0[kind].top_speed).min(conduct.top_speed);
        let (vehicle, motion) = (
            Vehicle { id: arrivals.entered, kind },
            Motion { position: 0.0, speed, acceleration: 0.0, lane: number },
        );
        let mut occupant = Occupant::new(Entity::PLACEHOLDER, &vehicle, &motion, &fleet);
        let outlook = Outlook::behind(&occupant, lane.occupants.last());
        let is_safe = outlook.gap >= 0.0 && outlook.safe_speed >= speed;
        if is_safe && outlook.gap >= conduct.least_gap {
            arrivals.entered += 1;
            let logbook = Logbook::new(rounds.enrol());
            occupant.entity =
                commands.spawn((vehicle, motion, driver, outlook, conduct, logbook)).id();
            lane.occupants.push(occupant);
        } else if attempt >= retrying {
            arrivals.waiting.push((kind, driver));
        } else {
            arrivals.kept_out += u64::from(is_safe);
        }
    }
}
