//! Removing ghost contacts: those with edges and faces that lie buried in a flush surface.
//!
//! Every contact puts a plane between a shape and the scenery, and the solver keeps the shape in front of it. So
//! the shape cannot reach anything that lies on or behind that plane. This needs no connectivity, and so works alike
//! within a mesh, between meshes, and between separate boxes.

use super::convex::Reference;
use super::feature::Feature;
use super::pair::{Pair, Piece, Placed};
use super::patch::Patch;
use super::triangle;
use crate::math::{Vec3A, min};
use crate::shape::Shape;

/// Unit normals that are nearer than this are the same. At 10 m/s, the difference is a bump of 2 mm/s.
const SAME_NORMAL: f32 = 2e-4;

/// A face within this cosine of a cover continues the same surface.
const SAME_SURFACE: f32 = 0.98;

/// The plane of a contact, in the frame of the scenery that is being tested against it.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    /// Toward the moving shape.
    pub normal: Vec3A,
    /// The plane is where `normal · point` equals this.
    pub offset: f32,
    /// The contact's gap.
    pub gap: f32,
}

impl Cover {
    /// The plane of a patch that has points.
    pub(super) fn of(patch: &Patch, pair: &Pair) -> Self {
        let point = patch.points[0];
        let offset = patch.normal.dot(point.position() + pair.frame.translation) - point.separation();
        Self { normal: patch.normal, offset, gap: patch.gap }
    }

    /// Whether a contact with this normal pushes the same way.
    pub fn agrees_with(&self, normal: Vec3A) -> bool {
        self.normal.distance_squared(normal) < SAME_NORMAL * SAME_NORMAL
    }

    fn hides(&self, point: Vec3A, pair: &Pair) -> bool {
        self.normal.dot(point) - self.offset <= pair.tolerance.flush()
    }

    /// If the patch is a ghost, replaces it with the contact, if any, on the face that continues this surface.
    pub(super) fn exorcise(&self, patch: &mut Patch, pair: &Pair) {
        let is_buried = |point: &super::PatchPoint| {
            self.hides(point.position() + pair.frame.translation - patch.normal * point.separation(), pair)
        };
        let continues = |normal: Vec3A| normal.dot(self.normal) > SAME_SURFACE;
        if self.agrees_with(patch.normal)
            || patch.on_face && continues(patch.normal)
            || !patch.points.iter().all(is_buried)
        {
            return;
        }
        let is_sunken = !matches!(pair.a, Piece::Solid(Shape::Plane))
            && self.hides(pair.a.support(self.normal) + self.normal * pair.a.rounding(), pair);
        if patch.on_face && !is_sunken {
            return;
        }
        let placed = Placed::new(pair);
        let normal = self.face_normal(&placed);
        if is_sunken && !continues(normal) {
            *patch = Patch::apart(self.normal, self.gap);
        } else if normal != Vec3A::ZERO {
            let replacement = face_contact(&placed, normal);
            // A deeper one means that the shape really does come at the piece from the side.
            if replacement.deepest() >= min(min(patch.gap, self.gap), 0.0) - pair.tolerance.flush() {
                *patch = replacement;
            }
        }
    }

    /// The normal of the piece's face that could continue this surface, or zero if it is curved there.
    fn face_normal(&self, placed: &Placed) -> Vec3A {
        let Pair { a, b, frame, .. } = placed.pair;
        if let Piece::Triangle { triangle, .. } = a {
            return triangle::facing(triangle, frame.transform_point(b.center()));
        }
        let mut feature = Feature::new();
        placed.feature_a(self.normal, &mut feature);
        feature.normal
    }
}

fn face_contact(placed: &Placed, normal: Vec3A) -> Patch {
    // A sphere's own routine has already found that it lies over no face.
    if matches!((placed.pair.a, placed.pair.b), (Piece::Triangle { .. }, Shape::Sphere { .. })) {
        return Patch::apart(normal, placed.pair.reach);
    }
    let patch = placed.patch_on_face(Reference::A, normal, 0.0);
    Patch { gap: min(patch.deepest(), placed.pair.reach), ..patch }
}
