//! The result of `giveway revise`, as JSON and for people: the verdict first, then the evidence.

use std::fmt;

use anyhow::Context;
use itertools::Itertools;
use serde::Serialize;

use super::legend::Legend;
use super::{Dataset, Origin};
use crate::revision::{Assessment, Confusion, Metric, Request, Score, Traces, Verdict};

/// A revision of norms on a data set, and whether to trust it.
#[derive(Clone, Debug, Serialize)]
pub struct Revised {
    /// Whether to adopt it.
    pub recommended: bool,
    /// Why, and what data would help.
    pub reason: String,
    method: &'static str,
    traces: usize,
    /// The norms, their scores and the baselines.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// On traces that the search never saw, if any were given.
    pub test: Option<Tested>,
    cautions: Vec<String>,
    input: Origin,
    #[serde(skip)]
    metric: Metric,
    #[serde(skip)]
    legend: Legend,
}

/// The norms of [`Revised`] on test traces.
#[derive(Clone, Debug, Serialize)]
pub struct Tested {
    /// How many there are.
    pub traces: usize,
    /// The starting norms.
    pub original: Score,
    /// The revised norms.
    pub revised: Score,
    /// Always guessing the label that was commoner in training.
    pub majority_accuracy: f64,
}

impl Dataset {
    /// Revises the norms of `request`, and scores the result on `test` too.
    pub fn revise(&self, request: &Request, test: Option<&Self>) -> anyhow::Result<Revised> {
        self.revise_while(request, test, &|| true)
    }

    /// The same, given up soon after the result is no longer `wanted`.
    pub(crate) fn revise_while(
        &self,
        request: &Request,
        test: Option<&Self>,
        wanted: &dyn Fn() -> bool,
    ) -> anyhow::Result<Revised> {
        let request = self.adapt(request)?;
        let assessment = request.assess_while(&self.traces, wanted)?;
        let test = test.map(|test| Tested::new(&test.traces, &assessment)).transpose();
        Ok(Revised {
            recommended: assessment.verdict == Verdict::Recommended,
            reason: reason(&assessment),
            method: request.method.name(),
            traces: self.traces.len(),
            test: test.context("in the test traces")?,
            cautions: self.cautions(&request.norms)?,
            input: self.origin.clone(),
            metric: request.metric,
            legend: self.legend(request.norms.iter().chain(&assessment.revised.norms)),
            assessment,
        })
    }
}

impl Tested {
    fn new(traces: &Traces, assessment: &Assessment) -> anyhow::Result<Self> {
        let original = traces.score(&assessment.original.norms)?;
        let share = original.confusion.positive_share();
        // The baseline learns its label from the training traces, as the norms do.
        let majority_accuracy =
            if assessment.original.confusion.positive_share() >= 0.5 { share } else { 1.0 - share };
        Ok(Self {
            traces: traces.len(),
            original,
            revised: traces.score(&assessment.revised.norms)?,
            majority_accuracy,
        })
    }
}

/// Why the revision is or is not recommended, and what data would help.
fn reason(assessment: &Assessment) -> String {
    let Assessment { revised, original, majority_accuracy: majority, cross_validated, .. } =
        assessment;
    let (total, positive, unseen) =
        (revised.confusion.total(), revised.confusion.positive(), cross_validated.accuracy);
    let weaker =
        "Collect traces under a weaker norm, or none, so that good behaviour is there to be seen.";
    match assessment.verdict {
        Verdict::Recommended => {
            let as_good =
                assessment.constants.as_ref().filter(|rule| rule.confusion.accuracy() >= unseen);
            let caveat = as_good.map_or_else(String::new, |rule| format!(
"\nBut a rule on per-trace constants alone scores {:.3}: these traces show who fails better than what they do wrong.", rule.confusion.accuracy()));
            format!(
                "the revision scores {unseen:.3} on traces it did not see, against {majority:.3} for the majority label.{caveat}"
            )
        }
        Verdict::OneLabel if positive == 0 => {
            format!("every trace is negative, so there is nothing to tell apart.\n{weaker}")
        }
        Verdict::OneLabel => "every trace is positive, so there is nothing to tell apart.\n\
             Collect traces under conditions in which the objective is sometimes missed."
            .into(),
        Verdict::BansEveryone => format!(
            "the revision bans nearly everyone ({} of {total} traces violate it); {positive} are positive.\n{weaker}",
            revised.confusion.violating()
        ),
        Verdict::WithinNoise => format!(
            "on traces it did not see, the revision scores {unseen:.3}, which does not beat always guessing the \
             majority label ({majority:.3}) beyond noise.\nCollect more {} traces (there are {}), under other norms or \
             none, or record variables that bear on the label.",
            if 2 * positive < total { "positive" } else { "negative" },
            positive.min(total - positive),
        ),
        Verdict::NoGain => format!(
            "the revision ({unseen:.3} on traces it did not see) is no better than what you have ({:.3}).\n\
             Keep that, or collect traces with more variables and offer them with --when, --prohibit and --until.",
            original.accuracy
        ),
    }
}

