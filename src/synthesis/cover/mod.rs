//! `cover`: the norms with the fewest predicates that would have prevented all that went wrong.
//!
//! IRON blames one agent for each conflict, so two agents can come to wait for each other. Here
//! a conflict only says that somebody must hold back, and who is settled for all conflicts at once.

mod evidence;
mod search;

use itertools::Itertools;
use rand::seq::SliceRandom;

use self::evidence::Evidence;
use self::search::Candidate;
use super::{
    Audit, ContextSet, Finding, Hold, Network, Node, Norm, NormId, Rehearse, Standstill, Step,
    Strategy, StrategyKind,
};
use crate::param::{Param, Parameters, Settings};

pub(super) const KIND: StrategyKind = StrategyKind {
    name: "cover",
    parameters: Options::declare,
    create: || Box::<Cover>::default(),
};

/// Norms that still fit the evidence are searched for simpler ones only this often.
const REVIEW_TICKS: u64 = 20;
/// One audit gives up after this many searches.
const AUDIT_ROUNDS: usize = 40;
/// Throughputs closer than this share are taken to differ by chance.
const THROUGHPUT_MARGIN: f64 = 0.02;

crate::parameters! {
    /// How `cover` searches.
    pub struct Options in "Cover" {
        /// Try the norms in a private model of the world, and converge only on norms that pass.
        /// Without it, `cover` learns from observation alone, as IRON does.
        audit: bool = true, Param::flag().live();
        /// Norms are audited once they have been quiet for this long.
        audit_after: u64 = 200, Param::whole(1, 1_000_000).unit("ticks").live().advanced();
        /// No norm may cover a context that has arisen this often with no conflict from acting in it.
        /// 0 chooses by the number of possible contexts: once at the paper's junction, up to 200 times.
        doubt: u32 = 0, Param::whole(0, 1_000_000).unit("times").live().advanced();
        /// The search for the fewest predicates settles for the best so far after this many steps.
        search_steps: u64 = 2_000, Param::whole(100, 1_000_000).live().advanced();
    }
}

impl Options {
    /// Among many contexts, rare ones arise a few times before their first conflict. Taking them
    /// for harmless would break general norms into fragments.
    fn doubt_among(&self, contexts: usize) -> u32 {
        match (self.doubt, contexts) {
            (0, ..=32) => 1,
            (0, _) => contexts.min(200) as u32,
            (given, _) => given,
        }
    }
}

#[derive(Clone, Default)]
struct Cover {
    options: Options,
    evidence: Evidence,
    /// The starting norms, which stay unless a standstill shows that they may be at fault.
    given: Vec<NormId>,
    /// Whether the evidence has grown since the last search.
    review_due: bool,
    /// Whether it has grown since the last audit, and when that was.
    audit_due: bool,
    last_audit: Option<u64>,
    /// What the last audit concluded, of the system that prohibits these contexts.
    conclusion: Option<(ContextSet, Finding)>,
    /// Whether that conclusion stands for the norms in force.
    is_audited: bool,
    has_model: bool,
    /// The agents seen waiting on each other in this tick, where there is no model.
    standstill: Option<Standstill>,
}

impl Strategy for Cover {
    fn configure(&mut self, settings: &Settings) {
        self.options = Options::read(settings);
        // Norms may have been pinned or switched off, and the model may have changed.
        self.evidence.is_new = true;
        (self.is_audited, self.last_audit) = (false, None);
    }

    fn update(&mut self, step: &mut Step) {
        let model = step.domain.model().filter(|_| self.options.audit);
        self.has_model = model.is_some();
        self.observe(step);
        if std::mem::take(&mut self.evidence.is_new) {
            (self.review_due, self.audit_due) = (true, true);
            if !self.fits(step.network, &self.chosen(step.network)) {
                self.is_audited = false;
                self.review(step);
            }
        }
        if self.review_due && !self.is_audited && step.tick.is_multiple_of(REVIEW_TICKS) {
            self.review(step);
        }

        let wait = self.options.audit_after;
        let is_quiet = step.quiet_ticks >= wait && step.network.changes().is_empty();
        let is_rested = self.last_audit.is_none_or(|tick| step.tick >= tick + wait);
        if let Some(model) = model.filter(|_| self.audit_due && is_quiet && is_rested) {
            self.audit(model, step);
        }
    }

    fn is_content(&self) -> bool {
        match self.has_model {
            true => self.has_passed(),
            false => self.standstill.is_none(),
        }
    }
}

