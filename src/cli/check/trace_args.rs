//! The arguments by which `check` and `revise` name trace files and norms.

use std::path::PathBuf;

use crate::formats::traces::{self, Layout};
use crate::revision::{Norm, Objective, Traces};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading traces")]
pub struct TraceArgs {
    /// The column that says which trace a row belongs to [default: trace]
    #[arg(long, value_name = "COL")]
    id_column: Option<String>,
    /// The column of labels [default: label]
    #[arg(long, value_name = "COL")]
    label_column: Option<String>,
    /// The column that orders a trace's states [default: the order of the rows]
    #[arg(long, value_name = "COL")]
    order_column: Option<String>,
    /// The label that is positive; any other is negative [default: positive, 1, true or yes]
    #[arg(long, value_name = "VALUE", conflicts_with = "objective")]
    positive: Option<String>,
    /// Columns of categories whose values look like numbers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    text_columns: Vec<String>,
    /// Label the traces by this, as in "max(CO2) <= 100000 & duration <= 45"
    #[arg(long, value_name = "TEXT")]
    pub objective: Option<Objective>,
}

impl TraceArgs {
    /// Reads and labels traces. The `unused` columns may hold anything.
    pub fn read(&self, paths: &[PathBuf], unused: &[String]) -> anyhow::Result<Traces> {
        let layout = Layout {
            id: self.id_column.clone(),
            label: self.label_column.clone(),
            order: self.order_column.clone(),
            positive: self.positive.clone(),
            text: self.text_columns.clone(),
            unchecked: unused.to_vec(),
        };
        let mut traces = traces::read(paths, &layout)?;
        if let Some(objective) = &self.objective {
            objective.label(&mut traces)?;
        }
        Ok(traces)
    }
}

/// The norms of every `--norm`, each of which may hold several.
pub fn parse_norms(texts: &[String]) -> anyhow::Result<Vec<Norm>> {
    let lists = texts.iter().map(|text| Norm::parse_list(text));
    Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
}

/// What may be a slip in any of `norms`.
pub fn cautions(traces: &Traces, norms: &[Norm]) -> anyhow::Result<Vec<String>> {
    let each = norms
        .iter()
        .map(|norm| traces.cautions(norm))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(itertools::Itertools::unique(each.into_iter().flatten()).collect())
}
