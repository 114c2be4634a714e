//! Sets the accounts of the speakers, and the two semantics, against each other.

use itertools::Itertools;

use super::{
    Speakers,
    candidates::Creates,
    confidence::Rivals,
    corpus::Corpus,
    fit::{Edits, Fit, Model},
    habits::Habits,
    purposeful::Purposeful,
    random::Random,
    search::Search,
};
use crate::commitments::{Meaning, Policy, Semantics, Specification, Word};

/// The winning account.
pub struct Verdict<'a> {
    pub search: Search<'a>,
    pub speakers: Speakers,
    /// Its lead, in nats, over the best account that has no commitments.
    pub margin: f64,
}

pub struct Contest<'a> {
    pub corpus: &'a Corpus<'a>,
    pub policy: &'a Policy,
    pub creates: &'a Creates,
    /// Where each search starts.
    pub earlier: &'a Specification,
}

/// A lead of this many nats a turn is the mark of eager speakers; random ones leave about 0.02.
const UNMISTAKABLE: f64 = 0.1;
/// Habits have so many parameters that a gain of fewer nats a turn than this means nothing.
const NEGLIGIBLE: f64 = 0.01;
/// What a less usual account must win by.
const HANDICAP: f64 = 0.5;

impl<'a> Contest<'a> {
    pub fn run(&self) -> Verdict<'a> {
        let turns = self.corpus.turns.len() as f64;
        let nothing = self.purposeful(Habits::default(), 1.0);
        let baseline = nothing.score();

        let mut best = self.search(nothing, &[0.5, 1.0, 2.0]);
        let doubtful = |best: &Search| best.fit.score() - baseline < UNMISTAKABLE * turns;
        if doubtful(&best) {
            let calm = self.purposeful(Habits::default(), 0.05);
            best = better(best, self.search(calm, &[0.5, 1.0, 2.0]), HANDICAP);
        }
        let mut habitual = best.fit.clone();
        if doubtful(&best) {
            let random =
                Fit::new(self.corpus, self.policy, Model::Random(Random::new(self.corpus)));
            best = better(best, self.search(random, &[2.0, 3.0]), HANDICAP);
        }

        let habits = Habits::of_word_order(self.corpus);
        let mut chatter = self.purposeful(habits.clone(), 1.0);
        habitual.adopt(habits);
        let (score, noise) = (best.fit.score(), 5.0 + NEGLIGIBLE * turns);
        if habitual.score().max(chatter.score()) < score + noise {
            let speakers =
                if best.fit.is_random() { Speakers::Random } else { Speakers::Purposeful };
            return Verdict {
                search: best,
                speakers,
                margin: score - chatter.score().max(baseline),
            };
        }

        let mut habitual = Search::new(habitual, self.creates);
        drop_mere_habits(&mut habitual, &mut chatter);
        habitual.climb(&[]);
        drop_mere_habits(&mut habitual, &mut chatter);
        let margin = habitual.fit.score() - chatter.score() - noise;
        if margin > 0.0 && habitual.fit.entries().next().is_some() {
            return Verdict { search: habitual, speakers: Speakers::Habitual, margin };
        }
        // Commitments that are hardly ever violated are still worth showing as guesses.
        best.fit.discard(|trace| trace.violations * 20 >= trace.episodes.len());
        Verdict { search: best, speakers: Speakers::Scripted, margin: 0.0 }
    }

    fn purposeful(&self, habits: Habits, eagerness: f64) -> Fit<'a> {
        let model = Purposeful::new(self.corpus, habits, eagerness);
        Fit::new(self.corpus, self.policy, Model::Purposeful(Box::new(model)))
    }

    /// The best specification and semantics under the model of `fit`.
    fn search(&self, mut fit: Fit<'a>, warm_up: &[f64]) -> Search<'a> {
        let heard = |word: Word| !self.corpus.occurrences(word).is_empty();
        let usable = |&(word, meaning): &(Word, Meaning)| {
            meaning.terms().is_some_and(|terms| {
                let words = [word, terms.antecedent, terms.consequent];
                words.into_iter().all(heard) && words.iter().all_unique()
            })
        };
        fit.apply(&self.earlier.iter().filter(usable).collect::<Edits>());
        let climb = |fit, warm_up| {
            let mut search = Search::new(fit, self.creates);
            search.climb(warm_up);
            search
        };
        // Punishments reward a cancel word whatever it cancels, which can hold a wrong clause in
        // place. So a second search heeds them only once it has found what speech alone shows.
        let second = fit.blind_to_punishments().map(|blind| {
            let mut heeding = fit.clone();
            heeding.apply(&climb(blind, warm_up).fit.specification().iter().collect::<Edits>());
            climb(heeding, &[])
        });
        let first = climb(fit, warm_up);
        let early = match second {
            Some(second) => better(first, second, 0.0),
            None => first,
        };

        let mut strict = Search::new(early.fit.clone(), self.creates);
        strict.fit.set_semantics(Semantics::Paper);
        // Early closing is believed only if some interaction needs it in order to comply.
        let needed = strict.fit.violations() > early.fit.violations();
        strict.climb(&[]);
        better(strict, early, if needed { HANDICAP } else { f64::INFINITY })
    }
}

/// The search with the higher score once `second` has paid `handicap`. The other one's readings
/// become its rivals.
fn better<'a>(first: Search<'a>, second: Search<'a>, handicap: f64) -> Search<'a> {
    let lead = second.fit.score() - handicap - first.fit.score();
    let (mut winner, loser) = if lead > 0.0 { (second, first) } else { (first, second) };
    winner.rivals.absorb(loser.fit.specification(), &loser.rivals, -lead.abs());
    winner
}

/// Drops each create that habits explain as well once they are refitted without it, and notes
/// how narrowly the others escape. `chatter` is the fit of habits alone.
fn drop_mere_habits(search: &mut Search, chatter: &mut Fit) {
    search.fit.refit(f64::INFINITY);
    let specification = search.fit.specification().clone();
    for (word, terms) in specification.creates() {
        // Refitting is slow, and needless for a create that adds much even to habits alone.
        let closers = [Meaning::Cancel(terms), Meaning::Release(terms)];
        let clause = specification
            .iter()
            .filter(|&(other, meaning)| other == word || closers.contains(&meaning));
        if chatter.gain(&clause.collect::<Edits>()) > Rivals::REACH {
            continue;
        }
        let mut without = search.fit.clone();
        without.apply(&[(word, Meaning::None)]);
        without.refit(search.fit.penalty());
        let lead = without.score() - search.fit.score();
        search.rivals.note(word, Meaning::None, lead);
        if lead > 0.0 {
            search.fit = without;
        }
    }
}
