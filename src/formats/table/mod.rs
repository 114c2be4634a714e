//! Tables as people save them: any separator, encoding or line end, gzipped or not, under a title or not.

mod header;

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use csv::StringRecord;
use encoding_rs::Encoding;
use itertools::Itertools;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use self::header::same_name;

use self::header::Header;
use super::text::{Limit, Sampled, Text};
use super::{Error, Watcher};
use crate::words::{composed, excerpt};

/// The most rows a table may have.
const MAX_ROWS: u64 = 500_000_000;
/// The header is looked for in this many rows from the top.
const TITLE_ROWS: usize = 50;
/// A spreadsheet runs a cell that starts with one of these.
pub(super) const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A table that is read one row at a time.
pub struct Table {
    path: PathBuf,
    header: Header,
    separator: u8,
    reader: csv::Reader<Text>,
    record: StringRecord,
    /// Whether a row so far has had fewer cells than the header.
    ragged: bool,
}

impl Table {
    /// Opens a table. Its header is the row near the top that names most of the `expected` columns;
    /// rows above that are titles.
    pub fn open(path: &Path, expected: &[&str]) -> Result<Self, Error> {
        Self::from_sampled(path, Sampled::new(path, Watcher::default().open(path)?)?, expected)
    }

    /// As [`open`](Self::open), for a file whose start has been looked at.
    pub fn from_sampled(path: &Path, file: Sampled, expected: &[&str]) -> Result<Self, Error> {
        let sniffed = csv_nose::Sniffer::new()
            .quote(csv_nose::Quote::Some(b'"'))
            .sniff_bytes(header::without_titles(file.whole_lines(), expected))
            .map_err(|_| Error::in_file(path, "this is not a table; save it as CSV"))?;
        let encoding = csv_nose::detect_encoding(file.whole_lines());
        let encoding = Encoding::for_label(encoding.name.as_bytes());
        let separator = sniffed.dialect.delimiter;
        let rows = |bytes: Box<dyn Read>| {
            let limit = Limit { megabytes: 1, item: "row", has_quotes: true };
            let reader = csv::ReaderBuilder::new()
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .buffer_capacity(1 << 16)
                .from_reader(Text::new(bytes, encoding, limit));
            Self {
                path: path.into(),
                header: Header::default(),
                separator,
                reader,
                record: StringRecord::new(),
                ragged: false,
            }
        };

        let titles = rows(Box::new(Cursor::new(file.start().to_vec()))).count_titles(expected);
        let mut table = rows(file.into_bytes());
        for _ in 0..=titles {
            if !table.advance()? {
                return Err(table.error("the file has no header row"));
            }
        }
        table.header =
            Header::new(&table.record).map_err(|why| Error::at_line(path, table.line(), why))?;
        Ok(table)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The column names, as written. A column without one has an empty name.
    pub fn header(&self) -> &[String] {
        &self.header.names
    }

    /// What stands between two cells.
    pub fn separator(&self) -> char {
        self.separator.into()
    }

    /// The column with this name, whatever its case and whether it has spaces, `-` or `_`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.header.find(name)
    }

    /// As [`find`](Self::find), with an error that lists the columns there are.
    pub fn require(&self, name: &str) -> Result<usize, Error> {
        self.find(name).ok_or_else(|| {
            let names =
                self.header().iter().take(30).map(|name| format!("`{}`", excerpt(name))).join(", ");
            self.error(format!("there is no `{name}` column; the header has {names}"))
        })
    }

