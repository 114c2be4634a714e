//! The arguments by which `check` and `revise` name trace files and norms.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::output::progress;
use crate::formats::traces::{Layout, Sections};
use crate::formats::{self, Watcher};
use crate::revision::{Norm, Objective};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading traces")]
pub struct TraceArgs {
    /// The column that says which trace a row belongs to [default: trace]
    #[arg(long, value_name = "COL")]
    id_column: Option<String>,
    /// The column or attribute that holds the labels [default: label]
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
    objective: Option<Objective>,
    /// How SUMO's trips are cut into states: by edge, by time step, or every so many metres [default: edge]
    #[arg(long, value_name = "edge|step|METRES")]
    sections: Option<Sections>,
    /// Label SUMO's trips even if they are unfinished or recorded only in part
    #[arg(long)]
    keep_partial: bool,
}

impl TraceArgs {
    /// How traces are to be read. The `unused` columns may hold anything.
    pub fn layout(&self, unused: &[String]) -> Layout {
        Layout {
            id: self.id_column.clone(),
            label: self.label_column.clone(),
            order: self.order_column.clone(),
            positive: self.positive.clone(),
            text: self.text_columns.clone(),
            unchecked: unused.to_vec(),
            objective: self.objective.clone(),
            sections: self.sections,
            keep_partial: self.keep_partial,
        }
    }
}

/// Shows how far the reading of `paths` has come.
pub fn watch(paths: &[PathBuf]) -> Watcher {
    let bar = progress("bytes", Some(formats::size(paths)).filter(|&size| size > 0));
    Watcher::new(move |bytes| {
        bar.inc(bytes);
        ControlFlow::Continue(())
    })
}

/// The norms of every `--norm`, each of which may hold several.
pub fn parse_norms(texts: &[String]) -> anyhow::Result<Vec<Norm>> {
    let lists = texts.iter().map(|text| Norm::parse_list(text));
    Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
}
