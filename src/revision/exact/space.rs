//! The norms among which a search chooses, laid out as the points of a grid.
//!
//! Each part of each norm has a conjunction to be found, and each term of that conjunction is an axis. Level 0 of an
//! axis leaves the term out, and higher levels of a threshold are stricter.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::revision::index::{Index, Mask, and, or};
use crate::revision::traces::Test;
use crate::revision::vocabulary::{Term, Vocabulary};
use crate::revision::{Atom, Error, Formula, Kind, Norm, Op, Part};

/// A level on each axis.
pub type Point = SmallVec<[u32; 12]>;

/// What is done to one part of a norm with the conjunction `c` that is found.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// `φ`
    Keep,
    /// `c`
    Replace,
    /// `φ ∧ c`
    Tighten,
    /// `φ ∨ c`, where `c` generalises a disjunct and so takes its place.
    Loosen,
    /// `φ ∨ c`
    Extend,
}

impl Change {
    /// Section 3.2: what a kind of revision may do to a part.
    pub fn of(kind: Kind, part: Part) -> Self {
        match (kind, part == Part::Deadline) {
            (Kind::Alter, _) => Self::Replace,
            (Kind::Weaken, false) | (Kind::Strengthen, true) => Self::Tighten,
            (Kind::Weaken, true) | (Kind::Strengthen, false) => Self::Loosen,
        }
    }
}

pub struct Axis {
    pub norm: usize,
    pub part: Part,
    /// `None` for a switch, whose level 1 makes the conjunction false.
    pub term: Option<Term>,
    /// The column's codes that levels 1 and up stand for.
    first_code: u32,
    codes: u32,
    /// An atom of the starting norm, as one more level.
    own: Option<(Atom, Test)>,
    /// The lowest level allowed.
    pub lowest: u32,
    /// Whether the starting norm has this term here.
    pub inherited: bool,
}

impl Axis {
    /// The highest level allowed.
    pub fn highest(&self) -> u32 {
        if self.term.is_none() { 1 } else { self.codes + u32::from(self.own.is_some()) }
    }

    /// Whether each level implies those below it. The values of a category do not.
    pub fn is_ordered(&self) -> bool {
        self.term.is_none_or(|term| term.op.is_ordered()) || self.highest() <= 1
    }

    /// A level that implies every other: for a category, a level past the last that is never true.
    pub fn strictest(&self) -> u32 {
        self.highest() + u32::from(!self.is_ordered())
    }

    fn is_false(&self, level: u32) -> bool {
        level > self.highest() || (self.term.is_none() && level == 1)
    }

    fn code(&self, term: Term, level: u32) -> Option<u32> {
        let falling = term.op == Op::AtMost;
        (1..=self.codes).contains(&level).then(|| {
            if falling { self.first_code + 1 - level } else { self.first_code + level - 1 }
        })
    }

    fn test(&self, level: u32) -> Option<Test> {
        let term = self.term.filter(|_| level > 0)?;
        self.code(term, level).map(|code| term.test(code)).or(self.own.as_ref().map(|own| own.1))
    }

    fn atom(&self, level: u32, index: &Index) -> Option<Atom> {
        let term = self.term.filter(|_| level > 0)?;
        let atom = |code| index.traces.columns[term.column].atom(term.op, code);
        self.code(term, level).map(atom).or(self.own.as_ref().map(|own| own.0.clone()))
    }
}

/// One part of one norm.
struct Slot {
    change: Change,
    formula: Formula,
    mask: Mask,
    axes: std::ops::Range<usize>,
}

pub struct Space<'a> {
    index: &'a Index<'a>,
    pub axes: Vec<Axis>,
    norms: Vec<[Slot; 3]>,
}

