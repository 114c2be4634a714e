//! The real binary: `scenes`, `run`, and what happens without a window.

use assert_cmd::assert::OutputAssertExt;

use crate::common::{Folder, assert_says};

/// A scene that runs quickly.
const IRON: &str = "junction --set strategy=iron --set verdict=false";

#[test]
fn a_seed_fixes_the_run_and_ticks_are_exact() {
    let run = |seed| Folder::new().json(&format!("run {IRON} --seed {seed} --ticks 20000"));
    let result = run(7);
    assert_eq!(result, run(7));
    assert_ne!(result["state_hash"], run(8)["state_hash"]);
    assert_eq!((&result["seed"], &result["ticks"]), (&7.into(), &20_000.into()));
}

#[test]
fn a_printed_scene_runs_as_the_built_in_one() {
    let folder = Folder::new();
    let hash = |scene: &str| folder.json(&format!("run {scene} --ticks 5"))["state_hash"].take();
    for scene in folder.json("scenes")["scenes"].as_array().unwrap() {
        let name = scene["name"].as_str().unwrap();
        folder.write("mine.ron", folder.run(&format!("scenes {name}")));
        assert_eq!(hash("mine.ron"), hash(name));
    }
}

#[test]
fn out_holds_the_metrics_the_norms_and_a_scene_that_replays() {
    let folder = Folder::new();
    let run = format!("run {IRON} --ticks 250 --edit 40:demand=0.5 --out out");
    let result = folder.json(&run);

    let metrics = folder.rows("out/metrics.csv");
    assert_eq!((metrics.len(), &*metrics[250]["tick"]), (251, "250"));
    assert_eq!(metrics[250]["predicates"], result["predicates"].to_string());
    let norms = folder.read("out/norms.csv");
    assert!(result["norms"][0].is_object());
    for norm in result["norms"].as_array().unwrap() {
        assert_says(&norms, norm["text"].as_str().unwrap());
    }
    assert_eq!(folder.json("run out/scene.ron --ticks 250"), result);

    folder.refuses(&run, "already holds files");
    assert_eq!(folder.read("out/norms.csv"), norms);
}

#[test]
fn bad_input_gets_status_2_and_a_remedy() {
    for (line, remedy) in [
        ("run junktion", "one of junction"),
        ("rnu junction", "The commands are scenes, run"),
        ("run missing.ron", "missing.ron: cannot be read"),
        ("run junction --set infringement", "write KEY=VALUE"),
        ("run junction --set infringement=2", "a number from 0 to 1"),
        ("run junction --edit demand=1", "TICK:KEY=VALUE"),
        ("junction --set stratgy=iron", "Did you mean `strategy`?"),
    ] {
        Folder::new().refuses(line, remedy);
    }
}

#[test]
fn a_run_goes_on_to_an_edit_that_comes_after_its_end() {
    let folder = Folder::new();
    let end = folder.json(&format!("run {IRON}"))["ticks"].as_u64().unwrap();
    let edited = folder.json(&format!("run {IRON} --edit {}:infringement=0", end + 500));
    assert_eq!(edited["ticks"], end + 501);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_a_whole_folder() {
    let folder = Folder::new();
    let mut endless = folder.giveway(&format!("run {IRON} --ticks 1000000000 --out out"));
    let mut run = crate::common::Running::start(endless.stderr(std::process::Stdio::null()));
    run.wait_until_written(&folder.path("out/metrics.csv"), 0);
    assert_eq!(run.stop_with("INT").code(), Some(2));
    let result: serde_json::Value = serde_json::from_str(&folder.read("out/result.json")).unwrap();
    assert_eq!(folder.rows("out/metrics.csv").last().unwrap()["tick"], result["ticks"].to_string());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    folder.giveway(&format!("run {IRON}")).stdout(writer).assert().success().stderr("");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_scene_runs_in_the_terminal() {
    let folder = Folder::new();
    let output = folder.giveway(IRON).assert().success().get_output().clone();
    assert_says(&String::from_utf8_lossy(&output.stderr), "No window can be opened");
    let hash = folder.json(&format!("run {IRON}"))["state_hash"].take();
    assert_says(&String::from_utf8_lossy(&output.stdout), hash.as_str().unwrap());
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn with_no_graphics_adapter_record_says_what_to_install() {
    let folder = Folder::new();
    let mut record = folder.giveway("record junction --out film.mp4");
    record.envs([
        ("VK_DRIVER_FILES", "none"),
        ("VK_ICD_FILENAMES", "none"),
        ("WGPU_BACKEND", "vulkan"),
    ]);
    let output = record.assert().code(2).get_output().clone();
    assert_says(&String::from_utf8_lossy(&output.stderr), "mesa-vulkan-drivers");
    assert!(!folder.path("film.mp4").exists());
}
