//! The newcomer hears every interaction, and thinks them over at widening intervals.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{Custom, Meeting, Phase, Study, Trader};
use crate::commitments::{
    Belief, Inference, Interaction, Learner, Meaning, Method, Policy, Variant,
};
use crate::sim::{Activity, Clock, EventKind, Events};

/// It thinks again once it has heard a fifth as much again, so that all its thinking costs about
/// six times the last.
const PATIENCE: usize = 5;

/// An interaction, and who took part.
type Overheard = ([Trader; 2], Interaction);

/// The onlooker, who knows the policy and nothing else.
#[derive(Resource, Clone)]
pub struct Newcomer {
    /// What it has thought over, in batches that checkpoints share.
    studied: Vec<Arc<[Overheard]>>,
    fresh: Vec<Overheard>,
    /// One for each [`Method`].
    learners: Vec<Arc<Learner>>,
    /// Its beliefs before it last thought, by the learner then shown.
    previous: Arc<Inference>,
    thought_at: u64,
}

impl Newcomer {
    pub(super) fn new(variant: Variant, study: &Study, policy: &Policy) -> Self {
        let learner = |&method| {
            Arc::new(Learner::new(
                method,
                variant,
                study.interactions as usize,
                policy,
            ))
        };
        let learners = Method::ALL.iter().map(learner).collect();
        Self {
            studied: Vec::new(),
            fresh: Vec::new(),
            learners,
            previous: Arc::default(),
            thought_at: 0,
        }
    }

    /// What it believes by `method`.
    pub fn inference(&self, method: Method) -> &Inference {
        self.learners[method as usize].inference()
    }

    /// How many interactions it has heard.
    pub fn heard(&self) -> usize {
        self.studied() + self.fresh.len()
    }

    /// How many of them its beliefs rest on.
    pub fn studied(&self) -> usize {
        self.learners[0].seen()
    }

    /// The tick at which it last thought things over.
    pub fn thought_at(&self) -> u64 {
        self.thought_at
    }

    /// Every interaction heard, with the two who took part.
    pub fn overheard(&self) -> impl Iterator<Item = &([Trader; 2], Interaction)> {
        self.studied
            .iter()
            .flat_map(|batch| batch.iter())
            .chain(&self.fresh)
    }

    /// The beliefs by `method` that its last thinking changed or made confident, the most
    /// notable first.
    pub fn news(&self, method: Method) -> impl Iterator<Item = &Belief> {
        let is_news = |belief: &&Belief| {
            let before = self.previous.belief(belief.word);
            let changed =
                belief.reading.meaning != self.previous.specification.meaning(belief.word);
            changed || (belief.confident && !before.is_some_and(|before| before.confident))
        };
        let news = self.inference(method).beliefs.iter().filter(is_news);
        news.sorted_by_key(|belief| (belief.reading.meaning == Meaning::None, !belief.confident))
    }
}

pub fn listen(meetings: Query<&Meeting>, study: Res<Study>, mut newcomer: ResMut<Newcomer>) {
    let over = meetings
        .iter()
        .filter(|meeting| meeting.phase == Phase::Parting);
    let wanted = study.interactions as usize - newcomer.heard();
    for meeting in over.sorted_by_key(|meeting| meeting.stall).take(wanted) {
        newcomer
            .fresh
            .push((meeting.traders, meeting.interaction.clone()));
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
    newcomer.previous = Arc::new(newcomer.inference(study.learner).clone());
    newcomer.thought_at = clock.tick;
    let interactions = newcomer
        .overheard()
        .map(|(_, interaction)| interaction.clone())
        .collect_vec();
    activity.during(format!("Thinking over {heard} interactions"), || {
        for learner in &mut newcomer.learners {
            Arc::make_mut(learner).catch_up(&interactions);
        }
    });

    announce(&newcomer, study.learner, &custom, &mut events);
    if last {
        clock.finished = true;
        let right = 100.0
            * newcomer
                .inference(study.learner)
                .precision(&custom.community.specification);
        events.emit(
            EventKind::Milestone,
            format!("After {heard} interactions the newcomer has {right:.0}% of the words right"),
        );
    }
}

/// Tells observers of the most notable change of mind.
fn announce(newcomer: &Newcomer, method: Method, custom: &Custom, events: &mut Events) {
    let Some(belief) = newcomer.news(method).next() else {
        return;
    };
    let word = custom.vocabulary.name(belief.word);
    let meaning = match belief.reading.meaning {
        Meaning::None => "commits nobody".to_owned(),
        meaning => format!("means “{}”", custom.vocabulary.paraphrase(meaning)),
    };
    if belief.confident {
        events.emit(
            EventKind::Insight,
            format!("The newcomer is sure that {word} {meaning}"),
        );
    } else {
        events.emit(
            EventKind::Change,
            format!("The newcomer guesses that {word} {meaning}"),
        );
    }
}
