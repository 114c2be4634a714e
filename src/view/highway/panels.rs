//! The side panel's tabs.

use super::{Highway, cards, charts};
use crate::revision::Confusion;
use crate::view::egui::{RichText, Ui};
use crate::view::revision::{MATRIX_HEIGHT, confusion_matrix};
use crate::view::widgets::{bold, grouped, section};
use crate::view::{Desk, editor};
use crate::words::{counted, percent};
use crate::worlds::highway::{Reviser, sentences};

/// The least heights of the two charts.
const LEAST_SPEEDS: f32 = 90.0;
const LEAST_ROUNDS: f32 = 76.0;
/// A matrix with its heading and the gaps around them.
const MATRIX_ROOM: f32 = MATRIX_HEIGHT + 30.0;
/// The most rounds that are listed.
const LISTED_ROUNDS: usize = 40;

/// The norms in force, the revision that made them, and what they do to traffic.
pub fn norms(highway: &Highway, ui: &mut Ui, desk: &mut Desk) {
    // A video cannot scroll, so it leaves out what does not fit.
    let (bottom, scrolls) = (ui.cursor().top() + desk.height, desk.interactive);
    let room = |ui: &Ui| bottom - ui.cursor().top();
    let fits = |ui: &Ui, height| scrolls || room(ui) >= height;
    let in_force = highway.law.norms().len();
    let heading = match in_force {
        0 => "No norm in force".to_owned(),
        count => format!("{} in force", counted(count as u64, "norm")),
    };
    ui.label(RichText::new(heading).font(bold(13.5)));
    if in_force == 0 {
        let objective = &highway.regulation.objective;
        ui.weak(format!("Drivers do as they please. A journey is positive if {objective}."));
    }
    let zones = |is_on| highway.zones.iter().filter(move |zone| zone.place.is_some() == is_on);
    zones(true).for_each(|zone| cards::norm_card(highway, zone, ui, desk));
    if desk.interactive {
        editor::switched_off(ui, zones(false), |zone, ui| {
            cards::norm_card(highway, zone, ui, desk)
        });
        editor::add_norm(highway, ui, desk);
    }

    let mut changes =
        highway.finished.iter().rev().filter_map(|round| Some((round, round.change()?)));
    if let Some((round, revision)) =
        changes.next().filter(|(_, it)| it.norms == highway.law.norms() && fits(ui, 120.0))
    {
        section(ui, &format!("Revised by {} after round {}", revision.reviser, round.number));
        cards::revision_card(round, revision, ui);
    }
    if fits(ui, MATRIX_ROOM) {
        matrix(&format!("Round {}", highway.latest.round), &highway.latest.confusion, ui);
    }
    let for_rounds = LEAST_ROUNDS + ui.spacing().item_spacing.y;
    let has_both = room(ui) >= LEAST_SPEEDS + for_rounds;
    let for_speeds = room(ui) - if has_both { for_rounds } else { 0.0 };
    if fits(ui, LEAST_SPEEDS) {
        charts::speeds(highway, &[], for_speeds.clamp(LEAST_SPEEDS, 2.4 * LEAST_SPEEDS), ui, desk);
    }
    if has_both {
        charts::rounds(highway, room(ui).min(1.6 * LEAST_ROUNDS), ui, desk);
    }
}

/// A confusion matrix under a heading with its size and accuracy.
pub fn matrix(title: &str, confusion: &Confusion, ui: &mut Ui) {
    let heading = match confusion.total() {
        0 => format!("{title}: no journey has ended yet"),
        total => format!(
            "{title}: {} journeys, {} accuracy",
            grouped(total as u64),
            percent(confusion.accuracy())
        ),
    };
    section(ui, &heading);
    confusion_matrix(ui, confusion);
}

/// Every round, and each revision as before and after.
pub fn rounds(highway: &Highway, ui: &mut Ui, desk: &mut Desk) {
    charts::rounds(highway, 1.6 * LEAST_ROUNDS, ui, desk);
    ui.small("Accuracy is how well the norms tell positive journeys from negative ones. It can be high in a jam.");
    if highway.regulation.reviser == Reviser::Ddnr && highway.law.norms().is_empty() {
        ui.weak("ddnr needs a norm to revise: add one under Norms.");
    }
    for round in highway.finished.iter().rev().take(LISTED_ROUNDS) {
        let (share, accuracy) = (round.confusion.positive_share(), round.confusion.accuracy());
        section(
            ui,
            &format!(
                "Round {}: {} positive, {} accuracy",
                round.number,
                percent(share),
                percent(accuracy)
            ),
        );
        match (round.change(), &round.revision) {
            (Some(revision), _) => cards::revision_card(round, revision, ui),
            (None, revision) => {
                let kept = revision
                    .as_ref()
                    .map(|it| format!(" Nothing better was found by {}.", it.reviser));
                ui.label(
                    RichText::new(format!(
                        "{}.{}",
                        sentences(&round.norms),
                        kept.unwrap_or_default()
                    ))
                    .size(12.0),
                );
            }
        }
    }
}
