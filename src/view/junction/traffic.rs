//! Cars on the move: smooth between ticks, with lights, badges and crashes.

use bevy_ecs::world::World;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::livery::Livery;
use super::scenery::{direction, place};
use crate::sim::members;
use crate::synthesis::{Conduct, Context, Grammar, Norm};
use crate::view::canvas::smoothstep;
use crate::view::egui::{Color32, Pos2, Rect, Vec2};
use crate::view::{Canvas, Selection, Sprite, shapes};
use crate::worlds::junction::{
    Authority, Car, Driver, Fleet, Kind, Lane, Map, Position, Route, Wrecks,
};

const CAR_SIZE: f32 = 0.95;
/// Cars indicate from this many cells before their turn.
const INDICATING_DISTANCE: f32 = 4.0;
/// Below this many points a cell, a car is one plain sprite.
const DETAIL_SCALE: f32 = 9.0;

/// Where a car stands and the way it points.
#[derive(Clone, Copy)]
struct Pose {
    centre: Pos2,
    forward: Vec2,
}

impl Pose {
    /// A car that turned in its cell stands halfway round the arc.
    fn of(position: &Position, map: &Map) -> Self {
        let (entered, leaving) = (direction(position.entered), direction(position.lane.heading));
        let centre = place(map.point(position.lane.cell)) + (leaving - entered) * 0.2;
        Self { centre, forward: (entered + leaving).normalized() }
    }

    fn advanced(self, cells: f32) -> Self {
        Self { centre: self.centre + self.forward * cells, ..self }
    }

    /// Along a Hermite curve, which joins turns and straights without a kink.
    fn towards(self, end: Self, t: f32) -> Self {
        let length = self.centre.distance(end.centre);
        let (chord, out, into) =
            (end.centre - self.centre, self.forward * length, end.forward * length);
        let offset =
            out * (t * (1.0 - t).powi(2)) + chord * smoothstep(t) + into * (t * t * (t - 1.0));
        Self {
            centre: self.centre + offset,
            forward: (self.forward * (1.0 - t) + end.forward * t).normalized(),
        }
    }

    /// A place on the car: `ahead` of its centre and to its `left`.
    fn at(self, ahead: f32, left: f32) -> Pos2 {
        self.centre + (self.forward * ahead - self.forward.rot90() * left) * CAR_SIZE
    }
}

/// One car at one tick.
#[derive(Clone, Copy)]
pub struct CarView {
    pub id: u64,
    pub context: Context,
    /// What it will do next or, if it has crashed, what it did.
    pub conduct: Conduct,
    pub waited: u32,
    pub crashed: bool,
    pub stalled: bool,
    pub kind: Kind,
    pub authority: Authority,
    /// The turn it is about to take: 1 for left, -1 for right, else 0.
    pub indicator: f32,
    pose: Pose,
    /// The middle of the row of cells it looks at.
    gaze: Pose,
    livery: Livery,
}

impl CarView {
    pub fn is_bound_by(&self, norm: &Norm, grammar: &Grammar) -> bool {
        self.authority == Authority::Norms && grammar.applies(norm, self.context)
    }
}

/// All cars at one tick, by number.
pub struct Traffic(Vec<CarView>);

/// A car as it is drawn in this frame.
struct Drawn<'a> {
    car: &'a CarView,
    pose: Pose,
    opacity: f32,
    /// From 0 as a crash begins, to 1 at its height, to 2 when it has faded.
    crash: f32,
}

impl Traffic {
    pub fn capture(world: &World, map: &Map) -> Self {
        let kinds = world.resource::<Fleet>().iter();
        let liveries: FxHashMap<_, _> =
            kinds.map(|(kind, vehicle)| (kind, Livery::of(vehicle))).collect();
        let view = |car: &Car, position: &Position, kind, authority, context, conduct| {
            let forward = direction(position.lane.heading);
            let gaze = Pose { centre: place(map.point(position.lane.cell)) + forward, forward };
            let pose = Pose::of(position, map);
            CarView {
                id: car.0,
                context,
                conduct,
                waited: 0,
                crashed: false,
                stalled: false,
                kind,
                authority,
                livery: liveries[&kind],
                indicator: 0.0,
                pose,
                gaze,
            }
        };
        let indicator = |position: &Position, route: &Route| {
            let (here, mut from, mut onto) =
                (map.point(position.lane.cell), position.entered, position.lane.heading);
            if let Some(turning) = route.turning
                && place(map.point(turning.at)).distance(place(here)) <= INDICATING_DISTANCE
                && let Some(lane) = world.get::<Lane>(turning.onto)
            {
                (from, onto) = (position.lane.heading, lane.heading);
            }
            -direction(from).rot90().dot(direction(onto))
        };
        let cars = members::<(&Car, &Position, &Route, &Driver), _>(world, |it| it.0.0);
        let driving = cars.into_iter().map(|(car, position, route, driver)| CarView {
            waited: driver.waited,
            indicator: indicator(position, route),
            stalled: driver.stalled,
            ..view(car, position, driver.kind, driver.authority, driver.context, driver.conduct)
        });
        let wrecks = world.resource::<Wrecks>().collisions().flatten();
        let crashed = wrecks.map(|wreck| CarView {
            crashed: true,
            stalled: wreck.stalled,
            ..view(
                &wreck.car,
                &wreck.position,
                wreck.kind,
                wreck.authority,
                wreck.context,
                wreck.conduct,
            )
        });
        Self(driving.chain(crashed).sorted_unstable_by_key(|car| car.id).collect())
    }

