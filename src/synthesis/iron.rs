//! IRON (Algorithms 2 to 8).

use smallvec::SmallVec;

use super::{Network, Node, Norm, NormId, Status, Step, Strategy, StrategyKind, Thresholds};
use crate::param::{Param, Parameters, Settings};

pub(super) const KIND: StrategyKind =
    StrategyKind { name: "iron", parameters: Theta::declare, create: || Box::<Iron>::default() };

crate::parameters! {
    /// Θ: the satisfaction degrees.
    pub struct Theta in "IRON" {
        /// Norms are generalised only if their effectiveness stays above this.
        generalise_effectiveness: f64 = 0.6, Param::number(0.0, 1.0).live();
        /// Norms are generalised only if their necessity stays above this. The paper gives 0.4,
        /// at which preventive norms such as "do not run into the car ahead" never generalise.
        generalise_necessity: f64 = 0.0, Param::number(0.0, 1.0).live();
        /// A norm is specialised or dropped if its effectiveness stays below this.
        specialise_effectiveness: f64 = 0.2, Param::number(0.0, 1.0).live();
        /// A norm is specialised or dropped if its necessity stays below this.
        specialise_necessity: f64 = 0.2, Param::number(0.0, 1.0).live();
    }
}

/// A parent, and all the children that must have done well before it replaces them.
#[derive(Clone)]
struct Potential {
    parent: Norm,
    children: Vec<Norm>,
}

#[derive(Clone, Default)]
pub(super) struct Iron {
    pub theta: Theta,
    /// The generalisations not yet enacted, by norm.
    potential: Vec<Vec<Potential>>,
}

impl Strategy for Iron {
    fn configure(&mut self, settings: &Settings) {
        self.theta = Theta::read(settings);
    }

    fn update(&mut self, step: &mut Step) {
        step.generate_norms(|grammar, context| grammar.ground(context).clone());
        let network = &mut *step.network;
        let is_refined =
            |id: &NormId| network[*id].status == Status::Active && network[*id].hold.is_none();
        let mut evaluated: SmallVec<[NormId; 16]> =
            network.evaluated().iter().copied().filter(is_refined).collect();
        evaluated.sort_unstable();
        self.refine(network, &evaluated);
    }

    fn thresholds(&self) -> Option<[Thresholds; 2]> {
        let theta = &self.theta;
        Some([
            Thresholds {
                specialise: theta.specialise_effectiveness,
                generalise: theta.generalise_effectiveness,
            },
            Thresholds {
                specialise: theta.specialise_necessity,
                generalise: theta.generalise_necessity,
            },
        ])
    }
}

impl Iron {
    /// Algorithm 5.
    pub fn refine(&mut self, network: &mut Network, norms: &[NormId]) {
        for &id in norms {
            if self.theta.underperforms(&network[id]) {
                self.specialise_down(network, id);
            } else {
                self.generalise_up(network, id);
            }
        }
    }

    /// Algorithm 6. Each generalisation is enacted once, or one that was undone would come
    /// straight back.
    fn generalise_up(&mut self, network: &mut Network, id: NormId) {
        self.find_potential_generalisations(network);
        let theta = &self.theta;
        self.potential[id.index()].retain(|Potential { parent, children }| {
            let ready = |child| {
                network.find(child).filter(|node| theta.performs_well(node)).map(|node| node.id)
            };
            let Some(children) =
                children.iter().map(ready).collect::<Option<SmallVec<[NormId; 8]>>>()
            else {
                return true;
            };
            if network.find(parent).is_none() {
                network.generalise(parent, &children);
            }
            false
        });
    }

    /// Algorithm 7, for each norm that is new since the last call.
    fn find_potential_generalisations(&mut self, network: &Network) {
        let grammar = network.grammar();
        for node in &network.nodes()[self.potential.len()..] {
            let potential =
                |parent| Potential { children: grammar.children(&parent).collect(), parent };
            // A given norm may apply in no possible context, and so be nobody's child.
            let parents = grammar.parents(&node.norm).map(potential);
            self.potential.push(parents.filter(|it| it.children.contains(&node.norm)).collect());
        }
    }

    /// Algorithm 8.
    fn specialise_down(&self, network: &mut Network, id: NormId) {
        if network[id].children.is_empty() {
            return network.deactivate(id);
        }
        network.specialise(id);
        for child in network[id].children.clone() {
            if self.theta.underperforms(&network[child]) {
                self.specialise_down(network, child);
            }
        }
    }
}

impl Theta {
    /// Equations 8 and 9. A threshold of 0 tests nothing.
    fn performs_well(&self, node: &Node) -> bool {
        let above = |min: f64, threshold: f64| threshold == 0.0 || min > threshold;
        node.status != Status::Discarded
            && above(node.effectiveness.range().min, self.generalise_effectiveness)
            && above(node.necessity.range().min, self.generalise_necessity)
    }

    /// Equations 10 and 11.
    fn underperforms(&self, node: &Node) -> bool {
        node.effectiveness.range().max < self.specialise_effectiveness
            || node.necessity.range().max < self.specialise_necessity
    }
}
