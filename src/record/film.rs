//! What to film, and how.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::encode::Format;
use crate::view::egui::Theme;

/// The lengths that a film may have, in seconds. Its encoded frames are held in memory.
pub const SECONDS: std::ops::RangeInclusive<f64> = 1.0..=600.0;

/// A frame's width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(w, h)| Some((w.trim().parse().ok()?, h.trim().parse().ok()?)));
        match sides {
            Some((width @ 160..=3840, height @ 90..=2160)) => Ok(Self { width, height }),
            _ => Err("write it as WIDTHxHEIGHT, from 160x90 to 3840x2160".to_owned()),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

crate::choice! {
    /// How a film spends its time.
    pub enum Pace {
        /// A title, slow around what matters, fast between, and an ending.
        Story = "story",
        /// Every tick for the same time.
        Constant = "constant",
    }
}

/// A request for a recording.
#[derive(Clone, Debug)]
pub struct Film {
    pub path: PathBuf,
    /// Whether a file already there may be replaced.
    pub replace: bool,
    /// `None` takes the format's default.
    pub size: Option<Size>,
    pub seconds: f64,
    pub pace: Pace,
    pub from: u64,
    /// `None` is the scene's end.
    pub to: Option<u64>,
    pub world_only: bool,
    pub theme: Theme,
}

impl Default for Film {
    fn default() -> Self {
        Self {
            path: PathBuf::new(),
            replace: false,
            size: None,
            seconds: 30.0,
            pace: Pace::Story,
            from: 0,
            to: None,
            world_only: false,
            theme: Theme::Dark,
        }
    }
}

impl Film {
    /// Refuses at once what could not be recorded.
    pub fn check(&self) -> anyhow::Result<(Format, Size)> {
        let (format, name) = (Format::of(&self.path)?, self.path.display());
        let size = self.size.unwrap_or(format.default_size());
        let is_even = size.width.is_multiple_of(2) && size.height.is_multiple_of(2);
        ensure!(
            is_even || format != Format::Mp4,
            "an MP4 needs an even width and height, not {size}"
        );
        ensure!(
            SECONDS.contains(&self.seconds),
            "a film lasts from {} to {} seconds",
            SECONDS.start(),
            SECONDS.end()
        );
        ensure!(
            self.to.is_none_or(|to| to >= self.from),
            "the last tick cannot come before the first"
        );
        ensure!(
            self.to != Some(self.from) || format == Format::Png,
            "a film of tick {} alone would stand still: end it later, or make a .png",
            self.from
        );
        ensure!(
            self.replace || !self.path.exists(),
            "{name} already exists: choose another name, or replace it with --force"
        );
        let folder =
            std::path::absolute(&self.path)?.parent().map(PathBuf::from).unwrap_or_default();
        tempfile::tempfile_in(&folder)
            .with_context(|| format!("cannot write into {}", folder.display()))?;
        Ok((format, size))
    }
}
