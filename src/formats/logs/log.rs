//! Interaction logs.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::file::{COLUMNS, LogFile};
use super::json_lines;
use super::spelling::{Case, Spellings, is_label};
use crate::commitments::{Log, LogBuilder, Row, Vocabulary};
use crate::formats::output::write_row;
use crate::formats::table::Table;
use crate::formats::{Error, Watcher};
use crate::words::excerpt;

/// The most messages that are read from a log.
const MAX_MESSAGES: usize = 20_000_000;
/// The most different words that a log or a specification may have.
pub(super) const MAX_WORDS: usize = 50_000;

/// How to read a log.
#[derive(Clone, Debug, Default)]
pub struct LogOptions {
    /// Keep only this many interactions, in order of first appearance.
    pub first: Option<usize>,
    /// Whether words that differ only in case are one. With `None`, meeting such words is an error.
    pub case: Option<Case>,
    /// Words known beforehand, which keep their numbers and match the log's in any case.
    pub known: Vocabulary,
}

/// Reads a log, as JSON Lines if it starts with `{` or is so named, and otherwise as a table.
pub fn read_log(path: &Path, options: &LogOptions) -> Result<Log, Error> {
    read_log_watched(path, options, &Watcher::default())
}

/// As [`read_log`], telling `watcher` how far it has come.
pub fn read_log_watched(
    path: &Path,
    options: &LogOptions,
    watcher: &Watcher,
) -> Result<Log, Error> {
    let mut reader = Reader::new(options);
    match LogFile::open(path, watcher)? {
        LogFile::JsonLines(file) => json_lines::read(path, file, |row| reader.push(row))?,
        LogFile::Table(table) => read_table(*table, &mut reader)?,
    }
    let log = reader.builder.finish();
    if log.interactions.is_empty() {
        return Err(Error::in_file(path, "the log has no messages"));
    }
    Ok(log)
}

fn read_table(mut table: Table, reader: &mut Reader) -> Result<(), Error> {
    let columns = table.require_all(COLUMNS)?;
    let punished = table.find("punished");
    while let Some(row) = table.next_row()? {
        let [conversation, sender, receiver, word] = columns.map(|column| row.get(column));
        let punished = punished.map(|column| parse_punished(row.get(column))).transpose();
        let push = |punished| {
            reader.push(Row { conversation, sender, receiver, word, punished, line: row.line() })
        };
        punished.and_then(push).map_err(|problem| row.error(problem))?;
    }
    Ok(())
}

pub(super) fn parse_punished(cell: &str) -> Result<bool, String> {
    let is_any = |spellings: &[&str]| spellings.iter().any(|text| cell.eq_ignore_ascii_case(text));
    if is_any(&["true", "1", "1.0", "yes", "y", "t"]) {
        Ok(true)
    } else if is_any(&["false", "0", "0.0", "no", "n", "f", ""]) {
        Ok(false)
    } else {
        Err(format!("`punished` is `{}`; write true or false", excerpt(cell)))
    }
}

/// Checks rows from either format, and settles how their names are spelled.
struct Reader<'a> {
    options: &'a LogOptions,
    builder: LogBuilder,
    messages: usize,
    known: Spellings,
    words: Spelt,
    agents: Spelt,
}

/// The names met so far, each with the spelling that stands for it.
#[derive(Default)]
struct Spelt {
    standard: FxHashMap<String, String>,
    spellings: Spellings,
}

impl Spelt {
    /// An earlier name that differs from the new `name` only in case.
    fn twin(&self, name: &str) -> Option<&str> {
        self.spellings.find(name).filter(|_| !is_label(name))
    }

    fn add(&mut self, name: &str, standard: String) {
        self.spellings.add(&standard);
        self.standard.insert(name.to_owned(), standard);
    }
}

impl<'a> Reader<'a> {
    fn new(options: &'a LogOptions) -> Self {
        Self {
            options,
            builder: LogBuilder::new(options.known.clone(), options.first),
            messages: 0,
            known: Spellings::of(&options.known),
            words: Spelt::default(),
            agents: Spelt::default(),
        }
    }

    fn push(&mut self, row: Row) -> Result<(), String> {
        if !self.builder.wants(row.conversation) {
            return Ok(());
        }

        let cells = [row.conversation, row.sender, row.receiver, row.word];
        if let Some((column, _)) = COLUMNS.iter().zip(cells).find(|(_, cell)| cell.is_empty()) {
            return Err(format!("`{column}` is empty; fill it in or remove the row"));
        }
        self.messages += 1;
        if self.messages > MAX_MESSAGES {
            return Err(format!(
                "more than {MAX_MESSAGES} messages, the most that are read; split the log"
            ));
        }
        if !self.words.standard.contains_key(row.word) {
            let standard = self.spell(row.word)?.to_owned();
            self.words.add(row.word, standard);
        }
        for agent in [row.sender, row.receiver] {
            if !self.agents.standard.contains_key(agent) {
                self.agents.add(agent, self.agents.twin(agent).unwrap_or(agent).to_owned());
            }
        }
        let [sender, receiver] =
            [row.sender, row.receiver].map(|agent| self.agents.standard[agent].as_str());
        let row = Row { sender, receiver, word: &self.words.standard[row.word], ..row };
        self.builder.push(row).map_err(|error| error.to_string())
    }

    /// The spelling that stands for a word met for the first time.
    fn spell<'s>(&'s self, word: &'s str) -> Result<&'s str, String> {
        if self.words.standard.len() >= MAX_WORDS {
            return Err(format!(
                "more than {MAX_WORDS} different words, the most that are read; `word` should hold a message's type, not its whole text"
            ));
        }
        if self.options.known.get(word).is_some() {
            return Ok(word);
        }
        match (self.known.find(word), self.options.case, self.words.twin(word)) {
            (Some(known), ..) => Ok(known),
            (None, Some(Case::Ignore), _) => Ok(self.words.spellings.find(word).unwrap_or(word)),
            (None, None, Some(twin)) => Err(format!(
                "`{}` and `{}` may be one word, spelled two ways; pass `--case ignore` if so, or `--case keep` if not",
                excerpt(twin),
                excerpt(word)
            )),
            _ => Ok(word),
        }
    }
}

/// Writes `log` as CSV, one pair's interaction after another.
pub fn write_log(out: impl Write, log: &Log) -> io::Result<()> {
    let punishments = log.interactions.iter().any(|interaction| interaction.punished.is_some());
    let mut out = csv::Writer::from_writer(out);
    out.write_record(COLUMNS.into_iter().chain(punishments.then_some("punished")))?;
    for (index, interaction) in log.interactions.iter().enumerate() {
        for message in &interaction.messages {
            let [sender, receiver] =
                [message.speaker, message.speaker.other()].map(|side| log.agent(index, side));
            let punished =
                interaction.punished.unwrap_or_default()[message.speaker.index()].to_string();
            let cells =
                [log.conversation(index), sender, receiver, log.vocabulary.name(message.word)];
            let cells = cells.into_iter().chain(punishments.then_some(punished.as_str()));
            write_row(&mut out, cells)?;
        }
    }
    out.flush()
}
