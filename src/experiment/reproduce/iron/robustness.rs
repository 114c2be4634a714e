//! Figures 7, 9 and 10, which vary the infringement rate.

use itertools::chain;

use super::runs::Batch;
use super::{EXAMPLE_RATE, Method, RATE, RATES};
use crate::experiment::figure::{Figure, Mark, Point, Series};
use crate::experiment::report::{NO_VALUE, Style, Table, mean_cell};
use crate::experiment::reproduce::Study;
use crate::experiment::reproduce::finding::Claim;
use crate::statistics::Moments;

/// The convergence that sections 5.2.2 and 5.2.3 state for each rate, in per cent.
const STATED: [(&str, [&str; 9]); 2] = [
    ("Paper's IRON", ["100", "100", "100", "100", "90–100", "90–100", NO_VALUE, "0", "0"]),
    ("Paper's BASE", ["100", NO_VALUE, "72", "0", "0", "0", "0", "0", "0"]),
];

fn convergence(rate: f64, batch: &Batch) -> Point {
    Point::share(rate, &batch.convergence())
}

fn share_converged(_: f64, batch: &Batch) -> f64 {
    batch.convergence().mean()
}

/// Seed by seed, the share of the rates at which `method` converges, less that of `other`.
fn stability_lead(method: &Method, other: &Method) -> Moments {
    let stability = |method: &Method, trial: usize| {
        method.across(0.0, 1.0, |_, batch| batch.0[trial].converged().into())
    };
    (0..method.at(EXAMPLE_RATE).0.len())
        .map(|trial| stability(method, trial) - stability(other, trial))
        .collect()
}

pub fn figure_7(study: &mut Study, [iron, _, cover, _]: &[Method; 4]) {
    study.page.heading("Figure 7: robustness");
    for method in [iron, cover] {
        let figure =
            Figure::new(format!("Figure 7: robustness of {}", method.name), RATE, "degree")
                .spanning(0.0, 1.0)
                .with(method.line("convergence", convergence))
                .with_all(["effectiveness", "necessity"].map(|score| {
                    method.line(score, |rate, batch| Point::mean(rate, &batch.mean(score)))
                }))
                .with(method.line("variability", |rate, batch| (rate, batch.variability()).into()));
        let caption =
            "Variability is the number of different systems converged to, over the number of runs.";
        study.page.figure(&format!("figure-7-{}", method.name), figure, caption);
    }

    let both = |low, high, value: &dyn Fn(f64, &Batch) -> f64| {
        [iron, cover].map(|method| method.across(low, high, value))
    };
    let claim = |text| Claim::new("Figure 7", text, 2);
    study.findings.extend([
        claim("Convergence at rates 0.1 to 0.4").about(1.0, 0.05, both(0.1, 0.4, &share_converged)),
        claim("Convergence at 0.5 and 0.6").between(
            (0.9, 1.0),
            0.05,
            both(0.5, 0.6, &share_converged),
        ),
        claim("Convergence at 0.8 and 0.9").about(0.0, 0.05, both(0.8, 0.9, &share_converged)),
        claim("Effectiveness at 0.1 to 0.4").about(
            0.88,
            0.05,
            both(0.1, 0.4, &|_, batch| batch.mean("effectiveness").mean()),
        ),
        claim("Necessity at 0.1 to 0.4").about(
            0.71,
            0.05,
            both(0.1, 0.4, &|_, batch| batch.mean("necessity").mean()),
        ),
        claim("Variability below 0.4").about(
            0.2,
            0.05,
            both(0.1, 0.3, &|_, batch| batch.variability()),
        ),
    ]);
}

