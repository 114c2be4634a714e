//! Start-up, seeking, recording and the window. With `-- full`, the window after ten million ticks
//! in every world.
//!
//! The window is timed only where there is a display: `xvfb-run -s "-screen 0 1280x720x24"` gives one.

mod common;

use std::process::Command;

use giveway::Catalog;
use giveway::sim::{Stream, Timeline};
use giveway::worlds::junction::Tally;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::{median, timed};

fn main() -> anyhow::Result<()> {
    let start_up =
        (0..20).map(|_| Ok(giveway("run junction --ticks 0 --set verdict=false --json")?.0));
    let start_up: anyhow::Result<_> = start_up.collect();
    println!("Start-up, median of 20: {:.1} ms", 1e3 * median(start_up?));
    for ticks in [50_000, 500_000] {
        seeks(ticks)?;
    }

    println!("\n{:44}{:>10}", "Recording 10 s at 1280x720, whole command", "frames/s");
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(&folder)?;
    for scene in ["junction", "highway", "market"] {
        let filmed = giveway(&format!("record {scene} --seconds 10 --json --out {scene}.mp4"));
        let rate =
            filmed.ok().and_then(|(seconds, result)| Some(result["frames"].as_f64()? / seconds));
        println!("{scene:44}{:>10}", figure(rate));
    }

    println!("\n{:44}{:>10}{:>10}", "The window at 1280x720", "frames/s", "peak MB");
    for scene in Catalog::built_in().names() {
        window(scene, &format!("{scene} --at 200"));
    }
    window("50 by 50 junctions, 10,000 cars", &crowded_city()?);
    let is_full = std::env::args().any(|argument| argument == "full");
    for scene in ["junction", "market", "highway"].iter().take(if is_full { 3 } else { 1 }) {
        window(&format!("{scene}, after ten million ticks"), &format!("{scene} --at 10000000"));
    }
    Ok(())
}

fn seeks(ticks: u64) -> anyhow::Result<()> {
    let mut timeline = Timeline::new(Catalog::built_in().scene("junction")?.start()?);
    timeline.seek(ticks);
    let mut random = Stream::seed_from_u64(ticks);
    let seek = |_| 1e3 * timed(|| timeline.seek(random.random_range(0..=ticks))).0;
    let times: Vec<f64> = (0..500).map(seek).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    println!(
        "500 seeks within {ticks} junction ticks: median {:.1} ms, worst {worst:.1} ms",
        median(times)
    );
    Ok(())
}

/// The arguments that open a city at the first tick at which it holds 10,000 cars.
fn crowded_city() -> anyhow::Result<String> {
    let settings = ["columns=50", "rows=50", "demand=0.5", "audit=false", "verdict=false"];
    let mut scene = Catalog::built_in().scene("city")?;
    settings.iter().try_for_each(|setting| scene.set(setting))?;
    let mut simulation = scene.start()?;
    while simulation.world().resource::<Tally>().cars() < 10_000 {
        anyhow::ensure!(!simulation.finished(), "the city never held 10,000 cars");
        simulation.step();
    }
    Ok(format!("city --set {} --at {}", settings.iter().join(" --set "), simulation.tick()))
}

fn window(name: &str, arguments: &str) {
    let result = giveway(&format!("{arguments} --measure-frames 3")).unwrap_or_default().1;
    let [rate, memory] =
        ["frames_per_second", "peak_megabytes"].map(|key| figure(result[key].as_f64()));
    println!("{name:44}{rate:>10}{memory:>10}");
}

/// The seconds that a command took, and the JSON it printed.
fn giveway(arguments: &str) -> anyhow::Result<(f64, Value)> {
    let (seconds, output) =
        timed(|| Command::new(env!("CARGO_BIN_EXE_giveway")).args(arguments.split(' ')).output());
    Ok((seconds, serde_json::from_slice(&output?.stdout)?))
}

fn figure(value: Option<f64>) -> String {
    value.map_or("none".to_owned(), |value| format!("{value:.0}"))
}
