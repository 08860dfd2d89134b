//! Joins neighbouring shapes, the best pair first, while they stay within the tolerance or there are too many.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::{max, ranking};
use crate::model::Model;
use crate::shape::Shape;

/// How many of the nearest shapes each is paired with.
const NEIGHBORS: usize = 16;

/// Chords are drawn between about this many corners of each shape.
const CHORD_CORNERS: usize = 10;

/// A pair whose estimate is up to this many times the tolerance may still prove to be within it.
const LENIENCE: f64 = 1.1;

/// How much is known of a pair. Each stage costs more than the last, and only the best pair is taken further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// The first holds the second.
    Nested,
    /// The cost is from chords between the two, and is likely to rise.
    Guessed,
    /// The cost is the estimated error of their union.
    Estimated,
    /// Their union has proved to be beyond the tolerance.
    LastResort,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    /// The bits of a number that is not negative, which are in the same order as it is.
    cost: u64,
    stage: Stage,
    members: [usize; 2],
}

struct Merger<'a> {
    model: &'a Model,
    /// Those that have been merged leave gaps, so that the rest keep their numbers.
    shapes: Vec<Option<Shape>>,
    count: usize,
    pairs: BinaryHeap<Reverse<Pair>>,
}

fn chord_error(model: &Model, a: &Shape, b: &Shape) -> f64 {
    let stride = |shape: &Shape| shape.hull.corners.len().div_ceil(CHORD_CORNERS);
    let mut worst = 0.0;
    for &start in a.hull.corners.iter().step_by(stride(a)) {
        for &end in b.hull.corners.iter().step_by(stride(b)) {
            worst = max(worst, model.solid.grid.interpolate(0.5 * (start + end)));
        }
    }
    worst
}

impl Merger<'_> {
    /// The pairs of a shape with any that it is nested with, and with its neighbours.
    fn pairs_of(&self, index: usize) -> Vec<Reverse<Pair>> {
        let Some(shape) = &self.shapes[index] else { return Vec::new() };
        let present = self.shapes.iter().enumerate().filter_map(|(other, shape)| Some((other, shape.as_ref()?)));
        let others: Vec<(usize, &Shape)> = present.filter(|other| other.0 != index).collect();
        let mut pairs = Vec::new();
        for &(other, neighbor) in &others {
            for (outer, inner, members) in [(shape, neighbor, [index, other]), (neighbor, shape, [other, index])] {
                pairs.extend(outer.holds(self.model, inner).then_some(Pair { cost: 0, stage: Stage::Nested, members }));
            }
        }
        let own = shape.hull.bounds;
        // Among those that touch it, the ones that make the smallest union come first.
        let remoteness = |bounds| own.gap(bounds) + 0.1 * own.union(bounds).size().length();
        let scores: Vec<f64> = others.iter().map(|other| remoteness(other.1.hull.bounds)).collect();
        for (other, neighbor) in ranking(&scores).into_iter().take(NEIGHBORS).map(|rank| others[rank]) {
            let cost = chord_error(self.model, shape, neighbor) + self.penalty(shape, neighbor);
            pairs.push(Pair {
                cost: cost.to_bits(),
                stage: Stage::Guessed,
                members: [index.min(other), index.max(other)],
            });
        }
        pairs.into_iter().map(Reverse).collect()
    }

    /// Puts a pair with a convex piece in it behind all that are within the tolerance.
    fn penalty(&self, a: &Shape, b: &Shape) -> f64 {
        let Model { tolerance, resolution, .. } = *self.model;
        if a.is_exact() || b.is_exact() { tolerance + 0.5 * resolution } else { 0.0 }
    }

    fn pair_all(&mut self) {
        self.pairs = (0..self.shapes.len()).flat_map(|index| self.pairs_of(index)).collect();
    }

    /// Takes a pair to its next stage, and returns its union if that is to replace it.
    fn advance(&mut self, Pair { cost, stage, members }: Pair, is_crowded: bool) -> Option<Shape> {
        let (model, a, b) = (self.model, self.shapes[members[0]].as_ref()?, self.shapes[members[1]].as_ref()?);
        if stage == Stage::Nested {
            return Some(a.absorbing(model, b));
        }
        let (penalty, limit) = (self.penalty(a, b), LENIENCE * model.tolerance);
        if !is_crowded && (stage == Stage::LastResort || penalty > 0.0 || f64::from_bits(cost) > limit) {
            return None;
        }
        let mut union = a.union(model, b);
        let estimate = union.error + penalty;
        let is_still_best = self.pairs.peek().is_none_or(|next| estimate.to_bits() <= next.0.cost);
        let (cost, stage) = match stage {
            Stage::Guessed if !is_still_best => (estimate, Stage::Estimated),
            Stage::Guessed | Stage::Estimated if !union.verify(model) && estimate <= limit => {
                (limit, Stage::LastResort)
            }
            _ => return (is_crowded || union.is_verified).then_some(union),
        };
        self.pairs.push(Reverse(Pair { cost: cost.to_bits(), stage, members }));
        None
    }

    fn replace(&mut self, members: [usize; 2], union: Shape) {
        members.into_iter().for_each(|member| self.shapes[member] = None);
        self.shapes.push(Some(union));
        self.count -= 1;
        let pairs = self.pairs_of(self.shapes.len() - 1);
        self.pairs.extend(pairs);
    }
}

/// At most `max_hulls` shapes that cover all that these do.
pub fn merge(model: &Model, shapes: Vec<Shape>, max_hulls: usize) -> Vec<Shape> {
    let (count, shapes) = (shapes.len(), shapes.into_iter().map(Some).collect());
    let mut merger = Merger { model, shapes, count, pairs: BinaryHeap::new() };
    loop {
        merger.pair_all();
        while let Some(Reverse(pair)) = merger.pairs.pop() {
            // Two neighbours each list the other.
            let is_repeated = merger.pairs.peek().is_some_and(|next| next.0 == pair);
            let (members, is_crowded) = (pair.members, merger.count > max_hulls);
            if !is_repeated && let Some(union) = merger.advance(pair, is_crowded) {
                merger.replace(members, union);
            }
        }
        if merger.count <= max_hulls {
            return merger.shapes.into_iter().flatten().collect();
        }
    }
}
