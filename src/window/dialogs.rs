//! The scene gallery, the choice of a comparison, and the help sheet.

use super::Lab;
use super::actions::Action;
use super::files::FileDialog;
use crate::Catalog;
use crate::param::{Kind, Param, Settings};
use crate::scene::Scene;
use crate::view::Palette;
use crate::view::egui::{
    self, Button, ComboBox, Grid, Modal, RichText, ScrollArea, Ui, WidgetInfo, WidgetType,
};
use crate::view::widgets::{bold, card, section};

pub enum Dialog {
    Gallery(Vec<Scene>),
    Compare { key: &'static str, value: String },
    File(FileDialog),
    Help,
}

/// Whether a dialog has done its work. An error keeps it open and is shown in it.
pub type Finished = anyhow::Result<bool>;

impl Dialog {
    pub fn gallery(catalog: &Catalog) -> anyhow::Result<Self> {
        Ok(Self::Gallery(
            catalog.names().map(|name| catalog.scene(name)).collect::<Result<_, _>>()?,
        ))
    }

    /// Proposes the world's first choice, such as its strategy, at another value.
    pub fn compare(settings: &Settings) -> Self {
        let first_choice =
            comparable(settings).min_by_key(|param| !matches!(param.kind, Kind::Choice(_)));
        let key = first_choice.map_or("", |param| param.key);
        Self::Compare { key, value: another_value(settings, key) }
    }
}

impl Lab {
    pub(super) fn show_dialog(&mut self, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let (screen, error_id) = (context.content_rect().size(), egui::Id::new("dialog error"));
        let frame = egui::Frame::popup(&context.global_style())
            .fill(Palette::of(context).panel)
            .inner_margin(14)
            .corner_radius(10);
        let modal = Modal::new(egui::Id::new(std::mem::discriminant(&dialog))).frame(frame).show(
            context,
            |ui| {
                let is_wide = matches!(dialog, Dialog::Gallery(_) | Dialog::Help);
                ui.set_width((screen.x - 60.0).min(if is_wide { 860.0 } else { 440.0 }));
                ui.set_max_height(screen.y - 60.0);
                let contents = ScrollArea::vertical().max_height(screen.y - 60.0).show(ui, |ui| {
                    let finished = match &mut dialog {
                        Dialog::Gallery(scenes) => self.gallery(ui, scenes),
                        Dialog::Compare { key, value } => self.comparison(ui, key, value),
                        Dialog::File(file) => file.show(ui, self),
                        Dialog::Help => Ok(help(ui)),
                    };
                    if let Err(error) = &finished {
                        ui.data_mut(|data| data.insert_temp(error_id, format!("{error:#}")));
                    }
                    if let Some(error) = ui.data(|data| data.get_temp::<String>(error_id)) {
                        ui.colored_label(Palette::of(context).bad, error);
                    }
                    finished.unwrap_or(false)
                });
                contents.inner
            },
        );
        if modal.inner || modal.should_close() {
            context.data_mut(|data| data.remove::<String>(error_id));
        } else {
            self.dialog = Some(dialog);
        }
    }

