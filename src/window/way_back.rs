//! The runs that the user has left, and the button that returns to them.

use std::collections::VecDeque;

use super::Lab;
use crate::scene::Scene;
use crate::sim::Edit;
use crate::view::egui::{Button, Ui};
use crate::view::icons;
use crate::view::widgets::{grouped, icon_button};
use crate::words::counted;

/// The latest first.
#[derive(Default)]
pub struct WayBack(VecDeque<Bookmark>);

/// A run as it stood when it was left.
struct Bookmark {
    scene: Scene,
    script: Vec<Edit>,
}

impl Lab {
    fn bookmark(&self) -> Bookmark {
        Bookmark { scene: self.scene_on_screen(), script: self.script.clone() }
    }

    /// Lets `go` put another run on show. If it succeeds and this one `is_kept`, the way back leads here.
    pub(super) fn leave(
        &mut self,
        is_kept: bool,
        go: impl FnOnce(&mut Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let here = is_kept.then(|| self.bookmark());
        go(self)?;
        here.into_iter().for_each(|here| self.way_back.0.push_front(here));
        Ok(())
    }

    /// An edited run that this leaves joins the far end, so that going back reaches each in turn.
    fn go_back(&mut self) -> anyhow::Result<()> {
        let here = self.is_users().then(|| self.bookmark());
        if let Some(Bookmark { scene, script }) = self.way_back.0.pop_front() {
            self.show_scene(scene, false)?;
            self.script = script;
            self.way_back.0.extend(here);
        }
        Ok(())
    }

    pub(super) fn show_way_back(&mut self, ui: &mut Ui) {
        let Some(Bookmark { scene, .. }) = self.way_back.0.front() else {
            return;
        };
        let hint = format!(
            "{}: seed {}, tick {}, {}",
            scene.title,
            scene.seed,
            grouped(scene.tick),
            counted(scene.edits.len() as u64, "edit")
        );
        let forget = match self.way_back.0.len() {
            1 => "Forget that run".to_owned(),
            count => format!("Forget all {count} runs that you left"),
        };
        ui.horizontal(|ui| {
            if ui.add(Button::new("Back to your run").selected(true)).on_hover_text(hint).clicked()
            {
                let outcome = self.go_back();
                self.report(outcome);
            }
            if icon_button(ui, icons::CLOSE, &forget, false).clicked() {
                self.way_back.0.clear();
            }
        });
    }
}
