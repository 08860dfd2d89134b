//! Union–find over solver slots, with path halving (Tarjan and van Leeuwen, 1984).

/// A forest whose trees are disjoint sets of slots.
#[derive(Default)]
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Makes room for `count` slots. Each must be [isolated](Self::isolate) before it is used.
    pub fn resize(&mut self, count: usize) {
        self.parents.resize(count, 0);
    }

    /// Makes a slot a tree of its own.
    #[inline(always)]
    pub fn isolate(&mut self, slot: u32) {
        self.parents[slot as usize] = slot;
    }

    /// Puts two slots in one tree.
    #[inline(always)]
    pub fn join(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// The lowest slot of a slot's tree.
    #[inline(always)]
    pub fn root(&mut self, mut slot: u32) -> u32 {
        loop {
            let parent = self.parents[slot as usize];
            let grandparent = self.parents[parent as usize];
            if grandparent == parent {
                return parent;
            }
            (self.parents[slot as usize], slot) = (grandparent, grandparent);
        }
    }
}
