//! What a strategy is, and the ones that come built in.

use std::any::Any;

use rand::rngs::Xoshiro256PlusPlus;

use super::{CaseBase, Context, Domain, Grammar, Network, Norm, base, cover, iron};
use crate::param::{Param, Settings};

/// Decides when to apply the network's operators.
///
/// It is cloned for each checkpoint, so all that it knows must be in its fields.
pub trait Strategy: CloneStrategy + Any + Send + Sync {
    /// Reads its parameters: once at the start, and again after every edit.
    fn configure(&mut self, settings: &Settings);

    /// Changes the network in the light of one tick. Norms have already been scored.
    fn update(&mut self, step: &mut Step);

    /// Whether it is content with the norms in force. A run does not converge until it is.
    fn is_content(&self) -> bool {
        true
    }

    /// The thresholds it holds effectiveness and necessity to, for display.
    fn thresholds(&self) -> Option<[Thresholds; 2]> {
        None
    }
}

/// Lets a boxed strategy be cloned. Deriving `Clone` implements it.
pub trait CloneStrategy {
    /// A boxed copy.
    fn clone_boxed(&self) -> Box<dyn Strategy>;
}

impl<S: Strategy + Clone> CloneStrategy for S {
    fn clone_boxed(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Strategy> {
    fn clone(&self) -> Self {
        self.clone_boxed()
    }
}

/// Θ for one score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// A norm whose range lies below this is specialised or dropped.
    pub specialise: f64,
    /// A norm whose range lies above this may be generalised.
    pub generalise: f64,
}

/// What a strategy may use in one tick.
pub struct Step<'a> {
    /// The world being regulated.
    pub domain: &'a dyn Domain,
    /// The norms explored so far.
    pub network: &'a mut Network,
    /// The conflicts seen so far, this tick's included.
    pub cases: &'a mut CaseBase,
    /// The strategy's own random stream.
    pub random: &'a mut Xoshiro256PlusPlus,
    /// Short sentences for the timeline, on whatever changes of norms do not tell.
    pub remarks: &'a mut Vec<String>,
    /// The number of this tick, from 1.
    pub tick: u64,
    /// For how many ticks nothing has changed and no unregulated conflict has arisen.
    pub quiet_ticks: u64,
}

impl Step<'_> {
    /// Algorithm 3: answers each unregulated conflict with a norm that `prohibit` makes of the
    /// context of one agent who acted.
    pub fn generate_norms(&mut self, prohibit: impl Fn(&Grammar, Context) -> Norm) {
        for conflict in
            self.domain.observe().conflicts.iter().filter(|conflict| !conflict.is_regulated())
        {
            self.cases.solve(conflict, self.network, self.random, &prohibit);
        }
    }
}

/// A strategy as scenes name it.
#[derive(Clone, Copy)]
pub struct StrategyKind {
    /// Its value of the key `strategy`.
    pub name: &'static str,
    /// Its own parameters.
    pub parameters: fn() -> Vec<Param>,
    /// Makes one, which is then [configured](Strategy::configure).
    pub create: fn() -> Box<dyn Strategy>,
}

impl StrategyKind {
    /// Giveway's own strategies, the default first.
    pub const BUILT_IN: &[Self] = &[
        cover::KIND,
        iron::KIND,
        base::KIND,
        Self { name: "none", parameters: Vec::new, create: || Box::new(Idle) },
    ];
}

/// Leaves the given norms as they are.
#[derive(Clone)]
struct Idle;

impl Strategy for Idle {
    fn configure(&mut self, _: &Settings) {}

    fn update(&mut self, _: &mut Step) {}
}
