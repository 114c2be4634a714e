//! Runs proofs and rehearsals, and remembers what came of them.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;

use super::proof::FourWay;
use super::rehearsal::{Rehearsal, Stage};
use super::{Failure, Verdict};
use crate::param::{Parameters, Settings};
use crate::sim::Activity;
use crate::synthesis::{Audit, ContextSet, Finding, Norm, Rehearse};
use crate::worlds::junction::{Fleet, Layout, Map, Traffic, Vocabulary};

/// A memo starts afresh once it holds this many results.
const MEMO_CAPACITY: usize = 4096;

/// Results by map and prohibited contexts, shared by all runs of one [`Junction`](super::super::Junction).
#[derive(Default)]
pub(in crate::worlds::junction) struct Memory {
    proofs: Memo<(FourWay, ContextSet, bool), Verdict>,
    rehearsals: Memo<(Arc<str>, ContextSet, [u64; 4]), Arc<Rehearsal>>,
}

struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// Threads that want the same result wait for the first; others are not held up.
    fn get_or(&self, key: K, work: impl FnOnce() -> V) -> V {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if slots.len() >= MEMO_CAPACITY {
                slots.clear();
            }
            slots.entry(key).or_default().clone()
        };
        slot.get_or_init(work).clone()
    }
}

/// Judges normative systems for one map.
#[derive(Resource)]
pub struct Examiner {
    settings: Settings,
    /// The layout as text, to tell one map's results from another's.
    layout: Arc<str>,
    four_way: Option<FourWay>,
    /// The shortest and the longest that one rehearsal may last on this map.
    ticks: (u64, u64),
    vocabulary: Vocabulary,
    memory: Arc<Memory>,
    activity: Activity,
}

impl Examiner {
    pub(in crate::worlds::junction) fn new(
        settings: &Settings,
        (map, fleet, vocabulary): (&Map, &Fleet, &Vocabulary),
        memory: Arc<Memory>,
        activity: Activity,
    ) -> Self {
        let is_plain = fleet.iter().len() == 1 && fleet.all_stop();
        Self {
            settings: settings.clone(),
            layout: format!("{:?}", Layout::read(settings)).into(),
            four_way: FourWay::of(map).filter(|_| is_plain),
            // Cars must have time to reach a junction, and a large map meets in few ticks what a small one meets in many.
            ticks: (
                4 * map.longest_approach() as u64,
                (3_000_000 / map.cells.len() as u64).max(400),
            ),
            vocabulary: vocabulary.clone(),
            memory,
            activity,
        }
    }

    /// What comes of `norms` if everyone obeys them.
    pub fn verdict(&self, norms: &[Norm], traffic: &Traffic) -> Verdict {
        self.prove(norms, true).unwrap_or_else(|| self.test(norms, traffic))
    }

    /// The verdict of exhaustive search, if this map allows one.
    pub fn prove(&self, norms: &[Norm], exits_may_stall: bool) -> Option<Verdict> {
        let four_way = self.four_way?;
        let prohibited = self.vocabulary.grammar().extension(norms);
        let key = (four_way, prohibited.clone(), exits_may_stall);
        Some(self.memory.proofs.get_or(key, || {
            let search = || four_way.prove(&self.vocabulary, &prohibited, exits_may_stall);
            self.activity.during("Proving the norms", search)
        }))
    }

    /// Cars out a tick at the scene's demand if everyone obeys, in traffic that no audit has met.
    /// `None` if that traffic goes wrong.
    pub fn throughput(&self, norms: &[Norm], traffic: &Traffic) -> Option<f64> {
        let rehearsal = self.rehearse(norms, Stage::held_out(traffic));
        rehearsal.counterexample.is_none().then_some(rehearsal.throughput)
    }

    pub(in crate::worlds::junction) fn auditor<'a>(&'a self, traffic: &'a Traffic) -> Auditor<'a> {
        Auditor { examiner: self, traffic }
    }

    /// The verdict of rehearsals. Enough traffic locks any grid, so gridlock counts only at the
    /// scene's own demand.
    fn test(&self, norms: &[Norm], traffic: &Traffic) -> Verdict {
        let mut ticks = 0;
        for stage in [Stage::HEAVY, Stage::LIGHT, Stage::as_in(traffic)] {
            let rehearsal = self.rehearse(norms, stage);
            let counts = |failure: &Failure| {
                !matches!(failure, Failure::Gridlock) || stage == Stage::as_in(traffic)
            };
            match &rehearsal.counterexample {
                Some(it) if counts(&it.failure) => return Verdict::Fails(it.clone()),
                _ => ticks += rehearsal.ticks,
            }
        }
        Verdict::Tested { ticks }
    }

    fn rehearse(&self, norms: &[Norm], stage: Stage) -> Arc<Rehearsal> {
        let grammar = self.vocabulary.grammar();
        let key = (self.layout.clone(), grammar.extension(norms), stage.key());
        self.memory.rehearsals.get_or(key, || {
            let run = || stage.run(&self.settings, &grammar.write_all(norms), self.ticks);
            Arc::new(self.activity.during("Rehearsing the norms", run))
        })
    }
}

/// The junction's model, as a strategy may use it.
pub(in crate::worlds::junction) struct Auditor<'a> {
    examiner: &'a Examiner,
    traffic: &'a Traffic,
}

impl Rehearse for Auditor<'_> {
    fn audit(&self, norms: &[Norm]) -> Audit {
        let Self { examiner, traffic } = *self;
        let verdict = examiner.verdict(norms, traffic);
        // Infringers show which contexts are risky, even those that the norms already cover.
        let Rehearsal { met, conflicts, .. } = &*examiner.rehearse(norms, Stage::UNRULY);
        let mut audit = Audit {
            finding: Finding::Failed,
            met: met.clone(),
            conflicts: conflicts.clone(),
            standstill: None,
            throughput: 0.0,
        };
        match verdict.counterexample().map(|it| it.failure.clone()) {
            Some(Failure::Collision(conflict)) => audit.conflicts.push(conflict),
            Some(Failure::Deadlock(standstill)) => audit.standstill = Some(standstill),
            Some(Failure::Gridlock) => audit.finding = Finding::Overloaded,
            None => {
                audit.finding = Finding::Passed;
                audit.throughput = examiner.rehearse(norms, Stage::as_in(traffic)).throughput;
            }
        }
        audit
    }
}
