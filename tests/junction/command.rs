//! `verify`, through the real binary.

use crate::common::{Folder, assert_says};
use crate::*;

/// The line that verifies these norms.
fn verify(shorthand: &str, options: &str) -> String {
    let norms = texts(shorthand).iter().map(|text| format!("--norm '{text}'")).join(" ");
    format!("verify junction {norms} {options}")
}

#[test]
fn a_proof_exits_with_0_and_names_the_norm_that_is_not_needed() {
    let folder = Folder::new();
    let result = folder.json(&verify(TABLE_3, "--out none.ron"));
    assert_eq!(result["verdict"], "proved");
    let norms = result["norms"].as_array().unwrap().iter();
    let needless = norms.filter(|norm| norm["without"].to_string().contains("Not needed"));
    assert_eq!(needless.map(|norm| norm["text"].as_str().unwrap()).collect_vec(), texts("*<<"));
    assert!(!folder.path("none.ron").exists());
}

#[test]
fn a_counterexample_exits_with_1_and_is_saved_as_a_scene_that_crashes() {
    let folder = Folder::new();
    let printed = folder.run_exiting(1, &verify(">** *^* <<*", "--out crash.ron"));
    assert_says(&printed, "as long as no exit ever stalls");
    let replay = folder.json("run crash.ron");
    assert_eq!(
        (&replay["unregulated_collisions"], &replay["regulated_collisions"]),
        (&1.into(), &0.into())
    );
}

#[test]
fn a_file_is_never_overwritten() {
    let folder = Folder::with(&[("mine.ron", "mine")]);
    folder.refuses(&verify(">**", "--out mine.ron"), "already exists");
    assert_eq!(folder.read("mine.ron"), "mine");
}

#[test]
fn without_norms_it_verifies_those_that_the_scene_ends_with() {
    let folder = Folder::new();
    let scene = "junction --set strategy=iron --seed 3";
    let run = folder.json(&format!("run {scene}"));
    let status = if run["verdict"] == "proved" { 0 } else { 1 };
    let verified = folder.json_exiting(status, &format!("verify {scene}"));
    let [run, verified] = [run, verified].map(|result| {
        let norms = result["norms"].as_array().unwrap().iter();
        (result["verdict"].clone(), norms.map(|it| it["text"].to_string()).sorted().collect_vec())
    });
    assert_eq!(run, verified);
}

#[test]
fn bad_input_exits_with_2_and_a_remedy() {
    let folder = Folder::new();
    folder.refuses("verify junction --norm 'left(lorry) -> prh(go)'", "`lorry` is no term");
    folder.refuses("verify market --seed 1", "is no junction");
}
