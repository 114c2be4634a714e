//! The lanes as entities, and who is in each cell.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use rustc_hash::FxHashSet;

use super::fleet::Kind;
use super::geometry::Heading;
use super::map::{Cell, Map, StretchId};

/// The map that the lanes were laid from.
#[derive(Resource, Clone)]
pub struct Road {
    /// The network as plain data.
    pub map: Arc<Map>,
    /// The cells and lane entities at which cars enter, clockwise: those under norms, then any under lights.
    pub(super) entries: Vec<Vec<(Cell, Entity)>>,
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
    /// Whether it leads straight into a junction.
    pub is_approach: bool,
    /// Whether it comes straight out of one.
    pub is_exit: bool,
    /// Whether it lies in the twin of the map, where lights take the place of norms.
    pub has_lights: bool,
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
    let lanes: Vec<Entity> = map.stretches.iter().map(|_| world.spawn_empty().id()).collect();
    let exits: FxHashSet<StretchId> = map.exits().collect();
    for (id, (stretch, &entity)) in map.stretches.iter().zip(&lanes).enumerate() {
        let mut lane = world.entity_mut(entity);
        let next = stretch.next.map(|id| lanes[id]);
        lane.insert(Lane {
            cell: stretch.cell,
            heading: stretch.heading,
            ahead: stretch.ahead,
            next,
            is_approach: map.is_approach(stretch),
            is_exit: exits.contains(&id),
            has_lights: map.drawing.in_twin(stretch.point),
        });
        if !stretch.choices.is_empty() {
            let ways = stretch
                .choices
                .iter()
                .map(|way| way.map(|turn| Turning { at: turn.at, onto: lanes[turn.onto] }));
            lane.insert(Signpost(ways.collect()));
        }
    }
    world.insert_resource(Occupancy(vec![Occupant::NOBODY; map.cells.len() + 1]));
    let in_twin = |&id: &StretchId| map.drawing.in_twin(map.stretches[id].point);
    let halves = map.entries.chunk_by(|a, b| in_twin(a) == in_twin(b));
    let entry = |&id: &StretchId| (map.stretches[id].cell, lanes[id]);
    let entries = halves.map(|half| half.iter().map(entry).collect()).collect();
    world.insert_resource(Road { map: Arc::new(map), entries });
}

/// What a cell holds. It is no enum, so that looking ahead takes no branch to mispredict.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occupant {
    cars: u8,
    /// Of the last car to enter.
    pub heading: Heading,
    pub kind: Kind,
}

impl Occupant {
    pub const NOBODY: Self = Self { cars: 0, heading: Heading::North, kind: Kind(0) };

    pub fn car(heading: Heading, kind: Kind) -> Self {
        Self { cars: 1, heading, kind }
    }

    pub(crate) fn is_nobody(self) -> bool {
        self.cars == 0
    }

    pub(crate) fn is_car(self) -> bool {
        self.cars == 1
    }

    pub(crate) fn is_wreck(self) -> bool {
        self.cars > 1
    }
}

/// The occupant of each cell. Built afresh in every tick, so no checkpoint needs it.
#[derive(Resource)]
pub(super) struct Occupancy(Vec<Occupant>);

impl Occupancy {
    pub fn clear(&mut self) {
        self.0.fill(Occupant::NOBODY);
    }

    pub fn at(&self, cell: Cell) -> Occupant {
        self.0[cell.0 as usize]
    }

    /// A car enters or stays in the cell of `lane`. Two in one cell make a wreck.
    pub(crate) fn occupy(&mut self, lane: &Lane, kind: Kind) {
        let occupant = &mut self.0[lane.cell.0 as usize];
        *occupant = Occupant { cars: occupant.cars + 1, ..Occupant::car(lane.heading, kind) };
    }
}
