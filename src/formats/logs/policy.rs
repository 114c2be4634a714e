//! Cancellation policies.

use std::io::{self, Write};
use std::path::Path;

use super::spelling::Spellings;
use crate::commitments::{Policy, Rule, Sayer, Vocabulary};
use crate::formats::Error;
use crate::formats::output::write_row;
use crate::formats::table::Table;
use crate::words::excerpt;

const COLUMNS: [&str; 4] = ["antecedent", "consequent", "word", "speaker"];
/// Stands for any antecedent or consequent.
const ANY: &str = "*";
const MAX_RULES: usize = 10_000;

/// Reads a policy. Its words match those of `vocabulary` in any case, or are added to it.
pub fn read_policy(path: &Path, vocabulary: &mut Vocabulary) -> Result<Policy, Error> {
    let mut table = Table::open(path, &COLUMNS)?;
    let columns = table.require_all(COLUMNS)?;
    let known = Spellings::of(vocabulary);
    let mut rules = Vec::new();
    while let Some(row) = table.next_row()? {
        let cells @ [antecedent, consequent, word, speaker] = columns.map(|column| row.get(column));
        if let Some((column, _)) = COLUMNS.iter().zip(cells).find(|(_, cell)| cell.is_empty()) {
            return Err(row.error(format!(
                "`{column}` is empty; fill it in (`{ANY}` is any antecedent or consequent)"
            )));
        }
        if rules.len() >= MAX_RULES {
            return Err(row.error(format!("more than {MAX_RULES} rules, the most that are read")));
        }
        let sayer: Sayer = speaker.parse().map_err(|expected| {
            row.error(format!("`speaker` is `{}`; {expected}", excerpt(speaker)))
        })?;
        let [antecedent, consequent] = [antecedent, consequent]
            .map(|name| (name != ANY).then(|| known.word(name, vocabulary)));
        rules.push(Rule { antecedent, consequent, word: known.word(word, vocabulary), sayer });
    }
    Ok(Policy { rules })
}

/// Writes a policy as CSV.
pub fn write_policy(out: impl Write, vocabulary: &Vocabulary, policy: &Policy) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(COLUMNS)?;
    for rule in &policy.rules {
        let [antecedent, consequent] = [rule.antecedent, rule.consequent]
            .map(|word| word.map_or(ANY, |word| vocabulary.name(word)));
        let cells = [antecedent, consequent, vocabulary.name(rule.word), rule.sayer.name()];
        write_row(&mut out, cells)?;
    }
    out.flush()
}
