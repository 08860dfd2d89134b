//! The constraint graph, stored in the order that the solver reads them: by colour, and within a colour by kind.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::coloring::{Color, Coloring};
use crate::body::Bodies;
use crate::cache::{Checked, require};
use crate::math::LANES;
use crate::parallel::Shared;
use crate::state::{State, Tape};
use crate::storage::{BodyId, with_room};

/// What the graph needs to know of a constraint.
pub trait Constraint {
    /// How many specialised forms the solver has for it.
    const KINDS: usize;
    /// Which of those forms it takes.
    fn kind(&self) -> usize;
    /// Its bodies, in the order of the solver's two sides.
    fn ends(&self) -> [BodyId; 2];
    /// Which of those it may change the velocity of. At least one.
    ///
    /// The threaded solver's safety rests on this alone. Its colour [claims](Coloring::claim) these bodies, and its bundle
    /// [writes](super::lanes::Side::new) to no others.
    fn moves(&self) -> [bool; 2];
    /// Multiplies the impulses that it keeps for a warm start.
    fn scale_impulses(&mut self, factor: f32);

    /// Its bodies. If it moves only one, that is the second.
    #[inline]
    fn bodies(&self) -> [BodyId; 2] {
        let [a, b] = self.ends();
        if self.moves()[1] { [a, b] } else { [b, a] }
    }

    /// Whether it moves both bodies.
    #[inline]
    fn is_mutual(&self) -> bool {
        self.moves() == [true; 2]
    }

    /// Whether it may be in the solver: it moves an awake body, and none that sleeps unless it `is_lingering`.
    fn is_solvable(&self, bodies: &Bodies, is_lingering: bool) -> bool {
        let ([a, b], is_mutual) = (self.bodies().map(|body| bodies.is_awake(body)), self.is_mutual());
        self.moves() != [false; 2] && (b && (a || !is_mutual) || is_lingering && is_mutual && (a || b))
    }
}

/// Where a constraint is stored. It changes when another one in its group is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ConstraintSlot(pub u32);

impl ConstraintSlot {
    /// The group of constraints that are not being solved.
    const DORMANT: usize = 0;

    /// The low bits, which hold its place in its group. WebAssembly's memory could not hold a larger group.
    const INDEX_BITS: u32 = 23;

    /// The end of a chain of slots.
    pub const NONE: Self = Self::new(Self::DORMANT, (1 << Self::INDEX_BITS) - 1);

    #[inline(always)]
    const fn new(group: usize, index: usize) -> Self {
        Self((group as u32) << Self::INDEX_BITS | index as u32)
    }

    /// The number of its group. Groups are solved in ascending order.
    #[inline(always)]
    pub fn group(self) -> u32 {
        self.0 >> Self::INDEX_BITS
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.0 & Self::NONE.0) as usize
    }

    /// Whether the solver skips this constraint.
    #[inline(always)]
    pub fn is_dormant(self) -> bool {
        self.group() as usize == Self::DORMANT
    }

    /// What it has in common with the rest of its group, unless it is dormant.
    #[inline]
    pub fn describe<C: Constraint>(self) -> Group {
        let number = self.group() as usize - 1;
        Group { color: Color((number / C::KINDS) as u8), kind: number % C::KINDS }
    }
}

/// What the constraints of one group have in common.
#[derive(Clone, Copy)]
pub struct Group {
    pub color: Color,
    pub kind: usize,
}

impl Group {
    /// Whether its constraints may have bodies in common.
    pub fn is_overflow(self) -> bool {
        self.color == Color::OVERFLOW
    }

    /// How many of its constraints can share a bundle.
    pub fn width(self) -> usize {
        if self.is_overflow() { 1 } else { LANES }
    }
}

/// The most kinds that a type of constraint has.
const MAX_KINDS: usize = 6;

/// A graph whose constraints several threads change at once.
pub struct SharedGraph<'a, C>(ArrayVec<Shared<'a, C>, { 1 + Color::COUNT * MAX_KINDS }>);

impl<C> SharedGraph<'_, C> {
    /// One constraint.
    ///
    /// # Safety
    ///
    /// Nothing else may use it while the reference lasts.
    #[inline(always)]
    #[expect(unsafe_code, clippy::mut_from_ref, reason = "it passes on the terms of `Shared::entry`")]
    pub unsafe fn entry(&self, slot: ConstraintSlot) -> &mut C {
        // SAFETY: the caller's promise.
        unsafe { self.0[slot.group() as usize].entry(slot.index()) }
    }
}

/// The constraints of one type. Each group is dense, so the solver streams through them.
#[derive(Clone)]
pub struct Graph<C> {
    groups: Vec<Vec<C>>,
    /// The groups that have constraints to solve, in ascending order. Most groups never do.
    occupied: Vec<u32>,
    coloring: Coloring,
}

impl<C: Constraint> Default for Graph<C> {
    fn default() -> Self {
        Self {
            groups: (0..=Color::COUNT * C::KINDS).map(|_| Vec::new()).collect(),
            occupied: Vec::new(),
            coloring: Coloring::default(),
        }
    }
}

impl<C: Constraint> Graph<C> {
    /// Adds a constraint, to be solved if `is_active`, and else only kept.
    pub fn insert(&mut self, constraint: C, is_active: bool) -> ConstraintSlot {
        let group = if is_active {
            debug_assert_ne!(constraint.moves(), [false; 2], "a constraint that moves nothing is being solved");
            let color = self.coloring.claim(constraint.bodies(), constraint.is_mutual());
            1 + usize::from(color.0) * C::KINDS + constraint.kind()
        } else {
            ConstraintSlot::DORMANT
        };
        self.push(group, constraint)
    }

