//! Norm generation by unsupervised case-based reasoning (sections 3 and 4.5.1).

use rand::seq::IteratorRandom;
use rustc_hash::FxHashMap;

use super::{Conflict, Context, Grammar, Network, Norm, NormId, Status};

/// One kind of conflict, and what was done about it.
#[derive(Clone, Debug)]
pub struct Case {
    /// Who perceived what, and who acted.
    pub conflict: Conflict,
    /// The tick at which it first arose.
    pub first_seen: u64,
    /// How often it has arisen: 0 if only in a rehearsal.
    pub count: u64,
    /// The norm last made to prevent it.
    pub solution: Option<NormId>,
}

/// Every kind of conflict seen so far.
#[derive(Clone, Debug, Default)]
pub struct CaseBase {
    cases: Vec<Case>,
    index: FxHashMap<Conflict, usize>,
}

impl CaseBase {
    /// The cases, in the order in which they first arose.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The cases that `norm` answers: those in which it applies to somebody who acted.
    pub fn answered_by(
        &self,
        norm: &Norm,
        grammar: &Grammar,
    ) -> impl Iterator<Item = &Case> + use<'_> {
        let contexts = grammar.extension([norm]);
        self.cases.iter().filter(move |case| {
            let mut actors = case.conflict.actors();
            actors.any(|context| contexts.contains(context.index()))
        })
    }

    /// Notes a conflict that arose in the domain itself.
    pub(super) fn retain(&mut self, conflict: &Conflict, tick: u64) {
        let case = self.case(conflict, tick);
        if case.count == 0 {
            case.first_seen = tick;
        }
        case.count += 1;
    }

    /// Notes a conflict that arose in a model.
    pub(crate) fn retain_rehearsed(&mut self, conflict: &Conflict, tick: u64) {
        self.case(conflict, tick);
    }

    fn case(&mut self, conflict: &Conflict, tick: u64) -> &mut Case {
        let index = self.index.get(conflict).copied().unwrap_or_else(|| {
            self.index.insert(conflict.clone(), self.cases.len());
            self.cases.push(Case {
                conflict: conflict.clone(),
                first_seen: tick,
                count: 0,
                solution: None,
            });
            self.cases.len() - 1
        });
        &mut self.cases[index]
    }

    /// `generateNorm`: keeps the solution of the same case while it stands. Otherwise blames one
    /// of those who acted, at random, and adds the norm that `prohibit` makes of its context.
    pub(super) fn solve(
        &mut self,
        conflict: &Conflict,
        network: &mut Network,
        random: &mut impl rand::Rng,
        prohibit: impl Fn(&Grammar, Context) -> Norm,
    ) {
        let case = &mut self.cases[self.index[conflict]];
        // Agents hear of a norm a tick late, so a solved case can arise once more.
        let is_covered = |context| network.applying(context).next().is_some();
        let stands = |id: NormId| {
            network[id].status != Status::Discarded && conflict.actors().any(is_covered)
        };
        if case.solution.is_some_and(stands) {
            return;
        }
        if let Some(blamed) = conflict.actors().choose(random).filter(|&blamed| !is_covered(blamed))
        {
            case.solution = Some(network.add(&prohibit(network.grammar(), blamed)));
        }
    }
}
