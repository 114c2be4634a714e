//! A table's header: which row it is, and which column a name means.

use csv::StringRecord;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::unquote;
use crate::words::composed;

/// The most columns a table may have.
const MAX_COLUMNS: usize = 10_000;

#[derive(Default)]
pub struct Header {
    /// As written. A column without a name has an empty one.
    pub names: Vec<String>,
    /// The first column that has each name, spelt [`loosely`].
    places: FxHashMap<String, usize>,
}

impl Header {
    pub fn new(row: &StringRecord) -> Result<Self, String> {
        if row.len() > MAX_COLUMNS {
            return Err(format!("more than {MAX_COLUMNS} columns, the most that are read"));
        }
        let mut names = row.iter().map(|name| unquote(name).to_owned()).collect_vec();
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        if let Some(name) = names.iter().filter(|name| !name.is_empty()).duplicates().next() {
            return Err(format!("two columns are named `{name}`; rename one"));
        }
        let places = names.iter().enumerate().rev().map(|(at, name)| (loosely(name).collect(), at));
        Ok(Self { places: places.collect(), names })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let first = *self.places.get(&loosely(&composed(name)).collect::<String>())?;
        let exact = self.names[first..].iter().position(|column| column == name);
        Some(first + exact.unwrap_or(0))
    }

    /// Whether `row` is this header again, as where two exports were joined.
    #[inline]
    pub fn is_repeated_by(&self, row: &StringRecord) -> bool {
        // Every row is asked, and nearly all are told apart by the last letter of some cell.
        let ending =
            |text: &str| text.bytes().last().filter(u8::is_ascii_alphanumeric).map(|it| it | 0x20);
        let mut pairs = self.names.iter().zip(row);
        let differs = |(name, cell): (&String, &str)| {
            ending(name).zip(ending(cell)).is_some_and(|(a, b)| a != b)
        };
        !pairs.clone().any(differs) && pairs.all(|(name, cell)| same_name(name, unquote(cell)))
    }
}

/// How many of `rows` are titles. The header is the first that has the most `expected` names, and
/// then the greatest width; or, if none has any, the first that has columns.
pub fn count_titles(rows: impl Iterator<Item = StringRecord>, expected: &[&str]) -> usize {
    let (mut titles, mut best) = (0, (0, 0));
    for (above, row) in rows.enumerate() {
        let cells = row.iter().map(unquote).collect_vec();
        let has_columns = cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
        // Data may hold a word such as `trace` too.
        let is_data = best.0 > 0 && cells.iter().any(|cell| cell.parse::<f64>().is_ok());
        let named = expected.iter().filter(|name| is_among(name, &cells)).count();
        let likeness = match named {
            _ if is_data || !has_columns => continue,
            0 => (0, 1),
            _ => (named, cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0)),
        };
        if likeness > best {
            (titles, best) = (above, likeness);
        }
    }
    titles
}

/// `sample` from its first line that has one of the `expected` names. A title has other
/// separators than its table, or none, and would mislead the sniffer.
pub fn without_titles<'a>(sample: &'a [u8], expected: &[&str]) -> &'a [u8] {
    let is_title = |line: &&[u8]| {
        let line = String::from_utf8_lossy(line);
        !line.split([',', ';', '\t', '|', '"']).any(|cell| is_among(cell, expected))
    };
    let lines = sample.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let titles: usize = lines.take_while(is_title).map(<[u8]>::len).sum();
    &sample[if titles < sample.len() { titles } else { 0 }..]
}

fn is_among(cell: &str, names: &[&str]) -> bool {
    names.iter().any(|name| same_name(cell, name))
}

/// Whether two names differ only in case, spaces, `-`, `_` and how an accent is spelt.
#[inline]
pub fn same_name(a: &str, b: &str) -> bool {
    loosely(&composed(a)).eq(loosely(&composed(b)))
}

fn loosely(name: &str) -> impl Iterator<Item = char> {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, '_' | '-' | '\u{feff}');
    name.chars().filter(move |&c| !is_filler(c)).flat_map(char::to_lowercase)
}
