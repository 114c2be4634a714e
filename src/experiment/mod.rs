//! Experiments: sweeps, reproductions, figures and reports.

pub mod figure;
mod report;
pub(crate) mod reproduce;

mod svg;
pub mod sweep;
mod workers;

use anyhow::Context;

pub use workers::Workers;

use crate::scene::Scene;
use crate::words::shell_line;

/// The command that opens `scene` in the window, where `original` is what its name opens.
fn window_command(scene: &Scene, original: &Scene) -> String {
    format!("giveway {}", shell_line(scene.arguments_from(original)))
}

/// Names this program by its version and a checksum of its executable, which also covers any
/// world or strategy that a user has linked in.
fn this_build() -> anyhow::Result<String> {
    let checksum = || {
        let mut sink = flate2::CrcWriter::new(std::io::sink());
        std::io::copy(&mut std::fs::File::open(std::env::current_exe()?)?, &mut sink)?;
        std::io::Result::Ok(sink.crc().sum())
    };
    let checksum =
        checksum().context("cannot read this program's own file to identify the build")?;
    Ok(format!("{}+{checksum:08x}", env!("CARGO_PKG_VERSION")))
}
