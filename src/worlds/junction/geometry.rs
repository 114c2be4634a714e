//! Headings and grid points, with y up.

use std::ops::{Add, Mul, Neg};

/// A direction of travel, in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the points of the compass")]
pub enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    /// All four, clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// This heading after a quarter turn clockwise.
    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// This heading after a quarter turn anticlockwise.
    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// This heading in the frame of an observer, for whom north is straight ahead.
    pub(crate) fn seen_from(self, observer: Self) -> Self {
        // A match compiles to arithmetic alone, and this is asked three times for each car in each tick.
        match (self as u8 + 4 - observer as u8) % 4 {
            0 => Self::North,
            1 => Self::East,
            2 => Self::South,
            _ => Self::West,
        }
    }

    /// This heading with east and west swapped.
    pub(crate) fn mirrored(self) -> Self {
        Self::ALL[(4 - self as usize) % 4]
    }

    /// One cell in this direction.
    pub fn step(self) -> Point {
        let (x, y) = [(0, 1), (1, 0), (0, -1), (-1, 0)][self as usize];
        Point { x, y }
    }
}

/// A place on the grid, or an offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// Cells to the east.
    pub x: i32,
    /// Cells to the north.
    pub y: i32,
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}
