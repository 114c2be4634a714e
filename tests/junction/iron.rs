//! IRON and BASE behave as the paper reports. `giveway reproduce iron` has the full tables.

use crate::*;

fn runs(strategy: &str, infringement: f64, seeds: u64) -> Vec<Simulation> {
    let settings = [format!("strategy={strategy}"), format!("infringement={infringement}")];
    let run = |seed| run("junction", seed, &[&settings[0], &settings[1], "verdict=false"]);
    (1..=seeds).map(run).collect()
}

fn converged(runs: &[Simulation]) -> usize {
    runs.iter().filter(|it| result(it)["converged"] == true).count()
}

fn mean_predicates(runs: &[Simulation]) -> f64 {
    let predicates = runs.iter().map(|it| number(&result(it), "predicates"));
    predicates.sum::<f64>() / runs.len() as f64
}

#[test]
fn iron_converges_on_compact_systems_and_table_3_is_among_them() {
    let runs = runs("iron", 0.3, 30);
    assert_eq!(converged(&runs), 30);
    assert!(mean_predicates(&runs) <= 11.0);
    assert!(runs.iter().any(|it| in_force(it) == texts(TABLE_3)));
}

#[test]
fn iron_converges_up_to_an_infringement_of_0_6_but_not_at_0_9() {
    assert_eq!(converged(&runs("iron", 0.1, 4)), 4);
    assert_eq!(converged(&runs("iron", 0.6, 4)), 4);
    assert_eq!(converged(&runs("iron", 0.9, 2)), 0);
}

#[test]
fn base_converges_on_general_norms_made_from_single_cases() {
    for simulation in runs("base", 0.3, 5) {
        let network = regulator(&simulation).network();
        assert_eq!(result(&simulation)["converged"], true);
        assert!(network.nodes().iter().all(|node| node.children.is_empty()));
        assert!(network.in_force().any(|node| node.norm.predicates() == 1));
    }
}

#[test]
fn base_keeps_dropping_preventive_norms_if_its_threshold_is_high() {
    let converges = |threshold| {
        let settings = ["strategy=base", "infringement=0.7", "max_ticks=15000", threshold];
        result(&run("junction", 1, &settings))["converged"] == true
    };
    assert!(converges("utility_threshold=0.01") && !converges("utility_threshold=0.2"));
}

#[test]
fn at_the_papers_necessity_threshold_the_norm_for_the_car_ahead_never_generalises() {
    let generalised = |threshold| {
        let settings = ["strategy=iron", threshold];
        let runs = (1..=5).map(|seed| run_for(5_000, "junction", seed, &settings));
        runs.filter(|it| in_force(it).contains(&texts("*^*")[0])).count()
    };
    assert_eq!(generalised("generalise_necessity=0.4"), 0);
    assert!(generalised("generalise_necessity=0") >= 3);
}

#[test]
fn given_norms_that_work_are_left_alone() {
    for strategy in ["strategy=iron", "strategy=base", "strategy=cover"] {
        let simulation = run("junction", 1, &[strategy, &norms(FOUR_NORMS), "stable_ticks=2000"]);
        assert_eq!(in_force(&simulation), texts(FOUR_NORMS), "{strategy}");
        assert_eq!(simulation.tick(), 2_000, "{strategy}");
    }
}

#[test]
fn a_converged_system_that_locks_is_reported_as_such() {
    let results = (1..=8).map(|seed| run("junction", seed, &["strategy=iron"]).report());
    let locking = results.filter(|it| it.fields["verdict"] == "deadlock").collect_vec();
    assert!(!locking.is_empty());
    for report in locking {
        assert!(report.summary.starts_with("Converged"));
        assert!(report.summary.contains("Deadlock if everyone obeys"));
        assert!(report.fields["compliant_throughput"].is_null());
    }
}

#[test]
fn a_window_of_one_score_still_counts_as_evidence() {
    let result = result(&run_for(500, "junction", 1, &["strategy=iron", "window=1"]));
    assert!(result["effectiveness"].is_f64());
}
