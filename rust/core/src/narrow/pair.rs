//! Two convex pieces in a common frame, with the support mappings that GJK, EPA and clipping use.

use super::feature::{CapContact, Feature};
use crate::math::{Isometry, Mat3A, Vec3A};
use crate::shape::{Shape, Triangle};
use crate::tolerance::Tolerance;

/// A convex part of a shape.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// A whole convex shape, or a plane.
    Solid(&'a Shape),
    /// A triangle of a mesh or a heightfield.
    Triangle {
        /// Its corners and edges.
        triangle: &'a Triangle,
        /// How deep a heightfield is solid beneath it. Zero for a mesh or a field with holes, which have two sides.
        thickness: f32,
    },
}

impl<'a> Piece<'a> {
    /// A triangle of `shape`.
    #[inline]
    pub fn of(shape: &Shape, triangle: &'a Triangle) -> Self {
        let thickness = if let Shape::Heightfield(field) = shape
            && !field.has_holes()
        {
            field.thickness()
        } else {
            0.0
        };
        Self::Triangle { triangle, thickness }
    }

    /// The farthest point of the core along `direction`.
    #[inline]
    pub fn support(self, direction: Vec3A) -> Vec3A {
        match self {
            Self::Solid(shape) => shape.support(direction),
            Self::Triangle { triangle, .. } => {
                let [a, b, c] = triangle.vertices;
                let farther = if direction.dot(b - a) > 0.0 { b } else { a };
                if direction.dot(c - farther) > 0.0 { c } else { farther }
            }
        }
    }

    /// The radius by which the core is grown.
    #[inline]
    pub fn rounding(self) -> f32 {
        match self {
            Self::Solid(shape) => shape.rounding(),
            Self::Triangle { .. } => 0.0,
        }
    }
}

/// The input to the narrow phase at one instant.
#[derive(Clone, Copy)]
pub struct ShapePair<'a> {
    /// The first piece, in whose frame the work is done.
    pub a: Piece<'a>,
    /// The second, a convex shape.
    pub b: &'a Shape,
    /// The second's frame in the first's.
    pub frame: Isometry,
    /// Points with a wider gap than this are left out.
    pub reach: f32,
    /// The tolerances for the pair's size.
    pub tolerance: Tolerance,
    /// For a contact in which either has a cap: how the second will turn against the first in this step.
    pub turn: Option<glam::Vec3>,
}

/// A pair that is ready for support queries.
///
/// Points are measured from the second shape's origin, along the first's axes. The first is often huge and the
/// second small, and it is the second's lever arms that need the precision.
pub struct Placed<'a> {
    /// The pair.
    pub pair: ShapePair<'a>,
    /// The second shape's axes.
    pub axes: Mat3A,
    pub(super) inverse_axes: Mat3A,
    /// The sum of the radii by which the two cores are grown.
    pub rounding: f32,
}

impl<'a> Placed<'a> {
    #[inline]
    pub fn new(pair: &ShapePair<'a>) -> Self {
        let axes = Mat3A::from_quat(pair.frame.rotation);
        Self { pair: *pair, axes, inverse_axes: axes.transpose(), rounding: pair.a.rounding() + pair.b.rounding() }
    }

    /// The same shape against another triangle of the same surface.
    #[inline]
    pub fn against<'b>(&self, piece: Piece<'b>) -> Placed<'b>
    where
        'a: 'b,
    {
        Placed { pair: ShapePair { a: piece, ..self.pair }, ..*self }
    }

    /// The point of the first core that is farthest along `normal`.
    #[inline]
    pub fn support_a(&self, normal: Vec3A) -> Vec3A {
        self.pair.a.support(normal) - self.pair.frame.translation
    }

    /// The point of the second core that is farthest against `normal`.
    #[inline]
    pub fn support_b(&self, normal: Vec3A) -> Vec3A {
        self.axes * self.pair.b.support(self.inverse_axes * -normal)
    }

    /// The gap between the two surfaces along a unit `normal`.
    pub fn gap_along(&self, normal: Vec3A) -> f32 {
        normal.dot(self.support_b(normal) - self.support_a(normal)) - self.rounding
    }

    /// Finds the first piece's feature that faces along `normal`.
    pub fn feature_a(&self, normal: Vec3A, feature: &mut Feature) {
        match self.pair.a {
            Piece::Solid(shape) => feature.find(shape, normal, || {
                self.pair.turn.map(|turn| CapContact {
                    offset: self.pair.frame.translation,
                    drift: Vec3A::from(turn).cross(normal),
                })
            }),
            Piece::Triangle { triangle, .. } => {
                let ([a, b, c], front) = (triangle.vertices, super::triangle::front(triangle));
                let is_front = front.dot(normal) >= 0.0;
                feature.normal = if is_front { front } else { -front };
                feature.points.clear();
                feature.add(if is_front { [a, b, c] } else { [c, b, a] });
            }
        }
        feature.points.iter_mut().for_each(|point| *point -= self.pair.frame.translation);
    }

    /// Finds the second shape's feature that faces against `normal`.
    pub fn feature_b(&self, normal: Vec3A, feature: &mut Feature) {
        feature.find(self.pair.b, self.inverse_axes * -normal, || {
            // The origin of a surface says nothing of where it is touched.
            let is_convex = matches!(self.pair.a, Piece::Solid(shape) if shape.is_convex());
            let offset = if is_convex { self.inverse_axes * -self.pair.frame.translation } else { Vec3A::ZERO };
            self.pair.turn.map(|turn| CapContact { offset, drift: self.inverse_axes * Vec3A::from(turn).cross(normal) })
        });
        feature.rotate(&self.axes);
    }
}
