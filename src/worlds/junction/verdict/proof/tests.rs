//! Holds the proof's model to the simulation.

use rustc_hash::FxHashMap;

use super::*;
use crate::Catalog;
use crate::sim::Simulation;
use crate::worlds::junction::{Car, Position, Regulator, Road, Tally};

/// The sixteen cells as the simulation has them. `origins` holds the heading each car came with.
fn state_of(simulation: &Simulation, origins: &mut FxHashMap<Car, Heading>) -> State {
    let map = &simulation.world().resource::<Road>().map;
    let mut query = simulation.world().try_query::<(&Car, &Position)>().unwrap();
    let mut cars = FxHashMap::default();
    for (&car, Position { lane, .. }) in query.iter(simulation.world()) {
        let has_turned = *origins.entry(car).or_insert(lane.heading) != lane.heading;
        cars.insert(map.point(lane.cell), (lane.heading, has_turned));
    }
    let headings = FourWay::of(map).unwrap().headings();
    State(std::array::from_fn(|place| {
        let (inwards, outwards) = (headings[place], headings[(place + 3) % 4]);
        let approach = map.approach_from(map.entries[inwards as usize]).unwrap().point;
        let corner = approach + inwards.step();
        let quarter = Quarter {
            ring: match cars.get(&(corner + -outwards.step())) {
                None => Ring::Empty,
                Some((_, false)) => Ring::Unturned,
                Some((_, true)) => Ring::Turned,
            },
            corner: match cars.get(&corner) {
                None => Corner::Empty,
                Some(&(heading, _)) if heading == outwards => Corner::Outbound,
                Some((_, false)) => Corner::Inbound,
                Some((_, true)) => Corner::Turned,
            },
            approach: cars.contains_key(&approach),
            exit: cars.contains_key(&(corner + outwards.step())),
        };
        quarter.index() as u8
    }))
}

#[test]
fn every_simulated_transition_is_one_of_the_models() {
    let mut visited = std::collections::BTreeSet::new();
    for (name, seed) in iproduct!(["junction", "left-hand"], 1..=96) {
        // IRON's norms are many and varied: safe, locking and, early in a run, colliding.
        let mut scene = Catalog::built_in().scene(name).unwrap();
        scene.seed = seed;
        scene.set("strategy=iron").unwrap();
        let mut learning = scene.start().unwrap();
        learning.run_to(20 * (1 + seed % 12).pow(2));
        let network = learning.world().resource::<Regulator>().network();
        let norms = format!("norms={}", network.grammar().write_all(&network.system()));
        for setting in [&*norms, "strategy=none", "infringement=0", "stalls=0.3", "demand=0.3"] {
            scene.set(setting).unwrap();
        }

        let mut simulation = scene.start().unwrap();
        let world = simulation.world();
        let table = Table::new(&Rules {
            vocabulary: world.resource(),
            prohibited: world.resource::<Regulator>().prohibited(),
            keeps_left: name == "left-hand",
            exits_may_stall: true,
        });
        let (mut before, mut origins) = (State::default(), FxHashMap::default());
        while simulation.tick() < 2_000 {
            let collisions = simulation.world().resource::<Tally>().collisions();
            simulation.step();
            let after = state_of(&simulation, &mut origins);
            if simulation.world().resource::<Tally>().collisions() > collisions {
                assert!(
                    table.steps(before).iter().any(|step| step.may_collide),
                    "{name}, seed {seed}"
                );
                break;
            }
            assert!(table.leads_to(before, after), "{name}, seed {seed}: {before:?} to {after:?}");
            visited.insert(after.0);
            before = after;
        }
    }
    assert!(visited.len() > 5_000, "only {} states were met", visited.len());
}
