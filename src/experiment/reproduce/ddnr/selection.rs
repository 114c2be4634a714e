//! Section 4.3 (RQ2): the accuracy of one revised norm, on the traces that it was revised on.

use itertools::{Itertools, chain};

use super::layout::{Tests, beside, boxes, effect, gains, mean, moments, spread};
use super::road::{Comparison, Road, Versions};
use super::{KINDS, MEASURES, shares};
use crate::experiment::figure::{Figure, Mark, Series};
use crate::experiment::report::{NO_VALUE, Style, Table, fixed, p_value};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::revision::{Kind, Method, Request, Score, Selection};
use crate::statistics::Wilcoxon;

/// Table 5: mean and SD by kind, selection (random, then by accuracy) and measure.
const TABLE_5: [[[(f64, f64); 5]; 2]; 3] = [
    [
        [(0.52, 0.29), (0.47, 0.28), (0.01, 0.01), (0.01, 0.01), (0.52, 0.28)],
        [(0.52, 0.29), (0.44, 0.24), (0.04, 0.06), (0.00, 0.01), (0.56, 0.24)],
    ],
    [
        [(0.24, 0.27), (0.21, 0.20), (0.27, 0.31), (0.28, 0.32), (0.51, 0.25)],
        [(0.47, 0.28), (0.19, 0.17), (0.28, 0.39), (0.06, 0.08), (0.75, 0.15)],
    ],
    [
        [(0.33, 0.29), (0.29, 0.27), (0.18, 0.25), (0.20, 0.27), (0.51, 0.23)],
        [(0.48, 0.29), (0.18, 0.18), (0.30, 0.39), (0.04, 0.07), (0.78, 0.15)],
    ],
];
/// Cohen's d and Wilcoxon's z for the gain in accuracy, by kind.
const GAINS: [[f64; 2]; 3] = [[0.087, 8.6818], [1.115, 3.9902], [1.275, 3.593]];
/// The share of the authors' starting norms that name no real type of vehicle, and are never revised.
const INERT: f64 = 0.27;
/// The ways of choosing a revision. `ddnr` is the paper's *acc*.
const CHOICES: [&str; 3] = ["random", "ddnr", "exact"];

/// One kind of revision, in every trial.
struct Revised {
    name: &'static str,
    comparison: Comparison,
    /// The paper's baseline: any one candidate.
    random: Vec<Score>,
}

