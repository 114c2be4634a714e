//! Traces from users' files: tables, SUMO's output, XES event logs and the `.trace` files of LTL learning.
//!
//! The format is told from a file's content. A [`Dataset`] is the traces with what their format says of them, such
//! as units, and is what `giveway check` and `giveway revise` work on.
//!
//! ```no_run
//! use giveway::formats::traces::{Dataset, Layout};
//!
//! let layout = Layout { objective: Some("max(CO2) <= 100g/s".parse()?), ..Layout::default() };
//! let data = Dataset::read(&["fcd.xml".into(), "emission.xml".into()], &layout)?;
//! println!("{}", data.check(&["(type=truck, speed>=90km/h, never)".parse()?], 10)?);
//! println!("{}", data.revise(&Default::default(), None)?);
//! # anyhow::Ok(())
//! ```

mod cells;
mod checked;
mod collector;
mod columns;
mod dataset;
mod labelling;
mod legend;
mod ltl;
mod revised;
mod source;
mod strays;
mod sumo;
mod units;
mod xes;

use std::path::PathBuf;

pub use checked::{Checked, CheckedNorm, Violation};
pub use columns::write;
pub use dataset::{Dataset, Origin};
pub use labelling::Labelling;
pub use revised::{Revised, Tested};
pub use source::Format;
pub(crate) use source::require_distinct;
pub use sumo::{Census, Sections};

use super::Error;
use crate::revision::{Objective, Traces};

/// How files become labelled traces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The column that says which trace a row belongs to; `trace` by default.
    pub id: Option<String>,
    /// The column or attribute that holds the labels; `label` by default, if there is one.
    pub label: Option<String>,
    /// Orders the states of a trace; by default the file does.
    pub order: Option<String>,
    /// The label that is positive, if it is not `positive`, `1`, `true` or `yes`. Any other is then negative.
    pub positive: Option<String>,
    /// Labels the traces, in place of any labels in the files.
    pub objective: Option<Objective>,
    /// Columns that are categories even where their values look like numbers.
    pub text: Vec<String>,
    /// Columns that are not going to be used, and may hold anything.
    pub unchecked: Vec<String>,
    /// How SUMO's trips are cut into states; by edge by default.
    pub sections: Option<Sections>,
    /// Whether SUMO's trips are labelled even if they are unfinished, or recorded only in part.
    pub keep_partial: bool,
}

/// The traces alone of [`Dataset::read`].
pub fn read(paths: &[PathBuf], layout: &Layout) -> Result<Traces, Error> {
    Dataset::read(paths, layout).map(|data| data.traces)
}
