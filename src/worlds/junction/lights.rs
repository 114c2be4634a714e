//! Fixed-cycle traffic lights, in a twin of the map that meets the same cars.
//!
//! One arm has green at a time, so drivers need give way to nobody, and a queue moves off as one.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::Traffic;
use super::cars::{Authority, Driver, Position};
use super::geometry::Heading;
use super::road::Road;
use crate::param::Param;

crate::choice! {
    /// Where there are lights.
    pub enum Placing {
        /// Nowhere.
        None = "none",
        /// In a twin of the map.
        Beside = "beside",
    }
}

crate::parameters! {
    /// Whether there are lights, and their timing.
    #[derive(Resource)]
    pub struct Cycle in "Lights" {
        /// `beside` runs a copy of the map next to it, with the same arrivals and lights in place of norms.
        lights: Placing = Placing::None, Param::choice(Placing::NAMES).advanced();
        /// How long each arm has green.
        green: u64 = 8, Param::whole(1, 100).unit("ticks").live().only_with("lights", "beside");
        /// How long all arms have red in between, for the junction to clear.
        all_red: u64 = 2, Param::whole(0, 20).unit("ticks").live().only_with("lights", "beside");
    }
}

/// The state of the lights, which all junctions share. Present only in a scene that has them.
#[derive(Resource, Clone, Debug, Default)]
pub struct Lights {
    /// The heading of the cars that may enter a junction.
    pub green: Option<Heading>,
    /// The headings in which some lane enters one, in their turn.
    arms: Vec<Heading>,
    arm: usize,
    ticks_in_phase: u64,
}

pub(super) fn switch_lights(mut lights: ResMut<Lights>, cycle: Res<Cycle>, road: Res<Road>) {
    if lights.arms.is_empty() {
        let approaches = road.map.stretches.iter().filter(|it| road.map.is_approach(it));
        lights.arms = approaches.map(|it| it.heading).sorted().dedup().collect();
    }
    if lights.ticks_in_phase >= cycle.green + cycle.all_red {
        lights.arm = (lights.arm + 1) % lights.arms.len().max(1);
        lights.ticks_in_phase = 0;
    }
    let is_green = lights.ticks_in_phase < cycle.green;
    lights.green = lights.arms.get(lights.arm).copied().filter(|_| is_green);
    lights.ticks_in_phase += 1;
}

/// A driver is told to stop at a red light, and behind a car that is. Drivers infringe as often
/// as they do under norms.
pub(super) fn obey_lights(
    mut cars: Query<(&Position, &mut Driver)>,
    (lights, traffic): (Res<Lights>, Res<Traffic>),
) {
    let (mut held, mut behind) = (Vec::new(), rustc_hash::FxHashMap::<_, Vec<_>>::default());
    for (Position { lane, .. }, driver) in &mut cars {
        if driver.authority == Authority::Lights {
            let is_red = lane.is_approach && lights.green != Some(lane.heading);
            match is_red || driver.stalled {
                true => held.push((lane.cell, driver)),
                false => behind.entry(lane.ahead[1]).or_default().push((lane.cell, driver)),
            }
        }
    }
    while let Some((cell, mut driver)) = held.pop() {
        if !driver.stalled {
            driver.tell_to_stop(traffic.infringes());
        }
        held.extend(behind.remove(&cell).into_iter().flatten());
    }
}
