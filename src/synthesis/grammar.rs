//! The language of norms (section 4.1): slots, a taxonomy of terms, and the possible contexts.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Something an agent can perceive in a slot, or a class of such things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u16);

impl Term {
    /// The root of every taxonomy. A slot that holds it is no predicate.
    pub const ANYTHING: Self = Self(0);
}

/// Terms in a tree of any depth, ordered by subsumption.
#[derive(Clone, Debug)]
pub struct Taxonomy {
    /// Name and parent, by term.
    terms: Vec<(String, Option<Term>)>,
}

impl Default for Taxonomy {
    fn default() -> Self {
        Self { terms: vec![("anything".to_owned(), None)] }
    }
}

impl Taxonomy {
    /// The name of the term, if a domain has one, for a slot with nothing in it.
    pub const NIL: &str = "nil";

    /// Adds a term that is a kind of `parent`.
    pub fn add(&mut self, name: &str, parent: Term) -> Term {
        let term = Term(self.terms.len().try_into().expect("a taxonomy has under 65,536 terms"));
        self.terms.push((name.to_owned(), Some(parent)));
        term
    }

    /// Every term, parents before their children.
    pub fn terms(&self) -> impl Iterator<Item = Term> + use<> {
        (0..self.terms.len() as u16).map(Term)
    }

    /// The term of that name, in any letter case.
    pub fn find(&self, name: &str) -> Option<Term> {
        self.terms().find(|&term| self.name(term).eq_ignore_ascii_case(name))
    }

    /// A term's name.
    pub fn name(&self, term: Term) -> &str {
        &self.terms[usize::from(term.0)].0
    }

    /// The next more general term.
    pub fn parent(&self, term: Term) -> Option<Term> {
        self.terms[usize::from(term.0)].1
    }

    /// Whether `specific` ⊑ `general`.
    pub fn subsumes(&self, general: Term, specific: Term) -> bool {
        self.lineage(specific).any(|term| term == general)
    }

    /// A term, then ever more general ones.
    fn lineage(&self, term: Term) -> impl Iterator<Item = Term> {
        std::iter::successors(Some(term), |&term| self.parent(term))
    }
}

/// A prohibition of the grammar's action wherever its precondition holds: a term for each slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Norm(SmallVec<[Term; 8]>);

impl Norm {
    /// The term in each slot.
    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// Its size by Definition 5.
    pub fn predicates(&self) -> usize {
        self.0.iter().filter(|&&term| term != Term::ANYTHING).count()
    }

    /// The same norm with another term in one slot.
    pub fn with(&self, slot: usize, term: Term) -> Self {
        let mut changed = self.clone();
        changed.0[slot] = term;
        changed
    }
}

impl FromIterator<Term> for Norm {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        Self(terms.into_iter().collect())
    }
}

/// What one agent perceives: one of the grammar's possible contexts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Context(u32);

impl Context {
    /// Its place among [`Grammar::contexts`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of contexts, by [index](Context::index).
pub type ContextSet = FixedBitSet;

/// The norms that can be written about one action.
///
/// A domain with several actions makes the action one more slot.
#[derive(Clone, Debug)]
pub struct Grammar {
    slots: Vec<String>,
    action: String,
    taxonomy: Taxonomy,
    /// The norm that applies in just that context, by context.
    ground: Vec<Norm>,
    contexts: FxHashMap<Norm, Context>,
    /// The contexts that satisfy one predicate, by slot and term.
    satisfying: Vec<Vec<ContextSet>>,
}

impl Grammar {
    /// A grammar in which agents can find themselves in the `possible` contexts, each given as
    /// one leaf term for each slot.
    pub fn new(
        slots: &[&str],
        action: &str,
        taxonomy: Taxonomy,
        possible: impl IntoIterator<Item = Norm>,
    ) -> Self {
        let mut ground: Vec<Norm> = possible.into_iter().collect();
        assert!(
            ground.iter().all(|norm| norm.0.len() == slots.len()),
            "a context fills every slot"
        );
        ground.sort();
        ground.dedup();
        let nowhere = ContextSet::with_capacity(ground.len());
        let mut satisfying = vec![vec![nowhere; taxonomy.terms.len()]; slots.len()];
        for (context, norm) in ground.iter().enumerate() {
            for (by_term, &leaf) in satisfying.iter_mut().zip(&norm.0) {
                for term in taxonomy.lineage(leaf) {
                    by_term[usize::from(term.0)].insert(context);
                }
            }
        }
        Self {
            satisfying,
            slots: slots.iter().map(|&slot| slot.to_owned()).collect(),
            action: action.to_owned(),
            taxonomy,
            contexts: ground.iter().cloned().zip((0..).map(Context)).collect(),
            ground,
        }
    }

    /// The names of the predicates.
    pub fn slots(&self) -> &[String] {
        &self.slots
    }

    /// The action that norms prohibit.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The terms.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// Every possible context.
    pub fn contexts(&self) -> impl ExactSizeIterator<Item = Context> + use<> {
        (0..self.ground.len() as u32).map(Context)
    }

    /// The context in which an agent perceives `terms`, if that is possible.
    pub fn context(&self, terms: impl IntoIterator<Item = Term>) -> Option<Context> {
        self.contexts.get(&terms.into_iter().collect()).copied()
    }

    /// The norm that applies in `context` and nowhere else.
    pub fn ground(&self, context: Context) -> &Norm {
        &self.ground[context.index()]
    }

    /// Whether `specific` ⊆ `general` (Definition 2).
    pub fn generalises(&self, general: &Norm, specific: &Norm) -> bool {
        general.0.iter().zip(&specific.0).all(|(&g, &s)| self.taxonomy.subsumes(g, s))
    }

    /// Whether `context` satisfies the precondition of `norm`.
    pub fn applies(&self, norm: &Norm, context: Context) -> bool {
        self.generalises(norm, self.ground(context))
    }

    /// The contexts in which any of `norms` applies.
    pub fn extension<'a>(&self, norms: impl IntoIterator<Item = &'a Norm>) -> ContextSet {
        let mut set = ContextSet::with_capacity(self.ground.len());
        for norm in norms {
            let mut applies = ContextSet::with_capacity(self.ground.len());
            applies.insert_range(..);
            for (by_term, term) in self.satisfying.iter().zip(&norm.0) {
                applies &= &by_term[usize::from(term.0)];
            }
            set |= applies;
        }
        set
    }

    /// The norms that are one step more general in one slot (Algorithm 7, `general`).
    pub fn parents<'a>(&'a self, norm: &'a Norm) -> impl Iterator<Item = Norm> + 'a {
        let slots = norm.0.iter().enumerate();
        slots.filter_map(|(slot, &term)| Some(norm.with(slot, self.taxonomy.parent(term)?)))
    }

    /// The norms that are one step more specific in one slot (Algorithm 7, `generateChildren`).
    ///
    /// Those that apply in no possible context are left out: no conflict could ever supply
    /// them, and waiting for them would bar every generalisation.
    pub fn children<'a>(&'a self, norm: &'a Norm) -> impl Iterator<Item = Norm> + 'a {
        itertools::iproduct!(0..self.slots.len(), self.taxonomy.terms().collect::<Vec<_>>())
            .filter(|&(slot, term)| self.taxonomy.parent(term) == Some(norm.0[slot]))
            .map(|(slot, term)| norm.with(slot, term))
            .filter(|child| !self.extension([child]).is_clear())
    }
}
