//! Conditional prohibitions with deadlines (Definition 1), and the formulas they are made of.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::words::folded;
use itertools::Itertools;

/// How a variable is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `>=`
    AtLeast,
    /// `>`
    Above,
    /// `<=`
    AtMost,
    /// `<`
    Below,
    /// `=`
    Is,
    /// `!=`
    IsNot,
}

impl Op {
    /// Whether `value op threshold` holds. Nothing holds of NaN, which stands for unknown.
    #[inline]
    pub fn holds(self, value: f64, threshold: f64) -> bool {
        match self {
            Self::AtLeast => value >= threshold,
            Self::Above => value > threshold,
            Self::AtMost => value <= threshold,
            Self::Below => value < threshold,
            Self::Is => value == threshold,
            Self::IsNot => value != threshold && !value.is_nan(),
        }
    }

    /// The same comparison, with `>` and `<` made inclusive.
    pub(crate) fn direction(self) -> Self {
        match self {
            Self::Above => Self::AtLeast,
            Self::Below => Self::AtMost,
            other => other,
        }
    }

    /// Whether it sets a threshold, so that any two of its atoms are comparable in strength.
    pub(crate) fn is_ordered(self) -> bool {
        !matches!(self, Self::Is | Self::IsNot)
    }

    /// How it is written.
    pub(crate) fn symbol(self) -> &'static str {
        [">=", ">", "<=", "<", "=", "!="][self as usize]
    }
}

/// The value in an [`Atom`].
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// A finite number.
    Number(f64),
    /// A category. Case does not matter.
    Text(String),
    /// `true` or `false`.
    Flag(bool),
}

impl Literal {
    /// Its value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

/// A proposition about one variable of a state, such as `speed>=70`. It is false where the variable is unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct Atom {
    /// The variable's name.
    pub variable: String,
    /// The comparison.
    pub op: Op,
    /// What the variable is compared with.
    pub value: Literal,
}

impl Atom {
    /// Whether `other` holds wherever `self` does.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        if self.variable != other.variable {
            return false;
        }
        match (&self.value, &other.value) {
            _ if self == other => true,
            (&Literal::Number(own), &Literal::Number(theirs)) => match self.op {
                Op::Is => other.op.holds(own, theirs),
                Op::IsNot => false,
                op => op.direction() == other.op.direction() && other.op.holds(own, theirs),
            },
            (Literal::Text(own), Literal::Text(theirs)) => {
                self.op == Op::Is && other.op == Op::IsNot && folded(own) != folded(theirs)
            }
            _ => false,
        }
    }
}

/// A formula in disjunctive normal form.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula<A = Atom> {
    /// Each is a conjunction of atoms.
    pub disjuncts: Vec<Vec<A>>,
}

impl<A> Formula<A> {
    /// ⊤
    pub fn always() -> Self {
        Self::all(Vec::new())
    }

    /// ⊥
    pub fn never() -> Self {
        Self { disjuncts: Vec::new() }
    }

    /// The conjunction of `atoms`.
    pub fn all(atoms: Vec<A>) -> Self {
        Self { disjuncts: vec![atoms] }
    }

    /// Whether it holds in a state where the true atoms are those that `truth` accepts.
    #[inline]
    pub fn holds(&self, mut truth: impl FnMut(&A) -> bool) -> bool {
        self.disjuncts.iter().any(|atoms| atoms.iter().all(&mut truth))
    }

    /// Every atom, in the order written.
    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.disjuncts.iter().flatten()
    }

    /// The same formula over other atoms, such as ones bound to the columns of a data set.
    pub(crate) fn try_map<B, E>(
        &self,
        mut bind: impl FnMut(&A) -> Result<B, E>,
    ) -> Result<Formula<B>, E> {
        let disjuncts = self.disjuncts.iter().map(|atoms| atoms.iter().map(&mut bind).collect());
        Ok(Formula { disjuncts: disjuncts.collect::<Result<_, _>>()? })
    }
}

impl Formula {
    /// `self ∧ other`, simplified.
    pub fn and(&self, other: &Self) -> Self {
        let pairs = self.disjuncts.iter().cartesian_product(&other.disjuncts);
        Self::simplified(pairs.map(|(a, b)| [a.as_slice(), b].concat()))
    }

