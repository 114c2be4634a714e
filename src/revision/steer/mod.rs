//! The reviser `steer`: enforce only what raises the objective in rehearsal.
//!
//! The most accurate norm marks the agents that have already missed the objective, and enforcing it need not help. So
//! candidates are proposed from the data and raced in private simulations on common seeds: all on a few traces, the
//! better ones on more. The winner is improved step by step, and then has to beat the norms in force on fresh seeds.

mod proposals;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use self::proposals::Proposer;
use super::{Error, Monitor, Norm, Request, Traces, Variables};
use crate::statistics::Moments;

/// Each heat of a race: the share of a full rehearsal that it runs, and how many candidates go on.
const HEATS: [(f64, usize); 2] = [(0.08, 14), (0.35, 4)];
/// Finalists are rehearsed in full this many times.
const FINAL_TRIALS: u64 = 2;
/// The winner and the norms in force are compared on this many more.
const CONFIRMING_TRIALS: u64 = 5;
/// Student's t at 1%, one-sided, for that many.
const CLEAR_GAIN: f64 = 3.75;
/// The winner is improved at most this many times.
const REFINEMENTS: usize = 5;
/// Positive shares this close are equal.
const TOLERANCE: f64 = 0.004;

/// From this positive share on, only norms near those in force are tried.
const NEAR_PERFECT: f64 = 0.99;

/// A private copy of a multi-agent system, in which norms can be tried.
///
/// Calls with the same `trial` meet the same agents. No trial may use the randomness of a run that is scored.
pub trait Rehearse {
    /// The share of `count` traces that are positive under `norms`.
    fn positive_share(&mut self, norms: &[Norm], trial: u64, count: usize) -> f64;

    /// `count` labelled traces under no norm.
    fn unregulated(&mut self, trial: u64, count: usize) -> Traces;
}

/// The settings of the reviser.
#[derive(Clone, Debug)]
pub struct Steer {
    /// What norms may speak of. Directions should be those that agents can obey.
    pub variables: Variables,
    /// How many traces a full rehearsal has.
    pub traces: usize,
}

/// What [`Steer`] decided.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The norms to enforce: those in force, unless others did clearly better.
    pub norms: Vec<Norm>,
    /// The positive share in rehearsal of the norms in force.
    pub before: f64,
    /// That of `norms`.
    pub after: f64,
    /// How many sets of norms were rehearsed.
    pub candidates: usize,
}

/// A set of norms in a race.
#[derive(Clone)]
struct Entry {
    norms: Vec<Norm>,
    share: f64,
    /// The share of unregulated states that would violate.
    burden: f64,
}

impl Steer {
    /// Decides what to enforce next, given the traces `observed` under the norms `in_force`.
    pub fn decide(
        &self,
        in_force: &[Norm],
        observed: &Traces,
        world: &mut impl Rehearse,
    ) -> Result<Decision, Error> {
        // Under a norm that causes a jam, the observed traces show nothing of what agents would do without it.
        let free = world.unregulated(0, self.traces.min(400));
        let proposer = Proposer::new(&free, self.variables.vocabulary(&free, None)?);
        let mut race =
            Race { steer: self, world, free: &free, entered: Vec::new(), finalists: Vec::new() };
        race.admit(vec![Vec::new(), in_force.to_vec()])?;

        let accurate = Request {
            variables: self.variables.clone(),
            budget: Some(5_000),
            ..Request::default()
        };
        let mut field = Vec::new();
        if race.leader().share < NEAR_PERFECT {
            field.extend(proposer.survey().into_iter().map(|norm| vec![norm]));
            field.push(accurate.revise(observed)?.norms);
        }
        field.extend(proposer.neighbours(in_force, &[]));
        // The best of each sort of norm may help the winner where it is weak.
        let sort = |norm: &Norm| (norm.condition.to_string(), limited(norm));
        let ranked = race.run(field)?.into_iter().flat_map(|entry| entry.norms);
        let extras = ranked.unique_by(sort).take(10).collect_vec();
        for _ in 0..REFINEMENTS {
            let leader = race.leader().norms.clone();
            race.run(proposer.neighbours(&leader, &extras))?;
            if race.leader().norms == leader {
                break;
            }
        }
        Ok(race.confirm(in_force))
    }
}

struct Race<'a, W> {
    steer: &'a Steer,
    world: &'a mut W,
    free: &'a Traces,
    /// Every set that has been tried, so that none is tried twice.
    entered: Vec<Vec<Norm>>,
    finalists: Vec<Entry>,
}