    /// As [`require`](Self::require), for each of `names`.
    pub fn require_all<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N], Error> {
        let columns: Vec<usize> = names.iter().map(|name| self.require(name)).try_collect()?;
        Ok(std::array::from_fn(|place| columns[place]))
    }

    /// The next row that is not empty and does not repeat the header.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        loop {
            if !self.advance()? {
                return Ok(None);
            }
            if !self.header.is_repeated_by(&self.record) {
                break;
            }
        }
        let (cells, columns) = (self.record.len(), self.header().len());
        let first_short = cells < columns && !std::mem::replace(&mut self.ragged, true);
        let row = Row { table: self };
        if first_short && self.reader.get_ref().lacked_line_end() {
            return Err(row.error("the file ends in the middle of this row; if it was cut short, copy it again or remove the row"));
        }
        if cells > columns && self.record.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            let separator = self.separator().escape_debug();
            return Err(row.error(format!(
                "{cells} cells under a header of {columns}; put a cell that contains `{separator}` in double quotes"
            )));
        }
        Ok(Some(row))
    }

    /// An error about the whole table.
    pub fn error(&self, message: impl ToString) -> Error {
        Error::in_file(&self.path, message)
    }

    fn count_titles(mut self, expected: &[&str]) -> usize {
        let rows = std::iter::from_fn(|| self.advance().ok()?.then(|| self.record.clone()));
        header::count_titles(rows.take(TITLE_ROWS), expected)
    }

    /// Reads on to a row with something in it.
    fn advance(&mut self) -> Result<bool, Error> {
        loop {
            let start = self.reader.position().line();
            self.reader.get_mut().start_item();
            let more =
                self.reader.read_record(&mut self.record).map_err(|error| match error.kind() {
                    csv::ErrorKind::Utf8 { .. } => Error::at_line(
                        &self.path,
                        self.line(),
                        "this is not UTF-8 text; save the file as CSV in UTF-8",
                    ),
                    _ => Error::at_line(&self.path, start, error),
                })?;
            if self.line() > MAX_ROWS {
                return Err(
                    self.error(format!("more than {MAX_ROWS} rows, the most that are read"))
                );
            }
            // Only an open quote can swallow the line end that was added to the file.
            if more && self.reader.get_ref().has_ended() {
                return Err(Error::at_line(
                    &self.path,
                    start,
                    "a double quote is opened here and never closed",
                ));
            }
            let is_plain = |all, byte| all & matches!(byte, b' '..=b'~');
            if !self.record.as_slice().bytes().fold(true, is_plain) {
                self.refuse_swallowed_rows()?;
                self.normalise()?;
            }
            let text = self.record.as_slice().trim_start();
            let is_code_fence = self.record.len() == 1 && text.starts_with("```");
            if !more || !(text.is_empty() || is_code_fence) {
                return Ok(more);
            }
        }
    }

    /// A stray quote, as in `"5 inch`, takes in every row up to the next quote. Each line of such
    /// a cell has just the separators that a row has. Those of prose are followed by a space.
    #[cold]
    fn refuse_swallowed_rows(&self) -> Result<(), Error> {
        let breaks = self.record.as_slice().matches('\n').count();
        if breaks == 0 {
            return Ok(());
        }
        let separator = self.separator();
        let of_prose = format!("{separator} ");
        let written = self
            .record
            .iter()
            .map(|cell| cell.replace(&of_prose, " "))
            .join(&separator.to_string());
        let mut lines = written.lines().filter(|line| !line.is_empty());
        let is_row = |line: &str| line.split(separator).count() == self.header().len();
        if self.header().len() > 1 && lines.clone().count() > 1 && lines.all(is_row) {
            let remedy = "a double quote opens here and takes in the rows below; close it, or write it twice inside a quoted cell";
            return Err(Error::at_line(&self.path, self.line() - breaks as u64, remedy));
        }
        Ok(())
    }

    /// Makes sure that cells which look the same are the same.
    #[cold]
    fn normalise(&mut self) -> Result<(), Error> {
        let text = self.record.as_slice();
        if text.contains(['\0', '\x1b']) {
            let remedy =
                "this row has control characters (NUL or colour codes); save the file as plain CSV";
            return Err(Error::at_line(&self.path, self.line(), remedy));
        }
        // An accent is one character or two, and a digit wide or narrow, depending on the keyboard.
        let is_wide_digit = |letter| matches!(letter, '０'..='９' | '．' | '－');
        if !is_nfc(text) || text.contains(is_wide_digit) {
            let usual = |cell: &str| match cell.chars().all(is_wide_digit) {
                true => cell.nfkc().collect::<String>(),
                false => composed(cell).into_owned(),
            };
            self.record = self.record.iter().map(usual).collect();
        }
        Ok(())
    }

    fn line(&self) -> u64 {
        self.reader.position().line() - 1
    }
}

/// One row of a [`Table`].
pub struct Row<'a> {
    table: &'a Table,
}

impl<'a> Row<'a> {
    /// The cell in `column`, without the space around it. It is empty if the row stops short.
    #[inline]
    pub fn get(&self, column: usize) -> &'a str {
        unquote(self.table.record.get(column).unwrap_or_default())
    }

    /// How many cells the row has, which may be fewer than the header.
    pub fn cells(&self) -> usize {
        self.table.record.len()
    }

    /// The row's line in the file, counted from 1.
    pub fn line(&self) -> u64 {
        self.table.line()
    }

    /// An error that names the file and this row's line.
    pub fn error(&self, message: impl ToString) -> Error {
        Error::at_line(&self.table.path, self.line(), message)
    }
}

