//! `summary.csv` and `differences.csv`, made one setting at a time so that memory stays flat.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use anyhow::Context;
use csv::StringRecord;
use itertools::Itertools;

use super::Plan;
use super::baseline::Baseline;
use super::folder::{RUNS, stalled};
use super::rows::Rows;
use crate::formats::output::{number_cell, text_cell};
use crate::statistics::Moments;

/// How many settings are kept for the report. The files have them all.
pub(super) const SHOWN_SETTINGS: usize = 400;
/// A column of text with more values than this is not summarised.
const MAX_CATEGORIES: usize = 12;

/// The runs that a mean is taken over. Converged and unconverged runs never share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    /// For the share that converged, and in worlds without convergence.
    All,
    Converged,
    Unconverged,
}

impl Group {
    pub const EACH: [Self; 3] = [Self::All, Self::Converged, Self::Unconverged];

    pub fn name(self) -> &'static str {
        ["all", "converged", "unconverged"][self as usize]
    }
}

/// Something that is averaged: a column's number, or whether it holds a certain text.
pub(super) struct Measure {
    pub name: String,
    column: usize,
    share_of: Option<String>,
}

impl Measure {
    /// The measures of a column whose cells hold `texts` besides any numbers.
    fn of_column(name: &str, column: usize, texts: BTreeSet<String>) -> Vec<Self> {
        let measure = |name: String, share_of| Self { name, column, share_of };
        if name == "state_hash" || texts.len() > MAX_CATEGORIES {
            Vec::new()
        } else if texts.is_empty() {
            vec![measure(name.to_owned(), None)]
        } else if texts.iter().all(|text| text.parse::<bool>().is_ok()) {
            vec![measure(name.to_owned(), Some("true".to_owned()))]
        } else {
            texts.into_iter().map(|text| measure(format!("{name}: {text}"), Some(text))).collect()
        }
    }

    pub fn is_share(&self) -> bool {
        self.share_of.is_some()
    }

    pub fn interval(&self, values: &Moments) -> Option<(f64, f64)> {
        if self.is_share() { values.share_interval() } else { values.interval() }
    }

    fn read(&self, row: &StringRecord) -> f64 {
        match (&row[self.column], &self.share_of) {
            ("", _) => f64::NAN,
            (cell, Some(text)) => f64::from(cell == text),
            (cell, None) => cell.parse().unwrap_or(f64::NAN),
        }
    }
}

/// One setting's values, or its differences from the baseline.
pub(super) struct Tally {
    pub setting: usize,
    /// By measure, then by group.
    moments: Vec<[Moments; 3]>,
    /// By group: how many runs, or pairs of runs.
    counts: [u64; 3],
}

impl Tally {
    pub fn get(&self, measure: usize, group: Group) -> &Moments {
        &self.moments[measure][group as usize]
    }

    pub fn count(&self, group: Group) -> u64 {
        self.counts[group as usize]
    }
}

/// What the report needs of a summary.
pub(super) struct Summary {
    pub measures: Vec<Measure>,
    /// Of the first [`SHOWN_SETTINGS`] settings.
    pub means: Vec<Tally>,
    pub differences: Vec<Tally>,
    pub unconverged: Option<u64>,
    converged_column: Option<usize>,
}

impl Summary {
    /// Summarises the whole sweep in `folder`, and writes the files.
    pub fn write(folder: &Path, plan: &Plan, baseline: Option<&Baseline>) -> anyhow::Result<Self> {
        let (path, header) = (folder.join(RUNS), plan.runs_header());
        let (mut summary, starts) = Self::survey(Rows::open(&path, &header)?, plan)?;
        let rows_of = |setting: usize| Rows::at(&path, header.len(), starts[setting]);

        let columns =
            ["measure", "over", "n", "mean", "sd", "ci_low", "ci_high", "runs", "unconverged"];
        let mut file = Output::create(folder, "summary.csv", plan, &columns)?;
        let mut rows = rows_of(0)?;
        for setting in 0..plan.settings() {
            let tally = summary.tally(setting, plan.seeds, &mut rows, None)?;
            let unconverged = summary.converged_column.map(|_| tally.count(Group::Unconverged));
            let counts = [plan.seeds.to_string(), unconverged.iter().join("")];
            file.add(&summary, &tally, Measure::interval, |_| counts.clone())?;
            if let Some(total) = &mut summary.unconverged {
                *total += tally.count(Group::Unconverged);
            }
            if setting < SHOWN_SETTINGS {
                summary.means.push(tally);
            }
        }
        file.finish()?;

        let Some(baseline) = baseline else {
            return Ok(summary);
        };
        let columns =
            ["measure", "over", "pairs", "difference", "sd", "ci_low", "ci_high", "p", "baseline"];
        let mut file = Output::create(folder, "differences.csv", plan, &columns)?;
        for setting in 0..plan.settings() {
            let Some(partner) = baseline.partner(plan, setting) else {
                continue;
            };
            let tally = summary.tally(
                setting,
                plan.seeds,
                &mut rows_of(setting)?,
                Some(rows_of(partner)?),
            )?;
            let test = |pairs: &Moments| {
                [pairs.p_value().map(number_cell).unwrap_or_default(), baseline.name.clone()]
            };
            file.add(&summary, &tally, |_, pairs| pairs.interval(), test)?;
            if setting < SHOWN_SETTINGS {
                summary.differences.push(tally);
            }
        }
        file.finish()?;
        Ok(summary)
    }

