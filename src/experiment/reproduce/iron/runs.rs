//! The runs at the junction.

use std::collections::HashMap;

use itertools::{Itertools, chain};
use serde_json::{Map, Value};

use crate::experiment::reproduce::{Lab, Study};
use crate::experiment::sweep::result_cell;
use crate::experiment::window_command;
use crate::scene::Scene;
use crate::sim::Simulation;
use crate::statistics::Moments;
use crate::worlds::junction::{Examiner, Regulator};

/// The fields of a run's result that `runs.csv` keeps.
const RECORDED: [&str; 13] = [
    "seed",
    "ticks",
    "converged",
    "last_change",
    "norms_in_force",
    "predicates",
    "explored",
    "effectiveness",
    "necessity",
    "unregulated_collisions",
    "systems_tried",
    "verdict",
    "compliant_throughput",
];

pub fn new_study() -> Study {
    Study::new(chain!(["method", "infringement"], RECORDED, ["norms", "command"]))
}

/// The junction with some settings, each as `KEY=VALUE`.
#[derive(Clone)]
pub struct Setup {
    original: Scene,
    scene: Scene,
    infringement: f64,
}

/// The state of a run just after its norms changed.
pub struct Moment {
    pub tick: u64,
    /// The normative system in force, numbered in order of first appearance.
    pub system: usize,
    pub in_force: usize,
    pub explored: usize,
    pub predicates: usize,
    pub unregulated_collisions: f64,
}

impl Setup {
    pub fn new(lab: &Lab, infringement: f64, settings: &[&str]) -> anyhow::Result<Self> {
        let original = lab.catalog.scene("junction")?;
        let mut scene = original.clone();
        // Section 5.1.
        let limits = lab
            .scale
            .size(["max_ticks=50000", "stable_ticks=10000"], ["max_ticks=800", "stable_ticks=300"]);
        let rate = format!("infringement={infringement}");
        for setting in chain!(limits, [&*rate], settings.iter().copied()) {
            scene.set(setting)?;
        }
        Ok(Self { original, scene, infringement })
    }

    /// One run, of which `watch` sees each change and the end.
    pub fn run(&self, seed: u64, mut watch: impl FnMut(Moment)) -> anyhow::Result<Run> {
        let mut scene = self.scene.clone();
        scene.seed = seed;
        let command = window_command(&scene, &self.original);
        // The scene's own verdict would also try the system without each of its norms.
        scene.set("verdict=false")?;
        let mut simulation = scene.start()?;
        let collisions =
            scene.model.metrics().iter().find(|metric| metric.key == "unregulated_collisions");
        let collisions = collisions.expect("the junction counts collisions");
        let mut systems = HashMap::new();
        loop {
            let network = simulation.world().resource::<Regulator>().network();
            if simulation.tick() == 0 || simulation.finished() || !network.changes().is_empty() {
                let (members, next) =
                    (network.in_force().map(|node| node.id).collect_vec(), systems.len());
                watch(Moment {
                    tick: simulation.tick(),
                    in_force: members.len(),
                    system: *systems.entry(members).or_insert(next),
                    explored: network.nodes().len(),
                    predicates: network.predicates(),
                    unregulated_collisions: (collisions.read)(simulation.world()),
                });
            }
            if simulation.finished() {
                break;
            }
            simulation.step();
        }
        let mut fields = simulation.report().fields;
        fields.insert("systems_tried".into(), (systems.len() - 1).into());
        let mut run = Run { fields, command };
        if run.converged() {
            run.judge(&simulation);
        }
        Ok(run)
    }

    /// A run on each seed, recorded in `study` under `method`.
    pub fn batch(&self, lab: &Lab, study: &mut Study, method: &str) -> anyhow::Result<Batch> {
        let what = format!("({method}, infringement {})", self.infringement);
        let runs = lab.workers.map(&what, &lab.seeds, |&seed| self.run(seed, drop))?;
        for run in &runs {
            let results = RECORDED.map(|field| result_cell(run.fields.get(field)));
            study.record(chain!(
                [method.to_owned(), self.infringement.to_string()],
                results,
                [run.system(), run.command.clone()]
            ));
        }
        Ok(Batch(runs))
    }
}

/// How one run ended.
pub struct Run {
    fields: Map<String, Value>,
    pub command: String,
}

impl Run {
    /// Adds what comes of the norms if everyone obeys them.
    fn judge(&mut self, simulation: &Simulation) {
        let world = simulation.world();
        let (examiner, traffic) = (world.resource::<Examiner>(), world.resource());
        let norms = world.resource::<Regulator>().network().system();
        let verdict = examiner.verdict(&norms, traffic);
        let throughput = verdict.is_safe().then(|| examiner.throughput(&norms, traffic)).flatten();
        self.fields.insert("verdict".into(), verdict.name().into());
        self.fields.insert("compliant_throughput".into(), throughput.into());
    }

    pub fn number(&self, field: &str) -> f64 {
        self.fields[field].as_f64().unwrap_or(f64::NAN)
    }

    pub fn converged(&self) -> bool {
        self.fields["converged"] == true
    }

    pub fn verdict(&self) -> &str {
        self.fields["verdict"].as_str().unwrap_or_default()
    }

    /// The norms in force, each with its `text` and its scores.
    pub fn norms(&self) -> impl Iterator<Item = &Value> {
        self.fields["norms"].as_array().into_iter().flatten()
    }

    /// The normative system, as text that is the same for the same norms.
    pub fn system(&self) -> String {
        self.norms().filter_map(|norm| norm["text"].as_str()).sorted().join("; ")
    }
}

/// The runs of one setup, in order of seed.
pub struct Batch(pub Vec<Run>);

impl Batch {
    pub fn converged(&self) -> impl Iterator<Item = &Run> {
        self.0.iter().filter(|run| run.converged())
    }

    /// Over all runs, as zeros and ones.
    pub fn convergence(&self) -> Moments {
        self.0.iter().map(|run| f64::from(run.converged())).collect()
    }

    /// Over converged runs.
    pub fn mean(&self, field: &str) -> Moments {
        self.converged().map(|run| run.number(field)).collect()
    }

    /// Over all runs as they ended, converged or not.
    pub fn mean_at_end(&self, field: &str) -> Moments {
        self.0.iter().map(|run| run.number(field)).collect()
    }

    /// The share of converged runs with this verdict.
    pub fn share_judged(&self, verdict: &str) -> f64 {
        self.converged().map(|run| f64::from(run.verdict() == verdict)).collect::<Moments>().mean()
    }

    /// Over all runs, as zeros and ones: whether it converged to norms that are proved safe.
    pub fn success(&self) -> Moments {
        self.0.iter().map(|run| f64::from(run.verdict() == "proved")).collect()
    }

    /// How many different systems were converged to, for each run (section 5.2.2).
    pub fn variability(&self) -> f64 {
        self.converged().map(Run::system).unique().count() as f64 / self.0.len() as f64
    }

    /// `value` of each run, less that of the same seed in `other`.
    pub fn lead_over(&self, other: &Self, value: impl Fn(&Run) -> f64) -> Moments {
        self.0.iter().zip(&other.0).map(|(ours, theirs)| value(ours) - value(theirs)).collect()
    }
}
