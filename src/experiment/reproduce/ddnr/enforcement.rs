//! What the paper leaves to future work: enforcing each revised norm, and revising again.

use itertools::{Itertools, chain};

use super::layout::{Tests, colour, mean, moments};
use super::road::Road;
use crate::experiment::figure::{Figure, Point, Series};
use crate::experiment::report::{NO_VALUE, Style, Table, mean_cell};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::worlds::highway::Rounds;

const REVISERS: [&str; 4] = ["none", "ddnr", "exact", "steer"];
const ROUNDS: usize = 4;
/// A road is jammed if less than this share of journeys meet the objective.
const JAMMED: f64 = 0.1;

/// The share of positive traces, by round and then by trial.
fn enforce(
    lab: &Lab,
    road: &Road,
    study: &mut Study,
    reviser: &str,
) -> anyhow::Result<[Vec<f64>; ROUNDS]> {
    let run = |&seed: &u64| {
        let mut scene = road.scene(seed, 1, reviser)?;
        scene.set(&format!("rounds={ROUNDS}"))?;
        let mut simulation = scene.start()?;
        simulation.run();
        Ok((scene, simulation.world().resource::<Rounds>().finished().to_vec()))
    };
    let mut shares = <[Vec<f64>; ROUNDS]>::default();
    lab.workers.for_each(
        &format!("(enforcing, {reviser})"),
        &lab.seeds,
        run,
        |(scene, rounds)| {
            for (shares, round) in shares.iter_mut().zip(rounds) {
                let (labels, confusion) =
                    (["enforced", reviser, &format!("round {}", round.number)], &round.confusion);
                road.record(study, labels, &scene, &round.norms, (confusion.accuracy(), confusion));
                shares.push(confusion.positive_share());
            }
        },
    )?;
    Ok(shares)
}

pub fn rounds(lab: &Lab, road: &Road, study: &mut Study) -> anyhow::Result<()> {
    let runs: Vec<_> =
        REVISERS.iter().map(|reviser| enforce(lab, road, study, reviser)).try_collect()?;
    let last = |reviser: usize| &runs[reviser][ROUNDS - 1];

    let numbers = || 1..=ROUNDS;
    let mut figure =
        Figure::new("Enforcing the revised norms", "round", "share that meet the objective")
            .spanning(0.0, 1.0);
    let header = chain!(
        ["Reviser".to_owned()],
        numbers().map(|round| format!("Round {round}")),
        ["Jammed\nat first, at last".to_owned()]
    );
    let caption = format!(
        "The share of journeys that meet the objective, and the trials in which it is under {JAMMED}."
    );
    let mut table = Table::new(caption, header).styled([0], Style::Prose);
    for (reviser, rounds) in REVISERS.into_iter().zip(&runs) {
        let means = rounds.each_ref().map(|shares| moments(shares));
        let points = numbers()
            .zip(&means)
            .map(|(round, shares)| Point::mean(round as f64, shares).within(0.0, 1.0));
        figure = figure.with(Series::line(reviser, points).coloured(colour(reviser)));
        let jams = [0, ROUNDS - 1]
            .map(|round| rounds[round].iter().filter(|share| **share < JAMMED).count());
        table.row(chain!(
            [format!("`{reviser}`")],
            means.iter().map(|shares| mean_cell(shares, 3)),
            [jams.iter().join(", ")]
        ));
    }
    let mut tests = Tests::default();
    for (before, after) in [(0, 1), (1, 2), (1, 3)] {
        let name = format!("Round {ROUNDS}: `{}` against `{}`", REVISERS[after], REVISERS[before]);
        tests.add(&name, last(before), last(after), [f64::NAN; 2]);
    }

    study.page.heading("Beyond the paper: enforcement");
    study.page.text(
        "The paper scores a revised norm on old traces and never enforces it. Here each trial starts from its random norm, and \
         after each round the revised norm is enforced. `none` keeps the first norm. Only `steer` uses a model, and that model \
         is this same simulator, so it is as good as a model can be.",
    );
    study.page.figure("enforcement", figure, "Means over the trials.");
    study.page.table(table);
    study.page.table(tests.table());
    let claim = "Share of journeys that meet the objective after three enforced revisions";
    study.findings.extend([
        Claim::new(NO_VALUE, claim, 2).unclaimed([1, 2].map(|reviser| mean(last(reviser)))),
        Claim::new(
            NO_VALUE,
            "The same with steer, which rehearses in a model, in place of exact",
            2,
        )
        .unclaimed([1, 3].map(|reviser| mean(last(reviser)))),
    ]);
    Ok(())
}
