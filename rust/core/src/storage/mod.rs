//! Flat containers, and the ids that index them.

mod adjacency;
mod arrangement;
mod lists;
mod table;
mod union_find;

pub use adjacency::Adjacency;
use bytemuck::{Pod, Zeroable};
pub use lists::Lists;
pub use table::{Arena, Id, Table, TrackedArena, TrackedTable};
pub use union_find::UnionFind;

impl Id for u32 {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        self as usize
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl Id for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(
    /// A body's slot in its world. It is reused once the body is removed.
    BodyId,
    /// A collider's slot in its world. It is reused once the collider is removed.
    ColliderId,
    /// The slot of a pair of colliders that are near each other.
    ContactId,
    /// The slot of a pair of proxies that are near each other, of which one or both are compounds.
    CompoundPairId,
    /// A joint's slot in its world. It is reused once the joint is removed.
    JointId,
    /// The slot of a pair of bodies that do not collide.
    ExclusionId
);

/// Makes room in a list for `length` entries, and returns it. A large one grows by a quarter, as wasm memory never shrinks.
#[inline(always)]
pub fn with_room<T>(list: &mut Vec<T>, length: usize) -> &mut Vec<T> {
    /// In bytes. A smaller list doubles as usual.
    const LARGE: usize = 1 << 15;
    if length > list.capacity() && length * size_of::<T>() > LARGE {
        list.reserve_exact(length + length / 4 - list.len());
    }
    list
}

/// Sorts a list by each entry's `rank`. Slots are reused in an order that depends on the whole world, so anything that
/// affects a result is ranked by serial number and not by id.
pub fn sort_by_rank(list: &mut [u64], rank: &dyn Fn(u64) -> u64) {
    if list.len() > 1 {
        let mut ranked: Vec<u128> =
            list.iter().map(|&entry| u128::from(rank(entry)) << 64 | u128::from(entry)).collect();
        ranked.sort_unstable();
        list.iter_mut().zip(ranked).for_each(|(entry, ranked)| *entry = ranked as u64);
    }
}

/// A stable sort of any list by `rank`. Each use of the library's sort on a new type adds kilobytes of code.
pub fn sort_stably<T: Copy>(list: &mut [T], rank: &dyn Fn(&T) -> u64) {
    if list.len() > 1 {
        let (unsorted, mut places) = (list.to_vec(), (0..list.len() as u64).collect::<Vec<_>>());
        sort_by_rank(&mut places, &|place| rank(&unsorted[place as usize]));
        list.iter_mut().zip(places).for_each(|(entry, place)| *entry = unsorted[place as usize]);
    }
}
