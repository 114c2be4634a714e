//! Branch and bound for the cheapest sets of norms that meet all constraints.
//!
//! A further norm can only prohibit more, so the one way to mend a broken constraint is to add a
//! norm that stops one of those who acted. Branching on those norms reaches every cheapest set.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::evidence::Constraint;
use crate::synthesis::ContextSet;

/// How many equally cheap sets are kept.
const MAX_TIES: usize = 8;

/// A norm as the search sees it.
pub(super) struct Candidate {
    pub contexts: ContextSet,
    pub cost: usize,
}

/// The cheapest sets of `candidates`, by index, that meet `constraints` together with the `fixed`
/// prohibitions and cost at most `limit`. After `steps` steps, the cheapest found so far.
///
/// A constraint that `fixed` breaks and no candidate mends is left out.
pub(super) fn cheapest(
    candidates: &[Candidate],
    constraints: &[&Constraint],
    fixed: &ContextSet,
    limit: usize,
    steps: u64,
) -> Vec<Vec<usize>> {
    let mut covering = vec![Vec::new(); fixed.len()];
    for (index, candidate) in candidates.iter().enumerate() {
        for context in candidate.contexts.ones() {
            covering[context].push(index);
        }
    }
    let with_remedies = |&constraint: &&'_ Constraint| {
        let lists = constraint.acted.iter().map(|it| &covering[it.index()]);
        lists.kmerge().dedup().copied().collect_vec()
    };
    let (constraints, remedies): (Vec<&Constraint>, Vec<Vec<usize>>) = constraints
        .iter()
        .filter(|constraint| !constraint.is_stopped_by(fixed))
        .map(|constraint| (*constraint, with_remedies(constraint)))
        .filter(|(constraint, remedies)| !remedies.is_empty() || constraint.holds(fixed))
        .sorted_by_key(|(_, remedies)| remedies.len())
        .unzip();
    let mut mends = vec![FixedBitSet::with_capacity(constraints.len()); candidates.len()];
    for (constraint, remedies) in remedies.iter().enumerate() {
        remedies.iter().for_each(|&it| mends[it].insert(constraint));
    }

    let mut open = FixedBitSet::with_capacity(constraints.len());
    open.insert_range(..);
    let mut search = Search {
        candidates,
        constraints,
        remedies,
        mends,
        fixed,
        chosen: Vec::new(),
        barred: FixedBitSet::with_capacity(candidates.len()),
        best: Vec::new(),
        limit,
        steps,
    };
    search.extend(fixed, &open, 0);
    search.best
}

struct Search<'a> {
    candidates: &'a [Candidate],
    /// Those with the fewest remedies first.
    constraints: Vec<&'a Constraint>,
    /// The candidates that mend each constraint.
    remedies: Vec<Vec<usize>>,
    /// The constraints that each candidate mends.
    mends: Vec<FixedBitSet>,
    fixed: &'a ContextSet,
    chosen: Vec<usize>,
    /// Candidates whose sets an earlier branch has been through.
    barred: FixedBitSet,
    best: Vec<Vec<usize>>,
    /// The cost of those in `best`, or the most that one may cost.
    limit: usize,
    steps: u64,
}

