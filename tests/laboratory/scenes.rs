//! Scene files: what is read, what is written, and how faults are told.

use giveway::Catalog;

use crate::common::{Folder, assert_says, fuzz, utf_16};
use crate::every_scene;

fn fault(ron: &str) -> String {
    let started = Catalog::built_in().parse("mine.ron", ron).and_then(|scene| scene.start());
    format!("{:#}", started.err().expect("the scene is refused"))
}

fn with_setting(setting: &str) -> String {
    format!(
        "(\n    version: 1,\n    world: junction,\n    settings: (\n        map: \">>>\",\n        {setting},\n    ),\n)"
    )
}

#[test]
fn a_faulty_setting_is_told_with_its_place_and_what_is_allowed() {
    for (setting, column, remedy) in [
        ("infringment: 0.3", 22, "Did you mean `infringement`?"),
        ("infringement: 1.5", 23, "a number from 0 to 1"),
        ("infringement: NaN", 23, "a number from 0 to 1"),
        ("infringement: \"often\"", 23, "a number from 0 to 1"),
        ("window: 2.5", 17, "a whole number from 1 to"),
        ("strategy: steel", 19, "iron, base, none"),
        ("norms: 3", 16, "in double quotes"),
        ("norms: \"left(lorry) -> prh(go)\"", 16, "`lorry` is no term"),
    ] {
        let message = fault(&with_setting(setting));
        assert!(
            message.starts_with(&format!("mine.ron:6:{column}: ")) && message.contains(remedy),
            "{message}"
        );
    }
}

#[test]
fn a_faulty_frame_is_told_too() {
    for (ron, remedy) in [
        ("", "mine.ron:1:1"),
        ("(world: junction)", "version"),
        ("(version: 2, planet: mars)", "version 1, not 2"),
        ("(version: 1, world: moon)", "one of junction, highway, market"),
        ("(version: 1, world: junction, sed: 1)", "`seed`"),
        ("(version: 1, world: junction, settings: (demand: 0.1, demand: 0.2))", "set twice"),
        (
            "(version: 1, world: junction, settings: (map: \">\"), edits: [(tick: 5, set: (strategy: iron))])",
            "cannot change during a run",
        ),
        (
            &format!("(version: 1, world: junction, settings: (demand: {}", "[".repeat(100_000)),
            "recursion",
        ),
    ] {
        assert_says(&fault(ron), remedy);
    }
}

#[test]
fn every_scene_reads_back_from_what_it_writes() {
    for mut scene in every_scene() {
        scene.title = "A \"quoted\"\ntitle \\ \"# here".to_owned();
        let again = Catalog::built_in().parse("again.ron", &scene.to_ron()).unwrap();
        assert_eq!(
            (&again.title, &again.settings, &again.edits),
            (&scene.title, &scene.settings, &scene.edits)
        );
        assert_eq!(again.to_ron(), scene.to_ron());
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_run() {
    let (catalog, folder) = (Catalog::built_in(), Folder::new());
    let hash = |name: &str| {
        let mut simulation = catalog.scene(name).unwrap().start().unwrap();
        simulation.run_to(100);
        simulation.state_hash()
    };
    let text = catalog.source("junction").unwrap().replace('\n', "\r\n");
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf_16(&text)] {
        let path = folder.write("windows.ron", bytes);
        assert_eq!(hash(path.to_str().unwrap()), hash("junction"));
    }
}

#[test]
fn a_run_saved_in_format_1_still_replays_to_its_hash() {
    for ron in [
        include_str!("format-1/junction.ron"),
        include_str!("format-1/highway.ron"),
        include_str!("format-1/market.ron"),
    ] {
        let scene = Catalog::built_in().parse("saved", ron).unwrap();
        let mut simulation = scene.start().unwrap();
        simulation.run_to(scene.tick);
        assert_eq!(Some(simulation.state_hash()), scene.state_hash, "{}", scene.title);
    }
}

#[test]
fn a_damaged_scene_runs_or_is_refused_by_name() {
    let (catalog, folder) = (Catalog::built_in(), Folder::new());
    for name in catalog.names() {
        fuzz(&catalog.source(name).unwrap(), 250, |bytes, _| {
            let scene = catalog.scene(folder.write("damaged.ron", bytes).to_str().unwrap());
            let ran = scene.and_then(|scene| scene.start()).map(|mut simulation| {
                simulation.run_to(20);
                assert_eq!(simulation.tick(), 20);
            });
            ran.map_err(|error| assert_says(&format!("{error:#}"), "damaged.ron")).is_ok()
        });
    }
}

#[test]
fn an_edit_that_the_world_refuses_is_shown_with_its_place() {
    let ron = "(version: 1, world: highway,\redits: [(tick: 9, set: (pinned: \"bad\"))])";
    Folder::with(&[("s.ron", ron)]).refuses("run s.ron", "s.ron:2:33: the edit at tick 9");
}
