//! A data set Γ: finite traces of states, each trace perhaps labelled.

use std::ops::Range;

use itertools::Itertools;

use super::{Atom, Error, Literal, Norm, Op};
use crate::words::folded;

/// The code of an unknown cell. Known values are coded by rank, from 1.
pub(super) const UNKNOWN: u32 = 0;

/// One cell of a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Not recorded. No atom holds of it.
    Unknown,
    /// A finite number.
    Number(f64),
    /// A category.
    Text(&'a str),
    /// True or false.
    Flag(bool),
}

/// The distinct values of a [`Column`], in rising order.
#[derive(Clone, Debug)]
pub(super) enum Levels {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
    Flags(Vec<bool>),
}

/// One variable, over all states.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: String,
    pub(super) levels: Levels,
    pub(super) codes: Vec<u32>,
    pub(super) unknown: usize,
    pub(super) constant: bool,
}

impl Column {
    /// The variable's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value in a state, numbered as by [`Traces::states`].
    pub fn value(&self, state: usize) -> Value<'_> {
        self.level(self.codes[state])
    }

    /// Whether it holds numbers.
    pub fn is_numeric(&self) -> bool {
        matches!(self.levels, Levels::Numbers(_))
    }

    /// Whether it never changes within a trace, as a vehicle's type does not.
    pub fn is_constant(&self) -> bool {
        self.constant
    }

    /// The values it takes, as in `0 to 140` or `car, truck`.
    pub(crate) fn observed(&self) -> String {
        match (&self.levels, self.len()) {
            (_, 0) => "no values".into(),
            (Levels::Numbers(_), last @ 2..) => {
                format!("{} to {}", self.literal(1), self.literal(last))
            }
            (_, count) => {
                let shown = (1..=count.min(8)).map(|code| self.literal(code)).join(", ");
                if count > 8 { format!("{shown} and {} more", count - 8) } else { shown }
            }
        }
    }

    /// How many distinct values it has, which is also the highest code.
    pub(super) fn len(&self) -> u32 {
        (match &self.levels {
            Levels::Numbers(levels) => levels.len(),
            Levels::Texts(levels) => levels.len(),
            Levels::Flags(levels) => levels.len(),
        }) as u32
    }

    pub(super) fn level(&self, code: u32) -> Value<'_> {
        let Some(rank) = (code as usize).checked_sub(1) else {
            return Value::Unknown;
        };
        match &self.levels {
            Levels::Numbers(levels) => Value::Number(levels[rank]),
            Levels::Texts(levels) => Value::Text(&levels[rank]),
            Levels::Flags(levels) => Value::Flag(levels[rank]),
        }
    }

    pub(super) fn atom(&self, op: Op, code: u32) -> Atom {
        Atom { variable: self.name.clone(), op, value: self.literal(code) }
    }

    fn literal(&self, code: u32) -> Literal {
        match self.level(code) {
            Value::Number(number) => Literal::Number(number),
            Value::Text(text) => Literal::Text(text.into()),
            Value::Flag(flag) => Literal::Flag(flag),
            Value::Unknown => unreachable!("atoms are made of known values"),
        }
    }

    /// The codes equal to `value`: one, or an empty range where it would stand. `None` if it is of another type.
    fn codes_of(&self, value: &Literal) -> Option<Range<u32>> {
        let binary = |levels: &[f64]| levels.iter().all(|&level| level == 0.0 || level == 1.0);
        let number =
            |levels: &[f64], x: f64| levels.binary_search_by(|level| level.total_cmp(&(x + 0.0)));
        let found = match (&self.levels, value) {
            _ if self.len() == 0 => Err(0),
            (Levels::Numbers(levels), Literal::Number(x)) => number(levels, *x),
            (Levels::Numbers(levels), Literal::Flag(flag)) if binary(levels) => {
                number(levels, f64::from(*flag))
            }
            (Levels::Numbers(_), _) => return None,
            (Levels::Flags(levels), _) => levels.binary_search(&parse_flag(&value.to_string())?),
            (Levels::Texts(levels), Literal::Text(text)) => find_text(levels, text),
            (Levels::Texts(levels), Literal::Number(x)) => find_text(levels, &x.to_string()),
            (Levels::Texts(levels), Literal::Flag(flag)) => {
                Ok(find_text(levels, &flag.to_string()).ok()?)
            }
        };
        Some(found.map_or_else(
            |rank| rank as u32 + 1..rank as u32 + 1,
            |rank| rank as u32 + 1..rank as u32 + 2,
        ))
    }
}

fn find_text(levels: &[String], text: &str) -> Result<usize, usize> {
    levels.binary_search_by_key(&folded(text), |level| folded(level))
}

/// Reads `true` or `false`, `yes` or `no`, `1` or `0`, in any case.
pub fn parse_flag(text: &str) -> Option<bool> {
    let among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if among(["true", "yes", "1"]) {
        Some(true)
    } else {
        among(["false", "no", "0"]).then_some(false)
    }
}

/// An atom bound to a data set: a range of one column's codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Test {
    pub column: u32,
    pub from: u32,
    pub below: u32,
    pub negated: bool,
}

