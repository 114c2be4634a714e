//! A simulation that remembers its past and can return to any tick of it.

use std::sync::Arc;

use super::{Checkpoint, History, Simulation};
use crate::param::SettingError;

/// Past this many checkpoints, every other one is dropped.
const MAX_CHECKPOINTS: usize = 64;

/// A [`Simulation`] with its [`History`] and a thinning set of checkpoints.
pub struct Timeline {
    simulation: Simulation,
    history: Arc<History>,
    /// At the multiples of `interval`, from tick 0.
    checkpoints: Vec<Checkpoint>,
    interval: u64,
    horizon: u64,
}

impl Timeline {
    /// Begins to follow a simulation that stands at tick 0.
    pub fn new(simulation: Simulation) -> Self {
        assert_eq!(simulation.tick(), 0, "a timeline follows a run from its start");
        let history = Arc::new(History::new(&simulation));
        Self {
            checkpoints: vec![simulation.checkpoint()],
            history,
            simulation,
            interval: 8,
            horizon: 0,
        }
    }

    /// The simulation, at the tick last reached.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The furthest tick reached since the last edit.
    pub fn horizon(&self) -> u64 {
        self.horizon
    }

    /// Metrics and events up to the horizon.
    pub fn history(&mut self) -> Arc<History> {
        if self.simulation.tick() == self.horizon {
            Arc::make_mut(&mut self.history).sample(&self.simulation);
        }
        self.history.clone()
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.simulation.step();
        let tick = self.simulation.tick();
        if tick <= self.horizon {
            return;
        }
        self.horizon = tick;
        if self.history.is_due(&self.simulation) {
            Arc::make_mut(&mut self.history).record(&self.simulation);
        }
        if tick.is_multiple_of(self.interval) {
            self.checkpoints.push(self.simulation.checkpoint());
            if self.checkpoints.len() > MAX_CHECKPOINTS {
                self.interval *= 2;
                self.checkpoints
                    .retain(|checkpoint| checkpoint.tick().is_multiple_of(self.interval));
            }
        }
    }

    /// Jumps as near to `tick` as a checkpoint allows, without passing it.
    pub fn approach(&mut self, tick: u64) {
        let nearest = &self.checkpoints
            [self.checkpoints.partition_point(|checkpoint| checkpoint.tick() <= tick) - 1];
        if !(nearest.tick()..=tick).contains(&self.simulation.tick()) {
            self.simulation.restore(nearest);
        }
    }

    /// Goes to `tick`, backwards or forwards.
    pub fn seek(&mut self, tick: u64) {
        self.approach(tick);
        for _ in self.simulation.tick()..tick {
            self.step();
        }
    }

    /// Changes a live parameter here, and forgets the future that no longer follows.
    pub fn edit(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        self.simulation.edit(key, text)?;
        self.forget_future();
        Arc::make_mut(&mut self.history).note_edit(&self.simulation);
        Ok(())
    }

    /// Forgets all that lies beyond the present tick, planned edits included.
    pub fn forget_future(&mut self) {
        self.simulation.drop_planned_edits();
        self.horizon = self.simulation.tick();
        self.checkpoints.retain(|checkpoint| checkpoint.tick() <= self.horizon);
        Arc::make_mut(&mut self.history).truncate(self.horizon);
    }
}
