//! `giveway infer`

mod report;

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use itertools::Itertools;

use self::report::Report;
use super::Outcome;
use super::output::{note, print_result, spinner};
use crate::commitments::{Learner, Log, Meaning, Method, Policy, Specification, Variant, paper};
use crate::formats::logs::{
    Case, LogOptions, read_log, read_policy, read_specification, write_specification,
};
use crate::formats::output::{require_new, write_new};
use crate::words::excerpt;

/// Infer from a log what each word commits its speaker to
#[derive(clap::Args)]
#[command(after_help = "Examples:
  giveway infer log.csv --save meanings.csv
  giveway infer log.jsonl.gz --first 200 --json
  giveway infer log.csv --method paper --policy policy.csv")]
pub struct Args {
    /// CSV or JSON Lines with interaction, sender, receiver, word and optionally punished
    log: PathBuf,
    /// The learner: likelihood or paper
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// The paper learner's parameters: create, release, basic, frequency, punish or policy
    /// [default: policy with --policy, punish if the log has punishments, else basic].
    /// The likelihood learner needs none
    #[arg(long, value_name = "NAME")]
    variant: Option<Variant>,
    /// A cancellation policy that the speakers keep to
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Use only the first N interactions
    #[arg(long, value_name = "N")]
    first: Option<std::num::NonZeroUsize>,
    /// For words that differ only in letter case: ignore it, or keep them apart
    #[arg(long, value_name = "ignore|keep")]
    case: Option<Case>,
    /// Write the specification to this new file, for `giveway check --spec`
    #[arg(long, visible_alias = "out", value_name = "FILE")]
    save: Option<PathBuf>,
    /// Score the result against this specification, which the learner does not see
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    args.save.as_deref().map_or(Ok(()), require_new)?;
    let options =
        LogOptions { first: args.first.map(usize::from), case: args.case, ..LogOptions::default() };
    let mut log = read_log(&args.log, &options)?;
    let said = log.vocabulary.len();
    let policy =
        args.policy.as_ref().map(|path| read_policy_of(&mut log, said, path)).transpose()?;
    let truth = args.truth.as_ref().map(|path| read_truth_of(&mut log, said, path)).transpose()?;
    let variant = match args.method {
        Method::Paper => Some(paper_variant(&args, &log)?),
        Method::Likelihood => None,
    };

    let spinner = spinner("interactions", log.conversations.len());
    let policy: Policy = policy.unwrap_or_default();
    let mut learner =
        Learner::new(args.method, variant.unwrap_or_default(), log.interactions.len(), &policy);
    let inference = learner.catch_up(&log.interactions);
    spinner.finish_and_clear();

    if let Some(path) = &args.save {
        write_new(path, |file| {
            write_specification(
                file,
                &log.vocabulary,
                &inference.specification,
                inference.semantics,
            )
        })?;
    }
    let precision = truth.map(|truth| inference.precision(&truth));
    let report = Report::new(&log, inference, args.method, variant, precision);
    print_result(args.json, &report, &report)?;
    Ok(Outcome::Done)
}

/// A policy for `log`, whose first `said` words are those that were said in it.
fn read_policy_of(log: &mut Log, said: usize, path: &Path) -> anyhow::Result<Policy> {
    let policy = read_policy(path, &mut log.vocabulary)?;
    let words =
        policy.rules.iter().flat_map(|rule| [rule.antecedent, rule.consequent, Some(rule.word)]);
    let (heard, unsaid): (Vec<_>, Vec<_>) =
        words.flatten().unique().partition(|word| word.index() < said);
    // One misspelt word can forbid every cancellation.
    if !unsaid.is_empty() {
        let unsaid = unsaid.iter().map(|&word| excerpt(log.vocabulary.name(word))).join(", ");
        let problem = format!("{} has words that are never said: {unsaid}", path.display());
        ensure!(!heard.is_empty(), "{problem}; is it the right policy?");
        note(format_args!("Caution: {problem}."));
    }
    Ok(policy)
}

/// Likewise, the true meanings.
fn read_truth_of(log: &mut Log, said: usize, path: &Path) -> anyhow::Result<Specification> {
    let truth = read_specification(path, &mut log.vocabulary)?.specification;
    let meant = truth.iter().filter(|(_, meaning)| *meaning != Meaning::None);
    let first = meant.map(|(word, _)| word.index()).next();
    ensure!(
        first.is_none_or(|word| word < said),
        "no word with a meaning in {} is in the log; is it the right specification?",
        path.display()
    );
    Ok(truth)
}

/// The variant that the paper's learner is to assume, if it can run on this log at all.
fn paper_variant(args: &Args, log: &Log) -> anyhow::Result<Variant> {
    let too_long = log
        .interactions
        .iter()
        .position(|interaction| interaction.messages.len() > paper::LONGEST_INTERACTION);
    if let Some(index) = too_long {
        bail!(
            "{}, line {}: the paper's learner takes at most {} messages between two agents in one interaction; use --method likelihood",
            args.log.display(),
            log.origins[index].lines[paper::LONGEST_INTERACTION],
            paper::LONGEST_INTERACTION
        );
    }
    let punishments = log.interactions.iter().any(|interaction| interaction.punished.is_some());
    let variant = args.variant.unwrap_or(match (&args.policy, punishments) {
        (Some(_), _) => Variant::Policy,
        (None, true) => Variant::Punish,
        (None, false) => Variant::Basic,
    });
    ensure!(
        variant != Variant::Policy || args.policy.is_some(),
        "--variant policy needs --policy FILE"
    );
    ensure!(
        variant == Variant::Policy || args.policy.is_none(),
        "--variant {variant} takes no policy: use --variant policy"
    );
    ensure!(
        variant != Variant::Punish || punishments,
        "--variant punish needs a `punished` column in {}",
        args.log.display()
    );
    Ok(variant)
}
