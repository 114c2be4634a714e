//! Tells each file's format from its content, and hands it to its reader.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::collector::Collector;
use super::{Layout, columns, ltl, sumo, xes};
use crate::formats::table::Table;
use crate::formats::text::Sampled;
use crate::formats::xml::Xml;
use crate::formats::{Error, Watcher};
use crate::words::excerpt;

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
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Table => "a table of traces",
            Self::Sumo => "SUMO output",
            Self::Xes => "an XES event log",
            Self::Ltl => "a .trace file",
        }
    }
}

/// An open file.
enum Source {
    Table(Table),
    Sumo(Box<sumo::Output>),
    Xes(Xml),
    Ltl(Sampled),
}

impl Source {
    fn open(path: &Path, layout: &Layout, watcher: &Watcher) -> Result<Self, Error> {
        let file = Sampled::new(path, watcher.open(path)?)?;
        let start = &file.opening();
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
        } else if file.json().is_some() {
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
        let is_own = layout.id.as_deref().is_some_and(|id| !sumo::is_id(id))
            || columns::default_id(&table).is_some();
        Ok(match sumo::Kind::of_table(&table).filter(|_| !is_own) {
            Some(kind) => Self::Sumo(sumo::Output::from_table(table, kind).into()),
            None => Self::Table(table),
        })
    }

    fn from_xml(xml: Xml) -> Result<Self, Error> {
        match sumo::Kind::of_root(xml.name()) {
            Some(kind) => Ok(Self::Sumo(sumo::Output::from_xml(xml, kind).into())),
            None if xml.name() == "log" => Ok(Self::Xes(xml)),
            None => Err(xml.error(format!(
                "`<{}>` holds no traces. The XML that does is an XES log, and what SUMO writes for --fcd-output, \
                 --emission-output and --tripinfo-output",
                excerpt(xml.name())
            ))),
        }
    }

    fn format(&self) -> Format {
        match self {
            Self::Table(_) => Format::Table,
            Self::Sumo(_) => Format::Sumo,
            Self::Xes(_) => Format::Xes,
            Self::Ltl(_) => Format::Ltl,
        }
    }
}

/// Has each file read by the reader for its format. Only SUMO's are open at the same time.
pub fn collect<'a>(
    paths: &[PathBuf],
    layout: &'a Layout,
    watcher: &Watcher,
) -> Result<Collector<'a>, Error> {
    require_distinct(paths)?;
    let (mut collector, mut variables, mut log, mut outputs) =
        (None, None, xes::Reader::default(), Vec::new());
    for path in paths {
        let source = Source::open(path, layout, watcher)?;
        let format = source.format();
        let into = collector.get_or_insert_with(|| Collector::new(layout, format));
        if format != into.origin.format {
            let (this, first) = (format.name(), into.origin.format.name());
            return Err(Error::in_file(
                path,
                format!("this is {this}, and the first file is {first}; give files of one kind"),
            ));
        } else if let Some(flag) = needless_flag(layout, format) {
            return Err(Error::in_file(
                path,
                format!("this is {}, which takes no {flag}", format.name()),
            ));
        } else if paths.len() > 1 && format != Format::Sumo {
            into.prefix = format!("{}:", path.display());
        }
        match source {
            Source::Table(table) => columns::read(table, &mut variables, into)?,
            Source::Xes(xml) => log.read(xml, into)?,
            Source::Ltl(file) => ltl::read(path, file, into)?,
            Source::Sumo(output) => outputs.push(*output),
        }
    }
    let mut collector =
        collector.ok_or_else(|| Error::in_file(Path::new(""), "no file is given"))?;
    if collector.origin.format == Format::Xes {
        log.require_named(layout).map_err(|message| Error::in_file(&paths[0], message))?;
    } else if !outputs.is_empty() {
        sumo::read(outputs, &mut collector)?;
    }
    Ok(collector)
}

/// Fails if any two of `paths` are one file.
pub fn require_distinct<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let same_file = |path: &&PathBuf| path.canonicalize().unwrap_or(path.to_path_buf());
    match paths.into_iter().duplicates_by(same_file).next() {
        Some(path) => {
            Err(Error::in_file(path, "is given twice, which would count its traces twice"))
        }
        None => Ok(()),
    }
}

/// An option that the format would silently ignore.
fn needless_flag(layout: &Layout, format: Format) -> Option<&'static str> {
    let has_free_columns = matches!(format, Format::Table | Format::Xes);
    let flags = [
        ("--sections", layout.sections.is_some() && format != Format::Sumo),
        ("--keep-partial", layout.keep_partial && format != Format::Sumo),
        (
            "--id-column",
            layout.id.as_deref().is_some_and(|id| !sumo::is_id(id)) && !has_free_columns,
        ),
        ("--text-columns", !layout.text.is_empty() && !has_free_columns),
        (
            "--label-column or --positive",
            (layout.label.is_some() || layout.positive.is_some()) && format == Format::Ltl,
        ),
    ];
    flags.into_iter().find_map(|(flag, is_needless)| is_needless.then_some(flag))
}
