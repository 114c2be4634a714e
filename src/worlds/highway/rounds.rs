//! Rounds of simulate, revise, enforce.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::law::{Law, obeyable};
use super::rehearsal::Rehearsal;
use super::trips::{Trip, to_traces};
use super::{Fleet, Regulation, Reviser, Statutes, wording};
use crate::revision::{
    Confusion, Error, Method, Norm, Rehearse, Request, Steer, Traces, Variables,
};
use crate::sim::{Activity, Clock, EventKind, Events};

/// A run that goes on past its end remembers this many rounds, and the trips of only the latest.
const REMEMBERED: usize = 2_000;

/// A finished round.
#[derive(Clone, Debug)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The norms that were in force.
    pub norms: Vec<Norm>,
    /// Its trips by label and compliance, as the monitors saw them.
    pub confusion: Confusion,
    /// Its trips, in order of entry.
    pub trips: Arc<[Trip]>,
    /// What the reviser made of it, if it was asked.
    pub revision: Option<Revision>,
}

impl Round {
    /// Its revision, if that changed the norms.
    pub fn change(&self) -> Option<&Revision> {
        self.revision.as_ref().filter(|it| it.norms != self.norms)
    }
}

/// What a reviser decided after a round.
#[derive(Clone, Debug)]
pub struct Revision {
    /// Which one it was.
    pub reviser: Reviser,
    /// The norms for the next round.
    pub norms: Vec<Norm>,
    /// Its own measure of the old norms and the new: the positive share in rehearsal for `steer`, else the accuracy.
    pub scores: [f64; 2],
}

impl Revision {
    /// What [`scores`](Self::scores) are.
    pub(crate) fn measure(&self) -> &'static str {
        match (self.reviser, self.norms.len()) {
            (Reviser::Steer, _) => "positive in rehearsal",
            (_, 0 | 1) => "accuracy",
            _ => "ml-acc",
        }
    }
}

/// The rounds so far, and the one being collected.
///
/// A round's traces are those of the first vehicles to enter after it began, so each is made under one set of norms, and
/// slow vehicles count as much as fast ones.
#[derive(Resource, Clone, Debug)]
pub struct Rounds {
    finished: Vec<Arc<Round>>,
    /// Tells this round's vehicles from those of rounds that are over or were abandoned.
    ticket: u32,
    size: usize,
    enrolled: usize,
    trips: Vec<Trip>,
    confusion: Confusion,
    /// The number of the scene's last round.
    last: u32,
    /// Whether `steer` has kept the norms in force, and nothing has changed since.
    settled: bool,
    /// How many times a vehicle has been moved, rehearsals aside.
    pub vehicle_steps: u64,
}

impl Rounds {
    pub(super) fn new(regulation: &Regulation) -> Self {
        Self {
            finished: Vec::new(),
            ticket: 0,
            size: regulation.vehicles,
            enrolled: 0,
            trips: Vec::new(),
            confusion: Confusion::default(),
            last: regulation.rounds,
            settled: false,
            vehicle_steps: 0,
        }
    }

    /// The finished rounds, oldest first.
    pub fn finished(&self) -> &[Arc<Round>] {
        &self.finished
    }

    /// The number of the round being collected.
    pub fn number(&self) -> u32 {
        self.finished.last().map_or(1, |round| round.number + 1)
    }

    /// The number of the scene's last round.
    pub(crate) fn last(&self) -> u32 {
        self.last
    }

    /// The share of the present round that has arrived.
    pub(crate) fn progress(&self) -> f64 {
        self.trips.len() as f64 / self.size as f64
    }

    /// The freshest trips that are enough to go by, with their matrix: this round's, or at its start the last one's.
    pub(crate) fn latest(&self) -> (&[Trip], Confusion) {
        match self.stand_in() {
            Some(round) => (&round.trips, round.confusion),
            None => (&self.trips, self.confusion),
        }
    }

    /// The number of the round that [`latest`](Self::latest) tells of.
    pub(crate) fn latest_number(&self) -> u32 {
        self.stand_in().map_or(self.number(), |round| round.number)
    }

    fn stand_in(&self) -> Option<&Arc<Round>> {
        self.finished.last().filter(|_| self.trips.len() < self.size.min(100))
    }

    pub(super) fn so_far(&self) -> Confusion {
        self.confusion
    }

    /// The ticket for a vehicle that enters now, unless the round is full.
    pub(super) fn enrol(&mut self) -> Option<u32> {
        self.enrolled += 1;
        (self.enrolled <= self.size).then_some(self.ticket)
    }

