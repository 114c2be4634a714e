//! The control unit (section 4.9): observes, runs the strategy, publishes, tests convergence.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;

use super::score::Scoring;
use super::{
    CaseBase, Context, ContextSet, Domain, Grammar, Network, Norm, NormId, Step, Strategy,
    StrategyKind,
};
use crate::param::{Param, Parameters, SettingError, Settings, Value};

crate::parameters! {
    /// The norms that the user supplies, and when a run has converged.
    pub struct Control in "Norms" {
        /// Norms in force from the start, with `;` between them. The strategy may change them.
        norms: String = String::new(), Param::text().labelled("starting norms").advanced();
        /// Norms that stay in force whatever the strategy finds.
        pinned: String = String::new(), Param::text().live().advanced();
        /// Norms that stay out of force whatever the strategy finds.
        off: String = String::new(), Param::text().labelled("switched off").live().advanced();
        /// The run has converged once the norms have not changed, and no unregulated conflict
        /// has arisen, for this long.
        stable_ticks: u64 = 10_000, Param::whole(1, 1_000_000).unit("ticks").labelled("quiet spell to converge").live();
        /// A run that has not converged ends here.
        max_ticks: u64 = 50_000, Param::whole(1, 1_000_000_000).unit("ticks").labelled("give up after").live().advanced();
    }
}

/// Synthesises norms for one domain.
#[derive(Clone)]
pub struct Synthesiser {
    network: Network,
    cases: CaseBase,
    strategy: Box<dyn Strategy>,
    random: Xoshiro256PlusPlus,
    stable_ticks: u64,
    max_ticks: u64,
    remarks: Vec<String>,
    published: Vec<NormId>,
    prohibited: ContextSet,
    tick: u64,
    last_change: u64,
    changed_by_hand: bool,
    last_unregulated_conflict: u64,
}

impl Synthesiser {
    /// The parameters of synthesis with a choice of `strategies`, of which the first is the default.
    pub fn parameters(strategies: &[StrategyKind]) -> Vec<Param> {
        let names: Vec<_> = strategies.iter().map(|kind| kind.name).collect();
        let default = Value::Text(names[0].to_owned());
        let mut params = vec![Param::choice(&names).declared(
            "strategy",
            "Norms",
            "How norms are found.",
            default,
        )];
        params.extend(Control::declare());
        for kind in strategies {
            params.extend(
                (kind.parameters)().into_iter().map(|param| param.only_with("strategy", kind.name)),
            );
        }
        params.extend(Scoring::declare());
        params
    }

    /// A synthesiser as `settings` describe it, which hold the [parameters](Self::parameters)
    /// of the same `strategies`.
    pub fn new(
        grammar: Arc<Grammar>,
        strategies: &[StrategyKind],
        settings: &Settings,
        random: Xoshiro256PlusPlus,
    ) -> Result<Self, SettingError> {
        let name: String = settings.field("strategy");
        let kind =
            strategies.iter().find(|kind| kind.name == name).expect("the choice was checked");
        let mut network = Network::new(grammar, Scoring::read(settings));
        for norm in read_norms(&network, "norms", settings)? {
            network.add(&norm);
        }
        let mut synthesiser = Self {
            prohibited: network.grammar().extension([]),
            network,
            cases: CaseBase::default(),
            strategy: (kind.create)(),
            random,
            stable_ticks: 0,
            max_ticks: 0,
            remarks: Vec::new(),
            changed_by_hand: true,
            published: Vec::new(),
            tick: 0,
            last_change: 0,
            last_unregulated_conflict: 0,
        };
        synthesiser.configure(settings)?;
        Ok(synthesiser)
    }

    /// Takes up edited settings. A failure changes nothing.
    pub fn configure(&mut self, settings: &Settings) -> Result<(), SettingError> {
        let pinned = read_norms(&self.network, "pinned", settings)?;
        let off = read_norms(&self.network, "off", settings)?;
        let control = Control::read(settings);
        (self.stable_ticks, self.max_ticks) = (control.stable_ticks, control.max_ticks);
        self.network.scoring = Scoring::read(settings);
        self.network.hold(&pinned, &off);
        self.strategy.configure(settings);
        self.publish(true);
        Ok(())
    }

    /// Learns from one tick of `domain` (Algorithm 2).
    pub fn update(&mut self, domain: &dyn Domain) {
        self.tick += 1;
        let transition = domain.observe();
        for conflict in &transition.conflicts {
            self.cases.retain(conflict, self.tick);
            if !conflict.is_regulated() {
                self.last_unregulated_conflict = self.tick;
            }
        }
        self.remarks.clear();
        self.network.evaluate(&transition.acts);
        let quiet_ticks = self.quiet_ticks();
        self.strategy.update(&mut Step {
            domain,
            network: &mut self.network,
            cases: &mut self.cases,
            random: &mut self.random,
            remarks: &mut self.remarks,
            tick: self.tick,
            quiet_ticks,
        });
        if !self.network.changes().is_empty() {
            self.publish(false);
        }
    }

    fn publish(&mut self, by_hand: bool) {
        let in_force: Vec<NormId> = self.network.in_force().map(|node| node.id).collect();
        if in_force != self.published {
            self.published = in_force;
            self.prohibited =
                self.network.grammar().extension(self.network.in_force().map(|node| &node.norm));
            self.last_change = self.tick;
            self.changed_by_hand = by_hand;
        }
    }

    /// Whether a norm in force applies in `context`.
    pub fn prohibits(&self, context: Context) -> bool {
        self.prohibited.contains(context.index())
    }

    /// All the contexts in which one does.
    pub fn prohibited(&self) -> &ContextSet {
        &self.prohibited
    }

    /// The norms explored so far.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The conflicts seen so far.
    pub fn cases(&self) -> &CaseBase {
        &self.cases
    }

    /// The strategy at work.
    pub fn strategy(&self) -> &dyn Strategy {
        &*self.strategy
    }

    /// The last tick at which the normative system changed.
    pub fn last_change(&self) -> u64 {
        self.last_change
    }

    /// Whether the norms in force are as the user last gave or edited them.
    pub fn changed_by_hand(&self) -> bool {
        self.changed_by_hand
    }

    /// What the strategy had to say in this tick.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// For how many ticks nothing has changed and no unregulated conflict has arisen.
    pub fn quiet_ticks(&self) -> u64 {
        self.tick - self.last_change.max(self.last_unregulated_conflict)
    }

    /// How many quiet ticks convergence takes.
    pub fn stable_ticks(&self) -> u64 {
        self.stable_ticks
    }

    /// The convergence test of section 5.1, which the strategy may veto.
    pub fn converged(&self) -> bool {
        self.quiet_ticks() >= self.stable_ticks && self.strategy.is_content()
    }

    /// Whether it has converged or run out of time.
    pub fn finished(&self) -> bool {
        self.converged() || self.tick >= self.max_ticks
    }
}

fn read_norms(
    network: &Network,
    key: &str,
    settings: &Settings,
) -> Result<Vec<Norm>, SettingError> {
    let text: String = settings.field(key);
    network.grammar().parse_all(&text).map_err(|error| SettingError::unreadable(key, error))
}
