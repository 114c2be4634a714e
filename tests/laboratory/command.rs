//! The real binary: `scenes`, `run`, and what happens without a window.

use std::fs;
use std::process::Stdio;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

const IRON: [&str; 6] = ["run", "junction", "--set", "strategy=iron", "--set", "verdict=false"];

fn json(args: &[&str]) -> Value {
    let output = cargo_bin_cmd!()
        .args(args)
        .arg("--json")
        .assert()
        .success()
        .stderr("")
        .get_output()
        .clone();
    serde_json::from_slice(&output.stdout).expect("standard output is one JSON object")
}

fn refusal(args: &[&str]) -> String {
    let output = cargo_bin_cmd!().args(args).assert().code(2).stdout("").get_output().clone();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_seed_fixes_the_run_and_ticks_are_exact() {
    let run = |seed| json(&[&IRON[..], &["--seed", seed, "--ticks", "20000"]].concat());
    assert_eq!(run("7"), run("7"));
    assert_ne!(run("7")["state_hash"], run("8")["state_hash"]);
    assert_eq!((&run("7")["seed"], &run("7")["ticks"]), (&7.into(), &20_000.into()));
}

#[test]
fn a_printed_scene_runs_as_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    for scene in json(&["scenes"])["scenes"].as_array().unwrap() {
        let name = scene["name"].as_str().unwrap();
        fs::write(
            &path,
            &cargo_bin_cmd!().args(["scenes", name]).assert().success().get_output().stdout,
        )
        .unwrap();
        let hash = |scene| json(&["run", scene, "--ticks", "5"])["state_hash"].clone();
        assert_eq!(hash(path.to_str().unwrap()), hash(name));
    }
}

#[test]
fn out_holds_the_metrics_the_norms_and_a_scene_that_replays() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("results");
    let args =
        [&IRON[..], &["--ticks", "250", "--edit", "40:demand=0.5", "--out", out.to_str().unwrap()]]
            .concat();
    let result = json(&args);

    let mut metrics = csv::Reader::from_path(out.join("metrics.csv")).unwrap();
    let column = metrics.headers().unwrap().iter().position(|name| name == "predicates").unwrap();
    let rows: Vec<_> = metrics.records().map(Result::unwrap).collect();
    assert_eq!(
        (rows.len(), &rows[250][0], &rows[250][column]),
        (251, "250", &*result["predicates"].to_string())
    );
    let norms = fs::read_to_string(out.join("norms.csv")).unwrap();
    assert!(
        result["norms"]
            .as_array()
            .unwrap()
            .iter()
            .all(|norm| norms.contains(norm["text"].as_str().unwrap()))
    );
    assert_eq!(json(&["run", out.join("scene.ron").to_str().unwrap(), "--ticks", "250"]), result);

    assert!(refusal(&args).contains("already holds files"));
    assert_eq!(fs::read_to_string(out.join("norms.csv")).unwrap(), norms);
}

#[test]
fn bad_input_gets_status_2_and_a_remedy() {
    for (args, remedy) in [
        (&["run", "junktion"][..], "one of junction"),
        (&["rnu", "junction"], "The commands are scenes, run"),
        (&["run", "missing.ron"], "missing.ron: cannot be read"),
        (&["run", "junction", "--set", "infringement"], "write KEY=VALUE"),
        (&["run", "junction", "--set", "infringement=2"], "a number from 0 to 1"),
        (&["run", "junction", "--edit", "demand=1"], "TICK:KEY=VALUE"),
        (&["junction", "--set", "stratgy=iron"], "Did you mean `strategy`?"),
    ] {
        let message = refusal(args);
        assert!(message.contains(remedy), "{args:?}: {message}");
    }
}

#[test]
fn a_run_goes_on_to_an_edit_that_comes_after_its_end() {
    let end = json(&IRON)["ticks"].as_u64().unwrap();
    let edit = format!("{}:infringement=0", end + 500);
    assert_eq!(json(&[&IRON[..], &["--edit", &edit]].concat())["ticks"], end + 501);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_a_whole_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_giveway"));
    command.args(IRON).args(["--ticks", "1000000000", "--out"]).arg(folder.path());
    let mut run = command.stderr(Stdio::null()).spawn().unwrap();
    let metrics = folder.path().join("metrics.csv");
    while !fs::metadata(&metrics).is_ok_and(|file| file.len() > 0) {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    let kill = format!("kill -s INT {}", run.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(run.wait().unwrap().code(), Some(2));
    let last =
        csv::Reader::from_path(metrics).unwrap().records().map(Result::unwrap).last().unwrap();
    let result: Value =
        serde_json::from_slice(&fs::read(folder.path().join("result.json")).unwrap()).unwrap();
    assert_eq!(last[0], result["ticks"].to_string());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_giveway"));
    let output = command.args(IRON).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_scene_runs_in_the_terminal() {
    let mut command = cargo_bin_cmd!();
    command
        .args(&IRON[1..])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    let output = command.assert().success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("No window can be opened"));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains(json(&IRON)["state_hash"].as_str().unwrap())
    );
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn with_no_graphics_adapter_record_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("film.mp4");
    let mut command = cargo_bin_cmd!();
    command.args(["record", "junction", "--out"]).arg(&out);
    command
        .env("VK_DRIVER_FILES", "none")
        .env("VK_ICD_FILENAMES", "none")
        .env("WGPU_BACKEND", "vulkan");
    let output = command.assert().code(2).get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
    assert!(!out.exists());
}
