//! Scenes: everything that determines a run.

mod built_in;
mod catalog;
mod counterexample;
mod file;

use std::sync::Arc;

use anyhow::{Context, anyhow};

pub use catalog::Catalog;

use crate::param::{SettingError, Settings};
use crate::sim::{Edit, Model, Seed, Simulation};

/// A world, its settings, a seed and the edits made along the way.
#[derive(Clone)]
pub struct Scene {
    /// The built-in name or the path that opens it.
    pub name: String,
    /// Its heading in the window and in videos.
    pub title: String,
    /// One line on what to look for.
    pub about: String,
    /// The kind of world.
    pub model: Arc<dyn Model>,
    /// The source of all randomness.
    pub seed: u64,
    /// The parameters at tick 0.
    pub settings: Settings,
    /// Changes to them during the run.
    pub edits: Vec<Edit>,
    /// The tick at which a saved run was left, and at which the window opens it.
    pub tick: u64,
    /// The state's hash at that tick, against which a replay is checked.
    pub state_hash: Option<String>,
    /// `KEY=VALUE` for a second run, which the window and videos show beside this one.
    pub compare: Option<String>,
    /// Where in its file each key was set, for errors found when the world is built.
    places: Vec<(&'static str, String)>,
    /// Likewise each edit.
    edit_places: Vec<(Edit, String)>,
}

impl Scene {
    /// A scene with every parameter of `model` at its default.
    pub fn new(model: Arc<dyn Model>) -> Self {
        Self {
            name: model.name().to_owned(),
            title: model.name().to_owned(),
            about: String::new(),
            seed: 1,
            settings: Settings::new(model.parameters()),
            edits: Vec::new(),
            tick: 0,
            state_hash: None,
            compare: None,
            places: Vec::new(),
            edit_places: Vec::new(),
            model,
        }
    }

    /// Applies `KEY=VALUE`, as `--set` does.
    pub fn set(&mut self, assignment: &str) -> anyhow::Result<()> {
        let (key, value) = split_assignment(assignment)?;
        self.settings.set(key, value)?;
        self.places.retain(|(set_in_file, _)| *set_in_file != key);
        Ok(())
    }

    /// Plans `KEY=VALUE` for once `tick` ticks have run, as `--edit` does.
    pub fn plan_edit(&mut self, tick: u64, assignment: &str) -> anyhow::Result<()> {
        let (key, value) = split_assignment(assignment)?;
        let param = self.settings.param(key)?;
        self.edits.push(Edit { tick, key: param.key, value: param.parse(value)? });
        Ok(())
    }

    /// Builds the simulation, at tick 0.
    pub fn start(&self) -> anyhow::Result<Simulation> {
        let built =
            Simulation::new(self.model.clone(), self.settings.clone(), Seed::new(self.seed));
        let simulation = built.map_err(|error| self.locate(error))?;
        simulation.lasting(self.tick).planning(self.edits.clone()).map_err(|(edit, error)| {
            let place = self.edit_places.iter().find(|(known, _)| *known == edit);
            let place = place.map_or(&self.name, |(_, place)| place);
            anyhow!("{place}: the edit at tick {}: {error}", edit.tick)
        })
    }

    /// The scene that this one is [compared](Self::compare) with, and the key they differ in.
    pub fn rival(&self) -> anyhow::Result<Option<(&'static str, Scene)>> {
        let Some(assignment) = &self.compare else {
            return Ok(None);
        };
        let mut rival = self.clone();
        rival.set(assignment).context("the comparison")?;
        let key = self.settings.param(split_assignment(assignment)?.0)?.key;
        rival.edits.retain(|edit| edit.key != key);
        Ok(Some((key, rival)))
    }

    /// The arguments that turn the scene `base`, as it is opened by name, into this one.
    pub(crate) fn arguments_from(&self, base: &Scene) -> Vec<String> {
        let mut arguments = vec![base.name.clone(), "--seed".to_owned(), self.seed.to_string()];
        for ((param, value), (_, before)) in self.settings.iter().zip(base.settings.iter()) {
            if value != before {
                arguments.extend(["--set".to_owned(), format!("{}={value}", param.key)]);
            }
        }
        let added = self.edits.strip_prefix(&*base.edits).unwrap_or_else(|| {
            arguments.push("--no-edits".to_owned());
            &self.edits
        });
        for Edit { tick, key, value } in added {
            arguments.extend(["--edit".to_owned(), format!("{tick}:{key}={value}")]);
        }
        arguments
    }

    fn locate(&self, error: SettingError) -> anyhow::Error {
        match self.places.iter().find(|(key, _)| *key == error.key) {
            Some((_, place)) => anyhow!("{place}: {error}"),
            None => error.into(),
        }
    }
}

fn split_assignment(assignment: &str) -> anyhow::Result<(&str, &str)> {
    let (key, value) = assignment
        .split_once('=')
        .with_context(|| format!("`{assignment}` has no `=`: write KEY=VALUE"))?;
    Ok((key.trim(), value))
}
