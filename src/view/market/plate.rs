//! Words on the stage, which grow and shrink with the world.

use crate::view::egui::text::LayoutJob;
use crate::view::egui::{
    Align, Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};
use crate::view::widgets::bold;
use crate::view::{Art, Canvas};

/// The font for letters `height` units tall, unless they would be too small to read.
pub fn font(canvas: &Canvas, height: f32) -> Option<FontId> {
    // Few sizes, and none huge, keep the glyph atlas small while the user zooms.
    let points = (height * canvas.projection.scale).round().min(96.0);
    (points >= 6.0).then(|| bold(points))
}

/// Text on a rounded plate. Lengths are in the world's units.
pub struct Plate<'a> {
    pub text: &'a str,
    pub letter_height: f32,
    /// Longer text wraps.
    pub widest: f32,
    pub icon: Option<(Art, Color32)>,
    pub border: Color32,
    /// For a speech bubble, the place below it that it points to.
    pub tail: Option<Pos2>,
    /// Below 1, its ink fades. The plate stays opaque, so that nothing shows through the text.
    pub opacity: f32,
}

impl Plate<'_> {
    /// Draws it with its `anchor` at a place in the world.
    pub fn draw(&self, canvas: &Canvas, anchor: Align2, at: Pos2) {
        let Some(font) = font(canvas, self.letter_height) else {
            return;
        };
        let (palette, projection) = (canvas.palette, canvas.projection);
        let (painter, em) = (canvas.painter, font.size);
        let ink = |colour| palette.card.lerp_to_gamma(colour, self.opacity.clamp(0.0, 1.0));
        let widest = self.widest / self.letter_height * em;
        let mut job = LayoutJob::simple(self.text.to_owned(), font, ink(palette.text), widest);
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let margin = vec2(0.5, 0.24) * em;
        let indent = vec2(self.icon.map_or(0.0, |_| 1.35 * em), 0.0);
        let size = galley.size() + indent + 2.0 * margin;
        let rect = anchor.anchor_size(projection.to_screen(at), size);

        let border = Stroke::new((0.11 * em).max(1.0), ink(self.border));
        if let Some(tip) = self.tail.map(|tip| projection.to_screen(tip)) {
            let base = |offset: f32| pos2(tip.x + offset * em, rect.bottom());
            let corners = vec![base(-0.4), base(0.4), tip];
            painter.add(Shape::convex_polygon(corners, border.color, Stroke::NONE));
        }
        painter.rect(rect, 0.7 * em, palette.card, border, StrokeKind::Middle);
        if let Some((art, tint)) = self.icon {
            let centre = rect.left_center() + vec2(0.9 * em, 0.0);
            let square = Rect::from_center_size(centre, Vec2::splat(1.15 * em));
            let image = art.image(painter.ctx(), square.width());
            let texture = image.load_for_size(painter.ctx(), square.size()).ok();
            if let Some(texture) = texture.and_then(|texture| texture.texture_id()) {
                let whole = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
                painter.image(texture, square, whole, ink(tint));
            }
        }
        let corner = rect.min + margin + indent - galley.rect.min.to_vec2();
        painter.galley(corner, galley, palette.text);
    }
}
