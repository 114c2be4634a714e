//! `verify`, through the real binary.

use std::path::Path;

use crate::*;

/// The exit status, and all that was printed.
fn giveway(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_giveway"));
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    outcome(output)
}

fn verify(folder: &Path, shorthand: &str, more: &[&str]) -> (i32, String) {
    let texts = texts(shorthand);
    let norms = texts.iter().flat_map(|text| ["--norm", text]);
    let arguments = ["verify", "junction"].into_iter().chain(norms).chain(more.iter().copied());
    giveway(folder, &arguments.collect_vec())
}

fn json(printed: &str) -> Value {
    serde_json::from_str(printed).unwrap()
}

#[test]
fn a_proof_exits_with_0_and_names_the_norm_that_is_not_needed() {
    let folder = tempfile::tempdir().unwrap();
    let (status, printed) = verify(folder.path(), TABLE_3, &["--json", "--out", "none.ron"]);
    let result = json(&printed);
    assert_eq!((status, result["verdict"].as_str()), (0, Some("proved")));
    let norms = result["norms"].as_array().unwrap().iter();
    let needless = norms.filter(|norm| norm["without"].to_string().contains("Not needed"));
    assert_eq!(needless.map(|norm| norm["text"].as_str().unwrap()).collect_vec(), texts("*<<"));
    assert!(!folder.path().join("none.ron").exists());
}

#[test]
fn a_counterexample_exits_with_1_and_is_saved_as_a_scene_that_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let (status, printed) = verify(folder.path(), ">** *^* <<*", &["--out", "crash.ron"]);
    assert_eq!(status, 1);
    assert!(printed.contains("as long as no exit ever stalls"), "{printed}");
    let replay = json(&giveway(folder.path(), &["run", "crash.ron", "--json"]).1);
    assert_eq!(
        (&replay["unregulated_collisions"], &replay["regulated_collisions"]),
        (&1.into(), &0.into())
    );
}

#[test]
fn a_file_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    std::fs::write(&path, "mine").unwrap();
    let (status, printed) = verify(folder.path(), ">**", &["--out", "mine.ron"]);
    assert!(status == 2 && printed.contains("exists already"), "{printed}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "mine");
}

#[test]
fn without_norms_it_verifies_those_that_the_scene_ends_with() {
    let scene = ["junction", "--set", "strategy=iron", "--seed", "3", "--json"];
    let [run, verified] = ["run", "verify"].map(|command| {
        let result = json(&giveway(Path::new("."), &[&[command], &scene[..]].concat()).1);
        let norms = result["norms"].as_array().unwrap().iter();
        (result["verdict"].clone(), norms.map(|it| it["text"].to_string()).sorted().collect_vec())
    });
    assert_eq!(run, verified);
}

#[test]
fn bad_input_exits_with_2_and_a_remedy() {
    for (arguments, remedy) in [
        (["verify", "junction", "--norm", "left(lorry) -> prh(go)"], "`lorry` is no term"),
        (["verify", "market", "--seed", "1"], "is no junction"),
    ] {
        let (status, printed) = giveway(Path::new("."), &arguments);
        assert!(status == 2 && printed.contains(remedy), "{printed}");
    }
}
