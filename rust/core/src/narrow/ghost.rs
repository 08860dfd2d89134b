//! Removes ghost contacts (internal edge collisions): those with edges and faces that lie buried in a continuous
//! surface.
//!
//! Every contact puts a plane between a shape and the scenery, and the solver keeps the shape in front of it. So the
//! shape cannot run into anything that lies on or behind that plane. This needs no connectivity, and so works alike
//! between separate boxes, between meshes, and where the parts of one mesh overlap or are not welded.

use super::convex::Reference;
use super::feature::Feature;
use super::pair::{Piece, Placed, ShapePair};
use super::patch::{Patch, PatchPoint};
use super::separation::for_each_face_normal;
use super::swept_pair::TimedPatch;
use super::triangle;
use crate::body::Displacement;
use crate::math::{Vec3A, max, min};
use crate::shape::Shape;

/// Unit normals that are nearer than this are the same. At 10 m/s, the difference is a bump of 2 mm/s.
pub(super) const SAME_NORMAL: f32 = 2e-4;

/// A face within this cosine (11°) of an occluding plane continues the same surface.
const SAME_SURFACE: f32 = 0.98;

/// A contact that is turned from an occluding plane by more than this cosine (60°) only blocks motion along it.
pub(super) const BLOCKING: f32 = 0.5;

/// The plane of a contact, in the frame of the scenery that is being tested against it.
#[derive(Clone, Copy, Debug)]
pub struct OccludingPlane {
    /// Toward the moving shape.
    pub normal: Vec3A,
    /// The plane is where `normal · point` equals this.
    pub offset: f32,
    /// The contact's gap at the start of the step.
    pub gap: f32,
    /// Whether it is the plane of a face of the scenery.
    pub on_face: bool,
    /// How far through the plane the step would carry the contact's points, if it did not stop them.
    pub overshoot: f32,
}

impl OccludingPlane {
    /// The plane of a patch that has points, found with the second shape's origin at `origin`.
    pub(super) fn of(TimedPatch { patch, time }: &TimedPatch, origin: Vec3A, motion: Displacement) -> Self {
        let point = patch.points[0];
        let offset = patch.normal.dot(point.position() + origin) - point.separation();
        let ends = patch
            .points
            .iter()
            .map(|point| point.separation() + patch.normal.dot(motion.at(point.position())) * (1.0 - time));
        Self { normal: patch.normal, offset, gap: patch.gap, on_face: patch.on_face, overshoot: -ends.fold(0.0, min) }
    }

    /// The plane of a face through `point`, which the shape may sink `depth` into, but cannot get through.
    pub(super) fn of_face(normal: Vec3A, point: Vec3A, depth: f32) -> Self {
        Self { normal, offset: normal.dot(point), gap: -depth, on_face: true, overshoot: f32::INFINITY }
    }

    /// Whether contacts with these normals push the same way.
    pub fn normals_agree(a: Vec3A, b: Vec3A) -> bool {
        a.distance_squared(b) < SAME_NORMAL * SAME_NORMAL
    }

    fn hides(&self, point: Vec3A, pair: &ShapePair) -> bool {
        self.normal.dot(point) - self.offset <= pair.tolerance.flush()
    }

    /// Whether a patch that was found at `origin` lies on scenery that is on or behind the plane, as far as `height`
    /// above its deepest point.
    pub(super) fn hides_patch(&self, patch: &Patch, origin: Vec3A, height: f32, pair: &ShapePair) -> bool {
        let level = patch.deepest() + height;
        let mut deepest = patch.points.iter().filter(|point| point.separation() <= level);
        deepest.all(|point| self.hides(foot_of(point, patch, origin, pair), pair))
    }

    /// Whether the shape would land on a patch even if this plane's contact stopped it, as happens when the shape tips
    /// over that contact. The plane then supports only the part of the shape that is on it.
    fn leaves_exposed(
        &self,
        TimedPatch { patch, time }: &TimedPatch,
        origin: Vec3A,
        pair: &ShapePair,
        motion: Displacement,
    ) -> bool {
        patch.points.iter().any(|point| {
            let end = origin + point.position() + motion.at(point.position()) * (1.0 - time);
            self.normal.dot(end - foot_of(point, patch, origin, pair)) < -self.overshoot - pair.tolerance.slop()
        })
    }

