//! The values that parameters take, as text and as Rust types.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Whole(u64),
    /// A finite number.
    Number(f64),
    /// A choice, free text or RON data.
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The values a parameter accepts.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`min` and `max` explain themselves")]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// A whole number in an inclusive range.
    Whole { min: u64, max: u64 },
    /// A number in an inclusive range.
    Number { min: f64, max: f64 },
    /// One of these names.
    Choice(Vec<&'static str>),
    /// Any text.
    Text,
    /// A RON list or structure, kept as its source text.
    Data,
}

impl Kind {
    pub(super) fn parse(&self, text: &str) -> Option<Value> {
        let word = text.trim();
        match self {
            Self::Flag => word.to_ascii_lowercase().parse().ok().map(Value::Flag),
            Self::Whole { min, max } => {
                let whole = word.replace('_', "").parse().ok()?;
                (min..=max).contains(&&whole).then_some(Value::Whole(whole))
            }
            Self::Number { min, max } => {
                let number = word.replace('_', "").parse().ok()?;
                (min..=max).contains(&&number).then_some(Value::Number(number))
            }
            Self::Choice(names) => {
                let name = names.iter().find(|name| name.eq_ignore_ascii_case(word))?;
                Some(Value::Text((*name).to_owned()))
            }
            Self::Text => Some(Value::Text(text.to_owned())),
            Self::Data => {
                ron::value::RawValue::from_ron(word).ok()?;
                Some(Value::Text(word.to_owned()))
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag => write!(f, "true or false"),
            Self::Whole { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Choice(names) => write!(f, "one of {}", names.iter().join(", ")),
            Self::Text => write!(f, "text (in a scene file, in double quotes)"),
            Self::Data => write!(f, "a RON list or structure"),
        }
    }
}

/// A Rust type that holds a parameter.
pub trait Field: Sized {
    /// The value that stands for `self`.
    fn into_value(self) -> Value;

    /// The inverse of [`Self::into_value`]; `None` for a value of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! fields {
    ($($type:ty: $variant:ident),*) => {$(
        impl Field for $type {
            fn into_value(self) -> Value {
                Value::$variant(self.try_into().expect("a default fits its kind"))
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => inner.clone().try_into().ok(),
                    _ => None,
                }
            }
        }
    )*};
}

fields!(bool: Flag, u32: Whole, u64: Whole, usize: Whole, f64: Number, String: Text);
