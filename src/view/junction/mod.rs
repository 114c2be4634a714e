//! The junction as it is drawn.

mod cards;
mod form;
mod inspector;
mod livery;
mod network;
mod picture;
mod scenery;
mod signals;
mod standing;
mod traffic;

use std::sync::Arc;

use self::scenery::Scenery;
use self::signals::{Lock, Signals};
use self::traffic::Traffic;
use super::egui::{Color32, Rect, Ui};
use super::{
    Badge, Canvas, Desk, Encore, Exhibit, LegendEntry, Motion, Palette, Selection, View, Views,
    shapes, widgets,
};
use crate::sim::Simulation;
use crate::synthesis::Node;
use crate::worlds::junction::{
    Assessment, Fleet, Regulator, Road, Tally, TallyUnderLights, Verdict, Vocabulary,
};

pub fn register(views: &mut Views) {
    let encore = Encore {
        key: "infringement",
        value: "0",
        caption: "The final norms, with everyone obeying them",
    };
    views.add(View::of::<Junction>("junction", 3.0).with_log_time().with_encore(encore));
}

struct Junction {
    tick: u64,
    is_learning: bool,
    scenery: Arc<Scenery>,
    traffic: Traffic,
    regulator: Regulator,
    vocabulary: Vocabulary,
    fleet: Fleet,
    signals: Signals,
    lock: Option<Lock>,
    assessment: Option<Assessment>,
    /// Under norms, then under lights if there are any.
    tallies: Vec<Tally>,
}

impl Junction {
    fn verdict(&self) -> Option<&Verdict> {
        self.assessment.as_ref().map(|assessment| &assessment.verdict)
    }

    fn node(&self, selection: Option<Selection>) -> Option<&Node> {
        let selection = selection.filter(|it| matches!(it, Selection::Norm(_)))?;
        self.regulator.network().nodes().iter().find(|node| select(node) == selection)
    }

    /// 1 for a norm that has just changed, fading to 0 over a few ticks.
    fn freshness(&self, node: &Node) -> f32 {
        node.history.back().map_or(0.0, |&(tick, _)| widgets::freshness(tick, self.tick))
    }
}

fn select(node: &Node) -> Selection {
    Selection::of_norm(&node.norm)
}

impl Exhibit for Junction {
    fn capture(simulation: &Simulation, earlier: Option<&Self>) -> Self {
        let (world, setting) =
            (simulation.world(), |key| simulation.settings().field::<String>(key));
        let map = &world.resource::<Road>().map;
        Self {
            tick: simulation.tick(),
            is_learning: setting("strategy") != "none",
            scenery: earlier.map_or_else(
                || Arc::new(Scenery::of(map, setting("script") != "[]")),
                |earlier| earlier.scenery.clone(),
            ),
            traffic: Traffic::capture(world, map),
            regulator: world.resource::<Regulator>().clone(),
            vocabulary: world.resource::<Vocabulary>().clone(),
            fleet: world.resource::<Fleet>().clone(),
            signals: Signals::capture(world, map),
            lock: Lock::capture(world, map),
            // The window waits for a run's very first picture, so that one is never held up by a proof.
            assessment: (earlier.is_some() || simulation.tick() > 0)
                .then(|| Assessment::once_quiet(world))
                .flatten(),
            tallies: std::iter::once(world.resource())
                .chain(TallyUnderLights::of(world))
                .cloned()
                .collect(),
        }
    }

    fn bounds(&self, _aspect: f32) -> Rect {
        self.scenery.bounds
    }

    fn draw(&self, canvas: &mut Canvas, motion: Motion) {
        self.scenery.draw(canvas);
        self.lock.iter().for_each(|lock| lock.draw(canvas));
        self.signals.draw(canvas);
        let grammar = self.vocabulary.grammar();
        let (focus, norm) = (canvas.focus, self.node(canvas.focus));
        let is_pointed_out = |car: &traffic::CarView| {
            focus == Some(Selection::Agent(car.id))
                || norm.is_some_and(|node| car.is_bound_by(&node.norm, grammar))
        };
        let previous = motion.previous::<Self>().map(|previous| &previous.traffic);
        self.traffic.draw(canvas, previous, motion.phase, is_pointed_out);
    }

    fn legend(&self, palette: &Palette) -> Vec<LegendEntry> {
        let car = |colour, badge, meaning| {
            LegendEntry::vehicle((shapes::CAR_BODY, colour, 1.0), badge, meaning)
        };
        let mut legend = vec![
            car(palette.free, None, "no norm applies"),
            car(palette.complying, Some(shapes::COMPLYING), "obeys"),
            car(palette.infringing, Some(shapes::INFRINGING), "infringes"),
            LegendEntry {
                symbol: vec![(shapes::BURST, Color32::WHITE, 0.9)],
                meaning: "collision",
            },
        ];
        if !self.fleet.all_stop() {
            let symbol =
                vec![(shapes::CAR_BODY, palette.free, 1.0), (livery::BEACON, Color32::WHITE, 1.0)];
            legend.push(LegendEntry { symbol, meaning: "never stops" });
        }
        if self.traffic.cars().iter().any(|car| car.stalled) {
            legend.push(car(palette.stalled, None, "held up"));
        }
        legend
    }

    fn badges(&self) -> Vec<Badge> {
        standing::badges(self)
    }

    fn tabs(&self) -> &'static [&'static str] {
        &["Norms", "Network", "Verdict"]
    }

    fn panel(&self, tab: usize, ui: &mut Ui, desk: &mut Desk) {
        match tab {
            0 => cards::show(self, ui, desk),
            1 => network::show(self, ui, desk),
            _ => standing::show(self, ui, desk),
        }
    }

    fn inspect(&self, selection: Selection, ui: &mut Ui, desk: &mut Desk) {
        match (selection, self.node(Some(selection))) {
            (Selection::Agent(id), _) => inspector::car(self, id, ui, desk),
            (_, Some(node)) => inspector::norm(self, node, ui, desk),
            (_, None) => _ = ui.weak("This norm has not been found yet at this tick."),
        }
    }
}
