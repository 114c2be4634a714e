//! Sweeps through the real binary and, with `-- full`, verdicts and the three reproductions too.

mod common;

use anyhow::Result;

use crate::common::{Folder, figure, is_asked, measure};

const ROBUSTNESS: &str = "sweep junction --set strategy=iron --vary infringement=0.1..0.9:0.1";

fn main() -> Result<()> {
    println!("{:52}{:>9}{:>9}{:>11}", "", "seconds", "CPU s", "peak MB");
    let unjudged = format!("{ROBUSTNESS} --set verdict=false");
    row("IRON's robustness, 900 runs, no verdicts", &format!("{unjudged} --seeds 100 --jobs 2"))?;

    let one = row("90 of those runs, one job", &format!("{unjudged} --seeds 10 --jobs 1"))?;
    let two = row("90 of those runs, two jobs", &format!("{unjudged} --seeds 10 --jobs 2"))?;
    println!("Two jobs are {:.2} times as fast as one", one / two);

    for runs in [10_000, 100_000] {
        let short = "sweep junction --set strategy=iron --set verdict=false --vary infringement=0.1,0.5 --ticks 10 --every 5";
        row(
            &format!("{runs} runs of 10 ticks, with time series"),
            &format!("{short} --seeds {} --jobs 2", runs / 2),
        )?;
    }

    if is_asked("full") {
        row(
            "IRON's robustness, 900 runs, with verdicts",
            &format!("{ROBUSTNESS} --seeds 100 --jobs 2"),
        )?;
        for paper in ["iron", "ddnr", "commitments"] {
            let command = format!("reproduce {paper}");
            row(&command, &format!("{command} --jobs 2"))?;
        }
    }
    Ok(())
}

/// Runs `giveway` into a new folder, prints what that took, and gives the seconds.
fn row(name: &str, line: &str) -> Result<f64> {
    let folder = Folder::new();
    let run = measure(&mut folder.giveway(&format!("{line} --out out")))?;
    let [used, peak] = [run.processor_seconds, run.peak_megabytes].map(|it| figure(it, 1));
    println!("{name:52}{:>9.1}{used:>9}{peak:>11}", run.seconds);
    Ok(run.seconds)
}
