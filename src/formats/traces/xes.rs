//! XES event logs (IEEE 1849). An event is a state, with its own attributes and those of its trace.

use std::borrow::Cow;
use std::ops::Range;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Layout;
use super::cells::is_unknown;
use super::collector::Collector;
use super::dataset::Measure;
use crate::formats::Error;
use crate::formats::table::same_name;

use crate::formats::xml::Xml;
use crate::revision::{TraceKey, Value};
use crate::words::{composed, excerpt};

/// The most different attributes in a log.
const MAX_KEYS: usize = 2_000;
/// Where the Process Discovery Contest puts its labels.
const CONTEST_LABEL: &str = "pdc:isPos";

/// What an attribute belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Trace,
    Event,
    /// Computed from the timestamps.
    Time,
}

#[derive(Clone, Copy)]
enum Role {
    Id,
    Label,
    Variable { place: usize, is_text: bool },
}

enum Cell {
    Number(f64),
    Flag(bool),
    /// A part of [`Case::texts`].
    Text(Range<usize>),
}

/// The trace being read. It is held until it closes, because its name may follow its events.
#[derive(Default)]
struct Case {
    line: u64,
    id: Option<String>,
    label: Option<bool>,
    own: Vec<(usize, Cell)>,
    cells: Vec<(usize, Cell)>,
    /// Where each event's cells start, and its timestamp.
    events: Vec<(usize, Option<f64>)>,
    texts: String,
}

/// Reads the logs of one data set.
#[derive(Default)]
pub struct Reader {
    roles: [FxHashMap<String, Role>; 3],
    names: FxHashSet<String>,
    traces: FxHashSet<TraceKey>,
}

impl Reader {
    pub fn read(&mut self, mut xml: Xml, into: &mut Collector) -> Result<(), Error> {
        let (mut case, mut in_event, mut count) = (None::<Case>, false, 0);
        loop {
            let more = xml.advance()?;
            if let Some(case) = case.take_if(|_| !more || xml.depth() == 1) {
                count += 1;
                let added = self.add(&case, count, into);
                added.map_err(|message| Error::at_line(xml.path(), case.line, message))?;
            }
            match (xml.depth(), xml.name(), &mut case) {
                _ if !more => break,
                (1, "trace", _) => case = Some(Case { line: xml.line(), ..Case::default() }),
                (1, "event", _) => {
                    return Err(
                        xml.error("this event is in no trace; group the events into traces")
                    );
                }
                (2, "event", Some(case)) => {
                    in_event = true;
                    case.events.push((case.cells.len(), None));
                }
                (2, _, Some(case)) => {
                    in_event = false;
                    self.attribute(&xml, Scope::Trace, case, into)?;
                }
                (3, _, Some(case)) if in_event => self.attribute(&xml, Scope::Event, case, into)?,
                _ => {}
            }
        }
        if count == 0 {
            return Err(Error::in_file(xml.path(), "the log has no traces"));
        }
        Ok(())
    }

    /// Fails if an option names an attribute that no log has had.
    pub fn require_named(&self, layout: &Layout) -> Result<(), String> {
        let keys = |scope: Scope| self.roles[scope as usize].keys();
        if let Some(id) =
            layout.id.as_ref().filter(|id| !keys(Scope::Trace).any(|key| same_name(key, id)))
        {
            return Err(format!("no trace has an attribute `{id}`; check --id-column"));
        }
        let is_known = |name: &String| {
            let bare = name.strip_prefix("case:").or(name.strip_prefix("event:")).unwrap_or(name);
            keys(Scope::Trace)
                .chain(keys(Scope::Event))
                .any(|key| same_name(key, name) || same_name(key, bare))
        };
        match layout.text.iter().find(|name| !is_known(name)) {
            Some(name) => Err(format!("there is no attribute `{name}`; check --text-columns")),
            None => Ok(()),
        }
    }

    fn attribute(
        &mut self,
        xml: &Xml,
        scope: Scope,
        case: &mut Case,
        into: &mut Collector,
    ) -> Result<(), Error> {
        let (mut key, mut value) = (None::<Cow<str>>, None);
        for attribute in xml.attributes() {
            match attribute? {
                ("key", text) => key = Some(text),
                ("value", text) => value = Some(text),
                _ => {}
            }
        }
        // Lists and containers have no value of their own.
        let (Some(key), Some(value)) = (key, value) else {
            return Ok(());
        };
        let (kind, key, value) = (xml.name(), composed(&key), &*composed(value.trim()));
        let role =
            self.role(scope, &key, kind == "date", into).map_err(|message| xml.error(message))?;
        let (place, is_text) = match role {
            Role::Variable { .. } if kind != "string" && is_unknown(value) || value.is_empty() => {
                return Ok(());
            }
            Role::Variable { place, is_text } => (place, is_text),
            Role::Id => {
                case.id = Some(value.into());
                return Ok(());
            }
            Role::Label => {
                let label = into.layout.read_label(value).map_err(|message| xml.error(message))?;
                if label.is_some_and(|label| case.label.replace(label) == Some(!label)) {
                    return Err(xml.error(
                        "this trace is labelled both positive and negative; a trace has one label",
                    ));
                }
                return Ok(());
            }
        };
        let cell = match kind {
            "int" | "float" if !is_text => value.parse().ok().map(Cell::Number),
            "date" => seconds_since_1970(value).map(Cell::Number),
            "boolean" => crate::revision::parse_flag(value).map(Cell::Flag),
            // How data frames write a missing value into a log.
            _ if value == "nan" => return Ok(()),
            _ => {
                case.texts.push_str(value);
                Some(Cell::Text(case.texts.len() - value.len()..case.texts.len()))
            }
        };
        let cell = cell.ok_or_else(|| {
            let (key, value) = (excerpt(&key), excerpt(value));
            xml.error(format!("`{key}` is `{value}`, which is no {kind}; correct it or remove it"))
        })?;
        match (scope, case.events.last_mut()) {
            (Scope::Event, Some((_, time))) => {
                if let ("time:timestamp", "date", &Cell::Number(seconds)) = (&*key, kind, &cell) {
                    *time = Some(seconds);
                }
                case.cells.push((place, cell));
            }
            _ => case.own.push((place, cell)),
        }
        Ok(())
    }

