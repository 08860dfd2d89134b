//! Ghost contacts with the seams between the parts of a dynamic compound. A kinematic one is scenery.

use super::evaluate::Member;
use crate::contact::ghosts::{SceneryView, pose_of};
use crate::contact::{Contact, NarrowOutput, Outcome, Scene};
use crate::math::{Vec3A, max, min};
use crate::narrow::{Axis, OccludingPlane, Slack, for_each_face_normal};
use crate::shape::Shape;
use crate::solver::{Constraint, Manifold};
use crate::storage::BodyId;

/// How far past a contact another part is looked for, in flush distances.
const PROBE_REACH: f32 = 2.0;

/// Normals within this cosine (0.25°) are those of one face.
const SAME_FACE: f32 = 0.999_99;

/// A contact may face away from a face by up to this cosine, and still be at its edge.
const SIDEWAYS: f32 = 0.5;

/// A contact that is within this cosine (30°) of a face supports it. Any other only blocks.
const TURNABLE: f32 = 0.866;

impl NarrowOutput {
    /// Removes a member's ghost contacts with the collider on one `side`, if that is a part.
    #[inline(never)]
    pub(super) fn remove_seam_ghosts(&mut self, members: &mut [Member], index: usize, side: usize, scene: Scene) {
        let member = &members[index];
        let mut contact = Contact {
            colliders: [side, 1 - side].map(|at| member.contact.colliders[at]),
            bodies: [side, 1 - side].map(|at| member.contact.bodies[at]),
            axis: if side == 0 { member.contact.axis } else { Axis::default() },
            ..member.contact
        };
        let body = &scene.bodies.records[contact.bodies[0]];
        let flush = scene.tolerance(contact.colliders).flush();
        // A ghost that this step will not reach does no harm, if the next step looks again.
        let is_harmless = |manifold: &Manifold| {
            let ends = || manifold.gaps_after(manifold.bodies.map(|body| scene.displacement(body)));
            member.slack.distance < 0.0 && manifold.separations.min(ends()).min_element() > flush
        };
        if !(body.is_dynamic() && body.is_compound) || self.manifolds[member.manifolds.clone()].iter().all(is_harmless)
        {
            return;
        }
        let outcome = if scene.colliders[contact.colliders[1]].shape.is_convex() {
            self.evaluate_occluded(members, index, &mut contact, scene)
        } else {
            self.mend_on_surface(members, index, &contact, scene)
        };
        let Some(Outcome { slack, manifolds, .. }) = outcome else { return };
        // The solver has not been holding the ghost, so the next search must not start from it.
        let member = &mut members[index];
        member.contact.axis = if side == 0 && !manifolds.is_empty() { contact.axis } else { Axis::default() };
        (member.slack, member.manifolds) = (Slack::of(min(slack.distance, member.slack.distance)), manifolds);
        member.is_fresh = true;
    }

    /// Evaluates a member again if other parts may occlude its own, as pieces of scenery do each other. Its part is the first
    /// of `contact`.
    fn evaluate_occluded(
        &mut self,
        members: &[Member],
        index: usize,
        contact: &mut Contact,
        scene: Scene,
    ) -> Option<Outcome> {
        let (member, bodies) = (&members[index], contact.bodies);
        let own = &self.manifolds[member.manifolds.start];
        let agrees = |other: &Manifold| OccludingPlane::normals_agree(outward(other, bodies), outward(own, bodies));
        // Where two planes hide each other, the one that the bodies already rest on is the real one.
        let mut loaded = members.iter().filter(|other| other.is_loaded && other.id != member.id);
        if loaded
            .any(|other| self.manifolds[other.manifolds.clone()].first().is_some_and(|it| other.is_kept && agrees(it)))
        {
            return None;
        }
        // Only the nearest occluder is used, as a farther one may be a ghost itself.
        let (mut least, slop) = (f32::INFINITY, scene.tolerance(contact.colliders).slop());
        for other in members.iter().filter(|other| other.contact.colliders.contains(&contact.colliders[1])) {
            let Some(front) = self.manifolds[other.manifolds.clone()].first() else { continue };
            let is_sound = other.is_kept || front.on_face;
            let rank = max(front.separations.min_element(), 0.0) + if is_sound { 0.0 } else { slop };
            if rank < least && !agrees(front) {
                let view = SceneryView::new(scene, contact.colliders);
                let front = seen_from(bodies, front, other);
                if view.occludes(&front, &seen_from(bodies, own, member)) {
                    least = rank;
                    self.workspace.occluders.clear();
                    self.workspace.occluders.push(view.plane(&front));
                }
            }
        }
        if least == f32::INFINITY {
            return None;
        }
        let outcome = self.evaluate(member.id, contact, scene);
        for manifold in self.manifolds[outcome.manifolds.clone()].iter_mut().filter(|_| bodies != member.contact.bodies)
        {
            manifold.on_face = false;
            if manifold.is_mutual() && !manifold.is_tip {
                manifold.swap_bodies(manifold.partner);
            }
        }
        Some(outcome)
    }

