//! The bar along the top: scene, seed, transport, menus and the run's standing.

use super::Lab;
use super::actions::{Action, SPEEDS};
use super::player::Speed;
use crate::sim::EventKind;
use crate::view::egui::{self, Align, Button, DragValue, Layout, RichText, Slider, Ui};
use crate::view::widgets::{badge, bold, grouped, icon_button, is_escaping};
use crate::view::{Art, Palette, icons};

impl Lab {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 24.0;
        // A narrow window takes further rows rather than cutting anything off.
        let is_wide = ui.available_width() >= 1240.0;
        ui.horizontal_wrapped(|ui| {
            self.scene_and_seed(ui);
            ui.separator();
            self.transport(ui);
            ui.separator();
            self.menus(ui);
            if is_wide {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.standing(ui));
            } else {
                self.standing(ui);
            }
        });
    }

    fn scene_and_seed(&mut self, ui: &mut Ui) {
        let name = std::path::Path::new(&self.scene.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let name: String = name.chars().take(13).collect();
        let chevron = icons::CHEVRON.image(ui.ctx(), 15.0).tint(Palette::of(ui.ctx()).weak);
        let scenes = ui.add(Button::new((RichText::new(name).font(bold(13.5)), chevron)));
        if scenes
            .on_hover_text(format!(
                "{}\n{}\n\nClick for the other scenes.",
                self.scene.title, self.scene.about
            ))
            .clicked()
        {
            self.perform(Action::Gallery, ui.ctx());
        }
        // Typed as text: a slider's floating point cannot hold every seed.
        let label = ui.weak("Seed");
        let id = ui.id().with("seed");
        let mut text =
            ui.data(|data| data.get_temp(id)).unwrap_or_else(|| self.scene.seed.to_string());
        let field =
            ui.add(egui::TextEdit::singleline(&mut text).desired_width(42.0)).labelled_by(label.id);
        if !is_escaping(ui) && field.lost_focus() && text.trim() != self.scene.seed.to_string() {
            let outcome = self.restart(|scene| {
                scene.seed = text
                    .trim()
                    .parse()
                    .map_err(|_| anyhow::anyhow!("a seed is a whole number, not `{text}`"))?;
                Ok(())
            });
            self.report(outcome);
        }
        let is_typing =
            field.on_hover_text("The same scene and seed always give the same run").has_focus();
        ui.data_mut(|data| {
            if is_typing { _ = data.insert_temp(id, text) } else { data.remove::<String>(id) }
        });
        self.icon(ui, icons::DICE, Action::NewSeed);
    }

    fn transport(&mut self, ui: &mut Ui) {
        self.icon(ui, icons::RESTART, Action::Restart);
        self.icon(ui, icons::BACK, Action::StepBack);
        self.icon(
            ui,
            if self.player.frame.is_playing { icons::PAUSE } else { icons::PLAY },
            Action::PlayOrPause,
        );
        self.icon(ui, icons::STEP, Action::Step);

        let mut speed = self.player.frame.ticks_a_second.min(*SPEEDS.end());
        ui.spacing_mut().slider_width = 64.0;
        let slider = ui.add(
            Slider::new(&mut speed, SPEEDS)
                .logarithmic(true)
                .show_value(false)
                .clamping(egui::SliderClamping::Edits),
        );
        slider.widget_info(|| egui::WidgetInfo::slider(true, speed, "Speed"));
        // Leaving the field reads its rounded figure back, which must not switch Auto off.
        let (shown, is_escaping) = (speed_in_words(speed), is_escaping(ui));
        let field = DragValue::new(&mut speed)
            .update_while_editing(false)
            .custom_formatter(|speed, _| speed_in_words(speed))
            .custom_parser(|text| {
                let speed = text.trim_end_matches("/s").replace(',', "").parse().ok();
                speed.filter(|_| text != shown && !is_escaping)
            });
        let field = ui.add_sized([64.0, 24.0], field);
        if (slider | field).on_hover_text("Ticks a second, from slow motion to flat out").changed()
        {
            self.set_speed(speed);
        }
        let auto = ui.add(Button::new("Auto").selected(self.playback.speed == Speed::Auto));
        if auto
            .on_hover_text("Slow down whenever something changes, and speed up while nothing does")
            .clicked()
        {
            self.perform(Action::AutoSpeed, ui.ctx());
        }
    }

    fn menus(&mut self, ui: &mut Ui) {
        let dot = icons::RECORD.image(ui.ctx(), 14.0).tint(Palette::of(ui.ctx()).brake);
        if ui.add(Button::new((dot, "Record"))).on_hover_text("Make a video of this run").clicked()
        {
            self.perform(Action::Record, ui.ctx());
        }
        let compare = ui.add(Button::new("Compare").selected(self.scene.compare.is_some()));
        if compare
            .on_hover_text("Two strategies or settings side by side, on the same seed")
            .clicked()
        {
            self.perform(Action::Compare, ui.ctx());
        }
        ui.menu_button("Menu", |ui| {
            for action in [Action::Open, Action::Save, Action::CopyCommand] {
                self.item(ui, action);
            }
            ui.separator();
            ui.menu_button("Pause on", |ui| self.pause_on(ui));
            ui.checkbox(&mut self.plots.logarithmic, "Logarithmic time");
            ui.menu_button("Interface scale", |ui| {
                for percent in [75_u8, 100, 125, 150, 200] {
                    let factor = f32::from(percent) / 100.0;
                    if ui.radio(ui.ctx().zoom_factor() == factor, format!("{percent}%")).clicked() {
                        ui.ctx().set_zoom_factor(factor);
                    }
                }
            });
            for action in [Action::Theme, Action::Present, Action::ResetView] {
                self.item(ui, action);
            }
            ui.separator();
            self.item(ui, Action::Help);
        });
    }

    fn pause_on(&mut self, ui: &mut Ui) {
        for (kind, name) in [
            (EventKind::Conflict, "A conflict, such as an unregulated collision"),
            (EventKind::Change, "A change, such as a new norm"),
            (EventKind::Insight, "An insight, such as a generalisation"),
            (EventKind::Milestone, "A milestone, such as convergence"),
        ] {
            let mut is_on = self.playback.pause_on.contains(&kind);
            if ui.checkbox(&mut is_on, name).changed() {
                self.configure(|playback| playback.pause_on = &playback.pause_on ^ &[kind].into());
            }
        }
    }

    fn standing(&mut self, ui: &mut Ui) {
        let frame = &self.player.frame;
        let badges = frame.snapshots[self.side].exhibit.badges();
        // Whichever way the row runs, the badges keep their order.
        let order: Vec<_> = if ui.layout().prefer_right_to_left() {
            badges.iter().rev().collect()
        } else {
            badges.iter().collect()
        };
        order.into_iter().for_each(|it| _ = badge(ui, it));
        let state = frame
            .state_hash
            .as_ref()
            .map_or("Pause to see the state's hash.".to_owned(), |hash| format!("State {hash}"));
        ui.add(egui::Label::new(format!("tick {}", grouped(frame.snapshots[0].tick))).truncate())
            .on_hover_text(state);
    }

    fn icon(&mut self, ui: &mut Ui, icon: Art, action: Action) {
        if icon_button(ui, icon, action.name(), false).on_hover_text(action.shortcut()).clicked() {
            self.perform(action, ui.ctx());
        }
    }

    fn item(&mut self, ui: &mut Ui, action: Action) {
        if ui.add(Button::new(action.name()).shortcut_text(action.shortcut())).clicked() {
            self.perform(action, ui.ctx());
        }
    }
}

fn speed_in_words(speed: f64) -> String {
    match speed {
        _ if speed >= *SPEEDS.end() => "flat out".to_owned(),
        ..3.0 => format!("{speed:.2}/s"),
        _ => format!("{}/s", grouped(speed.round() as u64)),
    }
}
