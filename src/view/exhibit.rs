//! What a world provides in order to be seen.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::egui::{Color32, Rect, Response, Ui};
use super::{Art, Canvas, Edits, Palette};
use crate::experiment::figure::Figure;
use crate::param::Settings;
use crate::scene::Scene;
use crate::sim::Simulation;

/// A copy of one world at one tick, which knows how to show itself.
pub trait Exhibit: Any + Send + Sync {
    /// Copies what is needed. This runs on the simulation's thread, up to 60 times a second;
    /// `earlier` is some earlier copy from the same run, whose unchanging parts can be shared.
    fn capture(simulation: &Simulation, earlier: Option<&Self>) -> Self
    where
        Self: Sized;

    /// The part of the world, with y up, that a stage of this width over height first shows.
    fn bounds(&self, aspect: f32) -> Rect;

    /// Draws the world, back to front.
    fn draw(&self, canvas: &mut Canvas, motion: Motion);

    /// What the symbols on the stage mean.
    fn legend(&self, palette: &Palette) -> Vec<LegendEntry>;

    /// The run's standing in a few words, such as its verdict.
    fn badges(&self) -> Vec<Badge>;

    /// The names of the side panel's tabs. Videos show the first.
    fn tabs(&self) -> &'static [&'static str];

    /// Fills the side panel, which is about 320 points wide. In the window it scrolls. In a
    /// video it must fit in [`Desk::height`].
    fn panel(&self, tab: usize, ui: &mut Ui, desk: &mut Desk);

    /// Describes what the user has clicked.
    fn inspect(&self, selection: Selection, ui: &mut Ui, desk: &mut Desk);
}

/// How far the picture has come from the tick before.
#[derive(Clone, Copy)]
pub struct Motion<'a> {
    /// From 0, at the tick before, to 1, at this one.
    pub phase: f32,
    pub(crate) previous: Option<&'a dyn Exhibit>,
}

impl<'a> Motion<'a> {
    /// The exhibit of the tick before; `None` when the picture should stand at this tick.
    pub fn previous<E: Exhibit>(&self) -> Option<&'a E> {
        (self.previous.filter(|_| self.phase < 1.0)? as &dyn Any).downcast_ref()
    }
}

/// Something that can be clicked, by an id that lasts from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A car or another agent.
    Agent(u64),
    /// A norm, or a word.
    Norm(usize),
}

impl Selection {
    /// A norm by what it says. Its place in a list would pass to another norm after a revision.
    pub(crate) fn of_norm(norm: impl Hash) -> Self {
        Self::Norm(FxBuildHasher.hash_one(norm) as usize)
    }
}

/// What a panel may know of the user, and ask on their behalf.
pub struct Desk<'a> {
    /// The settings at the tick shown.
    pub settings: &'a Settings,
    /// False in a video or presentation, where controls should be left out.
    pub interactive: bool,
    /// The height of the panel in points.
    pub height: f32,
    /// What is being inspected. A panel may change it.
    pub selection: Option<Selection>,
    /// What the pointer is over, which the stage then highlights.
    pub hovered: Option<Selection>,
    pub(crate) edits: Edits,
    pub(crate) detour: Option<Detour>,
    pub(crate) export: Option<Figure>,
}

/// Makes a scene from the one on the screen.
pub(crate) type Detour = Box<dyn FnOnce(&Scene) -> anyhow::Result<Scene>>;

impl<'a> Desk<'a> {
    /// A desk with nothing selected.
    pub fn new(settings: &'a Settings, interactive: bool, height: f32) -> Self {
        Self {
            settings,
            interactive,
            height,
            selection: None,
            hovered: None,
            edits: Edits::default(),
            detour: None,
            export: None,
        }
    }

    /// Asks for a live parameter to be changed. If the world refuses, the window says why, and
    /// makes none of the changes asked for in this frame.
    pub fn edit(&mut self, key: &'static str, value: impl ToString) {
        self.edits.changes.push((key, value.to_string()));
    }

