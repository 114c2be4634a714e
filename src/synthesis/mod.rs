//! On-line synthesis of action norms, after Morales et al., "Online Automated Synthesis of
//! Compact Normative Systems" (IRON). Sections, equations and algorithms cited here are theirs.
//!
//! A [`Synthesiser`] watches a [`Domain`] tick by tick, lets a [`Strategy`] change the normative
//! [`Network`], and publishes the contexts in which the action is prohibited.

mod base;
mod cases;
mod cover;
mod domain;
mod grammar;
mod iron;
mod network;
mod score;
mod strategy;
mod synthesiser;
mod text;

pub use cases::{Case, CaseBase};
pub use domain::{
    Act, Audit, Conduct, Conflict, Domain, Finding, Rehearse, Standstill, Transition,
};
pub use grammar::{Context, ContextSet, Grammar, Norm, Taxonomy, Term};
pub use network::{Change, Network, Node, NormId, Status};
pub use score::{Outcomes, Range, Score};
pub use strategy::{CloneStrategy, Step, Strategy, StrategyKind, Thresholds};
pub use synthesiser::Synthesiser;
pub use text::ParseNormError;

pub use crate::param::Hold;

#[cfg(test)]
mod paper_examples;
