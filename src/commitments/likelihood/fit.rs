//! A specification with its score, kept up to date as words change their meaning.
//!
//! score = log-likelihood − λ × violations − the size of the specification, all in nats.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{
    clause::{Clause, Replayer, Trace},
    corpus::Corpus,
    habits::Habits,
    purposeful::Purposeful,
    random::Random,
    sanctions::{Permissions, Punishments},
};
use crate::commitments::{
    Change, Meaning, Operation, Policy, Semantics, Specification, Terms, Word,
};

/// New meanings for some words. A cancel or release whose create is gone becomes `None` too.
pub type Edits = SmallVec<[(Word, Meaning); 6]>;

/// How the speakers are taken to choose their words.
#[derive(Clone)]
pub enum Model {
    Purposeful(Box<Purposeful>),
    Random(Random),
}

/// A clause, what it does, and the part of the score that depends on no other clause.
#[derive(Clone)]
pub struct Entry {
    pub clause: Clause,
    pub trace: Trace,
    worth: f64,
}

#[derive(Clone)]
pub struct Fit<'a> {
    replayer: Replayer<'a>,
    model: Model,
    punishments: Option<Punishments>,
    permissions: Permissions,
    /// λ, the cost of one violated commitment.
    penalty: f64,
    specification: Specification,
    entries: BTreeMap<Terms, Entry>,
    /// The clauses that the last edits weighed would make, then spares kept for their buffers.
    trial: Vec<Entry>,
    trial_length: usize,
}

impl<'a> Fit<'a> {
    /// The fit in which no word means anything.
    pub fn new(corpus: &'a Corpus, policy: &'a Policy, model: Model) -> Self {
        Self {
            replayer: Replayer::new(corpus, policy, Semantics::EarlyClose),
            model,
            punishments: Punishments::new(corpus),
            permissions: Permissions::default(),
            penalty: 1.0,
            specification: Specification::blank(corpus.words()),
            entries: BTreeMap::new(),
            trial: Vec::new(),
            trial_length: 0,
        }
    }

    pub fn corpus(&self) -> &'a Corpus<'a> {
        self.replayer.corpus
    }

    pub fn specification(&self) -> &Specification {
        &self.specification
    }

    pub fn semantics(&self) -> Semantics {
        self.replayer.semantics
    }

    pub fn penalty(&self) -> f64 {
        self.penalty
    }

