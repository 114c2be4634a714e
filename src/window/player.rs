//! Runs the simulation on its own thread, so that the window never waits for it.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::panic_message;
use crate::scene::Scene;
use crate::sim::{Activity, Edit, EventKind};
use crate::view::{Edits, Runs, Snapshot, View};

/// How long the simulation runs between two snapshots when it is in a hurry.
const SLICE: Duration = Duration::from_millis(16);
/// Above this many ticks a second there is no frame between two ticks to interpolate.
const SMOOTH_LIMIT: f64 = 60.0;
/// The longest that the picture takes to come to rest after a pause or a step.
const SETTLING: Duration = Duration::from_millis(250);

/// How fast the run is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// At the natural pace after each change, and ever faster while nothing changes.
    Auto,
    /// Ticks a second. Infinity is flat out.
    Fixed(f64),
}

/// How the user wants runs played. It outlasts a restart.
#[derive(Clone, Debug)]
pub struct Playback {
    pub speed: Speed,
    pub pause_on: BTreeSet<EventKind>,
}

pub enum Command {
    Play,
    Pause,
    PlayOrPause,
    Step,
    StepBack,
    Seek(u64),
    Edit(Edits),
    Configure(Playback),
}

/// What the simulation's thread last published.
#[derive(Clone)]
pub struct Frame {
    pub snapshots: Vec<Snapshot>,
    pub is_playing: bool,
    pub ticks_a_second: f64,
    /// The tick that a seek is still on its way to.
    pub seeking: Option<u64>,
    /// Taken only at rest, where it can be read.
    pub state_hash: Option<String>,
    /// The picture moves from the tick before to this one over this time.
    glide: (Instant, Duration),
    commands_done: u64,
}

impl Frame {
    pub fn phase(&self) -> f32 {
        phase(self.glide)
    }
}

fn phase((start, span): (Instant, Duration)) -> f32 {
    if start.elapsed() >= span { 1.0 } else { start.elapsed().div_duration_f32(span) }
}

