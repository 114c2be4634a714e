//! `infer` and `check --spec`, through the real binary.

use itertools::Itertools;
use serde_json::json;

use crate::common::{Folder, outcome};

const SALE: &str =
    "word,operation,antecedent,consequent\nOffer,create,Pay,Item\nWithdraw,cancel,Pay,Item\n";

#[test]
fn on_the_authors_log_paper_scores_as_their_learner_does_and_likelihood_gets_every_word() {
    let folder = Folder::copy_of("tests/market/data");
    let infer = "infer basic.log.csv.gz --truth basic.spec.csv";
    let paper = folder.json(&format!("{infer} --method paper"));
    assert!((paper["precision"].as_f64().unwrap() - 10.0 / 16.0).abs() < 0.1);

    let found = folder.json(infer);
    let fields = ["precision", "interactions", "semantics", "violation_rate"].map(|it| &found[it]);
    assert_eq!(json!(fields), json!([1.0, 1000, "early-close", 0.0]));
    let meanings = found["meanings"].as_array().unwrap();
    let m = meanings.iter().find(|meaning| meaning["word"] == "m").unwrap();
    let fields = ["operation", "antecedent", "consequent", "confident"].map(|it| &m[it]);
    assert_eq!(json!(fields), json!(["create", "b", "x", true]));
    assert_eq!(m["evidence"].as_array().unwrap().len(), 3);

    assert_eq!(folder.json(&format!("{infer} --first 100"))["interactions"], 100);

    let checked = folder.json("check basic.log.csv.gz --spec basic.spec.csv");
    assert_eq!(checked["semantics"], "early-close");
}

#[test]
fn a_scenes_log_can_be_inferred_saved_and_checked() {
    let folder = Folder::new();
    folder.run("run market --set carelessness=0.1 --set variant=punish --out run");
    let found = folder.json("infer run/log.csv --save found.csv --truth run/truth.csv");
    assert_eq!(json!([found["precision"], found["agents"]]), json!([1.0, 8]));

    let checked = folder.json_exiting(1, "check run/log.csv --spec found.csv");
    assert_eq!(checked["violating"], found["violating"]);
    assert_eq!(checked, folder.json_exiting(1, "check run/log.csv --spec run/truth.csv"));

    let saved = folder.read("found.csv");
    folder.refuses("infer run/log.csv --first 5 --save found.csv", "already exists");
    assert_eq!(folder.read("found.csv"), saved);

    let summary = folder.run("infer run/log.csv");
    assert!(summary.contains("Offer = Create(Pay, Item)  [confident]"), "{summary}");
    assert!(summary.contains("*Offer*") && summary.contains("Violating interactions: "));
}

#[test]
fn a_policy_is_saved_with_its_scene_and_used_by_both_learners() {
    let folder = Folder::new();
    folder.run("run market --set variant=policy --set interactions=400 --out run");
    let infer = "infer run/log.csv --policy run/policy.csv --truth run/truth.csv";
    assert_eq!(folder.json(infer)["precision"], 1.0);
    assert_eq!(folder.json(&format!("{infer} --method paper"))["variant"], "policy");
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
    let checked = folder.json_exiting(1, "check log.csv --spec spec.csv");
    assert_eq!(json!([checked["traces"], checked["violating"]]), json!([2, 1]));
    let violation = json!({
        "interaction": "fair", "debtor": "Ann", "creditor": "Bob",
        "word": "Offer", "antecedent": "Pay", "consequent": "Item",
        "created_line": 2, "detached_line": 5,
    });
    assert_eq!(checked["violations"], json!([violation]));
    assert_eq!(checked["never_said"], json!(["Withdraw"]));
    assert!(
        folder.run_exiting(1, "check log.csv --spec spec.csv").contains("Ann still owes Bob Item")
    );
}

#[test]
fn a_specification_can_choose_the_semantics() {
    let log = "interaction,sender,receiver,word\n1,a,b,Offer\n1,a,b,Withdraw\n1,b,a,Pay\n";
    let early = SALE.lines().zip(["semantics", "early-close", ""]);
    let early = early.map(|(line, cell)| format!("{line},{cell}\n")).join("");
    let folder = Folder::with(&[("log.csv", log), ("spec.csv", SALE), ("early.csv", &early)]);
    assert!(
        folder
            .run_exiting(1, "check log.csv --spec spec.csv")
            .contains("Under `early-close`, 0 would")
    );
    folder.run("check log.csv --spec early.csv");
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

#[test]
fn a_policy_or_a_truth_about_other_words_is_refused() {
    let folder = Folder::with(&[
        ("log.jsonl", "{\"interaction\":1,\"sender\":\"a\",\"receiver\":\"b\",\"word\":\"pay\"}\r"),
        ("other.csv", "antecedent,consequent,word,speaker\n*,*,nosuch,debtor\n"),
        ("misspelt.csv", "antecedent,consequent,word,speaker\npay,*,nosuch,debtor\n"),
        ("truth.csv", "word,operation,antecedent,consequent\nfoo,create,bar,baz\n"),
    ]);
    folder.refuses("infer log.jsonl --policy other.csv", "is it the right policy?");
    folder.refuses("infer log.jsonl --truth truth.csv", "is it the right specification?");
    let (status, text) = outcome(&mut folder.giveway("infer log.jsonl --policy misspelt.csv"));
    assert!(status == 0 && text.contains("never said: nosuch"), "{text}");
}
