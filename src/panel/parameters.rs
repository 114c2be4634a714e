//! A control for every parameter, made from its declaration.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::param::{Kind, Param, Settings, Value};
use crate::view::egui::{
    self, Align, CollapsingHeader, ComboBox, DragValue, Layout, Response, Slider, TextEdit, Ui,
};
use crate::view::widgets::{is_escaping, section};

/// While a slider is dragged, the world hears of it this often, in seconds.
const DRAG_INTERVAL: f64 = 0.15;

/// The values in the user's hand, which the world may not have yet.
#[derive(Default)]
pub struct Parameters {
    /// The number or flag last touched, until the world has answered.
    draft: Option<(&'static str, Value)>,
    /// The one last sent, for as long: the world's own value lags behind a drag.
    sent: Option<(&'static str, Value)>,
    /// Each text that has been typed in, until it is applied or reverted.
    typed: BTreeMap<&'static str, String>,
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
        if is_settled && !ui.ctx().egui_is_using_pointer() {
            (self.draft, self.sent) = (None, None);
        }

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
        let mut value = held(&self.draft, param).unwrap_or(current).clone();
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
            (_, Value::Text(text)) => return self.text(ui, param, text).map(Value::Text),
            _ => unreachable!("a setting has the kind it was declared with"),
        };
        if value != before {
            self.draft = Some((param.key, value.clone()));
        }
        if !is_final || value == *held(&self.sent, param).unwrap_or(current) {
            return None;
        }
        self.sent = Some((param.key, value.clone()));
        Some(value)
    }

    /// A field whose text is returned when the user applies it.
    fn text(&mut self, ui: &mut Ui, param: &Param, current: &str) -> Option<String> {
        let mut text = self.typed.remove(param.key).unwrap_or_else(|| current.to_owned());
        let label = explain(ui.label(param.label()), param);
        let field = TextEdit::multiline(&mut text)
            .code_editor()
            .desired_rows(1)
            .desired_width(f32::INFINITY);
        let scroll = egui::ScrollArea::vertical().max_height(320.0);
        let field = scroll.show(ui, |ui| ui.add(field).labelled_by(label.id)).inner;
        // The world may have trimmed what was applied.
        let is_applied = || param.parse(&text).is_ok_and(|value| value.to_string() == current);
        if text == current || (!field.has_focus() && is_applied()) {
            return None;
        }
        let (apply, revert) = ui.horizontal(|ui| (ui.button("Apply"), ui.button("Revert"))).inner;
        if !revert.clicked() {
            self.typed.insert(param.key, text.clone());
        }
        apply.clicked().then_some(text)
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
        let is_escaping = is_escaping(ui);
        let field = DragValue::new(value)
            .range(min..=max)
            .suffix(suffix)
            .custom_formatter(|value, _| exactly(value))
            .custom_parser(|text| {
                text.replace([' ', '_'], "").parse().ok().filter(|_| !is_escaping)
            })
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

fn held<'a>(hand: &'a Option<(&str, Value)>, param: &Param) -> Option<&'a Value> {
    hand.as_ref().filter(|(key, _)| *key == param.key).map(|(_, value)| value)
}

/// A field reads its text back when it is left, so a rounded figure would edit the run.
fn exactly(value: f64) -> String {
    Some(value.to_string())
        .filter(|plain| plain.len() <= 20)
        .unwrap_or_else(|| format!("{value:e}"))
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

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::Catalog;
    use crate::view::bench::themed;
    use crate::view::egui::accesskit::Role;

    #[test]
    fn a_click_on_a_slider_is_one_change_however_slow_the_world_is() {
        let settings = Catalog::built_in().scene("junction").unwrap().settings;
        let mut parameters = Parameters::default();
        let show = themed(|ui, changed: &mut Vec<_>| {
            changed.extend(parameters.show(ui, &settings, false).map(|(param, _)| param.key));
        });
        let mut harness =
            Harness::builder().with_size([400.0, 2000.0]).build_ui_state(show, vec![]);
        harness.run_steps(2);
        harness.get_by_role_and_label(Role::Slider, "Infringement").click();
        harness.run_steps(5);
        assert_eq!(*harness.state(), ["infringement"]);
    }
}
