//! The revisers against simple oracles, on random small data.

use giveway::revision::{
    Atom, Formula, Kind, Literal, Method, Metric, Norm, Op, Request, Traces, TracesBuilder, Value,
    Variables, Verdict,
};
use giveway::sim::Seed;
use giveway::worlds::highway;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::common::{norm, seeded, violators};

/// Traces of uneven length with a constant `kind`, and `x` and `y` from 0 to 3 in no order. `y` is sometimes unknown.
fn traces(count: std::ops::Range<usize>) -> impl Strategy<Value = Traces> {
    let states = prop::collection::vec((0..4_u8, prop::option::weighted(0.9, 0..4_u8)), 1..5);
    prop::collection::vec((any::<bool>(), any::<bool>(), states), count).prop_map(|traces| {
        let mut builder = TracesBuilder::default();
        let columns = ["kind", "x", "y"].map(|name| builder.column(name));
        for (id, (positive, big, states)) in traces.into_iter().enumerate() {
            let trace = builder.trace(&id.to_string());
            builder.label(trace, positive).unwrap();
            for (x, y) in states {
                let y = y.map_or(Value::Unknown, |y| Value::Number(y.into()));
                let cells =
                    [Value::Text(if big { "big" } else { "small" }), Value::Number(x.into()), y];
                builder.push(trace, columns.into_iter().zip(cells)).unwrap();
            }
        }
        builder.finish()
    })
}

fn norms(disjuncts: std::ops::Range<usize>) -> impl Strategy<Value = Norm> {
    let ops = prop::sample::select(vec![
        Op::AtLeast,
        Op::Above,
        Op::AtMost,
        Op::Below,
        Op::Is,
        Op::IsNot,
    ]);
    let number =
        (prop::sample::select(vec!["x", "y"]), ops, 0..8).prop_map(|(variable, op, halves)| Atom {
            variable: variable.into(),
            op,
            value: Literal::Number(f64::from(halves) / 2.0),
        });
    let kind =
        Just(Atom { variable: "kind".into(), op: Op::Is, value: Literal::Text("big".into()) });
    let atoms = prop::collection::vec(prop_oneof![4 => number, 1 => kind], 0..3);
    let formula =
        prop::collection::vec(atoms, disjuncts).prop_map(|disjuncts| Formula { disjuncts });
    prop::array::uniform3(formula).prop_map(|[condition, prohibition, deadline]| Norm {
        condition,
        prohibition,
        deadline,
    })
}

/// Every norm over `x>=` and `kind` in the condition, `y>=` and `x<=` in the prohibition, and `x>=` in the deadline.
fn every_norm() -> Vec<Norm> {
    let atoms = |term: &str| {
        (0..4).map(|level| format!("{term}{level}")).chain(["always".into()]).collect_vec()
    };
    let deadlines = [atoms("x>="), vec!["never".into()]].concat();
    iproduct!(
        atoms("x>="),
        ["always", "kind=big", "kind=small"],
        atoms("y>="),
        atoms("x<="),
        deadlines
    )
    .map(|(from, who, y, x, until)| norm(&format!("({from} & {who}, {y} & {x}, {until})")))
    .collect()
}