    pub fn is_random(&self) -> bool {
        matches!(self.model, Model::Random(_))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn entry(&self, terms: Terms) -> Option<&Entry> {
        self.entries.get(&terms)
    }

    /// What the clause with `terms` would do after the edits last given to [`Fit::gain`].
    pub fn trial(&self, terms: Terms) -> Option<&Trace> {
        let entry =
            self.trial[..self.trial_length].iter().find(|entry| entry.clause.terms == terms);
        entry.map(|entry| &entry.trace)
    }

    pub fn violations(&self) -> usize {
        self.entries().map(|entry| entry.trace.violations).sum()
    }

    pub fn score(&self) -> f64 {
        let speech = match &self.model {
            Model::Purposeful(model) => model.log_likelihood(),
            Model::Random(model) => model.baseline,
        };
        let punishments = self.punishments.as_ref().map_or(0.0, Punishments::log_likelihood);
        speech + punishments + self.entries().map(|entry| entry.worth).sum::<f64>()
    }

    /// How much `edits` would raise the score, with the parameters as they are.
    pub fn gain(&mut self, edits: &[(Word, Meaning)]) -> f64 {
        self.exchange(edits, false)
    }

    /// Makes `edits`, and returns the gain and the edits that would undo them.
    pub fn apply(&mut self, edits: &[(Word, Meaning)]) -> (f64, Edits) {
        let gain = self.exchange(edits, true);
        let undo = self
            .consequences(edits)
            .iter()
            .map(|&(word, _)| (word, self.specification.meaning(word)))
            .collect();
        let touched = self.touched(edits);
        for (word, meaning) in self.consequences(edits) {
            self.specification.set(word, meaning);
        }
        for terms in touched {
            self.entries.remove(&terms);
        }
        let made = self.trial.drain(..std::mem::take(&mut self.trial_length));
        self.entries.extend(made.map(|entry| (entry.clause.terms, entry)));
        (gain, undo)
    }

    /// Takes away the meaning of every word in the clauses that are `unwanted`.
    pub fn discard(&mut self, unwanted: impl Fn(&Trace) -> bool) {
        let clauses = self.entries().filter(|entry| unwanted(&entry.trace));
        let creates = clauses.flat_map(|entry| entry.clause.words(Operation::Create));
        for word in creates.collect::<Vec<_>>() {
            self.apply(&[(word, Meaning::None)]);
        }
    }

    /// Every word whose meaning `edits` would change, with its new meaning.
    pub fn consequences(&self, edits: &[(Word, Meaning)]) -> Edits {
        let mut all: Edits = edits.into();
        for terms in self.touched(edits) {
            let clause = self.edited(terms, edits);
            if clause.words(Operation::Create).next().is_none() {
                all.retain(|(_, meaning)| meaning.terms() != Some(terms));
                all.extend(clause.members.iter().map(|&(word, _)| (word, Meaning::None)));
            }
        }
        all.retain(|&mut (word, meaning)| meaning != self.specification.meaning(word));
        all
    }

    fn touched(&self, edits: &[(Word, Meaning)]) -> SmallVec<[Terms; 4]> {
        let meanings =
            edits.iter().flat_map(|&(word, meaning)| [self.specification.meaning(word), meaning]);
        let mut touched: SmallVec<[Terms; 4]> = meanings.filter_map(Meaning::terms).collect();
        touched.sort_unstable();
        touched.dedup();
        touched
    }

    fn edited(&self, terms: Terms, edits: &[(Word, Meaning)]) -> Clause {
        let mut clause =
            self.entry(terms).map_or(Clause::empty(terms), |entry| entry.clause.clone());
        clause.members.retain(|member| edits.iter().all(|edit| edit.0 != member.0));
        for &(word, meaning) in edits {
            let joins = meaning.parts().filter(|parts| parts.1 == terms);
            clause.members.extend(joins.map(|(operation, _)| (word, operation)));
        }
        clause
    }

    fn exchange(&mut self, edits: &[(Word, Meaning)], commit: bool) -> f64 {
        let touched = self.touched(edits);
        self.trial_length = 0;
        for &terms in &touched {
            let clause = self.edited(terms, edits);
            if clause.words(Operation::Create).next().is_some() {
                let spare = (self.trial.len() > self.trial_length)
                    .then(|| self.trial.swap_remove(self.trial_length));
                let entry = self.assess(clause, spare.map(|entry| entry.trace).unwrap_or_default());
                self.trial.insert(self.trial_length, entry);
                self.trial_length += 1;
            }
        }
        let old: SmallVec<[&Entry; 4]> =
            touched.iter().filter_map(|terms| self.entries.get(terms)).collect();
        let new = &self.trial[..self.trial_length];
        let signed =
            || old.iter().map(|&entry| (entry, -1)).chain(new.iter().map(|entry| (entry, 1)));

        let mut gain: f64 = signed().map(|(entry, sign)| f64::from(sign) * entry.worth).sum();
        if let Model::Purposeful(model) = &mut self.model {
            let old: SmallVec<[&Trace; 4]> = old.iter().map(|entry| &entry.trace).collect();
            let new: SmallVec<[&Trace; 4]> = new.iter().map(|entry| &entry.trace).collect();
            gain += model.exchange(&old, &new, commit);
        }
        if let Some(punishments) = &mut self.punishments {
            let mut shift = |entry: &Entry, sign| {
                punishments.shift(self.replayer.corpus, &entry.clause, &entry.trace, sign)
            };
            gain += signed().map(|(entry, sign)| shift(entry, sign)).sum::<f64>();
            if !commit {
                signed().for_each(|(entry, sign)| _ = shift(entry, -sign));
            }
        }
        gain
    }

    fn assess(&mut self, clause: Clause, mut trace: Trace) -> Entry {
        self.replayer.replay(&clause, &mut trace);
        let (corpus, policy) = (self.replayer.corpus, self.replayer.policy);
        // A create names two words, and a cancel or release about one.
        let names = (clause.words(Operation::Create).count() + clause.members.len()) as f64;
        let mut worth =
            -names * (corpus.heard.len() as f64).ln() - self.penalty * trace.violations as f64;
        for word in clause.words(Operation::Cancel) {
            worth += self.permissions.evidence(corpus, policy, word, clause.terms);
        }
        worth += match &self.model {
            Model::Purposeful(model) => {
                -model.individualise(&mut trace, corpus.frequency(clause.terms.antecedent))
            }
            Model::Random(model) => {
                model.constraint(corpus, &clause, self.semantics(), 1.0 - (-self.penalty).exp())
            }
        };
        Entry { clause, trace, worth }
    }

    /// Reads the same specification under `semantics`.
    pub fn set_semantics(&mut self, semantics: Semantics) {
        self.replayer.semantics = semantics;
        self.reassess();
    }

    /// The same fit without the punishments, if there are any.
    pub fn blind_to_punishments(&self) -> Option<Self> {
        self.punishments.as_ref().map(|_| Self { punishments: None, ..self.clone() })
    }

    /// Lets `habits` explain what the commitments do not.
    pub fn adopt(&mut self, habits: Habits) {
        if let Model::Purposeful(model) = &mut self.model {
            let traces: Vec<&Trace> = self.entries.values().map(|entry| &entry.trace).collect();
            model.adopt(habits, self.replayer.corpus, &traces);
        }
    }

    /// Fits every parameter to the specification, with λ at most `highest_penalty`.
    pub fn refit(&mut self, highest_penalty: f64) {
        self.penalty = self.fair_penalty().min(highest_penalty);
        self.replayer.cancel_appeal = self.cancel_appeal();
        self.reassess();
        if let Model::Purposeful(model) = &mut self.model {
            let traces: Vec<&Trace> = self.entries.values().map(|entry| &entry.trace).collect();
            model.refit(self.replayer.corpus, &traces, false);
        }
        if let Some(punishments) = &mut self.punishments {
            punishments.refit();
        }
    }

    fn reassess(&mut self) {
        let corpus = self.corpus();
        for (terms, old) in std::mem::take(&mut self.entries) {
            let new = self.assess(old.clause.clone(), Trace::default());
            if let Some(punishments) = &mut self.punishments {
                punishments.shift(corpus, &old.clause, &old.trace, -1);
                punishments.shift(corpus, &new.clause, &new.trace, 1);
            }
            self.entries.insert(terms, new);
        }
    }

    /// The log-odds against a violation, so that noisy logs need no setting.
    fn fair_penalty(&self) -> f64 {
        let chances: f64 = match &self.model {
            Model::Purposeful(_) => self
                .entries()
                .map(|entry| (entry.trace.episodes.len() - entry.trace.violations) as f64)
                .sum(),
            Model::Random(model) => self
                .entries()
                .map(|entry| model.constraint(self.corpus(), &entry.clause, self.semantics(), 1.0))
                .sum(),
        };
        // Before there is any clause, expect one violation in twenty.
        ((chances + 10.0) / (self.violations() as f64 + 0.5)).ln().max(1.0)
    }

    /// How often debtors cancel for each time they discharge, when they can do either.
    ///
    /// The search calls the commoner of two words the consequent, so some imbalance always shows.
    /// Unless there is more than that explains, it only breaks ties.
    fn cancel_appeal(&self) -> f32 {
        const TIE_BREAK: f32 = 0.98;
        let choices = || {
            self.entries()
                .flat_map(|entry| &entry.trace.episodes)
                .filter(|episode| episode.could_cancel)
        };
        let count = |ending| {
            choices().filter(|episode| episode.ending == Some(ending)).count() as f64 + 1.0
        };
        let (cancelled, discharged) = (count(Change::Cancelled), count(Change::Discharged));
        let even = (cancelled + discharged) / 2.0;
        let imbalance = cancelled * (cancelled / even).ln() + discharged * (discharged / even).ln();
        let pairs = self.entries().flat_map(|entry| entry.clause.words(Operation::Cancel)).count();
        if cancelled < discharged && imbalance > 4.0 + 0.7 * pairs as f64 {
            (cancelled / discharged) as f32
        } else {
            TIE_BREAK
        }
    }
}
