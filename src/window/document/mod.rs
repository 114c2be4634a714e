//! A user's own trace files or interaction log, opened in the window.

mod chart;
mod findings;
mod form;
mod inference;
mod job;
mod revision;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use itertools::Itertools;

use self::inference::InferencePanel;
use self::job::Job;
use self::revision::RevisionPanel;
use crate::formats::logs::is_log;
use crate::view::egui::{Align, CentralPanel, Label, Layout, Panel, RichText, ScrollArea, Ui};
use crate::view::widgets::{self, bold, margin};
use crate::view::{Badge, Tone};

/// Results are no wider than this, to keep their lines readable.
const PAGE_WIDTH: f32 = 920.0;

pub struct Document {
    paths: Vec<PathBuf>,
    content: Content,
}

enum Content {
    /// Finding out whether it is a log.
    Unknown(Job<bool>),
    Traces(Box<RevisionPanel>),
    Log(Box<InferencePanel>),
}

impl Document {
    /// Begins to read `paths`, without waiting.
    pub fn open(paths: &[PathBuf]) -> anyhow::Result<Self> {
        for path in paths {
            ensure!(path.is_file(), "there is no file {}", path.display());
        }
        let first = paths.first().context("no file was chosen")?.clone();
        Ok(Self {
            paths: paths.to_vec(),
            content: Content::Unknown(Job::start(move |_| Ok(is_log(&first)))),
        })
    }

    /// Fills the window. Returns whether the user has closed it.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let is_closed =
            Panel::top("document").frame(margin(10, 6)).show(ui, |ui| self.title(ui)).inner;
        match &mut self.content {
            Content::Traces(panel) => panel.show(ui),
            Content::Log(panel) => panel.show(ui),
            Content::Unknown(job) => match job.result() {
                None => page(ui, |ui| job.show(ui)),
                Some(Ok(true)) => {
                    self.content = Content::Log(Box::new(InferencePanel::new(&self.paths)))
                }
                Some(_) => {
                    self.content = Content::Traces(Box::new(RevisionPanel::new(&self.paths)))
                }
            },
        }
        if self.is_busy() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        is_closed
    }

    fn is_busy(&self) -> bool {
        match &self.content {
            Content::Unknown(_) => true,
            Content::Traces(panel) => panel.is_busy(),
            Content::Log(panel) => panel.is_busy(),
        }
    }

    fn title(&self, ui: &mut Ui) -> bool {
        let (heading, paths) = match &self.content {
            Content::Unknown(_) => ("Opening", &*self.paths),
            Content::Traces(panel) => ("Norms for your traces", panel.paths()),
            Content::Log(_) => ("Commitments in your log", &*self.paths),
        };
        let names =
            paths.iter().filter_map(|path| path.file_name()).map(|name| name.display()).join(", ");
        let bar = ui.horizontal(|ui| {
            let is_closed = ui.button("Back to the scene").clicked();
            ui.add_space(6.0);
            ui.heading(heading);
            ui.add(Label::new(RichText::new(names).weak()).truncate());
            is_closed
        });
        bar.inner
    }
}

/// The rest of the window, as a page that scrolls.
fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    CentralPanel::no_frame().show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            margin(18, 12).show(ui, |ui| {
                ui.set_max_width(ui.available_width().min(PAGE_WIDTH));
                ui.style_mut().interaction.selectable_labels = true;
                ui.with_layout(Layout::top_down(Align::Min), contents);
            });
        });
    });
}

/// The head of a page: a verdict, and a sentence or two on it.
fn headline(ui: &mut Ui, tone: Tone, verdict: &str, explanation: &str) {
    widgets::badge(ui, &Badge { text: verdict.into(), tone, help: String::new() });
    if !explanation.is_empty() {
        ui.label(RichText::new(explanation).size(14.5));
    }
    ui.add_space(6.0);
}

fn failure(ui: &mut Ui, problem: &str) {
    headline(ui, Tone::Bad, "Something needs changing", problem);
}

fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(13.5))
}
