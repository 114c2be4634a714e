//! `infer` and `check --spec`, through the real binary.

use std::process::{Command, Output};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::DATA;

const SALE: &str =
    "word,operation,antecedent,consequent\nOffer,create,Pay,Item\nWithdraw,cancel,Pay,Item\n";

/// A temporary folder in which commands run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, contents) in files {
            std::fs::write(folder.0.path().join(name), contents).unwrap();
        }
        folder
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Runs `giveway`, which must exit with `status`. `DATA` stands for the fixtures' folder.
    #[track_caller]
    fn run(&self, words: &str, status: i32) -> Output {
        let words = words.split_whitespace().map(|word| word.replace("DATA", DATA));
        let mut command = Command::new(env!("CARGO_BIN_EXE_giveway"));
        let output = command.current_dir(&self.0).args(words).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{complaint}");
        output
    }

    #[track_caller]
    fn text(&self, words: &str, status: i32) -> String {
        String::from_utf8(self.run(words, status).stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, words: &str, status: i32) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"), status)).unwrap()
    }

    #[track_caller]
    fn refuses(&self, words: &str, message: &str) {
        let output = self.run(words, 2);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(complaint.contains(message) && output.stdout.is_empty(), "{complaint}");
    }
}

#[test]
fn on_the_authors_log_paper_scores_as_their_learner_does_and_likelihood_gets_every_word() {
    let folder = Folder::with(&[]);
    let infer = "infer DATA/basic.log.csv.gz --truth DATA/basic.spec.csv";
    let paper = folder.json(&format!("{infer} --method paper"), 0);
    assert!((paper["precision"].as_f64().unwrap() - 10.0 / 16.0).abs() < 0.1);

    let found = folder.json(infer, 0);
    let fields = ["precision", "interactions", "semantics", "violation_rate"].map(|it| &found[it]);
    assert_eq!(json!(fields), json!([1.0, 1000, "early-close", 0.0]));
    let meanings = found["meanings"].as_array().unwrap();
    let m = meanings.iter().find(|meaning| meaning["word"] == "m").unwrap();
    let fields = ["operation", "antecedent", "consequent", "confident"].map(|it| &m[it]);
    assert_eq!(json!(fields), json!(["create", "b", "x", true]));
    assert_eq!(m["evidence"].as_array().unwrap().len(), 3);

    assert_eq!(folder.json(&format!("{infer} --first 100"), 0)["interactions"], 100);

    let checked = folder.json("check DATA/basic.log.csv.gz --spec DATA/basic.spec.csv", 0);
    assert_eq!(checked["semantics"], "early-close");
}

#[test]
fn a_scenes_log_can_be_inferred_saved_and_checked() {
    let folder = Folder::with(&[]);
    folder.run("run market --set carelessness=0.1 --set variant=punish --out run", 0);
    let found = folder.json("infer run/log.csv --save found.csv --truth run/truth.csv", 0);
    assert_eq!(json!([found["precision"], found["agents"]]), json!([1.0, 8]));

    let checked = folder.json("check run/log.csv --spec found.csv", 1);
    assert_eq!(checked["violating"], found["violating"]);
    assert_eq!(checked, folder.json("check run/log.csv --spec run/truth.csv", 1));

    let saved = folder.read("found.csv");
    folder.refuses("infer run/log.csv --first 5 --save found.csv", "already exists");
    assert_eq!(folder.read("found.csv"), saved);

    let summary = folder.text("infer run/log.csv", 0);
    assert!(summary.contains("Offer = Create(Pay, Item)  [confident]"), "{summary}");
    assert!(summary.contains("*Offer*") && summary.contains("Violating interactions: "));
}

#[test]
fn a_policy_is_saved_with_its_scene_and_used_by_both_learners() {
    let folder = Folder::with(&[]);
    folder.run("run market --set variant=policy --set interactions=400 --out run", 0);
    let infer = "infer run/log.csv --policy run/policy.csv --truth run/truth.csv";
    assert_eq!(folder.json(infer, 0)["precision"], 1.0);
    assert_eq!(folder.json(&format!("{infer} --method paper"), 0)["variant"], "policy");
}

