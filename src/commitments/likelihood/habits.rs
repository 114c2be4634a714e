//! What speakers say when no commitment moves them.
//!
//! At its simplest this is each word's frequency. But people greet, answer and follow scripts,
//! and such habits of word order must not pass for commitments. So the frequency can be refined
//! by a chain of ever longer contexts, each a Dirichlet update of the one before. Every turn is
//! predicted from the other turns alone, so a context earns nothing by memorising.

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Stage, Turn};

/// The prior strengths tried for each context. The last all but ignores the context.
const STRENGTHS: [f64; 7] = [0.05, 0.5, 4.0, 16.0, 64.0, 512.0, 1e9];

/// One way of grouping turns by what came before them.
#[derive(Clone)]
struct Context {
    /// For each turn, the number of its group, and of its group and word together.
    cells: Vec<(u32, u32)>,
    sizes: (usize, usize),
    strength: f64,
}

impl Context {
    fn new(corpus: &Corpus, mut key: impl FnMut(usize) -> u64) -> Self {
        let (mut groups, mut pairs) = (FxHashMap::default(), FxHashMap::default());
        let cell = |(at, turn): (usize, &Turn)| {
            let next = (groups.len() as u32, pairs.len() as u32);
            let group = *groups.entry(key(at)).or_insert(next.0);
            (group, *pairs.entry((group, turn.word)).or_insert(next.1))
        };
        let cells = corpus.turns.iter().enumerate().map(cell).collect();
        Self { cells, sizes: (groups.len(), pairs.len()), strength: 1e9 }
    }

    /// Refines `rates` by this context, first choosing its strength if `tune`.
    fn refine(&mut self, idle: &[f64], rates: &mut [f64], tune: bool) {
        let (mut groups, mut pairs) = (vec![0.0; self.sizes.0], vec![0.0; self.sizes.1]);
        for (&(group, pair), &share) in self.cells.iter().zip(idle) {
            groups[group as usize] += share;
            pairs[pair as usize] += share;
        }
        let refined = |at: usize, prior: f64, strength: f64| {
            let (group, pair) = self.cells[at];
            let others = |count: f64| (count - idle[at]).max(0.0);
            (others(pairs[pair as usize]) + strength * prior)
                / (others(groups[group as usize]) + strength)
        };
        let fit = |strength| -> f64 {
            (0..rates.len()).map(|at| idle[at] * refined(at, rates[at], strength).ln()).sum()
        };
        let tuned = tune.then(|| STRENGTHS.map(|strength| (fit(strength), strength)));
        let best = tuned.and_then(|fits| fits.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)));
        let strength = best.map_or(self.strength, |(_, strength)| strength);
        for (at, rate) in rates.iter_mut().enumerate() {
            *rate = refined(at, *rate, strength).max(1e-9);
        }
        self.strength = strength;
    }
}

/// A model of idle speech. The default knows word frequencies only.
#[derive(Clone, Default)]
pub struct Habits {
    contexts: Vec<Context>,
}

impl Habits {
    /// A model that also knows who is speaking, how far in, the last word, the last two, and all so far.
    pub fn of_word_order(corpus: &Corpus) -> Self {
        let turns = &corpus.turns;
        let side = |at: usize| turns[at].speaker.index() as u64;
        // The message `back` turns before `at`, and whether the same agent said it; 0 if none.
        let before =
            |at: usize, back: usize| match at.checked_sub(back).map(|earlier| &turns[earlier]) {
                Some(earlier) if earlier.interaction == turns[at].interaction => {
                    (u64::from(earlier.word.0) + 1) * 2
                        + u64::from(earlier.speaker == turns[at].speaker)
                }
                _ => 0,
            };
        let (mut histories, mut history) = (FxHashMap::default(), 0);
        let whole_history = |at: usize| {
            let next = histories.len() as u64 + 1;
            history = match before(at, 1) {
                0 => 0,
                last => *histories.entry((history, last)).or_insert(next),
            };
            // Commitments are told how near the end is, which can also tell two scripts apart.
            history * Stage::COUNT as u64 + turns[at].stage.index() as u64
        };
        let contexts = vec![
            Context::new(corpus, side),
            Context::new(corpus, |at| (at - corpus.span(&turns[at]).start) as u64),
            Context::new(corpus, |at| before(at, 1)),
            Context::new(corpus, |at| before(at, 1) * 2 + side(at)),
            Context::new(corpus, |at| before(at, 2) << 32 | before(at, 1)),
            Context::new(corpus, whole_history),
        ];
        Self { contexts }
    }

    /// The chance that idle speech would give each turn's word. `idle` is the share of each turn
    /// that is put down to idle speech. With `tune`, it decides afresh how far to trust contexts.
    pub fn rates(&mut self, corpus: &Corpus, idle: &[f64], tune: bool) -> Vec<f64> {
        let mut counts = vec![0.5; corpus.words()];
        for (turn, share) in corpus.turns.iter().zip(idle) {
            counts[turn.word.index()] += share;
        }
        let total = idle.iter().sum::<f64>() + 0.5 * corpus.heard.len() as f64;
        let frequency =
            |(turn, share): (&Turn, &f64)| (counts[turn.word.index()] - share) / (total - share);
        let mut rates: Vec<f64> = corpus.turns.iter().zip(idle).map(frequency).collect();
        for context in &mut self.contexts {
            context.refine(idle, &mut rates, tune);
        }
        rates
    }
}
