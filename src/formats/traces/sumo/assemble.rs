//! Turns joined trips into traces, and says what their variables mean.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::super::collector::Collector;
use super::super::dataset::Measure;
use super::Sections;
use super::join::{Runs, Trip};
use super::schema::{SPEED, Variable};
use super::vehicle::Section;
use crate::revision::{Aggregate, Criterion, Objective, Value};

/// What norms speak of unless told otherwise: who and where, what a driver chooses, and until where. Emissions and
/// times are what objectives are made of, and "do not emit" is no norm to drive by.
const VOCABULARY: [&[&str]; 3] = [&["section>=", "type"], &["speed>=", "gap<="], &["section>="]];

/// A constant of each trace that holds an aggregate over time steps, named as it is written: `mean(speed)`.
struct Summarised {
    place: usize,
    variable: usize,
    aggregate: Aggregate,
    is_rate: bool,
}

pub fn traces(mut runs: Runs, into: &mut Collector) -> Result<(), String> {
    let cut = into.layout.sections.unwrap_or_default();
    let is_by_distance = matches!(cut, Sections::Metres(_));
    match cut {
        _ if !runs.has_steps() => {}
        Sections::Edge if runs.roads.edges.is_empty() => {
            return Err("it has no `lane` or `edge` to cut trips by; cut them by distance, as in --sections 100".into());
        }
        Sections::Metres(_) if !runs.steps.variables[SPEED].is_present => {
            return Err("it has no `speed` to measure distance by; have SUMO write it, or pass --sections edge".into());
        }
        _ => {}
    }
    let order = runs.roads.in_travel_order().filter(|_| !is_by_distance);
    into.origin.vocabulary = Some(VOCABULARY);
    into.origin.notes.push(sections_in_words(&runs, cut, order.is_some()));

    let section = runs.has_steps().then(|| into.column("section"));
    let vehicle_type = (!runs.types.is_empty()).then(|| into.column("type"));
    let of_steps =
        runs.steps.variables.iter().map(|it| column(it, cut != Sections::Step, into)).collect_vec();
    let edge = (!runs.roads.edges.is_empty()).then(|| into.reserved_column("edge"));
    let time = runs.has_steps().then(|| into.reserved_column("time"));
    if time.is_some() {
        into.describe("time", Measure::in_unit("s"));
    }
    let is_taken =
        |name: &str| runs.steps.variables.iter().any(|it| it.is_present && it.name == name);
    let of_trips = runs.totals.variables.iter();
    let of_trips = of_trips
        .map(|it| (!is_taken(&it.name)).then(|| column(it, false, into)).flatten())
        .collect_vec();
    let summarised = summarise(&runs.steps.variables, into);

    let mut places = BTreeMap::new();
    for trip in std::mem::take(&mut runs.trips) {
        let trace = into.trace(&trip.id);
        into.label(trace, trip.vehicle.label)?;
        let constants = constants(&trip, &of_trips, &summarised);
        let type_name = |number: Option<u32>| {
            number.or(trip.vehicle_type).map(|it| Value::Text(runs.types.name(it)))
        };
        if trip.vehicle.sections.is_empty() {
            into.push(
                trace,
                1 + constants.len(),
                constants.iter().copied().chain(vehicle_type.zip(type_name(None))),
            )?;
        }
        for (state, number) in
            trip.vehicle.sections.iter().zip(numbers(&trip.vehicle.sections, cut, order.as_deref()))
        {
            if let Some(edge) = state.edge.filter(|_| order.is_some()) {
                places.insert(edge, number);
            }
            let own = [
                section.zip(Some(Value::Number(number.into()))),
                vehicle_type.zip(type_name(state.vehicle_type)),
                edge.zip(state.edge.map(|edge| Value::Text(runs.roads.edges.name(edge)))),
                time.zip(Some(Value::Number(state.time))),
            ];
            let values = of_steps
                .iter()
                .zip(&state.values)
                .map(|(place, &value)| place.zip(Some(Value::Number(value))));
            let cells = own.into_iter().chain(values).flatten().chain(constants.iter().copied());
            into.push(trace, own.len() + state.values.len(), cells)?;
        }
    }
    for (edge, number) in places {
        into.origin.edges.entry(number).or_default().push(runs.roads.edges.name(edge).into());
    }
    Ok(())
}

