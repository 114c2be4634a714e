//! Each commitment is an arrow from its debtor to its creditor, labelled with where it stands.

use super::plate::Plate;
use super::square::{Square, facing};
use super::{Market, select};
use crate::commitments::Vocabulary;
use crate::view::egui::epaint::CubicBezierShape;
use crate::view::egui::{Align2, Color32, Pos2, Shape, Stroke, vec2};
use crate::view::{Art, Canvas, LegendEntry, Palette, icons, shapes};
use crate::worlds::market::{Link, LinkState, Meeting};

/// The height of the label in each slot, above the traders' feet. Few meetings fill them all.
const HEIGHTS: [f32; 7] = [1.3, 0.4, -0.5, 2.2, -1.4, 3.1, 4.0];
/// Where a link meets a trader, from the middle of the pitch.
const HAND: [f32; 2] = [3.0, 1.3];

/// Each state has a sign of its own as well as a colour.
pub struct Look {
    pub name: &'static str,
    pub colour: Color32,
    pub icon: (Art, Color32),
}

impl Look {
    pub fn of(state: LinkState, palette: &Palette) -> Self {
        let (name, art, colour) = match state {
            LinkState::Active => ("active", crate::art!("market/active"), palette.accent),
            LinkState::Detached => ("detached", crate::art!("market/detached"), palette.series[1]),
            LinkState::Discharged => ("discharged", icons::GOOD, palette.good),
            LinkState::Cancelled => {
                ("cancelled", crate::art!("market/cancelled"), palette.series[3])
            }
            LinkState::Released => ("released", crate::art!("market/released"), palette.text),
            LinkState::Violated => ("violated", shapes::BURST, palette.bad),
            LinkState::Lapsed => ("lapsed", icons::NEUTRAL, palette.weak),
        };
        let tint = match state {
            LinkState::Violated => Color32::WHITE,
            _ => colour,
        };
        Self { name, colour, icon: (art, tint) }
    }
}

pub fn legend(palette: &Palette) -> Vec<LegendEntry> {
    use LinkState::*;
    let entry = |state| {
        let Look { name, icon, .. } = Look::of(state, palette);
        LegendEntry { symbol: vec![(icon.0, icon.1, 0.75)], meaning: name }
    };
    [Active, Detached, Discharged, Cancelled, Released, Violated].map(entry).into()
}

/// Where a link stands, from the debtor's side and in a few words.
pub fn label(link: &Link, vocabulary: &Vocabulary) -> String {
    let (antecedent, consequent) = vocabulary.terms(link.commitment.terms);
    match link.state {
        LinkState::Active => format!("{consequent} if {antecedent}"),
        LinkState::Detached => format!("owes {consequent}"),
        LinkState::Discharged => format!("{consequent}, as promised"),
        LinkState::Cancelled => format!("{consequent} cancelled"),
        LinkState::Released => format!("{consequent} released"),
        LinkState::Violated => format!("never said {consequent}"),
        LinkState::Lapsed => format!("{consequent} lapsed"),
    }
}

pub fn draw(canvas: &mut Canvas, square: &Square, market: &Market, meeting: &Meeting, phase: f32) {
    let pitch = square.pitch(meeting.stall);
    let height = |link: &Link| HEIGHTS[link.slot % HEIGHTS.len()];
    let age = |link: &Link| (market.tick - link.since) as f32 + phase;
    let opacity = |link: &Link| match link.state {
        LinkState::Active => 3.0 * age(link),
        LinkState::Detached => 1.0,
        _ => 1.0 - 0.5 * (age(link) - 1.0).max(0.0),
    };
    for link in market.links_of(meeting) {
        draw_arrow(canvas, link, (pitch, height(link)), age(link), opacity(link));
    }
    for link in market.links_of(meeting) {
        let (look, at) = (Look::of(link.state, canvas.palette), pitch + vec2(0.0, height(link)));
        let promise = select(meeting.promise(&link.commitment));
        let text = label(link, &market.custom.vocabulary);
        let plate = Plate {
            text: &text,
            letter_height: (7.2 / text.len() as f32).min(0.42),
            widest: f32::INFINITY,
            icon: Some(look.icon),
            border: match canvas.focus == Some(promise) {
                true => canvas.palette.highlight,
                false => look.colour,
            },
            tail: None,
            opacity: opacity(link),
        };
        plate.draw(canvas, Align2::CENTER_CENTER, at);
        for along in [-1.0, 0.0, 1.0] {
            canvas.clickable(promise, at + vec2(along, 0.0), 0.6);
        }
    }
}

/// It reaches out as the commitment is made, and is solid only once the consequent is due.
fn draw_arrow(canvas: &Canvas, link: &Link, (pitch, height): (Pos2, f32), age: f32, opacity: f32) {
    const STEPS: usize = 32;
    let (scale, direction) = (canvas.projection.scale, facing(link.commitment.debtor));
    // Ends are spread a little, so that arrowheads do not hide each other.
    let hand = HAND[1] + (height - HAND[1]) * 0.3;
    let bend = hand + (height - hand) / 0.75;
    let controls = [(-HAND[0], hand), (-2.2, bend), (2.2, bend), (HAND[0], hand)]
        .map(|(x, y)| canvas.projection.to_screen(pitch + vec2(x * direction, y)));
    let curve =
        CubicBezierShape::from_points_stroke(controls, false, Color32::TRANSPARENT, Stroke::NONE);
    let reach = match link.state {
        LinkState::Active => (2.0 * age).clamp(0.1, 1.0),
        _ => 1.0,
    };
    let point = |step| curve.sample(reach * step as f32 / STEPS as f32);
    let path: Vec<Pos2> = (0..=STEPS).map(point).collect();

    let (painter, look) = (canvas.painter, Look::of(link.state, canvas.palette));
    let colour = canvas.ground.lerp_to_gamma(look.colour, opacity.min(1.0));
    let (tip, shaft) = (path[STEPS], &path[..STEPS - 1]);
    match link.state {
        LinkState::Detached | LinkState::Discharged | LinkState::Violated => {
            painter.line(shaft.to_vec(), Stroke::new(0.14 * scale, colour));
        }
        _ => {
            let stroke = Stroke::new(0.08 * scale, colour);
            let dash = (0.2 * scale).max(1.0);
            painter.extend(Shape::dashed_line(shaft, stroke, dash, 0.7 * dash));
        }
    }
    let back = (path[STEPS - 3] - tip).normalized() * 0.42 * scale;
    let head = vec![tip, tip + back + back.rot90() * 0.55, tip + back - back.rot90() * 0.55];
    painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
}
