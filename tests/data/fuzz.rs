//! Seeded fuzzing: good files and texts are damaged at random, and whatever is still read is then used.
//!
//! `FUZZ_ROUNDS=1000000 cargo test --release --test data fuzz` goes on for longer. What it finds goes in `findings`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use giveway::Catalog;
use giveway::commitments::{Learner, Policy};
use giveway::formats::logs::{LogOptions, read_log, read_policy, read_specification};
use giveway::formats::traces::{Dataset, Layout, Sections};
use giveway::revision::{Norm, Objective, Request};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{
    Folder, JSON_LINES, LOG, POLICY, SPECIFICATION, event_logs, labelled_by, ltl, sumo, tables,
};

/// Pieces that mean something to one parser or another.
const TOKENS: [&str; 40] = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    ",",
    ";",
    "\"",
    "'",
    "<",
    ">",
    "/>",
    "&",
    "&#0;",
    "<!--",
    "<![CDATA[",
    "---\n",
    "::",
    ":",
    "(",
    ")",
    "[",
    "{",
    "|",
    "=",
    "-1",
    "0",
    "1e308",
    "-1e308",
    "1e-320",
    "NaN",
    "inf",
    "4294967296",
    "é",
    "\u{feff}",
    "\0",
    "km/h",
    "_",
    "<trace/>",
    "<event/>",
];

fn damage(good: &str, random: &mut Random) -> Vec<u8> {
    let mut bytes = good.as_bytes().to_vec();
    for _ in 0..random.random_range(1..=4) {
        let at = random.random_range(0..=bytes.len());
        let until = |stop: fn(&u8) -> bool| {
            at + bytes[at..].iter().position(stop).unwrap_or(bytes.len() - at)
        };
        let (word, line) = (
            at..until(|byte| !byte.is_ascii_alphanumeric() && *byte != b'.'),
            at..until(|&byte| byte == b'\n'),
        );
        let token = TOKENS.choose(random).unwrap().as_bytes().to_vec();
        let (range, replacement) = match random.random_range(0..12) {
            0 => (at..bytes.len(), Vec::new()),
            1 => (at..at, vec![random.random()]),
            2 => (line, Vec::new()),
            3 => (at..at, token),
            4 | 5 => {
                let lines: Vec<_> = good.split_inclusive('\n').collect();
                let start = (line.end + 1).min(bytes.len());
                (start..start, lines.choose(random).unwrap().as_bytes().to_vec())
            }
            _ => (word, token),
        };
        bytes.splice(range, replacement);
    }
    bytes
}

/// Gives damaged copies of `good` to `attempt`, which says whether it accepted one.
fn fuzz(good: &str, attempt: impl Fn(&[u8], &mut Random) -> bool) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(500, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|&seed| {
        let mut random = Random::seed_from_u64(seed);
        let bytes = damage(good, &mut random);
        catch_unwind(AssertUnwindSafe(|| attempt(&bytes, &mut random)))
            .unwrap_or_else(|_| panic!("seed {seed} made {:?}", String::from_utf8_lossy(&bytes)))
    });
    let accepted = accepted.count() as u64;
    assert!(
        accepted > 0 && accepted < rounds,
        "{accepted} of {rounds} were accepted, so the damage tests little"
    );
}

/// Does all that the commands do with a data set. A revised norm must score the same when its text is read back.
fn exercise(data: &Dataset) {
    data.suggest_labelling();
    data.variables().for_each(drop);
    let Ok(revised) = data.revise(&Request { budget: Some(100), ..Request::default() }, None)
    else {
        return;
    };
    let score = &revised.assessment.revised;
    let checked = data.check(&[score.norms[0].to_string().parse().unwrap()], 3).unwrap();
    assert_eq!(checked.score.as_ref().unwrap().confusion, score.confusion, "{revised}{checked}");
    serde_json::to_string(&revised).unwrap();
}

