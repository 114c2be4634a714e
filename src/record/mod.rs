//! Films a scene, with no display and no outside program.

mod encode;
mod script;
mod studio;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::{Context, ensure};
use bevy::prelude::Resource;
use itertools::Itertools;

use self::encode::Format;
use self::script::{Brief, Shot};
use self::studio::Studio;
use crate::panel::plots::Plots;
use crate::panel::slide::{Slide, title_card};
use crate::panel::stage::{Caption, Framing};
use crate::scene::Scene;
use crate::sim::{EventKind, Mark, Report};
use crate::view::egui::{self, Theme};
use crate::view::{Runs, Screen, Snapshot, Stage, View, require_adapter};

/// The lengths that a film may have, in seconds. Its encoded frames are held in memory.
pub const SECONDS: std::ops::RangeInclusive<f64> = 1.0..=600.0;
/// The size, in points, that frames are laid out for, whatever their size in pixels.
const LAYOUT: egui::Vec2 = egui::vec2(1280.0, 720.0);

/// A frame's width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(w, h)| Some((w.trim().parse().ok()?, h.trim().parse().ok()?)));
        match sides {
            Some((width @ 160..=3840, height @ 90..=2160)) => Ok(Self { width, height }),
            _ => Err("write it as WIDTHxHEIGHT, from 160x90 to 3840x2160".to_owned()),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

crate::choice! {
    /// How a film spends its time.
    pub enum Pace {
        /// A title, slow around what matters, fast between, and an ending.
        Story = "story",
        /// Every tick for the same time.
        Constant = "constant",
    }
}

/// What to film, and how.
#[derive(Clone, Debug)]
pub struct Film {
    pub path: PathBuf,
    /// Whether a file already there may be replaced.
    pub replace: bool,
    /// `None` takes the format's default.
    pub size: Option<Size>,
    pub seconds: f64,
    pub pace: Pace,
    pub from: u64,
    /// `None` is the scene's end.
    pub to: Option<u64>,
    pub world_only: bool,
    pub theme: Theme,
}

impl Default for Film {
    fn default() -> Self {
        Self {
            path: PathBuf::new(),
            replace: false,
            size: None,
            seconds: 30.0,
            pace: Pace::Story,
            from: 0,
            to: None,
            world_only: false,
            theme: Theme::Dark,
        }
    }
}

/// How far a recording has come, and the way to stop it. Shared between threads.
#[derive(Default)]
pub struct Progress {
    pub frames_done: AtomicU64,
    /// Zero while the run is still being simulated.
    pub frames: AtomicU64,
    /// Once set, the file is closed with the frames it has.
    pub stop: AtomicBool,
}

/// A finished recording.
pub struct Recording {
    pub frames: usize,
    pub seconds: f64,
    pub size: Size,
    pub was_stopped: bool,
    /// Of the filmed run at its last tick, before any encore.
    pub report: Report,
}

impl Film {
    /// Refuses at once what could not be recorded.
    pub fn check(&self) -> anyhow::Result<(Format, Size)> {
        let (format, name) = (Format::of(&self.path)?, self.path.display());
        let size = self.size.unwrap_or(format.default_size());
        let is_even = size.width.is_multiple_of(2) && size.height.is_multiple_of(2);
        ensure!(
            is_even || format != Format::Mp4,
            "an MP4 needs an even width and height, not {size}"
        );
        ensure!(
            SECONDS.contains(&self.seconds),
            "a film lasts from {} to {} seconds",
            SECONDS.start(),
            SECONDS.end()
        );
        ensure!(
            self.to.is_none_or(|to| to >= self.from),
            "the last tick cannot come before the first"
        );
        ensure!(
            self.replace || !self.path.exists(),
            "{name} already exists: choose another name, or replace it with --force"
        );
        let folder =
            std::path::absolute(&self.path)?.parent().map(PathBuf::from).unwrap_or_default();
        tempfile::tempfile_in(&folder)
            .with_context(|| format!("cannot write into {}", folder.display()))?;
        Ok((format, size))
    }

    pub fn record(
        &self,
        scene: &Scene,
        view: View,
        progress: &Progress,
    ) -> anyhow::Result<Recording> {
        let (format, size) = self.check()?;
        let mut runs = Runs::start(scene, view)?;
        require_adapter()?;

        // The run is seen through once, so that the script knows what is coming.
        while self.to.map_or(!runs.finished(), |to| runs.tick() < to) {
            ensure!(!progress.stop.load(Relaxed), "stopped before the first frame");
            runs.step(false);
        }
        let last = runs.tick();
        ensure!(self.from <= last, "the run ends at tick {last}, before the film would begin");
        let shots = self.script(&mut runs, view, format);
        progress.frames.store(shots.len() as u64, Relaxed);

        let mut director = Director { film: self, view, runs, last, report: None };
        let screen = FilmScreen {
            scene: scene.clone(),
            frame: director.frame(&shots[0], 0.0)?,
            plots: Plots::new(view.log_time, Some(shots[shots.len() - 1].position.ceil() as u64)),
            zoom: (size.width as f32 / LAYOUT.x).min(size.height as f32 / LAYOUT.y),
            theme: self.theme,
            world_only: self.world_only,
        };
        let mut studio = Studio::new(screen, size, format.fps());
        let (sender, receiver) = mpsc::sync_channel(4);
        studio.roll(sender)?;

        let (path, count) = (std::path::absolute(&self.path)?, shots.len());
        let frames = std::thread::scope(|scope| {
            let frames = receiver
                .into_iter()
                .take(count)
                .inspect(|_| _ = progress.frames_done.fetch_add(1, Relaxed));
            let encoder = scope.spawn(|| format.write(&path, size, frames));
            let mut previous = shots[0].position;
            // The last frame is drawn again until it has come back from the graphics adapter.
            for shot in shots.iter().chain(std::iter::repeat_n(&shots[count - 1], 8)) {
                if encoder.is_finished() || progress.stop.load(Relaxed) {
                    break;
                }
                let ticks_a_second = (shot.position
                    - std::mem::replace(&mut previous, shot.position))
                    * f64::from(format.fps());
                studio.screen::<FilmScreen>().frame = director.frame(shot, ticks_a_second)?;
                studio.draw()?;
            }
            drop(studio);
            let written = encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.with_context(|| format!("cannot write {}", self.path.display()))
        })?;
        let report = director.report.unwrap_or_else(|| director.runs.first().report());
        Ok(Recording {
            frames,
            seconds: frames as f64 / f64::from(format.fps()),
            size,
            was_stopped: frames < count,
            report,
        })
    }

    fn script(&self, runs: &mut Runs, view: View, format: Format) -> Vec<Shot> {
        let snapshots = runs.snapshots();
        let edits = snapshots[0].edits.iter().map(|edit| Mark {
            tick: edit.tick,
            kind: EventKind::Edit,
            text: format!("Changed: {} = {}", edit.key, edit.value).into(),
        });
        let marks =
            snapshots.iter().flat_map(|snapshot| snapshot.history.marks()).cloned().chain(edits);
        let brief = Brief {
            ticks: self.from..=runs.tick(),
            marks: &marks.sorted_by_key(|mark| mark.tick).collect_vec(),
            natural_pace: view.pace,
            seconds: self.seconds,
            fps: format.fps(),
            has_encore: view.encore.is_some() && self.to.is_none(),
        };
        match (format, self.pace) {
            (Format::Png, _) => brief.constant().pop().into_iter().collect(),
            (_, Pace::Constant) => brief.constant(),
            (_, Pace::Story) => brief.story(),
        }
    }
}

/// Brings the runs to where each shot wants them.
struct Director<'a> {
    film: &'a Film,
    view: View,
    runs: Runs,
    last: u64,
    /// Taken as the encore begins.
    report: Option<Report>,
}

