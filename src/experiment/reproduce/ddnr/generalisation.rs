//! Section 4.4 (RQ3): accuracy on traces that the revision has not seen.

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::layout::{Accuracies, Stated, Tests, gains, mean, moments};
use super::road::{Comparison, Road, Versions};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::revision::Score;
use crate::sim::Seed;

/// Table 7: each pair of columns, with its experiment and its traces.
const TABLE_7: [(&str, [&str; 2], Stated); 4] = [
    (
        "75-25, training",
        ["75-25 split", "training"],
        [[0.54, 0.22, 0.11, 0.48, 0.62, 0.64, 0.89], [0.78, 0.15, 0.52, 0.63, 0.76, 0.89, 1.00]],
    ),
    (
        "75-25, test",
        ["75-25 split", "test"],
        [[0.53, 0.22, 0.08, 0.50, 0.61, 0.64, 0.87], [0.78, 0.15, 0.49, 0.63, 0.77, 0.90, 1.00]],
    ),
    (
        "independent, training",
        ["independent test set", "training"],
        [[0.54, 0.22, 0.11, 0.49, 0.62, 0.63, 0.89], [0.78, 0.15, 0.51, 0.63, 0.75, 0.89, 1.00]],
    ),
    (
        "independent, test",
        ["independent test set", "test"],
        [[0.50, 0.25, 0.11, 0.35, 0.61, 0.64, 0.90], [0.59, 0.21, 0.12, 0.38, 0.62, 0.75, 0.90]],
    ),
];

/// A trial's scores for each pair of columns of [`TABLE_7`].
fn trial(road: &Road, seed: u64) -> anyhow::Result<[[Score; 3]; 4]> {
    let data = road.data_set(seed, 1)?;
    let mut order = (0..data.traces.len()).collect_vec();
    order.shuffle(&mut Seed::new(seed).stream("split"));
    let parts: [&[usize]; 2] = order.split_at(order.len() * 3 / 4).into();
    let [training, test] = parts.map(|part| data.traces.subset(part.iter().copied()));
    let from_part = Versions::learn(&data.request(seed), &training)?;
    let from_all = Versions::learn(&data.request(seed), &data.traces)?;
    Ok([
        from_part.scored_on(&training)?,
        from_part.scored_on(&test)?,
        from_all.scored_on(&data.traces)?,
        from_all.scored_on(&road.test_set(seed)?)?,
    ])
}

pub fn table_7(lab: &Lab, road: &Road, study: &mut Study) -> anyhow::Result<()> {
    let trials = lab.workers.map("(Table 7)", &lab.seeds, |&seed| trial(road, seed))?;
    let comparisons = [0, 1, 2, 3]
        .map(|column| Comparison(trials.iter().map(|trial| trial[column].clone()).collect()));
    let mut columns = Vec::new();
    for (comparison, (name, labels, stated)) in comparisons.iter().zip(TABLE_7) {
        comparison.record(lab, road, study, labels)?;
        columns.push(Accuracies { name, stated, measured: comparison.accuracies() });
    }
    let (held_out, training, independent) = (&columns[1], &columns[2], &columns[3]);

    study.page.heading("Table 7: unseen traces");
    study.page.text(format!(
        "The 75-25 test is a random quarter of the trial's traces, which the revision never sees; the authors' code trains on \
         it. The independent test is other vehicles under no norm, drawn anew for each trial. Giving all of those their \
         commoner label scores {:.2}.",
        mean(&comparisons[3].majority())
    ));
    study.page.figure(
        "table-7",
        Accuracies::figure("Table 7: unseen traces", &columns),
        "The paper's boxes are drawn from its table.",
    );
    study.page.table(Accuracies::table("Table 7. Accuracy before and after alteration.", &columns));
    let mut tests = Tests::default();
    tests.add_both("75-25 test", &held_out.measured, [f64::NAN; 2]);
    tests.add_both("Independent test", &independent.measured, [0.39, f64::NAN]);
    tests.add(
        "`ddnr`: the independent test against training",
        &training.measured[1],
        &independent.measured[1],
        [-1.041, f64::NAN],
    );
    study.page.table(tests.table());

    let [original, revised @ ..] = &independent.measured;
    let claim = |text| Claim::new("Table 7", text, 2);
    study.findings.extend([
        claim("Accuracy on a held-out quarter").about(
            held_out.stated[1][0],
            0.05,
            held_out.revised(),
        ),
        claim("Accuracy on independent traces").about(
            independent.stated[1][0],
            0.05,
            independent.revised(),
        ),
        claim("Gain over the original on independent traces (H3.1)")
            .positive(revised.each_ref().map(|it| moments(&gains(original, it)))),
    ]);
    Ok(())
}
