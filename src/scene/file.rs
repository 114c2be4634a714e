//! Scenes as RON text.

use std::fmt::{self, Write};

use anyhow::{Context, anyhow, ensure};
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess};

use super::{Catalog, Scene};
use crate::param::{Kind, Param, SettingError, Value};
use crate::sim::Edit;

/// The version of the format that this release writes.
const VERSION: u32 = 1;

/// Read first and alone, so that a later format is refused for what it is.
#[derive(Deserialize)]
#[serde(rename = "Scene")]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct SceneFile<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    world: &'a RawValue,
    title: Option<String>,
    #[serde(default)]
    about: String,
    seed: Option<u64>,
    #[serde(default, borrow)]
    settings: Assignments<'a>,
    #[serde(default, borrow)]
    edits: Vec<EditsAt<'a>>,
    #[serde(default)]
    tick: u64,
    state_hash: Option<String>,
    compare: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EditsAt<'a> {
    tick: u64,
    #[serde(borrow)]
    set: Assignments<'a>,
}

/// `(key: value, ...)` with keys known only at run time. The values still point into the
/// source, which is how an error finds its line.
#[derive(Default)]
struct Assignments<'a>(Vec<(String, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Assignments<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(field_identifier)]
        enum Key {
            Any(String),
        }

        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Assignments<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("settings, written as (key: value, ...)")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut assignments: Vec<(String, &RawValue)> = Vec::new();
                let mut seen = std::collections::BTreeSet::new();
                while let Some(Key::Any(key)) = map.next_key()? {
                    if !seen.insert(key.clone()) {
                        return Err(de::Error::custom(format!("`{key}` is set twice: keep one")));
                    }
                    assignments.push((key, map.next_value::<&RawValue>()?.trim()));
                }
                Ok(Assignments(assignments))
            }
        }

        deserializer.deserialize_struct("", &[], Visitor)
    }
}

impl Catalog {
    /// Reads a scene from RON. `name` is what errors call the text.
    pub fn parse(&self, name: &str, ron: &str) -> anyhow::Result<Scene> {
        let options = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        let syntax = |error: ron::error::SpannedError| {
            anyhow!("{name}:{}: {}", error.span.start, error.code)
        };
        let place = |value: &RawValue| {
            let before = &ron[..value.get_ron().as_ptr().addr() - ron.as_ptr().addr()];
            let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
            format!("{name}:{}:{column}", before.matches('\n').count() + 1)
        };

        let Versioned { version } = options.from_str(ron).map_err(syntax)?;
        ensure!(
            version == VERSION,
            "{name}: this release reads scenes of version {VERSION}, not {version}; a later Giveway may open it"
        );
        let file: SceneFile = options.from_str(ron).map_err(syntax)?;
        let world = file.world.trim();
        let mut scene = Scene::new(self.model(&unquote(world)).with_context(|| place(world))?);
        scene.name = name.to_owned();
        scene.title = file.title.unwrap_or(scene.title);
        scene.about = file.about;
        scene.seed = file.seed.unwrap_or(scene.seed);
        (scene.tick, scene.state_hash, scene.compare) = (file.tick, file.state_hash, file.compare);
        for (key, raw) in file.settings.0 {
            let (key, value) = read(&scene, &key, raw).with_context(|| place(raw))?;
            scene.settings.set(key, &value.to_string())?;
            scene.places.push((key, place(raw)));
        }
        for EditsAt { tick, set } in file.edits {
            for (key, raw) in set.0 {
                let (key, value) = read(&scene, &key, raw).with_context(|| place(raw))?;
                let edit = Edit { tick, key, value };
                scene.edit_places.push((edit.clone(), place(raw)));
                scene.edits.push(edit);
            }
        }
        Ok(scene)
    }
}

fn read(scene: &Scene, key: &str, raw: &RawValue) -> Result<(&'static str, Value), SettingError> {
    let param = scene.settings.param(key)?;
    let value = match param.kind {
        Kind::Choice(_) => param.parse(&unquote(raw))?,
        Kind::Text => {
            let wrong_type =
                |_| SettingError::new(key, format!("cannot be `{raw}`: it takes {}", param.kind));
            Value::Text(raw.into_rust().map_err(wrong_type)?)
        }
        _ => param.parse(raw.get_ron())?,
    };
    Ok((param.key, value))
}

/// A name may be written bare or as a string.
fn unquote(raw: &RawValue) -> String {
    raw.into_rust().unwrap_or_else(|_| raw.get_ron().to_owned())
}

impl Scene {
    /// The scene as RON. Every setting is written, so that a change of defaults in a later
    /// release cannot change a saved run.
    pub fn to_ron(&self) -> String {
        let mut ron = String::new();
        self.write_ron(&mut ron).expect("writing to a string cannot fail");
        ron
    }

    fn write_ron(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "(\n    version: {VERSION},\n    world: {},", quote(self.model.name()))?;
        writeln!(out, "    title: {},\n    about: {},", quote(&self.title), quote(&self.about))?;
        writeln!(out, "    seed: {},\n    settings: (", self.seed)?;
        for (param, value) in self.settings.iter() {
            writeln!(out, "        {},", assignment(param, value))?;
        }
        writeln!(out, "    ),\n    edits: [")?;
        for Edit { tick, key, value } in &self.edits {
            let param = self.settings.param(key).expect("an edit names a parameter");
            writeln!(out, "        (tick: {tick}, set: ({})),", assignment(param, value))?;
        }
        writeln!(out, "    ],\n    tick: {},", self.tick)?;
        for (key, text) in [("state_hash", &self.state_hash), ("compare", &self.compare)] {
            if let Some(text) = text {
                writeln!(out, "    {key}: {},", quote(text))?;
            }
        }
        writeln!(out, ")")
    }
}

fn assignment(param: &Param, value: &Value) -> String {
    match (&param.kind, value) {
        (Kind::Text | Kind::Choice(_), Value::Text(text)) => {
            format!("{}: {}", param.key, quote(text))
        }
        _ => format!("{}: {value}", param.key),
    }
}

/// Text of several lines, such as a map, stays legible as a raw string.
fn quote(text: &str) -> String {
    let config = ron::ser::PrettyConfig::new().escape_strings(!text.contains('\n'));
    ron::ser::to_string_pretty(text, config).expect("any string is RON")
}
