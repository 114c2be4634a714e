//! `giveway check LOG --spec FILE`

use std::fmt;
use std::path::Path;

use anyhow::ensure;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::cli::Outcome;
use crate::cli::output::print_result;
use crate::commitments::{Audit, Log, Semantics, Violation, Vocabulary, Word};
use crate::formats::logs::{Case, LogOptions, read_log, read_specification};
use crate::words::excerpt;

pub fn run(log: &Path, spec: &Path, json: bool) -> anyhow::Result<Outcome> {
    let mut known = Vocabulary::default();
    let file = read_specification(spec, &mut known)?;
    let listed = known.len();
    let paths = (log.display(), spec.display());
    // The specification settles the case of every word that matters.
    let log = read_log(log, &LogOptions { first: None, case: Some(Case::Keep), known })?;
    let messages = log.interactions.iter().flat_map(|it| &it.messages);
    let said: FxHashSet<Word> = messages.map(|message| message.word).collect();
    ensure!(
        said.iter().any(|word| word.index() < listed),
        "no word of {} is in {}, so there is nothing to check; is it the right specification?",
        paths.0,
        paths.1
    );

    let audit = |semantics| Audit::new(&log.interactions, &file.specification, semantics);
    let found = file
        .semantics
        .map_or_else(|| Audit::as_followed(&log.interactions, &file.specification), audit);

    let other = match found.semantics {
        Semantics::Paper => Semantics::EarlyClose,
        Semantics::EarlyClose => Semantics::Paper,
    };
    let report = Report {
        traces: log.conversations.len(),
        violating: log.violating(&found),
        detached: found.detached,
        semantics: found.semantics.name(),
        semantics_stated: file.semantics.is_some(),
        other_semantics: other.name(),
        violating_under_other: log.violating(&audit(other)),
        never_said: Word::all(listed)
            .filter(|word| !said.contains(word))
            .map(|word| log.vocabulary.name(word))
            .collect(),
        violations: found
            .violations
            .iter()
            .map(|violation| Violated::new(&log, violation))
            .collect(),
    };
    print_result(json, &report, &report)?;
    Ok(if report.violating == 0 { Outcome::Done } else { Outcome::Negative })
}

#[derive(Serialize)]
struct Report<'a> {
    traces: usize,
    violating: usize,
    detached: usize,
    semantics: &'static str,
    semantics_stated: bool,
    other_semantics: &'static str,
    violating_under_other: usize,
    /// Words of the specification that the log lacks, which may be misspelt.
    never_said: Vec<&'a str>,
    violations: Vec<Violated<'a>>,
}

#[derive(Serialize)]
struct Violated<'a> {
    interaction: &'a str,
    debtor: &'a str,
    creditor: &'a str,
    word: &'a str,
    antecedent: &'a str,
    consequent: &'a str,
    created_line: u64,
    detached_line: u64,
}

impl<'a> Violated<'a> {
    fn new(log: &'a Log, &Violation { interaction, commitment }: &Violation) -> Self {
        let (antecedent, consequent) = log.vocabulary.terms(commitment.terms);
        let lines = &log.origins[interaction].lines;
        Self {
            interaction: log.conversation(interaction),
            debtor: log.agent(interaction, commitment.debtor),
            creditor: log.agent(interaction, commitment.debtor.other()),
            word: log
                .vocabulary
                .name(log.interactions[interaction].messages[commitment.created_at].word),
            antecedent,
            consequent,
            created_line: lines[commitment.created_at],
            detached_line: lines
                [commitment.detached_at.expect("only a detached commitment is violated")],
        }
    }
}

impl fmt::Display for Violated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [interaction, debtor, creditor, word, antecedent, consequent] = [
            self.interaction,
            self.debtor,
            self.creditor,
            self.word,
            self.antecedent,
            self.consequent,
        ]
        .map(excerpt);
        write!(
            f,
            "interaction {interaction}: {debtor} still owes {creditor} {consequent}; {debtor} said {word} (line {}) and {creditor} said {antecedent} (line {})",
            self.created_line, self.detached_line
        )
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for violated in &self.violations {
            writeln!(f, "{violated}")?;
        }
        writeln!(
            f,
            "Violating interactions: {} of {}. Violated commitments: {} of {} detached.",
            self.violating,
            self.traces,
            self.violations.len(),
            self.detached
        )?;
        if !self.never_said.is_empty() {
            let words = self.never_said.iter().map(|word| excerpt(word));
            writeln!(f, "In the specification, but never said: {}.", words.format(", "))?;
        }
        if self.violating_under_other != self.violating {
            let source = if self.semantics_stated {
                "as the specification says"
            } else {
                "judging by the log"
            };
            writeln!(
                f,
                "The semantics is `{}`, {source}. Under `{}`, {} would violate; a `semantics` column in the specification chooses.",
                self.semantics, self.other_semantics, self.violating_under_other
            )?;
        }
        Ok(())
    }
}
