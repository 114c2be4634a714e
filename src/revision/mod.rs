//! Conditional norms.