    /// `self ∨ other`, simplified.
    pub fn or(&self, other: &Self) -> Self {
        Self::simplified(self.disjuncts.iter().chain(&other.disjuncts).cloned())
    }

    /// Drops each atom that another implies, and each disjunct that implies another.
    fn simplified(disjuncts: impl Iterator<Item = Vec<Atom>>) -> Self {
        let disjuncts = disjuncts.map(|atoms| undominated(atoms, Atom::implies));
        let covers = |general: &Vec<Atom>, specific: &Vec<Atom>| {
            general.iter().all(|needed| specific.iter().any(|atom| atom.implies(needed)))
        };
        Self { disjuncts: undominated(disjuncts, covers) }
    }
}

/// Keeps the items that no other makes redundant; one that replaces others takes the place of the first.
fn undominated<T>(
    items: impl IntoIterator<Item = T>,
    dominates: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if !kept.iter().any(|old| dominates(old, &item)) {
            let place = kept.iter().position(|old| dominates(&item, old)).unwrap_or(kept.len());
            kept.retain(|old| !dominates(&item, old));
            kept.insert(place, item);
        }
    }
    kept
}

/// One of the three parts of a [`Norm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// φ_C
    Condition,
    /// φ_P
    Prohibition,
    /// φ_D
    Deadline,
}

impl Part {
    /// The parts, in the order written.
    pub const ALL: [Self; 3] = [Self::Condition, Self::Prohibition, Self::Deadline];
}

/// A conditional prohibition with a deadline, written `(km>=2 & type=car, speed>=70, km>=7)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Norm<A = Atom> {
    /// Where this holds, the norm is detached.
    pub condition: Formula<A>,
    /// What may not hold while it is detached.
    pub prohibition: Formula<A>,
    /// Where this holds, it expires.
    pub deadline: Formula<A>,
}

impl<A> Norm<A> {
    /// The norm that nothing violates.
    pub fn vacuous() -> Self {
        Self::from_parts(
            |part| {
                if part == Part::Condition { Formula::always() } else { Formula::never() }
            },
        )
    }

    /// The norm whose parts `formula` gives.
    pub(crate) fn from_parts(formula: impl FnMut(Part) -> Formula<A>) -> Self {
        let [condition, prohibition, deadline] = Part::ALL.map(formula);
        Self { condition, prohibition, deadline }
    }

    /// Every atom, in the order written.
    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        Part::ALL.into_iter().flat_map(|part| self[part].atoms())
    }

    /// The same norm over other atoms.
    pub(crate) fn try_map<B, E>(
        &self,
        mut bind: impl FnMut(&A) -> Result<B, E>,
    ) -> Result<Norm<B>, E> {
        Ok(Norm {
            condition: self.condition.try_map(&mut bind)?,
            prohibition: self.prohibition.try_map(&mut bind)?,
            deadline: self.deadline.try_map(&mut bind)?,
        })
    }
}

impl<A> Index<Part> for Norm<A> {
    type Output = Formula<A>;

    fn index(&self, part: Part) -> &Formula<A> {
        [&self.condition, &self.prohibition, &self.deadline][part as usize]
    }
}

impl<A> IndexMut<Part> for Norm<A> {
    fn index_mut(&mut self, part: Part) -> &mut Formula<A> {
        match part {
            Part::Condition => &mut self.condition,
            Part::Prohibition => &mut self.prohibition,
            Part::Deadline => &mut self.deadline,
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => super::parse::quoted(text).fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let variable = super::parse::quoted(&self.variable);
        match (self.op, &self.value) {
            (Op::Is, Literal::Flag(true)) => write!(f, "{variable}"),
            (op, value) => write!(f, "{variable}{}{value}", op.symbol()),
        }
    }
}

impl<A: fmt::Display> fmt::Display for Formula<A> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let conjunction = |atoms: &Vec<A>| {
            if atoms.is_empty() { "always".into() } else { atoms.iter().join(" & ") }
        };
        match self.disjuncts.as_slice() {
            [] => f.write_str("never"),
            disjuncts => disjuncts.iter().map(conjunction).format(" | ").fmt(f),
        }
    }
}

impl fmt::Display for Norm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {}, {})", self.condition, self.prohibition, self.deadline)
    }
}

/// As `{"text": ...}`.
impl serde::Serialize for Norm {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("text", self.to_string())])
    }
}
