//! One trial of each of the paper's experiments (section 5), for either learner.
//!
//! | In the paper | Average over trials of |
//! |---|---|
//! | Table 1 | [`compliance_curve`] on [`Variant::Basic`] at [`TABLE_1`]'s counts, 50 trials |
//! | Figure 1 | [`precision_curve`] on `Create`, `Release` and `Basic` |
//! | Figure 2 | [`precision_curve`] on `Frequency`, at several [`Community::discharge_ratio`]s |
//! | Figure 3 | [`precision_curve`] on `Punish` and `Policy` |
//!
//! Draw a new [`Community::random`] of 16 words for each trial. Two calls with equally seeded
//! generators show both learners the same interactions.

use rand::Rng;

use super::{
    Community, Learner, Ledger, Manner, Method, Side, Speaker, Specification, Variant, paper,
};

/// The paper's Table 1: interactions observed, and the share of compliant interactions after them.
pub const TABLE_1: [(usize, f64); 7] =
    [(50, 0.55), (100, 0.685), (150, 0.764), (200, 0.86), (250, 0.885), (300, 0.95), (350, 0.965)];

/// Experiment 1: the student's [`compliance`] after watching each of `counts` interactions.
/// The counts ascend.
pub fn compliance_curve(
    community: &Community,
    method: Method,
    counts: &[usize],
    rng: &mut impl Rng,
) -> Vec<f64> {
    let seen = community.interactions(counts.last().copied().unwrap_or(0), rng);
    let parameters = (method == Method::Paper).then_some(paper::Parameters::EXPERIMENT_1);
    let mut learner = Learner::with_parameters(parameters, &community.policy);
    let after = |&count: &usize| {
        compliance(community, &learner.catch_up(&seen[..count]).specification, rng)
    };
    counts.iter().map(after).collect()
}

/// Experiment 2: the learner's precision after each of `counts` interactions. The counts ascend.
///
/// A trial runs to its end. The authors' stops at the first perfect score, which takes the truth.
pub fn precision_curve(
    community: &Community,
    variant: Variant,
    method: Method,
    counts: &[usize],
    rng: &mut impl Rng,
) -> Vec<f64> {
    let seen = community.interactions(counts.last().copied().unwrap_or(0), rng);
    let mut learner = Learner::new(method, variant, seen.len(), &community.policy);
    let after =
        |&count: &usize| learner.catch_up(&seen[..count]).precision(&community.specification);
    counts.iter().map(after).collect()
}

/// The share of 50 six-message interactions with a member of `community` in which a student who
/// talks by `learned` violates none of its own commitments (section 5.1).
///
/// The student opens, and is [`Manner::Dutiful`]. The member is [`Manner::Demanding`], so that
/// what the student unwittingly offers is taken up.
pub fn compliance(community: &Community, learned: &Specification, rng: &mut impl Rng) -> f64 {
    const INTERACTIONS: usize = 50;
    const LENGTH: usize = 6;
    // The student can say every word, whether or not it has found a meaning for it.
    let learned: Specification =
        community.specification.iter().map(|(word, _)| learned.meaning(word)).collect();
    let member = community.speaker(Manner::Demanding);
    let speakers = [Speaker { specification: &learned, manner: Manner::Dutiful, ..member }, member];

    let mut complies = || {
        let mut ledgers = Side::BOTH.map(|_| Ledger::new(community.semantics));
        let mut said = Vec::new();
        for side in (0..LENGTH).map(|turn| Side::at_turn(turn).index()) {
            let message = speakers[side].speak(&ledgers[side], &said, LENGTH, rng);
            for (ledger, speaker) in ledgers.iter_mut().zip(&speakers) {
                ledger.hear(message, speaker.specification, |_, _| {});
            }
            said.push(message);
        }
        let [_, truth] = ledgers;
        truth.owed().all(|commitment| commitment.debtor != Side::First)
    };
    (0..INTERACTIONS).filter(|_| complies()).count() as f64 / INTERACTIONS as f64
}
