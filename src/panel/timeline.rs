//! The timeline: a marker at each event, and a playhead to drag.

use itertools::Itertools;

use super::time_axis::TimeAxis;
use crate::sim::EventKind;
use crate::view::egui::{
    Align2, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use crate::view::widgets::{grouped, paint_bar};
use crate::view::{Palette, Snapshot};

pub const HEIGHT: f32 = 34.0;
/// A click this near a marker, in points, goes to its tick.
const SNAP: f32 = 4.0;

/// Draws the timeline in `rect`, with events up to the tick `until`, and returns the tick that
/// the user has dragged to.
pub fn show(
    ui: &mut Ui,
    rect: Rect,
    axis: TimeAxis,
    snapshots: &[Snapshot],
    until: u64,
) -> Option<u64> {
    let (palette, now) = (Palette::of(ui.ctx()), snapshots[0].tick);
    let response = ui.interact(rect, ui.id().with("timeline"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, now as f64, "Timeline"));
    let painter = ui.painter();
    let x = |tick| rect.left() + rect.width() * axis.share(tick) as f32;
    let y = rect.top() + 11.0;
    let track = Rect::from_x_y_ranges(rect.x_range(), y - 2.0..=y + 2.0);
    paint_bar(
        ui,
        track,
        Some([0.0, axis.share(now) as f32]),
        palette.weak.lerp_to_gamma(palette.control, 0.5),
    );
    for tick in axis
        .labels(f64::from(62.0 / rect.width()))
        .into_iter()
        .filter(|&tick| x(tick) < rect.right() - 16.0)
    {
        let anchor = if tick == 0 { Align2::LEFT_BOTTOM } else { Align2::CENTER_BOTTOM };
        painter.text(
            pos2(x(tick), rect.bottom()),
            anchor,
            grouped(tick),
            FontId::proportional(10.5),
            palette.weak,
        );
    }

    for (side, snapshot) in snapshots.iter().enumerate() {
        let lane = y + (side as f32 - (snapshots.len() - 1) as f32 / 2.0) * 11.0;
        // Markers that would all but cover each other cost a long run its frame rate.
        let marks = snapshot.marks().take_while(|mark| mark.tick <= until);
        let spots = marks.map(|mark| (mark.kind, x(mark.tick) as i32));
        let hides = |a: &(EventKind, i32), b: &(EventKind, i32)| {
            a.0 == b.0 && b.1 - a.1 < if a.0 == EventKind::Conflict { 4 } else { 9 }
        };
        for (kind, spot) in spots.sorted().dedup_by(hides) {
            painter.add(marker(kind, pos2(spot as f32, lane), palette));
        }
    }
    painter.rect_filled(Rect::from_center_size(pos2(x(now), y), vec2(4.0, 22.0)), 2, palette.text);

    let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
    let distance = |tick: &u64| (x(*tick) - pointer.x).abs();
    let marks = || snapshots.iter().flat_map(Snapshot::marks);
    let marked = marks().map(|mark| mark.tick).filter(|&tick| tick <= until);
    let snapped = marked
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .filter(|tick| distance(tick) <= SNAP && !response.dragged());
    let tick =
        snapped.unwrap_or_else(|| axis.tick(f64::from((pointer.x - rect.left()) / rect.width())));
    let is_seeking = response.clicked() || response.dragged();
    response.on_hover_ui_at_pointer(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.strong(format!("Tick {}", grouped(tick)));
        for text in marks().filter(|mark| mark.tick == tick).map(|mark| &*mark.text).unique() {
            ui.label(text);
        }
    });
    is_seeking.then_some(tick)
}

/// Each kind of event has a shape as well as a colour.
pub fn marker(kind: EventKind, centre: Pos2, palette: &Palette) -> Shape {
    let colour = palette.event(kind);
    let polygon = |corners: &[(f32, f32)]| {
        Shape::convex_polygon(
            corners.iter().map(|&(x, y)| centre + vec2(x, y)).collect(),
            colour,
            Stroke::NONE,
        )
    };
    match kind {
        EventKind::Conflict => {
            Shape::rect_filled(Rect::from_center_size(centre, vec2(1.5, 14.0)), 0, colour)
        }
        EventKind::Change => Shape::circle_filled(centre, 3.5, colour),
        EventKind::Insight => polygon(&[(0.0, -6.0), (5.5, 0.0), (0.0, 6.0), (-5.5, 0.0)]),
        EventKind::Edit => polygon(&[(-5.0, -8.0), (5.0, -8.0), (0.0, 1.0)]),
        EventKind::Milestone => {
            Shape::rect_filled(Rect::from_center_size(centre, vec2(10.0, 10.0)), 2, colour)
        }
    }
}
