//! The road cut into rows, which read like lines of text, so that vehicles stay large enough to see.

use std::ops::Range;

use crate::view::egui::{Pos2, Rect, pos2};
use crate::worlds::highway::Road;

/// A vehicle is drawn one unit long for each metre, and these are in the same units.
pub const LANE: f32 = 5.2;
/// Above each row, for signs.
pub const VERGE: f32 = 12.0;
const SIDE: f32 = 5.0;
/// The shares of the stage's height left to the caption and to the legend.
const HEAD: f32 = 0.085;
const FOOT: f32 = 0.085;

pub struct Layout {
    pub bounds: Rect,
    pub lanes: usize,
    pub sections: usize,
    pub rows: usize,
    /// Of a full row.
    pub width: f32,
    /// Units to a metre of road. Below 1, vehicles are drawn longer than they are.
    pub stretch: f32,
    sections_in_row: usize,
}

impl Layout {
    /// The fewest rows that show the road near its true length on a stage of this width over height.
    pub fn new(road: &Road, aspect: f32) -> Self {
        let in_rows = |rows: usize| {
            let sections_in_row = road.sections.div_ceil(rows);
            let rows = road.sections.div_ceil(sections_in_row);
            let roads = rows as f32 * (road.lanes as f32 * LANE + VERGE);
            let height = roads / (1.0 - HEAD - FOOT);
            let width = (height * aspect - 2.0 * SIDE).max(8.0 * SIDE);
            Self {
                bounds: Rect::from_x_y_ranges(
                    -SIDE..=width + SIDE,
                    -roads - FOOT * height..=HEAD * height,
                ),
                lanes: road.lanes,
                sections: road.sections,
                rows,
                width,
                stretch: width / (sections_in_row as f32 * road.section_length() as f32),
                sections_in_row,
            }
        };
        let roomy = (1..road.sections).map(in_rows).find(|layout| layout.stretch >= 0.9);
        roomy.unwrap_or_else(|| in_rows(road.sections))
    }

    /// The sections, from 0, that a row shows.
    pub fn sections_of(&self, row: usize) -> Range<usize> {
        row * self.sections_in_row..((row + 1) * self.sections_in_row).min(self.sections)
    }

    /// The asphalt of one section.
    pub fn section(&self, section: usize) -> Rect {
        let length = self.width / self.sections_in_row as f32;
        let left = (section % self.sections_in_row) as f32 * length;
        let bottom = self.bottom(section / self.sections_in_row);
        Rect::from_x_y_ranges(left..=left + length, bottom..=bottom + self.lanes as f32 * LANE)
    }

    /// The asphalt of one row.
    pub fn row(&self, row: usize) -> Rect {
        let sections = self.sections_of(row);
        self.section(sections.start).union(self.section(sections.end - 1))
    }

    /// Where to draw something that reaches `length` units back from `position` metres: its front in one row, and in the
    /// row before as well while its tail is still there.
    pub fn places(&self, position: f32, lane: f32, length: f32) -> impl Iterator<Item = Pos2> {
        let front = position * self.stretch;
        let row_of = |x: f32| ((x / self.width) as usize).min(self.rows - 1);
        (row_of(front - length)..=row_of(front)).map(move |row| {
            pos2(front - row as f32 * self.width, self.bottom(row) + (lane + 0.5) * LANE)
        })
    }

    fn bottom(&self, row: usize) -> f32 {
        -((row + 1) as f32) * (self.lanes as f32 * LANE + VERGE)
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn a_vehicle_is_drawn_on_the_section_it_is_in_and_the_whole_road_is_in_view() {
        for (length, sections, aspect) in
            iproduct!([1e3, 1e5], [2, 7, 10, 100], [0.01, 0.7, 1.4, 40.0])
        {
            let road = Road { length, sections, lanes: 3 };
            let layout = Layout::new(&road, aspect);
            for section in 0..sections {
                let middle = (section as f64 + 0.5) * road.section_length();
                let place = layout.places(middle as f32, 2.0, 0.0).next().unwrap();
                assert!(layout.section(section).contains(place), "{road:?} {aspect}");
                assert!(layout.bounds.contains(place));
            }
        }
    }
}
