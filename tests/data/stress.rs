//! Every reader meets empty, truncated, huge, nested and explosive input, under a cap on memory and processor time.

use itertools::Itertools;
use rayon::prelude::*;

use crate::common::{Folder, gzip, outcome};
use crate::{event_logs, ltl, sumo, tables};

const LOG: &str =
    "interaction,sender,receiver,word\n1,ann,bob,offer\n1,bob,ann,pay\n1,ann,bob,ship\n";
const JSON_LINES: &str = r#"{"interaction":1,"sender":"ann","receiver":"bob","word":"offer"}
{"interaction":1,"sender":"bob","receiver":"ann","word":"pay"}
"#;
const SPECIFICATION: &str = "word,operation,antecedent,consequent\noffer,create,pay,ship\n";
const POLICY: &str = "antecedent,consequent,word,speaker\npay,ship,offer,debtor\n";

const TRACES: &str = "check input --norm '(always, never, never)'";

/// A command that reads `input`, a file that it accepts, and the bytes of it after which any may follow.
struct Reader {
    command: &'static str,
    good: String,
    opening: &'static str,
}

fn readers() -> Vec<Reader> {
    let reader = |command, good: &str, opening| Reader { command, good: good.into(), opening };
    vec![
        reader(TRACES, tables::TABLE, "label\n"),
        reader(TRACES, sumo::FCD_CSV, "leaderGap\n"),
        reader(TRACES, &sumo::fcd(), "<fcd-export>"),
        reader(TRACES, sumo::TRIPINFO, "<tripinfos>"),
        reader(TRACES, event_logs::LOG, "<trace>"),
        reader(TRACES, ltl::SAMPLE, "0,1\n"),
        reader("infer input", LOG, "word\n"),
        reader("infer input", JSON_LINES, "\"word\":"),
        reader("check log.csv --spec input", SPECIFICATION, "consequent\n"),
        reader("infer log.csv --policy input", POLICY, "speaker\n"),
    ]
}

impl Reader {
    /// The good file's start, and then `rest`.
    fn then(&self, rest: &str) -> Vec<u8> {
        let (start, _) = self.good.split_once(self.opening).unwrap();
        [start, self.opening, rest].concat().into_bytes()
    }
}

/// Runs a command on `input` with 500 MB of data and 10 s of processor time. It must keep within both.
fn capped(command: &str, input: &[u8]) -> (i32, String) {
    let folder = Folder::new();
    folder.write(if command.ends_with(".ron") { "input.ron" } else { "input" }, input);
    folder.write("log.csv", LOG);
    let script = format!("ulimit -d 500000 && ulimit -t 10 && exec \"$0\" {command}");
    let (status, text) = outcome(&mut folder.shell(&script));
    assert!(!text.contains("out of memory"), "{command}");
    (status, text)
}

#[track_caller]
fn assert_refused(command: &str, input: &[u8], causes: &[&str]) {
    let (status, text) = capped(command, input);
    let names_cause = causes.is_empty() || causes.iter().any(|cause| text.contains(cause));
    let start = String::from_utf8_lossy(&input[..input.len().min(200)]);
    assert!(
        status == 2 && text.starts_with("error: input") && text.len() < 2000 && names_cause,
        "`{command}` on {start:?} ended with {status}: {:.2000}",
        text
    );
}

/// A gzip file of `start` and then 4 GB of `unit`, made of many members so that it takes no time to pack.
fn bomb(start: &[u8], unit: &str) -> Vec<u8> {
    let megabyte = gzip(unit.repeat((1 << 20) / unit.len()).as_bytes());
    [gzip(start), megabyte.repeat(4096)].concat()
}

#[test]
fn a_good_file_is_read_within_the_caps() {
    for Reader { command, good, .. } in readers() {
        let (status, text) = capped(command, &gzip(good.as_bytes()));
        assert_eq!(status, 0, "{text}");
    }
}

#[test]
fn empty_and_binary_files_are_refused() {
    let noise = (0..5000_u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 13) as u8).collect_vec();
    for command in readers().iter().map(|reader| reader.command).unique() {
        for empty in [&b""[..], b" \r\n\n", b"\xef\xbb\xbf", &gzip(b"")] {
            assert_refused(command, empty, &["empty"]);
        }
        assert_refused(command, &noise, &[]);
        assert_refused(command, &[0; 5000], &[]);
        assert_refused(command, b"PK\x03\x04 and so on", &["workbook"]);
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for reader in readers() {
        let packed = gzip(reader.good.as_bytes());
        assert_refused(reader.command, &packed[..packed.len() / 2], &["cut short"]);
        let start = reader.then("").len();
        assert_refused(reader.command, &reader.good.as_bytes()[..start + 3], &[]);
    }
}

#[test]
fn an_endless_line_is_refused() {
    readers().par_iter().for_each(|reader| {
        for (opening, filler) in [("", "7"), ("\"", "x"), ("<", "x"), ("", "0,")] {
            let line = format!("{opening}{}", filler.repeat((17 << 20) / filler.len()));
            assert_refused(reader.command, &reader.then(&line), &["the most that is read"]);
        }
    });
}

