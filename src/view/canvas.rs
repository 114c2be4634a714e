//! What a world is drawn on.

use super::egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};
use super::{Art, Palette, Selection};

/// A tinted picture or a plain rectangle, in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub(super) art: Option<Art>,
    pub(super) centre: Pos2,
    pub(super) size: Vec2,
    pub(super) angle: f32,
    pub(super) tint: Color32,
}

impl Sprite {
    /// `art` in a square of that side.
    pub fn new(art: Art, centre: Pos2, side: f32) -> Self {
        Self { art: Some(art), centre, size: Vec2::splat(side), angle: 0.0, tint: Color32::WHITE }
    }

    /// A rectangle of one colour.
    pub fn fill(rect: Rect, colour: Color32) -> Self {
        Self { art: None, centre: rect.center(), size: rect.size(), angle: 0.0, tint: colour }
    }

    /// Stretched to another size.
    pub fn sized(self, size: Vec2) -> Self {
        Self { size, ..self }
    }

    /// Turned anticlockwise, in radians.
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// With its white replaced by `tint`.
    pub fn tinted(self, tint: Color32) -> Self {
        Self { tint, ..self }
    }

    /// With its opacity multiplied.
    pub fn faded(self, opacity: f32) -> Self {
        self.tinted(self.tint.gamma_multiply(opacity.clamp(0.0, 1.0)))
    }
}

/// How the world, with y up, maps to a stage on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// The stage, in points.
    pub screen: Rect,
    /// The place in the world at its middle.
    pub centre: Pos2,
    /// Points to one unit of the world.
    pub scale: f32,
}

impl Projection {
    /// Where a place in the world is on the screen.
    pub fn to_screen(&self, world: Pos2) -> Pos2 {
        self.screen.center() + (world - self.centre) * vec2(self.scale, -self.scale)
    }

    /// The inverse of [`Self::to_screen`].
    pub fn to_world(&self, screen: Pos2) -> Pos2 {
        self.centre + (screen - self.screen.center()) / vec2(self.scale, -self.scale)
    }

    /// The part of the world in view.
    pub fn visible(&self) -> Rect {
        Rect::from_center_size(self.centre, self.screen.size() / self.scale)
    }
}

/// Collects one frame of a stage.
///
/// Sprites are drawn in the order added, and are fastest when those of one art are added
/// together. Whatever goes through [`Self::painter`] lies above them all.
pub struct Canvas<'a> {
    /// The colours.
    pub palette: &'static Palette,
    /// The pan and zoom.
    pub projection: Projection,
    /// For text and curves, in points on the screen.
    pub painter: &'a Painter,
    /// What should be pointed out: the thing hovered, or else the one selected.
    pub focus: Option<Selection>,
    /// The colour behind everything. Grass, unless changed.
    pub ground: Color32,
    pub(crate) sprites: Vec<Sprite>,
    pub(crate) picked: Option<(Selection, f32)>,
    pointer: Option<Pos2>,
    visible: Rect,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        painter: &'a Painter,
        projection: Projection,
        focus: Option<Selection>,
        pointer: Option<Pos2>,
    ) -> Self {
        let palette = Palette::of(painter.ctx());
        Self {
            palette,
            projection,
            painter,
            focus,
            ground: palette.grass,
            sprites: Vec::new(),
            picked: None,
            pointer: pointer.map(|pointer| projection.to_world(pointer)),
            visible: projection.visible(),
        }
    }

    /// Adds a sprite, if it is in view.
    pub fn add(&mut self, sprite: Sprite) {
        let reach = if sprite.angle == 0.0 {
            sprite.size
        } else {
            Vec2::splat(sprite.size.x + sprite.size.y)
        };
        if sprite.tint.a() > 0
            && self.visible.intersects(Rect::from_center_size(sprite.centre, reach))
        {
            self.sprites.push(sprite);
        }
    }

    /// A thickness rounded to whole pixels, so that equal thin lines look equal.
    pub fn crisp(&self, thickness: f32) -> f32 {
        let pixels_per_unit = self.projection.scale * self.painter.pixels_per_point();
        (thickness * pixels_per_unit).round().max(1.0) / pixels_per_unit
    }

    /// Lets the user click something. Of several under the pointer, the nearest is taken.
    pub fn clickable(&mut self, what: Selection, centre: Pos2, radius: f32) {
        let Some(distance) = self.pointer.map(|pointer| pointer.distance(centre)) else {
            return;
        };
        if distance <= radius.max(10.0 / self.projection.scale)
            && self.picked.is_none_or(|(_, best)| distance < best)
        {
            self.picked = Some((what, distance));
        }
    }
}

/// From 0 to 1 as `phase` goes from 0 to 1, but setting off and arriving gently.
pub(super) fn smoothstep(phase: f32) -> f32 {
    phase * phase * (3.0 - 2.0 * phase)
}
