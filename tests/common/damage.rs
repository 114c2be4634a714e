//! Seeded fuzzing: a good text is damaged at random, and given to whatever reads it.
//!
//! `FUZZ_ROUNDS=1000000 cargo test --release damaged` goes on for longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Pieces that mean something to one parser or another.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "", " ", "\n", "\r", "\t", "\0", ",", ";", ":", "::", "\"", "\"\"", "'", "\\", "*", "_", ".",
    "(", ")", "[", "]", "{", "}", "&", "|", "=", "!=", "<", ">", "<=", ">=", "+", "-", "^", "v",
    "/>", "&#0;", "<!--", "<![CDATA[", "<trace/>", "<event/>", "---\n",
    "0", "-0", "-1", "e", "1e-7", "1e308", "-1e308", "1e-320", "1e999", "4294967296", "NaN", "inf",
    "always", "never", "true", "FALSE", "max(", "km", "km/h",
    "é", "ß", "İ", "≥", "→", "🚚", "\u{feff}",
];

fn damage(good: &str, random: &mut Random) -> Vec<u8> {
    let lines: Vec<_> = good.split_inclusive('\n').collect();
    let mut bytes = good.as_bytes().to_vec();
    for _ in 0..random.random_range(1..=4) {
        let (at, end) = (random.random_range(0..=bytes.len()), bytes.len());
        let until =
            |stop: fn(&u8) -> bool| bytes[at..].iter().position(stop).map_or(end, |it| at + it);
        let word = at..until(|byte| !byte.is_ascii_alphanumeric() && *byte != b'.');
        let line = at..until(|&byte| byte == b'\n');
        let next_line = end.min(line.end + 1);
        let few = at..end.min(at + random.random_range(0..6));
        let token = TOKENS.choose(random).unwrap().as_bytes();
        let (range, replacement) = match random.random_range(0..16) {
            0 => (at..end, Vec::new()),
            1 => (line, Vec::new()),
            2 => (few, Vec::new()),
            3 => (at..at, vec![random.random()]),
            4 => (few, vec![random.random_range(b' '..=b'~')]),
            5 | 6 => (next_line..next_line, lines.choose(random).unwrap().as_bytes().to_vec()),
            7 | 8 => (at..at, token.to_vec()),
            9 | 10 => (few, token.to_vec()),
            _ => (word, token.to_vec()),
        };
        bytes.splice(range, replacement);
    }
    bytes
}

/// Gives damaged copies of `good` to `attempt`, which says whether it accepted one. Some must be
/// accepted and some refused. Gives the share that was accepted.
#[track_caller]
pub fn fuzz(good: &str, rounds: u64, attempt: impl Fn(&[u8], &mut Random) -> bool) -> f64 {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|&seed| {
        let mut random = Random::seed_from_u64(seed);
        let bytes = damage(good, &mut random);
        catch_unwind(AssertUnwindSafe(|| attempt(&bytes, &mut random)))
            .unwrap_or_else(|_| panic!("seed {seed} made {:?}", String::from_utf8_lossy(&bytes)))
    });
    let accepted = accepted.count() as u64;
    assert!(
        (1..rounds).contains(&accepted),
        "{accepted} of {rounds} were accepted, so the damage tests little"
    );
    accepted as f64 / rounds as f64
}
