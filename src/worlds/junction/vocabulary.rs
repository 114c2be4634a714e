//! What cars can perceive, as a grammar for synthesis and in plain words.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::fleet::{Fleet, Kind};
use super::geometry::Heading;
use super::map::Map;
use super::road::Occupant;
use crate::synthesis::{Context, Grammar, Norm, Taxonomy, Term};
use crate::worlds::regulation::Wording;

/// What a car sees in one cell: nothing, or a car whose heading is given in the observer's frame.
pub type Sight = Option<Heading>;

const SLOTS: [&str; 3] = ["left", "front", "right"];

/// How the name of a term ends, by heading in the observer's frame.
const HEADINGS: [&str; 4] = ["same-heading", "heading-right", "opposite-heading", "heading-left"];

/// The grammar of section 5.1, with the contexts that are possible on one map.
///
/// With several kinds of vehicle, each heading has the taxonomy of section 2 beneath it:
/// `vehicle-heading-left`, then `emergency-heading-left`, then `police-heading-left`.
#[derive(Resource, Clone)]
pub struct Vocabulary {
    grammar: Arc<Grammar>,
    meanings: Arc<FxHashMap<Term, Meaning>>,
    /// How many different things a cell can hold.
    base: usize,
    /// By the [`digit`] of each of the three cells.
    contexts: Arc<[Option<Context>]>,
}

/// What a term other than `nil` and `anything` stands for.
struct Meaning {
    heading: Heading,
    noun: String,
}

impl Vocabulary {
    pub(super) fn of(map: &Map, fleet: &Fleet) -> Self {
        let (taxonomy, leaves, meanings) = terms(fleet);
        let mut headings_in = vec![Vec::new(); map.cells.len() + 1];
        for stretch in &map.stretches {
            headings_in[stretch.cell.0 as usize].push(stretch.heading);
        }
        let rows = map.stretches.iter().map(|observer| {
            observer.ahead.map(|cell| {
                let headings = headings_in[cell.0 as usize].iter();
                let seen = headings.map(|other| other.seen_from(observer.heading));
                iproduct!(seen, fleet.iter())
                    .map(|(heading, (kind, _))| digit(heading, kind))
                    .chain([0])
                    .map(|digit| leaves[digit])
                    .collect_vec()
            })
        });
        let possible = rows
            .unique()
            .flat_map(|row| row.into_iter().multi_cartesian_product().map(Norm::from_iter));
        let grammar = Grammar::new(&SLOTS, "go", taxonomy, possible);

        let contexts = iproduct!(&leaves, &leaves, &leaves)
            .map(|(&left, &front, &right)| grammar.context([left, front, right]));
        Self {
            contexts: contexts.collect(),
            grammar: Arc::new(grammar),
            meanings: Arc::new(meanings),
            base: leaves.len(),
        }
    }

    /// The language of norms.
    pub fn grammar(&self) -> &Arc<Grammar> {
        &self.grammar
    }

    /// The context of a car that sees `row` (left, front, right), all of the first kind.
    pub fn context(&self, row: [Sight; 3]) -> Context {
        let car = |heading| Occupant::car(heading, Kind::default());
        self.context_for(Heading::North, row.map(|sight| sight.map_or(Occupant::NOBODY, car)))
    }

    /// The context of a car with the heading `observer` that has `row` ahead. Wrecks read as empty.
    #[inline]
    pub(super) fn context_for(&self, observer: Heading, row: [Occupant; 3]) -> Context {
        let digits = row
            .into_iter()
            .map(|it| usize::from(it.is_car()) * digit(it.heading.seen_from(observer), it.kind));
        let index = digits.fold(0, |index, digit| index * self.base + digit);
        self.contexts[index].expect("the possible contexts were derived from this map")
    }

    /// What a term stands for; `None` if it is `anything`.
    pub(crate) fn sight(&self, term: Term) -> Option<Sight> {
        (term != Term::ANYTHING).then(|| self.meanings.get(&term).map(|it| it.heading))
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
    pub(crate) fn phrase(&self, context: Context) -> String {
        match self.describe(self.grammar.ground(context)) {
            (cars, _) if cars.is_empty() => "a clear road".to_owned(),
            (cars, _) => cars,
        }
    }

    /// The cars that a norm speaks of, and the places it wants empty.
    fn describe(&self, norm: &Norm) -> (String, String) {
        let (mut cars, mut clear, mut last_noun) = (Vec::new(), Vec::new(), "");
        for (slot, term) in norm.terms().iter().enumerate() {
            let place = ["on the left", "ahead", "on the right"][slot];
            let Some(Meaning { heading, noun, .. }) = self.meanings.get(term) else {
                clear.extend((*term != Term::ANYTHING).then(|| place.to_owned()));
                continue;
            };
            let is_repeated = std::mem::replace(&mut last_noun, noun) == noun;
            let noun = if is_repeated { "one" } else { noun };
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

impl Wording for Vocabulary {
    fn conflict(&self) -> &str {
        "collision"
    }

    fn sentence(&self, norm: &Norm) -> String {
        self.sentence(norm)
    }
}

/// The taxonomy, its leaves by [`digit`], and what each term means.
fn terms(fleet: &Fleet) -> (Taxonomy, Vec<Term>, FxHashMap<Term, Meaning>) {
    let mut taxonomy = Taxonomy::default();
    let mut leaves = vec![taxonomy.add(Taxonomy::NIL, Term::ANYTHING)];
    let mut meanings = FxHashMap::default();
    for ((_, vehicle), heading) in iproduct!(fleet.iter(), Heading::ALL) {
        let above = [(Fleet::ROOT, ""), (&vehicle.class, " vehicle")];
        let above =
            above.into_iter().filter(|(word, _)| !word.is_empty() && fleet.iter().len() > 1);
        let mut term = Term::ANYTHING;
        for (word, suffix) in above.chain([(&*vehicle.name, "")]) {
            let name = format!("{word}-{}", HEADINGS[heading as usize]);
            term = taxonomy.find(&name).unwrap_or_else(|| taxonomy.add(&name, term));
            let article = if word.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            meanings.entry(term).or_insert(Meaning {
                heading,
                noun: format!("{article} {}{suffix}", word.replace('-', " ")),
            });
        }
        leaves.push(term);
    }
    (taxonomy, leaves, meanings)
}

/// A number for each thing that a cell can hold, of which 0 is nothing.
fn digit(heading: Heading, kind: Kind) -> usize {
    1 + usize::from(kind.0) * Heading::ALL.len() + heading as usize
}

fn list(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
