//! The newcomer hears every interaction, and thinks them over at widening intervals.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{Custom, Meeting, Phase, Study, Trader};
use crate::commitments::{
    Belief, Inference, Interaction, Learner, Meaning, Method, Policy, Variant, Word,
};
use crate::sim::{Activity, Clock, EventKind, Events};

/// It thinks again once it has heard a fifth as much again, so that all its thinking costs about
/// six times the last.
const PATIENCE: usize = 5;

/// An interaction, and who took part.
pub type Overheard = ([Trader; 2], Interaction);

/// What the newcomer makes of the market by one [`Method`].
#[derive(Clone)]
pub struct Mind {
    learner: Learner,
    news: Vec<Word>,
    changed_at: u64,
}

impl Mind {
    /// What it believes.
    pub fn inference(&self) -> &Inference {
        self.learner.inference()
    }

    /// The beliefs that were new, or newly confident, when it last changed; the most notable first.
    pub fn news(&self) -> impl Iterator<Item = &Belief> {
        let words = self.news.iter();
        words.filter_map(|&word| self.inference().belief(word))
    }

    /// The tick at which it last changed.
    pub fn changed_at(&self) -> u64 {
        self.changed_at
    }

    fn think(&mut self, interactions: &[Interaction], tick: u64) {
        let before = self.inference().clone();
        let is_news = |belief: &&Belief| {
            let was_sure = before.belief(belief.word).is_some_and(|it| it.confident);
            belief.reading.meaning != before.specification.meaning(belief.word)
                || (belief.confident && !was_sure)
        };
        let notability = |belief: &&Belief| {
            let operation = belief.reading.meaning.parts().map(|parts| parts.0);
            (operation.is_none(), !belief.confident, operation)
        };
        let beliefs = &self.learner.catch_up(interactions).beliefs;
        let news = beliefs.iter().filter(is_news).sorted_by_key(notability);
        if news.len() > 0 {
            self.news = news.map(|belief| belief.word).collect();
            self.changed_at = tick;
        }
    }
}

/// The onlooker, who knows the policy and nothing else.
#[derive(Resource, Clone)]
pub struct Newcomer {
    /// What it has thought over, in batches that checkpoints share.
    studied: Vec<Arc<[Overheard]>>,
    fresh: Vec<Overheard>,
    /// One for each [`Method`].
    minds: Vec<Arc<Mind>>,
}

impl Newcomer {
    pub(super) fn new(variant: Variant, study: &Study, policy: &Policy) -> Self {
        let mind = |&method| {
            Arc::new(Mind {
                learner: Learner::new(method, variant, study.interactions as usize, policy),
                news: Vec::new(),
                changed_at: 0,
            })
        };
        Self {
            studied: Vec::new(),
            fresh: Vec::new(),
            minds: Method::ALL.iter().map(mind).collect(),
        }
    }

    /// Its state of mind by `method`, which is replaced whenever it thinks.
    pub(crate) fn mind(&self, method: Method) -> &Arc<Mind> {
        &self.minds[method as usize]
    }

    /// What it believes by `method`.
    pub fn inference(&self, method: Method) -> &Inference {
        self.mind(method).inference()
    }

    /// How many interactions it has heard.
    pub fn heard(&self) -> usize {
        self.studied() + self.fresh.len()
    }

    /// How many of them its beliefs rest on.
    pub fn studied(&self) -> usize {
        self.minds[0].learner.seen()
    }

    /// Every interaction heard, with the two who took part.
    pub fn overheard(&self) -> impl DoubleEndedIterator<Item = &Overheard> {
        self.studied.iter().flat_map(|batch| batch.iter()).chain(&self.fresh)
    }
}

pub fn listen(meetings: Query<&Meeting>, study: Res<Study>, mut newcomer: ResMut<Newcomer>) {
    let over = meetings.iter().filter(|meeting| meeting.phase == Phase::Parting);
    let wanted = study.interactions as usize - newcomer.heard();
    for meeting in over.sorted_by_key(|meeting| meeting.stall).take(wanted) {
        newcomer.fresh.push((meeting.traders, meeting.interaction.clone()));
    }
}

pub fn reflect(
    mut newcomer: ResMut<Newcomer>,
    (study, custom, activity): (Res<Study>, Res<Custom>, Res<Activity>),
    mut clock: ResMut<Clock>,
    mut events: ResMut<Events>,
) {
    let (heard, waiting) = (newcomer.heard(), newcomer.fresh.len());
    let last = heard == study.interactions as usize;
    if waiting == 0 || (!last && waiting * PATIENCE < newcomer.studied()) {
        return;
    }
    let batch = std::mem::take(&mut newcomer.fresh);
    newcomer.studied.push(batch.into());
    let interactions =
        newcomer.overheard().map(|(_, interaction)| interaction.clone()).collect_vec();
    activity.during(format!("Thinking over {heard} interactions"), || {
        for mind in &mut newcomer.minds {
            Arc::make_mut(mind).think(&interactions, clock.tick);
        }
    });

    let mind = newcomer.mind(study.learner);
    if let Some(belief) = mind.news().next().filter(|_| mind.changed_at == clock.tick) {
        announce(belief, &custom, &mut events);
    }
    if last {
        clock.finished = true;
        let truth = &custom.community.specification;
        let right = |method| 100.0 * newcomer.inference(method).precision(truth);
        let rivals = Method::ALL.iter().filter(|&&method| method != study.learner);
        let rivals = rivals.map(|&method| format!("{method} learner: {:.0}%", right(method)));
        let text = format!(
            "After {heard} interactions the newcomer has {:.0}% of the words right ({})",
            right(study.learner),
            rivals.format("; ")
        );
        events.emit(EventKind::Milestone, text);
    }
}

/// Tells observers of a change of mind. Becoming sure of a commitment is an insight.
fn announce(belief: &Belief, custom: &Custom, events: &mut Events) {
    let (word, meaning) = (custom.vocabulary.name(belief.word), belief.reading.meaning);
    let kind = match belief.confident && meaning != Meaning::None {
        true => EventKind::Insight,
        false => EventKind::Change,
    };
    let stance = if belief.confident { "is sure" } else { "guesses" };
    let claim = custom.vocabulary.predicate(meaning);
    events.emit(kind, format!("The newcomer {stance} that {word} {claim}"));
}
