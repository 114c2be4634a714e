//! The world is the paper's, and a run is a pure function of its scene.

use giveway::sim::Timeline;
use giveway::worlds::junction::Vocabulary;

use crate::*;

#[track_caller]
fn assert_within_3_percent(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 0.03, "{found} is far from {expected}");
}

fn fixed(shorthand: &str, infringement: &str) -> Simulation {
    let settings = ["strategy=none", "verdict=false", &norms(shorthand), infringement];
    run_for(30_000, "junction", 1, &settings)
}

fn collisions_a_tick(simulation: &Simulation) -> f64 {
    tally(simulation).collisions() as f64 / simulation.tick() as f64
}

#[test]
fn only_22_of_the_125_contexts_are_possible() {
    let simulation = run_for(0, "junction", 1, &[]);
    let grammar = simulation.world().resource::<Vocabulary>().grammar();
    assert_eq!(grammar.contexts().len(), 22);
}

#[test]
fn table_3_lets_one_car_out_a_tick_and_none_collide_if_everyone_obeys() {
    let simulation = fixed(TABLE_3, "infringement=0");
    assert_within_3_percent(number(&result(&simulation), "throughput"), 1.001);
    assert_eq!(tally(&simulation).collisions(), 0);
}

#[test]
fn under_table_3_only_infringers_collide() {
    let simulation = fixed(TABLE_3, "infringement=0.3");
    assert_within_3_percent(number(&result(&simulation), "throughput"), 0.906);
    assert_within_3_percent(number(&result(&simulation), "mean_cars"), 30.4);
    assert_within_3_percent(collisions_a_tick(&simulation), 0.66);
    assert_eq!(result(&simulation)["unregulated_collisions"], 0);
}

#[test]
fn without_norms_cars_collide_about_once_a_tick() {
    let simulation = fixed("", "infringement=0.3");
    assert_within_3_percent(collisions_a_tick(&simulation), 1.08);
    assert_eq!(result(&simulation)["regulated_collisions"], 0);
}

#[test]
fn runs_end_on_their_golden_hashes() {
    const GOLDEN: [(&str, &str, &str); 5] = [
        ("junction", "strategy=iron", "6c9eb59634599f94"),
        ("junction", "strategy=base", "b06de0f353be6614"),
        ("junction", "strategy=cover", "39c8ca7ff975fbb6"),
        ("emergency", "strategy=iron", "982378a1ee68c146"),
        ("lights", "strategy=iron", "05e349cb5a54ee60"),
    ];
    let found = GOLDEN.map(|(name, setting, _)| {
        (name, setting, run_for(2_000, name, 7, &[setting]).state_hash())
    });
    assert!(
        found.iter().map(|it| &it.2).eq(GOLDEN.map(|it| it.2)),
        "These runs have changed, and so will runs that users saved. If that is meant, say so in \
         CHANGELOG.md and set GOLDEN in tests/junction/world.rs to:\n{found:?}"
    );
}

#[test]
fn asking_for_verdicts_never_changes_a_run() {
    let plain = run_for(1_500, "junction", 3, &["verdict=false", "stable_ticks=500"]);
    let mut asked = scene("junction", 3, &["stable_ticks=500"]).start().unwrap();
    for tick in (0..=1_500).step_by(125) {
        asked.run_to(tick);
        asked.edit("verdict", "true").unwrap();
        asked.report();
    }
    assert_eq!(asked.state_hash(), plain.state_hash());
    assert_eq!(result(&asked)["converged"], true);
}

#[test]
fn a_jam_that_was_towed_away_is_towed_away_again_after_a_rewind() {
    let settings = ["strategy=iron", "infringement=0", "verdict=false"];
    let towed = (1..=20).find_map(|seed| {
        let mut timeline = Timeline::new(scene("junction", seed, &settings).start().unwrap());
        timeline.seek(600);
        (number(&result(timeline.simulation()), "cars_towed") > 0.0).then_some(timeline)
    });
    let mut timeline = towed.expect("IRON's norms lock in some run");
    let hash = timeline.simulation().state_hash();
    timeline.seek(21);
    timeline.seek(600);
    assert_eq!(timeline.simulation().state_hash(), hash);
}
