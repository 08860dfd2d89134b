//! Removing ghost contacts: those with edges and faces that lie buried in a continuous surface.
//!
//! Every contact puts a plane between a shape and the scenery, and the solver keeps the shape in front of it. So the
//! shape cannot run into anything that lies on or behind that plane. This needs no connectivity, and so works alike
//! between separate boxes, between meshes, and where the parts of one mesh overlap or are not welded.

use super::convex::Reference;
use super::encounter::Touch;
use super::feature::Feature;
use super::pair::{Pair, Piece, Placed};
use super::patch::{Patch, PatchPoint};
use super::triangle;
use crate::body::Displacement;
use crate::math::{Vec3A, max, min};
use crate::shape::Shape;

/// Unit normals that are nearer than this are the same. At 10 m/s, the difference is a bump of 2 mm/s.
const SAME_NORMAL: f32 = 2e-4;

/// A face within this cosine (11°) of an occluding plane continues the same surface.
const SAME_SURFACE: f32 = 0.98;

/// A contact that is turned from an occluding plane by more than this cosine (60°) only blocks motion along it.
const BLOCKING: f32 = 0.5;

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
}

impl OccludingPlane {
    /// The plane of a patch that has points, found with the second shape's origin at `origin`.
    pub(super) fn of(patch: &Patch, origin: Vec3A) -> Self {
        let point = patch.points[0];
        let offset = patch.normal.dot(point.position() + origin) - point.separation();
        Self { normal: patch.normal, offset, gap: patch.gap, on_face: patch.on_face }
    }

    /// Whether a contact with this normal pushes the same way.
    pub fn agrees_with(&self, normal: Vec3A) -> bool {
        self.normal.distance_squared(normal) < SAME_NORMAL * SAME_NORMAL
    }

    fn hides(&self, point: Vec3A, pair: &Pair) -> bool {
        self.normal.dot(point) - self.offset <= pair.tolerance.flush()
    }

    /// Whether a patch that was found at `origin` lies on scenery that is on or behind the plane, as far as `height`
    /// above its deepest point.
    pub(super) fn hides_patch(&self, patch: &Patch, origin: Vec3A, height: f32, pair: &Pair) -> bool {
        let level = patch.deepest() + height;
        let mut deepest = patch.points.iter().filter(|point| point.separation() <= level);
        deepest.all(|point| self.hides(point.position() + origin - patch.normal * point.separation(), pair))
    }

    /// Whether all of a pair's first piece lies on or behind the plane.
    fn hides_piece(&self, pair: &Pair) -> bool {
        !matches!(pair.a, Piece::Solid(Shape::Plane))
            && self.hides(pair.a.support(self.normal) + self.normal * pair.a.rounding(), pair)
    }

    /// Whether a patch, however deep, is on a wall that lies under the face that the shape rests on. The top edge of
    /// such a wall only grazes the shape.
    pub(super) fn buries_wall(&self, patch: &Patch, pair: &Pair) -> bool {
        let is_resting = self.on_face && self.gap.abs() <= pair.tolerance.flush();
        is_resting && patch.normal.dot(self.normal).abs() < BLOCKING && self.hides_piece(pair)
    }

    /// If a touch is a ghost, replaces it with the contact, if any, on the surface that it is buried in. It was found
    /// with the second shape's origin at `origin`, and `start` is its pair at the start of the step.
    #[inline]
    pub(super) fn remove_ghost(&self, touch: &mut Touch, origin: Vec3A, start: &Pair, motion: Displacement) {
        let Touch { patch, time } = touch;
        let is_later = *time > 0.0;
        let alignment = patch.normal.dot(self.normal);
        let is_suspect = !patch.points.is_empty()
            && (is_later || self.gap <= patch.gap + start.tolerance.flush())
            && !self.agrees_with(patch.normal)
            && !(patch.on_face && alignment > SAME_SURFACE)
            // Two bumps under one body are both real, though each is nearly in the other's plane.
            && (is_later || self.on_face || alignment < BLOCKING || matches!(start.a, Piece::Solid(_)));
        if is_suspect && self.hides_patch(patch, origin, start.tolerance.flush(), start) {
            self.replace(touch, start, motion);
        }
    }

    fn replace(&self, touch: &mut Touch, start: &Pair, motion: Displacement) {
        let is_sunken = self.hides_piece(start);
        let placed = Placed::new(start);
        let normal = self.continuing_face(&placed);
        let continues = normal.dot(self.normal) > SAME_SURFACE;
        if is_sunken && !continues {
            return self.turn_onto_plane(touch, start);
        }
        // A shape that is behind that face's plane really does come at the piece from the side, as at a wall.
        let least_gap = min(min(touch.patch.gap, self.gap), 0.0) - start.tolerance.flush();
        let is_other_face =
            normal != Vec3A::ZERO && !(touch.patch.on_face && normal.dot(touch.patch.normal) > SAME_SURFACE);
        if is_other_face && (is_sunken || placed.gap_along(normal) >= least_gap) {
            let below = face_below(&placed, normal);
            if below.deepest() >= least_gap {
                let is_touching = below.gap <= start.tolerance.slop();
                let ahead = placed.patch_ahead(normal, motion, least_gap).filter(|_| !is_touching);
                *touch = Touch { patch: ahead.unwrap_or(below), time: 0.0 };
            }
        }
    }

    /// The normal of the piece's face that could continue this surface, or zero if it is curved there.
    fn continuing_face(&self, placed: &Placed) -> Vec3A {
        if let Piece::Triangle { triangle, .. } = placed.pair.a {
            return triangle::facing(triangle, placed.center_b());
        }
        let mut feature = Feature::new();
        placed.feature_a(self.normal, &mut feature);
        feature.normal
    }

    /// Lets a piece that has no face in the surface still bear the shape, but no longer block it.
    fn turn_onto_plane(&self, Touch { patch, time }: &mut Touch, start: &Pair) {
        let alignment = patch.normal.dot(self.normal);
        if *time > 0.0 || patch.on_face || patch.gap > start.tolerance.margin || alignment < BLOCKING {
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

/// The contact on the part of a face that the shape is over now.
fn face_below(placed: &Placed, normal: Vec3A) -> Patch {
    // A sphere's own routine has already found that it lies over no face.
    if matches!((placed.pair.a, placed.pair.b), (Piece::Triangle { .. }, Shape::Sphere { .. })) {
        return Patch::apart(normal, placed.pair.reach);
    }
    let patch = placed.patch_on_face(Reference::A, normal, 0.0);
    Patch { gap: min(patch.deepest(), placed.pair.reach), ..patch }
}
