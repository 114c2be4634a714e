//! Hill-climbing over specifications.

use std::collections::BTreeSet;

use smallvec::smallvec;

use super::{
    candidates::{Closers, Creates, best},
    clause::Clause,
    confidence::Rivals,
    fit::{Edits, Fit},
};
use crate::commitments::{Meaning, Operation, Specification, Terms, Word};

/// A smaller gain than this is rounding error.
const WORTHWHILE: f64 = 1e-4;

/// Some edits and how much they would raise the score.
#[derive(Clone)]
struct Move {
    gain: f64,
    edits: Edits,
}

impl Move {
    fn keep_better(&mut self, other: Move) {
        if other.gain > self.gain + WORTHWHILE {
            *self = other;
        }
    }
}

/// A fit that is being improved.
pub struct Search<'a> {
    pub fit: Fit<'a>,
    /// The specifications that came close during the last sweep.
    pub rivals: Rivals,
    creates: &'a Creates,
    closers: Closers,
    /// Pairs of a cancel word and a word that could be a better create if it had that one.
    coveted: BTreeSet<(Word, Word)>,
    /// The edits made since the last move was accepted, each as the edits that undo it.
    journal: Vec<Edits>,
    /// What they have done to the score.
    drift: f64,
}

impl<'a> Search<'a> {
    pub fn new(fit: Fit<'a>, creates: &'a Creates) -> Self {
        let closers = Closers::new(fit.corpus());
        Self {
            fit,
            rivals: Rivals::default(),
            creates,
            closers,
            coveted: BTreeSet::new(),
            journal: Vec::new(),
            drift: 0.0,
        }
    }

    /// Sweeps with λ held under each of `warm_up` in turn, and then until nothing improves.
    /// A low λ lets a create in before the words that close it have been found.
    pub fn climb(&mut self, warm_up: &[f64]) {
        const SWEEPS: usize = 8;
        for &penalty in warm_up {
            self.fit.refit(penalty);
            if !self.sweep() && self.fit.entries().next().is_none() {
                return;
            }
        }
        for _ in 0..SWEEPS {
            self.fit.refit(f64::INFINITY);
            if !self.sweep() {
                return;
            }
        }
    }

    /// Tries every kind of move on every word and clause, and says whether any was made.
    fn sweep(&mut self) -> bool {
        let before: Specification = self.fit.specification().clone();
        self.rivals = Rivals::default();
        for &word in &self.fit.corpus().heard {
            self.attempt(|search| search.reconsider(word));
        }
        for clause in self.clauses() {
            self.attempt(|search| search.add_closer(clause.terms, 24));
        }
        for clause in self.clauses() {
            self.attempt(|search| search.change_consequent(clause.terms));
        }
        for clause in self.clauses() {
            for &(word, operation) in &clause.members {
                if self.fit.specification().meaning(word) != operation.on(clause.terms) {
                    continue;
                }
                if operation != Operation::Create {
                    self.attempt(|search| search.replace_closer(word, clause.terms));
                }
                if operation == Operation::Cancel {
                    self.attempt(|search| search.swap(word, clause.terms));
                }
            }
        }
        before != *self.fit.specification()
    }

    /// How many candidates to score at a step. Random speakers leave few episodes, which makes
    /// counts a poor guide and scoring cheap.
    fn breadth(&self) -> usize {
        if self.fit.is_random() { 6 } else { 3 }
    }

    fn clauses(&self) -> Vec<Clause> {
        self.fit.entries().map(|entry| entry.clause.clone()).collect()
    }

    /// Runs `steps`, which may go downhill on the way, and undoes them unless they end higher.
    fn attempt(&mut self, steps: impl FnOnce(&mut Self)) {
        let (start, drift) = (self.journal.len(), self.drift);
        steps(self);
        if self.drift <= drift + WORTHWHILE {
            let original = self.original(start);
            self.fit.apply(&original);
            self.journal.truncate(start);
            self.drift = drift;
        } else if start == 0 {
            self.journal.clear();
            self.drift = 0.0;
        }
    }

    /// The meaning that each word changed since step `start` of the journal had before.
    fn original(&self, start: usize) -> Edits {
        let mut original = Edits::new();
        for &(word, meaning) in self.journal[start..].iter().flatten() {
            if original.iter().all(|edit| edit.0 != word) {
                original.push((word, meaning));
            }
        }
        original
    }

    fn weigh(&mut self, edits: Edits) -> Move {
        let gain = self.fit.gain(&edits);
        self.note_rival(gain, &edits);
        Move { gain, edits }
    }

