//! The market as a world.

use giveway::commitments::{Audit, Method};
use giveway::sim::{EventKind, Simulation, Timeline};
use giveway::worlds::market::{Custom, Link, Meeting, Newcomer, Phase};
use itertools::Itertools;

use crate::common::scene;

fn start(settings: &[&str]) -> Simulation {
    scene("market", 1, settings).start().unwrap()
}

fn finish(settings: &[&str]) -> Simulation {
    let mut simulation = start(settings);
    simulation.run();
    simulation
}

#[test]
fn the_state_hash_is_the_golden_one() {
    let hashes = [&[][..], &["words=16", "variant=policy", "carelessness=0.1", "interactions=100"]]
        .map(|settings| finish(settings).state_hash());
    assert_eq!(
        hashes,
        ["e4af0d1fe35c18c9", "6c22492fef3573f1"],
        "the market runs differently. If that is meant, put the new hashes here"
    );
}

#[test]
fn the_newcomer_learns_the_papers_vocabulary_and_says_so() {
    let mut timeline = Timeline::new(start(&[]));
    while !timeline.simulation().finished() {
        timeline.step();
    }
    let report = timeline.simulation().report().fields;
    assert_eq!((&report["precision"], &report["confident"]), (&1.0.into(), &1.0.into()));
    assert_eq!(report["heard"], 300);

    let history = timeline.history();
    let texts = |kind| {
        let marks = history.marks().iter().filter(|mark| mark.kind == kind);
        marks.map(|mark| &mark.text).join("\n")
    };
    assert!(texts(EventKind::Insight).contains("if you say Pay, I will say Item"));
    assert!(texts(EventKind::Milestone).contains("100% of the words right"));
    assert_eq!(texts(EventKind::Conflict), "");
}

#[test]
fn live_links_are_exactly_the_commitments_of_each_meeting() {
    let mut simulation = start(&["words=16", "stalls=4", "carelessness=0.3", "interactions=1"]);
    let mut seen = 0;
    for _ in 0..1000 {
        simulation.step();
        let world = simulation.world();
        let mut links = world.try_query::<&Link>().unwrap();
        for meeting in world.try_query::<&Meeting>().unwrap().iter(world) {
            let here = links.iter(world).filter(|link| link.stall == meeting.stall).collect_vec();
            assert!(here.iter().map(|link| link.slot).all_unique());
            let live = here.iter().filter(|link| link.state.is_live()).map(|link| link.commitment);
            let live = live.sorted_by_key(|commitment| commitment.created_at).collect_vec();
            match meeting.phase {
                Phase::Parting => assert_eq!(live, []),
                _ => assert_eq!(live, meeting.ledger.live()),
            }
            seen += live.len();
        }
    }
    assert!(seen > 1000);
}

#[test]
fn only_careless_traders_violate_and_each_violation_is_an_event() {
    let mut simulation = start(&["stalls=1", "interactions=120"]);
    simulation.run_to(400);
    assert_eq!(simulation.report().fields["violated"], 0);

    simulation.edit("carelessness", "1").unwrap();
    let mut conflicts = 0;
    while !simulation.finished() {
        simulation.step();
        let events = simulation.events().iter();
        conflicts += events.filter(|event| event.kind == EventKind::Conflict).count();
    }
    let world = simulation.world();
    let community = &world.resource::<Custom>().community;
    let heard = world.resource::<Newcomer>().overheard().map(|it| it.1.clone()).collect_vec();
    let audit = Audit::new(&heard, &community.specification, community.semantics);
    assert!(conflicts > 10);
    assert_eq!(audit.violations.len(), conflicts);
    assert_eq!(simulation.report().fields["violated"], conflicts);
}

#[test]
fn the_newcomer_thinks_at_widening_intervals_and_keeps_nothing_past_the_end() {
    let mut simulation = start(&[]);
    let studied = (0..3000).map(|_| {
        simulation.step();
        simulation.world().resource::<Newcomer>().studied()
    });
    let studied = studied.dedup().collect_vec();
    assert!((15..32).contains(&studied.len()), "{studied:?}");
    assert_eq!(studied.last(), Some(&300));
    assert_eq!(simulation.world().resource::<Newcomer>().overheard().count(), 300);
}

#[test]
fn both_learners_hear_the_same_whichever_is_shown() {
    let [likelihood, paper] =
        ["learner=likelihood", "learner=paper"].map(|it| finish(&[it, "interactions=80"]));
    assert_eq!(likelihood.state_hash(), paper.state_hash());
    for (simulation, method) in [(likelihood, Method::Likelihood), (paper, Method::Paper)] {
        let report = simulation.report().fields;
        assert_eq!(report["precision"], report[&format!("precision_{method}")]);
    }
}
