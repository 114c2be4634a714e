//! The paper's learner (section 4) and its three extensions (section 6).
//!
//! It keeps a weight ω for each meaning that each word might have, and adjusts the weights after
//! every interaction. Where the paper is silent or misprinted, this follows the authors' code.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    Belief, Inference, Interaction, Meaning, Message, Policy, Reading, Semantics, Side, Terms,
    Variant, Word,
};

/// The most messages in an interaction that this learner can be asked to study: its work grows
/// faster than the square of the length.
pub const LONGEST_INTERACTION: usize = 200;

/// The learner's rewards, punishments and thresholds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// ρ₁: the reward for a create whose commitment may have been discharged.
    pub create_reward: f64,
    /// ρ₂ for a word that may have cancelled.
    pub cancel_reward: f64,
    /// ρ₂ for a word that may have released.
    pub release_reward: f64,
    /// ρ₃: the punishment for a create whose commitment nothing can have ended.
    pub violation_penalty: f64,
    /// ρ₄: the punishment for a cancel by an agent who went unpunished.
    pub unpunished_penalty: f64,
    /// ρ₅: the punishment for a create whose commitment no likely word ended.
    pub unexplained_penalty: f64,
    /// ρ₆: the punishment for a cancel that the policy forbids.
    pub forbidden_penalty: f64,
    /// ε₁: the lead that a meaning needs in order to be adopted (Definition 5.1).
    pub evidence: f64,
    /// A meaning this far behind its word's best is forgotten.
    pub prune_behind: f64,
    /// For this many interactions only creates are rewarded, and nothing is forgotten (section 6.1).
    pub creates_only_for: usize,
}

impl Parameters {
    const BASIC: Self = Self {
        create_reward: 2.0,
        cancel_reward: 2.0,
        release_reward: 2.0,
        violation_penalty: 200.0,
        unpunished_penalty: 0.0,
        unexplained_penalty: 0.0,
        forbidden_penalty: 0.0,
        evidence: 30.0,
        prune_behind: 10.0,
        creates_only_for: 0,
    };

    /// The authors' values for experiment 1.
    pub(crate) const EXPERIMENT_1: Self =
        Self { create_reward: 4.0, evidence: 10.0, ..Self::BASIC };

    /// The authors' values for `variant`, when `expected` interactions will be seen in all.
    pub fn of(variant: Variant, expected: usize) -> Self {
        match variant {
            Variant::Create | Variant::Release | Variant::Basic => Self::BASIC,
            Variant::Frequency => Self { creates_only_for: expected / 10, ..Self::BASIC },
            Variant::Punish => Self {
                create_reward: 3.0,
                cancel_reward: 3.0,
                release_reward: 1.0,
                unpunished_penalty: 20.0,
                unexplained_penalty: 0.8,
                ..Self::BASIC
            },
            Variant::Policy => Self {
                release_reward: 0.5,
                unexplained_penalty: 0.5,
                forbidden_penalty: 2.0,
                evidence: 10.0,
                ..Self::BASIC
            },
        }
    }
}

/// ω for one word: the meanings thought possible, in order, with their weights.
#[derive(Clone, Debug, Default)]
struct Weights {
    heard: bool,
    entries: Vec<(Meaning, f64)>,
    /// The sum of the positive weights.
    total: f64,
}

