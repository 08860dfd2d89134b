//! Speculative contacts along a curved track.
//!
//! A sweep follows a straight path, and so finds only the first few facets of a track that curves up in front of a shape.
//! Those deflect the shape, which would then meet the next facet too late, at a wider angle, and lose speed. So its
//! leading point is slid along the surface by ray casts, and each face that it comes to in the step gets a contact. The
//! slide ends where the surface falls away, as at a crest or a gap, or at a face too steep to skim.

use super::pair::Placed;
use super::patch::{Patch, PatchPoint};
use super::swept_pair::{SweptPair, TimedPatch};
use crate::math::{Vec3A, max};

/// A shape skims a face if it closes on it by less than this share of its travel (30°).
pub const SKIMMING: f32 = 0.5;

/// The most faces that a slide is followed over in a step.
const MAX_FACES: usize = 64;

/// The sliding point is kept this share of the slop above its face, so that its ray does not hit that face.
const LIFT: f32 = 0.25;

/// Unit normals that are nearer than this (0.6°) are taken for those of one face.
pub const SAME_FACE: f32 = 0.01;

/// A shape that has slid for a part of a step, without turning.
struct Slide {
    /// The share of the step that has gone.
    time: f32,
    /// How far the shape has moved.
    offset: Vec3A,
    /// How far it would move in a whole step, at its present velocity.
    travel: Vec3A,
}

impl Slide {
    /// When the shape skims onto a plane that was `gap` away as the step began, if it does so in this step.
    fn time_of_landing(&self, normal: Vec3A, gap: f32) -> Option<f32> {
        let closing = -normal.dot(self.travel);
        let time = self.time + max(gap + normal.dot(self.offset), 0.0) / closing;
        (closing > 0.0 && closing < SKIMMING * self.travel.length() && time < 1.0).then_some(time)
    }

    fn land(&mut self, normal: Vec3A, time: f32) {
        self.offset += self.travel * (time - self.time);
        (self.time, self.travel) = (time, self.travel.reject_from_normalized(normal));
    }
}

impl SweptPair<'_> {
    /// Adds the faces that a shape comes to once it is deflected, if its `travel` lands it on `least_count` of its
    /// `patches`.
    #[inline(never)]
    pub(super) fn add_faces_along_slide(
        &self,
        placed: &Placed,
        travel: Vec3A,
        least_count: usize,
        patches: &mut Vec<TimedPatch>,
    ) {
        let mut slide = Slide { time: 0.0, offset: Vec3A::ZERO, travel };
        let landings = patches.iter().filter(|timed| timed.patch.on_face).filter_map(|TimedPatch { patch, time }| {
            let gap = patch.deepest() - patch.normal.dot(travel) * time;
            slide.time_of_landing(patch.normal, gap).map(|time| (time, patch))
        });
        let first = landings.clone().min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((time, first)) = first.filter(|_| landings.count() >= least_count) else { return };
        let (origin, tolerance) = (placed.pair.frame.translation, placed.pair.tolerance);
        let mut normal = first.normal;
        // A point on the shape's very edge might run along under another face that the shape rests on.
        let lead = origin + leading_point(first, travel, tolerance.flush());
        let inward = (placed.center_b() - lead).reject_from_normalized(normal).clamp_length_max(tolerance.margin);
        let mut point = lead + inward + travel * time;
        slide.land(normal, time);
        // The shape may have sunk in a little, and a ray from under the surface would meet its far side.
        let (direction, distance) = (point - placed.center_b()).normalize_and_length();
        if let Some(hit) = self.a.cast_ray(placed.center_b(), direction, distance) {
            (point, normal) = (placed.center_b() + direction * hit.distance, hit.normal);
        }
        // The slide leaves out the turning, which may be what keeps the shape clear of a face.
        let leeway = tolerance.flush() + self.sweep.relative_travel().1;
        for _ in 0..MAX_FACES {
            let (direction, speed) = slide.travel.reject_from_normalized(normal).normalize_and_length();
            // The point is on the outside of the curve, and so goes farther than the shape's centre.
            let distance = speed * (1.0 - slide.time) + self.b.outer_radius();
            point += normal * (LIFT * tolerance.slop());
            let Some(hit) = self.a.cast_ray(point, direction, distance) else { return };
            (point, normal) = (point + direction * hit.distance, hit.normal);
            let patch = placed.patch_on_plane(normal, normal.dot(origin - point));
            // The plane of a face beyond a gap may cut through the shape's path, though the face does not.
            let is_in_front = patch.gap > 0.0 && patch.gap + normal.dot(slide.offset) > -leeway;
            let landing = slide.time_of_landing(normal, patch.gap);
            let is_known = |timed: &TimedPatch| {
                timed.time == 0.0 && timed.patch.normal.distance_squared(normal) < SAME_FACE * SAME_FACE
            };
            match patches.iter_mut().find(|timed| is_known(timed)) {
                // A straight path leaves out the corners that it would carry past the face, which the slide does not.
                Some(known) if is_in_front && known.patch.gap > tolerance.slop() => known.patch = patch,
                None if is_in_front => patches.push(TimedPatch { patch, time: 0.0 }),
                _ => {}
            }
            let Some(time) = landing else { return };
            slide.land(normal, time);
        }
    }
}

/// Of a patch's points that are within `level` of its lowest, the one that is farthest along `travel`. It is moved up
/// on to the face if it has sunk in.
fn leading_point(patch: &Patch, travel: Vec3A, level: f32) -> Vec3A {
    let highest = patch.deepest() + level;
    let lead = |point: &&PatchPoint| travel.dot(point.position());
    let low = patch.points.iter().filter(|point| point.separation() <= highest);
    let point = low.max_by(|a, b| lead(a).total_cmp(&lead(b))).unwrap_or(&patch.points[0]);
    point.position() - patch.normal * (point.separation() - max(patch.deepest(), 0.0))
}
