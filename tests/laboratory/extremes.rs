//! Every slider at both ends, and every choice, in every scene.

use giveway::param::{Kind, Param};
use giveway::scene::Scene;
use giveway::sim::Simulation;
use itertools::Itertools;
use rayon::prelude::*;

use crate::every_scene;

const TICKS: u64 = 300;

/// The only extremes that a scene may refuse, as its other settings contradict them, and what it says.
const CONTRADICTIONS: [(&str, &str); 4] = [
    ("length=100", "`sections` makes sections that a car can skip"),
    ("sections=100", "`sections` makes sections that a car can skip"),
    ("t-junction, columns=100", "`entry_shares` has 3 shares"),
    ("t-junction, rows=100", "the lane ends"),
];

fn extremes(param: &Param) -> Vec<String> {
    match &param.kind {
        Kind::Flag => vec!["true".to_owned(), "false".to_owned()],
        Kind::Whole { min, max } => vec![min.to_string(), max.to_string()],
        Kind::Number { min, max } => vec![min.to_string(), max.to_string()],
        Kind::Choice(names) => names.iter().map(ToString::to_string).collect(),
        Kind::Text | Kind::Data => Vec::new(),
    }
}

fn variations(scene: &Scene) -> Vec<(String, Scene)> {
    let mut variations = Vec::new();
    for (param, _) in scene.settings.iter() {
        for value in extremes(param) {
            let (mut from_start, assignment) = (scene.clone(), format!("{}={value}", param.key));
            if let Some((key, choice)) = param.only_with {
                from_start.set(&format!("{key}={choice}")).unwrap();
            }
            if param.live {
                let mut midway = from_start.clone();
                midway.plan_edit(TICKS / 3, &assignment).unwrap();
                variations.push((format!("{}, {assignment} midway", scene.name), midway));
            }
            from_start.set(&assignment).unwrap();
            variations.push((format!("{}, {assignment}", scene.name), from_start));
        }
    }
    variations
}

/// Runs on, and checks every metric at every tick. NaN means that one has no value yet, so it may
/// not come after a value, except at an edit, from which the highway counts afresh.
fn assert_metrics_stay_numbers(simulation: &mut Simulation, name: &str) {
    let metrics = simulation.model().metrics();
    let mut had_value = vec![false; metrics.len()];
    while simulation.tick() < TICKS {
        simulation.step();
        if simulation.edits().iter().any(|edit| edit.tick == simulation.tick()) {
            had_value.fill(false);
        }
        for (metric, value, had_value) in
            itertools::izip!(metrics, simulation.measure(), &mut had_value)
        {
            let is_sound = value.is_finite() || value.is_nan() && !*had_value;
            assert!(is_sound, "{name}: `{}` is {value} at tick {}", metric.key, simulation.tick());
            *had_value = value.is_finite();
        }
    }
    assert!(had_value.contains(&true), "{name}: no metric has a value");
}

#[test]
fn no_extreme_setting_gives_a_panic_an_infinity_or_a_nan_in_place_of_a_value() {
    let all: Vec<_> = every_scene().iter().flat_map(variations).collect();
    assert!(all.len() > 100);
    let refusals = all.into_par_iter().filter_map(|(name, mut scene)| {
        // Proofs are tested with the junction, and would take most of the time here.
        if !name.contains("verdict") && scene.settings.param("verdict").is_ok() {
            scene.set("verdict=false").unwrap();
        }
        let mut simulation = match scene.start() {
            Ok(simulation) => simulation,
            Err(error) => return Some((name, format!("{error:#}"))),
        };
        assert_metrics_stay_numbers(&mut simulation, &name);
        let summary = simulation.report().summary;
        assert!(
            !summary.split(|c: char| !c.is_alphabetic()).any(|word| ["NaN", "inf"].contains(&word)),
            "{name}: {summary}"
        );
        None
    });
    let mut refusals: Vec<_> = refusals.collect();
    refusals.retain(|(name, error)| {
        !CONTRADICTIONS
            .iter()
            .any(|(extreme, says)| name.ends_with(extreme) && error.contains(says))
    });
    assert!(
        refusals.is_empty(),
        "{}",
        refusals.iter().map(|(name, error)| format!("{name}: {error}")).join("\n")
    );
}