impl Test {
    /// The test `op` of a value whose codes are `equal`.
    pub fn new(column: usize, op: Op, equal: Range<u32>) -> Self {
        let (from, below) = match op {
            Op::AtLeast => (equal.start, u32::MAX),
            Op::Above => (equal.end, u32::MAX),
            Op::AtMost => (1, equal.end),
            Op::Below => (1, equal.start),
            Op::Is | Op::IsNot => (equal.start, equal.end),
        };
        Self { column: column as u32, from, below, negated: op == Op::IsNot }
    }

    #[inline]
    pub fn accepts(&self, code: u32) -> bool {
        (self.from..self.below).contains(&code) != self.negated && code != UNKNOWN
    }
}

/// A set of traces, stored by column. Made by a [`TracesBuilder`](super::TracesBuilder).
#[derive(Clone, Debug)]
pub struct Traces {
    pub(super) ids: Vec<Box<str>>,
    pub(super) labels: Vec<Option<bool>>,
    /// Where each trace's states start, and where the last one's end.
    pub(super) starts: Vec<u32>,
    pub(super) columns: Vec<Column>,
}

impl Traces {
    /// How many traces there are.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// A trace's id.
    pub fn id(&self, trace: usize) -> &str {
        &self.ids[trace]
    }

    /// Whether a trace is positive, if it is labelled.
    pub fn label(&self, trace: usize) -> Option<bool> {
        self.labels[trace]
    }

    /// Whether each trace is positive. Fails if any is not labelled.
    pub fn labels(&self) -> Result<Vec<bool>, Error> {
        let missing = |trace| {
            Error(format!("trace `{}` has no label; give it one or remove it", self.id(trace)))
        };
        self.labels
            .iter()
            .enumerate()
            .map(|(trace, label)| label.ok_or_else(|| missing(trace)))
            .collect()
    }

    /// The numbers of a trace's states, in order.
    pub fn states(&self, trace: usize) -> Range<usize> {
        self.starts[trace] as usize..self.starts[trace + 1] as usize
    }

    /// The variables.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The place among [`columns`](Self::columns) of a variable, whatever its case.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let names = || self.columns.iter().map(Column::name);
        let lower = folded(name);
        let found = names()
            .position(|it| it == name)
            .or_else(|| names().position(|it| folded(it) == lower));
        found.ok_or_else(|| {
            let near = names()
                .find(|it| strsim::normalized_damerau_levenshtein(&folded(it), &lower) > 0.6);
            let hint = near.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default();
            let listed = names().take(40).map(super::parse::quoted).join(", ");
            Error(format!("there is no column `{name}`{hint}; the variables are {listed}"))
        })
    }

    /// A copy of the traces with these numbers, in the order given.
    pub fn subset(&self, members: impl IntoIterator<Item = usize>) -> Self {
        let mut builder = super::TracesBuilder::default();
        let places = self.columns.iter().map(|column| builder.column(&column.name)).collect_vec();
        for trace in members.into_iter().unique() {
            let key = builder.trace(self.id(trace));
            for state in self.states(trace) {
                let cells = places.iter().map(|&place| (place, self.columns[place].value(state)));
                builder.push(key, cells).expect("a subset is no larger than the whole");
            }
            if let Some(positive) = self.label(trace) {
                builder.label(key, positive).expect("each trace is labelled once");
            }
        }
        builder.finish()
    }

    /// A state as text, limited to the variables that `norm` speaks of.
    pub(crate) fn describe(&self, state: usize, norm: &Norm) -> String {
        let columns = norm.atoms().filter_map(|atom| self.find(&atom.variable).ok()).unique();
        let cell = |column: &Column| match column.codes[state] {
            UNKNOWN => format!("{} unknown", column.name),
            code => column.atom(Op::Is, code).to_string(),
        };
        columns.map(|column| cell(&self.columns[column])).join(", ")
    }

    pub(super) fn bind_atom(&self, atom: &Atom) -> Result<Test, Error> {
        let place = self.find(&atom.variable)?;
        let column = &self.columns[place];
        let equal =
            column.codes_of(&atom.value).filter(|_| column.is_numeric() || !atom.op.is_ordered());
        let mismatch = || {
            Error(format!(
                "`{atom}` does not fit `{}`, which holds {}",
                column.name,
                column.observed()
            ))
        };
        Ok(Test::new(place, atom.op, equal.ok_or_else(mismatch)?))
    }

    pub(super) fn bind(&self, norm: &Norm) -> Result<Norm<Test>, Error> {
        norm.try_map(|atom| self.bind_atom(atom))
    }

    /// `norm` with its variables spelt as the columns are, so that its atoms can be compared with new ones.
    pub(super) fn respell(&self, norm: &Norm) -> Result<Norm, Error> {
        norm.try_map(|atom| {
            let test = self.bind_atom(atom)?;
            let column = &self.columns[test.column as usize];
            if !atom.op.is_ordered() && test.from < test.below {
                return Ok(column.atom(atom.op, test.from));
            }
            Ok(Atom { variable: column.name.clone(), ..atom.clone() })
        })
    }

    #[inline]
    pub(super) fn passes(&self, state: usize, test: &Test) -> bool {
        test.accepts(self.columns[test.column as usize].codes[state])
    }
}
