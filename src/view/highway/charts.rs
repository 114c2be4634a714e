//! The side panel's plots: speed by section, and results by round.

use itertools::Itertools;

use super::Highway;
use crate::experiment::figure::{Figure, Series};
use crate::revision::Confusion;
use crate::view::egui::{
    Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use crate::view::widgets::{bold, plot_menu};
use crate::view::{Desk, Palette};
use crate::words::percent;
use crate::worlds::highway::{State, Trip};

/// How many traces of each label are drawn behind its median.
const DRAWN_TRACES: usize = 25;
const TITLE: f32 = 20.0;
const TICKS: f32 = 14.0;

/// What stands around a plot.
struct Chart<'a> {
    title: &'a str,
    key: [(&'a str, Color32); 2],
    height: f32,
}

impl Chart<'_> {
    /// Shows the title, which offers to export `figure`, and the key. Returns the area left for plotting.
    fn frame(self, ui: &mut Ui, desk: &mut Desk, figure: impl FnOnce() -> Figure) -> Rect {
        let palette = Palette::of(ui.ctx());
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), self.height), Sense::hover());
        let (painter, mut cursor) = (ui.painter(), rect.right_top() + vec2(0.0, 10.0));
        let title = painter.text(
            pos2(rect.left(), cursor.y),
            Align2::LEFT_CENTER,
            self.title,
            bold(12.5),
            palette.weak,
        );
        for (name, colour) in self.key.into_iter().rev() {
            let text = painter.text(
                cursor,
                Align2::RIGHT_CENTER,
                name,
                FontId::proportional(10.5),
                palette.weak,
            );
            painter.circle_filled(text.left_center() - vec2(6.0, 0.0), 3.5, colour);
            cursor.x = text.left() - 16.0;
        }
        if desk.interactive && plot_menu(ui, self.title, title, "Export this plot", |_| {}) {
            desk.export(figure());
        }
        Rect::from_min_max(rect.min + vec2(0.0, TITLE + 4.0), rect.max - vec2(0.0, TICKS))
    }
}

fn label(ui: &Ui, at: Pos2, anchor: Align2, text: impl ToString) {
    ui.painter().text(at, anchor, text, FontId::proportional(10.0), Palette::of(ui.ctx()).weak);
}

/// The highest speed in each section: some traces of each label, their medians, the limits, and one vehicle's `own`.
pub fn speeds(highway: &Highway, own: &[State], height: f32, ui: &mut Ui, desk: &mut Desk) {
    let (palette, sections) = (Palette::of(ui.ctx()), highway.road.sections);
    let key = [("positive", palette.good), ("negative", palette.bad)];
    let labelled = [true, false]
        .map(|label| highway.latest.trips.iter().filter(|it| it.positive == label).collect_vec());
    let medians = labelled.each_ref().map(|trips| median_speeds(trips));
    let figure = || {
        let title = format!("Median of the highest speed, round {}", highway.latest.round);
        let lines = key.iter().zip(&medians).map(|((name, _), speeds)| {
            Series::line(
                *name,
                (1..).zip(speeds).map(|(section, &speed)| (f64::from(section), f64::from(speed))),
            )
        });
        Figure::new(title, "section", "km/h").with_all(lines)
    };
    let mut area = Chart { title: "km/h by section", key, height }.frame(ui, desk, figure);
    area.min.x += 24.0;
    let drawn = labelled.each_ref().map(|trips| &trips[..trips.len().min(DRAWN_TRACES)]);
    let states = drawn.into_iter().flatten().flat_map(|trip| &trip.states).chain(own);
    let top = states.map(|state| state.speed).max().unwrap_or(0).max(150).next_multiple_of(50);
    let at = |section: f32, speed: f32| {
        area.lerp_inside(vec2(section / sections as f32, 1.0 - speed / f32::from(top)))
    };
    let line = |speeds: &mut dyn Iterator<Item = u16>| {
        speeds
            .enumerate()
            .map(|(section, speed)| at(section as f32 + 0.5, speed.into()))
            .collect_vec()
    };
    let trace = |states: &[State]| line(&mut states.iter().map(|state| state.speed));
    let (painter, pale) =
        (ui.painter(), |colour, share| palette.panel.lerp_to_gamma(colour, share));

    for zone in highway.zones.iter().filter(|zone| zone.place.is_some()) {
        let Some(limit) = zone.speed.map(|speed| (speed as f32).clamp(0.0, top.into())) else {
            continue;
        };
        for section in (0..sections).filter(|&it| zone.covers(it)).map(|it| it as f32) {
            let banned = Rect::from_two_pos(at(section, top.into()), at(section + 1.0, limit));
            painter.rect_filled(banned, 0, pale(palette.accent, 0.22));
            painter.hline(banned.x_range(), banned.bottom(), Stroke::new(2.0, palette.accent));
        }
    }
    for speed in (0..=top).step_by(if f32::from(top) > 3.5 * area.height() { 100 } else { 50 }) {
        let y = at(0.0, speed.into()).y;
        painter.hline(area.x_range(), y, Stroke::new(1.0, palette.control));
        label(ui, pos2(area.left() - 4.0, y), Align2::RIGHT_CENTER, speed);
    }
    for section in (0..sections).step_by(sections.div_ceil(12)) {
        label(ui, at(section as f32 + 0.5, 0.0) + vec2(0.0, 2.0), Align2::CENTER_TOP, section + 1);
    }
    for (trips, (_, colour)) in drawn.into_iter().zip(key) {
        for trip in trips {
            painter.line(trace(&trip.states), Stroke::new(1.0, pale(colour, 0.4)));
        }
    }
    let [positive, negative] = medians.map(|speeds| line(&mut speeds.into_iter()));
    painter.line(positive, Stroke::new(2.2, palette.good));
    painter.extend(Shape::dashed_line(&negative, Stroke::new(2.2, palette.bad), 6.0, 3.0));
    trace(own).into_iter().for_each(|point| _ = painter.circle_filled(point, 3.0, palette.text));
    painter.line(trace(own), Stroke::new(1.5, palette.text));
}

