//! Reports: headings, prose, tables and figures, saved as one HTML file that needs no other.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use minijinja::{Environment, Value, context};

use super::figure::Figure;
use crate::formats::output::cannot_write;
use crate::statistics::Moments;

/// A report in the making. In its prose, `backticks` mark code; all else is plain text.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Text(String),
    Notice { text: String, items: Vec<String> },
    Code { label: String, text: String },
    Table(Table),
    Figures(Vec<Exhibit>),
}

#[derive(Clone, Debug)]
struct Exhibit {
    name: String,
    caption: String,
    figure: Figure,
}

/// Rows of text under a header.
#[derive(Clone, Debug, Default)]
pub struct Table {
    caption: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    styles: Vec<(usize, Style)>,
    folded: bool,
}

/// How a column of a [`Table`] is set, if not as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Words, wrapped as needed.
    Prose,
    /// Code, selected whole by a click.
    Code,
    /// A badge, coloured by its first word: `yes`, `partly` or `no`.
    Badge,
}

impl Table {
    /// A table without rows.
    pub fn new(
        caption: impl Into<String>,
        header: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        Self { caption: caption.into(), header: strings(header), ..Self::default() }
    }

    /// Sets `columns` in `style`.
    pub fn styled(mut self, columns: impl IntoIterator<Item = usize>, style: Style) -> Self {
        self.styles.extend(columns.into_iter().map(|column| (column, style)));
        self
    }

    /// Hides it behind its caption until that is clicked.
    pub fn folded(self) -> Self {
        Self { folded: true, ..self }
    }

    /// Adds a row. In a cell of numbers, a second line is set small.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(strings(cells));
    }

    fn to_value(&self) -> Value {
        let style = |column| match self.styles.iter().rfind(|(styled, _)| *styled == column) {
            Some((_, Style::Prose)) => "prose",
            Some((_, Style::Code)) => "code",
            Some((_, Style::Badge)) => "badge",
            None => "number",
        };
        context! {
            kind => "table",
            caption => self.caption.clone(),
            header => self.header.clone(),
            rows => self.rows.clone(),
            styles => (0..self.header.len()).map(style).collect_vec(),
            folded => self.folded,
        }
    }
}

fn strings(cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

impl Page {
    /// A page with only its title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Adds a paragraph that must not be missed.
    pub fn notice(&mut self, text: impl Into<String>) {
        self.notice_with_list(text, Vec::new());
    }

    /// The same, followed by a list.
    pub fn notice_with_list(&mut self, text: impl Into<String>, items: Vec<String>) {
        self.blocks.push(Block::Notice { text: text.into(), items });
    }

    /// Adds a listing, folded behind its label.
    pub fn code(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.blocks.push(Block::Code { label: label.into(), text: text.into() });
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// Adds a figure, beside any just before it. Its files are named after `name`.
    pub fn figure(&mut self, name: &str, figure: Figure, caption: impl Into<String>) {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = words.filter(|word| !word.is_empty()).join("-").to_lowercase();
        let exhibit = Exhibit { name, caption: caption.into(), figure };
        match self.blocks.last_mut() {
            Some(Block::Figures(exhibits)) => exhibits.push(exhibit),
            _ => self.blocks.push(Block::Figures(vec![exhibit])),
        }
    }

    /// Adds all that is on another page.
    pub fn append(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// Writes `report.html`, whose path it returns, and each figure as SVG and CSV in `figures/`.
    pub fn save(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        let figures = folder.join("figures");
        let blocks = self.blocks.iter().map(|block| block.save(&figures));
        let blocks: Vec<Value> = blocks.try_collect().with_context(|| cannot_write(&figures))?;

        let mut templates = Environment::new();
        // The name's `.html` turns escaping on.
        templates.add_template("page.html", include_str!("../../assets/report/page.html"))?;
        let html = templates.get_template("page.html")?.render(context! {
            title => self.title.clone(),
            style => include_str!("../../assets/report/style.css"),
            version => env!("CARGO_PKG_VERSION"),
            blocks,
        })?;
        let path = folder.join("report.html");
        fs::write(&path, html).with_context(|| cannot_write(&path))?;
        Ok(path)
    }
}

impl Block {
    /// Writes its figures, if any, and gives it as the template reads it.
    fn save(&self, folder: &Path) -> std::io::Result<Value> {
        let save = |Exhibit { name, caption, figure }: &Exhibit| {
            let svg = figure.to_svg();
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("{name}.svg")), &svg)?;
            fs::write(folder.join(format!("{name}.csv")), figure.to_csv())?;
            Ok(
                context! { name => name.clone(), title => figure.title.clone(), caption => caption.clone(), svg },
            )
        };
        Ok(match self {
            Self::Heading(text) => context! { kind => "heading", text => text.clone() },
            Self::Text(text) => context! { kind => "text", text => text.clone() },
            Self::Notice { text, items } => {
                context! { kind => "notice", text => text.clone(), entries => items.clone() }
            }
            Self::Code { label, text } => {
                context! { kind => "code", label => label.clone(), text => text.clone() }
            }
            Self::Table(table) => table.to_value(),
            Self::Figures(exhibits) => {
                let figures = exhibits.iter().map(save).collect::<std::io::Result<Vec<_>>>()?;
                context! { kind => "figures", figures }
            }
        })
    }
}

/// What stands where there is no value.
pub const NO_VALUE: &str = "–";

/// `value` to three significant digits, or to the unit if it is larger.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        size if !size.is_finite() => NO_VALUE.to_owned(),
        ..1e-12 => "0".to_owned(),
        ..1e-4 => format!("{value:.1e}"),
        _ if value.fract() == 0.0 => value.to_string(),
        size => format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize),
    }
}

/// `value` with so many `decimals`.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_finite() {
        let text = format!("{value:.decimals$}");
        let is_zero = text.parse() == Ok(0.0);
        if is_zero { text.replace('-', "") } else { text }
    } else {
        NO_VALUE.to_owned()
    }
}

/// A mean over its interval, as a cell of a table.
pub fn mean_cell(values: &Moments, decimals: usize) -> String {
    let interval = values
        .interval()
        .filter(|(low, high)| low < high)
        .map(|(low, high)| format!("\n{} to {}", fixed(low, decimals), fixed(high, decimals)));
    fixed(values.mean(), decimals) + &interval.unwrap_or_default()
}

/// A p-value as papers print it.
pub fn p_value(p: f64) -> String {
    if p < 1e-5 { "p < 0.00001".to_owned() } else { format!("p = {}", rounded(p)) }
}
