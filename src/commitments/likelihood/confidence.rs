//! How sure the learner is of each meaning.
//!
//! The score is a log-posterior, so the specifications met near the best one give each word a
//! distribution over meanings. Twins, which no log can tell apart, come out as two equal shares.

use std::collections::BTreeMap;

use super::fit::Fit;
use crate::commitments::{Belief, Change, Meaning, Reading, Specification, Terms, Word};

/// The share of belief that makes a meaning confident.
const CONFIDENT: f64 = 0.95;
/// An alternative is reported if it has at least this share.
const PLAUSIBLE: f64 = 0.05;

/// For each word and meaning, the best specification met that has them, as its score less that
/// of the specification being improved.
#[derive(Clone, Default)]
pub struct Rivals(BTreeMap<(Word, Meaning), f64>);

impl Rivals {
    /// A specification this many nats behind has no share worth counting.
    pub const REACH: f64 = 12.0;

    pub fn note(&mut self, word: Word, meaning: Meaning, lead: f64) {
        let best = self.0.entry((word, meaning)).or_insert(lead);
        *best = best.max(lead);
    }

    /// Adds another `specification`, which has this `lead`, and its own rivals.
    pub fn absorb(&mut self, specification: &Specification, rivals: &Self, lead: f64) {
        let further = rivals
            .0
            .iter()
            .map(|(&reading, &further)| (reading, further.min(0.0)));
        for ((word, meaning), further) in specification
            .iter()
            .map(|reading| (reading, 0.0))
            .chain(further)
        {
            if lead + further > -Self::REACH {
                self.note(word, meaning, lead + further);
            }
        }
    }

    fn of(&self, word: Word) -> impl Iterator<Item = (Meaning, f64)> {
        let from_word = self.0.range((word, Meaning::None)..);
        from_word
            .map_while(move |(&(other, meaning), &lead)| (other == word).then_some((meaning, lead)))
    }
}

/// A belief for each word heard.
pub fn beliefs(fit: &Fit, rivals: &Rivals) -> Vec<Belief> {
    let mut beliefs: Vec<Belief> = fit
        .corpus()
        .heard
        .iter()
        .map(|&word| belief(fit, rivals, word))
        .collect();
    let sure_creates = beliefs
        .iter()
        .filter(|belief| belief.confident)
        .filter_map(|belief| match belief.reading.meaning {
            Meaning::Create(terms) if is_kept(fit, terms) => Some(terms),
            _ => None,
        });
    let sure: Vec<Terms> = sure_creates.collect();
    for belief in &mut beliefs {
        belief.confident &= match belief.reading.meaning.terms() {
            Some(terms) => sure.contains(&terms),
            // Until one commitment is plain, finding no meaning may only show that the log is short.
            None => !sure.is_empty(),
        };
    }
    beliefs
}

fn belief(fit: &Fit, rivals: &Rivals, word: Word) -> Belief {
    let meaning = fit.specification().meaning(word);
    let others = rivals.of(word).filter(|rival| rival.0 != meaning);
    let mut odds: Vec<(Meaning, f64)> = others
        .map(|(other, lead)| (other, lead.min(0.0).exp()))
        .collect();
    odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Stands for all the meanings never tried, which only hearing the word can rule out.
    let untried = 3.0 * (-(fit.corpus().occurrences(word).len() as f64) / 5.0).exp();
    let total = 1.0 + untried + odds.iter().map(|rival| rival.1).sum::<f64>();
    let readings = odds.into_iter().map(|(meaning, odds)| Reading {
        meaning,
        weight: odds / total,
    });
    Belief {
        word,
        reading: Reading {
            meaning,
            weight: total.recip(),
        },
        confident: total.recip() >= CONFIDENT,
        alternatives: readings
            .take_while(|reading| reading.weight >= PLAUSIBLE)
            .collect(),
    }
}

/// Whether debtors mostly honour a commitment. One that they do not is a mere tendency.
fn is_kept(fit: &Fit, terms: Terms) -> bool {
    fit.entry(terms).is_some_and(|entry| {
        let episodes = &entry.trace.episodes;
        let discharges = episodes
            .iter()
            .filter(|episode| episode.ending == Some(Change::Discharged));
        discharges.count() >= 3 && entry.trace.violations * 2 < episodes.len()
    })
}
