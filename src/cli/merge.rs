//! `giveway merge`

use std::path::PathBuf;

use super::Outcome;

use crate::experiment::sweep::merge;

/// Join the shards of a sweep, and summarise it
#[derive(clap::Args)]
#[command(after_help = "Example:
  giveway merge shards/* --out robustness")]
pub struct Args {
    /// The folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// A new or empty folder for the whole sweep
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Compare the other values of a varied key with this one [default: as the shards were told]
    #[arg(long, value_name = "KEY=VALUE")]
    baseline: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let outcome = merge(&args.shards, &args.out, &args.baseline)?;
    super::sweep::print(&outcome, &args.out, args.json)
}
