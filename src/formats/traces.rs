//! Traces as CSV: one row for each state, with the trace's id, perhaps its label, and any variables.

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Error;
use super::table::{Row, Table, excerpt, text_cell};
use crate::revision::{Traces, TracesBuilder, Value, parse_flag};

/// What stands for an unknown value, besides an empty cell.
const UNKNOWN: [&str; 8] = ["NA", "N/A", "#N/A", "<NA>", "NaN", "null", "-", "?"];

/// Which columns mean what.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// Says which trace a row belongs to; `trace` by default.
    pub id: Option<String>,
    /// Holds the labels; `label` by default, if there is one.
    pub label: Option<String>,
    /// Orders the states of a trace; by default the rows do.
    pub order: Option<String>,
    /// The label that is positive, if it is not `positive`, `1`, `true` or `yes`. Any other is then negative.
    pub positive: Option<String>,
    /// Columns that are categories even where their values look like numbers.
    pub text: Vec<String>,
    /// Columns that are not going to be used, and may hold anything.
    pub unchecked: Vec<String>,
}

/// Reads one data set from files with the same columns. With several files, each id is prefixed with its file.
pub fn read(paths: &[PathBuf], layout: &Layout) -> Result<Traces, Error> {
    let mut builder = TracesBuilder::default();
    let mut first_columns = None;
    if let Some(path) = paths
        .iter()
        .duplicates_by(|path| path.canonicalize().unwrap_or(path.to_path_buf()))
        .next()
    {
        return Err(Error::in_file(
            path,
            "is given twice, which would count its traces twice",
        ));
    }
    for path in paths {
        let mut file = File::open(path, layout, &mut builder, first_columns.as_deref())?;
        first_columns.get_or_insert_with(|| {
            file.variables
                .iter()
                .map(|it| it.name.clone())
                .collect_vec()
        });
        file.read(
            &mut builder,
            (paths.len() > 1).then(|| format!("{}:", path.display())),
        )?;
    }
    let first = paths.first().map_or(Path::new(""), PathBuf::as_path);
    let traces = match &layout.order {
        Some(column) => builder
            .finish_ordered_by(column)
            .map_err(|error| Error::in_file(first, error))?,
        None => builder.finish(),
    };
    match &layout.positive {
        Some(positive) if !(0..traces.len()).any(|trace| traces.label(trace) == Some(true)) => {
            Err(Error::in_file(
                first,
                format!("no trace is labelled `{positive}`; check --positive"),
            ))
        }
        _ => Ok(traces),
    }
}

/// Writes traces so that [`read`] gives them back.
pub fn write(traces: &Traces, out: impl Write) -> csv::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let names = traces
        .columns()
        .iter()
        .map(|column| text_cell(column.name()).into_owned());
    out.write_record(itertools::chain!(["trace".into()], names, ["label".into()]))?;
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

struct File<'a> {
    table: Table,
    layout: &'a Layout,
    id: usize,
    label: Option<usize>,
    variables: Vec<Variable>,
}

impl<'a> File<'a> {
    fn open(
        path: &Path,
        layout: &'a Layout,
        builder: &mut TracesBuilder,
        expected: Option<&[String]>,
    ) -> Result<Self, Error> {
        let id = layout.id.as_deref().unwrap_or("trace");
        let table = Table::open(path, &[id])?;
        let id = table.require(id).map_err(|error| Error {
            message: format!(
                "{}. Say which one holds the trace's id with --id-column",
                error.message
            ),
            ..error
        })?;
        let label = match (&layout.label, &layout.positive) {
            (None, None) => table.find("label"),
            (named, _) => Some(table.require(named.as_deref().unwrap_or("label"))?),
        };
        let text: Vec<usize> = layout
            .text
            .iter()
            .map(|name| table.require(name))
            .try_collect()?;
        let unchecked = layout
            .unchecked
            .iter()
            .filter_map(|name| table.find(name))
            .collect_vec();
        let own = table
            .header()
            .iter()
            .enumerate()
            .filter(|&(at, name)| at != id && Some(at) != label && !name.is_empty());
        let own = own.map(|(_, name)| name.clone()).collect_vec();
        let names = expected.unwrap_or(&own);
        if names.len() != own.len() {
            let (own, names) = (own.join(", "), names.join(", "));
            return Err(table.error(format!(
                "its variables ({own}) are not those of the first file ({names})"
            )));
        }
        let mut variables = Vec::new();
        for name in names {
            let at = table.require(name)?;
            let (is_text, checked) = (text.contains(&at), !unchecked.contains(&at));
            variables.push(Variable {
                name: name.clone(),
                at,
                place: builder.column(name),
                is_text,
                checked,
                ..Default::default()
            });
        }
        Ok(Self {
            table,
            layout,
            id,
            label,
            variables,
        })
    }

