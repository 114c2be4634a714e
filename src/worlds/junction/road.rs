//! The lanes as entities, and who is in each cell.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::geometry::Heading;
use super::map::{Cell, Map};

/// The map that the lanes were laid from.
#[derive(Resource, Clone)]
pub struct Road {
    /// The network as plain data.
    pub map: Arc<Map>,
    /// The lane entities at which cars enter, clockwise.
    pub(super) entries: Vec<Entity>,
}

/// One cell of one lane.
#[derive(Component, Clone, Copy, Debug)]
pub struct Lane {
    /// The cell it takes up.
    pub cell: Cell,
    /// The way it runs.
    pub heading: Heading,
    /// The row in front of it: diagonally left, ahead, diagonally right.
    pub ahead: [Cell; 3],
    /// The lane entity that follows; `None` where cars leave the map.
    pub next: Option<Entity>,
}

/// On a lane entity where a road begins: the ways through the next junction. `None` is straight on.
#[derive(Component, Clone, Debug)]
pub struct Signpost(pub Vec<Option<Turning>>);

/// A change of lane on arriving at a crossing.
#[derive(Clone, Copy, Debug)]
pub struct Turning {
    /// The crossing.
    pub at: Cell,
    /// The lane entity of the other lane in that cell.
    pub onto: Entity,
}

/// Spawns the lanes of `map`.
pub(super) fn lay_road(map: Map, world: &mut World) {
    let lanes: Vec<Entity> = map
        .stretches
        .iter()
        .map(|_| world.spawn_empty().id())
        .collect();
    for (stretch, &entity) in map.stretches.iter().zip(&lanes) {
        let mut lane = world.entity_mut(entity);
        let next = stretch.next.map(|id| lanes[id]);
        lane.insert(Lane {
            cell: stretch.cell,
            heading: stretch.heading,
            ahead: stretch.ahead,
            next,
        });
        if !stretch.choices.is_empty() {
            let ways = stretch.choices.iter().map(|way| {
                way.map(|turn| Turning {
                    at: turn.at,
                    onto: lanes[turn.onto],
                })
            });
            lane.insert(Signpost(ways.collect()));
        }
    }
    world.insert_resource(Occupancy(vec![Occupant::Nobody; map.cells.len() + 1]));
    let entries = map.entries.iter().map(|&id| lanes[id]).collect();
    world.insert_resource(Road {
        map: Arc::new(map),
        entries,
    });
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occupant {
    Nobody,
    Car(Heading),
    Wreck,
}

/// The occupant of each cell. Built afresh in every tick, so no checkpoint needs it.
#[derive(Resource)]
pub(super) struct Occupancy(Vec<Occupant>);

impl Occupancy {
    pub fn clear(&mut self) {
        self.0.fill(Occupant::Nobody);
    }

    pub fn at(&self, cell: Cell) -> Occupant {
        self.0[cell.0 as usize]
    }

    /// A car enters or stays in the cell of `lane`. Two in one cell make a wreck.
    pub fn occupy(&mut self, lane: &Lane) {
        let occupant = &mut self.0[lane.cell.0 as usize];
        *occupant = if *occupant == Occupant::Nobody {
            Occupant::Car(lane.heading)
        } else {
            Occupant::Wreck
        };
    }
}
