//! The foot of the picture: the timeline, and the plots that share its axis.

use egui_plot::{Line, LineStyle, Plot, PlotPoints, VLine};
use itertools::Itertools;

use super::time_axis::TimeAxis;
use super::timeline;
use crate::experiment::figure::{Figure, Series};
use crate::sim::{EventKind, Metric, MetricKind};
use crate::view::egui::{Align2, FontId, Rect, Sense, Stroke, Ui, UiBuilder, pos2, vec2};
use crate::view::widgets::{bold, plot_menu, still_plot};
use crate::view::{Palette, Snapshot};

const ROW_HEIGHT: f32 = 58.0;
const GUTTER: f32 = 218.0;
/// The height of the timeline, with both plots if a picture `room` points tall has space for them.
pub fn height(room: f32) -> f32 {
    timeline::HEIGHT + if room >= 520.0 { 2.0 * (ROW_HEIGHT + 4.0) } else { 0.0 }
}

/// Which plots are shown, and on what axis.
#[derive(Clone, Debug)]
pub struct Plots {
    pub logarithmic: bool,
    /// In a video, the tick at which the axis ends. What is yet to come then stays hidden.
    pub fixed_end: Option<u64>,
    rows: [usize; 2],
}

/// What the user asked for.
pub enum Request {
    Seek(u64),
    Export(Figure),
}

impl Plots {
    pub fn new(logarithmic: bool, fixed_end: Option<u64>) -> Self {
        Self { logarithmic, fixed_end, rows: [0, 1] }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        snapshots: &[Snapshot],
        interactive: bool,
    ) -> Option<Request> {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let first = &snapshots[0];
        let end = self.fixed_end.unwrap_or(first.horizon.max(20)).max(first.tick);
        let axis = TimeAxis { end, logarithmic: self.logarithmic };
        let until = if self.fixed_end.is_some() { first.tick } else { end };

        let (strip, mut rest) = area.split_top_bottom_at_y(area.top() + timeline::HEIGHT);
        let (key, track) = strip.split_left_right_at_x(area.left() + GUTTER);
        marker_key(ui, key, snapshots);
        let mut request =
            timeline::show(ui, track.with_max_x(track.right() - 6.0), axis, snapshots, until)
                .map(Request::Seek);

        let titles =
            first.history.metrics().iter().filter_map(|metric| metric.plot).unique().collect_vec();
        for chosen in
            self.rows.iter_mut().take(titles.len()).take((rest.height() / ROW_HEIGHT) as usize)
        {
            let row;
            (row, rest) = rest
                .with_min_y(rest.top() + 4.0)
                .split_top_bottom_at_y(rest.top() + 4.0 + ROW_HEIGHT);
            let (key, frame) = row.split_left_right_at_x(area.left() + GUTTER);
            let plot = TimePlot { title: titles[*chosen], snapshots, until };
            let heading = plot.key(ui, key);
            plot.lines(ui, frame.with_max_x(frame.right() - 6.0), axis);
            let choices = |ui: &mut Ui| {
                for (index, title) in titles.iter().enumerate() {
                    ui.selectable_value(chosen, index, *title);
                }
                ui.separator();
            };
            // Both rows may show the same plot.
            let row = ui.new_child(UiBuilder::new().id_salt(row.top() as i32).max_rect(key));
            let hint = "Choose a plot, or export this one";
            if interactive && plot_menu(&row, plot.title, heading, hint, choices) {
                request = Some(Request::Export(plot.figure()));
            }
        }
        request
    }
}

/// Names the kinds of marker that the run has had so far.
fn marker_key(ui: &Ui, rect: Rect, snapshots: &[Snapshot]) {
    let palette = Palette::of(ui.ctx());
    let occurs = |kind| snapshots.iter().flat_map(Snapshot::marks).any(|mark| mark.kind == kind);
    let names = [
        (EventKind::Conflict, "conflict"),
        (EventKind::Change, "change"),
        (EventKind::Insight, "insight"),
        (EventKind::Edit, "edit"),
        (EventKind::Milestone, "milestone"),
    ];
    for (index, (kind, name)) in names.into_iter().filter(|(kind, _)| occurs(*kind)).enumerate() {
        let at = rect.min + vec2(6.0 + (index % 3) as f32 * 68.0, 9.0 + (index / 3) as f32 * 15.0);
        ui.painter().add(timeline::marker(
            kind,
            at + vec2(0.0, if kind == EventKind::Edit { 3.0 } else { 0.0 }),
            palette,
        ));
        ui.painter().text(
            at + vec2(9.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(10.5),
            palette.weak,
        );
    }
}

/// The metrics under one title, for one run or two.
struct TimePlot<'a> {
    title: &'static str,
    snapshots: &'a [Snapshot],
    until: u64,
}

