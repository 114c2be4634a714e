//! Rounds of revision: steering, norms held by hand, and what is announced.

use giveway::Catalog;
use giveway::revision::Norm;
use giveway::sim::{EventKind, Simulation};
use giveway::worlds::highway::{Goal, Law, Logbook, Rounds, Vehicle};
use itertools::Itertools;
use serde_json::Value;

use crate::common::{Folder, norm, scene};
use crate::start;

const JAM: &str = "(km>=2 & type=truck, speed>=54, km>=10)";

/// The finished rounds, as `run --json` prints them.
fn rounds(simulation: &Simulation) -> Vec<Value> {
    simulation.report().fields["by_round"].as_array().unwrap().clone()
}

fn shares(simulation: &Simulation) -> Vec<f64> {
    rounds(simulation).iter().map(|round| round["positive_share"].as_f64().unwrap()).collect()
}

fn in_force(simulation: &Simulation) -> &[Norm] {
    simulation.world().resource::<Law>().norms()
}

#[test]
fn from_a_jam_steer_reaches_the_objective_and_the_most_accurate_norm_does_not() {
    let last_share = |reviser| {
        let mut simulation = start(&[reviser, &format!("norms={JAM}")]);
        simulation.run();
        assert!(shares(&simulation)[0] < 0.1);
        shares(&simulation)[1]
    };
    assert!(last_share("reviser=steer") >= 0.95);
    assert!(last_share("reviser=exact") < 0.8);
}

#[test]
fn steer_finds_a_limit_below_every_speed_that_it_has_seen() {
    // Over sections this long, every vehicle reaches a truck's top speed in each.
    let mut simulation = start(&[
        "length=3000",
        "sections=3",
        "objective=max(co2) <= 100",
        "vehicles=200",
        "rehearsal_vehicles=200",
    ]);
    simulation.run();
    assert!(shares(&simulation)[1] >= 0.9, "{:?}", shares(&simulation));
}

#[test]
fn steer_does_not_meet_the_objective_by_keeping_vehicles_off_the_road() {
    let run = |settings: &[&str]| {
        let mut simulation = start(&[&["objective=type = car"], settings].concat());
        simulation.run();
        (shares(&simulation)[1], simulation.report().fields["kept_out"].as_u64().unwrap())
    };
    let (share, kept_out) = run(&["reviser=none", "norms=(type=truck, dist<=100, km>=2)"]);
    assert!(share > 0.65 && kept_out > 100, "{share} {kept_out}");
    assert_eq!(run(&[]).1, 0);
}

#[test]
fn steer_follows_each_change_of_objective_and_lifts_a_norm_that_only_harms() {
    let mut simulation = Catalog::built_in().scene("highway-goals").unwrap().start().unwrap();
    simulation.run();
    let shares = shares(&simulation);
    assert_eq!(shares.len(), 6);
    let norms = &rounds(&simulation)[3]["norms"];
    assert_eq!(norms.as_array().unwrap().len(), 1, "one limit is not said twice");
    assert!(shares.chunks(2).all(|pair| pair[1] > pair[0] + 0.2), "{shares:?}");
    assert_eq!(in_force(&simulation), []);
}

#[test]
fn ddnr_gains_accuracy_with_norms_that_say_each_thing_once() {
    let mut simulation = Catalog::built_in().scene("highway-revisers").unwrap().start().unwrap();
    simulation.run();
    let rounds = simulation.world().resource::<Rounds>().finished();
    for round in rounds {
        assert_eq!(round.norms[0].prohibition.atoms().count(), 1, "{}", round.norms[0]);
    }
    let scores = rounds.iter().flat_map(|round| &round.revision).map(|it| it.scores).collect_vec();
    assert!(rounds.len() > 1 && scores.len() == rounds.len() - 1, "one between each two rounds");
    assert!(scores.iter().all(|[before, after]| after > before), "{scores:?}");
}

#[test]
fn no_reviser_touches_a_pinned_norm_until_it_is_released() {
    for reviser in ["reviser=steer", "reviser=ddnr", "reviser=exact"] {
        let mut simulation =
            start(&[reviser, "vehicles=100", "rehearsal_vehicles=100", &format!("pinned={JAM}")]);
        simulation.run();
        assert!(in_force(&simulation).contains(&norm(JAM)), "{reviser}");
        simulation.edit("pinned", "").unwrap();
        assert!(in_force(&simulation).contains(&norm(JAM)), "{reviser}");
        simulation.run();
        assert!(!in_force(&simulation).contains(&norm(JAM)), "{reviser}");
    }
}

