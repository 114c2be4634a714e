//! A data set as bits, on which a norm is monitored over 64 traces in each machine word.
//!
//! Traces are sorted longest first. Row `t` of a [`Mask`] has a bit for the `t`-th state of every trace that has one,
//! so the rows shrink and traces of any lengths pack tightly.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use itertools::{Itertools, izip};
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::score::Tally;
use super::traces::Test;
use super::{Error, Formula, Metric, Norm, Part, Random, Traces};

/// Remembered masks are forgotten once they fill this many words (256 MB).
const MEMORY_WORDS: usize = 32 << 20;

/// A set of states.
pub(super) type Mask = Rc<[u64]>;
/// A set of traces.
pub(super) type Bits = Vec<u64>;

pub(super) struct Index<'a> {
    pub traces: &'a Traces,
    /// The trace at each bit of a row.
    order: Vec<usize>,
    rows: Vec<Range<usize>>,
    pub always: Mask,
    pub never: Mask,
    /// For each column, one mask for each binary digit of its codes, lowest first.
    digits: Vec<OnceCell<Vec<Vec<u64>>>>,
    conjunctions: RefCell<FxHashMap<Box<[Test]>, Mask>>,
}

impl<'a> Index<'a> {
    /// Indexes the traces numbered in `order`.
    pub fn new(traces: &'a Traces, mut order: Vec<usize>) -> Self {
        order.sort_by_key(|&trace| Reverse(traces.states(trace).len()));
        let (mut rows, mut always) = (Vec::new(), Vec::new());
        for step in 0..order.first().map_or(0, |&longest| traces.states(longest).len()) {
            let going = order.partition_point(|&trace| traces.states(trace).len() > step);
            let start = always.len();
            always.extend(
                (0..going).step_by(64).map(|first| u64::MAX >> (64 - (going - first).min(64))),
            );
            rows.push(start..always.len());
        }
        let (never, digits) =
            (vec![0; always.len()].into(), vec![OnceCell::new(); traces.columns.len()]);
        Self {
            traces,
            order,
            rows,
            always: always.into(),
            never,
            digits,
            conjunctions: RefCell::default(),
        }
    }

    /// The states in which every test passes.
    pub fn conjunction(&self, tests: &[Test]) -> Mask {
        if let Some(mask) = self.conjunctions.borrow().get(tests) {
            return mask.clone();
        }
        let mask = match tests {
            [] => self.always.clone(),
            [test] => self.test(test),
            [first @ .., last] => and(&self.conjunction(first), &self.conjunction(&[*last])),
        };
        let mut known = self.conjunctions.borrow_mut();
        if known.len() * (mask.len() + 16) > MEMORY_WORDS {
            known.clear();
        }
        known.insert(tests.into(), mask.clone());
        mask
    }

    /// The states in which `formula` holds.
    pub fn formula(&self, formula: &Formula) -> Result<Mask, Error> {
        let bound = formula.try_map(|atom| self.traces.bind_atom(atom))?;
        let masks = bound.disjuncts.iter().map(|tests| self.conjunction(tests));
        Ok(masks.reduce(|a, b| or(&a, &b)).unwrap_or_else(|| self.never.clone()))
    }

    /// The traces that violate `norm`.
    pub fn violators_of(&self, norm: &Norm) -> Result<Bits, Error> {
        let [condition, prohibition, deadline] = Part::ALL.map(|part| self.formula(&norm[part]));
        Ok(self.violators([&condition?, &prohibition?, &deadline?]))
    }

    /// The traces that violate the norm with these parts. This is [`Monitor::step`](super::Monitor::step), in bits.
    pub fn violators(&self, [condition, prohibition, deadline]: [&[u64]; 3]) -> Bits {
        let width = self.order.len().div_ceil(64);
        let mut words = vec![0; 2 * width];
        let (violated, detached) = words.split_at_mut(width);
        for row in &self.rows {
            let parts =
                izip!(&condition[row.clone()], &prohibition[row.clone()], &deadline[row.clone()]);
            for (violated, detached, (c, p, d)) in izip!(&mut *violated, &mut *detached, parts) {
                *detached = (*detached | c) & !d;
                *violated |= *detached & p;
            }
        }
        words.truncate(width);
        words
    }

    fn test(&self, test: &Test) -> Mask {
        let at_least = |code| self.at_least(test.column as usize, code);
        let (from, beyond) = (at_least(test.from), at_least(test.below));
        let inside = izip!(from, beyond).map(|(from, beyond)| from & !beyond);
        if test.negated {
            izip!(at_least(1), inside).map(|(known, inside)| known & !inside).collect()
        } else {
            inside.collect()
        }
    }

    /// The states whose code is `code` or more, found by comparing digit by digit.
    fn at_least(&self, column: usize, code: u32) -> Vec<u64> {
        if code > self.traces.columns[column].len() {
            return self.never.to_vec();
        }
        let mut mask = self.always.to_vec();
        for (place, digit) in
            self.digits[column].get_or_init(|| self.slice(column)).iter().enumerate()
        {
            if code >> place & 1 == 1 {
                izip!(&mut mask, digit).for_each(|(mask, digit)| *mask &= digit);
            } else {
                izip!(&mut mask, digit).for_each(|(mask, digit)| *mask |= digit);
            }
        }
        mask
    }

