//! Contact points on the faces of a hull that adjoin the one that touches.
//!
//! A scanned or sculpted hull has many small faces where a box has one. Clipping the touching face alone would leave
//! the corners of the others free to sink, so every face that comes within the margin is clipped.

use arrayvec::ArrayVec;

use super::convex::{CLIP_ALIGNMENT, Candidates};
use super::feature::Feature;
use super::pair::{Piece, Placed};
use crate::math::Vec3A;
use crate::shape::{Hull, MAX_HULL_VERTICES, Shape};

/// A face within this cosine (11°) of the normal can turn to meet it while one manifold is recycled.
const NEARLY_LEVEL: f32 = 0.98;

/// Some faces of one hull.
type Faces = ArrayVec<u8, { 2 * MAX_HULL_VERTICES }>;

impl Placed<'_> {
    /// Adds the points that lie on hull faces other than the touching features `a` and `b`.
    #[inline(always)]
    pub(super) fn clip_adjacent_faces(&self, a: &Feature, b: &Feature, normal: Vec3A, gap: f32, found: &mut Candidates) {
        let hulls = [if let Piece::Solid(shape) = self.pair.a { hull_of(shape) } else { None }, hull_of(self.pair.b)];
        if hulls[0].is_some() || hulls[1].is_some() {
            self.clip_faces_of(hulls, [a, b], normal, gap, found);
        }
    }

    fn clip_faces_of(
        &self,
        hulls: [Option<&Hull>; 2],
        touching: [&Feature; 2],
        normal: Vec3A,
        gap: f32,
        found: &mut Candidates,
    ) {
        let margin = self.pair.tolerance.margin;
        let (mut faces_a, mut faces_b) = (Faces::new(), Faces::new());
        if let Some(hull) = hulls[0] {
            find_adjacent_faces(hull, touching[0].face, normal, margin, &mut faces_a);
        }
        if let Some(hull) = hulls[1] {
            find_adjacent_faces(hull, touching[1].face, self.inverse_axes * -normal, margin, &mut faces_b);
        }
        let (mut a, mut b, mut points) = (Feature::new(), Feature::new(), Candidates::new());
        // Index 0 stands for the touching feature, and the caller clips the pair of those.
        for (index_a, index_b) in (0..=faces_a.len()).flat_map(|a| (0..=faces_b.len()).map(move |b| (a, b))).skip(1) {
            match hulls[0].zip(index_a.checked_sub(1)) {
                Some((hull, index)) => {
                    a.hull_face(hull, faces_a[index].into());
                    a.points.iter_mut().for_each(|point| *point -= self.pair.frame.translation);
                }
                None => a.copy_from(touching[0]),
            }
            match hulls[1].zip(index_b.checked_sub(1)) {
                Some((hull, index)) => {
                    b.hull_face(hull, faces_b[index].into());
                    b.rotate(&self.axes);
                }
                None => b.copy_from(touching[1]),
            }
            self.clip_features(&mut a, &mut b, normal, &mut points);
            for point in points.drain(..).filter(|point| point.separation() <= gap + margin) {
                // Faces share their corners, and the touching pair needs half of the room.
                let is_new = found.iter().all(|old| old.position().distance(point.position()) > 0.05 * margin);
                if is_new && found.len() < MAX_HULL_VERTICES {
                    found.push(point);
                }
            }
        }
    }

    /// If the second shape is a hull, adds to its `feature` the other vertices within the margin of the lowest.
    #[inline]
    pub(super) fn add_vertices_within_margin(&self, normal: Vec3A, feature: &mut Feature) {
        let Some(hull) = hull_of(self.pair.b) else { return };
        let direction = self.inverse_axes * -normal;
        let near = hull.vertices_near_support(direction, hull.support(direction), self.pair.tolerance.margin);
        let mut others = near & !vertices_of(hull, feature.face);
        while others != 0 {
            feature.points.push(self.axes * hull.vertices()[others.trailing_zeros() as usize]);
            others &= others - 1;
        }
    }
}

#[inline(always)]
fn hull_of(shape: &Shape) -> Option<&Hull> {
    if let Shape::Hull(hull) = shape { Some(hull) } else { None }
}

/// A bit for each vertex of a face.
#[inline]
fn vertices_of(hull: &Hull, face: usize) -> u128 {
    hull.face_vertices(face).iter().fold(0, |bits, &vertex| bits | 1 << vertex)
}

/// Lists the faces besides `touching` that come within `margin` of the hull's farthest point along `direction`, and
/// either lie nearly level or have a vertex there that `touching` lacks.
fn find_adjacent_faces(hull: &Hull, touching: usize, direction: Vec3A, margin: f32, faces: &mut Faces) {
    let near = hull.vertices_near_support(direction, hull.support(direction), margin);
    let others = near & !vertices_of(hull, touching);
    hull.for_each_face_toward(direction, if others == 0 { NEARLY_LEVEL } else { CLIP_ALIGNMENT }, |face| {
        let wanted = if hull.face_normal(face).dot(direction) > NEARLY_LEVEL { near } else { others };
        if face != touching && vertices_of(hull, face) & wanted != 0 {
            faces.push(face as u8);
        }
    });
}