    /// Adds a constraint to the group that a world's cache names, unless it has no place there.
    pub fn insert_into(&mut self, group: usize, constraint: C) -> Checked<ConstraintSlot> {
        require(self.groups.get(group).is_some_and(|group| group.len() < ConstraintSlot::NONE.index()))?;
        if group != ConstraintSlot::DORMANT {
            let Group { color, kind } = ConstraintSlot::new(group, 0).describe::<C>();
            require(kind == constraint.kind())?;
            self.coloring.reclaim(constraint.bodies(), constraint.is_mutual(), color)?;
        }
        Ok(self.push(group, constraint))
    }

    #[inline]
    fn push(&mut self, group: usize, constraint: C) -> ConstraintSlot {
        if group != ConstraintSlot::DORMANT && self.groups[group].is_empty() {
            self.occupied.insert(self.occupied.partition_point(|&other| other < group as u32), group as u32);
        }
        let length = self.groups[group].len() + 1;
        with_room(&mut self.groups[group], length).push(constraint);
        ConstraintSlot::new(group, self.groups[group].len() - 1)
    }

    /// Takes a constraint out. If another one moves into its slot, also returns where that one was.
    pub fn remove(&mut self, slot: ConstraintSlot) -> (C, Option<ConstraintSlot>) {
        let group = &mut self.groups[slot.group() as usize];
        let removed = group.swap_remove(slot.index());
        let last = ConstraintSlot::new(slot.group() as usize, group.len());
        if !slot.is_dormant() {
            if group.is_empty() {
                self.occupied.retain(|&other| other != slot.group());
            }
            self.coloring.release(removed.bodies(), slot.describe::<C>().color);
        }
        (removed, (last != slot).then_some(last))
    }

    /// Its colouring, which tells what kinds of constraint a body has without a walk through them.
    pub fn coloring(&self) -> &Coloring {
        &self.coloring
    }

    /// The constraints that are being solved.
    pub fn active(&self) -> impl Iterator<Item = &C> {
        self.groups[1..].iter().flatten()
    }

    /// Zeroes the impulses of the constraints that are being solved, so that they get no warm start.
    pub fn clear_impulses(&mut self) {
        self.groups[1..].iter_mut().flatten().for_each(|constraint| constraint.scale_impulses(0.0));
    }

    /// How many constraints are being solved.
    pub fn active_count(&self) -> usize {
        self.occupied.iter().map(|&group| self.groups[group as usize].len()).sum()
    }

    /// Visits the constraints that are being solved, in solving order.
    #[inline]
    pub fn for_each_active(&mut self, mut visit: impl FnMut(ConstraintSlot, &mut C)) {
        for group in self.occupied.iter().map(|&group| group as usize) {
            for (index, constraint) in self.groups[group].iter_mut().enumerate() {
                visit(ConstraintSlot::new(group, index), constraint);
            }
        }
    }

    /// Panics if a constraint is stored as the wrong kind, or shares a dynamic body with another of its colour.
    pub fn validate(&self) {
        assert_eq!(self.active().count(), self.active_count(), "a group that is in use is not listed");
        let mut claims = Vec::new();
        for group in self.occupied.iter().map(|&group| group as usize) {
            let Group { color, kind } = ConstraintSlot::new(group, 0).describe::<C>();
            for constraint in &self.groups[group] {
                assert_eq!(constraint.kind(), kind, "a constraint is stored as the wrong kind");
                let dynamic = &constraint.bodies()[usize::from(!constraint.is_mutual())..];
                claims.extend(dynamic.iter().filter(|_| color != Color::OVERFLOW).map(|&body| (color.0, body)));
            }
        }
        claims.sort_unstable();
        assert!(claims.windows(2).all(|pair| pair[0] != pair[1]), "two constraints of one colour share a body");
    }

    /// The constraint in a slot that may not exist.
    pub fn get(&self, slot: ConstraintSlot) -> Option<&C> {
        self.groups.get(slot.group() as usize)?.get(slot.index())
    }

    /// How many constraints there are, active or dormant.
    pub fn count(&self) -> usize {
        self.groups[ConstraintSlot::DORMANT].len() + self.active_count()
    }

    /// How many each group has.
    pub fn group_lengths(&self) -> Vec<u32> {
        self.groups.iter().map(|group| group.len() as u32).collect()
    }

    /// Every constraint, active or dormant, group by group.
    pub fn all(&self) -> impl Iterator<Item = &C> {
        self.groups.iter().flatten()
    }

    /// Lends its constraints to a task pool.
    pub fn share(&mut self) -> SharedGraph<'_, C> {
        let used = self.occupied.last().map_or(1, |&last| last as usize + 1);
        SharedGraph(self.groups[..used].iter_mut().map(|group| Shared::new(group)).collect())
    }
}

impl<C: Copy> State for Graph<C> {
    fn transfer(&mut self, tape: &mut Tape) {
        self.groups.iter_mut().for_each(|group| group.transfer(tape));
        self.occupied.transfer(tape);
        self.coloring.transfer(tape);
    }
}

impl<C> Index<ConstraintSlot> for Graph<C> {
    type Output = C;

    #[inline]
    fn index(&self, slot: ConstraintSlot) -> &C {
        &self.groups[slot.group() as usize][slot.index()]
    }
}

impl<C> IndexMut<ConstraintSlot> for Graph<C> {
    #[inline]
    fn index_mut(&mut self, slot: ConstraintSlot) -> &mut C {
        &mut self.groups[slot.group() as usize][slot.index()]
    }
}
