//! Words and what they mean (section 3.1).

use crate::words::Names;

/// A word, by its place in a [`Vocabulary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(pub u32);

impl Word {
    /// The word's place in tables indexed by word.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count` words.
    pub fn all(count: usize) -> impl Iterator<Item = Word> + Clone {
        (0..count as u32).map(Word)
    }
}

/// The spelling of each [`Word`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary(Names);

impl Vocabulary {
    /// `count` pronounceable nonsense words, all different.
    pub(crate) fn invented(count: usize) -> Self {
        const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
        const VOWELS: &[u8] = b"aeiou";
        const SYLLABLES: usize = CONSONANTS.len() * VOWELS.len();
        let syllable = |n: usize| {
            let (consonant, vowel) = (CONSONANTS[n % CONSONANTS.len()], VOWELS[n % VOWELS.len()]);
            String::from_iter([char::from(consonant), char::from(vowel)])
        };
        let spell = |n: usize| {
            let (first, round) = (n % SYLLABLES, n / SYLLABLES);
            let stem = syllable(first) + &syllable((first * 31 + round + 17) % SYLLABLES);
            match round / SYLLABLES {
                0 => stem,
                lap => format!("{stem}{lap}"),
            }
        };
        (0..count).map(spell).collect()
    }

    /// The word spelled `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> Word {
        Word(self.0.number(name))
    }

    /// The word spelled `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<Word> {
        self.0.find(name).map(Word)
    }

    /// How `word` is spelled.
    pub fn name(&self, word: Word) -> &str {
        self.0.name(word.0)
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every word, in the order they were added.
    pub fn words(&self) -> impl Iterator<Item = Word> + Clone + use<> {
        Word::all(self.len())
    }

    /// A meaning in the paper's notation, such as `Create(Pay, Item)`.
    pub fn describe(&self, meaning: Meaning) -> String {
        match meaning.parts() {
            None => "None".to_owned(),
            Some((operation, terms)) => {
                let (antecedent, consequent) = self.terms(terms);
                format!("{operation:?}({antecedent}, {consequent})")
            }
        }
    }

    /// A meaning as its speaker would put it, such as `if you say Pay, I will say Item`.
    pub(crate) fn paraphrase(&self, meaning: Meaning) -> String {
        let Some((operation, terms)) = meaning.parts() else {
            return "commits nobody".to_owned();
        };
        let (antecedent, consequent) = self.terms(terms);
        match operation {
            Operation::Create => format!("if you say {antecedent}, I will say {consequent}"),
            Operation::Cancel => format!("I take back my {consequent} for your {antecedent}"),
            Operation::Release => format!("you owe me no {consequent} for my {antecedent}"),
        }
    }

    /// What can be said of a word with this meaning: `commits nobody`, or `means “…”`.
    pub(crate) fn predicate(&self, meaning: Meaning) -> String {
        match meaning {
            Meaning::None => self.paraphrase(meaning),
            _ => format!("means “{}”", self.paraphrase(meaning)),
        }
    }

    /// The spelling of an antecedent and a consequent.
    pub fn terms(&self, terms: Terms) -> (&str, &str) {
        (self.name(terms.antecedent), self.name(terms.consequent))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut vocabulary = Self::default();
        for name in names {
            vocabulary.intern(name.as_ref());
        }
        vocabulary
    }
}

/// What a commitment is about: the debtor says `consequent` if the creditor says `antecedent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Terms {
    /// The creditor's word, which detaches the commitment.
    pub antecedent: Word,
    /// The debtor's word, which discharges it.
    pub consequent: Word,
}

impl Terms {
    /// The terms `(antecedent, consequent)`.
    pub fn new(antecedent: Word, consequent: Word) -> Self {
        Self { antecedent, consequent }
    }

    /// Whether `word` is the antecedent or the consequent.
    pub fn mentions(self, word: Word) -> bool {
        self.antecedent == word || self.consequent == word
    }
}

/// What a word can do to a commitment (Definition 3.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    /// The speaker becomes the debtor of a new commitment.
    Create,
    /// The debtor ends it without saying the consequent.
    Cancel,
    /// The creditor lets the debtor off.
    Release,
}

