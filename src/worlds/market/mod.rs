//! The market.

/// Adds the world and its scenes.
pub fn register(_catalog: &mut crate::Catalog) {}
