//! What words commit their speakers to, and how an onlooker can find out.
//!
//! The model is that of Chocron and Schorlemmer, *Inferring Commitment Semantics in Multi-Agent
//! Interactions* (AAMAS 2018), whose definitions the comments cite.
//!
//! | Term | Meaning |
//! |---|---|
//! | commitment | The *debtor* will say the *consequent* if the *creditor* says the *antecedent* |
//! | [`Specification`] | Gives each word a [`Meaning`]: create, cancel or release a commitment, or nothing |
//! | active | Created, but the antecedent has not been said |
//! | detached | The antecedent has been said, so the consequent is owed |
//! | discharged, cancelled, released | Ended by the consequent, by the debtor, by the creditor |
//! | violated | Still detached when the interaction ends |
//! | [`Community`] | Agents who share a specification and talk by it |
//!
//! There are two learners: the [`paper`]'s, and [`likelihood`]. [`experiment`] runs the paper's
//! two experiments on either.
//!
//! ```
//! use giveway::commitments::{Community, Specification, Variant, likelihood};
//! use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
//! let (vocabulary, truth) = Specification::transaction();
//! let community = Community::with_specification(Variant::Frequency, truth, &mut rng);
//! let seen = community.interactions(400, &mut rng);
//!
//! let inferred = likelihood::infer(&seen, &community.policy).specification;
//! let offer = vocabulary.get("Offer").unwrap();
//! assert_eq!(vocabulary.describe(inferred.meaning(offer)), "Create(Pay, Item)");
//! ```

mod audit;
mod community;
mod evidence;
pub mod experiment;
mod interaction;
mod learner;
pub mod likelihood;
mod log;
pub mod paper;
mod policy;
mod speaker;
mod specification;
mod state;

pub use audit::{Audit, Violation};
pub use community::{Community, Punishment, Variant};
pub use evidence::{Evidence, Quote};
pub use interaction::{Interaction, Message, Side};
pub use learner::{Belief, Inference, Learner, Method, Reading};

pub use log::{Log, LogBuilder, Origin, Row, RowError};
pub use policy::{Policy, Rule, Sayer};
pub use speaker::{Manner, Speaker};

pub use specification::{Meaning, Operation, Specification, Terms, Vocabulary, Word};
pub use state::{Change, Commitment, Ledger, Semantics, State};
