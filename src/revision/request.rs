//! What to revise and how, and the one way in to both methods.

use itertools::Itertools;
use rand::SeedableRng;

use super::index::{Index, Sample};
use super::vocabulary::Vocabulary;
use super::{Candidates, Error, Metric, Norm, Random, Traces, Variables, ddnr, exact};

/// The most norms that are revised at once.
const MAX_NORMS: usize = 32;

crate::choice! {
    /// How revised norms are found.
    pub enum Method {
        /// The best norms made of single conjunctions, over all thresholds.
        Exact = "exact",
        /// The paper's: the best of the candidates near the starting norms.
        Ddnr = "ddnr",
    }
}

crate::choice! {
    /// How a revised norm relates to the original (section 3.2).
    pub enum Kind {
        /// It may prohibit any other behaviours.
        Alter = "alter",
        /// It prohibits only behaviours that the original does.
        Weaken = "weaken",
        /// It prohibits every behaviour that the original does.
        Strengthen = "strengthen",
    }
}

/// How [`Method::Ddnr`] chooses among its candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The best of them all.
    Exhaustive,
    /// The best of this many drawn at random and the original (Algorithm 5).
    MonteCarlo(u64),
    /// Any one, unscored: the baseline of section 4.3.
    Random,
}

/// A revision to be made. The default finds one norm from scratch with [`Method::Exact`].
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The starting norms.
    pub norms: Vec<Norm>,
    /// One kind for all of them, or one for each.
    pub kinds: Vec<Kind>,
    /// How to search.
    pub method: Method,
    /// What to maximise.
    pub metric: Metric,
    /// How `ddnr` chooses.
    pub selection: Selection,
    /// Whether each norm is revised for its own score, and not for the ml-acc of them all.
    pub independent: bool,
    /// What revised norms may speak of.
    pub variables: Variables,
    /// How many candidates a search may score before it is cut short. By default this falls as the data set grows.
    pub budget: Option<u64>,
    /// For sampling and for holding traces out.
    pub seed: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            norms: Vec::new(),
            kinds: vec![Kind::Alter],
            method: Method::Exact,
            metric: Metric::Accuracy,
            selection: Selection::Exhaustive,
            independent: false,
            variables: Variables::default(),
            budget: None,
            seed: 0,
        }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Revision {
    /// One for each starting norm, or one if there were none.
    pub norms: Vec<Norm>,
    /// False if the search was cut short, so that better norms may exist.
    pub complete: bool,
    /// How many candidates it scored.
    pub scored: u64,
}

/// The revision of one norm.
pub(super) struct Task {
    pub norm: Norm,
    pub kind: Kind,
    pub vocabulary: Vocabulary,
}

impl Request {
    /// Revises the norms on labelled traces. [`assess`](Self::assess) also says whether to trust the result.
    pub fn revise(&self, traces: &Traces) -> Result<Revision, Error> {
        let tasks = self.tasks(traces)?;
        let index = Index::new(traces, (0..traces.labels()?.len()).collect());
        self.search(&Sample::new(&index, self.metric), &tasks)
    }

    /// DDNR's synthesis step alone: the candidates for each norm.
    pub fn candidates(&self, traces: &Traces) -> Result<Vec<Candidates>, Error> {
        self.tasks(traces)?
            .iter()
            .map(|task| Candidates::new(traces, 0..traces.len(), task))
            .collect()
    }

    pub(super) fn tasks(&self, traces: &Traces) -> Result<Vec<Task>, Error> {
        let refuse = |why: &str| Err(Error(why.into()));
        let (norms, kinds) = (self.norms.len(), self.kinds.len());
        if traces.is_empty() {
            return refuse("there are no traces");
        } else if norms > MAX_NORMS {
            return refuse(&format!("at most {MAX_NORMS} norms are revised at once"));
        } else if kinds != 1 && (kinds != norms || kinds == 0) {
            return refuse(&format!(
                "{kinds} kinds of revision for {norms} norms: give one kind, or one for each norm"
            ));
        } else if norms == 0 && self.method == Method::Ddnr {
            return refuse(
                "`ddnr` revises a starting norm: give one, or use `exact`, which needs none",
            );
        } else if norms == 0 && self.kinds[0] != Kind::Alter {
            return refuse(&format!("there is no norm to {}: give a starting norm", self.kinds[0]));
        }
        let task = |place: usize| {
            let start = self.norms.get(place).map(|norm| traces.respell(norm)).transpose()?;
            let vocabulary = self.variables.vocabulary(traces, start.as_ref())?;
            Ok(Task {
                norm: start.unwrap_or_else(Norm::vacuous),
                kind: self.kinds[place % kinds],
                vocabulary,
            })
        };
        (0..norms.max(1)).map(task).try_collect()
    }

    pub(super) fn search(&self, sample: &Sample, tasks: &[Task]) -> Result<Revision, Error> {
        let mut random = self.random();
        let mut all = Revision { norms: Vec::new(), complete: true, scored: 0 };
        for tasks in tasks.chunks(if self.independent { 1 } else { tasks.len() }) {
            let budget = self.budget_for(sample);
            let found = match self.method {
                Method::Exact => {
                    exact::revise(sample, tasks, budget / (tasks.len() as u64).pow(2), &mut random)?
                }
                Method::Ddnr => ddnr::revise(sample, tasks, self.selection, budget, &mut random)?,
            };
            all.norms.extend(found.norms);
            all.complete &= found.complete;
            all.scored += found.scored;
        }
        Ok(all)
    }

    /// The default bounds the work, which grows with both the candidates and the states.
    pub(super) fn budget_for(&self, sample: &Sample) -> u64 {
        self.budget.unwrap_or(
            (2_000_000_000 / sample.index.always.len().max(1) as u64).clamp(20_000, 200_000),
        )
    }

    pub(super) fn random(&self) -> Random {
        Random::seed_from_u64(self.seed)
    }
}
