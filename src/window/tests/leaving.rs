//! The way back to a run that was left.

use super::*;

const BACK: &str = "Back to your run";

impl Bench {
    fn edited(tick: u64) -> Self {
        let mut bench = Self::junction(tick);
        bench.edit("demand", "0.4");
        bench
    }

    fn browse(&mut self, name: &str) {
        self.press(Key::G);
        self.0.get_by_label(&format!("Open {name}")).click_accesskit();
        self.settle();
        assert_eq!(self.lab().scene.name, name);
    }

    fn run(&self) -> String {
        self.lab().command_line().unwrap()
    }
}

#[test]
fn browsing_scenes_with_edits_of_their_own_does_not_lose_the_users_run() {
    let mut bench = Bench::edited(9);
    let run = bench.run();
    bench.browse("highway-goals");
    bench.browse("market");
    bench.click(BACK);
    assert_eq!(bench.run(), run);
    assert!(!bench.shows(BACK));
}

#[test]
fn every_way_of_starting_again_keeps_the_way_back() {
    let ways: [fn(&mut Bench); 5] = [
        |bench| bench.press(Key::R),
        |bench| bench.press(Key::N),
        |bench| {
            bench.retype(Role::TextInput, "Seed", "77");
            bench.press(Key::Enter);
        },
        |bench| ["Compare", "base", "Start both"].into_iter().for_each(|label| bench.click(label)),
        |bench| {
            bench.0.get_by_role_and_label(Role::ComboBox, "Strategy").click();
            bench.settle();
            bench.click("base");
        },
    ];
    // A run that has been returned to is still the user's, so one serves for all.
    let mut bench = Bench::edited(9);
    let run = bench.run();
    for start_again in ways {
        start_again(&mut bench);
        assert_eq!(bench.lab().snapshot().edits, []);
        bench.press(Key::R);
        bench.click(BACK);
        assert_eq!(bench.run(), run);
        assert!(!bench.shows(BACK));
    }
}

#[test]
fn going_back_reaches_each_edited_run_in_turn() {
    let mut bench = Bench::edited(9);
    let mut runs = vec![bench.run()];
    for demand in ["0.5", "0.6"] {
        bench.press(Key::R);
        bench.edit("demand", demand);
        runs.push(bench.run());
    }
    for run in [1, 0, 2] {
        bench.click(BACK);
        assert_eq!(bench.run(), runs[run]);
    }
    bench.click("Forget all 2 runs that you left");
    assert!(!bench.shows(BACK));
}

#[test]
fn an_edit_that_is_still_unanswered_outlasts_a_restart() {
    let mut bench = Bench::junction(9);
    let lab = bench.0.state_mut();
    lab.player.send(Command::Edit(Edits::one("demand", "0.4")));
    lab.restart(|_| Ok(())).unwrap();
    bench.settle();
    assert_eq!(bench.setting("demand"), Value::Number(0.4));
    bench.click(BACK);
    assert_eq!(bench.run(), Bench::edited(9).run());
}

#[test]
fn a_run_that_came_with_the_users_edits_stays_within_reach() {
    let mut bench = Bench::edited(9);
    let (run, saved) = (bench.run(), bench.lab().scene_on_screen());
    bench.0.state_mut().show_scene(saved, false).unwrap();
    bench.settle();
    bench.browse("lights");
    bench.edit("demand", "0.5");
    (0..3).for_each(|_| bench.click(BACK));
    assert_eq!(bench.run(), run);
}
