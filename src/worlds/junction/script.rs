//! Cars whose arrival, turn and stall are written down, as in a counterexample.

use std::fmt;

use serde::Deserialize;

use super::map::Map;
use crate::param::SettingError;

/// One car of the key `script`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScriptedCar {
    /// When it appears, if its entry is free.
    pub tick: u64,
    /// Where, counted from 1 clockwise from the south.
    pub entry: usize,
    /// Its way through the first junction.
    #[serde(default)]
    pub turn: Way,
    /// For how many ticks it is held up just beyond.
    #[serde(default)]
    pub stall: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Way {
    Left,
    #[default]
    Straight,
    Right,
}

impl ScriptedCar {
    /// The place of its way on the signpost at its entry.
    pub fn way_on(&self, map: &Map) -> Result<usize, SettingError> {
        let refuse = |problem| SettingError::new("script", format!("has {self}, but {problem}"));
        if self.tick == 0 {
            return Err(refuse("the first tick is 1".to_owned()));
        }
        let entry = map
            .entries
            .get(self.entry.wrapping_sub(1))
            .ok_or_else(|| refuse(format!("the entries are 1 to {}", map.entries.len())))?;
        let choices = &map.stretches[*entry].choices;
        let Some(approach) = map.approach_from(*entry) else {
            return Ok(0);
        };
        let wanted = match self.turn {
            Way::Left => Some(approach.heading.left()),
            Way::Straight => None,
            Way::Right => Some(approach.heading.right()),
        };
        choices
            .iter()
            .position(|way| way.map(|turn| map.stretches[turn.onto].heading) == wanted)
            .ok_or_else(|| refuse("no road leads that way: choose another `turn`".to_owned()))
    }
}

impl fmt::Display for ScriptedCar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { tick, entry, stall, .. } = self;
        let turn = format!("{:?}", self.turn).to_lowercase();
        write!(f, "(tick: {tick}, entry: {entry}, turn: {turn}, stall: {stall})")
    }
}
