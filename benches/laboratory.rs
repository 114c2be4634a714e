//! Start-up, seeking, recording and the window. With `-- full`, the window after ten million ticks
//! in every world.
//!
//! The window is timed only where there is a display: `xvfb-run -s "-screen 0 1280x720x24"` gives one.

mod common;

use anyhow::{Context, Result};
use giveway::Catalog;
use giveway::sim::{Stream, Timeline};
use giveway::worlds::junction::Tally;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::{
    Folder, GIVEWAY, figure, is_asked, measure, median, median_seconds, scene, succeed, timed,
};

fn main() -> Result<()> {
    let start_up = median_seconds(20, "run junction --ticks 0 --set verdict=false --json")?;
    println!("Start-up, median of 20: {:.1} ms", 1e3 * start_up);
    for ticks in [50_000, 500_000] {
        seeks(ticks)?;
    }
    if !cfg!(feature = "gui") {
        return Ok(());
    }

    println!("\n{:44}{:>10}", "Recording 10 s at 1280x720, whole command", "frames/s");
    let folder = Folder::new();
    for scene in ["junction", "highway", "market"] {
        let line = format!("record {scene} --seconds 10 --json --out {scene}.mp4");
        let run = measure(&mut folder.giveway(&line))?;
        println!("{scene:44}{:>10.0}", number(&run.stdout, "frames")? / run.seconds);
    }

    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        println!("\nThe window is not timed, as there is no display.");
        return Ok(());
    }
    println!("\n{:44}{:>10}{:>10}", "The window at 1280x720", "frames/s", "peak MB");
    for scene in Catalog::built_in().names() {
        window(scene, &format!("{scene} --at 200"))?;
    }
    window("50 by 50 junctions, 10,000 cars", &crowded_city()?)?;
    for scene in ["junction", "market", "highway"].iter().take(if is_asked("full") { 3 } else { 1 })
    {
        window(&format!("{scene}, after ten million ticks"), &format!("{scene} --at 10000000"))?;
    }
    Ok(())
}

fn seeks(ticks: u64) -> Result<()> {
    let mut timeline = Timeline::new(scene("junction", 1, &[]).start()?);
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
fn crowded_city() -> Result<String> {
    let settings = ["columns=50", "rows=50", "demand=0.5", "audit=false", "verdict=false"];
    let mut simulation = scene("city", 1, &settings).start()?;
    while simulation.world().resource::<Tally>().cars() < 10_000 {
        anyhow::ensure!(!simulation.finished(), "the city never held 10,000 cars");
        simulation.step();
    }
    Ok(format!(
        "city --seed 1 --set {} --at {}",
        settings.iter().join(" --set "),
        simulation.tick()
    ))
}

fn window(name: &str, line: &str) -> Result<()> {
    let folder = Folder::new();
    // The window measures itself, since watching it would take a core from the rasteriser.
    let printed = succeed(&mut folder.command(GIVEWAY, &format!("{line} --measure-frames 5")));
    let (rate, peak) = (number(&printed, "frames_per_second")?, number(&printed, "peak_megabytes"));
    println!("{name:44}{rate:>10.0}{:>10}", figure(peak.ok(), 0));
    Ok(())
}

/// A field of the JSON that a command printed.
fn number(printed: &str, key: &str) -> Result<f64> {
    let json = serde_json::from_str::<Value>(printed).ok();
    json.and_then(|json| json[key].as_f64()).with_context(|| format!("no `{key}` in: {printed}"))
}
