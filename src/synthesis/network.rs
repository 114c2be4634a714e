//! The normative network (Definition 6) and its four operators (Table I).

use std::collections::VecDeque;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::score::Scoring;
use super::{Act, Conduct, Context, Grammar, Norm, Outcomes, Score};
use crate::param::Hold;

/// A norm that comes and goes for ever must not fill memory.
const HISTORY_LENGTH: usize = 32;

/// A norm's place in its network, in order of discovery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NormId(u32);

impl NormId {
    /// Its place among [`Network::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::fmt::Display for NormId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "n{}", self.0 + 1)
    }
}

/// δ of Definition 6, with the two ways of being inactive told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// Part of the normative system.
    Active,
    /// Inactive, because a parent stands for it.
    Generalised,
    /// Inactive, because it did badly or was not wanted.
    Discarded,
}

/// What an operator did to a norm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It was put in force.
    Added,
    /// It was taken out of force.
    Deactivated,
    /// It was put in force in place of its children.
    Generalises,
    /// It made way for this parent.
    GeneralisedInto(NormId),
    /// It made way for its children.
    Specialised,
    /// It came back in place of this parent.
    Replaces(NormId),
}

/// An explored norm.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its place in the network.
    pub id: NormId,
    /// The norm itself.
    pub norm: Norm,
    /// What the strategy has made of it.
    pub status: Status,
    /// What the user has made of it.
    pub hold: Option<Hold>,
    /// The norms it generalises (R_G).
    pub children: Vec<NormId>,
    /// How seldom obeying it ends in a conflict.
    pub effectiveness: Score,
    /// How often breaking it ends in a conflict.
    pub necessity: Score,
    /// Its latest changes, with their ticks, oldest first.
    pub history: VecDeque<(u64, Change)>,
    outcomes: Outcomes,
}

impl Node {
    /// Whether agents are told of it.
    pub fn in_force(&self) -> bool {
        self.hold.map_or(self.status == Status::Active, |hold| hold == Hold::Pinned)
    }

    /// How its fulfilments and infringements ended in this tick.
    pub fn outcomes(&self) -> Outcomes {
        self.outcomes
    }
}

/// Every norm explored so far, with the generalisations between them.
#[derive(Clone, Debug)]
pub struct Network {
    grammar: Arc<Grammar>,
    pub(super) scoring: Scoring,
    nodes: Vec<Node>,
    ids: FxHashMap<Norm, NormId>,
    /// The norms that apply, by context.
    applicable: Vec<Vec<NormId>>,
    tick: u64,
    evaluated: Vec<NormId>,
    changes: Vec<(NormId, Change)>,
}

