//! The entities that change, or come and go.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{ROQueryItem, ReadOnlyQueryData, ReleaseStateQueryData};

/// The components `Q` of a [population](super::Builder::population), in order of `key`. A query's
/// own order differs after a rewind, so nothing that is hashed or drawn may depend on it.
pub fn members<'w, Q: ReadOnlyQueryData + ReleaseStateQueryData, K: Ord>(
    world: &'w World,
    key: impl FnMut(&Q::Item<'w, 'static>) -> K,
) -> Vec<Q::Item<'w, 'static>> {
    let mut query = world.try_query::<Q>().expect("the population was declared");
    let mut members: Vec<_> = query.iter(world).map(Q::release_state).collect();
    members.sort_unstable_by_key(key);
    members
}

/// A tuple of references to cloneable components.
pub trait Population: ReadOnlyQueryData + 'static {
    /// The same components, owned.
    type Owned: Bundle + Clone;

    /// Clones one entity's components.
    fn to_owned(item: ROQueryItem<Self>) -> Self::Owned;
}

macro_rules! populations {
    () => {};
    ($head:ident $($tail:ident)*) => {
        impl<$head: Component + Clone, $($tail: Component + Clone),*> Population
            for (&'static $head, $(&'static $tail),*)
        {
            type Owned = ($head, $($tail),*);

            #[expect(non_snake_case, reason = "each binding is named after its type")]
            fn to_owned(($head, $($tail),*): ROQueryItem<Self>) -> Self::Owned {
                ($head.clone(), $($tail.clone()),*)
            }
        }
        populations!($($tail)*);
    };
}

populations!(A B C D E F G H);
