//! Logs as JSON Lines: an object for each message, or for each interaction with its `messages`.

use std::borrow::Cow;

use std::path::Path;

use serde_json::{Map, Value};

use super::log::parse_punished;
use crate::commitments::Row;
use crate::formats::Error;
use crate::formats::text::Sampled;
use crate::words::composed;

/// The longest line that is read. It may hold a whole interaction.
const MAX_LINE_MEGABYTES: usize = 16;

type Object = Map<String, Value>;

/// Gives each message of `file` to `push`.
pub fn read(
    path: &Path,
    file: Sampled,
    mut push: impl FnMut(Row) -> Result<(), String>,
) -> Result<(), Error> {
    file.for_each_line(path, MAX_LINE_MEGABYTES, |content, line| match content {
        "" => Ok(()),
        content => read_line(content, line, &mut push),
    })
}

fn read_line(
    content: &str,
    line: u64,
    mut push: impl FnMut(Row) -> Result<(), String>,
) -> Result<(), String> {
    let object: Object = serde_json::from_str(content).map_err(|error| {
        format!("not a JSON object at column {}; write one whole object a line", error.column())
    })?;
    let mut read_message = |message: &Object, conversation: &str| {
        let [sender, receiver, word] =
            ["sender", "receiver", "word"].map(|key| require(message, key));
        let punished =
            scalar(message, "punished")?.map(|text| parse_punished(&text)).transpose()?;
        push(Row {
            conversation,
            sender: &sender?,
            receiver: &receiver?,
            word: &word?,
            punished,
            line,
        })
    };
    let Some(messages) = field(&object, "messages") else {
        return read_message(&object, &require(&object, "interaction")?);
    };
    let not_objects = "`messages` must be a list of objects";
    let conversation =
        scalar(&object, "interaction")?.unwrap_or_else(|| format!("line {line}").into());
    for message in messages.as_array().ok_or(not_objects)? {
        read_message(message.as_object().ok_or(not_objects)?, &conversation)?;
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
        Some(Value::String(text)) => Ok(Some(composed(text.trim()))),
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
