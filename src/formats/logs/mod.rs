//! Interaction logs, specifications and cancellation policies.
//!
//! | File | Columns |
//! |---|---|
//! | Log, as CSV or JSON Lines | `interaction`, `sender`, `receiver`, `word`, optionally `punished` |
//! | Specification | `word`, `operation`, `antecedent`, `consequent`, optionally `semantics` |
//! | Policy | `antecedent`, `consequent`, `word`, `speaker` |

mod file;
mod json_lines;
mod log;
mod policy;
mod specification;
mod spelling;

pub(super) use file::has_columns_of_log;
pub(crate) use file::is_log;
pub(crate) use log::read_log_watched;
pub use log::{LogOptions, read_log, write_log};
pub use policy::{read_policy, write_policy};
pub use specification::{SpecificationFile, read_specification, write_specification};
pub use spelling::Case;
