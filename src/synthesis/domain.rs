//! All that synthesis knows of a world.

use smallvec::SmallVec;

use super::{Context, Norm};

/// A multi-agent system whose agents can be regulated.
pub trait Domain {
    /// What the agents did in the last tick, and what came of it.
    fn observe(&self) -> &Transition;

    /// Agents who are now waiting on each other, if the domain can tell.
    fn standstill(&self) -> Option<Standstill> {
        None
    }

    /// A model in which norms can be tried in private, if the domain has one.
    fn model(&self) -> Option<&dyn Rehearse> {
        None
    }
}

/// A model of a domain.
pub trait Rehearse {
    /// Tries a normative system. The same norms under the same settings give the same audit.
    fn audit(&self, norms: &[Norm]) -> Audit;
}

/// What came of trying a normative system in a model.
#[derive(Clone, Debug)]
pub struct Audit {
    /// Whether it works when everyone complies.
    pub finding: Finding,
    /// How often each context arose, by [index](Context::index).
    pub met: Vec<u32>,
    /// Each kind of conflict that arose, with or without an infringement.
    pub conflicts: Vec<Conflict>,
    /// The standstill that it led to, if any.
    pub standstill: Option<Standstill>,
    /// How much agents got done. More is better.
    pub throughput: f64,
}

/// The conclusion of an [`Audit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// No conflict and no standstill.
    Passed,
    /// A conflict or a standstill, which the audit holds.
    Failed,
    /// The system broke down under a load that no other norms would bear either.
    Overloaded,
}

/// Agents who, if they comply, will wait for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standstill {
    /// The contexts in which agents held back.
    pub waiting: Vec<Context>,
    /// The contexts of the actions that brought it about.
    pub moves: Vec<Context>,
}

/// The step from one state of the system to the next (section 4.5).
#[derive(Clone, Debug, Default)]
pub struct Transition {
    /// What each agent did, in any order.
    pub acts: Vec<Act>,
    /// The undesired states that arose, in an order that is the same in every replay.
    pub conflicts: Vec<Conflict>,
}

impl Domain for Transition {
    fn observe(&self) -> &Transition {
        self
    }
}

impl Transition {
    /// Empties it for the next tick, keeping its memory.
    pub fn clear(&mut self) {
        self.acts.clear();
        self.conflicts.clear();
    }
}

/// What one agent did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Act {
    /// What it perceived beforehand.
    pub context: Context,
    /// How it stood to the norms.
    pub conduct: Conduct,
    /// Whether it ended in a conflict, by its own fault or not.
    pub harmed: bool,
}

/// How an agent's choice stands to the norms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Conduct {
    /// No norm applied, and it acted.
    #[default]
    Free,
    /// A norm applied, and it held back.
    Fulfilled,
    /// A norm applied, and it acted all the same.
    Infringed,
}

impl Conduct {
    /// Whether the agent performed the action.
    pub fn acted(self) -> bool {
        self != Self::Fulfilled
    }
}

/// An undesired state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Conflict {
    parties: SmallVec<[Act; 4]>,
}

impl Conflict {
    /// A conflict between agents, each given by its context and conduct. Order does not matter.
    pub fn between(parties: impl IntoIterator<Item = (Context, Conduct)>) -> Self {
        let harmed = |(context, conduct)| Act { context, conduct, harmed: true };
        let mut parties: SmallVec<[Act; 4]> = parties.into_iter().map(harmed).collect();
        parties.sort_unstable();
        Self { parties }
    }

    /// The agents involved.
    pub fn parties(&self) -> &[Act] {
        &self.parties
    }

    /// The contexts of those who acted, and so may be blamed.
    pub fn actors(&self) -> impl Iterator<Item = Context> + Clone {
        self.parties.iter().filter(|act| act.conduct.acted()).map(|act| act.context)
    }

    /// Whether some party infringed a norm (section 5.1). Only the other conflicts show that
    /// norms are missing.
    pub fn is_regulated(&self) -> bool {
        self.parties.iter().any(|act| act.conduct == Conduct::Infringed)
    }
}
