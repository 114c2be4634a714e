//! `giveway run`

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, ensure};

use super::Outcome;
use super::output::{note, print_result, progress};
use super::scene_args::SceneArgs;
use crate::Catalog;
use crate::formats::output::{cannot_write, claim_folder, number_cell};
use crate::scene::Scene;
use crate::sim::Simulation;

/// Run a scene without a window, and print the result
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway run junction --set strategy=iron --seed 7
  giveway run junction --ticks 5000 --out results --json")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Run exactly this many ticks [default: to the scene's end]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Write the metrics over time, the result and the scene into this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// With --out, write a row of metrics every N ticks
    #[arg(long, value_name = "N", default_value_t = 1, requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Says why there is no window, and runs the scene to its end in the terminal.
pub fn instead_of_window(
    scene: SceneArgs,
    catalog: &Catalog,
    reason: &str,
) -> anyhow::Result<Outcome> {
    scene.open(catalog)?;
    note(format_args!(
        "No window can be opened: {reason}.\nRunning the scene in the terminal instead.\n"
    ));
    run(Args { scene, ticks: None, out: None, every: 1, json: false }, catalog)
}

pub fn run(args: Args, catalog: &Catalog) -> anyhow::Result<Outcome> {
    let scene = args.scene.open(catalog)?;
    let mut simulation = scene.start()?;
    let mut folder =
        args.out.as_deref().map(|path| Folder::create(path, &simulation)).transpose()?;

    // With nothing being written, Ctrl-C may simply end the process.
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    if folder.is_some() {
        ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
    }

    let bar = progress("ticks", args.ticks);
    loop {
        let tick = simulation.tick();
        if tick == scene.tick
            && scene.state_hash.as_ref().is_some_and(|saved| *saved != simulation.state_hash())
        {
            note(format_args!(
                "At tick {tick} this run differs from the one saved: its settings, or Giveway, have changed since."
            ));
        }
        let ended = INTERRUPTED.load(Relaxed) || simulation.has_reached(args.ticks);
        if let Some(folder) = folder.as_mut().filter(|_| ended || tick % args.every == 0) {
            folder.add_row(&simulation)?;
        }
        if ended {
            break;
        }
        if tick % 1024 == 0 {
            bar.set_position(tick);
        }
        simulation.step();
    }
    let report = simulation.report();
    bar.finish_and_clear();

    if let Some(folder) = folder {
        let path = folder.path;
        folder
            .finish(scene.clone(), &simulation, &report.fields)
            .with_context(|| cannot_write(path))?;
        ensure!(
            !INTERRUPTED.load(Relaxed),
            "interrupted; {} holds the run up to tick {}",
            path.display(),
            simulation.tick()
        );
    }
    let (seed, ticks, hash) = (scene.seed, simulation.tick(), simulation.state_hash());
    let heading = format!("{}, seed {seed}, {ticks} ticks, state {hash}", scene.name);
    print_result(args.json, &report.fields, format_args!("{heading}\n{}", report.summary))?;
    Ok(Outcome::Done)
}

/// The folder of `--out`. Rows are streamed, so a long run needs no more memory than a short one.
struct Folder<'a> {
    path: &'a Path,
    metrics: csv::Writer<File>,
}

impl<'a> Folder<'a> {
    fn create(path: &'a Path, simulation: &Simulation) -> anyhow::Result<Self> {
        claim_folder(path)?;
        let mut metrics =
            csv::Writer::from_path(path.join("metrics.csv")).with_context(|| cannot_write(path))?;
        let keys = simulation.model().metrics().iter().map(|metric| metric.key);
        metrics.write_record(std::iter::once("tick").chain(keys))?;
        Ok(Self { path, metrics })
    }

    fn add_row(&mut self, simulation: &Simulation) -> anyhow::Result<()> {
        let row = std::iter::once(simulation.tick().to_string())
            .chain(simulation.measure().map(number_cell));
        self.metrics.write_record(row).with_context(|| cannot_write(self.path))
    }

    fn finish(
        mut self,
        mut scene: Scene,
        simulation: &Simulation,
        result: &impl serde::Serialize,
    ) -> anyhow::Result<()> {
        self.metrics.flush()?;
        (scene.tick, scene.state_hash) = (simulation.tick(), Some(simulation.state_hash()));
        fs::write(self.path.join("scene.ron"), scene.to_ron())?;
        fs::write(self.path.join("result.json"), serde_json::to_string_pretty(result)? + "\n")?;
        simulation.model().save(simulation.world(), self.path)
    }
}
