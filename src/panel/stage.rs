//! A world on the screen, with pan and zoom, its legend and a caption.

use crate::sim::EventKind;
use crate::view::egui::{
    self, Align, Align2, Frame, Layout, Rect, RichText, Sense, Stroke, Ui, UiBuilder, Vec2, vec2,
};
use crate::view::widgets::{bold, paint_art};
use crate::view::{Canvas, Desk, Palette, Projection, Snapshot, Sprite, Stage};

/// How the user has moved away from the world's own framing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    offset: Vec2,
    zoom: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, zoom: 1.0 }
    }
}

impl Framing {
    fn project(self, bounds: Rect, screen: Rect) -> Projection {
        let fit = (screen.size() / bounds.size()).min_elem().max(1e-6);
        Projection { screen, centre: bounds.center() + self.offset, scale: fit * self.zoom }
    }

    /// Drag pans, the wheel zooms about the pointer, and a double click resets.
    fn follow(&mut self, response: &egui::Response, bounds: Rect) {
        let before = self.project(bounds, response.rect);
        self.offset -= response.drag_delta() / vec2(before.scale, -before.scale);
        if let Some(pointer) = response.hover_pos() {
            let factor = response
                .ctx
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            let held = self.project(bounds, response.rect).to_world(pointer);
            self.zoom = (self.zoom * factor).clamp(0.3, 100.0);
            self.offset += held - self.project(bounds, response.rect).to_world(pointer);
        }
        if response.double_clicked() {
            *self = Self::default();
        }
    }
}

/// A sentence over the stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub kind: EventKind,
    pub text: String,
}

impl Caption {
    /// The weightiest event of the last tick that had any, if that is within `ticks`.
    pub fn recent(snapshot: &Snapshot, ticks: u64) -> Option<Self> {
        let marks = snapshot.history.marks();
        let past = &marks[..marks.partition_point(|mark| mark.tick <= snapshot.tick)];
        let last = past.last().filter(|mark| mark.tick + ticks >= snapshot.tick)?;
        let mark = past
            .iter()
            .rev()
            .take_while(|mark| mark.tick == last.tick)
            .max_by_key(|mark| mark.kind)?;
        Some(Self { kind: mark.kind, text: mark.text.to_string() })
    }
}

/// Fills `ui` with the world of `snapshot`, `phase` of the way from the tick before.
pub fn show(
    ui: &mut Ui,
    snapshot: &Snapshot,
    phase: f32,
    framing: &mut Framing,
    desk: &mut Desk,
    caption: Option<&Caption>,
) -> Stage {
    let (screen, response) =
        ui.allocate_exact_size(ui.available_size().max(Vec2::splat(1.0)), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "World"));
    let bounds = snapshot.exhibit.bounds(screen.aspect_ratio());
    framing.follow(&response, bounds);
    let projection = framing.project(bounds, screen);

    let painter = ui.painter_at(screen);
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    let mut canvas = Canvas::new(&painter, projection, desk.hovered.or(desk.selection), pointer);
    snapshot.exhibit.draw(&mut canvas, snapshot.motion(phase));
    if canvas.picked.is_some() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    if response.clicked() {
        desk.selection = canvas.picked.map(|(what, _)| what);
    }
    let mut sprites = canvas.sprites;
    sprites.insert(0, Sprite::fill(projection.visible().scale_from_center(1.05), canvas.ground));

    let inner = screen.shrink(8.0);
    let mut overlay = |layout| {
        let mut child = ui.new_child(UiBuilder::new().max_rect(inner).layout(layout));
        child.shrink_clip_rect(screen);
        child
    };
    let mut top = overlay(Layout::top_down(Align::Center));
    if !snapshot.label.is_empty() {
        plate(&mut top, None, RichText::new(&snapshot.label).font(bold(14.0)));
    }
    if let Some(Caption { kind, text }) = caption {
        let size = if screen.height() < 300.0 {
            11.0
        } else if desk.interactive || screen.width() < 600.0 {
            14.0
        } else {
            19.0
        };
        plate(&mut top, Some(*kind), RichText::new(text).font(bold(size)));
    }
    if screen.height() >= 300.0 {
        legend(&overlay(Layout::bottom_up(Align::Min)), snapshot);
    }
    Stage { projection, sprites }
}

/// Centred text on a plate no wider than it.
fn plate(ui: &mut Ui, kind: Option<EventKind>, text: RichText) {
    let palette = Palette::of(ui.ctx());
    let margin = vec2(12.0, 6.0);
    let width = ui.available_width() - 2.0 * margin.x;
    let galley = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        width,
        egui::TextStyle::Body,
    );
    let (rect, _) = ui.allocate_exact_size(galley.size() + 2.0 * margin, Sense::hover());
    let stroke = Stroke::new(1.5, kind.map_or(palette.line, |kind| palette.event(kind)));
    ui.painter().add(Frame::new().fill(palette.card).stroke(stroke).corner_radius(8).paint(rect));
    ui.painter().galley(rect.min + margin - galley.rect.min.to_vec2(), galley, palette.text);
}

/// One row along the foot of the stage, with as many entries as fit.
fn legend(ui: &Ui, snapshot: &Snapshot) {
    const SYMBOL: f32 = 22.0;
    let (palette, area) = (Palette::of(ui.ctx()), ui.max_rect());
    let backing = ui.painter().add(egui::Shape::Noop);
    let mut cursor = area.left_bottom() + vec2(6.0, -SYMBOL / 2.0 - 2.0);
    for entry in snapshot.exhibit.legend(palette) {
        let galley = ui.painter().layout_no_wrap(
            entry.meaning.to_owned(),
            egui::FontId::proportional(11.5),
            palette.text,
        );
        let width = SYMBOL + 4.0 + galley.size().x + 10.0;
        if cursor.x + width > area.right() + 8.0 {
            break;
        }
        for (art, tint, share) in entry.symbol {
            paint_art(
                ui,
                art,
                Rect::from_center_size(
                    cursor + vec2(SYMBOL / 2.0, 0.0),
                    Vec2::splat(SYMBOL * share),
                ),
                tint,
                0.0,
            );
        }
        let text = Align2::LEFT_CENTER.anchor_size(cursor + vec2(SYMBOL + 4.0, 0.0), galley.size());
        ui.painter().galley(text.min, galley, palette.text);
        cursor.x += width;
    }
    let plate = Rect::from_two_pos(area.left_bottom(), cursor - vec2(0.0, SYMBOL / 2.0 + 2.0));
    if plate.width() > SYMBOL {
        ui.painter().set(backing, egui::Shape::rect_filled(plate, 6, palette.card));
    }
}
