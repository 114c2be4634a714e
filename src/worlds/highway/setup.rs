//! What a highway scene sets: the road, the traffic and the regulation.

use bevy_ecs::prelude::*;
use itertools::Itertools;
use serde::Deserialize;

use crate::param::{Param, Parameters, SettingError, Settings, read_data};

/// The most lanes a road may have.
pub const MAX_LANES: usize = 8;
const MAX_TYPES: usize = 32;

/// The paper's vehicles: SUMO's default passenger car and truck, with its HBEFA 3 curves for CO2.
const TYPES: &str = r#"[
    (name: "car", share: 1, length: 5, top_speed: 55.56, accel: 2.6, decel: 4.5, co2: (2.62472, 0.260667, -0.12975, 0.00785)),
    (name: "truck", share: 1, length: 7.1, top_speed: 36.11, accel: 1.3, decel: 4, co2: (7.38055, 1.965557, 0.486945, 0)),
]"#;

crate::choice! {
    /// What revises the norms after each round.
    pub enum Reviser {
        /// Enforces what raises the objective in rehearsal.
        Steer = "steer",
        /// Enforces the paper's revision.
        Ddnr = "ddnr",
        /// Enforces the most accurate norm.
        Exact = "exact",
        /// Leaves the norms as they are.
        None = "none",
    }
}

crate::parameters! {
    /// The norms, what they are for, and how they change.
    #[derive(Resource)]
    pub struct Regulation in "Regulation" {
        /// What revises the norms after each round. `steer` enforces what raises the objective in rehearsal, `ddnr` the
        /// paper's revision and `exact` the most accurate norm.
        reviser: Reviser = Reviser::Steer, Param::choice(Reviser::NAMES).live();
        /// The norms to enforce, with `;` between them, over `km` (the section), `type`, `speed` (km/h) and `dist` (m).
        /// `random` draws a speed limit as the paper does.
        norms: String = String::new(), Param::text().labelled("norms to start from").live();
        /// Norms that stay in force as they are, whatever the reviser finds.
        pinned: String = String::new(), Param::text().live().advanced();
        /// Norms that stay out of force, whatever the reviser finds.
        off: String = String::new(), Param::text().labelled("switched off").live().advanced();
        /// What makes a trace positive: conditions on `duration` (s), `type`, and the max, min, mean, sum, first or last
        /// of `co2` (g/s), `speed` (km/h) or `dist` (m). The last section is not measured.
        objective: String = "max(co2) <= 100 & duration <= 45".into(), Param::text().live();
        /// The chance that a driver obeys a norm, drawn once for each driver and norm.
        compliance: f64 = 0.75, Param::number(0.0, 1.0).live();
        /// How many traces a round collects.
        vehicles: usize = 1500, Param::whole(1, 1_000_000).unit("a round").live();
        /// How many rounds are run. The norms are revised between them.
        rounds: u32 = 4, Param::whole(1, 1000);
        /// How many traces a full rehearsal collects.
        rehearsal_vehicles: usize = 1500, Param::whole(100, 100_000).only_with("reviser", "steer").live().advanced();
    }
}

crate::parameters! {
    /// Who drives, and how.
    #[derive(Resource)]
    pub struct Traffic in "Traffic" {
        /// Vehicles that try to enter. One that finds no room for two seconds is dropped.
        demand: f64 = 2.0, Param::number(0.05, 8.0).unit("a second").live();
        /// The speed at which vehicles enter.
        entry_speed: f64 = 9.0, Param::number(0.0, 50.0).unit("m/s").advanced();
        /// Krauss's sigma: the most that a driver dawdles, as a share of the vehicle's acceleration.
        dawdling: f64 = 0.5, Param::number(0.0, 1.0).live().advanced();
        /// The kinds of vehicle: `name`, `share` of arrivals (a weight), `length` (m), `top_speed` (m/s), `accel` and
        /// `decel` (m/s²), and `co2`, the coefficients of 1, v·a, v and v² in g/s.
        types: String = TYPES.into(), Param::data().advanced();
    }
}

