//! What punishments and policies say about which words cancel (sections 6.2 and 6.3).

use rustc_hash::FxHashMap;

use super::{
    clause::{Clause, Trace},
    corpus::Corpus,
};
use crate::commitments::{Change, Operation, Policy, Rule, Side, Terms, Word};

/// One side of one interaction.
#[derive(Clone, Copy)]
struct Seat {
    punished: Option<bool>,
    cancel_words: i32,
    cancellations: i32,
}

impl Seat {
    /// Said no cancel word (0), said one idly (1), or really cancelled (2). The paper punishes
    /// only the last, the authors' code the last two, and the data decide between them.
    fn conduct(&self) -> usize {
        if self.cancellations > 0 { 2 } else { usize::from(self.cancel_words > 0) }
    }
}

/// The likelihood of the punishments seen, given each agent's conduct.
#[derive(Clone)]
pub struct Punishments {
    seats: Vec<Seat>,
    /// The log-probability of going unpunished and of being punished, for each conduct.
    log_rates: [[f64; 2]; 3],
}

impl Punishments {
    /// The model with no cancel words, unless nobody is ever punished.
    pub fn new(corpus: &Corpus) -> Option<Self> {
        let seats = corpus.interactions.iter().flat_map(|interaction| {
            [0, 1].map(|side| Seat {
                punished: interaction.punished.map(|punished| punished[side]),
                cancel_words: 0,
                cancellations: 0,
            })
        });
        let mut model = Self { seats: seats.collect(), log_rates: Default::default() };
        model.refit();
        model.seats.iter().any(|seat| seat.punished == Some(true)).then_some(model)
    }

    pub fn refit(&mut self) {
        let mut counts = [[0.0; 2]; 3];
        for seat in &self.seats {
            if let Some(punished) = seat.punished {
                counts[seat.conduct()][usize::from(punished)] += 1.0;
            }
        }
        let rate = |[spared, punished]: [f64; 2], prior: f64| {
            (punished + prior) / (spared + punished + 1.0)
        };
        let innocent = rate(counts[0], 0.5);
        let rates =
            [innocent, rate(counts[1], innocent).max(innocent), rate(counts[2], 0.9).max(innocent)];
        self.log_rates = rates.map(|rate| [(1.0 - rate).ln(), rate.ln()]);
    }

    fn log_rate(&self, seat: &Seat) -> f64 {
        seat.punished.map_or(0.0, |punished| self.log_rates[seat.conduct()][usize::from(punished)])
    }

    pub fn log_likelihood(&self) -> f64 {
        self.seats.iter().map(|seat| self.log_rate(seat)).sum()
    }

    /// Adds a clause (`sign` 1) or takes it away (-1), and returns the change in log-likelihood.
    pub fn shift(&mut self, corpus: &Corpus, clause: &Clause, trace: &Trace, sign: i32) -> f64 {
        let said = clause.words(Operation::Cancel).flat_map(|word| corpus.occurrences(word));
        let cancelled =
            trace.episodes.iter().filter(|episode| episode.ending == Some(Change::Cancelled));
        let shifts =
            said.map(|&at| (at, sign, 0)).chain(cancelled.map(|episode| (episode.last, 0, sign)));
        let mut gain = 0.0;
        for (at, words, cancellations) in shifts {
            let seat = corpus.turns[at as usize].seat();
            gain -= self.log_rate(&self.seats[seat]);
            self.seats[seat].cancel_words += words;
            self.seats[seat].cancellations += cancellations;
            gain += self.log_rate(&self.seats[seat]);
        }
        gain
    }
}

/// The evidence that a word keeps to the turns at which a policy lets it cancel.
#[derive(Clone, Default)]
pub struct Permissions {
    /// For each set of rules met with so far, the evidence for each word.
    known: FxHashMap<Vec<Rule>, Vec<f64>>,
}

impl Permissions {
    /// What saying a forbidden word costs, in nats.
    const BREACH: f64 = 8.0;

    /// The log-likelihood ratio of `word` being said only when it may cancel `terms`, against its
    /// being said at any time.
    pub fn evidence(&mut self, corpus: &Corpus, policy: &Policy, word: Word, terms: Terms) -> f64 {
        let rules: Vec<Rule> = policy.rules_for(terms).copied().collect();
        if rules.is_empty() {
            return 0.0;
        }
        self.known.entry(rules).or_insert_with(|| Self::weigh(corpus, policy, terms))[word.index()]
    }

    fn weigh(corpus: &Corpus, policy: &Policy, terms: Terms) -> Vec<f64> {
        let mut counts = vec![[0.0; 2]; corpus.words()];
        for interaction in corpus.interactions {
            let from =
                Side::BOTH.map(|side| policy.permitted_from(terms, side, &interaction.messages));
            for (at, message) in interaction.messages.iter().enumerate() {
                let permitted = from[message.speaker.index()].is_some_and(|from| at >= from);
                counts[message.word.index()][usize::from(permitted)] += 1.0;
            }
        }
        let permitted_turns: f64 = counts.iter().map(|count| count[1]).sum();
        let concentration = (corpus.turns.len() as f64 / permitted_turns.max(1.0)).ln();
        counts
            .iter()
            .map(|[forbidden, permitted]| permitted * concentration - forbidden * Self::BREACH)
            .collect()
    }
}
