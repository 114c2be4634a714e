//! Conditional norms, monitored and revised on labelled traces. Nothing here knows of roads.
//!
//! Sections, definitions and algorithms are those of Dell'Anna, Alechina, Dalpiaz, Dastani and Logan, "Data-Driven
//! Revision of Conditional Norms in Multi-Agent Systems", JAIR 75 (2022).
//!
//! A [`TracesBuilder`] collects [`Traces`], which a column or an [`Objective`] labels. A [`Request`] then revises
//! [`Norm`]s so that positive traces comply and negative ones violate.
//!
//! ```
//! use giveway::revision::{Request, TracesBuilder, Value};
//!
//! let mut builder = TracesBuilder::default();
//! let speed = builder.column("speed");
//! for kmh in [60, 70, 80, 90, 100] {
//!     let trace = builder.trace(&kmh.to_string());
//!     builder.push(trace, [(speed, Value::Number(50.0))])?;
//!     builder.push(trace, [(speed, Value::Number(kmh.into()))])?;
//!     builder.label(trace, kmh < 90)?;
//! }
//! let request = Request { norms: vec!["(always, speed>=65, never)".parse()?], ..Request::default() };
//! let revision = request.revise(&builder.finish())?;
//! assert_eq!(revision.norms[0].to_string(), "(always, speed>=90, never)");
//! # Ok::<(), giveway::revision::Error>(())
//! ```

mod assess;
mod builder;
mod ddnr;
mod exact;
mod formula;
mod index;
mod monitor;
mod objective;
mod parse;
mod request;
mod score;
mod steer;
mod traces;
mod vocabulary;

pub use assess::{Assessment, Validation, Verdict};
pub(crate) use builder::sorts_by_time;
pub use builder::{TraceKey, TracesBuilder};
pub use ddnr::{Candidates, StateSets};
pub use formula::{Atom, Formula, Literal, Norm, Op, Part};
pub use monitor::Monitor;
pub use objective::Objective;
pub(crate) use objective::{Aggregate, Criterion, Summary};
use request::Task;
pub use request::{Kind, Method, Request, Revision, Selection};
pub use score::{Confusion, Metric, Score};
pub use steer::{Decision, Rehearse, Steer};
pub(crate) use traces::parse_flag;
pub use traces::{Column, Traces, Value};
pub use vocabulary::Variables;

/// A generator whose output is the same on every platform.
type Random = rand::rngs::Xoshiro256PlusPlus;

/// A norm, an objective or a request that cannot be read or does not fit the traces. It says what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
