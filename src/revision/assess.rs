//! Whether a revision is to be trusted: baselines, cross-validation and a verdict.

use itertools::Itertools;
use serde::Serialize;

use super::index::{Index, Sample};
use super::score::Paired;
use super::vocabulary::Term;
use super::{Error, Metric, Norm, Request, Score, Task, Traces, exact};
use crate::statistics::wilson;

const FOLDS: usize = 5;
/// Cross-validation uses at most this many traces, which already pin accuracy to within 0.007.
const VALIDATED_TRACES: usize = 20_000;
/// The lead over the majority label that counts, in standard errors. It is the one-sided 1% point and not the 5% one,
/// because folds share training traces and so vary more than independent trials would.
const BEYOND_NOISE: f64 = 2.33;
/// A norm that this share of traces violate bans everyone.
const EVERYONE: f64 = 0.98;
/// A column gives the label away if it removes this share of the majority label's errors.
const GIVEAWAY: f64 = 0.97;

/// Whether to adopt a revision, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It beats the majority label on unseen traces, and the starting norms too.
    Recommended,
    /// Every trace has the same label.
    OneLabel,
    /// Nearly every trace violates it.
    BansEveryone,
    /// On unseen traces, it is not clearly better than always guessing the commoner label.
    WithinNoise,
    /// The starting norms are as good.
    NoGain,
}

/// The accuracy of the whole method, search included, on traces that it did not see.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Validation {
    /// Over all held-out traces.
    pub accuracy: f64,
    /// Its 95% Wilson interval.
    pub interval: [f64; 2],
    /// Into how many folds the traces were split.
    pub folds: usize,
    /// How many traces took part.
    pub traces: usize,
    #[serde(skip)]
    lead_over_majority: f64,
    #[serde(skip)]
    beats_original: bool,
}

/// A revision, with all that is needed to judge it.
#[derive(Clone, Debug, Serialize)]
pub struct Assessment {
    /// Whether to adopt it.
    pub verdict: Verdict,
    /// The starting norms.
    pub original: Score,
    /// The revised norms, on the traces they were learnt from.
    pub revised: Score,
    /// False if the search was cut short.
    pub complete: bool,
    /// How many candidates the search scored.
    pub candidates: u64,
    /// The method on unseen traces.
    pub cross_validated: Validation,
    /// Baseline: always guess the commoner label.
    pub majority_accuracy: f64,
    /// Baseline: the best rule on per-trace constants alone, if there are any.
    pub constants: Option<Score>,
    /// Rules on one column that all but reproduce the labels.
    pub giveaways: Vec<Score>,
}

impl Request {
    /// Revises the norms, and judges the result.
    pub fn assess(&self, traces: &Traces) -> Result<Assessment, Error> {
        self.assess_while(traces, &|| true)
    }

    /// The same, given up between one search and the next if the result is no longer `wanted`.
    pub(crate) fn assess_while(
        &self,
        traces: &Traces,
        wanted: &dyn Fn() -> bool,
    ) -> Result<Assessment, Error> {
        let go_on = || wanted().then_some(()).ok_or_else(|| Error("the search was stopped".into()));
        let tasks = self.tasks(traces)?;
        let original = traces.score(&self.norms)?;
        let positive_share = original.confusion.positive_share();
        let majority_accuracy = positive_share.max(1.0 - positive_share);

        let index = Index::new(traces, (0..traces.len()).collect());
        let sample = Sample::new(&index, self.metric);
        let revision = self.search(&sample, &tasks)?;
        let revised = traces.score(&revision.norms)?;
        // Its remembered masks would otherwise stay beside those of the next.
        drop(sample);
        drop(index);

        let chosen = rand::seq::index::sample(
            &mut self.random(),
            traces.len(),
            traces.len().min(VALIDATED_TRACES),
        );
        let index = Index::new(traces, chosen.into_iter().sorted().collect());
        let cross_validated = self.cross_validate(
            &Sample::new(&index, self.metric),
            &tasks,
            positive_share >= 0.5,
            go_on,
        )?;
        let (constants, giveaways) =
            self.simple_rules(&Sample::new(&index, Metric::Accuracy), majority_accuracy, go_on)?;

        let confusion = revised.confusion;
        let verdict = if majority_accuracy == 1.0 {
            Verdict::OneLabel
        } else if confusion.true_positive == 0 || bans_everyone(&revised, &cross_validated) {
            Verdict::BansEveryone
        } else if cross_validated.lead_over_majority < BEYOND_NOISE {
            Verdict::WithinNoise
        } else if revised.by(self.metric) <= original.by(self.metric)
            || !cross_validated.beats_original
        {
            Verdict::NoGain
        } else {
            Verdict::Recommended
        };
        Ok(Assessment {
            verdict,
            original,
            revised,
            complete: revision.complete,
            candidates: revision.scored,
            cross_validated,
            majority_accuracy,
            constants,
            giveaways,
        })
    }

