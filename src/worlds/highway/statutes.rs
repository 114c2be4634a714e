//! The norms on the books, and which of them the user has pinned or switched off.

use super::law::MAX_NORMS;
use crate::param::Hold;
use crate::revision::Norm;

/// The norms that are in force or switched off, in the order in which they came.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statutes {
    norms: Vec<Norm>,
    pinned: Vec<Norm>,
    off: Vec<Norm>,
}

impl Statutes {
    pub(super) fn new(norms: Vec<Norm>, pinned: Vec<Norm>, off: Vec<Norm>) -> Self {
        let mut all = Vec::new();
        for norm in norms.into_iter().chain(pinned.iter().cloned()) {
            if !all.contains(&norm) {
                all.push(norm);
            }
        }
        Self { norms: all, pinned, off }
    }

    /// Every norm, in force or not.
    pub fn all(&self) -> &[Norm] {
        &self.norms
    }

    /// The norms under one hold.
    pub fn held(&self, hold: Hold) -> &[Norm] {
        match hold {
            Hold::Pinned => &self.pinned,
            Hold::Off => &self.off,
        }
    }

    /// The hold on `norm`. Switching off outweighs pinning.
    pub fn hold(&self, norm: &Norm) -> Option<Hold> {
        [Hold::Off, Hold::Pinned].into_iter().find(|&hold| self.held(hold).contains(norm))
    }

    /// The pinned norms, and as many of the reviser's as there is room for.
    pub(super) fn in_force(&self) -> Vec<Norm> {
        let revisable = self.revisable();
        let stands =
            |norm: &&Norm| self.hold(norm) == Some(Hold::Pinned) || revisable.contains(norm);
        self.norms.iter().filter(stands).cloned().collect()
    }

    /// The norms in force that a reviser may change.
    pub(super) fn revisable(&self) -> Vec<Norm> {
        let free = self.norms.iter().filter(|norm| self.hold(norm).is_none());
        free.take(self.room()).cloned().collect()
    }

    /// How many norms fit beside the pinned ones.
    pub(super) fn room(&self) -> usize {
        MAX_NORMS.saturating_sub(self.pinned.len())
    }

    /// With `revised` in place of the revisable norms.
    pub(super) fn revised(&self, revised: &[Norm]) -> Self {
        let stays = |norm: &&Norm| self.hold(norm).is_some() || revised.contains(norm);
        let norms = self.norms.iter().filter(stays).chain(revised).cloned();
        Self::new(norms.collect(), self.pinned.clone(), self.off.clone())
    }

    /// The same norms under the holds of `other`. One that is released is the reviser's to change.
    pub(super) fn with_holds_of(&self, other: &Self) -> Self {
        Self::new(self.norms.clone(), other.pinned.clone(), other.off.clone())
    }
}
