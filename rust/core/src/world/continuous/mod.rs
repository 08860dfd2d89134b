//! Continuous collision detection (CCD). Its invariant: **no step carries a shape's centre through another collider.**
//!
//! The narrow phase makes speculative contacts for the motion that velocities predict. A body that the solver sends
//! somewhere else, as a bat sends a ball, has none along its new path, so that path is swept for a time of impact. Each
//! missed impact becomes a contact, and its island is solved again from the start of the step, joints included, so the
//! impact exchanges momentum and has restitution like any other. What contacts still cannot stop, such as a crushed
//! shape, is left to [`guard`].

mod guard;

use super::collide::Relation;
use super::{BodyId, ColliderId, World};
use crate::body::{Displacement, Travel};
use crate::broad::{key_of, pair_of};
use crate::contact::NarrowOutput;
use crate::island::ConstraintGraph;
use crate::math::{max, min};
use crate::parallel::TaskPool;
use crate::tolerance::SAFE_DEPTH;

/// How many times an island can be solved again in a step. Each round carries an impact across one more gap.
const MAX_ROUNDS: usize = 4;

/// The share of the usual penetration that a perfectly elastic pair is allowed.
const ELASTIC_DEPTH: f32 = 0.05;

/// An impact for which there was no speculative contact.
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
    /// The bodies that may have left their predicted paths, and are to be swept.
    to_sweep: Vec<BodyId>,
    /// The keys of the pairs that have missed an impact.
    missed: Vec<u64>,
    output: NarrowOutput,
    /// The keys of the pairs whose second shape could get through the first in this step.
    pub guarded: Vec<u64>,
    /// The slots of the bodies that [`guard`] has just moved.
    pushed: Vec<u64>,
}

impl World {
    /// Corrects the solver's result wherever a shape would tunnel through another.
    #[inline(never)]
    pub(super) fn solve_continuous(&mut self, tasks: TaskPool) {
        let mut work = std::mem::take(&mut self.continuous);
        if self.settings.tuning.is_continuous {
            work.to_sweep.extend(self.bodies.awake().iter().filter(|&&id| self.has_left_path(id)));
        }
        for round in 0..=MAX_ROUNDS {
            // Every AABB is fitted before any body is swept, so that the order of the bodies does not matter.
            work.to_sweep.iter().for_each(|&id| self.fit_aabbs(id, self.travel(id)));
            for index in 0..work.to_sweep.len() {
                self.find_missed_impacts(work.to_sweep[index], &mut work);
            }
            work.to_sweep.clear();
            if round == MAX_ROUNDS || work.missed.is_empty() {
                break;
            }
            self.add_missed_contacts(&mut work, tasks);
            self.solve_again(&mut work.to_sweep, tasks);
            work.to_sweep.retain(|&id| self.has_left_path(id));
        }
        work.missed.clear();
        work.guarded.append(&mut self.continuous.guarded);
        self.guard_centers(&mut work);
        self.continuous = work;
        // Sensors along the new paths need pairs too.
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
        // For most bodies even the sum of both rotations is within the limit, which saves loading their velocities.
        error + turn * body.swing_radius + predicted.arc() > allowed && {
            let predicted_turn = self.bodies.motions[id].velocity.angular * self.settings.timestep;
            error + actual.angular.distance(predicted_turn) * body.swing_radius > allowed
        }
    }

    /// Sweeps each of a body's colliders along its path, and records the earliest impact that penetrates too deep.
    #[inline(never)]
    fn find_missed_impacts(&self, id: BodyId, work: &mut Continuous) {
        let travel = self.travel(id);
        for own in self.bodies.colliders.of(id) {
            let mut first: Option<MissedImpact> = None;
            // The BVHs visit their leaves in no fixed order, so serial numbers break ties.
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
        if self.may_be_tangled(pair) || self.pair_filter().relation(pair) != Some(Relation::Solid) {
            return None;
        }
        let colliders = self.scene().order(pair);
        let collider_pair = self.scene().collider_pair(colliders, |body| self.displacement(body));
        let (swept_pair, depth) = (&collider_pair.swept_pair, self.allowed_depth(colliders));
        if swept_pair.motion <= depth {
            return None;
        }
        guarded.extend(swept_pair.is_thin().then(|| key_of(colliders)));
        let time = swept_pair.first_impact(depth, |normal| collider_pair.blocks(normal))?.time;
        Some(MissedImpact { time, colliders })
    }

    /// How much penetration a pair may gain in one step and leave to the next step's contact: half way to the thinner
    /// shape's middle, for each dynamic body. A pair with high restitution is allowed far less, or it would bounce
    /// late.
    fn allowed_depth(&self, pair: [ColliderId; 2]) -> f32 {
        let [a, b] = pair.map(|id| &self.colliders[id]);
        let dynamic_count =
            [a, b].into_iter().filter(|collider| self.bodies.records[collider.body].is_dynamic()).count();
        let energy_kept = max(a.properties.material.restitution, b.properties.material.restitution).powi(2);
        dynamic_count as f32
            * SAFE_DEPTH
            * max(1.0 - energy_kept * energy_kept, ELASTIC_DEPTH)
            * min(a.inner_radius, b.inner_radius)
    }

    /// Makes manifolds for each missed impact, wakes its bodies, and lists them in `to_sweep`.
    fn add_missed_contacts(&mut self, work: &mut Continuous, tasks: TaskPool) {
        let Continuous { to_sweep, missed, output, guarded, .. } = work;
        let known = self.contacts.active_count();
        self.sort_pairs(missed);
        for body in missed.iter().flat_map(|&key| pair_of(key)).map(|id| self.colliders[id].body) {
            to_sweep.extend(self.bodies.records[body].is_dynamic().then_some(body));
        }
        for &body in &*to_sweep {
            if !self.bodies.is_fully_awake(body) {
                self.wake(body);
            }
        }
        // The new pairs of other islands wait for the end of the step, as they would if nothing had been missed.
        let graph =
            ConstraintGraph { bodies: &mut self.bodies, contacts: &mut self.contacts, joints: &mut self.joints };
        self.solver.gather(to_sweep, &graph);
        let mut members: Vec<u64> = to_sweep.iter().map(|body| body.0.into()).collect();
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
            let collider_pair = scene.collider_pair(colliders, |body| self.solver.displacement(&self.bodies, body));
            let (depth, closing) = (self.allowed_depth(colliders), collider_pair.swept_pair.motion);
            self.contacts.add_impact(id, &collider_pair, time, depth, scene, output);
            for body in bodies {
                let body = &mut self.bodies.records[body];
                if body.is_jointed_and_anisotropic() {
                    body.expect_impact(closing);
                }
            }
        }
    }

    /// Solves the islands of `bodies` again, and replaces that list with all of their members.
    pub(super) fn solve_again(&mut self, bodies: &mut Vec<BodyId>, tasks: TaskPool) {
        let conditions = self.settings.conditions();
        let mut graph =
            ConstraintGraph { bodies: &mut self.bodies, contacts: &mut self.contacts, joints: &mut self.joints };
        self.solver.solve_again(bodies, &mut graph, conditions, tasks);
    }
}
