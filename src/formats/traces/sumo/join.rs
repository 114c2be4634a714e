//! Joins the files of a run by vehicle, and decides which trips can be trusted with a label.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::super::{Layout, Origin};
use super::output::{Clock, Kind, Output};
use super::roads::{Roads, number_if_given};
use super::schema::{ARRIVAL, DEPART, DURATION, Schema, Scope};
use super::vehicle::{Span, Vehicle};
use crate::formats::Error;
use crate::revision::Aggregate;
use crate::words::{Names, excerpt};

/// Times are written to a hundredth of a second.
const ROUNDING: f64 = 0.011;

/// What became of the vehicles in SUMO's output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Census {
    /// All that any file names.
    pub vehicles: usize,
    /// Those still on the road when the run ended, or removed from it.
    pub unfinished: usize,
    /// Those that a file lacks, or has only in part.
    pub unmatched: usize,
    /// Those that gave no trace.
    pub left_out: usize,
}

/// What the files say of one vehicle.
#[derive(Default)]
pub struct Trip {
    pub id: String,
    pub vehicle: Vehicle,
    pub vehicle_type: Option<u32>,
    /// Tripinfo's values, each with its place in [`Runs::totals`].
    pub totals: Vec<(usize, f64)>,
    in_tripinfo: bool,
    is_finished: bool,
    /// How the files disagree on it.
    mismatch: Option<String>,
    /// The time between records in each file of time steps.
    periods: [f64; 2],
}

impl Trip {
    /// An aggregate over time steps. The sum of a rate is over time, so that the step length does not change it.
    pub fn aggregate(&self, variable: usize, aggregate: Aggregate, is_rate: bool) -> Option<f64> {
        let (value, file) = self.vehicle.aggregate(variable, aggregate)?;
        Some(if is_rate && aggregate == Aggregate::Sum {
            value * self.periods[file]
        } else {
            value
        })
    }

    fn total(&self, variable: usize) -> Option<f64> {
        self.totals.iter().find(|(place, _)| *place == variable).map(|&(_, value)| value)
    }

    fn span(&self) -> Option<Span> {
        self.vehicle.spans.into_iter().flatten().reduce(Span::union)
    }

    /// Decides whether it finished, and whether each of the files of time `steps` has all of it.
    fn settle(&mut self, steps: &[(String, Clock)], tripinfo: Option<&str>) {
        let seen = self.span();
        let end = steps.iter().filter_map(|(_, clock)| clock.latest).fold(f64::MIN, f64::max);
        if let Some(seen) = seen.filter(|_| !self.in_tripinfo) {
            self.is_finished = seen.last < end;
            // Unless it is asked to, SUMO writes no tripinfo for a vehicle that is still on its way.
            self.mismatch =
                tripinfo.filter(|_| self.is_finished).map(|name| format!("missing from {name}"));
            if self.is_finished {
                let period = steps.iter().map(|(_, clock)| clock.period()).fold(f64::MAX, f64::min);
                self.totals
                    .push((DURATION, ((seen.last - seen.first + period) * 1e3).round() / 1e3));
            }
        }
        let scheduled =
            self.total(DEPART).zip(self.total(ARRIVAL)).map(|(first, last)| Span { first, last });
        let Some(whole) = scheduled.or(seen) else {
            return;
        };
        for (file, (name, clock)) in steps.iter().enumerate() {
            self.periods[file] = clock.period();
            let slack = clock.period() + ROUNDING;
            match self.vehicle.spans[file] {
                None => self.mismatch = Some(format!("missing from {name}")),
                Some(span)
                    if span.first - whole.first > slack || whole.last - span.last > slack =>
                {
                    self.mismatch = Some(format!("only in part in {name}"));
                }
                Some(_) => {}
            }
        }
    }
}

/// The trips of all runs so far.
pub struct Runs<'a> {
    pub steps: Schema<'a>,
    pub totals: Schema<'a>,
    pub roads: Roads,
    pub types: Names,
    pub trips: Vec<Trip>,
    kinds: Vec<Kind>,
}

