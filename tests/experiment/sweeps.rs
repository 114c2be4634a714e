//! What a sweep writes, and what it refuses.

use itertools::Itertools;

use crate::common::{Folder, Row};
use crate::{SMALL, assert_same_sweep, number};

#[test]
fn results_do_not_depend_on_the_number_of_jobs() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --jobs 1 --out one"));
    folder.run(&format!("{SMALL} --jobs 7 --out seven"));
    assert_same_sweep(&folder, "one", "seven");
    let runs = folder.rows("one/runs.csv");
    let distinct =
        runs.iter().unique_by(|row| (&row["strategy"], &row["infringement"], &row["seed"]));
    assert_eq!((runs.len(), distinct.count()), (20, 20));
}

#[test]
#[cfg(unix)]
fn a_rows_command_names_the_very_same_run() {
    let folder = Folder::new();
    let norms = "norms=,left(car-heading-right) -> prh(go); front(car-same-heading) -> prh(go)";
    let sweep = "sweep junction --set max_ticks=200 --edit 50:demand=0.2 --seed 7 --seeds 2 --out out --vary";
    folder.run(&format!("{sweep} '{norms}'"));
    let runs = folder.rows("out/runs.csv");
    assert_eq!(runs.iter().map(|row| &row["seed"]).join(" "), "7 8 7 8");
    for row in runs {
        let result = crate::replay(&folder, &row);
        assert_eq!(result["state_hash"], row["state_hash"]);
        assert_eq!(result["throughput"].to_string(), row["throughput"]);
    }
}

#[test]
fn a_time_series_has_every_nth_tick_and_the_last() {
    let folder = Folder::new();
    folder.run("sweep junction --seeds 2 --ticks 25 --every 10 --out out");
    let series = folder.rows("out/series.csv");
    assert_eq!(series.iter().map(|row| &row["tick"]).join(" "), "0 10 20 25 0 10 20 25");
    assert_eq!(series[7]["predicates"], folder.rows("out/runs.csv")[1]["predicates"]);
}

fn is_in(row: &Row, group: &str) -> bool {
    (row["converged"] == "true") == (group == "converged")
}

#[test]
fn unconverged_runs_are_counted_and_kept_out_of_converged_means() {
    let folder = Folder::new();
    let outcome = folder.json(&format!("{SMALL} --out out"));
    let runs = folder.rows("out/runs.csv");
    let unconverged = runs.iter().filter(|row| is_in(row, "unconverged")).count();
    assert!((1..runs.len()).contains(&unconverged));
    assert_eq!(outcome["unconverged"], unconverged);

    let mut covered = 0;
    for line in folder.rows("out/summary.csv").iter().filter(|line| line["measure"] == "throughput")
    {
        let alike = |row: &&Row| {
            row["strategy"] == line["strategy"] && row["infringement"] == line["infringement"]
        };
        let group = runs.iter().filter(alike).filter(|row| is_in(row, &line["over"]));
        let values = group.map(|row| number(row, "throughput")).collect_vec();
        assert_eq!(number(line, "n"), values.len() as f64);
        assert!(
            (number(line, "mean") - values.iter().sum::<f64>() / values.len() as f64).abs() < 1e-12
        );
        covered += values.len();
    }
    assert_eq!(covered, runs.len());
}

#[test]
fn differences_pair_runs_by_seed_and_can_be_asked_for_afterwards() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    assert_eq!(folder.json(&format!("{SMALL} --out out --baseline strategy=BASE"))["resumed"], 20);
    let runs = folder.rows("out/runs.csv");
    let lines = folder.rows("out/differences.csv");
    let lines = lines.iter().filter(|line| line["measure"] == "throughput").collect_vec();
    assert!(!lines.is_empty());
    for line in lines {
        assert_eq!((&*line["strategy"], &*line["baseline"]), ("iron", "strategy=base"));
        let pairs = runs[..10].iter().zip(&runs[10..]).filter(|(iron, base)| {
            iron["infringement"] == line["infringement"]
                && is_in(iron, &line["over"])
                && is_in(base, &line["over"])
        });
        let gaps = pairs
            .map(|(iron, base)| number(iron, "throughput") - number(base, "throughput"))
            .collect_vec();
        assert_eq!(number(line, "pairs"), gaps.len() as f64);
        assert!(
            (number(line, "difference") - gaps.iter().sum::<f64>() / gaps.len() as f64).abs()
                < 1e-12
        );
    }
}

