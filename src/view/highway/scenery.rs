//! Asphalt, markings, shaded stretches, trees, and the tunnels that join the rows.

use super::layout::{LANE, Layout, VERGE};
use super::signs::Zone;
use crate::view::egui::{Color32, Rect, pos2, vec2};
use crate::view::scatter::Scatter;
use crate::view::{Canvas, Sprite, shapes};

/// Below this many points a unit, dashes and trees would only be noise.
const DETAIL_SCALE: f32 = 1.2;
const SHOULDER: f32 = 0.9;
const DASH_PERIOD: f32 = 11.0;
/// Long enough to hide the longest vehicle with its smoke.
const TUNNEL: f32 = 140.0;

pub fn draw_road(canvas: &mut Canvas, layout: &Layout, zones: &[Zone]) {
    let (palette, line) = (canvas.palette, canvas.crisp(0.3));
    let is_detailed = canvas.projection.scale >= DETAIL_SCALE;
    let focused = zones.iter().find(|zone| Some(zone.id) == canvas.focus);
    for row in 0..layout.rows {
        let road = layout.row(row);
        if !canvas.projection.visible().intersects(road.expand(VERGE)) {
            continue;
        }
        for section in layout.sections_of(row) {
            let is_ruled = zones.iter().any(|zone| zone.place.is_some() && zone.covers(section));
            let (kerb, shade) = match focused.is_some_and(|zone| zone.covers(section)) {
                true => (palette.highlight, 0.24),
                false if is_ruled => (palette.complying, 0.2),
                false => (palette.pavement, 0.0),
            };
            let rect = layout.section(section);
            // The shade is mixed here, which spares software rendering a layer.
            canvas.add(Sprite::fill(rect, palette.asphalt.lerp_to_gamma(kerb, shade)));
            for (y, side) in [(rect.top(), -1.0), (rect.bottom(), 1.0)] {
                let middle = pos2(rect.center().x, y + side * SHOULDER / 2.0);
                canvas.add(Sprite::fill(
                    Rect::from_center_size(middle, vec2(rect.width(), SHOULDER)),
                    kerb,
                ));
            }
            let border = Rect::from_center_size(rect.left_center(), vec2(line, rect.height()));
            canvas.add(Sprite::fill(border, palette.marking).faded(0.3));
        }
        let mut paint = |from: f32, to: f32, lane: usize, opacity| {
            let y = road.min.y + lane as f32 * LANE;
            let stroke = Rect::from_x_y_ranges(from..=to, y - line / 2.0..=y + line / 2.0);
            canvas.add(Sprite::fill(stroke, palette.marking).faded(opacity));
        };
        paint(0.0, road.right(), 0, 0.8);
        paint(0.0, road.right(), layout.lanes, 0.8);
        let dashes = if is_detailed { (road.width() / DASH_PERIOD) as usize } else { 0 };
        for (lane, dash) in itertools::iproduct!(1..layout.lanes, 0..dashes) {
            let from = (dash as f32 + 0.3) * road.width() / dashes as f32;
            paint(from, from + 0.4 * DASH_PERIOD, lane, 0.4);
        }
    }
    if is_detailed {
        draw_trees(canvas, layout);
    }
}

/// Trees keep to the far half of each section's verge, clear of its number and signs.
fn draw_trees(canvas: &mut Canvas, layout: &Layout) {
    let mut scatter = Scatter::default();
    for section in 0..layout.sections {
        let rect = layout.section(section);
        let count = (rect.width() / 40.0).min(8.0) as usize;
        for tree in 0..count {
            let [along, across, girth] = scatter.at(section);
            let centre = pos2(
                rect.left()
                    + rect.width() * (0.45 + 0.52 * (tree as f32 + 0.7 * along) / count as f32),
                rect.max.y + VERGE * (0.42 + 0.2 * across),
            );
            canvas.add(
                Sprite::new(shapes::TREE, centre, 5.0 + 3.5 * girth).tinted(canvas.palette.foliage),
            );
        }
    }
}

/// Covers whatever has left a row, or has yet to come into it.
pub fn draw_tunnels(canvas: &mut Canvas, layout: &Layout) {
    let palette = canvas.palette;
    for road in (0..layout.rows).map(|row| layout.row(row).expand2(vec2(0.0, 2.0 * SHOULDER))) {
        for (mouth, outward) in [(road.left(), -1.0), (road.right(), 1.0)] {
            for (depth, colour) in [
                (TUNNEL, palette.grass),
                (1.8, palette.pavement),
                (0.4, Color32::from_black_alpha(110)),
            ] {
                let corners = (pos2(mouth, road.min.y), pos2(mouth + outward * depth, road.max.y));
                canvas.add(Sprite::fill(Rect::from_two_pos(corners.0, corners.1), colour));
            }
        }
    }
}
