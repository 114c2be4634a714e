//! The picture that is filmed.

use bevy::prelude::Resource;

use super::{Film, Size};
use crate::panel::plots::Plots;
use crate::panel::slide::{Slide, title_card};
use crate::panel::stage::{Caption, Framing};
use crate::scene::Scene;
use crate::view::egui::{self, Theme};
use crate::view::{Screen, Snapshot, Stage};

/// The size, in points, that frames are laid out for, whatever their size in pixels.
const LAYOUT: egui::Vec2 = egui::vec2(1280.0, 720.0);

/// What changes from frame to frame.
pub struct Frame {
    pub snapshots: Vec<Snapshot>,
    pub captions: Vec<Option<Caption>>,
    pub phase: f32,
    pub speed_up: f64,
    pub title: f32,
}

#[derive(Resource)]
pub struct FilmScreen {
    scene: Scene,
    pub frame: Frame,
    plots: Plots,
    zoom: f32,
    theme: Theme,
    world_only: bool,
}

impl FilmScreen {
    pub fn new(film: &Film, size: Size, scene: Scene, plots: Plots, frame: Frame) -> Self {
        let zoom = (size.width as f32 / LAYOUT.x).min(size.height as f32 / LAYOUT.y);
        Self { scene, frame, plots, zoom, theme: film.theme, world_only: film.world_only }
    }
}

impl Screen for FilmScreen {
    fn show(&mut self, ui: &mut egui::Ui) -> Vec<Stage> {
        ui.ctx().set_zoom_factor(self.zoom);
        ui.ctx().set_theme(self.theme);
        let Frame { snapshots, captions, phase, speed_up, title } = &self.frame;
        let slide = Slide {
            scene: &self.scene,
            snapshots,
            phase: *phase,
            captions,
            speed_up: *speed_up,
            world_only: self.world_only,
        };
        let (stages, _) = slide.show(ui, &mut self.plots, &mut Framing::default());
        if *title > 0.0 {
            title_card(ui, &self.scene, *title);
        }
        stages
    }
}
