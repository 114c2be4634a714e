//! Going back and forth in a run never changes it.

use giveway::sim::Timeline;
use proptest::prelude::*;

use crate::common::{scene, seeded};
use crate::every_scene;

#[test]
fn every_scene_replays_to_the_same_states() {
    for scene in every_scene() {
        let mut timeline = Timeline::new(scene.start().unwrap());
        let mut visit = |tick| {
            timeline.seek(tick);
            (timeline.simulation().state_hash(), timeline.simulation().events().to_vec())
        };
        let ticks = [0, 7, 130, 777, 1500];
        let first_time = ticks.map(&mut visit);
        for (tick, expected) in ticks.iter().zip(&first_time).rev() {
            assert_eq!(&visit(*tick), expected, "{} at tick {tick}", scene.name);
        }
        assert_eq!(visit(1500), first_time[4], "{}", scene.name);
        assert_ne!(first_time[2].0, first_time[3].0);
    }
}

#[test]
fn history_stays_small_and_keeps_its_beginning() {
    let mut timeline = Timeline::new(scene("junction", 1, &["strategy=none"]).start().unwrap());
    timeline.seek(200_000);
    let history = timeline.history();
    let ticks: Vec<u64> = history.series(0).map(|(tick, _)| tick).collect();
    assert!(ticks.len() <= 2048 && history.marks().len() <= 2048);
    assert_eq!((&ticks[..4], ticks.last()), (&[0, 1, 2, 3][..], Some(&200_000)));
    assert!(history.marks()[0].tick < 30);
}

#[test]
fn a_plotted_rate_shows_an_edit_at_once() {
    let mut timeline = Timeline::new(scene("junction", 1, &[]).start().unwrap());
    timeline.seek(10_000);
    let mut collisions = |edit: Option<&str>, tick| {
        edit.into_iter().for_each(|value| timeline.edit("infringement", value).unwrap());
        timeline.seek(tick);
        let history = timeline.history();
        let metric = history.metrics().iter().position(|it| it.key == "regulated_collisions");
        history.series(metric.unwrap()).last().unwrap().1
    };
    assert!(collisions(None, 10_000) > 0.5);
    assert!(collisions(Some("0"), 10_040) < 0.1);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_walk_with_edits_ends_where_a_straight_run_with_those_edits_does(
        seed in 0..100_u64,
        walk in prop::collection::vec((prop_oneof![0..40_u64, 0..1500_u64], prop::option::of(0..5_usize)), 1..10),
    ) {
        let edits = [
            ("infringement", "0.8"),
            ("demand", "0.2"),
            ("pinned", "right(car-heading-left) -> prh(go)"),
            ("pinned", ""),
            ("window", "5"),
        ];
        let mut scene = scene("junction", seed, &["strategy=iron"]);
        let mut timeline = Timeline::new(scene.start().unwrap());
        for (tick, edit) in walk {
            timeline.seek(tick);
            if let Some((key, value)) = edit.map(|index| edits[index]) {
                timeline.edit(key, value).unwrap();
            }
        }
        scene.edits = timeline.simulation().edits().to_vec();
        let mut straight = scene.start().unwrap();
        straight.run_to(timeline.simulation().tick());
        prop_assert_eq!(straight.state_hash(), timeline.simulation().state_hash());
    }
}
