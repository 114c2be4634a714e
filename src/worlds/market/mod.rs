//! The market: traders meet and talk by a specification, and a newcomer works out what it is.

mod links;
mod meetings;
mod newcomer;
mod results;

use std::path::Path;

use bevy_ecs::prelude::*;

pub use links::{Link, LinkState};
pub use meetings::{Meeting, Phase, Stall, Trader, Whereabouts};
pub(crate) use newcomer::Mind;
pub use newcomer::{Newcomer, Overheard};
pub use results::Tally;

use crate::commitments::{Community, Method, Semantics, Specification, Variant, Vocabulary};
use crate::param::{Param, Parameters, SettingError, Settings};
use crate::sim::{Builder, Metric, Model, Report, Seed, StateHasher};

crate::parameters! {
    /// What words mean.
    #[derive(Resource)]
    pub(crate) struct Language in "Language" {
        /// The size of a random vocabulary, at least 3. With 0 it is the paper's Offer, Pay and Item.
        words: u64 = 0, Param::whole(0, 256);
        /// Which of the paper's settings: what words can do, and what tells cancelling from discharging.
        variant: Variant = Variant::Basic, Param::choice(Variant::NAMES);
        /// Whether a cancel or release counts only after the antecedent (paper) or also before (early-close).
        semantics: Semantics = Semantics::EarlyClose, Param::choice(Semantics::NAMES).advanced();
    }
}

crate::parameters! {
    /// Who trades, and how.
    #[derive(Resource)]
    pub(crate) struct Trade in "Traders" {
        /// How many times likelier a debtor is to discharge than to cancel. With 0 it is 2 in the frequency variant, else 1.
        discharge_ratio: f64 = 0.0, Param::number(0.0, 100.0).live();
        /// The chance that a pair give no thought to what they owe, and so may violate a commitment.
        carelessness: f64 = 0.0, Param::number(0.0, 1.0).live();
        /// How many pairs talk at once.
        stalls: u64 = 2, Param::whole(1, 6);
    }
}

crate::parameters! {
    /// How the newcomer learns.
    #[derive(Resource)]
    pub(crate) struct Study in "Newcomer" {
        /// Whose beliefs are shown and reported. Both learners hear everything, and both are plotted.
        learner: Method = Method::Likelihood, Param::choice(Method::NAMES).live();
        /// The scene ends once the newcomer has heard this many interactions.
        interactions: u64 = 300, Param::whole(1, 100_000);
    }
}

/// What the traders share, and the newcomer is never told.
#[derive(Resource, Clone, Debug)]
pub struct Custom {
    /// How words are spelled.
    pub vocabulary: Vocabulary,
    /// What they mean, and how they are used.
    pub community: Community,
}

impl Custom {
    fn new(language: &Language, seed: Seed) -> Result<Self, SettingError> {
        let mut stream = seed.stream("language");
        let (vocabulary, specification) = match language.words as usize {
            0 => Specification::transaction(),
            1 | 2 => {
                return Err(SettingError::new(
                    "words",
                    "must be at least 3, or 0 for the paper's vocabulary",
                ));
            }
            words => {
                (Vocabulary::invented(words), language.variant.specification(words, &mut stream))
            }
        };
        let community = Community::with_specification(language.variant, specification, &mut stream);
        Ok(Self { vocabulary, community: Community { semantics: language.semantics, ..community } })
    }
}

/// The market as a kind of world.
#[derive(Clone, Copy, Debug)]
pub struct Market;

impl Model for Market {
    fn name(&self) -> &'static str {
        "market"
    }

    fn parameters(&self) -> Vec<Param> {
        [Study::declare(), Language::declare(), Trade::declare()].concat()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<(), SettingError> {
        let (seed, language) = (builder.seed(), Language::read(settings));
        let custom = Custom::new(&language, seed)?;
        let newcomer =
            Newcomer::new(language.variant, &Study::read(settings), &custom.community.policy);

        meetings::open_market(Trade::read(settings).stalls as usize, &mut builder.world);
        builder.world.insert_resource(custom);
        builder
            .parameters::<Language>(settings)
            .parameters::<Trade>(settings)
            .parameters::<Study>(settings)
            .population::<(&Trader, &Whereabouts)>()
            .population::<(&Meeting,)>()
            .population::<(&Link,)>()
            .state(meetings::Chance {
                pairing: seed.stream("pairing"),
                speech: seed.stream("speech"),
            })
            .state(newcomer)
            .state(Tally::default())
            .systems(
                (
                    links::fade_links,
                    meetings::advance_meetings,
                    meetings::pair_traders,
                    meetings::speak,
                    links::track_commitments,
                    newcomer::listen,
                    newcomer::reflect,
                )
                    .chain(),
            );
        Ok(())
    }

    fn metrics(&self) -> &'static [Metric] {
        results::METRICS
    }

    fn hash(&self, world: &World, hasher: &mut StateHasher) {
        results::hash(world, hasher);
    }

    fn report(&self, world: &World) -> Report {
        results::report(world)
    }

    fn save(&self, world: &World, folder: &Path) -> anyhow::Result<()> {
        results::save(world, folder)
    }
}