impl Weights {
    fn find(&self, meaning: Meaning) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&meaning, |&(known, _)| known)
    }

    fn reward(&mut self, meaning: Meaning, amount: f64) {
        match self.find(meaning) {
            Ok(place) => self.adjust(place, amount),
            Err(place) => {
                self.entries.insert(place, (meaning, 0.0));
                self.adjust(place, amount);
            }
        }
    }

    fn punish(&mut self, meaning: Meaning, amount: f64) {
        if let Ok(place) = self.find(meaning) {
            self.adjust(place, -amount);
        }
    }

    fn adjust(&mut self, place: usize, amount: f64) {
        let weight = &mut self.entries[place].1;
        self.total += (*weight + amount).max(0.0) - weight.max(0.0);
        *weight += amount;
    }

    /// ω̂ of a weight.
    fn normalise(&self, weight: f64) -> f64 {
        if weight > 0.0 { (weight / self.total).min(1.0) } else { 0.0 }
    }

    fn share(&self, meaning: Meaning) -> f64 {
        self.find(meaning).map_or(0.0, |place| self.normalise(self.entries[place].1))
    }

    /// The possible creates with this antecedent, each with its ω̂.
    fn creates_on(&self, antecedent: Word) -> impl Iterator<Item = (Terms, f64)> {
        let first = self.find(Meaning::Create(Terms::new(antecedent, Word(0))));
        self.entries[first.unwrap_or_else(|place| place)..].iter().map_while(
            move |&(meaning, weight)| match meaning {
                Meaning::Create(terms) if terms.antecedent == antecedent => {
                    Some((terms, self.normalise(weight)))
                }
                _ => None,
            },
        )
    }

    fn prune(&mut self, behind: f64) {
        let best = self.entries.iter().fold(0.0, |best, &(_, weight)| weight.max(best));
        self.entries.retain(|&(_, weight)| weight >= (best - behind).max(0.0));
        self.total = self.entries.iter().map(|&(_, weight)| weight).sum();
    }
}

/// Definition 4.1: the terms of each commitment that message `at` may have created and its
/// speaker later discharged.
pub fn dischargeable(messages: &[Message], at: usize) -> Vec<Terms> {
    let Message { speaker: debtor, word } = messages[at];
    let later = || messages.iter().enumerate().skip(at + 1).filter(|(_, later)| later.word != word);
    // Each word the creditor says, where it first does, and each the debtor says, where it last does.
    let antecedents =
        later().filter(|(_, later)| later.speaker != debtor).unique_by(|(_, later)| later.word);
    let mut consequents: Vec<_> = later().filter(|(_, later)| later.speaker == debtor).collect();
    consequents.sort_unstable_by_key(|&(at, later)| (later.word, Reverse(at)));
    consequents.dedup_by_key(|(_, later)| later.word);
    let mut found = Vec::new();
    for (detached_at, antecedent) in antecedents {
        let after = consequents
            .iter()
            .filter(|(at, later)| *at > detached_at && later.word != antecedent.word);
        found.extend(after.map(|(_, consequent)| Terms::new(antecedent.word, consequent.word)));
    }
    found
}

/// The paper's *student*.
#[derive(Clone, Debug)]
pub struct Student {
    parameters: Parameters,
    policy: Policy,
    weights: Vec<Weights>,
    words_heard: usize,
    observed: usize,
}

impl Student {
    /// A student who has heard nothing, and knows `policy`.
    pub fn new(parameters: Parameters, policy: Policy) -> Self {
        Self { parameters, policy, weights: Vec::new(), words_heard: 0, observed: 0 }
    }

    /// ω(word, meaning), if the student thinks that meaning possible.
    pub fn weight(&self, word: Word, meaning: Meaning) -> Option<f64> {
        let weights = self.weights.get(word.index())?;
        weights.find(meaning).ok().map(|place| weights.entries[place].1)
    }

    /// Updates ω with one complete interaction.
    pub fn observe(&mut self, interaction: &Interaction) {
        let messages = &interaction.messages;
        for (at, message) in messages.iter().enumerate() {
            self.hear(message.word);
            for terms in dischargeable(messages, at) {
                self.weights[message.word.index()]
                    .reward(Meaning::Create(terms), self.parameters.create_reward);
            }
        }
        self.observed += 1;
        if self.observed <= self.parameters.creates_only_for {
            return;
        }
        for at in 0..messages.len() {
            for (terms, share) in self.undischarged(messages, at) {
                self.explain(interaction, at, terms, share);
            }
        }
        if self.parameters.forbidden_penalty > 0.0 {
            self.punish_forbidden_cancels(messages);
        }
        for message in messages {
            self.weights[message.word.index()].prune(self.parameters.prune_behind);
        }
    }

    fn hear(&mut self, word: Word) {
        if word.index() >= self.weights.len() {
            self.weights.resize_with(word.index() + 1, Weights::default);
        }
        let heard = &mut self.weights[word.index()].heard;
        self.words_heard += usize::from(!std::mem::replace(heard, true));
    }

