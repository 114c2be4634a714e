//! What `cover` has learnt: constraints on any normative system, and the norms worth trying.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::synthesis::{CaseBase, Context, ContextSet, Grammar, Norm, Standstill};

/// Something that went wrong, as what would have kept it from happening: a prohibition in one
/// context in which an agent acted, or none in one in which an agent held back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Constraint {
    pub acted: SmallVec<[Context; 4]>,
    pub held_back: SmallVec<[Context; 4]>,
}

impl Constraint {
    pub fn new(
        acted: impl IntoIterator<Item = Context>,
        held_back: impl IntoIterator<Item = Context>,
    ) -> Self {
        let set = |mut contexts: SmallVec<[Context; 4]>| {
            contexts.sort_unstable();
            contexts.dedup();
            contexts
        };
        Self {
            acted: set(acted.into_iter().collect()),
            held_back: set(held_back.into_iter().collect()),
        }
    }

    /// Whether one of those who acted would now be told not to.
    pub fn is_stopped_by(&self, prohibited: &ContextSet) -> bool {
        self.acted.iter().any(|it| prohibited[it.index()])
    }

    /// Whether all who held back would do so again.
    pub fn is_set_up_by(&self, prohibited: &ContextSet) -> bool {
        self.held_back.iter().all(|it| prohibited[it.index()])
    }

    pub fn holds(&self, prohibited: &ContextSet) -> bool {
        self.is_stopped_by(prohibited) || !self.is_set_up_by(prohibited)
    }
}

#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// From conflicts, with or without an infringement.
    pub safety: Vec<Constraint>,
    /// From standstills.
    pub liveness: Vec<Constraint>,
    known: FxHashSet<Constraint>,
    cases_read: usize,
    /// How often each context has arisen.
    met: Vec<u32>,
    /// The contexts in which acting has led to a conflict.
    risky: ContextSet,
    /// How often a context that is not risky must arise before no norm may cover it.
    pub doubt: u32,
    /// Whether anything was learnt since this was last cleared.
    pub is_new: bool,
}

impl Evidence {
    pub fn make_room(&mut self, grammar: &Grammar) {
        self.met.resize(grammar.contexts().len(), 0);
        self.risky.grow(self.met.len());
    }

    pub fn meet(&mut self, context: Context) {
        let index = context.index();
        self.raise_count(index, self.met[index].saturating_add(1));
    }

    /// Takes the larger count, so that hearing of one rehearsal twice adds nothing.
    pub fn raise_count(&mut self, context: usize, count: u32) {
        let before = self.met[context];
        self.met[context] = before.max(count);
        self.is_new |= before < self.doubt && count >= self.doubt && !self.risky[context];
    }

    pub fn read_cases(&mut self, cases: &CaseBase) {
        for case in &cases.cases()[self.cases_read..] {
            let parties = case.conflict.parties().iter();
            let held_back = parties.filter(|act| !act.conduct.acted());
            let constraint =
                Constraint::new(case.conflict.actors(), held_back.map(|act| act.context));
            self.risky.extend(case.conflict.actors().map(Context::index));
            self.is_new = true;
            if self.known.insert(constraint.clone()) {
                self.safety.push(constraint);
            }
        }
        self.cases_read = cases.cases().len();
    }

    pub fn add_standstill(&mut self, Standstill { waiting, moves }: Standstill) {
        let constraint = Constraint::new(moves, waiting);
        if self.known.insert(constraint.clone()) {
            self.liveness.push(constraint);
            self.is_new = true;
        }
    }

    /// Forgets some standstills, and tells whether there were any such.
    pub fn forget_standstills(&mut self, which: impl Fn(&Constraint) -> bool) -> bool {
        let forgotten = self.liveness.extract_if(.., |it| which(it));
        forgotten.filter(|it| self.known.remove(it)).count() > 0
    }

    /// The contexts in which acting has so far done no harm, and which therefore stay free.
    pub fn harmless(&self) -> ContextSet {
        let mut set = ContextSet::with_capacity(self.met.len());
        set.extend((0..self.met.len()).filter(|&index| self.met[index] >= self.doubt));
        set.difference_with(&self.risky);
        set
    }

    /// Every norm that covers some risky context and no harmless one, with the contexts it covers.
    pub fn candidates(&self, grammar: &Grammar) -> Vec<(Norm, ContextSet)> {
        let harmless = self.harmless();
        let risky = grammar.contexts().filter(|it| self.risky[it.index()]);
        let mut open: Vec<Norm> = risky.map(|it| grammar.ground(it).clone()).collect();
        let (mut tried, mut candidates) = (FxHashSet::default(), Vec::new());
        while let Some(norm) = open.pop() {
            let contexts = grammar.extension([&norm]);
            if contexts.is_disjoint(&harmless) {
                open.extend(grammar.parents(&norm).filter(|it| tried.insert(it.clone())));
                candidates.push((norm, contexts));
            }
        }
        candidates
    }
}
