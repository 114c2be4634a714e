//! The few lines of a sweep's summary that the terminal shows.

use itertools::{Itertools, chain};

use super::Plan;
use super::plots::shown;
use super::summary::{Group, Summary, Tally};
use crate::experiment::report::{NO_VALUE, rounded};

const ROWS: usize = 24;
const WIDTH: usize = 100;

/// The means of the first settings, in as many columns as fit.
pub(super) fn table(plan: &Plan, summary: &Summary) -> String {
    let tallies = &summary.means[..summary.means.len().min(ROWS)];
    let column = |name: &str, cell: &dyn Fn(&Tally) -> String| {
        chain!([name.to_owned()], tallies.iter().map(cell)).collect_vec()
    };
    let mut columns = Vec::new();
    for (factor, key) in plan.keys().enumerate() {
        let value = |tally: &Tally| {
            plan.values(tally.setting)
                .nth(factor)
                .map_or(NO_VALUE, shown)
                .split_whitespace()
                .join(" ")
        };
        columns.push(column(key, &|tally| value(tally).chars().take(40).collect()));
    }
    let group = match summary.unconverged {
        None => Group::All,
        Some(count) if count == plan.runs() => Group::Unconverged,
        Some(_) => Group::Converged,
    };
    if group != Group::All {
        columns.push(column("converged", &|tally| {
            format!("{}/{}", tally.count(Group::Converged), plan.seeds)
        }));
    }
    let always = columns.len() + 1;
    for place in summary.measures_in(tallies, group) {
        columns.push(column(&summary.measures[place].name, &|tally| {
            let values = tally.get(place, group);
            match values
                .interval()
                .filter(|(low, high)| low < high && !summary.measures[place].is_share())
            {
                Some((low, high)) => {
                    format!("{} ±{}", rounded(values.mean()), rounded((high - low) / 2.0))
                }
                None => rounded(values.mean()),
            }
        }));
    }

    let mut lines = vec![String::new(); tallies.len() + 1];
    let mut hidden = 0;
    for (place, cells) in columns.iter().enumerate() {
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0) + 2;
        if place >= always && lines[0].chars().count() + width > WIDTH {
            hidden = columns.len() - place;
            break;
        }
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &format!("{cell:>width$}");
        }
    }
    let more = [(plan.settings() - tallies.len(), "settings"), (hidden, "measures")];
    for (count, what) in more.into_iter().filter(|(count, _)| *count > 0) {
        lines.push(format!("  {what} left out here: {count}"));
    }
    format!("Means over {} runs, ± their 95% intervals:\n{}", group.name(), lines.join("\n"))
}