pub fn figures_9_and_10(study: &mut Study, methods: &[Method; 4]) {
    let [iron, base, cover, observing] = methods;
    let stated = |place: usize| {
        let (name, percentages) = STATED[place];
        let points = RATES
            .into_iter()
            .zip(percentages)
            .filter_map(|(rate, text)| Some((rate, text.parse::<f64>().ok()? / 100.0)));
        Series::new(Mark::Hollow, name.replace("Paper", "paper"), points).coloured(place)
    };
    let stability = Figure::new("Figure 9: stability", RATE, "share of runs that converge")
        .spanning(0.0, 1.0)
        .with_all(methods.iter().map(|method| method.line(method.name, convergence)))
        .with_all([0, 1].map(stated));
    // As in the paper, a run that did not converge counts with the system it had at the end.
    let predicates = |batch: &Batch| batch.mean_at_end("predicates").mean();
    let saving =
        |rate: f64, batch: &Batch| 100.0 * (1.0 - predicates(batch) / predicates(base.at(rate)));
    let line = |(method, colour): (&Method, usize)| {
        method.line(method.name, |rate, batch| (rate, saving(rate, batch)).into()).coloured(colour)
    };
    let savings =
        Figure::new("Figure 10: compactness savings over base", RATE, "fewer predicates, per cent")
            .spanning(0.0, 0.0)
            .with_all([(iron, 0), (cover, 2), (observing, 3)].map(line));

    study.page.heading("Figures 9 and 10: against BASE");
    study.page.text("What is said of BASE here holds for our constants. The paper's weaker BASE may come from other ones.");
    study.page.figure("figure-9", stability, "Hollow markers are values from the paper's text.");
    study.page.figure("figure-10", savings, "Over all runs, as in the paper, which has 30 to 40% at low rates and up to 70% at medium ones. An unconverged run counts with whatever norms it had when it was cut off.");

    let table = |caption, stated: &[(&str, [&str; 9])], cell: &dyn Fn(&Batch) -> String| {
        let header = chain!(["Infringement rate".to_owned()], RATES.map(|rate| rate.to_string()));
        let mut table = Table::new(caption, header).styled([0], Style::Prose);
        stated.iter().for_each(|(name, cells)| table.row(chain!([name], cells)));
        methods.iter().for_each(|method| {
            table.row(chain!([method.name.to_owned()], method.batches.iter().map(cell)))
        });
        table
    };
    study.page.table(table("Runs that converge, in per cent.", &STATED, &|batch| {
        format!("{:.0}", 100.0 * batch.convergence().mean())
    }));
    study.page.table(table("Predicates in the systems that were converged to.", &[], &|batch| {
        mean_cell(&batch.mean("predicates"), 1)
    }));

    let of_base = |value| [value, f64::NAN];
    let saved = |low, high| [iron, cover].map(|method| method.across(low, high, saving));
    let best_saving = [iron, cover].map(|method| {
        RATES[2..6].iter().map(|&rate| saving(rate, method.at(rate))).fold(f64::NAN, f64::max)
    });
    let medium = |method: &Method| method.across(0.3, 0.6, |_, batch| predicates(batch));
    study.findings.extend([
        Claim::new("Figure 9", "Lead over BASE in convergence, over all rates", 2)
            .positive([iron, cover].map(|method| stability_lead(method, base))),
        Claim::new("Figure 9", "BASE's convergence at 0.3", 2).about(
            0.72,
            0.1,
            of_base(base.at(EXAMPLE_RATE).convergence().mean()),
        ),
        Claim::new("Figure 9", "BASE's convergence at 0.5 and 0.6", 2).about(
            0.0,
            0.05,
            of_base(base.across(0.5, 0.6, share_converged)),
        ),
        Claim::new("Figure 10", "IRON's predicates at 0.3 to 0.6", 1).about(
            10.5,
            1.5,
            [iron, cover].map(medium),
        ),
        Claim::new("Figure 10", "BASE's predicates at 0.3 to 0.6", 1).about(
            36.2,
            5.0,
            of_base(medium(base)),
        ),
        Claim::new("Figure 10", "Saving over BASE at 0.1 and 0.2, in per cent", 0).between(
            (30.0, 40.0),
            5.0,
            saved(0.1, 0.2),
        ),
        Claim::new("Figure 10", "Best saving over BASE at 0.3 to 0.6, in per cent", 0).about(
            70.0,
            10.0,
            best_saving,
        ),
    ]);
}
