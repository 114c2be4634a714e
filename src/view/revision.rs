//! Widgets for conditional norms and their revision, wherever the traces came from.

use super::Palette;
use super::egui::{Align2, FontId, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use super::widgets::{bold, grouped, paint_bar};
use crate::revision::Confusion;
use crate::words::percent;

/// The height of a [`confusion_matrix`].
pub const MATRIX_HEIGHT: f32 = HEADER + 2.0 * CELL_HEIGHT;
const HEADER: f32 = 16.0;
const CELL_HEIGHT: f32 = 30.0;

/// The paper's Figure 2, as wide as the panel. Each cell is shaded by its share of the traces.
pub fn confusion_matrix(ui: &mut Ui, confusion: &Confusion) {
    let palette = Palette::of(ui.ctx());
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), MATRIX_HEIGHT), Sense::hover());
    let (left, font) = (rect.left() + 58.0, FontId::proportional(11.5));
    let size = vec2((rect.right() - left) / 2.0, CELL_HEIGHT);
    let cells = [
        (confusion.true_positive, "Met the objective and complied, as it should be"),
        (confusion.false_negative, "Met the objective, yet violated: the norms are too strict"),
        (confusion.false_positive, "Missed the objective, yet complied: the norms are too weak"),
        (confusion.true_negative, "Missed the objective and violated, as it should be"),
    ];
    for (place, (count, meaning)) in cells.into_iter().enumerate() {
        let (row, column) = (place / 2, place % 2);
        let corner = pos2(left, rect.top() + HEADER) + size * vec2(column as f32, row as f32);
        let (cell, painter) = (Rect::from_min_size(corner, size).shrink(1.5), ui.painter());
        let (label, compliance) =
            (["positive", "negative"][row], ["compliant", "violating"][column]);
        if row == 0 {
            let at = pos2(cell.center().x, rect.top());
            painter.text(at, Align2::CENTER_TOP, compliance, font.clone(), palette.weak);
        }
        if column == 0 {
            let at = pos2(rect.left(), cell.center().y);
            painter.text(at, Align2::LEFT_CENTER, label, font.clone(), palette.weak);
        }
        let (colour, verdict) = match (row, column) {
            (0, 1) => (palette.bad, "too strict"),
            (1, 0) => (palette.bad, "too weak"),
            _ => (palette.good, "right"),
        };
        let share = count as f32 / confusion.total().max(1) as f32;
        painter.rect_filled(cell, 4, palette.card.lerp_to_gamma(colour, 0.5 * share.sqrt()));
        let (inner, number) = (cell.shrink(7.0), grouped(count as u64));
        painter.text(inner.left_center(), Align2::LEFT_CENTER, &number, bold(14.0), palette.text);
        if size.x >= 62.0 + 8.0 * number.len() as f32 {
            let (at, font) = (inner.right_center(), FontId::proportional(10.5));
            painter.text(at, Align2::RIGHT_CENTER, verdict, font, palette.text);
        }
        let response = ui.interact(cell, ui.next_auto_id().with(place), Sense::hover());
        let name = || format!("{number} {label} and {compliance}");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, name()));
        response.on_hover_text(meaning);
    }
}

/// The norms before and after a revision, each in words over a bar for its score by `measure`.
pub fn before_and_after(ui: &mut Ui, measure: &str, sides: [(&str, f64); 2]) {
    let palette = Palette::of(ui.ctx());
    let styles = [("Before", palette.weak), ("After", palette.accent)];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for ((text, score), (when, colour)) in sides.into_iter().zip(styles) {
            ui.label(RichText::new(format!("{when}: {text}")).size(12.0));
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
            let figure = format!("{} {measure}", percent(score));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &figure));
            let (painter, font) = (ui.painter(), FontId::proportional(11.0));
            // Both tracks end alike, however long the two figures are.
            let widest = painter.layout_no_wrap(format!("99.9% {measure}"), font.clone(), colour);
            let track =
                rect.shrink2(vec2(0.0, 3.5)).with_max_x(rect.right() - widest.size().x - 8.0);
            painter.text(rect.right_center(), Align2::RIGHT_CENTER, figure, font, palette.text);
            paint_bar(ui, track, (score > 0.0).then_some([0.0, score as f32]), colour);
        }
    });
}
