//! The one or two runs on show, and the snapshots through which they are seen.

use std::sync::Arc;

use itertools::Itertools;

use super::{Edits, Exhibit, Motion, View};
use crate::param::{SettingError, Settings};
use crate::scene::Scene;
use crate::sim::{Activity, Edit, EventKind, History, Mark, Seed, Simulation, Timeline};

/// All that drawing knows of one run at one tick.
#[derive(Clone)]
pub(crate) struct Snapshot {
    /// What sets it apart from the run beside it; empty if there is none.
    pub label: String,
    pub tick: u64,
    pub horizon: u64,
    /// Whether the scene has ended by this tick.
    pub is_finished: bool,
    pub history: Arc<History>,
    pub settings: Settings,
    pub edits: Vec<Edit>,
    pub exhibit: Arc<dyn Exhibit>,
    edit_marks: Vec<Mark>,
    previous: Option<Arc<dyn Exhibit>>,
}

impl Snapshot {
    /// The run's events and its edits, in order of tick.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.history
            .marks()
            .iter()
            .merge_by(&self.edit_marks, |event, edit| event.tick <= edit.tick)
    }

    pub fn motion(&self, phase: f32) -> Motion<'_> {
        Motion { phase, previous: self.previous.as_deref() }
    }
}

struct Run {
    timeline: Timeline,
    /// The last exhibit taken, with its tick unless an edit has since outdated it.
    latest: Option<(Option<u64>, Arc<dyn Exhibit>)>,
    previous: Option<Arc<dyn Exhibit>>,
}

/// A scene's run and, if it has one, the run it is compared with, kept in step.
pub(crate) struct Runs {
    view: View,
    runs: Vec<Run>,
    compared_key: Option<&'static str>,
}

impl Runs {
    pub fn start(scene: &Scene, view: View) -> anyhow::Result<Self> {
        let rival = scene.rival()?;
        let compared_key = rival.as_ref().map(|(key, _)| *key);
        let run = |scene: &Scene| {
            let timeline = Timeline::new(scene.start()?);
            anyhow::Ok(Run { timeline, latest: None, previous: None })
        };
        let scenes = std::iter::once(scene).chain(rival.as_ref().map(|(_, rival)| rival));
        Ok(Self { view, runs: scenes.map(run).collect::<Result<_, _>>()?, compared_key })
    }

    pub fn simulations(&self) -> impl Iterator<Item = &Simulation> {
        self.runs.iter().map(|run| run.timeline.simulation())
    }

    /// The run of the scene itself.
    pub fn first(&self) -> &Simulation {
        self.runs[0].timeline.simulation()
    }

    pub fn tick(&self) -> u64 {
        self.first().tick()
    }

    pub fn finished(&self) -> bool {
        self.simulations().all(Simulation::finished)
    }

    /// The kinds of the last tick's events.
    pub fn events(&self) -> impl Iterator<Item = EventKind> {
        self.simulations().flat_map(|simulation| simulation.events().iter().map(|event| event.kind))
    }

    /// Handles through which another thread can see what a slow tick is doing.
    pub fn activities(&self) -> Vec<Activity> {
        self.simulations()
            .map(|simulation| simulation.world().resource::<Activity>().clone())
            .collect()
    }

    /// Runs one tick. If `smooth`, the next snapshots can move from this tick to that one.
    pub fn step(&mut self, smooth: bool) {
        for run in &mut self.runs {
            run.previous = smooth.then(|| run.exhibit(self.view));
            run.timeline.step();
        }
    }

    /// Jumps as near to `tick` as checkpoints allow, without passing it.
    pub fn approach(&mut self, tick: u64) {
        for run in &mut self.runs {
            run.timeline.approach(tick);
            run.previous = None;
        }
    }

    /// Changes live parameters. The key that the runs differ in is changed in the first alone.
    pub fn edit(&mut self, edits: &Edits) -> Result<(), SettingError> {
        self.edit_sparing(self.compared_key, edits)
    }

    /// Changes live parameters in every run, even if they differ in one.
    pub fn edit_all(&mut self, edits: &Edits) -> Result<(), SettingError> {
        self.edit_sparing(None, edits)
    }

    /// A refusal of any change by either run leaves both as they were.
    fn edit_sparing(&mut self, spared: Option<&str>, edits: &Edits) -> Result<(), SettingError> {
        let changes =
            |side| edits.changes.iter().filter(move |(key, _)| side == 0 || Some(*key) != spared);
        // An edit cannot be taken back, but whether it is refused depends on the settings alone.
        // So several are first tried on a new world.
        if self.runs.len() * edits.changes.len() > 1 {
            for (side, simulation) in self.simulations().enumerate() {
                let (model, settings) = (simulation.model().clone(), simulation.settings().clone());
                let mut trial = Simulation::new(model, settings, Seed::new(0))?;
                changes(side).try_for_each(|(key, text)| trial.edit(key, text))?;
            }
        }
        for (side, run) in self.runs.iter_mut().enumerate() {
            changes(side).try_for_each(|(key, text)| run.timeline.edit(key, text))?;
        }
        edits.receipt.sign();
        for run in &mut self.runs {
            run.timeline.forget_future();
            run.latest = run.latest.take().map(|(_, exhibit)| (None, exhibit));
        }
        Ok(())
    }

    pub fn snapshots(&mut self) -> Vec<Snapshot> {
        let snapshot = |run: &mut Run| Snapshot {
            exhibit: run.exhibit(self.view),
            history: run.timeline.history(),
            label: self.compared_key.map_or_else(String::new, |key| run.label(key)),
            tick: run.timeline.simulation().tick(),
            horizon: run.timeline.horizon(),
            settings: run.timeline.simulation().settings().clone(),
            edits: run.timeline.simulation().edits().to_vec(),
            edit_marks: run.timeline.simulation().edits().iter().map(mark_of).collect(),
            is_finished: run.timeline.simulation().finished(),
            previous: run.previous.clone(),
        };
        self.runs.iter_mut().map(snapshot).collect()
    }
}

fn mark_of(Edit { tick, key, value }: &Edit) -> Mark {
    Mark { tick: *tick, kind: EventKind::Edit, text: format!("Changed: {key} = {value}").into() }
}

impl Run {
    fn label(&self, key: &str) -> String {
        let value =
            self.timeline.simulation().settings().get(key).expect("the compared key was checked");
        format!("{key} = {value}")
    }

    fn exhibit(&mut self, view: View) -> Arc<dyn Exhibit> {
        let simulation = self.timeline.simulation();
        let exhibit = match &self.latest {
            Some((tick, exhibit)) if *tick == Some(simulation.tick()) => exhibit.clone(),
            earlier => (view.capture)(simulation, earlier.as_ref().map(|(_, exhibit)| &**exhibit)),
        };
        self.latest = Some((Some(simulation.tick()), exhibit.clone()));
        exhibit
    }
}
