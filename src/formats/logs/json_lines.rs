//! Logs as JSON Lines: an object for each message, or for each interaction with its `messages`.

use std::borrow::Cow;
use std::io::{BufRead, Read};
use std::path::Path;

use serde_json::{Map, Value};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::log::parse_punished;
use crate::commitments::Row;
use crate::formats::Error;

/// The longest line that is read, in bytes.
const MAX_LINE_BYTES: u64 = 16 << 20;

type Object = Map<String, Value>;

/// Gives each message of `text` to `push`.
pub fn read(
    path: &Path,
    mut text: impl BufRead,
    mut push: impl FnMut(Row) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut content = String::new();
    for line in 1.. {
        let fault = |problem: String| Error::at_line(path, line, problem);
        content.clear();
        match text.by_ref().take(MAX_LINE_BYTES).read_line(&mut content) {
            Ok(0) => break,
            Ok(length) if length as u64 == MAX_LINE_BYTES => {
                return Err(fault(format!(
                    "this line is over {} MB, the most that is read",
                    MAX_LINE_BYTES >> 20
                )));
            }
            Ok(_) if content.trim().is_empty() => continue,
            Ok(_) => {}
            Err(error) => return Err(fault(error.to_string())),
        }
        let object: Object = serde_json::from_str(&content).map_err(|error| {
            fault(format!(
                "not a JSON object at column {}; write one whole object a line",
                error.column()
            ))
        })?;

        let mut read_message = |message: &Object, conversation: &str| {
            let [sender, receiver, word] =
                ["sender", "receiver", "word"].map(|key| require(message, key).map_err(fault));
            let (sender, receiver, word) = (sender?, receiver?, word?);
            let punished = scalar(message, "punished")
                .and_then(|text| text.map(|text| parse_punished(&text)).transpose());
            push(Row {
                conversation,
                sender: &sender,
                receiver: &receiver,
                word: &word,
                punished: punished.map_err(fault)?,
                line,
            })
        };
        let Some(messages) = field(&object, "messages") else {
            read_message(&object, &require(&object, "interaction").map_err(fault)?)?;
            continue;
        };
        let not_objects = || fault("`messages` must be a list of objects".to_owned());
        let conversation = scalar(&object, "interaction")
            .map_err(fault)?
            .unwrap_or_else(|| format!("line {line}").into());
        for message in messages.as_array().ok_or_else(not_objects)? {
            read_message(message.as_object().ok_or_else(not_objects)?, &conversation)?;
        }
    }
    Ok(())
}

fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Value> {
    let in_any_case =
        || object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    object.get(key).or_else(in_any_case)
}

fn scalar<'a>(object: &'a Object, key: &str) -> Result<Option<Cow<'a, str>>, String> {
    match field(object, key) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(match text.trim() {
            // Accents are composed, as in tables.
            text if is_nfc(text) => text.into(),
            text => text.nfc().collect(),
        })),
        Some(Value::Array(_) | Value::Object(_)) => {
            Err(format!("`{key}` must be one text or number"))
        }
        Some(other) => Ok(Some(other.to_string().into())),
    }
}

fn require<'a>(object: &'a Object, key: &str) -> Result<Cow<'a, str>, String> {
    scalar(object, key)?
        .ok_or_else(|| format!("this message has no `{key}`; add it or remove the message"))
}
