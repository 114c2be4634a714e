//! Small widgets that all panels share.

use indicatif::HumanCount;

use super::egui::{
    self, Button, Color32, Frame, Margin, Popup, Rect, Response, RichText, Sense, Stroke, Ui,
    UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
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

/// The glow at the tick `now` of something that changed at the tick `changed`: 1, fading to 0.
pub(crate) fn freshness(changed: u64, now: u64) -> f32 {
    const TICKS: u64 = 8;
    1.0 - (now - changed).min(TICKS) as f32 / TICKS as f32
}

/// A frame that is only room around its contents.
pub(crate) fn margin(x: i8, y: i8) -> Frame {
    Frame::new().inner_margin(Margin::symmetric(x, y))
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
pub fn paint_art(ui: &Ui, art: Art, square: Rect, tint: Color32, angle: f32) {
    let image = art.image(ui.ctx(), square.width()).tint(tint);
    image.rotate(-angle, Vec2::splat(0.5)).paint_at(ui, square);
}

/// Paints a rounded track, filled between two shares of its length if there is anything to show.
pub(crate) fn paint_bar(ui: &Ui, track: Rect, filled: Option<[f32; 2]>, colour: Color32) {
    let radius = (track.height() / 2.0).round();
    ui.painter().rect_filled(track, radius, Palette::of(ui.ctx()).control);
    if let Some([from, to]) = filled {
        let x = |share: f32| track.left() + track.width() * share;
        let fill = Rect::from_x_y_ranges(x(from)..=x(to), track.y_range());
        ui.painter().rect_filled(fill, radius, colour);
    }
}

/// Turns a plot's `title`, already painted in `rect`, into a menu of `choices` and an export.
/// Returns whether the user asked for that.
pub(crate) fn plot_menu(
    ui: &Ui,
    title: &str,
    rect: Rect,
    hint: &str,
    choices: impl FnOnce(&mut Ui),
) -> bool {
    let chevron = Rect::from_center_size(rect.right_center() + vec2(10.0, 0.0), Vec2::splat(15.0));
    paint_art(ui, icons::CHEVRON, chevron, Palette::of(ui.ctx()).weak, 0.0);
    let response = ui.interact(rect.union(chevron), ui.id().with(title), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
    let menu = Popup::menu(&response.on_hover_text(hint)).show(|ui| {
        choices(ui);
        ui.button("Export as SVG or CSV…").clicked()
    });
    menu.is_some_and(|menu| menu.inner)
}

/// Whether Escape has just been pressed, so that what was typed should be dropped. It holds for
/// two frames, since egui tells a field for that long that it has lost the focus.
pub(crate) fn is_escaping(ui: &Ui) -> bool {
    let (id, now) = (egui::Id::new("escape"), ui.ctx().cumulative_frame_nr());
    if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|pressed| now <= pressed + 1)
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
        .min_size(Vec2::ZERO)
}

/// A clause as a sentence, with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}
