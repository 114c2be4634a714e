//! What is counted, plotted, hashed and reported.

use std::fmt::Write;
use std::hash::Hash;

use bevy_ecs::prelude::*;
use itertools::Itertools;
use serde::Serialize;

use super::cars::{Car, Driver, Position};
use super::regulation::Regulator;
use super::vocabulary::Vocabulary;
use crate::sim::{Clock, Metric, MetricKind, Report, StateHasher};
use crate::synthesis::{Network, Node, Score};

/// Totals since the start of the run.
#[derive(Resource, Clone, Debug, Default, Hash)]
pub struct Tally {
    /// Cars that entered the map.
    pub cars_in: u64,
    /// Cars that left it whole.
    pub cars_out: u64,
    /// Cars that did not.
    pub cars_crashed: u64,
    /// Collisions in which some car infringed a norm.
    pub regulated_collisions: u64,
    /// Collisions in which none did.
    pub unregulated_collisions: u64,
    /// Ticks on the road, summed over cars.
    pub car_ticks: u64,
    /// Of those, the ticks spent standing.
    pub ticks_waited: u64,
}

impl Tally {
    /// The cars on the road now.
    pub fn cars(&self) -> u64 {
        self.cars_in - self.cars_out - self.cars_crashed
    }
}

fn tally(world: &World) -> &Tally {
    world.resource()
}

fn network(world: &World) -> &Network {
    world.resource::<Regulator>().network()
}

pub(super) const METRICS: &[Metric] = {
    use MetricKind::{Level, Total};
    const fn metric(
        key: &'static str,
        label: &'static str,
        plot: &'static str,
        kind: MetricKind,
        read: fn(&World) -> f64,
    ) -> Metric {
        Metric {
            key,
            label,
            plot: if plot.is_empty() { None } else { Some(plot) },
            kind,
            read,
        }
    }
    &[
        metric(
            "unregulated_collisions",
            "no norm applied",
            "Collisions a tick",
            Total,
            |w| tally(w).unregulated_collisions as f64,
        ),
        metric(
            "regulated_collisions",
            "a norm was broken",
            "Collisions a tick",
            Total,
            |w| tally(w).regulated_collisions as f64,
        ),
        metric("norms_in_force", "in force", "Norms", Level, |w| {
            network(w).in_force().count() as f64
        }),
        metric("norms_explored", "explored", "Norms", Level, |w| {
            network(w).nodes().len() as f64
        }),
        metric("predicates", "predicates in force", "Norms", Level, |w| {
            network(w).predicates() as f64
        }),
        metric("cars_out", "cars out", "Throughput a tick", Total, |w| {
            tally(w).cars_out as f64
        }),
        metric("ticks_waited", "cars waiting", "", Total, |w| {
            tally(w).ticks_waited as f64
        }),
        metric("cars", "cars on the road", "", Level, |w| {
            tally(w).cars() as f64
        }),
    ]
};

pub(super) fn hash(world: &World, hasher: &mut StateHasher) {
    tally(world).hash(hasher);
    let mut cars = world
        .try_query::<(&Car, &Position, &Driver)>()
        .expect("cars are a population");
    for (car, position, driver) in cars.iter(world).sorted_by_key(|(car, ..)| **car) {
        (
            car,
            position.lane.cell,
            position.lane.heading,
            driver.context,
            driver.conduct,
        )
            .hash(hasher);
    }
    for node in network(world).nodes() {
        node.norm.terms().iter().for_each(|term| term.hash(hasher));
        (
            node.in_force(),
            node.effectiveness.value().to_bits(),
            node.necessity.value().to_bits(),
        )
            .hash(hasher);
    }
}

