//! `giveway scenes`

use std::fmt::Write;

use serde_json::json;

use super::Outcome;
use super::output::print_result;
use crate::Catalog;
use crate::scene::Scene;

/// List the built-in scenes; with a name, print its RON
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway scenes junction > mine.ron
  giveway scenes junction --keys")]
pub struct Args {
    /// A built-in scene or a .ron file
    scene: Option<String>,
    /// Describe every key that the scene accepts
    #[arg(long, requires = "scene")]
    keys: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, catalog: &Catalog) -> anyhow::Result<Outcome> {
    let (fields, summary) = match &args.scene {
        None => list(catalog)?,
        Some(name) if args.keys => keys(&catalog.scene(name)?)?,
        Some(name) => {
            let ron = catalog.source(name)?;
            catalog.parse(name, &ron)?;
            (json!({ "name": name, "ron": ron }), ron)
        }
    };
    print_result(args.json, &fields, summary)?;
    Ok(Outcome::Done)
}

fn list(catalog: &Catalog) -> anyhow::Result<(serde_json::Value, String)> {
    let (mut scenes, mut text) = (Vec::new(), String::new());
    for name in catalog.names() {
        let Scene { title, about, .. } = catalog.scene(name)?;
        writeln!(text, "{name:17} {title}\n{:18}{about}", "")?;
        scenes.push(json!({ "name": name, "title": title, "about": about }));
    }
    Ok((json!({ "scenes": scenes }), text))
}

fn keys(scene: &Scene) -> anyhow::Result<(serde_json::Value, String)> {
    let (mut keys, mut text, mut group) = (Vec::new(), String::new(), "");
    for (param, value) in scene.settings.iter() {
        if std::mem::replace(&mut group, param.group) != param.group {
            writeln!(text, "{group}")?;
        }
        let shown = value.to_string();
        let shown = if shown.contains('\n') { "(several lines)" } else { &shown };
        let live = if param.live { "; may be edited during a run" } else { "" };
        writeln!(text, "  {}", format!("{} = {shown} {}", param.key, param.unit).trim_end())?;
        writeln!(text, "      {}\n      Takes {}{live}.", param.help, param.kind)?;
        keys.push(json!({
            "key": param.key, "value": value, "unit": param.unit, "help": param.help,
            "takes": param.kind.to_string(), "live": param.live,
        }));
    }
    Ok((json!({ "keys": keys }), text))
}
