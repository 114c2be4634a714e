//! Section 7: low, medium and high thresholds for specialising and generalising.

use itertools::{chain, iproduct};

use super::EXAMPLE_RATE;
use super::runs::{Batch, Run, Setup};
use crate::experiment::figure::{Figure, Mark, Point, Series};
use crate::experiment::report::{Style, Table, fixed, mean_cell};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::statistics::Moments;

const LEVELS: [&str; 3] = ["low", "medium", "high"];
/// For both scores. Section 5.1 calls 0.2 low.
const SPECIALISE: [f64; 3] = [0.2, 0.4, 0.6];
/// For effectiveness and necessity. Section 5.1 calls 0.6 and 0.4 high.
const GENERALISE: [(f64, f64); 3] = [(0.2, 0.0), (0.4, 0.2), (0.6, 0.4)];

fn predicates(run: &Run) -> f64 {
    run.number("predicates")
}

fn conflicts(run: &Run) -> f64 {
    1000.0 * run.number("unregulated_collisions") / run.number("ticks")
}

fn over_all(batch: &Batch, value: fn(&Run) -> f64) -> Moments {
    batch.0.iter().map(value).collect()
}

fn cells(batch: &Batch) -> [String; 4] {
    [
        fixed(100.0 * batch.convergence().mean(), 0),
        mean_cell(&batch.mean("predicates"), 1),
        mean_cell(&over_all(batch, predicates), 1),
        mean_cell(&over_all(batch, conflicts), 1),
    ]
}

pub fn section_7(lab: &Lab, study: &mut Study, usual: &Batch) -> anyhow::Result<()> {
    let header = [
        "Specialise",
        "Generalise",
        "Converged\nper cent",
        "Predicates\nconverged runs",
        "Predicates\nall runs, at their end",
        "Unregulated collisions\nin 1,000 ticks, all runs",
    ];
    let mut table = Table::new("", header).styled(0..2, Style::Prose);
    let mut batches = Vec::new();
    for (down, up) in iproduct!(0..3, 0..3) {
        let (below, (effectiveness, necessity)) = (SPECIALISE[down], GENERALISE[up]);
        let settings = [
            "strategy=iron",
            &format!("specialise_effectiveness={below}"),
            &format!("specialise_necessity={below}"),
            &format!("generalise_effectiveness={effectiveness}"),
            &format!("generalise_necessity={necessity}"),
        ];
        let name = format!("iron, specialise {}, generalise {}", LEVELS[down], LEVELS[up]);
        let batch = Setup::new(lab, EXAMPLE_RATE, &settings)?.batch(lab, study, &name)?;
        let levels = [
            format!("{} ({below})", LEVELS[down]),
            format!("{} ({effectiveness}, {necessity})", LEVELS[up]),
        ];
        table.row(chain!(levels, cells(&batch)));
        batches.push(batch);
    }
    table.row(chain!(
        ["as elsewhere (0.2)", "as elsewhere (0.6, 0)"].map(str::to_owned),
        cells(usual)
    ));
    let at = |down: usize, up: usize| &batches[3 * down + up];

    study.page.heading("Section 7: thresholds");
    study.page.text(format!(
        "IRON at an infringement rate of {EXAMPLE_RATE}. The paper gives neither its levels nor any result in numbers. Low for \
         specialising with high for generalising (effectiveness, necessity) is its stated configuration; the other levels are ours."
    ));
    for (name, label, value) in [
        ("predicates", "predicates at the end", predicates as fn(&Run) -> f64),
        ("conflicts", "unregulated collisions in 1,000 ticks", conflicts),
    ] {
        let dots = |up: usize| {
            let points =
                (0..3).map(|down| Point::mean(down as f64, &over_all(at(down, up), value)));
            Series::new(Mark::Dots, format!("generalise {}", LEVELS[up]), points)
        };
        let figure =
            Figure::new(format!("Thresholds and {name}"), "specialisation thresholds", label);
        let figure = figure.over(LEVELS).spanning(0.0, 0.0).with_all((0..3).map(dots));
        study.page.figure(
            &format!("thresholds-{name}"),
            figure,
            "Over all runs, converged or not.",
        );
    }
    study.page.table(table);

    let stated = at(0, 2);
    let claim = |text| Claim::new("Section 7", text, 1);
    let alone = |gaps| [gaps, Moments::default()];
    study.findings.extend([
        Claim::new("Section 5.1", "Predicates with the thresholds exactly as stated", 1).about(
            10.5,
            1.5,
            [stated.mean("predicates").mean(), f64::NAN],
        ),
        claim("Predicates saved by high specialisation thresholds")
            .positive(alone(stated.lead_over(at(2, 2), predicates))),
        claim("Conflicts in 1,000 ticks added by high specialisation thresholds")
            .positive(alone(at(2, 2).lead_over(stated, conflicts))),
        claim("Predicates saved by low generalisation thresholds")
            .positive(alone(stated.lead_over(at(0, 0), predicates))),
    ]);
    Ok(())
}
