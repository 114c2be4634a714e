//! Ticks a second, proofs, and the cost of a car as the map grows.

mod common;

use std::time::Instant;

use giveway::worlds::junction::Tally;
use itertools::Itertools;

use crate::common::{median_seconds, scene};

const FROM_LEFT: &str = "left(car-heading-right)";
const FROM_RIGHT: &str = "right(car-heading-left)";
const AHEAD: &str = "front(car-same-heading)";
const RING: &str = "left(car-heading-left) & front(car-heading-left)";
const EXIT: &str = "front(car-heading-right) & right(car-heading-right)";
const QUEUE: &str = "front(car-heading-left) & right(car-heading-left)";

fn main() -> anyhow::Result<()> {
    println!("`giveway run junction --ticks 500000`, without verdicts");
    for setting in ["strategy=iron", "strategy=base", "strategy=cover", "audit=false"] {
        let run = format!("run junction --ticks 500000 --set verdict=false --set {setting}");
        let seconds = median_seconds(3, &run)?;
        println!("  {setting:24}{:>10.0} ticks/s", 500_000.0 / seconds);
    }

    println!("\n`giveway run SCENE`, with audits, verdict and explanations");
    for scene in ["junction", "t-junction", "city", "emergency", "lights"] {
        println!("  {scene:24}{:>10.2} s", median_seconds(3, &format!("run {scene}"))?);
    }

    println!("\n`giveway verify junction`, with what fails without each norm");
    for (name, system) in [
        ("four norms, proved", &[FROM_LEFT, AHEAD, RING, EXIT][..]),
        ("Table III, proved", &[FROM_LEFT, AHEAD, RING, EXIT, QUEUE]),
        ("deadlock", &[FROM_RIGHT, AHEAD, RING, EXIT]),
        ("collision", &[FROM_LEFT, AHEAD, EXIT]),
        ("collision after a stall", &[FROM_LEFT, AHEAD, RING]),
    ] {
        let seconds = median_seconds(3, &format!("verify junction --norm '{}'", norms(system)))?;
        println!("  {name:24}{seconds:>10.2} s");
    }

    println!("\nA grid of the paper's junction, under IRON");
    for side in [1, 3, 10, 30] {
        let (cars, nanoseconds) = cost_of_a_car(side)?;
        let size = format!("{side}x{side}, {cars:.0} cars");
        println!("  {size:24}{nanoseconds:>10.0} ns a car and tick");
    }
    Ok(())
}

fn norms(preconditions: &[&str]) -> String {
    preconditions.iter().map(|it| format!("{it} -> prh(go)")).join(";")
}

/// The mean number of cars, and the time for each, once the grid has filled.
fn cost_of_a_car(side: u64) -> anyhow::Result<(f64, f64)> {
    let (columns, rows) = (format!("columns={side}"), format!("rows={side}"));
    let settings = [&columns, &rows, "strategy=iron", "verdict=false"];
    let mut simulation = scene("junction", 1, &settings).start()?;
    simulation.run_to(3_000);
    let car_ticks =
        |simulation: &giveway::sim::Simulation| simulation.world().resource::<Tally>().car_ticks;
    let (before, start) = (car_ticks(&simulation), Instant::now());
    while car_ticks(&simulation) < before + 10_000_000 {
        simulation.step();
    }
    let (seconds, cars) = (start.elapsed().as_secs_f64(), (car_ticks(&simulation) - before) as f64);
    Ok((cars / (simulation.tick() - 3_000) as f64, 1e9 * seconds / cars))
}