    /// Whether a vehicle with this ticket belongs to the present round.
    pub(super) fn counts(&self, ticket: Option<u32>) -> bool {
        ticket == Some(self.ticket)
    }

    pub(super) fn collect(&mut self, trip: Trip) {
        self.confusion.add(trip.positive, trip.violating);
        self.trips.push(trip);
    }

    /// Begins the present round again because its conditions have changed, leaving time for a revision to follow.
    pub(super) fn restart(&mut self, regulation: &Regulation) {
        self.begin(regulation.vehicles);
        self.settled = false;
        self.last = self.last.max(self.number() + u32::from(regulation.reviser != Reviser::None));
    }

    fn begin(&mut self, size: usize) -> (Vec<Trip>, Confusion) {
        (self.ticket, self.size, self.enrolled) = (self.ticket.wrapping_add(1), size, 0);
        (std::mem::take(&mut self.trips), std::mem::take(&mut self.confusion))
    }

    fn remember(&mut self, round: Round) {
        if let Some(previous) =
            self.finished.last_mut().filter(|previous| previous.number > self.last)
        {
            Arc::make_mut(previous).trips = Arc::new([]);
        }
        if self.finished.len() == REMEMBERED {
            self.finished.remove(REMEMBERED / 2);
        }
        self.finished.push(Arc::new(round));
    }
}

/// When a round's last vehicle has arrived: revises the norms, enforces the result and begins the next round.
pub fn close_round(
    (regulation, fleet, rehearsal, activity): (
        Res<Regulation>,
        Res<Fleet>,
        Res<Rehearsal>,
        Res<Activity>,
    ),
    (mut rounds, mut law): (ResMut<Rounds>, ResMut<Law>),
    (mut clock, mut events): (ResMut<Clock>, ResMut<Events>),
) {
    if rounds.trips.len() < rounds.size {
        return;
    }
    let (number, norms) = (rounds.number(), law.norms().to_vec());
    let (mut trips, confusion) = rounds.begin(regulation.vehicles);
    trips.sort_unstable_by_key(|trip| trip.vehicle.id);
    clock.finished |= number >= rounds.last;

    let statutes = law.statutes();
    let idle = match regulation.reviser {
        Reviser::None => true,
        Reviser::Ddnr => statutes.revisable().is_empty(),
        Reviser::Steer | Reviser::Exact => statutes.room() == 0,
    };
    let mut revision = None;
    if !idle && !rounds.settled && number != rounds.last {
        let rehearsal = rehearsal.of_round(number, statutes.room(), activity.clone());
        let work = || revise(&regulation, statutes, &to_traces(&trips, &fleet), rehearsal);
        // Traces and norms are over the same variables, so a reviser has no cause to fail.
        let (revised, scores) =
            activity.during("Revising the norms", work).expect("the road's traces fit its norms");
        if revised.in_force() == norms {
            rounds.settled = regulation.reviser == Reviser::Steer;
        } else {
            law.replace(Law::new(revised, &fleet).expect("revised norms fit the road"));
        }
        revision =
            Some(Revision { reviser: regulation.reviser, norms: law.norms().to_vec(), scores });
    }
    let round = Round { number, norms, confusion, trips: trips.into(), revision };
    let kind = match round.change() {
        Some(_) => EventKind::Change,
        None => EventKind::Milestone,
    };
    events.emit(kind, wording::announcement(&round));
    rounds.remember(round);
}

/// The statutes as the reviser would have them, and its scores of the old and the new.
fn revise(
    regulation: &Regulation,
    statutes: &Statutes,
    traces: &Traces,
    mut rehearsal: impl Rehearse,
) -> Result<(Statutes, [f64; 2]), Error> {
    let norms = statutes.revisable();
    if regulation.reviser == Reviser::Steer {
        let steer = Steer { variables: obeyable(), traces: regulation.rehearsal_vehicles };
        let decision = steer.decide(&norms, traces, &mut rehearsal)?;
        let scores = [decision.before, decision.after];
        return Ok((statutes.revised(&decision.norms), scores));
    }
    let request = Request {
        method: match regulation.reviser {
            Reviser::Ddnr => Method::Ddnr,
            _ => Method::Exact,
        },
        variables: match norms.is_empty() {
            true => obeyable(),
            false => Variables::default(),
        },
        norms,
        ..Request::default()
    };
    let mut found = request.revise(traces)?.norms;
    found.retain(|norm| *norm != Norm::vacuous());
    let revised = statutes.revised(&found);
    let accuracy = |it: &Statutes| traces.score(&it.revisable()).map(|score| score.accuracy);
    let scores = [accuracy(statutes)?, accuracy(&revised)?];
    Ok((revised, scores))
}
