//! The mid phase: finds which parts of two proxies come near each other in a step.
//!
//! The smaller proxy is the *mover*, and the work is done in the frame of the other, the *target*. There the mover's
//! point c is displaced by δ(c) = δ₀ + θ × c to first order, and the rest is bounded by one distance.

use crate::body::Displacement;
use crate::broad::ProxyId;
use crate::compound::Obb;
use crate::contact::Scene;
use crate::math::{Aabb, Mat3A, Vec3A, min};
use crate::storage::{BodyId, ColliderId};
use crate::tolerance::Tolerance;

/// Two proxies, of which one or both are compounds, and their motion through a step.
pub struct Approach<'a> {
    scene: Scene<'a>,
    target: ProxyId,
    mover: ProxyId,
    /// The axes and the origin of the mover's body.
    axes: Mat3A,
    origin: Vec3A,
    /// The box around all of the mover.
    root: Obb,
    /// δ₀ and θ.
    displacement: Displacement,
    /// The bound on what δ leaves out.
    bend: f32,
    /// How far the two move against each other, at most.
    pub motion: f32,
    /// The greatest tolerance that any pair of their parts has.
    pub tolerance: Tolerance,
}

impl<'a> Approach<'a> {
    /// The approach of two proxies whose bodies move by the given displacements.
    #[inline(never)]
    pub fn new(scene: Scene<'a>, proxies: [ProxyId; 2], displacement: &dyn Fn(BodyId) -> Displacement) -> Self {
        let ranks = proxies.map(|proxy| (scene.proxy_radius(proxy), scene.proxy_serial(proxy)));
        let [target, mover] = if ranks[0] > ranks[1] { proxies } else { [proxies[1], proxies[0]] };
        let bodies = [target, mover].map(|proxy| scene.proxy_body(proxy));
        let ([a, b], [moved_a, moved_b]) = (bodies.map(|body| &scene.bodies.motions[body]), bodies.map(displacement));
        let inverse = Mat3A::from_quat(a.pose.rotation.conjugate());
        let axes = inverse * Mat3A::from_quat(b.pose.rotation);
        let origin = inverse * (b.pose.position - a.pose.position).as_vec3a();
        let root = match mover.compound() {
            Some(body) => scene.compounds.envelopes[body].obb(),
            None => Obb::of(&scene.colliders[mover.collider()]),
        };
        let (root, radius) = (root.transformed(&axes, origin), root.half_extents.length());
        let (center_a, center_b) = (inverse * a.center_offset, origin + inverse * b.center_offset);
        let (turn_a, turn_b) = (inverse * moved_a.angular, inverse * moved_b.angular);
        let translation = inverse * (moved_b.linear - moved_a.linear);
        let displacement = Displacement {
            linear: translation - turn_b.cross(center_b) + turn_a.cross(center_a),
            angular: turn_b - turn_a,
        };
        let [(angle_a, arc_a), (angle_b, arc_b)] = [(turn_a, center_a), (turn_b, center_b)]
            .map(|(turn, center)| (turn.length(), turn.length() * (root.center.distance(center) + radius)));
        let bend = 0.5 * (angle_a * arc_a + angle_b * arc_b) + angle_a * (translation.length() + arc_b);
        let motion = displacement.at(root.center).length() + displacement.angular.length() * radius + bend;
        let tolerance = Tolerance::for_radius(min(ranks[0].0, ranks[1].0));
        Self { scene, target, mover, axes, origin, root, displacement, bend, motion, tolerance }
    }

    /// Visits the pairs of colliders whose boxes come within `reach`, in no set order, each with a lower bound on its gap.
    /// Returns such a bound for all the pairs, if that is over `reach`.
    #[inline(never)]
    pub fn for_each_pair(&self, reach: f32, visit: &mut dyn FnMut([ColliderId; 2], f32)) -> Option<f32> {
        let target = self.target_box(reach);
        let (translation, arc) = self.travel(&self.root);
        let gap = target.gap_to(&self.root, translation, reach + arc) - arc;
        if gap > reach {
            return Some(gap);
        }
        let target_parts = self.target.compound().map(|body| self.scene.compounds.of(body));
        let mut search = |id: ColliderId, mover: &Obb| {
            let (translation, arc) = self.travel(mover);
            let mut test = |other: ColliderId, obb: &Obb| {
                let gap = obb.gap_to(mover, translation, reach + arc) - arc;
                if gap <= reach {
                    visit([other, id], gap);
                }
            };
            let Some(compound) = target_parts else { return test(self.target.collider(), &target) };
            compound.for_each_overlap(mover.aabb().swept(translation).grown(reach + arc), &mut |key| {
                test(compound.part(key), compound.part_box(key));
            });
        };
        let Some(body) = self.mover.compound() else {
            search(self.mover.collider(), &self.root);
            return None;
        };
        let (compound, inverse) = (self.scene.compounds.of(body), self.axes.transpose());
        let bounds = target.transformed(&inverse, inverse * -self.origin).aabb();
        compound.for_each_overlap(bounds.swept(inverse * -translation).grown(reach + arc), &mut |key| {
            search(compound.part(key), &compound.part_box(key).transformed(&self.axes, self.origin));
        });
        None
    }

    /// The translation of a box of the mover, and how far any point of it strays from that.
    #[inline]
    fn travel(&self, obb: &Obb) -> (Vec3A, f32) {
        let arc = (self.displacement.angular.length_squared() * obb.half_extents.length_squared()).sqrt();
        (self.displacement.at(obb.center), arc + self.bend)
    }

    /// The box around the target. That of a lone collider, which may be endless, is cut down to where the mover is.
    fn target_box(&self, reach: f32) -> Obb {
        if let Some(body) = self.target.compound() {
            return self.scene.compounds.envelopes[body].obb();
        }
        let (frame, bounds) = self.scene.colliders[self.target.collider()].oriented_bounds();
        let nearest = frame.inverse_transform_point(self.root.center).max(bounds.min).min(bounds.max);
        let radius = self.root.half_extents.length() + self.motion + reach.abs();
        // Twice that, so that no bound on a gap is taken across a cut.
        Obb::new(frame, bounds.intersection(Aabb::around(nearest, Vec3A::splat(2.0 * radius))))
    }
}
