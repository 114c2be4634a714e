//! The `.trace` files of LTL learners such as Scarlet and Flie.
//!
//! A line is a trace, with `;` between states and `,` between the 0s and 1s of its propositions. Lines of `---` part
//! the positive traces from the negative ones, and those from settings, among which may be the propositions' names.

use std::path::Path;

use itertools::Itertools;

use super::collector::Collector;
use crate::formats::Error;
use crate::formats::text::Sampled;
use crate::revision::Value;
use crate::words::excerpt;

const MAX_PROPOSITIONS: usize = 1_000;
const OPERATORS: [&str; 8] = ["F", "G", "X", "U", "W", "R", "M", "prop"];

/// Whether a file that starts so is one of these.
pub fn recognises(start: &str) -> bool {
    let mut lines = start.split(['\n', '\r']).map(str::trim).filter(|line| !is_skipped(line));
    let is_trace = |line: &str| {
        let states = line.split_once("::").map_or(line, |(states, _)| states);
        states.split([';', ',']).all(|value| matches!(value.trim(), "0" | "1" | ""))
            && states.contains(['0', '1'])
    };
    lines.find(|line| *line != "---").is_some_and(is_trace)
}

fn is_skipped(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') || line.starts_with("```")
}

/// The names come last in the file, so its traces are held until then.
#[derive(Default)]
struct Sample {
    /// Each trace's label and number of states.
    traces: Vec<(bool, usize)>,
    values: Vec<bool>,
    propositions: usize,
    names: Option<Vec<String>>,
}

pub fn read(path: &Path, file: Sampled, into: &mut Collector) -> Result<(), Error> {
    let (mut sample, mut part) = (Sample::default(), 0_u64);
    file.for_each_line(path, 1, |line, _| {
        match line {
            "---" => part += 1,
            line if is_skipped(line) => {}
            line if part < 2 => sample.add_trace(line, part == 0)?,
            line => sample.add_setting(line),
        }
        Ok(())
    })?;
    if part == 0 {
        let remedy = "a .trace file has `---` after its positive traces, and a table has a header; this has neither";
        return Err(Error::in_file(path, remedy));
    }
    sample.collect(into).map_err(|message| Error::in_file(path, message))
}

impl Sample {
    fn add_trace(&mut self, line: &str, positive: bool) -> Result<(), String> {
        let (states, lasso) =
            line.split_once("::").map_or((line, None), |(states, at)| (states, Some(at)));
        let start = self.values.len();
        for state in states.trim_end().trim_end_matches(';').split(';') {
            let before = self.values.len();
            for value in state.split(',') {
                self.values.push(match value.trim() {
                    "0" => false,
                    "1" => true,
                    other => {
                        return Err(format!(
                            "`{}` is not 0 or 1, as a proposition must be",
                            excerpt(other)
                        ));
                    }
                });
            }
            let count = self.values.len() - before;
            if count > MAX_PROPOSITIONS {
                return Err(format!(
                    "more than {MAX_PROPOSITIONS} propositions, the most that are read"
                ));
            } else if before == 0 {
                self.propositions = count;
            } else if count != self.propositions {
                let first = self.propositions;
                return Err(format!(
                    "a state has {count} values and the first had {first}; give each the same number"
                ));
            }
        }
        let length = |values: &[bool]| (values.len() - start) / self.propositions;
        if let Some(at) = lasso {
            let states = length(&self.values);
            let at = at.trim().parse().ok().filter(|&at: &usize| at < states);
            let at = at.ok_or_else(|| {
                format!("`::` must be followed by a state's number, from 0 to {}", states - 1)
            })?;
            // A monitor is in the same state after every turn of a loop, so a third turn shows nothing new.
            self.values.extend_from_within(start + at * self.propositions..);
        }
        self.traces.push((positive, length(&self.values)));
        Ok(())
    }

    /// Takes the names from a line that lists one for each proposition, and not the operators.
    fn add_setting(&mut self, line: &str) {
        let names = line.split(',').map(str::trim).collect_vec();
        let is_name = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
        };
        if names.len() == self.propositions
            && names.iter().all(is_name)
            && names.iter().all_unique()
            && !names.iter().all(|name| OPERATORS.contains(name))
        {
            self.names = Some(names.into_iter().map(str::to_owned).collect());
        }
    }

    fn collect(self, into: &mut Collector) -> Result<(), String> {
        let numbered = || (0..self.propositions).map(|number| format!("x{number}")).collect();
        let names: Vec<String> = self.names.unwrap_or_else(numbered);
        let places = names.iter().map(|name| into.column(name)).collect_vec();
        let mut states = self.values.chunks(self.propositions.max(1));
        for (number, (positive, length)) in (1_u64..).zip(self.traces) {
            let trace = into.trace(&number.to_string());
            for state in states.by_ref().take(length) {
                let cells =
                    places.iter().zip(state).map(|(&place, &value)| (place, Value::Flag(value)));
                into.push(trace, places.len(), cells)?;
            }
            into.label(trace, Some(positive))?;
        }
        Ok(())
    }
}
