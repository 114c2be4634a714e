//! Which meanings are worth scoring: those that counting alone finds surprising.

use super::{clause::Episode, corpus::Corpus};
use crate::commitments::{Operation, Side, Terms, Word};

/// How many turns ahead the counts look. The score itself has no such limit.
const HORIZON: u32 = 24;
/// A word is tried with this many of its most surprising sequels of two words,
const TRIPLES: usize = 10;
/// and with this many of its most surprising replies,
const ANTECEDENTS: usize = 5;
/// or, among random speakers, of the replies it lacks,
const SCARCE_ANTECEDENTS: usize = 2;
/// each followed by this many consequents.
const CONSEQUENTS: usize = 6;

/// Counts in how many stretches of talk each word is said.
struct Tally {
    /// For each word, its count and the last stretch that added to it.
    counts: Vec<(u32, u32)>,
    said: Vec<Word>,
    stretches: u32,
    turns: u32,
}

impl Tally {
    fn new(corpus: &Corpus) -> Self {
        Self { counts: vec![(0, 0); corpus.words()], said: Vec::new(), stretches: 0, turns: 0 }
    }

    /// Adds what `speaker` says after turn `from` and up to turn `last`, calling `first` with
    /// each turn that says a word for the first time there.
    fn add(
        &mut self,
        corpus: &Corpus,
        speaker: Side,
        from: u32,
        last: u32,
        mut first: impl FnMut(u32),
    ) {
        self.stretches += 1;
        for at in from + 1..=last.min(from + HORIZON) {
            let turn = &corpus.turns[at as usize];
            if turn.speaker != speaker {
                continue;
            }
            self.turns += 1;
            let (count, stretch) = &mut self.counts[turn.word.index()];
            if std::mem::replace(stretch, self.stretches) != self.stretches {
                if *count == 0 {
                    self.said.push(turn.word);
                }
                *count += 1;
                first(at);
            }
        }
    }

    /// How far the count of `word` is above (positive) or below chance, as a Poisson deviance.
    fn surprise(&self, corpus: &Corpus, word: Word) -> f64 {
        let length = f64::from(self.turns) / f64::from(self.stretches.max(1));
        let mean = length * corpus.frequency(word);
        let expected = f64::from(self.stretches) * mean / (1.0 + mean / 2.0).max(mean) + 0.1;
        let observed = f64::from(self.counts[word.index()].0) + 0.1;
        (observed * (observed / expected).ln() - observed + expected).copysign(observed - expected)
    }

    /// Each word counted with its surprise, and a fresh start.
    fn drain(&mut self, corpus: &Corpus) -> Vec<(f64, Word)> {
        let found = self.said.iter().map(|&word| (self.surprise(corpus, word), word)).collect();
        for word in self.said.drain(..) {
            self.counts[word.index()] = (0, 0);
        }
        (self.stretches, self.turns) = (0, 0);
        found
    }
}

/// The `count` items with the highest scores, the earliest first among equals.
pub fn best<T>(mut scored: Vec<(f64, T)>, count: usize) -> impl Iterator<Item = T> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(count).map(|(_, item)| item)
}

/// For each word, the commitments that it may create.
pub struct Creates {
    /// Purposeful creditors say the antecedent more than chance would, and debtors the consequent.
    pub sought: Vec<Vec<Terms>>,
    /// Among random speakers the antecedent is scarce, as it mostly leads to a violation.
    pub avoided: Vec<Vec<Terms>>,
}

impl Creates {
    pub fn find(corpus: &Corpus) -> Self {
        let mut tally = Tally::new(corpus);
        let mut found = Self {
            sought: vec![Vec::new(); corpus.words()],
            avoided: vec![Vec::new(); corpus.words()],
        };
        // The commonest words are those whose absence can be noticed.
        let common: Vec<Word> =
            best(corpus.heard.iter().map(|&word| (corpus.frequency(word), word)).collect(), 64)
                .collect();
        for &word in corpus.heard.iter().filter(|&&word| corpus.occurrences(word).len() > 1) {
            (found.sought[word.index()], found.avoided[word.index()]) =
                Self::of(corpus, word, &common, &mut tally);
        }
        found
    }

    fn of(
        corpus: &Corpus,
        creator: Word,
        common: &[Word],
        tally: &mut Tally,
    ) -> (Vec<Terms>, Vec<Terms>) {
        let turn = |at: u32| &corpus.turns[at as usize];

        let mut replies = Vec::new();
        for &at in corpus.occurrences(creator) {
            tally.add(corpus, turn(at).speaker.other(), at, turn(at).end - 1, |reply| {
                replies.push((turn(reply).word, reply))
            });
        }
        let others = common.iter().filter(|&&word| word != creator);
        let scarce = others.map(|&word| (-tally.surprise(corpus, word), word)).collect();
        let mut plentiful = tally.drain(corpus);
        plentiful.retain(|&(_, word)| word != creator);
        replies.sort_unstable();
        replies.dedup();

        let mut consequents = |antecedent: Word| {
            let first = replies.partition_point(|reply| reply.0 < antecedent);
            for &(_, at) in replies[first..].iter().take_while(|reply| reply.0 == antecedent) {
                tally.add(corpus, turn(at).speaker.other(), at, turn(at).end - 1, |_| {});
            }
            let later = tally
                .drain(corpus)
                .into_iter()
                .filter(|&(_, word)| word != creator && word != antecedent);
            later
                .map(|(surprise, word)| (surprise, Terms::new(antecedent, word)))
                .collect::<Vec<_>>()
        };
        let triples =
            plentiful.iter().flat_map(|&(_, antecedent)| consequents(antecedent)).collect();
        let mut sought: Vec<Terms> = best(triples, TRIPLES).collect();
        for antecedent in best(plentiful, ANTECEDENTS) {
            sought.extend(best(consequents(antecedent), CONSEQUENTS));
        }
        sought.sort_unstable();
        sought.dedup();
        let avoided = best(scarce, SCARCE_ANTECEDENTS)
            .flat_map(|antecedent| best(consequents(antecedent), CONSEQUENTS));
        (sought, avoided.collect())
    }
}

/// Finds the words that may have ended a clause's episodes.
pub struct Closers([Tally; 2]);

impl Closers {
    pub fn new(corpus: &Corpus) -> Self {
        Self([Tally::new(corpus), Tally::new(corpus)])
    }

    /// The `count` cancels and releases that best cover `episodes`, among those `allowed`.
    pub fn find<'a>(
        &mut self,
        corpus: &Corpus,
        episodes: impl Iterator<Item = &'a Episode>,
        allowed: impl Fn(Word) -> bool,
        count: usize,
    ) -> Vec<(Word, Operation)> {
        let [cancels, releases] = &mut self.0;
        for episode in episodes {
            // A word said just before the antecedent may have closed the commitment early.
            let from = episode.created.max(episode.detached.saturating_sub(2));
            cancels.add(corpus, episode.debtor, from, episode.last, |_| {});
            releases.add(corpus, episode.debtor.other(), from, episode.last, |_| {});
        }
        let mut scored = Vec::new();
        for (tally, operation) in [(cancels, Operation::Cancel), (releases, Operation::Release)] {
            let words = tally.drain(corpus).into_iter().filter(|&(_, word)| allowed(word));
            scored.extend(words.map(|(surprise, word)| (surprise, (word, operation))));
        }
        best(scored, count).collect()
    }
}
