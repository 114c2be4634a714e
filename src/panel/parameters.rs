//! A control for every parameter, made from its declaration.

use itertools::Itertools;

use crate::param::{Kind, Param, Settings, Value};
use crate::view::egui::{
    self, Align, CollapsingHeader, ComboBox, DragValue, Layout, Response, Slider, TextEdit, Ui,
};
use crate::view::widgets::section;

/// While a slider is dragged, the world hears of it this often, in seconds.
const DRAG_INTERVAL: f64 = 0.15;

/// The value in the user's hand, which the world may not have yet.
#[derive(Default)]
pub struct Parameters {
    draft: Option<(&'static str, Value)>,
    last_sent: f64,
}

impl Parameters {
    /// Shows the parameters that matter under `settings`, and returns one that the user changed.
    /// `is_settled` says that `settings` reflect every change returned so far.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        settings: &Settings,
        is_settled: bool,
    ) -> Option<(Param, Value)> {
        let is_text = |(_, value): &(&str, Value)| matches!(value, Value::Text(_));
        let is_in_hand = ui.ctx().egui_is_using_pointer() || ui.ctx().text_edit_focused();
        let is_typed = |draft: &(&str, Value)| {
            is_text(draft) && settings.get(draft.0).is_ok_and(|value| *value != draft.1)
        };
        self.draft.take_if(|draft| is_settled && !is_in_hand && !is_typed(draft));

        let mut changed = None;
        let mut groups = |ui: &mut Ui, advanced: bool| {
            let shown = settings
                .iter()
                .filter(|(param, _)| param.advanced == advanced && settings.matters(param));
            let members = shown.into_group_map_by(|(param, _)| param.group);
            for group in settings
                .iter()
                .map(|(param, _)| param.group)
                .unique()
                .filter(|group| members.contains_key(group))
            {
                section(ui, group);
                for &(param, value) in &members[group] {
                    if let Some(value) =
                        ui.push_id(param.key, |ui| self.control(ui, param, value)).inner
                    {
                        changed = Some((param.clone(), value));
                    }
                }
            }
        };
        groups(ui, false);
        ui.add_space(4.0);
        CollapsingHeader::new("More settings").show_unindented(ui, |ui| groups(ui, true));
        changed
    }

    fn control(&mut self, ui: &mut Ui, param: &Param, current: &Value) -> Option<Value> {
        let mut value = self
            .draft
            .as_ref()
            .filter(|(key, _)| *key == param.key)
            .map_or(current, |(_, draft)| draft)
            .clone();
        let before = value.clone();
        let is_final = match (&param.kind, &mut value) {
            (Kind::Flag, Value::Flag(flag)) => {
                explain(ui.checkbox(flag, param.label()), param).changed()
            }
            (&Kind::Whole { min, max }, Value::Whole(whole)) => {
                self.number(ui, param, whole, min, max)
            }
            (&Kind::Number { min, max }, Value::Number(number)) => {
                self.number(ui, param, number, min, max)
            }
            (Kind::Choice(names), Value::Text(chosen)) => {
                // A choice needs no draft: it is made in one click.
                let name = choice(ui, param, names, chosen)?;
                return Some(Value::Text(name.to_owned())).filter(|value| value != current);
            }
            (_, Value::Text(text)) => {
                let label = explain(ui.label(param.label()), param);
                let field = TextEdit::multiline(text)
                    .code_editor()
                    .desired_rows(1)
                    .desired_width(f32::INFINITY);
                egui::ScrollArea::vertical()
                    .max_height(320.0)
                    .show(ui, |ui| ui.add(field).labelled_by(label.id));
                before != *current && ui.button("Apply").clicked()
            }
            _ => unreachable!("a setting has the kind it was declared with"),
        };
        if value != before {
            self.draft = Some((param.key, value.clone()));
        }
        (is_final && value != *current).then_some(value)
    }

    /// A name and a figure over a slider. Returns whether the world should hear of the value now.
    fn number<N: egui::emath::Numeric>(
        &mut self,
        ui: &mut Ui,
        param: &Param,
        value: &mut N,
        min: N,
        max: N,
    ) -> bool {
        let span = max.to_f64() - min.to_f64();
        let suffix = if param.unit.is_empty() { String::new() } else { format!(" {}", param.unit) };
        let field = DragValue::new(value)
            .range(min..=max)
            .suffix(suffix)
            .custom_formatter(|value, _| ((value * 1e3).round() / 1e3).to_string())
            .update_while_editing(false);
        let field = field.speed(if span > 1000.0 { 10.0 } else { span / 300.0 });
        let (field, label) = row(ui, param, |ui| ui.add(field));
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 15.0;
        let is_wide = max.to_f64() > 500.0 * min.to_f64().max(1.0);
        let slider = Slider::new(value, min..=max)
            .show_value(false)
            .logarithmic(is_wide)
            .smallest_positive(1.0);
        let slider = explain(
            ui.add(slider.clamping(egui::SliderClamping::Edits)).labelled_by(label.id),
            param,
        );

        let (response, now) = (field | slider, ui.input(|input| input.time));
        let is_due = param.live && response.dragged() && now - self.last_sent >= DRAG_INTERVAL;
        let is_final =
            is_due || response.drag_stopped() || (response.changed() && !response.dragged());
        if is_final {
            self.last_sent = now;
        }
        is_final
    }
}

fn choice(
    ui: &mut Ui,
    param: &Param,
    names: &[&'static str],
    chosen: &str,
) -> Option<&'static str> {
    let mut picked = None;
    let (response, label) = row(ui, param, |ui| {
        let list = ComboBox::from_id_salt("choice").selected_text(chosen).show_ui(ui, |ui| {
            for &name in names {
                if ui.selectable_label(name == chosen, name).clicked() {
                    picked = Some(name);
                }
            }
        });
        list.response
    });
    explain(response.labelled_by(label.id), param);
    picked
}

/// A control on the right, and the parameter's name in the room that it leaves.
fn row(
    ui: &mut Ui,
    param: &Param,
    control: impl FnOnce(&mut Ui) -> Response,
) -> (Response, Response) {
    let line = ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = egui::vec2(6.0, 2.0);
        let inner = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let control = control(ui);
            let name = egui::Label::new(param.label()).wrap();
            (
                control,
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    explain(ui.add(name), param)
                })
                .inner,
            )
        });
        inner.inner
    });
    line.inner
}

fn explain(response: Response, param: &Param) -> Response {
    response.on_hover_ui(|ui| {
        ui.label(&param.help);
        let effect =
            if param.live { "Acts on the running world." } else { "Changing it restarts the run." };
        ui.weak(format!("{effect} Key: {}", param.key));
    })
}