    fn slice(&self, column: usize) -> Vec<Vec<u64>> {
        let column = &self.traces.columns[column];
        let mut digits =
            vec![self.never.to_vec(); (u32::BITS - column.len().leading_zeros()) as usize];
        for (word, traces) in self.order.chunks(64).enumerate() {
            let states =
                traces.iter().map(|&trace| &column.codes[self.traces.states(trace)]).collect_vec();
            for (step, row) in self.rows.iter().enumerate().take(states[0].len()) {
                let mut codes = [0; 64];
                izip!(&mut codes, &states)
                    .for_each(|(code, own)| *code = own.get(step).copied().unwrap_or(0));
                for (place, digit) in digits.iter_mut().enumerate() {
                    let bits = codes.iter().rev().map(|code| u64::from(code >> place & 1));
                    digit[row.start + word] = bits.fold(0, |word, bit| word << 1 | bit);
                }
            }
        }
        digits
    }
}

pub(super) fn and(a: &[u64], b: &[u64]) -> Mask {
    izip!(a, b).map(|(a, b)| a & b).collect()
}

pub(super) fn or(a: &[u64], b: &[u64]) -> Mask {
    izip!(a, b).map(|(a, b)| a | b).collect()
}

pub(super) fn count_both(a: &[u64], b: &[u64]) -> u32 {
    izip!(a, b).map(|(a, b)| (a & b).count_ones()).sum()
}

fn has(bits: &[u64], bit: usize) -> bool {
    bits[bit / 64] >> (bit % 64) & 1 == 1
}

/// How good a set of norms is: by the metric, and then by having fewer violators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit(u64, Reverse<u32>);

/// The labelled traces that a search may learn from: all of an [`Index`], or some folds of it.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    pub index: &'a Index<'a>,
    pub positive: Bits,
    pub negative: Bits,
    /// How many are positive, and how many negative.
    pub counts: (u32, u32),
    pub metric: Metric,
}

impl<'a> Sample<'a> {
    /// Every labelled trace of `index`.
    pub fn new(index: &'a Index<'a>, metric: Metric) -> Self {
        Self::of(index, metric, 0..index.order.len())
    }

    fn of(index: &'a Index<'a>, metric: Metric, members: impl Iterator<Item = usize>) -> Self {
        let [mut positive, mut negative] =
            [(); 2].map(|()| vec![0; index.order.len().div_ceil(64)]);
        for bit in members {
            if let Some(label) = index.traces.label(index.order[bit]) {
                (if label { &mut positive } else { &mut negative })[bit / 64] |= 1 << (bit % 64);
            }
        }
        let counts = (count_both(&positive, &positive), count_both(&negative, &negative));
        Self { index, positive, negative, counts, metric }
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.index.order.len())
            .filter(|&bit| has(&self.positive, bit) || has(&self.negative, bit))
    }

    /// The numbers of its traces.
    pub fn traces(&self) -> impl Iterator<Item = usize> {
        self.members().map(|bit| self.index.order[bit])
    }

    /// Splits it at random, `count` ways, into traces to learn from and traces held out. Labels are spread evenly.
    pub fn folds(
        &self,
        count: usize,
        random: &mut Random,
    ) -> impl Iterator<Item = (Self, Self)> + use<'a, '_> {
        let mut members = self.members().collect_vec();
        members.shuffle(random);
        members.sort_by_key(|&bit| has(&self.positive, bit));
        (0..count).map(move |fold| {
            let side = |held_out: bool| {
                let chosen = members
                    .iter()
                    .enumerate()
                    .filter(|(place, _)| (place % count == fold) == held_out);
                Self::of(self.index, self.metric, chosen.map(|(_, &bit)| bit))
            };
            (side(false), side(true))
        })
    }

    /// The tally of the norms whose violators these are.
    pub fn tally(&self, violators: impl IntoIterator<Item = Bits>) -> Tally {
        let mut blamed = 0;
        let of_all = violators
            .into_iter()
            .inspect(|own| blamed += count_both(own, &self.positive))
            .reduce(|mut a, b| {
                izip!(&mut a, b).for_each(|(a, b)| *a &= b);
                a
            });
        Tally { caught: of_all.map_or(0, |all| count_both(&all, &self.negative)), blamed }
    }

    pub fn merit(&self, tally: Tally, norms: usize) -> Merit {
        // The bits of non-negative floats sort as the floats do.
        let value = self.metric.of(tally, norms, self.counts.0, self.counts.1);
        Merit(value.to_bits(), Reverse(tally.caught + tally.blamed))
    }

    pub fn merit_of(&self, norms: &[Norm]) -> Result<Merit, Error> {
        let violators: Vec<Bits> =
            norms.iter().map(|norm| self.index.violators_of(norm)).try_collect()?;
        Ok(self.merit(self.tally(violators), norms.len()))
    }

    /// Each trace's label, and what it adds to the ml-acc of `norms`.
    pub fn credits(&self, norms: &[Norm]) -> Result<Vec<(bool, f64)>, Error> {
        let violators: Vec<Bits> =
            norms.iter().map(|norm| self.index.violators_of(norm)).try_collect()?;
        let credit = |bit| {
            let violated = violators.iter().filter(|own| has(own, bit)).count() as f64
                / norms.len().max(1) as f64;
            if has(&self.positive, bit) {
                (true, 1.0 - violated)
            } else {
                (false, violated.floor())
            }
        };
        Ok(self.members().map(credit).collect())
    }
}
