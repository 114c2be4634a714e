//! Each paper's experiments, run again: its numbers beside those of our implementation of its
//! method and of our own method.
//!
//! All data come from Giveway's own simulators, and every verdict is computed from them.

mod commitments;
mod ddnr;
mod finding;
mod front_page;
mod iron;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

pub use finding::{Agreement, Finding};

use super::report::Page;
use super::{Workers, this_build};
use crate::Catalog;
use crate::formats::output::{cannot_write, claim_folder, write_row};

/// The version of `findings.json`.
const VERSION: u32 = 1;

crate::choice! {
    /// A paper whose results can be reproduced.
    pub enum Paper {
        /// On-line synthesis of norms at a junction.
        Iron = "iron",
        /// Data-driven revision of norms on a highway.
        Ddnr = "ddnr",
        /// Inferring what words commit their speakers to.
        Commitments = "commitments",
    }
}

/// How large a reproduction is.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// Trials use consecutive seeds from this one.
    pub first_seed: u32,
    /// How many trials, if not the paper's number.
    pub trials: Option<u32>,
    /// Makes few and short trials, which show only that everything runs.
    pub quick: bool,
}

impl Scale {
    /// The seeds of an experiment that in full has `usual` trials.
    fn seeds(&self, usual: u32) -> Vec<u64> {
        let trials = self.trials.unwrap_or(self.size(usual, 2));
        (self.first_seed.into()..).take(trials as usize).collect()
    }

    fn size<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }
}

/// What a reproduction found. This is also its `findings.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Reproduction {
    version: u32,
    /// The paper's short name.
    pub paper: &'static str,
    /// How many trials each experiment had.
    pub trials: usize,
    /// The first of their seeds.
    pub first_seed: u32,
    /// Whether it was smaller than the paper's experiments, so that its verdicts do not count.
    pub reduced: bool,
    /// One for each claim that was tested.
    pub findings: Vec<Finding>,
    /// The program that made it.
    pub build: String,
    /// The HTML report.
    pub report: PathBuf,
}

/// One paper's experiments.
struct Subject {
    title: &'static str,
    citation: &'static str,
    /// The headings of the paper's method and of ours.
    methods: [&'static str; 2],
    trials: u32,
    study: fn(&Lab) -> anyhow::Result<Study>,
}

/// What experiments are run with.
struct Lab<'a> {
    catalog: &'a Catalog,
    workers: &'a Workers,
    scale: Scale,
    seeds: Vec<u64>,
}

/// What they yield.
struct Study {
    page: Page,
    findings: Vec<Finding>,
    /// `runs.csv`, with its header.
    rows: Vec<Vec<String>>,
}

impl Study {
    fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut study = Self { page: Page::new(""), findings: Vec::new(), rows: Vec::new() };
        study.record(header);
        study
    }

    fn record(&mut self, row: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(row.into_iter().map(|cell| cell.to_string()).collect());
    }
}

/// Runs the experiments of `paper`, and writes the report and its data into the new folder `out`.
pub fn reproduce(
    paper: Paper,
    scale: Scale,
    catalog: &Catalog,
    workers: &Workers,
    out: &Path,
) -> anyhow::Result<Reproduction> {
    claim_folder(out)?;

    let build = this_build()?;
    let subject = match paper {
        Paper::Iron => iron::SUBJECT,
        Paper::Ddnr => ddnr::SUBJECT,
        Paper::Commitments => commitments::SUBJECT,
    };
    let lab = Lab { catalog, workers, scale, seeds: scale.seeds(subject.trials) };
    let study = (subject.study)(&lab)?;
    let mut reproduction = Reproduction {
        version: VERSION,
        paper: paper.name(),
        trials: lab.seeds.len(),
        first_seed: scale.first_seed,
        reduced: scale.quick || lab.seeds.len() < subject.trials as usize,
        findings: study.findings,
        build,
        report: PathBuf::new(),
    };
    let mut page = front_page::compose(&subject, &reproduction);
    page.append(study.page);
    reproduction.report = page.save(out)?;

    let save_data = || {
        let mut table = csv::Writer::from_path(out.join("runs.csv"))?;
        study.rows.iter().try_for_each(|row| write_row(&mut table, row))?;
        table.flush()?;
        fs::write(out.join("findings.json"), serde_json::to_string_pretty(&reproduction)? + "\n")
    };
    save_data().with_context(|| cannot_write(out))?;
    Ok(reproduction)
}
