//! Means, intervals, effect sizes and tests. Intervals are 95% and tests two-sided.

use std::collections::BTreeMap;

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The count, mean and spread of values seen one at a time (Welford's method).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    count: u64,
    mean: f64,
    squares: f64,
}

impl Moments {
    /// Takes in a value. NaN stands for no value, and is left out.
    pub fn add(&mut self, value: f64) {
        if !value.is_nan() {
            self.count += 1;
            let step = value - self.mean;
            self.mean += step / self.count as f64;
            self.squares += step * (value - self.mean);
        }
    }

    /// How many values there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean; NaN of none.
    pub fn mean(&self) -> f64 {
        if self.count == 0 { f64::NAN } else { self.mean }
    }

    /// Their sample standard deviation; NaN of fewer than two.
    pub fn deviation(&self) -> f64 {
        if self.count < 2 { f64::NAN } else { (self.squares / (self.count - 1) as f64).sqrt() }
    }

    /// Student's interval for the mean.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let reach = self.student()?.inverse_cdf(0.975) * self.standard_error();
        Some((self.mean - reach, self.mean + reach))
    }

    /// Wilson's interval for a share, where the values are 0 and 1. Unlike Student's, it does
    /// not claim certainty when they are all alike.
    pub fn share_interval(&self) -> Option<(f64, f64)> {
        (self.count > 0).then(|| wilson(self.mean, self.count as f64))
    }

    /// The p-value of Student's test that the mean is zero; `None` if the values do not vary.
    pub fn p_value(&self) -> Option<f64> {
        let student = self.student().filter(|_| self.squares > 0.0)?;
        Some(2.0 * student.sf((self.mean / self.standard_error()).abs()))
    }

    /// Cohen's d of these values over an equally large group `before`.
    pub fn effect_size(&self, before: &Self) -> f64 {
        let pooled = f64::midpoint(self.deviation().powi(2), before.deviation().powi(2)).sqrt();
        (self.mean() - before.mean()) / pooled
    }

    /// That of the mean.
    pub fn standard_error(&self) -> f64 {
        self.deviation() / (self.count as f64).sqrt()
    }

    fn student(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.count as f64 - 1.0).ok()
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// Wilson's interval for a `share` of `n` trials.
pub fn wilson(share: f64, n: f64) -> (f64, f64) {
    let z = Normal::standard().inverse_cdf(0.975);
    let centre = share + z * z / (2.0 * n);
    let reach = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt();
    let end = |sum: f64| sum / (1.0 + z * z / n);
    (end(centre - reach).min(share).max(0.0), end(centre + reach).max(share).min(1.0))
}

/// A sample's mean, standard deviation, minimum, three quartiles and maximum, in that order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread(pub [f64; 7]);

impl Spread {
    /// Quartiles are interpolated as R and NumPy do.
    fn new(moments: Moments, nth_smallest: impl Fn(u64) -> f64) -> Self {
        let Some(last) = moments.count().checked_sub(1) else {
            return Self([f64::NAN; 7]);
        };
        let [min, first, median, third, max] = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let place = share * last as f64;
            let [below, above] = [place.floor(), place.ceil()].map(|n| nth_smallest(n as u64));
            below + (above - below) * place.fract()
        });
        Self([moments.mean(), moments.deviation(), min, first, median, third, max])
    }

    /// The first of the seven.
    pub fn mean(&self) -> f64 {
        self.0[0]
    }
}

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let values = values.into_iter().filter(|value| !value.is_nan());
        let sorted = values.sorted_by(f64::total_cmp).collect_vec();
        Self::new(sorted.iter().copied().collect(), |n| sorted[n as usize])
    }
}

/// How often each whole number was seen, for samples too large to keep.
#[derive(Clone, Debug, Default)]
pub struct Histogram(BTreeMap<i64, usize>);

