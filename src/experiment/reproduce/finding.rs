//! A paper's claim, and whether our runs bear it out.

use serde::Serialize;

use crate::experiment::report::{NO_VALUE, fixed};
use crate::statistics::Moments;

/// Whether a claim reproduces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Agreement {
    /// Within the margin, or beyond noise.
    Yes,
    /// Within twice the margin, or in the right direction.
    Partly,
    /// Neither.
    No,
}

impl Agreement {
    fn of(fully: bool, partly: bool) -> Self {
        match (fully, partly) {
            (true, _) => Self::Yes,
            (false, true) => Self::Partly,
            (false, false) => Self::No,
        }
    }
}

/// One row of a report's first table.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Where the paper makes the claim.
    pub source: String,
    /// What is claimed or measured.
    pub claim: String,
    /// The paper's value.
    pub paper: String,
    /// How near counts as the same.
    pub margin: String,
    /// The value of our implementation of the paper's method.
    pub reimplementation: String,
    /// Whether the two agree; `None` for a measure that the paper does not have.
    pub reproduces: Option<Agreement>,
    /// The value of our own method.
    pub our_method: String,
}

impl Finding {
    /// Whether it reproduces, in words.
    pub fn verdict(&self) -> &'static str {
        match self.reproduces {
            Some(Agreement::Yes) => "yes",
            Some(Agreement::Partly) => "partly",
            Some(Agreement::No) => "no",
            None => "not claimed",
        }
    }
}

/// A claim that is yet to be tested. Values come in pairs: the paper's method, then ours.
pub(super) struct Claim<'a> {
    source: &'a str,
    text: &'a str,
    decimals: usize,
}

impl<'a> Claim<'a> {
    /// A claim about values that are shown with so many `decimals`.
    pub fn new(source: &'a str, text: &'a str, decimals: usize) -> Self {
        Self { source, text, decimals }
    }

    /// That a value is `stated`, give or take `margin`.
    pub fn about(self, stated: f64, margin: f64, values: [f64; 2]) -> Finding {
        self.between((stated, stated), margin, values)
    }

    /// That a value lies from `low` to `high`, give or take `margin`.
    pub fn between(self, (low, high): (f64, f64), margin: f64, values: [f64; 2]) -> Finding {
        let within =
            |margin: f64| (low - margin - 1e-9..=high + margin + 1e-9).contains(&values[0]);
        let stated = if low == high {
            low.to_string()
        } else if high.is_infinite() {
            format!("{low} or more")
        } else {
            format!("{low} to {high}")
        };
        let shown = values.map(|value| fixed(value, self.decimals));
        self.finding(
            stated,
            format!("margin {margin}"),
            Agreement::of(within(margin), within(2.0 * margin)),
            shown,
        )
    }

    /// That seed-by-seed `differences` are positive.
    pub fn positive(self, differences: [Moments; 2]) -> Finding {
        let beyond_noise = differences[0].interval().is_some_and(|(low, _)| low > 0.0);
        let agreement = Agreement::of(beyond_noise, differences[0].mean() > 0.0);
        let shown = differences.map(|gaps| match gaps.mean() {
            mean if mean.is_nan() => NO_VALUE.to_owned(),
            mean => format!("{mean:+.*}", self.decimals),
        });
        self.finding("above 0".to_owned(), String::new(), agreement, shown)
    }

    /// A claim that simply holds or not.
    pub fn holds(self, stated: &str, holds: bool, shown: [String; 2]) -> Finding {
        self.finding(stated.to_owned(), String::new(), Agreement::of(holds, false), shown)
    }

    /// A measure of our own, on which the paper is silent.
    pub fn unclaimed(self, values: [f64; 2]) -> Finding {
        let shown = values.map(|value| fixed(value, self.decimals));
        Finding { reproduces: None, ..self.holds(NO_VALUE, false, shown) }
    }

    fn finding(
        self,
        paper: String,
        margin: String,
        reproduces: Agreement,
        shown: [String; 2],
    ) -> Finding {
        let [reimplementation, our_method] = shown;
        Finding {
            source: self.source.to_owned(),
            claim: self.text.to_owned(),
            paper,
            margin,
            reimplementation,
            reproduces: Some(reproduces),
            our_method,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Agreement::{No, Partly, Yes};
    use super::*;

    #[test]
    fn a_number_is_judged_by_its_distance_and_no_value_never_agrees() {
        let judge = |value| Claim::new("", "", 2).about(0.5, 0.1, [value, 0.5]).reproduces;
        assert_eq!([0.4, 0.65, 0.75, f64::NAN].map(judge), [Yes, Partly, No, No].map(Some));
    }

    #[test]
    fn a_comparison_is_judged_against_noise() {
        let judge = |gaps| {
            Claim::new("", "", 2)
                .positive([Moments::from_iter(gaps), Moments::default()])
                .reproduces
        };
        assert_eq!(
            [[1.0, 1.1, 0.9], [3.0, -2.0, 1.0], [0.0, 0.0, 0.0]].map(judge),
            [Yes, Partly, No].map(Some)
        );
    }
}
