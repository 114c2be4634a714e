//! The sorts of table and figure that the paper's sections share.

use itertools::{Itertools, chain};

use crate::experiment::figure::{Figure, Mark, Point, Series};
use crate::experiment::report::{NO_VALUE, Style, Table, fixed, p_value};
use crate::statistics::{Moments, Spread, Wilcoxon};

const STATISTICS: [&str; 7] = ["Mean", "SD", "Min", "Q1", "Median", "Q3", "Max"];

/// The palette's places, so that a method has one colour throughout.
pub fn colour(name: &str) -> usize {
    match name {
        "ddnr" => 0,
        "random" | "paper's ddnr" => 1,
        "exact" => 2,
        "steer" => 3,
        "paper's original" => 4,
        _ => 6,
    }
}

pub fn moments(values: &[f64]) -> Moments {
    values.iter().copied().collect()
}

pub fn mean(values: &[f64]) -> f64 {
    moments(values).mean()
}

pub fn spread(values: &[f64]) -> Spread {
    values.iter().copied().collect()
}

/// Trial by trial.
pub fn gains(before: &[f64], after: &[f64]) -> Vec<f64> {
    after.iter().zip(before).map(|(after, before)| after - before).collect()
}

/// Cohen's d.
pub fn effect(before: &[f64], after: &[f64]) -> f64 {
    moments(after).effect_size(&moments(before))
}

/// A box in each category.
pub fn boxes(name: &str, spreads: impl IntoIterator<Item = Spread>) -> Series {
    let points = spreads.into_iter().zip(0..).map(|(spread, x)| Point::boxed(x.into(), spread));
    Series::new(Mark::Boxes, name, points).coloured(colour(name))
}

/// A cell with our value, and the paper's beneath it.
pub fn beside(ours: String, paper: String) -> String {
    format!("{ours}\npaper {paper}")
}

/// A table with a [`Spread`] in each row, after `labels`.
pub fn spread_table(caption: &str, labels: &[&str]) -> Table {
    Table::new(caption, chain!(labels, &STATISTICS)).styled(0..labels.len(), Style::Prose)
}

/// The paper's [`STATISTICS`] of its original norms, and of its revised ones.
pub type Stated = [[f64; 7]; 2];

/// One pair of columns of Table 6 or 7.
pub struct Accuracies {
    pub name: &'static str,
    pub stated: Stated,
    /// The original norms, `ddnr` and `exact`.
    pub measured: [Vec<f64>; 3],
}

impl Accuracies {
    const ROWS: [&str; 5] = ["paper's original", "original", "paper's ddnr", "ddnr", "exact"];

    fn spreads(&self) -> [Spread; 5] {
        let [stated_original, stated_ddnr] = self.stated.map(Spread);
        let [original, ddnr, exact] = self.measured.each_ref().map(|values| spread(values));
        [stated_original, original, stated_ddnr, ddnr, exact]
    }

    /// The means of `ddnr` and `exact`.
    pub fn revised(&self) -> [f64; 2] {
        [1, 2].map(|version| mean(&self.measured[version]))
    }

    pub fn table(caption: &str, columns: &[Self]) -> Table {
        let mut table = spread_table(caption, &["", "Norms"]);
        for column in columns {
            let names = chain!([column.name], std::iter::repeat(""));
            for (name, norms, spread) in itertools::izip!(names, Self::ROWS, column.spreads()) {
                table.row(chain!(
                    [name, norms].map(str::to_owned),
                    spread.0.map(|value| fixed(value, 2))
                ));
            }
        }
        table
    }

    pub fn figure(title: &str, columns: &[Self]) -> Figure {
        let spreads = columns.iter().map(Self::spreads).collect_vec();
        let series = |(row, name)| boxes(name, spreads.iter().map(|column| column[row]));
        Figure::new(title, "", "accuracy")
            .over(columns.iter().map(|column| column.name))
            .spanning(0.0, 1.0)
            .with_all(Self::ROWS.into_iter().enumerate().map(series))
    }
}

/// Paired comparisons, each with its effect size and Wilcoxon's signed-rank test.
#[derive(Default)]
pub struct Tests(Vec<[String; 6]>);

impl Tests {
    pub fn table(self) -> Table {
        let header = [
            "Comparison",
            "Mean change",
            "Cohen's d",
            "Wilcoxon's z",
            "Paper's d",
            "Paper's z\nunsigned",
        ];
        let is_stated = |column: &usize| self.0.iter().any(|row| row[*column] != NO_VALUE);
        let columns = chain!(0..4, (4..6).filter(is_stated)).collect_vec();
        let caption = "Effect sizes and signed-rank tests, paired by trial.";
        let mut table = Table::new(caption, columns.iter().map(|&column| header[column]))
            .styled([0], Style::Prose);
        for row in &self.0 {
            table.row(columns.iter().map(|&column| &row[column]));
        }
        table
    }

    /// `stated` is the paper's d and z, NaN where it gives none.
    pub fn add(&mut self, name: &str, before: &[f64], after: &[f64], stated: [f64; 2]) {
        let gains = gains(before, after);
        let test = Wilcoxon::of(gains.iter().copied());
        self.0.push([
            name.to_owned(),
            fixed(mean(&gains), 3),
            fixed(effect(before, after), 2),
            test.map_or(NO_VALUE.to_owned(), |Wilcoxon { z, p }| format!("{z:.2}\n{}", p_value(p))),
            fixed(stated[0], 2),
            fixed(stated[1], 2),
        ]);
    }

    /// `ddnr` against the original norms, which the paper has `stated`, and `exact` against `ddnr`.
    pub fn add_both(
        &mut self,
        name: &str,
        [original, ddnr, exact]: &[Vec<f64>; 3],
        stated: [f64; 2],
    ) {
        self.add(&format!("{name}: `ddnr` against the original"), original, ddnr, stated);
        self.add(&format!("{name}: `exact` against `ddnr`"), ddnr, exact, [f64::NAN; 2]);
    }
}
