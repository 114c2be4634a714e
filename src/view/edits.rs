//! Changes that the user asks of a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Changes to live parameters, made in order, and either all or none.
#[derive(Default)]
pub(crate) struct Edits {
    pub changes: Vec<(&'static str, String)>,
    pub receipt: Receipt,
}

impl Edits {
    pub fn one(key: &'static str, value: impl ToString) -> Self {
        Self { changes: vec![(key, value.to_string())], receipt: Receipt::default() }
    }
}

/// Tells whoever asked for some [`Edits`], on any thread, whether they have been made.
#[derive(Clone, Default)]
pub(crate) struct Receipt(Arc<AtomicBool>);

impl Receipt {
    pub fn sign(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_signed(&self) -> bool {
        self.0.load(Relaxed)
    }
}
