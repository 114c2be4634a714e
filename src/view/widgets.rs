//! Small widgets that all panels share.

use indicatif::HumanCount;

use super::egui::{
    self, Button, Color32, Frame, Response, RichText, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    WidgetType,
};
pub use super::theme::bold;
use super::{Art, Badge, Palette, Tone, icons};
use crate::words::capitalised;

/// A button that shows an icon. `label` is its tooltip and its name to assistive tools.
pub fn icon_button(ui: &mut Ui, icon: Art, label: &str, selected: bool) -> Response {
    let image = icon.image(ui.ctx(), 15.0).tint(Palette::of(ui.ctx()).text);
    let response = ui.add(Button::image(image).selected(selected));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
    response.on_hover_text(label)
}

/// A small heading over a group of widgets.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).font(bold(12.5)).weak());
}

/// A raised box as wide as the panel, which can be hovered and clicked. `glow`, from 0 to 1,
/// lights its border: for a selection, or for something that has just changed.
pub fn card(ui: &mut Ui, glow: f32, contents: impl FnOnce(&mut Ui)) -> Response {
    let palette = Palette::of(ui.ctx());
    let border = Stroke::new(1.5, palette.card.lerp_to_gamma(palette.accent, glow.clamp(0.0, 1.0)));
    let frame = Frame::new().fill(palette.card).stroke(border).corner_radius(7).inner_margin(5);
    let scope = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
        })
    });
    scope.response
}

/// A [`Badge`] as a coloured pill.
pub fn badge(ui: &mut Ui, badge: &Badge) -> Response {
    let palette = Palette::of(ui.ctx());
    let colour = palette.tone(badge.tone);
    let icon = match badge.tone {
        Tone::Good => icons::GOOD,
        Tone::Neutral => icons::NEUTRAL,
        Tone::Bad => icons::BAD,
    };
    let content = (
        icon.image(ui.ctx(), 16.0).tint(colour),
        RichText::new(&badge.text).font(bold(13.0)).color(colour),
    );
    let pill =
        Button::new(content).fill(palette.card).stroke(Stroke::new(1.0, colour)).corner_radius(13);
    let response = ui.add(pill.sense(Sense::hover()).truncate());
    if badge.help.is_empty() { response } else { response.on_hover_text(&badge.help) }
}

/// Paints `art` into a square, turned anticlockwise by `angle`.
pub fn paint_art(ui: &Ui, art: Art, square: egui::Rect, tint: Color32, angle: f32) {
    let image = art.image(ui.ctx(), square.width()).tint(tint);
    image.rotate(-angle, egui::Vec2::splat(0.5)).paint_at(ui, square);
}

/// A whole number with its thousands set apart, as in 11,375.
pub fn grouped(number: u64) -> String {
    HumanCount(number).to_string()
}

/// A plot that only shows: no axes, grid or background, and no panning or zooming.
pub fn still_plot(plot: egui_plot::Plot) -> egui_plot::Plot {
    plot.allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .min_size(egui::Vec2::ZERO)
}

/// A clause as a sentence, with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}
