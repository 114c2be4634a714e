//! What there is to know about one vehicle or one norm.

use itertools::Itertools;

use super::signs::Zone;
use super::traffic::VehicleView;
use super::{Highway, cards, charts, panels};
use crate::view::egui::{Label, RichText, Ui};
use crate::view::widgets::section;
use crate::view::{Desk, Palette, editor};
use crate::words::percent;
use crate::worlds::highway::{name, sentences};

/// The most rounds that a norm's history lists.
const HISTORY: usize = 12;

pub fn vehicle(highway: &Highway, id: u64, ui: &mut Ui, desk: &mut Desk) {
    let Some(view) = highway.traffic.0.iter().find(|it| it.vehicle.id == id) else {
        ui.heading(format!("Vehicle {}", id + 1));
        ui.weak("It is not on the road at this tick. Pause and step to follow a vehicle.");
        return;
    };
    let palette = Palette::of(ui.ctx());
    ui.heading(name(&view.vehicle, &highway.fleet));
    section(ui, "What it sees");
    let (section_number, lane) = (view.logbook.section() + 1, view.motion.lane + 1);
    let ahead = match view.gap.is_finite() {
        true => format!("The gap ahead is {:.0} m.", view.gap.max(0.0)),
        false => "The lane ahead is empty.".to_owned(),
    };
    ui.label(format!("Section {section_number}, lane {lane} from the right. {ahead}"));
    section(ui, "What it chose");
    ui.label(choice(view));

    section(ui, "Objective");
    for progress in highway.goal.progress(&view.vehicle, &view.logbook) {
        let value = match progress.value.is_nan() {
            true => String::new(),
            false => format!(": {:.0} so far", progress.value),
        };
        match progress.is_lost {
            true => ui.colored_label(palette.bad, format!("{}{value}, failed", progress.criterion)),
            false => ui.label(format!("{}{value}", progress.criterion)),
        };
    }
    let own = [view.logbook.completed(), &[view.logbook.present()]].concat();
    charts::speeds(highway, &own, 124.0, ui, desk);

    section(ui, "Norms");
    if highway.law.norms().is_empty() {
        ui.weak("None is in force.");
    }
    for (zone, place) in highway.zones.iter().filter_map(|zone| Some((zone, zone.place?))) {
        cards::norm_card(highway, zone, ui, desk);
        let (colour, standing) = match view.monitors[place] {
            monitor if monitor.violated => (palette.bad, "Violated"),
            monitor if monitor.detached => (palette.accent, "Detached: it applies now"),
            _ => (palette.weak, "Not detached"),
        };
        let habit = if view.obeys[place] { "obeys" } else { "ignores" };
        ui.colored_label(colour, format!("{standing}. This driver {habit} it."));
    }
}

fn choice(view: &VehicleView) -> String {
    let (conduct, speed) = (view.conduct, 3.6 * view.motion.speed);
    let limits = [
        conduct.top_speed.is_finite().then(|| format!("under {:.0} km/h", 3.6 * conduct.top_speed)),
        (conduct.least_gap > 0.0).then(|| format!("{:.0} m back", conduct.least_gap)),
    ];
    match limits.into_iter().flatten().join(" and ") {
        limits if limits.is_empty() => {
            format!("{:.0} km/h, as fast as it safely can.", speed.floor())
        }
        limits => format!("{:.0} km/h. To obey, it aims to keep {limits}.", speed.floor()),
    }
}

pub fn norm(highway: &Highway, zone: &Zone, ui: &mut Ui, desk: &mut Desk) {
    cards::picture(highway, zone, ui);
    ui.add(Label::new(RichText::new(zone.norm.to_string()).monospace()).selectable(true));
    editor::controls(highway, &zone.norm, zone.hold, ui, desk);
    let title = format!("On round {}", highway.latest.round);
    panels::matrix(&title, &zone.law.judge(&highway.latest.trips), ui);

    section(ui, "Where it applies now");
    match zone.place {
        None => ui.label("Nowhere: it is switched off."),
        Some(place) => {
            let bound = highway
                .traffic
                .0
                .iter()
                .map(|it| it.monitors[place])
                .filter(|it| it.detached)
                .collect_vec();
            let violating = bound.iter().filter(|it| it.violated).count();
            ui.label(match bound.len() {
                0 => "To no vehicle.".to_owned(),
                count => {
                    format!("Ringed on the road: {count}. Of those, violating: {violating}.")
                }
            })
        }
    };

    section(ui, "History");
    let has = |norms: &[_]| norms.contains(&zone.norm);
    let lines = highway.finished.iter().rev().filter_map(|round| {
        let (number, share) = (round.number, percent(round.confusion.positive_share()));
        if has(&round.norms) {
            return Some(format!("Round {number}: in force, and {share} were positive."));
        }
        let (reviser, old) =
            (round.change().filter(|it| has(&it.norms))?.reviser, sentences(&round.norms));
        Some(format!("After round {number}: chosen by {reviser}. Before it: {old}."))
    });
    if lines.take(HISTORY).map(|line| ui.label(line)).count() == 0 {
        ui.weak("No round has been finished under it.");
    }
}