fn fuzz_traces(good: &str, companions: &[&str], layouts: &[Layout]) {
    let folder = Folder::new();
    let companions: Vec<_> =
        (1..).zip(companions).map(|(name, text)| folder.add(&format!("{name}"), text)).collect();
    fuzz(good, |bytes, random| {
        let mut paths = vec![folder.add("input", bytes)];
        paths.extend(companions.iter().filter(|_| random.random()).cloned());
        Dataset::read(&paths, layouts.choose(random).unwrap()).inspect(exercise).is_ok()
    });
}

#[test]
fn tables() {
    let ordered = Layout { order: Some("t".into()), ..Layout::default() };
    fuzz_traces(tables::TABLE, &[], &[Layout::default(), ordered, labelled_by("mean(t) <= 1.5")]);
}

#[test]
fn sumo_output() {
    let cuts = [Sections::Edge, Sections::Step, Sections::Metres(20.0)];
    let objectives = ["sum(speed) <= 50 | duration <= 2", "min(gap) >= 9"];
    let layouts = itertools::iproduct!(cuts, objectives, [false, true]).map(
        |(cut, objective, keep_partial)| Layout {
            sections: Some(cut),
            keep_partial,
            ..labelled_by(objective)
        },
    );
    let layouts: Vec<_> = layouts.chain([Layout::default()]).collect();
    fuzz_traces(&sumo::fcd(), &[&sumo::emission(), sumo::TRIPINFO], &layouts);
    fuzz_traces(sumo::FCD_CSV, &[sumo::TRIPINFO], &layouts);
    fuzz_traces(sumo::TRIPINFO, &[sumo::FCD_CSV], &layouts);
}

#[test]
fn event_logs_and_ltl_samples() {
    fuzz_traces(event_logs::LOG, &[], &[Layout::default(), labelled_by("duration <= 1")]);
    fuzz_traces(ltl::SAMPLE, &[], &[Layout::default()]);
}

#[test]
fn interaction_logs_specifications_and_policies() {
    let folder = Folder::new();
    let known = read_log(&folder.add("log", LOG), &LogOptions::default()).unwrap().vocabulary;
    for good in [LOG, JSON_LINES] {
        fuzz(good, |bytes, _| {
            let log = read_log(&folder.add("input", bytes), &LogOptions::default());
            log.inspect(|log| {
                _ = Learner::with_parameters(None, &Policy::default()).catch_up(&log.interactions)
            })
            .is_ok()
        });
    }
    fuzz(SPECIFICATION, |bytes, _| {
        read_specification(&folder.add("input", bytes), &mut known.clone()).is_ok()
    });
    fuzz(POLICY, |bytes, _| read_policy(&folder.add("input", bytes), &mut known.clone()).is_ok());
}

#[test]
fn scenes_with_their_maps() {
    let (folder, catalog) = (Folder::new(), Catalog::built_in());
    for good in
        [include_str!("../../scenes/t-junction.ron"), include_str!("../../scenes/highway.ron")]
    {
        fuzz(good, |bytes, _| {
            let scene = catalog.scene(folder.add("input.ron", bytes).to_str().unwrap());
            scene.is_ok_and(|scene| {
                scene.start().is_ok_and(|mut simulation| {
                    simulation.run_to(3);
                    true
                })
            })
        });
    }
}

#[test]
fn norms_and_objectives_read_back_as_they_print() {
    fn reads_back<T: std::str::FromStr + ToString + PartialEq + std::fmt::Debug>(
        bytes: &[u8],
        _: &mut Random,
    ) -> bool {
        let parsed = String::from_utf8_lossy(bytes).parse::<T>().ok();
        let again = parsed.as_ref().and_then(|parsed| parsed.to_string().parse::<T>().ok());
        assert_eq!(parsed, again);
        parsed.is_some()
    }
    fuzz(r#"(km>=2 & type=car | "a b"!="c""d", speed>=70 km/h & wet, never)"#, reads_back::<Norm>);
    fuzz(
        r#"max(CO2) <= 100g/s & duration <= 45 | mean("a b") > -1.5 & type = car"#,
        reads_back::<Objective>,
    );
}

mod findings {
    use super::*;

    #[test]
    fn a_threshold_with_a_unit_reads_back() {
        let norm: Norm = "(always, speed>=70 km/h, never)".parse().unwrap();
        assert_eq!(norm.to_string().parse(), Ok(norm));
    }
}
