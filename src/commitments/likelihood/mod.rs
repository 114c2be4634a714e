//! A learner that looks for the specification which best explains a whole log.
//!
//! It climbs a penalised log-likelihood (`fit`, `search`) under each account of the speakers:
//! that they act on their commitments (`purposeful`), that they talk at random and merely comply
//! (`random`), and that they also have habits of word order (`habits`). The best score decides
//! among these and between the two semantics, so there is nothing to tune (`contest`).

mod candidates;
mod clause;
mod confidence;
mod contest;
mod corpus;
mod fit;
mod habits;
mod purposeful;
mod random;
mod sanctions;
mod search;

use serde::Serialize;

use self::{
    candidates::Creates,
    contest::{Contest, Verdict},
    corpus::Corpus,
};
use super::{Inference, Interaction, Policy, Specification};

/// The lead over having no commitments, in nats, below which no meaning is confident. A search
/// this wide finds a few nats in any log.
const CONVINCING: f64 = 15.0;

/// The account of the speakers that explains a log best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speakers {
    /// They take up offers and settle what they owe.
    Purposeful,
    /// They say anything that complies.
    Random,
    /// They are purposeful, and also have habits of word order.
    Habitual,
    /// Word order alone explains the log, so any commitment read into it is a guess.
    Scripted,
}

impl Speakers {
    /// The account as a sentence.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Purposeful => "Speakers act on their commitments.",
            Self::Random => "Speakers seem to say anything that complies.",
            Self::Habitual => {
                "Speakers act on their commitments, and have habits of word order too."
            }
            Self::Scripted => {
                "Word order alone explains this log as well, so these meanings are only guesses."
            }
        }
    }
}

/// Infers a specification from `interactions`, which keep to `policy`.
pub fn infer(interactions: &[Interaction], policy: &Policy) -> Inference {
    refit(interactions, policy, &Specification::default())
}

/// As [`infer`], but starting the search from an `earlier` result.
pub(super) fn refit(
    interactions: &[Interaction],
    policy: &Policy,
    earlier: &Specification,
) -> Inference {
    let corpus = Corpus::new(interactions);
    if corpus.turns.is_empty() {
        return Inference::default();
    }
    let contest = Contest { corpus: &corpus, policy, creates: &Creates::find(&corpus), earlier };
    let Verdict { mut search, speakers, margin } = contest.run();
    // Any three rare words in a row make a commitment that was kept once.
    search.fit.discard(|trace| trace.episodes.len() - trace.violations < 2);
    let mut beliefs = confidence::beliefs(&search.fit, &search.rivals);
    if margin < CONVINCING {
        beliefs.iter_mut().for_each(|belief| belief.confident = false);
    }
    Inference {
        specification: search.fit.specification().clone(),
        semantics: search.fit.semantics(),
        beliefs,
        speakers: Some(speakers),
    }
}