/// The fields of `run --json`.
#[derive(Serialize)]
struct Results {
    converged: bool,
    last_change: u64,
    norms: Vec<NormResult>,
    norms_in_force: usize,
    predicates: usize,
    explored: usize,
    effectiveness: Option<f64>,
    necessity: Option<f64>,
    /// Cars out a tick.
    throughput: f64,
    /// Ticks spent standing, per car.
    waiting_time: f64,
    mean_cars: f64,
    regulated_collisions: u64,
    unregulated_collisions: u64,
}

#[derive(Serialize)]
struct NormResult {
    text: String,
    sentence: String,
    effectiveness: Option<f64>,
    necessity: Option<f64>,
}

pub(super) fn report(world: &World) -> Report {
    let (regulator, vocabulary, tally) = (
        world.resource::<Regulator>(),
        world.resource::<Vocabulary>(),
        tally(world),
    );
    let network = regulator.network();
    let tested = |score: &Score| score.is_tested().then(|| score.mean());
    let describe = |node: &Node| NormResult {
        text: network.grammar().write(&node.norm),
        sentence: vocabulary.sentence(&node.norm),
        effectiveness: tested(&node.effectiveness),
        necessity: tested(&node.necessity),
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
    let per = |total: u64, count: u64| total as f64 / count.max(1) as f64;
    let ticks = world.resource::<Clock>().tick;
    let results = Results {
        converged: regulator.converged(),
        last_change: regulator.last_change(),
        norms_in_force: norms.len(),
        predicates: network.predicates(),
        explored: network.nodes().len(),
        effectiveness: mean(|norm| norm.effectiveness),
        necessity: mean(|norm| norm.necessity),
        throughput: per(tally.cars_out, ticks),
        waiting_time: per(tally.ticks_waited, tally.cars_in),
        mean_cars: per(tally.car_ticks, ticks),
        regulated_collisions: tally.regulated_collisions,
        unregulated_collisions: tally.unregulated_collisions,
        norms,
    };
    let mut summary = String::new();
    results
        .summarise(&mut summary)
        .expect("writing to a string cannot fail");
    Report::new(summary, results)
}

impl Results {
    fn summarise(&self, out: &mut String) -> std::fmt::Result {
        let state = if self.converged {
            "Converged"
        } else {
            "Not converged"
        };
        writeln!(
            out,
            "{state}; the norms last changed at tick {}.",
            self.last_change
        )?;
        writeln!(
            out,
            "\nNorms in force: {}, with {} predicates ({} explored)",
            self.norms_in_force, self.predicates, self.explored
        )?;
        for norm in &self.norms {
            let score = |score: Option<f64>| {
                score.map_or("untested".to_owned(), |score| format!("{score:.2}"))
            };
            writeln!(out, "  {}\n    {}", norm.sentence, norm.text)?;
            writeln!(
                out,
                "    effectiveness {}, necessity {}",
                score(norm.effectiveness),
                score(norm.necessity)
            )?;
        }
        writeln!(out, "\nThroughput  {:.3} cars a tick", self.throughput)?;
        writeln!(out, "Waiting     {:.1} ticks a car", self.waiting_time)?;
        writeln!(
            out,
            "Collisions  {} unregulated (no norm applied), {} regulated (a norm was broken)",
            self.unregulated_collisions, self.regulated_collisions
        )
    }
}

/// Writes the norms in force as a table, whose `text` column `--set norms=` accepts.
pub(super) fn save_norms(world: &World, folder: &std::path::Path) -> anyhow::Result<()> {
    let (network, vocabulary) = (network(world), world.resource::<Vocabulary>());
    let mut table = csv::Writer::from_path(folder.join("norms.csv"))?;
    table.write_record(["text", "sentence", "effectiveness", "necessity"])?;
    for node in network.in_force() {
        let mean = |score: &Score| score.is_tested().then(|| score.mean());
        let text = network.grammar().write(&node.norm);
        table.serialize((
            text,
            vocabulary.sentence(&node.norm),
            mean(&node.effectiveness),
            mean(&node.necessity),
        ))?;
    }
    Ok(table.flush()?)
}
