//! The synthesis step: Algorithms 1 to 3.

use itertools::Itertools;

use super::StateSets;
use crate::revision::index::{Index, Mask, Sample};
use crate::revision::traces::UNKNOWN;
use crate::revision::vocabulary::Term;
use crate::revision::{
    Atom, Confusion, Error, Formula, Kind, Literal, Metric, Norm, Op, Part, Task, Traces, Value,
};

/// Section 4.1: BuildConj takes this many propositions of each sort...
const PROPOSITIONS: usize = 8;
/// ...and makes at most this many conjunctions of them.
const CONJUNCTIONS: usize = 1024;

/// R(n): the candidate revisions of a norm are all the combinations of these parts.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// Each part's candidates, the unchanged part first.
    pub(super) parts: [Vec<Formula>; 3],
}

impl Candidates {
    /// Algorithm 3, over the traces numbered in `members`.
    pub(in crate::revision) fn new(
        traces: &Traces,
        members: impl Iterator<Item = usize>,
        task: &Task,
    ) -> Result<Self, Error> {
        let sets = StateSets::among(traces, members, &task.norm)?;
        let [c, p, d] = Part::ALL.map(|part| {
            let (formula, terms) = (&task.norm[part], &task.vocabulary[part as usize]);
            let more = |states| more_spec(traces, formula, states, terms);
            let less = |states| less_spec(traces, formula, states, terms);
            let mut formulas = vec![formula.clone()];
            if task.kind != Kind::Strengthen {
                formulas.extend(match part {
                    Part::Condition => more(&sets.condition)?,
                    Part::Prohibition => more(&sets.prohibited)?,
                    Part::Deadline => less(&sets.between)?,
                });
            }
            if task.kind != Kind::Weaken {
                formulas.extend(match part {
                    Part::Condition => less(&sets.outer_prohibited)?,
                    Part::Prohibition => less(&sets.inner_permitted)?,
                    Part::Deadline => more(&sets.deadline)?,
                });
            }
            Ok(formulas.into_iter().unique_by(Formula::to_string).collect())
        });
        Ok(Self { parts: [c?, p?, d?] })
    }

    /// How many candidate norms there are, the original included.
    pub fn count(&self) -> u64 {
        self.parts.iter().map(|formulas| formulas.len() as u64).product()
    }

    /// The candidates for one part, the unchanged one first.
    pub fn part(&self, part: Part) -> &[Formula] {
        &self.parts[part as usize]
    }

    /// Every candidate norm, the original first.
    pub fn norms(&self) -> impl Iterator<Item = Norm> {
        self.choices().map(|choice| self.norm(choice))
    }

    /// How each of [`norms`](Self::norms) classifies `traces`.
    pub(crate) fn confusions(&self, traces: &Traces) -> Result<Vec<Confusion>, Error> {
        let index = Index::new(traces, (0..traces.labels()?.len()).collect());
        let sample = Sample::new(&index, Metric::Accuracy);
        let [c, p, d] = self.masks(&index)?;
        let confusion = |[i, j, k]: [usize; 3]| {
            let tally = sample.tally([index.violators([&c[i], &p[j], &d[k]])]);
            Confusion {
                true_positive: (sample.counts.0 - tally.blamed) as usize,
                false_negative: tally.blamed as usize,
                false_positive: (sample.counts.1 - tally.caught) as usize,
                true_negative: tally.caught as usize,
            }
        };
        Ok(self.choices().map(confusion).collect())
    }

    /// For each part, where each candidate holds.
    pub(super) fn masks(&self, index: &Index) -> Result<[Vec<Mask>; 3], Error> {
        let [c, p, d] =
            self.parts.each_ref().map(|all| all.iter().map(|it| index.formula(it)).try_collect());
        Ok([c?, p?, d?])
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let [c, p, d] = self.parts.each_ref().map(Vec::len);
        itertools::iproduct!(0..c, 0..p, 0..d).map(Into::into)
    }

    pub(super) fn norm(&self, choice: [usize; 3]) -> Norm {
        Norm::from_parts(|part| self.part(part)[choice[part as usize]].clone())
    }
}

/// Algorithm 1.
fn more_spec(
    traces: &Traces,
    formula: &Formula,
    states: &[usize],
    terms: &[Term],
) -> Result<Vec<Formula>, Error> {
    Ok(build_conj(traces, formula, states, terms, true)?.iter().map(|it| formula.and(it)).collect())
}

/// Algorithm 2.
fn less_spec(
    traces: &Traces,
    formula: &Formula,
    states: &[usize],
    terms: &[Term],
) -> Result<Vec<Formula>, Error> {
    Ok(build_conj(traces, formula, states, terms, false)?.iter().map(|it| formula.or(it)).collect())
}

/// Conjunctions of the propositions true in `states`, shortest first. Two thresholds on one variable say no more than
/// the stricter does, so each term appears at most once.
fn build_conj(
    traces: &Traces,
    formula: &Formula,
    states: &[usize],
    terms: &[Term],
    stricter: bool,
) -> Result<Vec<Formula>, Error> {
    let groups = terms.iter().map(|&term| propositions(traces, formula, states, term, stricter));
    let groups: Vec<Vec<Atom>> = groups.filter_ok(|atoms| !atoms.is_empty()).try_collect()?;
    let subsets = groups.iter().powerset().skip(1);
    let conjunctions =
        subsets.flat_map(|groups| groups.into_iter().cloned().multi_cartesian_product());
    Ok(conjunctions.take(CONJUNCTIONS).map(Formula::all).collect())
}

/// Of the atoms of `term` that are true in one of `states`, those nearest the threshold that `formula` has now.
fn propositions(
    traces: &Traces,
    formula: &Formula,
    states: &[usize],
    term: Term,
    stricter: bool,
) -> Result<Vec<Atom>, Error> {
    let column = &traces.columns[term.column];
    let mut counts = vec![0_usize; column.len() as usize + 1];
    states.iter().for_each(|&state| counts[column.codes[state] as usize] += 1);
    let seen = (UNKNOWN + 1..=column.len()).filter(|&code| counts[code as usize] > 0).collect_vec();
    let (Some(&lowest), Some(&highest)) = (seen.first(), seen.last()) else {
        return Ok(Vec::new());
    };

    let mut present = None;
    for atom in formula.atoms() {
        if let (true, Literal::Number(threshold)) = (Term::of(atom, traces)? == term, &atom.value) {
            present = present.or(Some(*threshold));
        }
    }
    let codes = match (term.op, present) {
        (Op::Is, _) => seen
            .into_iter()
            .sorted_by_key(|&code| std::cmp::Reverse(counts[code as usize]))
            .collect(),
        (Op::IsNot, _) => (1..=column.len()).filter(|&code| seen != [code]).collect(),
        // With no threshold to be near, they are spread over the range.
        (_, None) => seen.iter().copied().step_by(seen.len().div_ceil(PROPOSITIONS)).collect(),
        (op, Some(threshold)) => {
            let loosest_first = if op == Op::AtLeast {
                (1..=highest).collect_vec()
            } else {
                (lowest..=column.len()).rev().collect()
            };
            let looser = |&code: &u32| matches!(column.level(code), Value::Number(it) if op.holds(threshold, it));
            let (looser, tighter) = loosest_first.split_at(loosest_first.partition_point(looser));
            if stricter { tighter.to_vec() } else { looser.iter().rev().copied().collect() }
        }
    };
    Ok(codes.into_iter().take(PROPOSITIONS).map(|code| column.atom(term.op, code)).collect())
}
