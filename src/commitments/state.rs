//! The life of a commitment (Definitions 3.4 to 3.6).

use smallvec::SmallVec;

use super::{Interaction, Meaning, Message, Side, Specification, Terms, Word};

crate::choice! {
    /// When a cancel or a release takes effect.
    #[derive(Default)]
    pub enum Semantics {
        /// Only once the commitment is detached, as in Definition 3.5.
        #[default]
        Paper = "paper",
        /// Also while it is merely active, as in the authors' code.
        EarlyClose = "early-close",
    }
}

/// The value of the state function σ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// Never created, or ended.
    Inactive,
    /// Created, and waiting for the antecedent.
    Active,
    /// The consequent is owed.
    Detached,
}

/// A step in the life of a commitment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// The debtor said a word that creates it.
    Created,
    /// The creditor said the antecedent.
    Detached,
    /// The debtor said the consequent.
    Discharged,
    /// The debtor said a word that cancels it.
    Cancelled,
    /// The creditor said a word that releases it.
    Released,
}

impl Change {
    /// The state this step leads to.
    pub fn state(self) -> State {
        match self {
            Self::Created => State::Active,
            Self::Detached => State::Detached,
            Self::Discharged | Self::Cancelled | Self::Released => State::Inactive,
        }
    }
}

impl State {
    /// Definition 3.5: what a commitment with `terms`, in this state, does when its debtor (or
    /// else its creditor) says `word`, which means `meaning`.
    pub fn change(
        self,
        terms: Terms,
        by_debtor: bool,
        (word, meaning): (Word, Meaning),
        semantics: Semantics,
    ) -> Option<Change> {
        let closable = self == Self::Detached || semantics == Semantics::EarlyClose;
        match (self, by_debtor) {
            (Self::Inactive, true) if meaning == Meaning::Create(terms) => Some(Change::Created),
            (Self::Inactive, _) => None,
            (Self::Active, false) if word == terms.antecedent => Some(Change::Detached),
            (Self::Detached, true) if word == terms.consequent => Some(Change::Discharged),
            (_, true) if closable && meaning == Meaning::Cancel(terms) => Some(Change::Cancelled),
            (_, false) if closable && meaning == Meaning::Release(terms) => Some(Change::Released),
            _ => None,
        }
    }
}

/// A commitment that is active or detached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Commitment {
    /// What it is about.
    pub terms: Terms,
    /// Who made it. The other side is the creditor.
    pub debtor: Side,
    /// The message that created it, counted from 0.
    pub created_at: usize,
    /// The message that detached it, if one has.
    pub detached_at: Option<usize>,
}

impl Commitment {
    /// Active or detached.
    pub fn state(&self) -> State {
        match self.detached_at {
            Some(_) => State::Detached,
            None => State::Active,
        }
    }
}

/// The commitments between two agents, part way through an interaction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ledger {
    semantics: Semantics,
    live: SmallVec<[Commitment; 4]>,
    heard: usize,
}

impl Ledger {
    /// The ledger before anything is said.
    pub fn new(semantics: Semantics) -> Self {
        Self { semantics, ..Self::default() }
    }

    /// The ledger at the end of `interaction`.
    pub fn after(
        interaction: &Interaction,
        specification: &Specification,
        semantics: Semantics,
    ) -> Self {
        let mut ledger = Self::new(semantics);
        for &message in &interaction.messages {
            ledger.hear(message, specification, |_, _| {});
        }
        ledger
    }

    /// Takes in the next message, and reports each commitment that it changes.
    pub fn hear(
        &mut self,
        message: Message,
        specification: &Specification,
        mut report: impl FnMut(Commitment, Change),
    ) {
        let (at, semantics) = (self.heard, self.semantics);
        let meaning = specification.meaning(message.word);
        // Judged on the state before the message, so that no word both ends and renews one.
        let created = match meaning {
            Meaning::Create(terms) if self.state(terms, message.speaker) == State::Inactive => {
                Some(Commitment {
                    terms,
                    debtor: message.speaker,
                    created_at: at,
                    detached_at: None,
                })
            }
            _ => None,
        };
        self.live.retain(|commitment| {
            let by_debtor = commitment.debtor == message.speaker;
            let said = (message.word, meaning);
            let Some(change) =
                commitment.state().change(commitment.terms, by_debtor, said, semantics)
            else {
                return true;
            };
            if change == Change::Detached {
                commitment.detached_at = Some(at);
            }
            report(*commitment, change);
            change.state() != State::Inactive
        });
        if let Some(commitment) = created {
            self.live.push(commitment);
            report(commitment, Change::Created);
        }
        self.heard += 1;
    }

    /// σ of the commitment with these terms and this debtor.
    pub fn state(&self, terms: Terms, debtor: Side) -> State {
        let found = self.live.iter().find(|live| (live.terms, live.debtor) == (terms, debtor));
        found.map_or(State::Inactive, Commitment::state)
    }

    /// The active and detached commitments, oldest first.
    pub fn live(&self) -> &[Commitment] {
        &self.live
    }

    /// The detached commitments: those violated, if the interaction ends here.
    pub fn owed(&self) -> impl Iterator<Item = &Commitment> {
        self.live.iter().filter(|commitment| commitment.detached_at.is_some())
    }

    /// Definition 3.6: nothing is owed.
    pub fn complies(&self) -> bool {
        self.owed().next().is_none()
    }
}
