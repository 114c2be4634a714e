//! The side panel's plots: speed by section, and results by round.

use itertools::Itertools;

use super::Highway;
use crate::revision::{Confusion, percent};
use crate::view::Palette;
use crate::view::egui::{
    Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2,
    vec2,
};
use crate::view::widgets::bold;
use crate::worlds::highway::{State, Trip};

/// How many traces of each label are drawn behind its median.
const DRAWN_TRACES: usize = 25;
const TITLE: f32 = 20.0;
const TICKS: f32 = 14.0;

/// Allocates a chart with its title and key, and returns the area left for plotting.
fn frame(ui: &mut Ui, height: f32, title: &str, key: &[(&str, Color32)]) -> Rect {
    let palette = Palette::of(ui.ctx());
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, title));
    let (painter, mut cursor) = (ui.painter(), rect.right_top() + vec2(0.0, 10.0));
    painter.text(
        pos2(rect.left(), cursor.y),
        Align2::LEFT_CENTER,
        title,
        bold(12.5),
        palette.weak,
    );
    for &(name, colour) in key.iter().rev() {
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
    Rect::from_min_max(
        rect.min + vec2(0.0, TITLE + 4.0),
        rect.max - vec2(0.0, TICKS),
    )
}

fn label(ui: &Ui, at: Pos2, anchor: Align2, text: impl ToString) {
    ui.painter().text(
        at,
        anchor,
        text,
        FontId::proportional(10.0),
        Palette::of(ui.ctx()).weak,
    );
}

/// The highest speed in each section: some traces of each label, their medians, the limits, and one vehicle's `own`.
pub fn speeds(highway: &Highway, own: &[State], height: f32, ui: &mut Ui) {
    let (palette, sections) = (Palette::of(ui.ctx()), highway.road.sections);
    let key = [("positive", palette.good), ("negative", palette.bad)];
    let mut area = frame(ui, height, "km/h by section", &key);
    area.min.x += 24.0;
    let trips = &highway.latest.trips;
    let labelled = |positive: bool| trips.iter().filter(move |trip| trip.positive == positive);
    let drawn = |positive| labelled(positive).take(DRAWN_TRACES);
    let states = drawn(true)
        .chain(drawn(false))
        .flat_map(|trip| &trip.states)
        .chain(own);
    let top = states
        .map(|state| state.speed)
        .max()
        .unwrap_or(0)
        .max(150)
        .next_multiple_of(50);
    let at = |section: f32, speed: f32| {
        area.lerp_inside(vec2(
            section / sections as f32,
            1.0 - speed / f32::from(top),
        ))
    };
    let line = |speeds: &mut dyn Iterator<Item = u16>| {
        speeds
            .enumerate()
            .map(|(section, speed)| at(section as f32 + 0.5, speed.into()))
            .collect_vec()
    };

    let painter = ui.painter();
    for speed in (0..=top).step_by(if f32::from(top) > 3.5 * area.height() {
        100
    } else {
        50
    }) {
        let y = at(0.0, speed.into()).y;
        painter.hline(area.x_range(), y, Stroke::new(1.0, palette.control));
        label(ui, pos2(area.left() - 4.0, y), Align2::RIGHT_CENTER, speed);
    }
    for section in (0..sections).step_by(sections.div_ceil(12)) {
        label(
            ui,
            at(section as f32 + 0.5, 0.0) + vec2(0.0, 2.0),
            Align2::CENTER_TOP,
            section + 1,
        );
    }
    for zone in highway.zones.iter().filter(|zone| zone.place.is_some()) {
        let Some(limit) = zone
            .speed
            .map(|speed| (speed as f32).clamp(0.0, top.into()))
        else {
            continue;
        };
        for section in (0..sections)
            .filter(|&it| zone.covers(it))
            .map(|it| it as f32)
        {
            let banned = Rect::from_two_pos(at(section, top.into()), at(section + 1.0, limit));
            painter.rect_filled(banned, 0, palette.accent.gamma_multiply(0.12));
            painter.hline(
                banned.x_range(),
                banned.bottom(),
                Stroke::new(2.0, palette.accent),
            );
        }
    }
    for (positive, colour) in [(true, palette.good), (false, palette.bad)] {
        for trip in drawn(positive) {
            let points = line(&mut trip.states.iter().map(|state| state.speed));
            painter.line(points, Stroke::new(1.0, colour.gamma_multiply(0.2)));
        }
    }
    let medians = |positive| {
        let trips = labelled(positive).collect_vec();
        line(&mut (0..sections).filter_map(|section| median_speed(&trips, section)))
    };
    painter.line(medians(true), Stroke::new(2.2, palette.good));
    painter.extend(Shape::dashed_line(
        &medians(false),
        Stroke::new(2.2, palette.bad),
        6.0,
        3.0,
    ));
    let own = line(&mut own.iter().map(|state| state.speed));
    own.iter()
        .for_each(|&point| _ = painter.circle_filled(point, 3.0, palette.text));
    painter.line(own, Stroke::new(1.5, palette.text));
}

fn median_speed(trips: &[&Trip], section: usize) -> Option<u16> {
    let mut speeds = trips
        .iter()
        .map(|trip| trip.states[section].speed)
        .collect_vec();
    (!speeds.is_empty()).then(|| *speeds.select_nth_unstable(trips.len() / 2).1)
}

/// The positive share and the accuracy of the latest rounds, as pairs of bars. The round in progress is paler.
pub fn rounds(highway: &Highway, height: f32, ui: &mut Ui) {
    let palette = Palette::of(ui.ctx());
    let key = [("positive", palette.good), ("accuracy", palette.accent)];
    let mut area = frame(ui, height, "By round", &key);
    area.min.y += 9.0;
    let last = highway
        .last_round
        .min(highway.regulation.rounds)
        .max(highway.latest.round);
    let count = last.min((area.width() / 52.0).max(1.0) as u32);
    let first = (highway.latest.round + 1).saturating_sub(count).max(1);
    let (painter, slot) = (ui.painter(), area.width() / count as f32);
    painter.hline(
        area.x_range(),
        area.bottom(),
        Stroke::new(1.0, palette.control),
    );
    for number in first..first + count {
        let middle = area.left() + slot * ((number - first) as f32 + 0.5);
        label(
            ui,
            pos2(middle, area.bottom() + 2.0),
            Align2::CENTER_TOP,
            number,
        );
        let finished = highway
            .finished
            .iter()
            .rev()
            .take(count as usize)
            .find(|round| round.number == number);
        let (confusion, opacity): (Confusion, f32) = match finished {
            Some(round) => (round.confusion, 1.0),
            None if number == highway.latest.round && highway.latest.confusion.total() > 0 => {
                (highway.latest.confusion, 0.5)
            }
            None => continue,
        };
        let width = (0.42 * slot).min(34.0);
        for (share, colour, side) in [
            (confusion.positive_share(), palette.good, -1.0),
            (confusion.accuracy(), palette.accent, 1.0),
        ] {
            let top = area.bottom() - area.height() * share as f32;
            let bar = Rect::from_two_pos(
                pos2(middle + side, top),
                pos2(middle + side * width, area.bottom()),
            );
            painter.rect_filled(bar, 2, colour.gamma_multiply(opacity));
            let figure = if width >= 30.0 {
                percent(share)
            } else {
                percent(share).replace('%', "")
            };
            label(ui, bar.center_top(), Align2::CENTER_BOTTOM, figure);
        }
    }
}