impl TimePlot<'_> {
    /// Those that have had a value, each with its place among all the metrics and in this plot.
    fn metrics(&self) -> impl Iterator<Item = (usize, usize, &'static Metric)> {
        let all = self.snapshots[0].history.metrics().iter().enumerate();
        let has_value =
            |index| self.snapshots.iter().any(|it| it.history.series(index).next().is_some());
        all.filter(|(_, metric)| metric.plot == Some(self.title))
            .enumerate()
            .map(|(place, (index, metric))| (index, place, metric))
            .filter(move |&(index, ..)| has_value(index))
    }

    fn points(&self, snapshot: &Snapshot, metric: usize) -> Vec<(u64, f64)> {
        snapshot.history.series(metric).take_while(|&(tick, _)| tick <= self.until).collect()
    }

    /// The title, and each line's name and present value. Returns where the title is.
    fn key(&self, ui: &Ui, rect: Rect) -> Rect {
        let (palette, painter) = (Palette::of(ui.ctx()), ui.painter_at(rect));
        let title = painter.text(rect.min, Align2::LEFT_TOP, self.title, bold(12.0), palette.text);
        for (line, (index, place, metric)) in self.metrics().enumerate() {
            let (y, font) = (rect.top() + 23.0 + 13.5 * line as f32, FontId::proportional(11.5));
            let colour = palette.series[place % palette.series.len()];
            painter.hline(rect.left()..=rect.left() + 11.0, y, Stroke::new(2.5, colour));
            painter.text(
                pos2(rect.left() + 16.0, y),
                Align2::LEFT_CENTER,
                metric.label,
                font.clone(),
                palette.weak,
            );
            let now = |snapshot: &Snapshot| {
                let latest = snapshot
                    .history
                    .series(index)
                    .take_while(|&(tick, _)| tick <= snapshot.tick)
                    .last();
                latest.map_or("–".to_owned(), |(_, value)| number(value))
            };
            let values = self.snapshots.iter().map(now).join(" | ");
            painter.text(
                pos2(rect.right() - 10.0, y),
                Align2::RIGHT_CENTER,
                values,
                font,
                palette.text,
            );
        }
        title
    }

    fn lines(&self, ui: &mut Ui, rect: Rect, axis: TimeAxis) {
        let palette = Palette::of(ui.ctx());
        let (mut lines, mut low, mut high) = (Vec::new(), 0.0_f64, 0.0_f64);
        for (snapshot, style) in
            self.snapshots.iter().zip([LineStyle::Solid, LineStyle::Dashed { length: 5.0 }])
        {
            for (index, place, metric) in self.metrics() {
                let points = self.points(snapshot, index);
                let floor = if metric.kind == MetricKind::Share { 1.0 } else { 0.0 };
                (low, high) = points.iter().fold((low, high.max(floor)), |(low, high), point| {
                    (low.min(point.1), high.max(point.1))
                });
                // More than one point to a couple of pixels would only cost time.
                let column = |tick| (axis.share(tick) * f64::from(rect.width()) / 2.0) as i32;
                let thinned = points
                    .chunk_by(|a, b| column(a.0) == column(b.0))
                    .map(|chunk| chunk[chunk.len() - 1]);
                let points: PlotPoints =
                    thinned.map(|(tick, value)| [axis.share(tick), value]).collect();
                lines.push(
                    Line::new(metric.label, points)
                        .color(palette.series[place % palette.series.len()])
                        .width(1.8)
                        .style(style),
                );
            }
        }
        let high = if high > low { high } else { low + 1.0 };
        let margin = (high - low) * 0.06;
        let inset = rect.height() * 0.06 / 1.12;
        for y in [rect.top() + inset, rect.bottom() - inset] {
            ui.painter().hline(rect.x_range(), y, Stroke::new(1.0, palette.control));
        }
        let plot =
            still_plot(Plot::new(rect.top() as i32)).width(rect.width()).height(rect.height());
        plot.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), |plot| {
            plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max(
                [0.0, low - margin],
                [1.0, high + margin],
            ));
            plot.vline(
                VLine::new("", axis.share(self.snapshots[0].tick)).color(palette.weak).width(1.0),
            );
            lines.into_iter().for_each(|line| plot.line(line));
        });
        let font = FontId::proportional(10.0);
        ui.painter().text(
            rect.left_top() + vec2(2.0, inset + 1.0),
            Align2::LEFT_TOP,
            number(high),
            font.clone(),
            palette.weak,
        );
        if let [_, rival] = self.snapshots {
            let at = rect.left_top() + vec2(44.0, inset + 1.0);
            ui.painter().text(
                at,
                Align2::LEFT_TOP,
                format!("dashed: {}", rival.label),
                font,
                palette.weak,
            );
        }
    }

    fn figure(&self) -> Figure {
        let mut figure = Figure::new(self.title, "tick", self.title);
        for snapshot in self.snapshots {
            for (index, _, metric) in self.metrics() {
                let name = [metric.label, &snapshot.label]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .join(", ");
                let points = self
                    .points(snapshot, index)
                    .into_iter()
                    .map(|(tick, value)| (tick as f64, value));
                figure = figure.with(Series::line(name, points));
            }
        }
        figure
    }
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 || value.abs() >= 100.0 {
        format!("{value:.0}")
    } else {
        format!("{value:.2}")
    }
}