impl<'a> Space<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, axes: Vec::new(), norms: Vec::new() }
    }

    /// How many norms a point stands for.
    pub fn norm_count(&self) -> usize {
        self.norms.len()
    }

    /// Adds a norm that is made from `start` by `changes` to its parts.
    pub fn add(
        &mut self,
        start: &Norm,
        vocabulary: &Vocabulary,
        changes: [Change; 3],
    ) -> Result<(), Error> {
        let [c, p, d] = Part::ALL.map(|part| {
            let (first, change) = (self.axes.len(), changes[part as usize]);
            let mut terms = vocabulary[part as usize].clone();
            if part == Part::Prohibition
                && changes[0] == change
                && matches!(change, Change::Replace | Change::Tighten)
            {
                // A constant says the same in the condition as here, so it is searched once.
                let columns = &self.index.traces.columns;
                let same = |term: &Term| {
                    columns[term.column].constant && columns[term.column].unknown == 0
                };
                terms.retain(|term| !(same(term) && vocabulary[0].contains(term)));
            }
            self.add_axes(part, &start[part], &terms, change)?;
            let mask = self.index.formula(&start[part])?;
            Ok(Slot { change, formula: start[part].clone(), mask, axes: first..self.axes.len() })
        });
        self.norms.push([c?, p?, d?]);
        Ok(())
    }

    fn add_axes(
        &mut self,
        part: Part,
        formula: &Formula,
        terms: &[Term],
        change: Change,
    ) -> Result<(), Error> {
        let (traces, norm) = (self.index.traces, self.norms.len());
        let own_terms: Vec<Term> =
            formula.atoms().map(|atom| Term::of(atom, traces)).try_collect()?;
        let switch = || Axis {
            norm,
            part,
            term: None,
            first_code: 0,
            codes: 0,
            own: None,
            lowest: 0,
            inherited: false,
        };
        let whole = |term: Term| {
            let column = &traces.columns[term.column];
            // The loosest threshold only says that the value is known.
            let skipped = u32::from(term.op.is_ordered() && column.unknown == 0).min(column.len());
            let first_code =
                if term.op == Op::AtMost { column.len() - skipped } else { 1 + skipped };
            let inherited = change != Change::Extend && own_terms.contains(&term);
            Axis {
                term: Some(term),
                first_code,
                codes: column.len() - skipped,
                inherited,
                ..switch()
            }
        };
        match (change, formula.disjuncts.first()) {
            (Change::Keep, _) => return Ok(()),
            (Change::Loosen, Some(atoms)) => {
                for atom in atoms {
                    let (term, test) = (Term::of(atom, traces)?, traces.bind_atom(atom)?);
                    let mut axis = whole(term);
                    let implied = |&level: &u32| {
                        axis.atom(level, self.index).is_some_and(|it| atom.implies(&it))
                    };
                    axis.codes = if term.op.is_ordered() {
                        (1..=axis.codes).take_while(implied).count() as u32
                    } else {
                        0
                    };
                    axis.own = Some((atom.clone(), test));
                    axis.lowest = if terms.contains(&term) { 0 } else { axis.highest() };
                    self.axes.push(axis);
                }
            }
            _ => self.axes.extend(terms.iter().map(|&term| whole(term))),
        }
        if part == Part::Deadline || matches!(change, Change::Loosen | Change::Extend) {
            self.axes.push(switch());
        }
        Ok(())
    }

    /// The place of the switch that can turn off the conjunction that `axis` belongs to.
    pub fn switch_of(&self, axis: usize) -> Option<usize> {
        let Axis { norm, part, .. } = self.axes[axis];
        self.norms[norm][part as usize]
            .axes
            .clone()
            .last()
            .filter(|&last| self.axes[last].term.is_none())
    }

    /// The point with no atoms and every switch off: the starting norm, or a ban on everything if that is replaced.
    pub fn origin(&self) -> Point {
        self.axes.iter().map(|axis| if axis.term.is_none() { 1 } else { axis.lowest }).collect()
    }

    /// The states in which each part of each norm holds at `point`.
    pub fn masks(&self, point: &Point) -> impl Iterator<Item = [Mask; 3]> {
        self.norms.iter().map(|slots| slots.each_ref().map(|slot| self.mask(slot, point)))
    }

    fn mask(&self, slot: &Slot, point: &Point) -> Mask {
        let found = self.levels(slot, point).map(|levels| {
            let tests: SmallVec<[Test; 8]> =
                levels.filter_map(|(axis, level)| axis.test(level)).collect();
            self.index.conjunction(&tests)
        });
        match (slot.change, found) {
            (Change::Keep, _) | (Change::Loosen | Change::Extend, None) => slot.mask.clone(),
            (Change::Replace | Change::Tighten, None) => self.index.never.clone(),
            (Change::Replace, Some(found)) => found,
            (Change::Tighten, Some(found)) => and(&slot.mask, &found),
            (Change::Loosen | Change::Extend, Some(found)) => or(&slot.mask, &found),
        }
    }

    /// The norms at `point`.
    pub fn norms(&self, point: &Point) -> Vec<Norm> {
        let formula = |slot: &Slot| {
            let found = self.levels(slot, point).map_or_else(Formula::never, |levels| {
                Formula::all(
                    levels.filter_map(|(axis, level)| axis.atom(level, self.index)).collect(),
                )
            });
            match slot.change {
                Change::Keep => slot.formula.clone(),
                Change::Replace => found,
                Change::Tighten => slot.formula.and(&found),
                Change::Loosen | Change::Extend => slot.formula.or(&found),
            }
        };
        self.norms
            .iter()
            .map(|slots| Norm::from_parts(|part| formula(&slots[part as usize])))
            .collect()
    }

    /// A slot's axes with their levels, or `None` if its conjunction is false.
    fn levels<'s>(
        &'s self,
        slot: &Slot,
        point: &'s Point,
    ) -> Option<impl Iterator<Item = (&'s Axis, u32)> + use<'s>> {
        let levels =
            self.axes[slot.axes.clone()].iter().zip(point[slot.axes.clone()].iter().copied());
        (!levels.clone().any(|(axis, level)| axis.is_false(level))).then_some(levels)
    }
}
