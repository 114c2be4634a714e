//! Cancellation policies: what must be said before a commitment may be cancelled (section 6.3).

use super::{Meaning, Message, Side, Terms, Word};

crate::choice! {
    /// Who must say the word that a [`Rule`] asks for.
    pub enum Sayer {
        /// The agent who cancels.
        Debtor = "debtor",
        /// The agent who loses by it.
        Creditor = "creditor",
        /// Either of them.
        Either = "either",
    }
}

/// One element of the relation *Pol* (Definition 6.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The antecedent of the commitments it governs; `None` is the paper's `*`.
    pub antecedent: Option<Word>,
    /// Their consequent; `None` is `*`.
    pub consequent: Option<Word>,
    /// What must have been said first.
    pub word: Word,
    /// And by whom.
    pub sayer: Sayer,
}

impl Rule {
    fn governs(&self, terms: Terms) -> bool {
        self.antecedent.is_none_or(|word| word == terms.antecedent)
            && self.consequent.is_none_or(|word| word == terms.consequent)
    }

    fn is_met_by(&self, message: &Message, debtor: Side) -> bool {
        message.word == self.word
            && match self.sayer {
                Sayer::Debtor => message.speaker == debtor,
                Sayer::Creditor => message.speaker != debtor,
                Sayer::Either => true,
            }
    }
}

/// A set of rules that everybody knows, the learner included. An empty one forbids nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Policy {
    /// A cancellation must meet every rule that governs it.
    pub rules: Vec<Rule>,
}

impl Policy {
    /// The rules that govern cancelling a commitment with `terms`.
    pub(crate) fn rules_for(&self, terms: Terms) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.governs(terms))
    }

    /// How many of `messages` must pass before `debtor` may cancel a commitment with `terms`,
    /// or `None` if they never allow it.
    pub(crate) fn permitted_from(
        &self,
        terms: Terms,
        debtor: Side,
        messages: &[Message],
    ) -> Option<usize> {
        self.rules_for(terms).try_fold(0, |from, rule| {
            let met = messages.iter().position(|message| rule.is_met_by(message, debtor))?;
            Some(from.max(met + 1))
        })
    }

    /// Definition 6.2: whether `speaker` may say a word that means `meaning` after `earlier`.
    pub fn permits(&self, meaning: Meaning, speaker: Side, earlier: &[Message]) -> bool {
        match meaning {
            Meaning::Cancel(terms) => self.permitted_from(terms, speaker, earlier).is_some(),
            _ => true,
        }
    }
}
