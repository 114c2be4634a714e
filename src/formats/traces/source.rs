//! Tells a file's format from its content.

use std::path::Path;

use encoding_rs::UTF_8;
use serde::Serialize;

use super::{Layout, columns, ltl, sumo};
use crate::formats::table::{Table, excerpt};
use crate::formats::text::Sampled;
use crate::formats::xml::Xml;
use crate::formats::{Error, Watcher};

/// A kind of file that holds traces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// One row for each state.
    Table,
    /// SUMO's FCD, emission or tripinfo output, as XML or CSV.
    Sumo,
    /// An event log (IEEE 1849).
    Xes,
    /// Positive and negative traces of propositions, as LTL learners take them.
    Ltl,
}

impl Format {
    /// What it is called in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "a table of traces",
            Self::Sumo => "SUMO output",
            Self::Xes => "an XES event log",
            Self::Ltl => "a .trace file",
        }
    }
}

/// An open file.
pub enum Source {
    Table(Table),
    Sumo(sumo::Output),
    Xes(Xml),
    Ltl(Sampled),
}

impl Source {
    pub fn open(path: &Path, layout: &Layout, watcher: &Watcher) -> Result<Self, Error> {
        let file = Sampled::new(path, watcher.open(path)?)?;
        let start = UTF_8.decode(file.start()).0;
        let start = start.trim_start();
        if start.starts_with('<') {
            return Self::from_xml(Xml::new(path, file)?);
        } else if start.starts_with("```")
            && start.lines().nth(1).is_some_and(|it| it.starts_with('<'))
        {
            return Err(Error::at_line(
                path,
                1,
                "the XML is inside a code fence; remove the lines of backticks",
            ));
        } else if start
            .strip_prefix('[')
            .unwrap_or(start)
            .trim_start()
            .starts_with('{')
        {
            let remedy = "this is JSON. Save traces as CSV, one row a state; an interaction log needs --spec or `infer`";
            return Err(Error::in_file(path, remedy));
        } else if ltl::recognises(start) {
            return Ok(Self::Ltl(file));
        }
        let expected = match &layout.id {
            Some(id) => vec![id.as_str()],
            None => [&columns::ID_COLUMNS[..], &sumo::HEADER_WORDS].concat(),
        };
        let table = Table::from_sampled(path, file, &expected)?;
        let is_own = layout.id.is_some() || columns::default_id(&table).is_some();
        Ok(match sumo::Kind::of_table(&table).filter(|_| !is_own) {
            Some(kind) => Self::Sumo(sumo::Output::from_table(table, kind)),
            None => Self::Table(table),
        })
    }

    fn from_xml(xml: Xml) -> Result<Self, Error> {
        match sumo::Kind::of_root(xml.name()) {
            Some(kind) => Ok(Self::Sumo(sumo::Output::from_xml(xml, kind))),
            None if xml.name() == "log" => Ok(Self::Xes(xml)),
            None => Err(xml.error(format!(
                "`<{}>` holds no traces. The XML that does is an XES log, and what SUMO writes for --fcd-output, \
                 --emission-output and --tripinfo-output",
                excerpt(xml.name())
            ))),
        }
    }

    pub fn format(&self) -> Format {
        match self {
            Self::Table(_) => Format::Table,
            Self::Sumo(_) => Format::Sumo,
            Self::Xes(_) => Format::Xes,
            Self::Ltl(_) => Format::Ltl,
        }
    }
}