impl Network {
    pub(super) fn new(grammar: Arc<Grammar>, scoring: Scoring) -> Self {
        Self {
            applicable: vec![Vec::new(); grammar.contexts().len()],
            grammar,
            scoring,
            nodes: Vec::new(),
            ids: FxHashMap::default(),
            tick: 0,
            evaluated: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// The language of its norms.
    pub fn grammar(&self) -> &Arc<Grammar> {
        &self.grammar
    }

    /// Every norm explored, in order of discovery.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Ω: the normative system.
    pub fn in_force(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.in_force())
    }

    /// The norms of Ω.
    pub fn system(&self) -> Vec<Norm> {
        self.in_force().map(|node| node.norm.clone()).collect()
    }

    /// The compactness of the normative system (Definition 5).
    pub fn predicates(&self) -> usize {
        self.in_force().map(|node| node.norm.predicates()).sum()
    }

    /// The node of a norm that has been explored.
    pub fn find(&self, norm: &Norm) -> Option<&Node> {
        self.ids.get(norm).map(|&id| &self[id])
    }

    /// The norms in force that apply in `context`.
    pub fn applying(&self, context: Context) -> impl Iterator<Item = &Node> {
        self.applicable[context.index()].iter().map(|&id| &self[id]).filter(|node| node.in_force())
    }

    /// The norms that were fulfilled or infringed in this tick, in force or not, in no fixed order.
    pub fn evaluated(&self) -> &[NormId] {
        &self.evaluated
    }

    /// What the operators did in this tick.
    pub fn changes(&self) -> &[(NormId, Change)] {
        &self.changes
    }

    /// The `add` operator. A norm that was discarded starts afresh.
    pub fn add(&mut self, norm: &Norm) -> NormId {
        let id = self.explore(norm);
        let node = &mut self.nodes[id.index()];
        if node.status == Status::Discarded {
            node.effectiveness = Score::new(self.scoring.initial_score);
            node.necessity = Score::new(self.scoring.initial_score);
        }
        self.set(id, Status::Active, Change::Added);
        id
    }

    /// The `deactivate` operator.
    pub fn deactivate(&mut self, id: NormId) {
        self.set(id, Status::Discarded, Change::Deactivated);
    }

    /// The `generalise` operator.
    pub fn generalise(&mut self, parent: &Norm, children: &[NormId]) -> NormId {
        let id = self.explore(parent);
        self.set(id, Status::Active, Change::Generalises);
        for &child in children {
            self.set(child, Status::Generalised, Change::GeneralisedInto(id));
            if !self[id].children.contains(&child) {
                self.nodes[id.index()].children.push(child);
            }
        }
        id
    }

    /// The `specialise` operator.
    pub fn specialise(&mut self, parent: NormId) {
        self.set(parent, Status::Discarded, Change::Specialised);
        for child in self[parent].children.clone() {
            self.set(child, Status::Active, Change::Replaces(parent));
        }
    }

    /// Replaces the user's holds. A norm that enters by being pinned is active once let go.
    pub(super) fn hold(&mut self, pinned: &[Norm], off: &[Norm]) {
        self.nodes.iter_mut().for_each(|node| node.hold = None);
        for norm in pinned {
            let id = self.find(norm).map(|node| node.id).unwrap_or_else(|| self.add(norm));
            self.nodes[id.index()].hold = Some(Hold::Pinned);
        }
        for norm in off {
            let id = self.explore(norm);
            self.nodes[id.index()].hold = Some(Hold::Off);
        }
    }

    /// Begins a tick by scoring every norm that applied to an act (Algorithm 4). Inactive norms
    /// are scored too, so that a specialisation knows which children are at fault.
    pub(super) fn evaluate(&mut self, acts: &[Act]) {
        self.tick += 1;
        self.changes.clear();
        for id in self.evaluated.drain(..) {
            self.nodes[id.index()].outcomes = Outcomes::default();
        }
        for act in acts.iter().filter(|act| act.conduct != Conduct::Free) {
            for &id in &self.applicable[act.context.index()] {
                let outcomes = &mut self.nodes[id.index()].outcomes;
                if *outcomes == Outcomes::default() {
                    self.evaluated.push(id);
                }
                outcomes.count(act);
            }
        }
        for id in &self.evaluated {
            let node = &mut self.nodes[id.index()];
            if let Some(reward) = node.outcomes.effectiveness_reward(&self.scoring) {
                node.effectiveness.learn(reward, &self.scoring);
            }
            if let Some(reward) = node.outcomes.necessity_reward(&self.scoring) {
                node.necessity.learn(reward, &self.scoring);
            }
        }
    }

    fn explore(&mut self, norm: &Norm) -> NormId {
        if let Some(&id) = self.ids.get(norm) {
            return id;
        }
        let id = NormId(self.nodes.len() as u32);
        for context in self.grammar.extension([norm]).ones() {
            self.applicable[context].push(id);
        }
        self.ids.insert(norm.clone(), id);
        self.nodes.push(Node {
            id,
            norm: norm.clone(),
            status: Status::Discarded,
            hold: None,
            children: Vec::new(),
            effectiveness: Score::new(self.scoring.initial_score),
            necessity: Score::new(self.scoring.initial_score),
            history: VecDeque::new(),
            outcomes: Outcomes::default(),
        });
        id
    }

    fn set(&mut self, id: NormId, status: Status, change: Change) {
        let node = &mut self.nodes[id.index()];
        if std::mem::replace(&mut node.status, status) != status {
            if node.history.len() == HISTORY_LENGTH {
                node.history.pop_front();
            }
            node.history.push_back((self.tick, change));
            self.changes.push((id, change));
        }
    }

    #[cfg(test)]
    pub(super) fn node_mut(&mut self, id: NormId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Index<NormId> for Network {
    type Output = Node;

    fn index(&self, id: NormId) -> &Node {
        &self.nodes[id.index()]
    }
}
