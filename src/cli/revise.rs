//! `giveway revise`

use std::path::PathBuf;

use anyhow::ensure;
use itertools::Itertools;

use super::Outcome;
use super::output::{print_result, spinner};
use super::trace_args::{TraceArgs, parse_norms, watch};
use crate::formats::traces::{Dataset, Labelling, require_distinct};
use crate::revision::{Kind, Method, Metric, Request, Selection, Variables};
use crate::words::shell_line;

/// Traces without labels have this many of their columns listed.
const LISTED: usize = 60;

crate::choice! {
    /// The names of the [`Selection`]s.
    enum Select {
        Exhaustive = "exhaustive",
        MonteCarlo = "monte-carlo",
        Random = "random",
    }
}

/// Revise norms, or find one, so that positive traces comply and negative traces violate
#[derive(clap::Args)]
#[command(
    after_help = "COLS is a list such as `km,type`. A name may carry a direction, as in `speed>=`.

Examples:
  giveway revise traces.csv --norm \"(km>=2 & type=car, speed>=70, km>=7)\"
  giveway revise traces.csv --when km,type --prohibit \"speed>=\" --until km --test other.csv
  giveway revise fcd.xml emission.xml tripinfo.xml --objective \"max(CO2) <= 100g/s & duration <= 45\""
)]
pub struct Args {
    /// Traces as CSV, SUMO output, XES or .trace
    #[arg(required = true, value_name = "TRACES")]
    files: Vec<PathBuf>,
    /// A starting norm, as "(condition, prohibition, deadline)"; may be repeated
    #[arg(long, value_name = "TEXT")]
    norm: Vec<String>,
    /// exact: the best norm over all thresholds; ddnr: the paper's search near the starting norm
    #[arg(long, default_value_t = Method::Exact)]
    method: Method,
    /// alter, weaken or strengthen; once for all norms, or once for each
    #[arg(long, value_delimiter = ',', default_value = "alter")]
    kind: Vec<Kind>,
    /// Also score the result on this file, which the search never sees; may be repeated
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Variables for the condition [default: the starting norm's and per-trace constants, or else all]
    #[arg(long, value_name = "COLS", value_delimiter = ',', help_heading = "Vocabulary")]
    when: Option<Vec<String>>,
    /// Variables for the prohibition [default: likewise]
    #[arg(long, value_name = "COLS", value_delimiter = ',', help_heading = "Vocabulary")]
    prohibit: Option<Vec<String>>,
    /// Variables for the deadline [default: the starting norm's, or else all that change along a trace]
    #[arg(long, value_name = "COLS", value_delimiter = ',', help_heading = "Vocabulary")]
    until: Option<Vec<String>>,
    /// Variables to leave out of the defaults
    #[arg(long, value_name = "COLS", value_delimiter = ',', help_heading = "Vocabulary")]
    ignore: Vec<String>,

    /// What to maximise: accuracy or f-measure
    #[arg(long, default_value_t = Metric::Accuracy, help_heading = "Search")]
    metric: Metric,
    /// Revise each norm for its own score [default: together, for their ml-acc]
    #[arg(long, help_heading = "Search")]
    independent: bool,
    /// How ddnr chooses: exhaustive, monte-carlo or random [default: exhaustive]
    #[arg(long, value_name = "HOW", help_heading = "Search")]
    selection: Option<Select>,
    /// How many candidates monte-carlo draws [default: 1000]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=100_000_000), help_heading = "Search")]
    samples: Option<u64>,
    /// Cut a search short after scoring this many candidates [default: 20000 to 200000, by the size of the data]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(100..=100_000_000), help_heading = "Search")]
    budget: Option<u64>,
    /// For sampling and for cross-validation's folds
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    seed: u64,

    #[command(flatten)]
    reading: TraceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let request = args.request()?;
    require_distinct(args.files.iter().chain(&args.test))?;
    let layout = args.reading.layout(&args.ignore);
    let data = Dataset::read_watched(&args.files, &layout, &watch(&args.files))?;
    ensure!(data.is_labelled(), "{}", how_to_label(&data));
    let read_test = || Dataset::read_for_testing(&args.test, &layout, &watch(&args.test));
    let test = (!args.test.is_empty()).then(read_test).transpose()?;

    let spinner = spinner("traces", data.traces.len()).with_message("searching");
    let revised = data.revise(&request, test.as_ref())?;
    spinner.finish_and_clear();
    print_result(args.json, &revised, &revised)?;
    Ok(Outcome::Done)
}

/// Lists the columns, and this very command with a way to label the traces.
fn how_to_label(data: &Dataset) -> String {
    let columns = data.traces.columns();
    let listed =
        data.variables().take(LISTED).map(|[name, values]| format!("  {name:<24} {values}"));
    let more = (columns.len() > LISTED).then(|| format!("  and {} more", columns.len() - LISTED));
    let command = data.suggest_labelling().map(|labelling| {
        let added = match labelling {
            Labelling::Column(name) => ["--label-column".into(), name],
            Labelling::Objective(text) => ["--objective".into(), text],
        };
        let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        format!(" For example:\n  giveway {}", shell_line(given.chain(added)))
    });
    let lines = itertools::chain!(
        data.origin.notes.iter().cloned(),
        ["The columns are:".into()],
        listed,
        more
    );
    format!(
        "the {} traces have no labels.\n{}\nName a column of labels with --label-column, or say what makes a trace \
         positive with --objective.{}",
        data.traces.len(),
        lines.format("\n"),
        command.unwrap_or_default(),
    )
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        let selects = self.selection.is_some() || self.samples.is_some();
        ensure!(
            !selects || self.method == Method::Ddnr,
            "--selection and --samples belong to --method ddnr"
        );
        let selection = match (self.selection, self.samples) {
            (Some(Select::MonteCarlo), samples) | (None, samples @ Some(_)) => {
                Selection::MonteCarlo(samples.unwrap_or(1000))
            }
            (_, Some(_)) => anyhow::bail!("--samples belongs to --selection monte-carlo"),
            (Some(Select::Random), _) => Selection::Random,
            (Some(Select::Exhaustive) | None, _) => Selection::Exhaustive,
        };
        let names = |names: &Vec<String>| {
            names.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect_vec()
        };
        Ok(Request {
            norms: parse_norms(&self.norm)?,
            kinds: self.kind.clone(),
            method: self.method,
            metric: self.metric,
            selection,
            independent: self.independent,
            variables: Variables {
                when: self.when.as_ref().map(names),
                prohibit: self.prohibit.as_ref().map(names),
                until: self.until.as_ref().map(names),
                ignore: names(&self.ignore),
                label_inputs: Vec::new(),
            },
            budget: self.budget,
            seed: self.seed,
        })
    }
}
