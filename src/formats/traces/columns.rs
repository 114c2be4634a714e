//! Traces as a table: one row for each state, with the trace's id, perhaps its label, and any variables.

use std::io::Write;

use itertools::Itertools;

use super::cells::{Numbers, is_unknown};
use super::collector::Collector;
use super::dataset::Measure;
use super::strays::Strays;
use super::units;
use crate::formats::Error;
use crate::formats::logs::has_columns_of_log;
use crate::formats::output::{text_cell, write_row};
use crate::formats::table::{Row, Table};
use crate::revision::{Traces, Value};
use crate::words::{counted, excerpt};

/// Names that can only mean a trace's id. A bare `id` may as well number the rows.
pub const ID_COLUMNS: [&str; 5] =
    ["trace", "trace_id", "trajectory_id", "case_id", "case:concept:name"];

pub fn default_id(table: &Table) -> Option<usize> {
    ID_COLUMNS.iter().find_map(|name| table.find(name))
}

/// Reads one of the files of a data set. `names` are the variables of those before it, and are filled by the first.
pub fn read(
    mut table: Table,
    names: &mut Option<Vec<String>>,
    into: &mut Collector,
) -> Result<(), Error> {
    let layout = into.layout;
    let id = match &layout.id {
        Some(name) => table.require(name),
        None => default_id(&table).map_or_else(|| table.require(ID_COLUMNS[0]), Ok),
    };
    let remedy = match has_columns_of_log(&table) {
        true => "This looks like a log of interactions, which `giveway infer` reads",
        false => "Say which one holds the trace's id with --id-column",
    };
    let id = id.map_err(|error| table.error(format!("{}. {remedy}", error.message)))?;
    let label = match (&layout.label, &layout.positive) {
        (None, None) => table.find("label"),
        (named, _) => Some(table.require(named.as_deref().unwrap_or("label"))?),
    };
    let own = table.header().iter().enumerate();
    let own = own.filter(|&(at, name)| at != id && Some(at) != label && !name.is_empty());
    let own = own.map(|(_, name)| name.clone()).collect_vec();
    let names = names.get_or_insert_with(|| own.clone());
    if names.len() != own.len() {
        let (own, names) = (own.join(", "), names.join(", "));
        return Err(
            table.error(format!("its variables ({own}) are not those of the first file ({names})"))
        );
    }
    let mut variables = variables(&table, names, into)?;

    let (columns, mut rows) = (table.header().len(), 0_u64);
    // A row may stop before a label that another row gives.
    let needed = variables.iter().fold(id, |last, variable| last.max(variable.at)) + 1;
    let mut strays = Strays::default();
    while let Some(row) = table.next_row()? {
        if rows == 0 && is_row_of_units(&row, &variables) {
            return Err(row.error(
                "this row holds units; remove it, or put them in the header, as in `speed [km/h]`",
            ));
        }
        rows += 1;
        let known = into.builder.trace_count();
        let trace = match row.get(id) {
            id if is_unknown(id) => {
                return Err(row.error(
                    "this row has no trace id; give it one, or remove the row if it is no state",
                ));
            }
            _ if row.cells() < needed => {
                return Err(row.error(format!("{} under a header of {columns}; add what is missing, if only as empty cells, or remove the row", counted(row.cells() as u64, "cell"))));
            }
            id => into.trace(id),
        };
        strays.see(&row, id, into.builder.trace_count() > known)?;
        let cells = variables.iter_mut().map(|variable| (variable.place, variable.read(&row)));
        into.push(trace, row.cells(), cells)
            .and_then(|()| label.map_or(Ok(None), |at| layout.read_label(row.get(at))))
            .and_then(|label| into.label(trace, label))
            .map_err(|message| row.error(message))?;
    }
    if rows == 0 {
        return Err(table.error("there are no rows under the header"));
    }
    strays.refuse(table.path(), into)?;
    variables.retain(|variable| variable.lead_of_numbers >= 0);
    let mut file = Numbers::default();
    variables.iter().for_each(|variable| file.learn_from(&variable.numbers));
    for variable in variables.into_iter().filter(|variable| variable.checked) {
        variable.stray_text.map_or(Ok(()), Err)?;
        variable.numbers.check(table.path(), &file, Some(table.separator()))?;
    }
    Ok(())
}

