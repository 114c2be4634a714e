//! What is counted, plotted, hashed, reported and saved.

use std::fmt::Write;
use std::fs::File;
use std::hash::Hash;
use std::path::Path;

use bevy_ecs::prelude::*;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{Custom, Link, LinkState, Meeting, Newcomer, Study};
use crate::commitments::{Inference, LogBuilder, Method, Row};
use crate::formats::logs::{write_log, write_policy, write_specification};
use crate::sim::{Metric, Report, StateHasher, members};

/// What has become of commitments since the start of the run.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize)]
pub struct Tally {
    /// Commitments made.
    pub created: u64,
    /// Those taken up.
    pub detached: u64,
    /// Those honoured.
    pub discharged: u64,
    /// Those taken back.
    pub cancelled: u64,
    /// Those waived.
    pub released: u64,
    /// Those left owed.
    pub violated: u64,
}

impl Tally {
    pub(super) fn count(&mut self, state: LinkState) {
        match state {
            LinkState::Active => self.created += 1,
            LinkState::Detached => self.detached += 1,
            LinkState::Discharged => self.discharged += 1,
            LinkState::Cancelled => self.cancelled += 1,
            LinkState::Released => self.released += 1,
            LinkState::Violated => self.violated += 1,
            LinkState::Lapsed => {}
        }
    }
}

fn inference(world: &World, method: Method) -> &Inference {
    world.resource::<Newcomer>().inference(method)
}

/// NaN until a word has been heard.
fn precision(world: &World, method: Method) -> f64 {
    let (inference, truth) =
        (inference(world, method), &world.resource::<Custom>().community.specification);
    if inference.beliefs.is_empty() { f64::NAN } else { inference.precision(truth) }
}

/// NaN until a word has been heard.
fn confidence(world: &World, method: Method) -> f64 {
    let beliefs = &inference(world, method).beliefs;
    beliefs.iter().filter(|belief| belief.confident).count() as f64 / beliefs.len() as f64
}

pub(super) const METRICS: &[Metric] = {
    const RIGHT: &str = "Precision on the words heard";
    const SURE: &str = "Share of words it is sure of";
    &[
        Metric::share("precision_likelihood", |w| precision(w, Method::Likelihood))
            .plotted(RIGHT, "likelihood"),
        Metric::share("precision_paper", |w| precision(w, Method::Paper)).plotted(RIGHT, "paper"),
        Metric::share("confident_likelihood", |w| confidence(w, Method::Likelihood))
            .plotted(SURE, "likelihood"),
        Metric::share("confident_paper", |w| confidence(w, Method::Paper)).plotted(SURE, "paper"),
        Metric::total("interactions", |w| w.resource::<Newcomer>().heard() as f64),
        Metric::total("discharged", |w| w.resource::<Tally>().discharged as f64),
        Metric::total("cancelled", |w| w.resource::<Tally>().cancelled as f64),
        Metric::total("released", |w| w.resource::<Tally>().released as f64),
        Metric::total("violated", |w| w.resource::<Tally>().violated as f64),
    ]
};

pub(super) fn hash(world: &World, hasher: &mut StateHasher) {
    world.resource::<Tally>().hash(hasher);
    for meeting in members::<&Meeting, _>(world, |meeting| meeting.stall) {
        (meeting.traders[0], meeting.traders[1], meeting.phase, &meeting.interaction.messages)
            .hash(hasher);
    }
    for link in members::<&Link, _>(world, |link| (link.stall, link.slot)) {
        link.hash(hasher);
    }
    world.resource::<Newcomer>().heard().hash(hasher);
    for &method in Method::ALL {
        inference(world, method).specification.hash(hasher);
    }
}

pub(super) fn report(world: &World) -> Report {
    let Custom { vocabulary, community } = world.resource();
    let (newcomer, method) = (world.resource::<Newcomer>(), world.resource::<Study>().learner);
    let shown = newcomer.inference(method);

    let mut summary = format!("Interactions heard: {}.\n", newcomer.heard());
    let mut meanings = Vec::new();
    for belief in &shown.beliefs {
        let (word, meaning, truth) = (
            vocabulary.name(belief.word),
            belief.reading.meaning,
            community.specification.meaning(belief.word),
        );
        let doubt = if belief.confident { "" } else { " (unsure)" };
        let correction = if meaning == truth {
            String::new()
        } else {
            format!(", but truly {}", vocabulary.describe(truth))
        };
        let _ = writeln!(summary, "  {word} = {}{doubt}{correction}", vocabulary.describe(meaning));
        let (antecedent, consequent) = meaning.terms().map(|terms| vocabulary.terms(terms)).unzip();
        meanings.push(json!({
            "word": word,
            "operation": meaning.operation_name(),
            "antecedent": antecedent,
            "consequent": consequent,
            "confident": belief.confident,
            "right": meaning == truth,
        }));
    }
    let precision = |method| precision(world, method);
    let scores = Method::ALL.iter().map(|&method| format!("{method} {:.3}", precision(method)));
    let _ = write!(summary, "Precision: {}. Shown above: {method}.", scores.format(", "));

    let mut report = Report::new(
        summary,
        json!({
            "precision": precision(method),
            "precision_likelihood": precision(Method::Likelihood),
            "precision_paper": precision(Method::Paper),
            "confident": confidence(world, method),
            "heard": newcomer.heard(),
            "meanings": meanings,
        }),
    );
    report.fields.extend(Report::new(String::new(), world.resource::<Tally>()).fields);
    report
}

/// Writes what `giveway infer` and `giveway check` read.
pub(super) fn save(world: &World, folder: &Path) -> anyhow::Result<()> {
    let Custom { vocabulary, community } = world.resource();
    let mut log = LogBuilder::default();
    for (number, (traders, interaction)) in (1..).zip(world.resource::<Newcomer>().overheard()) {
        let conversation = &u64::to_string(&number);
        for message in &interaction.messages {
            let [sender, receiver] =
                [message.speaker, message.speaker.other()].map(|side| traders[side.index()].name());
            let punished = interaction.punished.map(|punished| punished[message.speaker.index()]);
            log.push(Row {
                conversation,
                sender,
                receiver,
                word: vocabulary.name(message.word),
                punished,
                line: 0,
            })?;
        }
    }
    let file = |name: &str| File::create_new(folder.join(name));
    write_log(file("log.csv")?, &log.finish())?;
    write_specification(
        file("truth.csv")?,
        vocabulary,
        &community.specification,
        community.semantics,
    )?;
    let inferred = inference(world, world.resource::<Study>().learner);
    write_specification(
        file("inferred.csv")?,
        vocabulary,
        &inferred.specification,
        inferred.semantics,
    )?;
    if !community.policy.rules.is_empty() {
        write_policy(file("policy.csv")?, vocabulary, &community.policy)?;
    }
    Ok(())
}
