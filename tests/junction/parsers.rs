//! Seeded fuzzing of norms and maps: each text is refused with a reason, or works.

use giveway::worlds::junction::{Car, TallyUnderLights, Vocabulary};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::fuzz;
use crate::*;

static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| run_for(0, "emergency", 1, &[]).world().resource::<Vocabulary>().clone());

/// Straight lanes from edge to edge, each as its row or column and its direction, with a few cells
/// drawn over.
fn drawn(side: usize, lanes: &[(Index, usize)], slips: &[(Index, Index, char)]) -> String {
    let mut cells = vec![vec!['.'; side]; side];
    for &(line, direction) in lanes {
        for along in 0..side {
            let (row, column) = match direction % 2 {
                0 => (along, line.index(side)),
                _ => (line.index(side), along),
            };
            let cell = &mut cells[row][column];
            *cell = if *cell == '.' { ['^', '>', 'v', '<'][direction] } else { '+' };
        }
    }
    for &(row, column, symbol) in slips {
        cells[row.index(side)][column.index(side)] = symbol;
    }
    cells.iter().map(String::from_iter).join("\n")
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn a_norm_reads_back_however_it_is_spaced_and_capitalised(terms: [Index; 3], gap in "[ \t]{0,2}") {
        let grammar = VOCABULARY.grammar();
        let known = grammar.taxonomy().terms().collect_vec();
        let norm = terms.iter().map(|it| *it.get(&known)).collect();
        let text = grammar.write(&norm).to_uppercase().replace(' ', &gap).replace('(', &format!("{gap}({gap}"));
        prop_assert_eq!(grammar.parse(&text), Ok(norm));
    }
}

#[test]
fn a_damaged_norm_is_refused_or_reads_back() {
    let grammar = VOCABULARY.grammar();
    let good = "left(police-heading-right) & front(nil) -> prh(go); right(anything) -> prh(go)";
    fuzz(good, 2_000, |bytes, _| {
        let parsed = grammar.parse_all(&String::from_utf8_lossy(bytes));
        match &parsed {
            Ok(norms) => assert_eq!(grammar.parse_all(&grammar.write_all(norms)), parsed),
            Err(error) => assert!(error.to_string().starts_with("in `"), "{error}"),
        }
        parsed.is_ok()
    });
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn any_drawing_is_refused_or_runs_and_loses_no_car(
        side in 1..9_usize,
        lanes in prop::collection::vec((any::<Index>(), 0..4_usize), 0..5),
        slips in prop::collection::vec((any::<Index>(), any::<Index>(), prop::sample::select(&['^', '>', 'v', '<', '+', '.', 'é'][..])), 0..3),
        strategy in prop::sample::select(&["strategy=iron", "strategy=cover"][..]),
        lights in prop::sample::select(&["lights=none", "lights=beside"][..]),
    ) {
        let map = format!("map={}", drawn(side, &lanes, &slips));
        match scene("junction", 1, &[&map, strategy, lights]).start() {
            Err(error) => prop_assert!(error.to_string().starts_with("`map` cannot be read: "), "{error}"),
            Ok(mut simulation) => {
                simulation.run_to(60);
                let world = simulation.world();
                let under_lights = TallyUnderLights::of(world).map_or(0, Tally::cars);
                let on_the_road = world.try_query::<&Car>().unwrap().iter(world).count();
                prop_assert!(tally(&simulation).cars_in > 0);
                prop_assert_eq!(on_the_road as u64, tally(&simulation).cars() + under_lights);
            }
        }
    }
}
