//! Culling the contacts of single triangles that a shape cannot get to, because the rest of the surface is in the way.

use super::ghost::BLOCKING;
use super::mesh::TriangleContact;
use super::pair::Placed;
use super::patch::{Patch, PatchPoint};
use super::slide::{SAME_FACE, SKIMMING};
use super::surface::TriangleRole;
use super::swept_pair::{SweptPair, TimedPatch};
use super::triangle;
use crate::body::Displacement;
use crate::math::{Isometry, Vec3A, max, min};
use crate::shape::Triangle;
use crate::tolerance::SAFE_DEPTH;

/// A point is moved this share of the way to the shape's centre before a ray is cast at it, so that its own triangle
/// does not hide it.
const VISIBILITY_NUDGE: f32 = 0.01;

/// A patch's visibility is tested this share of the safe depth above its triangle, for the same reason.
const VISIBILITY_LIFT: f32 = 0.5;

impl SweptPair<'_> {
    /// Drops the impacts that come after the predicted path has gone deep into the surface, because those are hits from
    /// inside. Their triangles fall back on speculative contacts.
    pub(super) fn drop_unreachable(&self, motion: Displacement, found: &mut Vec<TriangleContact>) {
        let depth = SAFE_DEPTH * self.b.inner_radius();
        let mut horizon = 1.0;
        for TriangleContact { timed: TimedPatch { patch, time }, .. } in
            found.iter().filter(|contact| contact.impact_time.is_none())
        {
            for point in &patch.points {
                let closing = max(-patch.normal.dot(motion.at(point.position())), f32::MIN_POSITIVE);
                horizon = min(horizon, time + max(point.separation() + depth, 0.0) / closing);
            }
        }
        found.retain(|contact| contact.impact_time.map_or(contact.timed.time <= horizon, |time| time > horizon));
    }

    /// Drops the speculative contacts that a straight path would reach only by going through the surface. Once a face that
    /// the shape skims has deflected it, later ones say nothing of its path, and this returns true. Otherwise only those
    /// that the surface hides are dropped, such as the far side of a hump, from below.
    #[inline(never)]
    pub(super) fn drop_beyond_deflection(
        &self,
        placed: &Placed,
        travel: Vec3A,
        motion: Displacement,
        found: &mut Vec<TriangleContact>,
    ) -> bool {
        let depth = SAFE_DEPTH * self.b.inner_radius();
        let (mut stopped, mut is_deflected) = (1.0, false);
        for TriangleContact { timed: TimedPatch { patch, time }, .. } in
            found.iter().filter(|it| it.timed.patch.on_face)
        {
            let closing = -patch.normal.dot(travel);
            let horizon = time + max(patch.deepest() + depth, 0.0) / closing;
            if closing > 0.0 && horizon < stopped {
                (stopped, is_deflected) = (horizon, closing < SKIMMING * travel.length());
            }
        }
        let up = found.iter().map(|it| it.timed.patch.normal).next().unwrap_or_default();
        let has_both_sides = found.iter().any(|it| it.timed.patch.normal.dot(up) < 0.0);
        if stopped == 1.0 && !has_both_sides {
            return false;
        }
        let margin = placed.pair.tolerance.margin;
        found.retain(|TriangleContact { timed: TimedPatch { patch, time }, impact_time, triangle, .. }| {
            let wait = |point: &PatchPoint| {
                let closing = -patch.normal.dot(motion.at(point.position()));
                max(point.separation() - margin, 0.0) / max(closing, f32::MIN_POSITIVE)
            };
            let wait = patch.points.iter().map(wait).fold(f32::INFINITY, min);
            let is_late = impact_time.filter(|_| wait > 0.0).unwrap_or(time + wait) > stopped;
            if is_late && is_deflected {
                return false;
            }
            !(is_late || has_both_sides) || self.is_in_view(placed, patch, triangle, travel * min(time + wait, 1.0))
        });
        is_deflected
    }

    /// Whether the shape's side of a patch can see the part of its triangle that it is nearest to after moving by `offset`.
    /// A triangle that is within reach already counts as seen, though other parts of the mesh may overlap it.
    #[inline(never)]
    fn is_in_view(&self, placed: &Placed, patch: &Patch, triangle: &Triangle, offset: Vec3A) -> bool {
        let (origin, margin, radius) =
            (placed.pair.frame.translation, placed.pair.tolerance.margin, self.b.inner_radius());
        if placed.bounds_of(triangle).overlaps(self.b.bounds(Isometry::IDENTITY).grown(margin)) {
            return true;
        }
        let point = origin + patch.middle().position();
        let eye = point + (placed.center_b() - point).clamp_length_max(2.0 * radius);
        let nearest = triangle::nearest(triangle, point + offset);
        // The crest of a hump is in view though the face beyond it is not, so a face is looked at away from its edges.
        let inward = (triangle.centroid() - nearest).clamp_length_max(radius);
        let (direction, distance) =
            (if patch.on_face { nearest + inward } else { nearest } - eye).normalize_and_length();
        let hit = self.a.cast_ray(eye, direction, if patch.on_face { distance } else { distance - margin });
        hit.is_none_or(|hit| patch.on_face && hit.normal.distance_squared(patch.normal) < SAME_FACE * SAME_FACE)
    }

    /// A shape that has sunk through a surface touches it from both sides. This keeps the side that is visible from the
    /// shape's centre.
    #[cold]
    pub(super) fn keep_one_side(&self, placed: &Placed, found: &mut Vec<TriangleContact>) {
        let (center, depth) = (placed.center_b(), SAFE_DEPTH * self.b.inner_radius());
        let is_visible = |point: Vec3A| {
            let (direction, distance) = (point + placed.pair.frame.translation - center).normalize_and_length();
            self.a.cast_ray(center, direction, distance).is_none_or(|hit| hit.distance == 0.0)
        };
        found.retain(|TriangleContact { timed: TimedPatch { patch, .. }, role, .. }| {
            *role != TriangleRole::Grazed
                || !is_visible(patch.middle().position().lerp(center - placed.pair.frame.translation, VISIBILITY_NUDGE))
        });
        let is_seen = |TriangleContact { timed: TimedPatch { patch, time }, .. }: &TriangleContact| {
            let middle = patch.middle();
            *time > 0.0
                || is_visible(
                    middle.position() + patch.normal * max(VISIBILITY_LIFT * depth - middle.separation(), 0.0),
                )
        };
        // If the shape crosses the surface beside a boundary edge, its only way out may be a hidden one, which must
        // then stay.
        let slop = placed.pair.tolerance.slop();
        if (found.iter().any(|contact| contact.timed.patch.gap < -depth) || has_opposed_overlap(found, slop))
            && found.iter().any(|contact| contact.timed.patch.gap <= slop && is_seen(contact))
        {
            found.retain(is_seen);
        }
    }
}

/// Whether the deepest contact overlaps by more than `slop`, and another opposes it. A thin tip that overhangs a ridge is so
/// near the plane of the far flank that it gets a contact with that face from below.
#[inline(never)]
pub(super) fn has_opposed_overlap(found: &[TriangleContact], slop: f32) -> bool {
    let patches = found.iter().map(|contact| &contact.timed.patch);
    let deepest = patches.clone().reduce(|a, b| if b.gap < a.gap { b } else { a }).filter(|patch| patch.gap < -slop);
    deepest.is_some_and(|deepest| patches.clone().any(|patch| patch.normal.dot(deepest.normal) < -BLOCKING))
}
