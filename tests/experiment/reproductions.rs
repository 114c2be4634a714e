//! `reproduce`, at its reduced size.

use itertools::Itertools;
use serde_json::Value;

use crate::common::{Folder, Row};
use crate::number;

/// A paper's reproduction, in the folder `out`.
struct Reproduction {
    folder: Folder,
    findings: Vec<Value>,
    runs: Vec<Row>,
}

impl Reproduction {
    /// Also checks that the report has each of `figures` and names each of `tables`.
    fn of(paper: &str, figures: &str, tables: &[&str]) -> Self {
        let folder = Folder::new();
        let result = folder.json(&format!("reproduce {paper} --quick --out out"));
        assert_eq!(
            result,
            serde_json::from_str::<Value>(&folder.read("out/findings.json")).unwrap()
        );
        let report = folder.read("out/report.html");
        assert!(result["reduced"] == true && report.contains("This is a reduced run"));
        for name in figures.split_whitespace() {
            assert!(report.contains(&folder.read(&format!("out/figures/{name}.svg"))), "{name}");
            assert!(!folder.rows(&format!("out/figures/{name}.csv")).is_empty());
        }
        assert!(tables.iter().all(|table| report.contains(table)));
        Self {
            findings: result["findings"].as_array().unwrap().clone(),
            runs: folder.rows("out/runs.csv"),
            folder,
        }
    }

    fn rows<'a>(&'a self, cells: &'a [(&str, &str)]) -> impl Iterator<Item = &'a Row> {
        self.runs.iter().filter(|row| cells.iter().all(|(column, cell)| row[*column] == *cell))
    }

    /// That a finding shows the mean of `column` over the rows of `runs.csv` that have `cells`.
    #[track_caller]
    fn assert_mean(&self, [claim, side]: [&str; 2], column: &str, cells: &[(&str, &str)]) {
        let finding = self.findings.iter().find(|finding| finding["claim"] == claim);
        let shown = finding.unwrap()[side].as_str().unwrap();
        let values = self.rows(cells).map(|row| number(row, column)).collect_vec();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let decimals = shown.split_once('.').unwrap().1.len();
        assert_eq!(shown, format!("{mean:.decimals$}"));
    }
}

#[test]
fn iron_is_reported_from_runs_that_can_be_opened() {
    let figures = "figure-6-iron figure-6-cover figure-7-iron figure-7-cover figure-8 figure-9 figure-10 proved thresholds-predicates";
    let iron = Reproduction::of("iron", figures, &["Table III", "Section 7"]);
    iron.assert_mean(
        ["Norms explored (the paper's one run, our mean)", "our_method"],
        "explored",
        &[("method", "cover"), ("infringement", "0.3"), ("converged", "true")],
    );
    #[cfg(unix)]
    for method in ["iron", "cover"] {
        let cells = [("method", method), ("converged", "true")];
        let row = iron.rows(&cells).next().unwrap();
        let result = crate::replay(&iron.folder, row);
        assert_eq!(result["last_change"].to_string(), row["last_change"]);
        assert_eq!(result["verdict"], row["verdict"]);
    }
}

#[test]
fn ddnr_is_reported_from_data_sets_that_can_be_opened() {
    let figures = "figure-6 figure-7-weakening figure-7-strengthening figure-7-alteration figure-8 table-6 table-7 enforcement";
    let tables = ["Table 4.", "Table 5.", "Table 6.", "Table 7.", "Figure 9.", "Wilcoxon", "Cohen"];
    let ddnr = Reproduction::of("ddnr", figures, &tables);
    ddnr.assert_mean(
        ["Accuracy after alteration", "reimplementation"],
        "accuracy",
        &[("experiment", "alteration"), ("method", "ddnr")],
    );
    ddnr.assert_mean(
        ["Accuracy on independent traces", "our_method"],
        "accuracy",
        &[("experiment", "independent test set"), ("method", "exact"), ("traces", "test")],
    );
    let size = |row: &Row| {
        let cells = ["true_positive", "false_positive", "true_negative", "false_negative"];
        cells.iter().map(|cell| number(row, cell)).sum::<f64>()
    };
    let split = ddnr.rows(&[("experiment", "75-25 split")]).map(size).dedup();
    assert_eq!(split.collect_vec(), [112.0, 38.0]);
    #[cfg(unix)]
    for row in ddnr.rows(&[("experiment", "alteration"), ("method", "original")]) {
        let first_round = &crate::replay(&ddnr.folder, row)["by_round"][0];
        assert_eq!(first_round["accuracy"], number(row, "accuracy"));
    }
}

#[test]
fn commitments_are_reported_from_their_trials() {
    let figures = "table-1 figure-1-paper figure-2-paper figure-3-paper figure-1-likelihood figure-2-likelihood figure-3-likelihood";
    let commitments = Reproduction::of("commitments", figures, &["Table 1."]);
    commitments.assert_mean(
        ["Compliance after 50 interactions", "reimplementation"],
        "value",
        &[("measure", "compliance"), ("learner", "paper"), ("interactions", "50")],
    );
}

#[test]
fn a_reproduction_depends_on_its_seeds_and_not_on_its_jobs() {
    let folder = Folder::new();
    let runs = [("a", "--jobs 1"), ("b", "--jobs 3"), ("c", "--seed 5")].map(|(out, option)| {
        folder.run(&format!("reproduce commitments --quick --out {out} {option}"));
        folder.read(&format!("{out}/runs.csv"))
    });
    assert!(runs[0] == runs[1] && runs[0] != runs[2]);
    assert_eq!(folder.read("a/report.html"), folder.read("b/report.html"));
}

#[test]
fn a_folder_in_use_is_refused() {
    let folder = Folder::new();
    folder.write("runs.csv", "mine");
    folder.refuses("reproduce iron --out .", "already holds files");
    assert_eq!(folder.read("runs.csv"), "mine");
}
