//! The kinds of vehicle on the road.

use std::ops::Index;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::Itertools;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use serde::Deserialize;

use crate::param::{SettingError, read_data};
use crate::sim::Stream;

/// Contexts grow with the cube of this.
const MAX_KINDS: usize = 8;

/// One kind of vehicle.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vehicle {
    /// Its name in norms, as in `police-heading-left`.
    pub name: String,
    /// The term above it in the taxonomy, if any but `vehicle`.
    #[serde(default)]
    pub class: String,
    /// How common it is beside the others.
    #[serde(default = "one")]
    pub share: f64,
    /// Whether norms and lights bind it.
    #[serde(default = "yes")]
    pub stops: bool,
}

fn one() -> f64 {
    1.0
}

fn yes() -> bool {
    true
}

/// A vehicle's place in its [`Fleet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kind(pub(super) u8);

/// Every kind of vehicle in a scene.
#[derive(Resource, Clone, Debug)]
pub struct Fleet {
    vehicles: Arc<[Vehicle]>,
    shares: WeightedIndex<f64>,
}

impl Fleet {
    /// The term above all kinds, where there are several.
    pub(super) const ROOT: &str = "vehicle";

    pub(super) fn parse(ron: &str) -> Result<Self, SettingError> {
        let refuse = |problem: String| SettingError::new("vehicles", problem);
        let vehicles: Vec<Vehicle> = read_data("vehicles", ron)?;
        if !(1..=MAX_KINDS).contains(&vehicles.len()) {
            return Err(refuse(format!("must list 1 to {MAX_KINDS} kinds")));
        }
        let classes = vehicles.iter().map(|it| &*it.class);
        let names = vehicles.iter().map(|it| &*it.name);
        let terms = names.chain(classes.filter(|it| !it.is_empty()).unique());
        let is_word =
            |term: &str| !term.is_empty() && term.chars().all(|c| c.is_alphanumeric() || c == '-');
        if let Some(term) = terms.clone().find(|term| !is_word(term)) {
            return Err(refuse(format!("has `{term}`: use letters, digits and `-`")));
        }
        let terms = terms.chain([Self::ROOT]).map(str::to_lowercase);
        if let Some(term) = terms.duplicates().next() {
            return Err(refuse(format!("has `{term}`, which is taken: rename it")));
        }
        let shares = weights("vehicles", vehicles.iter().map(|it| it.share).collect())?;
        Ok(Self { vehicles: vehicles.into(), shares })
    }

    /// Each kind, in the order listed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Kind, &Vehicle)> + Clone {
        let numbered = self.vehicles.iter().enumerate();
        numbered.map(|(index, vehicle)| (Kind(index as u8), vehicle))
    }

    /// Whether norms bind every kind.
    pub(crate) fn all_stop(&self) -> bool {
        self.vehicles.iter().all(|vehicle| vehicle.stops)
    }

    pub(super) fn draw(&self, stream: &mut Stream) -> Kind {
        match self.vehicles.len() {
            1 => Kind::default(),
            _ => Kind(stream.sample(&self.shares) as u8),
        }
    }
}

impl Index<Kind> for Fleet {
    type Output = Vehicle;

    fn index(&self, kind: Kind) -> &Vehicle {
        &self.vehicles[usize::from(kind.0)]
    }
}

/// The shares given under `key`, to draw from.
pub(super) fn weights(key: &str, shares: Vec<f64>) -> Result<WeightedIndex<f64>, SettingError> {
    let in_range = shares.iter().all(|share| (0.0..=1e9).contains(share));
    let weights = in_range.then(|| WeightedIndex::new(shares).ok()).flatten();
    weights.ok_or_else(|| SettingError::new(key, "takes shares from 0 to a billion, not all 0"))
}
