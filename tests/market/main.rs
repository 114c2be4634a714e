//! Commitments: the paper's definitions, both learners, the market scene, and users' files.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod definitions;
mod learners;
mod readers;
mod scene;

use giveway::commitments::{Community, Interaction, Side, Variant, Vocabulary};
use giveway::sim::{Seed, Stream};

fn rng(seed: u64) -> Stream {
    Seed::new(seed).stream("tests")
}

/// A random community of 16 words, changed by `adjust`, and `count` of its interactions.
fn overhear(
    variant: Variant,
    seed: u64,
    count: usize,
    adjust: impl FnOnce(&mut Community),
) -> (Community, Vec<Interaction>) {
    let mut rng = rng(seed);
    let mut community = Community::random(variant, 16, &mut rng);
    adjust(&mut community);
    let interactions = community.interactions(count, &mut rng);
    (community, interactions)
}

/// An interaction written as `1:Offer 2:Pay`.
fn said(vocabulary: &Vocabulary, text: &str) -> Interaction {
    let message = |message: &str| {
        let (speaker, word) = message.split_once(':').unwrap();
        let speaker = Side::BOTH[speaker.parse::<usize>().unwrap() - 1];
        (speaker, vocabulary.get(word).unwrap())
    };
    text.split_whitespace().map(message).collect()
}
