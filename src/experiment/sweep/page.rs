//! A sweep's report.

use std::path::Path;

use itertools::{Itertools, chain};

use super::Plan;
use super::baseline::Baseline;
use super::folder::{Manifest, RUNS};
use super::plots::{self, MAX_LINES, shown, words};
use super::rows::Rows;
use super::summary::{Group, SHOWN_SETTINGS, Summary, Tally};
use crate::experiment::figure::Figure;
use crate::experiment::report::{Page, Style, Table, p_value, rounded};

/// How many runs the report lists. `runs.csv` has them all.
const SHOWN_RUNS: u64 = 1000;
/// How many measures fit across the page.
const TABLE_MEASURES: usize = 6;

pub(super) fn compose(
    folder: &Path,
    manifest: &Manifest,
    summary: &Summary,
    baseline: Option<&Baseline>,
) -> anyhow::Result<Page> {
    let plan = &manifest.plan;
    let mut page = Page::new(format!("Sweep of {}", manifest.name));
    introduce(&mut page, plan, summary);
    for group in Group::EACH {
        Section { plan, summary, group, baseline: None }.add_to(&mut page);
    }
    for group in Group::EACH.into_iter().filter(|_| baseline.is_some()) {
        Section { plan, summary, group, baseline }.add_to(&mut page);
    }
    if let Some(every) = plan.every {
        page.heading("Over time");
        page.text(format!(
            "Means over all runs, converged or not, with 95% intervals. A line ends where its shortest run does. \
             At most {MAX_LINES} settings are drawn; `series.csv` has every run."
        ));
        for figure in plots::over_time(folder, plan, every)? {
            page.figure(&format!("series-{}", figure.title), figure, "");
        }
    }
    list_runs(&mut page, folder, plan)?;
    page.heading("How it was made");
    page.text(format!(
        "Build `{}`. The folder's `sweep.json` records the sweep, and `scene.ron` the scene.",
        plan.build
    ));
    page.code("The scene, before any key is varied", &plan.scene);
    Ok(page)
}

fn introduce(page: &mut Page, plan: &Plan, summary: &Summary) {
    let length =
        plan.ticks.map_or("to the scene's end".to_owned(), |ticks| format!("for {ticks} ticks"));
    let (first, last) = (plan.first_seed, plan.seed_of(plan.seeds - 1));
    page.text(format!(
        "Runs: {}. Settings: {}, each run on seeds {first} to {last}, {length}.",
        plan.runs(),
        plan.settings()
    ));
    if !plan.factors.is_empty() {
        let mut table = Table::new("", ["Varied key", "Values"]).styled(0..2, Style::Prose);
        for factor in &plan.factors {
            let more = if factor.values.len() > 30 { ", …" } else { "" };
            table.row([
                factor.key.clone(),
                factor.values.iter().take(30).map(|value| shown(value)).join(", ") + more,
            ]);
        }
        page.table(table);
    }
    if let Some(count @ 1..) = summary.unconverged {
        page.notice(format!("{count} of {} runs did not converge. They are counted and summarised apart, and are in no mean of converged runs.", plan.runs()));
    }
    if plan.settings() > SHOWN_SETTINGS {
        page.notice(format!(
            "This page shows the first {SHOWN_SETTINGS} settings. `summary.csv` has them all."
        ));
    }
}

/// The figures and the table of one group of runs: their means, or differences from a baseline.
struct Section<'a> {
    plan: &'a Plan,
    summary: &'a Summary,
    group: Group,
    baseline: Option<&'a Baseline>,
}

