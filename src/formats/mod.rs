//! Users' files.

pub mod logs;
