//! `giveway record`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::json;

use super::Outcome;
use super::output::{print_result, progress};
use super::scene_args::SceneArgs;
use super::window::Look;
use crate::Catalog;
use crate::record::{Film, Pace, Progress, Size};
use crate::view::Views;

/// Make a video or a picture of a run; needs no display and no ffmpeg
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway record junction --out junction.mp4
  giveway record junction --compare strategy=iron --out both.mp4
  giveway record highway --from 200 --to 300 --pace constant --world-only --seconds 8 --out clip.gif
  giveway record market --size 1920x1080 --theme light --out end.png")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A .mp4 or .gif of the run, or a .png of its last tick
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    /// In pixels [default: 1280x720, or 960x540 for a GIF]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The length of the film, into which the whole run fits
    #[arg(long, value_name = "S", default_value_t = Film::default().seconds)]
    seconds: f64,
    /// `story` has a title, slows down for what matters and sums up; `constant` does not
    #[arg(long, default_value_t = Pace::Story)]
    pace: Pace,
    /// The first tick filmed
    #[arg(long, value_name = "TICK", default_value_t = 0)]
    from: u64,
    /// The last tick filmed [default: the scene's end]
    #[arg(long, visible_alias = "ticks", value_name = "TICK")]
    to: Option<u64>,
    /// Leave out the heading, cards and plots
    #[arg(long)]
    world_only: bool,
    #[command(flatten)]
    look: Look,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, catalog: &Catalog, views: &Views) -> anyhow::Result<Outcome> {
    let scene = args.look.open(&args.scene, catalog)?;
    let view = views.find(scene.model.name())?;
    let Args { out: path, force: replace, size, seconds, pace, from, to, world_only, .. } = args;
    let film = Film {
        path,
        replace,
        size,
        seconds,
        pace,
        from,
        to,
        world_only,
        theme: args.look.theme.into(),
    };

    let state = Arc::new(Progress::default());
    let interrupted = state.clone();
    ctrlc::set_handler(move || interrupted.stop.store(true, Relaxed))?;
    let recording = std::thread::scope(|scope| {
        let (recording, bar) =
            (scope.spawn(|| film.record(&scene, view, &state)), progress("frames", Some(0)));
        while !recording.is_finished() {
            bar.set_length(state.frames.load(Relaxed));
            bar.set_position(state.frames_done.load(Relaxed));
            std::thread::sleep(Duration::from_millis(30));
        }
        recording.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;

    let name = film.path.display();
    anyhow::ensure!(
        !recording.was_stopped,
        "interrupted; {name} holds the first {:.1} s",
        recording.seconds
    );
    let length =
        if recording.frames == 1 { String::new() } else { format!(", {:.1} s", recording.seconds) };
    let mut fields = recording.report.fields;
    let hash = fields["state_hash"].as_str().unwrap_or_default();
    let summary = format!(
        "Wrote {name} ({}{length}): {} ticks, state {hash}",
        recording.size, fields["ticks"]
    );
    fields.extend([
        ("file".to_owned(), json!(name.to_string())),
        ("frames".to_owned(), json!(recording.frames)),
    ]);
    print_result(args.json, &fields, summary)?;
    Ok(Outcome::Done)
}
