//! The proof's model of one quarter of a four-way junction, for a car that drives on the right and
//! comes from the south:
//!
//! ```text
//!          (the next quarter's ring cell)
//!                     ^
//!         ring  >  corner  >  exit
//!                     ^
//!                  approach
//! ```
//!
//! The lanes beyond need no model. Cars there see only a clear road or a car ahead, and norms that
//! stop for the first or not for the second already fail here.

use itertools::iproduct;
use smallvec::SmallVec;

use crate::synthesis::{Conduct, Conflict, Context, ContextSet};
use crate::worlds::junction::Heading::{East, North, West};
use crate::worlds::junction::{Heading, Sight, Vocabulary};

/// The cell between two corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ring {
    Empty,
    /// A car that may yet take the far turn.
    Unturned,
    /// One that has, and leaves at this corner.
    Turned,
}

/// The cell where two lanes cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Corner {
    Empty,
    /// A car from the approach, heading into the ring.
    Inbound,
    /// A car that has just taken the far turn, heading the same way.
    Turned,
    /// A car heading for the exit.
    Outbound,
}

impl Corner {
    pub const ALL: [Self; 4] = [Self::Empty, Self::Inbound, Self::Turned, Self::Outbound];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quarter {
    pub ring: Ring,
    pub corner: Corner,
    pub approach: bool,
    pub exit: bool,
}

impl Quarter {
    /// How many there are. A set of them fits one word.
    pub const COUNT: usize = 48;

    pub fn from_index(index: usize) -> Self {
        Self {
            ring: [Ring::Empty, Ring::Unturned, Ring::Turned][index / 16],
            corner: Corner::ALL[index / 4 % 4],
            approach: index & 2 != 0,
            exit: index & 1 != 0,
        }
    }

    pub fn index(self) -> usize {
        let lanes = usize::from(self.approach) * 2 + usize::from(self.exit);
        self.ring as usize * 16 + self.corner as usize * 4 + lanes
    }

    pub fn cars(self) -> usize {
        let taken =
            [self.ring != Ring::Empty, self.corner != Corner::Empty, self.approach, self.exit];
        taken.into_iter().filter(|&taken| taken).count()
    }
}

/// A quarter, with all else that its next state depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    pub previous_corner: Corner,
    pub quarter: Quarter,
    pub next_ring_is_taken: bool,
}

/// What the norms leave open in one quarter and tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choice {
    /// The car at the exit stays there.
    pub stalls: bool,
    /// A car comes up to the approach.
    pub arrives: bool,
    /// The car that enters the corner turns there.
    pub turns: bool,
}

/// What a driver sees, and so does.
pub(super) type Move = (Context, Conduct);

/// The moves of the cars in a [`Situation`].
pub(super) struct Moves {
    pub ring: Option<Move>,
    pub approach: Option<Move>,
    pub corner: Option<Move>,
    /// Of the car in the previous corner, if it is heading into this quarter.
    pub incoming: Option<Move>,
}

pub(super) fn goes(car: Option<Move>) -> bool {
    car.is_some_and(|(_, conduct)| conduct.acted())
}

fn stays(car: Option<Move>) -> bool {
    car.is_some() && !goes(car)
}

/// How compliant drivers behave.
pub(super) struct Rules<'a> {
    pub vocabulary: &'a Vocabulary,
    pub prohibited: &'a ContextSet,
    pub keeps_left: bool,
    pub exits_may_stall: bool,
}

impl Rules<'_> {
    /// The move of a driver who sees `row`, or its mirror image where cars keep left.
    fn drive(&self, mut row: [Sight; 3]) -> Move {
        if self.keeps_left {
            row.reverse();
            row = row.map(|sight| sight.map(Heading::mirrored));
        }
        let context = self.vocabulary.context(row);
        match self.prohibited[context.index()] {
            true => (context, Conduct::Fulfilled),
            false => (context, Conduct::Free),
        }
    }

    fn follow(&self, is_taken: bool) -> Move {
        self.drive([None, is_taken.then_some(North), None])
    }

    pub fn moves(&self, at: Situation) -> Moves {
        let Quarter { ring, corner, approach, exit } = at.quarter;
        let ring = ring != Ring::Empty;
        let corner_seen = |inbound, outbound| match corner {
            Corner::Empty => None,
            Corner::Inbound | Corner::Turned => Some(inbound),
            Corner::Outbound => Some(outbound),
        };
        let from_ring = [
            at.next_ring_is_taken.then_some(West),
            corner_seen(West, North),
            approach.then_some(West),
        ];
        let from_approach = [ring.then_some(East), corner_seen(North, East), exit.then_some(East)];
        Moves {
            ring: ring.then(|| self.drive(from_ring)),
            approach: approach.then(|| self.drive(from_approach)),
            corner: match corner {
                Corner::Empty => None,
                Corner::Inbound | Corner::Turned => Some(self.follow(at.next_ring_is_taken)),
                Corner::Outbound => Some(self.follow(exit)),
            },
            incoming: matches!(at.previous_corner, Corner::Inbound | Corner::Turned)
                .then(|| self.follow(ring)),
        }
    }

    /// Every choice that is open, the quietest first.
    pub fn choices(&self, quarter: Quarter) -> impl Iterator<Item = Choice> + use<> {
        let may_stall = quarter.exit && self.exits_may_stall;
        // A car in the lane sees one at the approach, and comes up only if no norm stops it.
        let may_arrive = !quarter.approach || goes(Some(self.follow(true)));
        iproduct!([false, true], [false, true], [false, true])
            .map(|(stalls, arrives, turns)| Choice { stalls, arrives, turns })
            .filter(move |it| (may_stall || !it.stalls) && (may_arrive || !it.arrives))
    }

    /// The quarter a tick later, or the collision in it.
    pub fn advance(&self, at: Situation, choice: Choice) -> Result<Quarter, Conflict> {
        let (before, moves) = (at.quarter, self.moves(at));
        let going = |car: Option<Move>| car.filter(|_| goes(car));
        let staying = |car: Option<Move>| car.filter(|_| stays(car));
        let arrival = choice.arrives.then(|| self.follow(before.approach));
        for cell in [
            [going(moves.ring), going(moves.approach), staying(moves.corner)],
            [going(moves.incoming), staying(moves.ring), None],
            [arrival, staying(moves.approach), None],
        ] {
            let cars: SmallVec<[Move; 3]> = cell.into_iter().flatten().collect();
            if cars.len() > 1 {
                return Err(Conflict::between(cars));
            }
        }
        let leaves = before.corner == Corner::Outbound && goes(moves.corner);
        if leaves && choice.stalls {
            return Err(Conflict::between(moves.corner));
        }

        Ok(Quarter {
            ring: match at.previous_corner {
                _ if stays(moves.ring) => before.ring,
                Corner::Inbound if goes(moves.incoming) => Ring::Unturned,
                Corner::Turned if goes(moves.incoming) => Ring::Turned,
                _ => Ring::Empty,
            },
            corner: match (goes(moves.ring), goes(moves.approach), choice.turns) {
                (true, _, true) if before.ring == Ring::Unturned => Corner::Turned,
                (true, ..) | (_, true, true) => Corner::Outbound,
                (_, true, false) => Corner::Inbound,
                _ if stays(moves.corner) => before.corner,
                _ => Corner::Empty,
            },
            approach: choice.arrives || stays(moves.approach),
            exit: leaves || choice.stalls,
        })
    }
}
