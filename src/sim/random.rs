//! Randomness: one portable stream for each named purpose.

use std::hash::Hasher;

use bevy_ecs::prelude::*;
use rand::SeedableRng;

use super::StateHasher;

/// A generator whose output is fixed across platforms.
pub type Stream = rand::rngs::Xoshiro256PlusPlus;

/// The source of all of a run's randomness.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed {
    number: u64,
    rehearsal: bool,
}

impl Seed {
    /// The seed that `--seed number` names.
    pub fn new(number: u64) -> Self {
        Self { number, rehearsal: false }
    }

    /// A seed for a learner's private simulation. Its streams are apart from those of every
    /// [`Seed::new`], so a rehearsal never previews a scored run.
    pub fn rehearsal(number: u64) -> Self {
        Self { number, rehearsal: true }
    }

    /// The number it was made from.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The stream for one purpose. Drawing more for one purpose never disturbs another.
    pub fn stream(self, purpose: &str) -> Stream {
        let mut hasher = StateHasher::default();
        hasher.write(purpose.as_bytes());
        hasher.write_u64(self.rehearsal.into());
        hasher.write_u64(self.number);
        Stream::seed_from_u64(hasher.finish())
    }
}
