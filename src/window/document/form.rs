//! The choices of `check` and `revise`, as fields.

use std::ops::{Index, IndexMut};
use std::path::PathBuf;

use anyhow::anyhow;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::formats::traces::{Format, Layout};
use crate::revision::{Kind, Method, Norm, Request, Variables};
use crate::view::egui::{CollapsingHeader, Key, RichText, TextEdit, Ui};
use crate::words::shell_line;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Check,
    Revise,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Norms,
    Objective,
    Sections,
    When,
    Prohibit,
    Until,
    Ignore,
    Id,
    Label,
    Positive,
    Order,
    Text,
}

/// Each field's label, flag and hint.
const FIELDS: [(Field, &str, &str, &str); 12] = [
    (Field::Norms, "Norms", "--norm", "(condition, prohibition, deadline)"),
    (Field::Objective, "Objective", "--objective", "what makes a trace positive"),
    (Field::Sections, "Sections", "--sections", "edge, step or metres"),
    (Field::When, "When", "--when", "for the condition"),
    (Field::Prohibit, "Prohibit", "--prohibit", "such as speed>="),
    (Field::Until, "Until", "--until", "for the deadline"),
    (Field::Ignore, "Ignore", "--ignore", "to leave out"),
    (Field::Id, "Id column", "--id-column", "trace"),
    (Field::Label, "Label column", "--label-column", "label"),
    (Field::Positive, "Positive", "--positive", "positive, 1, true or yes"),
    (Field::Order, "Order column", "--order-column", "the order of the rows"),
    (Field::Text, "Text columns", "--text-columns", "categories that look like numbers"),
];

/// A message that speaks of flags, with the labels of the fields in their place.
pub fn in_terms_of_fields(message: &str) -> String {
    let fields = FIELDS.iter().map(|&(_, label, flag, _)| (label, flag));
    let controls = fields.chain([("Keep partial trips", "--keep-partial")]);
    controls
        .fold(message.replace("--budget", "--budget on the command line"), |text, (label, flag)| {
            text.replace(flag, &format!("“{label}”"))
        })
}

#[derive(Clone)]
pub struct Form {
    /// One path a line.
    files: String,
    texts: FxHashMap<Field, String>,
    method: Method,
    kind: Kind,
    keep_partial: bool,
}

impl Index<Field> for Form {
    type Output = String;

    fn index(&self, field: Field) -> &String {
        &self.texts[&field]
    }
}

impl IndexMut<Field> for Form {
    fn index_mut(&mut self, field: Field) -> &mut String {
        self.texts.entry(field).or_default()
    }
}