impl Revised {
    fn run(
        lab: &Lab,
        road: &Road,
        study: &mut Study,
        (kind, name): (Kind, &'static str),
    ) -> anyhow::Result<Self> {
        let trials = lab.workers.map(&format!("(Table 5, {name})"), &lab.seeds, |&seed| {
            let data = road.data_set(seed, 1)?;
            let request = Request { kinds: vec![kind], ..data.request(seed) };
            let versions = Versions::learn(&request, &data.traces)?;
            let random = Request { method: Method::Ddnr, selection: Selection::Random, ..request };
            let random = data.traces.score(&random.revise(&data.traces)?.norms)?;
            Ok((versions.scored_on(&data.traces)?, random))
        })?;
        let (scores, random): (_, Vec<_>) = trials.into_iter().unzip();
        let comparison = Comparison(scores);
        comparison.record(lab, road, study, [name, "training"])?;
        road.record_all(lab, study, [name, "random", "training"], random.iter())?;
        Ok(Self { name, comparison, random })
    }

    /// One of [`MEASURES`] in each trial: for the original norm, and for each of [`CHOICES`].
    fn measure(&self, measure: usize) -> (Vec<f64>, [Vec<f64>; 3]) {
        let value = |score: &Score| shares(&score.confusion)[measure];
        let [original, ddnr, exact] = self.comparison.values(value);
        (original, [self.random.iter().map(value).collect(), ddnr, exact])
    }
}

pub fn table_5_and_figures_7_and_8(
    lab: &Lab,
    road: &Road,
    study: &mut Study,
) -> anyhow::Result<()> {
    let kinds = KINDS.into_iter().map(|kind| Revised::run(lab, road, study, kind));
    let kinds: Vec<Revised> = kinds.try_collect()?;
    let altered = &kinds[2];
    let majority = altered.comparison.majority();

    study.page.heading("Table 5, Figures 7 and 8: selection");
    study.page.text(format!(
        "`random` takes any candidate, and `ddnr` the most accurate (the paper's “acc”). These scores are on the traces that \
         the norm was revised on, and the original is among the candidates, so accuracy cannot fall. \
         Giving every trace its data set's commoner label, with no norm at all, scores {:.2}.",
        mean(&majority)
    ));
    for revised in &kinds {
        study.page.figure(
            &format!("figure-7-{}", revised.name),
            figure_7(revised),
            "Each revised norm against its own original.",
        );
    }
    study.page.figure(
        "figure-8",
        figure_8(&kinds),
        "The paper's text has only means, which are the hollow markers. Our means are in Table 5.",
    );
    study.page.figure(
        "figure-8-gains",
        figure_8_gains(&kinds),
        "Each revised norm against its own original.",
    );
    study.page.table(table_5(&kinds));
    study.page.table(tests(&kinds));

    let accuracies = kinds.iter().map(|it| it.comparison.accuracies()).collect_vec();
    for (kind, [original, revised @ ..]) in accuracies.iter().enumerate() {
        let (name, (stated, _)) = (KINDS[kind].1, TABLE_5[kind][1][4]);
        study.findings.extend([
            Claim::new("Table 5", &format!("Accuracy after {name}"), 2).about(
                stated,
                0.05,
                revised.each_ref().map(|it| mean(it)),
            ),
            Claim::new("Figure 8", &format!("Size of the gain from {name} (Cohen's d)"), 2).about(
                GAINS[kind][0],
                0.2,
                revised.each_ref().map(|it| effect(original, it)),
            ),
        ]);
    }
    let largest_p = [1, 2].map(|version| {
        let tests = accuracies.iter().map(|it| Wilcoxon::of(gains(&it[0], &it[version])));
        tests.map(|test| test.map_or(1.0, |test| test.p)).fold(0.0, f64::max)
    });
    let (_, [random, ddnr, exact]) = altered.measure(4);
    // Under such a norm traffic is free and every trace complies.
    let free = lab
        .workers
        .map("(no norm)", &lab.seeds, |&seed| Ok(road.test_set(seed)?.score(&[])?.accuracy))?;
    let diluted = |revised: &[f64]| (1.0 - INERT) * mean(revised) + INERT * mean(&free);
    study.findings.extend([
        Claim::new(
            "Table 5",
            "Accuracy after alteration, if 27 norms in 100 were inert as in the authors' code",
            2,
        )
        .about(TABLE_5[2][1][4].0, 0.05, [diluted(&ddnr), f64::NAN]),
        Claim::new("Figure 8", "All three gains are significant: the largest Wilcoxon p", 0).holds(
            "below 0.05",
            largest_p[0] < 0.05,
            largest_p.map(p_value),
        ),
        Claim::new("Table 5", "Accuracy of a random alteration", 2).about(
            0.51,
            0.05,
            [mean(&random), f64::NAN],
        ),
        Claim::new("Section 5", "Accuracy gained by altering a second time", 3).about(
            0.0,
            0.01,
            second_gain(lab, road, altered)?,
        ),
        Claim::new(NO_VALUE, "Lead of an altered norm over always giving the commoner label", 3)
            .unclaimed([ddnr, exact].map(|it| mean(&gains(&majority, &it)))),
    ]);
    Ok(())
}

/// What each method gains by altering its own alteration, on the same traces.
fn second_gain(lab: &Lab, road: &Road, altered: &Revised) -> anyhow::Result<[f64; 2]> {
    let trials = lab.seeds.iter().zip(&altered.comparison.0).collect_vec();
    let gains = lab.workers.map("(altering twice)", &trials, |&(&seed, [_, ddnr, exact])| {
        let data = road.data_set(seed, 1)?;
        let again = |method, first: &Score| {
            let request = Request { method, norms: first.norms.clone(), ..data.request(seed) };
            anyhow::Ok(
                data.traces.score(&request.revise(&data.traces)?.norms)?.accuracy - first.accuracy,
            )
        };
        Ok((again(Method::Ddnr, ddnr)?, again(Method::Exact, exact)?))
    })?;
    let (ddnr, exact): (Vec<_>, Vec<_>) = gains.into_iter().unzip();
    Ok([mean(&ddnr), mean(&exact)])
}

fn figure_7(revised: &Revised) -> Figure {
    let series = |(choice, name): (usize, _)| {
        let change = |measure| {
            let (original, chosen) = revised.measure(measure);
            gains(&original, &chosen[choice]).into_iter().map(|gain| 100.0 * gain).collect()
        };
        boxes(name, (0..4).map(change))
    };
    Figure::new(format!("Figure 7: {}", revised.name), "", "change, per cent of the traces")
        .over(&MEASURES[..4])
        .with_all(CHOICES.into_iter().enumerate().map(series))
}

fn figure_8(kinds: &[Revised]) -> Figure {
    let series = |(version, name): (usize, _)| {
        boxes(name, kinds.iter().map(|it| spread(&it.comparison.accuracies()[version])))
    };
    let [original, ddnr, exact] = [(0, "original"), (1, "ddnr"), (2, "exact")].map(series);
    let stated = TABLE_5.iter().zip(0..).map(|([_, chosen], x)| (f64::from(x), chosen[4].0));
    Figure::new("Figure 8: accuracy before and after", "", "accuracy")
        .over(kinds.iter().map(|it| it.name))
        .spanning(0.0, 1.0)
        .with_all([
            original,
            Series::new(Mark::Hollow, "paper's ddnr, mean", stated).coloured(1),
            ddnr,
            exact,
        ])
}

fn figure_8_gains(kinds: &[Revised]) -> Figure {
    let series = |(version, name): (usize, _)| {
        let accuracies = kinds.iter().map(|it| it.comparison.accuracies());
        boxes(name, accuracies.map(|it| spread(&gains(&it[0], &it[version]))))
    };
    Figure::new("Figure 8: change of accuracy", "", "change of accuracy")
        .over(kinds.iter().map(|it| it.name))
        .with_all([(1, "ddnr"), (2, "exact")].map(series))
}

fn table_5(kinds: &[Revised]) -> Table {
    let caption = "Table 5. The revised norms: mean ± SD, as shares of the traces.";
    let mut table =
        Table::new(caption, chain!(["", "Chosen by"], MEASURES)).styled(0..2, Style::Prose);
    let text = |(mean, deviation)| format!("{} ± {}", fixed(mean, 2), fixed(deviation, 2));
    for (revised, stated) in kinds.iter().zip(TABLE_5) {
        for (choice, name) in CHOICES.into_iter().enumerate() {
            let cell = |measure| {
                let values = moments(&revised.measure(measure).1[choice]);
                let ours = text((values.mean(), values.deviation()));
                match stated.get(choice) {
                    Some(stated) => beside(ours, text(stated[measure])),
                    None => ours,
                }
            };
            let group = if choice == 0 { revised.name } else { "" };
            table.row(chain!([group, name].map(str::to_owned), (0..MEASURES.len()).map(cell)));
        }
    }
    table
}

fn tests(kinds: &[Revised]) -> Table {
    let mut tests = Tests::default();
    for (revised, stated) in kinds.iter().zip(GAINS) {
        tests.add_both(
            &format!("Accuracy after {}", revised.name),
            &revised.comparison.accuracies(),
            stated,
        );
    }
    // Footnote 14.
    let (original, [random, ddnr, _]) = kinds[0].measure(1);
    let [random, ddnr] = [random, ddnr].map(|chosen| gains(&original, &chosen));
    tests.add("Change of FP on weakening: `ddnr` against `random`", &random, &ddnr, [-0.832, 5.47]);
    for (measure, choice, stated) in [(2, 1, 0.932), (3, 1, 0.175), (3, 0, 0.881)] {
        let (original, chosen) = kinds[2].measure(measure);
        let name = format!(
            "{} after alteration: `{}` against the original",
            MEASURES[measure], CHOICES[choice]
        );
        tests.add(&name, &original, &chosen[choice], [stated, f64::NAN]);
    }
    tests.table()
}
