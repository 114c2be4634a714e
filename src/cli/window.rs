//! `giveway [SCENE]`

use super::scene_args::SceneArgs;
use super::{Outcome, run};
use crate::Catalog;
use crate::view::Views;
use crate::view::egui;
use crate::window::{self, Lab};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Open paused at this tick
    #[arg(long, value_name = "TICK")]
    at: Option<u64>,
    #[command(flatten)]
    look: Look,
    /// Play for this many seconds, print the frame rate and peak memory as JSON, and close
    #[arg(long, value_name = "SECONDS", hide_short_help = true)]
    measure_frames: Option<u16>,
}

/// What the window and `record` have in common.
#[derive(clap::Args)]
pub struct Look {
    /// Show a second run beside the first, with the same seed and this one difference
    #[arg(long, value_name = "KEY=VALUE")]
    pub compare: Option<String>,
    /// The colours
    #[arg(long, value_enum, default_value_t = Theme::Dark)]
    pub theme: Theme,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Theme {
    Dark,
    Light,
}

impl From<Theme> for egui::Theme {
    fn from(theme: Theme) -> Self {
        egui::Theme::from_dark_mode(matches!(theme, Theme::Dark))
    }
}

pub fn run(args: Args, catalog: &Catalog, views: &Views) -> anyhow::Result<Outcome> {
    let mut scene = args.scene.open(catalog)?;
    scene.compare = args.look.compare.or(scene.compare);
    if let Some(tick) = args.at.filter(|&tick| tick != scene.tick) {
        (scene.tick, scene.state_hash) = (tick, None);
    }
    let lab = Lab::new(catalog.clone(), views.clone(), scene, args.look.theme.into())?;
    match window::prepare(lab, args.measure_frames) {
        Ok(mut app) => {
            let exit = app.run();
            // Bevy gives 130 for Ctrl-C, which is just another way to close the window.
            let is_meant = exit.is_success() || exit == bevy::app::AppExit::from_code(130);
            anyhow::ensure!(is_meant, "the window closed after a graphics failure");
        }
        Err(reason) => return run::instead_of_window(args.scene, catalog, &reason.to_string()),
    }
    Ok(Outcome::Done)
}
