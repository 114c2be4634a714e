//! What every reader fills: the traces, and what their format says of their variables.

use super::dataset::{Measure, Origin};
use super::{Format, Layout};
use crate::formats::memory::Gauge;
use crate::revision::{Objective, TraceKey, TracesBuilder, Value};

/// Every state takes room for every variable. Past this many cells, a set that is nearly all gaps is refused.
const ANY_DENSITY: u64 = 20_000_000;
const CELLS_PER_VALUE: u64 = 100;

pub struct Collector<'a> {
    pub layout: &'a Layout,
    pub builder: TracesBuilder,
    pub origin: Origin,
    /// The layout's, in terms of the columns that the reader has made.
    pub objective: Option<Objective>,
    /// Put before ids, to keep those of different files apart.
    pub prefix: String,
    columns: u64,
    states: u64,
    values: u64,
    /// A short file can describe many cells.
    gauge: Gauge,
}

impl<'a> Collector<'a> {
    pub fn new(layout: &'a Layout, format: Format) -> Self {
        Self {
            layout,
            builder: TracesBuilder::default(),
            origin: Origin::new(format),
            objective: layout.objective.clone(),
            prefix: String::new(),
            columns: 0,
            states: 0,
            values: 0,
            gauge: Gauge::default(),
        }
    }

    /// The place of a variable, which is added if it is new.
    pub fn column(&mut self, name: &str) -> usize {
        let place = self.builder.column(name);
        self.columns = self.columns.max(place as u64 + 1);
        place
    }

    /// As [`column`](Self::column), for a variable that norms use only where the user names it.
    pub fn reserved_column(&mut self, name: &str) -> usize {
        let known = self.columns;
        let place = self.column(name);
        if self.columns > known {
            self.origin.reserved.push(name.into());
        }
        place
    }

    pub fn describe(&mut self, name: &str, measure: Measure) {
        self.origin.measures.insert(name.into(), measure);
    }

    #[inline]
    pub fn trace(&mut self, id: &str) -> TraceKey {
        if self.prefix.is_empty() {
            self.builder.trace(id)
        } else {
            self.builder.trace(&format!("{}{id}", self.prefix))
        }
    }

    pub fn has_trace(&self, id: &str) -> bool {
        self.builder.has_trace(&format!("{}{id}", self.prefix))
    }

    /// Adds a state, for which the file gave this many `values`.
    #[inline]
    pub fn push<'v>(
        &mut self,
        trace: TraceKey,
        values: usize,
        cells: impl IntoIterator<Item = (usize, Value<'v>)>,
    ) -> Result<(), String> {
        self.states += 1;
        self.values += values as u64;
        if self.states * self.columns > ANY_DENSITY.max(CELLS_PER_VALUE * self.values) {
            return Err(format!(
                "there are {} variables, and states have under one in {CELLS_PER_VALUE} of them; leave out the rare ones",
                self.columns
            ));
        }
        self.gauge
            .add(self.columns as usize * size_of::<u32>())
            .map_err(|error| error.to_string())?;
        self.builder.push(trace, cells).map_err(|error| error.to_string())
    }

    #[inline]
    pub fn label(&mut self, trace: TraceKey, label: Option<bool>) -> Result<(), String> {
        let labelled = label.map_or(Ok(()), |positive| self.builder.label(trace, positive));
        labelled.map_err(|error| error.to_string())
    }
}
