//! How sure the learner is of each meaning.
//!
//! The score is a log-posterior, so the specifications met near the best one give each word a
//! distribution over meanings. Twins, which no log can tell apart, come out as two equal shares.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::corpus::Corpus;
use super::fit::{Entry, Fit};
use crate::commitments::audit::evidence_of_excess;
use crate::commitments::{
    Belief, Change, Meaning, Operation, Reading, Side, Specification, Terms, Word,
};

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
        let further = rivals.0.iter().map(|(&reading, &further)| (reading, further.min(0.0)));
        for ((word, meaning), further) in
            specification.iter().map(|reading| (reading, 0.0)).chain(further)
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
    let (corpus, specification) = (fit.corpus(), fit.specification());
    let is_idle = |word: Word| specification.meaning(word) == Meaning::None;
    let odds = corpus.heard.iter().map(|&word| Odds::of(fit, rivals, word));
    let odds = odds.collect_vec();

    // An idle word may also create a commitment that nobody takes up, or end one that another
    // idle word creates.
    let untested = untested_antecedents(corpus);
    let idle = odds.iter().filter(|odds| is_idle(odds.word)).collect_vec();
    let undiscovered = idle.iter().map(|odds| odds.of_creating()).sum::<f64>() / idle.len() as f64;
    let belief = |odds: &Odds| match is_idle(odds.word) {
        true => odds.belief(Meaning::None, untested[odds.word.index()].max(0.0) + undiscovered),
        false => odds.belief(specification.meaning(odds.word), 0.0),
    };
    let mut beliefs = odds.iter().map(belief).collect_vec();

    let sure_creates = beliefs
        .iter()
        .filter(|belief| belief.confident)
        .filter_map(|belief| match belief.reading.meaning {
            Meaning::Create(terms) => fit.entry(terms),
            _ => None,
        })
        .filter(|entry| is_kept(entry) && is_conditional(fit, entry));
    let sure: Vec<Terms> = sure_creates.map(|entry| entry.clause.terms).collect();
    for belief in &mut beliefs {
        belief.confident &= match belief.reading.meaning.terms() {
            Some(terms) => sure.contains(&terms),
            // Until one commitment is plain, finding no meaning may only show that the log is short.
            None => !sure.is_empty(),
        };
    }
    beliefs
}

/// The odds of a word's other meanings against the one it has.
struct Odds {
    word: Word,
    /// The likeliest first.
    rivals: Vec<(Meaning, f64)>,
    /// All the meanings never tried, which only hearing the word can rule out.
    untried: f64,
}

impl Odds {
    fn of(fit: &Fit, rivals: &Rivals, word: Word) -> Self {
        // Where violations are common, wrong words excuse some by chance, and leads overstate.
        let episodes: usize = fit.entries().map(|entry| entry.trace.episodes.len()).sum();
        let temperature = 1.0 + 10.0 * fit.violations() as f64 / episodes.max(1) as f64;
        let meaning = fit.specification().meaning(word);
        let others = rivals.of(word).filter(|rival| rival.0 != meaning);
        let odds = others.map(|(other, lead)| (other, (lead.min(0.0) / temperature).exp()));
        Self {
            word,
            rivals: odds.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect(),
            untried: 3.0 * (-(fit.corpus().occurrences(word).len() as f64) / 5.0).exp(),
        }
    }

    fn total(&self) -> f64 {
        1.0 + self.untried + self.rivals.iter().map(|rival| rival.1).sum::<f64>()
    }

    /// The chance of a create other than the meaning that the word has.
    fn of_creating(&self) -> f64 {
        let creates = self.rivals.iter().filter(|rival| matches!(rival.0, Meaning::Create(_)));
        (self.untried / 3.0 + creates.map(|rival| rival.1).sum::<f64>()) / self.total()
    }

    /// The belief in `meaning`, with the odds of some `further` doubt.
    fn belief(&self, meaning: Meaning, further: f64) -> Belief {
        let total = self.total() + further;
        let reading = |&(meaning, odds): &(Meaning, f64)| Reading { meaning, weight: odds / total };
        let alternatives = self.rivals.iter().map(reading);
        Belief {
            word: self.word,
            reading: reading(&(meaning, 1.0)),
            confident: total.recip() >= CONFIDENT,
            alternatives: alternatives.take_while(|it| it.weight >= PLAUSIBLE).collect(),
        }
    }
}

/// Whether debtors mostly honour a commitment. One that they do not is a mere tendency.
fn is_kept(entry: &Entry) -> bool {
    let episodes = &entry.trace.episodes;
    let discharges = episodes.iter().filter(|episode| episode.ending == Some(Change::Discharged));
    discharges.count() >= 3 && entry.trace.violations * 2 < episodes.len()
}

/// Whether the consequent hangs on both of the words before it. If it comes anyway, or no offer is
/// ever declined, the three words may only be a routine.
fn is_conditional(fit: &Fit, entry: &Entry) -> bool {
    /// The evidence, in nats, that makes a difference plain.
    const PLAIN: f64 = 1.0;
    /// So many antecedents with no offer before them are enough to judge by.
    const SEVERAL: usize = 5;
    let (corpus, terms, episodes) = (fit.corpus(), entry.clause.terms, &entry.trace.episodes);
    let turn = |at: u32| &corpus.turns[at as usize];
    // The evidence that the consequent is rarer after these turns than when it is owed.
    let rarer_after = |turns: &[(u32, Side)]| {
        let is_withheld =
            |turn: &&(u32, Side)| !corpus.says_after(turn.0, turn.1, terms.consequent);
        let withheld = turns.iter().filter(is_withheld).count();
        evidence_of_excess((withheld, turns.len()), (entry.trace.violations, episodes.len()))
    };

    let offers = entry.clause.words(Operation::Create).flat_map(|word| corpus.occurrences(word));
    let declined = offers.map(|&at| (at, turn(at).speaker)).filter(|&(at, debtor)| {
        turn(at).stage.other_turns() > 0 && !corpus.says_after(at, debtor.other(), terms.antecedent)
    });
    let detaching: FxHashSet<u32> = episodes.iter().map(|episode| episode.detached).collect();
    let antecedents = corpus.occurrences(terms.antecedent).iter();
    let unprompted = antecedents.filter(|at| !detaching.contains(at));
    let unprompted = unprompted.map(|&at| (at, turn(at).speaker.other())).collect_vec();

    rarer_after(&declined.collect_vec()) > PLAIN
        && (unprompted.len() < SEVERAL || rarer_after(&unprompted) > 0.0)
}

/// For each word, the share of the vocabulary that is rare and has hardly ever answered it. The
/// word could create a commitment with any of those as its antecedent, and nobody would know.
fn untested_antecedents(corpus: &Corpus) -> Vec<f64> {
    /// How many turns back an answer reaches.
    const REACH: usize = 24;
    let words = corpus.heard.len() as f64;
    let is_rare = |&&word: &&Word| 4.0 * words * corpus.frequency(word) < 1.0;
    let rare = corpus.heard.iter().filter(is_rare).collect_vec();
    let mut untested = vec![rare.len() as f64 / words; corpus.words()];
    for &antecedent in rare {
        let answered = corpus.occurrences(antecedent).iter().flat_map(|&at| {
            let answer = &corpus.turns[at as usize];
            let earlier = corpus.turns[corpus.span(answer).start..at as usize].iter();
            let earlier = earlier.rev().take(REACH);
            earlier.filter(|turn| turn.speaker != answer.speaker)
        });
        for word in answered.map(|turn| turn.word).duplicates() {
            untested[word.index()] -= words.recip();
        }
    }
    untested
}
