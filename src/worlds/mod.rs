//! The three worlds: their components and systems, and the systems that feed a learner.

pub mod highway;
pub mod junction;
pub mod market;
pub mod regulation;
