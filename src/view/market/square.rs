//! Where things stand on the market square, and its scenery.
//!
//! Stalls fill a grid from y = 0 down, and the newcomer and the bystanders stand in front of them.

use crate::commitments::Side;
use crate::view::egui::{Pos2, Rect, Vec2, pos2, vec2};
use crate::view::{Art, Canvas, Sprite, shapes};
use crate::worlds::market::Stall;

const STALL: Art = crate::art!("market/stall");
const AWNING: Art = crate::art!("market/awning");

/// The least room that a stall and its meeting take.
const PITCH: Vec2 = vec2(10.6, 8.3);
/// Of that height, what lies behind the traders' feet.
const BEHIND: f32 = 6.5;
/// The room in front of the stalls, for the newcomer.
const FOREGROUND: f32 = 3.9;
/// The share of the height that is left for the caption, and again for the legend.
const MARGIN: f32 = 0.08;
/// How far each trader stands from the middle of the stall.
const STANCE: f32 = 3.8;
/// The room that the newcomer's thought would like to its right.
const THOUGHT_WIDTH: f32 = 11.0;

pub struct Square {
    pub bounds: Rect,
    stalls: usize,
    columns: usize,
    /// From one stall to the next.
    spacing: f32,
}

impl Square {
    /// The grid in which `stalls` appear largest on a stage of this width over height.
    pub fn new(stalls: usize, aspect: f32) -> Self {
        let size = |columns: usize| {
            let rows = stalls.div_ceil(columns) as f32;
            let height = (PITCH.y * rows + FOREGROUND) / (1.0 - 2.0 * MARGIN);
            vec2(PITCH.x * columns as f32, height)
        };
        let extent = |&columns: &usize| (size(columns).x / aspect).max(size(columns).y);
        let columns = (1..=stalls).min_by(|a, b| extent(a).total_cmp(&extent(b)));
        let columns = columns.unwrap_or(1);
        let size = size(columns);
        let width = (size.y * aspect).max(size.x);
        let (top, bottom) = (MARGIN * size.y, (MARGIN - 1.0) * size.y);
        Self {
            bounds: Rect::from_x_y_ranges(-width / 2.0..=width / 2.0, bottom..=top),
            stalls,
            columns,
            spacing: (width / columns as f32).min(1.2 * PITCH.x),
        }
    }

    /// The ground between the two traders at `stall`.
    pub fn pitch(&self, Stall(number): Stall) -> Pos2 {
        let (row, column) = (number / self.columns, number % self.columns);
        let in_row = self.columns.min(self.stalls - row * self.columns);
        pos2(
            (column as f32 - (in_row - 1) as f32 / 2.0) * self.spacing,
            -BEHIND - row as f32 * PITCH.y,
        )
    }

    /// Where one side of a meeting stands.
    pub fn seat(&self, stall: Stall, side: Side) -> Pos2 {
        self.pitch(stall) - vec2(STANCE * facing(side), 0.0)
    }

    pub fn newcomer(&self) -> Pos2 {
        let x = (self.bounds.right() - THOUGHT_WIDTH).clamp(self.bounds.left() + 1.1, 0.0);
        pos2(x, self.bounds.top() + MARGIN * self.bounds.height() + 0.8)
    }

    /// Where the bystander of this rank waits.
    pub fn bystander(&self, rank: usize) -> Pos2 {
        let place = self.newcomer() - vec2(3.6 + 1.5 * rank as f32, 0.25 * (rank % 2) as f32 - 0.1);
        // One who would be cut by the edge waits out of sight.
        let is_cut = place.x < self.bounds.left() + 0.7;
        place - vec2(if is_cut { 2.0 } else { 0.0 }, 0.0)
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        let paving = palette.pavement.lerp_to_gamma(palette.panel, 0.5);
        canvas.ground = paving.lerp_to_gamma(palette.indicator, 0.06);

        let (visible, edge) = (canvas.projection.visible(), -3.2);
        let across = |from: f32, to: f32| Rect::from_x_y_ranges(visible.x_range(), from..=to);
        let lawn = across(edge, visible.bottom().max(edge));
        canvas.add(Sprite::fill(lawn, palette.grass));
        canvas.add(Sprite::fill(across(edge - 0.16, edge), palette.pavement));
        for place in -16..=16_i32 {
            let wobble = (place * place * 7 % 5) as f32 / 4.0;
            let centre = pos2(place as f32 * 2.1, edge + 1.2 + 0.5 * wobble);
            canvas.add(Sprite::new(shapes::TREE, centre, 2.3 + wobble).tinted(palette.foliage));
        }

        let pitches = || (0..self.stalls).map(|number| self.pitch(Stall(number)));
        let stall = |art, pitch: Pos2| Sprite::new(art, pitch + vec2(0.0, 4.9), 5.6);
        pitches().for_each(|pitch| canvas.add(stall(STALL, pitch)));
        let stripes = [palette.crashed, palette.complying, palette.series[3]];
        for (pitch, stripe) in pitches().zip(stripes.into_iter().cycle()) {
            canvas.add(stall(AWNING, pitch).tinted(stripe));
        }
    }
}

/// 1 for the side that stands on the left and so faces right, and -1 for the other.
pub fn facing(side: Side) -> f32 {
    match side {
        Side::First => 1.0,
        Side::Second => -1.0,
    }
}
