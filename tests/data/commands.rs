//! `check` and `revise`, through the real binary.

use crate::common::{Folder, assert_says};

const MILD: &str = "--norm '(km>=7 & type=car, speed>=108, km>=8)'";
const LIMITED: &str = "sumo-speed-limit.csv.gz";
const JAM: &str = "sumo-jam.csv.gz";

fn fixtures() -> Folder {
    Folder::copy_of("tests/fixtures")
}

#[test]
fn check_agrees_with_the_authors_code_and_its_status_tells_whether_anything_violates() {
    let folder = fixtures();
    let checked = folder.json_exiting(1, &format!("check {LIMITED} {MILD}"));
    assert_eq!(
        (&checked["traces"], &checked["norms"][0]["violations"][0]["state"]),
        (&1500.into(), &7.into())
    );
    assert!((checked["accuracy"].as_f64().unwrap() - 0.5967).abs() < 5e-5);
    folder.run_exiting(1, &format!("check {LIMITED} {MILD}"));
    folder.run_exiting(0, &format!("check {LIMITED} --norm '(always, speed>=300, never)'"));
    folder.refuses(&format!("check {LIMITED} --norm '(km>=7, speed>=108)'"), "expected");
}

#[test]
fn revise_recommends_a_norm_that_check_scores_the_same() {
    let folder = fixtures();
    let revised = folder.json(&format!("revise {LIMITED} {MILD} --test {JAM}"));
    assert_eq!(
        (&revised["recommended"], &revised["majority_accuracy"]),
        (&true.into(), &0.666.into())
    );
    assert_eq!(revised["constants"]["norms"][0]["text"], "(always, type=truck, never)");
    assert_eq!(revised["test"]["traces"], 300);
    let norm = revised["revised"]["norms"][0]["text"].as_str().unwrap();
    let checked = folder.json_exiting(1, &format!("check {LIMITED} --norm '{norm}'"));
    assert_eq!(checked["accuracy"], revised["revised"]["accuracy"]);
    assert_eq!(folder.json(&format!("revise {LIMITED} --norm '{norm}'"))["verdict"], "no-gain");
}

#[test]
fn a_jam_gets_no_recommendation_and_the_output_leads_with_why() {
    let norm = "(km>=4 & type=car, speed>=72, km>=9)";
    for method in ["exact", "ddnr"] {
        let text = fixtures().run(&format!("revise {JAM} --norm '{norm}' --method {method}"));
        assert!(text.starts_with("Not recommended"), "{text}");
        assert_says(text.lines().nth(1).unwrap(), "Collect");
    }
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    assert_says(&fixtures().run(&format!("revise {LIMITED} --budget 500")), "cut short");
}

#[test]
fn a_column_that_gives_the_label_away_is_named_and_an_objectives_inputs_are_not_used() {
    let folder = Folder::new();
    let rows = (0..80).map(|id| format!("{id},{},{},{}\n", id * 7 % 40, id % 9, id * 7 % 40 < 25));
    folder.write("a.csv", format!("trace,co2,speed,label\n{}", rows.collect::<String>()));
    assert_says(&folder.run("revise a.csv"), "gives the label away: `co2>=25`");
    for hidden in ["--ignore co2", "--objective 'max(co2) < 25'"] {
        let revised = folder.json(&format!("revise a.csv {hidden}"));
        assert_eq!(revised["recommended"], false, "{revised}");
        assert!(revised["revised"].is_object(), "{revised}");
        assert!(!revised["revised"].to_string().contains("co2"), "{revised}");
    }
}

#[test]
fn test_traces_are_other_traces_and_need_no_positive_one() {
    let training = "trace,speed,label\na,50,ok\nb,90,bad\nc,60,ok\n";
    let folder = Folder::with(&[("a.csv", training), ("b.csv", "trace,speed,label\nd,95,bad\n")]);
    folder.refuses("revise a.csv --positive ok --test ./a.csv", "is given twice");
    assert_eq!(folder.json("revise a.csv --positive ok --test b.csv")["test"]["traces"], 1);
}