#[test]
fn a_folder_of_another_sweep_or_build_is_left_as_it_is() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let before = folder.read("out/runs.csv");
    for (change, message) in [
        ("--seed 2", "--seeds 5 from --seed 1"),
        ("--set demand=0.5", "demand: 0.75"),
        ("--vary demand=0.5", "other --vary keys"),
        ("--ticks 10", "another --ticks"),
        ("--shard 1/2", "holds shard 1/1"),
    ] {
        folder.refuses(&format!("{SMALL} {change} --out out"), message);
    }
    let manifest = folder.read("out/sweep.json");
    folder.write("out/sweep.json", manifest.replace(r#""build": ""#, r#""build": "x"#));
    folder.refuses(&format!("{SMALL} --out out"), "another build");
    folder.write("out/sweep.json", manifest.replacen(r#""version": 1"#, r#""version": 2"#, 1));
    folder.refuses(&format!("{SMALL} --out out"), "version 1, not 2");
    assert_eq!(folder.read("out/runs.csv"), before);

    folder.write("thesis.tex", "");
    folder.refuses(&format!("{SMALL} --out ."), "not a sweep's");
}

#[test]
fn a_bad_request_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    for (request, message) in [
        ("--vary norms=,nonsense", "`norms` cannot be read"),
        ("--vary demand=0.1 --vary demand=0.2", "twice"),
        ("--vary demand=0.1 --set demand=0.2", "both --set and --vary"),
        ("--vary demand=0.1 --baseline demand=0.2", "never takes"),
        ("--vary demand=0.1 --baseline strategy=iron", "a key of --vary (demand)"),
        ("--vary max_ticks=1..2000 --vary stable_ticks=1..2000", "vary less"),
        ("--seeds 1000000000000", "split it"),
        ("--seed 18446744073709551615", "lower --seed"),
        ("--shard 3/2", "I from 1 to N"),
    ] {
        folder.refuses(&format!("sweep junction --out out {request}"), message);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_users_text_stays_text_in_the_report() {
    let folder = Folder::new();
    let scene = folder.run("scenes junction").replacen("title: \"", "title: \"</pre><script>", 1);
    folder.write("a&b.ron", scene);
    folder.run("sweep a&b.ron --seeds 1 --ticks 1 --out out");
    let html = folder.read("out/report.html");
    assert!(
        html.contains("Sweep of a&amp;b.ron")
            && html.contains("&lt;script&gt;")
            && !html.contains("<script")
    );
}

const TINY: &str = "sweep market --vary stalls=1,2 --seeds 2 --ticks 20 --every 10 --out out";

#[test]
fn a_finished_sweep_keeps_its_runs_when_its_series_is_moved_away() {
    let folder = Folder::new();
    folder.run(TINY);
    let runs = folder.read("out/runs.csv");
    std::fs::rename(folder.path("out/series.csv"), folder.path("series.csv")).unwrap();
    folder.refuses(TINY, "series.csv is missing");
    assert_eq!(folder.read("out/runs.csv"), runs);
}

#[test]
fn a_folder_remembers_its_latest_baseline() {
    let folder = Folder::new();
    for baseline in ["--baseline stalls=1", "--baseline stalls=2", ""] {
        folder.run(&format!("{TINY} {baseline}"));
    }
    folder.run("merge out --out merged");
    for name in ["out", "merged"] {
        assert!(folder.read(&format!("{name}/report.html")).contains("stalls=2"));
        assert_eq!(folder.rows(&format!("{name}/differences.csv"))[0]["baseline"], "stalls=2");
    }
}

#[test]
fn an_edit_may_not_overwrite_a_varied_key_from_the_start() {
    let line = "sweep market --vary carelessness=0,1 --edit 0:carelessness=0.5 --out out";
    Folder::new().refuses(line, "an edit at tick 0 would overwrite it");
}