fn score(traces: &Traces, norms: &[Norm], metric: Metric) -> f64 {
    traces.score(norms).unwrap().by(metric)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_printed_norm_reads_back_the_same(norm in norms(0..3), name in "\\PC{1,8}", value in "\\PC{0,8}") {
        let mut norm = norm;
        norm.condition.disjuncts.push(vec![Atom { variable: name, op: Op::IsNot, value: Literal::Text(value) }]);
        prop_assert_eq!(norm.to_string().parse::<Norm>().unwrap(), norm);
    }

    #[test]
    fn the_monitor_follows_definition_2(traces in traces(1..10), norm in norms(0..3)) {
        let holds = |formula: &Formula, state| formula.holds(|atom| {
            match (traces.columns()[traces.find(&atom.variable).unwrap()].value(state), &atom.value) {
                (Value::Number(value), Literal::Number(threshold)) => atom.op.holds(value, *threshold),
                (Value::Text(value), Literal::Text(wanted)) => value == wanted,
                _ => false,
            }
        });
        let violates = |&trace: &usize| iproduct!(traces.states(trace - 1), traces.states(trace - 1)).any(|(i, j)| {
            i <= j && holds(&norm.condition, i) && holds(&norm.prohibition, j) && !(i..=j).any(|k| holds(&norm.deadline, k))
        });
        prop_assert_eq!(violators(&traces, &norm), (1..=traces.len()).filter(violates).collect_vec());
    }

    #[test]
    fn a_weakening_never_adds_a_violating_trace_and_a_strengthening_never_removes_one(
        seen in traces(5..40),
        unseen in traces(60..61),
        start in norms(0..3),
    ) {
        for (method, kind) in iproduct!([Method::Exact, Method::Ddnr], [Kind::Weaken, Kind::Strengthen]) {
            let request = Request { norms: vec![start.clone()], method, kinds: vec![kind], budget: Some(2000), ..Default::default() };
            let revised = request.revise(&seen).unwrap().norms;
            prop_assert!(score(&seen, &revised, Metric::Accuracy) >= score(&seen, &request.norms, Metric::Accuracy));
            for traces in [&seen, &unseen] {
                let (before, after) = (violators(traces, &start), violators(traces, &revised[0]));
                let (fewer, more) = if kind == Kind::Weaken { (after, before) } else { (before, after) };
                prop_assert!(fewer.iter().all(|trace| more.contains(trace)), "{method} {kind}: {start} to {}", revised[0]);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn exact_equals_brute_force(traces in traces(3..90), metric in prop::sample::select(Metric::ALL)) {
        let request = Request { norms: vec![norm("(x>=1, y>=1 & x<=2, x>=3)")], metric, ..Default::default() };
        let revision = request.revise(&traces).unwrap();
        let best = every_norm().into_iter().map(|norm| score(&traces, &[norm], metric)).fold(0.0, f64::max);
        prop_assert!(revision.complete);
        prop_assert_eq!(score(&traces, &revision.norms, metric), best);
    }

    #[test]
    fn exact_equals_brute_force_on_two_norms_combined(traces in traces(3..30)) {
        let norms = vec![norm("(always, x>=1, never)"), norm("(always, y>=1, never)")];
        let variables = Variables { ignore: vec!["kind".into()], ..Default::default() };
        let revision = Request { norms, variables, ..Default::default() }.revise(&traces).unwrap();
        let limits = |name| (0..5).map(|level| format!("{name}>={level}")).chain(["always".into()]).collect_vec();
        let pairs = iproduct!(limits("x"), limits("y")).map(|pair| <[_; 2]>::from(pair).map(|it| norm(&format!("(always, {it}, never)"))));
        let best = pairs.map(|pair| score(&traces, &pair, Metric::Accuracy)).fold(0.0, f64::max);
        prop_assert_eq!(score(&traces, &revision.norms, Metric::Accuracy), best);
    }

    #[test]
    fn ddnr_selects_the_best_of_all_combinations(traces in traces(3..20), metric in prop::sample::select(Metric::ALL)) {
        let norms = [norm("(always, x>=2, never)"), norm("(x>=2, y>=2, never)")];
        for count in 1..=2 {
            let variables = Variables { prohibit: (count == 2).then(|| vec!["y>=".into()]), ..Default::default() };
            let request = Request { norms: norms[2 - count..].to_vec(), method: Method::Ddnr, metric, variables, ..Default::default() };
            let candidates = request.candidates(&traces).unwrap();
            let all = candidates.iter().map(|own| own.norms().collect_vec()).multi_cartesian_product();
            let best = all.map(|norms| score(&traces, &norms, metric)).fold(0.0, f64::max);
            prop_assert_eq!(score(&traces, &request.revise(&traces).unwrap().norms, metric), best);
        }
    }
}

#[test]
fn exact_adds_a_disjunct_that_the_labels_need() {
    let (mut builder, mut random) = (TracesBuilder::default(), Seed::new(1).stream("data"));
    let columns = ["x", "y"].map(|name| builder.column(name));
    for id in 0..400 {
        let [x, y] = [(); 2].map(|()| f64::from(random.random_range(0..10)));
        let trace = builder.trace(&id.to_string());
        builder.push(trace, columns.into_iter().zip([x, y].map(Value::Number))).unwrap();
        builder.label(trace, x < 7.0 && y < 8.0).unwrap();
    }
    let traces = builder.finish();
    let variables = Variables {
        when: Some(vec![]),
        prohibit: Some(vec!["x>=".into(), "y>=".into()]),
        ..Default::default()
    };
    let revision = Request { variables, ..Default::default() }.revise(&traces).unwrap();
    assert_eq!(revision.norms, [norm("(always, x>=7 | y>=8, never)")]);
}

#[test]
fn at_most_one_in_twenty_label_shuffled_data_sets_gets_a_recommendation() {
    let all = highway::simulate(&highway::paper_settings(), &[], Seed::new(1), 300).unwrap();
    let mut random = Seed::new(1).stream("labels");
    for (size, sets) in [(12, 60), (30, 60), (90, 60), (300, 20)] {
        let recommended = (0..sets).filter(|set| {
            let mut labels =
                (0..size).map(|trace| trace % 2 == 0 || trace % 5 < set % 3).collect_vec();
            labels.shuffle(&mut random);
            let method = Method::ALL[set % 2];
            let request = Request {
                norms: vec![norm("(km>=2 & type=car, speed>=100, km>=7)")],
                method,
                ..Default::default()
            };
            request.assess(&relabelled(&all, &labels)).unwrap().verdict == Verdict::Recommended
        });
        assert!(recommended.count() * 20 <= sets, "with {size} traces");
    }
    let request = Request {
        norms: vec![norm("(km>=2 & type=car, speed>=100, km>=7)")],
        ..Default::default()
    };
    assert_eq!(
        request.assess(&all).unwrap().verdict,
        Verdict::Recommended,
        "the true labels do get one"
    );
}

fn relabelled(traces: &Traces, labels: &[bool]) -> Traces {
    let mut builder = TracesBuilder::default();
    let columns =
        traces.columns().iter().map(|column| (builder.column(column.name()), column)).collect_vec();
    for (trace, &label) in labels.iter().enumerate() {
        let key = builder.trace(traces.id(trace));
        builder.label(key, label).unwrap();
        for state in traces.states(trace) {
            builder
                .push(key, columns.iter().map(|(at, column)| (*at, column.value(state))))
                .unwrap();
        }
    }
    builder.finish()
}
