//! Results on standard output; notes and progress on standard error.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

/// Prints a result: `fields` as one JSON object if `json`, else `summary`.
pub fn print_result(
    json: bool,
    fields: &impl serde::Serialize,
    summary: impl Display,
) -> anyhow::Result<()> {
    if json { print(serde_json::to_string(fields)?) } else { print(summary) }
}

/// Prints text. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.to_string().trim_end()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a file that does not exist yet. If that fails none is left, since half would pass for the whole.
pub fn write_new(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> io::Result<()> {
    write(File::create_new(path)?).inspect_err(|_| _ = fs::remove_file(path))
}

/// Says something beside the result.
pub fn note(text: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A bar counting `what`, or a spinner if the total is unknown. Drawn on a terminal only, and
/// cleared when dropped.
pub fn progress(what: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {human_pos}/{human_len} {prefix}, {eta} left {msg}",
        ),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} {prefix} {msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
        .with_prefix(what)
}
