//! Exact distance and penetration depth between two convex pieces, for queries: closed forms, or else GJK and EPA.
//! Contacts use a rougher search.

use super::convex::SNAP_ALIGNMENT;
use super::feature::Feature;
use super::pair::{Piece, Placed};
use super::patch::Axis;
use super::separation::{Separation, for_each_face_normal};
use super::{sphere, triangle};
use crate::math::Vec3A;
use crate::shape::Shape;

impl Placed<'_> {
    /// A cheap guess at the axis. It is exact for a shape that lies over a floor.
    pub fn first_axis(&self) -> Vec3A {
        match self.pair.a {
            Piece::Solid(a) => {
                sphere::outward(a, self.center_b()).map_or_else(|| self.between_centers(), |outward| outward.normal)
            }
            Piece::Triangle { .. } => self.buried_normal().unwrap_or_else(|| self.between_centers()),
        }
    }

    /// The separation of the nearest points, searched from a unit `hint`. If the cores overlap, the gap is negative but
    /// is not the true depth. Beyond the pair's reach, the gap is only a lower bound.
    pub fn distance(&self, hint: Vec3A) -> Separation {
        if let Some(normal) = self.buried_normal() {
            return self.along(normal);
        }
        if let Some(exact) = self.closed_form() {
            return exact;
        }
        let (mut found, margin) = (self.nearest(hint), self.pair.tolerance.margin);
        // GJK's direction is unreliable between cores that almost touch.
        if (found.gap + self.rounding).abs() < margin {
            found = self.separate(Axis::new(found.normal, found.gap), 0.0);
        }
        if found.gap > self.pair.reach { found } else { self.snapped(found) }
    }

    /// Completes what [`distance`](Self::distance) found, so that an overlap has its true depth and normal.
    pub fn penetration(&self, found: Separation) -> Separation {
        if found.gap + self.rounding > 0.0 || self.buried_normal().is_some() {
            return found;
        }
        let least = self.closed_form().unwrap_or_else(|| self.snapped(self.separate(Axis::default(), 0.0)));
        match self.pair.a {
            // Sliding a core off the edge of one triangle would only push it into the next.
            Piece::Triangle { triangle, thickness } if least.gap + self.rounding < -self.pair.tolerance.slop() => {
                self.along(if thickness > 0.0 { triangle::front(triangle) } else { self.between_centers() })
            }
            _ => least,
        }
    }

    /// Visits the normals of both pieces' faces, each as an axis from the first piece.
    pub fn for_each_face_axis(&self, visit: &mut dyn FnMut(Vec3A)) {
        match self.pair.a {
            Piece::Solid(Shape::Plane) => return visit(Vec3A::Y),
            Piece::Solid(shape) => for_each_face_normal(shape, visit),
            Piece::Triangle { .. } => visit(self.between_centers()),
        }
        for_each_face_normal(self.pair.b, &mut |normal| visit(self.axes * -normal));
    }

    /// The second shape's centre, in the first one's frame.
    #[inline]
    pub(super) fn center_b(&self) -> Vec3A {
        self.pair.frame.transform_point(self.pair.b.center())
    }

    /// The gap along a unit `normal`, with the second shape's lowest point.
    pub(super) fn along(&self, normal: Vec3A) -> Separation {
        Separation { normal, gap: self.gap_along(normal), witness: self.support_b(normal) }
    }

    /// The normal of a heightfield's triangle, if the second shape's centre is under the triangle and the shape reaches
    /// the solid layer there.
    fn buried_normal(&self) -> Option<Vec3A> {
        let Piece::Triangle { triangle, thickness: thickness @ f32::MIN_POSITIVE.. } = self.pair.a else { return None };
        let (front, center) = (triangle::front(triangle), self.center_b());
        let is_under = front.dot(center - triangle.vertices[0]) < 0.0 && triangle::is_over(triangle, center, Vec3A::Y);
        (is_under && self.gap_along(-front) <= thickness * front.y).then_some(front)
    }

    /// The exact separation of a plane or a sphere, where there is a formula for it.
    pub(super) fn closed_form(&self) -> Option<Separation> {
        let (normal, gap) = match (self.pair.a, self.pair.b) {
            (Piece::Solid(Shape::Plane), _) => return Some(self.along(Vec3A::Y)),
            (Piece::Solid(a), Shape::Sphere { .. }) => {
                sphere::outward(a, self.center_b()).map(|outward| (outward.normal, outward.distance - self.rounding))?
            }
            (Piece::Triangle { triangle, .. }, Shape::Sphere { .. }) => {
                let outward = triangle::outward(triangle, self.center_b(), self.between_centers());
                (outward.normal, outward.distance - self.rounding)
            }
            _ => return None,
        };
        Some(Separation { normal, gap, witness: Vec3A::ZERO })
    }

    /// Swaps a searched axis for the exact normal of a face or a straight side, if that is as good.
    fn snapped(&self, found: Separation) -> Separation {
        let (mut a, mut b) = (Feature::new(), Feature::new());
        self.feature_a(found.normal, &mut a);
        self.feature_b(found.normal, &mut b);
        for normal in [a.normal, -b.normal] {
            if normal.dot(found.normal) >= SNAP_ALIGNMENT {
                let gap = self.gap_along(normal);
                if gap >= found.gap - self.pair.tolerance.precision() {
                    return Separation { normal, gap, ..found };
                }
            }
        }
        self.squared_to_sides(found, &a, &b)
    }
}
