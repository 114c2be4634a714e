//! The command line: one file for each command.

mod check;
mod check_log;
mod infer;
mod merge;
mod output;
mod reproduce;
mod revise;
mod run;
mod scene_args;
mod scenes;
mod sweep;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Catalog;

/// A visual laboratory for norms in multi-agent systems.
#[derive(Parser)]
#[command(name = "giveway", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Scenes(scenes::Args),
    Run(run::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Reproduce(reproduce::Args),
    Verify(verify::Args),
    Check(check::Args),
    Revise(revise::Args),
    Infer(infer::Args),
}

/// How a command that did its work ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// Exit status 0.
    Done,
    /// Exit status 1: the answer to the user's question is no.
    Negative,
}

/// Runs the `giveway` command with the worlds and scenes of `catalog`.
pub fn main(catalog: Catalog) -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Scenes(args) => scenes::run(args, &catalog),
        Command::Run(args) => run::run(args, &catalog),
        Command::Sweep(args) => sweep::run(args, &catalog),
        Command::Merge(args) => merge::run(args, &catalog),
        Command::Reproduce(args) => reproduce::run(args, &catalog),
        Command::Verify(args) => verify::run(args, &catalog),
        Command::Check(args) => check::run(args),
        Command::Revise(args) => revise::run(args),
        Command::Infer(args) => infer::run(args),
    };
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
