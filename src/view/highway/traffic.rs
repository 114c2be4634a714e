//! Vehicles on the move, marked by where they stand with the norms and with the objective.

use bevy_ecs::world::World;
use itertools::{EitherOrBoth, Itertools};

use super::Highway;
use super::layout::{LANE, Layout};
use crate::revision::Monitor;
use crate::sim::members;
use crate::view::canvas::smoothstep;
use crate::view::egui::{Color32, Pos2, Vec2, vec2};
use crate::view::{Art, Canvas, LegendEntry, Palette, Selection, Sprite, shapes};
use crate::worlds::highway::{
    Conduct, Driver, Goal, Law, Logbook, MAX_NORMS, Miss, Motion, Outlook, Regulation, Vehicle,
};

const TRUCK: Art = crate::art!("highway/truck");
const DETACHED: Art = crate::art!("highway/detached");
const SMOKE: Art = crate::art!("highway/smoke");
const LATE: Art = crate::art!("highway/late");
const MISSED: Art = crate::art!("highway/missed");

/// From this length, in metres, a vehicle is drawn as a truck.
const TRUCK_LENGTH: f64 = 6.5;
/// Where there is room, vehicles are drawn this much longer than they are.
const MAGNIFIED: f32 = 1.55;
/// Brake lights come on at this deceleration, in m/s², which dawdling does not reach.
const BRAKING: f64 = -1.6;
const SMOKE_LENGTH: f32 = 9.0;

/// Pale enough to read as smoke, and not as flame.
fn smog(palette: &Palette) -> Color32 {
    palette.marking.lerp_to_gamma(palette.crashed, 0.4)
}

/// One vehicle at one tick.
pub struct VehicleView {
    pub vehicle: Vehicle,
    pub motion: Motion,
    pub gap: f64,
    pub conduct: Conduct,
    pub logbook: Logbook,
    /// By place among the norms in force.
    pub monitors: [Monitor; MAX_NORMS],
    pub obeys: [bool; MAX_NORMS],
    pub miss: Option<Miss>,
}

impl VehicleView {
    /// Its colour, and the badge that says the same without colour.
    fn mark(&self, palette: &Palette) -> (Color32, Option<Art>) {
        if self.monitors.iter().any(|it| it.violated) {
            (palette.infringing, Some(shapes::INFRINGING))
        } else if self.monitors.iter().any(|it| it.detached) {
            (palette.complying, Some(DETACHED))
        } else {
            (palette.free, None)
        }
    }
}

/// All vehicles at one tick, by id.
pub struct Traffic(pub Vec<VehicleView>);

impl Traffic {
    pub fn capture(world: &World) -> Self {
        let (law, goal) = (world.resource::<Law>(), world.resource::<Goal>());
        let compliance = world.resource::<Regulation>().compliance;
        let vehicles =
            members::<(&Vehicle, &Motion, &Driver, &Outlook, &Conduct, &Logbook), _>(world, |it| {
                it.0.id
            })
            .into_iter();
        let views =
            vehicles.map(|(vehicle, motion, driver, outlook, conduct, logbook)| VehicleView {
                vehicle: *vehicle,
                motion: *motion,
                gap: outlook.gap,
                conduct: *conduct,
                logbook: logbook.clone(),
                monitors: law.standing(vehicle, conduct, logbook),
                obeys: std::array::from_fn(|norm| driver.obeys(norm, compliance)),
                miss: goal.miss(vehicle, logbook),
            });
        Self(views.collect())
    }

    /// Each vehicle with its position and lane, `phase` of the way from the tick before.
    fn between<'a>(
        &'a self,
        previous: Option<&'a Self>,
        phase: f32,
    ) -> impl Iterator<Item = (&'a VehicleView, f32, f32)> {
        let (before, phase) = previous.map_or((&[][..], 1.0), |previous| (&previous.0, phase));
        let pairs = before.iter().merge_join_by(&self.0, |a, b| a.vehicle.id.cmp(&b.vehicle.id));
        pairs.map(move |pair| {
            let (view, lane_before, seconds) = match pair {
                EitherOrBoth::Both(before, now) => (now, before.motion.lane, phase - 1.0),
                EitherOrBoth::Left(gone) => (gone, gone.motion.lane, phase),
                EitherOrBoth::Right(new) => (new, new.motion.lane, phase - 1.0),
            };
            let Motion { position, speed, lane, .. } = view.motion;
            let eased = smoothstep(phase);
            let lane = lane_before as f32 + (lane as f32 - lane_before as f32) * eased;
            (view, position as f32 + speed as f32 * seconds, lane)
        })
    }
}

