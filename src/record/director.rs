//! Moves time in a film: has its script written, and brings the runs to each shot.

use itertools::Itertools;

use super::encode::Format;
use super::screen::Frame;
use super::script::{Brief, Shot};
use super::{Film, Pace};
use crate::panel::stage::Caption;
use crate::sim::{EventKind, Report};
use crate::view::{Edits, Runs, Snapshot, View};

pub struct Director<'a> {
    film: &'a Film,
    view: View,
    runs: Runs,
    last: u64,
    /// Taken as the encore begins.
    report: Option<Report>,
}

impl<'a> Director<'a> {
    /// The `runs` stand at the last tick to be filmed.
    pub fn new(film: &'a Film, view: View, runs: Runs) -> Self {
        Self { film, view, last: runs.tick(), runs, report: None }
    }

    pub fn script(&mut self, format: Format) -> Vec<Shot> {
        let snapshots = self.runs.snapshots();
        // A second run has its own events, but the edits of the first.
        let others = snapshots[1..].iter().flat_map(|snapshot| snapshot.history.marks());
        let marks = snapshots[0].marks().chain(others).cloned();
        let brief = Brief {
            ticks: self.film.from..=self.last,
            marks: &marks.sorted_by_key(|mark| mark.tick).collect_vec(),
            natural_pace: self.view.pace,
            seconds: self.film.seconds,
            fps: format.fps(),
            has_encore: self.view.encore.is_some() && self.film.to.is_none(),
        };
        match (format, self.film.pace) {
            (Format::Png, _) => brief.constant().pop().into_iter().collect(),
            (_, Pace::Constant) => brief.constant(),
            (_, Pace::Story) => brief.story(),
        }
    }

    /// Of the filmed run at its last tick, before any encore.
    pub fn report(self) -> Report {
        self.report.unwrap_or_else(|| self.runs.first().report())
    }

    pub fn frame(&mut self, shot: &Shot, ticks_a_second: f64) -> anyhow::Result<Frame> {
        let encore = self.view.encore.filter(|_| shot.is_encore);
        if let Some(encore) = encore.filter(|_| self.report.is_none()) {
            self.report = Some(self.runs.first().report());
            self.runs.edit_all(&Edits::one(encore.key, encore.value))?;
        }
        let tick = (shot.position - 1e-6).ceil() as u64;
        if tick != self.runs.tick() {
            self.runs.approach(tick.saturating_sub(1));
            while self.runs.tick() < tick {
                self.runs.step(self.runs.tick() + 1 == tick);
            }
        }
        let snapshots = self.runs.snapshots();
        let caption = |snapshot: &Snapshot| match (encore, &shot.moment) {
            _ if self.film.pace == Pace::Constant => None,
            (Some(encore), None) => {
                Some(Caption { kind: EventKind::Milestone, text: encore.caption.to_owned() })
            }
            // Side by side, each run tells of its own events, and of its own conclusion at the end.
            (_, Some(moment)) => {
                let marks = snapshot.history.marks().iter().rev();
                let mut own = marks.skip_while(|mark| mark.tick > self.last);
                let mark = match moment.kind {
                    EventKind::Edit => Some(moment),
                    EventKind::Milestone if tick >= self.last => {
                        own.find(|mark| mark.kind == moment.kind)
                    }
                    _ => own.find(|mark| *mark == moment),
                };
                mark.map(|mark| Caption { kind: mark.kind, text: mark.text.to_string() })
            }
            (None, None) => None,
        };
        Ok(Frame {
            captions: snapshots.iter().map(caption).collect(),
            snapshots,
            phase: (1.0 - (tick as f64 - shot.position)).min(1.0) as f32,
            speed_up: ticks_a_second / self.view.pace,
            title: shot.title,
        })
    }
}
