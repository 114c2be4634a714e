//! `giveway verify`

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;
use serde_json::json;

use super::Outcome;
use super::output::print_result;
use super::scene_args::SceneArgs;
use crate::Catalog;
use crate::formats::output::write_new;
use crate::words::shell_line;
use crate::worlds::junction::{Assessment, Examiner, Regulator, Vocabulary};

/// Prove a junction's norms safe if everyone obeys them, or show why they are not
///
/// At a four-way junction every state is searched, with any arrivals and turns and with exits that
/// may stall. On other maps the norms are rehearsed, which can only say `tested`. The exit status
/// is 1 if cars can collide or lock.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway verify junction --norm 'left(car-heading-right) -> prh(go)' --out crash.ron
  giveway verify junction --set strategy=iron --seed 7")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A norm to verify; repeat for several [default: those that the scene ends with]
    #[arg(long = "norm", value_name = "TEXT")]
    norms: Vec<String>,
    /// Save the counterexample, if there is one, as a new scene file that the window plays
    #[arg(long, value_name = "FILE.ron")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, catalog: &Catalog) -> anyhow::Result<Outcome> {
    let mut scene = args.scene.open(catalog)?;
    let mut simulation = scene.start()?;
    let vocabulary = simulation.world().get_resource::<Vocabulary>().cloned();
    let vocabulary = vocabulary.with_context(|| {
        format!("{} is no junction: `giveway check` tests other norms against traces", scene.name)
    })?;
    let grammar = vocabulary.grammar();
    if args.norms.is_empty() {
        simulation.run();
    } else {
        let norms = grammar.parse_all(&args.norms.join(";")).context("--norm")?;
        for setting in [&format!("norms={}", grammar.write_all(&norms)), "pinned=", "off="] {
            scene.set(setting)?;
        }
        scene.edits.clear();
        simulation = scene.start()?;
    }
    simulation.edit("verdict", "true")?;

    let world = simulation.world();
    let norms = world.resource::<Regulator>().network().system();
    let assessment = Assessment::of(world).expect("verdicts were switched on");
    let verdict = &assessment.verdict;
    let mut summary = format!("{}: {}.\n", verdict.headline(), verdict.detail());
    let mut replay = None;
    if let Some(counterexample) = verdict.counterexample() {
        let with_free_exits = || world.resource::<Examiner>().prove(&norms, false);
        if counterexample.has_stalls && with_free_exits().is_some_and(|it| it.is_safe()) {
            summary += "The norms are safe only as long as no exit ever stalls.\n";
        }
        replay = Some(scene.replaying(counterexample, &grammar.write_all(&norms))?);
    }
    for norm in &norms {
        let (sentence, text) = (vocabulary.sentence(norm), grammar.write(norm));
        let without = assessment.without(norm).unwrap_or_default();
        write!(summary, "\n  {sentence}\n    {text}\n    {without}.")?;
    }
    match (&replay, &args.out) {
        (Some(replay), Some(path)) => {
            write_new(path, |mut file| file.write_all(replay.to_ron().as_bytes()))?;
            let command = shell_line(["giveway", &path.to_string_lossy()]);
            write!(summary, "\n\nWatch the counterexample with: {command}")?;
        }
        (Some(_), None) => {
            summary += "\n\nAdd --out FILE.ron to save the counterexample as a scene."
        }
        (None, _) => {}
    }

    let describe =
        |norm| json!({ "text": grammar.write(norm), "without": assessment.without(norm) });
    let counterexample = verdict.counterexample().zip(replay).map(|(it, replay)| {
        json!({ "tick": it.tick, "shortest": it.is_shortest, "scene": replay.to_ron() })
    });
    let fields = json!({
        "verdict": verdict.name(),
        "detail": verdict.detail(),
        "norms": norms.iter().map(describe).collect_vec(),
        "counterexample": counterexample,
    });
    print_result(args.json, &fields, summary)?;
    Ok(match verdict.is_safe() {
        true => Outcome::Done,
        false => Outcome::Negative,
    })
}
