//! A first way to label traces that came without labels.

use itertools::Itertools;

use super::{Dataset, Format};
use crate::revision::{Aggregate, Atom, Column, Criterion, Literal, Op, Value};

/// Tried in this order before any other variable, since objectives are usually about them.
const OUTCOMES: [&str; 2] = ["CO2", "duration"];

/// A way to label traces that gives some of each label.
#[derive(Clone, Debug, PartialEq)]
pub enum Labelling {
    /// A column that is true or false for each trace.
    Column(String),
    /// An objective that about half of the traces meet.
    Objective(String),
}

impl Dataset {
    /// Something to try on traces without labels. It is no claim about what makes a trace good.
    pub fn suggest_labelling(&self) -> Option<Labelling> {
        let columns = self.traces.columns();
        let is_verdict = |column: &&Column| {
            column.is_constant()
                && matches!(
                    column.observed().as_str(),
                    "false, true" | "0 to 1" | "negative, positive"
                )
        };
        if let Some(column) =
            columns.iter().find(is_verdict).filter(|_| self.origin.format != Format::Sumo)
        {
            return Some(Labelling::Column(column.name().into()));
        }
        let outcomes =
            OUTCOMES.iter().filter_map(|name| Some(&columns[self.traces.find(name).ok()?]));
        let criterion = outcomes.chain(columns).find_map(|column| self.halving(column))?;
        Some(Labelling::Objective(criterion.to_string()))
    }

    /// The criterion on a column's highest values that parts the traces nearest their median.
    fn halving(&self, column: &Column) -> Option<Criterion> {
        let highest = |trace| {
            let numbers = self.traces.states(trace).filter_map(|state| match column.value(state) {
                Value::Number(number) => Some(number),
                _ => None,
            });
            numbers.reduce(f64::max)
        };
        let highest = (0..self.traces.len()).map(highest).collect::<Option<Vec<_>>>()?;
        let sorted = highest.into_iter().sorted_unstable_by(f64::total_cmp).collect_vec();
        let top = *sorted.last()?;
        let threshold = *sorted[..=(sorted.len() - 1) / 2].iter().rfind(|&&value| value < top)?;
        Some(Criterion {
            aggregate: (!column.is_constant()).then_some(Aggregate::Max),
            atom: Atom {
                variable: column.name().into(),
                op: Op::AtMost,
                value: Literal::Number(threshold),
            },
        })
    }
}
