//! The market as it is drawn.

mod beliefs;
mod inspector;
mod links;
mod people;
mod plate;
mod square;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy_ecs::prelude::{Component, World};
use itertools::Itertools;

use self::beliefs::Notes;
use self::square::Square;
use super::egui::{Rect, Ui};
use super::{
    Badge, Canvas, Desk, Exhibit, LegendEntry, Motion, Palette, Selection, Tone, View, Views,
    widgets::grouped,
};
use crate::commitments::{Side, Word};
use crate::sim::{Simulation, members};
use crate::worlds::market::{
    Custom, Link, Meeting, Newcomer, Overheard, Study, Tally, Trade, Trader,
};

/// The newcomer's id among the agents. A trader's is its number.
const NEWCOMER: u64 = u64::MAX;
/// How many of the last interactions the panel lists.
const RECENT: usize = 6;

pub fn register(views: &mut Views) {
    views.add(View::of::<Market>("market", 2.0).with_log_time());
}

struct Market {
    tick: u64,
    custom: Arc<Custom>,
    stalls: usize,
    traders: Vec<Trader>,
    meetings: Vec<Meeting>,
    links: Vec<Link>,
    tally: Tally,
    notes: Arc<Notes>,
    heard: usize,
    /// How many interactions the newcomer will hear in all.
    wanted: u64,
    /// The last interactions heard, the latest first.
    recent: Vec<Overheard>,
}

impl Market {
    /// The meeting that `trader` is in, and on which side.
    fn seat(&self, trader: Trader) -> Option<(&Meeting, Side)> {
        let mut seats = self.meetings.iter().cartesian_product(Side::BOTH);
        seats.find(|(meeting, side)| meeting.traders[side.index()] == trader)
    }

    fn links_of(&self, meeting: &Meeting) -> impl Iterator<Item = &Link> {
        let stall = meeting.stall;
        self.links.iter().filter(move |link| link.stall == stall)
    }
}

fn select(word: Word) -> Selection {
    Selection::Norm(word.index())
}

/// A copy of every component of one kind, in order of `key`.
fn all<C: Component + Clone, K: Ord>(world: &World, key: impl Fn(&C) -> K) -> Vec<C> {
    members::<&C, K>(world, |member| key(member)).into_iter().cloned().collect()
}

impl Exhibit for Market {
    fn capture(simulation: &Simulation, earlier: Option<&Self>) -> Self {
        let world = simulation.world();
        let (newcomer, study) = (world.resource::<Newcomer>(), world.resource::<Study>());
        let notes = earlier
            .map(|earlier| earlier.notes.clone())
            .filter(|notes| notes.are_current(newcomer, study.learner));
        Self {
            tick: simulation.tick(),
            custom: earlier.map_or_else(
                || Arc::new(world.resource::<Custom>().clone()),
                |earlier| earlier.custom.clone(),
            ),
            stalls: world.resource::<Trade>().stalls as usize,
            traders: all(world, |&trader: &Trader| trader),
            meetings: all(world, |meeting: &Meeting| meeting.stall),
            links: all(world, |link: &Link| (link.stall, link.slot)),
            tally: world.resource::<Tally>().clone(),
            notes: notes.unwrap_or_else(|| Arc::new(Notes::take(newcomer, study.learner))),
            heard: newcomer.heard(),
            wanted: study.interactions,
            recent: newcomer.overheard().rev().take(RECENT).cloned().collect(),
        }
    }

    fn bounds(&self, aspect: f32) -> Rect {
        Square::new(self.stalls, aspect).bounds
    }

    fn draw(&self, canvas: &mut Canvas, motion: Motion) {
        let square = Square::new(self.stalls, canvas.projection.screen.aspect_ratio());
        let previous = motion.previous::<Self>();
        let phase = previous.map_or(1.0, |_| motion.phase);
        square.draw(canvas);
        people::draw(canvas, &square, (previous.unwrap_or(self), self), phase);
        for meeting in &self.meetings {
            links::draw(canvas, &square, self, meeting, phase);
            people::draw_speech(canvas, &square, self, meeting, phase);
        }
        people::draw_thought(canvas, &square, self);
    }

    fn legend(&self, palette: &Palette) -> Vec<LegendEntry> {
        links::legend(palette)
    }

    fn badges(&self) -> Vec<Badge> {
        let truth = &self.custom.community.specification;
        let beliefs = &self.notes.inference().beliefs;
        let (right, words) = (self.notes.inference().right(truth), truth.words());
        let sure = beliefs.iter().filter(|belief| belief.confident).count();
        vec![Badge {
            text: format!("{right} of {words} words right"),
            tone: if right == words { Tone::Good } else { Tone::Neutral },
            help: format!(
                "The newcomer has heard {} of {} interactions, and is sure of {sure} of the words. \
                 It is never told whether it is right.",
                grouped(self.heard as u64),
                grouped(self.wanted)
            ),
        }]
    }

    fn tabs(&self) -> &'static [&'static str] {
        &["Beliefs", "Overheard"]
    }

    fn panel(&self, tab: usize, ui: &mut Ui, desk: &mut Desk) {
        match tab {
            0 => beliefs::show(self, ui, desk),
            _ => inspector::overheard(self, ui),
        }
    }

    fn inspect(&self, selection: Selection, ui: &mut Ui, desk: &mut Desk) {
        match selection {
            Selection::Agent(NEWCOMER) => inspector::newcomer(self, ui, desk),
            Selection::Agent(id) if id < self.traders.len() as u64 => {
                inspector::trader(self, Trader(id as usize), ui, desk)
            }
            Selection::Norm(index) if index < self.custom.vocabulary.len() => {
                inspector::word(self, Word(index as u32), ui)
            }
            _ => _ = ui.weak("That is not in this market."),
        }
    }
}
