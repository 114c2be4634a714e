//! Section 4.2 (RQ1): all the candidates of the synthesis step.

use itertools::{Itertools, chain};

use super::layout::{beside, boxes, spread, spread_table};
use super::road::Road;
use super::{KINDS, MEASURES, counts, shares};
use crate::experiment::figure::Figure;
use crate::experiment::report::{NO_VALUE, Style, Table, fixed};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::revision::{Confusion, Request};
use crate::statistics::{Histogram, Spread};

/// Table 4a, by measure.
const ORIGINALS: [[f64; 7]; 5] = [
    [0.50, 0.27, 0.00, 0.47, 0.62, 0.64, 0.89],
    [0.44, 0.24, 0.01, 0.35, 0.38, 0.43, 0.89],
    [0.04, 0.06, 0.00, 0.00, 0.00, 0.06, 0.24],
    [0.03, 0.04, 0.00, 0.00, 0.00, 0.06, 0.16],
    [0.54, 0.22, 0.10, 0.49, 0.62, 0.64, 0.89],
];
/// Table 4b: the sizes of the sets, by kind.
const SIZES: [[f64; 7]; 3] = [
    [57.02, 131.98, 1.0, 1.0, 8.0, 48.0, 1057.0],
    [50.86, 50.77, 1.0, 1.0, 35.5, 92.0, 210.0],
    [218.03, 229.50, 1.0, 1.0, 187.0, 314.0, 1409.0],
];
/// Table 4b: their members, by kind and measure.
const CANDIDATES: [[[f64; 7]; 5]; 3] = [
    [
        [0.37, 0.36, 0.00, 0.00, 0.17, 0.66, 0.99],
        [0.61, 0.35, 0.01, 0.31, 0.82, 0.96, 1.00],
        [0.01, 0.03, 0.00, 0.00, 0.00, 0.01, 0.24],
        [0.01, 0.02, 0.00, 0.00, 0.00, 0.01, 0.16],
        [0.39, 0.35, 0.00, 0.04, 0.17, 0.67, 0.99],
    ],
    [
        [0.15, 0.21, 0.00, 0.00, 0.00, 0.22, 0.89],
        [0.12, 0.18, 0.00, 0.00, 0.00, 0.30, 0.89],
        [0.28, 0.26, 0.00, 0.04, 0.30, 0.38, 1.00],
        [0.45, 0.28, 0.00, 0.16, 0.51, 0.64, 0.99],
        [0.43, 0.25, 0.01, 0.26, 0.37, 0.52, 1.00],
    ],
    [
        [0.24, 0.30, 0.00, 0.00, 0.12, 0.50, 0.99],
        [0.32, 0.33, 0.00, 0.00, 0.29, 0.49, 1.00],
        [0.20, 0.27, 0.00, 0.00, 0.06, 0.36, 1.00],
        [0.23, 0.29, 0.00, 0.00, 0.04, 0.49, 0.99],
        [0.45, 0.29, 0.00, 0.17, 0.43, 0.65, 1.00],
    ],
];

/// The candidates of one kind of revision, pooled over all trials. Each array is by measure.
#[derive(Default)]
struct Pool {
    sizes: Vec<f64>,
    /// A candidate's original counts once for each candidate, so that the groups are of one size.
    originals: [Histogram; 5],
    candidates: [Histogram; 5],
    changes: [Histogram; 5],
    /// How many candidates have more violators than their original, and how many fewer.
    stricter: usize,
    laxer: usize,
}

impl Pool {
    fn add(&mut self, original: &Confusion, candidates: Vec<Confusion>) {
        self.sizes.push(candidates.len() as f64);
        let before = counts(original);
        for (candidate, times) in candidates.into_iter().counts() {
            let after = counts(&candidate);
            for measure in 0..MEASURES.len() {
                let (before, after) = (before[measure] as i64, after[measure] as i64);
                self.originals[measure].add(before, times);
                self.candidates[measure].add(after, times);
                self.changes[measure].add(after - before, times);
            }
            if candidate.true_positive < original.true_positive
                || candidate.false_positive < original.false_positive
            {
                self.stricter += times;
            }
            if candidate.true_negative < original.true_negative
                || candidate.false_negative < original.false_negative
            {
                self.laxer += times;
            }
        }
    }

    fn effect(&self, measure: usize) -> f64 {
        self.candidates[measure].moments().effect_size(&self.originals[measure].moments())
    }
}

