//! Effectiveness and necessity (section 4.3).

use std::collections::VecDeque;

use super::{Act, Conduct};
use crate::param::Param;

crate::parameters! {
    /// How norms are scored.
    pub struct Scoring in "Scoring" {
        /// How far one tick's evidence moves a norm's effectiveness or necessity.
        learning_rate: f64 = 0.1, Param::number(0.0, 1.0).live().advanced();
        /// How many of a norm's latest scores its ranges are taken over.
        window: usize = 200, Param::whole(1, 10_000).unit("scores").live().advanced();
        /// The effectiveness and necessity with which a new norm starts.
        initial_score: f64 = 0.5, Param::number(0.0, 1.0).live().advanced();
        /// How many harmless fulfilments one harmful fulfilment outweighs.
        harmful_fulfilment_weight: f64 = 5.0, Param::number(0.01, 100.0).live().advanced();
        /// How many harmless infringements one harmful infringement outweighs.
        harmful_infringement_weight: f64 = 2.0, Param::number(0.01, 100.0).live().advanced();
    }
}

/// How a norm's fulfilments and infringements ended, in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcomes {
    /// m_SF: fulfilments that led to no conflict.
    pub successful_fulfilments: u32,
    /// m_HF: fulfilments that led to one.
    pub harmful_fulfilments: u32,
    /// m_SI: infringements that led to no conflict.
    pub successful_infringements: u32,
    /// m_HI: infringements that led to one.
    pub harmful_infringements: u32,
}

impl Outcomes {
    pub(super) fn count(&mut self, act: &Act) {
        // Sums of flags, since a branch on a coin toss is mispredicted half the time.
        let (fulfilled, infringed) =
            (act.conduct == Conduct::Fulfilled, act.conduct == Conduct::Infringed);
        self.successful_fulfilments += u32::from(fulfilled & !act.harmed);
        self.harmful_fulfilments += u32::from(fulfilled & act.harmed);
        self.successful_infringements += u32::from(infringed & !act.harmed);
        self.harmful_infringements += u32::from(infringed & act.harmed);
    }

    /// r_eff of equation 3, if the norm was fulfilled at all.
    pub(super) fn effectiveness_reward(&self, scoring: &Scoring) -> Option<f64> {
        let harm = scoring.harmful_fulfilment_weight * f64::from(self.harmful_fulfilments);
        share(self.successful_fulfilments.into(), harm)
    }

    /// r_nec of equation 5, if the norm was infringed at all.
    pub(super) fn necessity_reward(&self, scoring: &Scoring) -> Option<f64> {
        let harm = scoring.harmful_infringement_weight * f64::from(self.harmful_infringements);
        share(harm, self.successful_infringements.into())
    }
}

fn share(part: f64, rest: f64) -> Option<f64> {
    (part + rest > 0.0).then(|| part / (part + rest))
}

/// Mean ± standard deviation (equations 6 and 7), cut to lie from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The lower bound.
    pub min: f64,
    /// The upper bound.
    pub max: f64,
}

/// A smoothed score with a window of its latest values.
#[derive(Clone, Debug)]
pub struct Score {
    value: f64,
    window: VecDeque<f64>,
    sum: f64,
    sum_of_squares: f64,
    is_tested: bool,
}

impl Score {
    pub(super) fn new(initial: f64) -> Self {
        Self {
            value: initial,
            window: [initial].into(),
            sum: initial,
            sum_of_squares: initial * initial,
            is_tested: false,
        }
    }

    /// Equations 2 and 4.
    pub(super) fn learn(&mut self, reward: f64, scoring: &Scoring) {
        self.value = (1.0 - scoring.learning_rate) * self.value + scoring.learning_rate * reward;
        while self.window.len() >= scoring.window
            && let Some(oldest) = self.window.pop_front()
        {
            self.sum -= oldest;
            self.sum_of_squares -= oldest * oldest;
        }
        self.is_tested = true;
        self.window.push_back(self.value);
        self.sum += self.value;
        self.sum_of_squares += self.value * self.value;
    }

    /// μ: the current score.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Whether it rests on any evidence yet.
    pub fn is_tested(&self) -> bool {
        self.is_tested
    }

    /// The scores in the window, oldest first.
    pub fn recent(&self) -> impl Iterator<Item = f64> {
        self.window.iter().copied()
    }

    /// The mean over the window.
    pub fn mean(&self) -> f64 {
        self.sum / self.window.len() as f64
    }

    /// The range over the window.
    pub fn range(&self) -> Range {
        let mean = self.mean();
        let deviation =
            (self.sum_of_squares / self.window.len() as f64 - mean * mean).max(0.0).sqrt();
        Range { min: (mean - deviation).max(0.0), max: (mean + deviation).min(1.0) }
    }

    /// A score whose window has exactly this range.
    #[cfg(test)]
    pub(super) fn spanning(min: f64, max: f64) -> Self {
        let mut score = Self::new(min);
        score.learn(max, &Scoring { learning_rate: 1.0, ..Scoring::default() });
        score
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn rewards_follow_equations_3_and_5_with_the_papers_weights() {
        let scoring = Scoring::default();
        let outcomes = Outcomes {
            successful_fulfilments: 5,
            harmful_fulfilments: 3,
            successful_infringements: 2,
            harmful_infringements: 3,
        };
        assert_eq!(outcomes.effectiveness_reward(&scoring), Some(0.25));
        assert_eq!(outcomes.necessity_reward(&scoring), Some(0.75));
        assert_eq!(Outcomes::default().necessity_reward(&scoring), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn running_sums_give_the_range_of_the_latest_scores(
            rewards in prop::collection::vec(0.0..=1.0, 0..60),
            window in 1..20_usize,
        ) {
            let scoring = Scoring { window, ..Scoring::default() };
            let (mut score, mut all) = (Score::new(0.5), vec![0.5_f64]);
            for reward in rewards {
                score.learn(reward, &scoring);
                all.push(0.9 * all[all.len() - 1] + 0.1 * reward);
            }
            let latest = &all[all.len().saturating_sub(window)..];
            let mean = latest.iter().sum::<f64>() / latest.len() as f64;
            let deviation = (latest.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / latest.len() as f64).sqrt();
            prop_assert!((score.range().min - (mean - deviation)).abs() < 1e-6);
            prop_assert!((score.range().max - (mean + deviation)).abs() < 1e-6);
        }
    }
}