impl Form {
    pub fn new(paths: &[PathBuf]) -> Self {
        Self {
            files: paths.iter().map(|path| path.display()).join("\n"),
            texts: FIELDS.iter().map(|&(field, ..)| (field, String::new())).collect(),
            method: Method::Exact,
            kind: Kind::Alter,
            keep_partial: false,
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .map(PathBuf::from)
            .collect()
    }

    pub fn layout(&self) -> anyhow::Result<Layout> {
        let owned = |field| self.text(field).map(str::to_owned);
        Ok(Layout {
            id: owned(Field::Id),
            label: owned(Field::Label),
            order: owned(Field::Order),
            positive: owned(Field::Positive),
            objective: self.text(Field::Objective).map(str::parse).transpose()?,
            text: self.list(Field::Text).unwrap_or_default(),
            unchecked: self.list(Field::Ignore).unwrap_or_default(),
            sections: self
                .text(Field::Sections)
                .map(str::parse)
                .transpose()
                .map_err(|why: String| anyhow!(why))?,
            keep_partial: self.keep_partial,
        })
    }

    pub fn request(&self) -> anyhow::Result<Request> {
        Ok(Request {
            norms: Norm::parse_list(&self[Field::Norms])?,
            kinds: vec![self.kind],
            method: self.method,
            variables: Variables {
                when: self.list(Field::When),
                prohibit: self.list(Field::Prohibit),
                until: self.list(Field::Until),
                ignore: self.list(Field::Ignore).unwrap_or_default(),
                ..Variables::default()
            },
            ..Request::default()
        })
    }

    /// The command line that does `task` as this form does.
    pub fn command(&self, task: Task) -> String {
        let is_search =
            |field| matches!(field, Field::When | Field::Prohibit | Field::Until | Field::Ignore);
        let mut words = vec!["giveway", if task == Task::Check { "check" } else { "revise" }];
        words.extend(self.files.lines().map(str::trim).filter(|line| !line.is_empty()));
        for &(field, _, flag, _) in
            FIELDS.iter().filter(|it| task == Task::Revise || !is_search(it.0))
        {
            words.extend(self.text(field).into_iter().flat_map(|text| [flag, text]));
        }
        if task == Task::Revise {
            words.extend(["--method", self.method.name(), "--kind", self.kind.name()]);
        }
        words.extend(self.keep_partial.then_some("--keep-partial"));
        shell_line(words)
    }

    /// Shows the fields that files of this format have use for. Returns whether Enter was pressed in one.
    pub fn show(&mut self, ui: &mut Ui, format: Option<Format>) -> bool {
        let may_be = |formats: &[Format]| format.is_none_or(|format| formats.contains(&format));
        let mut entered = self.fields(ui, &[Field::Norms, Field::Objective]);
        if may_be(&[Format::Sumo]) || self.keep_partial || self.text(Field::Sections).is_some() {
            entered |= self.fields(ui, &[Field::Sections]);
            ui.checkbox(&mut self.keep_partial, "Keep partial trips");
        }
        ui.add_space(4.0);
        choice(ui, "Method", &mut self.method, Method::ALL);
        choice(ui, "Kind", &mut self.kind, Kind::ALL);
        ui.add_space(4.0);
        CollapsingHeader::new("Files").default_open(true).show_unindented(ui, |ui| {
            let label = ui.weak("One path a line");
            let field =
                TextEdit::multiline(&mut self.files).desired_rows(2).desired_width(f32::INFINITY);
            ui.add(field).labelled_by(label.id);
        });
        CollapsingHeader::new("Variables").show_unindented(ui, |ui| {
            entered |=
                self.fields(ui, &[Field::When, Field::Prohibit, Field::Until, Field::Ignore]);
        });
        CollapsingHeader::new("Columns").show_unindented(ui, |ui| {
            entered |= self
                .fields(ui, &[Field::Id, Field::Label, Field::Positive, Field::Order, Field::Text]);
        });
        entered
    }

    fn fields(&mut self, ui: &mut Ui, fields: &[Field]) -> bool {
        let mut entered = false;
        for &(field, label, flag, hint) in FIELDS.iter().filter(|it| fields.contains(&it.0)) {
            let label = ui.label(RichText::new(label).size(12.5).weak()).on_hover_text(flag);
            // Norms wrap, but Enter still submits them.
            let edit = match field {
                Field::Norms | Field::Objective => {
                    TextEdit::multiline(&mut self[field]).desired_rows(2).return_key(None)
                }
                _ => TextEdit::singleline(&mut self[field]),
            };
            let response =
                ui.add(edit.hint_text(hint).desired_width(f32::INFINITY)).labelled_by(label.id);
            entered |= (response.has_focus() || response.lost_focus())
                && ui.input(|input| input.key_pressed(Key::Enter));
        }
        entered
    }

    fn text(&self, field: Field) -> Option<&str> {
        Some(self[field].trim()).filter(|text| !text.is_empty())
    }

    fn list(&self, field: Field) -> Option<Vec<String>> {
        let names = self.text(field)?.split(',').map(str::trim);
        Some(names.filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }
}

fn choice<T: Copy + PartialEq + ToString>(ui: &mut Ui, label: &str, value: &mut T, all: &[T]) {
    ui.horizontal(|ui| {
        ui.set_min_height(24.0);
        let start = ui.label(RichText::new(label).size(12.5).weak()).rect.width();
        ui.add_space(48.0 - start);
        for &option in all {
            ui.selectable_value(value, option, option.to_string());
        }
    });
}