    /// A first pass, which finds the measures and where each setting's rows start.
    fn survey(mut rows: Rows, plan: &Plan) -> anyhow::Result<(Self, Vec<u64>)> {
        let mut texts = vec![BTreeSet::new(); plan.results.len()];
        let mut starts = Vec::with_capacity(plan.settings());
        for run in 0..plan.runs() {
            if run.is_multiple_of(plan.seeds) {
                starts.push(rows.end);
            }
            for (cell, texts) in rows.require()?.iter().skip(plan.first_result()).zip(&mut texts) {
                if texts.len() <= MAX_CATEGORIES && !cell.is_empty() && cell.parse::<f64>().is_err()
                {
                    texts.insert(cell.to_owned());
                }
            }
        }
        let (header, converged_column) = (plan.runs_header(), plan.column_of("converged"));
        let columns = (plan.first_result()..).zip(texts);
        let summary = Self {
            measures: columns
                .flat_map(|(column, texts)| Measure::of_column(&header[column], column, texts))
                .collect(),
            means: Vec::new(),
            differences: Vec::new(),
            unconverged: converged_column.map(|_| 0),
            converged_column,
        };
        Ok((summary, starts))
    }

    /// Adds up the next `seeds` rows, each less the same seed's row of `baseline` if there is one.
    fn tally(
        &self,
        setting: usize,
        seeds: u64,
        rows: &mut Rows,
        mut baseline: Option<Rows>,
    ) -> anyhow::Result<Tally> {
        let group_of = |row: &StringRecord| match self.converged_column {
            None => Group::All,
            Some(column) if &row[column] == "true" => Group::Converged,
            Some(_) => Group::Unconverged,
        };
        let mut tally = Tally {
            setting,
            moments: vec![Default::default(); self.measures.len()],
            counts: [0; 3],
        };
        for _ in 0..seeds {
            let (row, partner) =
                (rows.require()?, baseline.as_mut().map(Rows::require).transpose()?);
            // A pair of which only one converged belongs to neither group.
            let group = Some(group_of(&row))
                .filter(|group| partner.iter().all(|partner| group_of(partner) == *group));
            tally.counts[Group::All as usize] += 1;
            if let Some(group) = group.filter(|group| *group != Group::All) {
                tally.counts[group as usize] += 1;
            }
            for (measure, moments) in self.measures.iter().zip(&mut tally.moments) {
                let is_convergence = Some(measure.column) == self.converged_column;
                if let Some(group) = if is_convergence { Some(Group::All) } else { group } {
                    let origin = partner.as_ref().map_or(0.0, |partner| measure.read(partner));
                    moments[group as usize].add(measure.read(&row) - origin);
                }
            }
        }
        Ok(tally)
    }

    /// The places of the measures that have a value over `group` in any of `tallies`.
    pub fn measures_in(&self, tallies: &[Tally], group: Group) -> Vec<usize> {
        let has_value =
            |measure: &usize| tallies.iter().any(|tally| tally.get(*measure, group).count() > 0);
        (0..self.measures.len()).filter(has_value).collect()
    }
}

/// A file with one row for each setting, measure and group.
struct Output<'a> {
    folder: &'a Path,
    plan: &'a Plan,
    writer: csv::Writer<File>,
}

impl<'a> Output<'a> {
    fn create(
        folder: &'a Path,
        name: &str,
        plan: &'a Plan,
        columns: &[&str],
    ) -> anyhow::Result<Self> {
        let mut writer =
            csv::Writer::from_path(folder.join(name)).with_context(|| stalled(folder))?;
        writer
            .write_record(plan.keys().chain(columns.iter().copied()))
            .with_context(|| stalled(folder))?;
        Ok(Self { folder, plan, writer })
    }

    fn add(
        &mut self,
        summary: &Summary,
        tally: &Tally,
        interval: impl Fn(&Measure, &Moments) -> Option<(f64, f64)>,
        last_cells: impl Fn(&Moments) -> [String; 2],
    ) -> anyhow::Result<()> {
        let values = self
            .plan
            .values(tally.setting)
            .map(|value| text_cell(value).into_owned())
            .collect_vec();
        for ((place, measure), group) in
            summary.measures.iter().enumerate().cartesian_product(Group::EACH)
        {
            let moments = tally.get(place, group);
            if moments.count() > 0 {
                let (low, high) = interval(measure, moments).unwrap_or((f64::NAN, f64::NAN));
                let names =
                    [measure.name.clone(), group.name().to_owned(), moments.count().to_string()];
                let numbers = [moments.mean(), moments.deviation(), low, high].map(number_cell);
                let row =
                    itertools::chain!(values.iter().cloned(), names, numbers, last_cells(moments));
                self.writer.write_record(row).with_context(|| stalled(self.folder))?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<()> {
        self.writer.flush().with_context(|| stalled(self.folder))
    }
}