crate::parameters! {
    /// A straight road of equal sections.
    #[derive(Resource)]
    pub struct Road in "Road" {
        /// From entry to exit.
        length: f64 = 1000.0, Param::number(100.0, 100_000.0).unit("m");
        /// A trace has one state for each section. Norms call them `km`, as the paper does, whatever their length.
        sections: usize = 10, Param::whole(2, 100);
        /// Side by side, all one way.
        lanes: usize = 3, Param::whole(1, MAX_LANES as u64);
    }
}

impl Road {
    /// In metres.
    pub fn section_length(&self) -> f64 {
        self.length / self.sections as f64
    }
}

/// A kind of vehicle.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleType {
    /// What norms call it.
    pub name: String,
    /// Its weight among arrivals.
    pub share: f64,
    /// In metres.
    pub length: f64,
    /// In m/s.
    pub top_speed: f64,
    /// In m/s².
    pub accel: f64,
    /// In m/s².
    pub decel: f64,
    /// The coefficients of 1, v·a, v and v², in g/s.
    pub co2: (f64, f64, f64, f64),
}

impl VehicleType {
    /// Grams of CO2 a second. A coasting engine burns nothing.
    pub fn emission(&self, speed: f64, acceleration: f64) -> f64 {
        let (idle, work, drag, air) = self.co2;
        if acceleration < 0.0 {
            0.0
        } else {
            idle + speed * (work * acceleration + drag + air * speed)
        }
    }
}

/// The kinds of vehicle in a scene.
#[derive(Resource, Clone, Debug)]
pub struct Fleet(pub Vec<VehicleType>);

impl Fleet {
    pub(super) fn read(settings: &Settings) -> Result<Self, SettingError> {
        let (traffic, road) = (Traffic::read(settings), Road::read(settings));
        let types: Vec<VehicleType> = read_data("types", &traffic.types)?;
        let refuse = |problem: String| Err(SettingError::new("types", problem));
        if types.len() > MAX_TYPES || !types.iter().any(|it| it.share > 0.0) {
            return refuse(format!(
                "needs from 1 to {MAX_TYPES} kinds of vehicle, and a share above 0"
            ));
        }
        if let Some(name) = types.iter().map(|it| it.name.to_lowercase()).duplicates().next() {
            return refuse(format!("has two kinds named `{name}`"));
        }
        for VehicleType { name, share, length, top_speed, accel, decel, co2 } in &types {
            let ranges = [
                ("share", share, 0.0..=1e6),
                ("length", length, 1.0..=60.0),
                ("top_speed", top_speed, 2.0..=100.0),
                ("accel", accel, 0.1..=10.0),
                ("decel", decel, 0.5..=10.0),
                ("co2", &(co2.0.abs() + co2.1.abs() + co2.2.abs() + co2.3.abs()), 0.0..=1e6),
            ];
            if let Some((field, value, range)) =
                ranges.iter().find(|(_, value, range)| !range.contains(*value))
            {
                let (low, high) = (range.start(), range.end());
                return refuse(format!(
                    "gives `{name}` a {field} of {value}: it takes {low} to {high}"
                ));
            }
            if !name.starts_with(char::is_alphabetic) || crate::revision::parse_flag(name).is_some()
            {
                return refuse(format!("cannot name a kind `{name}`: use a word such as `bus`"));
            }
            if *top_speed > road.section_length() {
                let problem = format!(
                    "makes sections that a {name} can skip in a second: each needs {top_speed} m"
                );
                return Err(SettingError::new("sections", problem));
            }
        }
        Ok(Self(types))
    }

    /// The kind that lies a share `at` of the way through all arrivals.
    pub(super) fn pick(&self, at: f64) -> usize {
        let mut left = at * self.0.iter().map(|it| it.share).sum::<f64>();
        let reached = |it: &VehicleType| {
            left -= it.share;
            left < 0.0
        };
        self.0.iter().position(reached).unwrap_or(0)
    }
}
