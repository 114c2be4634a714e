//! Rows that pass for one more trace: totals, subtotals, and a note under the table.

use std::path::Path;

use super::collector::Collector;
use crate::formats::Error;
use crate::formats::table::Row;

/// What a spreadsheet calls the row under its data.
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];

#[derive(Default)]
pub struct Strays {
    /// The lines and ids such as `a Total`, which are subtotals if `a` is a trace too.
    subtotals: Vec<(u64, String)>,
    /// The latest row's line, if it has a new id and nothing else.
    footer: Option<u64>,
}

impl Strays {
    /// Takes in a row whose id is in `column`, and `is_new` if no row above has had it.
    #[inline]
    pub fn see(&mut self, row: &Row, column: usize, is_new: bool) -> Result<(), Error> {
        self.footer = None;
        if !is_new {
            return Ok(());
        }
        let id = row.get(column);
        if is_total(id) {
            return Err(row.error(complaint(id)));
        } else if group_of(id).is_some() {
            self.subtotals.push((row.line(), id.to_owned()));
        }
        let is_bare = (0..row.cells()).all(|at| at == column || row.get(at).is_empty());
        self.footer = (is_bare && row.cells() > 1).then(|| row.line());
        Ok(())
    }

    /// Fails for what shows only once the whole table is read.
    pub fn refuse(self, path: &Path, read: &Collector) -> Result<(), Error> {
        let sums_a_trace = |id: &str| group_of(id).is_some_and(|group| read.has_trace(group));
        if let Some((line, id)) = self.subtotals.iter().find(|(_, id)| sums_a_trace(id)) {
            return Err(Error::at_line(path, *line, complaint(id)));
        }
        let remedy =
            "the last row has nothing but an id; remove it if it is a note, or else write NA in it";
        self.footer.map_or(Ok(()), |line| Err(Error::at_line(path, line, remedy)))
    }
}

/// For a format whose own ids have no spaces, so that `a Total` can only be a subtotal.
pub fn refuse_total(id: &str) -> Result<(), String> {
    if is_total(id) || group_of(id).is_some() { Err(complaint(id)) } else { Ok(()) }
}

fn is_total(id: &str) -> bool {
    TOTALS.iter().any(|word| word.eq_ignore_ascii_case(id.trim_end_matches(':')))
}

fn group_of(id: &str) -> Option<&str> {
    let (group, last_word) = id.trim_end_matches(':').rsplit_once(' ')?;
    last_word.eq_ignore_ascii_case("total").then_some(group)
}

fn complaint(id: &str) -> String {
    format!("`{id}` looks like a row of totals; remove it, or give the trace another id")
}