pub fn table_4_and_figure_6(lab: &Lab, road: &Road, study: &mut Study) -> anyhow::Result<()> {
    let synthesise = |&seed: &u64| {
        let data = road.data_set(seed, 1)?;
        let mut sets = Vec::new();
        for (kind, _) in KINDS {
            let request = Request { kinds: vec![kind], ..data.request(seed) };
            sets.push(request.candidates(&data.traces)?[0].confusions(&data.traces)?);
        }
        Ok((data.traces.score(&data.norms)?.confusion, sets))
    };
    let (mut originals, mut pools) = (Vec::new(), <[Pool; 3]>::default());
    lab.workers.for_each("(Table 4)", &lab.seeds, synthesise, |(original, sets)| {
        pools.iter_mut().zip(sets).for_each(|(pool, set)| pool.add(&original, set));
        originals.push(shares(&original));
    })?;
    let originals =
        [0, 1, 2, 3, 4].map(|measure| originals.iter().map(|it| it[measure]).collect::<Spread>());

    study.page.heading("Table 4 and Figure 6: synthesis");
    study.page.text(
        "Every candidate of every trial, before any is selected. `exact` has no such step. Our `ddnr` follows the paper's \
         Algorithms 1 and 2, in which a less specific formula gains a disjunct. The authors' code replaces the formula instead, \
         and steps through speeds in m/s where ours steps in km/h, so its sets are of another size and make-up.",
    );
    figure_6(study, &pools, road.traces as f64);
    table_4(study, &originals, &pools, road.traces as f64);

    let [_, _, true_negative, false_negative, accuracy] = originals.map(|it| it.mean());
    let [weakened, strengthened, altered] = &pools;
    let alone = |value| [value, f64::NAN];
    let large = |claim, fall| {
        Claim::new("Figure 6", claim, 2).between((0.8, f64::INFINITY), 0.1, alone(fall))
    };
    let exceptions = |claim, count: usize| {
        Claim::new("Figure 6", claim, 0).holds(
            "0",
            count == 0,
            [count.to_string(), NO_VALUE.to_owned()],
        )
    };
    study.findings.extend([
        Claim::new("Table 4a", "Accuracy of the original norms", 2).about(
            0.54,
            0.05,
            alone(accuracy),
        ),
        Claim::new("Table 4a", "Share of traces that violate the original norms", 2).about(
            0.07,
            0.02,
            alone(true_negative + false_negative),
        ),
        Claim::new("Table 4b", "Candidates for each alteration", 0).about(
            218.0,
            50.0,
            alone(spread(&altered.sizes).mean()),
        ),
        exceptions("Weakened norms that lose compliant traces (H1.2)", weakened.stricter),
        exceptions("Strengthened norms that lose violating traces (H1.3)", strengthened.laxer),
        large("Size of the fall in FN on weakening (Cohen's d)", -weakened.effect(3)),
        large("Size of the fall in FP on strengthening (Cohen's d)", -strengthened.effect(1)),
        Claim::new("Figure 6", "Size of the fall in FP on alteration (Cohen's d)", 2).between(
            (0.2, 0.5),
            0.1,
            alone(-altered.effect(1)),
        ),
    ]);
    Ok(())
}

fn scaled(histogram: &Histogram, factor: f64) -> Spread {
    Spread(histogram.spread().0.map(|value| value * factor))
}

fn figure_6(study: &mut Study, pools: &[Pool; 3], traces: f64) {
    let cells = &MEASURES[..4];
    let caption = "Figure 6d. The change from each candidate's original, in per cent of the traces: mean ± SD, and Cohen's d.";
    let mut table = Table::new(caption, chain!([&""], cells)).styled([0], Style::Prose);
    let mut figure =
        Figure::new("Figure 6: all candidates", "", "change, per cent of the traces").over(cells);
    for (place, (pool, (_, kind))) in pools.iter().zip(KINDS).enumerate() {
        let changes = [0, 1, 2, 3].map(|measure| scaled(&pool.changes[measure], 100.0 / traces));
        figure = figure.with(boxes(kind, changes).coloured([5, 4, 3][place]));
        let cell = |(measure, Spread([mean, deviation, ..])): (usize, Spread)| {
            format!(
                "{} ± {}\nd = {}",
                fixed(mean, 1),
                fixed(deviation, 1),
                fixed(pool.effect(measure), 2)
            )
        };
        table.row(chain!([kind.to_owned()], changes.into_iter().enumerate().map(cell)));
    }
    study.page.figure("figure-6", figure, "Each candidate against its own original.");
    study.page.table(table);
}

fn table_4(study: &mut Study, originals: &[Spread; 5], pools: &[Pool; 3], traces: f64) {
    let mut table = spread_table(
        "Table 4. The original norms and the candidates, as shares of the traces.",
        &["", ""],
    );
    let mut row = |labels: [&str; 2], ours: Spread, stated: [f64; 7], decimals| {
        let cell = |(ours, stated)| beside(fixed(ours, decimals), fixed(stated, decimals));
        table.row(chain!(labels.map(str::to_owned), ours.0.into_iter().zip(stated).map(cell)));
    };
    for (place, measure) in MEASURES.into_iter().enumerate() {
        let group = if place == 0 { "original norms" } else { "" };
        row([group, measure], originals[place], ORIGINALS[place], 2);
    }
    for (kind, pool) in pools.iter().enumerate() {
        row([KINDS[kind].1, "number of norms"], spread(&pool.sizes), SIZES[kind], 0);
        for (place, measure) in MEASURES.into_iter().enumerate() {
            row(
                ["", measure],
                scaled(&pool.candidates[place], 1.0 / traces),
                CANDIDATES[kind][place],
                2,
            );
        }
    }
    study.page.table(table);
}