    fn make(&mut self, edits: &[(Word, Meaning)]) {
        let (gain, undo) = self.fit.apply(edits);
        self.journal.push(undo);
        self.drift += gain;
        self.note_rival(0.0, &[]);
    }

    fn make_if_better(&mut self, best: &Move) {
        if best.gain > WORTHWHILE {
            self.make(&best.edits);
        }
    }

    fn note_rival(&mut self, gain: f64, edits: &[(Word, Meaning)]) {
        if self.drift + gain > -Rivals::REACH {
            let changes = self.fit.consequences(edits);
            let earlier = self
                .original(0)
                .into_iter()
                .filter(|edit| changes.iter().all(|change| change.0 != edit.0));
            let earlier = earlier.map(|(word, _)| (word, self.fit.specification().meaning(word)));
            for (word, meaning) in earlier.chain(changes.iter().copied()) {
                self.rivals.note(word, meaning, self.drift + gain);
            }
        }
    }

    /// Takes away the meaning of `word`, and gives it the best create, if any is better than none.
    fn reconsider(&mut self, word: Word) {
        if self.fit.specification().meaning(word) != Meaning::None {
            self.make(&[(word, Meaning::None)]);
        }
        let best = self.best_create(word);
        self.make_if_better(&best);
    }

    fn best_create(&mut self, word: Word) -> Move {
        let lists = if self.fit.is_random() { &self.creates.avoided } else { &self.creates.sought };
        let mut candidates = lists[word.index()].clone();
        // The word may be a synonym of another create.
        let shares_antecedent = |terms: &Terms| {
            lists[word.index()].iter().any(|other| other.antecedent == terms.antecedent)
        };
        let existing = self.fit.entries().map(|entry| entry.clause.terms).filter(shares_antecedent);
        candidates.extend(
            existing.filter(|terms| !terms.mentions(word) && !lists[word.index()].contains(terms)),
        );

        let mut best_move = Move { gain: 0.0, edits: Edits::new() };
        let mut promising = Vec::new();
        for terms in candidates {
            let bare = self.weigh(smallvec![(word, Meaning::Create(terms))]);
            let violations = self.fit.trial(terms).map_or(0, |trace| trace.violations);
            // At best, closers would turn every violation into a word well predicted.
            let hope = bare.gain
                + violations as f64
                    * (self.fit.penalty() + (self.fit.corpus().heard.len() as f64).ln());
            if violations > 0 && hope > -Rivals::REACH {
                promising.push((bare.gain + 0.3 * (hope - bare.gain), (terms, bare.clone())));
            }
            best_move.keep_better(bare);
        }
        for (terms, bare) in best(promising, 2 * self.breadth()) {
            let grown = self.with_closers(terms, bare);
            best_move.keep_better(grown);
        }
        best_move
    }

    /// Adds to a move, one at a time, the cancels and releases that best excuse its violations.
    fn with_closers(&mut self, terms: Terms, mut current: Move) -> Move {
        const MOST: usize = 4;
        let breadth = self.breadth();
        for _ in 0..MOST {
            self.fit.gain(&current.edits);
            let Some(trace) = self.fit.trial(terms) else {
                break;
            };
            let violated = trace.episodes.iter().filter(|episode| episode.ending.is_none());
            let free = |word| {
                !terms.mentions(word)
                    && current.edits.iter().all(|edit| edit.0 != word)
                    && self.fit.specification().meaning(word).terms() != Some(terms)
            };
            let mut next = current.clone();
            let closers = self.closers.find(self.fit.corpus(), violated, free, breadth);
            if let Some(&(word, Operation::Cancel)) = closers.first() {
                self.coveted.insert((word, current.edits[0].0));
            }
            for (word, operation) in closers {
                let mut edits = current.edits.clone();
                edits.push((word, operation.on(terms)));
                next.keep_better(self.weigh(edits));
            }
            if next.edits.len() == current.edits.len() {
                break;
            }
            current = next;
        }
        current
    }

    /// Gives the clause with `terms` the best of `tries` further cancels and releases.
    fn add_closer(&mut self, terms: Terms, tries: usize) {
        let Some(entry) = self.fit.entry(terms) else {
            return;
        };
        let free = |word| entry.clause.relevant_words().all(|other| other != word);
        let episodes = entry.trace.episodes.iter();
        let violated = episodes.clone().filter(|episode| episode.ending.is_none());
        let mut closers = self.closers.find(self.fit.corpus(), violated, free, tries / 2);
        closers.extend(self.closers.find(self.fit.corpus(), episodes, free, tries / 2));
        closers.sort_unstable();
        closers.dedup();
        let mut best = Move { gain: 0.0, edits: Edits::new() };
        for (word, operation) in closers {
            best.keep_better(self.weigh(smallvec![(word, operation.on(terms))]));
        }
        self.make_if_better(&best);
    }

