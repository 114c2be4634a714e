//! Sweeps: a scene run for every combination of some keys' values and every seed.
//!
//! Rows reach the disk in one fixed order, so `runs.csv` is the same file however many threads,
//! shards or restarts made it.
//!
//! ```
//! use giveway::experiment::Workers;
//! use giveway::experiment::sweep::{Design, Shard, Sweep};
//!
//! let scene = giveway::Catalog::built_in().scene("junction")?;
//! let design = Design {
//!     vary: vec!["infringement=0.1..0.3:0.1".into()],
//!     seeds: 2,
//!     ticks: Some(50),
//!     ..Design::default()
//! };
//! let out = tempfile::tempdir()?;
//! let sweep = Sweep::new(scene.clone(), scene, &design)?;
//! assert_eq!(sweep.run(out.path(), Shard::WHOLE, &Workers::new(None)?)?.done, 6);
//! # anyhow::Ok(())
//! ```

mod baseline;
mod factor;
mod folder;
mod merge;
mod page;
mod plan;
mod plots;
mod rows;
mod summary;
mod terminal;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use factor::Factor;
pub use merge::merge;
use plan::Plan;
pub use plan::Shard;

use super::workers::without_panic;
use super::{Workers, this_build, window_command};
use crate::formats::output::{number_cell, text_cell};
use crate::scene::Scene;
use baseline::Baseline;
use folder::{Finished, Folder, Manifest, spool, stalled};
use rows::encode;
use summary::Summary;

/// What a user asks of a sweep.
#[derive(Clone, Debug, Default)]
pub struct Design {
    /// Each as `KEY=A,B,C`, where a number may also be a range `FROM..TO:STEP`.
    pub vary: Vec<String>,
    /// How many seeds each setting has, counting up from the scene's.
    pub seeds: u64,
    /// The length of each run, if it is not to go to the scene's end.
    pub ticks: Option<u64>,
    /// Keep each run's metrics every so many ticks.
    pub every: Option<u64>,
    /// Each as `KEY=VALUE`: what the other values of varied keys are compared with.
    pub baseline: Vec<String>,
}

/// How far a sweep's folder has come.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// How many runs belong in it.
    pub runs: u64,
    /// How many it holds: fewer only after an interruption.
    pub done: u64,
    /// How many of those were there already.
    pub resumed: u64,
    /// Made once it holds a whole sweep.
    #[serde(flatten)]
    pub digest: Option<Digest>,
}

/// The summary of a whole sweep.
#[derive(Clone, Debug, Serialize)]
pub struct Digest {
    /// How many runs did not converge, in a world where runs can.
    pub unconverged: Option<u64>,
    /// The HTML report.
    pub report: PathBuf,
    /// The first means, as a table for the terminal.
    #[serde(skip)]
    pub(crate) table: String,
}

/// A sweep, checked and ready to run.
pub struct Sweep {
    original: Scene,
    scene: Scene,
    plan: Plan,
    baseline: Vec<String>,
}

impl Sweep {
    /// A sweep of `scene`, which was made from `original`, the scene as its name opens it.
    pub fn new(original: Scene, scene: Scene, design: &Design) -> anyhow::Result<Self> {
        let factors = design.vary.iter().map(|text| Factor::parse(text, &scene.settings));
        let plan = Plan {
            factors: factors.try_collect().context("--vary")?,
            build: this_build()?,
            first_seed: scene.seed,
            seeds: design.seeds,
            ticks: design.ticks,
            every: design.every,
            results: Vec::new(),
            metrics: scene.model.metrics().iter().map(|metric| metric.key.to_owned()).collect(),
            scene: scene.to_ron(),
        };
        if let Some(key) = plan.keys().duplicates().next() {
            bail!("--vary names `{key}` twice: put its values in one list");
        }
        if let Some(edit) =
            scene.edits.iter().find(|edit| edit.tick == 0 && plan.keys().contains(edit.key))
        {
            bail!(
                "`{}` is varied, but an edit at tick 0 would overwrite it: leave that out, or pass --no-edits",
                edit.key
            );
        }
        plan.check_size()?;
        let mut sweep = Self { original, scene, plan, baseline: design.baseline.clone() };
        let fields = sweep.start(0)?.report().fields;
        sweep.plan.results = scalar_fields(&fields).map(str::to_owned).collect();
        Ok(sweep)
    }

    /// Whether `key` is among the varied keys.
    pub(crate) fn varies(&self, key: &str) -> bool {
        self.plan.keys().contains(key)
    }