fn sections_in_words(runs: &Runs, cut: Sections, is_in_order: bool) -> String {
    let numbered = if is_in_order {
        "numbered in travel order"
    } else {
        "counted along each trip, since routes go round in circles"
    };
    let kept = "with the highest speed and the smallest gap";
    match cut {
        _ if !runs.has_steps() => {
            "Each trip is one state. For speeds by section, add the run's --fcd-output.".into()
        }
        Sections::Edge if runs.roads.turns.is_empty() => {
            format!(
                "Each trip stays on one edge, so it is one section, {kept}. To cut it finer, pass --sections 100."
            )
        }
        Sections::Edge => format!("Sections are edges, {numbered}, {kept}."),
        Sections::Metres(length) => format!("Sections are {length} m of each trip, {kept}."),
        Sections::Step => format!("Each time step is a state. Sections are edges, {numbered}."),
    }
}

/// The place of a variable that a file has had.
fn column(variable: &Variable, is_extreme: bool, into: &mut Collector) -> Option<usize> {
    let Variable { name, unit, extreme, .. } = variable;
    variable.is_present.then(|| {
        into.describe(
            name,
            Measure { unit: unit.map(str::to_owned), extreme: is_extreme.then_some(*extreme) },
        );
        match name.as_str() {
            "speed" | "gap" => into.column(name),
            _ => into.reserved_column(name),
        }
    })
}

/// Gives each of the objective's aggregates a column, and makes the objective speak of those. A mean of the highest
/// speed in each section would not be the mean speed.
fn summarise(variables: &[Variable], into: &mut Collector) -> Vec<Summarised> {
    let mut summarised = Vec::new();
    let Some(objective) = &into.layout.objective else {
        return summarised;
    };
    let Ok(formula) = objective.0.try_map(|criterion| {
        let named =
            |it: &Variable| it.is_present && it.name.eq_ignore_ascii_case(&criterion.atom.variable);
        let mut criterion: Criterion = criterion.clone();
        if let Some(variable) = variables.iter().position(named)
            && let Some(aggregate) = criterion.aggregate.take()
        {
            let Variable { name, unit, .. } = &variables[variable];
            let name = format!("{aggregate}({name})");
            let is_rate = unit.is_some_and(|unit| unit.contains("/s") && unit != "m/s2");
            if let Some(unit) = unit {
                let over_time = is_rate && aggregate == Aggregate::Sum;
                into.describe(
                    &name,
                    Measure::in_unit(&if over_time {
                        unit.replace("/s", "")
                    } else {
                        (*unit).into()
                    }),
                );
            }
            summarised.push(Summarised {
                place: into.reserved_column(&name),
                variable,
                aggregate,
                is_rate,
            });
            criterion.atom.variable = name;
        }
        Ok::<_, std::convert::Infallible>(criterion)
    });
    into.objective = Some(Objective(formula));
    summarised
}

fn constants(
    trip: &Trip,
    of_trips: &[Option<usize>],
    summarised: &[Summarised],
) -> Vec<(usize, Value<'static>)> {
    let totals = trip.totals.iter().map(|&(variable, value)| of_trips[variable].zip(Some(value)));
    let aggregates = summarised
        .iter()
        .map(|it| Some((it.place, trip.aggregate(it.variable, it.aggregate, it.is_rate)?)));
    totals.chain(aggregates).flatten().map(|(place, value)| (place, Value::Number(value))).collect()
}

/// The value of `section` in each of a trip's states.
fn numbers(
    sections: &[Section],
    cut: Sections,
    order: Option<&[u32]>,
) -> impl Iterator<Item = u32> {
    let (mut count, mut latest) = (1, sections.iter().find_map(|section| section.edge));
    sections.iter().map(move |section| {
        if section.edge.is_some() && section.edge != latest {
            (count, latest) = (count + 1, section.edge);
        }
        match (cut, order.zip(latest)) {
            (Sections::Metres(_), _) => section.stretch,
            (_, Some((order, edge))) => order[edge as usize],
            (_, None) => count,
        }
    })
}
