//! BASE (Algorithm 1), the strategy that IRON improves on.
//!
//! The paper gives its outline but not its constants. Those here are ours: of the thresholds
//! 0.01 to 0.4 and windows 50 to 1,000 that were tried, no pair makes it converge more often.

use std::collections::VecDeque;

use super::{Context, Grammar, Norm, Outcomes, Step, Strategy, StrategyKind, Taxonomy, Term};
use crate::param::{Param, Parameters, Settings};

pub(super) const KIND: StrategyKind = StrategyKind {
    name: "base",
    parameters: Constants::declare,
    create: || Box::<Base>::default(),
};

crate::parameters! {
    /// The constants of Algorithm 1.
    pub struct Constants in "BASE" {
        /// A norm is dropped if less than this share of its latest evaluations is positive.
        utility_threshold: f64 = 0.01, Param::number(0.0, 1.0).live();
        /// How many evaluations that share is taken over. No norm is dropped on fewer.
        utility_window: usize = 1_000, Param::whole(1, 10_000).unit("evaluations").live();
    }
}

#[derive(Clone, Default)]
struct Base {
    constants: Constants,
    /// By norm.
    utilities: Vec<Utility>,
}

impl Strategy for Base {
    fn configure(&mut self, settings: &Settings) {
        self.constants = Constants::read(settings);
    }

    fn update(&mut self, step: &mut Step) {
        step.generate_norms(general_norm);
        let network = &mut *step.network;
        self.utilities.resize_with(network.nodes().len(), Utility::default);
        let mut failed = Vec::new();
        for node in
            network.evaluated().iter().map(|&id| &network[id]).filter(|node| node.in_force())
        {
            let utility =
                self.utilities[node.id.index()].add(node.outcomes(), self.constants.utility_window);
            if node.hold.is_none()
                && utility.is_some_and(|utility| utility < self.constants.utility_threshold)
            {
                failed.push(node.id);
            }
        }
        failed.sort_unstable();
        for id in failed {
            network.deactivate(id);
            self.utilities[id.index()] = Utility::default();
        }
    }
}

/// A general norm from a single case: slots with nothing in them are disregarded (section 3).
/// If all are empty the norm stays ground, since it would otherwise prohibit everything.
fn general_norm(grammar: &Grammar, context: Context) -> Norm {
    let (ground, nil) = (grammar.ground(context), grammar.taxonomy().find(Taxonomy::NIL));
    let disregard_nil = |&term| {
        if Some(term) == nil { Term::ANYTHING } else { term }
    };
    let general: Norm = ground.terms().iter().map(disregard_nil).collect();
    if general.predicates() == 0 { ground.clone() } else { general }
}

/// Whether each of a norm's latest evaluations was positive.
#[derive(Clone, Default)]
struct Utility {
    evaluations: VecDeque<bool>,
    positive: usize,
}

impl Utility {
    /// Adds one tick's evaluation, and gives U of equation 1 once the window is full.
    fn add(&mut self, outcomes: Outcomes, window: usize) -> Option<f64> {
        // Effectiveness and necessity in one number: the coupling that the paper faults.
        let is_positive = outcomes.successful_fulfilments + outcomes.harmful_infringements
            > outcomes.harmful_fulfilments + outcomes.successful_infringements;
        while self.evaluations.len() >= window
            && let Some(oldest) = self.evaluations.pop_front()
        {
            self.positive -= usize::from(oldest);
        }
        self.evaluations.push_back(is_positive);
        self.positive += usize::from(is_positive);
        (self.evaluations.len() == window).then(|| self.positive as f64 / window as f64)
    }
}
