//! A junction's counterexample as a scene.

use super::Scene;
use crate::worlds::junction::Counterexample;

impl Scene {
    /// A scene that plays `counterexample` on the roads of this one, under `norms`, given as text.
    pub fn replaying(&self, counterexample: &Counterexample, norms: &str) -> anyhow::Result<Self> {
        let mut replay = Self::new(self.model.clone());
        counterexample.stage(&mut replay.settings, &self.settings, norms)?;
        replay.seed = counterexample.seed;
        replay.title = "A counterexample".to_owned();
        replay.about = format!("Everyone obeys the norms, yet {}.", counterexample.description);
        Ok(replay)
    }
}