impl Histogram {
    pub fn add(&mut self, value: i64, times: usize) {
        *self.0.entry(value).or_default() += times;
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flat_map(|(&value, &times)| std::iter::repeat_n(value as f64, times))
    }

    pub fn moments(&self) -> Moments {
        self.values().collect()
    }

    pub fn spread(&self) -> Spread {
        Spread::new(self.moments(), |n| self.values().nth(n as usize).unwrap_or(f64::NAN))
    }
}

/// The result of Wilcoxon's signed-rank test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wilcoxon {
    /// Positive if the differences tend to be.
    pub z: f64,
    /// By the normal approximation, corrected for ties.
    pub p: f64,
}

impl Wilcoxon {
    /// Tests paired `differences`, leaving out zeros; `None` if nothing is left.
    pub fn of(differences: impl IntoIterator<Item = f64>) -> Option<Self> {
        // Differences that are equal on paper, such as 0.3 - 0.1 and 0.5 - 0.3, must tie.
        let rounded = differences.into_iter().map(|difference| (difference * 1e12).round());
        let mut differences = rounded.filter(|difference| difference.abs() > 0.0).collect_vec();
        differences.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        let (mut ranked, mut sum, mut variance) = (0.0, 0.0, 0.0);
        for tied in differences.chunk_by(|a, b| a.abs() == b.abs()) {
            let count = tied.len() as f64;
            let rank = ranked + (count + 1.0) / 2.0;
            sum += rank * tied.iter().map(|difference| difference.signum()).sum::<f64>();
            variance += rank * rank * count;
            ranked += count;
        }
        let z = sum / variance.sqrt();
        (!differences.is_empty()).then(|| Self { z, p: 2.0 * Normal::standard().sf(z.abs()) })
    }
}

/// The expected values are SciPy's and NumPy's.
#[cfg(test)]
mod tests {
    use super::*;

    const DIFFERENCES: [f64; 10] = [15.0, -7.0, 5.0, 20.0, 0.0, -9.0, 17.0, -12.0, 5.0, -10.0];

    #[track_caller]
    fn assert_near(found: impl Into<[f64; 2]>, expected: [f64; 2]) {
        let found = found.into();
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
    }

    #[test]
    fn students_interval_and_test_agree_with_scipy() {
        let moments = Moments::from_iter(DIFFERENCES);
        assert_near(moments.interval().unwrap(), [-6.1324618, 10.9324618]);
        assert_near([moments.deviation(), moments.p_value().unwrap()], [11.9275591, 0.5404256]);
    }

    #[test]
    fn ten_successes_in_ten_are_not_certainty() {
        assert_near(Moments::from_iter([1.0; 10]).share_interval().unwrap(), [0.7224672, 1.0]);
    }

    #[test]
    fn one_value_has_a_mean_but_no_interval() {
        let moments = Moments::from_iter([f64::NAN, 3.0]);
        assert_eq!((moments.count(), moments.mean(), moments.interval()), (1, 3.0, None));
    }

    #[test]
    fn wilcoxon_handles_ties_and_zeros_as_scipy_does() {
        let Wilcoxon { z, p } = Wilcoxon::of(DIFFERENCES).unwrap();
        assert_near([z, p], [0.5335823, 0.5936306]);
        assert_eq!(Wilcoxon::of([0.0, 0.0]), None);
    }

    #[test]
    fn quartiles_are_interpolated() {
        let spread = Spread::from_iter(DIFFERENCES);
        assert_eq!(spread.0[2..], [-12.0, -8.5, 2.5, 12.5, 20.0]);
        let mut histogram = Histogram::default();
        for value in DIFFERENCES {
            histogram.add(value as i64, 1);
        }
        assert_eq!(histogram.spread(), spread);
    }

    #[test]
    fn a_shift_by_one_deviation_is_an_effect_of_one() {
        let [before, after] = [[1.0, 2.0, 3.0], [2.0, 3.0, 4.0]].map(Moments::from_iter);
        assert_eq!(after.effect_size(&before), 1.0);
    }
}
