//! The propositions from which each part of a revised norm may be made: V_C, V_P and V_D.

use itertools::Itertools;

use super::traces::{Levels, Test};
use super::{Atom, Column, Error, Norm, Op, Part, Traces};

/// A column of text with more values than this names things, and does not classify them.
const MAX_CATEGORIES: u32 = 1_000;

/// The user's choice of variables. Each entry is a column's name, perhaps with a direction, as in `speed>=`.
///
/// A part that is left to its default has the variables and directions it has in the starting norm. As in the paper's
/// languages, the condition and the prohibition also have the per-trace constants. With no starting norm, every part
/// has every column but ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    /// For the condition.
    pub when: Option<Vec<String>>,
    /// For the prohibition.
    pub prohibit: Option<Vec<String>>,
    /// For the deadline.
    pub until: Option<Vec<String>>,
    /// Left out of every default.
    pub ignore: Vec<String>,
    /// What the labels were computed from. These are used only where the starting norm or the user names them.
    pub label_inputs: Vec<String>,
}

/// A family of atoms: one column, one comparison, any of the column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term {
    pub column: usize,
    pub op: Op,
}

impl Term {
    pub fn of(atom: &Atom, traces: &Traces) -> Result<Self, Error> {
        Ok(Self { column: traces.find(&atom.variable)?, op: atom.op.direction() })
    }

    /// Every way to speak of a column.
    pub fn all(column: usize, traces: &Traces) -> impl Iterator<Item = Self> + use<> {
        let values = &traces.columns[column];
        let ops: &[Op] = if values.is_numeric() && values.len() > 2 {
            &[Op::AtLeast, Op::AtMost]
        } else {
            &[Op::Is]
        };
        ops.iter().map(move |&op| Self { column, op })
    }

    pub fn test(self, code: u32) -> Test {
        Test::new(self.column, self.op, code..code + 1)
    }
}

/// The terms of each [`Part`].
pub(super) type Vocabulary = [Vec<Term>; 3];

impl Variables {
    pub(super) fn vocabulary(
        &self,
        traces: &Traces,
        start: Option<&Norm>,
    ) -> Result<Vocabulary, Error> {
        let usable = self.usable(traces)?;
        let ignored: Vec<usize> = self.ignore.iter().map(|name| traces.find(name)).try_collect()?;
        let terms = |part: Part| -> Result<Vec<Term>, Error> {
            let atoms = start.into_iter().flat_map(|norm| norm[part].atoms());
            let own: Vec<Term> = atoms.map(|atom| Term::of(atom, traces)).try_collect()?;
            let terms = match [&self.when, &self.prohibit, &self.until][part as usize] {
                Some(names) => {
                    names.iter().map(|name| named(name, &own, traces)).flatten_ok().try_collect()?
                }
                None => {
                    let added = usable.iter().filter(|&&column| {
                        match (start, traces.columns[column].constant) {
                            (_, true) => part != Part::Deadline,
                            (start, false) => start.is_none(),
                        }
                    });
                    let own = own.iter().copied().filter(|term| !ignored.contains(&term.column));
                    own.chain(added.flat_map(|&column| Term::all(column, traces))).collect_vec()
                }
            };
            Ok(terms.into_iter().unique().collect())
        };
        Ok([terms(Part::Condition)?, terms(Part::Prohibition)?, terms(Part::Deadline)?])
    }

    /// The columns that are not ignored, vary at all, and are not ids.
    pub(super) fn usable(&self, traces: &Traces) -> Result<Vec<usize>, Error> {
        let ignored: Vec<usize> = self
            .ignore
            .iter()
            .chain(&self.label_inputs)
            .map(|name| traces.find(name))
            .try_collect()?;
        let varies = |column: &Column| column.len() + u32::from(column.unknown > 0) > 1;
        let usable =
            traces.columns.iter().positions(|column| varies(column) && !is_id(column, traces));
        Ok(usable.filter(|column| !ignored.contains(column)).collect())
    }
}

fn is_id(column: &Column, traces: &Traces) -> bool {
    let names_traces = column.constant && column.len() as usize == traces.len() && traces.len() > 2;
    let names_states = column.len() as usize == column.codes.len() && column.len() > 2;
    let last_word = column.name.rsplit(['_', ' ', '-', '.', ':']).next().unwrap_or_default();
    match &column.levels {
        Levels::Texts(_) => names_traces || names_states || column.len() > MAX_CATEGORIES,
        // A row number, as data frames write it, or a second id.
        Levels::Numbers(levels) => {
            let counts = || levels.iter().tuple_windows().all(|(a, b)| b - a == 1.0);
            (names_traces || names_states) && (counts() || last_word.eq_ignore_ascii_case("id"))
        }
        Levels::Flags(_) => false,
    }
}

/// The terms that one entry of [`Variables`] stands for, in a part whose starting terms are `own`.
fn named(entry: &str, own: &[Term], traces: &Traces) -> Result<Vec<Term>, Error> {
    for op in [Op::AtLeast, Op::AtMost, Op::IsNot, Op::Is, Op::Above, Op::Below] {
        if let Some(name) = entry.strip_suffix(op.symbol()).filter(|_| traces.find(entry).is_err())
        {
            let column = traces.find(name.trim())?;
            if op.is_ordered() && !traces.columns[column].is_numeric() {
                return Err(Error(format!("`{entry}` needs numbers, and `{name}` holds none")));
            }
            return Ok(vec![Term { column, op: op.direction() }]);
        }
    }
    let column = traces.find(entry)?;
    let own = own.iter().copied().filter(|term| term.column == column).collect_vec();
    Ok(if own.is_empty() { Term::all(column, traces).collect() } else { own })
}
