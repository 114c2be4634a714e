//! What is said beside a result: units, thresholds in familiar terms, and cautions.

use std::fmt;

use itertools::Itertools;

use super::dataset::Extreme;
use super::{Dataset, Format};
use crate::formats::table::same_name;
use crate::revision::{Atom, Literal, Norm, Op, Value, sorts_by_time};
use crate::words::excerpt;

/// Names of columns that should only ever rise along a trace.
const CLOCKS: [&str; 7] = ["t", "time", "timestamp", "time:timestamp", "step", "tick", "frame"];

/// Sentences that go with a result. As text, they are a paragraph of their own.
#[derive(Clone, Debug)]
pub(super) struct Legend(pub Vec<String>);

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_slice() {
            [] => Ok(()),
            lines => writeln!(f, "\n{}", lines.join("\n")),
        }
    }
}

impl Dataset {
    /// Each variable's name, and in words the values that it takes.
    pub fn variables(&self) -> impl Iterator<Item = [String; 2]> {
        self.traces.columns().iter().map(|column| {
            let measure = self.origin.measures.get(column.name());
            let unit = measure.and_then(|measure| Some(format!(" {}", measure.unit.as_ref()?)));
            let remark = match measure.and_then(|measure| measure.extreme) {
                Some(Extreme::Highest) => "; the highest in each section",
                Some(Extreme::Lowest) => "; the lowest in each section",
                None if column.is_constant() => "; one value a trace",
                None => "",
            };
            let values = column.observed();
            [excerpt(column.name()), format!("{values}{}{remark}", unit.unwrap_or_default())]
        })
    }

    /// Sentences on what may be a slip in `norms`.
    pub(super) fn cautions(&self, norms: &[Norm]) -> anyhow::Result<Vec<String>> {
        let each: Vec<_> = norms.iter().map(|norm| self.traces.cautions(norm)).try_collect()?;
        let against_the_grain = norms.iter().flat_map(Norm::atoms).filter_map(|atom| {
            let which = match (self.measure(&atom.variable)?.extreme?, atom.op.direction()) {
                (Extreme::Highest, Op::AtLeast) | (Extreme::Lowest, Op::AtMost) => return None,
                (Extreme::Highest, _) => "highest",
                (Extreme::Lowest, _) => "lowest",
            };
            Some(format!("`{atom}` is about the {which} value in a section. To test every moment, pass --sections step."))
        });
        Ok(each.into_iter().flatten().chain(against_the_grain).unique().collect())
    }

    /// How the files were read, and what the numbers in `norms` and in the objective stand for.
    pub(super) fn legend<'a>(&self, norms: impl Iterator<Item = &'a Norm>) -> Legend {
        let atoms = norms.flat_map(Norm::atoms).collect_vec();
        let usual = ["speed", "gap"].into_iter().filter(|_| self.origin.format == Format::Sumo);
        let names = usual
            .chain(atoms.iter().map(|atom| &*atom.variable))
            .chain(self.compared.iter().map(String::as_str));
        let units = names.filter_map(|name| {
            Some(format!("{} in {}", self.column_name(name)?, self.unit(name)?))
        });
        // A table's units are in its columns' names.
        let units = units.filter(|_| self.origin.format != Format::Table).unique().join(", ");
        let readings = atoms.iter().filter_map(|atom| self.reading(atom)).unique().join("; ");
        let lists = [("Units", units), ("Thresholds", readings)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty());
        Legend(
            self.origin
                .notes
                .iter()
                .cloned()
                .chain(lists.map(|(title, list)| format!("{title}: {list}.")))
                .collect(),
        )
    }

    /// An atom's threshold as a driver would know it.
    fn reading(&self, atom: &Atom) -> Option<String> {
        let &Literal::Number(number) = &atom.value else {
            return None;
        };
        if self.unit(&atom.variable) == Some("m/s") {
            return Some(format!("{number} m/s is {:.1} km/h", number * 3.6));
        }
        let is_section =
            self.column_name(&atom.variable) == Some("section") && number.fract() == 0.0;
        let edges = self.origin.edges.get(&(number as u32)).filter(|_| is_section)?;
        let more = if edges.len() > 3 { " and others" } else { "" };
        Some(format!("section {number} is edge {}{more}", edges.iter().take(3).join(", ")))
    }

    /// A caution, if a column that is named as a time runs backwards.
    pub(super) fn disorder(&self) -> Option<String> {
        let traces = &self.traces;
        let column = traces.columns().iter().find(|column| {
            let name = column.name().split(['[', '(']).next().unwrap_or_default();
            CLOCKS.iter().any(|clock| same_name(name, clock))
        })?;
        let goes_back =
            |(before, after): (usize, usize)| match (column.value(before), column.value(after)) {
                (Value::Number(before), Value::Number(after)) => after < before,

                (Value::Text(before), Value::Text(after)) => {
                    sorts_by_time(before) && after < before
                }
                _ => false,
            };
        let trace =
            (0..traces.len()).find(|&trace| traces.states(trace).tuple_windows().any(goes_back))?;
        let (name, id) = (column.name(), excerpt(traces.id(trace)));
        Some(format!(
            "Caution: `{name}` goes backwards in trace `{id}`. States are taken in the file's order; to take them in \
             the order of `{name}`, name it with --order-column."
        ))
    }
}
