//! The traders and what they say; the newcomer and what it thinks.

use std::f32::consts::TAU;

use itertools::Itertools;

use super::links::Look;
use super::plate::{Plate, font};
use super::square::{Square, facing};
use super::{Market, NEWCOMER, select};
use crate::commitments::{Belief, Side};
use crate::view::canvas::smoothstep;
use crate::view::egui::{Align2, Color32, Pos2, Stroke, vec2};
use crate::view::{Art, Canvas, Selection, Sprite, shapes};
use crate::worlds::market::{Meeting, Phase, Trader};

const BODY: Art = crate::art!("market/body");
const HEADS: [Art; 4] = [
    crate::art!("market/head-bun"),
    crate::art!("market/head-cropped"),
    crate::art!("market/head-grey"),
    crate::art!("market/head-bob"),
];
const NEWCOMERS_HEAD: Art = crate::art!("market/head-newcomer");
const LISTENING: Art = crate::art!("market/face-listening");
const SPEAKING: Art = crate::art!("market/face-speaking");
const NOTEBOOK: Art = crate::art!("market/notebook");

/// The height of a figure at full size.
const HEIGHT: f32 = 3.2;
/// Bystanders are drawn smaller, so that the eye goes to the meetings.
const BYSTANDER_SIZE: f32 = 0.68;

struct Figure {
    id: u64,
    name: &'static str,
    feet: Pos2,
    size: f32,
    /// From -1, looking left, to 1, looking right.
    gaze: f32,
    /// How far a step has lifted it.
    bounce: f32,
    head: Art,
    coat: Color32,
    is_speaking: bool,
}

impl Figure {
    fn trader(canvas: &Canvas, square: &Square, market: &Market, trader: Trader) -> Self {
        let seat = market.seat(trader);
        let is_waiting = |other: &&Trader| **other < trader && market.seat(**other).is_none();
        let (feet, size, gaze) = match seat {
            Some((meeting, side)) => (square.seat(meeting.stall, side), 1.0, facing(side)),
            None => {
                let rank = market.traders.iter().filter(is_waiting).count();
                (square.bystander(rank), BYSTANDER_SIZE, 0.3)
            }
        };
        let palette = canvas.palette;
        let coats = [
            palette.complying,
            palette.crashed,
            palette.series[2],
            palette.series[3],
            palette.free,
        ];
        Self {
            id: trader.0 as u64,
            name: trader.name(),
            feet,
            size,
            gaze,
            bounce: 0.0,
            head: HEADS[trader.0 % HEADS.len()],
            coat: coats[trader.0 % coats.len()].lerp_to_gamma(Color32::GRAY, 0.3),
            is_speaking: seat.is_some_and(|(meeting, side)| speaker(meeting) == Some(side)),
        }
    }