#[test]
fn commitments_are_kept_per_pair_and_each_violation_is_named() {
    let log = "interaction,sender,receiver,word
fair,Ann,Bob,Offer
shop,Ann,Bob,Offer
fair,Ann,Cy,Offer
fair,Bob,Ann,Pay
fair,Cy,Ann,Pay
shop,Cy,Ann,Pay
fair,Ann,Cy,Item
shop,Ann,Bob,Item
";
    let folder = Folder::with(&[("log.csv", log), ("spec.csv", SALE)]);
    let checked = folder.json("check log.csv --spec spec.csv", 1);
    assert_eq!(json!([checked["traces"], checked["violating"]]), json!([2, 1]));
    let violation = json!({
        "interaction": "fair", "debtor": "Ann", "creditor": "Bob",
        "word": "Offer", "antecedent": "Pay", "consequent": "Item",
        "created_line": 2, "detached_line": 5,
    });
    assert_eq!(checked["violations"], json!([violation]));
    assert_eq!(checked["never_said"], json!(["Withdraw"]));
    assert!(folder.text("check log.csv --spec spec.csv", 1).contains("Ann still owes Bob Item"));
}

#[test]
fn a_specification_can_choose_the_semantics() {
    let log = "interaction,sender,receiver,word\n1,a,b,Offer\n1,a,b,Withdraw\n1,b,a,Pay\n";
    let early = SALE.lines().zip(["semantics", "early-close", ""]);
    let early = early.map(|(line, cell)| format!("{line},{cell}\n")).join("");
    let folder = Folder::with(&[("log.csv", log), ("spec.csv", SALE), ("early.csv", &early)]);
    assert!(
        folder.text("check log.csv --spec spec.csv", 1).contains("Under `early-close`, 0 would")
    );
    folder.run("check log.csv --spec early.csv", 0);
}

#[test]
fn bad_input_is_refused_with_its_place_and_remedy() {
    let head = "interaction,sender,receiver,word\n1,a,b,Offer\n";
    for (row, message) in [
        ("1,b,b,Pay", "log.csv, line 3: b is both sender and receiver"),
        ("1,b,a,", "log.csv, line 3: `word` is empty"),
        ("1,b,a,OFFER", "`--case ignore`"),
    ] {
        Folder::with(&[("log.csv", &format!("{head}{row}\n"))]).refuses("infer log.csv", message);
    }
    let folder = Folder::with(&[
        ("log.csv", head),
        ("long.csv", &(head.to_owned() + &"1,b,a,Pay\n".repeat(200))),
        ("columns.csv", "interaction,sender,word\n1,a,Offer\n"),
        ("log.jsonl", "{\"interaction\": 1, \"sender\": \"a\"}\n"),
        ("array.json", "\n[\n  {\"interaction\": 1}\n]\n"),
        ("twice.csv", &format!("{SALE}Offer,none,,\n")),
        ("other.csv", "word,operation,antecedent,consequent\nBid,create,Accept,Ship\n"),
        ("policy.csv", "antecedent,consequent,word,speaker\n*,Item,Sorry,judge\n"),
    ]);
    for (words, message) in [
        ("infer missing.csv", "missing.csv: cannot be read"),
        ("infer array.json", "write one object a line"),
        ("infer columns.csv", "there is no `receiver` column"),
        ("infer log.jsonl", "line 1: this message has no `receiver`"),
        ("infer log.csv --policy policy.csv", "line 2: `speaker` is `judge`"),
        ("infer log.csv --method paper --variant punish", "needs a `punished` column"),
        ("infer long.csv --method paper", "line 202: the paper's learner takes at most 200"),
        ("check log.csv --spec twice.csv", "line 4: `Offer` has another meaning on line 2"),
        ("check log.csv --spec other.csv", "is it the right specification?"),
    ] {
        folder.refuses(words, message);
    }
}
