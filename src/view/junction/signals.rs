//! What is drawn on the road besides cars: traffic lights, and the cells of a jam.

use bevy_ecs::world::World;

use super::scenery::{direction, place};
use crate::view::egui::{Align2, Pos2, Rangef, Rect, Vec2, pos2, vec2};
use crate::view::widgets::bold;
use crate::view::{Canvas, Sprite, shapes};
use crate::worlds::junction::{Heading, Jam, Lights, Map};

/// The lights at one tick. Empty in a scene that has none.
#[derive(Default)]
pub struct Signals {
    /// The last cell before each junction, with its heading and whether it has green.
    approaches: Vec<(Pos2, Heading, bool)>,
    /// The ground between the half of the map with norms and the half with lights.
    border: Option<Rangef>,
}

impl Signals {
    pub fn capture(world: &World, map: &Map) -> Self {
        let Some(lights) = world.get_resource::<Lights>() else {
            return Self::default();
        };
        let approaches =
            map.stretches.iter().filter(|it| map.drawing.in_twin(it.point) && map.is_approach(it));
        Self {
            approaches: approaches
                .map(|it| (place(it.point), it.heading, lights.green == Some(it.heading)))
                .collect(),
            border: map
                .drawing
                .twin()
                .map(|x| Rangef::new((map.drawing.size().x - x) as f32 - 0.5, x as f32 - 0.5)),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        for &(centre, heading, is_green) in &self.approaches {
            let (forward, colour) =
                (direction(heading), if is_green { palette.go } else { palette.brake });
            let across = forward.rot90();
            // Red bars the lane, so that it differs from green in more than colour.
            if !is_green {
                let size = across.abs() * 1.2 + forward.abs() * 0.14;
                canvas.add(Sprite::fill(
                    Rect::from_center_size(centre + forward * 0.55, size),
                    colour,
                ));
            }
            let lamp = centre + forward * 0.1 + across * self.kerb_side(centre, across) * 1.05;
            canvas.add(Sprite::new(shapes::DISC, lamp, 0.72).tinted(palette.asphalt));
            canvas.add(Sprite::new(shapes::DISC, lamp, 0.5).tinted(colour));
        }
        let Some(border) = self.border else { return };
        let view = canvas.projection.visible();
        canvas.add(Sprite::fill(Rect::from_x_y_ranges(border, view.y_range()), palette.panel));
        let at = pos2(
            canvas.projection.to_screen(pos2(border.center(), 0.0)).x,
            canvas.projection.screen.bottom() - 56.0,
        );
        let gap = border.span() / 2.0 * canvas.projection.scale + 14.0;
        for (text, anchor, shift) in
            [("Norms", Align2::RIGHT_CENTER, -gap), ("Lights", Align2::LEFT_CENTER, gap)]
        {
            let galley = canvas.painter.layout_no_wrap(text.to_owned(), bold(15.0), palette.text);
            let rect = anchor.anchor_size(at + vec2(shift, 0.0), galley.size());
            canvas.painter.rect_filled(rect.expand2(vec2(8.0, 4.0)), 6, palette.card);
            canvas.painter.galley(rect.min, galley, palette.text);
        }
    }

    /// 1 or -1: the side of a lane that faces away from the middle of its junction.
    fn kerb_side(&self, lane: Pos2, across: Vec2) -> f32 {
        let near = self.approaches.iter().filter(|(other, ..)| other.distance(lane) < 5.0);
        let inwards: f32 = near.map(|(other, ..)| (*other - lane).dot(across)).sum();
        if inwards > 0.0 { -1.0 } else { 1.0 }
    }
}

/// Cars that wait for each other for ever.
pub struct Lock {
    cells: Vec<Pos2>,
    pub is_gridlock: bool,
}

impl Lock {
    pub fn capture(world: &World, map: &Map) -> Option<Self> {
        let knot = world.resource::<Jam>().knot.as_ref()?;
        let cells = knot.cells.iter().map(|&cell| place(map.point(cell))).collect();
        Some(Self { cells, is_gridlock: knot.is_gridlock })
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        // Large enough to be found on a whole city.
        let side = Vec2::splat((8.0 / canvas.projection.scale).max(1.3));
        let colour = canvas.palette.asphalt.lerp_to_gamma(canvas.palette.crashed, 0.75);
        for &cell in &self.cells {
            canvas.add(Sprite::fill(Rect::from_center_size(cell, side), colour));
        }
    }
}
