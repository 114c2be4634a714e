//! A norm as a card: its sign, its sentence and its stretch of road. A revision as a card too.

use super::Highway;
use super::signs::Zone;
use crate::param::Hold;
use crate::view::egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, Vec2, vec2};
use crate::view::revision::before_and_after;
use crate::view::widgets::{card, paint_art};
use crate::view::{Desk, Palette};
use crate::worlds::highway::{Revision, Round, sentence, sentences};

/// One norm. Hovering shows where it applies, and a click inspects it.
pub fn norm_card(highway: &Highway, zone: &Zone, ui: &mut Ui, desk: &mut Desk) {
    let is_new = highway
        .finished
        .last()
        .is_some_and(|round| round.change().is_some() && !round.norms.contains(&zone.norm));
    let glow = if is_new { 1.0 - 10.0 * highway.progress as f32 } else { 0.0 };
    desk.offer(zone.id, &card(ui, glow, |ui| picture(highway, zone, ui)));
}

/// The sign, with the sentence and the stretch beside it.
pub fn picture(highway: &Highway, zone: &Zone, ui: &mut Ui) {
    ui.horizontal_top(|ui| {
        let (sign, _) = ui.allocate_exact_size(Vec2::splat(44.0), Sense::hover());
        paint_art(ui, zone.sign, sign, Color32::WHITE, 0.0);
        zone.paint_figure(ui.painter(), sign.center(), sign.width());
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let pinned = if zone.hold == Some(Hold::Pinned) { " (pinned)" } else { "" };
            // A number should not stand alone on the second line.
            let text = sentence(&zone.norm)
                .replace("section ", "section\u{a0}")
                .replace("sections ", "sections\u{a0}");
            ui.label(RichText::new(text + pinned).size(13.0));
            stretch(highway.road.sections, zone, ui);
        });
    });
}

/// The whole road as a strip of sections, lit where the norm can apply.
fn stretch(sections: usize, zone: &Zone, ui: &mut Ui) {
    let palette = Palette::of(ui.ctx());
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    let size = vec2(strip.width() / sections as f32, strip.height());
    for section in 0..sections {
        let cell = Rect::from_min_size(strip.min + vec2(section as f32 * size.x, 0.0), size);
        let (fill, ink) = match zone.covers(section) {
            true => (palette.accent, palette.card),
            false => (palette.control, palette.weak),
        };
        ui.painter().rect_filled(cell.shrink2(vec2(0.04 * size.x, 0.0)), 2, fill);
        if size.x >= 14.0 {
            ui.painter().text(
                cell.center(),
                Align2::CENTER_CENTER,
                section + 1,
                FontId::proportional(9.5),
                ink,
            );
        }
    }
}

/// What the reviser changed after `round`.
pub fn revision_card(round: &Round, revision: &Revision, ui: &mut Ui) {
    let (before, after) = (sentences(&round.norms), sentences(&revision.norms));
    let sides = [(before.as_str(), revision.scores[0]), (after.as_str(), revision.scores[1])];
    card(ui, 0.0, |ui| before_and_after(ui, revision.measure(), sides));
}
