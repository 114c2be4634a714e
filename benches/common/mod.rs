//! What several benchmarks share. Memory and processor time come from `/proc`, so only Linux shows them.

#![allow(dead_code, unused_imports, reason = "each benchmark uses a part")]

#[path = "../../tests/common/mod.rs"]
mod of_tests;

use std::fmt::Display;
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub use of_tests::{Folder, GIVEWAY, python, scene, succeed};

/// What a command took, and what it printed.
pub struct Measured {
    pub seconds: f64,
    pub processor_seconds: Option<f64>,
    pub peak_megabytes: Option<f64>,
    pub stdout: String,
}

/// Runs a command to its end. It is an error if the command fails.
pub fn measure(command: &mut Command) -> Result<Measured> {
    let (used_before, start) = (children_seconds(), Instant::now());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let child = child.with_context(|| format!("cannot start {command:?}"))?;
    let id = child.id();
    // Waiting has its own thread, so that the time is not rounded up to the next look at the memory.
    let waiter = std::thread::spawn(move || (child.wait_with_output(), start.elapsed()));
    let mut peak = None;
    while !waiter.is_finished() {
        peak = peak_megabytes(id).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    let (output, elapsed) = waiter.join().expect("waiting does not panic");
    let output = output?;

    // For these commands, status 1 is an answer: something violates, or the norms are unsafe.
    let answers = command.get_args().next().is_some_and(|it| it == "check" || it == "verify");
    ensure!(
        output.status.success() || answers && output.status.code() == Some(1),
        "{command:?} ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Measured {
        seconds: elapsed.as_secs_f64(),
        processor_seconds: children_seconds().zip(used_before).map(|(now, before)| now - before),
        peak_megabytes: peak,
        stdout: String::from_utf8(output.stdout)?,
    })
}

/// The most memory that a running process has held, in 10⁶ bytes. `process` is its id, or `self`.
pub fn peak_megabytes(process: impl Display) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// The processor time of all finished children: `cutime` and `cstime`, in hundredths of a second.
fn children_seconds() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    fields.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}

/// The seconds that `work` took, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The median seconds of `count` runs of `giveway`.
pub fn median_seconds(count: usize, line: &str) -> Result<f64> {
    let folder = Folder::new();
    let times = (0..count).map(|_| Ok(measure(&mut folder.giveway(line))?.seconds));
    Ok(median(times.collect::<Result<_>>()?))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A number for a table, or a dash where there is none.
pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}

/// Whether `word` follows `cargo bench --`.
pub fn is_asked(word: &str) -> bool {
    std::env::args().any(|argument| argument == word)
}
