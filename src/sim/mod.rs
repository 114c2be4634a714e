//! A [`Simulation`]: one Bevy `World`, the schedule that ticks it, and what it tells observers.
//!
//! The window, videos, the terminal, sweeps and rehearsals all run this one simulator.

mod builder;
mod checkpoint;
mod hash;
mod history;
mod model;
mod population;
mod random;
mod signals;
mod timeline;

use std::sync::Arc;

use bevy_ecs::prelude::*;

pub use builder::Builder;
pub use checkpoint::Checkpoint;
pub use hash::StateHasher;
pub use history::{History, Mark};
pub use model::{Metric, MetricKind, Model, Report};
pub use population::{Population, members};
pub use random::{Seed, Stream};
pub use signals::{Activity, Clock, Event, EventKind, Events};
pub use timeline::Timeline;

use crate::param::{SettingError, Settings, Value};

/// A change to one live parameter, made once `tick` ticks have run.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The first tick it affects is `tick + 1`.
    pub tick: u64,
    /// The parameter.
    pub key: &'static str,
    /// Its new value.
    pub value: Value,
}

/// A running world.
pub struct Simulation {
    model: Arc<dyn Model>,
    seed: Seed,
    settings: Settings,
    world: World,
    schedule: Schedule,
    state: checkpoint::Registry,
    /// In order of tick. Those before `next_edit` have been applied.
    edits: Vec<Edit>,
    next_edit: usize,
    /// The scene does not end before this tick.
    earliest_end: u64,
}

impl Simulation {
    /// Builds a world at tick 0.
    pub fn new(
        model: Arc<dyn Model>,
        settings: Settings,
        seed: Seed,
    ) -> Result<Self, SettingError> {
        let mut builder = Builder::new(seed);
        model.build(&settings, &mut builder)?;
        let (world, schedule, state) = builder.finish();
        Ok(Self {
            model,
            seed,
            settings,
            world,
            schedule,
            state,
            edits: Vec::new(),
            next_edit: 0,
            earliest_end: 0,
        })
    }

    /// Plans edits, each to be applied when its tick comes.
    ///
    /// Fails, without running anything, if the world would refuse one of them.
    pub fn with_edits(self, edits: Vec<Edit>) -> Result<Self, SettingError> {
        self.planning(edits).map_err(|(_, error)| error)
    }

    /// The same, telling which edit was refused.
    pub(crate) fn planning(mut self, mut edits: Vec<Edit>) -> Result<Self, (Edit, SettingError)> {
        edits.sort_by_key(|edit| edit.tick);
        let start = (!edits.is_empty()).then(|| self.checkpoint());
        for edit in &edits {
            self.apply(edit).map_err(|error| (edit.clone(), error))?;
        }
        if let Some(start) = start {
            self.restore(&start);
        }
        self.edits = edits;
        self.apply_due_edits();
        Ok(self)
    }

    /// Makes the scene last at least until `tick`, as a run that was saved there must.
    pub(crate) fn lasting(self, tick: u64) -> Self {
        Self { earliest_end: tick, ..self }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.world.resource_mut::<Events>().clear();
        self.world.resource_mut::<Clock>().tick += 1;
        self.schedule.run(&mut self.world);
        self.apply_due_edits();
        // Bevy remembers every despawned component until told to forget.
        self.world.clear_trackers();
    }

    /// Runs until `tick` ticks have passed, even beyond the scene's end.
    pub fn run_to(&mut self, tick: u64) {
        for _ in self.tick()..tick {
            self.step();
        }
    }

    /// Runs to the scene's end.
    pub fn run(&mut self) {
        while !self.finished() {
            self.step();
        }
    }

    /// Changes a live parameter from the next tick on. Edits planned for later are dropped,
    /// since the run now takes another course.
    pub fn edit(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        let param = self.settings.param(key)?;
        let edit = Edit { tick: self.tick(), key: param.key, value: param.parse(text)? };
        self.apply(&edit)?;
        self.drop_planned_edits();
        self.edits.push(edit);
        self.next_edit += 1;
        Ok(())
    }

    fn drop_planned_edits(&mut self) {
        self.edits.truncate(self.next_edit);
    }

    fn apply_due_edits(&mut self) {
        while let Some(edit) =
            self.edits.get(self.next_edit).filter(|edit| edit.tick <= self.tick())
        {
            self.apply(&edit.clone()).expect("planned edits were tried when they were planned");
            self.next_edit += 1;
        }
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), SettingError> {
        if !self.settings.param(edit.key)?.live {
            return Err(SettingError::new(
                edit.key,
                "cannot change during a run: set it from the start",
            ));
        }
        let mut settings = self.settings.clone();
        settings.set(edit.key, &edit.value.to_string())?;
        self.model.edit(edit.key, &settings, &mut self.world)?;
        self.state.refresh_parameters(&settings, &mut self.world);
        self.settings = settings;
        let text = format!("{} = {}", edit.key, edit.value);
        self.world.resource_mut::<Events>().emit(EventKind::Edit, text);
        Ok(())
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.world.resource::<Clock>().tick
    }

    /// Whether the scene has reached its end, with every edit in effect. It can be stepped beyond.
    pub fn finished(&self) -> bool {
        let clock = self.world.resource::<Clock>();
        clock.finished
            && clock.tick >= self.earliest_end
            && self.edits.last().is_none_or(|edit| clock.tick > edit.tick)
    }

    /// Whether it has come to the tick `last` or, given none, to the scene's end.
    pub(crate) fn has_reached(&self, last: Option<u64>) -> bool {
        last.map_or_else(|| self.finished(), |last| self.tick() >= last)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        self.world.resource::<Events>()
    }

    /// The entities and resources, for reading.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The kind of world this is.
    pub fn model(&self) -> &Arc<dyn Model> {
        &self.model
    }

    /// The settings as edited so far.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Every edit, made or planned.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The current value of each of the model's [metrics](Model::metrics).
    pub fn measure(&self) -> impl Iterator<Item = f64> {
        self.model.metrics().iter().map(|metric| (metric.read)(&self.world))
    }

    /// A digest of the state, the same on every platform and however the run was driven.
    pub fn state_hash(&self) -> String {
        let mut hasher = StateHasher::default();
        std::hash::Hash::hash(&self.tick(), &mut hasher);
        self.model.hash(&self.world, &mut hasher);
        format!("{:016x}", std::hash::Hasher::finish(&hasher))
    }

    /// The result so far: the world's own fields after `seed`, `ticks` and `state_hash`.
    pub fn report(&self) -> Report {
        let Report { fields, summary } = self.model.report(&self.world);
        let mut report = Report::new(
            summary,
            serde_json::json!({
                "seed": self.seed.number(),
                "ticks": self.tick(),
                "state_hash": self.state_hash(),
            }),
        );
        report.fields.extend(fields);
        report
    }
}
