//! The road network that a drawing describes: lanes, how they join, and the turns on offer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{Drawing, MapError, Tile};
use super::geometry::{Heading, Point};

/// A cell of road, by its place in [`Map::cells`], counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(pub(super) u32);

impl Cell {
    /// Grass, or anywhere off the grid. It always reads as empty.
    pub const NOWHERE: Self = Self(0);
}

/// A stretch's place in [`Map::stretches`].
pub type StretchId = usize;

/// One cell of one lane. Where two lanes cross, two stretches share the cell.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// Where it lies.
    pub point: Point,
    /// The cell it takes up.
    pub cell: Cell,
    /// The way it runs.
    pub heading: Heading,
    /// The row in front of it: diagonally left, ahead, diagonally right.
    pub ahead: [Cell; 3],
    /// Where a car that does not turn goes next; `None` where it leaves the map.
    pub next: Option<StretchId>,
    /// Where a road begins, at an entry or after a junction: the ways through the next junction.
    pub choices: Vec<Option<Turn>>,
}

/// A change of lane on arriving at a crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// The crossing.
    pub at: Cell,
    /// The stretch of the other lane in that cell.
    pub onto: StretchId,
}

/// A checked road network.
#[derive(Clone, Debug)]
pub struct Map {
    /// As drawn.
    pub drawing: Drawing,
    /// Where each cell of road lies.
    pub cells: Vec<Point>,
    /// Every lane, cell by cell.
    pub(crate) stretches: Vec<Stretch>,
    /// Where cars enter, clockwise round the edge from the south; then those of any twin.
    pub(crate) entries: Vec<StretchId>,
}

impl Map {
    /// The network that `drawing` shows.
    pub(crate) fn new(drawing: Drawing) -> Result<Self, MapError> {
        let cells: Vec<Point> = drawing.road().map(|(point, _)| point).collect();
        let mut map = Self { drawing, cells, stretches: Vec::new(), entries: Vec::new() };
        let index = map.lay_stretches()?;
        map.join_stretches(&index)?;
        map.find_entries()?;
        map.offer_turns(&index)?;
        Ok(map)
    }

    /// Where a cell lies.
    pub fn point(&self, cell: Cell) -> Point {
        self.cells[cell.0 as usize - 1]
    }

    fn lay_stretches(&mut self) -> Result<Index, MapError> {
        let cell_at: FxHashMap<Point, Cell> =
            self.cells.iter().copied().zip((1..).map(Cell)).collect();
        let mut index = Index::default();
        for &point in &self.cells {
            self.drawing.check_width_of_crossing(point)?;
            let first = self.stretches.len();
            for heading in self.drawing.ways_out(point) {
                let front = point + heading.step();
                let row = [front + heading.left().step(), front, front + heading.right().step()];
                index.insert((point, heading), self.stretches.len());
                self.stretches.push(Stretch {
                    point,
                    cell: cell_at[&point],
                    heading,
                    ahead: row.map(|point| cell_at.get(&point).copied().unwrap_or(Cell::NOWHERE)),
                    next: None,
                    choices: Vec::new(),
                });
            }
            if self.stretches.len() == first {
                return Err(self.drawing.error_at(point, "no lane leads away from the crossing"));
            }
        }
        Ok(index)
    }

    /// A lane goes straight on if it can, and otherwise bends.
    fn join_stretches(&mut self, index: &Index) -> Result<(), MapError> {
        for stretch in &mut self.stretches {
            let (heading, front) = (stretch.heading, stretch.point + stretch.heading.step());
            if self.drawing.tile(front).is_some() {
                let onward = [heading, heading.right(), heading.left()]
                    .into_iter()
                    .find_map(|way| index.get(&(front, way)));
                let dead_end = "the lane ends: lead it into another lane or off the edge";
                stretch.next =
                    Some(*onward.ok_or_else(|| self.drawing.error_at(stretch.point, dead_end))?);
            }
        }
        Ok(())
    }

    fn find_entries(&mut self) -> Result<(), MapError> {
        // A lane that bends at the edge does not begin there.
        let continued: FxHashSet<_> = self.stretches.iter().filter_map(|it| it.next).collect();
        let is_entry = |stretch: &Stretch| {
            let behind = self.drawing.tile(stretch.point + -stretch.heading.step());
            behind.is_none() && !self.in_junction(stretch)
        };
        self.entries = (0..self.stretches.len())
            .filter(|id| is_entry(&self.stretches[*id]) && !continued.contains(id))
            .collect();
        self.entries.sort_by_key(|&id| {
            let Stretch { point, heading, .. } = self.stretches[id];
            // Going clockwise along an edge is going to the left of a car that enters there.
            let along = heading.left().step();
            let place = point.x * along.x + point.y * along.y;
            (self.drawing.in_twin(point), heading, place)
        });
        if self.entries.is_empty() {
            return Err(MapError("no car can enter: let a lane begin at the edge".to_owned()));
        }
        Ok(())
    }

