//! What a set of interactions shows of each word's meaning.

use super::{Change, Commitment, Interaction, Ledger, Semantics, Specification};

/// An interaction in which a word plainly does what it is said to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quote {
    /// Its place among the interactions.
    pub interaction: usize,
    /// The messages that created, detached and ended the commitment.
    pub messages: [usize; 3],
}

/// How one word was used, if a specification is right.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Times it was said.
    pub said: usize,
    /// Commitments it created that were detached.
    pub detached: usize,
    /// Those of them that were discharged.
    pub discharged: usize,
    /// Those of them that were violated.
    pub violated: usize,
    /// Detached commitments that it cancelled or released.
    pub closed: usize,
    /// The shortest interactions in which its commitment was discharged, or it ended one.
    pub quotes: Vec<Quote>,
}

impl Evidence {
    const QUOTES: usize = 3;

    /// The evidence for each word of `specification`, indexed by word.
    pub fn gather(
        interactions: &[Interaction],
        specification: &Specification,
        semantics: Semantics,
    ) -> Vec<Self> {
        let mut all = vec![Self::default(); specification.words()];
        for (index, interaction) in interactions.iter().enumerate() {
            let word_at = |at: usize| interaction.messages[at].word;
            let creator = |commitment: &Commitment| word_at(commitment.created_at).index();
            let mut ledger = Ledger::new(semantics);
            for (at, &message) in interaction.messages.iter().enumerate() {
                if let Some(evidence) = all.get_mut(message.word.index()) {
                    evidence.said += 1;
                }
                ledger.hear(message, specification, |commitment, change| {
                    let Some(detached_at) = commitment.detached_at else {
                        return;
                    };
                    let quote = Quote {
                        interaction: index,
                        messages: [commitment.created_at, detached_at, at],
                    };
                    match change {
                        Change::Created | Change::Detached => {
                            all[creator(&commitment)].detached += 1
                        }
                        Change::Discharged => {
                            all[creator(&commitment)].discharged += 1;
                            all[creator(&commitment)].consider(quote, interactions);
                        }
                        Change::Cancelled | Change::Released => {
                            all[message.word.index()].closed += 1;
                            all[message.word.index()].consider(quote, interactions);
                        }
                    }
                });
            }
            for commitment in ledger.owed() {
                all[creator(commitment)].violated += 1;
            }
        }
        all
    }

    fn consider(&mut self, quote: Quote, interactions: &[Interaction]) {
        let length = |quote: &Quote| interactions[quote.interaction].messages.len();
        let place = self.quotes.partition_point(|kept| length(kept) <= length(&quote));
        if place < Self::QUOTES
            && self.quotes.iter().all(|kept| kept.interaction != quote.interaction)
        {
            self.quotes.insert(place, quote);
            self.quotes.truncate(Self::QUOTES);
        }
    }
}
