//! The resources through which every world speaks to its observers.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;

/// Where the run stands.
#[derive(Resource, Clone, Debug, Default)]
pub struct Clock {
    /// The number of the tick being run, from 1; between ticks, how many have run.
    pub tick: u64,
    /// Set by the world when its scene has ended.
    pub finished: bool,
}

/// What sort of thing an [`Event`](struct@Event) is. Timelines mark, and videos linger, by kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EventKind {
    /// Something went wrong that no norm covered, such as an unregulated collision.
    Conflict,
    /// A norm or belief came, went or was revised.
    Change,
    /// A change that is a step forward in understanding, such as a generalisation.
    Insight,
    /// A parameter was edited.
    Edit,
    /// The run reached a conclusion, such as convergence.
    Milestone,
}

/// Something worth a marker on a timeline or a caption in a video.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What sort of thing happened.
    pub kind: EventKind,
    /// One short, plain sentence.
    pub text: Cow<'static, str>,
}

/// The events of the current tick. Observers keep what they need.
#[derive(Resource, Clone, Debug, Default)]
pub struct Events(Vec<Event>);

impl Events {
    /// Adds an event to this tick.
    pub fn emit(&mut self, kind: EventKind, text: impl Into<Cow<'static, str>>) {
        self.0.push(Event { kind, text: text.into() });
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

/// What a slow tick is busy with. Clones share it, so another thread can show progress.
#[derive(Resource, Clone, Debug, Default)]
pub struct Activity(Arc<Mutex<Option<String>>>);

impl Activity {
    /// Runs `work`, telling observers meanwhile that it is `what`, as in "Rehearsing 3 of 20".
    pub fn during<T>(&self, what: impl Into<String>, work: impl FnOnce() -> T) -> T {
        let outer = self.lock().replace(what.into());
        let result = work();
        *self.lock() = outer;
        result
    }

    /// The work in hand, if any.
    pub fn current(&self) -> Option<String> {
        self.lock().clone()
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Option<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
