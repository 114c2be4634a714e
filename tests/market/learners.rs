//! What each learner finds, and what `likelihood` must not be sure of.

use giveway::commitments::experiment::compliance_curve;
use giveway::commitments::likelihood::{Speakers, infer};
use giveway::commitments::{
    Community, Evidence, Inference, Interaction, Learner, Ledger, Manner, Meaning, Method, Policy,
    Semantics, Side, Specification, Terms, Variant, Word,
};
use itertools::Itertools;
use proptest::prelude::{prop, prop_assert, prop_assert_eq, proptest};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::common::seeded;
use crate::{overhear, rng};

/// An interaction in which the two sides take turns.
fn alternating(words: Vec<Word>) -> Interaction {
    Side::BOTH.into_iter().cycle().zip(words).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = values.collect_vec();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean precision of `likelihood` over three random communities, and its conclusions.
fn study(variant: Variant, count: usize, adjust: fn(&mut Community)) -> (f64, Vec<Inference>) {
    let (precisions, inferences): (Vec<_>, Vec<_>) = (0..3)
        .map(|seed| {
            let (community, seen) = overhear(variant, seed, count, adjust);
            let inference = infer(&seen, &community.policy);
            (inference.precision(&community.specification), inference)
        })
        .unzip();
    (mean(precisions.into_iter()), inferences)
}

#[test]
fn the_papers_learner_masters_creates_but_not_cancels_as_in_figure_1() {
    let precision = |variant| {
        mean((0..10).map(|seed| {
            let (community, seen) = overhear(variant, seed, 1000, |_| {});
            let mut learner = Learner::new(Method::Paper, variant, 1000, &community.policy);
            learner.catch_up(&seen).precision(&community.specification)
        }))
    };
    let (create, basic) = (precision(Variant::Create), precision(Variant::Basic));
    assert!(create > 0.93 && (0.6..0.85).contains(&basic), "{create} {basic}");
}

#[test]
fn the_student_of_experiment_1_learns_to_comply() {
    let curves = (0..20).map(|seed| {
        let (community, _) = overhear(Variant::Basic, seed, 0, |_| {});
        compliance_curve(&community, Method::Paper, &[0, 350], &mut rng(seed + 100))
    });
    let curves = curves.collect_vec();
    let [before, after] = [0, 1].map(|at| mean(curves.iter().map(|curve| curve[at])));
    assert!(before < 0.7 && after > 0.9, "{before} {after}");
}

#[test]
fn likelihood_finds_the_specification_of_every_variant() {
    for &variant in Variant::ALL {
        let (precision, _) = study(variant, 500, |_| {});
        assert!(precision >= 0.9, "{variant}: {precision}");
    }
}

#[test]
fn likelihood_tells_the_two_semantics_apart() {
    for (&semantics, seed) in Semantics::ALL.iter().cartesian_product(0..3) {
        let (community, seen) = overhear(Variant::Frequency, seed, 400, |community| {
            community.specification = Specification::transaction().1;
            community.semantics = semantics;
        });
        let found = infer(&seen, &community.policy);
        assert_eq!((found.semantics, found.specification), (semantics, community.specification));
    }
}

#[test]
fn likelihood_needs_no_setting_for_violations_or_random_speakers() {
    let (noisy, _) = study(Variant::Basic, 600, |it| it.violation_rate = 0.05);
    let (random, found) = study(Variant::Create, 1000, |it| it.manner = Manner::Random);
    assert!(noisy >= 0.9 && random >= 0.9, "{noisy} {random}");
    assert!(found.iter().all(|it| it.speakers == Some(Speakers::Random)));
}

#[test]
fn likelihood_follows_long_interactions_and_any_order_of_turns() {
    let (community, _) = overhear(Variant::Frequency, 1, 0, |_| {});
    let (truth, mut rng) = (&community.specification, rng(2));
    let mut long = || {
        let (mut ledger, mut interaction) =
            (Ledger::new(community.semantics), Interaction::default());
        for _ in 0..40 {
            let speaker = community.speaker(Manner::Purposeful);
            let message = speaker.speak(&ledger, &interaction.messages, 40, &mut rng);
            ledger.hear(message, truth, |_, _| {});
            interaction.messages.push(message);
        }
        // Either side may interrupt with a word that means nothing.
        for _ in 0..5 {
            let at = rng.random_range(0..interaction.messages.len());
            interaction.messages.insert(at, interaction.messages[at]);
            interaction.messages[at].word = Word(16);
        }
        interaction
    };
    let seen = (0..150).map(|_| long()).collect_vec();
    let precision = infer(&seen, &Policy::default()).precision(truth);
    assert!(precision >= 0.9, "{precision}");
}

/// The two specifications of section 5.2, which accept the same interactions.
#[test]
fn twins_get_both_readings_until_frequency_separates_them() {
    let [item, complaint, refund, sorry] = [0, 1, 2, 3].map(Word);
    let mut truth = Specification::blank(8);
    truth.set(item, Meaning::Create(Terms::new(complaint, refund)));
    truth.set(sorry, Meaning::Cancel(Terms::new(complaint, refund)));
    let belief = |discharge_ratio| {
        let (_, seen) = overhear(Variant::Basic, 1, 600, |community| {
            community.specification = truth.clone();
            community.semantics = Semantics::Paper;
            community.discharge_ratio = discharge_ratio;
        });
        infer(&seen, &Policy::default()).belief(item).unwrap().clone()
    };

    let even = belief(1.0);
    let readings = even.alternatives.iter().chain([&even.reading]);
    let twins = [refund, sorry].map(|it| Meaning::Create(Terms::new(complaint, it)));
    assert_eq!(readings.map(|it| it.meaning).sorted().collect_vec(), twins);
    assert!(!even.confident);

    let uneven = belief(3.0);
    assert!(uneven.confident && uneven.reading.meaning == twins[0]);
}

#[test]
fn confident_meanings_are_common_and_nearly_always_right() {
    let mut verdicts = Vec::new();
    for (&variant, seed) in Variant::ALL.iter().cartesian_product(0..5) {
        let (community, seen) = overhear(variant, seed, 100, |_| {});
        let beliefs = infer(&seen, &community.policy).beliefs;
        verdicts.extend(beliefs.iter().map(|belief| {
            let is_right = belief.reading.meaning == community.specification.meaning(belief.word);
            belief.confident.then_some(f64::from(is_right))
        }));
    }
    let confident = mean(verdicts.iter().map(|it| f64::from(it.is_some())));
    let right = mean(verdicts.into_iter().flatten());
    assert!(confident >= 0.6 && right >= 0.95, "{confident} {right}");
}

#[test]
fn talk_without_commitments_gives_no_confident_create() {
    for (seed, count) in [(0, 100), (1, 100), (2, 300), (3, 600)] {
        let mut rng = rng(seed);
        let (_, real) = overhear(Variant::Basic, seed, count, |_| {});
        let mut words = Word::all(16).collect_vec();
        words.shuffle(&mut rng);
        let sequels = [(); 16].map(|()| [(); 3].map(|()| *words.choose(&mut rng).unwrap()));
        let (script, small_talk) = (&words[..6], &words[12..]);

        for kind in ["shuffled", "Markov", "script", "two scripts", "script with small talk"] {
            let mut talk = |real: &Interaction| {
                let mut said = real.messages.iter().map(|it| it.word).collect_vec();
                match kind {
                    "shuffled" => said.shuffle(&mut rng),
                    "Markov" => {
                        for at in 1..said.len() {
                            said[at] = *sequels[said[at - 1].index()].choose(&mut rng).unwrap();
                        }
                    }
                    "two scripts" if said.len() > 6 => said = [&words[..1], &words[7..]].concat(),
                    _ => said = script.to_vec(),
                }
                if kind == "script with small talk" {
                    for at in (1..said.len()).rev() {
                        let pairs = rng.random_range(0..2);
                        said.splice(at..at, small_talk.sample(&mut rng, 2 * pairs).copied());
                    }
                }
                alternating(said)
            };
            let seen = real.iter().map(&mut talk).collect_vec();
            let beliefs = infer(&seen, &Policy::default()).beliefs;
            let found = beliefs
                .iter()
                .find(|it| it.confident && matches!(it.reading.meaning, Meaning::Create(_)));
            assert_eq!(found, None, "{kind}, seed {seed}");
        }
    }
}

#[test]
fn quoted_interactions_show_the_meaning_at_work() {
    let (community, seen) = overhear(Variant::Basic, 3, 300, |_| {});
    let truth = &community.specification;
    let evidence = Evidence::gather(&seen, truth, community.semantics);
    for (word, meaning) in truth.iter() {
        let quotes = &evidence[word.index()].quotes;
        assert_eq!(quotes.is_empty(), meaning == Meaning::None);
        for quote in quotes {
            let terms = meaning.terms().unwrap();
            let [created, detached, ended] =
                quote.messages.map(|at| seen[quote.interaction].messages[at]);
            assert_eq!(truth.meaning(created.word), Meaning::Create(terms));
            assert_eq!(
                (detached.speaker, detached.word),
                (created.speaker.other(), terms.antecedent)
            );
            match meaning {
                Meaning::Create(_) => {
                    assert_eq!((created.word, ended.word), (word, terms.consequent))
                }
                _ => assert_eq!(ended.word, word),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_talk_gives_one_sound_belief_for_each_word_heard(
        talk in prop::collection::vec(
            (prop::collection::vec((0..2_usize, 0..6_u32), 0..9), prop::option::of(prop::array::uniform2(prop::bool::ANY))),
            0..25,
        ),
        variant in prop::sample::select(Variant::ALL),
    ) {
        let seen = talk.into_iter().map(|(messages, punished)| Interaction {
            punished,
            ..messages.into_iter().map(|(side, word)| (Side::BOTH[side], Word(word))).collect()
        });
        let seen = seen.collect_vec();
        let heard = seen.iter().flat_map(|it| &it.messages).map(|it| it.word).sorted().dedup().collect_vec();
        let policy = overhear(variant, 0, 0, |_| {}).0.policy;
        for &method in Method::ALL {
            let mut learner = Learner::new(method, variant, seen.len(), &policy);
            learner.catch_up(&seen[..seen.len() / 2]);
            let inference = learner.catch_up(&seen);
            prop_assert_eq!(&inference.beliefs.iter().map(|it| it.word).collect_vec(), &heard);
            for belief in &inference.beliefs {
                prop_assert_eq!(belief.reading.meaning, inference.specification.meaning(belief.word));
                let total: f64 = belief.alternatives.iter().chain([&belief.reading]).map(|it| it.weight).sum();
                prop_assert!((0.0..=1.000_001).contains(&total), "{:?}", belief);
            }
        }
    }
}
