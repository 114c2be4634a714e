//! What there is to know about one car or one norm.

use egui_plot::{HLine, Line, LineStyle, Plot, PlotPoints};
use itertools::Itertools;

use super::cards::{EFFECTIVENESS, NECESSITY, norm_card, score_bar};
use super::picture::picture;
use super::{Junction, select};
use crate::synthesis::{Change, Conduct, Hold, Node, Score, Status, Thresholds};
use crate::view::egui::{Label, RichText, Ui};
use crate::view::widgets::{bold, grouped, section, sentence, still_plot};
use crate::view::{Desk, Palette, editor};
use crate::worlds::junction::Authority;

pub fn car(junction: &Junction, id: u64, ui: &mut Ui, desk: &mut Desk) {
    ui.heading(format!("Car {}", grouped(id)));
    let Some(car) = junction.traffic.cars().iter().find(|car| car.id == id) else {
        ui.weak("It is not on the road at this tick. Pause and step to follow a car.");
        return;
    };
    let (palette, vocabulary) = (Palette::of(ui.ctx()), &junction.vocabulary);
    if junction.fleet.iter().len() > 1 {
        ui.weak(format!("Kind: {}", junction.fleet[car.kind].name));
    }
    let has_lights = car.authority == Authority::Lights;
    let (colour, choice) = match (car.crashed, car.conduct) {
        (false, _) if car.stalled => {
            (palette.stalled, "Nothing: it is held up, as by a queue further on.")
        }
        (true, _) if car.stalled => (palette.crashed, "It was held up, and was hit."),
        (false, _) if car.authority == Authority::Nobody => (palette.free, "Go: it never stops."),
        (true, _) if car.authority == Authority::Nobody => {
            (palette.crashed, "It never stops, and it crashed.")
        }
        (false, Conduct::Free) if has_lights => (palette.free, "Go: no red light holds it."),
        (true, Conduct::Free) if has_lights => {
            (palette.crashed, "It went, as no red light held it, and crashed.")
        }
        (true, Conduct::Infringed) if has_lights => {
            (palette.crashed, "It went against the lights, and crashed.")
        }
        (false, Conduct::Free) => (palette.free, "Go: no norm applied when it looked."),
        (false, Conduct::Fulfilled) => (palette.complying, "Stop: it obeys."),
        (false, Conduct::Infringed) => (palette.infringing, "Go: it infringes."),
        (true, Conduct::Free) => (palette.crashed, "It went, as no norm applied, and crashed."),
        (true, Conduct::Fulfilled) => (palette.crashed, "It stopped, as it should, and was hit."),
        (true, Conduct::Infringed) => (palette.crashed, "It went against a norm, and crashed."),
    };
    section(ui, if car.crashed { "What it saw" } else { "What it sees" });
    ui.horizontal(|ui| {
        picture(ui, vocabulary, vocabulary.grammar().ground(car.context), 36.0, colour);
        ui.vertical(|ui| {
            ui.label(format!("In the driver's view: {}.", vocabulary.phrase(car.context)))
        });
    });
    section(ui, "What it chose");
    ui.label(choice);
    if car.waited > 0 {
        ui.weak(format!("Ticks it has stood: {}", grouped(car.waited.into())));
    }
    if car.indicator != 0.0 {
        ui.weak(if car.indicator > 0.0 { "It is turning left." } else { "It is turning right." });
    }
    section(ui, "Norms that apply");
    let applying = junction.regulator.network().applying(car.context);
    let mut applying = applying.filter(|_| car.authority == Authority::Norms).peekable();
    if applying.peek().is_none() {
        ui.weak("None.");
    }
    applying.for_each(|node| norm_card(junction, node, ui, desk));
}

