//! The norms in force: how they are read on the road, and what an obedient driver does about them.

use bevy_ecs::prelude::*;
use itertools::Itertools;
use rand::RngExt;

use super::trips::{Logbook, State};
use super::{Driver, Fleet, Regulation, Vehicle};
use crate::revision::{Atom, Formula, Literal, Monitor, Norm, Op, Part, Variables};
use crate::sim::Stream;

/// The most norms that can be in force together.
pub const MAX_NORMS: usize = 8;
/// No driver obeys a speed limit so low, in km/h, that the journey would never end.
const CRAWL: f64 = 5.0;
/// Nor one that asks for a gap longer than can be seen, in metres.
const SIGHT: f64 = super::trips::FAR as f64;

crate::choice! {
    /// What a state of a trace records, and so what norms may speak of.
    pub enum Variable {
        /// The section, from 1.
        Km = "km",
        /// The kind of vehicle.
        Type = "type",
        /// The highest speed in the section, in km/h, rounded down.
        Speed = "speed",
        /// The smallest gap in the section, in metres, rounded up.
        Dist = "dist",
    }
}

/// An atom bound to the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    variable: Variable,
    op: Op,
    value: f64,
}

impl Test {
    pub(super) fn bind(atom: &Atom, fleet: &Fleet) -> Result<Self, String> {
        let name = &atom.variable;
        let variable = name
            .parse()
            .map_err(|expected| format!("there is no variable `{name}`: {expected}"))?;
        let value = match (variable, &atom.value) {
            (Variable::Type, value) => {
                let named = |kind: &super::VehicleType| matches!(value, Literal::Text(it) if it.to_lowercase() == kind.name.to_lowercase());
                let kinds = || fleet.0.iter().map(|kind| &kind.name).join(", ");
                fleet
                    .0
                    .iter()
                    .position(named)
                    .ok_or_else(|| format!("`{atom}` names none of the types: {}", kinds()))?
                    as f64
            }
            (_, Literal::Number(number)) => *number,
            _ => return Err(format!("`{atom}` must compare `{name}` with a number")),
        };
        Ok(Self {
            variable,
            op: atom.op,
            value,
        })
    }

    /// Whether it holds of a vehicle of this `kind` in this `section`, counted from 0.
    #[inline]
    pub(super) fn holds(&self, kind: usize, section: usize, state: State) -> bool {
        let values = [
            section as f64 + 1.0,
            kind as f64,
            state.speed.into(),
            state.dist.into(),
        ];
        self.op.holds(values[self.variable as usize], self.value)
    }

    fn is_about_driving(&self) -> bool {
        matches!(self.variable, Variable::Speed | Variable::Dist)
    }
}

/// The norms in force.
#[derive(Resource, Clone, Debug)]
pub struct Law {
    norms: Vec<Norm>,
    bound: Vec<Norm<Test>>,
    /// Whether detachment depends on driving, so that drivers have to think again in every step.
    reactive: bool,
    /// Goes up whenever drivers have to be told.
    edition: u32,
}

impl Law {
    pub(super) fn new(norms: Vec<Norm>, fleet: &Fleet) -> Result<Self, String> {
        if norms.len() > MAX_NORMS {
            return Err(format!("at most {MAX_NORMS} norms can be in force"));
        }
        let bound: Vec<_> = norms
            .iter()
            .map(|norm| norm.try_map(|atom| Test::bind(atom, fleet)))
            .try_collect()?;
        let window = |norm: &Norm<Test>| {
            norm.condition
                .atoms()
                .chain(norm.deadline.atoms())
                .any(Test::is_about_driving)
        };
        Ok(Self {
            reactive: bound.iter().any(window),
            norms,
            bound,
            edition: 1,
        })
    }

    /// Puts `next` in force. Every vehicle starts afresh under it.
    pub(super) fn replace(&mut self, next: Self) {
        *self = Self {
            edition: self.edition.wrapping_add(1),
            ..next
        };
    }

    /// The norms, as written.
    pub fn norms(&self) -> &[Norm] {
        &self.norms
    }

    /// Whether a norm can be detached for a `kind` of vehicle in each of the road's `sections`, at some speed and gap.
    pub fn reach(&self, norm: usize, kind: usize, sections: usize) -> Vec<bool> {
        let norm = &self.bound[norm];
        let mut detached = false;
        let within = |section| {
            let holds = |part: Part, unsure: bool| {
                norm[part].holds(|test| {
                    if test.is_about_driving() {
                        unsure
                    } else {
                        test.holds(kind, section, State::EMPTY)
                    }
                })
            };
            detached = (detached || holds(Part::Condition, true)) && !holds(Part::Deadline, false);
            detached && holds(Part::Prohibition, true)
        };
        (0..sections).map(within).collect()
    }

    /// Feeds one state of a vehicle to its monitors.
    pub(super) fn monitor(
        &self,
        monitors: &mut [Monitor],
        kind: usize,
        section: usize,
        state: State,
    ) {
        for (monitor, norm) in monitors.iter_mut().zip(&self.bound) {
            monitor.step(norm, |test| test.holds(kind, section, state));
        }
    }

