//! A sweep's folder: claimed, locked, repaired after a crash, and appended to.
//!
//! The rows themselves say how far the sweep has come, so there is no second record that a
//! crash could leave out of step with them.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use csv::StringRecord;
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::rows::{Rows, encode};
use super::{Plan, Shard};
use crate::formats::output::{cannot_write, make_folder, replace};

/// The version of the folder's format that this release writes.
const VERSION: u64 = 1;
const MANIFEST: &str = "sweep.json";
pub(super) const RUNS: &str = "runs.csv";
pub(super) const SERIES: &str = "series.csv";

/// The contents of `sweep.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u64,
    /// The scene's name or path. Like `baseline`, it does not change the results.
    pub name: String,
    pub baseline: Vec<String>,
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
}

impl Manifest {
    pub fn new(name: &str, baseline: &[String], shard: Shard, plan: &Plan) -> Self {
        Self {
            version: VERSION,
            name: name.to_owned(),
            baseline: baseline.to_vec(),
            shard,
            plan: plan.clone(),
        }
    }

    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join(MANIFEST);
        let json = fs::read(&path).with_context(|| {
            format!("{} is not a sweep's folder: cannot read its {MANIFEST}", folder.display())
        })?;
        Self::parse(&json, &path)
    }

    fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    fn parse(json: &[u8], path: &Path) -> anyhow::Result<Self> {
        let damaged = || format!("{} is damaged, or not Giveway's", path.display());
        let json: serde_json::Value = serde_json::from_slice(json).with_context(damaged)?;
        let version = json["version"].as_u64().with_context(damaged)?;
        ensure!(
            version == VERSION,
            "{}: this release reads sweeps of version {VERSION}, not {version}",
            path.display()
        );
        let manifest: Self = serde_json::from_value(json).with_context(damaged)?;
        manifest.plan.check_size().with_context(damaged)?;
        Ok(manifest)
    }
}

/// Reads the runs that a folder holds in full, in order.
pub(super) struct Stored {
    runs: Rows,
    series: Option<Rows>,
    shard: Shard,
    total: u64,
    /// The columns of a run's length in `runs.csv`, and of the tick in `series.csv`.
    tick_columns: (usize, usize),
    /// How many runs have been read, and where they end in each file.
    done: u64,
    ends: (u64, u64),
}

impl Stored {
    pub fn open(folder: &Path, Manifest { plan, shard, .. }: &Manifest) -> anyhow::Result<Self> {
        let runs = Rows::open(&folder.join(RUNS), &plan.runs_header())?;
        // Without its series every run would count as unfinished, and be thrown away.
        let has_rows = || folder.join(RUNS).metadata().is_ok_and(|file| file.len() > runs.end);
        ensure!(
            plan.every.is_none() || folder.join(SERIES).exists() || !has_rows(),
            "{} is missing: put it back, unpacked, or name a new folder",
            folder.join(SERIES).display()
        );
        let series = plan
            .every
            .map(|_| Rows::open(&folder.join(SERIES), &plan.series_header()))
            .transpose()?;
        Ok(Self {
            ends: (runs.end, series.as_ref().map_or(0, |series| series.end)),
            runs,
            series,
            shard: *shard,
            total: shard.runs(plan),
            tick_columns: (
                plan.column_of("ticks").context("every run has a length")?,
                plan.first_result(),
            ),
            done: 0,
        })
    }

