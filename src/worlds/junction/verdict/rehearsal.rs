//! Private runs of the junction under fixed norms.

use std::sync::Arc;

use super::{Counterexample, Failure};
use crate::param::{Parameters, SettingError, Settings};
use crate::sim::{Model, Seed, Simulation};
use crate::synthesis::Conflict;
use crate::worlds::junction::{Jam, Junction, Layout, Regulator, Tally, Traffic};
use crate::worlds::regulation::Observation;

/// The traffic of one rehearsal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stage {
    demand: f64,
    infringement: f64,
    stalls: f64,
    seed: u64,
    ticks: u64,
}

/// What came of one.
pub(super) struct Rehearsal {
    pub ticks: u64,
    /// How often each context arose.
    pub met: Vec<u32>,
    pub conflicts: Vec<Conflict>,
    /// The first thing to go wrong, if everyone obeyed.
    pub counterexample: Option<Arc<Counterexample>>,
    pub throughput: f64,
}

impl Stage {
    /// Queues everywhere, and exits that stall.
    pub const HEAVY: Self =
        Self { demand: 0.75, infringement: 0.0, stalls: 0.2, seed: 1, ticks: 3_000 };
    /// So few cars that nobody comes to break up a deadlock.
    pub const LIGHT: Self = Self { demand: 0.05, stalls: 0.0, seed: 2, ..Self::HEAVY };
    /// The paper's traffic, infringers and all.
    pub const UNRULY: Self = Self { infringement: 0.3, seed: 3, ..Self::HEAVY };

    /// The scene's own traffic, if everyone obeyed.
    pub fn as_in(traffic: &Traffic) -> Self {
        Self { demand: traffic.demand, stalls: traffic.stalls, seed: 4, ..Self::HEAVY }
    }

    /// The same for longer and with other cars, for measuring norms that an audit may have chosen.
    pub fn held_out(traffic: &Traffic) -> Self {
        Self { seed: 5, ticks: 30_000, ..Self::as_in(traffic) }
    }

    pub fn key(self) -> [u64; 4] {
        let chances = [self.demand, self.infringement, self.stalls];
        let [demand, infringement, stalls] = chances.map(f64::to_bits);
        [demand, infringement, stalls, self.seed]
    }

    /// Runs `norms` on the roads of `scene` for its own ticks, within the map's limits, or until compliant traffic goes wrong.
    pub fn run(self, scene: &Settings, norms: &str, (least, most): (u64, u64)) -> Rehearsal {
        let mut simulation = self.start(scene, norms).expect("the scene itself was built");
        let contexts = simulation.world().resource::<Regulator>().prohibited().len();
        let (mut met, mut failure) = (vec![0; contexts], None);
        while simulation.tick() < self.ticks.min(most).max(least) && failure.is_none() {
            simulation.step();
            let world = simulation.world();
            let transition = &world.resource::<Observation>().0;
            transition.acts.iter().for_each(|act| met[act.context.index()] += 1);
            if self.infringement == 0.0 {
                let knot = world.resource::<Jam>().knot.as_ref();
                let jam = knot.map(|knot| match knot.is_gridlock {
                    true => Failure::Gridlock,
                    false => Failure::Deadlock(knot.standstill.clone()),
                });
                failure = transition.conflicts.first().cloned().map(Failure::Collision).or(jam);
            }
        }
        let (world, ticks) = (simulation.world(), simulation.tick());
        let cases = world.resource::<Regulator>().cases().cases();
        Rehearsal {
            ticks,
            met,
            conflicts: cases.iter().map(|case| case.conflict.clone()).collect(),
            counterexample: failure.map(|failure| Arc::new(self.counterexample(failure, ticks))),
            throughput: world.resource::<Tally>().cars_out as f64 / ticks as f64,
        }
    }

    fn start(self, scene: &Settings, norms: &str) -> Result<Simulation, SettingError> {
        let model = Arc::new(Junction::default());
        let mut settings = Settings::new(model.parameters());
        set_stage(&mut settings, scene, norms)?;
        settings.set("verdict", "false")?;
        for (key, value) in self.traffic() {
            settings.set(key, &value)?;
        }
        Simulation::new(model, settings, Seed::rehearsal(self.seed))
    }

    fn traffic(self) -> Vec<(&'static str, String)> {
        vec![
            ("demand", self.demand.to_string()),
            ("infringement", self.infringement.to_string()),
            ("stalls", self.stalls.to_string()),
            ("replay_rehearsal", true.to_string()),
        ]
    }

    fn counterexample(self, failure: Failure, tick: u64) -> Counterexample {
        let what = match failure {
            Failure::Collision(_) => "cars collide",
            Failure::Deadlock(_) => "cars lock",
            Failure::Gridlock => "queues lock",
        };
        Counterexample {
            description: format!("{what} by tick {tick} of a rehearsal at demand {}", self.demand),
            failure,
            tick,
            is_shortest: false,
            has_stalls: self.stalls > 0.0,
            seed: self.seed,
            traffic: self.traffic(),
        }
    }
}

/// Gives `settings` the roads and vehicles of `scene`, and `norms` that nothing changes.
pub(super) fn set_stage(
    settings: &mut Settings,
    scene: &Settings,
    norms: &str,
) -> Result<(), SettingError> {
    for param in Layout::declare().iter().filter(|it| it.key != "script") {
        settings.set(param.key, &scene.get(param.key)?.to_string())?;
    }
    settings.set("strategy", "none")?;
    settings.set("norms", norms)
}