    /// Mends a member's manifolds with a surface that lie at an edge of its part, where the compound's face carries on. They
    /// take that face's normal, or are dropped if they only block. A surface may rise through the plane of a contact, so
    /// such a plane would not tell.
    fn mend_on_surface(
        &mut self,
        members: &[Member],
        index: usize,
        contact: &Contact,
        scene: Scene,
    ) -> Option<Outcome> {
        let (member, start, part) = (&members[index], self.manifolds.len(), contact.colliders[0]);
        let shape =
            Some(&scene.colliders[part].shape).filter(|shape| matches!(shape, Shape::Box { .. } | Shape::Hull(_)))?;
        let (flush, center) =
            (scene.tolerance(contact.colliders).flush(), scene.bodies.motions[contact.bodies[0]].center());
        let cast = |arm: Vec3A, direction: Vec3A, reach: f32, accepts: &dyn Fn(bool, f32, f32) -> bool| {
            members.iter().map(|other| other.contact.colliders[1]).any(|other| {
                let frame = pose_of(scene, other).relative_to(center).inverse();
                let direction = frame.rotation * direction;
                let hit = scene.colliders[other].shape.cast_ray(frame.transform_point(arm), direction, reach);
                hit.is_some_and(|hit| accepts(other == part, hit.distance, -hit.normal.dot(direction)))
            })
        };
        let is_solid = |arm: Vec3A| cast(arm, Vec3A::Y, 0.0, &|_, _, _| true);
        let has_face_at = |arm: Vec3A, normal: Vec3A, may_be_own: bool| {
            cast(arm + normal * flush, -normal, 2.0 * flush, &|is_own, distance, alignment| {
                (may_be_own || !is_own) && distance > 0.0 && alignment > SAME_FACE
            })
        };
        let (frame, mut is_mended) = (pose_of(scene, part).relative_to(center), false);
        for place in member.manifolds.clone() {
            let mut own = self.manifolds[place];
            let (foot, outward) =
                (frame.inverse_transform_point(own.arms[1]), frame.rotation.conjugate() * -own.normal);
            let mut continued = is_solid(own.arms[1] - own.normal * (PROBE_REACH * flush)).then_some(Vec3A::ZERO);
            for_each_face_normal(shape, &mut |face| {
                let is_beside = (-SIDEWAYS..SAME_FACE).contains(&face.dot(outward))
                    && face.dot(shape.support(face) - foot) <= flush;
                let onward = || foot + outward.reject_from_normalized(face).normalize() * (PROBE_REACH * flush);
                if is_beside
                    && continued.is_none()
                    && has_face_at(frame.transform_point(onward()), frame.rotation * face, face.dot(outward) > TURNABLE)
                {
                    continued = Some(frame.rotation * -face);
                }
            });
            if let Some(normal) = continued {
                let alignment = normal.dot(own.normal);
                is_mended = true;
                if alignment < TURNABLE {
                    continue;
                }
                (own.normal, own.tangent) = (normal, own.tangent.reject_from_normalized(normal).normalize());
                (own.separations, own.on_face) = (own.separations * alignment, false);
            }
            self.manifolds.push(own);
        }
        is_mended.then_some(Outcome { id: member.id, slack: Slack::STALE, manifolds: start..self.manifolds.len() })
    }
}

/// A manifold's normal, from the first of `bodies`.
fn outward(manifold: &Manifold, bodies: [BodyId; 2]) -> Vec3A {
    if manifold.bodies == bodies { manifold.normal } else { -manifold.normal }
}

/// A `member`'s manifold, with these `bodies` in this order.
#[inline(never)]
fn seen_from(bodies: [BodyId; 2], manifold: &Manifold, member: &Member) -> Manifold {
    let mut seen = Manifold { on_face: manifold.on_face && member.contact.bodies == bodies, ..*manifold };
    if seen.bodies != bodies {
        seen.swap_bodies(seen.partner);
    }
    seen
}