impl Operation {
    /// This operation on a commitment with `terms`.
    pub fn on(self, terms: Terms) -> Meaning {
        match self {
            Self::Create => Meaning::Create(terms),
            Self::Cancel => Meaning::Cancel(terms),
            Self::Release => Meaning::Release(terms),
        }
    }
}

/// The social meaning of one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Meaning {
    /// The word operates on no commitment, though it may be an antecedent or a consequent.
    #[default]
    None,
    /// See [`Operation::Create`].
    Create(Terms),
    /// See [`Operation::Cancel`].
    Cancel(Terms),
    /// See [`Operation::Release`].
    Release(Terms),
}

impl Meaning {
    /// The operation and the terms it applies to, unless the meaning is `None`.
    pub fn parts(self) -> Option<(Operation, Terms)> {
        match self {
            Self::None => None,
            Self::Create(terms) => Some((Operation::Create, terms)),
            Self::Cancel(terms) => Some((Operation::Cancel, terms)),
            Self::Release(terms) => Some((Operation::Release, terms)),
        }
    }

    /// The terms of the commitment operated on.
    pub fn terms(self) -> Option<Terms> {
        self.parts().map(|(_, terms)| terms)
    }

    /// The operation as files spell it: `create`, `cancel`, `release` or `none`.
    pub(crate) fn operation_name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Create(_) => "create",
            Self::Cancel(_) => "cancel",
            Self::Release(_) => "release",
        }
    }
}

/// The function *means* of Definition 3.2. A word it does not list means `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specification(Vec<Meaning>);

impl Specification {
    /// A specification of `words` words, none of which means anything.
    pub fn blank(words: usize) -> Self {
        Self(vec![Meaning::None; words])
    }

    /// The paper's running example, the *transaction* specification.
    pub fn transaction() -> (Vocabulary, Self) {
        let names = "Offer Pay Item Withdraw Reject Complain ReturnMoney Receipt";
        let vocabulary: Vocabulary = names.split(' ').collect();
        let [offer, pay, item, withdraw, reject, complain, refund] =
            [0, 1, 2, 3, 4, 5, 6].map(Word);
        let sale = Terms::new(pay, item);
        let mut specification = Self::blank(vocabulary.len());
        specification.set(offer, Meaning::Create(sale));
        specification.set(item, Meaning::Create(Terms::new(complain, refund)));
        specification.set(withdraw, Meaning::Cancel(sale));
        specification.set(reject, Meaning::Release(sale));
        (vocabulary, specification)
    }

    /// What `word` means.
    pub fn meaning(&self, word: Word) -> Meaning {
        self.0.get(word.index()).copied().unwrap_or_default()
    }

    /// Gives `word` a meaning.
    pub fn set(&mut self, word: Word, meaning: Meaning) {
        if word.index() >= self.0.len() {
            self.0.resize(word.index() + 1, Meaning::None);
        }
        self.0[word.index()] = meaning;
    }

    /// The number of words listed.
    pub fn words(&self) -> usize {
        self.0.len()
    }

    /// Each listed word with its meaning.
    pub fn iter(&self) -> impl Iterator<Item = (Word, Meaning)> + '_ {
        Word::all(self.0.len()).zip(self.0.iter().copied())
    }

    /// The words that mean `meaning`.
    pub fn words_for(&self, meaning: Meaning) -> impl Iterator<Item = Word> + '_ {
        self.iter().filter(move |&(_, other)| other == meaning).map(|(word, _)| word)
    }

    /// Each word that creates a commitment, with its terms.
    pub fn creates(&self) -> impl Iterator<Item = (Word, Terms)> + '_ {
        self.iter().filter_map(|(word, meaning)| match meaning {
            Meaning::Create(terms) => Some((word, terms)),
            _ => None,
        })
    }
}

impl FromIterator<Meaning> for Specification {
    fn from_iter<I: IntoIterator<Item = Meaning>>(meanings: I) -> Self {
        Self(meanings.into_iter().collect())
    }
}
