//! Irregularity for scenery, which may use no random stream.

use std::hash::{Hash, Hasher};

use crate::sim::StateHasher;

/// Numbers from 0 to 1 that depend only on the places that it has been asked about.
#[derive(Default)]
pub struct Scatter(StateHasher);

impl Scatter {
    pub fn at<const N: usize>(&mut self, place: impl Hash) -> [f32; N] {
        std::array::from_fn(|_| {
            place.hash(&mut self.0);
            (self.0.finish() >> 20 & 0xfff) as f32 / 4096.0
        })
    }
}
