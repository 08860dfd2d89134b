//! Continuous collision detection (CCD). Its invariant: **no step carries a shape's centre through another collider.**
//!
//! The narrow phase makes contacts for the motion that velocities predict. A body that the solver sends somewhere else,
//! as a bat sends a ball, has none along its new path. So that path is swept. Each missed impact becomes a contact, and
//! its island is solved again from the start of the step, joints and all, so the impact shares momentum and bounces like
//! any other. What contacts cannot hold even then, such as a shape that is crushed, is left to [`guard`].

mod guard;

use super::collide::Relation;
use super::{BodyId, ColliderId, World};
use crate::body::{Displacement, Travel};
use crate::broad::{key_of, pair_of};
use crate::contact::NarrowOutput;
use crate::island::Network;
use crate::math::{max, min};
use crate::parallel::TaskPool;
use crate::tolerance::SAFE_DEPTH;

/// How many times an island can be solved again in a step. Each passes a blow on across one more gap.
const MAX_ROUNDS: usize = 4;

/// The share of the usual depth that a perfectly elastic pair may sink to.
const LIVELY_DEPTH: f32 = 0.05;

/// An impact that no contact foresaw.
#[derive(Clone, Copy)]
struct MissedImpact {
    /// The time of impact, as a share of the step.
    time: f32,
    /// In the narrow phase's order.
    colliders: [ColliderId; 2],
}

/// Working memory for continuous collision. Nothing in it outlasts a step.
#[derive(Default)]
pub(super) struct Continuous {
    /// The bodies whose paths are to be checked.
    suspects: Vec<BodyId>,
    /// The keys of the pairs that have missed an impact.
    missed: Vec<u64>,
    output: NarrowOutput,
    /// The keys of the pairs whose second shape could get through the first in this step.
    pub guarded: Vec<u64>,
    /// The slots of the bodies that guarding has just moved.
    pushed: Vec<u64>,
}

impl World {
    /// Mends the solver's result wherever it would take a shape through another.
    #[inline(never)]
    pub(super) fn solve_continuous(&mut self, tasks: TaskPool) {
        let mut work = std::mem::take(&mut self.continuous);
        if self.settings.tuning.is_continuous {
            work.suspects.extend(self.bodies.awake().iter().filter(|&&id| self.has_left_path(id)));
        }
        for round in 0..=MAX_ROUNDS {
            // All make room before any is swept, so that their order does not matter.
            work.suspects.iter().for_each(|&id| self.make_room(id, self.travel(id)));
            for index in 0..work.suspects.len() {
                self.find_missed_impacts(work.suspects[index], &mut work);
            }
            work.suspects.clear();
            if round == MAX_ROUNDS || work.missed.is_empty() {
                break;
            }
            self.add_missed_contacts(&mut work, tasks);
            self.solve_again(&mut work.suspects, tasks);
            work.suspects.retain(|&id| self.has_left_path(id));
        }
        work.missed.clear();
        work.guarded.append(&mut self.continuous.guarded);
        self.guard_centers(&mut work);
        self.continuous = work;
        // For the sensors along the new paths.
        self.find_pairs(tasks, &|_| true);
    }

    #[inline]
    fn displacement(&self, id: BodyId) -> Displacement {
        self.solver.displacement(&self.bodies, id)
    }

    fn travel(&self, id: BodyId) -> Travel {
        Travel::new(self.displacement(id), self.bodies.records[id].swing_radius)
    }

    /// Whether some point of a body ends far from the straight line that its contacts were made for.
    #[inline]
    fn has_left_path(&self, id: BodyId) -> bool {
        let (body, actual) = (&self.bodies.records[id], self.displacement(id));
        let (predicted, turn) = (self.bodies.paths[id].next, actual.angular.length());
        let allowed = SAFE_DEPTH * body.inner_radius;
        let error = actual.linear.distance(predicted.translation()) + 0.5 * turn * turn * body.swing_radius;
        // For most bodies the whole of both turns is too little, and their velocities need not be fetched.
        error + turn * body.swing_radius + predicted.arc() > allowed && {
            let predicted_turn = self.bodies.motions[id].velocity.angular * self.settings.timestep;
            error + actual.angular.distance(predicted_turn) * body.swing_radius > allowed
        }
    }

