//! The state of the laboratory, and the changes that can be made to it.

use bevy::prelude::Resource;

use super::dialogs::Dialog;
use super::document::Document;
use super::files::Job;
use super::player::{Command, Playback, Player, Speed};
use crate::Catalog;
use crate::panel::parameters::Parameters;
use crate::panel::plots::Plots;
use crate::panel::stage::Framing;
use crate::param::{Param, Value};
use crate::scene::Scene;
use crate::sim::EventKind;
use crate::view::egui::Theme;
use crate::view::{Detour, Selection, Snapshot, Tone, View, Views};
use crate::words::shell_line;

/// Everything in the window but the renderer.
#[derive(Resource)]
pub struct Lab {
    pub(super) catalog: Catalog,
    pub(super) views: Views,
    /// As it was started. [`Self::scene_on_screen`] adds what has happened since.
    pub(super) scene: Scene,
    /// A run that was left for another scene, as it stood then.
    pub(super) origin: Option<Scene>,
    pub(super) view: View,
    pub(super) player: Player,
    pub(super) playback: Playback,

    pub(super) theme: Theme,
    pub(super) is_presenting: bool,
    pub(super) framing: Framing,
    pub(super) parameters: Parameters,
    pub(super) plots: Plots,
    /// Which of two runs the side panel is about.
    pub(super) side: usize,
    pub(super) tab: usize,
    pub(super) selection: Option<Selection>,

    /// While there is one, it takes the place of the scene.
    pub(super) document: Option<Document>,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<Notice>,
    pub(super) recording: Option<Job>,
}

/// A message at the foot of the stage. Bad news stays until it is dismissed.
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    pub since: std::time::Instant,
}

impl Lab {
    pub fn new(catalog: Catalog, views: Views, scene: Scene, theme: Theme) -> anyhow::Result<Self> {
        let view = views.find(scene.model.name())?;
        let playback = Playback { speed: Speed::Auto, pause_on: [].into() };
        Ok(Self {
            player: start(&scene, view, &playback, true)?,
            plots: Plots::new(view.log_time, None),
            catalog,
            views,
            scene,
            origin: None,
            view,
            playback,
            theme,
            is_presenting: false,
            framing: Framing::default(),
            parameters: Parameters::default(),
            side: 0,
            tab: 0,
            selection: None,
            document: None,
            dialog: None,
            notice: None,
            recording: None,
        })
    }

    /// The run of the scene itself, as opposed to one it is compared with.
    pub(super) fn snapshot(&self) -> &Snapshot {
        &self.player.frame.snapshots[0]
    }

    /// The scene that reproduces what is on the screen.
    pub(super) fn scene_on_screen(&self) -> Scene {
        let mut scene = self.scene.clone();
        scene.edits = self.snapshot().edits.clone();
        scene.tick = self.snapshot().tick;
        scene.state_hash = self.player.frame.state_hash.clone();
        scene
    }

    pub(super) fn command_line(&self) -> anyhow::Result<String> {
        let (scene, base) = (self.scene_on_screen(), self.catalog.scene(&self.scene.name)?);
        let mut words = [vec!["giveway".to_owned()], scene.arguments_from(&base)].concat();
        words.extend(
            scene.compare.into_iter().flat_map(|compare| ["--compare".to_owned(), compare]),
        );
        words.extend(["--at".to_owned(), scene.tick.to_string()]);
        Ok(shell_line(words))
    }

    /// Puts another scene on show, keeping the way back to a run that has edits.
    pub(super) fn open(&mut self, scene: Scene) -> anyhow::Result<()> {
        let here = self.scene_on_screen();
        self.show_scene(scene)?;
        if !here.edits.is_empty() {
            self.origin = Some(here);
        }
        Ok(())
    }

    /// A failure leaves the present scene.
    pub(super) fn show_scene(&mut self, scene: Scene) -> anyhow::Result<()> {
        let view = self.views.find(scene.model.name())?;
        self.player = start(&scene, view, &self.playback, true)?;
        if view.world != self.view.world {
            (self.plots, self.tab) = (Plots::new(view.log_time, None), 0);
        }
        (self.scene, self.view, self.framing, self.parameters) =
            (scene, view, Framing::default(), Parameters::default());
        (self.side, self.selection, self.document) = (0, None, None);
        Ok(())
    }

