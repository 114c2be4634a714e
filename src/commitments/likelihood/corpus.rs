//! The interactions laid end to end, indexed for replaying one commitment at a time.

use std::ops::Range;

use crate::commitments::{Interaction, Side, Word};

/// How near the end a message is: the turns that its speaker and its hearer have left, each
/// counted as none, one or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage(u8);

impl Stage {
    pub const COUNT: usize = 9;

    fn new(own: usize, other: usize) -> Self {
        Self((own.min(2) * 3 + other.min(2)) as u8)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn own_turns(self) -> usize {
        self.index() / 3
    }

    pub fn other_turns(self) -> usize {
        self.index() % 3
    }
}

/// One message, and its place in its interaction.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub word: Word,
    pub speaker: Side,
    pub stage: Stage,
    pub interaction: u32,
    /// The first turn of the next interaction.
    pub end: u32,
}

impl Turn {
    /// Numbers the speaker among all the sides of all the interactions.
    pub fn seat(&self) -> usize {
        self.interaction as usize * 2 + self.speaker.index()
    }
}

pub struct Corpus<'a> {
    pub interactions: &'a [Interaction],
    pub turns: Vec<Turn>,
    /// For each word, the turns that say it.
    occurrences: Vec<Vec<u32>>,
    /// The words said at least once.
    pub heard: Vec<Word>,
}

impl<'a> Corpus<'a> {
    pub fn new(interactions: &'a [Interaction]) -> Self {
        let mut turns = Vec::new();
        let mut occurrences: Vec<Vec<u32>> = Vec::new();
        for (index, interaction) in interactions.iter().enumerate() {
            let end = (turns.len() + interaction.messages.len()) as u32;
            let mut left = [0; 2];
            for message in &interaction.messages {
                left[message.speaker.index()] += 1;
            }
            for message in &interaction.messages {
                let (word, speaker) = (message.word, message.speaker);
                left[speaker.index()] -= 1;
                if word.index() >= occurrences.len() {
                    occurrences.resize_with(word.index() + 1, Vec::new);
                }
                occurrences[word.index()].push(turns.len() as u32);
                let stage = Stage::new(left[speaker.index()], left[speaker.other().index()]);
                turns.push(Turn { word, speaker, stage, interaction: index as u32, end });
            }
        }
        let heard = Word::all(occurrences.len())
            .filter(|word| !occurrences[word.index()].is_empty())
            .collect();
        Self { interactions, turns, occurrences, heard }
    }

    /// The length of a table indexed by word.
    pub fn words(&self) -> usize {
        self.occurrences.len()
    }

    pub fn occurrences(&self, word: Word) -> &[u32] {
        self.occurrences.get(word.index()).map_or(&[], Vec::as_slice)
    }

    pub fn frequency(&self, word: Word) -> f64 {
        self.occurrences(word).len() as f64 / self.turns.len() as f64
    }

    /// Whether `speaker` says `word` after turn `at` of the same interaction.
    pub fn says_after(&self, at: u32, speaker: Side, word: Word) -> bool {
        let (turns, end) = (self.occurrences(word), self.turns[at as usize].end);
        let later = turns[turns.partition_point(|&turn| turn <= at)..].iter();
        later
            .take_while(|&&turn| turn < end)
            .any(|&turn| self.turns[turn as usize].speaker == speaker)
    }

    /// The turns of the interaction that `turn` is in.
    pub fn span(&self, turn: &Turn) -> Range<usize> {
        let length = self.interactions[turn.interaction as usize].messages.len();
        turn.end as usize - length..turn.end as usize
    }
}
