//! What the test suites share. The benchmarks borrow some of it.

#![allow(dead_code, unused_imports, reason = "each suite uses a part")]

mod damage;
mod folder;
mod process;
mod scenes;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use giveway::revision::{Norm, Traces};
use proptest::test_runner::{Config, RngSeed};

pub use damage::fuzz;
pub use folder::{Folder, Row};
pub use process::{GIVEWAY, Running, outcome, python, succeed};
pub use scenes::{scene, scene_in};

/// A path from the root of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Polls for something that is bound to happen. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// As Windows saves it: little-endian, after a byte order mark.
pub fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn norm(text: &str) -> Norm {
    text.parse().unwrap()
}

/// The numbers, from 1, of the traces that violate `norm`.
pub fn violators(traces: &Traces, norm: &Norm) -> Vec<usize> {
    let violations = traces.violations(norm).unwrap();
    (1..).zip(violations).filter_map(|(trace, state)| state.map(|_| trace)).collect()
}
