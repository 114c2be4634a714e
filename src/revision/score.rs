//! How well norms are aligned with the labels (sections 2.1.2, 3.3 and 3.4).

use serde::Serialize;

use super::{Error, Norm, Traces};

crate::choice! {
    /// What a revision maximises.
    pub enum Metric {
        /// The share of traces classified correctly; ml-acc for several norms.
        Accuracy = "accuracy",
        /// The harmonic mean of precision and recall, with compliant positive traces as the hits.
        FMeasure = "f-measure",
    }
}

/// Traces counted by label and by compliance (Figure 2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Confusion {
    /// Positive and compliant.
    pub true_positive: usize,
    /// Positive, yet violating.
    pub false_negative: usize,
    /// Negative, yet compliant.
    pub false_positive: usize,
    /// Negative and violating.
    pub true_negative: usize,
}

impl Confusion {
    /// Counts one trace.
    pub fn add(&mut self, positive: bool, violating: bool) {
        *match (positive, violating) {
            (true, false) => &mut self.true_positive,
            (true, true) => &mut self.false_negative,
            (false, false) => &mut self.false_positive,
            (false, true) => &mut self.true_negative,
        } += 1;
    }

    /// How many traces there are.
    pub fn total(&self) -> usize {
        self.positive() + self.false_positive + self.true_negative
    }

    /// How many are positive.
    pub fn positive(&self) -> usize {
        self.true_positive + self.false_negative
    }

    /// How many violate.
    pub fn violating(&self) -> usize {
        self.false_negative + self.true_negative
    }

    /// The share that are positive.
    pub fn positive_share(&self) -> f64 {
        self.positive() as f64 / self.total() as f64
    }

    /// The share that violate.
    pub fn violating_share(&self) -> f64 {
        self.violating() as f64 / self.total() as f64
    }

    /// (TP + TN) / |Γ|
    pub fn accuracy(&self) -> f64 {
        (self.true_positive + self.true_negative) as f64 / self.total() as f64
    }

    /// The mean of the accuracies on positive and on negative traces; NaN if there are none of one.
    pub fn balanced_accuracy(&self) -> f64 {
        let (positive, negative) =
            (self.positive() as f64, (self.total() - self.positive()) as f64);
        (self.true_positive as f64 / positive + self.true_negative as f64 / negative) / 2.0
    }
}

/// What the metrics need to know of a set of norms. The first count only ever helps, and the second only harms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// Negative traces that violate every norm.
    pub caught: u32,
    /// Positive traces, counted once for each norm they violate.
    pub blamed: u32,
}

impl Metric {
    /// Equation 2: a positive trace scores the share of norms it complies with, and a negative one
    /// scores only if it violates them all.
    pub(super) fn of(self, tally: Tally, norms: usize, positive: u32, negative: u32) -> f64 {
        // In whole numbers until the division, so that equal scores compare equal.
        let scaled = |count: u32| f64::from(count) * norms.max(1) as f64;
        let hits = scaled(positive) - f64::from(tally.blamed);
        match self {
            Self::Accuracy => (hits + scaled(tally.caught)) / scaled(positive + negative),
            Self::FMeasure => {
                2.0 * hits / (hits + scaled(positive + negative - tally.caught)).max(1.0)
            }
        }
    }
}

/// A set of norms and how it classifies a data set.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    /// The norms.
    pub norms: Vec<Norm>,
    /// Their accuracy, which for several norms is ml-acc.
    pub accuracy: f64,
    /// That of [`confusion`](Self::confusion).
    pub balanced_accuracy: f64,
    /// Their F-measure.
    pub f_measure: f64,
    /// With a trace counted as violating if it violates any of the norms.
    pub confusion: Confusion,
    /// For each norm on its own.
    pub each: Vec<Confusion>,
}

impl Score {
    /// Its accuracy or its F-measure.
    pub fn by(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Accuracy => self.accuracy,
            Metric::FMeasure => self.f_measure,
        }
    }
}

impl Traces {
    /// Scores `norms` against the labels.
    pub fn score(&self, norms: &[Norm]) -> Result<Score, Error> {
        let bound = norms.iter().map(|norm| self.bind(norm)).collect::<Result<Vec<_>, _>>()?;
        let (mut confusion, mut each) =
            (Confusion::default(), vec![Confusion::default(); norms.len()]);
        let mut tally = Tally::default();
        for (trace, positive) in self.labels()?.into_iter().enumerate() {
            let mut violated = 0;
            for (norm, own) in bound.iter().zip(&mut each) {
                let violating = self.violation(trace, norm).is_some();
                own.add(positive, violating);
                violated += u32::from(violating);
            }
            confusion.add(positive, violated > 0);
            tally.blamed += if positive { violated } else { 0 };
            tally.caught += u32::from(!positive && violated as usize == norms.len().max(1));
        }
        let positive = confusion.positive() as u32;
        let by =
            |metric: Metric| metric.of(tally, norms.len(), positive, self.len() as u32 - positive);
        Ok(Score {
            norms: norms.to_vec(),
            accuracy: by(Metric::Accuracy),
            balanced_accuracy: confusion.balanced_accuracy(),
            f_measure: by(Metric::FMeasure),
            confusion,
            each,
        })
    }
}

/// Compares two classifiers trace by trace: McNemar's test, widened to scores between 0 and 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Paired {
    sum: f64,
    squares: f64,
}

impl Paired {
    pub fn add(&mut self, difference: f64) {
        self.sum += difference;
        self.squares += difference * difference;
    }

    /// By how many standard errors the first is ahead, with a continuity correction.
    pub fn lead(&self) -> f64 {
        (self.sum - 1.0) / self.squares.sqrt().max(1.0)
    }
}
