//! Choosing a file to open, or to save, export or record to.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::bail;

use super::Lab;
use super::dialogs::{Finished, confirm};
use super::document::Document;
use super::player::Command;
use super::recorder::{Recorder, film_options};
use crate::experiment::figure::Figure;
use crate::formats::output::replace;
use crate::record::Film;
use crate::scene::Scene;
use crate::view::Tone;
use crate::view::egui::text::{CCursor, CCursorRange};
use crate::view::egui::{self, TextEdit, Theme, Ui};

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
            film_options(ui, film, &lab.player.frame.snapshots);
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
                let film = Film { path, replace: replaces, ..film.clone() };
                lab.recorder = Some(Recorder::start(film, lab.scene_on_screen(), lab.view)?);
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
