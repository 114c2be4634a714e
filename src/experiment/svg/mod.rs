//! Draws a [`Figure`] with plotters.

mod pen;

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{Figure, Point, Series};
use pen::Pen;

/// Plotters rounds to whole units, so we draw this many to a pixel.
const SCALE: i32 = 4;
const WIDTH: i32 = 520 * SCALE;
const PLOT_HEIGHT: i32 = 300 * SCALE;
const LINE_HEIGHT: i32 = 17 * SCALE;
/// A generous guess, since SVG leaves fonts to the viewer.
const LETTER_WIDTH: i32 = 13 * SCALE / 2;
const FONT: &str = "Helvetica, Arial, sans-serif";

type Pixel = (i32, i32);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Axes = Cartesian2d<RangedCoordf64, RangedCoordf64>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) fn draw(figure: &Figure) -> String {
    let legend = place_legend(figure);
    let legend_rows = legend.last().map_or(0, |(_, row)| row + 1);
    let title_height = if figure.title.is_empty() { 0 } else { 24 * SCALE };
    let top = title_height + legend_rows * LINE_HEIGHT + 4 * SCALE;
    let height = top + PLOT_HEIGHT;

    let mut svg = String::new();
    let paint = |root: Area| -> Drawn {
        root.fill(&WHITE)?;
        let heading = font(14, HPos::Center);
        write(&root, &shorten(&figure.title, 70), &heading, (WIDTH / 2, 14 * SCALE))?;
        for (index, (series, (x, row))) in figure.series.iter().zip(legend).enumerate() {
            let y = title_height + row * LINE_HEIGHT + 12 * SCALE;
            Pen::new(&root, figure, index).draw_key((x, y))?;
            write(&root, &legend_name(series), &font(12, HPos::Left), (x + 25 * SCALE, y))?;
        }
        plot(figure, &root, top)?;
        root.present()
    };
    paint(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
        .expect("writing to a string cannot fail");
    let size = |scale: i32| format!(r#"width="{}" height="{}""#, WIDTH / scale, height / scale);
    svg.replacen(&size(1), &size(SCALE), 1)
}

/// Where each name starts, as x and row. The legend stands above the axes, so it hides no data.
fn place_legend(figure: &Figure) -> Vec<Pixel> {
    if figure.series.iter().all(|series| series.name.is_empty()) {
        return Vec::new();
    }
    let left = 68 * SCALE;
    let (mut x, mut row) = (left, 0);
    let place = |series: &Series| {
        let width = text_width(&legend_name(series)) + 36 * SCALE;
        if x > left && x + width > WIDTH {
            (x, row) = (left, row + 1);
        }
        x += width;
        (x - width, row)
    };
    figure.series.iter().map(place).collect()
}

fn text_width(text: &str) -> i32 {
    let letter = |letter| match letter {
        'i' | 'j' | 'l' | 'f' | 'r' | 't' | ' ' | '\'' | '.' | ',' | ':' => LETTER_WIDTH * 2 / 3,
        'm' | 'w' | 'A'..='Z' | '=' => LETTER_WIDTH * 5 / 3,
        _ => LETTER_WIDTH * 8 / 7,
    };
    text.chars().map(letter).sum()
}

fn legend_name(series: &Series) -> String {
    shorten(&series.name, 64)
}

fn plot(figure: &Figure, root: &Area, top: i32) -> Drawn {
    let points =
        || figure.series.iter().flat_map(|series| &series.points).filter(|point| is_drawn(point));
    // A gap at either end still counts, so that related figures share their axis.
    let places = figure.series.iter().flat_map(|series| &series.points);
    let named = figure.categories.len();
    let is_whole = places.clone().all(|point| point.x.fract() == 0.0);
    let x_range = match named {
        0 => padded(places.map(|point| point.x)),
        _ => -0.5..named as f64 - 0.5,
    };
    let spans = points().filter_map(|point| point.interval).chain(figure.y_span);
    let y_range = padded(points().map(|point| point.y).chain(spans.flat_map(<[f64; 2]>::from)));

    let x_ticks = match named {
        // A count has no ticks between its values.
        0 if is_whole => (x_range.end - x_range.start + 1.0).min(9.0) as usize,
        0 => 9,
        _ => 0,
    };
    let second_line = named > 0 && !figure.x_label.is_empty();

    let (_, area) = root.split_vertically(top);
    let mut chart = ChartBuilder::on(&area)
        .margin_top(6 * SCALE)
        .margin_right(18 * SCALE)
        .margin_left(4 * SCALE)
        .margin_bottom(4 * SCALE)
        .x_label_area_size(if second_line { 52 } else { 40 } * SCALE)
        .y_label_area_size(64 * SCALE)
        .build_cartesian_2d(x_range, y_range)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 228, 228).stroke_width(SCALE as u32 * 3 / 4))
        .axis_style(RGBColor(60, 60, 60).stroke_width(SCALE as u32))
        .set_all_tick_mark_size(4 * SCALE)
        .x_labels(x_ticks)
        .y_labels(10)
        .x_label_formatter(&|x| tick_label(*x))
        .y_label_formatter(&|y| tick_label(*y))
        .label_style(font(12, HPos::Center))
        .axis_desc_style(font(13, HPos::Center))
        .x_desc(shorten(&figure.x_label, 64))
        .y_desc(shorten(&figure.y_label, 42))
        .draw()?;

    let axes = chart.as_coord_spec();
    let slot = axes.get_x_axis_pixel_range().len() as i32 / named.max(1) as i32;
    draw_categories(&figure.categories, root, axes, slot)?;
    // Series that share a category stand side by side in it.
    let count = figure.series.len() as i32;
    let gap = if named > 0 { (slot * 3 / 4 / count.max(1)).min(30 * SCALE) } else { 0 };
    for index in 0..figure.series.len() {
        let shift = gap * (2 * index as i32 + 1 - count) / 2;
        let at = |x: f64, y: f64| {
            let (x, y) = axes.translate(&(x, y));
            (x + shift, y)
        };
        Pen::new(root, figure, index).draw_series(at, (gap * 2 / 5).max(2 * SCALE))?;
    }
    Ok(())
}

