//! Figures as plain data, saved as SVG for a paper or as CSV for another plotting program.
//!
//! ```
//! use giveway::experiment::figure::{Figure, Series};
//!
//! let figure = Figure::new("Norms", "tick", "norms")
//!     .with(Series::line("in force", [(0.0, 0.0), (10.0, 4.0)]));
//! assert!(figure.to_svg().contains("in force"));
//! assert_eq!(figure.to_csv(), "series,tick,norms\nin force,0,0\nin force,10,4\n");
//! ```

use crate::formats::output::{number_cell, write_row};
use crate::statistics::{Moments, Spread};

/// One pair of axes and what is drawn on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// Its heading, which may be empty.
    pub title: String,
    /// What runs along the horizontal axis.
    pub x_label: String,
    /// What runs along the vertical axis.
    pub y_label: String,
    /// If there are any, x is an index into these names.
    pub categories: Vec<String>,
    /// Values that the vertical axis includes, whatever the data.
    pub y_span: Option<(f64, f64)>,
    /// What is drawn, in the order of the legend.
    pub series: Vec<Series>,
}

/// Points that share a name and a look.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// How it is drawn.
    pub mark: Mark,
    /// Its place in the palette; by default, its place in the figure.
    pub colour: Option<usize>,
    /// In order of x. One whose y is NaN leaves a gap.
    pub points: Vec<Point>,
}

/// How a [`Series`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A line. Few points get markers and error bars, many a band.
    Line,
    /// A line that holds each value until the next.
    Steps,
    /// Solid markers with error bars.
    Dots,
    /// Large hollow markers, for values that others have reported.
    Hollow,
    /// Box plots.
    Boxes,
}

/// A value, perhaps with its spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Where it stands.
    pub x: f64,
    /// The value; in a box plot, the median.
    pub y: f64,
    /// The ends of its error bar or whiskers.
    pub interval: Option<(f64, f64)>,
    /// The ends of its box.
    pub quartiles: Option<(f64, f64)>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, interval: None, quartiles: None }
    }
}

impl Point {
    /// A mean with its interval.
    pub(crate) fn mean(x: f64, values: &Moments) -> Self {
        Self { interval: values.interval(), ..(x, values.mean()).into() }
    }

    /// The share of ones among zeros and ones, with its interval.
    pub(crate) fn share(x: f64, values: &Moments) -> Self {
        Self { interval: values.share_interval(), ..(x, values.mean()).into() }
    }

    /// Trims its interval to the values that are possible.
    pub(crate) fn within(self, least: f64, most: f64) -> Self {
        let interval = self.interval.map(|(low, high)| (low.max(least), high.min(most)));
        Self { interval, ..self }
    }

    /// A box whose whiskers reach the minimum and the maximum.
    pub(crate) fn boxed(x: f64, Spread([_, _, min, first, median, third, max]): Spread) -> Self {
        Self { x, y: median, interval: Some((min, max)), quartiles: Some((first, third)) }
    }
}

impl Series {
    /// A series of `(x, y)` pairs or [`Point`]s.
    pub fn new(
        mark: Mark,
        name: impl Into<String>,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        Self {
            name: name.into(),
            mark,
            colour: None,
            points: points.into_iter().map(Into::into).collect(),
        }
    }

    /// A line through `points`.
    pub fn line(
        name: impl Into<String>,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        Self::new(Mark::Line, name, points)
    }

    /// Gives it the colour and marker at `place` in the palette.
    pub fn coloured(self, place: usize) -> Self {
        Self { colour: Some(place), ..self }
    }
}

impl Figure {
    /// Empty axes.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            ..Self::default()
        }
    }

    /// Adds a series.
    pub fn with(self, series: Series) -> Self {
        self.with_all([series])
    }

    /// Adds several.
    pub fn with_all(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    /// Names the places 0, 1, 2 and so on of the horizontal axis.
    pub fn over(self, categories: impl IntoIterator<Item = impl ToString>) -> Self {
        let categories = categories.into_iter().map(|name| name.to_string()).collect();
        Self { categories, ..self }
    }

    /// Makes the vertical axis include `low` and `high`.
    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self { y_span: Some((low, high)), ..self }
    }

    /// The figure as an SVG document that needs no other file.
    pub fn to_svg(&self) -> String {
        super::svg::draw(self)
    }

    /// Its numbers, a point to a row.
    pub fn to_csv(&self) -> String {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let width = if points().any(|point| point.quartiles.is_some()) {
            7
        } else if points().any(|point| point.interval.is_some()) {
            5
        } else {
            3
        };
        let mut table = csv::Writer::from_writer(Vec::new());
        let mut write = |row: [&str; 7]| {
            write_row(&mut table, &row[..width]).expect("rows of one width fit in memory");
        };
        let x = if self.x_label.is_empty() { "x" } else { &self.x_label };
        let y = if self.y_label.is_empty() { "y" } else { &self.y_label };
        write(["series", x, y, "low", "high", "first_quartile", "third_quartile"]);

        let ends = |pair: Option<(f64, f64)>| {
            pair.map(|(a, b)| [a, b].map(number_cell)).unwrap_or_default()
        };
        for series in &self.series {
            for point in &series.points {
                let x = self.categories.get(point.x as usize).cloned();
                let x = x.unwrap_or_else(|| number_cell(point.x));
                let ([low, high], [first, third]) = (ends(point.interval), ends(point.quartiles));
                write([&series.name, &x, &number_cell(point.y), &low, &high, &first, &third]);
            }
        }
        let bytes = table.into_inner().expect("memory needs no flushing");
        String::from_utf8(bytes).expect("the cells are text")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_text() {
        let name = "=1<script>&\u{1}";
        let figure = Figure::new(name, name, name).with(Series::line(name, [(0.0, 1.0)]));
        let svg = figure.to_svg();
        assert!(
            svg.contains("=1&lt;script&gt;&amp;")
                && !svg.contains("<script")
                && !svg.contains('\u{1}')
        );
        assert!(figure.to_csv().lines().nth(1).unwrap().starts_with("'=1"));
    }

    #[test]
    fn awkward_data_is_drawn_without_a_panic() {
        let values =
            [0.0, 1.0, -1.0, 1e-300, 1e15, 1e15 + 1.0, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY];
        for (a, b) in itertools::iproduct!(values, values) {
            let figure = Figure::default().with(Series::line("", [(a, a), (b, b)]));
            assert!(figure.to_svg().trim_end().ends_with("</svg>"));
        }
        assert!(Figure::default().to_svg().starts_with("<svg"));
    }
}
