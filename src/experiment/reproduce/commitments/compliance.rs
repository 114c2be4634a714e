//! Experiment 1: how often a student keeps its commitments.

use itertools::{Itertools, chain};

use super::{Curves, LEARNERS, METHODS, WORDS};
use crate::commitments::experiment::{TABLE_1, compliance_curve};
use crate::commitments::{Community, Variant};
use crate::experiment::figure::{Figure, Mark, Series};
use crate::experiment::report::{NO_VALUE, Style, Table, fixed, mean_cell};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::sim::Seed;

/// Experiment 1 as we measured it with the authors' released code.
const REFERENCE_COMPLIANCE: [(usize, f64); 3] = [(0, 0.53), (50, 0.64), (350, 0.925)];

pub fn table_1(lab: &Lab, study: &mut Study) -> anyhow::Result<()> {
    let counts =
        chain!([0], TABLE_1.map(|(count, _)| count)).take(lab.scale.size(8, 3)).collect_vec();
    let run = |method| {
        let trials = lab.workers.map("(Table 1)", &lab.seeds, |&seed| {
            let random = &mut Seed::new(seed).stream("experiment 1");
            let community = Community::random(Variant::Basic, WORDS, random);
            Ok(compliance_curve(&community, method, &counts, random))
        })?;
        anyhow::Ok(Curves { counts: counts.clone(), trials })
    };
    let learners = [run(METHODS[0])?, run(METHODS[1])?];

    let header = chain!(["Interactions observed".to_owned()], counts.iter().map(usize::to_string));
    let mut table = Table::new(
        "Table 1. The share of 50 interactions in which the student keeps its commitments.",
        header,
    )
    .styled([0], Style::Prose);
    let mut figure = Figure::new(
        "Table 1: compliance after learning",
        "interactions observed",
        "share of compliant interactions",
    )
    .spanning(0.5, 1.0);
    for (curves, method) in learners.iter().zip(METHODS) {
        figure = figure.with(curves.series(&format!("{method} learner")));
        curves.record(study, lab, ["compliance", "basic", method.name()]);
    }
    for (name, values) in
        [("Paper's table", &TABLE_1[..]), ("Authors' code", &REFERENCE_COMPLIANCE)]
    {
        let cell = |count: &usize| {
            values
                .iter()
                .find(|(at, _)| at == count)
                .map_or(NO_VALUE.to_owned(), |(_, share)| fixed(*share, 3))
        };
        table.row(chain!([name.to_owned()], counts.iter().map(cell)));
        figure = figure.with(Series::new(
            Mark::Hollow,
            name.to_lowercase(),
            values.iter().map(|&(count, share)| (count as f64, share)),
        ));
    }
    for (curves, name) in learners.iter().zip(LEARNERS) {
        table.row(chain!(
            [name.to_owned()],
            counts.iter().map(|&count| mean_cell(&curves.mean(count), 3))
        ));
    }
    for (count, stated) in [TABLE_1[0], TABLE_1[3], TABLE_1[6]] {
        let claim = format!("Compliance after {count} interactions");
        let values = learners.each_ref().map(|curves| curves.mean(count).mean());
        study.findings.push(Claim::new("Table 1", &claim, 3).about(stated, 0.05, values));
    }

    study.page.heading("Table 1: compliance");
    study.page.text(
        "The paper says little of how the two agents talk, and the early numbers depend on it. Here the student opens and keeps \
         what it believes it owes, and its partner takes up what the student offers. The column for 0 is a student who has \
         learnt nothing. “Authors' code” is their released program, as we measured it once; it is not run here.",
    );
    study.page.table(table);
    study.page.figure("table-1", figure, "Hollow markers are quoted values.");
    Ok(())
}
