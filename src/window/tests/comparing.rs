//! Two runs side by side.

use super::*;

#[test]
fn compared_runs_keep_in_step_through_edits_and_rewinds() {
    let mut bench = Bench::junction(1);
    bench.click("Compare");
    bench.click("base");
    bench.click("Start both");
    bench.send(Command::Seek(400));
    bench.edit("infringement", "0.1");
    bench.send(Command::Seek(123));
    let [iron, base] = &bench.lab().player.frame.snapshots[..] else {
        panic!("two runs are on show")
    };
    assert_eq!((&*iron.label, &*base.label), ("strategy = iron", "strategy = base"));
    assert_eq!((iron.tick, &iron.edits), (base.tick, &base.edits));
    bench.assert_matches_headless();
}

#[test]
fn an_edit_that_the_right_run_refuses_is_not_made_in_the_left() {
    let mut bench = Bench::open("highway", &[], 1, USUAL);
    let limits: Vec<_> = (1..=8).map(|n| format!("(always, speed>=9{n}, never)")).collect();
    bench.0.state_mut().compare(format!("norms={}", limits.join("; "))).unwrap();
    bench.send(Command::Seek(9));
    bench.edit("pinned", "(always, dist<=9, never)");
    assert!(bench.shows("at most 8 norms"));
    assert!(bench.lab().player.frame.snapshots.iter().all(|run| run.edits.is_empty()));
}

#[test]
fn a_run_is_not_compared_with_itself() {
    let mut bench = Bench::junction(9);
    bench.click("Compare");
    bench.0.get_by_role_and_label(Role::Button, "iron").click();
    bench.settle();
    bench.click("Start both");
    assert!(bench.shows("both runs would be the same"));
    assert_eq!((&bench.lab().scene.compare, bench.lab().snapshot().tick), (&None, 9));
}

#[test]
fn the_command_line_says_that_a_scenes_own_comparison_was_ended() {
    let mut bench = Bench::open("highway-revisers", &[], 0, USUAL);
    bench.click("Compare");
    assert!(!bench.lab().player.frame.is_playing);
    assert!(bench.lab().command_line().unwrap().ends_with(" --no-compare --at 0"));
}