    fn read(&mut self, builder: &mut TracesBuilder, prefix: Option<String>) -> Result<(), Error> {
        let mut rows = 0_u64;
        while let Some(row) = self.table.next_row()? {
            rows += 1;
            let trace = match (row.get(self.id), &prefix) {
                ("", _) => return Err(row.error("this row has no trace id; every row needs one")),
                (id, None) => builder.trace(id),
                (id, Some(prefix)) => builder.trace(&format!("{prefix}{id}")),
            };
            let cells = self
                .variables
                .iter_mut()
                .map(|variable| (variable.place, variable.read(&row)));
            builder
                .push(trace, cells)
                .map_err(|error| row.error(error))?;
            let label = self
                .label
                .map(|at| label(row.get(at), self.layout))
                .transpose();
            if let Some(positive) = label.map_err(|error| row.error(error))?.flatten() {
                builder
                    .label(trace, positive)
                    .map_err(|error| row.error(error))?;
            }
        }
        if rows == 0 {
            return Err(self.table.error("there are no rows under the header"));
        }
        let comma_is_decimal = self
            .variables
            .iter()
            .any(|variable| variable.decimal_commas > 0);
        self.variables
            .iter_mut()
            .filter(|it| it.checked)
            .find_map(|it| it.fault(comma_is_decimal))
            .map_or(Ok(()), Err)
    }
}

fn label(cell: &str, layout: &Layout) -> Result<Option<bool>, String> {
    let is = |word: &str| cell.eq_ignore_ascii_case(word);
    match &layout.positive {
        Some(positive) if is(positive) => Ok(Some(true)),
        None if is("positive") => Ok(Some(true)),
        None if is("negative") => Ok(Some(false)),
        _ if is_unknown(cell) => Ok(None),
        Some(_) => Ok(Some(false)),
        None => {
            let whole = cell
                .split_once(['.', ','])
                .filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
            parse_flag(whole.map_or(cell, |(whole, _)| whole)).map(Some).ok_or_else(|| {
                let known = "positive/negative, 1/0, true/false or yes/no";
                format!("the label `{}` is not {known}; say which label is positive with --positive", excerpt(cell))
            })
        }
    }
}

fn is_unknown(cell: &str) -> bool {
    cell.is_empty() || UNKNOWN.iter().any(|word| word.eq_ignore_ascii_case(cell))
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
    numbers: u64,
    texts: u64,
    /// Numbers whose comma can only be a decimal mark.
    decimal_commas: u64,
    /// What to say of the first text, if the column turns out to hold numbers.
    stray_text: Option<Error>,
    /// What to say of the first number like `1,234`, if no other shows what a comma means.
    unclear_comma: Option<Error>,
    /// The same for `1.234`, if others show that the decimal mark is a comma.
    unclear_point: Option<Error>,
}

impl Variable {
    #[inline]
    fn read<'a>(&mut self, row: &Row<'a>) -> Value<'a> {
        let cell = row.get(self.at);
        let numeric =
            !self.is_text && cell.starts_with(|c: char| c.is_ascii_digit() || "+-.−".contains(c));
        if let Some(number) = numeric.then(|| self.number(cell, row)).flatten() {
            self.numbers += 1;
            return Value::Number(number);
        }
        if is_unknown(cell) {
            return Value::Unknown;
        }
        self.texts += 1;
        self.stray_text.get_or_insert_with(|| {
            let (name, cell) = (&self.name, excerpt(cell));
            row.error(format!(
                "`{cell}` is not a number, as most of `{name}` is. Correct it or write NA; \
                 if the column holds categories, say so with --text-columns"
            ))
        });
        Value::Text(cell)
    }

    fn number(&mut self, cell: &str, row: &Row) -> Option<f64> {
        if let Ok(whole) = cell.parse::<i32>() {
            return Some(whole.into());
        }
        let number = cell
            .parse()
            .or_else(|_| cell.replace(',', ".").replace('−', "-").parse::<f64>())
            .ok()?;
        let (whole, fraction) = cell
            .trim_start_matches(['+', '-', '−'])
            .split_once(['.', ','])
            .unwrap_or_default();
        let may_be_thousands =
            fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        let unclear = || {
            row.error(format!("`{cell}` may have decimals or thousands; write numbers without a thousands mark, and with a point for decimals"))
        };
        match (cell.contains(','), may_be_thousands) {
            (true, false) => self.decimal_commas += 1,
            (true, true) => _ = self.unclear_comma.get_or_insert_with(unclear),
            (false, true) => _ = self.unclear_point.get_or_insert_with(unclear),
            (false, false) => {}
        }
        number.is_finite().then_some(number)
    }

    fn fault(&mut self, comma_is_decimal: bool) -> Option<Error> {
        let unclear = if comma_is_decimal {
            self.unclear_point.take()
        } else {
            self.unclear_comma.take()
        };
        self.stray_text
            .take()
            .or(unclear)
            .filter(|_| self.numbers >= self.texts)
    }
}
