//! The graph whose nodes are bodies and whose edges are contacts or joints.

use std::marker::PhantomData;

use super::{BodyId, Id, TrackedTable};
use crate::cache::{Checked, Stream, require};
use crate::state::{State, Tape};

const NONE: u32 = u32::MAX;

/// One end of an edge, linked to the other ends at the same body. Edge `n` has ends `2n` and `2n + 1`.
#[derive(Clone, Copy, Debug)]
struct End {
    body: BodyId,
    previous: u32,
    next: u32,
}

const NEVER_LINKED: End = End { body: BodyId(NONE), previous: NONE, next: NONE };

/// Each body's edges, as linked lists in flat arrays: linking and unlinking take constant time, even for a floor
/// with thousands of contacts.
#[derive(Clone, Debug, Default)]
pub struct Adjacency<Edge> {
    first: TrackedTable<BodyId, u32>,
    ends: Vec<End>,
    edge: PhantomData<Edge>,
}

impl<Edge> State for Adjacency<Edge> {
    fn transfer(&mut self, tape: &mut Tape) {
        self.first.transfer(tape);
        tape.list(&mut self.ends);
    }
}

/// A position in a body's list of edges. A cursor borrows nothing, and the edge that it last returned may be unlinked.
pub struct Cursor(u32);

impl Cursor {
    /// The next edge, and the body at its far end.
    #[inline]
    pub fn next<Edge: Id>(&mut self, adjacency: &Adjacency<Edge>) -> Option<(Edge, BodyId)> {
        let end = self.0 as usize;
        self.0 = adjacency.ends.get(end)?.next;
        Some((Edge::from_index(end / 2), adjacency.ends[end ^ 1].body))
    }
}

impl<Edge: Id> Adjacency<Edge> {
    /// Adds an edge. If it joins a body to itself, a walk gives it twice, and must not unlink it.
    pub fn link(&mut self, edge: Edge, bodies: [BodyId; 2]) {
        if self.ends.len() < 2 * edge.index() + 2 {
            self.ends.resize(2 * edge.index() + 2, NEVER_LINKED);
        }
        for (side, body) in bodies.into_iter().enumerate() {
            self.first.reach(body, NONE);
            self.link_end(2 * edge.index() + side, body);
        }
    }

    /// Makes room for so many edges.
    pub fn reserve(&mut self, count: usize) {
        self.ends.resize(self.ends.len().max(2 * count), NEVER_LINKED);
    }

    /// Takes an edge out.
    pub fn unlink(&mut self, edge: Edge) {
        (0..2).for_each(|side| self.unlink_end(2 * edge.index() + side));
    }

    /// Writes the order of each body's edges to a world's cache.
    pub fn write_order(&self, stream: &mut Stream) {
        let mut ends = Vec::new();
        for mut end in self.first.as_slice().iter().copied() {
            while let Some(&End { next, .. }) = self.ends.get(end as usize) {
                ends.push(self.by_body(std::mem::replace(&mut end, next) as usize) as u32);
            }
        }
        stream.write_list(&ends);
    }

    /// Puts the edges in that order. None may have been unlinked.
    pub fn read_order(&mut self, stream: &mut Stream) -> Checked {
        for number in stream.read_list::<u32>(self.ends.len())?.into_iter().rev() {
            let end = self.by_body(number as usize);
            require(self.ends[end].body != NEVER_LINKED.body)?;
            self.unlink_end(end);
            self.link_end(end, self.ends[end].body);
        }
        Ok(())
    }

    /// Numbers an edge's ends in the order of their bodies, or back again. Which is the first end is a matter of history.
    fn by_body(&self, end: usize) -> usize {
        end ^ usize::from(self.ends[end & !1].body > self.ends[end | 1].body)
    }

    #[inline]
    fn link_end(&mut self, end: usize, body: BodyId) {
        let next = std::mem::replace(&mut self.first[body], end as u32);
        self.ends[end] = End { body, previous: NONE, next };
        if let Some(next) = self.ends.get_mut(next as usize) {
            next.previous = end as u32;
        }
    }

    #[inline]
    fn unlink_end(&mut self, end: usize) {
        let End { body, previous, next } = self.ends[end];
        match self.ends.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.first[body] = next,
        }
        if let Some(next) = self.ends.get_mut(next as usize) {
            next.previous = previous;
        }
    }

    /// The start of a body's edges, for a walk that changes things as it goes.
    #[inline]
    pub fn cursor(&self, body: BodyId) -> Cursor {
        Cursor(self.first.get(body).copied().unwrap_or(NONE))
    }

    /// The start of the edges of whichever body has fewer, found in time that does not depend on the other.
    pub fn shorter_cursor(&self, bodies: [BodyId; 2]) -> Cursor {
        self.cursor(self.by_degree(bodies)[0])
    }

    /// The edges that join two bodies.
    pub fn between(&self, bodies: [BodyId; 2]) -> impl Iterator<Item = Edge> {
        let [near, far] = self.by_degree(bodies);
        self.around(near).filter_map(move |(edge, other)| (other == far).then_some(edge))
    }

    /// The two bodies, the one with fewer edges first.
    fn by_degree(&self, [a, b]: [BodyId; 2]) -> [BodyId; 2] {
        let mut edges_b = self.around(b);
        if self.around(a).all(|_| edges_b.next().is_some()) { [a, b] } else { [b, a] }
    }

    /// Whether a body has more than one edge.
    #[inline]
    pub fn has_several(&self, body: BodyId) -> bool {
        self.around(body).nth(1).is_some()
    }

    /// A body's edges, each with the body at its far end.
    #[inline]
    pub fn around(&self, body: BodyId) -> impl Iterator<Item = (Edge, BodyId)> {
        let mut cursor = self.cursor(body);
        std::iter::from_fn(move || cursor.next(self))
    }
}
