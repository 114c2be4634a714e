//! Collects a data set one state at a time, in four bytes a cell.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::traces::{Levels, UNKNOWN};
use super::{Column, Error, Traces, Value, parse_flag};
use crate::words::{Names, folded};

/// The most cells (states times variables) in one data set: 8 GB of them.
const MAX_CELLS: usize = 2_000_000_000;

/// Names a trace to the [`TracesBuilder`] that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TraceKey(u32);

/// Builds [`Traces`] from states that arrive in any interleaving. Columns may appear at any time.
///
/// ```
/// use giveway::revision::{TracesBuilder, Value};
///
/// let mut builder = TracesBuilder::default();
/// let speed = builder.column("speed");
/// for (id, kmh) in [("a", 50.0), ("b", 90.0), ("a", 60.0)] {
///     let trace = builder.trace(id);
///     builder.push(trace, [(speed, Value::Number(kmh))])?;
///     builder.label(trace, id == "a")?;
/// }
/// let traces = builder.finish();
/// assert_eq!((traces.len(), traces.states(0)), (2, 0..2));
/// # Ok::<(), giveway::revision::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TracesBuilder {
    ids: Names,
    labels: Vec<Option<bool>>,
    /// The trace of each state.
    owners: Vec<u32>,
    columns: Vec<Cells>,
}

impl TracesBuilder {
    /// The place of the column with this name, which is added if it is new.
    pub fn column(&mut self, name: &str) -> usize {
        self.columns.iter().position(|column| column.name == name).unwrap_or_else(|| {
            self.columns.push(Cells { name: name.into(), ..Cells::default() });
            self.columns.len() - 1
        })
    }

    /// The trace with this id, which is added if it is new.
    pub fn trace(&mut self, id: &str) -> TraceKey {
        match self.owners.last() {
            Some(&last) if self.ids.name(last) == id => TraceKey(last),
            _ => {
                let key = TraceKey(self.ids.number(id));
                self.labels.resize(self.ids.len(), None);
                key
            }
        }
    }

    pub(crate) fn has_trace(&self, id: &str) -> bool {
        self.ids.find(id).is_some()
    }

    pub(crate) fn trace_count(&self) -> usize {
        self.ids.len()
    }

    /// Adds a state to the end of a trace. The columns it leaves out are unknown.
    pub fn push<'a>(
        &mut self,
        trace: TraceKey,
        cells: impl IntoIterator<Item = (usize, Value<'a>)>,
    ) -> Result<(), Error> {
        let state = self.owners.len();
        if state * self.columns.len().max(1) >= MAX_CELLS {
            return Err(Error(format!(
                "more than {MAX_CELLS} cells, the most that are read; leave out some columns"
            )));
        }
        self.owners.push(trace.0);
        for (column, value) in cells {
            self.columns[column].set(state, value);
        }
        Ok(())
    }

    /// Labels a trace. Fails if it already has the other label.
    pub fn label(&mut self, trace: TraceKey, positive: bool) -> Result<(), Error> {
        if self.labels[trace.0 as usize].replace(positive) == Some(!positive) {
            let id = self.ids.name(trace.0);
            return Err(Error(format!(
                "trace `{id}` is labelled both positive and negative; a trace has one label"
            )));
        }
        Ok(())
    }

    /// The data set: traces in order of first appearance, and each one's states in the order added.
    pub fn finish(self) -> Traces {
        let (traces, owners) = self.into_columns();
        group(traces, &owners, None)
    }

    /// As [`finish`](Self::finish), with each trace's states in rising order of a column of numbers, dates or times.
    pub fn finish_ordered_by(self, column: &str) -> Result<Traces, Error> {
        let (traces, owners) = self.into_columns();
        let place = traces.find(column)?;
        let by = &traces.columns[place];

        if matches!(&by.levels, Levels::Texts(texts) if !texts.iter().all(|text| sorts_by_time(text)))
        {
            let observed = by.observed();
            return Err(Error(format!(
                "only numbers, ISO dates or times such as 09:30 give an order, and `{column}` holds {observed}"
            )));
        }
        if let Some(state) = by.codes.iter().position(|&code| code == UNKNOWN) {
            let id = traces.id(owners[state] as usize);
            return Err(Error(format!(
                "a state of trace `{id}` has no `{column}`, so its place is unknown"
            )));
        }
        Ok(group(traces, &owners, Some(place)))
    }

    fn into_columns(self) -> (Traces, Vec<u32>) {
        let ids = self.ids.into_list();
        let columns =
            self.columns.into_iter().map(|cells| cells.finish(self.owners.len())).collect();
        (Traces { ids, labels: self.labels, starts: Vec::new(), columns }, self.owners)
    }
}

