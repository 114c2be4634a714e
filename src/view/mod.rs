//! Drawing: how a world is shown, in the window and in videos alike.
//!
//! A view never touches a running simulation. It copies what it needs into an [`Exhibit`] on the
//! simulation's thread, draws from that, and asks for changes through a [`Desk`].

mod art;
#[cfg(test)]
pub(crate) mod bench;
mod canvas;
mod editor;
mod edits;
mod exhibit;
pub(crate) mod meaning;
mod mirror;
pub(crate) mod revision;
mod runs;
mod scatter;
mod theme;
pub mod widgets;

mod highway;
mod junction;
mod market;

pub use art::{Art, icons, shapes};
pub use bevy_egui::egui;
pub use canvas::{Canvas, Projection, Sprite};
pub(crate) use edits::Edits;
pub(crate) use exhibit::Detour;
pub use exhibit::{
    Badge, Desk, Encore, Exhibit, LegendEntry, Motion, Selection, Tone, View, Views,
};
pub(crate) use mirror::{Screen, Stage, add_screen, require_adapter};
pub(crate) use runs::{Runs, Snapshot};
pub use theme::Palette;
pub(crate) use theme::install_theme;

impl Views {
    /// The views of Giveway's own worlds.
    pub fn built_in() -> Self {
        let mut views = Self::default();
        junction::register(&mut views);
        highway::register(&mut views);
        market::register(&mut views);
        views
    }
}
