//! The method `ddnr`: Data-Driven Norm Revision (Algorithm 5), and its selection step.

mod states;
mod synthesis;

use std::cmp::Reverse;

use itertools::{Itertools, izip};
use rand::RngExt;

pub use self::states::StateSets;
pub use self::synthesis::Candidates;
use super::index::{Bits, Mask, Merit, Sample, and, count_both};
use super::score::Tally;
use super::{Atom, Error, Formula, Norm, Random, Revision, Selection, Task, Traces};

/// One candidate for each part of a norm.
type Choice = [usize; 3];

/// Revises the norms of `tasks` together.
pub(super) fn revise(
    sample: &Sample,
    tasks: &[Task],
    selection: Selection,
    budget: u64,
    random: &mut Random,
) -> Result<Revision, Error> {
    let synthesised =
        tasks.iter().map(|task| Candidates::new(sample.index.traces, sample.traces(), task));
    let candidates: Vec<Candidates> = synthesised.try_collect()?;
    let mut draw = || {
        let draw = |own: &Candidates| {
            own.parts.each_ref().map(|formulas| random.random_range(0..formulas.len()))
        };
        candidates.iter().map(draw).collect_vec()
    };
    let mut selector = Selector::new(sample, &candidates, budget)?;
    let mut complete = true;
    match selection {
        Selection::Random => selector.best.1 = draw(),
        Selection::MonteCarlo(samples) => (0..samples).for_each(|_| selector.consider(draw())),
        Selection::Exhaustive if selector.distinct_candidates() <= budget => {
            complete = selector.try_all()
        }
        Selection::Exhaustive => {
            (0..budget).for_each(|_| selector.consider(draw()));
            complete = false;
        }
    }
    let norms = izip!(&candidates, &selector.best.1)
        .map(|(own, &choice)| without_repeats(own.norm(choice), sample.index.traces))
        .collect();
    Ok(Revision { norms, complete, scored: selector.scored })
}

/// `norm` without the constants in its prohibition that its condition has already settled.
fn without_repeats(mut norm: Norm, traces: &Traces) -> Norm {
    let conditions = &norm.condition.disjuncts;
    let is_settled = |atom: &Atom| {
        let column = traces.find(&atom.variable).map(|it| &traces.columns[it]);
        column.is_ok_and(|column| column.constant && column.unknown == 0)
            && !conditions.is_empty()
            && conditions.iter().all(|atoms| atoms.contains(atom))
    };
    if norm.prohibition.atoms().any(is_settled) {
        for atoms in &mut norm.prohibition.disjuncts {
            atoms.retain(|atom| !is_settled(atom));
        }
        // One disjunct may now imply another.
        norm.prohibition = norm.prohibition.or(&Formula::never());
    }
    norm
}

struct Selector<'a> {
    sample: &'a Sample<'a>,
    /// For each norm and part, where each candidate holds.
    masks: Vec<[Vec<Mask>; 3]>,
    best: (Merit, Vec<Choice>),
    scored: u64,
    budget: u64,
}

impl<'a> Selector<'a> {
    /// Starts from the original norms, which a revision has to beat.
    fn new(sample: &'a Sample<'a>, candidates: &[Candidates], budget: u64) -> Result<Self, Error> {
        let masks: Vec<_> = candidates.iter().map(|own| own.masks(sample.index)).try_collect()?;
        let original = vec![[0; 3]; masks.len()];
        let mut selector =
            Self { sample, masks, best: (Merit::default(), original), scored: 0, budget };
        selector.best.0 = selector.merit(&selector.best.1);
        Ok(selector)
    }

    fn violators(&self, norm: usize, [c, p, d]: Choice) -> Bits {
        let [conditions, prohibitions, deadlines] = &self.masks[norm];
        self.sample.index.violators([&conditions[c], &prohibitions[p], &deadlines[d]])
    }

    fn merit(&self, choices: &[Choice]) -> Merit {
        let violators =
            choices.iter().enumerate().map(|(norm, &choice)| self.violators(norm, choice));
        self.sample.merit(self.sample.tally(violators), choices.len())
    }

