//! Traders pair off at stalls, say one word a tick, and part.

use bevy_ecs::prelude::*;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Custom, Trade};
use crate::commitments::{Commitment, Community, Interaction, Ledger, Manner, Speaker, Word};
use crate::sim::Stream;

const NAMES: [&str; 16] = [
    "Ada", "Bo", "Cem", "Dee", "Eli", "Fay", "Gil", "Hal", "Ida", "Jo", "Kit", "Lou", "Max", "Nia",
    "Oz", "Pia",
];
/// Traders beyond those that the stalls need, so that pairs keep changing.
const BYSTANDERS: usize = 4;

/// A member of the community, by number.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trader(pub usize);

impl Trader {
    /// Its name in the window and in saved logs.
    pub fn name(self) -> &'static str {
        NAMES[self.0]
    }
}

/// A place where two traders talk, by number.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stall(pub usize);

/// Where a trader is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whereabouts {
    /// Waiting for a partner.
    Idle,
    /// In a meeting.
    At(Stall),
}

/// How far a meeting has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The two are walking to the stall.
    Gathering,
    /// One of them has just spoken.
    Talking,
    /// All is said: what is still owed is violated, and punishments are seen.
    Parting,
}

/// Two traders at a stall.
#[derive(Component, Clone, Debug, Hash)]
pub struct Meeting {
    /// Where.
    pub stall: Stall,
    /// Who, by [`Side`](crate::commitments::Side).
    pub traders: [Trader; 2],
    /// How far it has come.
    pub phase: Phase,
    /// What has been said.
    pub interaction: Interaction,
    /// How many messages there will be.
    pub length: usize,
    /// How both of them talk.
    pub manner: Manner,
    /// Their commitments to each other.
    pub ledger: Ledger,
}

impl Meeting {
    /// The debtor and the creditor of one of its commitments.
    pub fn parties(&self, commitment: &Commitment) -> [Trader; 2] {
        [commitment.debtor, commitment.debtor.other()].map(|side| self.traders[side.index()])
    }

    /// The word that created one of its commitments.
    pub fn promise(&self, commitment: &Commitment) -> Word {
        self.interaction.messages[commitment.created_at].word
    }
}

/// The market's random streams.
#[derive(Resource, Clone)]
pub struct Chance {
    pub pairing: Stream,
    pub speech: Stream,
}

pub fn open_market(stalls: usize, world: &mut World) {
    world.spawn_batch((0..stalls).map(Stall));
    world.spawn_batch(
        (0..2 * stalls + BYSTANDERS).map(|number| (Trader(number), Whereabouts::Idle)),
    );
}

pub fn advance_meetings(
    mut meetings: Query<(Entity, &mut Meeting)>,
    mut traders: Query<&mut Whereabouts>,
    custom: Res<Custom>,
    mut commands: Commands,
) {
    for (entity, mut meeting) in &mut meetings {
        if meeting.phase == Phase::Parting {
            for mut whereabouts in traders
                .iter_mut()
                .filter(|whereabouts| **whereabouts == Whereabouts::At(meeting.stall))
            {
                *whereabouts = Whereabouts::Idle;
            }
            commands.entity(entity).despawn();
        } else if meeting.interaction.messages.len() < meeting.length {
            meeting.phase = Phase::Talking;
        } else {
            meeting.phase = Phase::Parting;
            meeting.interaction.punished = custom.community.punished(&meeting.interaction);
        }
    }
}

pub fn pair_traders(
    stalls: Query<&Stall>,
    meetings: Query<&Meeting>,
    mut traders: Query<(&Trader, &mut Whereabouts)>,
    (custom, trade): (Res<Custom>, Res<Trade>),
    mut chance: ResMut<Chance>,
    mut commands: Commands,
) {
    let stream = &mut chance.pairing;
    let free =
        stalls.iter().filter(|&&stall| meetings.iter().all(|meeting| meeting.stall != stall));
    for &stall in free.sorted() {
        let idle = traders.iter_mut().filter(|(_, whereabouts)| **whereabouts == Whereabouts::Idle);
        let mut idle = idle.sorted_by_key(|(trader, _)| **trader).collect_vec();
        idle.shuffle(stream);
        let pair = [0, 1].map(|side| {
            *idle[side].1 = Whereabouts::At(stall);
            *idle[side].0
        });
        commands.spawn(Meeting {
            stall,
            traders: pair,
            phase: Phase::Gathering,
            interaction: Interaction::default(),
            length: Community::LENGTHS[stream.random_range(0..Community::LENGTHS.len())],
            manner: if stream.random_bool(trade.carelessness) {
                Manner::Careless
            } else {
                Manner::Purposeful
            },
            ledger: Ledger::new(custom.community.semantics),
        });
    }
}

pub fn speak(
    mut meetings: Query<&mut Meeting>,
    custom: Res<Custom>,
    trade: Res<Trade>,
    mut chance: ResMut<Chance>,
) {
    let community = &custom.community;
    let discharge_ratio =
        if trade.discharge_ratio > 0.0 { trade.discharge_ratio } else { community.discharge_ratio };
    let talking = meetings.iter_mut().filter(|meeting| meeting.phase == Phase::Talking);
    for mut meeting in talking.sorted_by_key(|meeting| meeting.stall) {
        let speaker = Speaker { discharge_ratio, ..community.speaker(meeting.manner) };
        let message = speaker.speak(
            &meeting.ledger,
            &meeting.interaction.messages,
            meeting.length,
            &mut chance.speech,
        );
        meeting.interaction.messages.push(message);
    }
}
