//! The paper's worked examples.

use giveway::formats::traces::Dataset;
use giveway::revision::{
    Kind, Method, Part, Request, Selection, StateSets, Traces, TracesBuilder, Value, Variables,
};
use itertools::{Itertools, iproduct};

use crate::common::{in_repository, norm, violators};

/// Traces whose states are sets of the letters `a` to `l`.
fn lettered<'a>(traces: impl IntoIterator<Item = (Vec<&'a str>, bool)>) -> Traces {
    let mut builder = TracesBuilder::default();
    let columns =
        ('a'..='l').map(|letter| (letter, builder.column(&letter.to_string()))).collect_vec();
    for (id, (states, positive)) in traces.into_iter().enumerate() {
        let trace = builder.trace(&id.to_string());
        builder.label(trace, positive).unwrap();
        for state in states {
            builder
                .push(
                    trace,
                    columns.iter().map(|&(letter, at)| (at, Value::Flag(state.contains(letter)))),
                )
                .unwrap();
        }
    }
    builder.finish()
}

fn figure_3b() -> Traces {
    lettered(
        iproduct!(["ab", "gh"], ["cd", "ij"], ["ef", "kl"]).map(|(a, b, c)| (vec![a, b, c], true)),
    )
}

#[test]
fn the_norms_of_figure_3b_are_violated_by_the_traces_it_marks() {
    let cases: [(&str, &[usize]); 8] = [
        ("(a, c, e)", &[1, 2]),
        ("(a & b, c, e)", &[1, 2]),
        ("(a, c & d, e)", &[1, 2]),
        ("(a, c, e | a)", &[]),
        ("(a | c, c, e)", &[1, 2, 5, 6]),
        ("(a, c | i, e)", &[1, 2, 3, 4]),
        ("(a, c, e & f)", &[1, 2]),
        ("(a | c, c | j, e | b)", &[1, 2, 5, 6]),
    ];
    for (text, expected) in cases {
        assert_eq!(violators(&figure_3b(), &norm(text)), expected, "{text}");
    }
}

#[test]
fn the_six_state_sets_of_figure_3b_are_found() {
    // Trace t has the states 3(t - 1) to 3(t - 1) + 2.
    let expected = StateSets {
        condition: vec![0, 3],
        prohibited: vec![1, 4],
        between: vec![],
        outer_prohibited: vec![13, 16],
        inner_permitted: vec![6, 7],
        deadline: vec![8],
    };
    assert_eq!(StateSets::new(&figure_3b(), &norm("(a, c, e)")).unwrap(), expected);
}

#[test]
fn state_sets_follow_each_detachment_separately() {
    let traces = lettered([(vec!["a", "e", "a", "b", "ac", "b", "c", "a", "ce"], true)]);
    let sets = StateSets::new(&traces, &norm("(a, c, e)")).unwrap();
    assert_eq!(
        (sets.condition, sets.prohibited, sets.between),
        (vec![2, 4], vec![4, 6], vec![3, 4, 5])
    );
}

#[test]
fn synthesis_yields_the_revisions_of_figure_3b() {
    let letters = Some(('a'..='l').map(String::from).collect_vec());
    let variables = Variables {
        when: letters.clone(),
        prohibit: letters.clone(),
        until: letters,
        ..Default::default()
    };
    let cases = [
        (Kind::Weaken, Part::Condition, "a & b"),
        (Kind::Weaken, Part::Prohibition, "c & d"),
        (Kind::Strengthen, Part::Condition, "a | c"),
        (Kind::Strengthen, Part::Prohibition, "c | i"),
        (Kind::Strengthen, Part::Deadline, "e & f"),
    ];
    for (kind, part, formula) in cases {
        let request = Request {
            norms: vec![norm("(a, c, e)")],
            kinds: vec![kind],
            variables: variables.clone(),
            ..Default::default()
        };
        let candidates = request.candidates(&figure_3b()).unwrap();
        assert!(candidates[0].part(part).iter().any(|it| it.to_string() == formula), "{formula}");
    }
}

#[test]
fn a_deadline_wins_over_a_prohibition_in_the_same_state_and_order_matters() {
    let traces = lettered(
        [vec!["ac"], vec!["ace"], vec!["c", "a"], vec!["a", "e", "c"], vec!["a", "e", "a", "c"]]
            .map(|it| (it, true)),
    );
    assert_eq!(violators(&traces, &norm("(a, c, e)")), [1, 5]);
}

#[test]
fn ml_acc_scores_the_traces_of_figure_5() {
    // `a` violates the first norm and `b` the second.
    let traces = lettered(
        [("ab", true), ("", false), ("a", true), ("ab", false)]
            .map(|(state, label)| (vec![state], label)),
    );
    let score = traces.score(&[norm("(always, a, never)"), norm("(always, b, never)")]).unwrap();
    assert_eq!(score.accuracy, (0.0 + 0.0 + 0.5 + 1.0) / 4.0);
    assert_eq!(score.each.iter().map(|it| it.accuracy()).collect_vec(), [0.25, 0.5]);
}

#[test]
fn on_sumo_traces_selection_ranks_random_then_monte_carlo_then_exhaustive_then_exact() {
    let file = in_repository("tests/fixtures/sumo-speed-limit.csv.gz");
    let traces = Dataset::read(&[file], &Default::default()).unwrap().traces;
    let norms = vec![norm("(km>=7 & type=car, speed>=108, km>=8)")];
    let mean_accuracy = |method, selection| {
        let accuracy = |seed| {
            let request =
                Request { norms: norms.clone(), method, selection, seed, ..Default::default() };
            traces.score(&request.revise(&traces).unwrap().norms).unwrap().accuracy
        };
        (0..10).map(accuracy).sum::<f64>() / 10.0
    };
    let [random, sampled, all] =
        [Selection::Random, Selection::MonteCarlo(30), Selection::Exhaustive]
            .map(|it| mean_accuracy(Method::Ddnr, it));
    let exact = mean_accuracy(Method::Exact, Selection::Exhaustive);
    assert!(random < sampled && sampled < all && all < exact, "{random} {sampled} {all} {exact}");
    // The authors' code reaches 0.7573 here, and a search of every norm over km, type and speed 0.864.
    assert!(all >= 0.757 && (exact - 0.864).abs() < 1e-9, "{all} {exact}");
}