#[test]
fn deep_nesting_is_refused() {
    for reader in readers() {
        let (unit, cause) =
            if reader.opening.starts_with('<') { ("<a>", &["nested"][..]) } else { ("[", &[][..]) };
        assert_refused(reader.command, &reader.then(&unit.repeat(300_000)), cause);
    }
}

#[test]
fn a_gzip_bomb_is_refused_whether_it_holds_rubbish_or_valid_records() {
    let records = [
        "a,1,5,x,1\n",
        "1;a;car;9;5;e_0;-1\n",
        "<timestep time=\"1\"><vehicle id=\"a\"/></timestep>",
        "<personinfo/>",
        "<event/>",
        "1,0\n",
        "1,ann,bob,offer\n",
        " ",
        ",,,\n",
        ",,,\n",
    ];
    readers().par_iter().zip(records).for_each(|(reader, record)| {
        for unit in ["\0", "\n", record] {
            let cause = if unit == record { &["the most that"][..] } else { &[] };
            assert_refused(reader.command, &bomb(&reader.then(""), unit), cause);
        }
    });
}

#[test]
fn entities_are_not_expanded() {
    let entities = (1..12)
        .map(|level| format!("<!ENTITY e{level} \"{}\">", format!("&e{};", level - 1).repeat(10)));
    let log = format!(
        "<!DOCTYPE log [<!ENTITY e0 \"ha\">{}]><log><trace><event><string key=\"k\" value=\"&e11;\"/></event></trace></log>",
        entities.format("")
    );
    assert_refused(TRACES, log.as_bytes(), &["e11"]);
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_table() {
    let names =
        |count, pattern: &str| (0..count).map(|at| pattern.replace('#', &format!("{at}"))).join("");
    let wide = format!("trace{}\n{}", names(9000, ",c#"), "a,1\n".repeat(200_000));
    assert_refused(TRACES, wide.as_bytes(), &["2 cells under a header of 9001"]);
    assert_refused(
        TRACES,
        format!("trace{}\na,1\n", names(20_000, ",c#")).as_bytes(),
        &["10000 columns"],
    );

    let log = |keys| {
        let attributes = names(keys, "<int key=\"k#\" value=\"1\"/>");
        format!("<log><trace>{attributes}{}</trace></log>", "<event/>".repeat(500_000))
    };
    assert_refused(TRACES, log(1900).as_bytes(), &["leave out the rare ones"]);
    assert_refused(TRACES, log(5000).as_bytes(), &["different attributes"]);
    let fcd = format!(
        "<fcd-export><timestep time=\"1\"><vehicle id=\"a\"{}/></timestep></fcd-export>",
        names(5000, " a#=\"1\"")
    );
    assert_refused(TRACES, fcd.as_bytes(), &["different attributes"]);
}

#[test]
fn a_search_over_thousands_of_variables_must_be_told_which_to_use() {
    let row = |trace: usize| (0..3000).map(|column| (trace * 7 + column) % 11).join(",");
    let rows =
        (0..40).map(|trace| format!("{trace},{},{}\n", u8::from(trace * 7 % 11 < 6), row(trace)));
    let table = format!(
        "trace,label,{}\n{}",
        (0..3000).map(|at| format!("c{at}")).join(","),
        rows.format("")
    );
    let (status, text) = capped("revise input", table.as_bytes());
    assert!(status == 2 && text.contains("at most 300"), "{text}");
    for choice in ["--prohibit c0", "--norm '(always, c0>=2, never)'"] {
        let (status, text) = capped(&format!("revise input {choice}"), table.as_bytes());
        assert!(status == 0 && text.contains("(always, c0>=6, never)"), "{text}");
    }
}

#[test]
fn a_scene_that_is_empty_cut_short_nested_or_a_bomb_is_refused() {
    let good = include_bytes!("../../scenes/t-junction.ron");
    let nested =
        format!("(version: 1, world: junction, settings: (demand: {}", "[".repeat(300_000));
    for input in [&[], &good[..good.len() / 2], nested.as_bytes(), &bomb(b"(", " ")] {
        assert_refused("run input.ron", input, &[]);
    }
}

#[test]
fn a_pipe_can_be_read_and_a_closed_one_or_a_full_disk_is_no_crash() {
    let folder = Folder::with(&[("fcd.xml", &sumo::fcd())]);
    // `giveway` comes last, so the status is its own.
    let check = "cat fcd.xml | \"$0\" check /dev/stdin --norm '(always, always, never)'";
    let (status, text) = outcome(&mut folder.shell(check));
    assert!(status == 1 && text.starts_with("3 of 3 traces violate"), "{status}: {text}");

    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(outcome(folder.shell(check).stdout(closed)), (1, String::new()));

    let (status, text) = outcome(&mut folder.shell(&format!("{check} > /dev/full")));
    assert!(status == 2 && text.contains("cannot write"), "{text}");
}

#[test]
fn a_file_that_does_not_fit_in_memory_ends_in_a_message() {
    let endless = "(echo trace,a,b,c,d,e,f,g; yes a,1,2,3,4,5,6,7)";
    let command = TRACES.replace("input", "/dev/stdin");
    let script = format!("ulimit -d 100000 && {endless} | \"$0\" {command}");
    let (status, text) = outcome(&mut Folder::new().shell(&script));
    assert!(status == 2 && text.contains("out of memory"), "{status}: {text}");
}
