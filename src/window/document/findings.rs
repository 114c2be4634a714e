//! What the panel for traces shows: a revision, a check, or the variables of traces that have no labels.

use itertools::Itertools;

use super::chart::Chart;
use super::form::{Field, in_terms_of_fields};
use super::job::Reporter;
use super::{headline, strong};
use crate::formats::traces::{Checked, Dataset, Labelling, Revised};
use crate::revision::{Norm, Request, Score};
use crate::view::Tone;
use crate::view::egui::{Grid, RichText, Ui};
use crate::view::revision::{before_and_after, confusion_matrix};
use crate::view::widgets::{card, grouped, section, sentence};
use crate::words::excerpt;

/// The most violations of one norm, or variables, that are listed.
const LISTED: usize = 100;

pub enum Finding {
    Revised(Box<Revised>, Option<Chart>),
    Checked(Box<Checked>, Option<Chart>),
    Unlabelled {
        traces: usize,
        notes: Vec<String>,
        /// Each variable's name and values.
        variables: Vec<[String; 2]>,
        suggestion: Option<Labelling>,
    },
}

/// A step that a finding offers: to fill a field, and to go again.
pub struct Next {
    pub field: Field,
    pub text: String,
}

impl Finding {
    pub fn revised(data: &Dataset, request: &Request, reporter: &Reporter) -> anyhow::Result<Self> {
        let revised = data.revise_while(request, None, &|| reporter.is_wanted())?;
        let is_positive = |trace| data.traces.label(trace) == Some(true);
        let chart = Chart::new(
            data,
            &revised.assessment.revised.norms,
            ["positive", "negative"],
            is_positive,
        );
        Ok(Self::Revised(Box::new(revised), chart))
    }

    pub fn checked(data: &Dataset, norms: &[Norm]) -> anyhow::Result<Self> {
        let (checked, norms) = (data.check(norms, LISTED)?, data.convert(norms)?);
        let violations: Vec<_> =
            norms.iter().map(|norm| data.traces.violations(norm)).try_collect()?;
        let complies = |trace: usize| violations.iter().all(|of_norm| of_norm[trace].is_none());
        Ok(Self::Checked(
            Box::new(checked),
            Chart::new(data, &norms, ["compliant", "violating"], complies),
        ))
    }

    pub fn unlabelled(data: &Dataset) -> Self {
        Self::Unlabelled {
            traces: data.traces.len(),
            notes: data.origin.notes.clone(),
            variables: data.variables().take(LISTED).collect(),
            suggestion: data.suggest_labelling(),
        }
    }

    pub fn show(&self, ui: &mut Ui) -> Option<Next> {
        match self {
            Self::Revised(revised, chart) => show_revised(ui, revised, chart.as_ref()),
            Self::Checked(checked, chart) => {
                show_checked(ui, checked, chart.as_ref());
                None
            }
            Self::Unlabelled { traces, notes, variables, suggestion } => {
                let verdict = format!("{} traces, without labels", grouped(*traces as u64));
                let advice = "To find a norm, write an objective that good traces meet, or name a column of labels. \
                              Checking a norm needs neither.";
                headline(ui, Tone::Neutral, &verdict, advice);
                let next = suggestion.as_ref().and_then(|suggestion| offer(ui, suggestion));
                sentences(ui, "Data", notes);
                section(ui, "Variables");
                table(ui, "variables", variables.iter().cloned());
                next
            }
        }
    }
}

fn offer(ui: &mut Ui, suggestion: &Labelling) -> Option<Next> {
    let (field, text, what) = match suggestion {
        Labelling::Column(name) => (Field::Label, name, "the labels in"),
        Labelling::Objective(text) => (Field::Objective, text, "the objective"),
    };
    ui.button(format!("Try {what} {text}")).clicked().then(|| Next { field, text: text.clone() })
}

