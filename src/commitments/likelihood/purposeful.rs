//! The likelihood of a corpus if speakers act on their commitments.
//!
//! At each turn a word's weight is its idle rate plus a boost for each live commitment that it
//! would detach or end. Its probability is that weight over the total for all words.

use super::{
    clause::{Motive, Opening, Trace},
    corpus::{Corpus, Stage},
    habits::Habits,
};

/// How strongly each motive acts at each stage, when idle speech has weight 1.
#[derive(Clone, Copy, Default)]
struct Boosts([[f64; Stage::COUNT]; 3]);

impl Boosts {
    /// A first guess, which soon gives way to the data: the less time is left, the less is taken
    /// up and the more is settled.
    fn guess(eagerness: f64) -> Self {
        let mut boosts = Self::default();
        for stage in Stage::all() {
            let (own, other) = (stage.own_turns(), stage.other_turns());
            *boosts.at(Motive::Detach, stage) = eagerness * [0.02, 0.25, 0.5][other];
            *boosts.at(Motive::Settle, stage) = [2.0, 0.6, 0.35][own];
            *boosts.at(Motive::Release, stage) = eagerness * [2.0, 0.5, 0.3][other];
        }
        boosts
    }

    fn at(&mut self, motive: Motive, stage: Stage) -> &mut f64 {
        &mut self.0[motive as usize][stage.index()]
    }

    fn of(&self, opening: &Opening) -> f64 {
        self.0[opening.motive as usize][opening.stage.index()]
    }
}

/// The weight of the word said at one turn, and of all words.
#[derive(Clone, Copy, Default)]
struct Odds {
    said: f64,
    all: f64,
}

#[derive(Clone)]
pub struct Purposeful {
    habits: Habits,
    guess: Boosts,
    boosts: Boosts,
    idle_rates: Vec<f64>,
    /// For each turn, its odds and a pending change to them, which is zero between calls.
    odds: Vec<(Odds, Odds)>,
}

impl Purposeful {
    /// The model with no commitments. `eagerness` scales the first guess at how readily
    /// creditors take up offers.
    pub fn new(corpus: &Corpus, mut habits: Habits, eagerness: f64) -> Self {
        let idle_rates = habits.rates(corpus, &vec![1.0; corpus.turns.len()], true);
        let guess = Boosts::guess(eagerness);
        let mut model = Self { habits, guess, boosts: guess, idle_rates, odds: Vec::new() };
        model.rebuild(&[]);
        model
    }

    /// Changes the model of idle speech, and fits it to what the commitments leave unexplained.
    pub fn adopt(&mut self, habits: Habits, corpus: &Corpus, traces: &[&Trace]) {
        self.habits = habits;
        self.refit(corpus, traces, true);
    }

    /// Lets a clause's offer be taken up more or less readily than the rest, if the difference
    /// pays for the extra parameter. Returns that cost.
    pub fn individualise(&self, trace: &mut Trace, antecedent_frequency: f64) -> f64 {
        const COST: f64 = 6.0;
        let (mut taken, mut by_chance, mut by_boost) = (0.0, 0.0, 0.0);
        for opening in trace.openings.iter().filter(|opening| opening.motive == Motive::Detach) {
            let boost = self.boosts.of(opening) * f64::from(opening.offered);
            taken += f64::from(opening.taken > 0.0);
            by_chance += antecedent_frequency / (1.0 + boost);
            by_boost += boost / (1.0 + boost);
        }
        let expected = by_chance + by_boost;
        let fitted = taken.max(by_chance);
        let deviance = taken * (fitted / expected).ln() - fitted + expected;
        if by_boost == 0.0 || deviance < COST {
            return 0.0;
        }
        let scale = ((fitted - by_chance) / by_boost).max(1e-3) as f32;
        for opening in trace.openings.iter_mut().filter(|opening| opening.motive == Motive::Detach)
        {
            opening.offered *= scale;
            opening.taken *= scale;
        }
        COST
    }

    pub fn log_likelihood(&self) -> f64 {
        self.odds.iter().map(|(odds, _)| (odds.said / odds.all).ln()).sum()
    }

    /// The change in log-likelihood if the `old` traces gave way to the `new`, which they do if
    /// `commit`.
    pub fn exchange(&mut self, old: &[&Trace], new: &[&Trace], commit: bool) -> f64 {
        for (traces, sign) in [(old, -1.0), (new, 1.0)] {
            for opening in traces.iter().flat_map(|trace| &trace.openings) {
                let boost = sign * self.boosts.of(opening);
                let (_, pending) = &mut self.odds[opening.turn as usize];
                pending.said += boost * f64::from(opening.taken);
                pending.all += boost * f64::from(opening.offered);
            }
        }
        // One logarithm serves a run of turns, short enough that the products stay in range.
        let mut gain = 0.0;
        for run in old.iter().chain(new).flat_map(|trace| trace.openings.chunks(16)) {
            let (mut above, mut below) = (1.0, 1.0);
            for opening in run {
                let (odds, pending) = &mut self.odds[opening.turn as usize];
                let change = std::mem::take(pending);
                let next = Odds { said: odds.said + change.said, all: odds.all + change.all };
                above *= next.said * odds.all;
                below *= odds.said * next.all;
                if commit {
                    *odds = next;
                }
            }
            gain += (above / below).ln();
        }
        gain
    }

    /// Fits idle rates and boosts to the clauses' traces by a few steps of EM.
    pub fn refit(&mut self, corpus: &Corpus, traces: &[&Trace], tune: bool) {
        const STEPS: usize = 4;
        /// The first guess counts as this many openings.
        const PRIOR: f64 = 3.0;
        self.rebuild(traces);
        for step in 0..STEPS {
            let (mut taken, mut offered) = (Boosts::default(), Boosts::default());
            for opening in traces.iter().flat_map(|trace| &trace.openings) {
                let (odds, _) = self.odds[opening.turn as usize];
                *taken.at(opening.motive, opening.stage) +=
                    self.boosts.of(opening) * f64::from(opening.taken) / odds.said;
                *offered.at(opening.motive, opening.stage) += f64::from(opening.offered) / odds.all;
            }
            let idle: Vec<f64> = self
                .idle_rates
                .iter()
                .zip(&self.odds)
                .map(|(rate, (odds, _))| rate / odds.said)
                .collect();
            // Idle speech is held at weight 1, so the boosts absorb the change in its weight.
            let idle_weight = idle.iter().sum::<f64>()
                / self.odds.iter().map(|(odds, _)| odds.all.recip()).sum::<f64>();
            for motive in [Motive::Detach, Motive::Settle, Motive::Release] {
                for stage in Stage::all() {
                    let guess = *self.guess.at(motive, stage);
                    let prior = PRIOR / (1.0 + guess);
                    *self.boosts.at(motive, stage) = (*taken.at(motive, stage) + prior * guess)
                        / (*offered.at(motive, stage) + prior)
                        / idle_weight;
                }
            }
            self.idle_rates = self.habits.rates(corpus, &idle, tune && step == 0);
            self.rebuild(traces);
        }
    }

    fn rebuild(&mut self, traces: &[&Trace]) {
        self.odds.clear();
        self.odds
            .extend(self.idle_rates.iter().map(|&said| (Odds { said, all: 1.0 }, Odds::default())));
        for opening in traces.iter().flat_map(|trace| &trace.openings) {
            let (odds, _) = &mut self.odds[opening.turn as usize];
            odds.said += self.boosts.of(opening) * f64::from(opening.taken);
            odds.all += self.boosts.of(opening) * f64::from(opening.offered);
        }
    }
}
