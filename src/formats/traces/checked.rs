//! Which traces violate norms, and where: the result of `giveway check`, as JSON and for people.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::legend::Legend;
use super::revised::Matrix;
use super::{Dataset, Origin};
use crate::revision::{Norm, Score};
use crate::words::excerpt;

/// Norms, monitored on a data set.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    /// How many traces there are.
    pub traces: usize,
    /// How many violate any of the norms.
    pub violating: usize,
    /// Each norm on its own.
    pub norms: Vec<CheckedNorm>,
    /// What may be a slip in the norms.
    pub cautions: Vec<String>,
    accuracy: Option<f64>,
    /// Against the labels, if every trace has one.
    pub score: Option<Score>,
    input: Origin,
    #[serde(skip)]
    legend: Legend,
}

/// One norm of [`Checked`].
#[derive(Clone, Debug, Serialize)]
pub struct CheckedNorm {
    /// The norm, in the units of the data.
    pub text: String,
    /// How many traces violate it.
    pub violating: usize,
    /// The first of them.
    pub violations: Vec<Violation>,
}

/// The first violation in a trace.
#[derive(Clone, Debug, Serialize)]
pub struct Violation {
    /// The trace's id.
    pub trace: String,
    /// Counted from 1.
    pub state: usize,
    /// The norm's variables in that state.
    pub values: String,
}

impl Dataset {
    /// Monitors `norms`, and describes up to `listed` violations of each.
    pub fn check(&self, norms: &[Norm], listed: usize) -> anyhow::Result<Checked> {
        let (traces, norms) = (&self.traces, self.convert(norms)?);
        let mut violates_any = vec![false; traces.len()];
        let mut each = Vec::new();
        for norm in &norms {
            let found = traces.violations(norm)?.into_iter().enumerate();
            let found = found.filter_map(|(trace, state)| Some((trace, state?))).collect_vec();
            found.iter().for_each(|&(trace, _)| violates_any[trace] = true);
            let violations = found.iter().take(listed).map(|&(trace, state)| Violation {
                trace: traces.id(trace).into(),
                state: state - traces.states(trace).start + 1,
                values: traces.describe(state, norm),
            });
            each.push(CheckedNorm {
                text: norm.to_string(),
                violating: found.len(),
                violations: violations.collect(),
            });
        }
        let mut cautions = self.cautions(&norms)?;
        let score = match traces.labels() {
            Ok(_) => Some(traces.score(&norms)?),
            Err(why) => {
                cautions.extend(
                    self.is_labelled().then(|| format!("there is no accuracy, because {why}.")),
                );
                None
            }
        };
        Ok(Checked {
            traces: traces.len(),
            violating: violates_any.into_iter().filter(|&violates| violates).count(),
            norms: each,
            cautions,
            accuracy: score.as_ref().map(|score| score.accuracy),
            score,
            input: self.origin.clone(),
            legend: self.legend(norms.iter()),
        })
    }
}

impl Checked {
    /// Sentences on how the files were read, and on units.
    pub(crate) fn legend(&self) -> &[String] {
        &self.legend.0
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} of {} traces violate.", self.violating, self.traces)?;
        for caution in &self.cautions {
            writeln!(f, "Caution: {caution}")?;
        }
        self.legend.fmt(f)?;
        for norm in &self.norms {
            writeln!(f, "\n{}  violated by {}", norm.text, norm.violating)?;
            for Violation { trace, state, values } in &norm.violations {
                writeln!(f, "  trace {}, state {state}: {values}", excerpt(trace))?;
            }
            if norm.violating > norm.violations.len() {
                writeln!(
                    f,
                    "  and {} more (--all lists them)",
                    norm.violating - norm.violations.len()
                )?;
            }
        }
        let Some(score) = &self.score else {
            return Ok(());
        };
        write!(f, "\nAgainst the labels: accuracy {:.4}", score.accuracy)?;
        if score.balanced_accuracy.is_finite() {
            write!(f, ", balanced accuracy {:.4}", score.balanced_accuracy)?;
        }
        write!(f, "\n{}", Matrix(&[("", score.confusion)]))
    }
}
