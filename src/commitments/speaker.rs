//! How an agent picks its next word.

use rand::{Rng, RngExt, seq::IndexedRandom};
use smallvec::SmallVec;

use super::{Commitment, Ledger, Meaning, Message, Policy, Side, Specification, State, Word};

/// How much a speaker cares about commitments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Manner {
    /// Favours making, taking up and ending commitments, and never leaves one owed.
    #[default]
    Purposeful,
    /// As purposeful, but takes up every offer that leaves time to settle, and lets nobody off.
    Demanding,
    /// Says anything that leaves time to settle what is owed.
    Dutiful,
    /// Makes commitments and takes them up, but gives no thought to ending them.
    Careless,
    /// Says any permitted word.
    Random,
}

/// An agent who talks by a specification, in interactions where the two sides take turns.
#[derive(Clone, Copy, Debug)]
pub struct Speaker<'a> {
    /// What it takes words to mean. It says only words that this lists.
    pub specification: &'a Specification,
    /// The cancellations it may make.
    pub policy: &'a Policy,
    /// How much it cares.
    pub manner: Manner,
    /// How many times likelier it is to discharge than to cancel (section 6.1).
    pub discharge_ratio: f64,
}

// These four are set so that interactions have about the statistics of the authors' logs.
/// The chance of ending a detached commitment at a turn when there is time to spare.
const SETTLING: f64 = 0.3;
/// The chance of taking up an offer while the debtor has two turns left,
const TAKING_UP: f64 = 0.4;
/// and once it has only one.
const TAKING_UP_LATE: f64 = 0.15;
/// With nothing to act on, words that create are said this many times as often as others.
const OFFERING: f64 = 2.0;