    /// Whether all of a pair's first piece lies on or behind the plane.
    pub(super) fn hides_piece(&self, pair: &ShapePair) -> bool {
        !matches!(pair.a, Piece::Solid(Shape::Plane))
            && self.hides(pair.a.support(self.normal) + self.normal * pair.a.rounding(), pair)
    }

    /// Whether an `other` contact, however deep, is on a wall that lies under the face that the shape rests on. The top edge
    /// of such a wall only grazes the shape. At a corner each face lies behind the other, and the wall is the one that is in
    /// the way.
    pub(super) fn buries_wall(&self, other: &Self, pair: &ShapePair) -> bool {
        let (flush, margin) = (pair.tolerance.flush(), pair.tolerance.margin);
        let is_resting = self.on_face && (min(max(other.gap, -margin), -flush)..=flush).contains(&self.gap);
        let is_in_way = other.on_face && self.overshoot > other.overshoot + margin;
        is_resting && !is_in_way && other.normal.dot(self.normal).abs() < BLOCKING && self.hides_piece(pair)
    }

    /// Removes a ghost that is nearer than this plane's face, but whose whole piece lies behind that.
    pub(super) fn remove_nearer_ghost(
        &self,
        timed: &mut TimedPatch,
        origin: Vec3A,
        start: &ShapePair,
        motion: Displacement,
    ) {
        if self.on_face && timed.patch.gap > 0.0 && self.gap > timed.patch.gap && self.hides_piece(start) {
            Self { gap: timed.patch.gap, ..*self }.remove_ghost(timed, origin, start, motion);
        }
    }

    /// If a patch is a ghost, replaces it with the contact, if any, on the surface that it is buried in. The patch was
    /// found with the second shape's origin at `origin`, and `start` is its pair at the start of the step.
    #[inline]
    pub(super) fn remove_ghost(&self, timed: &mut TimedPatch, origin: Vec3A, start: &ShapePair, motion: Displacement) {
        let TimedPatch { patch, time } = timed;
        let is_later = *time > 0.0;
        let alignment = patch.normal.dot(self.normal);
        let is_suspect = !patch.points.is_empty()
            && (is_later || self.gap <= patch.gap + start.tolerance.flush())
            && !Self::normals_agree(self.normal, patch.normal)
            && !(patch.on_face && alignment > SAME_SURFACE)
            // Two bumps under one body are both real, though each is nearly in the other's plane.
            && (is_later || self.on_face || alignment < BLOCKING || matches!(start.a, Piece::Solid(_)));
        let flush = start.tolerance.flush();
        if is_suspect && self.hides_patch(patch, origin, flush, start) {
            let below = Self { offset: self.offset - 2.0 * flush, ..*self };
            if !(below.hides_patch(patch, origin, flush, start) && self.leaves_exposed(timed, origin, start, motion)) {
                self.replace(timed, origin, start, motion);
            }
        }
    }

    fn replace(&self, timed: &mut TimedPatch, origin: Vec3A, start: &ShapePair, motion: Displacement) {
        let is_sunken = self.hides_piece(start);
        let placed = Placed::new(start);
        let normal = self.continuing_face(&placed);
        let continues = normal.dot(self.normal) > SAME_SURFACE;
        let is_second_bump = !self.on_face && timed.time == 0.0 && timed.patch.normal.dot(self.normal) > SAME_SURFACE;
        if is_sunken && (!continues || is_second_bump) {
            return self.turn_onto_plane(timed, origin, start, motion);
        }
        // A shape that is behind that face's plane really does hit the piece from the side, as it would a wall.
        let least_gap = min(min(timed.patch.gap, self.gap), 0.0) - start.tolerance.flush();
        let is_other_face =
            normal != Vec3A::ZERO && !(timed.patch.on_face && normal.dot(timed.patch.normal) > SAME_SURFACE);
        if is_other_face && (is_sunken || placed.gap_along(normal) >= least_gap) {
            let below = face_below(&placed, normal);
            if below.deepest() >= least_gap {
                let is_touching = below.gap <= start.tolerance.slop();
                let ahead = placed.patch_ahead(normal, motion, least_gap).filter(|_| !is_touching);
                // A face that the step ends just short of must still occlude the edge of the next.
                let is_short = timed.time > 0.0 && continues && !is_sunken && below.points.is_empty();
                let patch = ahead.or_else(|| is_short.then(|| face_plane(&placed, normal))).unwrap_or(below);
                if patch.points.is_empty() {
                    return self.turn_onto_plane(timed, origin, start, motion);
                }
                *timed = TimedPatch { patch, time: 0.0 };
            }
        }
    }

