//! Collisions, and taking cars off the road.

use bevy_ecs::prelude::*;

use super::cars::{Authority, Car, Driver, Position};
use super::fleet::Kind;
use super::road::Occupancy;
use super::tally::Tallies;
use crate::synthesis::{Conduct, Context};

/// A car that crashed in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Wreck {
    /// Which car it was.
    pub car: Car,
    /// Where it crashed.
    pub position: Position,
    /// What its driver saw beforehand.
    pub context: Context,
    /// What its driver did.
    pub conduct: Conduct,
    /// What it drove.
    pub kind: Kind,
    /// Who told it to stop.
    pub authority: Authority,
    /// Whether it had stalled.
    pub stalled: bool,
}

/// The cars that crashed in this tick, by cell and number.
#[derive(Resource, Clone, Debug, Default)]
pub struct Wrecks(Vec<Wreck>);

impl Wrecks {
    /// The cars of each collision.
    pub fn collisions(&self) -> impl Iterator<Item = &[Wreck]> {
        self.0.chunk_by(|a, b| a.position.lane.cell == b.position.lane.cell)
    }
}

/// Cars that share a cell have collided. They vanish, as do those that left the map.
pub(super) fn clear_away_cars(
    mut commands: Commands,
    cars: Query<(Entity, &Car, &Position, &Driver)>,
    occupancy: Res<Occupancy>,
    mut wrecks: ResMut<Wrecks>,
    mut tallies: Tallies,
) {
    wrecks.0.clear();
    for (entity, &car, &position, driver) in &cars {
        if position.has_left() {
            tallies.on(&position.lane).cars_out += 1;
            commands.entity(entity).despawn();
        } else if occupancy.at(position.lane.cell).is_wreck() {
            wrecks.0.push(Wreck {
                car,
                position,
                context: driver.context,
                conduct: driver.conduct,
                kind: driver.kind,
                authority: driver.authority,
                stalled: driver.stalled,
            });
            tallies.on(&position.lane).cars_crashed += 1;
            commands.entity(entity).despawn();
        }
    }
    wrecks.0.sort_unstable_by_key(|wreck| (wreck.position.lane.cell, wreck.car));
}
