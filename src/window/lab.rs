//! The state of the laboratory, and the changes that can be made to it.

use bevy::prelude::Resource;

use super::dialogs::Dialog;
use super::document::Document;
use super::player::{Command, Playback, Player, Speed};
use super::recorder::Recorder;
use super::way_back::WayBack;
use crate::Catalog;
use crate::panel::parameters::Parameters;
use crate::panel::plots::Plots;
use crate::panel::stage::Framing;
use crate::param::{Param, Value};
use crate::scene::Scene;
use crate::sim::{Edit, EventKind};
use crate::view::egui::Theme;
use crate::view::{Detour, Edits, Selection, Snapshot, Tone, View, Views};
use crate::words::shell_line;

/// Everything in the window but the renderer.
#[derive(Resource)]
pub struct Lab {
    pub(super) catalog: Catalog,
    pub(super) views: Views,
    /// As it was started. [`Self::scene_on_screen`] adds what has happened since.
    pub(super) scene: Scene,
    /// The edits that the scene came with, as opposed to those made in the window.
    pub(super) script: Vec<Edit>,
    pub(super) way_back: WayBack,
    pub(super) view: View,
    pub(super) player: Player,
    pub(super) playback: Playback,

    pub(super) theme: Theme,
    pub(super) is_presenting: bool,
    /// Whether a widget had the keyboard at the end of the last frame.
    pub(super) was_typing: bool,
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
    pub(super) recorder: Option<Recorder>,
}

/// A message at the foot of the stage. Bad news stays until it is dismissed.
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    pub since: std::time::Instant,
}

impl Lab {
    /// Shows `scene`, paused if it is wanted `at` some tick or was saved at one.
    pub fn new(
        catalog: Catalog,
        views: Views,
        mut scene: Scene,
        at: Option<u64>,
        theme: Theme,
    ) -> anyhow::Result<Self> {
        if let Some(tick) = at.filter(|&tick| tick != scene.tick) {
            (scene.tick, scene.state_hash) = (tick, None);
        }
        let view = views.find(scene.model.name())?;
        let playback = Playback { speed: Speed::Auto, pause_on: [].into() };
        let player = start(&scene, view, &playback, at.is_none())?;
        Ok(Self {
            script: player.frame.snapshots[0].edits.clone(),
            player,
            plots: Plots::new(view.log_time, None),
            catalog,
            views,
            scene,
            way_back: WayBack::default(),
            view,
            playback,
            theme,
            is_presenting: false,
            was_typing: false,
            framing: Framing::default(),
            parameters: Parameters::default(),
            side: 0,
            tab: 0,
            selection: None,
            document: None,
            dialog: None,
            notice: None,
            recorder: None,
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
        for edit in self.player.unanswered() {
            scene.edits.retain(|earlier| earlier.tick <= edit.tick);
            scene.edits.push(edit);
            scene.state_hash = None;
        }
        scene
    }

    pub(super) fn command_line(&self) -> anyhow::Result<String> {
        let (scene, base) = (self.scene_on_screen(), self.catalog.scene(&self.scene.name)?);
        let mut words = [vec!["giveway".to_owned()], scene.arguments_from(&base)].concat();
        match (scene.compare, base.compare) {
            (Some(assignment), _) => words.extend(["--compare".to_owned(), assignment]),
            (None, Some(_)) => words.push("--no-compare".to_owned()),
            (None, None) => {}
        }
        words.extend(["--at".to_owned(), scene.tick.to_string()]);
        Ok(shell_line(words))
    }

    /// Whether the run has been edited in the window.
    pub(super) fn is_edited(&self) -> bool {
        self.scene_on_screen().edits != self.script
    }

    /// Whether the user has edited it anywhere: here, on the command line or in a file.
    pub(super) fn is_users(&self) -> bool {
        let name = self.catalog.names().find(|&name| name == self.scene.name);
        let built_in = name.and_then(|name| self.catalog.scene(name).ok());
        let own = built_in.map(|scene| scene.edits).unwrap_or_default();
        self.scene_on_screen().edits.iter().any(|edit| !own.contains(edit))
    }

    /// Puts another scene on show, keeping the way back to a run that is the user's.
    pub(super) fn open(&mut self, scene: Scene) -> anyhow::Result<()> {
        self.leave(self.is_users(), |lab| lab.show_scene(scene, true))
    }

    /// A failure leaves the present scene.
    pub(super) fn show_scene(&mut self, scene: Scene, play: bool) -> anyhow::Result<()> {
        let view = self.views.find(scene.model.name())?;
        self.player = start(&scene, view, &self.playback, play)?;
        self.script = self.snapshot().edits.clone();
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
        let scene = derive(&self.scene_on_screen())?;
        self.leave(true, |lab| lab.show_scene(scene, true))
    }

    /// The scene at tick 0, with the sliders where the user has put them.
    pub(super) fn scene_afresh(&self) -> Scene {
        let mut scene = self.scene.clone();
        (scene.tick, scene.state_hash) = (0, None);
        if self.is_edited() {
            scene.settings = self.snapshot().settings.clone();
            for Edit { key, value, .. } in self.player.unanswered() {
                scene.settings.set(key, &value.to_string()).expect("it was parsed for this key");
            }
            scene.edits.clear();
        }
        scene
    }

    /// Starts [afresh](Self::scene_afresh) after `change`, keeping the way back to an edited run.
    pub(super) fn restart(
        &mut self,
        change: impl FnOnce(&mut Scene) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut scene = self.scene_afresh();
        change(&mut scene)?;
        self.leave(self.is_edited(), |lab| {
            lab.player = start(&scene, lab.view, &lab.playback, lab.player.frame.is_playing)?;
            lab.script = lab.snapshot().edits.clone();
            (lab.scene, lab.side, lab.selection) = (scene, 0, None);
            Ok(())
        })
    }

    pub(super) fn set(&mut self, param: &Param, value: &Value) -> anyhow::Result<()> {
        if param.live {
            self.player.send(Command::Edit(Edits::one(param.key, value)));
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
        let tick = &self.snapshot().tick;
        let marks = self.snapshot().marks().filter(|mark| mark.kind != EventKind::Conflict);
        let ticks = marks.map(|mark| mark.tick);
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
        if let Some(bad_news) = self.player.refresh() {
            self.tell(Tone::Bad, bad_news);
        }
        if let Some(recorder) = self.recorder.take_if(|recorder| recorder.is_finished()) {
            match recorder.finish() {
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
