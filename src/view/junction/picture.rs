//! A norm or a context as a small picture: the three cells ahead of a car.

use std::f32::consts::FRAC_PI_2;

use super::scenery::direction;
use crate::art;
use crate::synthesis::{Norm, Term};
use crate::view::egui::{
    Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use crate::view::widgets::{bold, paint_art};
use crate::view::{Art, Palette, shapes};
use crate::worlds::junction::Vocabulary;

const HEADING: Art = art!("junction/heading");

/// The row ahead with the observer beneath it, in cells of `cell` points.
pub fn picture(
    ui: &mut Ui,
    vocabulary: &Vocabulary,
    norm: &Norm,
    cell: f32,
    observer: Color32,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(3.0 * cell, 2.0 * cell), Sense::hover());
    if ui.is_rect_visible(rect) {
        paint_row(ui, vocabulary, norm, Rect::from_min_size(rect.min, vec2(3.0 * cell, cell)), 1.0);
        let own = Rect::from_min_size(rect.min + Vec2::splat(cell), Vec2::splat(cell));
        ui.painter().rect_filled(own.shrink(1.0), 3, Palette::of(ui.ctx()).asphalt);
        paint_car(ui, own, observer, FRAC_PI_2, 1.0);
    }
    response
}

/// Just the three cells, filling `row`.
pub fn paint_row(ui: &Ui, vocabulary: &Vocabulary, norm: &Norm, row: Rect, opacity: f32) {
    let (palette, painter) = (Palette::of(ui.ctx()), ui.painter());
    for (slot, &term) in norm.terms().iter().enumerate() {
        let cell = Rect::from_min_size(
            row.min + vec2(slot as f32 * row.height(), 0.0),
            Vec2::splat(row.height()),
        );
        let Some(sight) = vocabulary.sight(term) else {
            let outline = Stroke::new(1.0, palette.line.gamma_multiply(opacity));
            painter.rect_stroke(cell.shrink(1.0), 3, outline, StrokeKind::Inside);
            let font = FontId::proportional(row.height() * 0.4);
            painter.text(
                cell.center(),
                Align2::CENTER_CENTER,
                "any",
                font,
                palette.weak.gamma_multiply(opacity),
            );
            continue;
        };
        painter.rect_filled(
            cell.shrink(1.0),
            3,
            palette.asphalt.lerp_to_gamma(palette.pavement, 0.15).gamma_multiply(opacity),
        );
        if let Some(heading) = sight {
            paint_car(ui, cell, palette.free, direction(heading).angle(), opacity);
        }
        // Where there are several kinds of vehicle, a term below the most general one names its own.
        let taxonomy = vocabulary.grammar().taxonomy();
        if taxonomy.parent(term).is_some_and(|parent| parent != Term::ANYTHING) {
            let tag: String =
                taxonomy.name(term).chars().take_while(|&c| c != '-').take(4).collect();
            let font = bold(row.height() * 0.32);
            let galley = painter.layout_no_wrap(tag, font, palette.panel.gamma_multiply(opacity));
            let at = Align2::CENTER_BOTTOM
                .anchor_size(cell.center_bottom() + vec2(0.0, 2.0), galley.size());
            painter.rect_filled(
                at.expand2(vec2(1.5, 0.0)),
                2,
                palette.series[1].gamma_multiply(opacity),
            );
            painter.galley(at.min, galley, palette.panel);
        }
    }
}

/// A car this small shows its heading by an arrowhead rather than by its shape.
fn paint_car(ui: &Ui, cell: Rect, colour: Color32, angle: f32, opacity: f32) {
    let square = cell.shrink(1.0);
    paint_art(ui, shapes::CAR_BODY, square, colour.gamma_multiply(opacity), angle);
    paint_art(ui, HEADING, square, colour.gamma_multiply(opacity), angle);
}
