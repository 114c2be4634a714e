//! Branch and bound over a [`Space`].
//!
//! A norm gains violators as its condition or prohibition is loosened or its deadline is tightened. So every box of
//! the grid has a widest and a narrowest corner, and no norm inside it can catch more negative traces than the first or
//! blame fewer positive ones than the second. Boxes are split, most promising first, until none can beat the best norm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::space::{Axis, Point, Space};
use crate::revision::Part;
use crate::revision::index::{Merit, Sample};
use crate::revision::score::Tally;

/// Up to this many axes, bounding is quick without a good norm to start from.
const FEW_AXES: usize = 6;
/// A search is cut short once its boxes hold this many levels in each corner (128 MB), as they can with many variables.
const MAX_LEVELS: usize = 1 << 24;

#[derive(Clone)]
struct Corner {
    point: Point,
    tally: Tally,
}

pub struct Search<'a> {
    space: &'a Space<'a>,
    sample: &'a Sample<'a>,
    best: (Merit, Point),
    /// How many norms have been scored.
    pub scored: u64,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Space<'a>, sample: &'a Sample<'a>) -> Self {
        let mut search =
            Self { space, sample, best: (Merit::default(), space.origin()), scored: 0 };
        search.best.0 = search.merit(search.tally(&space.origin()));
        search
    }

    /// The best point found after scoring about `budget` norms at most, and whether no other can be better.
    pub fn run(&mut self, budget: u64) -> (Point, bool) {
        let all = (0..self.space.axes.len()).collect_vec();
        if all.len() > FEW_AXES {
            self.climb(budget / 2);
        }
        let complete = self.bound(self.space.origin(), &all, budget);
        (self.break_ties(), complete)
    }

    /// Finds a good norm by moving a few axes at a time, each time to their best levels.
    fn climb(&mut self, budget: u64) {
        let axes = &self.space.axes;
        // An atom that serves as well in either part reads better as the prohibition.
        let order = (0..axes.len())
            .sorted_by_key(|&axis| axes[axis].part != Part::Prohibition)
            .collect_vec();
        let own =
            |norm| order.iter().copied().filter(|&axis| axes[axis].norm == norm).collect_vec();
        let norms = (0..self.space.norm_count()).map(own).collect_vec();
        while self.scored < budget {
            let (merit, from) = self.best.clone();
            if norms.iter().all(|own| own.len() <= FEW_AXES) {
                norms.iter().for_each(|own| _ = self.bound(self.best.1.clone(), own, budget));
            } else {
                order.iter().for_each(|&axis| _ = self.bound(from.clone(), &[axis], budget));
                for pair in order.iter().copied().array_combinations::<2>() {
                    if self.best.0 > merit || !self.bound(from.clone(), &pair, budget) {
                        break;
                    }
                }
            }
            if self.best.0 == merit {
                return;
            }
        }
    }

    /// Searches every point that differs from `from` only on the `free` axes, and says whether the budget sufficed.
    fn bound(&mut self, from: Point, free: &[usize], budget: u64) -> bool {
        if self.scored >= budget {
            return false;
        }
        let free = free
            .iter()
            .flat_map(|&axis| [Some(axis), self.space.switch_of(axis)])
            .flatten()
            .unique()
            .collect_vec();
        let (mut wide, mut narrow) = (from.clone(), from);
        for &place in &free {
            let axis = &self.space.axes[place];
            (wide[place], narrow[place]) = oriented(axis, axis.lowest, axis.strictest());
        }
        let mut boxes = vec![(self.corner(wide), self.corner(narrow))];
        let mut open = BinaryHeap::from([(self.promise(&boxes[0]), Reverse(0))]);
        while let Some((promise, Reverse(place))) = open.pop() {
            if promise <= self.best.0 {
                break;
            }
            if self.scored >= budget || boxes.len() * self.space.axes.len() > MAX_LEVELS {
                return false;
            }
            for half in self.split(boxes[place].clone(), &free) {
                let promise = self.promise(&half);
                if promise > self.best.0 {
                    open.push((promise, Reverse(boxes.len())));
                    boxes.push(half);
                }
            }
        }
        true
    }

    fn promise(&self, (wide, narrow): &(Corner, Corner)) -> Merit {
        self.merit(Tally { caught: wide.tally.caught, blamed: narrow.tally.blamed })
    }

    /// Divides a box along the axis on which it is least settled.
    fn split(&mut self, (wide, narrow): (Corner, Corner), free: &[usize]) -> Vec<(Corner, Corner)> {
        let space = self.space;
        let switched_off = |axis| {
            space.switch_of(axis).is_some_and(|it| wide.point[it] == 1 && narrow.point[it] == 1)
        };
        let unsettled = |&place: &usize| {
            let (axis, span) =
                (&space.axes[place], wide.point[place].abs_diff(narrow.point[place]));
            let share = (u64::from(span) << 32) / u64::from(axis.strictest());
            (!axis.is_ordered() || axis.term.is_none(), share)
        };
        let open = free
            .iter()
            .copied()
            .filter(|&axis| wide.point[axis] != narrow.point[axis] && !switched_off(axis));
        let Some(place) = open.max_by_key(unsettled) else {
            return Vec::new();
        };

        let axis = &space.axes[place];
        let (low, high) = oriented(axis, wide.point[place], narrow.point[place]);
        let ranges = if axis.is_ordered() {
            vec![(low, low.midpoint(high)), (low.midpoint(high) + 1, high)]
        } else {
            (low..=axis.highest()).map(|level| (level, level)).collect()
        };
        let halves = ranges.into_iter().map(|(low, high)| {
            let (widest, narrowest) = oriented(axis, low, high);
            (self.moved(&wide, place, widest), self.moved(&narrow, place, narrowest))
        });
        halves.collect()
    }

    /// Among equally good norms: without atoms that change nothing, then the narrowest window, then the loosest limit.
    fn break_ties(&mut self) -> Point {
        let axes = &self.space.axes;
        let mut point = self.best.1.clone();
        let tally = self.tally(&point);
        let same = |point: &Point, place: usize, level: u32| {
            let mut other = point.clone();
            other[place] = level;
            self.tally(&other) == tally
        };
        for (place, axis) in axes.iter().enumerate().rev() {
            let idle = if axis.term.is_none() { 1 } else { axis.lowest };
            let ends_window = axis.term.is_none() && axis.part == Part::Deadline;
            if point[place] != idle && !axis.inherited && !ends_window && same(&point, place, idle)
            {
                point[place] = idle;
            }
        }
        for (place, axis) in
            axes.iter().enumerate().sorted_by_key(|(_, axis)| axis.part == Part::Prohibition)
        {
            if axis.term.is_none() || !axis.is_ordered() || (point[place] == 0 && !axis.inherited) {
                continue;
            }
            let (mut good, mut limit) =
                (point[place], oriented(axis, axis.lowest, axis.highest()).1);
            while good != limit {
                let middle =
                    if good < limit { (good + limit).div_ceil(2) } else { (good + limit) / 2 };
                if same(&point, place, middle) {
                    good = middle;
                } else {
                    limit = if good < limit { middle - 1 } else { middle + 1 };
                }
            }
            point[place] = good;
        }
        point
    }

    fn moved(&mut self, corner: &Corner, axis: usize, level: u32) -> Corner {
        if corner.point[axis] == level {
            return corner.clone();
        }
        let mut point = corner.point.clone();
        point[axis] = level;
        self.corner(point)
    }

    /// Scores a point. Every corner is itself a set of norms, and may be the best so far.
    fn corner(&mut self, point: Point) -> Corner {
        self.scored += 1;
        let tally = self.tally(&point);
        if self.merit(tally) > self.best.0 {
            self.best = (self.merit(tally), point.clone());
        }
        Corner { point, tally }
    }

    fn tally(&self, point: &Point) -> Tally {
        self.sample.tally(
            self.space.masks(point).map(|[c, p, d]| self.sample.index.violators([&c, &p, &d])),
        )
    }

    fn merit(&self, tally: Tally) -> Merit {
        self.sample.merit(tally, self.space.norm_count())
    }
}

/// Turns a looser and a stricter level into a wider and a narrower one, or back.
fn oriented(axis: &Axis, a: u32, b: u32) -> (u32, u32) {
    if axis.part == Part::Deadline { (b, a) } else { (a, b) }
}