impl Section<'_> {
    fn tallies(&self) -> &[Tally] {
        if self.baseline.is_some() { &self.summary.differences } else { &self.summary.means }
    }

    fn estimate(&self, tally: &Tally, measure: usize) -> (f64, Option<(f64, f64)>) {
        let values = tally.get(measure, self.group);
        let interval = match self.baseline {
            Some(_) => values.interval(),
            None => self.summary.measures[measure].interval(values),
        };
        (values.mean(), interval)
    }

    fn add_to(&self, page: &mut Page) {
        let measures = self.summary.measures_in(self.tallies(), self.group);
        if measures.is_empty() {
            return;
        }
        let subject = match self.group {
            Group::All if self.summary.unconverged.is_some() => "Convergence",
            Group::All => "Results",
            Group::Converged => "Converged runs",
            Group::Unconverged => "Unconverged runs",
        };
        if let Some(baseline) = self.baseline {
            page.heading(format!("{subject} against the baseline"));
            let pairs = match self.group {
                Group::All => "",
                Group::Converged => " Only pairs in which both converged count.",
                Group::Unconverged => " Only pairs in which neither converged count.",
            };
            page.text(format!(
                "Each run less the run with `{}` on the same seed, other keys equal.{pairs} Intervals are 95%; \
                 p is from a paired t-test, not corrected for the number of comparisons.",
                baseline.name
            ));
        } else {
            page.heading(subject);
            page.text("Means with 95% intervals: Student's for numbers, Wilson's for shares.");
        }
        // What runs looked like when they were cut off is drawn only if there is nothing else.
        if self.group != Group::Unconverged
            || self.summary.measures_in(self.tallies(), Group::Converged).is_empty()
        {
            self.add_figures(page, &measures);
        }
        let tables = measures.len().div_ceil(TABLE_MEASURES);
        for measures in measures.chunks(measures.len().div_ceil(tables)) {
            page.table(self.table(measures));
        }
    }

    fn add_figures(&self, page: &mut Page, measures: &[usize]) {
        let mut is_partial = false;
        for &place in measures {
            let measure = &self.summary.measures[place];
            let title = match self.group {
                Group::All => words(&measure.name),
                group => format!("{}, in {} runs", words(&measure.name), group.name()),
            };
            let (kind, axes) = match self.baseline {
                Some(baseline) => (
                    "difference",
                    Figure::new(title, "", format!("difference from {}", baseline.name))
                        .spanning(0.0, 0.0),
                ),
                None if measure.is_share() => {
                    ("mean", Figure::new(title, "", "share of runs").spanning(0.0, 1.0))
                }
                None => ("mean", Figure::new(title, "", words(&measure.name))),
            };
            let means = self.tallies().iter().map(|tally| self.estimate(tally, place).0);
            if !measure.is_share() && means.filter(|mean| !mean.is_nan()).all_equal() {
                continue;
            }
            let (figures, left_out) =
                plots::against_factor(self.plan, self.tallies(), &axes, |tally| {
                    self.estimate(tally, place)
                });
            is_partial |= left_out;
            for (figure, panel) in figures.into_iter().zip(1..) {
                let panel = if panel > 1 { panel.to_string() } else { String::new() };
                page.figure(
                    &format!("{kind} {} {} {panel}", measure.name, self.group.name()),
                    figure,
                    "",
                );
            }
        }
        if is_partial {
            page.text("Only the first settings are drawn. The table has more.");
        }
    }

    fn table(&self, measures: &[usize]) -> Table {
        let counted = if self.baseline.is_some() { "pairs" } else { "runs" };
        let names = measures.iter().map(|place| words(&self.summary.measures[*place].name));
        let header = chain!(self.plan.keys().map(words), [counted.to_owned()], names);
        let mut table = Table::new("", header).styled(0..self.plan.factors.len(), Style::Prose);
        for tally in self.tallies() {
            let count = tally.count(self.group);
            let cell = |&place: &usize| {
                let ((mean, interval), values) =
                    (self.estimate(tally, place), tally.get(place, self.group));
                let interval = interval
                    .filter(|(low, high)| low < high)
                    .map(|(low, high)| format!("{} to {}", rounded(low), rounded(high)));
                let test = self.baseline.and(values.p_value()).map(p_value);
                let fewer =
                    (1..count).contains(&values.count()).then(|| format!("n = {}", values.count()));
                chain!([rounded(mean)], interval, test, fewer).join("\n")
            };
            if count > 0 || self.group != Group::Unconverged {
                let values = self.plan.values(tally.setting).map(|value| shown(value).to_owned());
                table.row(chain!(
                    values,
                    [format!("{count} of {}", self.plan.seeds)],
                    measures.iter().map(cell)
                ));
            }
        }
        table
    }
}

fn list_runs(page: &mut Page, folder: &Path, plan: &Plan) -> anyhow::Result<()> {
    let (header, count) = (plan.runs_header(), plan.runs().min(SHOWN_RUNS));
    let (first_result, command) = (plan.first_result(), header.len() - 1);
    let results = (first_result..command).filter(|column| header[*column] != "state_hash");
    let columns = chain!(0..first_result, [command], results).collect_vec();
    let caption = if count < plan.runs() {
        format!("The first {count} runs")
    } else {
        "Every run".to_owned()
    };
    let mut table = Table::new(caption, columns.iter().map(|column| words(&header[*column])))
        .styled(2..first_result, Style::Prose)
        .styled([first_result], Style::Code)
        .folded();
    let mut rows = Rows::open(&folder.join(RUNS), &header)?;
    for _ in 0..count {
        let row = rows.require()?;
        table.row(columns.iter().map(|&column| match row[column].parse() {
            Ok(number) if column >= first_result => rounded(number),
            _ => row[column].to_owned(),
        }));
    }
    page.heading("Runs");
    page.text("Each run's command opens it in the window; a click selects it. `runs.csv` has all runs, commands and digits.");
    page.table(table);
    Ok(())
}
