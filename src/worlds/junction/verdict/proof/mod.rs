//! Breadth-first search of every state that a four-way junction can reach if everyone obeys.
//!
//! Arrivals, turns and stalls are left open. A deadlock is a state with cars of which none may go.
//! Routes have no loops, so without one all traffic clears once no more arrives. Nothing is claimed
//! about how long a car waits while others keep coming.

#[cfg(test)]
mod tests;
mod trace;

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::Verdict;
use super::quarter::{Corner, Quarter, Ring, Rules, Situation, goes};
use crate::synthesis::ContextSet;
use crate::worlds::junction::{Heading, Map, Stretch, Tile, Vocabulary};

const N: usize = Quarter::COUNT;

/// A map that the proof covers: two straight two-way roads, each with one cell between its lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FourWay {
    keeps_left: bool,
    /// The cells from each entry to the junction, by heading.
    arms: [u64; 4],
}

impl FourWay {
    pub fn of(map: &Map) -> Option<Self> {
        let entries = map.entries.iter().map(|&id| &map.stretches[id]);
        let entries: [&Stretch; 4] = entries.collect_array()?;
        let size = map.drawing.size();
        let runs_straight = |stretch: &Stretch| {
            stretch.next.is_none_or(|next| map.stretches[next].heading == stretch.heading)
        };
        let crossings = map.drawing.road().filter(|it| it.1 == Tile::Crossing);
        let is_cross = entries.map(|it| it.heading) == Heading::ALL
            && map.stretches.len() == 2 * (size.x + size.y) as usize
            && crossings.count() == 4
            && map.stretches.iter().all(runs_straight);
        let [north, east, south, west] = entries.map(|it| it.point);
        let keeps_left = match (north.x - south.x, west.y - east.y) {
            (2, 2) if is_cross => false,
            (-2, -2) if is_cross => true,
            _ => return None,
        };
        let (low, high) = (east.y.min(west.y), east.y.max(west.y));
        let (near, far) = (north.x.min(south.x), north.x.max(south.x));
        let arms = [low, near, size.y - 1 - high, size.x - 1 - far].map(|cells| cells as u64);
        // A car that entered right at the approach would not have looked first.
        arms.iter().all(|&cells| cells > 1).then_some(Self { keeps_left, arms })
    }

    /// The heading of the approach of each quarter, in the order in which the ring passes them.
    fn headings(self) -> [Heading; 4] {
        let headings = [Heading::North, Heading::West, Heading::South, Heading::East];
        headings.map(|it| if self.keeps_left { it.mirrored() } else { it })
    }

    pub fn prove(
        self,
        vocabulary: &Vocabulary,
        prohibited: &ContextSet,
        exits_may_stall: bool,
    ) -> Verdict {
        let rules = Rules { vocabulary, prohibited, keeps_left: self.keeps_left, exits_may_stall };
        let table = Table::new(&rules);
        // One word holds the last quarter of all states that share the first three.
        let mut visited = vec![0_u64; N * N * N];
        visited[0] = 1;
        let mut layers = vec![vec![State::default()]];
        while let Some(layer) = layers.last().filter(|layer| !layer.is_empty()) {
            let (mut next, mut failing) = (Vec::new(), Vec::new());
            for &state in layer {
                let steps = table.steps(state);
                let is_locked = state != State::default() && steps.iter().all(|it| it.is_still);
                if is_locked || steps.iter().any(|step| step.may_collide) {
                    failing.push((!is_locked, state));
                }
                for a in members(steps[0].successors) {
                    for b in members(steps[1].successors) {
                        for c in members(steps[2].successors) {
                            let seen = &mut visited[(a * N + b) * N + c];
                            let new = members(steps[3].successors & !*seen);
                            *seen |= steps[3].successors;
                            new.for_each(|d| next.push(State([a, b, c, d].map(|it| it as u8))));
                        }
                    }
                }
            }
            // A deadlock is there already, and a collision a tick later.
            let failure = failing.into_iter().min_by_key(|&(later, state)| (later, state.cars()));
            if let Some((collides, last)) = failure {
                let path = table.path_to(last, &layers);
                return Verdict::Fails(Arc::new(trace::counterexample(
                    self, &rules, &path, collides,
                )));
            }
            layers.push(next);
        }
        let states = layers.iter().map(|layer| layer.len() as u64).sum();
        Verdict::Proved { states }
    }
}

/// The sixteen cells of the junction, as the index of each quarter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct State([u8; 4]);

impl State {
    fn quarter(self, place: usize) -> Quarter {
        Quarter::from_index(self.0[place % 4].into())
    }

    fn situation(self, place: usize) -> Situation {
        Situation {
            previous_corner: self.quarter(place + 3).corner,
            quarter: self.quarter(place),
            next_ring_is_taken: self.quarter(place + 1).ring != Ring::Empty,
        }
    }

    fn cars(self) -> usize {
        (0..4).map(|place| self.quarter(place).cars()).sum()
    }
}

/// All that can come of one situation.
#[derive(Clone, Copy)]
struct Step {
    /// A bit for each quarter that may follow.
    successors: u64,
    may_collide: bool,
    /// Whether none of its cars may go.
    is_still: bool,
}

/// The step of every situation. Quarters choose apart, so a state's successors are a product.
struct Table(Vec<Step>);

impl Table {
    fn new(rules: &Rules) -> Self {
        let situations = iproduct!(0..N, Corner::ALL, [false, true]);
        let steps = situations.map(|(index, previous_corner, next_ring_is_taken)| {
            let quarter = Quarter::from_index(index);
            let at = Situation { previous_corner, quarter, next_ring_is_taken };
            let moves = rules.moves(at);
            let mut step = Step {
                successors: 0,
                may_collide: false,
                is_still: !quarter.exit
                    && ![moves.ring, moves.approach, moves.corner].into_iter().any(goes),
            };
            for choice in rules.choices(quarter) {
                match rules.advance(at, choice) {
                    Ok(next) => step.successors |= 1 << next.index(),
                    Err(_) => step.may_collide = true,
                }
            }
            step
        });
        Self(steps.collect())
    }

    fn steps(&self, state: State) -> [Step; 4] {
        std::array::from_fn(|place| {
            let at = state.situation(place);
            let index = usize::from(state.0[place]) * 4 + at.previous_corner as usize;
            self.0[index * 2 + usize::from(at.next_ring_is_taken)]
        })
    }

    fn leads_to(&self, from: State, to: State) -> bool {
        let mut quarters = self.steps(from).into_iter().zip(to.0);
        quarters.all(|(step, index)| step.successors >> index & 1 == 1)
    }

    /// A way from the empty junction to `last`, which is in the last layer, with few cars.
    fn path_to(&self, last: State, layers: &[Vec<State>]) -> Vec<State> {
        let mut path = vec![last];
        for layer in layers.iter().rev().skip(1) {
            let before = layer.iter().filter(|&&it| self.leads_to(it, path[0]));
            let before = before.min_by_key(|state| state.cars());
            path.insert(0, *before.expect("each state was reached from the layer before"));
        }
        path
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
