//! Figures 6 and 8, which follow single runs.

use itertools::chain;

use super::runs::{Moment, Setup};
use super::{EXAMPLE_RATE, Method};
use crate::experiment::figure::{Figure, Mark, Series};
use crate::experiment::report::{Style, Table, mean_cell};
use crate::experiment::reproduce::finding::Claim;
use crate::experiment::reproduce::{Lab, Study};

pub fn single_runs(lab: &Lab, study: &mut Study, methods: &[Method; 4]) -> anyhow::Result<()> {
    study.page.heading("Figures 6 and 8: single runs");
    study.page.text(format!(
        "The first seed, not a chosen one, at an infringement rate of {EXAMPLE_RATE}."
    ));
    let mut systems = Figure::new(
        "Figure 8: changes of normative system",
        "tick",
        "system, in order of appearance",
    );
    for method in &methods[..3] {
        let mut history = Vec::new();
        let run = Setup::new(lab, EXAMPLE_RATE, method.settings)?
            .run(lab.seeds[0], |moment| history.push(moment))?;
        let steps = history.iter().map(|moment| (moment.tick as f64, moment.system as f64));
        systems = systems.with(Series::new(Mark::Steps, method.name, steps));
        if method.name != "base" {
            study.page.figure(
                &format!("figure-6-{}", method.name),
                figure_6(method.name, &history),
                format!("`{}`", run.command),
            );
        }
    }
    study.page.figure("figure-8", systems, "Each line ends where its run does. In the paper's run IRON tries 41 systems, and BASE 251 without converging.");

    let columns = ["norms_in_force", "predicates", "explored", "systems_tried", "last_change"];
    let header =
        ["", "Norms", "Predicates", "Norms explored", "Systems tried", "Tick of last change"];
    let mut table =
        Table::new(format!("The paper's run beside our means at {EXAMPLE_RATE}."), header)
            .styled([0], Style::Prose);
    table.row(["Paper's run of IRON", "5", "8", "41", "41", "1375"]);
    for method in methods {
        table.row(chain!(
            [method.name.to_owned()],
            columns.map(|field| mean_cell(&method.at(EXAMPLE_RATE).mean(field), 1))
        ));
    }
    study.page.table(table);

    let [iron, _, cover, _] = methods;
    for (claim, field, stated, margin) in [
        ("Norms in the final system", "norms_in_force", 5.0, 1.0),
        ("Norms explored", "explored", 41.0, 5.0),
    ] {
        let values = [iron, cover].map(|method| method.at(EXAMPLE_RATE).mean(field).mean());
        study.findings.push(
            Claim::new("Figure 6", &format!("{claim} (the paper's one run, our mean)"), 1)
                .about(stated, margin, values),
        );
    }
    Ok(())
}

fn figure_6(name: &str, history: &[Moment]) -> Figure {
    let steps = |name, value: fn(&Moment) -> f64| {
        Series::new(
            Mark::Steps,
            name,
            history.iter().enumerate().map(|(change, moment)| (change as f64, value(moment))),
        )
    };
    Figure::new(format!("Figure 6: one run of {name}"), "normative change", "count")
        .with(steps("norms explored", |moment| moment.explored as f64))
        .with(steps("norms in force", |moment| moment.in_force as f64))
        .with(steps("predicates", |moment| moment.predicates as f64))
        .with(steps("new collisions in 100 ticks, mean so far", |moment| {
            100.0 * moment.unregulated_collisions / moment.tick.max(1) as f64
        }))
}
