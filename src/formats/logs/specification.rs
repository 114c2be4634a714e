//! Specifications: what each word means.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::log::MAX_WORDS;
use super::spelling::Spellings;
use crate::commitments::{Meaning, Operation, Semantics, Specification, Terms, Vocabulary};
use crate::formats::Error;
use crate::formats::output::write_row;
use crate::formats::table::{Row, Table};
use crate::words::excerpt;

const COLUMNS: [&str; 4] = ["word", "operation", "antecedent", "consequent"];
const VERSION: &str = "1";

/// What a specification file says.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecificationFile {
    /// The meanings.
    pub specification: Specification,
    /// The semantics, if it names one.
    pub semantics: Option<Semantics>,
}

/// Reads a specification. Its words match those of `vocabulary` in any case, or are added to it.
pub fn read_specification(
    path: &Path,
    vocabulary: &mut Vocabulary,
) -> Result<SpecificationFile, Error> {
    let mut table = Table::open(path, &COLUMNS)?;
    let columns = table.require_all(COLUMNS)?;
    let (semantics_column, version_column) = (table.find("semantics"), table.find("version"));

    let (mut entries, mut semantics) = (Vec::new(), None);
    while let Some(row) = table.next_row()? {
        let filled = |column: Option<usize>| {
            column.map(|column| row.get(column)).filter(|cell| !cell.is_empty())
        };
        if let Some(version) = filled(version_column).filter(|version| version.parse() != Ok(1.0)) {
            let version = excerpt(version);
            return Err(row.error(format!("this is version {version} of the format; update Giveway, which reads version {VERSION}")));
        }
        if let Some(cell) = filled(semantics_column) {
            let named = cell.parse().map_err(|expected| {
                row.error(format!("`semantics` is `{}`; {expected}", excerpt(cell)))
            })?;
            if semantics.replace(named).is_some_and(|earlier| earlier != named) {
                return Err(row.error(
                    "`semantics` differs from an earlier row's; give one for the whole file",
                ));
            }
        }
        if entries.len() >= MAX_WORDS {
            return Err(row.error(format!("more than {MAX_WORDS} words, the most that are read")));
        }
        entries.push(Entry::read(&row, columns)?);
    }
    if entries.is_empty() {
        return Err(table.error("the specification lists no words"));
    }
    Ok(SpecificationFile { specification: resolve(path, &entries, vocabulary)?, semantics })
}

/// One row, before its names are looked up.
struct Entry {
    line: u64,
    word: String,
    meaning: Option<(Operation, [String; 2])>,
}

impl Entry {
    fn read(row: &Row, columns: [usize; 4]) -> Result<Self, Error> {
        let [word, operation, antecedent, consequent] = columns.map(|column| row.get(column));
        if word.is_empty() {
            return Err(row.error("`word` is empty; fill it in or remove the row"));
        }
        let operation = match operation.to_lowercase().as_str() {
            "create" => Some(Operation::Create),
            "cancel" => Some(Operation::Cancel),
            "release" => Some(Operation::Release),
            "none" => None,
            "" if antecedent.is_empty() && consequent.is_empty() => None,
            _ => {
                let operation = excerpt(operation);
                return Err(row.error(format!(
                    "`operation` is `{operation}`; write create, cancel, release or none"
                )));
            }
        };
        if operation.is_some() && (antecedent.is_empty() || consequent.is_empty()) {
            return Err(
                row.error(format!("`{}` needs both an antecedent and a consequent", excerpt(word)))
            );
        }
        let meaning =
            operation.map(|operation| (operation, [antecedent, consequent].map(str::to_owned)));
        Ok(Self { line: row.line(), word: word.to_owned(), meaning })
    }
}

fn resolve(
    path: &Path,
    entries: &[Entry],
    vocabulary: &mut Vocabulary,
) -> Result<Specification, Error> {
    // The `word` column settles the spelling of words that are new.
    let known = Spellings::of(vocabulary);
    let words: Vec<_> = entries.iter().map(|entry| known.word(&entry.word, vocabulary)).collect();
    let known = Spellings::of(vocabulary);

    let mut specification = Specification::blank(vocabulary.len());
    let mut lines = FxHashMap::default();
    for (entry, word) in entries.iter().zip(words) {
        let meaning = entry.meaning.as_ref().map_or(Meaning::None, |(operation, names)| {
            let [antecedent, consequent] =
                names.each_ref().map(|name| known.word(name, vocabulary));
            operation.on(Terms::new(antecedent, consequent))
        });
        if let Some(earlier) =
            lines.insert(word, entry.line).filter(|_| specification.meaning(word) != meaning)
        {
            let problem = format!(
                "`{}` has another meaning on line {earlier}; a word has only one",
                excerpt(&entry.word)
            );
            return Err(Error::at_line(path, entry.line, problem));
        }
        specification.set(word, meaning);
    }
    Ok(specification)
}

/// Writes a specification as CSV, with its semantics and the format's version on each row.
pub fn write_specification(
    out: impl Write,
    vocabulary: &Vocabulary,
    specification: &Specification,
    semantics: Semantics,
) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(COLUMNS.into_iter().chain(["semantics", "version"]))?;
    for (word, meaning) in specification.iter() {
        let (antecedent, consequent) =
            meaning.terms().map_or(("", ""), |terms| vocabulary.terms(terms));
        let cells = [
            vocabulary.name(word),
            meaning.operation_name(),
            antecedent,
            consequent,
            semantics.name(),
            VERSION,
        ];
        write_row(&mut out, cells)?;
    }
    out.flush()
}
