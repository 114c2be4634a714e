//! Norms as text: `left(car-heading-right) & front(nil) -> prh(go)`.

use itertools::Itertools;

use super::{Grammar, Norm, Term};

/// Text that is no norm of the grammar.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in `{text}`, {problem}")]
pub struct ParseNormError {
    text: String,
    problem: String,
}

impl Grammar {
    /// The text of a norm. Slots that hold `anything` are left out.
    pub fn write(&self, norm: &Norm) -> String {
        let predicate =
            |(slot, &term): (&String, &Term)| format!("{slot}({})", self.taxonomy().name(term));
        let slots = || self.slots().iter().zip(norm.terms());
        let precondition = match norm.predicates() {
            0 => slots().take(1).map(predicate).join(""),
            _ => slots().filter(|(_, term)| **term != Term::ANYTHING).map(predicate).join(" & "),
        };
        format!("{precondition} -> prh({})", self.action())
    }

    /// The text of several norms, with `;` between them.
    pub fn write_all<'a>(&self, norms: impl IntoIterator<Item = &'a Norm>) -> String {
        norms.into_iter().map(|norm| self.write(norm)).join("; ")
    }

    /// Reads one norm.
    pub fn parse(&self, text: &str) -> Result<Norm, ParseNormError> {
        self.parse_norm(text)
            .map_err(|problem| ParseNormError { text: text.trim().to_owned(), problem })
    }

    /// Reads norms with `;` or line ends between them.
    pub fn parse_all(&self, text: &str) -> Result<Vec<Norm>, ParseNormError> {
        text.split([';', '\n'])
            .filter(|norm| !norm.trim().is_empty())
            .map(|norm| self.parse(norm))
            .collect()
    }

    fn parse_norm(&self, text: &str) -> Result<Norm, String> {
        let is_prohibition = |effect| {
            application(effect).is_some_and(|(operator, action)| {
                operator.eq_ignore_ascii_case("prh") && action.eq_ignore_ascii_case(self.action())
            })
        };
        let (precondition, _) = text
            .split_once("->")
            .filter(|(_, effect)| is_prohibition(effect))
            .ok_or_else(|| format!("the norm must end in `-> prh({})`", self.action()))?;

        let taxonomy = self.taxonomy();
        let mut terms = vec![None; self.slots().len()];
        for predicate in precondition.split('&') {
            let (slot, term) = application(predicate).ok_or_else(|| {
                format!(
                    "`{}` must have the form slot(term), with `&` between two",
                    predicate.trim()
                )
            })?;
            let index = self.slots().iter().position(|known| known.eq_ignore_ascii_case(slot));
            let index = index
                .ok_or_else(|| format!("`{slot}` is no slot: use {}", self.slots().join(", ")))?;
            let term = taxonomy.find(term).ok_or_else(|| {
                let known = taxonomy.terms().map(|term| taxonomy.name(term)).join(", ");
                format!("`{term}` is no term: use {known}")
            })?;
            if terms[index].replace(term).is_some() {
                return Err(format!("`{slot}` stands twice: keep one"));
            }
        }
        Ok(terms.into_iter().map(|term| term.unwrap_or(Term::ANYTHING)).collect())
    }
}

/// Splits `name(argument)`.
fn application(text: &str) -> Option<(&str, &str)> {
    let (name, argument) = text.trim().strip_suffix(')')?.split_once('(')?;
    (!argument.contains(['(', ')'])).then(|| (name.trim(), argument.trim()))
}
