//! What a world is assembled with.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use super::checkpoint::Registry;
use super::{Activity, Clock, Events, Seed};
use crate::param::{Parameters, Settings};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Tick;

/// Collects a world's entities, resources and systems.
///
/// Whatever changes during a run must be added with [`state`](Self::state) or declared with
/// [`population`](Self::population), or rewinding will miss it. For the same reason systems keep
/// nothing in a `Local` from tick to tick, and depend on neither query order nor the `Entity`
/// ids of a population.
pub struct Builder {
    /// For what never changes, such as lanes, and for spawning the first population.
    pub world: World,
    schedule: Schedule,
    state: Registry,
}

impl Builder {
    pub(super) fn new(seed: Seed) -> Self {
        let mut schedule = Schedule::new(Tick);
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..Default::default()
        });
        let mut builder = Self { world: World::new(), schedule, state: Registry::default() };
        builder.world.insert_resource(seed);
        builder.world.init_resource::<Activity>();
        builder.state(Clock::default()).state(Events::default());
        builder
    }

    /// The run's seed, from which each purpose takes its own stream.
    pub fn seed(&self) -> Seed {
        *self.world.resource()
    }

    /// Adds a resource that changes during the run.
    pub fn state<R: Resource<Mutability = Mutable> + Clone>(&mut self, resource: R) -> &mut Self {
        self.world.insert_resource(resource);
        self.state.add_resource::<R>();
        self
    }

    /// Adds a resource of parameters, which every edit refreshes.
    pub fn parameters<P: Parameters + Resource>(&mut self, settings: &Settings) -> &mut Self {
        self.world.insert_resource(P::read(settings));
        self.state.add_parameters::<P>();
        self
    }

    /// Declares entities that change or come and go: those with all the components in the
    /// tuple `Q`, written as references, such as `(&Car, &Position)`. They have no others.
    pub fn population<Q: super::population::Population>(&mut self) -> &mut Self {
        self.state.add_population::<Q>(&mut self.world);
        self
    }

    /// Adds systems to the tick. Two that touch the same data must be ordered.
    pub fn systems<M>(
        &mut self,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.schedule.add_systems(systems);
        self
    }

    pub(super) fn finish(self) -> (World, Schedule, Registry) {
        (self.world, self.schedule, self.state)
    }
}
