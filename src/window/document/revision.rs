//! The panel for traces: a form, and what checking or revising found.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;

use super::findings::{Finding, Next};
use super::form::{Field, Form, Task, in_terms_of_fields};
use super::job::{Job, Reporter};
use super::{failure, page, strong};
use crate::formats::traces::{Dataset, Layout};
use crate::view::egui::{Button, Panel, ScrollArea, Ui};
use crate::view::widgets::{grouped, margin};

/// Traces, with how they were read. They are read again only if that changes.
struct Loaded {
    paths: Vec<PathBuf>,
    layout: Layout,
    data: Dataset,
}

/// Reading may succeed where the work after it does not.
type Outcome = (Arc<Loaded>, anyhow::Result<Finding>);

pub struct RevisionPanel {
    form: Form,
    /// What was last asked for.
    task: Task,
    paths: Vec<PathBuf>,
    loaded: Option<Arc<Loaded>>,
    job: Option<Job<Outcome>>,
    finding: Option<anyhow::Result<Finding>>,
}

impl RevisionPanel {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut panel = Self {
            form: Form::new(paths),
            task: Task::Revise,
            paths: Vec::new(),
            loaded: None,
            job: None,
            finding: None,
        };
        panel.start(Task::Revise);
        panel
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some(result) = self.job.as_mut().and_then(Job::result) {
            self.job = None;
            self.finding = Some(result.and_then(|(loaded, finding)| {
                self.loaded = Some(loaded);
                finding
            }));
        }
        let side = Panel::left("form").frame(margin(10, 8)).resizable(false).exact_size(316.0);
        let mut task = side.show(ui, |ui| self.controls(ui)).inner;
        let mut next = None;
        page(ui, |ui| match (&self.job, &self.finding) {
            (Some(job), _) => job.show(ui),
            (None, Some(Ok(finding))) => next = finding.show(ui),
            (None, Some(Err(error))) => failure(ui, &in_terms_of_fields(&format!("{error:#}"))),
            (None, None) => _ = ui.weak("Stopped."),
        });
        if let Some(Next { field, text }) = next {
            self.form[field] = text;
            task = Some(if field == Field::Norms { Task::Check } else { Task::Revise });
        }
        if let Some(task) = task.filter(|_| !self.is_busy()) {
            self.start(task);
        }
    }

    fn controls(&mut self, ui: &mut Ui) -> Option<Task> {
        let mut task = None;
        let has_norms = !self.form[Field::Norms].trim().is_empty();
        ui.horizontal(|ui| {
            if self.is_busy() {
                if ui.button("Stop").clicked() {
                    (self.job, self.finding) = (None, None);
                }
                return;
            }
            if ui.add(Button::new(strong("Revise")).selected(true)).clicked() {
                task = Some(Task::Revise);
            }
            let check = ui.add_enabled(has_norms, Button::new("Check"));
            if check.on_disabled_hover_text("Write a norm to check").clicked() {
                task = Some(Task::Check);
            }
            let command = self.form.command(self.task);
            if ui.button("Copy the command").on_hover_text(&command).clicked() {
                ui.ctx().copy_text(command);
            }
        });
        let data = self.loaded.as_ref().map(|loaded| &loaded.data);
        let format = data.map(|data| data.origin.format);
        if ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.form.show(ui, format)).inner
        {
            let can_label = data.is_none_or(Dataset::is_labelled)
                || [Field::Objective, Field::Label]
                    .iter()
                    .any(|&field| !self.form[field].trim().is_empty());
            task = Some(if has_norms && !can_label { Task::Check } else { Task::Revise });
        }
        task
    }

    fn start(&mut self, task: Task) {
        let (form, loaded) = (self.form.clone(), self.loaded.clone());
        (self.task, self.paths) = (task, form.paths());
        self.job = Some(Job::start(move |reporter| work(task, &form, loaded, &reporter)));
    }
}

fn work(
    task: Task,
    form: &Form,
    loaded: Option<Arc<Loaded>>,
    reporter: &Reporter,
) -> anyhow::Result<Outcome> {
    let (paths, layout, request) = (form.paths(), form.layout()?, form.request()?);
    ensure!(!paths.is_empty(), "Name a file under Files.");
    let loaded = match loaded.filter(|loaded| loaded.paths == paths && loaded.layout == layout) {
        Some(loaded) => loaded,
        None => {
            let data = Dataset::read_watched(&paths, &layout, &reporter.reading(&paths))?;
            Arc::new(Loaded { paths, layout, data })
        }
    };
    let data = &loaded.data;
    let verb = if task == Task::Check { "Checking" } else { "Searching" };
    reporter.begin(format!("{verb} {} traces", grouped(data.traces.len() as u64)))?;
    let finding = match task {
        Task::Check => Finding::checked(data, &request.norms),
        Task::Revise if data.is_labelled() => Finding::revised(data, &request, reporter),
        Task::Revise => Ok(Finding::unlabelled(data)),
    };
    Ok((loaded, finding))
}
