//! The norms that are worth rehearsing, drawn from what agents do when left alone.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::revision::vocabulary::{Term, Vocabulary};
use crate::revision::{Atom, Formula, Literal, Norm, Op, Part, Traces, Value};

/// The first survey tries this many thresholds across the range of each prohibited variable.
const SURVEYED: usize = 12;
/// A threshold is moved by these shares of its variable's range.
const STEPS: [f64; 3] = [0.015, 0.04, 0.12];
/// The most values of one category that are singled out.
const GROUPS: u32 = 6;
/// The most norms that are proposed together.
const MOST_NORMS: usize = 3;

pub struct Proposer<'a> {
    traces: &'a Traces,
    vocabulary: Vocabulary,
    scales: FxHashMap<Term, Scale>,
}

impl<'a> Proposer<'a> {
    pub fn new(traces: &'a Traces, vocabulary: Vocabulary) -> Self {
        let terms = vocabulary.iter().flatten().unique();
        let scales = terms.map(|&term| (term, Scale::of(term, traces))).collect();
        Self { traces, vocabulary, scales }
    }

    /// A coarse grid of single norms: for everyone or one group, throughout or in one half, at each threshold.
    pub fn survey(&self) -> Vec<Norm> {
        let halfway = |part| self.terms(part, true).filter_map(|term| self.threshold(term, 0.5));
        let mut windows = vec![(Formula::always(), Formula::never())];
        windows.extend(
            halfway(Part::Condition).map(|atom| (Formula::all(vec![atom]), Formula::never())),
        );
        windows.extend(
            halfway(Part::Deadline).map(|atom| (Formula::always(), Formula::all(vec![atom]))),
        );
        let limits = iproduct!(self.terms(Part::Prohibition, true).collect_vec(), 0..SURVEYED)
            .filter_map(|(term, step)| self.threshold(term, (step as f64 + 0.5) / SURVEYED as f64))
            .dedup()
            .collect_vec();
        let norm =
            |((from, deadline), group, limit): (&(Formula, Formula), &Formula, &Atom)| Norm {
                condition: from.and(group),
                prohibition: Formula::all(vec![limit.clone()]),
                deadline: deadline.clone(),
            };
        iproduct!(&windows, &self.groups(), &limits).map(norm).collect()
    }

    /// The sets that differ from `norms` by one step: a norm repealed or changed, or one of `extras` added.
    pub fn neighbours(&self, norms: &[Norm], extras: &[Norm]) -> Vec<Vec<Norm>> {
        let replaced =
            |place: usize, by: &[Norm]| [&norms[..place], by, &norms[place + 1..]].concat();
        let mut sets = Vec::new();
        for (place, norm) in norms.iter().enumerate() {
            sets.push(replaced(place, &[]));
            sets.extend(self.variants(norm).into_iter().map(|variant| replaced(place, &[variant])));
        }
        let extras =
            extras.iter().filter(|extra| norms.len() < MOST_NORMS && !norms.contains(extra));
        sets.extend(extras.map(|extra| [norms, std::slice::from_ref(extra)].concat()));
        sets
    }

