//! Seeded fuzzing of the text of norms and objectives.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use giveway::revision::{Error, Norm, Objective};
use giveway::sim::{Seed, Stream};
use rand::RngExt;
use rand::seq::IndexedRandom;

const PIECES: &[&str] = &[
    "(", ")", ",", "&", "|", ";", " ", "\n", "\"", "\"\"", ">=", "<=", "=", "!=", "<", ">", "≥",
    "-", "+", ".", "e", "0", "-0", "1e999", "1e-7", "NaN", "inf", "always", "never", "true",
    "FALSE", "max(", "km", "é", "ß", "İ", "🚚", "\0",
];

/// `text` with a few pieces put in, over or in place of its characters.
fn mutated(text: &str, random: &mut Stream) -> String {
    let mut parts: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..random.random_range(1..4) {
        let from = random.random_range(0..=parts.len());
        let to = parts.len().min(from + random.random_range(0..4));
        let piece = PIECES.choose(random).filter(|_| random.random_bool(0.8));
        parts.splice(from..to, piece.map(|&piece| piece.to_owned()));
    }
    parts.concat()
}

/// Whatever is read prints as text that reads the same, and whatever is refused is refused with the place.
fn fuzz<T: FromStr<Err = Error> + Display + Debug + PartialEq>(examples: &[&str]) {
    let (mut random, mut read) = (Seed::new(1).stream("fuzz"), 0);
    for _ in 0..30_000 {
        let text = mutated(examples.choose(&mut random).unwrap(), &mut random);
        match text.parse::<T>() {
            Ok(parsed) => {
                assert_eq!(parsed.to_string().parse(), Ok(parsed), "{text}");
                read += 1;
            }
            Err(error) => {
                let message = error.to_string();
                let explains = message.contains(": expected ") && !message.contains("expected  at");
                assert!(explains, "{message}");
            }
        }
    }
    assert!((1_000..29_000).contains(&read), "{read} were read");
}

#[test]
fn any_text_is_a_norm_that_prints_back_or_is_refused_with_the_place() {
    fuzz::<Norm>(&[
        "(km>=2 & type=car, speed>=70.5, km>=7)",
        "(always, wet & dist<15 | \"lane id\"!=\"a \"\"b\"\"\", never)",
    ]);
}

#[test]
fn any_text_is_an_objective_that_prints_back_or_is_refused_with_the_place() {
    fuzz::<Objective>(&[
        "max(co2) <= 100 & duration <= 45",
        "mean(\"top speed\") > -1e3 | type = car & arrived",
    ]);
}

#[test]
fn text_that_is_very_long_or_very_deep_is_refused_briefly() {
    for text in ["(".repeat(1_000_000), "a & ".repeat(1_000_000), "(".repeat(10_000)] {
        let errors = [Norm::parse_list(&text).unwrap_err(), text.parse::<Objective>().unwrap_err()];
        assert!(errors.iter().all(|error| error.to_string().len() < 600));
    }
}
