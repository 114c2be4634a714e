//! The objectives evaluator: labels whole traces by what they achieved.

use std::fmt;

use super::traces::{Test, UNKNOWN};
use super::{Atom, Error, Formula, Literal, Op, Traces, Value};

crate::choice! {
    /// How a variable's values along a trace become one number.
    pub enum Aggregate {
        /// The highest.
        Max = "max",
        /// The lowest.
        Min = "min",
        /// Their mean.
        Mean = "mean",
        /// Their total.
        Sum = "sum",
        /// The first.
        First = "first",
        /// The last.
        Last = "last",
    }
}

/// Every [`Aggregate`] of the values seen so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    count: u32,
    max: f64,
    min: f64,
    sum: f64,
    first: f64,
    last: f64,
}

impl Summary {
    /// Takes in the next value.
    #[inline]
    pub fn add(&mut self, value: f64) {
        if self.count == 0 {
            (self.first, self.min, self.max) = (value, value, value);
        }
        self.count += 1;
        self.max = if value > self.max { value } else { self.max };
        self.min = if value < self.min { value } else { self.min };
        self.sum += value;
        self.last = value;
    }

    /// One aggregate; NaN if there were no values.
    pub fn get(&self, aggregate: Aggregate) -> f64 {
        match aggregate {
            _ if self.count == 0 => f64::NAN,
            Aggregate::Max => self.max,
            Aggregate::Min => self.min,
            Aggregate::Mean => self.sum / f64::from(self.count),
            Aggregate::Sum => self.sum,
            Aggregate::First => self.first,
            Aggregate::Last => self.last,
        }
    }
}

/// A proposition about a whole trace: `max(CO2)<=100`, or `duration<=45` of a per-trace constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    /// What is applied to the atom's variable, if anything.
    pub aggregate: Option<Aggregate>,
    /// The variable and its comparison.
    pub atom: Atom,
}

/// What makes a trace positive, written `max(CO2) <= 100000 & duration <= 45`.
#[derive(Clone, Debug, PartialEq)]
pub struct Objective(pub(crate) Formula<Criterion>);

enum Bound {
    Constant(Test),
    Aggregate { column: usize, aggregate: Aggregate, op: Op, threshold: f64 },
}

impl Objective {
    /// The variables it is computed from. A norm over these would only restate it.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.atoms().map(|criterion| criterion.atom.variable.as_str())
    }

    /// Labels every trace, in place of any label it had. Fails if a label hangs on an unknown value.
    pub fn label(&self, traces: &mut Traces) -> Result<(), Error> {
        let formula = self.0.try_map(|criterion| bind(criterion, traces))?;
        let label = |trace| {
            let [surely, possibly] = [false, true].map(|unknown| {
                formula.holds(|bound| meets(bound, traces, trace).unwrap_or(unknown))
            });
            let id = traces.id(trace);
            let undecided = || {
                Error(format!(
                    "trace `{id}` lacks a value that `{self}` needs; complete or remove it"
                ))
            };
            (surely == possibly).then_some(Some(surely)).ok_or_else(undecided)
        };
        traces.labels = (0..traces.len()).map(label).collect::<Result<_, _>>()?;
        Ok(())
    }
}

fn bind(criterion: &Criterion, traces: &Traces) -> Result<Bound, Error> {
    let atom = &criterion.atom;
    let column = traces.find(&atom.variable)?;
    let (values, name) = (&traces.columns[column], &atom.variable);
    match (criterion.aggregate, &atom.value) {
        (None, _) if values.constant => traces.bind_atom(atom).map(Bound::Constant),
        (None, _) => Err(Error(format!(
            "`{name}` changes along a trace: write max({name}), mean({name}) or the like"
        ))),
        (Some(aggregate), &Literal::Number(threshold)) if values.is_numeric() => {
            Ok(Bound::Aggregate { column, aggregate, op: atom.op, threshold })
        }
        _ => Err(Error(format!(
            "`{criterion}` must compare numbers, and `{name}` holds {}",
            values.observed()
        ))),
    }
}

fn meets(bound: &Bound, traces: &Traces, trace: usize) -> Option<bool> {
    match *bound {
        Bound::Constant(test) => {
            let codes = &traces.columns[test.column as usize].codes[traces.states(trace)];
            codes.iter().find(|&&code| code != UNKNOWN).map(|&code| test.accepts(code))
        }
        Bound::Aggregate { column, aggregate, op, threshold } => {
            let mut summary = Summary::default();
            for state in traces.states(trace) {
                if let Value::Number(value) = traces.columns[column].value(state) {
                    summary.add(value);
                }
            }
            (summary.count > 0).then(|| op.holds(summary.get(aggregate), threshold))
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(aggregate) = self.aggregate else {
            return self.atom.fmt(f);
        };
        let Atom { variable, op, value } = &self.atom;
        write!(f, "{aggregate}({}){}{value}", super::parse::quoted(variable), op.symbol())
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
