//! Which commitments a set of interactions violates.

use statrs::function::beta::ln_beta;

use super::{Change, Commitment, Interaction, Ledger, Semantics, Specification};

/// A commitment left detached at the end of an interaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The interaction's place among those audited.
    pub interaction: usize,
    /// The commitment.
    pub commitment: Commitment,
}

/// What became of the detached commitments of some interactions, under one semantics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Audit {
    /// The semantics.
    pub semantics: Semantics,
    /// How many commitments were detached.
    pub detached: usize,
    /// Those that stayed so, in order.
    pub violations: Vec<Violation>,
}

impl Audit {
    /// Audits `interactions` under `semantics`.
    pub fn new(
        interactions: &[Interaction],
        specification: &Specification,
        semantics: Semantics,
    ) -> Self {
        let mut audit = Self { semantics, detached: 0, violations: Vec::new() };
        for (index, interaction) in interactions.iter().enumerate() {
            let mut ledger = Ledger::new(semantics);
            for &message in &interaction.messages {
                ledger.hear(message, specification, |_, change| {
                    audit.detached += usize::from(change == Change::Detached)
                });
            }
            audit.violations.extend(
                ledger.owed().map(|&commitment| Violation { interaction: index, commitment }),
            );
        }
        audit
    }

    /// Audits `interactions` under the semantics that they follow: the paper's, unless agents
    /// plainly treat an early cancel or release as final.
    ///
    /// The two differ on commitments that are closed before the antecedent. Agents who follow the
    /// paper honour those like any other; agents who close early mostly do not.
    pub fn as_followed(interactions: &[Interaction], specification: &Specification) -> Self {
        let [paper, early] = [Semantics::Paper, Semantics::EarlyClose]
            .map(|semantics| Self::new(interactions, specification, semantics));
        let disputed = paper.detached.saturating_sub(early.detached);
        let ignored = paper.violations.len().saturating_sub(early.violations.len()).min(disputed);
        let otherwise = (early.violations.len(), early.detached);
        let habitually = ignored >= 2 && ignored * 4 >= disputed;
        if habitually && evidence_of_excess((ignored, disputed), otherwise) > 3.0 {
            early
        } else {
            paper
        }
    }
}

/// The log Bayes factor for the `first` rate being above the `second`, against their being one.
/// Each is a count, and how many it is out of.
pub(super) fn evidence_of_excess(first: (usize, usize), second: (usize, usize)) -> f64 {
    // The marginal likelihood of a count, at a rate that could be anything.
    let marginal =
        |(count, of): (usize, usize)| ln_beta(count as f64 + 1.0, (of - count) as f64 + 1.0);
    if first.0 * second.1 <= second.0 * first.1 {
        return f64::NEG_INFINITY;
    }
    marginal(first) + marginal(second) - marginal((first.0 + second.0, first.1 + second.1))
}
