//! The starting norms of the paper's experiments.

use rand::RngExt;

use super::Fleet;
use super::law::Test;
use crate::revision::{Literal, Norm};
use crate::sim::Stream;

/// A member of the paper's SpeedNorms: for everyone or one type, between two of ten sections, 10 to 40 m/s.
pub fn random_speed_norm(stream: &mut Stream) -> Norm {
    let kmh = (3.6 * f64::from(stream.random_range(10..=40))).round();
    random_norm(&format!("speed>={kmh}"), stream)
}

/// A member of the paper's DistanceNorms: likewise, with a gap of 0 to 15 m.
pub fn random_distance_norm(stream: &mut Stream) -> Norm {
    random_norm(&format!("dist<={}", stream.random_range(0..=15)), stream)
}

/// A drawn `norm`, with the last kind of `fleet` in place of a car or truck that it lacks.
pub(super) fn fit_to(mut norm: Norm, fleet: &Fleet) -> Norm {
    for atom in norm.condition.disjuncts.iter_mut().flatten() {
        if Test::bind(atom, fleet).is_err() {
            atom.value = Literal::Text(fleet.0[fleet.0.len() - 1].name.clone());
        }
    }
    norm
}

fn random_norm(prohibition: &str, stream: &mut Stream) -> Norm {
    let who = ["", " & type=car", " & type=truck"][stream.random_range(0..3_u32) as usize];
    let from = stream.random_range(1..=9);
    let until = stream.random_range(from + 1..=10);
    format!("(km>={from}{who}, {prohibition}, km>={until})").parse().expect("it is well formed")
}
