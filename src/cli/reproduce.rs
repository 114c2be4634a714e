//! `giveway reproduce`

use std::num::NonZero;
use std::path::PathBuf;

use itertools::{Itertools, chain};

use super::Outcome;
use super::output::{print_result, progress};
use crate::Catalog;
use crate::experiment::Workers;
use crate::experiment::reproduce::{Paper, Reproduction, Scale, reproduce};

/// Run a paper's experiments again, and report its numbers beside ours
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway reproduce iron --out iron
  giveway reproduce commitments --quick --out look")]
pub struct Args {
    /// iron (the junction), ddnr (the highway) or commitments (the market)
    paper: Paper,
    /// A new or empty folder for the report, its figures and its data
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A reduced run of a few seconds, whose numbers mean nothing
    #[arg(long)]
    quick: bool,
    /// Trials of each experiment [default: as in the paper]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    trials: Option<u32>,
    /// The first trial's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// How many trials to run at once; it never changes the results [default: one for each core]
    #[arg(long, short, value_name = "J")]
    jobs: Option<NonZero<usize>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, catalog: &Catalog) -> anyhow::Result<Outcome> {
    let scale = Scale { first_seed: args.seed, trials: args.trials, quick: args.quick };
    let bar = progress("trials", Some(0));
    let workers = Workers::new(args.jobs)?.showing(bar.clone());
    let reproduction = reproduce(args.paper, scale, catalog, &workers, &args.out);
    bar.finish_and_clear();
    let reproduction = reproduction?;
    print_result(args.json, &reproduction, summarise(&reproduction))?;
    Ok(Outcome::Done)
}

fn summarise(reproduction: &Reproduction) -> String {
    let warning = if reproduction.reduced {
        " This is a reduced run: its numbers and verdicts say nothing about the paper."
    } else {
        ""
    };
    let findings = reproduction.findings.iter();
    let rows = findings
        .map(|it| [it.verdict(), &it.paper, &it.reimplementation, &it.our_method, &it.claim]);
    let rows =
        chain!([["reproduces", "paper", "its method", "our method", "claim"]], rows).collect_vec();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    let line = |[verdict, stated, theirs, ours, claim]: &[&str; 5]| {
        format!("{verdict:<a$}  {stated:>b$}  {theirs:>c$}  {ours:>d$}  {claim}")
    };
    format!(
        "{}, {} trials.{warning}\n\n{}\n\nReport: {}",
        reproduction.paper,
        reproduction.trials,
        rows.iter().map(line).join("\n"),
        reproduction.report.display()
    )
}
