//! What the user can ask for, by button, menu or key.

use std::hash::{BuildHasher, RandomState};

use super::Lab;
use super::dialogs::Dialog;
use super::files::{FileDialog, Purpose};
use super::player::{Command, Speed};
use crate::panel::stage::Framing;
use crate::scene::Scene;
use crate::view::Tone;
use crate::view::egui::{self, Key, Modifiers, Theme};

/// The slowest and the fastest finite speed, in ticks a second.
pub const SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=100_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    PlayOrPause,
    Step,
    StepBack,
    NextEvent,
    PreviousEvent,
    ToStart,
    Faster,
    Slower,
    AutoSpeed,
    Restart,
    NewSeed,
    Gallery,
    Compare,
    Open,
    Save,
    CopyCommand,
    Record,
    ResetView,
    Theme,
    Present,
    Help,
    Dismiss,
}

impl Action {
    /// Each with its name and its key. No two differ by a modifier alone, since a slow frame can
    /// miss a modifier.
    pub const TABLE: &[(Self, &str, Key)] = &[
        (Self::Open, "Open a file", Key::O),
        (Self::Save, "Save this run", Key::S),
        (Self::Record, "Record", Key::V),
        (Self::CopyCommand, "Copy the command line", Key::L),
        (Self::NextEvent, "Next change", Key::PageDown),
        (Self::PreviousEvent, "Previous change", Key::PageUp),
        (Self::PlayOrPause, "Play or pause", Key::Space),
        (Self::Step, "Step", Key::ArrowRight),
        (Self::StepBack, "Step back", Key::ArrowLeft),
        (Self::ToStart, "Rewind to the start", Key::Home),
        (Self::Faster, "Faster", Key::ArrowUp),
        (Self::Slower, "Slower", Key::ArrowDown),
        (Self::AutoSpeed, "Automatic speed", Key::A),
        (Self::Restart, "Restart", Key::R),
        (Self::NewSeed, "New seed", Key::N),
        (Self::Gallery, "Scenes", Key::G),
        (Self::Compare, "Compare", Key::C),
        (Self::ResetView, "Reset pan and zoom", Key::F),
        (Self::Theme, "Light or dark", Key::T),
        (Self::Present, "Presentation mode", Key::P),
        (Self::Help, "Help", Key::F1),
        (Self::Dismiss, "Close or go back", Key::Escape),
    ];

    fn entry(self) -> &'static (Self, &'static str, Key) {
        Self::TABLE.iter().find(|entry| entry.0 == self).expect("the table has every action")
    }

    pub fn name(self) -> &'static str {
        self.entry().1
    }

    pub fn shortcut(self) -> &'static str {
        self.entry().2.name()
    }
}

impl Lab {
    /// Keys belong to a dialog, a menu or a focused widget while there is one. That includes the
    /// Escape that has just taken the focus away.
    pub(super) fn follow_keys(&mut self, context: &egui::Context) {
        if self.dialog.is_some()
            || (self.was_typing && context.input(|input| input.key_pressed(Key::Escape)))
            || context.egui_wants_keyboard_input()
            || egui::Popup::is_any_open(context)
        {
            return;
        }
        for &(action, _, key) in Action::TABLE {
            let is_customary = matches!(action, Action::Open | Action::Save);
            let modifiers =
                [Modifiers::NONE].into_iter().chain(is_customary.then_some(Modifiers::COMMAND));
            for _ in 0..context.input_mut(|input| {
                modifiers.map(|held| input.count_and_consume_key(held, key)).sum()
            }) {
                self.perform(action, context);
            }
        }
    }

    pub(super) fn perform(&mut self, action: Action, context: &egui::Context) {
        let outcome = self.try_to_perform(action, context);
        self.report(outcome);
    }

