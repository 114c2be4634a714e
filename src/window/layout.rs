//! Where everything goes in the window.

use std::time::Duration;

use super::Lab;
use super::files::Purpose;
use super::lab::Notice;
use super::player::Command;
use crate::panel::plots::{self, Request};
use crate::panel::slide::Slide;
use crate::panel::stage::{self, Caption};
use crate::view::egui::{
    self, Align, Align2, CentralPanel, Frame, Layout, Panel, ScrollArea, Stroke, Ui, vec2,
};
use crate::view::widgets::{grouped, icon_button, margin};
use crate::view::{Desk, Palette, Screen, Selection, Stage, Tone, icons};

/// Below this width, in points, the parameters become a tab of the side panel.
const THREE_COLUMNS: f32 = 940.0;

const NOTICE_TIME: Duration = Duration::from_secs(6);

impl Screen for Lab {
    fn show(&mut self, ui: &mut Ui) -> Vec<Stage> {
        let context = ui.ctx().clone();
        context.set_theme(self.theme);
        self.catch_up();
        let dropped: Vec<_> = context.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        if !dropped.is_empty() {
            let outcome = self.open_files(&dropped);
            self.report(outcome);
        }
        if self.document.is_some() {
            self.document.take_if(|document| document.show(ui));
            self.status(&context, context.content_rect());
            return Vec::new();
        }
        self.follow_keys(&context);

        let stages = if self.is_presenting { self.presentation(ui) } else { self.workbench(ui) };
        self.status(&context, stages[0].projection.screen);
        self.show_dialog(&context);
        self.was_typing = context.egui_wants_keyboard_input();

        let frame = &self.player.frame;
        if frame.is_playing || frame.phase() < 1.0 || !self.player.is_settled() {
            context.request_repaint();
        }
        stages
    }
}

impl Lab {
    fn captions(&self) -> Vec<Option<Caption>> {
        let ticks = (self.view.pace * 2.5) as u64;
        self.player
            .frame
            .snapshots
            .iter()
            .map(|snapshot| Caption::recent(snapshot, ticks))
            .collect()
    }

    fn presentation(&mut self, ui: &mut Ui) -> Vec<Stage> {
        let frame = &self.player.frame;
        let slide = Slide {
            scene: &self.scene,
            snapshots: &frame.snapshots,
            phase: frame.phase(),
            captions: &self.captions(),
            speed_up: if frame.is_playing && frame.ticks_a_second.is_finite() {
                frame.ticks_a_second / self.view.pace
            } else {
                0.0
            },
            world_only: false,
        };
        let (stages, request) = slide.show(ui, &mut self.plots, &mut self.framing);
        self.grant(request);
        stages
    }

