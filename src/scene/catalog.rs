//! The worlds and scenes that a program knows.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::Scene;
use crate::formats::read_text;
use crate::sim::Model;

/// Far beyond any real scene, yet quick to refuse.
const MAX_SCENE_MEGABYTES: usize = 16;

/// The kinds of world and the named scenes on offer.
#[derive(Clone, Default)]
pub struct Catalog {
    models: Vec<Arc<dyn Model>>,
    scenes: Vec<(&'static str, &'static str)>,
}

impl Catalog {
    /// Adds a kind of world, in place of any with the same name.
    pub fn add_world(&mut self, model: impl Model) -> &mut Self {
        self.models.retain(|known| known.name() != model.name());
        self.models.push(Arc::new(model));
        self
    }

    /// Adds a named scene, given as RON.
    pub fn add_scene(&mut self, name: &'static str, ron: &'static str) -> &mut Self {
        self.scenes.push((name, ron));
        self
    }

    /// The names of the scenes, in the order added.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.scenes.iter().map(|(name, _)| *name)
    }

    /// The RON of a named scene, or of a scene file.
    pub fn source(&self, name_or_path: &str) -> anyhow::Result<String> {
        if let Some((_, ron)) = self.scenes.iter().find(|(name, _)| *name == name_or_path) {
            return Ok((*ron).to_owned());
        }
        let path = Path::new(name_or_path);
        if path.extension().is_none() && !path.is_file() {
            let names = self.names().join(", ");
            bail!("there is no scene `{name_or_path}`: give a .ron file or one of {names}");
        }
        Ok(read_text(path, MAX_SCENE_MEGABYTES)?)
    }

    /// Opens a named scene, or a scene file.
    pub fn scene(&self, name_or_path: &str) -> anyhow::Result<Scene> {
        let scene = self.parse(name_or_path, &self.source(name_or_path)?);
        let name = name_or_path.to_lowercase();
        let is_data = [".csv", ".xml", ".xes", ".trace", ".jsonl"]
            .iter()
            .any(|it| name.trim_end_matches(".gz").ends_with(it));
        ensure!(
            scene.is_ok() || !is_data,
            "{name_or_path} is not a scene: `check` and `revise` read traces, and `infer` reads logs"
        );
        scene
    }

    pub(super) fn model(&self, name: &str) -> anyhow::Result<Arc<dyn Model>> {
        self.models.iter().find(|model| model.name() == name).cloned().with_context(|| {
            let names = self.models.iter().map(|model| model.name()).join(", ");
            format!("`world` cannot be `{name}`: it takes one of {names}")
        })
    }
}