    fn gallery(&mut self, ui: &mut Ui, scenes: &[Scene]) -> Finished {
        ui.heading("Scenes");
        let mut chosen = None;
        for pair in scenes.chunks(2) {
            ui.columns(2, |columns| {
                for (ui, scene) in columns.iter_mut().zip(pair) {
                    let response = card(ui, (scene.name == self.scene.name).into(), |ui| {
                        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                            ui.set_min_height(72.0);
                            ui.spacing_mut().item_spacing.y = 2.0;
                            ui.label(RichText::new(&scene.title).font(bold(14.0)));
                            ui.label(RichText::new(&scene.about).size(12.0).weak());
                            ui.label(
                                RichText::new(&scene.name)
                                    .monospace()
                                    .color(Palette::of(ui.ctx()).accent),
                            );
                        });
                    });
                    response.widget_info(|| {
                        WidgetInfo::labeled(
                            WidgetType::Button,
                            true,
                            format!("Open {}", scene.name),
                        )
                    });
                    if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                        chosen = Some(scene.clone());
                    }
                }
            });
        }
        ui.weak("To open a scene or a run of your own, drop its file on the window.");
        chosen.map_or(Ok(false), |scene| self.open(scene).map(|()| true))
    }

    fn comparison(&mut self, ui: &mut Ui, key: &mut &'static str, value: &mut String) -> Finished {
        ui.heading("Compare side by side");
        ui.label("Both runs start again from the same seed, and differ in one setting.");
        let settings = self.scene_afresh().settings;
        let param = settings.param(key)?;
        Grid::new("comparison").spacing([12.0, 8.0]).show(ui, |ui| {
            ui.label("Setting");
            ComboBox::from_id_salt("key").width(220.0).selected_text(param.label()).show_ui(
                ui,
                |ui| {
                    for other in comparable(&settings) {
                        if ui.selectable_value(key, other.key, other.label()).changed() {
                            *value = another_value(&settings, key);
                        }
                    }
                },
            );
            ui.end_row();
            ui.label("On the left");
            ui.label(settings.get(param.key).map(ToString::to_string).unwrap_or_default());
            ui.end_row();
            let label = ui.label("On the right");
            match &param.kind {
                Kind::Choice(names) => {
                    ui.horizontal_wrapped(|ui| {
                        names
                            .iter()
                            .for_each(|&name| _ = ui.selectable_value(value, name.to_owned(), name))
                    });
                }
                kind => {
                    _ = ui
                        .text_edit_singleline(value)
                        .labelled_by(label.id)
                        .on_hover_text(format!("It takes {kind}"))
                }
            }
        });
        match confirm(ui, "Start both") {
            Some(true) => self.compare(format!("{key}={value}")).map(|()| true),
            answer => Ok(answer.is_some()),
        }
    }
}

/// A button to go ahead, which Enter also presses, and one to cancel.
pub fn confirm(ui: &mut Ui, verb: &str) -> Option<bool> {
    ui.add_space(6.0);
    let buttons = ui.horizontal(|ui| {
        let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let (go, cancel) =
            (ui.add(Button::new(verb).selected(true)).clicked(), ui.button("Cancel").clicked());
        (go || cancel || is_entered).then_some(!cancel)
    });
    buttons.inner
}

fn comparable(settings: &Settings) -> impl Iterator<Item = &Param> {
    let params = settings.iter().map(|(param, _)| param);
    params.filter(|param| settings.matters(param) && !matches!(param.kind, Kind::Text | Kind::Data))
}

fn another_value(settings: &Settings, key: &str) -> String {
    let current = settings.get(key).map(ToString::to_string).unwrap_or_default();
    let others = match settings.param(key).map(|param| &param.kind) {
        Ok(Kind::Choice(names)) => names.as_slice(),
        Ok(Kind::Flag) => &["true", "false"],
        _ => &[],
    };
    others.iter().find(|other| **other != current).map_or(current, |other| (*other).to_owned())
}

fn help(ui: &mut Ui) -> bool {
    ui.heading("Help");
    let table = |ui: &mut Ui, rows: Vec<(&str, &str)>| {
        Grid::new(ui.next_auto_id()).spacing([14.0, 1.0]).show(ui, |ui| {
            for (keys, effect) in rows {
                ui.label(RichText::new(keys).font(bold(12.5)));
                ui.label(effect);
                ui.end_row();
            }
        });
    };
    ui.columns_const(|[keys, pointer]| {
        section(keys, "Keys");
        let rows = Action::TABLE.iter().map(|&(action, name, ..)| (action.shortcut(), name)).collect();
        table(keys, rows);
        section(pointer, "Pointer");
        let rows = [
            ("Click a car or agent", "What it sees and chose"),
            ("Click a norm", "Its scores and history"),
            ("Drag the world", "Pan"),
            ("Wheel", "Zoom"),
            ("Double-click", "Reset pan and zoom"),
            ("Drag the timeline", "Go to any tick"),
            ("Click a plot's title", "Choose or export it"),
            ("Drop a file", "Open it"),
            ("Hover", "Explain"),
        ];
        table(pointer, rows.into());
        pointer.add_space(8.0);
        pointer.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
            ui.label("Change a setting after rewinding, and the run takes a new course from there. Ctrl and + or − scale the interface.");
        });
    });
    ui.button("Close").clicked()
}
