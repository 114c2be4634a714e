//! `--vary KEY=A,B,C`: a key and the values it takes.

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::plan::MAX_SETTINGS;
use crate::param::{Kind, Param, Settings};

/// A varied key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factor {
    /// The key.
    pub key: String,
    /// Its values, each spelt as its parameter prints it.
    pub values: Vec<String>,
}

impl Factor {
    /// Reads `KEY=A,B,C`, where a number may also be a range `FROM..TO` or `FROM..TO:STEP`.
    pub fn parse(text: &str, settings: &Settings) -> anyhow::Result<Self> {
        let (key, list) = text
            .split_once('=')
            .with_context(|| format!("`{text}` has no `=`: write KEY=A,B,C"))?;
        let key = key.trim();
        ensure!(key != "seed", "seeds are varied by --seeds N, starting from --seed");
        let param = settings.param(key)?;
        let mut values = Vec::new();
        for item in split_list(list)? {
            for value in expand(item, param)? {
                values.push(param.parse(&value)?.to_string());
            }
            ensure!(values.len() <= MAX_SETTINGS, too_many(key));
        }
        if let Some(twice) = values.iter().duplicates().next() {
            bail!("`{key}` takes `{twice}` twice: keep one");
        }
        Ok(Self { key: key.to_owned(), values })
    }

    /// The place of `value`, however it is spelt.
    pub(super) fn position(&self, value: &str) -> Option<usize> {
        let value = unquote(value.trim());
        let number = |text: &str| text.replace('_', "").parse::<f64>().ok();
        let alike = |known: &String| {
            known.eq_ignore_ascii_case(value)
                || number(known).is_some_and(|known| number(value) == Some(known))
        };
        let values = || self.values.iter();
        values().position(|known| known == value).or_else(|| values().position(alike))
    }

    /// Its values, if all are numbers.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split_list(list: &str) -> anyhow::Result<Vec<&str>> {
    let (mut items, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (at, letter) in list.char_indices() {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (Some(_), _) => {}
            (None, '"') => quote = Some(letter),
            // Later in a value it is an apostrophe.
            (None, '\'') if list[start..at].trim_end().is_empty() => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, ',') if depth == 0 => {
                items.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    ensure!(
        quote.is_none() && depth == 0,
        "a bracket or quote in `{}` is never closed",
        &list[start..]
    );
    items.push(list[start..].trim());
    Ok(items)
}

fn unquote(item: &str) -> &str {
    let inside = |quote| {
        item.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).unwrap_or(item)
}

/// The values that one item of a list stands for. A range includes both ends.
fn expand(item: &str, param: &Param) -> anyhow::Result<Vec<String>> {
    let is_whole = matches!(param.kind, Kind::Whole { .. });
    let is_numeric = is_whole || matches!(param.kind, Kind::Number { .. });
    let Some((from, rest)) = item.split_once("..").filter(|_| is_numeric) else {
        ensure!(
            !(is_numeric && item.contains(':')),
            "write the range `{item}` as FROM..TO:STEP, as in 0.1..0.9:0.1"
        );
        return Ok(vec![unquote(item).to_owned()]);
    };
    let (to, step) = match rest.split_once(':') {
        Some(both) => both,
        None if is_whole => (rest, "1"),
        None => bail!("the range `{item}` needs a step, as in {item}:0.1"),
    };
    let end = |text| anyhow::Ok(param.parse(text)?.to_string().parse::<f64>()?);
    let (from, to) = (end(from)?, end(to)?);
    let step = step
        .trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|step: &f64| step.is_normal() && *step > 0.0);
    let step = step.with_context(|| format!("the step of `{item}` must be a number above 0"))?;
    ensure!(from <= to, "the range `{item}` runs backwards: put the smaller end first");
    let steps = ((to - from) / step + 1e-9).floor();
    ensure!(steps < MAX_SETTINGS as f64, too_many(param.key));
    // Rounding to the decimals typed keeps 0.1 + 0.2 at 0.3.
    let decimals =
        |number: f64| number.to_string().split_once('.').map_or(0, |(_, tail)| tail.len());
    let decimals = decimals(from).max(decimals(step));
    let value = |index| format!("{:.decimals$}", from + step * index as f64);
    Ok((0..=steps as usize).map(value).collect())
}

fn too_many(key: &str) -> String {
    format!("`{key}` takes more than {MAX_SETTINGS} values: use a longer step")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<String>, String> {
        let settings = crate::Catalog::built_in().scene("junction").unwrap().settings;
        Factor::parse(text, &settings)
            .map(|factor| factor.values)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_range_includes_its_ends_and_stays_decimal() {
        assert_eq!(
            values("infringement=0.1..0.4:0.1,1").unwrap(),
            ["0.1", "0.2", "0.3", "0.4", "1"]
        );
        assert_eq!(values("infringement=0..1:0.4").unwrap(), ["0", "0.4", "0.8"]);
        assert_eq!(values("max_ticks=1_000..1_002").unwrap(), ["1000", "1001", "1002"]);
    }

    #[test]
    fn commas_in_brackets_and_quotes_do_not_separate() {
        let found = values(r#"norms=(a, b), "c,d", 'e,f',[g,(h,i)],,it's"#).unwrap();
        assert_eq!(found, ["(a, b)", "c,d", "e,f", "[g,(h,i)]", "", "it's"]);
    }

    #[test]
    fn a_mistake_is_named_with_its_remedy() {
        for (text, message) in [
            ("infringement", "write KEY=A,B,C"),
            ("infringment=0", "Did you mean `infringement`"),
            ("infringement=0.1..0.9", "needs a step"),
            ("infringement=0.1:0.1:0.9", "FROM..TO:STEP"),
            ("infringement=0.9..0.1:0.1", "backwards"),
            ("infringement=0..1:0", "above 0"),
            ("infringement=0..1:1e-9", "longer step"),
            ("infringement=0..2:1", "from 0 to 1"),
            ("infringement=0.5,.50", "twice"),
            ("norms=(a,b", "never closed"),
            ("seed=1,2", "--seeds"),
        ] {
            let error = values(text).unwrap_err();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
