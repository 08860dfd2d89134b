//! Finding the [tips](Manifold::is_tip): the lone points that bodies spin or roll on, which the solver follows in each
//! substep.

use crate::body::Body;
use crate::math::{Quat, Vec3A, Vec4};
use crate::narrow::SweptPair;
use crate::shape::Shape;
use crate::solver::Manifold;

/// A body that turns on one point by more than this in a step, in radians, is a top.
const TOP_TURN: f32 = 0.15;

/// A tip stays within this many slops of the surface through the step. A point that goes farther is landing or leaving.
const TIP_GAP: f32 = 2.0;

/// The rim's other point must be higher by this many times what the step's tilt lowers it, so that it surely stays
/// clear.
const LANDING_MARGIN: f32 = 2.0;

/// Whether a fresh manifold passes the cheap tests for a tip. Its second `body` is dynamic, and has this `rotation`.
#[inline]
pub fn may_be_tip(manifold: &Manifold, swept_pair: &SweptPair, body: &Body, rotation: Quat) -> bool {
    let turn = swept_pair.sweep.b.displacement.angular;
    manifold.on_face
        && manifold.point_count <= 2
        && turn.length_squared() > TOP_TURN * TOP_TURN
        && !body.inertia.is_isotropic
        // Anything else is safe from other contacts only in its swing frame.
        && body.inertia.is_steady(rotation, turn)
}

/// Marks a manifold as a tip if one of its points stays in contact through the step, and no other point lands.
#[inline(never)]
pub fn mark_tip(manifold: &mut Manifold, swept_pair: &SweptPair) {
    let (track, tolerance) = (&swept_pair.sweep.b, swept_pair.tolerance());
    let (normal, gaps) = (manifold.normal, manifold.separations);
    let low = usize::from(gaps.y < gaps.x);
    let offset = manifold.tangent * manifold.x[low] + manifold.bitangent() * manifold.y[low];
    let arm = manifold.arms[1] + offset;
    let travel = track.displacement.at(arm) - swept_pair.sweep.a.displacement.at(manifold.arms[0] + offset);
    if gaps[low] + normal.dot(travel).abs() > TIP_GAP * tolerance.slop() {
        return;
    }
    let axis = track.frame.rotation * Vec3A::Y;
    let (rise, across) = (axis.dot(normal), axis.reject_from_normalized(normal));
    let (radius, height) = match *swept_pair.b {
        Shape::Cylinder { radius, half_height } => (radius, half_height.copysign(-rise)),
        Shape::Cone { radius, half_height } if -2.0 * half_height * rise < radius * across.length() => {
            (radius, -half_height)
        }
        _ => {
            if manifold.point_count == 1 {
                (manifold.is_tip, manifold.roundings[1]) = (true, swept_pair.b.rounding());
            }
            return;
        }
    };

    // The contact point moves along a rim as it rolls. If the rim is nearly level, the point moves too fast to follow.
    let swing = track.displacement.angular.cross(axis);
    let span = Vec3A::new(manifold.x.x - manifold.x.y, manifold.y.x - manifold.y.y, 0.0).length();
    let is_lone = gaps[1 - low] - gaps[low] > LANDING_MARGIN * span * swing.dot(normal).abs() + tolerance.precision();
    let lowest = track.frame.translation + axis * height + (axis * rise - normal) * (radius / across.length());
    if is_lone && swing.length() < across.length() && lowest.distance(arm) < tolerance.margin {
        manifold.arms = [manifold.arms[0] + offset, lowest];
        (manifold.x, manifold.y, manifold.point_count) = (Vec4::ZERO, Vec4::ZERO, 1);
        manifold.separations = Manifold::EMPTY.separations.with_x(gaps[low]);
        (manifold.tangent, manifold.rim_rise) = (across.normalize(), rise);
        (manifold.is_tip, manifold.is_on_rim, manifold.roundings[1]) = (true, true, radius);
    }
}
