//! Copies of a simulation's changing state, from which it can go on again.

use std::sync::Arc;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::population::Population;
use super::{Clock, Simulation};
use crate::param::{Parameters, Settings};

/// Puts one saved resource or population back.
type Restore = Box<dyn Fn(&mut World) + Send + Sync>;

/// The state of a [`Simulation`] at one tick.
#[derive(Clone)]
pub struct Checkpoint {
    tick: u64,
    settings: Settings,
    next_edit: usize,
    parts: Arc<[Restore]>,
}

impl Checkpoint {
    /// The tick at which it was taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl Simulation {
    /// Copies everything that changes.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            tick: self.world.resource::<Clock>().tick,
            settings: self.settings.clone(),
            next_edit: self.next_edit,
            parts: self.state.savers.iter().map(|save| save(&self.world)).collect(),
        }
    }

    /// Returns to a checkpoint of this run. Later edits stay planned, so stepping replays them.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        for restore in &*checkpoint.parts {
            restore(&mut self.world);
        }
        self.settings = checkpoint.settings.clone();
        self.next_edit = checkpoint.next_edit;
        self.state.refresh_parameters(&self.settings, &mut self.world);
        // Edits may have been made at that very tick since.
        self.apply_due_edits();
    }
}

/// What a world has declared about its state.
#[derive(Default)]
pub(super) struct Registry {
    savers: Vec<fn(&World) -> Restore>,
    refreshers: Vec<fn(&Settings, &mut World)>,
}

impl Registry {
    pub fn add_resource<R: Resource<Mutability = Mutable> + Clone>(&mut self) {
        self.savers.push(|world| {
            let saved = world.resource::<R>().clone();
            Box::new(move |world| *world.resource_mut::<R>() = saved.clone())
        });
    }

    pub fn add_parameters<P: Parameters + Resource>(&mut self) {
        self.refreshers.push(|settings, world| world.insert_resource(P::read(settings)));
    }

    pub fn add_population<Q: Population>(&mut self, world: &mut World) {
        // Registers the components, so that observers can query them before any is spawned.
        world.query::<Q>();
        self.savers.push(|world| {
            let mut query = world.try_query::<Q>().expect("registered above");
            let saved: Vec<Q::Owned> = query.iter(world).map(Q::to_owned).collect();
            Box::new(move |world| {
                let present: Vec<Entity> =
                    world.query::<(Entity, Q)>().iter(world).map(|(entity, _)| entity).collect();
                for entity in present {
                    world.despawn(entity);
                }
                for member in &saved {
                    world.spawn(member.clone());
                }
            })
        });
    }

    pub fn refresh_parameters(&self, settings: &Settings, world: &mut World) {
        for refresh in &self.refreshers {
            refresh(settings, world);
        }
    }
}
