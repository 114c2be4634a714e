//! SUMO's FCD, emission and tripinfo output, joined by vehicle and cut into sections.
//!
//! The files of a run are read side by side in time, so memory holds sections and never time steps.

mod assemble;
mod join;
mod output;
mod roads;
mod schema;
mod vehicle;

use std::str::FromStr;

use itertools::Itertools;

pub use self::join::Census;
use self::join::Runs;
pub(super) use self::output::{HEADER_WORDS, Kind, Output, is_id};
use super::collector::Collector;
use super::units;
use crate::formats::Error;

/// How a trip is cut into states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sections {
    /// One for each edge. A junction belongs to the edge before it.
    #[default]
    Edge,
    /// One for each stretch of this length, measured from the start of the trip's first edge.
    Metres(f64),
    /// One for each time step, numbered by its edge.
    Step,
}

impl FromStr for Sections {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "edge" => Ok(Self::Edge),
            "step" => Ok(Self::Step),
            length => {
                let metres = length.parse().or_else(|_| units::convert(length, "m"));
                let metres = metres.ok().filter(|metres| (1.0..=1e7).contains(metres));
                metres.map(Self::Metres).ok_or_else(|| {
                    "sections are `edge`, `step`, or a length from 1 m up, such as 100".into()
                })
            }
        }
    }
}

/// Reads the output of one run or more. The first file of each kind belongs to the first run, and so on.
pub(super) fn read(outputs: Vec<Output>, into: &mut Collector) -> Result<(), Error> {
    let first = outputs[0].path().to_owned();
    let kinds = outputs.iter().map(|output| output.kind).counts();
    let kinds = kinds.into_iter().sorted().collect_vec();
    let Ok(count) = kinds.iter().map(|&(_, count)| count).all_equal_value() else {
        let files =
            kinds.iter().map(|(kind, count)| format!("{count} {}", kind.name())).join(" and ");
        return Err(Error::in_file(
            &first,
            format!("there are {files} files; give one of each kind for each run"),
        ));
    };
    let mut by_run = (0..count).map(|_| Vec::new()).collect_vec();
    for (place, output) in outputs.into_iter().sorted_by_key(|output| output.kind).enumerate() {
        by_run[place % count].push(output);
    }

    let mut runs = Runs::new(into.layout);
    for outputs in by_run {
        let prefix = (count > 1).then(|| format!("{}:", outputs[0].path().display()));
        runs.read(outputs, &prefix.unwrap_or_default())?;
    }
    let assembled = runs.sift(&mut into.origin).and_then(|()| assemble::traces(runs, into));
    assembled.map_err(|message| Error::in_file(&first, message))
}
