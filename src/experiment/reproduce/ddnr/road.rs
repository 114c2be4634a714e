//! The data sets of section 4.1, and the scores of norms on them.

use itertools::{Itertools, chain};

use super::counts;
use crate::experiment::reproduce::{Lab, Study};
use crate::experiment::window_command;
use crate::revision::{Confusion, Method, Norm, Request, Score, Traces};
use crate::scene::Scene;
use crate::sim::Seed;
use crate::worlds::highway::{random_distance_norm, random_speed_norm, simulate};

/// Added to a trial's seed for its independent test set. No trial's own seed is as high.
const TEST_SEEDS: u64 = 10_000_000_000;

/// The starting norms, and what each method makes of them.
pub const VERSIONS: [&str; 3] = ["original", "ddnr", "exact"];

/// The highway as the paper's experiments have it.
pub struct Road {
    original: Scene,
    scene: Scene,
    /// How many a data set has.
    pub traces: usize,
}

/// Γ: labelled traces, and the norms that were enforced on them.
pub struct DataSet {
    pub norms: Vec<Norm>,
    pub traces: Traces,
}

impl Road {
    pub fn new(lab: &Lab) -> anyhow::Result<Self> {
        let original = lab.catalog.scene("highway")?;
        let (mut scene, traces) = (original.clone(), lab.scale.size(1500, 150));
        scene.set(&format!("vehicles={traces}"))?;
        if lab.scale.quick {
            scene.set("rehearsal_vehicles=100")?;
        }
        Ok(Self { original, scene, traces })
    }

    /// The data set of a trial with one random norm or two.
    pub fn data_set(&self, seed: u64, norms: usize) -> anyhow::Result<DataSet> {
        let norms = starting_norms(seed, norms);
        let traces = simulate(&self.scene.settings, &norms, Seed::new(seed), self.traces)?;
        Ok(DataSet { norms, traces })
    }

    /// Other vehicles than the trial's, under no norm.
    pub fn test_set(&self, seed: u64) -> anyhow::Result<Traces> {
        Ok(simulate(&self.scene.settings, &[], Seed::new(TEST_SEEDS + seed), self.traces)?)
    }

    /// The scene whose first round is [`Self::data_set`].
    pub fn scene(&self, seed: u64, norms: usize, reviser: &str) -> anyhow::Result<Scene> {
        let mut scene = self.scene.clone();
        scene.seed = seed;
        scene.set(&format!("norms={}", starting_norms(seed, norms).iter().join("; ")))?;
        scene.set(&format!("reviser={reviser}"))?;
        Ok(scene)
    }

    /// Adds a row to `runs.csv`.
    pub fn record(
        &self,
        study: &mut Study,
        [experiment, method, traces]: [&str; 3],
        scene: &Scene,
        norms: &[Norm],
        (accuracy, confusion): (f64, &Confusion),
    ) {
        study.record(chain!(
            [experiment, method, traces].map(str::to_owned),
            [scene.seed.to_string(), norms.iter().join("; ")],
            [accuracy, confusion.positive_share()].map(|share| share.to_string()),
            counts(confusion).into_iter().take(4).map(|count| count.to_string()),
            [window_command(scene, &self.original)]
        ));
    }

    /// Adds a row for each trial's score.
    pub fn record_all<'a>(
        &self,
        lab: &Lab,
        study: &mut Study,
        labels: [&str; 3],
        scores: impl Iterator<Item = &'a Score>,
    ) -> anyhow::Result<()> {
        for (&seed, score) in lab.seeds.iter().zip(scores) {
            let scene = self.scene(seed, score.norms.len(), "none")?;
            self.record(study, labels, &scene, &score.norms, (score.accuracy, &score.confusion));
        }
        Ok(())
    }
}

pub fn new_study() -> Study {
    Study::new([
        "experiment",
        "method",
        "traces",
        "seed",
        "norms",
        "accuracy",
        "positive_share",
        "true_positive",
        "false_positive",
        "true_negative",
        "false_negative",
        "command",
    ])
}

/// A member of SpeedNorms, and then one of DistanceNorms.
fn starting_norms(seed: u64, count: usize) -> Vec<Norm> {
    let random = &mut Seed::new(seed).stream("norms");
    [random_speed_norm(random), random_distance_norm(random)][..count].to_vec()
}

/// The [`VERSIONS`] of some norms.
pub struct Versions {
    norms: [Vec<Norm>; 3],
    /// Whether the search of `ddnr`, and of `exact`, ran out of steps.
    pub cut_short: [bool; 2],
}

impl Versions {
    /// Has both methods make the revision `request`, seeing only `training`.
    pub fn learn(request: &Request, training: &Traces) -> anyhow::Result<Self> {
        let revise = |method| Request { method, ..request.clone() }.revise(training);
        let (ddnr, exact) = (revise(Method::Ddnr)?, revise(Method::Exact)?);
        Ok(Self {
            cut_short: [!ddnr.complete, !exact.complete],
            norms: [request.norms.clone(), ddnr.norms, exact.norms],
        })
    }

    pub fn scored_on(&self, traces: &Traces) -> anyhow::Result<[Score; 3]> {
        let [original, ddnr, exact] = self.norms.each_ref().map(|norms| traces.score(norms));
        Ok([original?, ddnr?, exact?])
    }
}

impl DataSet {
    /// The request to alter its norms.
    pub fn request(&self, seed: u64) -> Request {
        Request { norms: self.norms.clone(), seed, ..Request::default() }
    }
}

/// The scores of the [`VERSIONS`] in every trial.
pub struct Comparison(pub Vec<[Score; 3]>);

impl Comparison {
    /// For each version, `value` in each trial.
    pub fn values(&self, value: impl Fn(&Score) -> f64) -> [Vec<f64>; 3] {
        [0, 1, 2].map(|version| self.0.iter().map(|scores| value(&scores[version])).collect())
    }

    pub fn accuracies(&self) -> [Vec<f64>; 3] {
        self.values(|score| score.accuracy)
    }

    /// In each trial, the accuracy of giving every trace the commoner label.
    pub fn majority(&self) -> Vec<f64> {
        let positive = self.0.iter().map(|[original, ..]| original.confusion.positive_share());
        positive.map(|share| share.max(1.0 - share)).collect()
    }

    pub fn record(
        &self,
        lab: &Lab,
        road: &Road,
        study: &mut Study,
        [experiment, traces]: [&str; 2],
    ) -> anyhow::Result<()> {
        VERSIONS.iter().enumerate().try_for_each(|(version, method)| {
            let scores = self.0.iter().map(|scores| &scores[version]);
            road.record_all(lab, study, [experiment, method, traces], scores)
        })
    }
}
