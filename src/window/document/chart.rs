//! The variable that a norm limits, along some traces of two classes.

use egui_plot::{Line, LineStyle, Plot, Points, uniform_grid_spacer};
use itertools::Itertools;

use crate::formats::traces::Dataset;
use crate::revision::{Atom, Column, Formula, Literal, Norm, Op, Value};
use crate::view::Palette;
use crate::view::egui::{RichText, Ui};
use crate::view::widgets::{bold, still_plot};

/// How many traces of each class are drawn, and through how many of its states each.
const TRACES: usize = 40;
const STATES: usize = 150;

pub struct Chart {
    title: String,
    classes: [(&'static str, Vec<Vec<[f64; 2]>>); 2],
    /// Each threshold as text, and the stretch over which it holds.
    limits: Vec<(String, Vec<[f64; 2]>)>,
}

impl Chart {
    /// `None` if the norms prohibit nothing numeric. `is_good` tells the first of the named classes from the second.
    pub fn new(
        data: &Dataset,
        norms: &[Norm],
        names: [&'static str; 2],
        is_good: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let traces = &data.traces;
        let varying = |name: &str| {
            Some(&traces.columns()[traces.find(name).ok()?])
                .filter(|column| column.is_numeric() && !column.is_constant())
        };
        let y = norms
            .iter()
            .flat_map(|norm| norm.prohibition.atoms())
            .find_map(|atom| varying(&atom.variable))?;
        let number = |column: &Column, state| match column.value(state) {
            Value::Number(number) => Some(number),
            _ => None,
        };
        // Cars above a limit for trucks would only mislead.
        let reach = |norm: &Norm| {
            traces.violations(&Norm { prohibition: Formula::always(), ..norm.clone() }).ok()
        };
        let reached = norms.iter().filter_map(reach).collect_vec();
        let is_bound = |trace: usize| reached.iter().any(|of_norm| of_norm[trace].is_some());
        let drawn = [true, false].map(|class| {
            let members = (0..traces.len())
                .filter(|&trace| is_bound(trace) && is_good(trace) == class)
                .collect_vec();
            members.iter().copied().step_by(members.len().div_ceil(TRACES).max(1)).collect_vec()
        });
        // Along the bottom goes what the norms start and end by, if it only ever rises, as sections do.
        let rises = |column: &&Column| {
            let rises = |&trace: &usize| {
                traces.states(trace).filter_map(|state| number(column, state)).is_sorted()
            };
            column.name() != y.name() && drawn.iter().flatten().all(rises)
        };
        let bounds =
            norms.iter().flat_map(|norm| norm.condition.atoms().chain(norm.deadline.atoms()));
        let x =
            bounds.map(|atom| &*atom.variable).chain(["section"]).filter_map(varying).find(rises);

        let line = |&trace: &usize| {
            let states = traces.states(trace);
            let point = |state: usize| {
                let along =
                    x.map_or(Some((state - states.start + 1) as f64), |x| number(x, state))?;
                Some([along, number(y, state)?])
            };
            states
                .clone()
                .step_by(states.len().div_ceil(STATES).max(1))
                .filter_map(point)
                .collect_vec()
        };
        let [good, bad] = drawn.map(|class| class.iter().map(line).collect_vec());
        let (left, right) =
            good.iter().chain(&bad).flatten().map(|[x, _]| *x).minmax().into_option()?;
        let from = |formula: &Formula| {
            let [atoms] = formula.disjuncts.as_slice() else {
                return None;
            };
            atoms
                .iter()
                .filter(|atom| atom.op.direction() == Op::AtLeast)
                .find_map(|atom| threshold(atom, x?))
        };
        let limits = norms.iter().flat_map(|norm| {
            let stretch =
                [from(&norm.condition).unwrap_or(left), from(&norm.deadline).unwrap_or(right)];
            norm.prohibition.atoms().filter_map(move |atom| {
                let limit = threshold(atom, y)?;
                Some((atom.to_string(), stretch.map(|x| [x.clamp(left, right), limit]).to_vec()))
            })
        });
        let unit = data.unit(y.name()).map(|unit| format!(" ({unit})")).unwrap_or_default();
        Some(Self {
            title: format!(
                "{}{unit} by {}, for a sample of those under the norm",
                y.name(),
                x.map_or("state", Column::name)
            ),
            limits: limits.collect(),
            classes: [(names[0], good), (names[1], bad)],
        })
    }

    pub fn show(&self, ui: &mut Ui) {
        let palette = Palette::of(ui.ctx());
        let looks = [
            (palette.good, LineStyle::Solid, "—"),
            (palette.bad, LineStyle::dashed_dense(), "- -"),
        ];
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            ui.label(RichText::new(&self.title).font(bold(12.5)).weak());
            for ((name, _), (colour, _, dash)) in self.classes.iter().zip(looks) {
                ui.label(RichText::new(format!("{dash} {name}")).size(12.5).color(colour));
            }
            for (text, _) in &self.limits {
                ui.label(RichText::new(format!("— {text}")).font(bold(12.5)).color(palette.accent));
            }
        });
        let plot = still_plot(Plot::new("traces")).show_axes(true).height(190.0);
        plot.y_grid_spacer(uniform_grid_spacer(|axis| {
            [round_step((axis.bounds.1 - axis.bounds.0) / 6.0); 3]
        }))
        .show(ui, |plot| {
            for ((name, lines), (colour, style, _)) in self.classes.iter().zip(looks) {
                for points in lines {
                    match points.len() {
                        1 => plot
                            .points(Points::new(*name, points.clone()).color(colour).radius(2.0)),
                        _ => plot.line(
                            Line::new(*name, points.clone()).color(colour).style(style).width(1.3),
                        ),
                    }
                }
            }
            for (text, ends) in &self.limits {
                plot.line(Line::new(text, ends.clone()).color(palette.accent).width(3.0));
            }
        });
    }
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `step`.
fn round_step(step: f64) -> f64 {
    let power = 10_f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&round| round >= step)
        .unwrap_or(10.0 * power)
}

fn threshold(atom: &Atom, column: &Column) -> Option<f64> {
    match atom.value {
        Literal::Number(number) if atom.variable.eq_ignore_ascii_case(column.name()) => {
            Some(number)
        }
        _ => None,
    }
}
