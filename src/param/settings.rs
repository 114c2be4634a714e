//! A checked value for each parameter of a world.

use std::sync::Arc;

use itertools::Itertools;

use super::{Field, Param, Value};

/// A setting that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct SettingError {
    /// The key at fault, by which a scene finds the place to show.
    pub key: String,
    /// The rest of a sentence that begins with the key.
    pub problem: String,
}

impl SettingError {
    /// An error that reads "`key` problem".
    pub fn new(key: &str, problem: impl ToString) -> Self {
        Self { key: key.to_owned(), problem: problem.to_string() }
    }

    /// An error for text that its world cannot parse.
    pub(crate) fn unreadable(key: &str, cause: impl std::fmt::Display) -> Self {
        Self::new(key, format!("cannot be read: {cause}"))
    }
}

/// Reads `ron`, the value of the [`Param::data`] parameter `key`.
pub(crate) fn read_data<T: serde::de::DeserializeOwned>(
    key: &str,
    ron: &str,
) -> Result<T, SettingError> {
    ron::from_str(ron).map_err(|error| SettingError::unreadable(key, error.code))
}

/// A value for each of some parameters, always within its declared range.
#[derive(Clone, Debug)]
pub struct Settings {
    params: Arc<[Param]>,
    values: Vec<Value>,
}

impl Settings {
    /// Every parameter at its default.
    pub fn new(params: Vec<Param>) -> Self {
        let values = params.iter().map(|param| param.default.clone()).collect();
        Self { params: params.into(), values }
    }

    /// Each parameter with its value, in the order declared.
    pub fn iter(&self) -> impl Iterator<Item = (&Param, &Value)> {
        self.params.iter().zip(&self.values)
    }

    /// The declaration of `key`.
    pub fn param(&self, key: &str) -> Result<&Param, SettingError> {
        Ok(&self.params[self.index(key)?])
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Result<&Value, SettingError> {
        Ok(&self.values[self.index(key)?])
    }

    /// Sets `key` from text as typed after `--set KEY=`.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        let index = self.index(key)?;
        self.values[index] = self.params[index].parse(text)?;
        Ok(())
    }

    /// Whether `param` has any effect under the choices made here.
    pub fn matters(&self, param: &Param) -> bool {
        param.only_with.is_none_or(
            |(key, choice)| matches!(self.get(key), Ok(Value::Text(chosen)) if chosen == choice),
        )
    }

    /// The value of `key` as a Rust type.
    ///
    /// # Panics
    /// If the world did not declare `key` with a kind that fits `T`.
    pub fn field<T: Field>(&self, key: &str) -> T {
        let value = self.get(key).ok().and_then(T::from_value);
        value.unwrap_or_else(|| panic!("`{key}` is declared with a kind that fits its field"))
    }

    fn index(&self, key: &str) -> Result<usize, SettingError> {
        let keys = || self.params.iter().map(|param| param.key);
        keys().position(|known| known == key).ok_or_else(|| {
            let likeness = |known: &&str| strsim::jaro_winkler(known, &key.to_lowercase());
            let nearest = keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let guess = nearest
                .filter(|known| likeness(known) > 0.8)
                .map_or_else(String::new, |known| format!(" Did you mean `{known}`?"));
            let all = keys().join(", ");
            SettingError::new(
                key,
                format!("is not a key of this world.{guess} Its keys are: {all}"),
            )
        })
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}
