//! Files become one labelled data set, which knows its units.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::collector::Collector;
use super::source::collect;
use super::{Census, Format, Layout, units};
use crate::formats::{Error, Watcher};
use crate::revision::{Atom, Criterion, Literal, Norm, Objective, Request, Traces};

/// The most variables that a search is offered by default. Its time grows with their square.
const MAX_OFFERED: usize = 300;

/// Which value stands for several time steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Extreme {
    Highest,
    Lowest,
}

/// What a variable's numbers mean.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Measure {
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extreme: Option<Extreme>,
}

impl Measure {
    pub(crate) fn in_unit(unit: &str) -> Self {
        Self { unit: Some(unit.into()), extreme: None }
    }
}

/// What the files of a [`Dataset`] say besides its traces.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    /// What kind of files they are.
    pub format: Format,
    /// Sentences on how they were read, and on what was left out.
    pub notes: Vec<String>,
    /// For SUMO's output.
    #[serde(flatten)]
    pub census: Option<Census>,
    #[serde(rename = "variables")]
    pub(super) measures: BTreeMap<String, Measure>,
    /// Variables that norms use only where the user names them.
    #[serde(skip)]
    pub(super) reserved: Vec<String>,
    /// The terms of each part of a norm that is found from scratch, if the format knows better than "all".
    #[serde(skip)]
    pub(super) vocabulary: Option<[&'static [&'static str]; 3]>,
    /// The edges that have each section number.
    #[serde(skip)]
    pub(super) edges: BTreeMap<u32, Vec<String>>,
}

impl Origin {
    pub(super) fn new(format: Format) -> Self {
        Self {
            format,
            notes: Vec::new(),
            census: None,
            measures: BTreeMap::new(),
            reserved: Vec::new(),
            vocabulary: None,
            edges: BTreeMap::new(),
        }
    }
}

/// Traces read from files, with what their format says of them.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The traces, labelled if the files or an objective label them.
    pub traces: Traces,
    /// Where they came from.
    pub origin: Origin,
    /// The columns that the objective compares.
    pub(super) compared: Vec<String>,
}

impl Dataset {
    /// Reads files of one format. With several, except those of one SUMO run, each id is prefixed with its file.
    pub fn read(paths: &[PathBuf], layout: &Layout) -> Result<Self, Error> {
        Self::read_watched(paths, layout, &Watcher::default())
    }

    /// As [`read`](Self::read), telling `watcher` how far it has come.
    pub(crate) fn read_watched(
        paths: &[PathBuf],
        layout: &Layout,
        watcher: &Watcher,
    ) -> Result<Self, Error> {
        let data = Self::read_for_testing(paths, layout, watcher)?;
        let has_positive =
            (0..data.traces.len()).any(|trace| data.traces.label(trace) == Some(true));
        match layout.positive.as_ref().filter(|_| !has_positive && layout.objective.is_none()) {
            Some(label) => Err(Error::in_file(
                &paths[0],
                format!("no trace is labelled `{label}`; check --positive"),
            )),
            None => Ok(data),
        }
    }

    /// The same for traces that are only scored on, among which none need be positive.
    pub(crate) fn read_for_testing(
        paths: &[PathBuf],
        layout: &Layout,
        watcher: &Watcher,
    ) -> Result<Self, Error> {
        let first = paths.first().map_or(Path::new(""), PathBuf::as_path);
        let fault = |message: String| Error::in_file(first, message);
        let Collector { builder, origin, objective, .. } = collect(paths, layout, watcher)?;
        let traces = match &layout.order {
            Some(column) => {
                builder.finish_ordered_by(column).map_err(|error| fault(error.to_string()))?
            }
            None => builder.finish(),
        };
        let mut data = Self { traces, origin, compared: Vec::new() };

        if let Some(objective) = objective {
            data.label(&objective).map_err(|error| fault(format!("{error:#}")))?;
        } else if let Some(name) =
            layout.label.as_ref().filter(|_| layout.positive.is_none() && !data.is_labelled())
        {
            return Err(fault(format!("no trace has a label in `{name}`; check --label-column")));
        }
        if layout.order.is_none() {
            data.origin.notes.extend(data.disorder());
        }
        // A norm over what the labels were computed from would only restate the objective.
        let inputs = layout.objective.iter().flat_map(Objective::variables);
        let inputs =
            inputs.filter_map(|name| data.column_name(name)).map(str::to_owned).collect_vec();
        data.origin.reserved.extend(inputs);
        Ok(data)
    }

