//! Every slider at both ends, and every choice, in every scene.

use giveway::param::{Kind, Param};
use giveway::scene::Scene;
use rayon::prelude::*;

use crate::every_scene;

const TICKS: u64 = 300;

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

#[test]
fn no_extreme_setting_gives_a_panic_or_a_number_that_is_none() {
    let all: Vec<_> = every_scene().iter().flat_map(variations).collect();
    assert!(all.len() > 100);
    all.into_par_iter().for_each(|(name, mut scene)| {
        // Proofs are tested with the junction, and would take most of the time here.
        if !name.contains("verdict") && scene.settings.param("verdict").is_ok() {
            scene.set("verdict=false").unwrap();
        }
        let mut simulation = match scene.start() {
            Ok(simulation) => simulation,
            // Two settings may contradict each other, which must then be said of one of them.
            Err(error) => return assert!(format!("{error:#}").contains('`'), "{name}: {error:#}"),
        };
        simulation.run_to(TICKS);
        assert!(simulation.measure().all(|value| !value.is_infinite()), "{name}");
        let summary = simulation.report().summary;
        assert!(
            !summary.split(|c: char| !c.is_alphabetic()).any(|word| ["NaN", "inf"].contains(&word)),
            "{name}: {summary}"
        );
    });
}