impl fmt::Display for Revised {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Assessment { original, revised, cross_validated: folds, .. } = &self.assessment;
        writeln!(
            f,
            "{}: {}\n",
            if self.recommended { "Recommended" } else { "Not recommended" },
            self.reason
        )?;
        for (name, score) in [("Original", original), ("Revised", revised)] {
            let norms = if score.norms.is_empty() {
                "no norm".into()
            } else {
                score.norms.iter().join("\n          ")
            };
            writeln!(f, "{name:<10}{norms}")?;
        }

        self.legend.fmt(f)?;

        let title = format!("{} traces, method {}", self.traces, self.method);
        let accuracy = if revised.norms.len() > 1 { "ml-acc" } else { "accuracy" };
        writeln!(f, "\n{title:<36}{accuracy:>8}  balanced  F-measure")?;
        row(f, "  original", original)?;
        row(f, "  revised", revised)?;
        let [low, high] = folds.interval;
        let some = if folds.traces < self.traces {
            format!(" of {} traces", folds.traces)
        } else {
            String::new()
        };
        let name = "  revised, cross-validated";
        writeln!(
            f,
            "{name:<36}{:>8.3}  (95%: {low:.3} to {high:.3}; {} folds{some})",
            folds.accuracy, folds.folds
        )?;
        writeln!(
            f,
            "{:<36}{:>8.3}",
            "  baseline: the majority label", self.assessment.majority_accuracy
        )?;
        match &self.assessment.constants {
            Some(rule) => row(f, "  baseline: per-trace constants", rule)?,
            None => writeln!(f, "{:<36}{:>8}", "  baseline: per-trace constants", "none")?,
        }
        if let Some(test) = &self.test {
            writeln!(f, "{} test traces", test.traces)?;
            row(f, "  original", &test.original)?;
            row(f, "  revised", &test.revised)?;
            writeln!(f, "{:<36}{:>8.3}", "  baseline: the majority label", test.majority_accuracy)?;
        }
        writeln!(
            f,
            "\n{}",
            Matrix(&[("original", original.confusion), ("revised", revised.confusion)])
        )?;
        self.notes().try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl Revised {
    /// Sentences on how the files were read, and on units.
    pub(crate) fn legend(&self) -> &[String] {
        &self.legend.0
    }

    /// What to bear in mind about the result.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let Assessment { revised, constants, giveaways, complete, candidates, .. } =
            &self.assessment;
        let giveaways = giveaways.iter().map(|score| {
            let (rule, accuracy) = (&score.norms[0].prohibition, score.accuracy);
            format!(
                "Caution: one column gives the label away: `{rule}` alone scores {accuracy:.3}. If the label was \
                 computed from it, leave it out with --ignore."
            )
        });
        let rival = constants
            .iter()
            .filter(|rule| rule.confusion.violating() > 0 && rule.confusion.true_positive > 0);
        let rival = rival.filter(|rule| rule.by(self.metric) > revised.by(self.metric) - 0.02).map(|rule| {
            let rule = &rule.norms[0].prohibition;
            format!("Caution: banning `{rule}` outright scores about as well. The labels may tell who, more than what they did.")
        });
        let cut_short = (!complete).then(|| {
            format!(
                "The search was cut short after {candidates} candidates, so a better norm may exist. Name fewer \
                 variables with --when, --prohibit and --until, or raise --budget."
            )
        });
        let effect = "Accuracy does not predict the effect of enforcement: agents act differently under a new norm. Try it first.";
        let cautions = self.cautions.iter().map(|caution| format!("Caution: {caution}"));
        itertools::chain!(cautions, giveaways, rival, cut_short, [effect.into()])
    }
}

fn row(f: &mut fmt::Formatter, name: &str, score: &Score) -> fmt::Result {
    let balanced = Some(score.balanced_accuracy)
        .filter(|it| it.is_finite())
        .map_or("-".into(), |it| format!("{it:.3}"));
    writeln!(f, "{name:<36}{:>8.3}{balanced:>10}{:>11.3}", score.accuracy, score.f_measure)
}

/// Named confusion matrices, side by side.
pub(super) struct Matrix<'a>(pub &'a [(&'a str, Confusion)]);

impl fmt::Display for Matrix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut line = |name: &str, cells: &dyn Fn(&(&str, Confusion)) -> String| {
            writeln!(
                f,
                "{name:<10}{}",
                self.0.iter().map(|matrix| format!("{:>24}", cells(matrix))).join("")
            )
        };
        if self.0.len() > 1 {
            line("", &|(name, _)| format!("{name:<20}"))?;
        }
        line("", &|_| "compliant  violating".into())?;
        line("  positive", &|(_, it)| format!("{}{:>11}", it.true_positive, it.false_negative))?;
        line("  negative", &|(_, it)| format!("{}{:>11}", it.false_positive, it.true_negative))
    }
}
