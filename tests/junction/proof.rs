//! Verdicts, held to the simulation.

use giveway::synthesis::Norm;
use giveway::worlds::junction::{Counterexample, Examiner, Failure, Jam, Verdict};
use proptest::prelude::*;

use crate::*;

fn verdict_of(simulation: &Simulation) -> Verdict {
    let (world, norms) = (simulation.world(), regulator(simulation).network().system());
    world.resource::<Examiner>().verdict(&norms, world.resource())
}

fn verdict(shorthand: &str) -> Verdict {
    verdict_of(&run_for(0, "junction", 1, &[&norms(shorthand)]))
}

/// Saves the counterexample as a scene, opens that, and sees it go wrong as foretold.
fn assert_replays(scene: &Scene, norms: &[String], counterexample: &Counterexample) {
    let saved = scene.replaying(counterexample, &norms.join(";")).unwrap().to_ron();
    let mut replay = CATALOG.parse("saved", &saved).unwrap().start().unwrap();
    replay.run_to(counterexample.tick - 1);
    assert_eq!(tally(&replay).unregulated_collisions, 0, "{saved}");
    replay.step();
    if let Failure::Collision(_) = counterexample.failure {
        assert!(tally(&replay).unregulated_collisions > 0, "{saved}");
    } else {
        replay.run();
        assert!(replay.world().resource::<Jam>().knot.is_some(), "{saved}");
        assert_eq!(tally(&replay).unregulated_collisions, 0, "{saved}");
    }
}

#[test]
fn table_3_is_proved_and_so_are_its_first_four_norms() {
    assert_eq!(verdict(TABLE_3).name(), "proved");
    assert_eq!(verdict(FOUR_NORMS).name(), "proved");
}

#[test]
fn giving_way_to_the_right_locks_in_four_ticks() {
    let verdict = verdict("**< *^* <<* *>>");
    assert_eq!(verdict.name(), "deadlock");
    assert!(verdict.detail().ends_with("in 4 ticks"), "{}", verdict.detail());
}

#[test]
fn without_the_norm_for_the_ring_cars_collide_in_five_ticks() {
    let verdict = verdict(">** *^* *>>");
    assert_eq!(verdict.name(), "collision");
    assert!(verdict.detail().ends_with("in 5 ticks"), "{}", verdict.detail());
}

#[test]
fn without_the_norm_for_the_exit_cars_collide_only_once_an_exit_stalls() {
    let simulation = run_for(0, "junction", 1, &[&norms(">** *^* <<*")]);
    let norms = regulator(&simulation).network().system();
    let prove = |stalls| simulation.world().resource::<Examiner>().prove(&norms, stalls).unwrap();
    assert_eq!((prove(false).name(), prove(true).name()), ("proved", "collision"));
    assert!(prove(true).counterexample().unwrap().has_stalls);
}

#[test]
fn other_maps_are_only_tested_and_their_counterexamples_replay_too() {
    let crossing_on_an_arm =
        "map=..v.^....\n..v.^....\n<<+<+<<<<\n..v.^....\n>>+>+>+>>\n..v.^....\n..v.^....";
    for (name, setting, shorthand, expected) in [
        ("t-junction", "stalls=0", FOUR_NORMS, "tested"),
        ("t-junction", "stalls=0", "*^*", "collision"),
        ("t-junction", "stalls=0", "**< >** *^* <<* *>>", "deadlock"),
        ("city", "stalls=0", FOUR_NORMS, "tested"),
        ("city", "demand=0.3", FOUR_NORMS, "deadlock"),
        ("emergency", "vehicles=[(name: \"car\", stops: false)]", "", "tested"),
        ("junction", crossing_on_an_arm, "", "collision"),
    ] {
        let scene = scene(name, 1, &[setting, &norms(shorthand)]);
        let verdict = verdict_of(&scene.start().unwrap());
        assert_eq!(verdict.name(), expected, "{name}, {shorthand}");
        if let Some(counterexample) = verdict.counterexample() {
            assert!(!counterexample.is_shortest);
            assert_replays(&scene, &texts(shorthand), counterexample);
        }
    }
}

/// A four-way junction whose arms have these lengths.
fn four_way([north, east, south, west]: [usize; 4], keeps_left: bool) -> String {
    let (lanes, [upper, lower]) = match keeps_left {
        true => ("^.v", [">", "<"]),
        false => ("v.^", ["<", ">"]),
    };
    let arm = format!("{}{lanes}{}\n", ".".repeat(west), ".".repeat(east));
    let road = |way: &str| format!("{}+{way}+{}\n", way.repeat(west), way.repeat(east));
    let rows = [arm.repeat(north), road(upper), arm.clone(), road(lower), arm.repeat(south)];
    format!("map={}", rows.concat())
}

/// Systems near the safe one, since nearly all others collide at once: some of its contexts are
/// set free, and some others prohibited.
fn vary(scene: &Scene, flipped: &[usize]) -> Vec<String> {
    let simulation = scene.start().unwrap();
    let (regulator, grammar) = (regulator(&simulation), regulator(&simulation).network().grammar());
    let prohibited =
        grammar.contexts().filter(|&it| regulator.prohibits(it) != flipped.contains(&it.index()));
    let norms: Vec<&Norm> = prohibited.map(|it| grammar.ground(it)).collect();
    norms.into_iter().map(|norm| grammar.write(norm)).collect()
}

#[test]
fn what_is_proved_never_fails_in_simulation_and_every_counterexample_replays() {
    let cases = (
        prop::array::uniform4(2..7_usize),
        any::<bool>(),
        prop::collection::vec(0..22_usize, 1..4),
        (0.05..1.0_f64, 0.0..0.6_f64, any::<u64>()),
    );
    let verdicts = std::cell::RefCell::new(Vec::new());
    let mut runner = proptest::test_runner::TestRunner::new(seeded(150));
    let outcome = runner.run(&cases, |(arms, keeps_left, flipped, (demand, stalls, seed))| {
        let safe = norms(if keeps_left { "**< *>> <<* *^*" } else { FOUR_NORMS });
        let map = four_way(arms, keeps_left);
        let mut scene = scene("junction", seed, &[&map, &safe, "strategy=none", "infringement=0"]);
        let varied = vary(&scene, &flipped);
        for setting in [
            format!("norms={}", varied.join(";")),
            format!("demand={demand}"),
            format!("stalls={stalls}"),
        ] {
            scene.set(&setting).unwrap();
        }
        let mut simulation = scene.start().unwrap();
        let verdict = verdict_of(&simulation);
        verdicts.borrow_mut().push(verdict.name());
        if let Some(counterexample) = verdict.counterexample() {
            assert_replays(&scene, &varied, counterexample);
            return Ok(());
        }
        // Traffic comes in waves, and the road must empty after each.
        for _ in 0..10 {
            simulation.edit("demand", &demand.to_string()).unwrap();
            simulation.run_to(simulation.tick() + 300);
            simulation.edit("demand", "0").unwrap();
            simulation.run_to(simulation.tick() + 300);
            prop_assert_eq!((tally(&simulation).cars(), tally(&simulation).collisions()), (0, 0));
        }
        prop_assert!(tally(&simulation).cars_out > 100 && tally(&simulation).cars_towed == 0);
        Ok(())
    });
    outcome.unwrap();
    let counts = verdicts.into_inner().into_iter().counts();
    assert!(
        ["proved", "collision", "deadlock"].iter().all(|name| counts[name] >= 10)
            && counts.len() == 3,
        "{counts:?}"
    );
}
