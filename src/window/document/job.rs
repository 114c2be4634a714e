//! Slow work on a thread of its own, so that the window goes on drawing.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::thread::JoinHandle;
use std::time::Instant;

use anyhow::anyhow;

use crate::formats::{self, Watcher};
use crate::view::egui::{ProgressBar, RichText, Ui};

/// Dropping a job stops its reading at once, and a revision after the search in hand. The study of a log runs to its end, unheeded.
pub struct Job<T> {
    thread: Option<JoinHandle<anyhow::Result<T>>>,
    stage: Arc<Mutex<Stage>>,
    started: Instant,
}

#[derive(Default)]
struct Stage {
    name: String,
    /// Bytes read and to read, where those are known.
    done: u64,
    total: u64,
}

/// How the work tells of its progress.
#[derive(Clone)]
pub struct Reporter(Weak<Mutex<Stage>>);

impl Reporter {
    /// Fails if nobody waits for the result any more.
    pub fn begin(&self, name: impl Into<String>) -> anyhow::Result<()> {
        self.update(|stage| *stage = Stage { name: name.into(), ..Stage::default() })
            .ok_or_else(|| anyhow!("stopped"))
    }

    /// Whether anybody still waits for the result.
    pub fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// Begins a stage that is as long as `paths` are.
    pub fn reading(&self, paths: &[PathBuf]) -> Watcher {
        let (reporter, total) = (self.clone(), formats::size(paths));
        self.update(|stage| *stage = Stage { name: "Reading".into(), done: 0, total });
        Watcher::new(move |bytes| {
            reporter
                .update(|stage| stage.done += bytes)
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
    }

    fn update(&self, change: impl FnOnce(&mut Stage)) -> Option<()> {
        self.0.upgrade()?.lock().ok().map(|mut stage| change(&mut stage))
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Reporter) -> anyhow::Result<T> + Send + 'static) -> Self {
        let stage = Arc::new(Mutex::new(Stage { name: "Opening".into(), ..Stage::default() }));
        let reporter = Reporter(Arc::downgrade(&stage));
        Self {
            thread: Some(std::thread::spawn(move || work(reporter))),
            stage,
            started: Instant::now(),
        }
    }

    /// The result, once, when it is there.
    pub fn result(&mut self) -> Option<anyhow::Result<T>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(
            thread
                .join()
                .unwrap_or_else(|_| Err(anyhow!("Giveway failed on this file; please report it"))),
        )
    }

    pub fn show(&self, ui: &mut Ui) {
        let Ok(stage) = self.stage.lock() else { return };
        ui.horizontal(|ui| {
            ui.spinner();
            ui.label(RichText::new(&stage.name).size(14.5));
            ui.weak(format!("{} s", self.started.elapsed().as_secs()));
        });
        if stage.total > 0 {
            ui.add(
                ProgressBar::new(stage.done as f32 / stage.total as f32)
                    .desired_width(360.0)
                    .show_percentage(),
            );
        }
    }
}