fn variables(
    table: &Table,
    names: &[String],
    into: &mut Collector,
) -> Result<Vec<Variable>, Error> {
    let layout = into.layout;
    let text: Vec<usize> = layout.text.iter().map(|name| table.require(name)).try_collect()?;
    let unchecked = layout.unchecked.iter().filter_map(|name| table.find(name)).collect_vec();
    let variable = |name: &String| {
        let at = table.require(name)?;
        if let Some(unit) = units::in_brackets(name) {
            into.describe(name, Measure::in_unit(unit));
        }
        Ok(Variable {
            name: name.clone(),
            at,
            place: into.column(name),
            is_text: text.contains(&at),
            checked: !unchecked.contains(&at),
            ..Variable::default()
        })
    };
    names.iter().map(variable).collect()
}

/// Whether a row holds no value but units, bare or in brackets.
fn is_row_of_units(row: &Row, variables: &[Variable]) -> bool {
    let cells = variables.iter().map(|variable| row.get(variable.at));
    let mut known = cells.filter(|cell| !is_unknown(cell)).peekable();
    known.peek().is_some()
        && known.all(|cell| {
            cell.starts_with(['(', '[']) && !cell.contains(',')
                || cell.contains('/') && units::is_known(cell)
        })
}

/// Writes traces so that [`read`](super::read) gives them back.
pub fn write(traces: &Traces, out: impl Write) -> csv::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let names = traces.columns().iter().map(|column| column.name());
    write_row(&mut out, itertools::chain!(["trace"], names, ["label"]))?;
    for trace in 0..traces.len() {
        for state in traces.states(trace) {
            out.write_field(&*text_cell(traces.id(trace)))?;
            for column in traces.columns() {
                match column.value(state) {
                    Value::Unknown => out.write_field(""),
                    Value::Number(number) => out.write_field(number.to_string()),
                    Value::Text(text) => out.write_field(&*text_cell(text)),
                    Value::Flag(flag) => out.write_field(flag.to_string()),
                }?;
            }
            out.write_record([traces
                .label(trace)
                .map_or("", |it| if it { "positive" } else { "negative" })])?;
        }
    }
    Ok(out.flush()?)
}

/// One column of a file, with what it has held so far.
#[derive(Default)]
struct Variable {
    name: String,
    /// Where it is in the file, and in the data set.
    at: usize,
    place: usize,
    is_text: bool,
    checked: bool,
    numbers: Numbers,
    /// How many more numbers than texts it has held.
    lead_of_numbers: i64,
    /// What to say of the first text, if the column turns out to hold numbers.
    stray_text: Option<Error>,
}

impl Variable {
    #[inline]
    fn read<'a>(&mut self, row: &Row<'a>) -> Value<'a> {
        let cell = row.get(self.at);
        let numeric = !self.is_text && !cell.starts_with(|c: char| c.is_ascii_alphabetic());
        if numeric && let Some(number) = self.numbers.read(cell, row.line()) {
            self.lead_of_numbers += 1;
            return Value::Number(number);
        }
        if is_unknown(cell) {
            return Value::Unknown;
        }
        self.lead_of_numbers -= 1;
        self.stray_text.get_or_insert_with(|| {
            let (name, cell) = (&self.name, excerpt(cell));
            row.error(format!(
                "`{cell}` is not a number, as most of `{name}` is. Correct it or write NA; \
                 if the column holds categories, say so with --text-columns"
            ))
        });
        Value::Text(cell)
    }
}
