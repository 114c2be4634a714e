//! Table III, and what comes of each method's normative systems if everyone obeys them.

use itertools::{Itertools, chain, izip};

use super::runs::{Run, Setup};
use super::{EXAMPLE_RATE, Method, RATE};
use crate::experiment::figure::{Figure, Point};
use crate::experiment::report::{NO_VALUE, Style, Table, fixed, mean_cell};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};
use crate::statistics::Moments;

/// Table III: each norm with its effectiveness and necessity.
const TABLE_3: [(&str, [f64; 2]); 5] = [
    ("left(car-heading-right) -> prh(go)", [0.86, 0.90]),
    ("left(car-heading-left) & front(car-heading-left) -> prh(go)", [0.87, 0.73]),
    ("front(car-heading-right) & right(car-heading-right) -> prh(go)", [0.86, 0.81]),
    ("front(car-same-heading) -> prh(go)", [0.83, 0.33]),
    ("front(car-heading-left) & right(car-heading-left) -> prh(go)", [0.81, 0.75]),
];

/// Table III as [`Run::system`] gives it.
fn papers_system() -> String {
    TABLE_3.iter().map(|(text, _)| text).sorted().join("; ")
}

fn runs_ending_on_table_3(method: &Method) -> usize {
    let system = papers_system();
    method.at(EXAMPLE_RATE).converged().filter(|run| run.system() == system).count()
}

pub fn table_3(
    lab: &Lab,
    study: &mut Study,
    [iron, _, cover, _]: &[Method; 4],
) -> anyhow::Result<()> {
    const SCORES: [&str; 2] = ["effectiveness", "necessity"];
    let given = ["strategy=none", &format!("norms={}", papers_system())];
    let enforced =
        Setup::new(lab, EXAMPLE_RATE, &given)?.batch(lab, study, "Table III enforced")?;

    let header = [
        "",
        "Norm",
        "Effectiveness\npaper",
        "Effectiveness\nhere",
        "Necessity\npaper",
        "Necessity\nhere",
    ];
    let caption = format!("The paper's five norms, scored while in force at {EXAMPLE_RATE}.");
    let mut table = Table::new(caption, header).styled([1], Style::Code);
    let mut largest_gaps = [0.0_f64; 2];
    for ((text, stated), number) in TABLE_3.into_iter().zip(1..) {
        let mut row = vec![format!("n{number}"), text.to_owned()];
        for (score, stated, gap) in izip!(SCORES, stated, &mut largest_gaps) {
            let instances =
                enforced.0.iter().flat_map(Run::norms).filter(|norm| norm["text"] == text);
            let values: Moments = instances.filter_map(|norm| norm[score].as_f64()).collect();
            // In this order a missing score is the largest gap of all.
            *gap = std::cmp::max_by(*gap, (values.mean() - stated).abs(), f64::total_cmp);
            row.extend([fixed(stated, 2), mean_cell(&values, 2)]);
        }
        table.row(row);
    }
    study.page.heading("Table III: the norms");
    study.page.table(table);

    let counts = [iron, cover].map(runs_ending_on_table_3);
    let shown = counts.map(|count| format!("{count} of {}", lab.seeds.len()));
    let claim = Claim::new("Table III", "Runs that converge to exactly these five norms", 0);
    study.findings.push(claim.holds("some", counts[0] > 0, shown));
    for (score, gap) in SCORES.into_iter().zip(largest_gaps) {
        let claim = format!("Largest gap of the five from their stated {score}");
        study.findings.push(Claim::new("Table III", &claim, 2).about(0.0, 0.1, [gap, f64::NAN]));
    }
    Ok(())
}

pub fn if_everyone_obeys(study: &mut Study, methods: &[Method; 4]) {
    study.page.heading("Beyond the paper: if everyone obeys");
    study.page.text(
        "Each system that was converged to is searched exhaustively, as by `giveway verify`, up to its first collision or \
         deadlock. The paper does not test for deadlock, and infringers hide it by keeping the traffic moving. The audit of \
         `cover` calls this same search, so its line shows only that it finds norms that pass. The other three never see it.",
    );
    study.page.figure(
        "proved",
        proved(methods),
        "Runs that converge to norms under which no collision and no deadlock is possible.",
    );
    study.page.table(verdicts(methods));
    study.page.table(commonest_systems(methods));

    let [iron, _, cover, observing] = methods;
    let share = |method: &Method, verdict| method.at(EXAMPLE_RATE).share_judged(verdict);
    study.findings.extend([
        Claim::new(
            "Section 5.2.1",
            "Share of converged systems that are found to collide if all obey",
            2,
        )
        .about(0.0, 0.05, [iron, cover].map(|method| share(method, "collision"))),
        Claim::new(
            NO_VALUE,
            "Share that are proved free of both collisions and deadlock, at 0.3",
            2,
        )
        .unclaimed([iron, cover].map(|method| share(method, "proved"))),
        Claim::new(NO_VALUE, "The same, with cover's audit and model taken away", 2)
            .unclaimed([iron, observing].map(|method| share(method, "proved"))),
    ]);
}

fn proved(methods: &[Method]) -> Figure {
    let line = |method: &Method| {
        method.line(method.name, |rate, batch| Point::share(rate, &batch.success()))
    };
    Figure::new("Converged and proved safe", RATE, "share of all runs")
        .spanning(0.0, 1.0)
        .with_all(methods.iter().map(line))
}

fn verdicts(methods: &[Method]) -> Table {
    const VERDICTS: [&str; 3] = ["proved", "collision", "deadlock"];
    let caption = format!("The verdicts at an infringement rate of {EXAMPLE_RATE}.");
    let mut table =
        Table::new(caption, chain!(["", "Converged runs", "Table III exactly"], VERDICTS))
            .styled([0], Style::Prose);
    for method in methods {
        let runs = || method.at(EXAMPLE_RATE).converged();
        let exact = runs_ending_on_table_3(method);
        let judged = VERDICTS.map(|verdict| runs().filter(|run| run.verdict() == verdict).count());
        table.row(chain!(
            [method.name.to_owned()],
            chain!([runs().count(), exact], judged).map(|count| count.to_string())
        ));
    }
    table
}

fn commonest_systems(methods: &[Method]) -> Table {
    let header =
        ["", "Runs", "Norms", "Predicates", "Verdict", "Cars a tick\nif all obey", "Open one"];
    let mut table = Table::new("Each method's three commonest systems", header)
        .styled([0, 4], Style::Prose)
        .styled([2, 6], Style::Code)
        .folded();
    for method in methods {
        let by_system = method.at(EXAMPLE_RATE).converged().into_group_map_by(|run| run.system());
        let ranked = by_system
            .iter()
            .sorted_by_key(|(system, runs)| (std::cmp::Reverse(runs.len()), *system));
        for (system, runs) in ranked.take(3) {
            table.row([
                method.name.to_owned(),
                runs.len().to_string(),
                system.replace("; ", "\n"),
                fixed(runs[0].number("predicates"), 0),
                runs[0].verdict().to_owned(),
                fixed(runs[0].number("compliant_throughput"), 2),
                runs[0].command.clone(),
            ]);
        }
    }
    table
}
