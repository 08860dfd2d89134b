//! The axis that best separates any two convex pieces, whether they are apart or overlap, by GJK and EPA.
//!
//! GJK (Gilbert, Johnson and Keerthi, 1988) finds the nearest points of shapes that are apart. Overlapping shapes are
//! first moved just clear of each other along the best axis so far. The axis that GJK then finds is at least as good,
//! so a few rounds climb to a direction of locally least overlap. Started from the last step's normal, one round is
//! usually enough. An overlap that is new or deep may be shallower along a quite different axis, which
//! [EPA](super::epa) finds.

use super::pair::{Piece, Placed};
use super::patch::Axis;
use super::simplex::{Simplex, Vertex};
use super::triangle;
use crate::math::{Vec3A, max, min};
use crate::shape::Shape;

/// The most iterations in one run of GJK, which only converges in the limit on a curved shape.
const MAX_ITERATIONS: usize = 32;

/// How many iterations may fail to shorten the distance.
/// On a long, thin simplex, rounding can hide the progress of an iteration that still improves the direction.
const MAX_STALLS: usize = 3;

/// The most runs of GJK in one climb.
const MAX_ROUNDS: usize = 32;

/// How far to each side of its starting normal a search first looks, in radians: about what a contact turns by
/// between two searches.
const STRADDLE: f32 = 0.03;

/// How far apart overlapping cores are moved for GJK, as a share of the margin.
const CLEARANCE: f32 = 0.1;

/// An overlap of more than this many margins takes several steps to undo, so a contact needs it only roughly.
const DEEP: f32 = 4.0;

/// The error that a contact accepts in such an overlap, as a share of the excess depth.
pub const ROUGH: f32 = 0.01;

/// A climb ends when another round would shift the second core by less than this many times the precision.
const SETTLED_SHIFT: f32 = 2.0;

/// The sine of 120°. The directions that it gives only seed a search, so three digits are enough.
const SINE_OF_THIRD_TURN: f32 = 0.866;

/// A separating axis, or the axis of least overlap.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// From the first piece toward the second.
    pub normal: Vec3A,
    /// The gap between the surfaces along it.
    pub gap: f32,
    /// The point of the second core that is nearest to the first. It is only found when the gap is within reach.
    pub witness: Vec3A,
}

