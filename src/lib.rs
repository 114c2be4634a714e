//! Giveway is a visual laboratory for norms in multi-agent systems.
//!
//! A run is a pure function of a [`Scene`](scene::Scene): a world, its settings, a seed and
//! the edits made along the way.
//!
//! ```
//! let mut scene = giveway::Catalog::built_in().scene("junction")?;
//! scene.set("strategy=iron")?;
//! let mut simulation = scene.start()?;
//! simulation.run_to(500);
//! println!("{}", simulation.report().summary);
//! # anyhow::Ok(())
//! ```
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | Run a scene, step it or rewind it | [`Catalog`], [`scene::Scene`], [`sim::Simulation`], [`sim::Timeline`] |
//! | Read a running world | The components and resources of [`worlds`] |
//! | Run many seeds and settings | [`experiment::sweep`] |
//! | Check or revise norms on traces | [`formats::traces::Dataset`], [`revision::Request`] |
//! | Infer what words mean | [`formats::logs::read_log`], [`commitments::Learner`] |
//! | Add a strategy, a domain or a world | [`synthesis::Strategy`], [`worlds::regulation::Society`], [`sim::Model`] |
//! | Give those all of Giveway's commands | [`cli::main`] |
//!
//! # Glossary
//!
//! - **Norm**: a rule that agents know and may break. A **normative system** is a set of them.
//! - **Context**: what one agent perceives. An action norm prohibits an action in some contexts.
//! - **Fulfilment**, **infringement**: an agent to whom a norm applies obeys it, or does not.
//! - **Conflict**: an undesired state, such as a collision. It is **unregulated** if nobody in
//!   it infringed a norm.
//! - **Detached**: said of a conditional norm or a commitment whose condition has come true.
//! - **Discharged**: said of a commitment whose promise has been kept.
//! - **Tick**: one step of a simulation.
//! - **Edit**: a change of one parameter, stamped with the tick at which it was made.
//! - **Rehearsal**: a private simulation in which a learner tries a candidate, on seeds that no
//!   scored run uses.

#![warn(missing_docs, unnameable_types)]
#![cfg_attr(
    not(feature = "gui"),
    allow(dead_code, unused_imports, reason = "some items serve only the window")
)]

pub mod cli;
pub mod commitments;
pub mod experiment;
pub mod formats;
pub mod param;
pub mod revision;
pub mod scene;
pub mod sim;
pub mod synthesis;
pub mod worlds;

mod statistics;
mod words;

#[cfg(feature = "gui")]
mod panel;
#[cfg(feature = "gui")]
mod record;
#[cfg(feature = "gui")]
pub mod view;
#[cfg(feature = "gui")]
mod window;

pub use scene::Catalog;
