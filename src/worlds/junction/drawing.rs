//! A map as it is drawn in a scene: `^ > v <` for lanes, `+` where two cross, `.` for grass.

use super::geometry::{Heading, Point};

/// The most cells that a map may have on a side.
const MAX_SIDE: usize = 2000;

/// Something wrong with a drawn map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub(super) String);

/// What is drawn in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    /// No road.
    Grass,
    /// A one-way lane.
    Lane(Heading),
    /// A cell that two lanes share.
    Crossing,
}

/// A rectangle of tiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing {
    size: Point,
    /// Row by row, from the south.
    tiles: Vec<Tile>,
}

impl Drawing {
    /// Reads rows of equal length. Indentation and empty lines do not count.
    pub fn parse(text: &str) -> Result<Self, MapError> {
        let rows: Vec<&str> = text
            .lines()
            .map(str::trim)
            .filter(|row| !row.is_empty())
            .collect();
        let width = rows.first().map_or(0, |row| row.chars().count());
        if rows.is_empty() {
            return Err(MapError(
                "nothing is drawn; `giveway scenes junction` prints a scene with a map".to_owned(),
            ));
        }
        if width.max(rows.len()) > MAX_SIDE {
            return Err(MapError(format!(
                "a map may have at most {MAX_SIDE} cells on a side"
            )));
        }
        let mut tiles = Vec::with_capacity(width * rows.len());
        for (row, line) in rows.iter().enumerate().rev() {
            let (row, length) = (row + 1, line.chars().count());
            if length != width {
                return Err(MapError(format!(
                    "row {row} has {length} cells but row 1 has {width}: fill up with `.`"
                )));
            }
            for (column, symbol) in (1..).zip(line.chars()) {
                tiles.push(match symbol {
                    '.' => Tile::Grass,
                    '+' => Tile::Crossing,
                    '^' => Tile::Lane(Heading::North),
                    '>' => Tile::Lane(Heading::East),
                    'v' | 'V' => Tile::Lane(Heading::South),
                    '<' => Tile::Lane(Heading::West),
                    _ => {
                        return Err(MapError(format!(
                            "row {row}, column {column} has `{symbol}`: use ^ > v < + or ."
                        )));
                    }
                });
            }
        }
        Ok(Self {
            size: Point {
                x: width as i32,
                y: rows.len() as i32,
            },
            tiles,
        })
    }

    /// Its width and height in cells.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The tile at `point`; `None` off the grid.
    pub fn tile(&self, point: Point) -> Option<Tile> {
        let inside = (0..self.size.x).contains(&point.x) && (0..self.size.y).contains(&point.y);
        inside.then(|| self.tiles[(point.y * self.size.x + point.x) as usize])
    }

    /// Every cell of road.
    pub fn road(&self) -> impl Iterator<Item = (Point, Tile)> {
        let points =
            itertools::iproduct!(0..self.size.y, 0..self.size.x).map(|(y, x)| Point { x, y });
        points
            .zip(self.tiles.iter().copied())
            .filter(|(_, tile)| *tile != Tile::Grass)
    }

    /// The headings in which a car may leave the cell at `point`. From a crossing, those are
    /// the ways in which a lane leads on beyond it and any crossings that adjoin it.
    pub fn ways_out(&self, point: Point) -> impl Iterator<Item = Heading> {
        Heading::ALL.into_iter().filter(move |&heading| {
            let mut line = (0..).map(|distance| self.tile(point + heading.step() * distance));
            line.find(|tile| *tile != Some(Tile::Crossing)) == Some(Some(Tile::Lane(heading)))
        })
    }

    /// An error about the cell at `point`, counted as in the text.
    pub(super) fn error_at(&self, point: Point, problem: &str) -> MapError {
        MapError(format!(
            "at row {}, column {}, {problem}",
            self.size.y - point.y,
            point.x + 1
        ))
    }
}