    /// Drivers choose their way where each road begins, so that they can indicate in time.
    fn offer_turns(&mut self, index: &Index) -> Result<(), MapError> {
        let beginnings: Vec<StretchId> = self.exits().chain(self.entries.iter().copied()).collect();
        for id in beginnings {
            self.stretches[id].choices = self.ways_through_next_junction(id, index)?;
        }
        Ok(())
    }

    /// The ways with at most one turn, which rules out turning back.
    fn ways_through_next_junction(
        &self,
        start: StretchId,
        index: &Index,
    ) -> Result<Vec<Option<Turn>>, MapError> {
        let Some(approach) = self.approach_from(start) else {
            return Ok(Vec::new());
        };
        let heading = approach.heading;
        let mut ways = Vec::new();
        let first = approach.next.expect("it leads into the junction");
        for stretch in self.lane_from(first).take_while(|it| self.in_junction(it)) {
            for turned in [heading.right(), heading.left()] {
                if let Some(&onto) = index
                    .get(&(stretch.point, turned))
                    .filter(|&&onto| self.leads_straight_out(onto))
                {
                    ways.push(Some(Turn { at: stretch.cell, onto }));
                }
            }
            if stretch.heading != heading {
                break;
            }
        }
        if self.stretches[first].heading == heading && self.leads_straight_out(first) {
            ways.push(None);
        }
        if ways.is_empty() {
            return Err(self
                .drawing
                .error_at(approach.point, "cars cannot leave the junction ahead with one turn"));
        }
        Ok(ways)
    }

    fn leads_straight_out(&self, start: StretchId) -> bool {
        let heading = self.stretches[start].heading;
        self.lane_from(start).take_while(|it| self.in_junction(it)).all(|it| it.heading == heading)
    }

    fn lane_from(&self, start: StretchId) -> impl Iterator<Item = &Stretch> {
        std::iter::successors(Some(&self.stretches[start]), |stretch| {
            Some(&self.stretches[stretch.next?])
        })
    }

    /// The first stretch after a junction, for each way out of one.
    pub(crate) fn exits(&self) -> impl Iterator<Item = StretchId> {
        let inside = self.stretches.iter().filter(|it| self.in_junction(it));
        inside
            .filter_map(|stretch| stretch.next)
            .filter(|&next| !self.in_junction(&self.stretches[next]))
    }

    /// Whether a stretch is the last before a junction.
    pub(crate) fn is_approach(&self, stretch: &Stretch) -> bool {
        let next = stretch.next.map(|next| &self.stretches[next]);
        !self.in_junction(stretch) && next.is_some_and(|next| self.in_junction(next))
    }

    /// Where the lane from `start` first comes to a junction, if it ever does.
    pub(crate) fn approach_from(&self, start: StretchId) -> Option<&Stretch> {
        let mut lane = self.lane_from(start).take(self.stretches.len());
        lane.find(|stretch| self.is_approach(stretch))
    }

    /// The most cells that a car drives from its entry to a first junction.
    pub(super) fn longest_approach(&self) -> usize {
        let length = |&entry: &StretchId| {
            self.lane_from(entry).take(self.stretches.len()).position(|it| self.is_approach(it))
        };
        self.entries.iter().filter_map(length).max().unwrap_or(0)
    }

    /// Whether a stretch is a crossing, or the one cell between two.
    pub(crate) fn in_junction(&self, stretch: &Stretch) -> bool {
        let is_crossing = |distance| {
            self.drawing.tile(stretch.point + stretch.heading.step() * distance)
                == Some(Tile::Crossing)
        };
        is_crossing(0) || (is_crossing(-1) && is_crossing(1))
    }
}

type Index = FxHashMap<(Point, Heading), StretchId>;

#[cfg(test)]
mod tests {
    use crate::worlds::junction::Road;

    #[test]
    fn the_papers_map_has_72_cells_and_4_entries() {
        let simulation = crate::Catalog::built_in().scene("junction").unwrap().start().unwrap();
        let map = &simulation.world().resource::<Road>().map;
        let entries = map.entries.iter().map(|&id| map.stretches[id].point);
        assert_eq!(map.cells.len(), 72);
        assert_eq!(
            Vec::from_iter(entries.map(|it| (it.x, it.y))),
            [(10, 0), (0, 8), (8, 18), (18, 10)]
        );
    }
}