    /// Where a vehicle stands with each norm, counting what it has done so far in its present section.
    pub fn standing(
        &self,
        vehicle: &Vehicle,
        conduct: &Conduct,
        logbook: &Logbook,
    ) -> Vec<Monitor> {
        let mut monitors = if conduct.edition == self.edition {
            conduct.monitors
        } else {
            Default::default()
        };
        self.monitor(
            &mut monitors,
            vehicle.kind,
            logbook.section(),
            logbook.present(),
        );
        monitors[..self.norms.len()].to_vec()
    }
}

/// The directions in which drivers can obey a norm: what revisers may use where there is no norm to start from.
pub(super) fn obeyable() -> Variables {
    let names = |names: &[&str]| Some(names.iter().map(|&name| name.to_owned()).collect());
    Variables {
        when: names(&["km>=", "type"]),
        prohibit: names(&["speed>=", "dist<="]),
        until: names(&["km>="]),
        ..Variables::default()
    }
}

/// A vehicle's record under the law, and the limits that its driver has chosen to keep to.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Conduct {
    /// One for each norm, fed with each section as it is completed.
    pub(super) monitors: [Monitor; MAX_NORMS],
    /// In m/s.
    pub top_speed: f64,
    /// In metres.
    pub least_gap: f64,
    edition: u32,
    /// The section for which the limits were chosen.
    section: usize,
}

impl Default for Conduct {
    fn default() -> Self {
        Self {
            monitors: Default::default(),
            top_speed: f64::INFINITY,
            least_gap: 0.0,
            edition: 0,
            section: 0,
        }
    }
}

impl Conduct {
    /// Keeps every disjunct of `prohibition` false, by slowing down if that does it, and else by hanging back.
    fn avoid(&mut self, prohibition: &Formula<Test>, kind: usize, section: usize) {
        for tests in &prohibition.disjuncts {
            if !tests
                .iter()
                .all(|test| test.is_about_driving() || test.holds(kind, section, State::EMPTY))
            {
                continue;
            }
            // States are whole numbers, so `speed>89.5` and `speed>=90` say the same.
            let first_whole = |test: &Test| match test.op {
                Op::Above | Op::AtMost => test.value.floor() + 1.0,
                _ => test.value.ceil(),
            };
            let bounds = |variable, op| {
                tests
                    .iter()
                    .filter(move |it| (it.variable, it.op.direction()) == (variable, op))
            };
            if let Some(limit) = bounds(Variable::Speed, Op::AtLeast)
                .map(first_whole)
                .reduce(f64::max)
            {
                self.top_speed = self.top_speed.min((limit.max(CRAWL) - 0.01) / 3.6);
            } else if let Some(gap) = bounds(Variable::Dist, Op::AtMost)
                .map(first_whole)
                .reduce(f64::min)
            {
                self.least_gap = self.least_gap.max(gap.min(SIGHT));
            }
        }
    }
}

/// Obedient drivers keep to each norm that is detached in their section or will be in the next.
pub fn heed_norms(
    (law, regulation, road): (Res<Law>, Res<Regulation>, Res<super::Road>),
    mut vehicles: Query<(&Vehicle, &Driver, &Logbook, &mut Conduct)>,
) {
    for (vehicle, driver, logbook, mut conduct) in &mut vehicles {
        let (section, told) = (logbook.section(), conduct.edition == law.edition);
        if told && conduct.section == section && !law.reactive {
            continue;
        }
        let monitors = if told {
            conduct.monitors
        } else {
            Default::default()
        };
        *conduct = Conduct {
            monitors,
            edition: law.edition,
            section,
            ..Conduct::default()
        };
        for (place, norm) in law
            .bound
            .iter()
            .enumerate()
            .filter(|&(place, _)| driver.obeys(place, regulation.compliance))
        {
            let mut foreseen = monitors[place];
            for section in section..road.sections.min(section + 2) {
                foreseen.step(norm, |test| {
                    test.holds(vehicle.kind, section, logbook.present())
                });
                if foreseen.detached {
                    conduct.avoid(&norm.prohibition, vehicle.kind, section);
                }
            }
        }
    }
}

/// A member of the paper's SpeedNorms: for everyone or one type, between two of ten sections, 10 to 40 m/s.
pub fn random_speed_norm(stream: &mut Stream) -> Norm {
    let kmh = (3.6 * f64::from(stream.random_range(10..=40))).round();
    random_norm(&format!("speed>={kmh}"), stream)
}

/// A member of the paper's DistanceNorms: likewise, with a gap of 0 to 15 m.
pub fn random_distance_norm(stream: &mut Stream) -> Norm {
    random_norm(&format!("dist<={}", stream.random_range(0..=15)), stream)
}

fn random_norm(prohibition: &str, stream: &mut Stream) -> Norm {
    let who = ["", " & type=car", " & type=truck"][stream.random_range(0..3_u32) as usize];
    let from = stream.random_range(1..=9);
    let until = stream.random_range(from + 1..=10);
    format!("(km>={from}{who}, {prohibition}, km>={until})")
        .parse()
        .expect("it is well formed")
}
