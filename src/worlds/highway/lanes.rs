//! Lanes: who follows whom, and who changes lane.
//!
//! Drivers move left to go faster, keep right when that costs nothing, and do not pass on the right at speed. These are
//! the motives that SUMO's LC2013 model has on a road without exits.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::krauss::{self, MINIMUM_GAP};
use super::law::Conduct;
use super::setup::MAX_LANES;
use super::{Fleet, Motion, Vehicle};

/// A driver moves left once the relative gains in speed that it promises, second by second, add up to this.
const LEFT_URGE: f64 = 0.2;
/// The same for the right, where a gain counts for less.
const RIGHT_URGE: f64 = -2.0;
/// A driver returns to a right lane that lets it keep its speed for this many seconds.
const CLEAR_SECONDS: f64 = 7.0;
/// How fast the wish to return grows meanwhile.
const KEEP_RIGHT: f64 = 0.25;
/// Below this speed (60 km/h) traffic is a queue, and lanes pass each other freely.
const QUEUE_SPEED: f64 = 60.0 / 3.6;

/// One lane of the road.
#[derive(Component, Debug)]
pub struct Lane {
    /// Counted from the right.
    pub number: usize,
    /// Front first. Listed afresh in every tick, so it is no part of the saved state.
    pub(super) occupants: Vec<Occupant>,
}

/// What other drivers can see of a vehicle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occupant {
    pub entity: Entity,
    front: f64,
    back: f64,
    speed: f64,
    decel: f64,
    /// The gap that its driver keeps in order to obey.
    least_gap: f64,
}

impl Occupant {
    pub fn new(entity: Entity, vehicle: &Vehicle, motion: &Motion, fleet: &Fleet) -> Self {
        let kind = &fleet.0[vehicle.kind];
        Self {
            entity,
            front: motion.position,
            back: motion.position - kind.length,
            speed: motion.speed,
            decel: kind.decel,
            least_gap: 0.0,
        }
    }

    fn gap_to(&self, leader: &Self) -> f64 {
        leader.back - self.front - MINIMUM_GAP
    }

    fn safe_speed_behind(&self, leader: &Self) -> f64 {
        krauss::safe_speed(self.gap_to(leader), self.decel, leader.speed, leader.decel)
    }

    /// Whether it could go on behind `leader` without braking or breaking a norm.
    fn fits_behind(&self, leader: &Self) -> bool {
        self.gap_to(leader) >= self.least_gap && self.safe_speed_behind(leader) >= self.speed
    }
}

/// What a driver makes of the traffic ahead.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// To the leader, in metres net of the minimum gap; infinite if there is none.
    pub gap: f64,
    /// The leader's speed.
    pub(super) leader_speed: f64,
    /// The highest speed that is safe behind the leader.
    pub(super) safe_speed: f64,
    /// The highest speed that does not pass anyone on the right.
    pub(super) courteous_speed: f64,
    /// The wish to change lane: positive to the left.
    pub(super) urge: f64,
}

impl Outlook {
    pub(super) fn behind(own: &Occupant, leader: Option<&Occupant>) -> Self {
        Self {
            gap: leader.map_or(f64::INFINITY, |leader| own.gap_to(leader)),
            leader_speed: leader.map_or(0.0, |leader| leader.speed),
            safe_speed: leader.map_or(f64::INFINITY, |leader| own.safe_speed_behind(leader)),
            courteous_speed: f64::INFINITY,
            urge: 0.0,
        }
    }
}

/// Lists the vehicles in each lane.
pub fn fill_lanes(
    fleet: Res<Fleet>,
    mut lanes: Query<&mut Lane>,
    vehicles: Query<(Entity, &Vehicle, &Motion, &Conduct)>,
) {
    let mut lanes = in_order(&mut lanes);
    lanes.iter_mut().for_each(|lane| lane.clear());
    for (entity, vehicle, motion, conduct) in &vehicles {
        lanes[motion.lane].push(Occupant {
            least_gap: conduct.least_gap,
            ..Occupant::new(entity, vehicle, motion, &fleet)
        });
    }
    for lane in lanes {
        // No two in a lane share a position, and the bits of non-negative floats sort as the floats do.
        lane.sort_unstable_by_key(|occupant| std::cmp::Reverse(occupant.front.to_bits()));
    }
}