    /// Whether any trace has a label.
    pub fn is_labelled(&self) -> bool {
        (0..self.traces.len()).any(|trace| self.traces.label(trace).is_some())
    }

    /// A variable's unit, if the format gives it.
    pub fn unit(&self, variable: &str) -> Option<&str> {
        self.measure(variable)?.unit.as_deref()
    }

    /// `norms` with each threshold that has a unit, such as `90km/h`, converted to its variable's.
    pub(crate) fn convert(&self, norms: &[Norm]) -> anyhow::Result<Vec<Norm>> {
        norms.iter().map(|norm| norm.try_map(|atom| self.convert_atom(atom))).collect()
    }

    /// `request` with its norms converted, and this format's defaults where it names no variables.
    pub(crate) fn adapt(&self, request: &Request) -> anyhow::Result<Request> {
        let mut variables = request.variables.clone();
        variables.label_inputs.extend(self.origin.reserved.iter().cloned());
        let barred = variables.ignore.iter().chain(&variables.label_inputs);
        let barred = barred.filter_map(|name| self.column_name(name)).collect_vec();
        let names = self.traces.columns().iter().map(|column| column.name());
        let offered = names.filter(|name| !barred.contains(name)).collect_vec();
        if offered.len() > MAX_OFFERED {
            anyhow::ensure!(
                !request.norms.is_empty() || variables.prohibit.is_some(),
                "there are {} variables, and a search takes at most {MAX_OFFERED}; give a starting norm, or name those to \
                 use with --when, --prohibit and --until",
                offered.len()
            );
            variables.label_inputs.extend(offered.into_iter().map(str::to_owned));
        }
        let is_usable = |term: &&&str| {
            self.column_name(term.trim_end_matches(['<', '>', '=']))
                .is_some_and(|name| !barred.contains(&name))
        };
        let parts = [&mut variables.when, &mut variables.prohibit, &mut variables.until];
        let defaults = self.origin.vocabulary.filter(|_| request.norms.is_empty());
        for (part, terms) in parts.into_iter().zip(defaults.into_iter().flatten()) {
            part.get_or_insert_with(|| {
                terms.iter().filter(is_usable).map(|&term| term.into()).collect()
            });
        }
        Ok(Request { norms: self.convert(&request.norms)?, variables, ..request.clone() })
    }

    fn label(&mut self, objective: &Objective) -> anyhow::Result<()> {
        let formula = objective.0.try_map(|criterion| {
            anyhow::Ok(Criterion { atom: self.convert_atom(&criterion.atom)?, ..*criterion })
        })?;
        self.compared = objective.variables().map(str::to_owned).collect();
        Ok(Objective(formula).label(&mut self.traces)?)
    }

    fn convert_atom(&self, atom: &Atom) -> anyhow::Result<Atom> {
        let (Literal::Text(quantity), true) = (&atom.value, atom.op.is_ordered()) else {
            return Ok(atom.clone());
        };
        let column = &self.traces.columns()[self.traces.find(&atom.variable)?];
        let name = column.name();
        let unknown = || {
            format!(
                "the file does not give its unit. Write a bare number; it holds {}",
                column.observed()
            )
        };
        let number =
            self.unit(name).ok_or_else(unknown).and_then(|unit| units::convert(quantity, unit));
        let number = number
            .map_err(|why| anyhow::anyhow!("cannot compare `{name}` with `{quantity}`: {why}"))?;
        Ok(Atom { value: Literal::Number(number), ..atom.clone() })
    }

    pub(super) fn column_name(&self, variable: &str) -> Option<&str> {
        Some(self.traces.columns()[self.traces.find(variable).ok()?].name())
    }

    pub(super) fn measure(&self, variable: &str) -> Option<&Measure> {
        self.origin.measures.get(self.column_name(variable)?)
    }
}
