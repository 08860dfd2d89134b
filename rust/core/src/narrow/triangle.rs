//! A convex shape against one triangle of a mesh or a heightfield.

use super::convex::Reference;
use super::pair::{Pair, Placed};
use super::patch::{Axis, Patch};
use super::segment::nearest_point;
use super::sphere::Outward;
use crate::math::Vec3A;
use crate::shape::{Shape, Triangle};

/// On a smooth surface, what lies over a triangle is at most this share of the shape's radius above its lowest
/// point: the shape's width times the 5° by which the surface may bend. More, and it is tipped over the edge.
const SMOOTH_RISE: f32 = 0.2;

/// The unit normal of the side from which the corners run counter-clockwise.
#[inline]
pub fn front(triangle: &Triangle) -> Vec3A {
    let [a, b, c] = triangle.vertices;
    (b - a).cross(c - a).normalize_or(Vec3A::Y)
}

/// The unit normal of the side that `point` is on.
#[inline]
pub fn facing(triangle: &Triangle, point: Vec3A) -> Vec3A {
    let front = front(triangle);
    if front.dot(point - triangle.vertices[0]) < 0.0 { -front } else { front }
}

/// Whether `point` lies within the prism that the triangle sweeps along `axis`, which points to its front.
#[inline]
pub fn is_over(triangle: &Triangle, point: Vec3A, axis: Vec3A) -> bool {
    let [a, b, c] = triangle.vertices;
    [(a, b), (b, c), (c, a)].iter().all(|&(start, end)| (end - start).cross(point - start).dot(axis) >= 0.0)
}

/// Collides the pair's second shape with `triangle`, which is solid for `thickness` below.
pub fn collide(pair: &Pair, triangle: &Triangle, thickness: f32) -> Patch {
    let (front, corner) = (front(triangle), triangle.vertices[0]);
    let center = pair.frame.transform_point(pair.b.center());
    let height = front.dot(center - corner);
    let is_behind = height < 0.0;
    if is_behind && -height < thickness * front.y && is_over(triangle, center, Vec3A::Y) {
        return Placed::new(pair).patch_on_plane(front, front.dot(pair.frame.translation - corner));
    }
    let normal = if is_behind { -front } else { front };
    if let Shape::Sphere { radius } = *pair.b {
        let above = Outward { normal, distance: height.abs(), on_face: true };
        let is_settled = above.distance - radius > pair.reach || is_over(triangle, center, front);
        return if is_settled { above } else { from_edges(triangle, center, normal) }.patch(radius, pair);
    }
    let sharp_edges = triangle.sharp_edges & if is_behind { 0b111_000 } else { 0b111 };
    collide_solid(&Placed::new(pair), normal, corner, sharp_edges == 0)
}

fn from_edges(triangle: &Triangle, point: Vec3A, normal: Vec3A) -> Outward {
    let [a, b, c] = triangle.vertices;
    let nearer =
        |first: Vec3A, second: Vec3A| if second.length_squared() < first.length_squared() { second } else { first };
    let offset = |edge: [Vec3A; 2]| point - nearest_point(edge, point);
    Outward::along(nearer(nearer(offset([a, b]), offset([b, c])), offset([c, a])), normal)
}

/// Tries the face alone first. Within a smooth surface that is the whole answer, because whatever lies beyond the
/// triangle's edges is over a neighbour that faces nearly the same way.
fn collide_solid(placed: &Placed, normal: Vec3A, corner: Vec3A, is_smooth: bool) -> Patch {
    let Pair { frame, reach, tolerance, b, .. } = placed.pair;
    let gap = normal.dot(placed.support_b(normal) + (frame.translation - corner)) - placed.rounding;
    if gap > reach {
        return Patch::apart(normal, gap);
    }
    let patch = placed.patch_on_face(Reference::A, normal, gap);
    let deepest = patch.deepest();
    if is_smooth && patch.points.is_empty() {
        return Patch::apart(normal, reach);
    }
    // Beside a sharp edge, even a slight overlap may have a shorter way out.
    let (allowed_rise, trusted_depth) = if is_smooth {
        (SMOOTH_RISE * b.outer_radius(), tolerance.margin)
    } else {
        (0.25 * tolerance.slop(), tolerance.slop())
    };
    let lies_flat = deepest - gap <= allowed_rise;
    if lies_flat && -deepest <= trusted_depth {
        return Patch { gap: deepest, ..patch };
    }
    // What has sunk into a smooth surface must come back out through it, though the way past one triangle's edge
    // be shorter. The search only tells whether the shape is in the triangle at all, or merely behind it.
    let searched = placed.collide(Axis::new(normal, if is_smooth { deepest } else { f32::INFINITY }));
    if is_smooth && lies_flat && searched.gap < 0.0 { Patch { gap: deepest, ..patch } } else { searched }
}
