//! How the run stands: its convergence, its verdict, and what its traffic has come to.

use super::Junction;
use crate::view::egui::{Align, Layout, RichText, Ui, vec2};
use crate::view::widgets::{bold, card, grouped, section, sentence};
use crate::view::{Badge, Desk, Palette, Tone};
use crate::worlds::junction::{Tally, Verdict};

pub fn badges(junction: &Junction) -> Vec<Badge> {
    let regulator = &junction.regulator;
    let (quiet, needed) = (regulator.quiet_ticks(), regulator.stable_ticks());
    let (text, tone) = match (&junction.lock, quiet * 100 / needed.max(1)) {
        (Some(lock), _) if lock.is_gridlock => ("In gridlock".to_owned(), Tone::Bad),
        (Some(_), _) => ("In deadlock".to_owned(), Tone::Bad),
        _ if !junction.is_learning => ("Fixed norms".to_owned(), Tone::Neutral),
        _ if regulator.converged() => ("Converged".to_owned(), Tone::Neutral),
        _ if regulator.finished() => ("Not converged".to_owned(), Tone::Neutral),
        (_, 0) => ("Learning".to_owned(), Tone::Neutral),
        (_, percent) => (format!("Settling {}%", percent.min(99)), Tone::Neutral),
    };
    let help = match junction.lock {
        Some(_) => "The marked cars are waiting for each other. Only an infringement or another norm can free them.".to_owned(),
        None => format!(
            "A run converges after {} ticks with no change of norms and no unregulated collision. \
             The present spell is {} ticks long.",
            grouped(needed),
            grouped(quiet)
        ),
    };
    let verdict = junction.verdict().map(|verdict| Badge {
        text: verdict.headline().to_owned(),
        tone: tone_of(verdict),
        help: sentence(&verdict.detail()),
    });
    [Badge { text, tone, help }].into_iter().chain(verdict).collect()
}

fn tone_of(verdict: &Verdict) -> Tone {
    if verdict.is_safe() { Tone::Good } else { Tone::Bad }
}

/// What goes wrong under the norms in force, if anything, and a button to watch it happen.
pub fn warning(junction: &Junction, ui: &mut Ui, desk: &mut Desk) {
    let Some(verdict) = junction.verdict().filter(|verdict| !verdict.is_safe()) else {
        return;
    };
    card(ui, 0.0, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(
            RichText::new(verdict.headline()).font(bold(13.5)).color(Palette::of(ui.ctx()).bad),
        );
        ui.label(RichText::new(sentence(&verdict.detail())).size(12.0));
        if let Some(counterexample) = verdict.counterexample().filter(|_| desk.interactive)
            && ui.button("Show how").on_hover_text("Play traffic that leads to it").clicked()
        {
            let network = junction.regulator.network();
            let (counterexample, norms) =
                (counterexample.clone(), network.grammar().write_all(&network.system()));
            desk.detour(move |scene| scene.replaying(&counterexample, &norms));
        }
    });
}

/// The tab that sets out the verdict and the totals.
pub fn show(junction: &Junction, ui: &mut Ui, desk: &mut Desk) {
    section(ui, "If everyone obeys");
    match junction.verdict() {
        Some(verdict) if verdict.is_safe() => {
            ui.label(
                RichText::new(verdict.headline())
                    .font(bold(13.5))
                    .color(Palette::of(ui.ctx()).good),
            );
            ui.label(format!(
                "{} Drivers who infringe can still crash.",
                sentence(&verdict.detail())
            ));
        }
        Some(_) => warning(junction, ui, desk),
        None if desk.settings.field("verdict") => {
            _ = ui.weak("The norms are judged once they have stood for a while.")
        }
        None => _ = ui.weak("Verdicts are switched off, under More settings."),
    }
    section(ui, "Since the start");
    totals(junction, ui, true);
}

/// Under norms, and beside that under lights if there are any.
pub fn totals(junction: &Junction, ui: &mut Ui, in_full: bool) {
    let ticks = junction.tick.max(1) as f64;
    type Reading<'a> = &'a dyn Fn(&Tally) -> String;
    let rows: [(&str, Reading); 8] = [
        ("Cars out a tick", &|it| format!("{:.2}", it.cars_out as f64 / ticks)),
        ("Ticks waited a car", &|it| format!("{:.1}", it.waiting_time())),
        ("Collisions", &|it| grouped(it.collisions())),
        ("    no norm applied", &|it| grouped(it.unregulated_collisions)),
        ("    a norm was broken", &|it| grouped(it.regulated_collisions)),
        ("    unpreventable", &|it| grouped(it.unpreventable_collisions)),
        ("Cars on the road", &|it| grouped(it.cars())),
        ("Cars towed from jams", &|it| grouped(it.cars_towed)),
    ];
    let row = |ui: &mut Ui, name: &str, cells: Vec<RichText>| {
        ui.horizontal(|ui| {
            ui.weak(name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for cell in cells.into_iter().rev() {
                    ui.allocate_ui_with_layout(
                        vec2(58.0, 16.0),
                        Layout::right_to_left(Align::Center),
                        |ui| {
                            ui.set_min_width(58.0);
                            ui.label(cell)
                        },
                    );
                }
            });
        });
    };
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    if junction.tallies.len() > 1 {
        row(ui, "", ["Norms", "Lights"].map(|it| RichText::new(it).font(bold(13.0))).into());
    }
    for (name, read) in &rows[..if in_full { rows.len() } else { 3 }] {
        row(ui, name, junction.tallies.iter().map(|tally| read(tally).into()).collect());
    }
}
