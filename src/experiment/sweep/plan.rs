//! Which runs a sweep makes, and in what order.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Factor;

/// The most combinations of values in a sweep.
pub const MAX_SETTINGS: usize = 1_000_000;
/// The most runs in a sweep.
pub const MAX_RUNS: u64 = 100_000_000;

/// All that decides a sweep's rows.
///
/// Runs are numbered from 0 here and from 1 in files. The seed changes fastest, then the last
/// factor. A *setting* is one combination of the factors' values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The program that makes the runs.
    pub build: String,
    /// The varied keys.
    pub factors: Vec<Factor>,
    /// The first seed of each setting.
    pub first_seed: u64,
    /// How many seeds each setting has.
    pub seeds: u64,
    /// The length of each run, if it does not go to the scene's end.
    pub ticks: Option<u64>,
    /// The ticks between rows of the time series, if they are kept.
    pub every: Option<u64>,
    /// The scalar fields of a run's result.
    pub results: Vec<String>,
    /// The metrics of the time series.
    pub metrics: Vec<String>,
    /// The scene before any key is varied, as RON.
    pub scene: String,
}

impl Plan {
    pub(super) fn check_size(&self) -> anyhow::Result<()> {
        let settings: f64 = self.factors.iter().map(|factor| factor.values.len() as f64).product();
        let runs = settings * self.seeds as f64;
        ensure!(
            runs > 0.0 && self.every != Some(0),
            "a sweep needs at least one run, and ticks between its samples"
        );
        ensure!(
            settings <= MAX_SETTINGS as f64,
            "that is {settings} combinations of values, and a sweep may have {MAX_SETTINGS}: vary less"
        );
        ensure!(
            runs <= MAX_RUNS as f64,
            "that is {runs} runs, and a sweep may have {MAX_RUNS}: split it by --seed"
        );
        ensure!(
            self.first_seed.checked_add(self.seeds - 1).is_some(),
            "the seeds would pass {}: start from a lower --seed",
            u64::MAX
        );
        Ok(())
    }

    /// How many settings there are.
    pub fn settings(&self) -> usize {
        self.factors.iter().map(|factor| factor.values.len()).product()
    }

    /// How many runs there are.
    pub fn runs(&self) -> u64 {
        self.settings() as u64 * self.seeds
    }

    pub(super) fn setting_of(&self, run: u64) -> usize {
        (run / self.seeds) as usize
    }

    pub(super) fn seed_of(&self, run: u64) -> u64 {
        self.first_seed + run % self.seeds
    }

    /// For each factor, the place of its value in `setting`.
    pub(super) fn levels(&self, mut setting: usize) -> Vec<usize> {
        let mut levels = vec![0; self.factors.len()];
        for (level, factor) in levels.iter_mut().zip(&self.factors).rev() {
            *level = setting % factor.values.len();
            setting /= factor.values.len();
        }
        levels
    }

    /// The inverse of [`Self::levels`].
    pub(super) fn setting_at(&self, levels: &[usize]) -> usize {
        let places = self.factors.iter().zip(levels);
        places.fold(0, |setting, (factor, level)| setting * factor.values.len() + level)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.factors.iter().map(|factor| &*factor.key)
    }

    pub(super) fn values(&self, setting: usize) -> impl Iterator<Item = &str> {
        let places = self.factors.iter().zip(self.levels(setting));
        places.map(|(factor, level)| &*factor.values[level])
    }

    /// The column of `runs.csv` where the results begin, after `run`, `seed` and the keys.
    pub(super) fn first_result(&self) -> usize {
        2 + self.factors.len()
    }

    /// The column of `runs.csv` that holds the result `field`.
    pub(super) fn column_of(&self, field: &str) -> Option<usize> {
        Some(self.first_result() + self.results.iter().position(|known| known == field)?)
    }

    pub(super) fn runs_header(&self) -> Vec<String> {
        self.header(self.results.iter().map(String::as_str).chain(["command"]))
    }

    pub(super) fn series_header(&self) -> Vec<String> {
        self.header(["tick"].into_iter().chain(self.metrics.iter().map(String::as_str)))
    }

    /// No two columns share a name, even where a result is named like a varied key.
    fn header<'a>(&self, results: impl Iterator<Item = &'a str>) -> Vec<String> {
        let mut header =
            ["run", "seed"].into_iter().chain(self.keys()).map(str::to_owned).collect_vec();
        for name in results {
            let taken = header.iter().any(|known| known == name);
            header.push(if taken { format!("{name}_result") } else { name.to_owned() });
        }
        header
    }

    /// The first way in which `other` differs, as the end of a sentence.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let changed =
            || self.scene.lines().zip(other.scene.lines()).find(|(ours, theirs)| ours != theirs);
        Some(if self.build != other.build {
            format!("another build ({}, not {})", other.build, self.build)
        } else if self.factors != other.factors {
            "other --vary keys or values, or another order of them".to_owned()
        } else if (self.first_seed, self.seeds) != (other.first_seed, other.seeds) {
            format!("--seeds {} from --seed {}", other.seeds, other.first_seed)
        } else if (self.ticks, self.every) != (other.ticks, other.every) {
            "another --ticks or --every".to_owned()
        } else if let Some((_, line)) = changed() {
            format!("another scene, which has `{}`", line.trim().trim_end_matches(','))
        } else if self != other {
            "another scene".to_owned()
        } else {
            return None;
        })
    }
}

/// One of `count` equal parts of a sweep. Runs are dealt out in turn, so that slow settings are
/// shared evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// From 1 to `count`.
    pub(super) number: u64,
    pub(super) count: u64,
}

impl Shard {
    /// The whole sweep.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of the runs of `plan` it has.
    pub(super) fn runs(self, plan: &Plan) -> u64 {
        plan.runs().saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The run that is its row number `row`, from 0.
    pub(super) fn run(self, row: u64) -> u64 {
        row * self.count + self.number - 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    /// `0/N` is `N/N`, so job arrays may count from 0 or from 1.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let valid =
            numbers.filter(|&(number, count)| number <= count && (1..=MAX_RUNS).contains(&count));
        let (number, count) = valid.context("write I/N with I from 1 to N, as in 3/8")?;
        Ok(Self { number: if number == 0 { count } else { number }, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
