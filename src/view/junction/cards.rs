//! The norms in force, each as a picture, a sentence and its scores.

use itertools::Itertools;

use super::picture::picture;
use super::{Junction, select, standing};
use crate::synthesis::{Hold, Node, Score, Thresholds};
use crate::view::egui::{
    Align2, Color32, FontId, Rect, Response, RichText, Sense, Stroke, Ui, Vec2, pos2, vec2,
};
use crate::view::widgets::{bold, card, paint_bar};
use crate::view::{Desk, Palette, editor};
use crate::words::counted;

/// The side of a cell in a card's picture, and in a picture that stands alone.
const CELL: f32 = 27.0;
const LONE_CELL: f32 = 22.0;
const SENTENCE_SIZE: f32 = 13.0;

pub fn show(junction: &Junction, ui: &mut Ui, desk: &mut Desk) {
    let top = ui.cursor().top();
    if junction.tallies.len() > 1 {
        card(ui, 0.0, |ui| standing::totals(junction, ui, false));
    }
    standing::warning(junction, ui, desk);
    let network = junction.regulator.network();
    let in_force =
        network.in_force().sorted_by_key(|node| (node.norm.predicates(), node.id)).collect_vec();
    let heading = format!(
        "{} in force, {}",
        counted(in_force.len() as u64, "norm"),
        counted(network.predicates() as u64, "predicate")
    );
    ui.label(RichText::new(heading).font(bold(13.5)))
        .on_hover_text("A predicate is a cell that a norm cares about. The fewer, the easier the norms are to follow.");
    if in_force.is_empty() {
        ui.weak("Nobody gives way. Norms appear here as collisions teach them.");
    }

    // A video cannot scroll, so norms that do not fit as cards are shown as pictures alone.
    let room = desk.height - (ui.cursor().top() - top);
    let cards = if desk.interactive {
        in_force.len()
    } else {
        cards_that_fit(junction, &in_force, ui, room)
    };
    let (old, new) = in_force.split_at(cards);
    for node in old {
        norm_card(junction, node, ui, desk);
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(8.0);
        for node in new {
            picture(
                ui,
                &junction.vocabulary,
                &node.norm,
                LONE_CELL,
                Palette::of(ui.ctx()).complying,
            );
        }
    });

    if desk.interactive {
        let off = network.nodes().iter().filter(|node| node.hold == Some(Hold::Off));
        editor::switched_off(ui, off, |node, ui| norm_card(junction, node, ui, desk));
        editor::add_norm(junction, ui, desk);
    }
}

/// How many of `nodes` can be cards, with the rest as pictures, in `room` points of height.
fn cards_that_fit(junction: &Junction, nodes: &[&Node], ui: &Ui, room: f32) -> usize {
    let width = ui.available_width();
    let card_height = |node: &&Node| {
        let (text, font) =
            (junction.vocabulary.sentence(&node.norm), FontId::proportional(SENTENCE_SIZE));
        let text = ui.painter().layout(text, font, Color32::PLACEHOLDER, width - 3.0 * CELL - 19.0);
        (text.size().y + 20.0).max(2.0 * CELL) + 18.0
    };
    let heights = nodes.iter().map(card_height).collect_vec();
    let in_a_row = ((width + 8.0) / (3.0 * LONE_CELL + 8.0)).max(1.0) as usize;
    let fits = |&cards: &usize| {
        let pictures = (nodes.len() - cards).div_ceil(in_a_row) as f32 * (2.0 * LONE_CELL + 8.0);
        heights[..cards].iter().sum::<f32>() + pictures <= room + 5.0
    };
    (0..=nodes.len()).rev().find(fits).unwrap_or(0)
}

/// One norm. Hovering shows where it applies, and a click inspects it.
pub fn norm_card(junction: &Junction, node: &Node, ui: &mut Ui, desk: &mut Desk) {
    let response = card(ui, junction.freshness(node), |ui| {
        ui.horizontal(|ui| {
            picture(ui, &junction.vocabulary, &node.norm, CELL, Palette::of(ui.ctx()).complying);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let pinned = if node.hold == Some(Hold::Pinned) { " (pinned)" } else { "" };
                ui.label(
                    RichText::new(junction.vocabulary.sentence(&node.norm) + pinned)
                        .size(SENTENCE_SIZE),
                );
                ui.columns_const(|[left, right]| {
                    score_bar(left, "effective", &node.effectiveness, None)
                        .on_hover_text(EFFECTIVENESS);
                    score_bar(right, "necessary", &node.necessity, None).on_hover_text(NECESSITY);
                });
            });
        });
    });
    desk.offer(select(node), &response);
}

pub const EFFECTIVENESS: &str =
    "Effectiveness: how seldom a car that obeys this norm ends in a collision.";
pub const NECESSITY: &str = "Necessity: how often a car that breaks this norm ends in a collision.";

/// A score's mean on a track from 0 to 1. With `thresholds`, also its range and those.
pub fn score_bar(
    ui: &mut Ui,
    label: &str,
    score: &Score,
    thresholds: Option<Thresholds>,
) -> Response {
    let palette = Palette::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (painter, font) = (ui.painter(), FontId::proportional(10.5));
    let value = if score.is_tested() { format!("{:.2}", score.mean()) } else { "?".to_owned() };
    painter.text(rect.left_top(), Align2::LEFT_TOP, label, font.clone(), palette.weak);
    painter.text(rect.right_top(), Align2::RIGHT_TOP, value, font, palette.text);

    let track = Rect::from_min_max(pos2(rect.left(), rect.bottom() - 4.0), rect.max);
    let x = |share: f64| track.left() + track.width() * share as f32;
    // A tested score shows even if its range is a single point.
    let least = 2.0 / f64::from(track.width());
    let filled = score.is_tested().then(|| match thresholds {
        Some(_) => [score.range().min, score.range().max],
        None => [0.0, score.mean()],
    });
    let filled = filled.map(|[from, to]| [from as f32, to.max(from + least) as f32]);
    paint_bar(ui, track, filled, palette.accent);
    if let Some(Thresholds { specialise, generalise }) = thresholds {
        for (threshold, colour) in [(specialise, palette.bad), (generalise, palette.good)]
            .into_iter()
            .filter(|it| it.0 > 0.0)
        {
            painter.vline(x(threshold), track.expand(3.0).y_range(), Stroke::new(2.0, colour));
        }
    }
    response
}