/// The window's handle on the thread. Dropping it ends the thread.
pub struct Player {
    commands: Sender<Command>,
    commands_sent: u64,
    /// The key and text of each edit that may be unanswered, after how many commands went before it.
    edits_sent: Vec<(u64, (&'static str, String))>,
    published: Arc<Mutex<Option<Frame>>>,
    refusals: Mutex<Receiver<String>>,
    thread: Option<JoinHandle<()>>,
    /// What to tell the user, once the thread has panicked.
    failure: Option<String>,
    activities: Vec<Activity>,
    natural_pace: f64,
    /// As of the last [`Self::refresh`].
    pub frame: Frame,
}

impl Player {
    pub fn start(scene: &Scene, view: View, playback: Playback) -> anyhow::Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let (refuse, refusals) = mpsc::channel();
        let now = Instant::now();
        let mut worker = Worker {
            runs: Runs::start(scene, view)?,
            natural_pace: view.pace,
            playback,
            is_playing: false,
            seeking: None,
            glide: (now, Duration::ZERO),
            last_change: now,
            commands_done: 0,
            refuse,
        };
        let (frame, activities) = (worker.frame(), worker.runs.activities());
        let published = Arc::new(Mutex::new(None));
        let outbox = published.clone();
        let thread = std::thread::Builder::new()
            .name("simulation".to_owned())
            .spawn(move || worker.work(&inbox, &outbox))?;
        Ok(Self {
            commands,
            commands_sent: 0,
            edits_sent: Vec::new(),
            published,
            refusals: refusals.into(),
            thread: Some(thread),
            failure: None,
            activities,
            natural_pace: view.pace,
            frame,
        })
    }

    pub fn send(&mut self, command: Command) {
        if let Command::Edit(edits) = &command {
            self.edits_sent.retain(|&(before, _)| before >= self.frame.commands_done);
            self.edits_sent.extend(edits.changes.iter().map(|it| (self.commands_sent, it.clone())));
        }
        // A thread that has failed is found out by the next refresh.
        let _ = self.commands.send(command);
        self.commands_sent += 1;
    }

    /// Takes up the latest frame, and returns any bad news: a refused edit, or the thread's
    /// failure, which is told again whenever more is asked of it.
    pub fn refresh(&mut self) -> Option<String> {
        let ended = self.thread.take_if(|thread| thread.is_finished());
        if let Some(frame) = self.published.lock().unwrap_or_else(PoisonError::into_inner).take() {
            self.frame = frame;
        }
        let panic = ended.and_then(|thread| thread.join().err());
        if let Some(panic) = &panic {
            self.activities.clear();
            self.failure = Some(format!(
                "The simulation has crashed, and cannot go on from tick {}. Restart it (R) or open another scene (G). It said: {}",
                self.frame.snapshots[0].tick,
                panic_message(&**panic)
            ));
        }
        if self.failure.is_some() && (panic.is_some() || !self.is_settled()) {
            (self.frame.is_playing, self.frame.seeking) = (false, None);
            self.frame.commands_done = self.commands_sent;
            return self.failure.clone();
        }
        self.refusals.get_mut().ok()?.try_recv().ok()
    }

    /// Whether the frame reflects every command sent.
    pub fn is_settled(&self) -> bool {
        self.frame.commands_done == self.commands_sent && self.frame.seeking.is_none()
    }

    /// The edits that the frame does not reflect yet, as during a slow tick.
    pub fn unanswered(&self) -> Vec<Edit> {
        let Snapshot { tick, settings, .. } = &self.frame.snapshots[0];
        let sent = self.edits_sent.iter().filter(|(before, _)| *before >= self.frame.commands_done);
        sent.filter_map(|(_, (key, text))| {
            Some(Edit { tick: *tick, key, value: settings.param(key).ok()?.parse(text).ok()? })
        })
        .collect()
    }

    /// What a slow tick is busy with.
    pub fn activity(&self) -> Option<String> {
        self.activities.iter().find_map(Activity::current)
    }

    /// Plays on without stopping, at the pace that costs most to draw.
    pub fn watch_at_natural_pace(&mut self) {
        self.send(Command::Configure(Playback {
            speed: Speed::Fixed(self.natural_pace),
            pause_on: BTreeSet::new(),
        }));
        self.send(Command::Play);
    }
}

struct Worker {
    runs: Runs,
    natural_pace: f64,
    playback: Playback,
    is_playing: bool,
    seeking: Option<u64>,
    glide: (Instant, Duration),
    last_change: Instant,
    commands_done: u64,
    refuse: Sender<String>,
}

impl Worker {
    fn work(&mut self, inbox: &Receiver<Command>, outbox: &Mutex<Option<Frame>>) {
        loop {
            let wait = match (self.seeking, self.is_playing) {
                (Some(_), _) => Duration::ZERO,
                (None, true) => self.glide.1.saturating_sub(self.glide.0.elapsed()),
                (None, false) => Duration::MAX,
            };
            match inbox.recv_timeout(wait) {
                Ok(first) => {
                    for command in std::iter::once(first).chain(inbox.try_iter()) {
                        self.obey(command);
                        self.commands_done += 1;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if let Some(goal) = self.seeking {
                self.seek(goal);
            } else if self.is_playing && phase(self.glide) >= 1.0 {
                self.play();
            }
            let frame = self.frame();
            *outbox.lock().unwrap_or_else(PoisonError::into_inner) = Some(frame);
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::PlayOrPause => self.obey(if self.is_playing || self.seeking.is_some() {
                Command::Pause
            } else {
                Command::Play
            }),
            Command::StepBack => {
                self.obey(Command::Seek(self.seeking.unwrap_or(self.runs.tick()).saturating_sub(1)))
            }
            Command::Play => (self.is_playing, self.last_change) = (true, Instant::now()),
            Command::Pause => {
                (self.is_playing, self.seeking) = (false, None);
                self.hasten_glide(SETTLING);
            }
            Command::Step => {
                self.is_playing = false;
                match &mut self.seeking {
                    Some(goal) => *goal += 1,
                    None => self.runs.step(true),
                }
                self.glide = (Instant::now(), SETTLING);
            }
            Command::Seek(goal) => {
                self.runs.approach(goal);
                (self.is_playing, self.seeking) = (false, Some(goal));
            }
            Command::Edit(edits) => {
                self.last_change = Instant::now();
                if let Err(error) = self.runs.edit(&edits) {
                    // A window that has closed needs no explanation.
                    let _ = self.refuse.send(error.to_string());
                }
            }
            Command::Configure(playback) => {
                self.playback = playback;
                self.hasten_glide(Duration::from_secs_f64(1.0 / self.speed()));
            }
        }
    }

    /// Lets the present glide go on from where it is, as if a whole one took `span`.
    fn hasten_glide(&mut self, span: Duration) {
        let (now, span) = (Instant::now(), span.min(self.glide.1));
        self.glide = (now.checked_sub(span.mul_f32(phase(self.glide))).unwrap_or(now), span);
    }

    fn speed(&self) -> f64 {
        match self.playback.speed {
            Speed::Fixed(speed) => speed,
            // Play resumes at the natural pace, and after the end there is nothing to hurry towards.
            Speed::Auto if !self.is_playing || self.runs.finished() => self.natural_pace,
            Speed::Auto => {
                let doublings = (self.last_change.elapsed().as_secs_f64() - 2.5) / 0.5;
                self.natural_pace * doublings.clamp(0.0, 10.0).exp2()
            }
        }
    }

    fn seek(&mut self, goal: u64) {
        let start = Instant::now();
        while self.runs.tick() < goal && start.elapsed() < 3 * SLICE {
            self.runs.step(false);
        }
        self.seeking.take_if(|goal| self.runs.tick() >= *goal);
        self.glide = (start, Duration::ZERO);
    }

    /// Runs one tick, or a slice's worth, and stops early at an event that deserves a look.
    fn play(&mut self) {
        let (start, speed) = (Instant::now(), self.speed());
        let batch = (speed * SLICE.as_secs_f64()).ceil();
        let mut done = 0.0;
        while done < batch && (done == 0.0 || start.elapsed() < SLICE) {
            self.runs.step(speed <= SMOOTH_LIMIT);
            done += 1.0;
            self.is_playing =
                !self.runs.events().any(|kind| self.playback.pause_on.contains(&kind));
            let has_changed = self.runs.events().any(|kind| kind != EventKind::Conflict);
            if has_changed {
                self.last_change = Instant::now();
            }
            if !self.is_playing || (has_changed && self.playback.speed == Speed::Auto) {
                break;
            }
        }
        self.glide = (start, Duration::from_secs_f64(done / speed));
    }

    fn frame(&mut self) -> Frame {
        Frame {
            snapshots: self.runs.snapshots(),
            is_playing: self.is_playing,
            ticks_a_second: self.speed(),
            seeking: self.seeking,
            state_hash: (!self.is_playing && self.seeking.is_none())
                .then(|| self.runs.first().state_hash()),
            glide: self.glide,
            commands_done: self.commands_done,
        }
    }
}
