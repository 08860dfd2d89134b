//! Proxies: what the broad phase holds in place of colliders and compounds.

use std::ops::{Index, IndexMut};

use crate::math::Aabb;
use crate::state;
use crate::storage::{BodyId, ColliderId, Id, TrackedTable};

/// A compound, or a collider that is no compound's part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProxyId(u32);

impl ProxyId {
    /// Set in a compound's id, whose other bits are those of its body's.
    const COMPOUND_BIT: u32 = 1 << 31;

    /// Its body, if it is a compound.
    #[inline]
    pub fn compound(self) -> Option<BodyId> {
        (self.0 >= Self::COMPOUND_BIT).then_some(BodyId(self.key()))
    }

    /// The collider of one that is no compound.
    #[inline]
    pub fn collider(self) -> ColliderId {
        debug_assert!(self.compound().is_none(), "{self:?} is a compound");
        ColliderId(self.0)
    }

    /// Its key in its tree.
    #[inline]
    pub(super) fn key(self) -> u32 {
        self.0 & !Self::COMPOUND_BIT
    }

    #[inline]
    fn table(self) -> usize {
        usize::from(self.0 >= Self::COMPOUND_BIT)
    }
}

impl From<ColliderId> for ProxyId {
    #[inline]
    fn from(collider: ColliderId) -> Self {
        Self(collider.0)
    }
}

impl From<BodyId> for ProxyId {
    #[inline]
    fn from(compound: BodyId) -> Self {
        Self(compound.0 | Self::COMPOUND_BIT)
    }
}

impl Id for ProxyId {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A proxy's place in the broad phase.
#[derive(Clone, Copy)]
pub struct Proxy {
    pub bounds: Aabb,
    /// Which tree holds it, if any does.
    pub tree: Option<u8>,
    /// Whether it is in the move buffer, and so has yet to search for new pairs.
    pub has_moved: bool,
    /// Whether its leaf has a temporary AABB, which only queries use.
    pub is_overridden: bool,
}

/// The proxies of colliders, and those of compounds.
#[derive(Clone, Default)]
pub struct Proxies([TrackedTable<u32, Proxy>; 2]);

impl state::State for Proxies {
    fn transfer(&mut self, tape: &mut state::Tape) {
        self.0.iter_mut().for_each(|table| table.transfer(tape));
    }
}

impl Proxies {
    pub fn get(&self, id: ProxyId) -> Option<&Proxy> {
        self.0[id.table()].get(id.key())
    }

    pub fn put(&mut self, id: ProxyId, proxy: Proxy) {
        // The ids that this skips have no proxy, and so are in no tree.
        self.0[id.table()].reach(id.key(), Proxy { tree: None, has_moved: false, ..proxy });
        self[id] = proxy;
    }

    /// See [`TrackedTable::for_each_restored`].
    pub fn for_each_restored(&self, visit: &mut dyn FnMut(ProxyId)) {
        for (table, bit) in self.0.iter().zip([0, ProxyId::COMPOUND_BIT]) {
            table.for_each_restored(|key| visit(ProxyId(key | bit)));
        }
    }
}

impl Index<ProxyId> for Proxies {
    type Output = Proxy;

    #[inline(always)]
    fn index(&self, id: ProxyId) -> &Proxy {
        &self.0[id.table()][id.key()]
    }
}

impl IndexMut<ProxyId> for Proxies {
    #[inline(always)]
    fn index_mut(&mut self, id: ProxyId) -> &mut Proxy {
        &mut self.0[id.table()][id.key()]
    }
}
