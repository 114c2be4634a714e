//! Recording from the window: the film's options, and the thread that makes it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use anyhow::Context;

use crate::record::{Film, Pace, Progress, Recording, SECONDS, Size};
use crate::scene::Scene;
use crate::view::egui::{DragValue, Grid, ProgressBar, Ui};
use crate::view::{Snapshot, View};

pub fn film_options(ui: &mut Ui, film: &mut Film, snapshots: &[Snapshot]) {
    let (now, is_over) = (snapshots[0].tick, snapshots.iter().all(|it| it.is_finished));
    Grid::new("film").spacing([12.0, 6.0]).show(ui, |ui| {
        let label = ui.label("Length");
        ui.add(DragValue::new(&mut film.seconds).range(SECONDS).max_decimals(0).suffix(" s"))
            .labelled_by(label.id);
        ui.end_row();
        ui.label("Ticks");
        ui.horizontal(|ui| {
            let mut range = (film.from, film.to);
            ui.selectable_value(&mut range, (0, None), "The whole run");
            ui.selectable_value(&mut range, (0, Some(now)), "Up to here");
            if now > 0 {
                ui.add_enabled_ui(!is_over, |ui| {
                    ui.selectable_value(&mut range, (now, None), "From here on")
                        .on_disabled_hover_text("The scene has ended by this tick");
                });
            }
            (film.from, film.to) = range;
        });
        ui.end_row();
        ui.label("Pace");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut film.pace, Pace::Story, "Story")
                .on_hover_text("A title, slow around what matters, and an ending");
            ui.selectable_value(&mut film.pace, Pace::Constant, "Constant");
        });
        ui.end_row();
        ui.label("Size");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut film.size, None, "Usual");
            ui.selectable_value(
                &mut film.size,
                Some(Size { width: 1920, height: 1080 }),
                "1920x1080",
            );
            ui.checkbox(&mut film.world_only, "World only");
        });
    });
}

/// A recording under way. Dropping it, as closing the window does, leaves a playable file.
///
/// Never drop an unfinished one inside a system: it waits for its thread, which needs Bevy's task pool.
pub struct Recorder {
    path: PathBuf,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<anyhow::Result<Recording>>>,
}

impl Recorder {
    pub fn start(film: Film, scene: Scene, view: View) -> anyhow::Result<Self> {
        film.check()?;
        let (path, progress) = (film.path.clone(), Arc::new(Progress::default()));
        let shared = progress.clone();
        let thread = std::thread::Builder::new()
            .name("recording".to_owned())
            .spawn(move || film.record(&scene, view, &shared))?;
        Ok(Self { path, progress, thread: Some(thread) })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// What to tell the user.
    pub fn finish(mut self) -> anyhow::Result<String> {
        let recording = self
            .thread
            .take()
            .and_then(|thread| thread.join().ok())
            .context("the recording failed")??;
        let part = if recording.was_stopped {
            format!("the first {:.1} s of ", recording.seconds)
        } else {
            String::new()
        };
        Ok(format!("Wrote {part}{}", self.path.display()))
    }

    pub fn show(&self, ui: &mut Ui) {
        let (done, total) =
            (self.progress.frames_done.load(Relaxed), self.progress.frames.load(Relaxed));
        ui.label(if total == 0 { "Running the scene to film it" } else { "Recording" });
        ui.add(
            ProgressBar::new(done as f32 / total.max(1) as f32)
                .desired_width(140.0)
                .show_percentage(),
        );
        if ui.button("Stop").on_hover_text("Keep what has been recorded so far").clicked() {
            self.progress.stop.store(true, Relaxed);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.progress.stop.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
