//! Box against box by the separating axis test (SAT), on the fifteen axes of Gottschalk, Lin and Manocha, "OBBTree"
//! (1996), three at a time.

use glam::Vec3Swizzles;

use super::convex::{AXIS_PREFERENCE, Reference};
use super::pair::Placed;
use super::patch::{Axis, Patch};
use super::segment;
use super::separation::{ROUGH, Separation};
use crate::math::Vec3A;

/// Two edges give no axis when the squared sine of their angle is below this. A face's axis serves instead.
const PARALLEL_EDGES: f32 = 1e-4;

/// The axis across one edge of each box.
struct EdgeAxis {
    gap: f32,
    along_a: usize,
    along_b: usize,
}

impl EdgeAxis {
    #[inline]
    fn normal(&self, placed: &Placed) -> Vec3A {
        let across = Vec3A::AXES[self.along_a].cross(placed.axes.col(self.along_b)).normalize();
        if across.dot(placed.pair.frame.translation) < 0.0 { -across } else { across }
    }
}

/// The face axis with the largest gap, and the box that has it. The second box must win by `preference`.
#[inline(always)]
fn best_face_axis(placed: &Placed, [a, b]: [Vec3A; 2], preference: f32) -> (Reference, Vec3A, f32) {
    let (axes, offset) = (&placed.axes, placed.pair.frame.translation);
    let (abs_axes, offset_in_b) = (axes.abs(), placed.inverse_axes * offset);
    let gaps_a = offset.abs() - a - abs_axes * b;
    let gaps_b = offset_in_b.abs() - b - placed.inverse_axes.abs() * a;
    if gaps_b.max_element() > gaps_a.max_element() + preference {
        (Reference::B, *axes * Vec3A::AXES[gaps_b.max_position()].copysign(offset_in_b), gaps_b.max_element())
    } else {
        (Reference::A, Vec3A::AXES[gaps_a.max_position()].copysign(offset), gaps_a.max_element())
    }
}

/// The axis with the largest gap between two boxes with half extents `a` and `b`. The gap is a lower bound on their
/// distance.
pub fn separate(placed: &Placed, a: Vec3A, b: Vec3A) -> Axis {
    let ((_, normal, gap), edges) = (best_face_axis(placed, [a, b], 0.0), best_edge_axis(placed, [a, b]));
    if edges.gap > gap { Axis::new(edges.normal(placed), edges.gap) } else { Axis::new(normal, gap) }
}

/// Collides two boxes with half extents `a` and `b`.
pub fn collide(placed: &Placed, a: Vec3A, b: Vec3A) -> Patch {
    // A later kind of axis must be clearly better, or the choice would flicker between resting faces.
    let preference = AXIS_PREFERENCE * placed.pair.tolerance.slop();
    let (reference, normal, gap) = best_face_axis(placed, [a, b], preference);
    if gap > placed.pair.reach {
        return Patch::apart(normal, gap);
    }
    let edges = best_edge_axis(placed, [a, b]);
    if edges.gap <= gap + preference {
        let patch = placed.patch_on_face(reference, normal, gap);
        if patch.deepest() <= gap + placed.pair.tolerance.slop() || edges.gap < gap - preference {
            return patch;
        }
    }
    across_edges(placed, &edges, [a, b])
}

fn best_edge_axis(placed: &Placed, [a, b]: [Vec3A; 2]) -> EdgeAxis {
    let (axes, abs_axes, offset) = (&placed.axes, placed.axes.abs(), placed.pair.frame.translation);
    let mut best = EdgeAxis { gap: f32::NEG_INFINITY, along_a: 0, along_b: 0 };
    for (along_b, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        // Lane i is for the axis across the first box's edge i and this edge of the second.
        let edge = abs_axes.col(along_b);
        let radius_a = a.yzx() * edge.zxy() + a.zxy() * edge.yzx();
        let radius_b = abs_axes.col(last) * b[next] + abs_axes.col(next) * b[last];
        let sine_squared = edge.yzx() * edge.yzx() + edge.zxy() * edge.zxy();
        let gaps = (axes.col(along_b).cross(offset).abs() - radius_a - radius_b) / sine_squared.sqrt();
        let gaps = Vec3A::select(sine_squared.cmpgt(Vec3A::splat(PARALLEL_EDGES)), gaps, Vec3A::NEG_INFINITY);
        if gaps.max_element() > best.gap {
            best = EdgeAxis { gap: gaps.max_element(), along_a: gaps.max_position(), along_b };
        }
    }
    best
}

fn across_edges(placed: &Placed, axis: &EdgeAxis, [a, b]: [Vec3A; 2]) -> Patch {
    let (along_a, along_b) = (Vec3A::AXES[axis.along_a], placed.axes.col(axis.along_b));
    let normal = axis.normal(placed);
    if axis.gap > placed.pair.reach {
        return Patch::apart(normal, axis.gap);
    }
    let edge = |corner: Vec3A, center: Vec3A, along: Vec3A, half_length: f32| {
        let middle = corner - along * along.dot(corner - center);
        [middle - along * half_length, middle + along * half_length]
    };
    let edge_a = edge(placed.support_a(normal), -placed.pair.frame.translation, along_a, a[axis.along_a]);
    let edge_b = edge(placed.support_b(normal), Vec3A::ZERO, along_b, b[axis.along_b]);
    let [on_a, witness] = segment::nearest_points(edge_a, edge_b);
    let edges_cross = on_a.distance(witness) <= axis.gap.abs() + placed.pair.tolerance.slop();
    if edges_cross {
        placed.patch_across(Separation { normal, gap: axis.gap, witness })
    } else {
        placed.patch_within_reach(placed.separate(Axis::new(normal, axis.gap), ROUGH))
    }
}
