//! One output file, XML or CSV, as a stream of records.

use std::path::Path;

use itertools::Itertools;

use super::super::cells::{Numbers, is_unknown};
use super::super::strays::refuse_total;
use super::schema::{Role, Schema};
use crate::formats::Error;
use crate::formats::table::{Table, same_name};
use crate::formats::xml::Xml;
use crate::words::excerpt;

/// One of these is in the header of SUMO's CSV, whether or not it names the elements.
pub const HEADER_WORDS: [&str; 4] = ["timestep_time", "tripinfo_id", "pos", "routeLength"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Fcd,
    Emission,
    Tripinfo,
}

impl Kind {
    pub fn of_root(name: &str) -> Option<Self> {
        match name {
            "fcd-export" => Some(Self::Fcd),
            "emission-export" => Some(Self::Emission),
            "tripinfos" => Some(Self::Tripinfo),
            _ => None,
        }
    }

    pub fn of_table(table: &Table) -> Option<Self> {
        let all = |names: &[&str]| names.iter().all(|name| table.find(name).is_some());
        let has =
            |name: &str| table.header().iter().any(|column| same_name(attribute(column), name));
        if all(&["tripinfo_id"]) || all(&["id", "depart", "arrival", "routeLength"]) {
            Some(Self::Tripinfo)
        } else if all(&["timestep_time", "vehicle_id"])
            || all(&["time", "id", "speed", "pos", "lane"])
        {
            // FCD can be asked for emissions too, but only FCD has the slope or a leader.
            let is_fcd = !has("CO2") || has("slope") || has("leaderGap");
            Some(if is_fcd { Self::Fcd } else { Self::Emission })
        } else {
            None
        }
    }

    pub fn name(self) -> &'static str {
        ["FCD", "emission", "tripinfo"][self as usize]
    }
}

/// Whether a column is the vehicle's id, as SUMO names it. Naming that does not make its output a plain table.
pub fn is_id(column: &str) -> bool {
    ["vehicle_id", "tripinfo_id"].iter().any(|name| same_name(name, column))
}

/// The attribute in a column such as `vehicle_speed`; none if it is not about vehicles.
fn attribute(column: &str) -> &str {
    let among =
        |element: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(element));
    match column.split_once(['_', ' ', '-']) {
        Some((element, rest))
            if among(element, &["timestep", "vehicle", "tripinfo", "emissions"]) =>
        {
            rest
        }
        Some((element, _))
            if among(element, &["person", "personinfo", "container", "containerinfo"]) =>
        {
            ""
        }
        _ => column,
    }
}

/// One vehicle in one time step, or one trip.
#[derive(Default)]
pub struct Record {
    pub line: u64,
    pub time: Option<f64>,
    pub id: String,
    pub vehicle_type: String,
    /// Empty if it is not given. Those inside junctions start with `:`.
    pub edge: String,
    pub position: Option<f64>,
    pub vaporized: bool,
    pub label: Option<bool>,
    /// Each with its place in the [`Schema`].
    pub numbers: Vec<(usize, f64)>,
    marks: Numbers,
}

impl Record {
    pub fn number(&self, variable: usize) -> Option<f64> {
        self.numbers.iter().find(|(place, _)| *place == variable).map(|&(_, number)| number)
    }

    fn reset(&mut self, line: u64) {
        (self.line, self.position, self.vaporized, self.label) = (line, None, false, None);
        self.id.clear();
        self.vehicle_type.clear();
        self.edge.clear();
        self.numbers.clear();
    }