    fn workbench(&mut self, ui: &mut Ui) -> Vec<Stage> {
        let size = ui.available_size();
        Panel::top("toolbar").frame(margin(8, 6)).show(ui, |ui| self.toolbar(ui));

        Panel::bottom("plots")
            .frame(margin(10, 5))
            .resizable(false)
            .exact_size(plots::height(size.y) + 12.0)
            .show(ui, |ui| {
                let request = self.plots.show(ui, &self.player.frame.snapshots, true);
                self.grant(request);
            });
        // Two stages need the room more than the parameters do.
        let has_own_column =
            size.x >= THREE_COLUMNS + 400.0 * (self.player.frame.snapshots.len() - 1) as f32;
        if has_own_column {
            Panel::left("parameters").frame(margin(10, 4)).resizable(false).exact_size(228.0).show(
                ui,
                |ui| {
                    ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| self.parameter_list(ui));
                },
            );
        }
        let side = Panel::right("side").frame(margin(8, 6)).resizable(false).exact_size(336.0);
        let hovered = side.show(ui, |ui| self.side_panel(ui, !has_own_column)).inner;
        CentralPanel::no_frame().show(ui, |ui| self.stages(ui, hovered)).inner
    }

    fn grant(&mut self, request: Option<Request>) {
        match request {
            Some(Request::Seek(tick)) => self.player.send(Command::Seek(tick)),
            Some(Request::Export(figure)) => self.ask_for_file(Purpose::Export(figure)),
            None => {}
        }
    }

    fn parameter_list(&mut self, ui: &mut Ui) {
        let settings = &self.player.frame.snapshots[0].settings;
        if let Some((param, value)) = self.parameters.show(ui, settings, self.player.is_settled()) {
            let outcome = self.set(&param, &value);
            self.report(outcome);
        }
    }

    /// Returns what the pointer is over.
    fn side_panel(&mut self, ui: &mut Ui, with_parameters: bool) -> Option<Selection> {
        self.show_way_back(ui);
        let snapshots = self.player.frame.snapshots.clone();
        if snapshots.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for (side, snapshot) in snapshots.iter().enumerate() {
                    if ui
                        .add(
                            egui::Button::new(&snapshot.label)
                                .selected(self.side == side)
                                .truncate(),
                        )
                        .clicked()
                    {
                        (self.side, self.selection) = (side, None);
                    }
                }
            });
        }
        let snapshot = &snapshots[self.side];
        let tabs = snapshot.exhibit.tabs();
        let names = tabs.iter().chain(with_parameters.then_some(&"Settings"));
        self.tab = self.tab.min(names.clone().count() - 1);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for (tab, name) in names.enumerate() {
                if ui.selectable_label(self.selection.is_none() && self.tab == tab, *name).clicked()
                {
                    chosen = Some(tab);
                }
            }
            if self.selection.is_some()
                && ui.selectable_label(true, "Selected  ×").on_hover_text("Close (Esc)").clicked()
            {
                self.selection = None;
            }
        });
        ui.add_space(2.0);

        let mut desk = Desk::new(&snapshot.settings, true, ui.available_height());
        desk.selection = self.selection;
        let scroll =
            ScrollArea::vertical().id_salt((self.tab, self.selection.is_some())).auto_shrink(false);
        scroll.show(ui, |ui| match self.selection {
            Some(selection) => snapshot.exhibit.inspect(selection, ui, &mut desk),
            None if self.tab < tabs.len() => snapshot.exhibit.panel(self.tab, ui, &mut desk),
            None => self.parameter_list(ui),
        });
        self.selection = desk.selection;
        // Only now, so that a field in the old tab has seen that it was left.
        if let Some(tab) = chosen {
            (self.tab, self.selection) = (tab, None);
        }
        if !desk.edits.changes.is_empty() {
            self.player.send(Command::Edit(desk.edits));
        }
        self.grant(desk.export.map(Request::Export));
        if let Some(derive) = desk.detour {
            let outcome = self.take_detour(derive);
            self.report(outcome);
        }
        desk.hovered
    }

    fn stages(&mut self, ui: &mut Ui, hovered: Option<Selection>) -> Vec<Stage> {
        let (captions, frame) = (self.captions(), &self.player.frame);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.columns(frame.snapshots.len(), |columns| {
            let sides = columns.iter_mut().zip(&frame.snapshots).enumerate();
            let stages = sides.map(|(side, (ui, snapshot))| {
                let mut desk = Desk::new(&snapshot.settings, true, 0.0);
                if side == self.side {
                    (desk.selection, desk.hovered) = (self.selection, hovered);
                }
                let stage = stage::show(
                    ui,
                    snapshot,
                    frame.phase(),
                    &mut self.framing,
                    &mut desk,
                    captions[side].as_ref(),
                );
                if side == self.side || desk.selection.is_some() {
                    (self.side, self.selection) = (side, desk.selection);
                }
                stage
            });
            stages.collect()
        })
    }

    /// Over the foot of the stage: work in progress, and the latest notice.
    fn status(&mut self, context: &egui::Context, stage: egui::Rect) {
        self.notice
            .take_if(|notice| notice.tone != Tone::Bad && notice.since.elapsed() > NOTICE_TIME);
        let (palette, frame) = (Palette::of(context), &self.player.frame);
        let replaying = frame.seeking.map(|goal| format!("Running to tick {}", grouped(goal)));
        let work = self.player.activity().or(replaying);
        let plate = |colour| {
            Frame::new()
                .fill(palette.card)
                .stroke(Stroke::new(1.0, colour))
                .corner_radius(7)
                .inner_margin(7)
        };

        let area = egui::Area::new("status".into())
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(stage.left_bottom() + vec2(8.0, -40.0));
        area.show(context, |ui| {
            ui.set_max_width((stage.width() - 32.0).max(280.0));
            if let Some(work) = work {
                plate(palette.line)
                    .show(ui, |ui| ui.horizontal(|ui| (ui.spinner(), ui.label(work))));
            }
            if let Some(recorder) = &self.recorder {
                plate(palette.line).show(ui, |ui| ui.horizontal(|ui| recorder.show(ui)));
            }
            let is_dismissed = |ui: &mut Ui, notice: &Notice| {
                let row = Layout::left_to_right(Align::Center);
                let inner =
                    ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), row, |ui| {
                        let close = icon_button(ui, icons::CLOSE, "Dismiss", false);
                        ui.add(egui::Label::new(&notice.text).wrap().selectable(true));
                        close.clicked()
                    });
                inner.inner
            };
            self.notice.take_if(|notice| {
                plate(palette.tone(notice.tone)).show(ui, |ui| is_dismissed(ui, notice)).inner
            });
        });
    }
}
