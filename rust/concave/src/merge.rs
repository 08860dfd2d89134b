//! Joins neighbouring shapes while the result is within the tolerance, and then until there are few enough.

use crate::error;
use crate::math::{highest, max};
use crate::model::Model;
use crate::shape::Shape;

struct Pair {
    members: [usize; 2],
    cost: f64,
    /// The union, once it has been built. Until then `cost` is only a lower bound.
    union: Option<Shape>,
}

/// A lower bound on the error of a union, from chords between its members.
fn chord_error(model: &Model, a: &Shape, b: &Shape) -> f64 {
    let few = |shape: &Shape| shape.hull.corners.len().div_ceil(12);
    let mut worst = 0.0;
    for &start in a.hull.corners.iter().step_by(few(a)) {
        for &end in b.hull.corners.iter().step_by(few(b)) {
            worst = max(worst, model.solid.grid.interpolate(0.5 * (start + end)));
        }
    }
    worst
}

fn join(model: &Model, a: &Shape, b: &Shape) -> Option<Shape> {
    let noise = model.mesh.noise;
    for (outer, inner) in [(a, b), (b, a)] {
        if inner.points.iter().all(|&point| outer.hull.contains(point, noise)) {
            return Some(outer.clone());
        }
    }
    None
}

pub fn merge(model: &Model, shapes: Vec<Shape>, max_hulls: usize) -> Vec<Shape> {
    let mut shapes = run(model, shapes, 1, false);
    if shapes.len() > max_hulls {
        shapes = run(model, shapes, max_hulls, true);
    }
    shapes
}

fn run(model: &Model, shapes: Vec<Shape>, target: usize, is_forced: bool) -> Vec<Shape> {
    let mut count = shapes.len();
    let mut all: Vec<Option<Shape>> = Vec::new();
    let mut pairs: Vec<Pair> = Vec::new();
    let add = |all: &mut Vec<Option<Shape>>, pairs: &mut Vec<Pair>, shape: Shape| {
        for (index, other) in all.iter().enumerate() {
            let Some(other) = other else { continue };
            if is_forced || other.hull.bounds.gap(shape.hull.bounds) <= model.tolerance {
                let cost = chord_error(model, &shape, other);
                if is_forced || cost <= 1.1 * model.tolerance {
                    pairs.push(Pair {
                        members: [index, all.len()],
                        cost: if is_forced { cost } else { 0.0 },
                        union: None,
                    });
                }
            }
        }
        all.push(Some(shape));
    };
    for shape in shapes {
        add(&mut all, &mut pairs, shape);
    }
    while count > target {
        let Some((best, _)) = highest(pairs.iter().map(|pair| -pair.cost).enumerate()) else { break };
        let Pair { members, union, .. } = pairs.swap_remove(best);
        let [Some(a), Some(b)] = members.map(|member| all[member].as_ref()) else { continue };
        let merged = match (join(model, a, b), union) {
            (Some(outer), _) => outer,
            (None, None) => {
                if !is_forced && (a.is_exact || b.is_exact) {
                    continue;
                }
                let union = a.union(model, b);
                let added = (union.hull.volume - a.hull.volume - b.hull.volume) / union.hull.volume;
                let cost = union.error + if is_forced { 0.0 } else { 0.0 * added * model.tolerance };
                pairs.push(Pair { members, cost, union: Some(union) });
                continue;
            }
            (None, Some(union)) if is_forced || union.is_acceptable(model) => union,
            _ => continue,
        };
        members.into_iter().for_each(|member| all[member] = None);
        pairs.retain(|pair| pair.members.iter().all(|member| !members.contains(member)));
        add(&mut all, &mut pairs, merged);
        count -= 1;
    }
    let _ = error::estimate;
    all.into_iter().flatten().collect()
}