/// A vehicle as it is drawn in this frame.
struct Drawn<'a> {
    view: &'a VehicleView,
    centre: Pos2,
    length: f32,
    is_truck: bool,
}

pub fn draw(
    highway: &Highway,
    canvas: &mut Canvas,
    layout: &Layout,
    previous: Option<&Traffic>,
    phase: f32,
) {
    let (palette, in_view) = (canvas.palette, canvas.projection.visible().expand(100.0));
    let mut vehicles = Vec::new();
    for (view, position, lane) in highway.traffic.between(previous, phase) {
        let metres = highway.fleet.0[view.vehicle.kind].length;
        // It may grow into the room ahead of it, so a queue looks as tight as it is.
        let room = (metres + 2.2 + view.gap.max(0.0) / 2.0) as f32 * layout.stretch;
        let length = (metres as f32 * MAGNIFIED).min(room);
        let ahead = (length / layout.stretch - metres as f32).max(0.0);
        let fronts = layout.places(position + ahead, lane, length + SMOKE_LENGTH);
        vehicles.extend(fronts.filter(|front| in_view.contains(*front)).map(|front| Drawn {
            view,
            centre: front - vec2(length / 2.0, 0.0),
            length,
            is_truck: metres >= TRUCK_LENGTH,
        }));
    }
    let behind = |it: &Drawn, distance: f32| it.centre - vec2(it.length / 2.0 + distance, 0.0);

    for it in vehicles.iter().filter(|it| it.view.miss == Some(Miss::Emissions)) {
        canvas.add(
            Sprite::new(SMOKE, behind(it, SMOKE_LENGTH / 2.0), SMOKE_LENGTH).tinted(smog(palette)),
        );
    }
    for (art, is_truck, height) in
        [(shapes::CAR_BODY, false, 1.22 * LANE), (TRUCK, true, 1.8 * LANE)]
    {
        for it in vehicles.iter().filter(|it| it.is_truck == is_truck) {
            let body = Sprite::new(art, it.centre, 0.0).sized(vec2(it.length, height));
            canvas.add(body.tinted(it.view.mark(palette).0));
        }
    }
    for it in vehicles.iter().filter(|it| it.view.motion.acceleration < BRAKING) {
        for side in [-1.3, 1.3] {
            canvas.add(
                Sprite::new(shapes::GLOW, behind(it, -0.4) + Vec2::Y * side, 3.0)
                    .tinted(palette.brake),
            );
        }
    }
    for badge in [DETACHED, shapes::INFRINGING] {
        for it in vehicles.iter().filter(|it| it.view.mark(palette).1 == Some(badge)) {
            let at = it.centre - vec2(0.12 * it.length, 0.0);
            canvas.add(Sprite::new(badge, at, 0.8 * LANE));
        }
    }
    for (miss, badge) in [(Miss::Time, LATE), (Miss::Other, MISSED)] {
        for it in vehicles.iter().filter(|it| it.view.miss == Some(miss)) {
            canvas.add(Sprite::new(badge, behind(it, 0.0), 0.7 * LANE));
        }
    }
    let (focus, norm) = (canvas.focus, highway.zone(canvas.focus).and_then(|zone| zone.place));
    for it in &vehicles {
        let this = Selection::Agent(it.view.vehicle.id);
        canvas.clickable(this, it.centre, 0.6 * it.length);
        if focus == Some(this) || norm.is_some_and(|norm| it.view.monitors[norm].detached) {
            let ring =
                Sprite::new(shapes::RING, it.centre, 0.0).sized(vec2(it.length + 5.0, 1.8 * LANE));
            canvas.add(ring.tinted(palette.highlight));
        }
    }
}

pub fn legend(goal: &Goal, palette: &Palette) -> Vec<LegendEntry> {
    let truck = |colour, badge, meaning| LegendEntry::vehicle((TRUCK, colour, 1.1), badge, meaning);
    let misses = [
        (Miss::Emissions, (SMOKE, smog(palette), 1.0), "too much CO₂"),
        (Miss::Time, (LATE, Color32::WHITE, 0.65), "too slow"),
        (Miss::Other, (MISSED, Color32::WHITE, 0.65), "missed the objective"),
    ];
    let possible = misses.into_iter().filter(|&(miss, ..)| goal.can_miss(miss));
    [
        truck(palette.complying, Some(DETACHED), "norm detached"),
        truck(palette.infringing, Some(shapes::INFRINGING), "violating"),
    ]
    .into_iter()
    .chain(possible.map(|(_, symbol, meaning)| LegendEntry { symbol: vec![symbol], meaning }))
    .chain([truck(palette.free, None, "no norm applies")])
    .collect()
}
