//! The method `exact`: the best norms made of single conjunctions, then further disjuncts where they pay.

mod search;
mod space;

use itertools::{Itertools, izip};

use self::search::Search;
use self::space::{Change, Space};
use super::index::Sample;
use super::score::Paired;
use super::vocabulary::Term;
use super::{Error, Kind, Norm, Part, Random, Revision, Task};

/// A disjunct is added if it leads on held-out traces by this many standard errors.
const CLEAR_LEAD: f64 = 2.0;
const MAX_ADDED_DISJUNCTS: usize = 4;

/// Revises the norms of `tasks` together.
pub(super) fn revise(
    sample: &Sample,
    tasks: &[Task],
    budget: u64,
    random: &mut Random,
) -> Result<Revision, Error> {
    let mut space = Space::new(sample.index);
    for task in tasks {
        space.add(
            &task.norm,
            &task.vocabulary,
            Part::ALL.map(|part| Change::of(task.kind, part)),
        )?;
    }
    let mut revision = search(&space, sample, budget);
    let originals = tasks.iter().map(|task| task.norm.clone()).collect_vec();
    if !revision.complete && sample.merit_of(&originals)? > sample.merit_of(&revision.norms)? {
        revision.norms = originals;
    }
    for _ in 0..MAX_ADDED_DISJUNCTS {
        match add_disjunct(sample, tasks, &revision.norms, budget / 20, random)? {
            Some(norms) => revision.norms = norms,
            None => break,
        }
    }
    for (norm, task) in izip!(&mut revision.norms, tasks) {
        // Of all the ways to prohibit nothing, one says so.
        let idle = sample.tally([sample.index.violators_of(norm)?]) == Default::default();
        if idle && task.kind != Kind::Strengthen {
            *norm = Norm::vacuous();
        }
    }
    Ok(revision)
}

/// The best norm that prohibits a conjunction of these terms always and for ever.
pub(super) fn best_rule(sample: &Sample, terms: Vec<Term>, budget: u64) -> Result<Norm, Error> {
    let mut space = Space::new(sample.index);
    space.add(
        &Norm::vacuous(),
        &[Vec::new(), terms, Vec::new()],
        [Change::Keep, Change::Replace, Change::Keep],
    )?;
    let mut found = search(&space, sample, budget).norms;
    Ok(if sample.merit_of(&found)? > sample.merit_of(&[])? {
        found.remove(0)
    } else {
        Norm::vacuous()
    })
}

fn search(space: &Space, sample: &Sample, budget: u64) -> Revision {
    let mut search = Search::new(space, sample);
    let (point, complete) = search.run(budget);
    Revision { norms: space.norms(&point), complete, scored: search.scored }
}

/// `norms` with one more disjunct, if one that is learnt from two thirds of the traces helps on the other third.
fn add_disjunct(
    sample: &Sample,
    tasks: &[Task],
    norms: &[Norm],
    budget: u64,
    random: &mut Random,
) -> Result<Option<Vec<Norm>>, Error> {
    let (learning, held_out) = sample.folds(3, random).next().expect("there are three folds");
    let before = held_out.credits(norms)?;
    let mut best = None;
    for (extended, part) in (0..tasks.len()).cartesian_product(Part::ALL) {
        if Change::of(tasks[extended].kind, part) == Change::Tighten {
            continue;
        }
        let mut space = Space::new(sample.index);
        for (place, (norm, task)) in izip!(norms, tasks).enumerate() {
            let change = |it| {
                if (place, it) == (extended, part) { Change::Extend } else { Change::Keep }
            };
            space.add(norm, &task.vocabulary, Part::ALL.map(change))?;
        }
        let mut paired = Paired::default();
        let after = held_out.credits(&search(&space, &learning, budget).norms)?;
        izip!(after, &before).for_each(|(after, before)| paired.add(after.1 - before.1));
        if paired.lead() > best.as_ref().map_or(CLEAR_LEAD, |(lead, _)| *lead) {
            best = Some((paired.lead(), space));
        }
    }
    Ok(best.map(|(_, space)| search(&space, sample, budget).norms).filter(|longer| longer != norms))
}
