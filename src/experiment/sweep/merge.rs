//! Joins a sweep's shards into the folder that one uninterrupted sweep would have made.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::baseline::Baseline;
use super::folder::{Finished, Folder, Manifest, Stored, spool, stalled};
use super::rows::encode;
use super::{Outcome, Shard, digest};

/// Merges the finished shards in `folders` into `out`, and summarises them. Without a
/// `baseline`, that of the shards is used.
pub fn merge(folders: &[PathBuf], out: &Path, baseline: &[String]) -> anyhow::Result<Outcome> {
    let (first, shards) = gather(folders, out)?;
    let baseline = if baseline.is_empty() { &first.baseline } else { baseline };
    let manifest = Manifest::new(&first.name, baseline, Shard::WHOLE, &first.plan);
    Baseline::parse(baseline, &manifest.plan)?;

    let mut readers = Vec::new();
    for (path, shard) in shards {
        let of_shard = Manifest::new(&first.name, &[], shard, &first.plan);
        let (done, total) = (Stored::open(path, &of_shard)?.count()?, shard.runs(&first.plan));
        ensure!(
            done == total,
            "{} holds {done} of the {total} runs of shard {shard}: run its command again to finish it",
            path.display()
        );
        readers.push(Stored::open(path, &of_shard)?);
    }

    let mut folder = Folder::open(out, manifest)?;
    let (resumed, runs) = (folder.done, first.plan.runs());
    for run in 0..runs {
        let mut series = spool(out);
        let reader = &mut readers[(run % first.shard.count) as usize];
        let row =
            reader.next(|values| series.write_record(values).with_context(|| stalled(out)))?;
        let row = encode(&row.context("a shard was changed during the merge")?);
        if run >= resumed {
            let series = series
                .into_inner()
                .map_err(|error| error.into_error())
                .with_context(|| stalled(out))?;
            folder.append(Finished { row, series })?;
        }
    }
    folder.finish()?;
    let digest = Some(digest(out, &folder.manifest)?);
    Ok(Outcome { runs, done: runs, resumed, digest })
}

/// The first manifest, and every shard of that sweep in order.
fn gather<'a>(
    folders: &'a [PathBuf],
    out: &Path,
) -> anyhow::Result<(Manifest, Vec<(&'a Path, Shard)>)> {
    // `merge runs/* --out runs/all` names its own output the second time.
    let real_out = out.canonicalize().ok();
    let is_out = |path: &Path| real_out.is_some() && path.canonicalize().ok() == real_out;
    let mut first: Option<(&Path, Manifest)> = None;
    let mut shards = Vec::new();
    for path in folders {
        let manifest = Manifest::read(path)?;
        if is_out(path) && folders.len() > 1 {
            ensure!(
                manifest.shard == Shard::WHOLE,
                "--out names the shard {}: name a new folder",
                path.display()
            );
            continue;
        }
        let (first_path, first) = first.get_or_insert_with(|| (path, manifest.clone()));
        let (this, that) = (path.display(), first_path.display());
        if let Some(difference) = first.plan.difference(&manifest.plan) {
            bail!("{this} is not part of the same sweep as {that}: it was made with {difference}");
        }
        ensure!(
            manifest.shard.count == first.shard.count,
            "{this} is shard {} but {that} is shard {}: merge shards of one split",
            manifest.shard,
            first.shard
        );
        shards.push((path.as_path(), manifest.shard));
    }
    let (_, first) = first.context("name the shards' folders")?;

    shards.sort_by_key(|(_, shard)| shard.number);
    if let Some(((one, shard), (other, _))) =
        shards.iter().tuple_windows().find(|((_, a), (_, b))| a == b)
    {
        bail!(
            "{} and {} both hold shard {shard}: name one of them",
            one.display(),
            other.display()
        );
    }
    let count = first.shard.count;
    let is_missing =
        |number: &u64| shards.binary_search_by_key(number, |(_, shard)| shard.number).is_err();
    let missing =
        (1..=count).filter(is_missing).take(20).map(|number| Shard { number, count }).join(", ");
    ensure!(
        missing.is_empty(),
        "only {} of the {count} shards were named: add the folders of {missing}",
        shards.len()
    );
    Ok((first, shards))
}
