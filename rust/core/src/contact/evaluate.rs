//! The narrow phase as a stage: it reads the world, and writes only its findings.

use std::ops::Range;

use super::scene::{Meeting, Scene};
use super::{Contact, Contacts};
use crate::broad::BroadPhase;
use crate::narrow::{Axis, Cover, Workspace};
use crate::solver::{Constraint, Manifold};
use crate::storage::ContactId;

/// What evaluating one contact found.
#[derive(Clone)]
pub struct Outcome {
    /// The contact.
    pub id: ContactId,
    /// Its new axis.
    pub axis: Axis,
    /// Its new slack.
    pub slack: f32,
    /// Whether it is now passing through a one-way collider.
    pub is_passing: bool,
    /// Its new manifolds, among the findings.
    pub manifolds: Range<usize>,
}

/// The results for a range of contacts.
#[derive(Clone, Default)]
pub struct Findings {
    /// The contacts that were evaluated.
    pub outcomes: Vec<Outcome>,
    /// The manifolds of all the outcomes.
    pub manifolds: Vec<Manifold>,
    /// The contacts whose boxes have parted.
    pub parted: Vec<ContactId>,
    workspace: Workspace,
}

impl Contacts {
    /// Charges the last step's motion to a range of the watch list, and evaluates the contacts whose slack would
    /// not last through the next step.
    pub fn update(&mut self, range: Range<usize>, scene: Scene, broad: &BroadPhase, findings: &mut Findings) {
        for watch in self.watches[range].iter_mut().filter(|watch| !watch.is_sensor) {
            let [a, b] = [&scene.bodies.paths[watch.bodies[0]], &scene.bodies.paths[watch.bodies[1]]];
            watch.slack -= a.last.against(b.last);
            if watch.slack > a.next.against(b.next) {
                continue;
            }
            let contact = &self.records[watch.contact];
            if broad.are_near(contact.colliders) {
                findings.evaluate(watch.contact, contact, &scene.predict(contact.colliders), scene);
            } else {
                findings.parted.push(watch.contact);
            }
        }
    }

    /// Evaluates a contact with scenery again, if its collider rests on other scenery that may cover it.
    pub fn mend_seam(&self, id: ContactId, scene: Scene, findings: &mut Findings) {
        let contact = &self.records[id];
        let (scenery, mover) = (contact.bodies[0], contact.bodies[1]);

        let others =
            self.adjacency.around(mover).filter(|&(other, _)| other != id).map(|(other, _)| &self.records[other]);
        for other in others.filter(|other| other.colliders[1] == contact.colliders[1]) {
            for manifold in self.manifolds_of(other).filter(|found| !found.is_mutual()) {
                let frame = scene.bodies.motions[scenery].pose * scene.colliders[contact.colliders[0]].properties.local;
                let point = scene.bodies.motions[manifold.bodies[0]].center() + manifold.arms[0].as_dvec3();
                let offset = (point - frame.position).dot(manifold.normal.as_dvec3()) as f32;
                let cover = Cover { normal: manifold.normal, offset, gap: manifold.separations.min_element() };
                if self.manifolds_of(contact).any(|own| !cover.agrees_with(own.normal)) {
                    findings
                        .workspace
                        .covers
                        .push(Cover { normal: frame.rotation.conjugate() * cover.normal, ..cover });
                }
            }
        }
        if !findings.workspace.covers.is_empty() {
            findings.evaluate(id, contact, &scene.predict(contact.colliders), scene);
        }
    }
}

impl Findings {
    fn evaluate(&mut self, id: ContactId, contact: &Contact, meeting: &Meeting, scene: Scene) {
        let mut axis = contact.axis;
        let slack = meeting.encounter.find_touches(&mut axis, &mut self.workspace);
        let is_passing = meeting.is_one_way() && self.let_through(contact, meeting);
        let first = self.manifolds.len();
        for touch in &self.workspace.touches {
            if let Some(manifold) = meeting.manifold(touch, scene.bodies) {
                self.manifolds.push(Manifold { contact: id, ..manifold });
            }
        }
        self.outcomes.push(Outcome { id, axis, slack, is_passing, manifolds: first..self.manifolds.len() });
    }

    /// Drops the touches that a one-way collider does not stop, and says whether that was all of them. A shape that
    /// has begun to pass through goes on until it is clear, or it would be thrown out once past the middle.
    fn let_through(&mut self, contact: &Contact, meeting: &Meeting) -> bool {
        let (touches, encounter) = (&mut self.workspace.touches, &meeting.encounter);
        let had_touches = !touches.is_empty();
        touches.retain(|touch| {
            let is_inside = contact.is_passing && touch.patch.gap < -encounter.tolerance().flush();
            !is_inside && meeting.blocks(encounter.sweep.a.frame.rotation * touch.patch.normal)
        });
        had_touches && touches.is_empty()
    }
}
