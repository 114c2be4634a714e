//! A new domain: the on-line community of the IRON paper's section 7. Members upload content and
//! complain about what they find out of place. Norms come to say what not to upload, and where.
//!
//! ```text
//! cargo run --release --no-default-features --example community -- run community --set strategy=iron
//! ```

use std::process::ExitCode;

use bevy_ecs::prelude::*;
use giveway::Catalog;
use giveway::param::{Param, Parameters, SettingError, Settings};
use giveway::sim::{Builder, Metric, Stream};
use giveway::synthesis::{Act, Conduct, Conflict, Grammar, Norm, Taxonomy, Term};
use giveway::worlds::regulation::{Observation, Regulated, Regulator, Society, Systems};
use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IteratorRandom;

giveway::parameters! {
    /// How members behave.
    #[derive(Resource)]
    pub struct Manners in "Members" {
        /// How many there are. Each tries to upload something in every tick, and views all uploads.
        members: u32 = 20, Param::whole(1, 200);
        /// The chance that a member uploads although a norm prohibits it.
        infringement: f64 = 0.3, Param::number(0.0, 1.0).live();
        /// An upload is a conflict if more than this share of members complains about it.
        tolerance: f64 = 0.5, Param::number(0.0, 1.0).live();
    }
}

#[derive(Component, Clone)]
struct Member {
    number: u32,
    standing: Term,
    /// The chance of complaining about an upload that is out of place.
    touchiness: f64,
    /// Whether it complains about other uploads too.
    is_crank: bool,
}

#[derive(Resource, Clone)]
struct Dice(Stream);

#[derive(Resource, Clone, Default)]
struct Complaints(u64);

struct Community;

impl Society for Community {
    const NAME: &str = "community";
    const METRICS: &[Metric] =
        &[Metric::total("complaints", |world| world.resource::<Complaints>().0 as f64)
            .plotted("Complaints a tick", "complaints")];

    fn parameters(&self) -> Vec<Param> {
        Manners::declare()
    }

    fn build(&self, settings: &Settings, builder: &mut Builder) -> Result<Grammar, SettingError> {
        let mut terms = Taxonomy::default();
        let [discussion, abuse] = ["discussion", "abuse"].map(|it| terms.add(it, Term::ANYTHING));
        let mut add =
            |names: &[&str], parent| names.iter().map(|it| terms.add(it, parent)).collect_vec();
        let users = add(&["newcomer", "regular"], Term::ANYTHING);
        let sections = [add(&["forum", "news"], discussion), add(&["market"], Term::ANYTHING)];
        let contents =
            [add(&["insult", "obscenity"], abuse), add(&["article", "advert"], Term::ANYTHING)];

        let mut dice = builder.seed().stream("members");
        for (number, &standing) in (0..Manners::read(settings).members).zip(users.iter().cycle()) {
            builder.world.spawn(Member {
                number,
                standing,
                touchiness: dice.random_range(0.4..1.0),
                is_crank: number % 10 == 9,
            });
        }
        builder
            .population::<(&Member,)>()
            .parameters::<Manners>(settings)
            .state(Dice(dice))
            .state(Complaints::default());

        let possible = iproduct!(users, sections.concat(), contents.concat());
        let possible = possible.map(|terms| Norm::from_iter(<[Term; 3]>::from(terms)));
        Ok(Grammar::new(&["user", "section", "content"], "upload", terms, possible))
    }

    fn systems(&self) -> Systems {
        upload_and_complain.into_configs()
    }
}

/// What members think, and the strategy has to find out from their complaints.
fn is_out_of_place(upload: &Norm, terms: &Taxonomy) -> bool {
    let name = |slot: usize| terms.name(upload.terms()[slot]);
    !matches!((name(1), name(2)), (_, "article") | ("market", "advert"))
}

fn upload_and_complain(
    members: Query<&Member>,
    (regulator, manners): (Res<Regulator>, Res<Manners>),
    (mut dice, mut total): (ResMut<Dice>, ResMut<Complaints>),
    mut observation: ResMut<Observation>,
) {
    let (grammar, dice) = (regulator.network().grammar(), &mut dice.0);
    // A query's order may change when a run is rewound.
    let members = members.iter().sorted_by_key(|it| it.number).collect_vec();
    for author in &members {
        let is_theirs = |it: &_| grammar.ground(*it).terms()[0] == author.standing;
        let context = grammar.contexts().filter(is_theirs).choose(dice);
        let context = context.expect("every user has contexts");
        let conduct = match regulator.prohibits(context) {
            false => Conduct::Free,
            true if dice.random_bool(manners.infringement) => Conduct::Infringed,
            true => Conduct::Fulfilled,
        };

        let offends = is_out_of_place(grammar.ground(context), grammar.taxonomy());
        let viewers = members.iter().filter(|it| conduct.acted() && (offends || it.is_crank));
        let complaints = viewers.filter(|it| dice.random_bool(it.touchiness)).count();
        total.0 += complaints as u64;

        let harmed = complaints as f64 > manners.tolerance * members.len() as f64;
        observation.0.acts.push(Act { context, conduct, harmed });
        let conflict = harmed.then(|| Conflict::between([(context, conduct)]));
        observation.0.conflicts.extend(conflict);
    }
}

const SCENE: &str = r#"(
    version: 1,
    world: community,
    title: "A community learns its etiquette",
    about: "Complaints turn into norms on what not to upload, and where.",
    settings: (stable_ticks: 1000, max_ticks: 5000),
)"#;

/// The one world, and a scene of it.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_world(Regulated::new(Community));
    catalog.add_scene("community", SCENE);
    catalog
}

fn main() -> ExitCode {
    giveway::cli::main(catalog())
}