impl<W: Rehearse> Race<'_, W> {
    /// Races `field` through the heats and into the final. Returns its ranking in the first heat.
    fn run(&mut self, field: Vec<Vec<Norm>>) -> Result<Vec<Entry>, Error> {
        let mut entries = self.enter(field, false)?;
        let mut first_ranking = None;
        for (trial, (size, going_on)) in (1..).zip(HEATS) {
            let count = (size * self.steer.traces as f64).ceil() as usize;
            for entry in &mut entries {
                entry.share = self.world.positive_share(&entry.norms, trial, count);
            }
            // In a short heat many tie, and the lighter of those should go on.
            let standing = |entry: &Entry| entry.share - 0.01 * entry.burden;
            entries.sort_by(|a, b| standing(b).total_cmp(&standing(a)));
            first_ranking.get_or_insert_with(|| entries.clone());
            entries.truncate(going_on);
        }
        self.run_final(entries);
        Ok(first_ranking.unwrap_or_default())
    }

    /// Lets `field` straight into the final.
    fn admit(&mut self, field: Vec<Vec<Norm>>) -> Result<(), Error> {
        self.enter(field, true).map(|entries| self.run_final(entries))
    }

    /// The sets that are new and, unless the field `is_given`, do not repeat themselves.
    fn enter(&mut self, field: Vec<Vec<Norm>>, is_given: bool) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::new();
        for norms in field {
            if self.entered.contains(&norms) {
                continue;
            }
            let states = violating_states(self.free, &norms)?;
            if is_given || !has_repeat(&norms, &states) {
                self.entered.push(norms.clone());
                let violations: usize = states.iter().map(|own| own.count_ones(..)).sum();
                entries.push(Entry {
                    burden: violations as f64 / f64::from(self.free.starts[self.free.len()]),
                    share: 0.0,
                    norms,
                });
            }
        }
        Ok(entries)
    }

    fn run_final(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            let share = mean(&self.trials(&entry.norms, 10..10 + FINAL_TRIALS));
            self.finalists.push(Entry { share, ..entry });
        }
    }

    /// Of the finalists that equal the best, the least restrictive.
    fn leader(&self) -> &Entry {
        let best = self.finalists.iter().map(|entry| entry.share).fold(0.0, f64::max);
        // One standard error, where that is more than the tolerance.
        let noise = (best * (1.0 - best) / (FINAL_TRIALS as f64 * self.steer.traces as f64)).sqrt();
        let equals =
            self.finalists.iter().filter(|entry| entry.share >= best - noise.max(TOLERANCE));
        let lighter = |a: &&Entry, b: &&Entry| {
            a.norms.len().cmp(&b.norms.len()).then(a.burden.total_cmp(&b.burden))
        };
        equals.min_by(lighter).expect("the best equals itself")
    }

    /// The leader won a race on luck as well as merit, so it is measured afresh before it is believed.
    fn confirm(mut self, in_force: &[Norm]) -> Decision {
        let leader = self.leader().norms.clone();
        let trials = 20..20 + CONFIRMING_TRIALS;
        let old = self.trials(in_force, trials.clone());
        let new = if leader == in_force { old.clone() } else { self.trials(&leader, trials) };
        let gains: Moments = itertools::izip!(&new, &old).map(|(new, old)| new - old).collect();
        let (before, after) = (mean(&old), mean(&new));
        let noise = (CLEAR_GAIN * gains.standard_error()).max(TOLERANCE);
        let repeal =
            leader.iter().all(|norm| in_force.contains(norm)) && after >= before - TOLERANCE;
        let (norms, after) = if after - before > noise || repeal {
            (leader, after)
        } else {
            (in_force.to_vec(), before)
        };
        Decision { norms, before, after, candidates: self.entered.len() }
    }

    fn trials(&mut self, norms: &[Norm], trials: std::ops::Range<u64>) -> Vec<f64> {
        trials.map(|trial| self.world.positive_share(norms, trial, self.steer.traces)).collect()
    }
}

/// For each norm, the states that would violate it.
fn violating_states(free: &Traces, norms: &[Norm]) -> Result<Vec<FixedBitSet>, Error> {
    let of = |norm| {
        let norm = free.bind(norm)?;
        let mut states = FixedBitSet::with_capacity(free.starts[free.len()] as usize);
        for trace in 0..free.len() {
            let mut monitor = Monitor::default();
            let violates = |&state: &usize| monitor.step(&norm, |test| free.passes(state, test));
            states.extend(free.states(trace).filter(violates));
        }
        Ok(states)
    };
    norms.iter().map(of).collect()
}

/// Whether two norms limit the same variable in the same state. Where agents decide on each norm apart, saying a thing
/// twice raises obedience in rehearsal, but that is no way to write norms.
fn has_repeat(norms: &[Norm], states: &[FixedBitSet]) -> bool {
    let mut pairs = norms.iter().zip(states).array_combinations();
    pairs.any(|[(a, in_a), (b, in_b)]| limited(a) == limited(b) && !in_a.is_disjoint(in_b))
}

/// The variables of a norm's prohibition.
fn limited(norm: &Norm) -> String {
    norm.prohibition.atoms().map(|atom| &atom.variable).join(" ")
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
