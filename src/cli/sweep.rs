//! `giveway sweep`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, bail, ensure};

use super::Outcome;
use super::output::{note, print_result, progress};
use super::scene_args::SceneArgs;
use crate::Catalog;
use crate::experiment::Workers;
use crate::experiment::sweep::{self, Design, Shard, Sweep};
use crate::sim::Edit;
use crate::words::counted;

/// Run a scene over many settings and seeds, and report means with confidence intervals
///
/// After Ctrl-C, a kill or a full disk, the same command goes on where it stopped.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway sweep junction --vary infringement=0.1..0.9:0.1 --seeds 100 --out robustness
  giveway sweep junction --vary strategy=iron,base --baseline strategy=base --out duel
  giveway sweep junction --vary demand=0.25,0.5 --seeds 1000 --shard 3/8 --out shards/3")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A key and its values; numbers may be ranges, FROM..TO:STEP. Every combination is run
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// Run each combination on this many seeds, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// A new or empty folder, or one that holds part of this same sweep
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run each for exactly this many ticks [default: to the scene's end]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Also keep each run's metrics every N ticks, in series.csv
    #[arg(long, value_name = "N")]
    every: Option<NonZero<u64>>,
    /// Compare the other values of a varied key with this one, seed by seed
    #[arg(long, value_name = "KEY=VALUE")]
    baseline: Vec<String>,
    /// How many runs to make at once; it never changes the results [default: one for each core]
    #[arg(long, short, value_name = "J")]
    jobs: Option<NonZero<usize>>,
    /// Make only the I-th of N parts, for `giveway merge` to join; I counts from 1 or from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, catalog: &Catalog) -> anyhow::Result<Outcome> {
    let design = Design {
        vary: args.vary,
        seeds: args.seeds,
        ticks: args.ticks,
        every: args.every.map(NonZero::get),
        baseline: args.baseline,
    };
    let scene = args.scene.open(catalog)?;
    let sweep = Sweep::new(catalog.scene(&args.scene.scene)?, scene.clone(), &design)?;
    for (key, _) in args.scene.settings.iter().filter_map(|setting| setting.split_once('=')) {
        if sweep.varies(key.trim()) {
            bail!("`{key}` is given to both --set and --vary: keep one");
        }
    }

    for Edit { tick, key, value } in scene.edits.iter().filter(|edit| sweep.varies(edit.key)) {
        note(format_args!(
            "`{key}` is varied only until tick {tick}, when an edit makes it {value} in every run."
        ));
    }
    let bar = progress("runs", Some(0));
    let workers = Workers::new(args.jobs)?.showing(bar.clone());
    let (stop, interrupted_bar) = (workers.stop_flag(), bar.clone());
    let interrupt = move || {
        if stop.swap(true, Ordering::Relaxed) {
            std::process::exit(2);
        }
        interrupted_bar.suspend(|| {
            note("Finishing the runs in hand. Press Ctrl-C again to leave them for next time.")
        });
    };
    ctrlc::set_handler(interrupt).context("cannot listen for Ctrl-C")?;
    let outcome = sweep.run(&args.out, args.shard.unwrap_or(Shard::WHOLE), &workers);
    bar.finish_and_clear();
    print(&outcome?, &args.out, args.json)
}

/// Says how a sweep or a merge ended.
pub fn print(outcome: &sweep::Outcome, out: &Path, json: bool) -> anyhow::Result<Outcome> {
    let sweep::Outcome { runs, done, resumed, digest } = outcome;
    ensure!(
        done == runs,
        "interrupted with {done} of {runs} runs saved: run the same command to go on"
    );
    let earlier =
        if *resumed > 0 { format!(" ({resumed} were there already)") } else { String::new() };
    let rest = match digest {
        Some(digest) => format!("\n{}\n\nReport: {}", digest.table, digest.report.display()),
        None => "This is one shard: join them all with `giveway merge`.".to_owned(),
    };
    let runs = counted(*runs, "run");
    print_result(
        json,
        outcome,
        format_args!("{runs} in {}{earlier}\n{rest}", out.join("runs.csv").display()),
    )?;
    Ok(Outcome::Done)
}
