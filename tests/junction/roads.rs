//! Other maps, other vehicles, and traffic lights.

use giveway::worlds::junction::{Jam, Lights, TallyUnderLights, Vocabulary};

use crate::*;

#[test]
fn cover_converges_on_every_map_and_no_unregulated_collision_follows() {
    for (name, verdict) in [
        ("t-junction", "tested"),
        ("left-hand", "proved"),
        ("one-way", "tested"),
        ("city", "tested"),
    ] {
        let mut simulation = run(name, 2, &["stable_ticks=3000"]);
        let result = result(&simulation);
        assert!(result["converged"] == true && result["verdict"] == verdict, "{name}: {result}");
        let (collisions, cars_out) =
            (tally(&simulation).unregulated_collisions, tally(&simulation).cars_out);
        simulation.run_to(simulation.tick() + 5_000);
        assert_eq!(tally(&simulation).unregulated_collisions, collisions, "{name}");
        assert!(tally(&simulation).cars_out > cars_out + 2_000, "{name}");
    }
}

#[test]
fn the_possible_contexts_follow_from_the_map() {
    let contexts = |name, settings| {
        let simulation = run_for(0, name, 1, settings);
        simulation.world().resource::<Vocabulary>().grammar().contexts().len()
    };
    assert_eq!(contexts("junction", &["map=>>>>"]), 2);
    assert_eq!(contexts("one-way", &[]), 22);
    assert_eq!(contexts("city", &[]), contexts("junction", &[]));
}

#[test]
fn a_bend_is_followed_to_the_edge() {
    let simulation =
        run_for(200, "junction", 1, &["map=>>v.\n..v.\n..>>", "demand=1", "strategy=none"]);
    assert_eq!((tally(&simulation).cars_out, tally(&simulation).collisions()), (194, 0));
}

#[test]
fn an_entry_with_no_share_stays_empty() {
    let settings = ["strategy=none", "entry_shares=[1, 0]"];
    let simulation = run_for(2_000, "one-way", 1, &settings);
    assert!(tally(&simulation).cars_out > 1_000);
    assert_eq!(tally(&simulation).collisions(), 0);
    assert!(tally(&run_for(2_000, "one-way", 1, &settings[..1])).collisions() > 100);
}

#[test]
fn gridlock_is_detected_and_is_never_shown_as_success() {
    let simulation = run("rush-hour", 1, &[]);
    let report = simulation.report();
    assert!(report.fields["gridlock"].is_u64() && report.fields["converged"] == false);
    assert!(report.summary.contains("Gridlock if everyone obeys"), "{}", report.summary);
    assert!(simulation.world().resource::<Jam>().knot.as_ref().unwrap().is_gridlock);
}

#[test]
fn norms_come_to_speak_of_emergency_vehicles_as_a_class() {
    let has_middle_term = |seed| {
        let norms = in_force(&run_for(2_000, "emergency", seed, &[]));
        norms.iter().any(|norm| norm.contains("(emergency-"))
    };
    assert!((1..=3).filter(|&seed| has_middle_term(seed)).count() >= 2);
}

#[test]
fn kinds_that_drive_alike_need_no_more_norms_than_one_kind() {
    let fleet = r#"vehicles=[(name: "car"), (name: "bus", share: 0.1)]"#;
    let result = result(&run("junction", 1, &[fleet]));
    assert!(result["verdict"] == "tested" && result["predicates"] == 6, "{result}");
}

#[test]
fn collisions_of_vehicles_that_never_stop_are_counted_apart_and_teach_nothing() {
    let fleet = r#"vehicles=[(name: "police", stops: false)]"#;
    let simulation = run_for(500, "emergency", 1, &[fleet]);
    assert!(tally(&simulation).unpreventable_collisions > 10);
    assert_eq!(tally(&simulation).collisions(), tally(&simulation).unpreventable_collisions);
    assert!(in_force(&simulation).is_empty());
}

#[test]
fn lights_that_are_obeyed_prevent_collisions_and_cost_more_waiting_than_norms() {
    let simulation = run_for(5_000, "lights", 1, &["strategy=none", &norms(FOUR_NORMS)]);
    let (norms, lights) = (tally(&simulation), TallyUnderLights::of(simulation.world()).unwrap());
    assert_eq!((norms.collisions(), lights.collisions()), (0, 0));
    assert!(lights.cars_out > 3_000);
    assert!(lights.waiting_time() > 2.0 * norms.waiting_time());
}

#[test]
fn drivers_run_red_lights_as_they_break_norms() {
    let simulation = run_for(1_000, "lights", 1, &["strategy=none", "infringement=0.3"]);
    assert!(TallyUnderLights::of(simulation.world()).unwrap().regulated_collisions > 20);
}

#[test]
fn each_arm_has_green_in_turn() {
    let mut simulation = run_for(0, "lights", 1, &["strategy=none"]);
    let phases = (0..40).map(|_| {
        simulation.step();
        simulation.world().resource::<Lights>().green
    });
    let phases = phases.dedup_with_count().collect_vec();
    assert_eq!(phases.iter().map(|it| it.0).collect_vec(), [8, 2].repeat(4));
    assert_eq!(phases.iter().filter_map(|it| it.1).unique().count(), 4);
}

#[test]
fn faulty_roads_are_refused_with_place_and_remedy() {
    for (setting, remedy) in [
        ("map=", "nothing is drawn"),
        ("map=>>>\n>>", "row 2 has 2 cells but row 1 has 3"),
        ("map=>>x", "row 1, column 3 has `x`"),
        ("map=>>.", "row 1, column 2, the lane ends"),
        ("map=>>>\n...\n.+.", "row 3, column 2, no lane leads away"),
        ("map=....\n.>v.\n.^<.\n....", "no car can enter"),
        (&format!("map={}", ">".repeat(2_001)), "at most 2000 on a side"),
        (&format!("map=>{}>", "+".repeat(17)), "over 16 crossings adjoin"),
        ("entry_shares=[1, 2]", "one for each of the 4 entries"),
        ("entry_shares=[0, 0, 0, 0]", "not all 0"),
        ("vehicles=[]", "1 to 8 kinds"),
        (r#"vehicles=[(name: "a"), (name: "A")]"#, "is taken"),
        (r#"vehicles=[(name: "a b")]"#, "use letters, digits"),
        ("script=[(tick: 1, entry: 5)]", "the entries are 1 to 4"),
    ] {
        let error = scene("junction", 1, &[setting]).start().err().expect(setting);
        assert!(format!("{error:#}").contains(remedy), "{setting}: {error:#}");
    }
}

#[test]
fn a_run_that_locks_with_everyone_obeying_is_not_called_safe() {
    let result = result(&run("city", 1, &["demand=0.2", "verdict=true"]));
    assert!(result["gridlock"].is_u64() && result["compliant_throughput"].is_null());
    assert_eq!(result["verdict"], "deadlock");
}

#[test]
fn a_rehearsal_lasts_until_cars_have_reached_a_distant_junction() {
    let arm = |cell: &str| cell.repeat(950);
    let road = format!("{}+>\n", arm(">"));
    let lane = format!("{}^.\n", arm("."));
    let map = format!("map={lane}{road}{}", lane.repeat(950));
    assert_eq!(
        result(&run_for(1, "junction", 1, &[&map, "strategy=none", "verdict=true"]))["verdict"],
        "collision"
    );
}
