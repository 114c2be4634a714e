//! The highway as it is drawn.

mod cards;
mod charts;
mod form;
mod inspector;
mod layout;
mod panels;
mod scenery;
mod signs;
#[cfg(test)]
mod tests;
mod traffic;

use std::sync::Arc;

use self::layout::Layout;
use self::signs::Zone;
use self::traffic::Traffic;
use super::egui::{Rect, Ui};
use super::{
    Badge, Canvas, Desk, Encore, Exhibit, LegendEntry, Motion, Palette, Selection, Tone, View,
    Views,
};
use crate::revision::Confusion;
use crate::sim::Simulation;
use crate::words::percent;
use crate::worlds::highway::{Fleet, Goal, Law, Regulation, Road, Round, Rounds, Trip};

/// The most trips that are copied for plots and previews.
const SHOWN_TRIPS: usize = 1500;

pub fn register(views: &mut Views) {
    let encore = Encore {
        key: "compliance",
        value: "1",
        caption: "The final norms, with every driver obeying them",
    };
    views.add(View::of::<Highway>("highway", 2.0).with_encore(encore));
}

struct Highway {
    road: Road,
    fleet: Fleet,
    goal: Goal,
    law: Law,
    regulation: Regulation,
    /// One for each norm on the books.
    zones: Arc<[Zone]>,
    traffic: Traffic,
    finished: Vec<Arc<Round>>,
    /// The number of the round being collected, the share of it that has arrived, and the number of the last.
    round: u32,
    progress: f64,
    last_round: u32,
    latest: Latest,
}

/// The freshest results that are enough to go by.
struct Latest {
    round: u32,
    confusion: Confusion,
    trips: Vec<Trip>,
}

impl Highway {
    fn zone(&self, selection: Option<Selection>) -> Option<&Zone> {
        self.zones.iter().find(|zone| Some(zone.id) == selection)
    }
}

impl Exhibit for Highway {
    fn capture(simulation: &Simulation, earlier: Option<&Self>) -> Self {
        let world = simulation.world();
        let (road, fleet) = (world.resource::<Road>(), world.resource::<Fleet>());
        let (law, rounds) = (world.resource::<Law>(), world.resource::<Rounds>());
        let zones = match earlier.filter(|earlier| earlier.law.statutes() == law.statutes()) {
            Some(earlier) => earlier.zones.clone(),
            None => Zone::all(law, fleet, road),
        };
        let (trips, confusion) = rounds.latest();
        Self {
            road: road.clone(),
            fleet: fleet.clone(),
            goal: world.resource::<Goal>().clone(),
            law: law.clone(),
            regulation: world.resource::<Regulation>().clone(),
            zones,
            traffic: Traffic::capture(world),
            finished: rounds.finished().to_vec(),
            round: rounds.number(),
            progress: rounds.progress(),
            last_round: rounds.last(),
            latest: Latest {
                round: rounds.latest_number(),
                confusion,
                trips: trips[..trips.len().min(SHOWN_TRIPS)].to_vec(),
            },
        }
    }

    fn bounds(&self, aspect: f32) -> Rect {
        Layout::new(&self.road, aspect).bounds
    }

    fn draw(&self, canvas: &mut Canvas, motion: Motion) {
        let layout = Layout::new(&self.road, canvas.projection.screen.aspect_ratio());
        scenery::draw_road(canvas, &layout, &self.zones);
        let previous = motion.previous::<Self>().map(|previous| &previous.traffic);
        traffic::draw(self, canvas, &layout, previous, motion.phase);
        scenery::draw_tunnels(canvas, &layout);
        signs::draw(canvas, &layout, &self.zones);
    }

    fn legend(&self, palette: &Palette) -> Vec<LegendEntry> {
        traffic::legend(&self.goal, palette)
    }

    fn badges(&self) -> Vec<Badge> {
        let is_over = self.round > self.regulation.rounds && self.progress == 0.0;
        let round = Badge {
            text: match self.round {
                round if is_over => format!("Round {} done", round - 1),
                round if round > self.last_round => format!("Round {round}"),
                round => format!("Round {round} of {}", self.last_round),
            },
            tone: Tone::Neutral,
            help: format!(
                "{} of this round's journeys have ended. The norms are revised between rounds, and an edit begins the round again.",
                percent(self.progress)
            ),
        };
        let share = self.latest.confusion.positive_share();
        let outcome = Badge {
            text: format!("{} positive", percent(share)),
            tone: if share >= 0.95 { Tone::Good } else { Tone::Bad },
            help: format!(
                "The share of journeys in round {} that met the objective, {}.",
                self.latest.round, self.regulation.objective
            ),
        };
        [round].into_iter().chain(share.is_finite().then_some(outcome)).collect()
    }

    fn tabs(&self) -> &'static [&'static str] {
        &["Norms", "Rounds"]
    }

    fn panel(&self, tab: usize, ui: &mut Ui, desk: &mut Desk) {
        match tab {
            0 => panels::norms(self, ui, desk),
            _ => panels::rounds(self, ui, desk),
        }
    }

    fn inspect(&self, selection: Selection, ui: &mut Ui, desk: &mut Desk) {
        match (selection, self.zone(Some(selection))) {
            (Selection::Agent(id), _) => inspector::vehicle(self, id, ui, desk),
            (_, Some(zone)) => inspector::norm(self, zone, ui, desk),
            (_, None) => _ = ui.weak(
                "This norm does not stand at this tick: it has been revised, or is yet to come.",
            ),
        }
    }
}
