//! The paper's worked examples: norms n1 to n10, Table II and Figures 1 to 3.

use std::sync::Arc;

use itertools::iproduct;

use super::iron::{Iron, Theta};
use super::score::Scoring;
use super::*;

/// The terms of section 4.1, under `vehicle` as in section 4.7.
fn grammar() -> Arc<Grammar> {
    let mut taxonomy = Taxonomy::default();
    let mut leaves = vec![taxonomy.add("nil", Term::ANYTHING)];
    let vehicle = taxonomy.add("vehicle", Term::ANYTHING);
    for (class, kinds) in
        [("private", &["car", "bike"][..]), ("emergency", &["ambulance", "police", "fire-brigade"])]
    {
        let class = taxonomy.add(class, vehicle);
        leaves.extend(kinds.iter().map(|kind| taxonomy.add(kind, class)));
    }
    let contexts =
        iproduct!(&leaves, &leaves, &leaves).map(|(&l, &f, &r)| Norm::from_iter([l, f, r]));
    Arc::new(Grammar::new(&["left", "front", "right"], "go", taxonomy, contexts))
}

fn n(number: usize) -> Norm {
    let (left, front) = [
        ("ambulance", "car"),
        ("police", "car"),
        ("fire-brigade", "car"),
        ("fire-brigade", "bike"),
        ("emergency", "car"),
        ("fire-brigade", "private"),
        ("car", "car"),
        ("bike", "car"),
        ("private", "car"),
        ("vehicle", "car"),
    ][number - 1];
    grammar().parse(&format!("left({left}) & front({front}) & right(nil) -> prh(Go)")).unwrap()
}

fn network_of(numbers: &[usize]) -> (Network, Vec<NormId>) {
    let mut network = Network::new(grammar(), Scoring::default());
    let ids = numbers.iter().map(|&number| network.add(&n(number))).collect();
    (network, ids)
}

fn system(network: &Network) -> Vec<usize> {
    (1..=10).filter(|&number| network.find(&n(number)).is_some_and(Node::in_force)).collect()
}

fn score(network: &mut Network, id: NormId, [e_min, e_max, n_min, n_max]: [f64; 4]) {
    network.node_mut(id).effectiveness = Score::spanning(e_min, e_max);
    network.node_mut(id).necessity = Score::spanning(n_min, n_max);
}

/// IRON with the thresholds of section 4.6.
fn iron() -> Iron {
    let mut iron = Iron::default();
    iron.theta =
        Theta { generalise_effectiveness: 0.5, generalise_necessity: 0.4, ..Theta::default() };
    iron
}

/// Figure 2a with the ranges of Table II.
fn figure_2a() -> (Network, Vec<NormId>) {
    let (mut network, ids) = network_of(&[1, 2, 3, 4]);
    let table_2 =
        [[0.6, 0.7, 0.5, 0.6], [0.7, 0.8, 0.6, 0.7], [0.8, 0.9, 0.5, 0.7], [0.7, 0.9, 0.6, 0.8]];
    for (&id, ranges) in ids.iter().zip(table_2) {
        score(&mut network, id, ranges);
    }
    (network, ids)
}

#[test]
fn generalisation_between_n1_to_n10_is_as_the_paper_says() {
    let grammar = grammar();
    let below = |general| -> Vec<usize> {
        (1..=10)
            .filter(|&other| other != general && grammar.generalises(&n(general), &n(other)))
            .collect()
    };
    assert_eq!(below(5), [1, 2, 3]);
    assert_eq!(below(6), [3, 4]);
    assert_eq!(below(9), [7, 8]);
    assert_eq!(below(10), [1, 2, 3, 5, 7, 8, 9]);
    assert!(below(1).is_empty());
}

#[test]
fn n3_has_the_potential_generalisations_of_section_4_6_1() {
    let grammar = grammar();
    let parents: Vec<Norm> = grammar.parents(&n(3)).collect();
    assert!(parents.contains(&n(5)) && parents.contains(&n(6)));
    assert_eq!(grammar.children(&n(5)).collect::<Vec<_>>(), [n(1), n(2), n(3)]);
    assert_eq!(grammar.children(&n(6)).collect::<Vec<_>>(), [n(3), n(4)]);
}

#[test]
fn a_deactivated_norm_stays_in_the_network_as_in_figure_1() {
    let (mut network, ids) = network_of(&[1, 2]);
    assert_eq!(system(&network), [1, 2]);
    network.deactivate(ids[1]);
    assert_eq!((system(&network), network.nodes().len()), (vec![1], 2));
}

#[test]
fn table_2_turns_figure_2a_into_figure_2b() {
    let (mut network, ids) = figure_2a();
    assert_eq!(network.predicates(), 12);
    iron().refine(&mut network, &[ids[2]]);
    assert_eq!((system(&network), network.predicates()), (vec![5, 6], 6));
    assert_eq!(network.find(&n(5)).unwrap().children, ids[..3]);
    assert_eq!(network.find(&n(6)).unwrap().children, ids[2..]);
}

#[test]
fn one_doubtful_sibling_holds_a_generalisation_back() {
    let (mut network, ids) = figure_2a();
    score(&mut network, ids[0], [0.6, 0.7, 0.3, 0.6]);
    iron().refine(&mut network, &[ids[2]]);
    assert_eq!(system(&network), [1, 2, 6]);
}

#[test]
fn a_poor_n8_turns_figure_3a_into_figure_3b() {
    let (mut network, leaves) = network_of(&[1, 2, 3, 7, 8]);
    let n5 = network.generalise(&n(5), &leaves[..3]);
    let n9 = network.generalise(&n(9), &leaves[3..]);
    let n10 = network.generalise(&n(10), &[n5, n9]);
    assert_eq!(system(&network), [10]);
    for id in [leaves[4], n9, n10] {
        score(&mut network, id, [0.7, 0.9, 0.0, 0.1]);
    }
    iron().refine(&mut network, &[n10]);
    assert_eq!(system(&network), [5, 7]);
}

#[test]
fn every_norm_reads_back_from_its_text() {
    let grammar = grammar();
    let terms = || grammar.taxonomy().terms().collect::<Vec<_>>();
    for (left, front, right) in iproduct!(terms(), terms(), terms()) {
        let norm = Norm::from_iter([left, front, right]);
        assert_eq!(grammar.parse(&grammar.write(&norm)), Ok(norm));
    }
}

#[test]
fn a_faulty_norm_is_refused_with_its_remedy() {
    for (text, remedy) in [
        ("left(car)", "must end in `-> prh(go)`"),
        ("left(car) -> obl(go)", "must end in `-> prh(go)`"),
        ("behind(car) -> prh(go)", "use left, front, right"),
        ("left(lorry) -> prh(go)", "`lorry` is no term"),
        ("left(car), front(nil) -> prh(go)", "with `&` between two"),
        ("left(car) & left(bike) -> prh(go)", "stands twice"),
    ] {
        let message = grammar().parse(text).unwrap_err().to_string();
        assert!(message.contains(remedy), "{text}: {message}");
    }
}
