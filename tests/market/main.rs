//! Commitments: the paper's definitions, both learners, the market scene, and users' files.

mod commands;
mod definitions;
mod learners;
mod readers;
mod scene;

use giveway::commitments::{Community, Interaction, Side, Variant, Vocabulary};
use giveway::sim::{Seed, Stream};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/market/data");

fn rng(seed: u64) -> Stream {
    Seed::new(seed).stream("tests")
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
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
