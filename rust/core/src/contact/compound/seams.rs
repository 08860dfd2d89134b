//! Ghost contacts with the seams between the parts of a dynamic compound. A kinematic one is scenery.

use super::evaluate::Member;
use super::siblings::Siblings;
use crate::contact::ghosts::SceneryView;
use crate::contact::{Contact, NarrowOutput, Outcome, Scene};
use crate::math::{Vec3A, max, min};
use crate::narrow::{Axis, OccludingPlane, Slack};
use crate::solver::{Constraint, Manifold};
use crate::storage::BodyId;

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
            self.mend_on_surface(member, scene)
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
    fn mend_on_surface(&mut self, member: &Member, scene: Scene) -> Option<Outcome> {
        let start = self.manifolds.len();
        let mut is_mended = false;
        for place in member.manifolds.clone() {
            let mut own = self.manifolds[place];
            if let Some(normal) = Siblings::new(member.contact.colliders, scene).true_normal(&own) {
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
