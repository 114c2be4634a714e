//! The command line: one file for each command.

mod check;

mod infer;
mod merge;
mod output;
#[cfg(feature = "gui")]
mod record;
mod reproduce;
mod revise;
mod run;
mod scene_args;
mod scenes;
mod sweep;
mod trace_args;
mod verify;
#[cfg(feature = "gui")]
mod window;

use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use itertools::Itertools;

use crate::Catalog;
#[cfg(feature = "gui")]
use crate::view::Views;

/// A visual laboratory for norms in multi-agent systems. With no command, it opens SCENE in a window.
#[derive(Parser)]
#[command(name = "giveway", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  giveway                                     watch a junction learn its rules
  giveway highway --seed 7                    another scene, another seed
  giveway junction --compare strategy=iron    two strategies side by side
  giveway record junction --out junction.mp4  a video for a talk")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "gui")]
    #[command(flatten)]
    window: window::Args,
    #[cfg(not(feature = "gui"))]
    #[command(flatten)]
    scene: scene_args::SceneArgs,
}

#[derive(Subcommand)]
enum Command {
    Scenes(scenes::Args),
    Run(run::Args),
    #[cfg(feature = "gui")]
    Record(record::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Reproduce(reproduce::Args),
    Verify(verify::Args),
    Check(check::Args),
    Revise(revise::Args),
    Infer(infer::Args),
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  giveway completions bash > ~/.local/share/bash-completion/completions/giveway"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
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
    exit_status(dispatch(
        &catalog,
        #[cfg(feature = "gui")]
        &Views::built_in(),
    ))
}

/// As [`main`], for a program that draws worlds of its own.
#[cfg(feature = "gui")]
pub fn main_with_views(catalog: Catalog, views: Views) -> ExitCode {
    exit_status(dispatch(&catalog, &views))
}

fn dispatch(catalog: &Catalog, #[cfg(feature = "gui")] views: &Views) -> anyhow::Result<Outcome> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return explain_usage(&error),
    };
    match cli.command {
        #[cfg(feature = "gui")]
        None => window::run(cli.window, catalog, views),
        #[cfg(not(feature = "gui"))]
        None => run::instead_of_window(cli.scene, catalog, "this build has no `gui` feature"),
        Some(Command::Scenes(args)) => scenes::run(args, catalog),
        Some(Command::Run(args)) => run::run(args, catalog),
        #[cfg(feature = "gui")]
        Some(Command::Record(args)) => record::run(args, catalog, views),
        Some(Command::Sweep(args)) => sweep::run(args, catalog),
        Some(Command::Merge(args)) => merge::run(args),
        Some(Command::Reproduce(args)) => reproduce::run(args, catalog),
        Some(Command::Verify(args)) => verify::run(args, catalog),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Revise(args)) => revise::run(args),
        Some(Command::Infer(args)) => infer::run(args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "giveway", &mut script);
            output::print(String::from_utf8_lossy(&script)).map(|()| Outcome::Done)
        }
    }
}

/// Prints what clap has to say, be it help or a complaint.
fn explain_usage(error: &clap::Error) -> anyhow::Result<Outcome> {
    if !error.use_stderr() {
        return match error.print() {
            Err(failure) if failure.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(failure).context("cannot write to standard output")
            }
            _ => Ok(Outcome::Done),
        };
    }
    let (cli, first) = (Cli::command(), std::env::args_os().nth(1).unwrap_or_default());
    if cli.find_subcommand(&first).is_none() {
        let commands = cli.get_subcommands().map(clap::Command::get_name).join(", ");
        output::note(format_args!(
            "{first:?} is no command, so these are taken for the window's arguments. The commands are {commands}."
        ));
    }
    error.exit()
}

fn exit_status(outcome: anyhow::Result<Outcome>) -> ExitCode {
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
