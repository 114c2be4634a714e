//! When two spellings are the same word.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::commitments::{Vocabulary, Word};

crate::choice! {
    /// What to make of words in a log that differ only in letter case.
    pub enum Case {
        /// They are different words.
        Keep = "keep",
        /// They are one word, spelled as it first appears.
        Ignore = "ignore",
    }
}

/// Finds a name that is known in some letter case.
#[derive(Debug, Default)]
pub(super) struct Spellings {
    /// Each name spelled [`loosely`], with its spelling unless it has several.
    known: FxHashMap<String, Option<String>>,
}

impl Spellings {
    pub fn of(vocabulary: &Vocabulary) -> Self {
        let mut spellings = Self::default();
        vocabulary.words().for_each(|word| spellings.add(vocabulary.name(word)));
        spellings
    }

    pub fn add(&mut self, name: &str) {
        let spelling = self.known.entry(loosely(name)).or_insert_with(|| Some(name.to_owned()));
        spelling.take_if(|spelling| spelling != name);
    }

    /// The one known spelling of `name`.
    pub fn find(&self, name: &str) -> Option<&str> {
        self.known.get(&loosely(name))?.as_deref()
    }

    /// The word of `vocabulary` that `name` spells, exactly or else in another case. It is added
    /// if there is none.
    pub fn word(&self, name: &str, vocabulary: &mut Vocabulary) -> Word {
        vocabulary.get(name).unwrap_or_else(|| vocabulary.intern(self.find(name).unwrap_or(name)))
    }
}

/// What stays of a name whatever its letter case, character width or final full stop.
fn loosely(name: &str) -> String {
    let name: String = name.nfkc().collect();
    name.strip_suffix('.').unwrap_or(&name).to_lowercase()
}

/// Single letters are labels, among which `a` and `A` are commonly different.
pub(super) fn is_label(name: &str) -> bool {
    name.chars().nth(1).is_none()
}
