//! Roads, markings and trees, worked out once from the map.

use itertools::iproduct;

use crate::art;
use crate::view::egui::{Pos2, Rect, Vec2, pos2, vec2};
use crate::view::scatter::Scatter;
use crate::view::{Art, Canvas, Sprite, shapes};
use crate::worlds::junction::{Heading, Map, Point, Tile};

const ARROW: Art = art!("junction/arrow");
/// How far roads and trees go on beyond the map, in cells.
const BEYOND: i32 = 24;
/// Below this many points a cell, markings and trees would only be noise.
const DETAIL_SCALE: f32 = 7.0;

pub fn place(point: Point) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

pub fn direction(heading: Heading) -> Vec2 {
    place(heading.step()).to_vec2()
}

pub struct Scenery {
    pub bounds: Rect,
    /// The centre line of each straight run of lane or median.
    runs: Vec<Rect>,
    /// The dashes down the middle of two-way roads, each as its two ends.
    dashes: Vec<Rect>,
    arrows: Vec<(Pos2, f32)>,
    trees: Vec<(Pos2, f32)>,
}

impl Scenery {
    /// Scripted cars may come to grief anywhere, so `is_scripted` puts the whole map in view.
    pub fn of(map: &Map, is_scripted: bool) -> Self {
        let size = map.drawing.size();
        // Beyond the edge, each road goes on as it left.
        let tile = |point: Point| {
            let inside = Point { x: point.x.clamp(0, size.x - 1), y: point.y.clamp(0, size.y - 1) };
            map.drawing.tile(inside).unwrap_or(Tile::Grass)
        };
        let is_road = |point| tile(point) != Tile::Grass;
        let flanked = |point: Point, across: Heading| {
            is_road(point + across.step()) && is_road(point + -across.step())
        };
        let is_paved = |point| {
            is_road(point) || flanked(point, Heading::North) || flanked(point, Heading::East)
        };

        let mut scenery = Self {
            bounds: bounds(map, is_scripted),
            runs: Vec::new(),
            dashes: Vec::new(),
            arrows: Vec::new(),
            trees: Vec::new(),
        };
        let extent = || {
            iproduct!(-BEYOND..size.x + BEYOND, -BEYOND..size.y + BEYOND)
                .map(|(x, y)| Point { x, y })
        };
        for point in extent() {
            for along in [Heading::East, Heading::North] {
                let is_inside = |at: Point| {
                    (-BEYOND..size.x + BEYOND).contains(&at.x)
                        && (-BEYOND..size.y + BEYOND).contains(&at.y)
                };
                let paved = |distance| {
                    is_inside(point + along.step() * distance)
                        && is_paved(point + along.step() * distance)
                };
                // Runs of three or fewer only go across a road, which those along it cover.
                if paved(0)
                    && !paved(-1)
                    && let length @ 4.. =
                        (0..).take_while(|&distance| paved(distance)).count() as i32
                {
                    scenery.runs.push(Rect::from_two_pos(
                        place(point),
                        place(point + along.step() * (length - 1)),
                    ));
                }
                if !is_road(point) && flanked(point, along.left()) && !flanked(point, along) {
                    let half = direction(along) * 0.26;
                    scenery
                        .dashes
                        .push(Rect::from_two_pos(place(point) - half, place(point) + half));
                }
            }
            let near_road =
                || iproduct!(-2..=2, -2..=2).any(|(x, y)| is_road(point + Point { x, y }));
            let [chance, dx, dy, girth] = Scatter::default().at((point, point));
            if chance < 0.13 && !near_road() {
                scenery.trees.push((place(point) + vec2(dx - 0.5, dy - 0.5), 0.9 + 0.9 * girth));
            }
        }
        for stretch in map.stretches.iter().filter(|stretch| !map.in_junction(stretch)) {
            let (centre, forward) = (place(stretch.point), direction(stretch.heading));
            let crossing_at = |distance| {
                tile(stretch.point + stretch.heading.step() * distance) == Tile::Crossing
            };
            if crossing_at(3) || crossing_at(-3) {
                scenery.arrows.push((centre, forward.angle()));
            }
        }
        scenery
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        let is_detailed = canvas.projection.scale >= DETAIL_SCALE;
        let line = canvas.crisp(0.055);
        // Each layer covers all but the rim of the one below, which outlines any map.
        let layers =
            [(1.05, palette.pavement), (0.66 + line, palette.marking), (0.66, palette.asphalt)];
        for &(reach, colour) in &layers[if is_detailed { 0 } else { 2 }..] {
            self.runs.iter().for_each(|run| canvas.add(Sprite::fill(run.expand(reach), colour)));
        }
        if !is_detailed {
            return;
        }
        for dash in &self.dashes {
            canvas.add(Sprite::fill(dash.expand(line / 2.0), palette.marking));
        }
        for &(centre, angle) in &self.arrows {
            canvas.add(
                Sprite::new(ARROW, centre, 0.8).turned(angle).tinted(palette.marking).faded(0.35),
            );
        }
        for &(centre, side) in &self.trees {
            canvas.add(Sprite::new(shapes::TREE, centre, side).tinted(palette.foliage));
        }
    }
}

/// The crossings and their surroundings, since that is where things happen.
fn bounds(map: &Map, show_all: bool) -> Rect {
    let whole = Rect::from_two_pos(Pos2::ZERO, place(map.drawing.size() + Point { x: -1, y: -1 }))
        .expand(0.5);
    let crossings = map
        .drawing
        .road()
        .filter(|(_, tile)| *tile == Tile::Crossing)
        .map(|(point, _)| place(point));
    let around = Rect::from_points(&crossings.collect::<Vec<_>>()).expand(5.2);
    if around.is_positive() && !show_all { around.intersect(whole.expand(2.0)) } else { whole }
}
