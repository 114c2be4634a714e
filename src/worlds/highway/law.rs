//! The norms in force: how they are read on the road, and what an obedient driver does about them.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::trips::{Logbook, State, Trip};
use super::{Driver, Fleet, Regulation, Road, Statutes, Vehicle};
use crate::revision::{Atom, Confusion, Formula, Literal, Monitor, Norm, Op, Part, Variables};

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
        Ok(Self { variable, op: atom.op, value })
    }

    /// Whether it holds of a vehicle of this `kind` in this `section`, counted from 0.
    #[inline]
    pub(super) fn holds(&self, kind: usize, section: usize, state: State) -> bool {
        let values = [section as f64 + 1.0, kind as f64, state.speed.into(), state.dist.into()];
        self.op.holds(values[self.variable as usize], self.value)
    }

    fn is_about_driving(&self) -> bool {
        matches!(self.variable, Variable::Speed | Variable::Dist)
    }
}

/// The norms in force.
#[derive(Resource, Clone, Debug)]
pub struct Law {
    statutes: Statutes,
    norms: Vec<Norm>,
    bound: Vec<Norm<Test>>,
    /// Whether detachment depends on driving, so that drivers have to think again in every step.
    reactive: bool,
    /// Goes up whenever drivers have to be told.
    edition: u32,
}

impl Law {
    /// `norm` alone, for finding out what it would do. Fails if it does not fit the road.
    pub(crate) fn of(norm: &Norm, fleet: &Fleet) -> Result<Self, String> {
        Self::new(Statutes::new(vec![norm.clone()], Vec::new(), Vec::new()), fleet)
    }

    pub(super) fn new(statutes: Statutes, fleet: &Fleet) -> Result<Self, String> {
        let norms = statutes.in_force();
        let bound: Vec<_> =
            norms.iter().map(|norm| norm.try_map(|atom| Test::bind(atom, fleet))).try_collect()?;
        let window = |norm: &Norm<Test>| {
            norm.condition.atoms().chain(norm.deadline.atoms()).any(Test::is_about_driving)
        };
        Ok(Self { reactive: bound.iter().any(window), statutes, norms, bound, edition: 1 })
    }

    /// Puts `next` in force. Every vehicle starts afresh under it.
    pub(super) fn replace(&mut self, next: Self) {
        *self = Self { edition: self.edition.wrapping_add(1), ..next };
    }

    /// The norms, as written.
    pub fn norms(&self) -> &[Norm] {
        &self.norms
    }

    /// Those and the norms that are switched off.
    pub(crate) fn statutes(&self) -> &Statutes {
        &self.statutes
    }

    /// How these norms classify `trips`, whatever norms those were made under.
    pub(crate) fn judge(&self, trips: &[Trip]) -> Confusion {
        let mut confusion = Confusion::default();
        for trip in trips {
            let mut conduct = Conduct::default();
            for (section, &state) in trip.states.iter().enumerate() {
                self.monitor(&mut conduct, trip.vehicle.kind, section, state);
            }
            confusion.add(trip.positive, conduct.has_violated());
        }
        confusion
    }

    /// Whether a norm can be detached for a `kind` of vehicle in each of the road's `sections`, at some speed and gap.
    pub(crate) fn reach(&self, norm: usize, kind: usize, sections: usize) -> Vec<bool> {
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
    pub(super) fn monitor(&self, conduct: &mut Conduct, kind: usize, section: usize, state: State) {
        for (monitor, norm) in conduct.monitors.iter_mut().zip(&self.bound) {
            monitor.step(norm, |test| test.holds(kind, section, state));
            monitor.violated &= section >= conduct.liable_from;
        }
    }

    /// Where a vehicle stands with each norm, counting what it has done so far in its present section.
    pub(crate) fn standing(
        &self,
        vehicle: &Vehicle,
        conduct: &Conduct,
        logbook: &Logbook,
    ) -> [Monitor; MAX_NORMS] {
        let mut conduct = self.tell(conduct, logbook);
        self.monitor(&mut conduct, vehicle.kind, logbook.section(), logbook.present());
        conduct.monitors
    }

    /// The limits of a driver who keeps to each norm that it `obeys`, if that is detached in its section or will be in
    /// the next.
    pub(super) fn heed(
        &self,
        conduct: &Conduct,
        kind: usize,
        logbook: &Logbook,
        road: &Road,
        obeys: impl Fn(usize) -> bool,
    ) -> Conduct {
        let section = logbook.section();
        let mut conduct = Conduct {
            top_speed: f64::INFINITY,
            least_gap: 0.0,
            section,
            ..self.tell(conduct, logbook)
        };
        for (place, norm) in self.bound.iter().enumerate().filter(|it| obeys(it.0)) {
            let mut foreseen = conduct.monitors[place];
            for section in section..road.sections.min(section + 2) {
                foreseen.step(norm, |test| test.holds(kind, section, logbook.present()));
                if foreseen.detached {
                    conduct.avoid(&norm.prohibition, kind, section);
                }
            }
        }
        conduct
    }

    /// `conduct`, begun afresh if it dates from an earlier law.
    fn tell(&self, conduct: &Conduct, logbook: &Logbook) -> Conduct {
        if conduct.edition == self.edition {
            return *conduct;
        }
        let is_surprised = conduct.edition != 0;
        Conduct {
            edition: self.edition,
            liable_from: if is_surprised { logbook.section() + 2 } else { 0 },
            ..Conduct::default()
        }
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
    monitors: [Monitor; MAX_NORMS],
    /// In m/s.
    pub top_speed: f64,
    /// In metres.
    pub least_gap: f64,
    edition: u32,
    /// The section for which the limits were chosen.
    section: usize,
    /// A vehicle that a new law finds on the road is given the rest of its section and the next to slow down in. Its
    /// trace counts for no round.
    liable_from: usize,
}

impl Default for Conduct {
    fn default() -> Self {
        Self {
            monitors: Default::default(),
            top_speed: f64::INFINITY,
            least_gap: 0.0,
            edition: 0,
            section: 0,
            liable_from: 0,
        }
    }
}

impl Conduct {
    pub(super) fn has_violated(&self) -> bool {
        self.monitors.iter().any(|monitor| monitor.violated)
    }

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
                tests.iter().filter(move |it| (it.variable, it.op.direction()) == (variable, op))
            };
            if let Some(limit) =
                bounds(Variable::Speed, Op::AtLeast).map(first_whole).reduce(f64::max)
            {
                self.top_speed = self.top_speed.min((limit.max(CRAWL) - 0.01) / 3.6);
            } else if let Some(gap) =
                bounds(Variable::Dist, Op::AtMost).map(first_whole).reduce(f64::min)
            {
                self.least_gap = self.least_gap.max(gap.min(SIGHT));
            }
        }
    }
}

/// Lets each driver think again on reaching a new section or meeting a new law.
pub fn heed_norms(
    (law, regulation, road): (Res<Law>, Res<Regulation>, Res<Road>),
    mut vehicles: Query<(&Vehicle, &Driver, &Logbook, &mut Conduct)>,
) {
    for (vehicle, driver, logbook, mut conduct) in &mut vehicles {
        if conduct.edition != law.edition || conduct.section != logbook.section() || law.reactive {
            let obeys = |norm| driver.obeys(norm, regulation.compliance);
            *conduct = law.heed(&conduct, vehicle.kind, logbook, &road, obeys);
        }
    }
}
