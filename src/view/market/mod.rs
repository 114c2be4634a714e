//! The market as it is drawn.

pub fn register(_views: &mut super::Views) {}
