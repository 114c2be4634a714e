//! What a highway run reports, plots and saves.

use std::fmt::Write;
use std::fs::File;
use std::hash::Hash;
use std::path::Path;

use bevy_ecs::prelude::*;
use itertools::Itertools;
use serde_json::json;

use super::trips::to_traces;
use super::vehicles::Arrivals;
use super::{Law, Motion, Regulation, Reviser, Round, Rounds, Vehicle};
use crate::formats;
use crate::revision::{Confusion, Norm};
use crate::sim::{Metric, Report, StateHasher, members};

pub const METRICS: &[Metric] = &[
    Metric::share("positive_share", |w| latest(w).positive_share())
        .plotted("Journeys", "met the objective"),
    Metric::share("accuracy", |w| latest(w).accuracy()).plotted("Norms", "accuracy"),
    Metric::share("violating_share", |w| latest(w).violating_share()).plotted("Norms", "violating"),
    Metric::total("entered", |w| w.resource::<Arrivals>().entered as f64)
        .plotted("Vehicles a second", "entering"),
    Metric::level("round", |w| w.resource::<Rounds>().number().into()),
];

fn latest(world: &World) -> Confusion {
    world.resource::<Rounds>().latest().1
}

pub fn hash(world: &World, hasher: &mut StateHasher) {
    for (vehicle, motion) in members::<(&Vehicle, &Motion), _>(world, |(vehicle, _)| vehicle.id) {
        (vehicle, motion.lane, motion.position.to_bits(), motion.speed.to_bits()).hash(hasher);
    }
    let rounds = world.resource::<Rounds>();
    (rounds.vehicle_steps, rounds.latest().1, world.resource::<Law>().norms().iter().join(";"))
        .hash(hasher);
    rounds.finished().iter().for_each(|round| round.confusion.hash(hasher));
}

pub fn report(world: &World) -> Report {
    let (rounds, reviser) = (world.resource::<Rounds>(), world.resource::<Regulation>().reviser);
    // Before the first round is over, its traces so far stand in for it.
    let (norms, confusion) = match rounds.finished().last() {
        Some(round) => (round.norms.as_slice(), round.confusion),
        None => (world.resource::<Law>().norms(), rounds.latest().1),
    };
    let each = rounds.finished().iter().map(|round| {
        json!({
            "round": round.number,
            "norms": round.norms,
            "positive_share": round.confusion.positive_share(),
            "accuracy": round.confusion.accuracy(),
            "confusion": round.confusion,
        })
    });
    let fields = json!({
        "positive_share": confusion.positive_share(),
        "accuracy": confusion.accuracy(),
        "violating_share": confusion.violating_share(),
        "norms": norms,
        "traces": confusion.total(),
        "kept_out": world.resource::<Arrivals>().kept_out,
        "vehicle_steps": rounds.vehicle_steps,
        "by_round": each.collect_vec(),
    });

    let mut summary = String::from("round  positive  accuracy  norms in force\n");
    rounds.finished().iter().for_each(|round| describe(round, &mut summary));
    if rounds.finished().is_empty() {
        summary = format!(
            "The first round is not over: {} traces so far, under {}.\n",
            confusion.total(),
            list(norms)
        );
    }
    for norm in norms {
        summary += &format!("{}.\n", super::wording::sentence(norm));
    }
    if let kept_out @ 1.. = world.resource::<Arrivals>().kept_out {
        summary += &format!(
            "Norms on gaps kept {kept_out} vehicles off the road; the shares leave them out.\n"
        );
    }
    match reviser {
        Reviser::Steer => {
            summary +=
                "`steer` rehearses in this same simulator, on seeds that no scored run uses.\n"
        }
        Reviser::Ddnr if norms.is_empty() => {
            summary += "`ddnr` needs a norm to revise: try --set norms=random.\n"
        }
        _ => {}
    }
    Report::new(summary, fields)
}

fn describe(round: &Round, text: &mut String) {
    let (share, accuracy) = (round.confusion.positive_share(), round.confusion.accuracy());
    _ = writeln!(text, "{:>5}{share:>10.3}{accuracy:>10.3}  {}", round.number, list(&round.norms));
    if let Some(revision) = &round.revision {
        let ([before, after], reviser, measure) =
            (revision.scores, revision.reviser, revision.measure());
        _ = match revision.norms == round.norms {
            true => writeln!(text, "{:29}{reviser} changes nothing ({measure} {before:.3})", ""),
            false => {
                writeln!(text, "{:29}{reviser} revises ({measure} {before:.3} -> {after:.3})", "")
            }
        };
    }
}

fn list(norms: &[Norm]) -> String {
    if norms.is_empty() { "no norm".into() } else { norms.iter().join("; ") }
}

/// Writes `rounds.csv`, each round's traces as `traces-N.csv`, and the last round's again as `traces.csv`.
pub fn save(world: &World, folder: &Path) -> anyhow::Result<()> {
    let rounds = world.resource::<Rounds>();
    let write = |name: String, trips| {
        anyhow::Ok(formats::traces::write(
            &to_traces(trips, world.resource()),
            File::create(folder.join(name))?,
        )?)
    };
    let mut table = csv::Writer::from_path(folder.join("rounds.csv"))?;
    table.write_record([
        "round",
        "norms",
        "positive_share",
        "accuracy",
        "true_positive",
        "false_negative",
        "false_positive",
        "true_negative",
    ])?;
    for round in rounds.finished() {
        let (it, norms) = (round.confusion, round.norms.iter().join("; "));
        table.serialize((
            round.number,
            norms,
            it.positive_share(),
            it.accuracy(),
            it.true_positive,
            it.false_negative,
            it.false_positive,
            it.true_negative,
        ))?;
        if !round.trips.is_empty() {
            write(format!("traces-{}.csv", round.number), &round.trips)?;
        }
    }
    table.flush()?;
    let so_far =
        || rounds.latest().0.iter().cloned().sorted_by_key(|trip| trip.vehicle.id).collect();
    let last: std::sync::Arc<[_]> =
        rounds.finished().last().map_or_else(so_far, |round| round.trips.clone());
    write("traces.csv".into(), &last)
}