    /// Definition 4.2: the commitments that message `at` may have created, and that were detached
    /// and never discharged. Each comes with the create's ω̂.
    fn undischarged(&self, messages: &[Message], at: usize) -> Vec<(Terms, f64)> {
        let Message { speaker: debtor, word } = messages[at];
        let mut found = Vec::new();
        for (detached_at, reply) in messages.iter().enumerate().skip(at + 1) {
            if reply.speaker == debtor || messages[at + 1..detached_at].contains(reply) {
                continue;
            }
            for (terms, share) in self.weights[word.index()].creates_on(reply.word) {
                if !messages[detached_at..]
                    .contains(&Message { speaker: debtor, word: terms.consequent })
                {
                    found.push((terms, share));
                }
            }
        }
        found
    }

    /// Rewards each word that may have ended an undischarged commitment, and punishes its create
    /// if none can have. As in the authors' code, any word after the create may have closed early.
    fn explain(&mut self, interaction: &Interaction, at: usize, terms: Terms, share: f64) {
        let Message { speaker: debtor, word: creator } = interaction.messages[at];
        let parameters = self.parameters;
        let unpunished =
            |side: Side| interaction.punished.is_some_and(|punished| !punished[side.index()]);
        let cannot_cancel = parameters.unpunished_penalty > 0.0 && unpunished(debtor);
        // ε₂ of section 6.2.
        let likely = 2.0 / self.words_heard as f64;
        let (mut possible, mut explained) = (false, false);
        let closers = interaction.messages[at + 1..].iter();
        for later in closers.filter(|later| later.word != creator && !terms.mentions(later.word)) {
            let weights = &mut self.weights[later.word.index()];
            let (meaning, reward) = if later.speaker == debtor {
                (Meaning::Cancel(terms), parameters.cancel_reward)
            } else {
                (Meaning::Release(terms), parameters.release_reward)
            };
            if later.speaker == debtor && cannot_cancel {
                weights.punish(meaning, parameters.unpunished_penalty);
                continue;
            }
            weights.reward(meaning, reward * share * share);
            possible = true;
            explained |= weights.share(meaning) > likely;
        }
        let penalty = match (possible, explained) {
            (false, _) => parameters.violation_penalty,
            (true, false) => parameters.unexplained_penalty,
            (true, true) => return,
        };
        self.weights[creator.index()].punish(Meaning::Create(terms), penalty);
    }

    /// Section 6.3.
    fn punish_forbidden_cancels(&mut self, messages: &[Message]) {
        for (at, message) in messages.iter().enumerate() {
            let weights = &mut self.weights[message.word.index()];
            for place in 0..weights.entries.len() {
                if !self.policy.permits(weights.entries[place].0, message.speaker, &messages[..at])
                {
                    weights.adjust(place, -self.parameters.forbidden_penalty);
                }
            }
        }
    }

    /// The specification *means^ω* of Definition 5.1. A word is confident when one meaning has
    /// the lead that the definition asks for, or no rival; any other word means `None`.
    pub fn inference(&self) -> Inference {
        let heard =
            Word::all(self.weights.len()).zip(&self.weights).filter(|(_, weights)| weights.heard);
        let beliefs: Vec<Belief> =
            heard.map(|(word, weights)| self.belief(word, weights)).collect();
        let mut inference = Inference { semantics: Semantics::EarlyClose, ..Inference::default() };
        for belief in &beliefs {
            inference.specification.set(belief.word, belief.reading.meaning);
        }
        Inference { beliefs, ..inference }
    }

    fn belief(&self, word: Word, weights: &Weights) -> Belief {
        let mut ranked = weights.entries.clone();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let confident = match ranked[..] {
            [] => false,
            [_] => true,
            [(_, best), (_, second), ..] => best - second > self.parameters.evidence,
        };
        let mut readings = ranked
            .iter()
            .map(|&(meaning, weight)| Reading { meaning, weight: weights.normalise(weight) });
        let adopted = if confident { readings.next() } else { None };
        Belief {
            word,
            reading: adopted.unwrap_or(Reading { meaning: Meaning::None, weight: 0.0 }),
            confident,
            alternatives: readings.filter(|reading| reading.weight > 0.2).collect(),
        }
    }
}
