//! Section 4.3, "Multiple Norms": a speed limit and a safety distance, altered apart or together.

use itertools::chain;

use super::layout::{Accuracies, Stated, Tests, beside, gains, mean, moments};
use super::road::{Comparison, Road, Versions};
use crate::experiment::report::{Style, Table, fixed};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::revision::{Confusion, Request, Score};

/// Table 6: the original and revised norms, independent and then combined.
const TABLE_6: [Stated; 2] = [
    [[0.50, 0.25, 0.06, 0.25, 0.61, 0.63, 0.93], [0.74, 0.13, 0.50, 0.63, 0.72, 0.82, 1.00]],
    [[0.47, 0.28, 0.00, 0.16, 0.61, 0.63, 0.93], [0.68, 0.18, 0.00, 0.61, 0.63, 0.77, 0.99]],
];
/// Cohen's d and Wilcoxon's z for each.
const GAINS: [[f64; 2]; 2] = [[1.205, 7.9607], [0.892, 7.3738]];
/// Figure 9: the original norms, independent and combined.
const FIGURE_9: [Matrix; 3] = [
    [[689.8, 8.9, 34.08, 0.08], [687.95, 19.63, 59.58, 1.41]],
    [[640.52, 11.24, 64.37, 16.73], [207.39, 29.53, 220.57, 311.08]],
    [[694.55, 0.45, 21.47, 16.39], [355.45, 2.36, 101.28, 309.48]],
];

/// Figure 4: positive and negative traces that violate neither norm, only the safety distance,
/// only the speed limit, and both.
type Matrix = [[f64; 4]; 2];

fn matrix(score: &Score) -> Matrix {
    let by_label = |it: &Confusion| {
        [(it.true_positive, it.false_negative), (it.false_positive, it.true_negative)]
    };
    [0, 1].map(|label| {
        let (neither, either) = by_label(&score.confusion)[label];
        let [speed, distance] = [0, 1].map(|norm| by_label(&score.each[norm])[label].1);
        [neither, either - speed, either - distance, speed + distance - either]
            .map(|count| count as f64)
    })
}

fn partly_correct(score: &Score) -> f64 {
    matrix(score).iter().map(|row| row[1] + row[2]).sum()
}

fn mean_accuracy(score: &Score) -> f64 {
    f64::midpoint(score.each[0].accuracy(), score.each[1].accuracy())
}

pub fn table_6_and_figure_9(lab: &Lab, road: &Road, study: &mut Study) -> anyhow::Result<()> {
    let trials = lab.workers.map("(Table 6)", &lab.seeds, |&seed| {
        let data = road.data_set(seed, 2)?;
        let revise = |independent| {
            let request = Request { independent, ..data.request(seed) };
            Versions::learn(&request, &data.traces)
        };
        let (apart, together) = (revise(true)?, revise(false)?);
        Ok((apart.scored_on(&data.traces)?, together.scored_on(&data.traces)?, together.cut_short))
    })?;
    let (independent, combined, cut_short): (_, _, Vec<_>) = trials.into_iter().collect();
    let [ddnr_cut, exact_cut] =
        [0, 1].map(|method| cut_short.iter().filter(|it| it[method]).count());
    let (independent, combined) = (Comparison(independent), Comparison(combined));
    independent.record(lab, road, study, ["two norms, independent", "training"])?;
    combined.record(lab, road, study, ["two norms, combined", "training"])?;
    let columns = [
        Accuracies {
            name: "independent (acc)",
            stated: TABLE_6[0],
            measured: independent.values(mean_accuracy),
        },
        Accuracies {
            name: "combined (ml-acc)",
            stated: TABLE_6[1],
            measured: combined.accuracies(),
        },
    ];

    study.page.heading("Table 6 and Figure 9: two norms");
    study.page.text(format!(
        "A speed limit and a safety distance, altered each for its own accuracy (independent, scored by the mean of the two) \
         or together for their multi-label accuracy (combined). The combined search reached its limit of steps in {ddnr_cut} \
         trials for `ddnr` and {exact_cut} for `exact`."
    ));
    study.page.figure(
        "table-6",
        Accuracies::figure("Table 6: two norms", &columns),
        "The paper's boxes are drawn from its table.",
    );
    study.page.table(Accuracies::table("Table 6. Accuracy before and after alteration.", &columns));
    let mut tests = Tests::default();
    for (column, stated) in columns.iter().zip(GAINS) {
        tests.add_both(column.name, &column.measured, stated);
        let claim = format!("Accuracy of two altered norms, {}", column.name);
        study.findings.push(Claim::new("Table 6", &claim, 2).about(
            column.stated[1][0],
            0.05,
            column.revised(),
        ));
    }
    study.page.table(tests.table());
    study.page.table(figure_9(&independent, &combined));

    let lead = |ahead: &Comparison, behind: &Comparison, value: fn(&Score) -> f64| {
        [1, 2].map(|version| {
            moments(&gains(&behind.values(value)[version], &ahead.values(value)[version]))
        })
    };
    study.findings.extend([
        Claim::new("Figure 9", "Fewer partly correct traces if combined", 0).positive(lead(
            &independent,
            &combined,
            partly_correct,
        )),
        Claim::new("Figure 9", "More fully correct positive traces if combined", 0).positive(lead(
            &combined,
            &independent,
            |score| matrix(score)[0][0],
        )),
    ]);
    Ok(())
}

fn figure_9(independent: &Comparison, combined: &Comparison) -> Table {
    let header =
        ["Norms", "Traces", "Violate neither", "Distance only", "Speed only", "Violate both"];
    let mut table =
        Table::new("Figure 9. The confusion matrices, as mean numbers of traces.", header)
            .styled(0..2, Style::Prose);
    for (name, comparison, version, stated) in [
        ("original", combined, 0, Some(FIGURE_9[0])),
        ("`ddnr`, independent", independent, 1, Some(FIGURE_9[1])),
        ("`ddnr`, combined", combined, 1, Some(FIGURE_9[2])),
        ("`exact`, independent", independent, 2, None),
        ("`exact`, combined", combined, 2, None),
    ] {
        for (label, labels) in [[name, "positive"], ["", "negative"]].into_iter().enumerate() {
            let cell = |column: usize| {
                let ours = fixed(
                    mean(&comparison.values(|score| matrix(score)[label][column])[version]),
                    1,
                );
                match stated {
                    Some(stated) => beside(ours, fixed(stated[label][column], 1)),
                    None => ours,
                }
            };
            table.row(chain!(labels.map(str::to_owned), (0..4).map(cell)));
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::revision::{TracesBuilder, Value};

    #[test]
    fn the_matrix_tells_which_of_two_norms_a_trace_violates() {
        let expected = [[1, 2, 3, 4], [5, 6, 7, 8]];
        let mut builder = TracesBuilder::default();
        let columns = ["fast", "close"].map(|name| builder.column(name));
        for (label, cell) in itertools::iproduct!(0..2, 0..4) {
            for copy in 0..expected[label][cell] {
                let trace = builder.trace(&format!("{label} {cell} {copy}"));
                let flags = [cell >= 2, cell % 2 == 1].map(Value::Flag);
                builder.push(trace, columns.into_iter().zip(flags)).unwrap();
                builder.label(trace, label == 0).unwrap();
            }
        }
        let norms =
            ["(always, fast, never)", "(always, close, never)"].map(|text| text.parse().unwrap());
        let score = builder.finish().score(&norms).unwrap();
        assert_eq!(matrix(&score), expected.map(|row| row.map(f64::from)));
    }
}