impl Cover {
    fn observe(&mut self, step: &Step) {
        if step.tick == 1 {
            self.evidence.make_room(step.network.grammar());
            let unheld = step.network.in_force().filter(|node| node.hold.is_none());
            self.given = unheld.map(|node| node.id).collect();
        }
        self.evidence.doubt = self.options.doubt_among(step.network.grammar().contexts().len());
        for act in &step.domain.observe().acts {
            self.evidence.meet(act.context);
        }
        self.evidence.read_cases(step.cases);
        // A standstill that infringers brought about may be one that compliant agents never
        // reach, so a model's word is taken instead where there is one.
        let standstill = (!self.has_model).then(|| step.domain.standstill());
        let before = std::mem::replace(&mut self.standstill, standstill.flatten());
        if let Some(standstill) = &self.standstill
            && before != self.standstill
        {
            self.given.clear();
            self.evidence.add_standstill(standstill.clone());
        }
    }

    fn has_passed(&self) -> bool {
        self.is_audited && matches!(self.conclusion, Some((_, Finding::Passed)))
    }

    /// Publishes a cheapest system, and one that is safe at least if none is also live.
    fn review(&mut self, step: &mut Step) {
        self.review_due = false;
        let mut systems = self.cheapest(step, Goal::SafeAndLive);
        // Observed standstills can contradict each other, since some are the work of infringers.
        // Believing the latest drives out norms that lock often, and keeps those that seldom do.
        let prohibited = step.network.grammar().extension(&step.network.system());
        if systems.is_empty()
            && !self.has_model
            && self.evidence.forget_standstills(|it| it.holds(&prohibited))
        {
            systems = self.cheapest(step, Goal::SafeAndLive);
        }
        if systems.is_empty() {
            // One that no norms avoid would otherwise drown out all that come after it.
            if !self.has_model {
                self.evidence.forget_standstills(|_| true);
            }
            systems = self.cheapest(step, Goal::Safe);
        }
        if let Some(system) = systems.first() {
            self.publish(step.network, system);
        }
    }

    fn audit(&mut self, model: &dyn Rehearse, step: &mut Step) {
        (self.audit_due, self.last_audit) = (false, Some(step.tick));
        let present = self.chosen(step.network);
        let first = self.try_out(&present, model, step);
        let (finding, remark) = match self.best_that_passes(model, step) {
            Some((system, audit)) => {
                self.publish(step.network, &system);
                let remark = match (first.finding, audit.finding) {
                    (_, Finding::Overloaded) => "Audit: the load is more than norms can cope with",
                    (Finding::Failed, _) if first.standstill.is_some() => {
                        "Audit: the norms could end in a standstill, so others take their place"
                    }
                    (Finding::Failed, _) => "Audit: the norms had a gap, which is now closed",
                    _ if system == present => "Audit: the norms pass",
                    _ => "Audit: other norms do better, and pass",
                };
                (audit.finding, remark)
            }
            None => {
                self.review(step);
                let finding = model.audit(&step.network.system()).finding;
                (finding, "Audit: no better norms were found")
            }
        };
        let network = &*step.network;
        let conclusion = Some((network.grammar().extension(&network.system()), finding));
        if conclusion != self.conclusion {
            step.remarks.push(remark.to_owned());
        }
        (self.conclusion, self.is_audited) = (conclusion, true);
    }

    /// Of the cheapest systems that survive an audit, the one with the most throughput. Each that
    /// fails leaves a constraint which rules it out.
    fn best_that_passes(
        &mut self,
        model: &dyn Rehearse,
        step: &mut Step,
    ) -> Option<(Vec<Norm>, Audit)> {
        for _ in 0..AUDIT_ROUNDS {
            let mut systems = self.cheapest(step, Goal::SafeAndLive);
            if self.has_passed() && systems.first() == Some(&self.chosen(step.network)) {
                // Its equals have been compared with it before.
                systems.truncate(1);
            }
            self.evidence.is_new = false;
            let mut best: Option<(Vec<Norm>, Audit)> = None;
            for system in systems {
                if self.fits(step.network, &system) {
                    let audit = self.try_out(&system, model, step);
                    let is_better = best.as_ref().is_none_or(|(_, best)| {
                        audit.throughput > best.throughput * (1.0 + THROUGHPUT_MARGIN)
                    });
                    if audit.finding != Finding::Failed && is_better {
                        best = Some((system, audit));
                    }
                }
            }
            let best = best.filter(|(system, _)| self.fits(step.network, system));
            if best.is_some() || !self.evidence.is_new {
                return best;
            }
        }
        None
    }