    /// Makes the runs of `shard` that the folder `out` lacks, and summarises a whole sweep.
    pub fn run(&self, out: &Path, shard: Shard, workers: &Workers) -> anyhow::Result<Outcome> {
        Baseline::parse(&self.baseline, &self.plan)?;
        let runs = shard.runs(&self.plan);
        // A value that the world refuses should be found now, not hours from now.
        let one_of_each = (0..runs)
            .map(|row| shard.run(row))
            .dedup_by(|a, b| self.plan.setting_of(*a) == self.plan.setting_of(*b));
        workers.map("(checking the settings)", &one_of_each.collect_vec(), |run| {
            self.start(*run).map(drop)
        })?;

        let mut folder =
            Folder::open(out, Manifest::new(&self.scene.name, &self.baseline, shard, &self.plan))?;
        let resumed = folder.done;
        workers.announce("", resumed, runs);
        // A run that waits for its turn holds one row, or a whole time series.
        let backlog = if self.plan.every.is_some() { 8 } else { 256 };
        workers.in_order(
            resumed..runs,
            backlog,
            |row| self.make(shard.run(row), out),
            |run| folder.append(run),
        )?;
        folder.finish()?;

        let is_whole = shard == Shard::WHOLE && folder.done == runs;
        let digest = is_whole.then(|| digest(out, &folder.manifest)).transpose()?;
        Ok(Outcome { runs, done: folder.done, resumed, digest })
    }

    fn scene_of(&self, run: u64) -> Scene {
        let mut scene = self.scene.clone();
        scene.seed = self.plan.seed_of(run);
        for (key, value) in self.plan.keys().zip(self.plan.values(self.plan.setting_of(run))) {
            scene.set(&format!("{key}={value}")).expect("a factor's values were checked");
        }
        scene
    }

    fn command(&self, run: u64) -> String {
        window_command(&self.scene_of(run), &self.original)
    }

    fn start(&self, run: u64) -> anyhow::Result<crate::sim::Simulation> {
        self.scene_of(run).start().with_context(|| format!("cannot start `{}`", self.command(run)))
    }

    fn make(&self, run: u64, out: &Path) -> anyhow::Result<Finished> {
        let plan = &self.plan;
        let values = plan.values(plan.setting_of(run)).map(|value| text_cell(value).into_owned());
        let identity = [run + 1, plan.seed_of(run)]
            .map(|number| number.to_string())
            .into_iter()
            .chain(values)
            .collect_vec();
        let mut series = spool(out);
        let simulate = || {
            let mut simulation = self.start(run)?;
            loop {
                let tick = simulation.tick();
                let ended = simulation.has_reached(plan.ticks);
                if plan.every.is_some_and(|every| ended || tick.is_multiple_of(every)) {
                    let sample =
                        [tick.to_string()].into_iter().chain(simulation.measure().map(number_cell));
                    series
                        .write_record(identity.iter().cloned().chain(sample))
                        .with_context(|| stalled(out))?;
                }
                if ended {
                    return Ok(simulation.report().fields);
                }
                simulation.step();
            }
        };
        let command = self.command(run);
        let fields =
            without_panic(simulate).with_context(|| format!("run {} (`{command}`)", run + 1))?;
        let results = plan.results.iter().map(|name| result_cell(fields.get(name)));
        Ok(Finished {
            row: encode(identity.into_iter().chain(results).chain([command])),
            series: series
                .into_inner()
                .map_err(|error| error.into_error())
                .with_context(|| stalled(out))?,
        })
    }
}

/// The fields of a result that fit in a cell, besides the seed.
fn scalar_fields(fields: &serde_json::Map<String, Value>) -> impl Iterator<Item = &str> {
    let scalars = fields
        .iter()
        .filter(|(name, value)| *name != "seed" && !value.is_array() && !value.is_object());
    scalars.map(|(name, _)| name.as_str())
}

pub(super) fn result_cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text_cell(text).into_owned(),
        Some(other) => other.to_string(),
    }
}

/// Writes the summary and the report of the whole sweep in `folder`.
fn digest(folder: &Path, manifest: &Manifest) -> anyhow::Result<Digest> {
    let baseline = Baseline::parse(&manifest.baseline, &manifest.plan)?;
    let baseline = baseline.as_ref();
    let summary = Summary::write(folder, &manifest.plan, baseline)?;
    let report = page::compose(folder, manifest, &summary, baseline)?.save(folder)?;
    Ok(Digest {
        unconverged: summary.unconverged,
        report,
        table: terminal::table(&manifest.plan, &summary),
    })
}