    fn cross_validate(
        &self,
        sample: &Sample,
        tasks: &[Task],
        majority: bool,
        go_on: impl Fn() -> Result<(), Error>,
    ) -> Result<Validation, Error> {
        let (mut revised, mut original, mut over_majority) =
            (Vec::new(), Vec::new(), Paired::default());
        for (learning, held_out) in sample.folds(FOLDS, &mut self.random()) {
            go_on()?;
            revised.extend(held_out.credits(&self.search(&learning, tasks)?.norms)?);
            original.extend(held_out.credits(&self.norms)?);
        }
        revised
            .iter()
            .for_each(|&(label, credit)| over_majority.add(credit - f64::from(label == majority)));
        let accuracy = value(Metric::Accuracy, &revised);
        Ok(Validation {
            accuracy,
            interval: wilson(accuracy, revised.len() as f64).into(),
            folds: FOLDS,
            traces: revised.len(),
            lead_over_majority: over_majority.lead(),
            beats_original: value(self.metric, &revised) > value(self.metric, &original),
        })
    }

    /// The best rule on constants, and the single columns that give the label away.
    fn simple_rules(
        &self,
        sample: &Sample,
        majority: f64,
        go_on: impl Fn() -> Result<(), Error>,
    ) -> Result<(Option<Score>, Vec<Score>), Error> {
        let (traces, budget) = (sample.index.traces, self.budget_for(sample) / 10);
        let usable = self.variables.usable(traces)?;
        let constants = usable.iter().filter(|&&column| traces.columns[column].constant);
        let terms = constants.flat_map(|&column| Term::all(column, traces)).collect_vec();
        let rule =
            (!terms.is_empty()).then(|| exact::best_rule(sample, terms, budget)).transpose()?;

        let gives_away = |rule: &Norm| -> Result<bool, Error> {
            let accuracy = value(Metric::Accuracy, &sample.credits(std::slice::from_ref(rule))?);
            // A handful of traces of one label can be told apart by chance.
            Ok(sample.counts.0.min(sample.counts.1) >= 5
                && accuracy >= majority + GIVEAWAY * (1.0 - majority))
        };
        let mut giveaways = Vec::new();
        for column in usable {
            go_on()?;
            for term in Term::all(column, traces) {
                let rule = exact::best_rule(sample, vec![term], budget)?;
                if rule.atoms().next().is_some() && gives_away(&rule)? {
                    giveaways.push(traces.score(&[rule])?);
                    break;
                }
            }
        }
        Ok((rule.map(|rule| traces.score(&[rule])).transpose()?, giveaways))
    }
}

/// Whether the norms leave next to nobody compliant, or only as many as chance would pick out of a jam.
fn bans_everyone(revised: &Score, validation: &Validation) -> bool {
    let violating = revised.confusion.violating_share();
    violating >= EVERYONE || (violating >= 0.9 && validation.lead_over_majority < BEYOND_NOISE)
}

/// A metric, from each trace's label and credit.
fn value(metric: Metric, credits: &[(bool, f64)]) -> f64 {
    let errors: f64 = credits.iter().map(|(_, credit)| 1.0 - credit).sum();
    let hits: f64 =
        credits.iter().filter(|(positive, _)| *positive).map(|(_, credit)| credit).sum();
    match metric {
        Metric::Accuracy => 1.0 - errors / credits.len() as f64,
        Metric::FMeasure => 2.0 * hits / (2.0 * hits + errors).max(1.0),
    }
}
