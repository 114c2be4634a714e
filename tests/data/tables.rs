//! Tables as they come from spreadsheets, instruments and other programs.

use giveway::formats::traces::{Layout, Sections};

use crate::common::{Folder, assert_says, outcome};
use crate::{as_csv, labelled_by, read, read_all, values};

pub const TABLE: &str = "trace,t,speed [km/h],type,label\na,1,50.5,vélo,1\na,2,70,vélo,1\nb,1,90,truck,0\nb,2,60,truck,0\n";

#[test]
fn a_code_fence_and_the_spelling_of_accents_and_digits_change_nothing() {
    let expected = as_csv(&read(TABLE).unwrap());
    for text in [
        format!("```csv\n{TABLE}```\n"),
        TABLE.replacen('é', "e\u{301}", 1),
        TABLE.replace("50.5", "５０．５"),
        TABLE.replace("trace", "Trajectory ID"),
    ] {
        assert_eq!(as_csv(&read(text).unwrap()), expected);
    }
}

#[test]
fn rows_that_are_no_states_are_refused() {
    let cases = [
        (format!("{TABLE}Total,6,270.5,,\n"), "line 6: `Total` looks like a row of totals"),
        (TABLE.replace("a,2", "a\0,2"), "line 3: this row has control characters"),
        (TABLE.replace("label\n", "label\n-,s,km/h,,\n"), "line 2: this row has no trace id"),
        (TABLE.replace("label\n", "label\nid,(s),km/h,-,\n"), "line 2: this row holds units"),
        (format!("{TABLE}Exported on Monday\n"), "line 6: 1 cell under a header of 5"),
        (format!("{TABLE}Source: our survey,,,,\n"), "line 6: the last row has nothing but an id"),
        (
            TABLE.replace("b,1,90", "a Total,,120.5,,\nb,1,90"),
            "line 4: `a Total` looks like a row of totals",
        ),
        (TABLE.replace("b,1,90,truck,0", "b,90,0"), "line 4: 3 cells under a header of 5"),
        (format!("{TABLE}b,3,6"), "line 6: the file ends in the middle of this row"),
    ];
    for (text, expected) in cases {
        assert_says(&read(text).unwrap_err(), expected);
    }
}

#[test]
fn rows_that_only_resemble_a_header_a_total_or_a_note_are_states() {
    for (text, speeds) in [
        (",trace,speed,level\n0,a,80,pos\n1,b,120,trace\n", "80 | 120"),
        ("trace,speed,level,sign\na,80,info,neg\nb,120,trace,pos\n", "80 | 120"),
        ("trace,speed\nStation Total,80\nStation Shell,120\n", "80 | 120"),
        ("trace,speed\na,80\nb,120\na,90\nb,\n", "80 90 | 120 ?"),
    ] {
        assert_eq!(values(&read(text).unwrap(), "speed"), speeds);
    }
}

#[test]
fn time_that_runs_backwards_is_pointed_out_unless_it_orders_the_states() {
    let newest_first = TABLE.replace("b,1", "b,3");
    assert_says(&read(&newest_first).unwrap().origin.notes[0], "`t` goes backwards in trace `b`");
    let data = read_all(&[newest_first], &Layout { order: Some("t".into()), ..Layout::default() })
        .unwrap();
    assert_eq!(values(&data, "speed [km/h]"), "50.5 70 | 60 90");
    assert!(data.origin.notes.is_empty() && read(TABLE).unwrap().origin.notes.is_empty());
}