/// Lets drivers change lane, from the front of the road to the back, so that each sees the changes ahead of it.
pub fn change_lanes(
    fleet: Res<Fleet>,
    mut lanes: Query<&mut Lane>,
    mut vehicles: Query<(&Vehicle, &mut Motion, &mut Outlook, &Conduct)>,
) {
    let mut lanes = in_order(&mut lanes);
    let mut leaders = [None; MAX_LANES];
    let mut followers: SmallVec<[&[Occupant]; MAX_LANES]> =
        lanes.iter().map(|lane| lane.as_slice()).collect();
    while let Some(from) = foremost(&followers) {
        let own = followers[from].split_off_first().expect("the lane has a vehicle");
        let (vehicle, mut motion, mut outlook, conduct) =
            vehicles.get_mut(own.entity).expect("it was just listed");
        let wished = fleet.0[vehicle.kind].top_speed.min(conduct.top_speed);
        let view =
            View { own, wished, leaders: &leaders[..followers.len()], followers: &followers };
        let (lane, seen) = view.choose_lane(from, outlook.urge);
        (motion.lane, *outlook, leaders[lane]) = (lane, seen, Some(own));
    }
    // Only the last vehicle in each lane matters to those who enter.
    let last = leaders.map(Option::<&Occupant>::copied);
    drop(followers);
    for (lane, last) in lanes.iter_mut().zip(last) {
        lane.clear();
        lane.extend(last);
    }
}

fn in_order<'a>(lanes: &'a mut Query<&mut Lane>) -> SmallVec<[&'a mut Vec<Occupant>; MAX_LANES]> {
    let mut lanes: SmallVec<[&mut Lane; MAX_LANES]> =
        lanes.iter_mut().map(Mut::into_inner).collect();
    lanes.sort_unstable_by_key(|lane| lane.number);
    lanes.into_iter().map(|lane| &mut lane.occupants).collect()
}

/// The lane whose next vehicle is furthest along.
fn foremost(lanes: &[&[Occupant]]) -> Option<usize> {
    let fronts = lanes
        .iter()
        .enumerate()
        .filter_map(|(lane, rest)| Some((lane, rest.first()?.front.to_bits())));
    fronts.max_by_key(|&(_, front)| front).map(|(lane, _)| lane)
}

/// The traffic around one vehicle, lane by lane.
struct View<'a> {
    own: &'a Occupant,
    /// The speed its driver would choose on an empty road.
    wished: f64,
    leaders: &'a [Option<&'a Occupant>],
    followers: &'a [&'a [Occupant]],
}

impl View<'_> {
    fn choose_lane(&self, lane: usize, urge: f64) -> (usize, Outlook) {
        let mut outlook = self.outlook(lane);
        let here = outlook.safe_speed.min(outlook.courteous_speed).min(self.wished);
        let gain = |other: usize| {
            let there = self.leaders[other]
                .map_or(self.wished, |it| self.own.safe_speed_behind(it).min(self.wished));
            (there - here) / there.max(10.0)
        };
        let left =
            if lane + 1 < self.leaders.len() && here < self.wished { gain(lane + 1) } else { 0.0 };
        outlook.urge = if left > 0.0 {
            urge.max(0.0) + left
        } else if lane > 0 && self.is_clear(lane - 1) {
            urge.min(0.0) - KEEP_RIGHT
        } else if lane > 0 && here < QUEUE_SPEED {
            0.8 * urge - gain(lane - 1).max(0.0)
        } else {
            0.5 * urge
        };
        let target = match outlook.urge {
            urge if urge > LEFT_URGE && left > 0.0 => lane + 1,
            urge if urge < RIGHT_URGE && lane > 0 => lane - 1,
            _ => return (lane, outlook),
        };
        if self.has_room(target) { (target, self.outlook(target)) } else { (lane, outlook) }
    }

    fn outlook(&self, lane: usize) -> Outlook {
        let own = self.own;
        let mut outlook = Outlook::behind(own, self.leaders[lane]);
        if let Some(Some(left)) = self.leaders.get(lane + 1).filter(|_| own.speed > QUEUE_SPEED)
            && left.speed > QUEUE_SPEED
            && left.speed < self.wished
        {
            outlook.courteous_speed = own.safe_speed_behind(left).max(left.speed);
        }
        outlook
    }

    fn is_clear(&self, lane: usize) -> bool {
        self.leaders[lane].is_none_or(|leader| {
            self.own.gap_to(leader)
                >= self.own.speed + CLEAR_SECONDS * (self.wished - leader.speed).max(0.0)
        })
    }

    fn has_room(&self, lane: usize) -> bool {
        self.leaders[lane].is_none_or(|leader| self.own.fits_behind(leader))
            && self.followers[lane].first().is_none_or(|follower| follower.fits_behind(self.own))
    }
}
