//! Violation (Definition 2), decided one state at a time.

use itertools::Itertools;

use super::traces::Test;
use super::{Error, Norm, Op, Part, Traces};

/// Where one trace stands with one norm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monitor {
    /// Whether the norm applies: its condition has held, and its deadline has not held since.
    pub detached: bool,
    /// Whether it has been violated at any time.
    pub violated: bool,
}

impl Monitor {
    /// Takes in the next state, whose true atoms are those `truth` accepts, and says whether it violates `norm`.
    ///
    /// A state that meets both the condition and the prohibition violates, unless it meets the deadline too.
    #[inline]
    pub fn step<A>(&mut self, norm: &Norm<A>, mut truth: impl FnMut(&A) -> bool) -> bool {
        self.detached =
            (self.detached || norm.condition.holds(&mut truth)) && !norm.deadline.holds(&mut truth);
        let violates = self.detached && norm.prohibition.holds(truth);
        self.violated |= violates;
        violates
    }
}

impl Traces {
    /// For each trace, the first state that violates `norm`, numbered as by [`states`](Self::states).
    pub fn violations(&self, norm: &Norm) -> Result<Vec<Option<usize>>, Error> {
        let norm = self.bind(norm)?;
        Ok((0..self.len()).map(|trace| self.violation(trace, &norm)).collect())
    }

    pub(super) fn violation(&self, trace: usize, norm: &Norm<Test>) -> Option<usize> {
        let mut monitor = Monitor::default();
        self.states(trace).find(|&state| monitor.step(norm, |test| self.passes(state, test)))
    }

    /// Sentences on what in `norm` may be a slip, such as a wrong unit: atoms that are never or always true.
    pub fn cautions(&self, norm: &Norm) -> Result<Vec<String>, Error> {
        let mut cautions = Vec::new();
        for atom in norm.atoms() {
            let test = self.bind_atom(atom)?;
            let column = &self.columns[test.column as usize];
            let accepted = (1..=column.len()).filter(|&code| test.accepts(code)).count() as u32;
            if accepted == 0 || accepted == column.len() {
                let how = if accepted == 0 { "never" } else { "always" };
                cautions.push(format!(
                    "`{atom}` is {how} true: `{}` holds {}.",
                    column.name,
                    column.observed()
                ));
            }
            if column.unknown > 0 {
                let (name, states) = (&column.name, column.unknown);
                let of = column.codes.len();
                cautions.push(format!(
                    "`{name}` is unknown in {states} of {of} states; no atom on it holds there."
                ));
            }
        }
        for atoms in Part::ALL.iter().flat_map(|&part| &norm[part].disjuncts) {
            let values = atoms.iter().filter(|atom| atom.op == Op::Is).collect_vec();
            for pair in values.iter().array_combinations::<2>() {
                let (a, b) = (self.bind_atom(pair[0])?, self.bind_atom(pair[1])?);
                if a.column == b.column && a != b {
                    cautions.push(format!("`{} & {}` is never true.", pair[0], pair[1]));
                }
            }
        }
        Ok(cautions.into_iter().unique().collect())
    }
}