#[test]
fn a_unit_in_a_header_lets_thresholds_have_units() {
    let data = read(TABLE).unwrap();
    let check = |norm: &str| data.check(&[norm.parse().unwrap()], 0);
    let checked = check(r#"(always, "speed [km/h]">=25m/s, never)"#).unwrap();
    assert_eq!(
        (&*checked.norms[0].text, checked.violating),
        (r#"(always, "speed [km/h]">=90, never)"#, 1)
    );
    assert_says(
        &check("(t>=2s, always, never)").unwrap_err().to_string(),
        "does not give its unit",
    );
}

#[test]
fn an_objective_overrides_labels_of_any_spelling() {
    let data =
        read_all(&[TABLE.replace(",0\n", ",so-so\n")], &labelled_by("type = truck")).unwrap();
    assert_eq!(data.traces.labels().unwrap(), [false, true]);
}

#[test]
fn several_files_keep_their_traces_apart_and_must_be_alike() {
    let reordered = "label,type,speed [km/h],t,trace\n1,van,30,1,a\n";
    let data = read_all(&[TABLE, reordered], &Layout::default()).unwrap();
    assert_eq!(values(&data, "speed [km/h]"), "50.5 70 | 90 60 | 30");
    let refusal = |files: &[&str], layout| read_all(files, &layout).unwrap_err();
    assert_says(
        &refusal(&[TABLE, "trace,t\na,1\n"], Layout::default()),
        "not those of the first file",
    );
    assert_says(&refusal(&[TABLE, crate::ltl::SAMPLE], Layout::default()), "files of one kind");
    let cut = Layout { sections: Some(Sections::Edge), ..Layout::default() };
    assert_says(&refusal(&[TABLE], cut), "takes no --sections");
}

#[test]
fn without_labels_revise_lists_the_columns_and_a_command_that_works() {
    let folder = Folder::new();
    folder.write("my runs.csv", TABLE.replace("label", "arrived"));
    folder
        .write("bare.csv", TABLE.replace(",label", "").replace(",1\n", "\n").replace(",0\n", "\n"));
    for (file, hint) in [("'my runs.csv'", "--label-column arrived"), ("bare.csv", "--objective")] {
        let (status, text) = outcome(&mut folder.giveway(&format!("revise {file}")));
        assert_eq!(status, 2);
        assert_says(&text, "50.5 to 90");
        let command = text.lines().last().unwrap().strip_prefix("  giveway ").unwrap();
        assert_says(command, hint);
        assert_eq!(folder.json(command)["majority_accuracy"], 0.5);
    }
}

#[test]
fn labels_of_one_class_get_a_reason_and_no_recommendation() {
    let folder = Folder::new();
    let files = [
        (TABLE.replace(",0\n", ",1\n"), "positive"),
        (TABLE.replace(",1\n", ",0\n"), "negative"),
        ("1,0;0,1\n0,0\n---\n".into(), "positive"),
        ("---\n1,0;0,1\n".into(), "negative"),
        (crate::event_logs::LOG.replace("false", "true"), "positive"),
    ];
    for (text, label) in files {
        folder.write("traces", text);
        let text = folder.run("revise traces");
        assert!(text.starts_with(&format!("Not recommended: every trace is {label}")), "{text}");
    }
}

#[test]
fn a_row_may_leave_out_a_label_that_another_gives() {
    let short = TABLE.replace("a,2,70,vélo,1", "a,2,70,vélo");
    assert_eq!(as_csv(&read(short).unwrap()), as_csv(&read(TABLE).unwrap()));
}

#[test]
fn only_numbers_show_whether_a_mark_is_for_decimals() {
    for (text, cell) in [
        ("trace,lanes,speed\na,\"1,2\",\"1,250\"\nb,all,90\nc,all,80\n", "1,250"),
        ("trace;speed\na;1.250\nb;980\n", "1.250"),
    ] {
        assert_says(&read(text).unwrap_err(), &format!("`{cell}` may have decimals or thousands"));
    }
    assert_eq!(values(&read("trace;speed\na;1.250\na;0.5\n").unwrap(), "speed"), "1.25 0.5");
    let ignoring = Layout { unchecked: vec!["t".into()], ..Layout::default() };
    let data = read_all(&["trace;speed;t\na;80,125;0,5\n"], &ignoring).unwrap();
    assert_eq!(values(&data, "speed"), "80.125");
}

#[test]
fn times_of_day_give_an_order_and_are_missed_when_they_run_backwards() {
    let text = "trace,time,speed\na,10:00:00,120\na,09:00:00,80\n";
    assert_says(&read(text).unwrap().origin.notes.concat(), "`time` goes backwards");
    let by_time = Layout { order: Some("time".into()), ..Layout::default() };
    assert_eq!(values(&read_all(&[text], &by_time).unwrap(), "speed"), "80 120");
}