/// Whether `text` is an ISO date or a time of day with two digits for the hour. Other text sorts in a
/// way that nobody means: `km10` before `km2`.
pub fn sorts_by_time(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [_, _, _, _, b'-', _, _, b'-', _, _, ..]
            | [b'0'..=b'9', _, b':', _, _]
            | [b'0'..=b'9', _, b':', _, _, b':', _, _]
            | [b'0'..=b'9', _, b':', _, _, b':', _, _, b'.', ..]
    )
}

/// Brings each trace's states together.
fn group(mut traces: Traces, owners: &[u32], order: Option<usize>) -> Traces {
    let key = |state: u32| {
        (owners[state as usize], order.map(|by| traces.columns[by].codes[state as usize]))
    };
    let states = 0..owners.len() as u32;
    if !states.clone().is_sorted_by_key(key) {
        let mut sorted = states.collect_vec();
        sorted.sort_by_key(|&state| key(state));
        for column in &mut traces.columns {
            column.codes = sorted.iter().map(|&state| column.codes[state as usize]).collect();
        }
    }
    traces.starts = vec![0; traces.len() + 1];
    for &owner in owners {
        traces.starts[owner as usize + 1] += 1;
    }
    for trace in 0..traces.len() {
        traces.starts[trace + 1] += traces.starts[trace];
    }
    for Column { codes, constant, .. } in &mut traces.columns {
        let mut each =
            traces.starts.windows(2).map(|ends| &codes[ends[0] as usize..ends[1] as usize]);
        *constant = each.all(|codes| codes.iter().filter(|&&code| code != UNKNOWN).all_equal());
    }
    traces
}

/// A column whose values are coded in order of arrival.
#[derive(Clone, Debug, Default)]
struct Cells {
    name: String,
    codes: Vec<u32>,
    /// Keyed by reversed bits: round numbers differ only in their high bits, which the hash mixes least.
    numbers: FxHashMap<u64, u32>,
    texts: FxHashMap<Box<str>, u32>,
}

impl Cells {
    #[inline]
    fn set(&mut self, state: usize, value: Value) {
        let next = (self.numbers.len() + self.texts.len()) as u32 + 1;
        let mut text = |text: &str| match self.texts.get(text) {
            Some(&code) => code,
            None => *self.texts.entry(text.into()).or_insert(next),
        };
        let code = match value {
            Value::Text(it) => text(it),
            Value::Flag(flag) => text(if flag { "true" } else { "false" }),
            // Adding zero turns -0 into 0.
            Value::Number(x) if x.is_finite() => {
                *self.numbers.entry((x + 0.0).to_bits().swap_bytes()).or_insert(next)
            }
            Value::Number(_) | Value::Unknown => UNKNOWN,
        };
        self.codes.resize(state, UNKNOWN);
        self.codes.push(code);
    }

    /// Decides the column's type and recodes it by rank.
    fn finish(mut self, states: usize) -> Column {
        let mut ranks = vec![UNKNOWN; self.numbers.len() + self.texts.len() + 1];
        let numbers =
            self.numbers.into_iter().map(|(bits, code)| (f64::from_bits(bits.swap_bytes()), code));
        let levels = if self.texts.is_empty() {
            Levels::Numbers(rank(
                numbers.sorted_unstable_by(|a, b| a.0.total_cmp(&b.0)),
                f64::eq,
                &mut ranks,
            ))
        } else {
            let texts = self.texts.into_iter().map(|(text, code)| (String::from(text), code));
            let texts =
                texts.chain(numbers.map(|(number, code)| (number.to_string(), code))).collect_vec();
            match texts
                .iter()
                .map(|(text, code)| Some((parse_flag(text)?, *code)))
                .collect::<Option<Vec<_>>>()
            {
                Some(flags) => {
                    Levels::Flags(rank(flags.into_iter().sorted(), bool::eq, &mut ranks))
                }
                None => {
                    let sorted = texts
                        .into_iter()
                        .sorted_by_cached_key(|(text, code)| (folded(text), *code));
                    Levels::Texts(rank(sorted, |a, b| folded(a) == folded(b), &mut ranks))
                }
            }
        };
        self.codes.resize(states, UNKNOWN);
        self.codes.shrink_to_fit();
        for code in &mut self.codes {
            *code = ranks[*code as usize];
        }
        let unknown = self.codes.iter().filter(|&&code| code == UNKNOWN).count();
        Column { name: self.name, levels, codes: self.codes, unknown, constant: false }
    }
}

/// The distinct values among `sorted`, with each old code's rank written to `ranks`.
fn rank<T>(
    sorted: impl Iterator<Item = (T, u32)>,
    same: impl Fn(&T, &T) -> bool,
    ranks: &mut [u32],
) -> Vec<T> {
    let mut levels = Vec::new();
    for (value, code) in sorted {
        if !levels.last().is_some_and(|last| same(last, &value)) {
            levels.push(value);
        }
        ranks[code as usize] = levels.len() as u32;
    }
    levels
}