pub fn norm(junction: &Junction, node: &Node, ui: &mut Ui, desk: &mut Desk) {
    let (vocabulary, grammar) = (&junction.vocabulary, junction.vocabulary.grammar());
    ui.horizontal(|ui| {
        picture(ui, vocabulary, &node.norm, 32.0, Palette::of(ui.ctx()).complying);
        ui.vertical(|ui| {
            ui.label(RichText::new(vocabulary.sentence(&node.norm)).font(bold(13.5)));
            ui.weak(format!("{}, {}", node.id, standing(node)));
        });
    });
    ui.add(Label::new(RichText::new(grammar.write(&node.norm)).monospace()).selectable(true));
    editor::controls(junction, &node.norm, node.hold, ui, desk);

    explanation(junction, node, ui);

    section(ui, "Scores");
    let thresholds = junction.regulator.strategy().thresholds();
    let no_thresholds = Thresholds { specialise: 0.0, generalise: 0.0 };
    let scores = [
        ("Effectiveness", &node.effectiveness, EFFECTIVENESS),
        ("Necessity", &node.necessity, NECESSITY),
    ];
    for ((name, score, help), thresholds) in
        scores.into_iter().zip(thresholds.unwrap_or([no_thresholds; 2]))
    {
        let range = score.range();
        let label = match score.is_tested() {
            true => format!("{name}, range {:.2} to {:.2}", range.min, range.max),
            false => format!("{name}, no evidence yet"),
        };
        score_bar(ui, &label, score, Some(thresholds)).on_hover_text(help);
        recent_scores(ui, name, score, thresholds);
    }
    if thresholds.is_some() {
        ui.small("A range left of the orange mark drops or splits the norm. One right of the green mark lets it generalise.");
    }

    section(ui, "Where it applies now");
    let cars = junction
        .traffic
        .cars()
        .iter()
        .filter(|car| !car.crashed && car.is_bound_by(&node.norm, grammar));
    ui.label(match cars.count() {
        0 => "To no car.".to_owned(),
        1 => "To one car, ringed on the map.".to_owned(),
        count => format!("To {count} cars, ringed on the map."),
    });

    section(ui, "History");
    for &(tick, change) in node.history.iter().rev() {
        let (what, other) = match change {
            Change::Added => ("put in force", None),
            Change::Deactivated => ("dropped", None),
            Change::Generalises => ("put in place of narrower norms", None),
            Change::Specialised => ("split into narrower norms", None),
            Change::GeneralisedInto(parent) => ("generalised into", Some(parent)),
            Change::Replaces(parent) => ("back in place of", Some(parent)),
        };
        ui.horizontal(|ui| {
            ui.label(format!("Tick {}: {what}", grouped(tick)));
            if let Some(other) = other {
                let link = ui.link(other.to_string());
                desk.offer(select(&junction.regulator.network()[other]), &link);
            }
        });
    }
}

/// The collisions that a norm answers, the commonest as their drivers saw them, and what fails without it.
fn explanation(junction: &Junction, node: &Node, ui: &mut Ui) {
    let (regulator, vocabulary) = (&junction.regulator, &junction.vocabulary);
    section(ui, "Why it exists");
    ui.label(sentence(&regulator.cause(&node.norm, vocabulary)));
    let cases = regulator.cases().answered_by(&node.norm, vocabulary.grammar());
    let cases = cases.filter(|case| case.count > 0 && !case.conflict.is_regulated());
    let cases = cases.sorted_by_key(|case| std::cmp::Reverse(case.count)).collect_vec();
    let (shown, others) = cases.split_at(cases.len().min(3));
    for case in shown {
        ui.horizontal(|ui| {
            let palette = Palette::of(ui.ctx());
            for party in case.conflict.parties() {
                let colour =
                    if party.conduct.acted() { palette.crashed } else { palette.complying };
                picture(ui, vocabulary, vocabulary.grammar().ground(party.context), 19.0, colour)
                    .on_hover_text(format!(
                        "This driver saw {}.",
                        vocabulary.phrase(party.context)
                    ));
            }
            ui.small(format!("{}×, from\ntick {}", grouped(case.count), grouped(case.first_seen)));
        });
    }
    if !others.is_empty() {
        ui.small(format!(
            "and {} of other kinds",
            grouped(others.iter().map(|case| case.count).sum())
        ));
    }
    if let Some(without) = junction.assessment.as_ref().and_then(|it| it.without(&node.norm)) {
        ui.label(sentence(&without));
    }
}

pub fn standing(node: &Node) -> &'static str {
    match (node.hold, node.status) {
        (Some(Hold::Pinned), _) => "pinned in force",
        (Some(Hold::Off), _) => "switched off",
        (None, Status::Active) => "in force",
        (None, Status::Generalised) => "part of a more general norm",
        (None, Status::Discarded) => "dropped",
    }
}

fn recent_scores(ui: &mut Ui, name: &str, score: &Score, thresholds: Thresholds) {
    let palette = Palette::of(ui.ctx());
    let points: PlotPoints =
        score.recent().enumerate().map(|(index, value)| [index as f64, value]).collect();
    let plot = still_plot(Plot::new(name)).height(36.0).default_y_bounds(-0.05, 1.05);
    plot.show(ui, |plot| {
        plot.line(Line::new(name, points).color(palette.accent));
        for (threshold, colour) in
            [(thresholds.specialise, palette.bad), (thresholds.generalise, palette.good)]
        {
            if threshold > 0.0 {
                plot.hline(
                    HLine::new("", threshold).color(colour).style(LineStyle::dotted_loose()),
                );
            }
        }
    });
}
