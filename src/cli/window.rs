//! `giveway [SCENE]`

use super::scene_args::SceneArgs;
use super::{Outcome, run};
use crate::Catalog;
use crate::scene::Scene;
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
    compare: Option<String>,
    /// Leave out the second run that the scene itself shows
    #[arg(long, conflicts_with = "compare")]
    no_compare: bool,
    /// The colours
    #[arg(long, value_enum, default_value_t = Theme::Dark)]
    pub(super) theme: Theme,
}

impl Look {
    /// The scene of `args`, with the comparison asked for.
    pub fn open(&self, args: &SceneArgs, catalog: &Catalog) -> anyhow::Result<Scene> {
        let mut scene = args.open(catalog)?;
        scene.compare = self.compare.clone().or(scene.compare).filter(|_| !self.no_compare);
        Ok(scene)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Theme {
    Dark,
    Light,
}

impl From<Theme> for egui::Theme {
    fn from(theme: Theme) -> Self {
        egui::Theme::from_dark_mode(matches!(theme, Theme::Dark))
    }
}

pub fn run(args: Args, catalog: &Catalog, views: &Views) -> anyhow::Result<Outcome> {
    let scene = args.look.open(&args.scene, catalog)?;
    let lab = Lab::new(catalog.clone(), views.clone(), scene, args.at, args.look.theme.into())?;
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

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        args: Args,
    }

    #[test]
    fn a_scenes_own_comparison_is_kept_replaced_or_left_out() {
        let compared = |flags: &[&str]| {
            let Line { args } =
                Line::parse_from([&["giveway", "highway-revisers"], flags].concat());
            args.look.open(&args.scene, &Catalog::built_in()).unwrap().compare
        };
        assert_eq!(compared(&[]).as_deref(), Some("reviser=steer"));
        assert_eq!(compared(&["--compare", "lanes=2"]).as_deref(), Some("lanes=2"));
        assert_eq!(compared(&["--no-compare"]), None);
    }
}
