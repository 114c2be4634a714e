//! What is counted and plotted.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::Regulator;
use super::fleet::Fleet;
use super::lights::Lights;
use super::road::Lane;
use crate::sim::Metric;

/// Totals since the start of the run, on the roads that norms govern.
#[derive(Resource, Clone, Debug, Default, Hash)]
pub struct Tally {
    /// Cars that entered the map.
    pub cars_in: u64,
    /// Cars that left it whole.
    pub cars_out: u64,
    /// Cars that crashed.
    pub cars_crashed: u64,
    /// Cars that were cleared away with a jam.
    pub cars_towed: u64,
    /// Collisions in which some car infringed a norm.
    pub regulated_collisions: u64,
    /// Collisions in which none did, and which a norm could have prevented.
    pub unregulated_collisions: u64,
    /// Collisions in which only vehicles that never stop were moving.
    pub unpreventable_collisions: u64,
    /// Ticks on the road, summed over cars.
    pub car_ticks: u64,
    /// Of those, the ticks spent standing.
    pub ticks_waited: u64,
}

impl Tally {
    /// The cars on the road now.
    pub fn cars(&self) -> u64 {
        self.cars_in - self.cars_out - self.cars_crashed - self.cars_towed
    }

    /// Collisions of every kind.
    pub fn collisions(&self) -> u64 {
        self.regulated_collisions + self.unregulated_collisions + self.unpreventable_collisions
    }

    /// Ticks spent standing, per car.
    pub fn waiting_time(&self) -> f64 {
        self.ticks_waited as f64 / self.cars_in.max(1) as f64
    }
}

/// The same totals for the twin of the map that has traffic lights.
#[derive(Resource, Clone, Debug, Default, Hash)]
pub struct TallyUnderLights(pub Tally);

impl TallyUnderLights {
    /// The totals, in a scene that has lights.
    pub fn of(world: &World) -> Option<&Tally> {
        let has_lights = world.contains_resource::<Lights>();
        has_lights.then(|| &world.resource::<Self>().0)
    }
}

#[derive(SystemParam)]
pub(super) struct Tallies<'w> {
    norms: ResMut<'w, Tally>,
    lights: ResMut<'w, TallyUnderLights>,
}

impl Tallies<'_> {
    /// By [`Lane::has_lights`].
    pub fn both(&mut self) -> [&mut Tally; 2] {
        [&mut self.norms, &mut self.lights.0]
    }

    /// The one that counts what happens on `lane`.
    pub fn on(&mut self, lane: &Lane) -> &mut Tally {
        match lane.has_lights {
            true => &mut self.lights.0,
            false => &mut self.norms,
        }
    }
}

pub(super) const METRICS: &[Metric] = {
    const COLLISIONS: &str = "Collisions a tick";
    const THROUGHPUT: &str = "Throughput a tick";
    fn tally(world: &World) -> &Tally {
        world.resource()
    }
    fn under_lights(world: &World, read: fn(&Tally) -> u64) -> f64 {
        TallyUnderLights::of(world).map_or(f64::NAN, |tally| read(tally) as f64)
    }
    fn unpreventable(world: &World) -> f64 {
        match world.resource::<Fleet>().all_stop() {
            true => f64::NAN,
            false => tally(world).unpreventable_collisions as f64,
        }
    }
    let [in_force, explored, predicates] = Regulator::METRICS;
    &[
        Metric::total("unregulated_collisions", |w| tally(w).unregulated_collisions as f64)
            .plotted(COLLISIONS, "no norm applied"),
        Metric::total("regulated_collisions", |w| tally(w).regulated_collisions as f64)
            .plotted(COLLISIONS, "a norm was broken"),
        Metric::total("unpreventable_collisions", unpreventable)
            .plotted(COLLISIONS, "unpreventable"),
        Metric::total("lights_collisions", |w| under_lights(w, Tally::collisions))
            .plotted(COLLISIONS, "under lights"),
        in_force,
        explored,
        predicates,
        Metric::total("cars_out", |w| tally(w).cars_out as f64).plotted(THROUGHPUT, "cars out"),
        Metric::total("lights_cars_out", |w| under_lights(w, |tally| tally.cars_out))
            .plotted(THROUGHPUT, "under lights"),
        Metric::total("ticks_waited", |w| tally(w).ticks_waited as f64),
        Metric::total("lights_ticks_waited", |w| under_lights(w, |tally| tally.ticks_waited)),
        Metric::level("cars", |w| tally(w).cars() as f64),
    ]
};