    /// The normal of the piece's face that could continue this surface. It is zero if the piece is curved there, or if that
    /// face is all above the plane, as the top of a kerb is.
    fn continuing_face(&self, placed: &Placed) -> Vec3A {
        if let Piece::Triangle { triangle, .. } = placed.pair.a {
            return triangle::facing(triangle, placed.center_b());
        }
        let (mut feature, pair) = (Feature::new(), &placed.pair);
        placed.feature_a(self.normal, &mut feature);
        // A short facet between the two may have no contact.
        let level = self.offset + pair.tolerance.margin - self.normal.dot(pair.frame.translation);
        let is_joined = feature.points.iter().any(|&point| self.normal.dot(point) <= level);
        if is_joined { feature.normal } else { Vec3A::ZERO }
    }

    /// Gives a patch this plane's normal, so that a piece with no face in the surface still supports the shape, but no
    /// longer blocks it.
    fn turn_onto_plane(&self, timed: &mut TimedPatch, origin: Vec3A, start: &ShapePair, motion: Displacement) {
        let is_near = timed.time == 0.0 && timed.patch.gap <= start.tolerance.margin;
        let (may_support, patch) = (is_near || self.leaves_exposed(timed, origin, start, motion), &mut timed.patch);
        let alignment = patch.normal.dot(self.normal);
        if !may_support || patch.on_face || alignment < BLOCKING {
            return patch.points.clear();
        }
        let rounding = (patch.normal - self.normal) * start.b.rounding();
        for point in &mut patch.points {
            let gap = point.separation() * alignment + self.normal.dot(rounding);
            *point = PatchPoint::new(point.position() + rounding, max(gap, min(self.gap, point.separation())));
        }
        (patch.normal, patch.gap) = (self.normal, patch.deepest());
    }
}

/// The place on the scenery that a patch's point is nearest to, if the second shape's origin was at `origin`.
#[inline(never)]
fn foot_of(point: &PatchPoint, patch: &Patch, origin: Vec3A, pair: &ShapePair) -> Vec3A {
    let foot = origin + point.position() - patch.normal * point.separation();
    match pair.a {
        // A face that lies ahead is taken as a plane, so a point's foot on that plane may be off the triangle.
        Piece::Triangle { triangle, .. } if patch.on_face => triangle::nearest(triangle, foot),
        _ => foot,
    }
}

/// The contact on a face that the shape is flush with and slides along, if `travel` runs the shape into the piece along
/// `normal`. Such a shape has only caught the edge of that face.
pub(super) fn skimmed_face(pair: &ShapePair, normal: Vec3A, travel: Vec3A) -> Option<Patch> {
    let Piece::Solid(shape @ (Shape::Box { .. } | Shape::Hull(_))) = pair.a else { return None };
    let closing = -normal.dot(travel);
    if closing < pair.tolerance.slop() {
        return None;
    }
    let (placed, mut skimmed) = (Placed::new(pair), None);
    for_each_face_normal(shape, &mut |face| {
        if face.dot(travel).abs() < BLOCKING * closing && placed.gap_along(face) > -pair.tolerance.flush() {
            skimmed = Some(face);
        }
    });
    skimmed.map(|face| face_plane(&placed, face))
}

/// The contact with the whole plane of the first piece's face.
fn face_plane(placed: &Placed, normal: Vec3A) -> Patch {
    placed.patch_on_plane(normal, -normal.dot(placed.support_a(normal)))
}

/// The contact on the part of a face that the shape is over now.
fn face_below(placed: &Placed, normal: Vec3A) -> Patch {
    // A sphere's own routine has already found that it lies over no face.
    if matches!((placed.pair.a, placed.pair.b), (Piece::Triangle { .. }, Shape::Sphere { .. })) {
        return Patch::apart(normal, placed.pair.reach);
    }
    let patch = placed.patch_on_face(Reference::A, normal, 0.0);
    Patch { gap: min(patch.deepest(), placed.pair.reach), ..patch }
}