impl Search<'_> {
    /// `open` holds the constraints that no chosen norm mends.
    fn extend(&mut self, prohibited: &ContextSet, open: &FixedBitSet, cost: usize) {
        self.steps = self.steps.saturating_sub(1);
        let mut broken = FixedBitSet::with_capacity(open.len());
        broken.extend(open.ones().filter(|&it| self.constraints[it].is_set_up_by(prohibited)));
        let Some(tightest) = broken.minimum() else {
            return self.record();
        };
        let Some(floor) = self.least_further_cost(&broken) else {
            return;
        };

        // The greedy choice first, so that a search cut short still ends on a good set.
        let worth = |it: usize| {
            (self.mends[it].intersection_count(&broken) << 8) / self.candidates[it].cost.max(1)
        };
        let remedies = self.remedies[tightest].iter().copied();
        let remedies = remedies
            .filter(|&it| !self.barred[it] && self.can_afford(cost + floor))
            .sorted_by_cached_key(|&it| Reverse(worth(it)))
            .collect_vec();
        for &remedy in &remedies {
            let Candidate { contexts, cost: price } = &self.candidates[remedy];
            self.barred.insert(remedy);
            if self.steps > 0 && self.can_afford(cost + floor.max(*price)) {
                let mut open = open.clone();
                open.difference_with(&self.mends[remedy]);
                self.chosen.push(remedy);
                self.extend(&(prohibited | contexts), &open, cost + price);
                self.chosen.pop();
            }
        }
        remedies.iter().for_each(|&it| self.barred.remove(it));
    }

    fn can_afford(&self, cost: usize) -> bool {
        cost < self.limit || (cost == self.limit && self.best.len() < MAX_TIES)
    }

    /// Constraints that share no remedy need a norm each. `None` if one has no remedy left.
    fn least_further_cost(&self, broken: &FixedBitSet) -> Option<usize> {
        let (mut apart, mut total) = (broken.clone(), 0);
        while let Some(constraint) = apart.minimum() {
            let remedies = self.remedies[constraint].iter();
            total += remedies
                .filter(|&&it| !self.barred[it])
                .inspect(|&&it| apart.difference_with(&self.mends[it]))
                .map(|&it| self.candidates[it].cost)
                .min()?;
        }
        Some(total)
    }

    /// Keeps the chosen set, less any norm that later choices made needless.
    fn record(&mut self) {
        let mut set = self.chosen.clone();
        for &needless in &self.chosen {
            let mut prohibited = self.fixed.clone();
            for &other in set.iter().filter(|&&it| it != needless) {
                prohibited |= &self.candidates[other].contexts;
            }
            if self.constraints.iter().all(|it| it.holds(&prohibited)) {
                set.retain(|&it| it != needless);
            }
        }
        set.sort_unstable();
        let cost = set.iter().map(|&it| self.candidates[it].cost).sum();
        if cost < self.limit {
            self.limit = cost;
            self.best.clear();
        }
        if self.can_afford(cost) && !self.best.contains(&set) {
            self.best.push(set);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::synthesis::{Grammar, Norm, Taxonomy, Term};

    const CONTEXTS: usize = 7;

    fn set(members: &[usize]) -> ContextSet {
        let mut set = ContextSet::with_capacity(CONTEXTS);
        set.extend(members.iter().copied());
        set
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_search_finds_what_trying_every_set_finds(
            candidates in vec((vec(0..CONTEXTS, 1..4), 1..4_usize), 1..9),
            constraints in vec((vec(0..CONTEXTS, 0..3), vec(0..CONTEXTS, 0..3)), 1..9),
        ) {
            let mut taxonomy = Taxonomy::default();
            let terms = (0..CONTEXTS).map(|_| Norm::from_iter([taxonomy.add("", Term::ANYTHING)])).collect_vec();
            let contexts = Grammar::new(&["slot"], "act", taxonomy, terms).contexts().collect_vec();
            let candidates = candidates.iter().map(|(members, cost)| Candidate { contexts: set(members), cost: *cost }).collect_vec();
            let union = |chosen: &[usize]| chosen.iter().fold(set(&[]), |all, &it| &all | &candidates[it].contexts);
            let everything = union(&(0..candidates.len()).collect_vec());
            let constraints = constraints
                .iter()
                .map(|(acted, held)| Constraint::new(acted.iter().map(|&it| contexts[it]), held.iter().map(|&it| contexts[it])))
                .filter(|it| !it.held_back.is_empty() || it.is_stopped_by(&everything))
                .collect_vec();
            let works = |chosen: &Vec<usize>| constraints.iter().all(|it| it.holds(&union(chosen)));
            let cost = |chosen: &Vec<usize>| chosen.iter().map(|&it| candidates[it].cost).sum::<usize>();

            let found = cheapest(&candidates, &constraints.iter().collect_vec(), &set(&[]), usize::MAX, u64::MAX);
            let all = (0..candidates.len()).powerset().filter(works).min_set_by_key(cost);
            prop_assert_eq!(found.len(), all.len().min(MAX_TIES));
            prop_assert!(found.iter().all(|it| all.contains(it)));
        }
    }
}
