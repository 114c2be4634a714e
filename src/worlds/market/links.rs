//! Each commitment is a link between two traders, which lingers a moment once it has ended.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{Custom, Meeting, Phase, Stall, Tally, Trader};
use crate::commitments::{Change, Commitment};
use crate::sim::{Clock, EventKind, Events};

/// How many ticks an ended link stays to be seen.
const LINGER: u64 = 2;

/// Where a commitment stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkState {
    /// Offered, and waiting for the antecedent.
    Active,
    /// The consequent is owed.
    Detached,
    /// The debtor said the consequent.
    Discharged,
    /// The debtor took it back.
    Cancelled,
    /// The creditor let the debtor off.
    Released,
    /// The two parted with the consequent owed.
    Violated,
    /// The two parted before the antecedent was said.
    Lapsed,
}

impl LinkState {
    /// Whether the commitment still binds.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Active | Self::Detached)
    }
}

impl From<Change> for LinkState {
    fn from(change: Change) -> Self {
        match change {
            Change::Created => Self::Active,
            Change::Detached => Self::Detached,
            Change::Discharged => Self::Discharged,
            Change::Cancelled => Self::Cancelled,
            Change::Released => Self::Released,
        }
    }
}

/// A commitment between the two traders at a stall.
#[derive(Component, Clone, Debug, Hash)]
pub struct Link {
    /// Where they are.
    pub stall: Stall,
    /// The lowest place not taken by another link at the stall when this one was made.
    pub slot: usize,
    /// Who owes what.
    pub commitment: Commitment,
    /// Where it stands.
    pub state: LinkState,
    /// The tick at which it came to stand so.
    pub since: u64,
}

pub fn fade_links(
    links: Query<(Entity, &Link)>,
    meetings: Query<&Meeting>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    for (entity, link) in &links {
        let parted = meetings
            .iter()
            .any(|meeting| meeting.stall == link.stall && meeting.phase == Phase::Parting);
        if parted || (!link.state.is_live() && clock.tick >= link.since + LINGER) {
            commands.entity(entity).despawn();
        }
    }
}

/// Enters the word just said in each meeting's ledger, and makes the links follow.
pub fn track_commitments(
    mut meetings: Query<&mut Meeting>,
    mut links: Query<&mut Link>,
    (custom, clock): (Res<Custom>, Res<Clock>),
    (mut tally, mut events): (ResMut<Tally>, ResMut<Events>),
    mut commands: Commands,
) {
    for mut meeting in meetings.iter_mut().sorted_by_key(|meeting| meeting.stall) {
        let (stall, since) = (meeting.stall, clock.tick);
        for (commitment, state) in changes(&mut meeting, &custom) {
            tally.count(state);
            let mut here = links.iter_mut().filter(|link| link.stall == stall).collect_vec();
            match here.iter_mut().find(|link| link.commitment.created_at == commitment.created_at) {
                Some(link) => **link = Link { commitment, state, since, ..**link },
                None => {
                    let slot =
                        (0..here.len()).find(|&slot| here.iter().all(|link| link.slot != slot));
                    commands.spawn(Link {
                        stall,
                        slot: slot.unwrap_or(here.len()),
                        commitment,
                        state,
                        since,
                    });
                }
            }
            announce(&meeting, commitment, state, (&custom, &tally), &mut events);
        }
    }
}

/// Tells observers of every violation, and of the first promise kept, which shows what the
/// newcomer has to find.
fn announce(
    meeting: &Meeting,
    commitment: Commitment,
    state: LinkState,
    (custom, tally): (&Custom, &Tally),
    events: &mut Events,
) {
    let [debtor, creditor] = meeting.parties(&commitment).map(Trader::name);
    let (antecedent, consequent) = custom.vocabulary.terms(commitment.terms);
    match state {
        LinkState::Violated => {
            events.emit(EventKind::Conflict, format!("{debtor} leaves without saying {consequent}"))
        }
        LinkState::Discharged if tally.discharged == 1 => {
            let promise = custom.vocabulary.name(meeting.promise(&commitment));
            events.emit(
                EventKind::Milestone,
                format!(
                    "A promise is kept: {debtor} said {promise} and {creditor} said {antecedent}, \
                     so {debtor} says {consequent}"
                ),
            );
        }
        _ => {}
    }
}

fn changes(meeting: &mut Meeting, custom: &Custom) -> Vec<(Commitment, LinkState)> {
    let mut changes = Vec::new();
    match (meeting.phase, meeting.interaction.messages.last()) {
        (Phase::Talking, Some(&message)) => {
            let specification = &custom.community.specification;
            meeting.ledger.hear(message, specification, |commitment, change| {
                changes.push((commitment, change.into()))
            });
        }
        (Phase::Parting, _) => changes.extend(meeting.ledger.live().iter().map(|&commitment| {
            match commitment.detached_at {
                Some(_) => (commitment, LinkState::Violated),
                None => (commitment, LinkState::Lapsed),
            }
        })),
        _ => {}
    }
    changes
}