    fn consider(&mut self, choices: Vec<Choice>) {
        self.scored += 1;
        let merit = self.merit(&choices);
        if merit > self.best.0 {
            self.best = (merit, choices);
        }
    }

    /// A part's candidates that differ on these traces, in the order that breaks ties: narrowest norm first.
    fn distinct(&self, norm: usize) -> [Vec<usize>; 3] {
        [0, 1, 2].map(|part| {
            let masks = &self.masks[norm][part];
            let size = |&place: &usize| i64::from(count_both(&masks[place], &masks[place]));
            let distinct = (0..masks.len()).unique_by(|&place| &masks[place]);
            distinct
                .sorted_by_cached_key(|place| if part == 2 { -size(place) } else { size(place) })
                .collect()
        })
    }

    fn distinct_candidates(&self) -> u64 {
        let count =
            |norm| self.distinct(norm).iter().map(|places| places.len() as u64).product::<u64>();
        (0..self.masks.len()).map(count).max().unwrap_or(0)
    }

    /// Finds the best combination, and says whether the budget sufficed.
    fn try_all(&mut self) -> bool {
        let ranked = (0..self.masks.len()).map(|norm| self.rank(norm)).collect_vec();
        self.budget += self.scored;
        self.combine(&ranked, &mut Vec::new(), &self.sample.negative, 0)
    }

    /// One norm's candidates with their own tallies, best first, less those that cannot be part of a better set.
    fn rank(&mut self, norm: usize) -> Vec<(Choice, Tally)> {
        let [conditions, prohibitions, deadlines] = self.distinct(norm);
        let (sample, norms) = (self.sample, self.masks.len());
        let mut seen = rustc_hash::FxHashSet::default();
        let mut ranked = Vec::new();
        for (&c, &d) in conditions.iter().cartesian_product(&deadlines) {
            let [condition, _, deadline] = &self.masks[norm];
            let reach = sample.tally([sample.index.violators([
                &condition[c],
                &sample.index.always,
                &deadline[d],
            ])]);
            for &p in &prohibitions {
                if sample.merit(Tally { blamed: 0, ..reach }, norms) <= self.best.0 {
                    break;
                }
                self.scored += 1;
                let violators = self.violators(norm, [c, p, d]);
                let tally = Tally {
                    caught: count_both(&violators, &sample.negative),
                    blamed: count_both(&violators, &sample.positive),
                };
                let merit = sample.merit(tally, norms);
                if merit > self.best.0 && norms == 1 {
                    self.best = (merit, vec![[c, p, d]]);
                } else if merit > self.best.0
                    && seen.insert((tally.blamed, and(&violators, &sample.negative)))
                {
                    ranked.push(([c, p, d], tally));
                }
            }
        }
        ranked.sort_by_key(|&(_, tally)| Reverse(sample.merit(tally, norms)));
        ranked
    }

    /// Extends `chosen`, whose norms are all violated by the negative traces `caught`, with a candidate for each other
    /// norm. A further norm can only catch fewer and blame more, which rules most combinations out unseen.
    fn combine(
        &mut self,
        ranked: &[Vec<(Choice, Tally)>],
        chosen: &mut Vec<Choice>,
        caught: &[u64],
        blamed: u32,
    ) -> bool {
        let (norm, count) = (chosen.len(), count_both(caught, caught));
        let merit = |caught, blamed| self.sample.merit(Tally { caught, blamed }, ranked.len());
        if merit(count, blamed) <= self.best.0 {
            return true;
        }
        let Some(candidates) = ranked.get(norm) else {
            self.best = (merit(count, blamed), chosen.clone());
            return true;
        };
        for &(choice, own) in candidates {
            if merit(own.caught, own.blamed) <= self.best.0 {
                break;
            }
            if merit(own.caught.min(count), own.blamed + blamed) <= self.best.0 {
                continue;
            }
            self.scored += 1;
            chosen.push(choice);
            let caught = and(caught, &self.violators(norm, choice));
            if self.scored > self.budget
                || !self.combine(ranked, chosen, &caught, own.blamed + blamed)
            {
                return false;
            }
            chosen.pop();
        }
        true
    }
}
