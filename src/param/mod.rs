//! Parameters, each declared once with its range, unit and help.
//!
//! Scene files, `--set`, sweeps, sliders and the reference all follow from that declaration.

mod hold;
mod macros;
mod settings;
mod value;

pub use hold::Hold;
pub(crate) use settings::read_data;
pub use settings::{SettingError, Settings};
pub use value::{Field, Kind, Value};

use crate::words::capitalised;

/// The declaration of one parameter.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name in scene files and in `--set`.
    pub key: &'static str,
    /// The values it accepts.
    pub kind: Kind,
    /// Its value where a scene is silent.
    pub default: Value,
    /// What it does, in a sentence or two.
    pub help: String,
    /// The heading it stands under.
    pub group: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// Whether it can change while a simulation runs.
    pub live: bool,
    /// Whether the window folds it away until asked.
    pub advanced: bool,
    /// The choice under which it matters, as key and value.
    pub only_with: Option<(&'static str, &'static str)>,
    label: Option<&'static str>,
}

impl Param {
    fn of(kind: Kind) -> Self {
        Self {
            key: "",
            kind,
            default: Value::Flag(false),
            help: String::new(),
            group: "",
            unit: "",
            live: false,
            advanced: false,
            only_with: None,
            label: None,
        }
    }

    /// `true` or `false`.
    pub fn flag() -> Self {
        Self::of(Kind::Flag)
    }

    /// A whole number from `min` to `max`.
    pub fn whole(min: u64, max: u64) -> Self {
        Self::of(Kind::Whole { min, max })
    }

    /// A number from `min` to `max`.
    pub fn number(min: f64, max: f64) -> Self {
        Self::of(Kind::Number { min, max })
    }

    /// One of the given names.
    pub fn choice(names: &[&'static str]) -> Self {
        Self::of(Kind::Choice(names.to_vec()))
    }

    /// Text that the world itself parses.
    pub fn text() -> Self {
        Self::of(Kind::Text)
    }

    /// A RON list or structure that the world itself deserialises.
    pub fn data() -> Self {
        Self::of(Kind::Data)
    }

    /// Lets it change while a simulation runs.
    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }

    /// Folds it away in the window.
    pub fn advanced(self) -> Self {
        Self { advanced: true, ..self }
    }

    /// Gives it a unit.
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Names it in the window, where its key would read badly.
    pub fn labelled(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Says that it matters only while the choice `key` is `value`.
    pub fn only_with(self, key: &'static str, value: &'static str) -> Self {
        Self { only_with: Some((key, value)), ..self }
    }

    /// Completes a declaration. Called by [`parameters!`](crate::parameters).
    #[doc(hidden)]
    pub fn declared(
        self,
        key: &'static str,
        group: &'static str,
        help: &str,
        default: Value,
    ) -> Self {
        Self { key, group, help: help.trim().to_owned(), default, ..self }
    }

    /// Its name in the window.
    pub fn label(&self) -> String {
        let words = self.label.map_or_else(|| self.key.replace('_', " "), str::to_owned);
        capitalised(&words)
    }

    /// Reads a value as it is typed after `--set KEY=`.
    pub fn parse(&self, text: &str) -> Result<Value, SettingError> {
        self.kind.parse(text).ok_or_else(|| self.refuse(text))
    }

    fn refuse(&self, text: &str) -> SettingError {
        SettingError::new(self.key, format!("cannot be `{}`: it takes {}", text.trim(), self.kind))
    }
}

/// A struct whose fields are parameters. Implemented by [`parameters!`](crate::parameters).
pub trait Parameters: Sized {
    /// The declarations of its fields.
    fn declare() -> Vec<Param>;

    /// Its fields, as set in `settings`.
    fn read(settings: &Settings) -> Self;
}