fn draw_categories(names: &[String], root: &Area, axes: &Axes, slot: i32) -> Drawn {
    let stride = (5 * LETTER_WIDTH / slot.max(1) + 1) as usize;
    let room = (slot * stride as i32 / LETTER_WIDTH) as usize;
    for (index, name) in names.iter().enumerate().step_by(stride) {
        let (x, y) = axes.translate(&(index as f64, axes.get_y_range().start));
        let too_long = name.char_indices().nth(room);
        let split = too_long.and_then(|(end, _)| name[..end].rfind(' '));
        let (first, second) = name.split_at(split.unwrap_or(name.len()));
        for (line, down) in [(first, 12), (second.trim(), 26)] {
            write(root, &shorten(line, room), &font(12, HPos::Center), (x, y + down * SCALE))?;
        }
    }
    Ok(())
}

/// Beyond this the width of an axis could overflow.
fn is_drawn(point: &Point) -> bool {
    point.x.abs() < 1e150 && point.y.abs() < 1e150
}

/// An axis that holds `values` with a little room at each end.
fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let extremes = values.filter(|value| value.abs() < 1e150).minmax();
    let (low, high) = extremes.into_option().unwrap_or((0.0, 1.0));
    let size = low.abs().max(high.abs());
    let room = if high - low > (size * 1e-6).max(1e-12) {
        (high - low) * 0.04
    } else {
        (size * 0.1).max(0.5)
    };
    low - room..high + room
}

fn tick_label(value: f64) -> String {
    // Ticks are sums of floats: 0.30000000000000004 is meant as 0.3.
    let value: f64 = format!("{value:.7e}").parse().unwrap_or(value);
    match value.abs() {
        ..1e-14 => "0".to_owned(),
        1e-4..1e6 => value.to_string(),
        _ => format!("{value:e}"),
    }
    .replace('-', "−")
}

fn font(pixels: i32, align: HPos) -> TextStyle<'static> {
    // Plotters divides a font's size by 1.24.
    let font = (FONT, f64::from(pixels * SCALE) * 1.24).into_font();
    font.color(&RGBColor(30, 30, 30)).pos(Pos::new(align, VPos::Center))
}

fn write(root: &Area, text: &str, style: &TextStyle, at: Pixel) -> Drawn {
    if text.is_empty() { Ok(()) } else { root.draw_text(text, style, at) }
}

/// One line of at most `room` letters, without the control characters that XML forbids.
fn shorten(text: &str, room: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).join(" ");
    if line.chars().count() <= room {
        return line;
    }
    line.chars().take(room.saturating_sub(1)).chain(['…']).collect()
}