    /// The next run's row, after `sample` has seen each row of its time series.
    pub fn next(
        &mut self,
        mut sample: impl FnMut(&StringRecord) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<StringRecord>> {
        let run = self.shard.run(self.done);
        let Some(row) = self.runs.next_of(run)? else {
            return Ok(None);
        };
        ensure!(self.done < self.total, self.runs.altered(&row));
        if let Some(series) = &mut self.series {
            // A series ends on its run's last tick. After a power cut it may be the shorter file.
            loop {
                let Some(values) = series.next_of(run)? else {
                    return Ok(None);
                };
                sample(&values)?;
                if values[self.tick_columns.1] == row[self.tick_columns.0] {
                    break;
                }
            }
            self.ends.1 = series.end;
        }
        self.ends.0 = self.runs.end;
        self.done += 1;
        Ok(Some(row))
    }

    /// Reads to the end, and counts the runs.
    pub fn count(&mut self) -> anyhow::Result<u64> {
        while self.next(|_| Ok(()))?.is_some() {}
        Ok(self.done)
    }
}

/// A run on its way to the folder.
pub(super) struct Finished {
    pub row: Vec<u8>,
    pub series: SpooledTempFile,
}

/// Holds a run's time series until its turn comes, on disk if it is long.
pub(super) fn spool(folder: &Path) -> csv::Writer<SpooledTempFile> {
    csv::Writer::from_writer(tempfile::spooled_tempfile_in(1 << 20, folder))
}

/// A folder that this process alone is writing to.
pub(super) struct Folder {
    path: PathBuf,
    _lock: File,
    runs: File,
    series: Option<File>,
    /// With the baseline asked for or, if none was, the one it was given before.
    pub manifest: Manifest,
    /// Whether that differs from the one on the disk.
    has_new_baseline: bool,
    /// How many runs it holds.
    pub done: u64,
}

impl Folder {
    /// Makes the folder, or takes up the same sweep where it stopped.
    pub fn open(path: &Path, mut manifest: Manifest) -> anyhow::Result<Self> {
        let (lock, earlier_baseline) = claim(path, &manifest)?;
        let has_new_baseline =
            !manifest.baseline.is_empty() && manifest.baseline != earlier_baseline;
        if !has_new_baseline {
            manifest.baseline = earlier_baseline;
        }
        let mut stored = Stored::open(path, &manifest)?;
        let done = stored.count()?;
        let cut_back = |name, end, header: Vec<String>| {
            let mut file = open_untouched(&path.join(name))?;
            if file.metadata()?.len() > end {
                file.set_len(end)?;
            }
            if file.seek(io::SeekFrom::End(0))? == 0 {
                file.write_all(&encode(header))?;
            }
            io::Result::Ok(file)
        };
        let plan = &manifest.plan;
        let runs =
            cut_back(RUNS, stored.ends.0, plan.runs_header()).with_context(|| stalled(path))?;
        let series = plan.every.map(|_| cut_back(SERIES, stored.ends.1, plan.series_header()));
        let series = series.transpose().with_context(|| stalled(path))?;
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
            runs,
            series,
            manifest,
            has_new_baseline,
            done,
        })
    }

    /// Hands a run to the operating system at once, so that a kill cannot lose it.
    pub fn append(&mut self, mut run: Finished) -> anyhow::Result<()> {
        let mut write = || {
            if let Some(series) = &mut self.series {
                run.series.rewind()?;
                io::copy(&mut run.series, series)?;
            }
            self.runs.write_all(&run.row)
        };
        write().with_context(|| stalled(&self.path))?;
        self.done += 1;
        Ok(())
    }

    /// Waits for the disk, since a network file system may only now say that it is full, and records a new baseline.
    pub fn finish(&self) -> anyhow::Result<()> {
        let mut files = self.series.iter().chain([&self.runs]);
        files.try_for_each(File::sync_data).with_context(|| stalled(&self.path))?;
        if self.has_new_baseline {
            let json = self.manifest.to_json()?;
            replace(&self.path.join(MANIFEST), |file| Ok(file.write_all(json.as_bytes())?))?;
        }
        Ok(())
    }
}

/// Locks the folder's manifest, writes it if the folder is new, and checks it if not. Gives the
/// lock, and the baseline on the disk.
fn claim(folder: &Path, wanted: &Manifest) -> anyhow::Result<(File, Vec<String>)> {
    let (path, shown) = (folder.join(MANIFEST), folder.display());
    ensure!(
        make_folder(folder)? || path.exists(),
        "{shown} holds files that are not a sweep's: name a new or empty folder"
    );

    let mut file = open_untouched(&path).with_context(|| cannot_write(folder))?;
    // Some cluster file systems have no locks, which is no reason to refuse them.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!(
            "another sweep is writing to {shown}: wait for it, or name another folder (each shard needs its own)"
        );
    }
    let mut found = Vec::new();
    file.read_to_end(&mut found).with_context(|| format!("cannot read {}", path.display()))?;
    let json = wanted.to_json()?;
    // The folder is new, or a crash came before its first row.
    if let Some(rest) =
        json.as_bytes().strip_prefix(&*found).filter(|_| !folder.join(RUNS).exists())
    {
        let written = file
            .write_all(rest)
            .and_then(|()| fs::write(folder.join("scene.ron"), &wanted.plan.scene));
        written.and_then(|()| file.sync_data()).with_context(|| stalled(folder))?;
        return Ok((file, wanted.baseline.clone()));
    }
    let found = Manifest::parse(&found, &path)?;
    if let Some(difference) = wanted.plan.difference(&found.plan) {
        bail!(
            "{shown} holds a different sweep, made with {difference}. It was left as it is: name a new folder"
        );
    }
    ensure!(
        found.shard == wanted.shard,
        "{shown} holds shard {} of this sweep, not {}: give each shard its own folder",
        found.shard,
        wanted.shard
    );
    Ok((file, found.baseline))
}

fn open_untouched(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

pub(super) fn stalled(folder: &Path) -> String {
    format!(
        "{} (finished runs are safe: make room, then run the same command to go on)",
        cannot_write(folder)
    )
}
