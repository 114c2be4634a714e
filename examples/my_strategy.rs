//! The `giveway` command with one more strategy, which has a parameter of its own:
//!
//! ```text
//! cargo run --release --example my_strategy -- run junction --set strategy=strikes --set strikes=5
//! ```
//!
//! `sweep`, `record` and the window know it too.

use std::collections::BTreeMap;
use std::process::ExitCode;

use giveway::Catalog;
use giveway::param::{Param, Parameters, Settings};
use giveway::synthesis::{Context, Step, Strategy, StrategyKind};
use giveway::worlds::junction::Junction;
use rand::seq::IteratorRandom;

giveway::parameters! {
    /// How soon the strategy acts.
    pub struct Options in "Strikes" {
        /// Going is prohibited in a context once it has been blamed this often.
        strikes: u32 = 3, Param::whole(1, 100).unit("collisions").live();
    }
}

/// Blames one party to each conflict, and prohibits what has been blamed often enough.
#[derive(Clone, Default)]
struct Strikes {
    options: Options,
    blamed: BTreeMap<Context, u32>,
}

impl Strategy for Strikes {
    fn configure(&mut self, settings: &Settings) {
        self.options = Options::read(settings);
    }

    fn update(&mut self, step: &mut Step) {
        let conflicts = step.domain.observe().conflicts.iter();
        for conflict in conflicts.filter(|conflict| !conflict.is_regulated()) {
            let Some(context) = conflict.actors().choose(step.random) else {
                continue;
            };
            let strikes = self.blamed.entry(context).or_default();
            *strikes += 1;
            if *strikes >= self.options.strikes {
                let norm = step.network.grammar().ground(context).clone();
                step.network.add(&norm);
            }
        }
    }
}

/// Giveway's own worlds and scenes, with `strikes` on offer at the junction.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::built_in();
    catalog.add_world(Junction::default().with_strategy(StrategyKind {
        name: "strikes",
        parameters: Options::declare,
        create: || Box::<Strikes>::default(),
    }));
    catalog
}

fn main() -> ExitCode {
    giveway::cli::main(catalog())
}