    pub fn cars(&self) -> &[CarView] {
        &self.0
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        previous: Option<&Self>,
        phase: f32,
        is_pointed_out: impl Fn(&CarView) -> bool,
    ) {
        let in_view = canvas.projection.visible().expand(2.0);
        let mut cars = self.between(previous, phase);
        cars.retain(|drawn| in_view.contains(drawn.pose.centre));
        let palette = canvas.palette;

        for Drawn { car, pose, .. } in cars.iter().filter(|drawn| is_pointed_out(drawn.car)) {
            let row = Rect::from_center_size(car.gaze.centre, Vec2::new(0.92, 0.92));
            for side in [-1.0, 0.0, 1.0].into_iter().filter(|_| !car.crashed) {
                canvas.add(
                    Sprite::fill(row.translate(car.gaze.forward.rot90() * side), palette.highlight)
                        .faded(0.12),
                );
            }
            canvas.add(Sprite::new(shapes::RING, pose.centre, 1.3).tinted(palette.highlight));
        }
        let whole = |art, drawn: &Drawn| {
            Sprite::new(art, drawn.pose.centre, CAR_SIZE).turned(drawn.pose.forward.angle())
        };
        for drawn in &cars {
            let colour = match drawn.car.conduct {
                _ if drawn.car.stalled => palette.stalled,
                Conduct::Free => palette.free,
                Conduct::Fulfilled => palette.complying,
                Conduct::Infringed => palette.infringing,
            };
            let colour = colour.lerp_to_gamma(palette.crashed, drawn.crash.min(1.0));
            canvas.add(whole(drawn.car.livery.body, drawn).tinted(colour).faded(drawn.opacity));
            canvas.clickable(Selection::Agent(drawn.car.id), drawn.pose.centre, 0.6);
        }
        if canvas.projection.scale >= DETAIL_SCALE {
            for drawn in &cars {
                if let Some(markings) = drawn.car.livery.markings {
                    canvas.add(whole(markings, drawn).faded(drawn.opacity));
                }
            }
            draw_signals(canvas, &cars, phase);
        }
        for drawn in cars.iter().filter(|drawn| drawn.crash > 0.0) {
            let side = 0.95 * drawn.crash.min(1.0) + 0.45 * (drawn.crash - 1.0).max(0.0);
            let burst = Sprite::new(shapes::BURST, drawn.pose.at(0.25, 0.0), side);
            canvas.add(burst.turned(drawn.car.id as f32).faded(drawn.opacity));
        }
    }

    /// Pairs each car with itself a tick ago.
    fn between<'a>(&'a self, previous: Option<&'a Self>, phase: f32) -> Vec<Drawn<'a>> {
        // Wrecks stop short of the middle of their cell, so that both can be seen.
        let rest = |car: &CarView| car.pose.advanced(if car.crashed { -0.22 } else { 0.0 });
        let Some(previous) = previous else {
            return self
                .0
                .iter()
                .map(|car| Drawn { car, pose: rest(car), opacity: 1.0, crash: car.crashed.into() })
                .collect();
        };
        let pairs = previous.0.iter().merge_join_by(&self.0, |before, now| before.id.cmp(&now.id));
        let drawn = pairs.map(|pair| match pair {
            EitherOrBoth::Both(car, now) => {
                let crash = if now.crashed { (phase - 0.45).max(0.0) / 0.55 } else { 0.0 };
                let end = if car.conduct.acted() { rest(now) } else { now.pose };
                Drawn { car, pose: car.pose.towards(end, phase), opacity: 1.0, crash }
            }
            EitherOrBoth::Left(car) if car.crashed => {
                Drawn { car, pose: rest(car), opacity: 1.0 - phase, crash: 1.0 + phase }
            }
            EitherOrBoth::Left(car) => {
                Drawn { car, pose: car.pose.advanced(phase), opacity: 1.0 - phase, crash: 0.0 }
            }
            EitherOrBoth::Right(car) => {
                Drawn { car, pose: car.pose.advanced(phase - 1.0), opacity: phase, crash: 0.0 }
            }
        });
        drawn.collect()
    }
}

/// Brake lights, indicators, and the badges that tell conduct apart without colour.
fn draw_signals(canvas: &mut Canvas, cars: &[Drawn], phase: f32) {
    let palette = canvas.palette;
    for &Drawn { car, pose, opacity, .. } in cars.iter().filter(|drawn| !drawn.car.crashed) {
        let mut lamp = |ahead, left, side, colour: Color32| {
            canvas.add(
                Sprite::new(shapes::GLOW, pose.at(ahead, left), side).tinted(colour).faded(opacity),
            );
        };
        if car.conduct == Conduct::Fulfilled {
            lamp(-0.41, 0.18, 0.34, palette.brake);
            lamp(-0.41, -0.18, 0.34, palette.brake);
        }
        if car.indicator != 0.0 && phase > 0.45 {
            lamp(0.36, 0.25 * car.indicator, 0.34, palette.indicator);
            lamp(-0.34, 0.28 * car.indicator, 0.3, palette.indicator);
        }
    }
    for (conduct, badge, side) in [
        (Conduct::Fulfilled, shapes::COMPLYING, 0.4),
        (Conduct::Infringed, shapes::INFRINGING, 0.48),
    ] {
        for drawn in cars.iter().filter(|drawn| drawn.car.conduct == conduct && !drawn.car.stalled)
        {
            canvas.add(Sprite::new(badge, drawn.pose.at(-0.06, 0.0), side).faded(drawn.opacity));
        }
    }
}
