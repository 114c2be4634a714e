//! Playing, pausing, stepping and rewinding.

use std::time::{Duration, Instant};

use super::*;
use crate::view::Views;
use crate::window::player::Speed;

#[test]
fn stepping_forth_and_back_reaches_the_headless_states() {
    let mut bench = Bench::junction(40);
    bench.click("Step");
    assert!(bench.shows("tick 41"));
    bench.assert_matches_headless();
    bench.click("Step back");
    bench.click("Step back");
    assert!(bench.shows("tick 39"));
    bench.assert_matches_headless();
}

#[test]
fn the_state_is_the_same_at_any_speed() {
    for (speed, ticks) in
        [(Speed::Fixed(50.0), 4), (Speed::Fixed(900.0), 60), (Speed::Fixed(f64::INFINITY), 3000)]
    {
        let mut bench = Bench::junction(1);
        bench.0.state_mut().configure(|playback| playback.speed = speed);
        bench.click("Play or pause");
        bench.wait_until(|lab| lab.snapshot().tick > ticks);
        bench.click("Play or pause");
        bench.assert_matches_headless();
    }
}

#[test]
fn a_slider_moved_after_rewinding_gives_the_run_a_new_course() {
    let mut bench = Bench::junction(500);
    bench.send(Command::Seek(100));
    assert_eq!(bench.lab().snapshot().horizon, 500);
    bench.0.get_by_role_and_label(Role::Slider, "Infringement").click();
    bench.settle();
    assert_eq!(bench.setting("infringement"), Value::Number(0.5));
    assert_eq!(bench.lab().snapshot().horizon, 100);
    bench.send(Command::Seek(300));
    bench.assert_matches_headless();
    assert!(bench.lab().command_line().unwrap().ends_with("--edit 100:infringement=0.5 --at 300"));

    bench.click("Restart");
    assert_eq!(
        (bench.lab().snapshot().tick, bench.setting("infringement")),
        (0, Value::Number(0.5))
    );
}

#[test]
fn play_pauses_on_the_chosen_event() {
    let mut bench = Bench::junction(1);
    bench.0.state_mut().configure(|playback| playback.speed = Speed::Fixed(f64::INFINITY));
    bench.click("Menu");
    bench.0.get_by_label_contains("Pause on").click();
    bench.settle();
    bench.click("An insight, such as a generalisation");
    bench.send(Command::Play);
    bench.wait_until(|lab| !lab.player.frame.is_playing);
    let snapshot = bench.lab().snapshot();
    let first =
        snapshot.history.marks().iter().find(|mark| mark.text.starts_with("Generalised")).unwrap();
    assert_eq!(snapshot.tick, first.tick);
}

#[test]
fn a_run_wanted_at_tick_0_stands_there_and_asks_for_no_frames() {
    let mut bench = Bench::junction(0);
    assert!(!bench.lab().player.frame.is_playing && bench.lab().snapshot().horizon == 0);
    bench.0.run_steps(60);
    assert!(!bench.0.ctx.has_requested_repaint(), "{:?}", bench.0.ctx.repaint_causes());
    bench.send(Command::Play);
    bench.0.run_steps(60);
    assert!(bench.0.ctx.has_requested_repaint());
}

#[test]
fn auto_speed_does_not_climb_during_a_pause() {
    let mut bench = Bench::junction(5);
    // Longer than the quiet spell after which a playing run gathers speed.
    let resumes = Instant::now() + Duration::from_secs(3);
    bench.wait_until(|_| Instant::now() > resumes);
    bench.send(Command::Pause);
    bench.press(Key::ArrowDown);
    assert_eq!(bench.lab().playback.speed, Speed::Fixed(bench.lab().view.pace / 2.0));
}

#[test]
fn a_crash_of_the_simulation_is_told_and_a_restart_recovers() {
    let mut bench = Bench::junction(1);
    bench.0.state_mut().view.capture = |simulation, earlier| {
        assert!(simulation.tick() != 7, "seven is unlucky");
        (Views::built_in().find("junction").unwrap().capture)(simulation, earlier)
    };
    bench.press(Key::R);
    bench.send(Command::Seek(7));
    assert!(bench.shows("has crashed") && bench.shows("seven is unlucky"));
    assert!(!bench.shows("Running to tick"));

    bench.click("Dismiss");
    assert!(!bench.shows("has crashed"));
    bench.press(Key::Space);
    assert!(bench.shows("has crashed") && !bench.lab().player.frame.is_playing);

    bench.press(Key::R);
    bench.click("Step");
    assert_eq!(bench.lab().snapshot().tick, 1);
}
