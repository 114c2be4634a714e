//! A record of who said what to whom, among any number of named agents.
//!
//! A message touches only the commitments between its sender and its receiver. So a conversation
//! among many agents is kept as one two-sided [`Interaction`] for each pair who spoke in it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Audit, Interaction, Message, Side, Vocabulary};
use crate::words::Names;

/// Where one two-sided interaction of a [`Log`] came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The conversation it is part of: an index into [`Log::conversations`].
    pub conversation: usize,
    /// Its two sides: indices into [`Log::agents`].
    pub agents: [usize; 2],
    /// The line of the file that holds each message.
    pub lines: Vec<u64>,
}

/// Interactions with the names that their file gave them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// The words, in order of first use.
    pub vocabulary: Vocabulary,
    /// The agents' names.
    pub agents: Vec<String>,
    /// The id of each conversation, in order of first appearance.
    pub conversations: Vec<String>,
    /// What each pair said in each conversation.
    pub interactions: Vec<Interaction>,
    /// Where each of `interactions` came from.
    pub origins: Vec<Origin>,
}

impl Log {
    /// The name of one side of interaction number `interaction`.
    pub fn agent(&self, interaction: usize, side: Side) -> &str {
        &self.agents[self.origins[interaction].agents[side.index()]]
    }

    /// The id of the conversation that interaction number `interaction` is part of.
    pub fn conversation(&self, interaction: usize) -> &str {
        &self.conversations[self.origins[interaction].conversation]
    }

    /// In how many conversations an `audit` of this log found a violation.
    pub(crate) fn violating(&self, audit: &Audit) -> usize {
        let conversations =
            audit.violations.iter().map(|it| self.origins[it.interaction].conversation);
        conversations.unique().count()
    }
}

/// One message as a file states it.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The conversation's id. Rows of different conversations may be interleaved.
    pub conversation: &'a str,
    /// Who spoke.
    pub sender: &'a str,
    /// To whom.
    pub receiver: &'a str,
    /// What was said.
    pub word: &'a str,
    /// Whether the sender was punished for this conversation, if that is recorded.
    pub punished: Option<bool>,
    /// Where the row is in its file.
    pub line: u64,
}

/// Why a [`Row`] cannot be part of a log.
#[derive(Debug, thiserror::Error)]
pub enum RowError {
    /// The sender is the receiver.
    #[error(
        "{0} is both sender and receiver; a commitment needs two agents, so name the other or remove the row"
    )]
    Soliloquy(String),
}

/// Gathers rows into a [`Log`].
#[derive(Debug, Default)]
pub struct LogBuilder {
    log: Log,
    first: Option<usize>,
    agents: Names,
    conversations: Names,
    pairs: FxHashMap<[usize; 3], usize>,
}

impl LogBuilder {
    /// A builder that starts from the `known` words, and keeps every conversation or only the
    /// `first` so many.
    pub fn new(known: Vocabulary, first: Option<usize>) -> Self {
        let log = Log { vocabulary: known, ..Log::default() };
        Self { log, first, ..Self::default() }
    }

    /// Whether a conversation is among those kept.
    pub(crate) fn wants(&self, conversation: &str) -> bool {
        self.first.is_none_or(|first| {
            self.conversations.len() < first || self.conversations.find(conversation).is_some()
        })
    }

    /// Adds the next message, if its conversation is wanted.
    pub fn push(&mut self, row: Row) -> Result<(), RowError> {
        if !self.wants(row.conversation) {
            return Ok(());
        }
        let log = &mut self.log;
        if row.sender == row.receiver {
            return Err(RowError::Soliloquy(row.sender.to_owned()));
        }
        let conversation = self.conversations.number(row.conversation) as usize;
        let agents = [row.sender, row.receiver].map(|name| self.agents.number(name) as usize);
        let pair = [conversation, agents[0].min(agents[1]), agents[0].max(agents[1])];
        let index = *self.pairs.entry(pair).or_insert_with(|| {
            log.interactions.push(Interaction::default());
            log.origins.push(Origin { conversation, agents, lines: Vec::new() });
            log.origins.len() - 1
        });

        let (interaction, origin) = (&mut log.interactions[index], &mut log.origins[index]);
        let speaker = if origin.agents == agents { Side::First } else { Side::Second };
        interaction.messages.push(Message { speaker, word: log.vocabulary.intern(row.word) });
        if let Some(punished) = row.punished {
            interaction.punished.get_or_insert_default()[speaker.index()] |= punished;
        }
        origin.lines.push(row.line);
        Ok(())
    }

    /// The log so far.
    pub fn finish(self) -> Log {
        Log {
            agents: self.agents.into_list(),
            conversations: self.conversations.into_list(),
            ..self.log
        }
    }
}
