//! Messages between two agents (Definition 3.3).

use super::Word;

/// One of the two agents in an interaction, the paper's a₁ and a₂.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The agent who speaks first.
    First,
    /// The agent spoken to.
    Second,
}

impl Side {
    /// Both sides, in the order of [`Side::index`].
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    /// Who speaks message number `turn`, from 0, when the two take turns.
    pub(crate) fn at_turn(turn: usize) -> Self {
        Self::BOTH[turn % 2]
    }

    /// The other agent.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// 0 or 1.
    pub fn index(self) -> usize {
        self as usize
    }
}

/// A word said by one agent to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    /// The sender.
    pub speaker: Side,
    /// What it said.
    pub word: Word,
}

/// Everything two agents said to each other at one meeting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interaction {
    /// The messages in order. The agents need not take turns.
    pub messages: Vec<Message>,
    /// Whether each side was punished afterwards, where that can be seen (section 6.2).
    pub punished: Option<[bool; 2]>,
}

impl FromIterator<(Side, Word)> for Interaction {
    fn from_iter<I: IntoIterator<Item = (Side, Word)>>(messages: I) -> Self {
        let messages = messages.into_iter().map(|(speaker, word)| Message { speaker, word });
        Self { messages: messages.collect(), punished: None }
    }
}
