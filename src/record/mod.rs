//! Films a scene, with no display and no outside program.

mod director;
mod encode;
mod film;
mod screen;
mod script;
mod studio;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::{Context, ensure};

use self::director::Director;
use self::encode::Format;
pub use self::film::{Film, Pace, SECONDS, Size};
use self::screen::FilmScreen;
use self::studio::Studio;
use crate::panel::plots::Plots;
use crate::scene::Scene;
use crate::sim::Report;
use crate::view::{Runs, View, require_adapter};

/// How far a recording has come, and the way to stop it. Shared between threads.
#[derive(Default)]
pub struct Progress {
    pub frames_done: AtomicU64,
    /// Zero while the run is still being simulated.
    pub frames: AtomicU64,
    /// Once set, the file is closed with the frames it has.
    pub stop: AtomicBool,
}

/// A finished recording.
pub struct Recording {
    pub frames: usize,
    pub seconds: f64,
    pub size: Size,
    pub was_stopped: bool,
    /// Of the filmed run at its last tick, before any encore.
    pub report: Report,
}

impl Film {
    pub fn record(
        &self,
        scene: &Scene,
        view: View,
        progress: &Progress,
    ) -> anyhow::Result<Recording> {
        let (format, size) = self.check()?;
        let runs = Runs::start(scene, view)?;
        require_adapter()?;
        let mut director = Director::new(self, view, self.see_through(runs, format, progress)?);
        let shots = director.script(format);
        progress.frames.store(shots.len() as u64, Relaxed);

        let plots = Plots::new(view.log_time, Some(shots[shots.len() - 1].position.ceil() as u64));
        let screen =
            FilmScreen::new(self, size, scene.clone(), plots, director.frame(&shots[0], 0.0)?);
        let mut studio = Studio::new(screen, size, format.fps());
        let (sender, receiver) = mpsc::sync_channel(4);
        studio.roll(sender)?;

        let (path, count) = (std::path::absolute(&self.path)?, shots.len());
        let frames = std::thread::scope(|scope| {
            let frames = receiver
                .into_iter()
                .take(count)
                .inspect(|_| _ = progress.frames_done.fetch_add(1, Relaxed));
            let encoder = scope.spawn(|| format.write(&path, size, frames));
            let mut previous = shots[0].position;
            // The last frame is drawn again until it has come back from the graphics adapter.
            for shot in shots.iter().chain(std::iter::repeat_n(&shots[count - 1], 8)) {
                if encoder.is_finished() || progress.stop.load(Relaxed) {
                    break;
                }
                let ticks_a_second = (shot.position
                    - std::mem::replace(&mut previous, shot.position))
                    * f64::from(format.fps());
                studio.screen::<FilmScreen>().frame = director.frame(shot, ticks_a_second)?;
                studio.draw()?;
            }
            drop(studio);
            let written = encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.with_context(|| format!("cannot write {}", self.path.display()))
        })?;
        Ok(Recording {
            frames,
            seconds: frames as f64 / f64::from(format.fps()),
            size,
            was_stopped: frames < count,
            report: director.report(),
        })
    }

    /// Runs to the last tick to be filmed, so that the script knows what is coming.
    fn see_through(
        &self,
        mut runs: Runs,
        format: Format,
        progress: &Progress,
    ) -> anyhow::Result<Runs> {
        while self.to.map_or(!runs.finished(), |to| runs.tick() < to) {
            ensure!(!progress.stop.load(Relaxed), "stopped before the first frame");
            runs.step(false);
        }
        let last = runs.tick();
        ensure!(self.from <= last, "the run ends at tick {last}, before the film would begin");
        ensure!(
            self.from < last || format == Format::Png,
            "the run ends at tick {last}, so a film from there would stand still: begin earlier, or make a .png"
        );
        Ok(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;
    use crate::view::Views;

    #[test]
    fn a_picture_may_be_of_one_tick_but_a_film_may_not() {
        let folder = tempfile::tempdir().unwrap();
        let mut scene = Catalog::built_in().scene("market").unwrap();
        scene.set("interactions=3").unwrap();
        let view = Views::built_in().find("market").unwrap();
        let last_tick = |name: &str, from, to| {
            let film = Film { path: folder.path().join(name), from, to, ..Film::default() };
            let (format, _) = film.check()?;
            let runs =
                film.see_through(Runs::start(&scene, view)?, format, &Progress::default())?;
            anyhow::Ok(runs.tick())
        };
        let end = last_tick("a.mp4", 0, None).unwrap();
        assert_eq!(last_tick("a.gif", end - 1, None).unwrap(), end);
        for (from, to, last) in [(end, None, end), (2, Some(2), 2), (0, Some(0), 0)] {
            assert_eq!(last_tick("a.png", from, to).unwrap(), last);
            for name in ["a.mp4", "a.gif"] {
                let refusal = last_tick(name, from, to).unwrap_err().to_string();
                assert!(refusal.contains("would stand still"), "{refusal}");
            }
        }
    }
}