    /// Keeps a clause's antecedent, and tries the other words that its debtors go on to say.
    fn change_consequent(&mut self, terms: Terms) {
        let Some(entry) = self.fit.entry(terms) else {
            return;
        };
        let clause = entry.clause.clone();
        let free = |word| clause.relevant_words().all(|other| other != word);
        let said = self.closers.find(self.fit.corpus(), entry.trace.episodes.iter(), free, 16);
        let mut best_move = Move { gain: 0.0, edits: Edits::new() };
        for (word, _) in said.into_iter().filter(|closer| closer.1 == Operation::Cancel) {
            let other = Terms::new(terms.antecedent, word);
            let edits =
                clause.members.iter().map(|&(member, operation)| (member, operation.on(other)));
            let bare = self.weigh(edits.collect());
            best_move.keep_better(self.with_closers(other, bare));
        }
        self.make_if_better(&best_move);
    }

    /// Frees a cancel or release, so that it and its clause can each do better.
    fn replace_closer(&mut self, word: Word, terms: Terms) {
        self.make(&[(word, Meaning::None)]);
        self.rehome(word, terms);
        self.add_closer(terms, 8);
    }

    /// Makes `word` the cancel or release of the clause that most needs it, other than `not`.
    fn rehome(&mut self, word: Word, not: Terms) {
        let corpus = self.fit.corpus();
        let mut needs = Vec::new();
        for entry in self
            .fit
            .entries()
            .filter(|entry| entry.clause.terms != not && !entry.clause.terms.mentions(word))
        {
            let mut counts = [0.0; 2];
            for episode in entry.trace.episodes.iter().filter(|episode| episode.ending.is_none()) {
                let turns = &corpus.turns[episode.created as usize..=episode.last as usize];
                if let Some(turn) = turns.iter().rfind(|turn| turn.word == word) {
                    counts[usize::from(turn.speaker == episode.debtor)] += 1.0;
                }
            }
            let meanings =
                [Meaning::Release(entry.clause.terms), Meaning::Cancel(entry.clause.terms)];
            needs.extend(counts.into_iter().zip(meanings).filter(|need| need.0 > 0.0));
        }
        let mut best_move = Move { gain: 0.0, edits: Edits::new() };
        for meaning in best(needs, 3) {
            best_move.keep_better(self.weigh(smallvec![(word, meaning)]));
        }
        self.make_if_better(&best_move);
    }

    /// Exchanges a clause's consequent with its cancel word, and finds the freed word a meaning.
    /// If that robs another clause of its own cancel word, that clause is turned round too.
    fn swap(&mut self, cancel: Word, terms: Terms) {
        const LONGEST_CHAIN: usize = 3;
        let (mut promoted, mut terms) = (cancel, terms);
        let first = Terms::new(terms.antecedent, cancel);
        for link in 0..LONGEST_CHAIN {
            let Some(entry) = self.fit.entry(terms) else {
                break;
            };
            let swapped = Terms::new(terms.antecedent, promoted);
            let others = entry.clause.members.iter().filter(|member| member.0 != promoted);
            let mut edits: Edits =
                others.map(|&(word, operation)| (word, operation.on(swapped))).collect();
            let demoted = terms.consequent;
            let robbed = self.fit.specification().meaning(demoted);
            edits.push((demoted, Meaning::Cancel(swapped)));
            if link == 0 {
                edits.push((promoted, Meaning::None));
            } else if self.weigh(edits.clone()).gain < 0.0 && !matches!(robbed, Meaning::Cancel(_))
            {
                break;
            }
            self.make(&edits);
            match robbed {
                Meaning::Cancel(next) => (promoted, terms) = (demoted, next),
                _ => break,
            }
        }
        if self.fit.specification().meaning(cancel) == Meaning::None {
            self.rehome(cancel, first);
        }
        if self.fit.specification().meaning(cancel) == Meaning::None {
            self.attempt(|search| search.reconsider(cancel));
        }
        let suitors = self.coveted.range((cancel, Word(0))..=(cancel, Word(u32::MAX)));
        for suitor in suitors.map(|pair| pair.1).collect::<Vec<_>>() {
            let is_free = self.fit.specification().meaning(cancel) == Meaning::None;
            if is_free && self.fit.specification().meaning(suitor).terms() != Some(first) {
                self.attempt(|search| search.reconsider(suitor));
            }
        }
    }
}
