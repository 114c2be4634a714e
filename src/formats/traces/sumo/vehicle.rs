//! One vehicle's time steps, folded into sections as they come.

use super::super::dataset::Extreme;
use super::Sections;
use super::output::Record;
use super::roads::{Roads, number_if_given};
use super::schema::{SPEED, Schema};
use crate::revision::{Aggregate, Summary};

/// Two files of one run agree on a speed to within this many m/s, whatever their precision.
const SAME_SPEED: f64 = 0.11;

/// The times of a first and a last record.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: f64,
    pub last: f64,
}

impl Span {
    pub fn at(time: f64) -> Self {
        Self { first: time, last: time }
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

pub struct Section {
    /// Which stretch it is, when trips are cut by distance.
    pub stretch: u32,
    pub edge: Option<u32>,
    pub vehicle_type: Option<u32>,
    /// When the vehicle was first seen in it.
    pub time: f64,
    /// By their place in the [`Schema`]; NaN where unknown.
    pub values: Vec<f64>,
}

/// One variable over all of a vehicle's steps.
struct Series {
    variable: usize,
    summary: Summary,
    latest: f64,
    /// The file that it is taken from, where two have it.
    file: usize,
}

/// Where a vehicle was at its latest step.
#[derive(Clone, Copy)]
struct Fix {
    time: f64,
    speed: Option<f64>,
    /// The edge or the junction, and the position on it.
    way: Option<u32>,
    position: Option<f64>,
    travelled: f64,
}

#[derive(Default)]
pub struct Vehicle {
    pub sections: Vec<Section>,
    /// In each of the run's files of time steps.
    pub spans: [Option<Span>; 2],
    pub label: Option<bool>,
    fix: Option<Fix>,
    series: Vec<Series>,
}

impl Vehicle {
    /// Takes in a time step from the run's `file`th file.
    pub fn step(
        &mut self,
        record: &Record,
        file: usize,
        vehicle_type: Option<u32>,
        roads: &mut Roads,
        schema: &Schema,
    ) -> Result<(), String> {
        let way = number_if_given(&mut roads.edges, &record.edge);
        let Fix { time, travelled, .. } = self.move_to(record, way)?;
        let span = &mut self.spans[file];
        *span = Some(span.map_or(Span::at(time), |span| span.union(Span::at(time))));

        let before = self.sections.last().and_then(|section| section.edge);
        let edge = way.filter(|_| !record.edge.starts_with(':')).or(before);
        let turn = before.zip(edge).filter(|(from, to)| from != to);
        let cut = schema.layout.sections.unwrap_or_default();
        let stretch = match cut {
            Sections::Metres(length) => ((travelled / length) as u32).saturating_add(1),
            Sections::Edge | Sections::Step => {
                roads.turns.extend(turn);
                0
            }
        };
        let is_over = |section: &Section| match cut {
            Sections::Edge => turn.is_some(),
            Sections::Metres(_) => section.stretch != stretch,
            Sections::Step => section.time != time,
        };
        if self.sections.last().is_none_or(is_over) {
            self.sections.push(Section { stretch, edge, vehicle_type, time, values: Vec::new() });
        }
        let section = self.sections.last_mut().expect("one was just added if there was none");
        section.edge = section.edge.or(edge);
        section.vehicle_type = section.vehicle_type.or(vehicle_type);
        if section.values.len() < schema.variables.len() {
            section.values.reserve_exact(schema.variables.len() - section.values.len());
            section.values.resize(schema.variables.len(), f64::NAN);
        }
        for &(place, number) in &record.numbers {
            let (kept, variable) = (&mut section.values[place], &schema.variables[place]);
            *kept = match variable.extreme {
                Extreme::Highest => kept.max(number),
                Extreme::Lowest => kept.min(number),
            };
            if variable.is_summarised {
                summarise(&mut self.series, place, file, time, number);
            }
        }
        Ok(())
    }

    fn move_to(&mut self, record: &Record, way: Option<u32>) -> Result<Fix, String> {
        let time = record.time.unwrap_or_default();
        let (speed, position) = (record.number(SPEED), record.position);
        let travelled = match self.fix {
            None => position.unwrap_or_default(),
            Some(fix) if time < fix.time => {
                return Err(format!(
                    "goes back in time, from {} s to {time} s; sort the rows by time, and keep each run in its own file",
                    fix.time
                ));
            }
            Some(fix) if time == fix.time => {
                return match fix.speed.zip(speed).filter(|(a, b)| (a - b).abs() > SAME_SPEED) {
                    Some((a, b)) => Err(format!(
                        "has two speeds at {time} s, {a} and {b} m/s, so the records come from different runs; give files that one run wrote"
                    )),
                    None => Ok(fix),
                };
            }
            // `pos` starts again on each edge. Between two, SUMO moves a vehicle by its new speed.
            Some(fix) => match fix
                .position
                .zip(position)
                .filter(|(from, to)| way.is_some() && way == fix.way && from <= to)
            {
                Some((from, to)) => fix.travelled + to - from,
                None => fix.travelled + speed.unwrap_or_default() * (time - fix.time),
            },
        };
        Ok(*self.fix.insert(Fix { time, speed, way, position, travelled }))
    }

    /// An aggregate of a summarised variable, with the file that it came from.
    pub fn aggregate(&self, variable: usize, aggregate: Aggregate) -> Option<(f64, usize)> {
        let series = self.series.iter().find(|series| series.variable == variable)?;
        Some((series.summary.get(aggregate), series.file))
    }
}

fn summarise(all: &mut Vec<Series>, variable: usize, file: usize, time: f64, number: f64) {
    let place = all.iter().position(|series| series.variable == variable).unwrap_or_else(|| {
        all.push(Series { variable, summary: Summary::default(), latest: f64::NEG_INFINITY, file });
        all.len() - 1
    });
    let series = &mut all[place];
    if series.file == file && series.latest < time {
        series.latest = time;
        series.summary.add(number);
    }
}
