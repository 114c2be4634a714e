//! `giveway check`

pub(super) mod trace_args;

use std::fmt;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde::Serialize;

use self::trace_args::{TraceArgs, cautions, parse_norms};
use super::Outcome;
use super::output::print_result;
use super::revise::summary::Matrix;
use crate::formats::table::excerpt;
use crate::revision::Score;

/// Without `--all`, the summary lists this many violations of each norm.
const LISTED: usize = 10;

/// Find the traces that violate a norm, or the commitments that a log violates
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if anything is violated.

Examples:
  giveway check traces.csv --norm \"(km>=2 & type=car, speed>=70, km>=7)\"
  giveway check log.csv --spec meanings.csv")]
pub struct Args {
    /// Trace files, or with --spec one interaction log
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

#[derive(Serialize)]
struct Checked<'a> {
    traces: usize,
    violating: usize,
    norms: Vec<CheckedNorm<'a>>,
    cautions: Vec<String>,
    /// Present if every trace is labelled.
    accuracy: Option<f64>,
    score: Option<Score>,
}

#[derive(Serialize)]
struct CheckedNorm<'a> {
    text: String,
    violating: usize,
    violations: Vec<Violation<'a>>,
}

/// The first violation in a trace.
#[derive(Serialize)]
struct Violation<'a> {
    trace: &'a str,
    /// Counted from 1.
    state: usize,
    values: String,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let Some(spec) = &args.spec {
        let [log] = args.files.as_slice() else {
            bail!("--spec checks one log at a time")
        };
        return super::check_log::run(log, spec, args.json);
    }
    let norms = parse_norms(&args.norm)?;
    ensure!(
        !norms.is_empty(),
        "--norm is empty: give one, as in \"(km>=2 & type=car, speed>=70, km>=7)\""
    );
    let traces = args.reading.read(&args.files, &[])?;

    let listed = if args.all || args.json {
        usize::MAX
    } else {
        LISTED
    };
    let mut violates_any = vec![false; traces.len()];
    let mut checked_norms = Vec::new();
    for norm in &norms {
        let found = traces.violations(norm)?.into_iter().enumerate();
        let found = found
            .filter_map(|(trace, state)| Some((trace, state?)))
            .collect_vec();
        found
            .iter()
            .for_each(|&(trace, _)| violates_any[trace] = true);
        let violations = found.iter().take(listed).map(|&(trace, state)| Violation {
            trace: traces.id(trace),
            state: state - traces.states(trace).start + 1,
            values: traces.describe(state, norm),
        });
        checked_norms.push(CheckedNorm {
            text: norm.to_string(),
            violating: found.len(),
            violations: violations.collect(),
        });
    }
    let score = traces
        .labels()
        .is_ok()
        .then(|| traces.score(&norms))
        .transpose()?;
    let checked = Checked {
        traces: traces.len(),
        violating: violates_any
            .into_iter()
            .filter(|&violates| violates)
            .count(),
        norms: checked_norms,
        cautions: cautions(&traces, &norms)?,
        accuracy: score.as_ref().map(|score| score.accuracy),
        score,
    };
    print_result(args.json, &checked, &checked)?;
    Ok(if checked.violating == 0 {
        Outcome::Done
    } else {
        Outcome::Negative
    })
}

impl fmt::Display for Checked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} of {} traces violate.", self.violating, self.traces)?;
        for caution in &self.cautions {
            writeln!(f, "Caution: {caution}")?;
        }
        for norm in &self.norms {
            writeln!(f, "\n{}  violated by {}", norm.text, norm.violating)?;
            for Violation {
                trace,
                state,
                values,
            } in &norm.violations
            {
                writeln!(f, "  trace {}, state {state}: {values}", excerpt(trace))?;
            }
            if norm.violating > norm.violations.len() {
                writeln!(
                    f,
                    "  and {} more (--all lists them)",
                    norm.violating - norm.violations.len()
                )?;
            }
        }
        let Some(score) = &self.score else {
            return Ok(());
        };
        write!(f, "\nAgainst the labels: accuracy {:.4}", score.accuracy)?;
        if score.balanced_accuracy.is_finite() {
            write!(f, ", balanced accuracy {:.4}", score.balanced_accuracy)?;
        }
        write!(f, "\n{}", Matrix(&[("", score.confusion)]))
    }
}
