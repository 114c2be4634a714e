//! Lines, markers, error bars and boxes.

use itertools::Itertools;
use plotters::prelude::*;

use super::{Area, Drawn, Pixel, SCALE, is_drawn};
use crate::experiment::figure::{Figure, Mark, Point, Series};

/// Lines get no markers if one of them has more points.
const FEW_POINTS: usize = 25;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(70, 70, 70),
];

/// Draws in the colour and marker of one series. Markers differ, for print in grey.
pub struct Pen<'a, 'b> {
    root: &'a Area<'b>,
    series: &'a Series,
    has_markers: bool,
    colour: RGBColor,
    shape: usize,
}

impl<'a, 'b> Pen<'a, 'b> {
    pub fn new(root: &'a Area<'b>, figure: &'a Figure, index: usize) -> Self {
        let series = &figure.series[index];
        let has_markers = match series.mark {
            Mark::Line => figure.series.iter().all(|any| any.points.len() <= FEW_POINTS),
            Mark::Dots | Mark::Hollow => true,
            Mark::Steps | Mark::Boxes => false,
        };
        let place = series.colour.unwrap_or(index);
        Self {
            root,
            series,
            has_markers,
            colour: PALETTE[place % PALETTE.len()],
            shape: [0, 1, 2, 3, 0, 2, 1][place % PALETTE.len()],
        }
    }

    pub fn draw_key(&self, (x, y): Pixel) -> Drawn {
        let middle = (x + 10 * SCALE, y);
        match self.series.mark {
            Mark::Line | Mark::Steps => self.line(vec![(x, y), (x + 20 * SCALE, y)], 7)?,
            Mark::Boxes => {
                self.rectangle((x + 4 * SCALE, y - 5 * SCALE), (x + 16 * SCALE, y + 5 * SCALE))?
            }
            Mark::Dots | Mark::Hollow => {}
        }
        if self.has_markers {
            self.marker(middle, self.series.mark)?;
        }
        Ok(())
    }

    pub fn draw_series(&self, at: impl Fn(f64, f64) -> Pixel, half_box: i32) -> Drawn {
        for stretch in self.series.points.split(|point| !is_drawn(point)) {
            let pixels = stretch.iter().map(|point| at(point.x, point.y));
            match self.series.mark {
                Mark::Line => self.line(pixels.dedup().collect(), 7)?,
                Mark::Steps => {
                    let corners = pixels.clone().tuple_windows().flat_map(|(a, b)| [a, (b.0, a.1)]);
                    self.line(corners.chain(pixels.last()).dedup().collect(), 7)?;
                }
                _ => {}
            }
            let spread = |point: &Point| {
                let (low, high) = point.interval.filter(|(low, high)| (high - low).is_finite())?;
                Some((at(point.x, low), at(point.x, high)))
            };
            if !self.has_markers && self.series.mark != Mark::Boxes {
                let (low, high): (Vec<_>, Vec<_>) = stretch.iter().filter_map(spread).unzip();
                let outline = low.into_iter().chain(high.into_iter().rev()).collect_vec();
                if !outline.is_empty() {
                    self.root.draw(&Polygon::new(outline, self.colour.mix(0.18)))?;
                }
                continue;
            }
            for point in stretch {
                if let Some((low, high)) = spread(point) {
                    self.line(vec![low, high], 4)?;
                    self.dash(low, 3 * SCALE, 4)?;
                    self.dash(high, 3 * SCALE, 4)?;
                }
                let centre = at(point.x, point.y);
                if let Some((first, third)) = point.quartiles {
                    let (bottom, top) = (at(point.x, first).1, at(point.x, third).1);
                    self.rectangle((centre.0 - half_box, top), (centre.0 + half_box, bottom))?;
                    self.dash(centre, half_box, 10)?;
                } else {
                    self.marker(centre, self.series.mark)?;
                }
            }
        }
        Ok(())
    }

    fn line(&self, pixels: Vec<Pixel>, width: u32) -> Drawn {
        if pixels.len() < 2 {
            return Ok(());
        }
        self.root.draw(&PathElement::new(pixels, self.colour.stroke_width(width)))
    }

    fn dash(&self, (x, y): Pixel, reach: i32, width: u32) -> Drawn {
        self.line(vec![(x - reach, y), (x + reach, y)], width)
    }

    fn rectangle(&self, from: Pixel, to: Pixel) -> Drawn {
        for fill in [WHITE.filled(), self.colour.mix(0.25).filled()] {
            self.root.draw(&Rectangle::new([from, to], fill))?;
        }
        // Plotters gives a rectangle's own outline no width.
        self.outline(&[from, (to.0, from.1), to, (from.0, to.1)], 4)
    }

    fn outline(&self, corners: &[Pixel], width: u32) -> Drawn {
        let around = corners.iter().copied().cycle().take(corners.len() + 2);
        self.line(around.collect(), width)
    }

    fn marker(&self, (x, y): Pixel, mark: Mark) -> Drawn {
        let hollow = mark == Mark::Hollow;
        let r = if hollow { 6 * SCALE } else { 13 * SCALE / 4 };
        let long = r * 4 / 3;
        let corners = match self.shape {
            0 if hollow => {
                return self.root.draw(&Circle::new((x, y), r, self.colour.stroke_width(5)));
            }
            0 => {
                return self.root.draw(&Circle::new((x, y), r, self.colour.filled()));
            }
            1 => vec![(-r, -r), (r, -r), (r, r), (-r, r)],
            2 => vec![(0, -long), (long, r), (-long, r)],
            _ => vec![(0, -long), (long, 0), (0, long), (-long, 0)],
        };
        let corners = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect_vec();
        if hollow {
            self.outline(&corners, 5)
        } else {
            self.root.draw(&Polygon::new(corners, self.colour))
        }
    }
}
