//! Trace files are damaged at random, and whatever is still read is then used.

use giveway::formats::traces::{Dataset, Layout, Sections};
use giveway::revision::Request;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::common::{Folder, fuzz};
use crate::{event_logs, labelled_by, ltl, sumo, tables};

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
        (1..).zip(companions).map(|(name, text)| folder.write(&format!("{name}"), text)).collect();
    fuzz(good, 500, |bytes, random| {
        let mut paths = vec![folder.write("input", bytes)];
        paths.extend(companions.iter().filter(|_| random.random()).cloned());
        Dataset::read(&paths, layouts.choose(random).unwrap()).inspect(exercise).is_ok()
    });
}

#[test]
fn damaged_tables_are_refused_or_usable() {
    let ordered = Layout { order: Some("t".into()), ..Layout::default() };
    fuzz_traces(tables::TABLE, &[], &[Layout::default(), ordered, labelled_by("mean(t) <= 1.5")]);
}

#[test]
fn damaged_sumo_output_is_refused_or_usable() {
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
fn damaged_event_logs_and_ltl_samples_are_refused_or_usable() {
    fuzz_traces(event_logs::LOG, &[], &[Layout::default(), labelled_by("duration <= 1")]);
    fuzz_traces(ltl::SAMPLE, &[], &[Layout::default()]);
}
