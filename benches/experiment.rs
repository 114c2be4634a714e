//! Sweeps through the real binary and, with `-- full`, verdicts and the three reproductions too.
//!
//! Processor time and memory are read from `/proc`, so only Linux shows them.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const ROBUSTNESS: &str = "sweep junction --set strategy=iron --vary infringement=0.1..0.9:0.1";

fn main() -> Result<()> {
    println!("{:52}{:>9}{:>9}{:>11}", "", "seconds", "CPU s", "peak MB");
    let unjudged = format!("{ROBUSTNESS} --set verdict=false");
    measure(
        "IRON's robustness, 900 runs, no verdicts",
        &format!("{unjudged} --seeds 100 --jobs 2"),
    )?;

    let one = measure("90 of those runs, one job", &format!("{unjudged} --seeds 10 --jobs 1"))?;
    let two = measure("90 of those runs, two jobs", &format!("{unjudged} --seeds 10 --jobs 2"))?;
    println!("Two jobs are {:.2} times as fast as one", one / two);

    for runs in [10_000, 100_000] {
        let short = "sweep junction --set strategy=iron --set verdict=false --vary infringement=0.1,0.5 --ticks 10 --every 5";
        measure(
            &format!("{runs} runs of 10 ticks, with time series"),
            &format!("{short} --seeds {} --jobs 2", runs / 2),
        )?;
    }

    if std::env::args().any(|argument| argument == "full") {
        measure(
            "IRON's robustness, 900 runs, with verdicts",
            &format!("{ROBUSTNESS} --seeds 100 --jobs 2"),
        )?;
        for paper in ["iron", "ddnr", "commitments"] {
            let command = format!("reproduce {paper}");
            measure(&command, &format!("{command} --jobs 2"))?;
        }
    }
    Ok(())
}

/// Runs `giveway` into a new folder, prints what that took, and gives the seconds.
fn measure(name: &str, arguments: &str) -> Result<f64> {
    let out = tempfile::tempdir()?;
    let (start, used_before) = (Instant::now(), children_seconds());
    let mut child = Command::new(env!("CARGO_BIN_EXE_giveway"))
        .args(arguments.split(' '))
        .arg("--out")
        .arg(out.path())
        .stdout(Stdio::null())
        .spawn()?;
    let mut peak = f64::NAN;
    while child.try_wait()?.is_none() {
        peak = peak_megabytes(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "`giveway {arguments}` failed");
    let seconds = start.elapsed().as_secs_f64();
    let used = children_seconds().zip(used_before).map_or(f64::NAN, |(now, before)| now - before);
    println!("{name:52}{seconds:>9.1}{used:>9.1}{peak:>11.1}");
    Ok(seconds)
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// The processor time of all finished children: `cutime` and `cstime`, in hundredths of a second.
fn children_seconds() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    fields.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}
