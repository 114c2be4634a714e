//! The panel for an interaction log: what each word means, and the evidence for it.

use std::path::PathBuf;

use anyhow::bail;
use itertools::Itertools;

use super::job::{Job, Reporter};
use super::{failure, headline, page};
use crate::commitments::{Audit, Belief, Evidence, Inference, Learner, Log, Meaning, Policy, Side};
use crate::formats::logs::{Case, LogOptions, read_log_watched, write_specification};
use crate::view::Tone;
use crate::view::egui::{Panel, RichText, ScrollArea, Ui};
use crate::view::meaning::{WordCard, quoted, readings, transcript, usage};
use crate::view::widgets::{card, grouped, margin, section};
use crate::words::percent;

pub struct InferencePanel {
    paths: Vec<PathBuf>,
    state: State,
    /// A place in [`Inferred::order`].
    selected: usize,
}

enum State {
    Working(Job<Inferred>),
    Done(Box<Inferred>),
    Failed(anyhow::Error),
}

struct Inferred {
    log: Log,
    inference: Inference,
    evidence: Vec<Evidence>,
    /// Places among the beliefs: words with a meaning first, clause by clause.
    order: Vec<usize>,
    meaningful: usize,
    violating: usize,
}

impl InferencePanel {
    pub fn new(paths: &[PathBuf]) -> Self {
        Self { paths: paths.to_vec(), state: start(paths, None), selected: 0 }
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.state, State::Working(_))
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let State::Working(job) = &mut self.state
            && let Some(result) = job.result()
        {
            self.state =
                result.map_or_else(State::Failed, |inferred| State::Done(Box::new(inferred)));
        }
        let mut case = None;
        match &self.state {
            State::Working(job) => page(ui, |ui| job.show(ui)),
            State::Failed(error) => page(ui, |ui| {
                // Buttons take the place of the flag that the message goes on to name.
                let problem = format!("{error:#}");
                let spelling = problem.split_once("; pass `--case");
                failure(ui, spelling.map_or(&problem, |(problem, _)| problem));
                if spelling.is_some() {
                    let choices =
                        [("They are one word", Case::Ignore), ("They are two", Case::Keep)];
                    for (text, choice) in choices {
                        case = case.or(ui.button(text).clicked().then_some(choice));
                    }
                }
            }),
            State::Done(inferred) => {
                let side =
                    Panel::left("words").frame(margin(10, 8)).resizable(false).exact_size(400.0);
                side.show(ui, |ui| inferred.words(ui, &mut self.selected));
                page(ui, |ui| {
                    inferred.summary(ui);
                    inferred.grounds(ui, inferred.belief(self.selected));
                });
            }
        }
        if case.is_some() {
            self.state = start(&self.paths, case);
        }
    }
}

fn start(paths: &[PathBuf], case: Option<Case>) -> State {
    let paths = paths.to_vec();
    State::Working(Job::start(move |reporter| Inferred::from_file(&paths, case, &reporter)))
}

impl Inferred {
    fn from_file(
        paths: &[PathBuf],
        case: Option<Case>,
        reporter: &Reporter,
    ) -> anyhow::Result<Self> {
        let [path] = paths else { bail!("Open one log at a time.") };
        let options = LogOptions { case, ..LogOptions::default() };
        let log = read_log_watched(path, &options, &reporter.reading(paths))?;
        reporter
            .begin(format!("Studying {} interactions", grouped(log.conversations.len() as u64)))?;
        let inference =
            Learner::with_parameters(None, &Policy::default()).catch_up(&log.interactions).clone();
        let Inference { specification, semantics, beliefs, .. } = &inference;
        let audit = Audit::new(&log.interactions, specification, *semantics);
        let order = (0..beliefs.len()).sorted_by_key(|&place| {
            let (word, meaning) = (beliefs[place].word, beliefs[place].reading.meaning);
            let terms = meaning.terms().map(|terms| log.vocabulary.terms(terms));
            (terms.is_none(), terms, meaning, log.vocabulary.name(word))
        });
        Ok(Self {
            evidence: Evidence::gather(&log.interactions, specification, *semantics),
            order: order.collect(),
            meaningful: beliefs
                .iter()
                .filter(|belief| belief.reading.meaning != Meaning::None)
                .count(),
            violating: log.violating(&audit),
            inference,
            log,
        })
    }

    /// A log has at least one word.
    fn belief(&self, place: usize) -> &Belief {
        &self.inference.beliefs[self.order[place]]
    }

    fn words(&self, ui: &mut Ui, selected: &mut usize) {
        const CARD_HEIGHT: f32 = 36.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            CARD_HEIGHT,
            self.order.len(),
            |ui, places| {
                for place in places {
                    let belief = self.belief(place);
                    let card = WordCard {
                        vocabulary: &self.log.vocabulary,
                        word: belief.word,
                        belief: Some(belief),
                        truth: None,
                        glow: f32::from(place == *selected),
                    };
                    if card.show(ui).clicked() {
                        *selected = place;
                    }
                }
            },
        );
    }

    fn summary(&self, ui: &mut Ui) {
        let count = |count: usize| grouped(count as u64);
        let (log, inference) = (&self.log, &self.inference);
        let size = format!(
            "{} interactions among {} agents.",
            count(log.conversations.len()),
            count(log.agents.len())
        );
        if self.meaningful == 0 {
            return headline(
                ui,
                Tone::Neutral,
                "No commitment was found",
                &format!("{size} A longer log may show some."),
            );
        }
        let verdict = format!(
            "{} of {} words have a meaning",
            count(self.meaningful),
            count(self.order.len())
        );
        let share = percent(self.violating as f64 / log.conversations.len() as f64);
        let violating =
            format!("{} of them ({share}) leave a commitment violated.", count(self.violating));
        let speakers = inference.speakers.map(|speakers| speakers.describe()).unwrap_or_default();
        let tone = if inference.is_sure() { Tone::Good } else { Tone::Neutral };
        headline(ui, tone, &verdict, &format!("{size} {violating} {speakers}"));
        if ui
            .button("Copy the specification")
            .on_hover_text("As CSV, for `giveway check --spec`")
            .clicked()
        {
            let mut csv = Vec::new();
            if write_specification(
                &mut csv,
                &log.vocabulary,
                &inference.specification,
                inference.semantics,
            )
            .is_ok()
            {
                ui.ctx().copy_text(String::from_utf8_lossy(&csv).into());
            }
        }
    }

    fn grounds(&self, ui: &mut Ui, belief: &Belief) {
        let (log, meaning) = (&self.log, belief.reading.meaning);
        let evidence = &self.evidence[belief.word.index()];
        ui.add_space(14.0);
        ui.heading(log.vocabulary.name(belief.word));
        ui.label(RichText::new(quoted(&log.vocabulary, meaning)).size(14.5));
        usage(ui, meaning, evidence);
        section(ui, "Readings");
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(440.0));
            readings(ui, &log.vocabulary, belief);
        });
        if !evidence.quotes.is_empty() {
            section(ui, "From the log");
        }
        for quote in &evidence.quotes {
            let at = quote.interaction;
            card(ui, 0.0, |ui| {
                ui.weak(format!(
                    "Interaction {}, from line {}",
                    log.conversation(at),
                    log.origins[at].lines[0]
                ));
                let agents = [Side::First, Side::Second].map(|side| log.agent(at, side));
                transcript(ui, &log.vocabulary, &log.interactions[at], agents, &quote.messages);
            });
        }
    }
}
