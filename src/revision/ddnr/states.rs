//! Algorithm 4: the six sets of states from which DDNR draws propositions.

use crate::revision::traces::Test;
use crate::revision::{Error, Formula, Monitor, Norm, Traces};

/// The states of a data set, numbered as by [`Traces::states`], by the part they play for one norm (Figure 3a).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateSets {
    /// CS: in violating traces, where the condition holds and a violation follows with no deadline between.
    pub condition: Vec<usize>,
    /// PS: in violating traces, where the prohibition holds while the norm is detached.
    pub prohibited: Vec<usize>,
    /// CPS: in violating traces, strictly between a detaching state and a violating one.
    pub between: Vec<usize>,
    /// OPS: in compliant traces, where the prohibition holds.
    pub outer_prohibited: Vec<usize>,
    /// IPS: in compliant traces, from detachment up to, but without, a deadline that is reached.
    pub inner_permitted: Vec<usize>,
    /// DS: in compliant traces, where the deadline holds while the norm is detached.
    pub deadline: Vec<usize>,
}

impl StateSets {
    /// GetStates over all of `traces`.
    pub fn new(traces: &Traces, norm: &Norm) -> Result<Self, Error> {
        Self::among(traces, 0..traces.len(), norm)
    }

    pub(super) fn among(
        traces: &Traces,
        members: impl Iterator<Item = usize>,
        norm: &Norm,
    ) -> Result<Self, Error> {
        let norm = traces.bind(norm)?;
        let holds =
            |formula: &Formula<Test>, state| formula.holds(|test| traces.passes(state, test));
        let mut sets = Self::default();
        for trace in members {
            let violating = traces.violation(trace, &norm).is_some();
            let mut monitor = Monitor::default();
            // The state that detached the norm, and the latest violation since.
            let (mut detached_at, mut violated_at) = (0, None);
            for state in traces.states(trace) {
                let was_detached = monitor.detached;
                let violates = monitor.step(&norm, |test| traces.passes(state, test));
                if !was_detached {
                    (detached_at, violated_at) = (state, None);
                }
                if violates {
                    let unseen = violated_at.map_or(detached_at, |last| last + 1);
                    sets.prohibited.push(state);
                    sets.condition
                        .extend((unseen..=state).filter(|&it| holds(&norm.condition, it)));
                    sets.between.extend(violated_at.unwrap_or(0).max(detached_at + 1)..state);
                    violated_at = Some(state);
                }
                if !violating && holds(&norm.prohibition, state) {
                    sets.outer_prohibited.push(state);
                }
                if !violating
                    && !monitor.detached
                    && (was_detached || holds(&norm.condition, state))
                {
                    sets.inner_permitted.extend(detached_at..state);
                    sets.deadline.push(state);
                }
            }
        }
        Ok(sets)
    }
}
