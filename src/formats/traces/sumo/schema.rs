//! What SUMO's attributes mean: their roles, units and sentinels.

use rustc_hash::FxHashMap;

use super::super::Layout;
use super::super::dataset::Extreme;
use crate::formats::table::same_name;

/// The most different attributes in one kind of output.
const MAX_ATTRIBUTES: usize = 200;
/// Litres became milligrams in SUMO 1.14, and the files do not say which they hold.
const FUEL_RATE: &str = "mg/s (ml/s before SUMO 1.14)";
const FUEL: &str = "mg (ml before SUMO 1.14)";

/// Attributes that hold numbers, by unit.
const OF_STEPS: [(&str, &[&str]); 8] = [
    ("m/s", &["speed", "leaderSpeed"]),
    ("m/s2", &["acceleration"]),
    ("m", &["gap", "odometer", "distance"]),
    ("s", &["waiting"]),
    ("mg/s", &["CO2", "CO", "HC", "NOx", "PMx"]),
    (FUEL_RATE, &["fuel"]),
    ("Wh/s", &["electricity"]),
    ("dB", &["noise"]),
];
const OF_TRIPS: [(&str, &[&str]); 6] = [
    ("s", &["depart", "departDelay", "arrival", "duration", "waitingTime", "stopTime", "timeLoss"]),
    ("m", &["departPos", "arrivalPos", "routeLength"]),
    ("m/s", &["departSpeed", "arrivalSpeed"]),
    ("mg", &["CO2_abs", "CO_abs", "HC_abs", "NOx_abs", "PMx_abs"]),
    (FUEL, &["fuel_abs"]),
    ("Wh", &["electricity_abs"]),
];
/// Where -1 stands for "none".
const SENTINELS: [&str; 8] = [
    "gap",
    "leaderSpeed",
    "depart",
    "departPos",
    "departSpeed",
    "arrival",
    "arrivalPos",
    "arrivalSpeed",
];
/// Coordinates have no one value in a section, and the rest are names, even when they look like numbers.
const UNUSED: [&str; 13] = [
    "x",
    "y",
    "z",
    "angle",
    "posLat",
    "leaderID",
    "route",
    "eclass",
    "devices",
    "departLane",
    "arrivalLane",
    "section",
    "",
];

/// Whether values belong to a time step or to a whole trip.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Step,
    Trip,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Time,
    Id,
    Type,
    /// With the variable that holds the lane's index.
    Lane(usize),
    Edge,
    Position,
    Vaporized,
    Label,
    Number(usize),
    Unused,
}

pub struct Variable {
    pub name: String,
    /// `None` for an attribute that is not known here, which may as well hold text.
    pub unit: Option<&'static str>,
    /// Which of a section's values stands for it.
    pub extreme: Extreme,
    pub has_sentinel: bool,
    /// Whether the objective takes an aggregate of it, which must be over steps and not over sections.
    pub is_summarised: bool,
    /// Whether a file has had a number for it.
    pub is_present: bool,
}

/// The attributes met so far in one [`Scope`].
pub struct Schema<'a> {
    scope: Scope,
    pub layout: &'a Layout,
    roles: FxHashMap<Box<str>, Role>,
    pub variables: Vec<Variable>,
}

/// Every schema starts with these variables, so that their places are known.
pub const SPEED: usize = 0;
pub const DEPART: usize = 0;
pub const ARRIVAL: usize = 1;
pub const DURATION: usize = 2;

impl<'a> Schema<'a> {
    pub fn new(scope: Scope, layout: &'a Layout) -> Self {
        let mut schema = Self { scope, layout, roles: FxHashMap::default(), variables: Vec::new() };
        let first: &[&str] = match scope {
            Scope::Step => &["speed", "gap"],
            Scope::Trip => &["depart", "arrival", "duration"],
        };
        for name in first {
            schema.variable(name);
        }
        schema
    }

    #[inline]
    pub fn role(&mut self, attribute: &str) -> Result<Role, String> {
        match self.roles.get(attribute) {
            Some(&role) => Ok(role),
            None => self.learn(attribute),
        }
    }

    #[cold]
    fn learn(&mut self, attribute: &str) -> Result<Role, String> {
        if self.roles.len() >= MAX_ATTRIBUTES {
            return Err(format!(
                "more than {MAX_ATTRIBUTES} different attributes, the most that are read"
            ));
        }
        let is = |name: &str| same_name(attribute, name);
        let role = match () {
            () if self.layout.is_label(attribute) => Role::Label,
            () if is("time") => Role::Time,
            () if is("id") => Role::Id,
            () if is("type") || is("vType") => Role::Type,
            () if is("lane") => Role::Lane(self.variable("lane")),
            () if is("edge") => Role::Edge,
            () if is("pos") => Role::Position,
            () if is("vaporized") => Role::Vaporized,
            () if is("leaderGap") => Role::Number(self.variable("gap")),
            () if UNUSED.into_iter().any(is) => Role::Unused,
            () => Role::Number(self.variable(attribute)),
        };
        self.roles.insert(attribute.into(), role);
        Ok(role)
    }

    fn variable(&mut self, attribute: &str) -> usize {
        if let Some(place) = self.variables.iter().position(|it| same_name(&it.name, attribute)) {
            return place;
        }
        let known: &[_] = if self.scope == Scope::Step { &OF_STEPS } else { &OF_TRIPS };
        let mut known = known
            .iter()
            .flat_map(|&(unit, names)| names.iter().map(move |&name| (name, Some(unit))));
        let (name, unit) =
            known.find(|(name, _)| same_name(name, attribute)).unwrap_or((attribute, None));
        let mut criteria = self.layout.objective.iter().flat_map(|objective| objective.0.atoms());
        self.variables.push(Variable {
            name: name.into(),
            unit,
            extreme: if name == "gap" { Extreme::Lowest } else { Extreme::Highest },
            has_sentinel: SENTINELS.contains(&name),
            is_summarised: criteria
                .any(|it| it.aggregate.is_some() && it.atom.variable.eq_ignore_ascii_case(name)),
            is_present: false,
        });
        self.variables.len() - 1
    }
}