    /// What a key stands for. One that another scope has used first gets a prefix, as in `case:cost`.
    fn role(
        &mut self,
        scope: Scope,
        key: &str,
        is_time: bool,
        into: &mut Collector,
    ) -> Result<Role, String> {
        if let Some(&role) = self.roles[scope as usize].get(key) {
            return Ok(role);
        } else if self.roles[scope as usize].len() >= MAX_KEYS {
            return Err(format!(
                "more than {MAX_KEYS} different attributes, the most that are read"
            ));
        }
        let layout = into.layout;
        let bare = key.strip_prefix("case:").unwrap_or(key);
        let role = if scope == Scope::Trace
            && same_name(key, layout.id.as_deref().unwrap_or("concept:name"))
        {
            Role::Id
        } else if scope != Scope::Time
            && (layout.is_label(key)
                || layout.is_label(bare)
                || layout.label.is_none() && bare == CONTEST_LABEL)
        {
            Role::Label
        } else {
            let mut name = key.to_owned();
            let names_events = scope == Scope::Trace && key == "concept:name";
            if names_events || !self.names.insert(name.clone()) {
                name.insert_str(0, ["case:", "event:", "time:"][scope as usize]);
            }
            let place = if is_time {
                into.describe(&name, Measure::in_unit("s"));
                into.reserved_column(&name)
            } else {
                into.column(&name)
            };
            Role::Variable { place, is_text: layout.text.iter().any(|text| same_name(text, &name)) }
        };
        self.roles[scope as usize].insert(key.into(), role);
        Ok(role)
    }

    /// Adds the `number`th trace of a file. Logs do repeat names, and each `<trace>` is a trace all the same.
    fn add(&mut self, case: &Case, number: usize, into: &mut Collector) -> Result<(), String> {
        let mut id = case.id.clone().unwrap_or_else(|| format!("#{number}"));
        let mut trace = into.trace(&id);
        while !self.traces.insert(trace) {
            id = format!("{id} #{number}");
            trace = into.trace(&id);
        }
        into.label(trace, case.label)?;

        let times = case.events.iter().filter_map(|&(_, time)| time);
        let span = times.minmax_by(f64::total_cmp).into_option();
        let mut derived = Vec::new();
        for name in ["elapsed", "duration"].into_iter().filter(|_| span.is_some()) {
            if let Role::Variable { place, .. } = self.role(Scope::Time, name, true, into)? {
                derived.push(place);
            }
        }
        let ends = case.events.iter().skip(1).map(|&(start, _)| start).chain([case.cells.len()]);
        for (&(start, time), end) in case.events.iter().zip(ends) {
            let cells = case.own.iter().chain(&case.cells[start..end]).map(|(place, cell)| {
                let value = match cell {
                    Cell::Number(number) => Value::Number(*number),
                    Cell::Flag(flag) => Value::Flag(*flag),
                    Cell::Text(range) => Value::Text(&case.texts[range.clone()]),
                };
                (*place, value)
            });
            let since_first = |time: Option<f64>| {
                let seconds =
                    time.zip(span).map(|(time, (first, _))| ((time - first) * 1e3).round() / 1e3);
                seconds.map_or(Value::Unknown, Value::Number)
            };
            let times = [time, span.map(|(_, last)| last)].map(since_first);
            into.push(trace, 1 + end - start, cells.chain(derived.iter().copied().zip(times)))?;
        }
        Ok(())
    }
}

/// A time with no zone is taken as UTC.
fn seconds_since_1970(text: &str) -> Option<f64> {
    let zoned = text.parse::<DateTime<FixedOffset>>().map(|time| time.naive_utc());
    let time = zoned
        .or_else(|_| text.replace(' ', "T").parse::<NaiveDateTime>())
        .or_else(|_| text.parse::<NaiveDate>().map(|date| date.and_time(NaiveTime::MIN)));
    Some(time.ok()?.and_utc().timestamp_millis() as f64 / 1e3)
}
