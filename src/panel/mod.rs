//! Panels: functions of a `Ui` and plain state, shared by the window and videos.

pub mod parameters;
pub mod plots;
pub mod slide;
pub mod stage;
mod time_axis;
mod timeline;
