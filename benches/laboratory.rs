//! Start-up, seeking, recording and the window, in every scene.
//!
//! The window is timed only where there is a display: `xvfb-run -s "-screen 0 1280x720x24"` gives one.

mod common;

use std::process::Command;

use giveway::Catalog;
use giveway::sim::Timeline;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::{median, timed};

fn main() -> anyhow::Result<()> {
    let start_up = (0..20).map(|_| {
        giveway(&[
            "run",
            "junction",
            "--ticks",
            "0",
            "--set",
            "verdict=false",
            "--json",
        ])
        .map(|it| it.0)
    });
    println!(
        "Start-up, median of 20: {:.1} ms",
        1e3 * median(start_up.collect::<Result<_, _>>()?)
    );
    for ticks in [50_000, 500_000] {
        seeks(ticks)?;
    }

    println!(
        "\n{:14}{:>22}{:>20}",
        "frames a second", "recording 720p", "window 720p"
    );
    let folder = tempfile::tempdir()?;
    let video = folder.path().join("film.mp4").display().to_string();
    for scene in Catalog::built_in().names() {
        let recording = giveway(&[
            "record",
            scene,
            "--seconds",
            "10",
            "--force",
            "--json",
            "--out",
            &video,
        ]);
        let recording =
            recording.map(|(seconds, result)| result["frames"].as_f64().unwrap_or(0.0) / seconds);
        println!(
            "{scene:15}{:>22}{:>20}",
            figure(recording),
            figure(window(scene, 200))
        );
    }
    println!(
        "junction, after ten million ticks{:>24}",
        figure(window("junction", 10_000_000))
    );
    Ok(())
}

fn seeks(ticks: u64) -> anyhow::Result<()> {
    let mut timeline = Timeline::new(Catalog::built_in().scene("junction")?.start()?);
    timeline.seek(ticks);
    let mut random = giveway::sim::Stream::seed_from_u64(ticks);
    let mut seek = |_| 1e3 * timed(|| timeline.seek(random.random_range(0..=ticks))).0;
    let times: Vec<f64> = (0..500).map(&mut seek).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    println!(
        "500 seeks within {ticks} junction ticks: median {:.1} ms, worst {worst:.1} ms",
        median(times)
    );
    Ok(())
}

fn window(scene: &str, tick: u64) -> anyhow::Result<f64> {
    let (_, result) = giveway(&[scene, "--at", &tick.to_string(), "--measure-frames", "4"])?;
    Ok(result["frames_per_second"].as_f64().unwrap_or(0.0))
}

/// The seconds that a command took, and the JSON it printed.
fn giveway(args: &[&str]) -> anyhow::Result<(f64, Value)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_giveway"));
    let (seconds, output) = timed(|| command.args(args).output());
    Ok((seconds, serde_json::from_slice(&output?.stdout)?))
}

fn figure(rate: anyhow::Result<f64>) -> String {
    rate.map_or("not available".to_owned(), |rate| format!("{rate:.0}"))
}
