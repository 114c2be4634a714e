//! The way of `docs/sumo.md`, from a real run to a revised norm. The manual's own test runs its commands as printed.

use crate::common::{Folder, assert_says, outcome, succeed};

const GUIDE: &str = include_str!("../../docs/sumo.md");
const RUN: &str = "fcd.xml.gz emission.xml.gz tripinfo.xml.gz";
const OBJECTIVE: &str = "--objective 'max(CO2) <= 70g/s & duration <= 35'";

fn recorded_run() -> Folder {
    Folder::copy_of("tests/data/sumo")
}

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    GUIDE
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_guide_shows_what_its_commands_print() {
    let folder = recorded_run();
    let commands = blocks("sh")
        .flat_map(|block| block.replace("\\\n", "").lines().map(str::to_owned).collect::<Vec<_>>());
    let printed: String = commands
        .filter_map(|line| {
            let line = line.strip_prefix("giveway ")?.split(" || ").next()?;
            Some(outcome(&mut folder.giveway(line)).1)
        })
        .collect();
    let shown: Vec<_> =
        blocks("text").flat_map(str::lines).filter(|line| line.trim() != "…").collect();
    assert!(shown.len() > 15);
    shown.iter().for_each(|line| assert_says(&printed, line));
}

#[test]
fn the_norm_is_over_speed_and_not_over_what_the_objective_measures() {
    let folder = recorded_run();
    let revised = folder.json(&format!("revise {RUN} {OBJECTIVE}"));
    let norm = revised["revised"]["norms"][0]["text"].as_str().unwrap();
    assert!(revised["recommended"] == true && norm.contains("type=truck, speed>="), "{revised}");
    assert_eq!(
        (&revised["input"]["vehicles"], &revised["input"]["left_out"]),
        (&130.into(), &19.into())
    );
    assert_eq!(revised["input"]["variables"]["speed"]["unit"], "m/s");
    let checked = folder.json_exiting(1, &format!("check {RUN} {OBJECTIVE} --norm '{norm}'"));
    assert_eq!(checked["score"]["confusion"], revised["revised"]["confusion"]);

    // Emission output has the speeds too, and shows when a trip ends.
    assert_eq!(
        folder.json(&format!("revise emission.xml.gz {OBJECTIVE}"))["revised"],
        revised["revised"]
    );
    let of_speed = folder.json(&format!("revise {RUN} --objective 'max(speed) <= 26'"));
    let norm = of_speed["revised"]["norms"][0]["text"].as_str().unwrap();
    assert!(!norm.contains("speed"), "{norm}");
}

#[test]
fn emissions_summed_over_steps_agree_with_sumos_own_totals() {
    let folder = recorded_run();
    let positive = |objective: &str| {
        let checked = folder.json(&format!(
            "check {RUN} --norm '(always, never, never)' --objective '{objective}'"
        ));
        checked["score"]["confusion"]["true_positive"].as_i64().unwrap()
    };
    // Cars emit under 0.4 kg on this road and trucks over 0.6 kg.
    assert_eq!(positive("sum(CO2) <= 0.5kg"), positive("CO2_abs <= 0.5kg"));
    assert_eq!(positive("sum(CO2) <= 0.5kg"), positive("type = car"));
}

#[test]
#[ignore = "needs SUMO"]
fn a_fresh_run_of_sumo_leads_to_a_limit_for_trucks() {
    let folder = recorded_run();
    RUN.split(' ').for_each(|output| std::fs::remove_file(folder.path(output)).unwrap());
    let script: String = blocks("sh no-test").collect();
    succeed(folder.command("bash", "-ec").arg(script));
    let revised = folder.json(&format!("revise {RUN} {OBJECTIVE}"));
    assert_says(&revised["revised"]["norms"].to_string(), "speed>=");
    let limited = folder.json(&format!(
        "check limited.xml.gz {OBJECTIVE} --norm '(type=truck, speed>=24.66, never)'"
    ));
    assert_eq!(limited["violating"], 0);
}
