//! Names, numbered in order of first appearance.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Gives each different name the next number, from 0.
#[derive(Clone, Debug, Default)]
pub struct Names(IndexSet<Box<str>, FxBuildHasher>);

impl Names {
    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.0.insert_full(name.into()).0 as u32)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.0.get_index_of(name).map(|number| number as u32)
    }

    #[inline]
    pub fn name(&self, number: u32) -> &str {
        &self.0[number as usize]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names in order, without the means to find them.
    pub fn into_list<T: From<Box<str>>>(self) -> Vec<T> {
        self.0.into_iter().map(T::from).collect()
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_slice() == other.0.as_slice()
    }
}