    /// The same figure `phase` of the way from where it was `before`.
    fn walking_from(self, before: &Self, phase: f32) -> Self {
        let eased = smoothstep(phase);
        let between = |from: f32, to: f32| from + (to - from) * eased;
        let stride = (before.feet.distance(self.feet) * 0.03).min(0.12);
        Self {
            feet: before.feet.lerp(self.feet, eased),
            size: between(before.size, self.size),
            gaze: between(before.gaze, self.gaze),
            bounce: stride * (phase * TAU * 1.5).sin().abs(),
            ..self
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (palette, this) = (canvas.palette, Selection::Agent(self.id));
        let at = |x: f32, y: f32| self.feet + vec2(x, y + self.bounce) * self.size;
        let underfoot = |art, width: f32| {
            let centre = self.feet + vec2(0.0, 0.08);
            Sprite::new(art, centre, 0.0).sized(vec2(width, width * 0.3) * self.size)
        };
        canvas.add(underfoot(shapes::DISC, 1.7).tinted(Color32::from_black_alpha(60)));
        if canvas.focus == Some(this) {
            canvas.add(underfoot(shapes::DISC, 2.4).tinted(palette.highlight));
        }
        canvas.add(Sprite::new(BODY, at(0.0, 1.05), 2.1 * self.size).tinted(self.coat));
        canvas.add(Sprite::new(self.head, at(0.0, 2.45), 1.5 * self.size));
        let face = if self.is_speaking { SPEAKING } else { LISTENING };
        canvas.add(Sprite::new(face, at(0.14 * self.gaze, 2.45), 1.5 * self.size));
        if self.id == NEWCOMER {
            canvas.add(Sprite::new(NOTEBOOK, at(0.4, 1.15), 1.15 * self.size));
        }
        for height in [0.8, 2.2] {
            canvas.clickable(this, at(0.0, height), 0.95 * self.size);
        }
        if let Some(font) = font(canvas, if self.size < 0.8 { 0.32 } else { 0.4 }) {
            let below = canvas.projection.to_screen(self.feet - vec2(0.0, 0.22));
            let painter = canvas.painter;
            painter.text(below, Align2::CENTER_TOP, self.name, font, palette.text);
        }
    }
}

/// Who has just spoken, if anybody has.
fn speaker(meeting: &Meeting) -> Option<Side> {
    let last = meeting.interaction.messages.last()?;
    (meeting.phase == Phase::Talking).then_some(last.speaker)
}

/// Draws everybody, `phase` of the way from one tick to the next.
pub fn draw(canvas: &mut Canvas, square: &Square, (before, now): (&Market, &Market), phase: f32) {
    let trader = |&trader| {
        let [before, now] = [before, now].map(|it| Figure::trader(canvas, square, it, trader));
        now.walking_from(&before, phase)
    };
    let mut figures = now.traders.iter().map(trader).collect_vec();
    figures.push(Figure {
        id: NEWCOMER,
        name: "Newcomer",
        feet: square.newcomer(),
        size: 1.0,
        gaze: 0.5,
        bounce: 0.0,
        head: NEWCOMERS_HEAD,
        coat: canvas.palette.indicator,
        is_speaking: false,
    });
    figures.sort_by(|a, b| b.feet.y.total_cmp(&a.feet.y));
    figures.iter().for_each(|figure| figure.draw(canvas));
}

/// The word just said and, fading, the one that it answers; or who is punished on parting.
pub fn draw_speech(
    canvas: &mut Canvas,
    square: &Square,
    market: &Market,
    meeting: &Meeting,
    phase: f32,
) {
    let palette = canvas.palette;
    let bubble = |canvas: &Canvas, side, text: &str, icon, border, opacity| {
        let tip = square.seat(meeting.stall, side) + vec2(0.0, HEIGHT + 0.05);
        // A long word leans inwards, to keep clear of the next stall.
        let lean = (0.17 * text.len() as f32 - 1.0).max(0.0) * facing(side);
        let plate = Plate {
            text,
            letter_height: 0.56,
            widest: f32::INFINITY,
            icon,
            border,
            tail: Some(tip),
            opacity,
        };
        plate.draw(canvas, Align2::CENTER_BOTTOM, tip + vec2(lean, 0.35));
        tip + vec2(lean, 0.8)
    };
    if meeting.phase != Phase::Talking {
        let punished = meeting.interaction.punished.unwrap_or_default();
        for side in Side::BOTH.into_iter().filter(|side| punished[side.index()]) {
            let sign = Some((shapes::INFRINGING, Color32::WHITE));
            bubble(canvas, side, "punished", sign, palette.bad, 4.0 * phase);
        }
        return;
    }
    // The bubble takes the colour of what its word has done.
    let mut changed = market.links_of(meeting).filter(|it| it.since == market.tick);
    let effect = changed.next().map(|it| Look::of(it.state, palette).colour);
    let styles = [(effect, 4.0 * phase), (None, (1.0 - phase).max(0.55))];
    for (message, (effect, opacity)) in meeting.interaction.messages.iter().rev().zip(styles) {
        let this = select(message.word);
        let border = match canvas.focus == Some(this) {
            true => palette.highlight,
            false => effect.unwrap_or(palette.weak),
        };
        let word = market.custom.vocabulary.name(message.word);
        let centre = bubble(canvas, message.speaker, word, None, border, opacity);
        canvas.clickable(this, centre, 1.1);
    }
}

/// The newcomer's view of the word pointed out, or else its latest change of mind, and at
/// the end how far it has come.
pub fn draw_thought(canvas: &mut Canvas, square: &Square, market: &Market) {
    let (palette, vocabulary) = (canvas.palette, &market.custom.vocabulary);
    let beliefs = &market.notes.inference().beliefs;
    let is_pointed_out = |belief: &&Belief| canvas.focus == Some(select(belief.word));
    let is_done = market.heard as u64 == market.wanted;
    let latest = market.notes.shown().news().next().filter(|_| !is_done);
    let belief = beliefs.iter().find(is_pointed_out).or(latest);
    let sure = beliefs.iter().filter(|belief| belief.confident).count();
    let (text, is_sure) = match belief {
        Some(belief) => {
            let opening = if belief.confident { "Surely" } else { "Perhaps" };
            let claim = vocabulary.predicate(belief.reading.meaning).replacen(" “", "\n“", 1);
            (format!("{opening} {} {claim}", vocabulary.name(belief.word)), belief.confident)
        }
        None if !is_done => ("What do these words mean?".to_owned(), false),
        None if sure == vocabulary.len() => ("Now I am sure of every word".to_owned(), true),
        None => (format!("I am sure of {sure} of the {} words", vocabulary.len()), false),
    };
    let border = if is_sure { palette.accent } else { palette.weak };
    let head = square.newcomer() + vec2(0.0, 2.4);
    for (offset, radius) in [(vec2(0.95, -0.1), 0.08), (vec2(1.3, -0.35), 0.14)] {
        let centre = canvas.projection.to_screen(head + offset);
        let scale = canvas.projection.scale;
        let outline = Stroke::new(0.045 * scale, border);
        canvas.painter.circle(centre, radius * scale, palette.card, outline);
    }
    let at = head + vec2(1.6, -0.9);
    let plate = Plate {
        text: &text,
        letter_height: 0.44,
        widest: square.bounds.right() - at.x - 0.6,
        icon: None,
        border,
        tail: None,
        opacity: 1.0,
    };
    plate.draw(canvas, Align2::LEFT_CENTER, at);
    if let Some(belief) = belief {
        for along in [1.0, 2.5, 4.0] {
            canvas.clickable(select(belief.word), at + vec2(along, 0.0), 1.0);
        }
    }
}
