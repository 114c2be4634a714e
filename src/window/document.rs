//! A user's own trace file or interaction log, opened in the window.

use std::path::Path;

use crate::view::egui::Ui;

pub struct Document;

impl Document {
    /// Begins to read `paths`, without waiting.
    pub fn open(_paths: &[std::path::PathBuf]) -> anyhow::Result<Self> {
        anyhow::bail!("{} is not a scene", Path::new("this").display())
    }

    /// Fills the window. Returns whether the user has closed it.
    pub fn show(&mut self, _ui: &mut Ui) -> bool {
        true
    }
}
