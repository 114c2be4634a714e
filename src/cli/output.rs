//! Results on standard output; notes and progress on standard error.

use std::fmt::Display;

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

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

/// Shows that `count` of `what` are being worked on, where progress cannot be told.
pub fn spinner(what: &'static str, count: usize) -> ProgressBar {
    let spinner = progress(what, None).with_position(count as u64);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
