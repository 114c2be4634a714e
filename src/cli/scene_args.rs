//! The arguments of every command that takes a scene.

use anyhow::Context;

use crate::Catalog;
use crate::scene::Scene;

#[derive(clap::Args, Clone)]
pub struct SceneArgs {
    /// A built-in scene (see `giveway scenes`) or a .ron file
    #[arg(default_value = "junction")]
    pub scene: String,
    /// The source of all randomness [default: the scene's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change a setting; `giveway scenes SCENE --keys` lists them
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// Change a setting during the run, once TICK ticks have passed
    #[arg(long = "edit", value_name = "TICK:KEY=VALUE")]
    pub edits: Vec<String>,
    /// Leave out the edits that the scene itself holds
    #[arg(long)]
    pub no_edits: bool,
}

impl SceneArgs {
    pub fn open(&self, catalog: &Catalog) -> anyhow::Result<Scene> {
        let mut scene = catalog.scene(&self.scene)?;
        scene.seed = self.seed.unwrap_or(scene.seed);
        if self.seed.is_some()
            || self.no_edits
            || !self.settings.is_empty()
            || !self.edits.is_empty()
        {
            // It is no longer the run that was saved.
            scene.state_hash = None;
        }
        for setting in &self.settings {
            scene.set(setting).context("--set")?;
        }
        if self.no_edits {
            scene.edits.clear();
        }
        for edit in &self.edits {
            let timed = edit
                .split_once(':')
                .and_then(|(tick, rest)| Some((tick.trim().parse().ok()?, rest)));
            let (tick, assignment) =
                timed.with_context(|| format!("--edit: write `{edit}` as TICK:KEY=VALUE"))?;
            scene.plan_edit(tick, assignment).context("--edit")?;
        }
        scene.rival()?;
        Ok(scene)
    }
}
