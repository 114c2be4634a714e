//! The figures of a sweep's report.

use std::path::Path;

use itertools::Itertools;

use super::Plan;
use super::folder::SERIES;
use super::rows::Rows;
use super::summary::Tally;
use crate::experiment::figure::{Figure, Mark, Point, Series};
use crate::statistics::Moments;

/// More lines than this cannot be told apart, and go in another figure.
pub(super) const MAX_LINES: usize = 6;
/// How many such figures a measure gets.
const MAX_PANELS: usize = 3;
/// About how many samples of a time series are drawn.
const SAMPLES: u64 = 200;

/// One value of each of `tallies` against the factor with the most values, numbers preferred,
/// with a line for each combination of the others. The flag says whether some were left out.
pub(super) fn against_factor(
    plan: &Plan,
    tallies: &[Tally],
    axes: &Figure,
    estimate: impl Fn(&Tally) -> (f64, Option<(f64, f64)>),
) -> (Vec<Figure>, bool) {
    let factors = plan.factors.iter().enumerate().rev();
    let Some((along, factor)) = factors.max_by_key(|(_, factor)| {
        (factor.values.len() > 1, factor.numbers().is_some(), factor.values.len())
    }) else {
        return (Vec::new(), false);
    };
    let numbers = factor.numbers();
    let mut axes = Figure { x_label: words(&factor.key), ..axes.clone() };
    if numbers.is_none() {
        axes = axes.over(factor.values.iter().map(|value| shown(value)));
    }

    // A line is known by its setting at the first x, so it has one colour in every figure.
    let line_of = |setting: usize| {
        let mut levels = plan.levels(setting);
        levels[along] = 0;
        plan.setting_at(&levels)
    };
    let last = tallies.last().map_or(0, |tally| tally.setting);
    let lines = (0..=last).map(line_of).unique().collect_vec();
    let draw = |(colour, &line): (usize, &usize)| {
        let point = |tally: &Tally| {
            let level = plan.levels(tally.setting)[along];
            let (y, interval) = estimate(tally);
            Point {
                interval,
                ..(numbers.as_ref().map_or(level as f64, |numbers| numbers[level]), y).into()
            }
        };
        let members = tallies.iter().filter(|tally| line_of(tally.setting) == line);
        let points = members.map(point).sorted_by(|a, b| a.x.total_cmp(&b.x)).collect_vec();
        let mark = if numbers.is_some() { Mark::Line } else { Mark::Dots };
        let has_values = points.iter().any(|point| !point.y.is_nan());
        has_values
            .then(|| Series::new(mark, name(plan, line, Some(along)), points).coloured(colour))
    };
    let panel = |lines: &[usize]| axes.clone().with_all(lines.iter().enumerate().filter_map(draw));
    let panels = lines.chunks(MAX_LINES).take(MAX_PANELS).map(panel);
    (
        panels.filter(|figure| !figure.series.is_empty()).collect(),
        lines.len() > MAX_LINES * MAX_PANELS,
    )
}

/// Each metric's mean over time in the first settings, for as long as all of a setting's runs
/// last: a mean of the survivors alone would mislead.
pub(super) fn over_time(folder: &Path, plan: &Plan, every: u64) -> anyhow::Result<Vec<Figure>> {
    let axes = |metric: &String| Figure::new(words(metric), "tick", words(metric));
    let mut figures = plan.metrics.iter().map(axes).collect_vec();
    let mut rows = Rows::open(&folder.join(SERIES), &plan.series_header())?;
    let mut next = rows.next()?;
    for setting in 0..plan.settings().min(MAX_LINES) {
        let mut curve = Curve { spacing: every, samples: Vec::new() };
        let last_run = (setting as u64 + 1) * plan.seeds;
        while let Some(row) =
            next.take_if(|row| row[0].parse().is_ok_and(|run: u64| run <= last_run))
        {
            let tick = row[plan.first_result()].parse().map_err(|_| rows.altered(&row))?;
            let values = row.iter().skip(plan.first_result() + 1);
            curve.add(tick, values.map(|cell| cell.parse().unwrap_or(f64::NAN)));
            next = rows.next()?;
        }
        for (metric, figure) in figures.iter_mut().enumerate() {
            let shared = curve.samples.iter().take_while(|(runs, _)| *runs == plan.seeds).zip(0..);
            let points = shared.map(|((_, values), index): (_, u64)| {
                Point::mean((index * curve.spacing) as f64, &values[metric])
            });
            figure.series.push(Series::line(name(plan, setting, None), points));
        }
    }
    // A metric of something that the scene lacks has no values.
    let has_values = |series: &Series| series.points.iter().any(|point| !point.y.is_nan());
    figures.retain(|figure| figure.series.iter().any(has_values));
    Ok(figures)
}

/// Evenly spaced samples of several runs, thinned as the runs turn out to be long.
struct Curve {
    spacing: u64,
    /// How many runs reached each sample, and their metrics there.
    samples: Vec<(u64, Vec<Moments>)>,
}

impl Curve {
    fn add(&mut self, tick: u64, values: impl Iterator<Item = f64>) {
        // Only the first run lengthens the curve: no tick beyond its end is shared by all.
        let is_first_run = tick == 0 && self.samples.is_empty()
            || self.samples.first().is_some_and(|(runs, _)| *runs == 1) && tick > 0;
        if is_first_run && tick == self.spacing.saturating_mul(2 * SAMPLES) {
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        if !tick.is_multiple_of(self.spacing) {
            return;
        }
        if is_first_run {
            self.samples.push((1, values.map(|value| Moments::from_iter([value])).collect()));
        } else if let Some((runs, moments)) = self.samples.get_mut((tick / self.spacing) as usize) {
            *runs += 1;
            moments.iter_mut().zip(values).for_each(|(moments, value)| moments.add(value));
        }
    }
}

/// A setting's name in a legend.
fn name(plan: &Plan, setting: usize, without: Option<usize>) -> String {
    let pairs = plan.keys().zip(plan.values(setting)).enumerate();
    let others = pairs.filter(|(factor, _)| Some(*factor) != without);
    others.map(|(_, (key, value))| format!("{} = {}", words(key), shown(value))).join(", ")
}

pub(super) fn words(key: &str) -> String {
    key.replace('_', " ")
}

pub(super) fn shown(value: &str) -> &str {
    if value.is_empty() { "(empty)" } else { value }
}
