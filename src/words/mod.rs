//! Words, numbers and commands as people read them.

mod names;

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use self::names::Names;

/// `text` with each accent joined to its letter, which some keyboards do and others do not.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// What names have in common if they differ only in case, or in how an accent is spelt.
pub fn folded(text: &str) -> String {
    composed(text).to_lowercase()
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// A number of things whose plural is regular, as in "1 norm" and "2 norms".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A share as a percentage, with a decimal where it would otherwise round to none or all. NaN is a dash.
pub fn percent(share: f64) -> String {
    let value = 100.0 * share;
    if value.is_nan() {
        "–".into()
    } else if value > 0.0 && value < 100.0 && !(1.0..=99.0).contains(&value) {
        format!("{:.1}%", value.clamp(0.1, 99.9))
    } else {
        format!("{value:.0}%")
    }
}

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    let mut shown: String =
        text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    shown
}

/// Joins words into a line for a POSIX shell, quoting those that need it.
pub fn shell_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // `shlex` would also quote `=` and `,`, which are harmless in an argument and stand in most of ours.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=.,:/".contains(c);
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = words.into_iter().map(|word| match word.as_ref() {
        word if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        word => quoter.quote(word).expect("only NUL is refused").into_owned(),
    });
    itertools::join(quoted, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_the_same_words_and_ordinary_ones_are_bare() {
        let words = ["--set", "demand=0.5", "km,type", "a > b", "", "it's $5", "^v\n<>"];
        let line = shell_line(words);
        assert!(line.starts_with("--set demand=0.5 km,type 'a > b' '' "), "{line}");
        assert_eq!(shlex::split(&line).unwrap(), words);
    }
}