    /// Shows a scene made from the one on the screen, and keeps the way back.
    pub(super) fn take_detour(&mut self, derive: Detour) -> anyhow::Result<()> {
        let here = self.scene_on_screen();
        self.show_scene(derive(&here)?)?;
        if self.origin.is_none() || !here.edits.is_empty() {
            self.origin = Some(here);
        }
        Ok(())
    }

    /// Starts again from tick 0 after `change`. Sliders stay where the user has put them.
    pub(super) fn restart(
        &mut self,
        change: impl FnOnce(&mut Scene) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut scene = self.scene.clone();
        (scene.tick, scene.state_hash) = (0, None);
        if self.snapshot().edits != scene.edits {
            scene.settings = self.snapshot().settings.clone();
            scene.edits.clear();
        }
        change(&mut scene)?;
        self.player = start(&scene, self.view, &self.playback, self.player.frame.is_playing)?;
        (self.scene, self.side, self.selection) = (scene, 0, None);
        Ok(())
    }

    pub(super) fn set(&mut self, param: &Param, value: &Value) -> anyhow::Result<()> {
        if param.live {
            self.player.send(Command::Edit(param.key, value.to_string()));
            return Ok(());
        }
        self.restart(|scene| scene.set(&format!("{}={value}", param.key)))
    }

    pub(super) fn configure(&mut self, change: impl FnOnce(&mut Playback)) {
        change(&mut self.playback);
        self.player.send(Command::Configure(self.playback.clone()));
    }

    /// The nearest tick with a marker, before or after the present one.
    pub(super) fn neighbouring_event(&self, is_later: bool) -> Option<u64> {
        let Snapshot { history, edits, tick, .. } = self.snapshot();
        let marks = history
            .marks()
            .iter()
            .filter(|mark| mark.kind != EventKind::Conflict)
            .map(|mark| mark.tick);
        let ticks = marks.chain(edits.iter().map(|edit| edit.tick));
        if is_later {
            ticks.filter(|at| at > tick).min()
        } else {
            ticks.filter(|at| at < tick).max()
        }
    }

    pub(super) fn tell(&mut self, tone: Tone, text: impl ToString) {
        self.notice =
            Some(Notice { text: text.to_string(), tone, since: std::time::Instant::now() });
    }

    /// Shows the user why something failed, if it did.
    pub(super) fn report(&mut self, outcome: anyhow::Result<()>) {
        if let Err(error) = outcome {
            self.tell(Tone::Bad, format!("{error:#}"));
        }
    }

    /// Takes up what the other threads have done since the last frame.
    pub(super) fn catch_up(&mut self) {
        if let Some(refusal) = self.player.refresh() {
            self.tell(Tone::Bad, refusal);
        }
        if let Some(job) = self.recording.take_if(|job| job.is_finished()) {
            match job.finish() {
                Ok(message) => self.tell(Tone::Good, message),
                Err(error) => self.report(Err(error)),
            }
        }
        if self.player.is_settled()
            && let Some(saved) = self.scene.state_hash.take()
            && self.snapshot().tick == self.scene.tick
        {
            match self.player.frame.state_hash.as_ref() == Some(&saved) {
                true => self.tell(Tone::Good, format!("Replayed to the saved state, {saved}")),
                false => self.tell(Tone::Bad, "This replay differs from the saved run: its settings, or Giveway, have changed since"),
            }
        }
    }
}

fn start(scene: &Scene, view: View, playback: &Playback, play: bool) -> anyhow::Result<Player> {
    let mut player = Player::start(scene, view, playback.clone())?;
    match scene.tick {
        0 if play && scene.state_hash.is_none() => player.send(Command::Play),
        tick => player.send(Command::Seek(tick)),
    }
    Ok(player)
}
