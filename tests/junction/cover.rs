//! `cover` finds small systems that are proved safe.

use crate::*;

/// Convergence is declared sooner than in the paper, to keep these tests quick.
const SOON: &str = "stable_ticks=2000";

#[test]
fn it_converges_on_proved_norms_at_every_rate_of_infringement() {
    for (infringement, seed) in itertools::iproduct!([0.0, 0.1, 0.3, 0.5, 0.7, 0.9], 1..=4) {
        let rate = format!("infringement={infringement}");
        let result = result(&run("junction", seed, &[&rate, SOON]));
        assert!(
            result["converged"] == true
                && result["verdict"] == "proved"
                && number(&result, "predicates") <= 6.0
                && number(&result, "compliant_throughput") >= 1.08,
            "{rate}: {result}"
        );
    }
}

#[test]
fn it_learns_from_live_traffic_before_any_audit() {
    let simulation = run_for(150, "junction", 1, &[]);
    let cases = regulator(&simulation).cases().cases();
    assert!(regulator(&simulation).network().nodes().len() > 4);
    assert!(cases.iter().all(|case| case.count > 0));
}

#[test]
fn in_a_mirror_it_finds_the_mirrored_norms() {
    for seed in 1..=3 {
        assert_eq!(in_force(&run("junction", seed, &[SOON])), texts(FOUR_NORMS));
        assert_eq!(in_force(&run("left-hand", seed, &[SOON])), texts("**< *>> <<* *^*"));
    }
}

#[test]
fn without_an_audit_it_uses_no_model_and_still_finds_safe_norms() {
    for seed in 1..=6 {
        let simulation = run("junction", seed, &["audit=false"]);
        assert!(regulator(&simulation).cases().cases().iter().all(|case| case.count > 0));
        assert_eq!(result(&simulation)["verdict"], "proved", "seed {seed}");
    }
}

#[test]
fn it_never_converges_on_norms_that_fail() {
    let pinned = norms("**< >**").replace("norms=", "pinned=");
    let result = result(&run("junction", 1, &[&pinned, "stable_ticks=300", "max_ticks=3000"]));
    assert_eq!((&result["converged"], &result["verdict"]), (&false.into(), &"deadlock".into()));
}

#[test]
fn it_replaces_given_norms_that_lock() {
    let simulation = run("junction", 1, &[&norms("**< *^* <<* *>>"), SOON]);
    assert_eq!(result(&simulation)["verdict"], "proved");
}

#[test]
fn it_works_round_a_norm_that_is_switched_off() {
    let mut simulation = run("junction", 1, &[SOON]);
    let off = &texts(">**")[0];
    simulation.edit("off", off).unwrap();
    simulation.step();
    simulation.run();
    assert!(!in_force(&simulation).contains(off));
    assert_eq!(result(&simulation)["verdict"], "proved");
}

#[test]
fn each_norm_tells_what_caused_it_and_what_fails_without_it() {
    let result = result(&run("junction", 1, &[SOON]));
    let norms = result["norms"].as_array().unwrap();
    assert_eq!(norms.len(), 4);
    for norm in norms {
        let (cause, without) = (norm["cause"].to_string(), norm["without"].to_string());
        assert!(cause.contains("collision") && !cause.contains("no collision"), "{cause}");
        assert!(without.contains("Without it, "), "{without}");
    }
}
