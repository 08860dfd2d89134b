//! Closed forms for the common ways in which cylinders touch, on which GJK would converge slowly.

use super::pair::Placed;
use super::separation::Separation;
use crate::math::Vec3A;
use crate::shape::Shape;

/// Axes that cross at less than this sine (3°) have no reliable common normal.
const LEAST_CROSSING: f32 = 0.05;

/// A cylinder's dimensions.
#[derive(Clone, Copy)]
pub struct Cylinder {
    radius: f32,
    half_height: f32,
}

impl Cylinder {
    /// Those of a shape that is one.
    #[inline]
    pub fn of(shape: &Shape) -> Option<Self> {
        if let Shape::Cylinder { radius, half_height } = *shape { Some(Self { radius, half_height }) } else { None }
    }
}

impl Placed<'_> {
    /// The best axis between two cylinders, if their sides cross or one's lowest point is over the other's cap. An overlap
    /// is found only if it is shallow, and farther than its depth from any rim, where no other way out is shorter.
    pub(super) fn between_cylinders(&self, a: Cylinder, b: Cylinder) -> Option<Separation> {
        let (center, axis, margin) = (self.pair.frame.translation, self.axes.y_axis, self.pair.tolerance.margin);
        let is_best = |gap: f32, room: f32| gap > -margin && room > 0.0 && room > -gap;

        let (across, sine) = Vec3A::Y.cross(axis).normalize_and_length();
        if sine > LEAST_CROSSING {
            let along_b = (axis.y * center.y - axis.dot(center)) / (sine * sine);
            let along_a = center.y + axis.y * along_b;
            let (distance, room) =
                (across.dot(center), Vec3A::new(a.half_height - along_a.abs(), b.half_height - along_b.abs(), 1e9));
            let (normal, gap) = (across * distance.signum(), distance.abs() - a.radius - b.radius);
            if is_best(gap, room.min_element() * sine) {
                return Some(Separation { normal, gap, witness: axis * along_b - normal * b.radius });
            }
        }

        let normal = Vec3A::Y * center.y.signum();
        let witness = self.support_b(normal);
        let gap = normal.dot(center + witness) - a.half_height;
        if is_best(gap, a.radius - (center + witness).with_y(0.0).length()) {
            return Some(Separation { normal, gap, witness });
        }

        let normal = axis * axis.dot(center).signum();
        let point = self.support_a(normal);
        let gap = -normal.dot(point) - b.half_height;
        let witness = point + normal * gap;
        is_best(gap, b.radius - point.reject_from_normalized(axis).length()).then_some(Separation {
            normal,
            gap,
            witness,
        })
    }
}
