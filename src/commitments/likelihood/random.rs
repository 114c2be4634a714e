//! The likelihood of a corpus if speakers talk at random and merely comply.
//!
//! Such a corpus is idle speech with most of the violating interactions struck out. A clause
//! earns its place by what is missing: the more idle speech would violate it, the likelier is
//! each interaction that remains. That chance is computed exactly for each commitment, by running
//! its state machine on probabilities, and commitments are taken to be independent.

use std::collections::BTreeMap;

use super::{clause::Clause, corpus::Corpus, habits::Habits};
use crate::commitments::{Semantics, Side, State};

const STATES: [State; 3] = [State::Inactive, State::Active, State::Detached];

#[derive(Clone)]
pub struct Random {
    /// Each order of speakers, with the number of interactions it stands for.
    orders: Vec<(Vec<Side>, f64)>,
    /// The log-likelihood of the corpus as idle speech.
    pub baseline: f64,
}

impl Random {
    pub fn new(corpus: &Corpus) -> Self {
        /// With more orders than this, an evenly spaced sample stands for them all.
        const ORDERS: usize = 48;
        let tally = |stride: usize| {
            let sample = corpus.interactions.iter().step_by(stride);
            let weight = corpus.interactions.len() as f64 / sample.len() as f64;
            let mut orders = BTreeMap::new();
            for interaction in sample {
                let order: Vec<Side> =
                    interaction.messages.iter().map(|message| message.speaker).collect();
                *orders.entry(order).or_default() += weight;
            }
            orders
        };
        let all = tally(1);
        let orders = if all.len() <= ORDERS {
            all
        } else {
            tally(corpus.interactions.len().div_ceil(ORDERS))
        };
        let rates = Habits::default().rates(corpus, &vec![1.0; corpus.turns.len()], false);
        let baseline = rates.iter().map(|rate| rate.ln()).sum();
        Self { orders: orders.into_iter().collect(), baseline }
    }

    /// What `clause` adds to the log-likelihood, if a share `struck` of violations is struck out.
    pub fn constraint(
        &self,
        corpus: &Corpus,
        clause: &Clause,
        semantics: Semantics,
        struck: f64,
    ) -> f64 {
        // The chance of moving from each state to each other, at a turn of the creditor or debtor.
        let moves = [false, true].map(|by_debtor| {
            STATES.map(|state| {
                let mut next = STATES.map(|other| f64::from(other == state));
                for word in clause.relevant_words() {
                    if let Some(change) = clause.change(state, by_debtor, word, semantics) {
                        next[state as usize] -= corpus.frequency(word);
                        next[change.state() as usize] += corpus.frequency(word);
                    }
                }
                next
            })
        });
        let violation = |order: &[Side], debtor: Side| {
            let end = order.iter().fold([1.0, 0.0, 0.0], |now, &speaker| {
                let moves = &moves[usize::from(speaker == debtor)];
                [0, 1, 2].map(|to| (0..3).map(|from| now[from] * moves[from][to]).sum::<f64>())
            });
            end[State::Detached as usize]
        };
        let survival = |order| Side::BOTH.map(|debtor| 1.0 - struck * violation(order, debtor));
        self.orders
            .iter()
            .map(|(order, count)| -count * survival(order).iter().product::<f64>().ln())
            .sum()
    }
}
