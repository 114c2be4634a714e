//! A map as it is drawn in a scene: `^ > v <` for lanes, `+` where two cross, `.` for grass.

use super::geometry::{Heading, Point};

/// The most cells that a map may have on a side.
const MAX_SIDE: usize = 2000;

/// The most lanes that one lane may cross at once.
const MAX_LANES: i32 = 16;

/// The cells between a map and its twin.
const TWIN_GAP: i32 = 2;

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
    /// The column at which a copy of the western half begins.
    twin: Option<i32>,
}

impl Drawing {
    /// Reads rows of equal length. Indentation and empty lines do not count.
    pub(crate) fn parse(text: &str) -> Result<Self, MapError> {
        let rows: Vec<&str> = text.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let width = rows.first().map_or(0, |row| row.chars().count());
        if rows.is_empty() {
            return Err(MapError(
                "nothing is drawn; `giveway scenes junction` prints a scene with a map".to_owned(),
            ));
        }
        let size = checked_size(width, rows.len())?;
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
        let twin = None;
        Ok(Self { size, tiles, twin })
    }

    /// A grid of copies, joined where lanes meet at their edges.
    pub(crate) fn repeated(&self, columns: usize, rows: usize) -> Result<Self, MapError> {
        let width = self.size.x as usize;
        let size = checked_size(width * columns, self.size.y as usize * rows)?;
        let band = self.tiles.chunks(width).flat_map(|row| row.repeat(columns));
        let (tiles, twin) = (band.collect::<Vec<_>>().repeat(rows), None);
        Ok(Self { size, tiles, twin })
    }

    /// The drawing and, to its east, a copy that no road leads to.
    pub(crate) fn twinned(&self) -> Self {
        let rows = self.tiles.chunks(self.size.x as usize);
        let gap = [Tile::Grass; TWIN_GAP as usize];
        Self {
            size: Point { x: 2 * self.size.x + TWIN_GAP, ..self.size },
            tiles: rows.flat_map(|row| [row, &gap, row].concat()).collect(),
            twin: Some(self.size.x + TWIN_GAP),
        }
    }

    /// The column at which the [twin](Self::twinned) begins, if there is one.
    pub(crate) fn twin(&self) -> Option<i32> {
        self.twin
    }

    /// Whether `point` lies in the twin.
    pub(crate) fn in_twin(&self, point: Point) -> bool {
        self.twin.is_some_and(|first| point.x >= first)
    }

    /// Its width and height in cells.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The tile at `point`; `None` off the grid.
    pub fn tile(&self, point: Point) -> Option<Tile> {
        let inside = (0..self.size.x).contains(&point.x) && (0..self.size.y).contains(&point.y);
        let in_gap = |first| (first - TWIN_GAP..first).contains(&point.x);
        (inside && !self.twin.is_some_and(in_gap))
            .then(|| self.tiles[(point.y * self.size.x + point.x) as usize])
    }

    /// Every cell of road.
    pub fn road(&self) -> impl Iterator<Item = (Point, Tile)> {
        let points =
            itertools::iproduct!(0..self.size.y, 0..self.size.x).map(|(y, x)| Point { x, y });
        points.zip(self.tiles.iter().copied()).filter(|(_, tile)| *tile != Tile::Grass)
    }

    /// The headings in which a car may leave the cell at `point`. From a crossing, those are
    /// the ways in which a lane leads on beyond it and any crossings that adjoin it.
    pub(crate) fn ways_out(&self, point: Point) -> impl Iterator<Item = Heading> {
        Heading::ALL.into_iter().filter(move |&heading| {
            let mut line = (0..).map(|distance| self.tile(point + heading.step() * distance));
            line.find(|tile| *tile != Some(Tile::Crossing)) == Some(Some(Tile::Lane(heading)))
        })
    }

    /// Refuses a run of crossings so long that following it from each of them would take ages.
    pub(super) fn check_width_of_crossing(&self, point: Point) -> Result<(), MapError> {
        let goes_on = |heading: Heading| {
            let mut line = (0..=MAX_LANES).map(|distance| point + heading.step() * distance);
            line.all(|point| self.tile(point) == Some(Tile::Crossing))
        };
        if goes_on(Heading::North) || goes_on(Heading::East) {
            let problem = format!("over {MAX_LANES} crossings adjoin: put lanes between them");
            return Err(self.error_at(point, &problem));
        }
        Ok(())
    }

    /// An error about the cell at `point`, counted as in the text.
    pub(super) fn error_at(&self, point: Point, problem: &str) -> MapError {
        MapError(format!("at row {}, column {}, {problem}", self.size.y - point.y, point.x + 1))
    }
}

fn checked_size(width: usize, height: usize) -> Result<Point, MapError> {
    if width.max(height) > MAX_SIDE {
        return Err(MapError(format!(
            "it comes to {width} by {height} cells, and a map may have at most {MAX_SIDE} on a side"
        )));
    }
    Ok(Point { x: width as i32, y: height as i32 })
}
