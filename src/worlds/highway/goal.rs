//! The scene's objective, applied to journeys that are finished or still under way.

use bevy_ecs::prelude::*;

use super::law::Test;
use super::trips::{Logbook, Measure, State};
use super::{Fleet, Vehicle};
use crate::revision::{Aggregate, Criterion, Formula, Literal, Objective, Op};

/// The objective, bound to the road.
#[derive(Resource, Clone, Debug)]
pub struct Goal {
    objective: Objective,
    targets: Formula<Target>,
    sections: usize,
}

/// Why a journey is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It went over a limit on CO2.
    Emissions,
    /// It went over a limit on duration.
    Time,
    /// It failed any other criterion.
    Other,
}

impl Miss {
    /// What the vehicle did, as in "took too long".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Emissions => "emitted too much CO₂",
            Self::Time => "took too long",
            Self::Other => "missed the objective",
        }
    }
}

/// Where a journey stands with one criterion of the objective.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// As written.
    pub criterion: &'a Criterion,
    /// What it measures, so far; NaN if that is no number or there is none yet.
    pub value: f64,
    /// Whether it has failed, whatever the vehicle does from here on.
    pub is_lost: bool,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Type(Test),
    Duration(Op, f64),
    Measured(Aggregate, Measure, Op, f64),
}

impl Goal {
    pub(super) fn parse(text: &str, fleet: &Fleet, sections: usize) -> Result<Self, String> {
        let objective = text.parse::<Objective>().map_err(|error| error.to_string())?;
        let bind = |criterion: &Criterion| {
            let (atom, name) = (&criterion.atom, criterion.atom.variable.to_lowercase());
            match (criterion.aggregate, name.parse(), &atom.value) {
                (None, ..) if name == "type" => Test::bind(atom, fleet).map(Target::Type),
                (None, _, &Literal::Number(limit)) if name == "duration" => {
                    Ok(Target::Duration(atom.op, limit))
                }
                (Some(aggregate), Ok(measure), &Literal::Number(limit)) => {
                    Ok(Target::Measured(aggregate, measure, atom.op, limit))
                }
                _ => Err(format!(
                    "`{criterion}` is not measured: use `duration`, `type`, or an aggregate of co2, speed or dist, as in `max(co2) <= 100`"
                )),
            }
        };
        Ok(Self { targets: objective.0.try_map(bind)?, objective, sections })
    }

    /// Whether a journey can fail in this way.
    pub(crate) fn can_miss(&self, miss: Miss) -> bool {
        self.targets.atoms().any(|target| target.miss() == miss)
    }

    /// Why a journey is negative, if it is, or is bound to be.
    pub fn miss(&self, vehicle: &Vehicle, logbook: &Logbook) -> Option<Miss> {
        let is_lost = |target: &Target| self.is_lost(target, vehicle, logbook);
        let cause = || self.targets.atoms().find(|it| is_lost(it));
        (!self.targets.holds(|it| !is_lost(it))).then(|| cause().map_or(Miss::Other, Target::miss))
    }

    /// Where a journey stands with each criterion.
    pub(crate) fn progress(&self, vehicle: &Vehicle, logbook: &Logbook) -> Vec<Progress<'_>> {
        let criteria = self.objective.0.atoms().zip(self.targets.atoms());
        criteria
            .map(|(criterion, target)| Progress {
                criterion,
                value: target.value(logbook),
                is_lost: self.is_lost(target, vehicle, logbook),
            })
            .collect()
    }

    fn is_lost(&self, target: &Target, vehicle: &Vehicle, logbook: &Logbook) -> bool {
        let (value, is_over) = (target.value(logbook), logbook.section() + 1 >= self.sections);
        let (op, limit, irreversible) = match *target {
            Target::Type(test) => return !test.holds(vehicle.kind, 0, State::EMPTY),
            Target::Duration(op, limit) | Target::Measured(Aggregate::Max, _, op, limit) => {
                (op, limit, op.direction() == Op::AtMost)
            }
            Target::Measured(Aggregate::Min, _, op, limit) => {
                (op, limit, op.direction() == Op::AtLeast)
            }
            Target::Measured(_, _, op, limit) => (op, limit, false),
        };
        !op.holds(value, limit) && (is_over || (irreversible && !value.is_nan()))
    }
}

impl Target {
    fn value(&self, logbook: &Logbook) -> f64 {
        match *self {
            Self::Type(_) => f64::NAN,
            Self::Duration(..) => logbook.duration().into(),
            Self::Measured(aggregate, measure, ..) => logbook.measured(aggregate, measure),
        }
    }

    fn miss(&self) -> Miss {
        match self {
            Self::Duration(Op::AtMost | Op::Below, _) => Miss::Time,
            Self::Measured(_, Measure::Co2, Op::AtMost | Op::Below, _) => Miss::Emissions,
            _ => Miss::Other,
        }
    }
}
