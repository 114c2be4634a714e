//! `giveway check`

mod log;

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::Outcome;
use super::output::print_result;
use super::trace_args::{TraceArgs, parse_norms, watch};
use crate::formats::traces::Dataset;

/// Without `--all`, the summary lists this many violations of each norm.
const LISTED: usize = 10;

/// Find the traces that violate a norm, or the commitments that a log violates
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if anything is violated.

Examples:
  giveway check traces.csv --norm \"(km>=2 & type=car, speed>=70, km>=7)\"
  giveway check fcd.xml --norm \"(type=truck, speed>=90km/h, never)\"
  giveway check log.csv --spec meanings.csv")]
pub struct Args {
    /// Traces as CSV, SUMO output, XES or .trace; or with --spec one interaction log
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A norm, as "(condition, prohibition, deadline)"; may be repeated
    #[arg(long, value_name = "TEXT", required_unless_present = "spec")]
    norm: Vec<String>,
    /// Check an interaction log against this specification of its words
    #[arg(long, value_name = "FILE", conflicts_with_all = ["norm", "TraceArgs"])]
    spec: Option<PathBuf>,
    /// List every violating trace, as --json does
    #[arg(long)]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: TraceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let Some(spec) = &args.spec {
        let [path] = args.files.as_slice() else { bail!("--spec checks one log at a time") };
        return log::run(path, spec, args.json);
    }
    let norms = parse_norms(&args.norm)?;
    ensure!(
        !norms.is_empty(),
        "--norm is empty: give one, as in \"(km>=2 & type=car, speed>=70, km>=7)\""
    );
    let listed = if args.all || args.json { usize::MAX } else { LISTED };
    let data = Dataset::read_watched(&args.files, &args.reading.layout(&[]), &watch(&args.files))?;
    let checked = data.check(&norms, listed)?;
    print_result(args.json, &checked, &checked)?;
    Ok(if checked.violating == 0 { Outcome::Done } else { Outcome::Negative })
}