fn show_revised(ui: &mut Ui, result: &Revised, chart: Option<&Chart>) -> Option<Next> {
    let (tone, verdict) = match result.recommended {
        true => (Tone::Good, "Recommended"),
        false => (Tone::Bad, "Not recommended"),
    };
    headline(
        ui,
        tone,
        verdict,
        &in_terms_of_fields(&sentence(result.reason.trim_end_matches('.'))),
    );
    let assessment = &result.assessment;
    let (original, revised) = (&assessment.original, &assessment.revised);
    let text = |score: &Score| match score.norms.as_slice() {
        [] => "no norm".into(),
        norms => norms.iter().join("; "),
    };
    let mut next = None;
    card(ui, 0.0, |ui| {
        ui.horizontal_wrapped(|ui| {
            let norms = RichText::new(text(revised));
            ui.label(if result.recommended { norms.heading() } else { norms });
            if ui
                .button("Check this norm")
                .on_hover_text("Put it in the form, and see who violates it")
                .clicked()
            {
                next = Some(Next { field: Field::Norms, text: text(revised) });
            }
        });
        before_and_after(
            ui,
            "accuracy",
            [(&text(original), original.accuracy), ("the revision above", revised.accuracy)],
        );
    });
    ui.columns(2, |columns| {
        let [left, right] = columns else { return };
        let [low, high] = assessment.cross_validated.interval;
        let figure = |name: &str, value: f64| [name.to_owned(), format!("{value:.3}")];
        let unseen = format!("{:.3} ({low:.3} to {high:.3})", assessment.cross_validated.accuracy);
        let rows = [
            Some(["On traces it did not see".to_owned(), unseen]),
            revised
                .balanced_accuracy
                .is_finite()
                .then(|| figure("Balanced, on all traces", revised.balanced_accuracy)),
            Some(figure("Baseline: the majority label", assessment.majority_accuracy)),
            assessment
                .constants
                .as_ref()
                .map(|rule| figure("Baseline: per-trace constants", rule.accuracy)),
        ];
        section(left, "Accuracy");
        table(left, "scores", rows.into_iter().flatten());
        section(
            right,
            &format!("{} traces under the revision", grouped(revised.confusion.total() as u64)),
        );
        confusion_matrix(right, &revised.confusion);
    });
    chart.inspect(|chart| chart.show(ui));
    sentences(ui, "Bear in mind", &result.notes().collect_vec());
    sentences(ui, "Data", result.legend());
    next
}

fn show_checked(ui: &mut Ui, checked: &Checked, chart: Option<&Chart>) {
    let count = |count: usize| grouped(count as u64);
    let tone = if checked.violating == 0 { Tone::Good } else { Tone::Bad };
    let verdict =
        format!("{} of {} traces violate", count(checked.violating), count(checked.traces));
    headline(ui, tone, &verdict, "");
    sentences(ui, "Bear in mind", &checked.cautions);
    if let Some(score) = &checked.score {
        section(ui, &format!("Against the labels: accuracy {:.3}", score.accuracy));
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(440.0));
            confusion_matrix(ui, &score.confusion);
        });
    }
    chart.inspect(|chart| chart.show(ui));
    sentences(ui, "Data", checked.legend());
    for (place, norm) in checked.norms.iter().enumerate() {
        ui.add_space(8.0);
        ui.label(strong(format!("{}, violated by {}", norm.text, count(norm.violating))));
        let rows = norm.violations.iter().map(|it| {
            [
                format!("trace {}", excerpt(&it.trace)),
                format!("state {}", it.state),
                it.values.clone(),
            ]
        });
        table(ui, &format!("violations {place}"), rows);
        if norm.violating > norm.violations.len() {
            ui.weak(format!("and {} more", count(norm.violating - norm.violations.len())));
        }
    }
}

fn sentences(ui: &mut Ui, title: &str, sentences: &[String]) {
    if !sentences.is_empty() {
        section(ui, title);
        ui.label(RichText::new(in_terms_of_fields(&sentences.join("\n"))).size(12.5));
    }
}

fn table<const N: usize>(ui: &mut Ui, id: &str, rows: impl Iterator<Item = [String; N]>) {
    Grid::new(id).spacing([18.0, 2.0]).min_row_height(17.0).show(ui, |ui| {
        for row in rows {
            row.into_iter().for_each(|cell| _ = ui.label(cell));
            ui.end_row();
        }
    });
}