    /// Sweeps each of a body's colliders along its path, as far as the first thing that it sinks deep into.
    #[inline(never)]
    fn find_missed_impacts(&self, id: BodyId, work: &mut Continuous) {
        let travel = self.travel(id);
        for &own in &self.bodies.colliders[id] {
            let mut first: Option<MissedImpact> = None;
            // The trees give their leaves in no set order.
            let rank = |impact: &MissedImpact| (impact.time, impact.colliders.map(|id| self.colliders[id].serial));
            for tree in self.broad.trees() {
                tree.for_each_overlap(self.colliders[own].bounds(self.pose(id), travel), |other| {
                    let found = self.missed_impact([own, ColliderId(other)], &mut work.guarded);
                    first = found.filter(|found| first.is_none_or(|first| rank(found) < rank(&first))).or(first);
                });
            }
            work.missed.extend(first.map(|impact| key_of(impact.colliders)));
        }
    }

    fn missed_impact(&self, pair: [ColliderId; 2], guarded: &mut Vec<u64>) -> Option<MissedImpact> {
        if self.may_be_tangled(pair) || self.rules().relation(pair) != Some(Relation::Solid) {
            return None;
        }
        let colliders = self.scene().order(pair);
        let meeting = self.scene().meeting(colliders, |body| self.displacement(body));
        let (swept_pair, depth) = (&meeting.swept_pair, self.allowed_depth(colliders));
        if swept_pair.motion <= depth {
            return None;
        }
        guarded.extend(swept_pair.is_thin().then(|| key_of(colliders)));
        let time = swept_pair.first_impact(depth, |normal| meeting.blocks(normal))?.time;
        Some(MissedImpact { time, colliders })
    }

    /// How much deeper a pair may sink in one step and be left to the next step's contact: half way to the thinner
    /// one's middle, for each of them that can give way. A lively pair may sink far less, or it would bounce out of turn.
    fn allowed_depth(&self, pair: [ColliderId; 2]) -> f32 {
        let [a, b] = pair.map(|id| &self.colliders[id]);
        let movers = [a, b].into_iter().filter(|collider| self.bodies.records[collider.body].is_dynamic()).count();
        let kept = max(a.properties.material.restitution, b.properties.material.restitution).powi(2);
        movers as f32 * SAFE_DEPTH * max(1.0 - kept * kept, LIVELY_DEPTH) * min(a.inner_radius, b.inner_radius)
    }

    /// Gives each missed impact its manifolds, wakes what it strikes, and lists the bodies as suspects.
    fn add_missed_contacts(&mut self, work: &mut Continuous, tasks: TaskPool) {
        let Continuous { suspects, missed, output, guarded, .. } = work;
        let known = self.contacts.active_count();
        self.sort_pairs(missed);
        for body in missed.iter().flat_map(|&key| pair_of(key)).map(|id| self.colliders[id].body) {
            suspects.extend(self.bodies.records[body].is_dynamic().then_some(body));
        }
        for &body in &*suspects {
            if !self.bodies.is_wide_awake(body) {
                self.wake(body);
            }
        }
        // The new pairs of other islands wait for the end of the step, as they would if nothing had been missed.
        let network = Network { bodies: &mut self.bodies, contacts: &mut self.contacts, joints: &mut self.joints };
        self.solver.gather(suspects, &network);
        let mut members: Vec<u64> = suspects.iter().map(|body| body.0.into()).collect();
        members.sort_unstable();
        self.find_pairs(tasks, &|body| members.binary_search(&body.0.into()).is_ok());
        self.update_joints();
        self.update_contacts_from(known, tasks);
        self.update_joints();
        self.solver.results.resize(self.bodies.awake().len());
        for key in missed.drain(..) {
            let Some(MissedImpact { time, colliders }) = self.missed_impact(pair_of(key), guarded) else { continue };
            let bodies = colliders.map(|id| self.colliders[id].body);
            let contacts = &self.contacts;
            let Some(id) = contacts.adjacency.between(bodies).find(|&id| contacts.records[id].colliders == colliders)
            else {
                continue;
            };
            let scene = self.settings.scene(&self.bodies, &self.colliders);
            let meeting = scene.meeting(colliders, |body| self.solver.displacement(&self.bodies, body));
            let (depth, closing) = (self.allowed_depth(colliders), meeting.swept_pair.motion);
            self.contacts.add_impact(id, &meeting, time, depth, scene, output);
            for body in bodies {
                let body = &mut self.bodies.records[body];
                if body.is_jointed_and_anisotropic() {
                    body.expect_impact(closing);
                }
            }
        }
    }

    /// Solves the islands of `bodies` again, and replaces that list with all of their members.
    fn solve_again(&mut self, bodies: &mut Vec<BodyId>, tasks: TaskPool) {
        let conditions = self.settings.conditions();
        let mut network = Network { bodies: &mut self.bodies, contacts: &mut self.contacts, joints: &mut self.joints };
        self.solver.solve_again(bodies, &mut network, conditions, tasks);
    }
}
