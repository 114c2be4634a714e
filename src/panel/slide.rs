//! The layout without controls, for videos and for presenting.

use super::plots::{self, Plots, Request};
use super::stage::{self, Caption, Framing};
use crate::scene::Scene;
use crate::view::egui::{self, Align, CentralPanel, Label, Layout, Panel, RichText, Ui, UiBuilder};
use crate::view::widgets::{badge, bold, grouped, margin};
use crate::view::{Desk, Palette, Snapshot, Stage};

/// Below this width, in points, the title has a row to itself.
const ONE_ROW: f32 = 1100.0;

/// One picture of one run, or of two side by side.
pub struct Slide<'a> {
    pub scene: &'a Scene,
    pub snapshots: &'a [Snapshot],
    pub phase: f32,
    /// For each run.
    pub captions: &'a [Option<Caption>],
    /// How many times faster than the eye can follow it runs.
    pub speed_up: f64,
    /// Leaves out everything but the stage.
    pub world_only: bool,
}

impl Slide<'_> {
    /// Returns the stages, and what the user asked of the timeline.
    pub fn show(
        &self,
        ui: &mut Ui,
        plots: &mut Plots,
        framing: &mut Framing,
    ) -> (Vec<Stage>, Option<Request>) {
        let (mut request, room) = (None, ui.available_height());
        if !self.world_only {
            Panel::top("heading").frame(margin(12, 8)).show(ui, |ui| self.heading(ui));
            let foot = Panel::bottom("slide plots").frame(margin(12, 6));
            foot.resizable(false)
                .exact_size(plots::height(room) + 14.0)
                .show(ui, |ui| request = plots.show(ui, self.snapshots, false));
        }
        let stages = CentralPanel::no_frame().show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.columns(self.snapshots.len(), |columns| {
                columns
                    .iter_mut()
                    .enumerate()
                    .map(|(side, ui)| self.side(ui, side, framing))
                    .collect()
            })
        });
        (stages.inner, request)
    }

    fn heading(&self, ui: &mut Ui) {
        let title = |size| Label::new(RichText::new(&self.scene.title).font(bold(size))).wrap();
        let is_one_row = ui.available_width() >= ONE_ROW;
        if !is_one_row {
            ui.add(title(17.0));
        }
        ui.horizontal(|ui| {
            ui.set_height(28.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let [only] = self.snapshots {
                    only.exhibit.badges().iter().rev().for_each(|it| _ = badge(ui, it));
                }
                ui.add_space(6.0);
                ui.label(
                    RichText::new(format!("tick {}", grouped(self.snapshots[0].tick))).size(15.0),
                );
                if self.speed_up >= 2.0 {
                    let magnitude = 10_f64.powf(self.speed_up.log10().floor());
                    let rounded = (self.speed_up / magnitude).round() * magnitude;
                    ui.weak(format!("{}× faster  ·", grouped(rounded as u64)));
                }
                if is_one_row {
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title(20.0)));
                }
            });
        });
    }

    fn side(&self, ui: &mut Ui, side: usize, framing: &mut Framing) -> Stage {
        let (snapshot, is_alone) = (&self.snapshots[side], self.snapshots.len() == 1);
        let mut desk = Desk::new(&snapshot.settings, false, 0.0);
        let (mut left, margin) = (ui.available_rect_before_wrap(), 8.0);
        if !self.world_only {
            let right;
            (left, right) = left.split_left_right_at_x(
                left.right() - if is_alone && left.width() > 900.0 { 350.0 } else { 290.0 },
            );
            let mut panel = ui.new_child(
                UiBuilder::new()
                    .id_salt(side)
                    .max_rect(right.shrink(margin))
                    .layout(Layout::top_down(Align::Min)),
            );
            panel.shrink_clip_rect(right);
            if !is_alone {
                panel.horizontal_wrapped(|ui| {
                    snapshot.exhibit.badges().iter().for_each(|it| _ = badge(ui, it))
                });
            }
            desk.height = panel.available_height();
            snapshot.exhibit.panel(0, &mut panel, &mut desk);
        }
        let mut area = ui.new_child(UiBuilder::new().id_salt(("stage", side)).max_rect(left));
        stage::show(
            &mut area,
            snapshot,
            self.phase,
            framing,
            &mut desk,
            self.captions[side].as_ref(),
        )
    }
}

/// The opening title, over everything else.
pub fn title_card(ui: &Ui, scene: &Scene, opacity: f32) {
    let (palette, screen) = (Palette::of(ui.ctx()), ui.ctx().content_rect());
    let mut painter =
        ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, "title".into()));
    painter.set_opacity(opacity);
    painter.rect_filled(screen, 0, palette.panel);
    let lines = [
        (scene.title.clone(), bold(46.0), palette.text),
        (scene.about.clone(), egui::FontId::proportional(22.0), palette.weak),
        (
            format!("Giveway  ·  seed {}", scene.seed),
            egui::FontId::proportional(16.0),
            palette.accent,
        ),
    ];
    let galleys = lines.map(|(text, font, colour)| {
        let mut job = egui::text::LayoutJob::simple(text, font, colour, screen.width() * 0.7);
        job.halign = Align::Center;
        painter.layout_job(job)
    });
    const GAP: f32 = 22.0;
    let height: f32 = galleys.iter().map(|galley| galley.size().y + GAP).sum();
    let mut cursor = screen.center() - egui::vec2(0.0, height / 2.0);
    for galley in galleys {
        let step = galley.size().y + GAP;
        painter.galley(cursor, galley, palette.text);
        cursor.y += step;
    }
}