    #[inline]
    fn set(&mut self, role: Role, text: &str, schema: &mut Schema) -> Result<(), String> {
        match role {
            _ if text.is_empty() => {}
            Role::Unused => {}
            Role::Id => self.id.push_str(text),
            // A type that was changed for one vehicle is named `type@vehicle`.
            Role::Type => self.vehicle_type.push_str(text.split('@').next().unwrap_or(text)),
            Role::Label => self.label = schema.layout.read_label(text)?,
            Role::Time => self.time = self.required(text, "time")?,
            Role::Position => self.position = self.required(text, "pos")?,
            Role::Number(place) => {
                let variable = &mut schema.variables[place];
                let number = match variable.unit {
                    Some(_) => self.required(text, &variable.name)?,
                    None => self.marks.read(text, self.line),
                };
                variable.is_present |= number.is_some();
                let known = number.filter(|&number| !(variable.has_sentinel && number == -1.0));
                self.numbers.extend(known.map(|number| (place, number)));
            }
            _ if is_unknown(text) => {}
            Role::Vaporized => self.vaporized = true,
            Role::Edge => text.clone_into(&mut self.edge),
            Role::Lane(place) => {
                let split = text
                    .rsplit_once('_')
                    .and_then(|(edge, index)| Some((edge, index.parse::<u16>().ok()?)));
                let (edge, index) = split.ok_or_else(|| {
                    format!("`{}` is not a lane's id, such as `E1_0`. If this is not SUMO's output, name the column of ids with --id-column", excerpt(text))
                })?;
                edge.clone_into(&mut self.edge);
                if !edge.starts_with(':') {
                    schema.variables[place].is_present = true;
                    self.numbers.push((place, index.into()));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn required(&mut self, text: &str, name: &str) -> Result<Option<f64>, String> {
        match self.marks.read(text, self.line).or_else(|| clock_seconds(text)) {
            None if !is_unknown(text) => {
                Err(format!("`{name}` is `{}`, which is not a number; correct it", excerpt(text)))
            }
            number => Ok(number),
        }
    }

    fn set_all(&mut self, xml: &Xml, schema: &mut Schema) -> Result<(), Error> {
        // The devices inside a trip have ids and types of their own.
        let is_device = xml.depth() > 1 && self.time.is_none();
        for attribute in xml.attributes() {
            let (name, text) = attribute?;
            let role = schema.role(name).map_err(|message| xml.error(message))?;
            if !is_device || matches!(role, Role::Number(_)) {
                self.set(role, text.trim_ascii(), schema).map_err(|message| xml.error(message))?;
            }
        }
        Ok(())
    }
}

/// A time as `--human-readable-time` writes it: `[days:]hours:minutes:seconds`.
fn clock_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let parts: Vec<f64> = text.rsplit(':').map(str::parse).try_collect().ok()?;
    let seconds: f64 =
        parts.iter().zip([1.0, 60.0, 3600.0, 86_400.0]).map(|(part, unit)| part * unit).sum();
    (matches!(parts.len(), 3 | 4) && seconds.is_finite()).then_some(sign * seconds)
}

/// The time steps of a file, those without vehicles included.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub latest: Option<f64>,
    shortest_step: Option<f64>,
}

impl Clock {
    /// The time between two records of a vehicle.
    pub fn period(&self) -> f64 {
        self.shortest_step.unwrap_or(1.0)
    }

    fn tick(&mut self, time: f64) {
        if let Some(step) = self.latest.map(|latest| time - latest).filter(|&step| step > 0.0) {
            self.shortest_step =
                Some(self.shortest_step.map_or(step, |shortest| shortest.min(step)));
        }
        self.latest = Some(self.latest.map_or(time, |latest| latest.max(time)));
    }
}

enum Rows {
    Xml(Xml),
    /// With each column's role, once it is known.
    Table(Table, Vec<Role>),
}

pub struct Output {
    pub kind: Kind,
    rows: Rows,
    pub record: Record,
    pub clock: Clock,
}

impl Output {
    pub fn from_xml(xml: Xml, kind: Kind) -> Self {
        Self::new(Rows::Xml(xml), kind)
    }

    pub fn from_table(table: Table, kind: Kind) -> Self {
        Self::new(Rows::Table(table, Vec::new()), kind)
    }

    fn new(rows: Rows, kind: Kind) -> Self {
        Self { kind, rows, record: Record::default(), clock: Clock::default() }
    }

    pub fn path(&self) -> &Path {
        match &self.rows {
            Rows::Xml(xml) => xml.path(),
            Rows::Table(table, _) => table.path(),
        }
    }

    /// An error that names the file and the record's line.
    pub fn error(&self, message: impl ToString) -> Error {
        Error::at_line(self.path(), self.record.line, message)
    }

    /// Reads the next vehicle into [`record`](Self::record), if there is one.
    pub fn advance(&mut self, schema: &mut Schema) -> Result<bool, Error> {
        while self.read_record(schema)? {
            let Record { time, id, numbers, .. } = &self.record;
            if let Some(time) = *time {
                self.clock.tick(time);
            } else if self.kind != Kind::Tripinfo {
                return Err(self.error("this has no time; every step needs one"));
            }
            if !id.is_empty() {
                return Ok(true);
            } else if !numbers.is_empty() && self.kind != Kind::Tripinfo {
                return Err(self.error("this vehicle has no id; every one needs one"));
            }
        }
        let marks = &self.record.marks;
        marks.check(self.path(), marks, None).map(|()| false)
    }

    /// Reads a vehicle, or a time step alone.
    fn read_record(&mut self, schema: &mut Schema) -> Result<bool, Error> {
        let record = &mut self.record;
        match &mut self.rows {
            Rows::Table(table, roles) => {
                if roles.is_empty() {
                    let each = table.header().iter().map(|column| schema.role(attribute(column)));
                    *roles = each.try_collect().map_err(|message| table.error(message))?;
                }
                let Some(row) = table.next_row()? else {
                    return Ok(false);
                };
                record.reset(row.line());
                record.time = None;
                for (column, &role) in roles.iter().enumerate() {
                    record
                        .set(role, row.get(column), schema)
                        .map_err(|message| row.error(message))?;
                }
                refuse_total(&record.id).map(|()| true).map_err(|message| row.error(message))
            }
            Rows::Xml(xml) => {
                while xml.advance()? {
                    match (self.kind, xml.depth(), xml.name()) {
                        (Kind::Tripinfo, 1, "tripinfo")
                        | (Kind::Fcd | Kind::Emission, 1, "timestep") => record.time = None,
                        (Kind::Fcd | Kind::Emission, 2, "vehicle") => {}
                        _ => continue,
                    }
                    record.reset(xml.line());
                    record.set_all(xml, schema)?;
                    while self.kind == Kind::Tripinfo && xml.advance()? {
                        if xml.depth() == 1 {
                            xml.hold();
                            break;
                        }
                        record.set_all(xml, schema)?;
                    }
                    return Ok(true);
                }
                Ok(false)
            }
        }
    }
}
