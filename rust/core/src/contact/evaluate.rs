//! The narrow phase as a stage: it reads the world, and writes only its findings.

use std::ops::Range;

use super::scene::{Meeting, Scene};
use super::{Contact, Contacts, Watch};
use crate::body::Path;
use crate::broad::BroadPhase;
use crate::math::{LANES, Lanes, Vec3Lanes, Vec4, min, transpose};
use crate::narrow::{Axis, Cover, Slack, Touch, Workspace};
use crate::solver::{Constraint, Manifold};
use crate::storage::{BodyId, ContactId, Table};

/// A shape has sunk far when the overlap is more than this share of its inner radius.
const SUNK: f32 = 0.1;

/// What evaluating one contact found.
#[derive(Clone)]
pub struct Outcome {
    /// The contact.
    pub id: ContactId,
    /// Its new axis.
    pub axis: Axis,
    /// Its new slack.
    pub slack: Slack,
    /// Whether it is now passing through a one-way collider.
    pub is_passing: bool,
    /// Whether its second shape is fast enough, or sunk far enough, to get through the first.
    pub needs_guard: bool,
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
    due: Vec<ContactId>,
    workspace: Workspace,
}

impl Contacts {
    /// Charges the last step's motion to a range of the watch list, and evaluates the contacts whose slack would
    /// not last through the next step.
    pub fn update(&mut self, range: Range<usize>, scene: Scene, broad: &BroadPhase, findings: &mut Findings) {
        for watches in self.watches[range].chunks_mut(LANES) {
            let mut due = charge(watches, &scene.bodies.paths);
            while due != 0 {
                findings.due.push(watches[due.trailing_zeros() as usize].contact);
                due &= due - 1;
            }
        }
        for index in 0..findings.due.len() {
            let id = findings.due[index];
            let contact = &self.records[id];
            if broad.are_near(contact.colliders) {
                findings.evaluate(id, contact, &scene.predict(contact.colliders), scene);
            } else {
                findings.parted.push(id);
            }
        }
        findings.due.clear();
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

/// Charges up to four watches for the last step, and returns a bit for each that will not last through the next.
#[inline(always)]
fn charge(watches: &mut [Watch], paths: &Table<BodyId, Path>) -> u32 {
    let (mut last, mut next, mut slacks) = ([Vec4::ZERO; LANES], [Vec4::ZERO; LANES], [Vec4::INFINITY; LANES]);
    for (lane, watch) in watches.iter().enumerate().take(LANES).filter(|(_, watch)| !watch.is_sensor) {
        let (a, b) = (&paths[watch.bodies[0]], &paths[watch.bodies[1]]);
        (last[lane], next[lane]) = (a.last.relative(b.last), a.next.relative(b.next));
        slacks[lane] = Vec4::new(watch.slack.distance, watch.slack.translation_share, 0.0, 0.0);
    }
    let [distance, share, ..] = transpose(slacks);
    let motion = |[x, y, z, arcs]: [Lanes; 4]| Vec3Lanes { x, y, z }.length() * share.fast_min(Lanes::ONE) + arcs;
    let left = distance - motion(transpose(last));
    for (watch, left) in watches.iter_mut().zip(left.to_array()).filter(|(watch, _)| !watch.is_sensor) {
        watch.slack.distance = left;
    }
    left.simd_le(motion(transpose(next))).to_bitmask()
}

impl Findings {
    fn evaluate(&mut self, id: ContactId, contact: &Contact, meeting: &Meeting, scene: Scene) {
        let mut axis = contact.axis;
        let mut slack = meeting.encounter.find_touches(&mut axis, &mut self.workspace);
        let is_passing = meeting.is_one_way() && self.let_through(contact, meeting);
        if !scene.tuning.is_speculative && !meeting.encounter.is_fast() {
            let slop = meeting.encounter.tolerance().slop();
            self.workspace.touches.retain(|touch| touch.patch.gap <= slop);
            slack = Slack::STALE;
        }
        let first = self.manifolds.len();
        for touch in &self.workspace.touches {
            if let Some(manifold) = meeting.manifold(touch, scene.bodies) {
                self.manifolds.push(Manifold { contact: id, ..manifold });
            }
        }
        // Gliding changes the lever arm on ground that can move, and where there is no manifold, nothing tracks the gap.
        if slack.translation_share < 1.0
            && (self.manifolds.len() == first || scene.bodies.records[contact.bodies[0]].is_dynamic())
        {
            slack = if meeting.encounter.is_fast() { Slack::STALE } else { Slack::of(slack.distance) };
        }
        let encounter = &meeting.encounter;
        let is_sunk = |touch: &Touch| touch.patch.gap < -SUNK * encounter.b.inner_radius();
        let needs_guard = encounter.is_flimsy() && (encounter.is_fast() || self.workspace.touches.iter().any(is_sunk));
        if needs_guard {
            slack = Slack::STALE;
        }
        if self.manifolds.len() > first {
            let recycles = contact.bodies.iter().all(|&body| scene.bodies.records[body].properties.recycles_contacts);
            slack.distance = min(slack.distance, if recycles { scene.tuning.recycle_distance } else { 0.0 });
        }
        self.outcomes.push(Outcome {
            id,
            axis,
            slack,
            is_passing,
            needs_guard,
            manifolds: first..self.manifolds.len(),
        });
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
