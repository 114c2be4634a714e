//! What all worlds with synthesised norms share, whatever their agents do.
//!
//! A new domain implements [`Society`]. One that needs more, as the junction does, implements
//! [`Model`](crate::sim::Model) itself and uses the parts.

mod results;
mod society;

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::prelude::*;

pub use results::{NormResult, SystemResult};
pub use society::{Regulated, Society, Systems};

use crate::param::{SettingError, Settings};
use crate::sim::{Builder, EventKind, Events};
use crate::synthesis::{Change, Grammar, Norm, StrategyKind, Synthesiser, Transition};

/// How a world speaks of its norms.
pub trait Wording {
    /// What it calls one conflict, such as "collision".
    fn conflict(&self) -> &str;

    /// A norm in plain words.
    fn sentence(&self, norm: &Norm) -> String;
}

impl Wording for Grammar {
    fn conflict(&self) -> &str {
        "conflict"
    }

    fn sentence(&self, norm: &Norm) -> String {
        self.write(norm)
    }
}

/// What agents did in this tick. Built afresh in every tick, so no checkpoint needs it.
#[derive(Resource, Default)]
pub struct Observation(pub Transition);

/// The authority that makes and publishes norms.
#[derive(Resource, Clone)]
pub struct Regulator(Synthesiser);

impl Regulator {
    /// Adds a regulator and an empty [`Observation`] to a world. `settings` hold the
    /// [parameters](Synthesiser::parameters) of `strategies`.
    pub fn install(
        builder: &mut Builder,
        grammar: Arc<Grammar>,
        strategies: &[StrategyKind],
        settings: &Settings,
    ) -> Result<(), SettingError> {
        let random = builder.seed().stream("strategy");
        let synthesiser = Synthesiser::new(grammar, strategies, settings, random)?;
        builder.world.init_resource::<Observation>();
        builder.state(Self(synthesiser));
        Ok(())
    }

    /// Tells observers what the strategy did in this tick.
    pub fn announce(&self, wording: &dyn Wording, events: &mut Events) {
        let network = self.network();
        for &(id, change) in network.changes() {
            let (kind, what) = match change {
                Change::Added => (EventKind::Change, "New norm"),
                Change::Deactivated => (EventKind::Change, "Dropped"),
                Change::Specialised => (EventKind::Change, "Split up again"),
                Change::Generalises => (EventKind::Insight, "Generalised"),
                Change::GeneralisedInto(_) | Change::Replaces(_) => continue,
            };
            let sentence = wording.sentence(&network[id].norm);
            events.emit(kind, format!("{what}: {sentence}"));
        }
        for remark in self.remarks() {
            events.emit(EventKind::Insight, remark.clone());
        }
    }

    /// How a run that has finished ended.
    pub fn ending(&self) -> &'static str {
        match self.converged() {
            true => "Converged",
            false => "Not converged in the time allowed",
        }
    }
}

/// The network, as a state hash takes it.
impl Hash for Regulator {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for node in self.network().nodes() {
            node.norm.terms().iter().for_each(|term| term.hash(hasher));
            let scores = (node.effectiveness.value(), node.necessity.value());
            (node.in_force(), scores.0.to_bits(), scores.1.to_bits()).hash(hasher);
        }
    }
}

impl Deref for Regulator {
    type Target = Synthesiser;

    fn deref(&self) -> &Synthesiser {
        &self.0
    }
}

impl DerefMut for Regulator {
    fn deref_mut(&mut self) -> &mut Synthesiser {
        &mut self.0
    }
}
