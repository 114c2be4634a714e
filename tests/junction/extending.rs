//! The examples of docs/extending.md, compiled in as modules.

#[path = "../../examples/community.rs"]
#[expect(dead_code, reason = "its `main`")]
mod community;
#[path = "../../examples/my_strategy.rs"]
#[expect(dead_code, reason = "its `main`")]
mod my_strategy;

use giveway::experiment::Workers;
use giveway::experiment::sweep::{Design, Shard, Sweep};
use giveway::sim::Timeline;

use crate::common::Folder;
use crate::*;

fn community(seed: u64, strategy: &str) -> Simulation {
    scene_in(&community::catalog(), "community", seed, &[strategy]).start().unwrap()
}

#[test]
fn complaints_in_the_community_fall_by_at_least_half() {
    for seed in 1..=3 {
        let [none, iron, cover] =
            ["strategy=none", "strategy=iron", "strategy=cover"].map(|strategy| {
                let mut simulation = community(seed, strategy);
                simulation.run_to(1_500);
                result(&simulation)
            });
        for result in [iron, cover] {
            assert_eq!(result["converged"], true);
            assert!(number(&result, "complaints") < 0.5 * number(&none, "complaints"));
        }
    }
}

#[test]
fn cover_finds_the_communitys_etiquette() {
    let mut simulation = community(1, "strategy=cover");
    simulation.run();
    assert_eq!(
        in_force(&simulation),
        ["content(abuse) -> prh(upload)", "section(discussion) & content(advert) -> prh(upload)"]
    );
}

#[test]
fn a_new_domain_can_be_rewound() {
    let mut timeline = Timeline::new(community(1, "strategy=iron"));
    timeline.seek(100);
    let hash = timeline.simulation().state_hash();
    timeline.seek(11);
    timeline.seek(100);
    assert_eq!(timeline.simulation().state_hash(), hash);
}

#[test]
fn a_new_strategy_is_swept_over_its_own_parameter_and_gets_verdicts() {
    let scene =
        scene_in(&my_strategy::catalog(), "junction", 1, &["strategy=strikes", "max_ticks=2000"]);
    let design = Design {
        vary: vec!["strikes=1,20".to_owned()],
        seeds: 1,
        ticks: None,
        every: None,
        baseline: Vec::new(),
    };
    let folder = Folder::new();
    let sweep = Sweep::new(scene.clone(), scene, &design).unwrap();
    sweep.run(folder.root(), Shard::WHOLE, &Workers::new(None).unwrap()).unwrap();

    let runs = folder.rows("runs.csv");
    let count = |run: usize, column: &str| runs[run][column].parse::<u64>().unwrap();
    assert!((0..2).all(|run| count(run, "predicates") > 0 && !runs[run]["verdict"].is_empty()));
    assert!(count(1, "unregulated_collisions") > 5 * count(0, "unregulated_collisions"));
}
