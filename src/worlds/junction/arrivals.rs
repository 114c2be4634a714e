//! The cars that enter the map.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt, SeedableRng};

use super::cars::{Authority, Car, Driver, Lanes, Position, Route};
use super::fleet::{Fleet, Kind, weights};
use super::map::Map;
use super::road::{Occupancy, Road};
use super::script::ScriptedCar;
use super::tally::Tallies;
use super::{Layout, Traffic};
use crate::param::{SettingError, read_data};
use crate::sim::{Clock, Stream};

/// Draws the cars that try to enter. It draws alike whether or not they find room, so runs with
/// one seed meet the same arrivals under any norms.
#[derive(Resource, Clone)]
pub(super) struct Arrivals {
    stream: Stream,
    offered: u64,
    shares: Option<WeightedIndex<f64>>,
    /// In order of tick, each with its way on the signpost.
    script: Arc<[(ScriptedCar, usize)]>,
}

impl Arrivals {
    pub fn new(layout: &Layout, map: &Map, stream: Stream) -> Result<Self, SettingError> {
        let shares: Vec<f64> = read_data("entry_shares", &layout.entry_shares)?;
        let shares = match (shares.len(), map.entries.len()) {
            (0, _) => None,
            (given, entries) if given == entries => Some(weights("entry_shares", shares)?),
            (given, entries) => {
                let problem =
                    format!("has {given} shares: give one for each of the {entries} entries");
                return Err(SettingError::new("entry_shares", problem));
            }
        };
        let mut script: Vec<ScriptedCar> = read_data("script", &layout.script)?;
        script.sort_by_key(|car| car.tick);
        let script = script.iter().map(|car| Ok((*car, car.way_on(map)?)));
        Ok(Self { stream, offered: 0, shares, script: script.collect::<Result<_, _>>()? })
    }

    pub fn is_scripted(&self) -> bool {
        !self.script.is_empty()
    }

    fn newcomer(&mut self, entry: usize, fleet: &Fleet) -> Newcomer {
        Newcomer {
            entry,
            seeds: [self.stream.next_u64(), self.stream.next_u64()],
            kind: fleet.draw(&mut self.stream),
            tries_others: self.shares.is_none(),
            way: None,
            stall: 0,
        }
    }
}

/// A car that is about to try an entry.
struct Newcomer {
    entry: usize,
    /// Of its route and of its driver.
    seeds: [u64; 2],
    kind: Kind,
    tries_others: bool,
    way: Option<usize>,
    stall: u8,
}

pub(super) fn admit_cars(
    mut arrivals: ResMut<Arrivals>,
    (traffic, clock): (Res<Traffic>, Res<Clock>),
    mut gates: Gates,
) {
    let arrivals = &mut *arrivals;
    let mut due = arrivals.script.partition_point(|(car, _)| car.tick < clock.tick);
    while let Some(&(car, way)) = arrivals.script.get(due).filter(|it| it.0.tick == clock.tick) {
        let newcomer = Newcomer {
            tries_others: false,
            way: Some(way),
            stall: car.stall,
            ..arrivals.newcomer(car.entry - 1, &gates.fleet)
        };
        gates.admit(&newcomer, &mut arrivals.offered);
        due += 1;
    }

    let entries = gates.road.entries[0].len();
    let expected = traffic.demand * entries as f64;
    let count = expected as u32 + u32::from(arrivals.stream.random_bool(expected.fract()));
    for _ in 0..count {
        let entry = match &arrivals.shares {
            Some(shares) => arrivals.stream.sample(shares),
            None => arrivals.stream.random_range(..entries),
        };
        let newcomer = arrivals.newcomer(entry, &gates.fleet);
        gates.admit(&newcomer, &mut arrivals.offered);
    }
}

/// All that it takes to put a car on the road.
#[derive(SystemParam)]
pub(super) struct Gates<'w, 's> {
    commands: Commands<'w, 's>,
    occupancy: ResMut<'w, Occupancy>,
    tallies: Tallies<'w>,
    road: Res<'w, Road>,
    fleet: Res<'w, Fleet>,
    lanes: Lanes<'w, 's>,
}

impl Gates<'_, '_> {
    /// A car tries its entry, then perhaps the next ones clockwise, and gives up if all are
    /// taken. Where the map has a twin with lights, its double does the same there.
    fn admit(&mut self, newcomer: &Newcomer, offered: &mut u64) {
        for entries in &self.road.entries {
            *offered += 1;
            let (before, after) = entries.split_at(newcomer.entry);
            let tries = if newcomer.tries_others { entries.len() } else { 1 };
            let mut entries = after.iter().chain(before).take(tries);
            let Some(&(_, entry)) = entries.find(|(cell, _)| self.occupancy.at(*cell).is_nobody())
            else {
                continue;
            };
            let (&lane, signpost) = self.lanes.get(entry).expect("entries are lanes");

            let [choices, compliance] = newcomer.seeds.map(Stream::seed_from_u64);
            let authority = match (self.fleet[newcomer.kind].stops, lane.has_lights) {
                (false, _) => Authority::Nobody,
                (true, false) => Authority::Norms,
                (true, true) => Authority::Lights,
            };
            self.occupancy.occupy(&lane, newcomer.kind);
            self.tallies.on(&lane).cars_in += 1;
            self.commands.spawn((
                Car(*offered),
                Position { lane, entered: lane.heading },
                Route::new(signpost, newcomer.way, choices),
                Driver::new(newcomer.kind, authority, newcomer.stall, compliance),
            ));
        }
    }
}