/// One for each section, or none if there are no trips.
fn median_speeds(trips: &[&Trip]) -> Vec<u16> {
    let median = |section: usize| {
        let mut speeds = trips.iter().map(|trip| trip.states[section].speed).collect_vec();
        *speeds.select_nth_unstable(trips.len() / 2).1
    };
    (0..trips.first().map_or(0, |trip| trip.states.len())).map(median).collect()
}

/// The positive share and the accuracy of the latest rounds, as pairs of bars. The round in progress is paler.
pub fn rounds(highway: &Highway, height: f32, ui: &mut Ui, desk: &mut Desk) {
    const MEASURES: [fn(&Confusion) -> f64; 2] = [Confusion::positive_share, Confusion::accuracy];
    let (palette, latest) = (Palette::of(ui.ctx()), &highway.latest);
    let key = [("positive", palette.good), ("accuracy", palette.accent)];
    let figure = || {
        let lines = key.iter().zip(MEASURES).map(|((name, _), measure)| {
            Series::line(
                *name,
                highway.finished.iter().map(|it| (f64::from(it.number), measure(&it.confusion))),
            )
        });
        Figure::new("By round", "round", "share").with_all(lines).spanning(0.0, 1.0)
    };
    let mut area = Chart { title: "By round", key, height }.frame(ui, desk, figure);
    area.min.y += 9.0;
    let count =
        highway.regulation.rounds.max(latest.round).min((area.width() / 52.0).max(1.0) as u32);
    let first = (latest.round + 1).saturating_sub(count).max(1);
    let (painter, slot) = (ui.painter(), area.width() / count as f32);
    painter.hline(area.x_range(), area.bottom(), Stroke::new(1.0, palette.control));
    for number in first..first + count {
        let middle = area.left() + slot * ((number - first) as f32 + 0.5);
        label(ui, pos2(middle, area.bottom() + 2.0), Align2::CENTER_TOP, number);
        let finished =
            highway.finished.iter().rev().take(count as usize).find(|round| round.number == number);
        let (confusion, strength) = match finished {
            Some(round) => (round.confusion, 1.0),
            None if number == latest.round && latest.confusion.total() > 0 => {
                (latest.confusion, 0.55)
            }
            None => continue,
        };
        let width = (0.42 * slot).min(34.0);
        for (measure, (_, colour), side) in itertools::izip!(MEASURES, key, [-1.0, 1.0]) {
            let share = measure(&confusion);
            let top = area.bottom() - area.height() * share as f32;
            let bar = Rect::from_two_pos(
                pos2(middle + side, top),
                pos2(middle + side * width, area.bottom()),
            );
            painter.rect_filled(bar, 2, palette.panel.lerp_to_gamma(colour, strength));
            let figure =
                if width >= 30.0 { percent(share) } else { percent(share).replace('%', "") };
            label(ui, bar.center_top(), Align2::CENTER_BOTTOM, figure);
        }
    }
}
