//! A run's metrics and events over time, in bounded memory.

use std::borrow::Cow;

use super::{EventKind, Metric, MetricKind, Simulation};

/// Past this many samples or marks, the stride doubles.
const CAPACITY: usize = 2048;

/// An event, and when it happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// The tick in which it happened.
    pub tick: u64,
    /// What sort of thing happened.
    pub kind: EventKind,
    /// One short sentence.
    pub text: Cow<'static, str>,
}

/// Samples of the metrics and marks for the events, thinned as the run grows.
#[derive(Clone, Debug)]
pub struct History {
    metrics: &'static [Metric],
    ticks: Vec<u64>,
    /// A row of values for each tick.
    values: Vec<f64>,
    marks: Vec<Mark>,
    /// The ticks of edits.
    edits: Vec<u64>,
    stride: u64,
    mark_stride: u64,
}

impl History {
    pub(super) fn new(simulation: &Simulation) -> Self {
        let metrics = simulation.model().metrics();
        let values = simulation.measure().collect();
        Self {
            metrics,
            ticks: vec![simulation.tick()],
            values,
            marks: Vec::new(),
            edits: Vec::new(),
            stride: 1,
            mark_stride: 0,
        }
    }

    /// What is sampled.
    pub fn metrics(&self) -> &'static [Metric] {
        self.metrics
    }

    /// The events that were kept, in order.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// A metric over time, by its place among [`Self::metrics`]. A total is given as its rate
    /// over the latest stretch of the run, which an edit cuts short so that its effect shows at once.
    pub fn series(&self, metric: usize) -> impl Iterator<Item = (u64, f64)> {
        let value = move |row: usize| self.values[row * self.metrics.len() + metric];
        let longest_window = self.ticks[self.ticks.len() - 1] / 25;
        let mut start = 0;
        let points = self.ticks.iter().enumerate().map(move |(row, &tick)| {
            if self.metrics[metric].kind != MetricKind::Total {
                return (tick, value(row));
            }
            let edited = self.edits[..self.edits.partition_point(|&edit| edit < tick)].last();
            let since_edit = tick - edited.unwrap_or(&0);
            let window = (tick / 6).min(longest_window).min(since_edit).max(20);
            while start + 1 < row && self.ticks[start + 1] + window <= tick {
                start += 1;
            }
            (tick, (value(row) - value(start)) / (tick - self.ticks[start]).max(1) as f64)
        });
        points.filter(|(_, value)| value.is_finite())
    }

    /// Whether the tick that `simulation` has just run leaves anything to [record](Self::record).
    pub(super) fn is_due(&self, simulation: &Simulation) -> bool {
        let (last, tick) = (self.ticks[self.ticks.len() - 1], simulation.tick());
        !simulation.events().is_empty() || apart(last, tick, self.stride)
    }

    pub(super) fn record(&mut self, simulation: &Simulation) {
        let tick = simulation.tick();
        if apart(self.ticks[self.ticks.len() - 1], tick, self.stride) {
            self.sample(simulation);
        }
        if simulation.events().iter().any(|event| event.kind == EventKind::Edit) {
            self.note_edit(simulation);
        }
        // Edits need no marks, since the simulation knows them exactly.
        for event in simulation.events().iter().filter(|event| event.kind != EventKind::Edit) {
            self.mark(Mark { tick, kind: event.kind, text: event.text.clone() });
        }
        if self.marks.len() > CAPACITY {
            self.mark_stride = (self.mark_stride * 2).max(1);
            std::mem::take(&mut self.marks).into_iter().for_each(|mark| self.mark(mark));
        }
    }

    /// Takes a sample now, unless there is one already.
    pub(super) fn sample(&mut self, simulation: &Simulation) {
        if self.ticks.last() >= Some(&simulation.tick()) {
            return;
        }
        if self.ticks.len() >= CAPACITY {
            self.thin_samples();
        }
        self.ticks.push(simulation.tick());
        self.values.extend(simulation.measure());
    }

    /// Notes that `simulation` has just been edited.
    pub(super) fn note_edit(&mut self, simulation: &Simulation) {
        self.sample(simulation);
        if self.edits.last() != Some(&simulation.tick()) {
            self.edits.push(simulation.tick());
        }
    }

    /// Forgets what came after `tick`.
    pub(super) fn truncate(&mut self, tick: u64) {
        self.ticks.truncate(self.ticks.partition_point(|&sampled| sampled <= tick));
        self.values.truncate(self.ticks.len() * self.metrics.len());
        self.marks.truncate(self.marks.partition_point(|mark| mark.tick <= tick));
        self.edits.retain(|&edit| edit <= tick);
        self.stride = self.stride.min(tick / CAPACITY as u64 + 1);
        self.mark_stride = self.mark_stride.min(tick / CAPACITY as u64);
    }

    fn mark(&mut self, mark: Mark) {
        let mut near =
            self.marks.iter().rev().take_while(|kept| kept.tick + self.mark_stride > mark.tick);
        if !near.any(|kept| kept.kind == mark.kind) {
            self.marks.push(mark);
        }
    }

    fn thin_samples(&mut self) {
        let width = self.metrics.len();
        self.stride = (self.ticks[self.ticks.len() - 1] / (CAPACITY as u64 / 2)).max(1);
        let mut kept = 1;
        for row in 1..self.ticks.len() {
            if apart(self.ticks[kept - 1], self.ticks[row], self.stride) {
                self.ticks[kept] = self.ticks[row];
                self.values.copy_within(row * width..(row + 1) * width, kept * width);
                kept += 1;
            }
        }
        self.ticks.truncate(kept);
        self.values.truncate(kept * width);
    }
}

/// Learning happens early, so early samples stay dense however long the run grows.
fn apart(earlier: u64, later: u64, stride: u64) -> bool {
    later - earlier >= stride.min(earlier / 32 + 1)
}