impl Speaker<'_> {
    /// The message that follows `earlier`, which led to `ledger`, in an interaction of `length`.
    pub fn speak(
        &self,
        ledger: &Ledger,
        earlier: &[Message],
        length: usize,
        rng: &mut impl Rng,
    ) -> Message {
        let speaker = Side::at_turn(earlier.len());
        let careful = !matches!(self.manner, Manner::Careless | Manner::Random);
        let mut said = earlier.to_vec();
        let mut acceptable = |word| {
            self.is_willing(word, speaker, earlier)
                && (!careful || self.can_comply_after(word, ledger, &mut said, length))
        };
        let pointed = self.pointed_words(ledger, speaker);
        let purpose = match self.manner {
            Manner::Dutiful | Manner::Random => 0.0,
            Manner::Demanding => 1.0,
            _ if self.is_in_debt(ledger, speaker) => SETTLING,
            _ if length - earlier.len() > 3 => TAKING_UP,
            _ => TAKING_UP_LATE,
        };
        let offers = pointed.is_empty() && self.manner != Manner::Random;
        let word = rng
            .random_bool(purpose)
            .then(|| draw(pointed, &mut acceptable, rng))
            .flatten()
            .or_else(|| draw(self.idle_words(offers), &mut acceptable, rng))
            // A partner who reads the words differently can leave no way to comply.
            .or_else(|| {
                let is_willing = |word| self.is_willing(word, speaker, earlier);
                draw(self.idle_words(offers), is_willing, rng)
            })
            .unwrap_or(Word(0));
        Message { speaker, word }
    }

    fn is_willing(&self, word: Word, speaker: Side, earlier: &[Message]) -> bool {
        match self.specification.meaning(word) {
            Meaning::Release(_) => self.manner != Manner::Demanding,
            meaning => self.policy.permits(meaning, speaker, earlier),
        }
    }

    /// A purposeful debtor settles what it owes before it takes up any offer.
    fn is_in_debt(&self, ledger: &Ledger, speaker: Side) -> bool {
        self.manner == Manner::Purposeful && ledger.owed().any(|owed| owed.debtor == speaker)
    }

    /// Every word, weighted by how readily it is said for no reason.
    fn idle_words(&self, offers: bool) -> Vec<(Word, f64)> {
        let weight = |meaning| match meaning {
            Meaning::Create(_) if offers => OFFERING,
            _ => 1.0,
        };
        self.specification.iter().map(|(word, meaning)| (word, weight(meaning))).collect()
    }

    /// The words by which `speaker` would move a live commitment on, weighted.
    fn pointed_words(&self, ledger: &Ledger, speaker: Side) -> Vec<(Word, f64)> {
        let (mut words, is_free) = (Vec::new(), !self.is_in_debt(ledger, speaker));
        for commitment in ledger.live() {
            let is_debtor = commitment.debtor == speaker;
            match (commitment.state(), self.manner) {
                (State::Active, _) if !is_debtor && is_free => {
                    words.push((commitment.terms.antecedent, 1.0))
                }
                (State::Active, _) | (_, Manner::Careless) => {}
                _ => {
                    let closers = self.closers(commitment, speaker);
                    let total: f64 = closers.iter().map(|&(_, weight)| weight).sum();
                    words.extend(closers.iter().map(|&(word, weight)| (word, weight / total)));
                }
            }
        }
        words
    }

    /// The words by which `speaker` can end a detached commitment, weighted.
    fn closers(&self, commitment: &Commitment, speaker: Side) -> SmallVec<[(Word, f64); 2]> {
        let terms = commitment.terms;
        let words_for = |meaning| self.specification.words_for(meaning).map(|word| (word, 1.0));
        if commitment.debtor == speaker {
            let discharge = (terms.consequent, self.discharge_ratio);
            words_for(Meaning::Cancel(terms)).chain([discharge]).collect()
        } else {
            words_for(Meaning::Release(terms)).collect()
        }
    }

    /// Whether everything owed can still be settled in time if `word` follows `said` (section 5.1).
    fn can_comply_after(
        &self,
        word: Word,
        ledger: &Ledger,
        said: &mut Vec<Message>,
        length: usize,
    ) -> bool {
        let message = Message { speaker: Side::at_turn(said.len()), word };
        let mut ledger = ledger.clone();
        ledger.hear(message, self.specification, |_, _| {});
        said.push(message);
        let possible = ledger.complies()
            || (said.len() < length && {
                let next = message.speaker.other();
                // It counts on no release, which is the creditor's to give.
                let debts = ledger.owed().filter(|owed| owed.debtor == next);
                let closers = debts.flat_map(|owed| self.closers(owed, next)).map(|(word, _)| word);
                let mut useful: Vec<Word> = closers
                    .filter(|&word| {
                        self.policy.permits(self.specification.meaning(word), next, said)
                    })
                    .collect();
                useful.push(self.small_talk(&ledger, next, said));
                useful.into_iter().any(|word| self.can_comply_after(word, &ledger, said, length))
            });
        said.pop();
        possible
    }

    /// A word with which `speaker` can pass a turn, detaching nothing if that is possible.
    fn small_talk(&self, ledger: &Ledger, speaker: Side, said: &[Message]) -> Word {
        let harmless = |&(word, meaning): &(Word, Meaning)| {
            let touches = |live: &Commitment| {
                live.terms.mentions(word) || meaning.terms() == Some(live.terms)
            };
            !ledger.live().iter().any(touches) && self.policy.permits(meaning, speaker, said)
        };
        self.specification.iter().find(harmless).map_or(Word(0), |(word, _)| word)
    }
}

/// Draws by weight among the acceptable words, testing only those that come up.
fn draw(
    mut words: Vec<(Word, f64)>,
    mut acceptable: impl FnMut(Word) -> bool,
    rng: &mut impl Rng,
) -> Option<Word> {
    loop {
        let &(word, _) = words.choose_weighted(rng, |&(_, weight)| weight).ok()?;
        if acceptable(word) {
            return Some(word);
        }
        words.retain(|&(other, _)| other != word);
    }
}