    /// `norm` with one atom moved, dropped or added.
    fn variants(&self, norm: &Norm) -> Vec<Norm> {
        let mut variants = Vec::new();
        for part in Part::ALL {
            let mut formulas = self.edits(&norm[part]);
            let has = |term: &Term| {
                norm[part].atoms().any(|atom| Term::of(atom, self.traces) == Ok(*term))
            };
            for term in
                self.terms(part, true).filter(|term| part != Part::Prohibition && !has(term))
            {
                let atoms =
                    [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().filter_map(|at| self.threshold(term, at));
                let join = if part == Part::Deadline { Formula::or } else { Formula::and };
                formulas.extend(atoms.map(|atom| join(&norm[part], &Formula::all(vec![atom]))));
            }
            if part == Part::Condition && !self.terms(part, false).any(|term| has(&term)) {
                formulas.extend(self.groups().iter().skip(1).map(|group| norm[part].and(group)));
            }
            for formula in formulas {
                let mut variant = norm.clone();
                // A deadline that loses its only atom is meant to be lifted, not met at once.
                let lifted = part != Part::Condition && formula == Formula::always();
                variant[part] = if lifted { Formula::never() } else { formula };
                variants.extend(Some(variant).filter(|it| it.prohibition != Formula::never()));
            }
        }
        variants
    }

    fn edits(&self, formula: &Formula) -> Vec<Formula> {
        let mut edits = Vec::new();
        for (disjunct, atoms) in formula.disjuncts.iter().enumerate() {
            for (place, atom) in atoms.iter().enumerate() {
                for replacement in self.moves(atom).into_iter().map(Some).chain([None]) {
                    let mut edit = formula.clone();
                    edit.disjuncts[disjunct].splice(place..=place, replacement);
                    edits.push(edit);
                }
            }
        }
        edits
    }

    /// `atom` at thresholds near its own.
    fn moves(&self, atom: &Atom) -> Vec<Atom> {
        let (Ok(term), &Literal::Number(now)) = (Term::of(atom, self.traces), &atom.value) else {
            return Vec::new();
        };
        let values = self.scales.get(&term).map_or(&[][..], |scale| &scale.values);
        let (Some(low), Some(high)) = (values.first(), values.last()) else {
            return Vec::new();
        };
        let targets =
            STEPS.iter().flat_map(|step| [-step, *step]).map(|step| now + step * (high - low));
        // Rounding away from the present value moves a coarse variable by at least one level.
        let moved = targets.filter_map(|target| match target < now {
            true => values.iter().rev().find(|&&value| value <= target),
            false => values.iter().find(|&&value| value >= target),
        });
        moved.map(|&value| Atom { value: Literal::Number(value), ..atom.clone() }).collect()
    }

    /// Everyone, and then each group that a category of the condition names.
    fn groups(&self) -> Vec<Formula> {
        let values = |term: Term| {
            let column = &self.traces.columns[term.column];
            (1..=column.len().min(GROUPS))
                .map(move |code| Formula::all(vec![column.atom(Op::Is, code)]))
        };
        let categories = self
            .terms(Part::Condition, false)
            .filter(|term| self.traces.columns[term.column].len() > 1);
        std::iter::once(Formula::always()).chain(categories.flat_map(values)).collect()
    }

    fn terms(&self, part: Part, ordered: bool) -> impl Iterator<Item = Term> {
        self.vocabulary[part as usize]
            .iter()
            .copied()
            .filter(move |term| term.op.is_ordered() == ordered)
    }

    /// The atom whose threshold lies a share `at` of the way across the usual values of `term`.
    fn threshold(&self, term: Term, at: f64) -> Option<Atom> {
        let scale = &self.scales[&term];
        let target = scale.usual.start() + at * (scale.usual.end() - scale.usual.start());
        let value = scale.values.iter().find(|&&value| value >= target)?;
        Some(Atom {
            variable: self.traces.columns[term.column].name.clone(),
            op: term.op,
            value: Literal::Number(*value),
        })
    }
}

/// The thresholds that may be tried for one term.
struct Scale {
    /// In rising order.
    values: Vec<f64>,
    /// Without the extremes, which are a few agents on an empty road, or sentinels.
    usual: RangeInclusive<f64>,
}

impl Scale {
    fn of(term: Term, traces: &Traces) -> Self {
        let column = &traces.columns[term.column];
        let numbers = (0..column.codes.len()).filter_map(|state| match column.value(state) {
            Value::Number(number) => Some(number),
            _ => None,
        });
        let mut values = numbers.sorted_unstable_by(f64::total_cmp).collect_vec();
        let [mut low, median, high] = [0.02, 0.5, 0.9].map(|share| {
            let place = (share * values.len() as f64) as usize;
            values.get(place).copied().unwrap_or(0.0)
        });
        // Where every agent goes flat out, a useful limit lies below anything observed.
        if term.op == Op::AtLeast && 0.0 < median && median / 2.0 < low {
            let is_whole = values.iter().all(|value| value.fract() == 0.0);
            let between = |step| low + (median / 2.0 - low) * f64::from(step) / 64.0;
            values.extend((1..=64).map(between).map(|it| if is_whole { it.ceil() } else { it }));
            values.sort_unstable_by(f64::total_cmp);
            low = median / 2.0;
        }
        values.dedup();
        Self { values, usual: low..=high }
    }
}