    fn try_to_perform(&mut self, action: Action, context: &egui::Context) -> anyhow::Result<()> {
        let speed = self.player.frame.ticks_a_second;
        match action {
            Action::PlayOrPause => self.player.send(Command::PlayOrPause),
            Action::Step => self.player.send(Command::Step),
            Action::StepBack => self.player.send(Command::StepBack),
            Action::ToStart => self.player.send(Command::Seek(0)),
            Action::NextEvent | Action::PreviousEvent => {
                let tick = self.neighbouring_event(action == Action::NextEvent);
                tick.into_iter().for_each(|tick| self.player.send(Command::Seek(tick)));
            }
            Action::Faster => self.set_speed(speed * 2.0),
            Action::Slower => self.set_speed(speed.min(*SPEEDS.end()) / 2.0),
            Action::AutoSpeed if self.playback.speed == Speed::Auto => {
                self.set_speed(self.view.pace)
            }
            Action::AutoSpeed => self.configure(|playback| playback.speed = Speed::Auto),
            Action::Restart => self.restart(|_| Ok(()))?,
            Action::NewSeed => self.restart(|scene| {
                scene.seed = RandomState::new().hash_one(scene.seed) % 10_000;
                Ok(())
            })?,
            Action::Gallery => self.dialog = Some(Dialog::gallery(&self.catalog)?),
            Action::Compare if self.scene.compare.is_some() => self.end_comparison()?,
            Action::Compare => self.dialog = Some(Dialog::compare(&self.scene_afresh().settings)),
            Action::Open => self.ask_for_file(Purpose::Open),
            Action::Save => self.ask_for_file(Purpose::Save),
            Action::Record if self.recorder.is_some() => {
                anyhow::bail!("a recording is already under way")
            }
            Action::Record => self.ask_for_file(Purpose::record(self.theme)),
            Action::CopyCommand => {
                let line = self.command_line()?;
                context.copy_text(line.clone());
                self.tell(Tone::Good, format!("Copied: {line}"));
            }
            Action::ResetView => self.framing = Framing::default(),
            Action::Theme => self.theme = Theme::from_dark_mode(self.theme == Theme::Light),
            Action::Present => self.present(!self.is_presenting),
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Dismiss if self.is_presenting => self.present(false),
            Action::Dismiss => (self.selection, self.notice) = (None, None),
        }
        Ok(())
    }

    /// The top of the range means flat out.
    pub(super) fn set_speed(&mut self, speed: f64) {
        let speed = if speed >= *SPEEDS.end() { f64::INFINITY } else { speed.max(*SPEEDS.start()) };
        self.configure(|playback| playback.speed = Speed::Fixed(speed));
    }

    /// Goes on with the left run alone, from the tick on the screen.
    fn end_comparison(&mut self) -> anyhow::Result<()> {
        let (mut scene, script) = (self.scene_on_screen(), self.script.clone());
        (scene.state_hash, scene.compare) = (None, None);
        self.show_scene(scene, self.player.frame.is_playing)?;
        self.script = script;
        Ok(())
    }

    /// Starts two runs from tick 0, the second with the `assignment`.
    pub(super) fn compare(&mut self, assignment: String) -> anyhow::Result<()> {
        self.restart(|scene| {
            scene.compare = Some(assignment);
            let differs = |(_, rival): (_, Scene)| {
                rival.settings != scene.settings || rival.edits != scene.edits
            };
            anyhow::ensure!(
                scene.rival()?.is_some_and(differs),
                "both runs would be the same: choose another value for the right"
            );
            Ok(())
        })?;
        self.player.send(Command::Play);
        Ok(())
    }

    pub(super) fn ask_for_file(&mut self, purpose: Purpose) {
        self.player.send(Command::Pause);
        self.dialog = Some(Dialog::File(FileDialog::new(purpose, &self.scene)));
    }

    fn present(&mut self, is_presenting: bool) {
        self.is_presenting = is_presenting;
        self.notice = None;
        if is_presenting {
            self.tell(
                Tone::Neutral,
                "Space plays and pauses, the arrows step, and Esc brings the controls back",
            );
        }
    }
}