    /// Audits `system` beside the fixed norms, and learns from what happened.
    fn try_out(&mut self, system: &[Norm], model: &dyn Rehearse, step: &mut Step) -> Audit {
        let norms = self.fixed(step.network).chain(system).cloned();
        let audit = model.audit(&norms.collect_vec());
        for conflict in &audit.conflicts {
            step.cases.retain_rehearsed(conflict, step.tick);
        }
        self.evidence.read_cases(step.cases);
        for (context, &count) in audit.met.iter().enumerate() {
            self.evidence.raise_count(context, count);
        }
        if let Some(standstill) = audit.standstill.clone() {
            self.given.clear();
            self.evidence.add_standstill(standstill);
        }
        audit
    }

    /// The cheapest systems in random order, except that the one in force comes first.
    fn cheapest(&self, step: &mut Step, goal: Goal) -> Vec<Vec<Norm>> {
        let network = &*step.network;
        let mut norms = self.evidence.candidates(network.grammar());
        norms.retain(|(norm, _)| network.find(norm).is_none_or(|node| node.hold.is_none()));
        norms.shuffle(step.random);
        norms.sort_by_key(|(norm, _)| norm.predicates());
        let (norms, candidates): (Vec<Norm>, Vec<Candidate>) = norms
            .into_iter()
            .unique_by(|(_, contexts)| contexts.clone())
            .map(|(norm, contexts)| {
                let cost = norm.predicates();
                (norm, Candidate { contexts, cost })
            })
            .unzip();

        let present = Some(self.chosen(network)).filter(|it| self.meets(network, it, goal));
        let cost = |system: &Vec<Norm>| system.iter().map(Norm::predicates).sum::<usize>();
        let found = search::cheapest(
            &candidates,
            &self.constraints(goal).collect_vec(),
            &network.grammar().extension(self.fixed(network)),
            present.as_ref().map_or(usize::MAX, cost),
            self.options.search_steps,
        );
        let mut systems = found
            .iter()
            .map(|set| set.iter().map(|&it| norms[it].clone()).sorted().collect())
            .collect_vec();
        systems.shuffle(step.random);
        present.into_iter().chain(systems).unique().min_set_by_key(cost)
    }

    fn constraints(&self, goal: Goal) -> impl Iterator<Item = &evidence::Constraint> {
        let liveness = self.evidence.liveness.iter();
        let liveness = liveness.filter(move |_| goal == Goal::SafeAndLive);
        self.evidence.safety.iter().chain(liveness)
    }

    fn fits(&self, network: &Network, system: &[Norm]) -> bool {
        self.meets(network, system, Goal::SafeAndLive)
    }

    /// Whether `system` prohibits nothing harmless and, with the fixed norms, meets `goal`.
    fn meets(&self, network: &Network, system: &[Norm], goal: Goal) -> bool {
        let own = network.grammar().extension(system);
        let prohibited = &own | &network.grammar().extension(self.fixed(network));
        own.is_disjoint(&self.evidence.harmless())
            && self.constraints(goal).all(|it| it.holds(&prohibited))
    }

    fn is_fixed(&self, node: &Node) -> bool {
        node.hold == Some(Hold::Pinned) || self.given.contains(&node.id)
    }

    /// The norms in force that are the user's.
    fn fixed<'a>(&self, network: &'a Network) -> impl Iterator<Item = &'a Norm> {
        let nodes = network.in_force().filter(|node| self.is_fixed(node));
        nodes.map(|node| &node.norm)
    }

    /// The norms in force that are this strategy's, sorted.
    fn chosen(&self, network: &Network) -> Vec<Norm> {
        let nodes = network.in_force().filter(|node| !self.is_fixed(node));
        nodes.map(|node| node.norm.clone()).sorted().collect()
    }

    /// Puts `system` in force by the network's own operators.
    fn publish(&self, network: &mut Network, system: &[Norm]) {
        let present = self.chosen(network);
        let leaving = network
            .in_force()
            .filter(|node| present.contains(&node.norm) && !system.contains(&node.norm));
        let mut leaving = leaving.map(|node| node.id).collect_vec();
        for norm in system.iter().filter(|norm| !present.contains(norm)) {
            let is_child =
                |id: &mut NormId| network.grammar().generalises(norm, &network[*id].norm);
            match &*leaving.extract_if(.., is_child).collect_vec() {
                [] => network.add(norm),
                children => network.generalise(norm, children),
            };
        }
        leaving.into_iter().for_each(|id| network.deactivate(id));
    }
}

/// Which constraints a system must meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Safe,
    SafeAndLive,
}
