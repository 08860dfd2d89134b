//! Manifold points on the faces of a hull that adjoin the touching face.
//!
//! A scanned or sculpted hull has many small faces where a box has one. Clipping the touching face alone would leave
//! the corners of the others free to sink. So every face is clipped that has a corner which could land while the
//! manifold lasts.

use arrayvec::ArrayVec;

use super::convex::{CLIP_ALIGNMENT, Candidates};
use super::feature::Feature;
use super::pair::{Piece, Placed, ShapePair};
use crate::math::{Vec3A, min};
use crate::shape::{Hull, MAX_HULL_VERTICES, Shape};

/// The most that a pair is taken to turn while a manifold lasts, in radians: the margin is a fifth of a small shape.
const MAX_TILT: f32 = 0.2;

/// Points nearer to each other than this share of the margin are one corner, found from two faces.
const SAME_POINT: f32 = 0.05;

/// Some faces of one hull.
type Indices = ArrayVec<u8, { 2 * MAX_HULL_VERTICES }>;

impl Placed<'_> {
    /// Adds the points that lie on hull faces other than the touching features `a` and `b`.
    #[inline(always)]
    pub(super) fn clip_adjacent_faces(
        &self,
        a: &Feature,
        b: &Feature,
        normal: Vec3A,
        gap: f32,
        found: &mut Candidates,
    ) {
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
        let (margin, mut faces_a, mut faces_b) = (self.pair.tolerance.margin, Indices::new(), Indices::new());
        if let Some(hull) = hulls[0] {
            self.find_adjacent_faces(hull, touching[0], normal, &mut faces_a);
        }
        if let Some(hull) = hulls[1] {
            self.find_adjacent_faces(hull, touching[1], self.inverse_axes * -normal, &mut faces_b);
        }
        if faces_a.is_empty() && faces_b.is_empty() {
            return;
        }
        let (mut a, mut b, mut points) = (Feature::new(), Feature::new(), Candidates::new());
        // Index 0 stands for the touching feature. The caller clips the two touching features against each other.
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
                // Faces share their corners, and half of the capacity is reserved for the two touching features.
                let is_new = found.iter().all(|old| old.position().distance(point.position()) > SAME_POINT * margin);
                if is_new && found.len() < MAX_HULL_VERTICES {
                    found.push(point);
                }
            }
        }
    }

    /// If the second shape is a hull, adds to its `feature` the other vertices that could land.
    #[inline]
    pub(super) fn add_adjacent_vertices(&self, normal: Vec3A, feature: &mut Feature) {
        if let Some(hull) = hull_of(self.pair.b) {
            let mut vertices = self.adjacent_vertices(hull, feature, self.inverse_axes * -normal);
            while vertices != 0 {
                feature.points.push(self.axes * hull.vertices()[vertices.trailing_zeros() as usize]);
                vertices &= vertices - 1;
            }
        }
    }

    /// A bit for each vertex, off the `touching` face, that could become the farthest along `direction`. While its
    /// manifold is recycled, a pair turns by at most the margin divided by the smaller shape's radius.
    #[inline]
    fn adjacent_vertices(&self, hull: &Hull, touching: &Feature, direction: Vec3A) -> u128 {
        let ShapePair { a, b, tolerance, .. } = self.pair;
        let radius = if let Piece::Solid(a) = a { min(a.outer_radius(), b.outer_radius()) } else { b.outer_radius() };
        let tilt = min(tolerance.margin / radius, MAX_TILT);
        hull.vertices_within_tilt(direction, touching.support, tilt) & !hull.face_mask(touching.face)
    }

    /// Lists the faces that have any of the adjacent vertices, and are level enough to be clipped.
    fn find_adjacent_faces(&self, hull: &Hull, touching: &Feature, direction: Vec3A, faces: &mut Indices) {
        let adjacent = self.adjacent_vertices(hull, touching, direction);
        if adjacent != 0 {
            let low = adjacent | hull.face_mask(touching.face);
            hull.for_each_face_toward(direction, CLIP_ALIGNMENT, |face| {
                // A face that only rises away from one of them adds nothing.
                let corners = hull.face_mask(face);
                if corners & adjacent != 0 && (corners & low).count_ones() > 1 {
                    faces.push(face as u8);
                }
            });
        }
    }
}

#[inline(always)]
fn hull_of(shape: &Shape) -> Option<&Hull> {
    if let Shape::Hull(hull) = shape { Some(hull) } else { None }
}