impl Placed<'_> {
    /// Finds the best axis, starting from `hint`. Gives up as soon as one is beyond reach. A deep overlap may be
    /// off by the share `roughness`.
    pub fn separate(&self, hint: Axis, roughness: f32) -> Separation {
        let start = if hint.normal() == Vec3A::ZERO { self.between_centers() } else { hint.normal() };
        let found = self.climb(start, roughness);
        // The climb can end at a local optimum. An overlap is searched in full unless it is slight, or is
        // shallow and continues a contact that the solver has been holding. Each face of a hull is such an optimum, so
        // there a contact that has deepened was not held.
        let tolerance = self.pair.tolerance;
        let has_deepened =
            matches!(self.pair.a, Piece::Solid(Shape::Hull(_))) && hint.gap() > found.gap + tolerance.flush();
        let is_continued = hint.normal() != Vec3A::ZERO && hint.gap() <= tolerance.margin && !has_deepened;
        if -found.gap - self.rounding < if is_continued { tolerance.margin } else { tolerance.slop() } {
            return found;
        }
        let axis = self.least_overlap_axis(found.normal);
        if self.gap_along(axis) > found.gap { self.climb(axis, roughness) } else { found }
    }

    /// GJK alone. If the cores overlap, the gap says only that they do.
    pub(super) fn nearest(&self, normal: Vec3A) -> Separation {
        let (first, gap) = self.vertex(normal);
        let (mut best, mut simplex) = (Separation { normal, gap, witness: first.on_b }, Simplex::new(first));
        self.gjk(&mut simplex, Vec3A::ZERO, self.pair.tolerance.precision(), &mut best);
        Separation { witness: simplex.witness(), ..best }
    }

    pub(super) fn between_centers(&self) -> Vec3A {
        let center_b = self.pair.frame.transform_point(self.pair.b.center());
        match self.pair.a {
            Piece::Solid(shape) => (center_b - shape.center()).normalize_or(Vec3A::Y),
            Piece::Triangle { triangle, .. } => triangle::facing(triangle, center_b),
        }
    }

    #[inline(always)]
    fn vertex(&self, normal: Vec3A) -> (Vertex, f32) {
        let on_b = self.support_b(normal);
        let difference = self.support_a(normal) - on_b;
        (Vertex { difference, on_b }, -normal.dot(difference) - self.rounding)
    }

    /// Hill-climbs from `normal` to an axis whose gap is a local maximum.
    fn climb(&self, normal: Vec3A, roughness: f32) -> Separation {
        let (first, gap) = self.vertex(normal);
        let mut best = Separation { normal, gap, witness: first.on_b };
        if gap > self.pair.reach {
            return best;
        }
        // A simplex that straddles the last normal mostly holds the answer already. From one point, GJK's first
        // directions would be far off, and on a round shape it would spend a dozen iterations coming back.
        let [first, second, third] = around(normal).map(|side| self.vertex(normal + side * STRADDLE).0);
        let mut simplex = Simplex::new(first);
        simplex.push(second);
        simplex.push(third);
        for _ in 0..MAX_ROUNDS {
            let before = best.normal;
            let lift = max(CLEARANCE * self.pair.tolerance.margin - (best.gap + self.rounding), 0.0);
            let precision =
                max(self.pair.tolerance.precision(), roughness * (lift - DEEP * self.pair.tolerance.margin));
            self.gjk(&mut simplex, best.normal * lift, precision, &mut best);
            // Another round would only move the second core by the difference between the two lifts.
            let is_settled = lift * best.normal.distance(before) <= SETTLED_SHIFT * precision;
            if is_settled || best.gap > self.pair.reach {
                break;
            }
        }
        Separation { witness: simplex.witness(), ..best }
    }

    /// GJK, with the second core moved by `lift`. Each direction that it tries is a candidate for `best`.
    #[inline]
    fn gjk(&self, simplex: &mut Simplex, lift: Vec3A, precision: f32, best: &mut Separation) {
        let (mut least_distance, mut stalls) = (f32::INFINITY, 0);
        for iteration in 1.. {
            let offset = simplex.reduce(lift);
            let distance = offset.length();
            stalls += usize::from(distance >= least_distance);
            if distance < f32::MIN_POSITIVE || stalls > MAX_STALLS {
                return;
            }
            let normal = offset / distance;
            let (vertex, gap) = self.vertex(normal);
            let has_converged = distance - (gap + self.rounding + normal.dot(lift)) <= precision;
            // The converged direction is the more exact one, even where rounding gives it the smaller gap.
            if gap > best.gap - if has_converged { self.pair.tolerance.precision() } else { 0.0 } {
                (best.normal, best.gap) = (normal, gap);
            }
            if has_converged || gap > self.pair.reach || iteration == MAX_ITERATIONS {
                return;
            }
            simplex.push(vertex);
            least_distance = min(least_distance, distance);
        }
    }
}

/// Three unit vectors that are square to `normal`, a third of a turn apart.
#[inline(always)]
fn around(normal: Vec3A) -> [Vec3A; 3] {
    let (u, v) = normal.any_orthonormal_pair();
    [u, v * SINE_OF_THIRD_TURN - u * 0.5, v * -SINE_OF_THIRD_TURN - u * 0.5]
}

/// Visits the normals of a hull's faces. A primitive gives its six axis directions, which are a box's normals, and
/// stand in for a round shape's caps and sides.
pub fn for_each_face_normal(shape: &Shape, visit: &mut dyn FnMut(Vec3A)) {
    match shape {
        Shape::Hull(hull) => (0..hull.face_count()).for_each(|face| visit(hull.face_normal(face))),
        _ => Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]).for_each(visit),
    }
}
