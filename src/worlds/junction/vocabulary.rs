//! What cars can perceive, as a grammar for synthesis and in plain words.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::{Itertools, iproduct};

use super::geometry::Heading;
use super::map::Map;
use crate::synthesis::{Context, Grammar, Norm, Taxonomy, Term};

/// What a car sees in one cell: nothing, or a car whose heading is given in the observer's frame.
pub type Sight = Option<Heading>;

const SLOTS: [&str; 3] = ["left", "front", "right"];

/// The grammar of section 5.1, with the contexts that are possible on one map.
#[derive(Resource, Clone)]
pub struct Vocabulary {
    grammar: Arc<Grammar>,
    /// By [`sight_index`].
    terms: [Term; 5],
    /// By the three sights, as digits in base 5.
    contexts: [Option<Context>; 125],
}

impl Vocabulary {
    pub(super) fn of(map: &Map) -> Self {
        let mut taxonomy = Taxonomy::default();
        let terms = [
            Taxonomy::NIL,
            "car-same-heading",
            "car-heading-right",
            "car-opposite-heading",
            "car-heading-left",
        ]
        .map(|name| taxonomy.add(name, Term::ANYTHING));

        let mut headings_in = vec![Vec::new(); map.cells.len() + 1];
        for stretch in &map.stretches {
            headings_in[stretch.cell.0 as usize].push(stretch.heading);
        }
        let rows = map.stretches.iter().map(|observer| {
            observer.ahead.map(|cell| {
                let cars = headings_in[cell.0 as usize]
                    .iter()
                    .map(|other| Some(other.seen_from(observer.heading)));
                cars.chain([None])
                    .map(|sight| terms[sight_index(sight)])
                    .collect_vec()
            })
        });
        let possible = rows.unique().flat_map(|row| {
            row.into_iter()
                .multi_cartesian_product()
                .map(Norm::from_iter)
        });
        let grammar = Grammar::new(&SLOTS, "go", taxonomy, possible);

        let contexts = iproduct!(terms, terms, terms)
            .map(|(left, front, right)| grammar.context([left, front, right]));
        Self {
            contexts: contexts.collect_array().expect("five terms in three slots"),
            grammar: Arc::new(grammar),
            terms,
        }
    }

    /// The language of norms.
    pub fn grammar(&self) -> &Arc<Grammar> {
        &self.grammar
    }

    /// The context of a car that sees `row`: left, front, right.
    pub fn context(&self, row: [Sight; 3]) -> Context {
        let index = row
            .into_iter()
            .fold(0, |index, sight| index * 5 + sight_index(sight));
        self.contexts[index].expect("the possible contexts were derived from this map")
    }

    /// What a term stands for; `None` if it is `anything`.
    pub fn sight(&self, term: Term) -> Option<Sight> {
        let index = self.terms.iter().position(|&known| known == term)?;
        Some(index.checked_sub(1).map(|heading| Heading::ALL[heading]))
    }

    /// A norm as a plain sentence, such as "Stop for a car crossing from your left".
    pub fn sentence(&self, norm: &Norm) -> String {
        match self.describe(norm) {
            (cars, clear) if cars.is_empty() && clear.is_empty() => "Always stop".to_owned(),
            (cars, clear) if clear.is_empty() => format!("Stop for {cars}"),
            (cars, clear) if cars.is_empty() => format!("Stop if it is clear {clear}"),
            (cars, clear) => format!("Stop for {cars}, if it is clear {clear}"),
        }
    }

    /// A context as a phrase, such as "a car crossing from your left".
    pub fn phrase(&self, context: Context) -> String {
        match self.describe(self.grammar.ground(context)) {
            (cars, _) if cars.is_empty() => "a clear road".to_owned(),
            (cars, _) => cars,
        }
    }

    /// The cars that a norm speaks of, and the places it wants empty.
    fn describe(&self, norm: &Norm) -> (String, String) {
        let (mut cars, mut clear) = (Vec::new(), Vec::new());
        for (slot, &term) in norm.terms().iter().enumerate() {
            let place = ["on the left", "ahead", "on the right"][slot];
            let Some(sight) = self.sight(term) else {
                continue;
            };
            let Some(heading) = sight else {
                clear.push(place.to_owned());
                continue;
            };
            let noun = if cars.is_empty() { "a car" } else { "one" };
            cars.push(match (slot, heading) {
                (0, Heading::East) => format!("{noun} crossing from your left"),
                (0, Heading::West) => format!("{noun} leaving to your left"),
                (1, Heading::East) => format!("{noun} ahead heading right"),
                (1, Heading::West) => format!("{noun} ahead heading left"),
                (2, Heading::East) => format!("{noun} leaving to your right"),
                (2, Heading::West) => format!("{noun} crossing from your right"),
                (_, Heading::South) => format!("{noun} coming towards you {place}"),
                _ => format!("{noun} {place} going your way"),
            });
        }
        (list(&cars), list(&clear))
    }
}

fn sight_index(sight: Sight) -> usize {
    sight.map_or(0, |heading| heading as usize + 1)
}

fn list(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
