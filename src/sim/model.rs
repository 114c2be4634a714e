//! What a kind of world provides.

use std::path::Path;

use bevy_ecs::prelude::*;

use super::{Builder, StateHasher};
use crate::param::{Param, SettingError, Settings};

/// A kind of world: its parameters, how it is built, and how it is read.
pub trait Model: Send + Sync + 'static {
    /// Its name in scene files.
    fn name(&self) -> &'static str;

    /// Everything a scene may set.
    fn parameters(&self) -> Vec<Param>;

    /// Adds its entities, resources and systems. Slow work belongs in a tick, not here.
    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError>;

    /// Reacts to an edit of the live parameter `key`, where refreshing the
    /// [parameter resources](Builder::parameters) is not enough.
    ///
    /// Whether it fails depends on `settings` alone, and a failure leaves `world` as it was.
    fn edit(&self, key: &str, settings: &Settings, world: &mut World) -> Result<(), SettingError> {
        let _ = (key, settings, world);
        Ok(())
    }

    /// What is plotted and saved over time.
    fn metrics(&self) -> &'static [Metric];

    /// Feeds the state to `hasher`, in an order that does not depend on queries.
    fn hash(&self, world: &World, hasher: &mut StateHasher);

    /// The result so far.
    fn report(&self, world: &World) -> Report;

    /// Writes its own files for `run --out` into `folder`, which exists and is empty.
    fn save(&self, world: &World, folder: &Path) -> anyhow::Result<()>;
}

/// One quantity that is followed over time.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// Its column in CSV files.
    pub key: &'static str,
    /// Its name in a legend.
    pub label: &'static str,
    /// The title of the plot it is drawn in, shared by related metrics; `None` if not plotted.
    pub plot: Option<&'static str>,
    /// How its values are to be read.
    pub kind: MetricKind,
    /// Reads it, cheaply. NaN means that it has no value yet.
    pub read: fn(&World) -> f64,
}

impl Metric {
    /// A running total, which is not plotted until it is [given a plot](Self::plotted).
    pub const fn total(key: &'static str, read: fn(&World) -> f64) -> Self {
        Self { key, label: key, plot: None, kind: MetricKind::Total, read }
    }

    /// A level, likewise.
    pub const fn level(key: &'static str, read: fn(&World) -> f64) -> Self {
        Self { kind: MetricKind::Level, ..Self::total(key, read) }
    }

    /// A level from 0 to 1, likewise.
    pub const fn share(key: &'static str, read: fn(&World) -> f64) -> Self {
        Self { kind: MetricKind::Share, ..Self::total(key, read) }
    }

    /// Draws it in the plot with that `title`, as the line `label`.
    pub const fn plotted(self, title: &'static str, label: &'static str) -> Self {
        Self { plot: Some(title), label, ..self }
    }
}

/// How a [`Metric`] behaves over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricKind {
    /// A running total, plotted as a rate per tick.
    Total,
    /// A level, plotted as it is.
    Level,
    /// A level from 0 to 1, plotted on that whole scale.
    Share,
}

/// A run's result, for scripts and for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// What `--json` prints. The scalar fields become a sweep's columns, so a world always
    /// gives the same keys, with `null` where there is no value.
    pub fields: serde_json::Map<String, serde_json::Value>,
    /// What is printed otherwise.
    pub summary: String,
}

impl Report {
    /// A report whose fields are those of the struct or JSON object `fields`.
    pub fn new(summary: String, fields: impl serde::Serialize) -> Self {
        match serde_json::to_value(fields) {
            Ok(serde_json::Value::Object(fields)) => Self { fields, summary },
            _ => panic!("a report's fields serialise to an object"),
        }
    }
}