impl<'a> Runs<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            steps: Schema::new(Scope::Step, layout),
            totals: Schema::new(Scope::Trip, layout),
            roads: Roads::default(),
            types: Names::default(),
            trips: Vec::new(),
            kinds: Vec::new(),
        }
    }

    pub fn has_steps(&self) -> bool {
        self.kinds != [Kind::Tripinfo]
    }

    /// Reads a run's files, of which there is at most one of each kind, in the order of their kinds.
    pub fn read(&mut self, mut outputs: Vec<Output>, prefix: &str) -> Result<(), Error> {
        self.kinds = outputs.iter().map(|output| output.kind).collect();
        let mut tripinfo = outputs.pop_if(|output| output.kind == Kind::Tripinfo);
        let mut run = Run { ids: Names::default(), trips: Vec::new(), prefix };
        self.read_steps(&mut outputs, &mut run)?;
        if let Some(output) = &mut tripinfo {
            while output.advance(&mut self.totals)? {
                let added = self.add_totals(output, run.trip(&output.record.id));
                added.map_err(|fault| blame(output, &fault))?;
            }
        }
        let name = |output: &Output| output.path().display().to_string();
        let steps = outputs.iter().map(|output| (name(output), output.clock)).collect_vec();
        let tripinfo = tripinfo.as_ref().map(name);
        run.trips.iter_mut().for_each(|trip| trip.settle(&steps, tripinfo.as_deref()));
        self.totals.variables[DURATION].is_present = true;
        self.trips.append(&mut run.trips);
        Ok(())
    }

    /// Always takes the earliest record that is waiting, so that both files fill the same sections.
    fn read_steps(&mut self, outputs: &mut [Output], run: &mut Run) -> Result<(), Error> {
        let mut waiting: Vec<bool> =
            outputs.iter_mut().map(|output| output.advance(&mut self.steps)).try_collect()?;
        let time = |output: &Output| output.record.time.unwrap_or_default();
        while let Some((file, output)) = (outputs.iter_mut().enumerate())
            .filter(|&(file, _)| waiting[file])
            .min_by(|(_, a), (_, b)| time(a).total_cmp(&time(b)))
        {
            let record = &output.record;
            let (vehicle, vehicle_type) = (
                &mut run.trip(&record.id).vehicle,
                number_if_given(&mut self.types, &record.vehicle_type),
            );
            let stepped = vehicle.step(record, file, vehicle_type, &mut self.roads, &self.steps);
            stepped
                .and_then(|()| label(vehicle, record.label))
                .map_err(|fault| blame(output, &fault))?;
            waiting[file] = output.advance(&mut self.steps)?;
        }
        Ok(())
    }

    fn add_totals(&mut self, output: &Output, trip: &mut Trip) -> Result<(), String> {
        let record = &output.record;
        if std::mem::replace(&mut trip.in_tripinfo, true) {
            return Err("has two trips; keep each run in its own file".into());
        }
        let (depart, arrival) = (record.number(DEPART), record.number(ARRIVAL));
        if let Some(Span { first, last }) = trip.span()
            && (depart.is_some_and(|it| first < it - ROUNDING)
                || arrival.is_some_and(|it| last > it + ROUNDING))
        {
            return Err(format!(
                "is on the road from {first} s to {last} s, outside the times of this trip, so the files come from \
                 different runs; give files that one run wrote"
            ));
        }
        trip.vehicle_type = number_if_given(&mut self.types, &record.vehicle_type);
        trip.is_finished =
            !record.vaporized && (arrival.is_some() || !self.totals.variables[ARRIVAL].is_present);
        // An unfinished trip has a duration and totals too, but they are of the part that was driven.
        let is_final = |place: usize| {
            trip.is_finished || self.totals.variables[place].name.starts_with("depart")
        };
        trip.totals =
            record.numbers.iter().copied().filter(|&(place, _)| is_final(place)).collect();
        label(&mut trip.vehicle, record.label)
    }

    /// Leaves out the trips whose labels would be wrong, and tells `origin` of all that are not whole.
    pub fn sift(&mut self, origin: &mut Origin) -> Result<(), String> {
        let layout = self.steps.layout;
        let is_labelled = layout.objective.is_some()
            || self.trips.iter().any(|trip| trip.vehicle.label.is_some());
        let (keep_partial, has_steps) = (layout.keep_partial || !is_labelled, self.has_steps());
        let needed = self
            .steps
            .variables
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_summarised && it.is_present);
        let needed = needed.collect_vec();

        let mut census = Census { vehicles: self.trips.len(), ..Census::default() };
        let mut groups = BTreeMap::<(String, bool), (usize, Vec<String>)>::new();
        let mut any_matched = false;
        self.trips.retain(|trip| {
            census.unfinished += usize::from(!trip.is_finished);
            census.unmatched += usize::from(trip.mismatch.is_some());
            any_matched |= trip.vehicle.spans.iter().flatten().count()
                + usize::from(trip.in_tripinfo)
                == self.kinds.len();
            let lacking = needed
                .iter()
                .find(|(place, _)| trip.vehicle.aggregate(*place, Aggregate::Max).is_none());
            let flaw = (trip.mismatch.clone())
                .or_else(|| (!trip.is_finished).then(|| "unfinished".into()))
                .or_else(|| {
                    lacking.map(|(_, it)| format!("without any `{}` for the objective", it.name))
                });
            let Some(flaw) = flaw else { return true };
            let is_kept = keep_partial
                && lacking.is_none()
                && !(has_steps && trip.vehicle.sections.is_empty());
            let (count, examples) = groups.entry((flaw, is_kept)).or_default();
            *count += 1;
            examples.extend((*count <= 3).then(|| excerpt(&trip.id)));
            is_kept
        });
        census.left_out = census.vehicles - self.trips.len();

        let finished = match census.vehicles - census.unfinished {
            0 => "none".into(),
            all if all == census.vehicles => "all".into(),
            some => some.to_string(),
        };
        let kinds = self.kinds.iter().map(|kind| kind.name()).join(", ");
        origin.notes.push(format!(
            "SUMO output ({kinds}): {} vehicles, {finished} finished.",
            census.vehicles
        ));
        origin.notes.extend(groups.into_iter().map(|((flaw, is_kept), (count, examples))| {
            let more = if count > examples.len() { ", …" } else { "" };
            let fate = if is_kept { "Kept as far as recorded" } else { "Left out" };
            format!("{fate}: {count} {flaw} ({}{more}).", examples.join(", "))
        }));
        origin.census = Some(census);
        let remedy = match census {
            Census { vehicles: 0, .. } => return Err("there are no vehicles in it".into()),
            Census { unmatched: 1.., .. } if !any_matched => {
                "No vehicle is in every file; give files that one run wrote"
            }
            _ if !self.trips.is_empty() => return Ok(()),
            _ => {
                "No whole trip is left to label. Run SUMO until vehicles arrive, or pass --keep-partial"
            }
        };
        Err(format!("{} {remedy}", origin.notes.join(" ")))
    }
}

/// The vehicles of the run being read.
struct Run<'a> {
    ids: Names,
    trips: Vec<Trip>,
    prefix: &'a str,
}

impl Run<'_> {
    #[inline]
    fn trip(&mut self, id: &str) -> &mut Trip {
        let place = self.ids.number(id) as usize;
        if place == self.trips.len() {
            self.trips.push(Trip { id: format!("{}{id}", self.prefix), ..Trip::default() });
        }
        &mut self.trips[place]
    }
}

fn label(vehicle: &mut Vehicle, label: Option<bool>) -> Result<(), String> {
    match label {
        Some(label) if vehicle.label.replace(label) == Some(!label) => {
            Err("is labelled both positive and negative; a trace has one label".into())
        }
        _ => Ok(()),
    }
}

fn blame(output: &Output, fault: &str) -> Error {
    output.error(format!("vehicle `{}` {fault}", excerpt(&output.record.id)))
}
