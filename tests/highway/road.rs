//! The highway: its likeness to SUMO, its determinism and its limits.

use giveway::revision::Value;
use giveway::sim::Seed;
use giveway::worlds::highway::{self, Fleet, Motion, Vehicle};
use itertools::Itertools;

use crate::common::{assert_says, norm, scene, violators};
use crate::start;

#[test]
fn unregulated_traffic_matches_sumo() {
    // SUMO 1.8's median of the highest speed in each section, in km/h, over 6,000 vehicles.
    let cars = [62.0, 75.9, 90.8, 103.3, 114.3, 124.6, 129.2, 129.6, 129.7, 131.7];
    let trucks = [56.8, 74.0, 88.7, 100.8, 112.1, 122.2, 128.8, 129.2, 129.3, 129.3];
    let traces = highway::simulate(&highway::paper_settings(), &[], Seed::new(1), 3000).unwrap();
    assert!((traces.score(&[]).unwrap().accuracy - 0.62).abs() <= 0.05);
    let [kind, speed] = ["type", "speed"].map(|name| &traces.columns()[traces.find(name).unwrap()]);
    for (name, medians) in [("car", cars), ("truck", trucks)] {
        for (section, expected) in medians.into_iter().enumerate() {
            let states = (0..traces.len()).map(|trace| traces.states(trace).start + section);
            let speeds =
                states.filter(|&state| kind.value(state) == Value::Text(name)).map(|state| {
                    match speed.value(state) {
                        Value::Number(speed) => speed,
                        other => panic!("{other:?} is no speed"),
                    }
                });
            let speeds = speeds.sorted_by(f64::total_cmp).collect_vec();
            assert!(
                (speeds[speeds.len() / 2] / expected - 1.0).abs() < 0.05,
                "{name} in section {section}"
            );
        }
    }
}

#[test]
fn truck_limits_have_the_effects_they_have_in_sumo() {
    let share = |mps: u32| {
        let limit = norm(&format!("(type=truck, speed>={}, never)", 3.6 * f64::from(mps)));
        highway::positive_share(&highway::paper_settings(), &[limit], Seed::new(1), 3000).unwrap()
    };
    assert!(share(20) < 0.2);
    assert!((25..=30).all(|limit| share(limit) > 0.95));
}

#[test]
fn obedient_drivers_comply_and_the_others_do_not() {
    for (text, tolerated) in [
        ("(km>=4 & type=car, speed>=90, km>=9)", 0),
        ("(km>=4, dist<=45, km>=9)", 15),
        ("(always, dist<=45, km>=4)", 15),
        ("(always, speed>=30, km>=2)", 0),
    ] {
        let violating = |compliance| {
            let mut settings = highway::paper_settings();
            settings.set("compliance", compliance).unwrap();
            settings.set("demand", "0.6").unwrap();
            violators(
                &highway::simulate(&settings, &[norm(text)], Seed::new(1), 300).unwrap(),
                &norm(text),
            )
            .len()
        };
        assert!(
            violating("1") <= tolerated && violating("0") > 50,
            "{text}: {} {}",
            violating("1"),
            violating("0")
        );
    }
}

#[test]
fn vehicles_change_lane_and_never_overlap_even_in_a_jam() {
    let mut simulation = start(&["reviser=none", "norms=(km>=6 & type=truck, speed>=20, km>=7)"]);
    let (mut lanes, mut changes) = (std::collections::HashMap::new(), 0);
    for _ in 0..600 {
        simulation.step();
        let world = simulation.world();
        let mut query = world.try_query::<(&Vehicle, &Motion)>().unwrap();
        let on_road = query
            .iter(world)
            .sorted_by_key(|(_, it)| (it.lane, it.position.to_bits()))
            .collect_vec();
        for ((_, behind), (vehicle, ahead)) in on_road.iter().tuple_windows() {
            let back = ahead.position - world.resource::<Fleet>().0[vehicle.kind].length;
            assert!(
                behind.lane != ahead.lane || behind.position <= back,
                "at tick {}",
                simulation.tick()
            );
        }
        changes += on_road
            .iter()
            .filter(|(vehicle, it)| {
                lanes.insert(vehicle.id, it.lane).is_some_and(|old| old != it.lane)
            })
            .count();
    }
    assert!(changes > 20, "{changes}");
}

#[test]
fn a_run_ends_even_under_norms_that_nobody_can_keep() {
    for norms in [
        "norms=(always, speed>=0, never)",
        "norms=(always, dist<=1000, never)",
        "norms=(always, always, never)",
    ] {
        let mut simulation = start(&["vehicles=30", "reviser=exact", "compliance=1", norms]);
        simulation.run_to(20_000);
        assert!(simulation.finished(), "{norms}");
    }
}

#[test]
fn rewinding_replays_the_same_run() {
    let mut simulation = start(&["reviser=ddnr", "norms=random"]);
    simulation.run_to(200);
    let checkpoint = simulation.checkpoint();
    simulation.run_to(250);
    simulation.edit("norms", "(km>=3, speed>=100, km>=8)").unwrap();
    simulation.run_to(900);
    let hash = simulation.state_hash();
    simulation.restore(&checkpoint);
    simulation.run_to(900);
    assert_eq!(simulation.state_hash(), hash);
    assert_eq!(hash, "d1a85ffb59ca6c18", "if the model was meant to change, put the new hash here");
}

#[test]
fn a_setting_that_does_not_fit_the_road_is_refused_by_name() {
    let cases = [
        ("norms=(type=bus, speed>=50, never)", "car, truck"),
        ("norms=(always, co2>=50, never)", "no variable `co2`"),
        ("objective=co2 <= 100", "max(co2)"),
        ("sections=50", "skip"),
        ("types=[]", "kinds of vehicle"),
    ];
    for (setting, expected) in cases {
        let error = scene("highway", 1, &[setting]).start().err().expect(setting);
        assert_says(&format!("{error:#}"), expected);
    }
}
