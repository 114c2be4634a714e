//! Traces: recorded section by section, monitored on the way, and labelled by the objective on arrival.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::lanes::Outlook;
use super::law::{Conduct, Law, Variable};
use super::rounds::Rounds;
use super::{Fleet, Goal, Motion, Road, Vehicle, wording};
use crate::revision::{Aggregate, Summary, Traces, TracesBuilder, Value};
use crate::sim::{EventKind, Events};

/// Gaps are recorded up to this many metres.
pub const FAR: u16 = 300;

/// What a trace records of one section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The highest speed, in km/h. It is rounded down, or obedient drivers would become violators.
    pub speed: u16,
    /// The smallest gap, in metres, rounded up for the same reason.
    pub dist: u16,
}

impl State {
    /// Before anything is recorded.
    pub(super) const EMPTY: Self = Self { speed: 0, dist: FAR };
}

/// A finished journey.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trip {
    /// Who made it.
    pub vehicle: Vehicle,
    /// One for each section.
    pub states: SmallVec<[State; 10]>,
    /// Whether it met the objective.
    pub positive: bool,
    /// Whether it violated any norm.
    pub violating: bool,
}

/// `trips` as a data set.
pub fn to_traces(trips: &[Trip], fleet: &Fleet) -> Traces {
    let mut builder = TracesBuilder::default();
    let columns: Vec<usize> = Variable::NAMES.iter().map(|name| builder.column(name)).collect();
    for trip in trips {
        let trace = builder.trace(&(trip.vehicle.id + 1).to_string());
        builder.label(trace, trip.positive).expect("a vehicle makes one trip");
        for (km, state) in (1_u16..).zip(&trip.states) {
            let [km, speed, dist] =
                [km, state.speed, state.dist].map(|number| Value::Number(number.into()));
            let cells = [km, Value::Text(&fleet.0[trip.vehicle.kind].name), speed, dist];
            builder
                .push(trace, columns.iter().copied().zip(cells))
                .expect("a round fits in a data set");
        }
    }
    builder.finish()
}

crate::choice! {
    /// What is measured in every second of a journey.
    pub(super) enum Measure {
        Co2 = "co2",
        Speed = "speed",
        Dist = "dist",
    }
}

/// A journey in progress.
#[derive(Component, Clone, Debug)]
pub struct Logbook {
    /// The round that it counts for, if any.
    round: Option<u32>,
    completed: SmallVec<[State; 10]>,
    /// In the present section so far, in km/h and metres.
    highest_speed: f64,
    smallest_gap: f64,
    measures: [Summary; 3],
    duration: u32,
}

impl Logbook {
    pub(super) fn new(round: Option<u32>) -> Self {
        Self {
            round,
            completed: SmallVec::new(),
            highest_speed: 0.0,
            smallest_gap: FAR.into(),
            measures: Default::default(),
            duration: 1,
        }
    }

    /// The section that the vehicle is in, from 0.
    pub fn section(&self) -> usize {
        self.completed.len()
    }

    /// The states of the sections behind it.
    pub fn completed(&self) -> &[State] {
        &self.completed
    }

    /// The state of its present section, so far.
    pub fn present(&self) -> State {
        State {
            speed: self.highest_speed as u16,
            dist: FAR - (f64::from(FAR) - self.smallest_gap.max(0.0)) as u16,
        }
    }

    /// NaN on entry.
    pub(super) fn measured(&self, aggregate: Aggregate, measure: Measure) -> f64 {
        self.measures[measure as usize].get(aggregate)
    }

    /// For how many seconds it has been measured.
    pub fn duration(&self) -> u32 {
        self.duration
    }
}

/// Adds this second to each logbook. A completed section goes to the monitors.
pub fn record_and_monitor(
    (fleet, road, law): (Res<Fleet>, Res<Road>, Res<Law>),
    mut vehicles: Query<(&Vehicle, &Motion, &Outlook, &mut Logbook, &mut Conduct)>,
) {
    let section_length = road.section_length();
    for (vehicle, motion, outlook, mut logbook, mut conduct) in &mut vehicles {
        let logbook = &mut *logbook;
        if motion.position >= section_length * (logbook.section() + 1) as f64 {
            law.monitor(&mut conduct, vehicle.kind, logbook.section(), logbook.present());
            logbook.completed.push(logbook.present());
            (logbook.highest_speed, logbook.smallest_gap) = (0.0, FAR.into());
        }
        let (speed, gap) = (3.6 * motion.speed, outlook.gap.min(FAR.into()));
        logbook.highest_speed = logbook.highest_speed.max(speed);
        logbook.smallest_gap = logbook.smallest_gap.min(gap);
        // In the last section leaders vanish off the end of the road, so it is not measured.
        if logbook.section() + 1 < road.sections {
            let co2 = fleet.0[vehicle.kind].emission(motion.speed, motion.acceleration);
            logbook
                .measures
                .iter_mut()
                .zip([co2, speed, gap])
                .for_each(|(summary, value)| summary.add(value));
            logbook.duration += 1;
        }
    }
}

/// Takes the vehicles that have reached the end off the road, labels their traces and hands them to the round.
pub fn collect_trips(
    mut commands: Commands,
    (road, fleet, goal): (Res<Road>, Res<Fleet>, Res<Goal>),
    (mut rounds, mut events): (ResMut<Rounds>, ResMut<Events>),
    vehicles: Query<(Entity, &Vehicle, &Logbook, &Conduct)>,
) {
    let mut arrived = SmallVec::<[_; 8]>::new();
    vehicles.iter().for_each(|it @ (_, _, logbook, _)| {
        if logbook.section() == road.sections {
            arrived.push(it);
        }
    });
    arrived.sort_unstable_by_key(|(_, vehicle, ..)| vehicle.id);
    rounds.vehicle_steps += vehicles.iter().len() as u64;
    for (entity, &vehicle, logbook, conduct) in arrived {
        commands.entity(entity).despawn();
        if !rounds.counts(logbook.round) {
            continue;
        }
        let (miss, violating) = (goal.miss(&vehicle, logbook), conduct.has_violated());
        // Such journeys may be many, so only each round's first is pointed out.
        if let Some(miss) = miss.filter(|_| !violating && rounds.so_far().false_positive == 0) {
            let name = wording::name(&vehicle, &fleet);
            let text = format!("{name} {}, yet violated no norm", miss.phrase());
            events.emit(EventKind::Conflict, text);
        }
        rounds.collect(Trip {
            vehicle,
            states: logbook.completed.clone(),
            positive: miss.is_none(),
            violating,
        });
    }
}
