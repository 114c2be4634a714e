//! From a path of states to the cars that drive it.

use itertools::Itertools;

use super::{FourWay, State};
use crate::synthesis::{Conduct, Standstill};
use crate::worlds::junction::script::{ScriptedCar, Way};
use crate::worlds::junction::verdict::quarter::{Choice, Corner, Move, Ring, Rules, goes};
use crate::worlds::junction::verdict::{Counterexample, Failure};

/// The counterexample that follows `path` from the empty junction, and then `collides` or stands.
pub(super) fn counterexample(
    four_way: FourWay,
    rules: &Rules,
    path: &[State],
    collides: bool,
) -> Counterexample {
    let mut cast = Cast {
        four_way,
        script: Vec::new(),
        seats: Default::default(),
        moves: Vec::new(),
        ticks: 0,
    };
    for (&from, &to) in path.iter().tuple_windows() {
        let choices = std::array::from_fn(|place| {
            let leads_there =
                |&it: &Choice| rules.advance(from.situation(place), it) == Ok(to.quarter(place));
            let choice = rules.choices(from.quarter(place)).find(leads_there);
            choice.expect("the path was found with these rules")
        });
        cast.play(rules, from, choices);
    }

    let last = path[path.len() - 1];
    let mut choices = [Choice::default(); 4];
    let collision = (0..4).filter(|_| collides).find_map(|place| {
        rules.choices(last.quarter(place)).find_map(|choice| {
            let conflict = rules.advance(last.situation(place), choice).err()?;
            choices[place] = choice;
            Some(conflict)
        })
    });
    let ticks = cast.ticks + u64::from(collides);
    cast.play(rules, last, choices);

    let (cars, has_stalls) = (cast.script.len(), cast.script.iter().any(|car| car.stall > 0));
    let mut description = match (collides, cars) {
        (true, _) => format!("{cars} cars can bring about a collision in {ticks} ticks"),
        (false, 1) => "a car on a clear road stands for ever".to_owned(),
        (false, _) => format!("{cars} cars can bring about a deadlock in {ticks} ticks"),
    };
    if has_stalls {
        description += ", once an exit stalls";
    }
    let script = cast.script.iter().sorted_by_key(|car| car.tick).join(", ");
    Counterexample {
        failure: collision.map_or_else(|| Failure::Deadlock(cast.standstill()), Failure::Collision),
        description,
        tick: ticks + four_way.longest_arm() - 1,
        is_shortest: true,
        has_stalls,
        seed: 1,
        traffic: vec![
            ("demand", 0.to_string()),
            ("infringement", 0.to_string()),
            ("script", format!("[{script}]")),
        ],
    }
}

impl FourWay {
    fn longest_arm(self) -> u64 {
        self.arms.into_iter().fold(0, u64::max)
    }
}

/// Which car of the script is in each cell of a quarter.
#[derive(Clone, Copy, Default)]
struct Seats {
    ring: Option<usize>,
    approach: Option<usize>,
    corner: Option<usize>,
    exit: Option<usize>,
}

/// The cars of a counterexample, followed tick by tick.
struct Cast {
    four_way: FourWay,
    script: Vec<ScriptedCar>,
    seats: [Seats; 4],
    /// Every decision taken on the way.
    moves: Vec<Move>,
    ticks: u64,
}

impl Cast {
    fn play(&mut self, rules: &Rules, state: State, choices: [Choice; 4]) {
        self.ticks += 1;
        let (near, far) = match self.four_way.keeps_left {
            true => (Way::Left, Way::Right),
            false => (Way::Right, Way::Left),
        };
        let mut next = [Seats::default(); 4];
        for (place, choice) in choices.into_iter().enumerate() {
            let (seats, quarter) = (self.seats[place], state.quarter(place));
            let moves = rules.moves(state.situation(place));
            self.moves.extend([moves.ring, moves.approach, moves.corner].into_iter().flatten());

            let may_turn_far = quarter.ring == Ring::Unturned;
            for (car, moves, turn) in [
                (seats.ring, moves.ring, Some(far).filter(|_| may_turn_far)),
                (seats.approach, moves.approach, Some(near)),
            ] {
                if let Some(car) = car.filter(|_| goes(moves)) {
                    next[place].corner = Some(car);
                    if let Some(turn) = turn.filter(|_| choice.turns) {
                        self.script[car].turn = turn;
                    }
                }
            }
            let stay = |car: Option<usize>, moves| car.filter(|_| !goes(moves));
            next[place].ring = next[place].ring.or(stay(seats.ring, moves.ring));
            next[place].approach = stay(seats.approach, moves.approach);
            match (goes(moves.corner), quarter.corner) {
                (true, Corner::Outbound) => next[place].exit = seats.corner,
                (true, _) => next[(place + 1) % 4].ring = seats.corner,
                (false, _) => next[place].corner = next[place].corner.or(seats.corner),
            }
            if let Some(car) = seats.exit.filter(|_| choice.stalls) {
                self.script[car].stall += 1;
                next[place].exit = Some(car);
            }
            if choice.arrives {
                next[place].approach = Some(self.script.len());
                self.script.push(self.arrival(place));
            }
        }
        self.seats = next;
    }

    /// A car that reaches the approach of a quarter in this tick.
    fn arrival(&self, place: usize) -> ScriptedCar {
        let arm = self.four_way.headings()[place] as usize;
        ScriptedCar {
            tick: self.ticks + self.four_way.longest_arm() - self.four_way.arms[arm],
            entry: arm + 1,
            turn: Way::Straight,
            stall: 0,
        }
    }

    /// Any norms under which all these decisions stay the same lock in the same way.
    fn standstill(&self) -> Standstill {
        let contexts = |conduct| {
            let moves = self.moves.iter().filter(move |it| it.1 == conduct);
            moves.map(|&(context, _)| context).collect()
        };
        Standstill { waiting: contexts(Conduct::Fulfilled), moves: contexts(Conduct::Free) }
    }
}
