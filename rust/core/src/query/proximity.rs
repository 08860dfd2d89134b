//! Distance and overlap between any shape and a convex shape, both at rest. The work is done in the first shape's
//! frame.

use crate::math::{Aabb, DQuat, DVec3, Isometry, Pose, Quat, Vec3A, max, min};
use crate::narrow::{Piece, Placed, Separation, ShapePair};
use crate::shape::Shape;
use crate::tolerance::Tolerance;

/// A query's margin, as a share of the smaller shape's radius. Distances are found to a thousandth of it.
const MARGIN_SHARE: f32 = 0.01;

/// A point has no size to scale by, so it takes that of the other shape, up to this many metres.
const POINT_SIZE: f32 = 1.0;

/// The size is at least this share of the second shape's radius, or the margin would be lost in that shape's rounding
/// errors.
const LEAST_SHARE: f32 = 0.05;

/// The size of a pair in which both shapes are points, in metres.
const LEAST_SIZE: f32 = 1e-6;

/// The rounding error of a transformed point, as a share of its coordinates.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A gap within this many times the search's precision counts as touching.
const TOUCHING_PRECISIONS: f32 = 2.0;

/// A bound on the touching gap, in the same unit, with as much again for rounding.
const MAX_TOUCHING_PRECISIONS: f32 = 4.0;

/// A cast aims for this share of the touching gap, so that it counts as touching and yet does not overlap.
pub(super) const TARGET_GAP: f32 = 0.5;

/// A shape somewhere in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedShape<'a> {
    /// The geometry.
    pub shape: &'a Shape,
    /// Its frame.
    pub pose: Pose,
}

impl PlacedShape<'_> {
    /// The AABB around it, measured from its position.
    pub(super) fn extent(&self) -> Aabb {
        self.shape.bounds(self.pose.relative_to(self.pose.position))
    }

    /// The lowest and highest corners of the AABB around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        let Aabb { min, max } = self.extent();
        [min, max].map(|corner| self.pose.position + corner.as_dvec3())
    }
}

/// Where a second shape is nearest to a first.
#[derive(Clone, Copy, Debug)]
pub struct Proximity {
    /// Between their surfaces, in metres. It is negative where they overlap.
    pub gap: f32,
    /// On the first one's surface.
    pub point: DVec3,
    /// The unit vector from the first toward the second.
    pub normal: Vec3A,
}

/// Two shapes, of which the second is convex.
#[derive(Clone, Copy)]
pub(super) struct QueryPair<'a> {
    pub a: PlacedShape<'a>,
    pub b: &'a Shape,
    /// The first one's rotation.
    pub turn: DQuat,
    /// The second's origin, which keeps 64 bits until it is near.
    pub position: DVec3,
    pub rotation: Quat,
    pub tolerance: Tolerance,
}

impl<'a> QueryPair<'a> {
    pub fn new(a: PlacedShape<'a>, b: PlacedShape<'a>) -> Self {
        let (radius_a, radius_b) = (a.shape.outer_radius(), b.shape.outer_radius());
        let smaller = min(radius_a, radius_b);
        let size = if smaller > 0.0 { smaller } else { min(radius_a + radius_b, POINT_SIZE) };
        let turn = a.pose.rotation.as_dquat().normalize();
        Self {
            a,
            b: b.shape,
            turn,
            position: turn.conjugate() * (b.pose.position - a.pose.position),
            rotation: a.pose.rotation.conjugate() * b.pose.rotation,
            tolerance: Tolerance { margin: MARGIN_SHARE * max(size, LEAST_SHARE * radius_b + LEAST_SIZE) },
        }
    }

    /// The second shape against one piece of the first. Gaps beyond `reach` are of no interest.
    pub fn place<'p>(&self, piece: Piece<'p>, reach: f32) -> Placed<'p>
    where
        'a: 'p,
    {
        let frame = self.frame();
        Placed::new(&ShapePair { a: piece, b: self.b, frame, reach, tolerance: self.tolerance, turn: None })
    }

    fn frame(&self) -> Isometry {
        Isometry { rotation: self.rotation, translation: self.position.as_vec3a() }
    }

    /// An AABB that holds the second shape, with room for rounding.
    pub fn bounds(&self) -> Aabb {
        let frame = self.frame();
        self.b.bounds(frame).grown(self.tolerance.margin + ROUNDING * frame.translation.abs().max_element())
    }

    /// A bound on the [`touching_gap`] of the second shape against a first of any size, with room for rounding.
    pub fn max_touching_gap(&self) -> f32 {
        MAX_TOUCHING_PRECISIONS * Tolerance { margin: MARGIN_SHARE * self.b.outer_radius() }.precision()
    }

    /// Transforms a separation into the world's frame.
    pub fn proximity(&self, Separation { normal, gap, witness }: Separation) -> Proximity {
        let point = self.position + (witness - normal * (self.b.rounding() + gap)).as_dvec3();
        let normal = (self.turn * normal.as_dvec3()).as_vec3a();
        Proximity { gap, point: self.a.pose.position + self.turn * point, normal }
    }

    /// Visits each piece that the second shape overlaps or touches.
    pub fn for_each_touching_piece(&self, visit: &mut dyn FnMut(&Placed, Separation)) {
        let mut test = |piece: Piece| {
            let placed = self.place(piece, self.tolerance.margin);
            let found = placed.distance(placed.first_axis());
            if found.gap <= touching_gap(&placed, found.normal) {
                visit(&placed, found);
            }
        };
        if self.a.shape.has_triangles() {
            self.a.shape.for_each_triangle(self.bounds(), &mut |triangle| test(Piece::of(self.a.shape, triangle)));
        } else {
            test(Piece::Solid(self.a.shape));
        }
    }

    /// The nearest approach, if it is within `reach`. Against triangles, the second shape must be a point.
    pub fn nearest(&self, reach: f32) -> Option<Proximity> {
        let mut nearest: Option<Separation> = None;
        let mut test = |piece: Piece| {
            let limit = nearest.map_or(reach, |nearest| nearest.gap);
            let placed = self.place(piece, max(limit, self.tolerance.margin));
            let found = placed.distance(placed.first_axis());
            if found.gap <= limit {
                nearest = Some(placed.penetration(found));
            }
            max(min(found.gap, limit), 0.0)
        };
        if self.a.shape.has_triangles() {
            let shape = self.a.shape;
            shape.for_each_triangle_near(self.position.as_vec3a(), reach, &mut |triangle| {
                test(Piece::of(shape, triangle))
            });
        } else {
            test(Piece::Solid(self.a.shape));
        }
        nearest.map(|nearest| self.proximity(nearest))
    }
}

/// The gap along `normal` that cannot be told from none: the search's precision, and the rounding of its terms.
pub(super) fn touching_gap(placed: &Placed, normal: Vec3A) -> f32 {
    let ShapePair { a, b, frame, tolerance, .. } = placed.pair;
    let magnitude = normal.abs().dot(frame.translation.abs() + a.support(normal).abs()) + b.outer_radius();
    TOUCHING_PRECISIONS * tolerance.precision() + ROUNDING * magnitude
}