#[test]
fn a_norm_that_is_switched_off_stays_out_of_force_until_it_is_switched_on() {
    let mut simulation = start(&["reviser=exact"]);
    simulation.run();
    let found = in_force(&simulation)[0].clone();
    simulation.edit("off", &found.to_string()).unwrap();
    assert_eq!(in_force(&simulation), []);
    simulation.edit("off", "").unwrap();
    assert_eq!(in_force(&simulation), std::slice::from_ref(&found));

    let mut again = start(&["reviser=exact", &format!("off={found}")]);
    again.run();
    assert_eq!(in_force(&again), []);
}

#[test]
fn with_every_place_pinned_a_reviser_adds_nothing() {
    let eight = (0..8).map(|step| format!("(always, speed>={}, never)", 150 + step)).collect_vec();
    for (count, reviser) in [(8, "reviser=exact"), (7, "reviser=steer")] {
        let pinned = format!("pinned={}", eight[..count].join(";"));
        let mut simulation = start(&[reviser, "vehicles=100", "rehearsal_vehicles=100", &pinned]);
        simulation.run();
        assert_eq!(in_force(&simulation).len(), 8);
    }
}

#[test]
fn a_run_marks_its_first_unregulated_miss_each_revision_and_each_round() {
    let (mut simulation, mut events) =
        (start(&["compliance=0", "reviser=ddnr", "norms=(always, speed>=135, never)"]), Vec::new());
    while !simulation.finished() {
        simulation.step();
        events.extend_from_slice(simulation.events());
    }
    use EventKind::{Change, Conflict, Milestone};
    let kinds = events.iter().map(|event| event.kind).collect_vec();
    assert!(
        kinds == [Conflict, Change, Conflict, Milestone] || kinds == [Conflict, Change, Milestone],
        "{events:?}"
    );
    assert!(
        events[0].text.starts_with("Truck") && events[0].text.contains("too much CO₂"),
        "{events:?}"
    );
}

#[test]
fn a_vehicle_marked_as_missing_the_objective_does_end_negative() {
    let objective =
        "objective=max(co2) <= 100 & min(dist) >= 9 | duration <= 34 & mean(speed) > 90";
    let (mut simulation, mut marked) =
        (start(&["rounds=1", objective]), std::collections::BTreeSet::new());
    while !simulation.finished() {
        simulation.step();
        let world = simulation.world();
        let mut vehicles = world.try_query::<(&Vehicle, &Logbook)>().unwrap();
        let early = vehicles.iter(world).filter(|(_, logbook)| logbook.section() < 9);
        let missing = early
            .filter(|(vehicle, logbook)| world.resource::<Goal>().miss(vehicle, logbook).is_some());
        marked.extend(missing.map(|(vehicle, _)| vehicle.id));
    }
    let trips = &simulation.world().resource::<Rounds>().finished()[0].trips;
    let labels = trips
        .iter()
        .filter(|trip| marked.contains(&trip.vehicle.id))
        .map(|trip| trip.positive)
        .collect_vec();
    assert!(labels.len() > 20 && !labels.contains(&true), "{labels:?}");
}

#[test]
fn traces_written_by_a_run_show_the_violations_that_its_monitors_saw() {
    let folder = Folder::new();
    let norms = "(km>=3 & type=car, speed>=100, km>=8); (speed>=110, dist<=35, km>=10)";
    let settings = format!("--set 'norms={norms}' --set rounds=1 --set vehicles=400");
    let run = folder.json(&format!("run highway {settings} --out out"));
    let checked = folder.json_exiting(1, &format!("check out/traces.csv --norm '{norms}'"));
    assert!(checked["violating"].as_u64().unwrap() > 10);
    assert_eq!(checked["score"]["confusion"], run["by_round"][0]["confusion"]);
}

#[test]
fn a_drawn_norm_names_only_kinds_that_the_road_has() {
    let vans = r#"types=[(name: "van", share: 1, length: 5, top_speed: 45, accel: 2, decel: 4, co2: (1, 0, 0, 0))]"#;
    let drawn = |seed| {
        let simulation = scene("highway", seed, &[vans, "norms=random"]).start().unwrap();
        simulation.report().fields["norms"].to_string()
    };
    assert!((1..=6).map(drawn).join("").contains("type=van"));
}

#[test]
fn a_starting_norm_that_is_pinned_counts_once() {
    let five = (1..=5).map(|km| format!("(km>={km}, speed>=100, never)")).join(";");
    let simulation = start(&[&format!("norms={five}"), &format!("pinned={five}")]);
    assert_eq!(simulation.world().resource::<Law>().norms().len(), 5);
}