/// A cell without the space around it, the quotes that a space before them hid from the parser,
/// and the mark that [`text_cell`](super::output::text_cell) puts before a formula.
#[inline]
fn unquote(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| matches!(byte, Some(b'('..=b'~'));
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    match cell.trim() {
        text if text.starts_with('"') && !cell.starts_with('"') => {
            text[1..].strip_suffix('"').map_or(text, str::trim)
        }
        text => {
            text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(text)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::output::text_cell;

    fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<(u64, String)>, Error> {
        let path = "t.csv".as_ref();
        let file = Sampled::new(path, Cursor::new(bytes.into()))?;
        let mut table = Table::from_sampled(path, file, &["id", "word"])?;
        let word = table.require("word")?;
        let mut rows = Vec::new();
        while let Some(row) = table.next_row()? {
            rows.push((row.line(), row.get(word).to_owned()));
        }
        Ok(rows)
    }

    #[test]
    fn titles_separators_and_line_ends_change_neither_cells_nor_line_numbers() {
        for (separator, end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r")] {
            let text = "My log,,\n\nID,Word,n\n1, café ,3\n,,\n2,tea,4"
                .replace(',', separator)
                .replace('\n', end);
            assert_eq!(read(text).unwrap(), [(4, "café".into()), (6, "tea".into())]);
        }
    }

    #[test]
    fn a_title_is_not_taken_for_the_header_or_its_separator() {
        let rows: String = (1..30).map(|id| format!("{id};80,5\n")).collect();
        for title in ["Speed survey of the A4", "Word;frequency study", "Counts, by hour, 2026"] {
            assert_eq!(read(format!("{title}\nid;word\n{rows}")).unwrap()[0], (3, "80,5".into()));
        }
    }

    #[test]
    fn the_header_of_a_second_export_is_no_row() {
        let text = "\u{feff}id,word\n1,a\n\u{feff}id,word\n2,b\nID, Word\n3,c\n";
        assert_eq!(read(text).unwrap().iter().map(|row| &row.1).join(""), "abc");
    }

    #[test]
    fn quotes_are_no_part_of_a_cell_even_after_a_space() {
        let text =
            "id, \"word\"\n1, \"a\"\n2,\"\"\"b\"\"\"\n3,\"two\nlines, one cell, and more\"\n";
        let words = read(text).unwrap().into_iter().map(|row| row.1).collect_vec();
        assert_eq!(words, ["a", "\"b\"", "two\nlines, one cell, and more"]);
    }

    #[test]
    fn a_stray_quote_does_not_swallow_rows() {
        let error = read("id,word\n1,a\n2,\"5 inch\n3,b\n\n4,\"c\"\n5,d\n").unwrap_err();
        assert!(error.to_string().contains("line 3: a double quote opens"), "{error}");
    }

    #[test]
    fn prose_in_a_cell_is_no_row_whatever_its_commas() {
        for text in ["Hi Bob,\nI have apples", "Hi Bob\nApples, and pears", "1,2,3\nsecond lap"] {
            assert_eq!(read(format!("id,word\n1,\"{text}\"\n")).unwrap(), [(3, text.into())]);
        }
    }

    #[test]
    fn utf_16_is_decoded() {
        let bytes =
            "\u{feff}id,word\n1,café\n".encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
        assert_eq!(read(bytes).unwrap(), [(2, "café".into())]);
    }

    #[test]
    fn a_broken_row_is_refused_with_its_line() {
        let rows = "id,word\n1,a\n2,b\n3,c\n";
        assert!(
            read(format!("{rows}4,d,e\n")).unwrap_err().to_string().contains("line 5: 3 cells")
        );
        assert!(
            read(format!("{rows}4,\"d\n5,e\n"))
                .unwrap_err()
                .to_string()
                .contains("line 5: a double quote")
        );
        let long = format!("{rows}4,{}\n", "x".repeat(2 << 20));
        assert!(read(long).unwrap_err().to_string().contains("line 5: this row is over 1 MB"));
    }

    #[test]
    fn a_formula_is_written_as_text_and_read_back() {
        assert_eq!((&*text_cell("=1+1"), &*text_cell("-3.5")), ("'=1+1", "-3.5"));
        assert_eq!(read(format!("id,word\n1,{}\n", text_cell("=1+1"))).unwrap()[0].1, "=1+1");
    }
}
