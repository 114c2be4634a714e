//! Opening, saving, exporting and recording from the window.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use anyhow::{Context, bail};

use super::Lab;
use super::dialogs::{Finished, confirm};
use super::document::Document;
use super::player::Command;
use crate::experiment::figure::Figure;
use crate::formats::output::replace;
use crate::record::{Film, Pace, Progress, Recording, SECONDS, Size};
use crate::scene::Scene;
use crate::view::Tone;
use crate::view::egui::text::{CCursor, CCursorRange};
use crate::view::egui::{self, DragValue, Grid, ProgressBar, TextEdit, Theme, Ui};

/// What a file is being chosen for.
pub enum Purpose {
    Open,
    Save,
    Export(Figure),
    Record(Film),
}

impl Purpose {
    pub fn record(theme: Theme) -> Self {
        Self::Record(Film { theme, ..Film::default() })
    }

    /// The dialog's heading, its button, and the extensions that it takes, the default first.
    fn words(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a scene, a saved run, traces or a log", "Open", &["ron"]),
            Self::Save => ("Save this run, with its edits", "Save", &["ron"]),
            Self::Export(_) => ("Export this plot", "Export", &["svg", "csv"]),
            Self::Record(_) => ("Record this run", "Start recording", &["mp4", "gif", "png"]),
        }
    }
}

/// A path to type, beside the system's own file chooser, which not every desktop has.
pub struct FileDialog {
    purpose: Purpose,
    path: String,
    is_new: bool,
    chooser: Option<JoinHandle<Option<PathBuf>>>,
}

impl FileDialog {
    pub fn new(purpose: Purpose, scene: &Scene) -> Self {
        let stem = Path::new(&scene.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = match purpose {
            Purpose::Open => String::new(),
            _ => format!("{stem}-{}.{}", scene.seed, purpose.words().2[0]),
        };
        let path = std::env::current_dir().unwrap_or_default().join(name).display().to_string();
        Self { purpose, path, is_new: true, chooser: None }
    }

    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) -> Finished {
        let (heading, verb, extensions) = self.purpose.words();
        ui.heading(heading);
        self.path_field(ui, extensions);
        if let Purpose::Record(film) = &mut self.purpose {
            film_options(ui, film, lab.snapshot().tick);
        }
        let typed = Path::new(self.path.trim());
        let path = match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.to_owned(),
        };
        let replaces = !matches!(self.purpose, Purpose::Open) && path.is_file();
        let answer = confirm(ui, if replaces { "Replace the existing file" } else { verb });
        if answer != Some(true) {
            return Ok(answer.is_some());
        }
        // Enter is too easily pressed to lose a file by.
        anyhow::ensure!(
            !replaces || !ui.input(|input| input.key_pressed(egui::Key::Enter)),
            "that file exists: click to replace it"
        );

        let is = |wanted: &str| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
        };
        let text = match &self.purpose {
            Purpose::Open => return lab.open_files(&[path]).map(|()| true),
            Purpose::Record(film) => {
                lab.recording =
                    Some(Job::start(Film { path, replace: replaces, ..film.clone() }, lab)?);
                return Ok(true);
            }
            Purpose::Save if is("ron") => lab.scene_on_screen().to_ron(),
            Purpose::Export(figure) if is("svg") => figure.to_svg(),
            Purpose::Export(figure) if is("csv") => figure.to_csv(),
            _ => bail!("the name must end in .{}", extensions.join(" or .")),
        };
        replace(&path, |file| Ok(file.write_all(text.as_bytes())?))?;
        lab.tell(Tone::Good, format!("Wrote {}", path.display()));
        Ok(true)
    }

    fn path_field(&mut self, ui: &mut Ui, extensions: &'static [&'static str]) {
        if let Some(chooser) = self.chooser.take_if(|chooser| chooser.is_finished())
            && let Ok(Some(path)) = chooser.join()
        {
            self.path = path.display().to_string();
        }
        let label = ui.label("File");
        ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.path).desired_width(ui.available_width() - 96.0);
            let mut field = field.show(ui);
            field.response.response.clone().labelled_by(label.id);
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                // Selected, so that typing replaces the suggestion.
                let whole =
                    CCursorRange::two(CCursor::new(0), CCursor::new(self.path.chars().count()));
                field.state.cursor.set_char_range(Some(whole));
                field.state.store(ui.ctx(), field.response.id);
                field.response.request_focus();
            }
            if ui.add_enabled(self.chooser.is_none(), egui::Button::new("Browse…")).clicked() {
                self.chooser = Some(self.browse(extensions));
            }
        });
        if extensions.len() > 1 {
            ui.horizontal(|ui| {
                for extension in extensions {
                    let with_it =
                        Path::new(&self.path).with_extension(extension).display().to_string();
                    ui.selectable_value(&mut self.path, with_it, extension.to_uppercase());
                }
            });
        }
    }

    /// The chooser is waited for on a thread of its own, so the window goes on drawing.
    fn browse(&self, extensions: &'static [&'static str]) -> JoinHandle<Option<PathBuf>> {
        let (path, chooser) = (Path::new(&self.path), rfd::AsyncFileDialog::new());
        let chosen: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
            match self.purpose {
                Purpose::Open => Box::pin(chooser.pick_file()),
                _ => {
                    let named = chooser
                        .set_file_name(path.file_name().unwrap_or_default().to_string_lossy());
                    Box::pin(
                        named
                            .set_directory(path.parent().unwrap_or(path))
                            .add_filter(extensions.join(", "), extensions)
                            .save_file(),
                    )
                }
            };
        std::thread::spawn(|| bevy::tasks::block_on(chosen).map(PathBuf::from))
    }
}

fn film_options(ui: &mut Ui, film: &mut Film, now: u64) {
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
                ui.selectable_value(&mut range, (now, None), "From here on");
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

impl Lab {
    /// Opens a scene, or else files of traces or interactions that belong together.
    pub(super) fn open_files(&mut self, paths: &[PathBuf]) -> anyhow::Result<()> {
        let is_scene = |path: &&PathBuf| {
            let name = path.to_string_lossy().to_lowercase();
            name.trim_end_matches(".gz").ends_with(".ron")
        };
        match paths.iter().find(is_scene) {
            Some(path) => {
                self.open(self.catalog.scene(&std::path::absolute(path)?.to_string_lossy())?)
            }
            None => {
                self.document = Some(Document::open(paths)?);
                self.player.send(Command::Pause);
                Ok(())
            }
        }
    }
}

/// A recording under way. Dropping it, as closing the window does, leaves a playable file.
///
/// Never drop an unfinished one inside a system: it waits for its thread, which needs Bevy's task pool.
pub struct Job {
    path: PathBuf,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<anyhow::Result<Recording>>>,
}

impl Job {
    fn start(film: Film, lab: &Lab) -> anyhow::Result<Self> {
        film.check()?;
        let (path, progress) = (film.path.clone(), Arc::new(Progress::default()));
        let (scene, view, shared) = (lab.scene_on_screen(), lab.view, progress.clone());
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

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.stop.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
