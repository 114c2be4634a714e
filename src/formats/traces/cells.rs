//! Numbers, labels and gaps, as people and programs write them.

use std::path::Path;

use super::Layout;
use crate::formats::Error;
use crate::formats::table::same_name;
use crate::revision::parse_flag;
use crate::words::{excerpt, folded};

/// What stands for an unknown value, besides an empty cell.
const UNKNOWN: [&str; 8] = ["NA", "N/A", "#N/A", "<NA>", "NaN", "null", "-", "?"];

pub fn is_unknown(cell: &str) -> bool {
    cell.is_empty() || UNKNOWN.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

impl Layout {
    /// Whether the attribute with this name holds the labels.
    pub(super) fn is_label(&self, name: &str) -> bool {
        same_name(name, self.label.as_deref().unwrap_or("label"))
    }

    /// Whether `cell` says positive or negative, if it is known and no objective overrides it.
    #[inline]
    pub(super) fn read_label(&self, cell: &str) -> Result<Option<bool>, String> {
        let is = |word: &str| cell.eq_ignore_ascii_case(word);
        match &self.positive {
            _ if self.objective.is_some() => Ok(None),
            Some(positive) if is(positive) || without_decimals(cell) == positive => Ok(Some(true)),
            None if is("positive") => Ok(Some(true)),
            None if is("negative") => Ok(Some(false)),
            _ if is_unknown(cell) => Ok(None),
            Some(positive) => Ok(Some(!cell.is_ascii() && folded(cell) == folded(positive))),
            None => parse_flag(without_decimals(cell)).map(Some).ok_or_else(|| {
                let known = "positive/negative, 1/0, true/false or yes/no";
                format!(
                    "the label `{}` is not {known}; say which label is positive with --positive",
                    excerpt(cell)
                )
            }),
        }
    }
}

/// `1` for `1.0`, which is how a data frame writes a column of whole numbers that has a gap.
fn without_decimals(cell: &str) -> &str {
    cell.split_once(['.', ','])
        .filter(|(_, decimals)| decimals.bytes().all(|digit| digit == b'0'))
        .map_or(cell, |(whole, _)| whole)
}

/// Reads numbers with either decimal mark, and remembers those in which the mark may stand for thousands.
#[derive(Default)]
pub struct Numbers {
    /// Whether one has had a comma, and one a point, that can only be a decimal mark.
    clear: [bool; 2],
    /// The line and text of the first like `1,234`, and of the first like `1.234`.
    unclear: [Option<(u64, String)>; 2],
}

impl Numbers {
    #[inline]
    pub fn read(&mut self, cell: &str, line: u64) -> Option<f64> {
        if let Ok(whole) = cell.parse::<i32>() {
            return Some(whole.into());
        }
        let (number, comma) = match cell.parse::<f64>() {
            Ok(number) => (number, false),
            Err(_) if !cell.contains([',', '−']) => return None,
            Err(_) => (cell.replace(',', ".").replace('−', "-").parse().ok()?, cell.contains(',')),
        };
        let may_be_thousands = matches!(
            cell.trim_start_matches(['+', '-', '−']).as_bytes(),
            [b'1'..=b'9', more @ .., b'.' | b',', _, b'0'..=b'9', _] if more.len() < 3
        );
        if may_be_thousands {
            self.unclear[usize::from(!comma)].get_or_insert_with(|| (line, cell.into()));
        } else {
            self.clear[usize::from(!comma)] |= comma || cell.contains('.');
        }
        number.is_finite().then_some(number)
    }

    /// Adds what `other` has seen of decimal marks.
    pub fn learn_from(&mut self, other: &Self) {
        self.clear = [0, 1].map(|mark| self.clear[mark] | other.clear[mark]);
    }

    /// Fails if a number was read that the whole `file` does not show how to read. Its point is taken
    /// for a decimal mark unless there are signs of a decimal comma, of which a `;` as `separator` is one.
    pub fn check(&self, path: &Path, file: &Self, separator: Option<char>) -> Result<(), Error> {
        let [comma, point] = file.clear;
        let is_decimal = [comma, !comma && (point || separator != Some(';'))];
        let doubtful = self
            .unclear
            .iter()
            .zip(is_decimal)
            .find_map(|(first, is_decimal)| first.as_ref().filter(|_| !is_decimal));
        let Some((line, cell)) = doubtful else {
            return Ok(());
        };
        let remedy = "write numbers without a thousands mark, or save the file with commas between cells and a point for decimals";
        Err(Error::at_line(
            path,
            *line,
            format!("`{cell}` may have decimals or thousands; {remedy}"),
        ))
    }
}
