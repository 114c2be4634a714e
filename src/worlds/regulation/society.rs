//! The short way to a new domain.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;

use super::{Observation, Regulator, SystemResult};
use crate::param::{Param, SettingError, Settings};
use crate::sim::{Builder, Clock, EventKind, Events, Metric, Model, Report, StateHasher};
use crate::synthesis::{Grammar, StrategyKind, Synthesiser};

/// Systems in their order, as `.chain()` gives them.
pub type Systems = ScheduleConfigs<ScheduleSystem>;

/// Agents whose one action norms may prohibit. [`Regulated`] makes a world of them.
pub trait Society: Send + Sync + 'static {
    /// Its name in scene files.
    const NAME: &'static str;

    /// Its own quantities, which are plotted, hashed and reported beside those of the norms.
    const METRICS: &'static [Metric] = &[];

    /// Its own parameters.
    fn parameters(&self) -> Vec<Param>;

    /// Adds its entities and resources, and gives the language of its norms.
    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<Grammar, SettingError>;

    /// The systems of one tick. They ask the [`Regulator`] what is prohibited, and add each act
    /// and each conflict to the [`Observation`].
    fn systems(&self) -> Systems;
}

/// A [`Society`] under a regulator, as a kind of world.
pub struct Regulated<S> {
    society: S,
    strategies: Vec<StrategyKind>,
    metrics: &'static [Metric],
}

impl<S: Society> Regulated<S> {
    /// With the built-in strategies to choose from.
    pub fn new(society: S) -> Self {
        Self {
            society,
            strategies: StrategyKind::BUILT_IN.to_vec(),
            // A program makes each kind of world once.
            metrics: [&CONFLICTS, &Regulator::METRICS[..], S::METRICS].concat().leak(),
        }
    }

    /// The same world with one more strategy to choose from.
    pub fn with_strategy(mut self, kind: StrategyKind) -> Self {
        self.strategies.push(kind);
        self
    }
}

/// Totals since the start of the run.
#[derive(Resource, Clone, Default)]
struct Conflicts {
    unregulated: u64,
    regulated: u64,
}

const CONFLICTS: [Metric; 2] = [
    Metric::total("unregulated_conflicts", |w| w.resource::<Conflicts>().unregulated as f64)
        .plotted("Conflicts a tick", "no norm applied"),
    Metric::total("regulated_conflicts", |w| w.resource::<Conflicts>().regulated as f64)
        .plotted("Conflicts a tick", "a norm was broken"),
];

impl<S: Society> Model for Regulated<S> {
    fn name(&self) -> &'static str {
        S::NAME
    }

    fn parameters(&self) -> Vec<Param> {
        let synthesis = Synthesiser::parameters(&self.strategies);
        [self.society.parameters(), synthesis].concat()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError> {
        let grammar = Arc::new(self.society.build(settings, builder)?);
        Regulator::install(builder, grammar, &self.strategies, settings)?;
        builder.state(Conflicts::default()).systems((self.society.systems(), regulate).chain());
        Ok(())
    }

    fn edit(&self, _key: &str, settings: &Settings, world: &mut World) -> Result<(), SettingError> {
        world.resource_mut::<Regulator>().configure(settings)
    }

    fn metrics(&self) -> &'static [Metric] {
        self.metrics
    }

    fn hash(&self, world: &World, hasher: &mut StateHasher) {
        for metric in self.metrics() {
            (metric.read)(world).to_bits().hash(hasher);
        }
        world.resource::<Regulator>().hash(hasher);
    }

    fn report(&self, world: &World) -> Report {
        let system = result(world);
        let mut report = Report::new(format!("{}\n\n{system}\n", system.heading()), system);
        for metric in CONFLICTS.iter().chain(S::METRICS) {
            let value = (metric.read)(world);
            report.summary += &format!("{:<24}{value}\n", metric.key.replace('_', " "));
            report.fields.insert(metric.key.to_owned(), value.into());
        }
        report
    }

    fn save(&self, world: &World, folder: &Path) -> anyhow::Result<()> {
        result(world).save(folder)
    }
}

fn result(world: &World) -> SystemResult {
    let regulator = world.resource::<Regulator>();
    regulator.result(&**regulator.network().grammar())
}

/// Lets the strategy learn from this tick, and ends the run on convergence or at its limit.
fn regulate(
    mut regulator: ResMut<Regulator>,
    mut observation: ResMut<Observation>,
    mut totals: ResMut<Conflicts>,
    mut clock: ResMut<Clock>,
    mut events: ResMut<Events>,
) {
    for conflict in &observation.0.conflicts {
        if conflict.is_regulated() {
            totals.regulated += 1;
        } else {
            totals.unregulated += 1;
            events.emit(EventKind::Conflict, "A conflict that no norm covered");
        }
    }
    regulator.update(&observation.0);
    observation.0.clear();
    regulator.announce(&**regulator.network().grammar(), &mut events);
    if regulator.finished() && !clock.finished {
        events.emit(EventKind::Milestone, regulator.ending());
    }
    clock.finished = regulator.finished();
}
