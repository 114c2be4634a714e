//! `check` and `revise`, through the real binary.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

use crate::common::outcome;
use crate::fixture;

const MILD: &str = "(km>=7 & type=car, speed>=108, km>=8)";

/// The exit status, and what was printed.
fn giveway(args: &[&str]) -> (i32, String) {
    outcome(cargo_bin_cmd!("giveway").args(args).output().unwrap())
}

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&giveway(&[args, &["--json"]].concat()).1).unwrap()
}

#[test]
fn check_agrees_with_the_authors_code_and_its_status_tells_whether_anything_violates() {
    let file = fixture("sumo-speed-limit");
    let checked = json(&["check", &file, "--norm", MILD]);
    assert_eq!(
        (&checked["traces"], &checked["norms"][0]["violations"][0]["state"]),
        (&1500.into(), &7.into())
    );
    assert!((checked["accuracy"].as_f64().unwrap() - 0.5967).abs() < 5e-5);
    let status = |norm| giveway(&["check", &file, "--norm", norm]).0;
    assert_eq!([MILD, "(always, speed>=300, never)", "(km>=7, speed>=108)"].map(status), [1, 0, 2]);
}

#[test]
fn revise_recommends_a_norm_that_check_scores_the_same() {
    let file = fixture("sumo-speed-limit");
    let revised = json(&["revise", &file, "--norm", MILD, "--test", &fixture("sumo-jam")]);
    assert_eq!(
        (&revised["recommended"], &revised["majority_accuracy"]),
        (&true.into(), &0.666.into())
    );
    assert_eq!(revised["constants"]["norms"][0]["text"], "(always, type=truck, never)");
    assert_eq!(revised["test"]["traces"], 300);
    let text = revised["revised"]["norms"][0]["text"].as_str().unwrap();
    assert_eq!(json(&["check", &file, "--norm", text])["accuracy"], revised["revised"]["accuracy"]);
    assert_eq!(json(&["revise", &file, "--norm", text])["verdict"], "no-gain");
}

#[test]
fn a_jam_gets_no_recommendation_and_the_output_leads_with_why() {
    for method in ["exact", "ddnr"] {
        let (status, text) = giveway(&[
            "revise",
            &fixture("sumo-jam"),
            "--norm",
            "(km>=4 & type=car, speed>=72, km>=9)",
            "--method",
            method,
        ]);
        assert!(
            status == 0
                && text.starts_with("Not recommended")
                && text.lines().nth(1).unwrap().contains("Collect"),
            "{text}"
        );
    }
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let (_, text) = giveway(&["revise", &fixture("sumo-speed-limit"), "--budget", "500"]);
    assert!(text.contains("cut short"), "{text}");
}

#[test]
fn a_column_that_gives_the_label_away_is_named_and_an_objectives_inputs_are_not_used() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = (0..80).map(|id| format!("{id},{},{},{}\n", id * 7 % 40, id % 9, id * 7 % 40 < 25));
    std::fs::write(&file, format!("trace,co2,speed,label\n{}", rows.collect::<String>())).unwrap();
    let path = file.path().to_str().unwrap();
    assert!(giveway(&["revise", path]).1.contains("gives the label away: `co2>=25`"));
    for hidden in [["--ignore", "co2"], ["--objective", "max(co2) < 25"]] {
        let revised = json(&[&["revise", path], &hidden[..]].concat());
        assert!(
            revised["recommended"] == false && !revised["revised"].to_string().contains("co2"),
            "{revised}"
        );
    }
}

#[test]
fn traces_written_by_a_run_show_the_violations_that_its_monitors_saw() {
    let folder = tempfile::tempdir().unwrap();
    let norms = "(km>=3 & type=car, speed>=100, km>=8); (speed>=110, dist<=35, km>=10)";
    let set = ["--set", &format!("norms={norms}"), "--set", "rounds=1", "--set", "vehicles=400"];
    let run =
        json(&[&["run", "highway", "--out", folder.path().to_str().unwrap()], &set[..]].concat());
    let checked =
        json(&["check", folder.path().join("traces.csv").to_str().unwrap(), "--norm", norms]);
    assert!(checked["violating"].as_u64().unwrap() > 10);
    assert_eq!(checked["score"]["confusion"], run["by_round"][0]["confusion"]);
}