impl Director<'_> {
    fn frame(&mut self, shot: &Shot, ticks_a_second: f64) -> anyhow::Result<Frame> {
        let encore = self.view.encore.filter(|_| shot.is_encore);
        if let Some(encore) = encore.filter(|_| self.report.is_none()) {
            self.report = Some(self.runs.first().report());
            self.runs.edit_all(encore.key, encore.value)?;
        }
        let tick = (shot.position - 1e-6).ceil() as u64;
        if tick != self.runs.tick() {
            self.runs.approach(tick.saturating_sub(1));
            while self.runs.tick() < tick {
                self.runs.step(self.runs.tick() + 1 == tick);
            }
        }
        let snapshots = self.runs.snapshots();
        let caption = |snapshot: &Snapshot| match (encore, &shot.moment) {
            _ if self.film.pace == Pace::Constant => None,
            (Some(encore), None) => {
                Some(Caption { kind: EventKind::Milestone, text: encore.caption.to_owned() })
            }
            // Side by side, each run tells of its own events, and of its own conclusion at the end.
            (_, Some(moment)) => {
                let marks = snapshot.history.marks().iter().rev();
                let mut own = marks.skip_while(|mark| mark.tick > self.last);
                let mark = match moment.kind {
                    EventKind::Edit => Some(moment),
                    EventKind::Milestone if tick >= self.last => {
                        own.find(|mark| mark.kind == moment.kind)
                    }
                    _ => own.find(|mark| *mark == moment),
                };
                mark.map(|mark| Caption { kind: mark.kind, text: mark.text.to_string() })
            }
            (None, None) => None,
        };
        Ok(Frame {
            captions: snapshots.iter().map(caption).collect(),
            snapshots,
            phase: (1.0 - (tick as f64 - shot.position)).min(1.0) as f32,
            speed_up: ticks_a_second / self.view.pace,
            title: shot.title,
        })
    }
}

/// What changes from frame to frame.
struct Frame {
    snapshots: Vec<Snapshot>,
    captions: Vec<Option<Caption>>,
    phase: f32,
    speed_up: f64,
    title: f32,
}

#[derive(Resource)]
struct FilmScreen {
    scene: Scene,
    frame: Frame,
    plots: Plots,
    zoom: f32,
    theme: Theme,
    world_only: bool,
}

impl Screen for FilmScreen {
    fn show(&mut self, ui: &mut egui::Ui) -> Vec<Stage> {
        ui.ctx().set_zoom_factor(self.zoom);
        ui.ctx().set_theme(self.theme);
        let Frame { snapshots, captions, phase, speed_up, title } = &self.frame;
        let slide = Slide {
            scene: &self.scene,
            snapshots,
            phase: *phase,
            captions,
            speed_up: *speed_up,
            world_only: self.world_only,
        };
        let (stages, _) = slide.show(ui, &mut self.plots, &mut Framing::default());
        if *title > 0.0 {
            title_card(ui, &self.scene, *title);
        }
        stages
    }
}