    /// Lets a widget stand for `what`: hovering points that out on the stage, and a click inspects it.
    pub fn offer(&mut self, what: Selection, widget: &Response) {
        if widget.contains_pointer() {
            self.hovered = Some(what);
        }
        if widget.clicked() {
            self.selection = Some(what);
        }
    }

    /// Asks the user where to save a plot, as SVG or CSV.
    pub fn export(&mut self, figure: Figure) {
        self.export = Some(figure);
    }

    /// Asks to show a scene made from the one on the screen, such as a counterexample. The user
    /// can return to their own run from it.
    pub fn detour(&mut self, derive: impl FnOnce(&Scene) -> anyhow::Result<Scene> + 'static) {
        self.detour = Some(Box::new(derive));
    }
}

/// A few words with a colour and an icon.
#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    /// The words.
    pub text: String,
    /// Whether they are good news.
    pub tone: Tone,
    /// A sentence or two more, shown on hover.
    pub help: String,
}

/// Whether something is good news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Tone {
    Good,
    Neutral,
    Bad,
}

/// One symbol and its meaning.
pub struct LegendEntry {
    /// Tinted art, back to front, each with its size as a share of the whole.
    pub symbol: Vec<(Art, Color32, f32)>,
    /// What it means.
    pub meaning: &'static str,
}

impl LegendEntry {
    /// A vehicle's `body`, under the badge for its conduct if it has one.
    pub(crate) fn vehicle(
        body: (Art, Color32, f32),
        badge: Option<Art>,
        meaning: &'static str,
    ) -> Self {
        let badge = badge.map(|art| (art, Color32::WHITE, 0.55));
        Self { symbol: [body].into_iter().chain(badge).collect(), meaning }
    }
}

/// The stretch that ends a video, in which everyone obeys.
#[derive(Clone, Copy, Debug)]
pub struct Encore {
    /// The live parameter that makes them.
    pub key: &'static str,
    /// Its value.
    pub value: &'static str,
    /// The caption meanwhile.
    pub caption: &'static str,
}

type Capture = fn(&Simulation, Option<&dyn Exhibit>) -> Arc<dyn Exhibit>;

/// How one kind of world is shown.
#[derive(Clone, Copy)]
pub struct View {
    /// The [name](crate::sim::Model::name) of that world.
    pub world: &'static str,
    /// The ticks a second at which the eye can follow it.
    pub pace: f64,
    /// Whether most happens early, so that time reads better on a logarithmic axis.
    pub log_time: bool,
    /// How its videos end.
    pub encore: Option<Encore>,
    pub(crate) capture: Capture,
}

impl View {
    /// Shows `world` through exhibits of type `E`, at `pace` ticks a second.
    pub fn of<E: Exhibit>(world: &'static str, pace: f64) -> Self {
        let capture: Capture = |simulation, earlier| {
            Arc::new(E::capture(
                simulation,
                earlier.and_then(|earlier| (earlier as &dyn Any).downcast_ref()),
            ))
        };
        Self { world, pace, log_time: false, encore: None, capture }
    }

    /// Puts time on a logarithmic axis at first.
    pub fn with_log_time(self) -> Self {
        Self { log_time: true, ..self }
    }

    /// Ends its videos with an encore.
    pub fn with_encore(self, encore: Encore) -> Self {
        Self { encore: Some(encore), ..self }
    }
}

/// The views that a program knows.
#[derive(Clone, Default)]
pub struct Views(Vec<View>);

impl Views {
    /// Adds a view, in place of any for the same world.
    pub fn add(&mut self, view: View) -> &mut Self {
        self.0.retain(|known| known.world != view.world);
        self.0.push(view);
        self
    }

    pub(crate) fn find(&self, world: &str) -> anyhow::Result<View> {
        let view = self.0.iter().find(|view| view.world == world).copied();
        view.ok_or_else(|| anyhow::anyhow!("nothing here can draw the world `{world}`: use `run`"))
    }
}
