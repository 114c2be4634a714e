//! A normative system as it is plotted, reported and saved.

use std::fmt;
use std::path::Path;

use bevy_ecs::prelude::*;
use itertools::Itertools;
use serde::Serialize;

use super::{Regulator, Wording};
use crate::sim::Metric;
use crate::synthesis::{Case, Network, Node, Norm, Score};

/// The fields of `run --json` that describe the norms.
#[derive(Serialize)]
pub struct SystemResult {
    converged: bool,
    last_change: u64,
    /// The norms in force, the most general first.
    pub norms: Vec<NormResult>,
    norms_in_force: usize,
    predicates: usize,
    explored: usize,
    effectiveness: Option<f64>,
    necessity: Option<f64>,
}

/// One norm in force.
#[derive(Serialize)]
pub struct NormResult {
    /// The norm itself.
    #[serde(skip)]
    pub norm: Norm,
    text: String,
    sentence: String,
    effectiveness: Option<f64>,
    necessity: Option<f64>,
    cause: String,
    /// What fails without it, if the world can tell.
    pub without: Option<String>,
}

impl Regulator {
    /// The size of the normative system over time.
    pub const METRICS: [Metric; 3] = {
        fn network(world: &World) -> &Network {
            world.resource::<Regulator>().network()
        }
        [
            Metric::level("norms_in_force", |w| network(w).in_force().count() as f64)
                .plotted("Norms", "in force"),
            Metric::level("norms_explored", |w| network(w).nodes().len() as f64)
                .plotted("Norms", "explored"),
            Metric::level("predicates", |w| network(w).predicates() as f64)
                .plotted("Norms", "predicates in force"),
        ]
    };

    /// The norms as they stand.
    pub fn result(&self, wording: &dyn Wording) -> SystemResult {
        let network = self.network();
        let tested = |score: &Score| score.is_tested().then(|| score.mean());
        let describe = |node: &Node| NormResult {
            norm: node.norm.clone(),
            text: network.grammar().write(&node.norm),
            sentence: wording.sentence(&node.norm),
            effectiveness: tested(&node.effectiveness),
            necessity: tested(&node.necessity),
            cause: self.cause(&node.norm, wording),
            without: None,
        };
        let norms = network
            .in_force()
            .sorted_by_key(|node| (node.norm.predicates(), &node.norm))
            .map(describe)
            .collect_vec();
        let mean = |score: fn(&NormResult) -> Option<f64>| {
            let scores = norms.iter().filter_map(score).collect_vec();
            (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
        };
        SystemResult {
            converged: self.converged(),
            last_change: self.last_change(),
            norms_in_force: norms.len(),
            predicates: network.predicates(),
            explored: network.nodes().len(),
            effectiveness: mean(|norm| norm.effectiveness),
            necessity: mean(|norm| norm.necessity),
            norms,
        }
    }

    /// The conflicts behind a norm, in one sentence.
    pub fn cause(&self, norm: &Norm, wording: &dyn Wording) -> String {
        let cases = self.cases().answered_by(norm, self.network().grammar());
        let (rehearsed, live): (Vec<&Case>, Vec<&Case>) = cases.partition(|case| case.count == 0);
        let (regulated, unregulated): (Vec<&Case>, Vec<&Case>) =
            live.iter().partition(|case| case.conflict.is_regulated());
        let conflict = wording.conflict();
        let tell = |cases: &[&Case], what: &str| {
            let first = cases.iter().map(|case| case.first_seen).min()?;
            Some(match cases.iter().map(|case| case.count).sum() {
                1_u64 => format!("Answers a {conflict} {what}, at tick {first}"),
                count => format!("Answers {count} {conflict}s {what}, the first at tick {first}"),
            })
        };
        tell(&unregulated, "that no norm covered")
            .or_else(|| tell(&regulated, "that followed an infringement"))
            .unwrap_or_else(|| match rehearsed.len() {
                0 => format!("Answers no {conflict} seen so far"),
                _ => format!("Answers {conflict}s that an audit found"),
            })
    }
}

impl SystemResult {
    /// Whether the run converged, in one line.
    pub fn heading(&self) -> String {
        let state = match self.converged {
            true => "Converged",
            false => "Not converged",
        };
        let tick = self.last_change;
        format!("{state}; the norms last changed at tick {tick}.")
    }

    /// Writes `norms.csv`, whose `text` column `--set norms=` accepts.
    pub fn save(&self, folder: &Path) -> anyhow::Result<()> {
        let mut table =
            csv::WriterBuilder::new().has_headers(false).from_path(folder.join("norms.csv"))?;
        let scores = ["effectiveness", "necessity"];
        table.write_record([["text", "sentence"], scores, ["cause", "without"]].concat())?;
        for norm in &self.norms {
            table.serialize(norm)?;
        }
        Ok(table.flush()?)
    }
}

impl fmt::Display for SystemResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "Norms in force: {}, with {} predicates ({} explored)",
            self.norms_in_force, self.predicates, self.explored
        )?;
        let score = |score: Option<f64>| score.map_or("untested".into(), |it| format!("{it:.2}"));
        for norm in &self.norms {
            writeln!(f, "  {}", norm.sentence)?;
            if norm.text != norm.sentence {
                writeln!(f, "    {}", norm.text)?;
            }
            let (effectiveness, necessity) = (score(norm.effectiveness), score(norm.necessity));
            writeln!(f, "    effectiveness {effectiveness}, necessity {necessity}")?;
            for line in std::iter::once(&norm.cause).chain(&norm.without) {
                writeln!(f, "    {line}.")?;
            }
        }
        Ok(())
    }
}
