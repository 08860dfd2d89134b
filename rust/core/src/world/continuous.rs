//! The net under continuous collision.
//!
//! Contacts are found for the motion that velocities predict. A body that the solver sends somewhere else, as a bat
//! sends a ball, has none along its new path. So it is swept along that path, and held back at the first thing that
//! it would sink deep into. It keeps its velocity, and the next step's contact does the rest.

use super::collide::Relation;
use super::{BodyId, ColliderId, World};
use crate::body::{Displacement, Travel};
use crate::broad::{key_of, pair_of};
use crate::math::{Quat, max, min};
use crate::parallel::Crew;
use crate::tolerance::{SAFE_DEPTH, Tolerance};

/// An impact that the contacts did not foresee.
#[derive(Clone, Copy)]
struct Surprise {
    time: f32,
    /// The dynamic body that moved the farther.
    striker: BodyId,
    struck: BodyId,
}

impl World {
    /// Shortens the solver's displacement of each body that would otherwise pass through something.
    #[inline(never)]
    pub(super) fn catch_strays(&mut self, crew: Crew) {
        if !self.settings.tuning.is_continuous {
            return;
        }
        for index in 0..self.bodies.awake().len() {
            let id = self.bodies.awake()[index];
            let body = &self.bodies.records[id];
            let (actual, predicted) =
                (Travel::new(self.displacement(id), body.swing_radius), self.bodies.paths[id].next);
            let stray =
                actual.translation().distance(predicted.translation()) + max(actual.arc() - predicted.arc(), 0.0);
            if stray > max(SAFE_DEPTH * body.inner_radius, Tolerance::MIN_MARGIN) {
                self.make_room(id, actual);
                if let Some(surprise) = self.first_surprise(id, actual) {
                    self.hold_back(surprise);
                }
            }
        }
        // For the sensors along the new paths.
        self.find_pairs(&[], crew);
    }

    #[inline]
    fn displacement(&self, id: BodyId) -> Displacement {
        self.solver.displacement(&self.bodies, id)
    }

    #[inline(never)]
    fn first_surprise(&mut self, id: BodyId, travel: Travel) -> Option<Surprise> {
        let mut guarded = std::mem::take(&mut self.found);
        let mut first: Option<Surprise> = None;
        // The trees give their leaves in no set order.
        let rank = |found: &Surprise| (found.time, found.striker, found.struck);
        for &own in &self.bodies.colliders[id] {
            let bounds = self.colliders[own].bounds(self.pose(id), travel);
            for tree in self.broad.trees() {
                tree.for_each_overlap(bounds, |other| {
                    let surprise = self.surprise([own, ColliderId(other)], &mut guarded);
                    first = surprise.filter(|found| first.is_none_or(|first| rank(found) < rank(&first))).or(first);
                });
            }
        }
        guarded.sort_unstable();
        for key in guarded.drain(..) {
            self.guarded.push(self.scene().order(pair_of(key)));
        }
        self.found = guarded;
        first
    }

    fn surprise(&self, pair: [ColliderId; 2], guarded: &mut Vec<u64>) -> Option<Surprise> {
        if self.rules().relation(pair) != Some(Relation::Solid) {
            return None;
        }
        // Holding a link of a whipping chain back would tear it from its neighbours. Its contacts stop it a step later,
        // and the guard keeps it from passing through anything but other links.
        let links = pair.iter().filter(|&&collider| self.is_link(self.collider_body(collider))).count();
        if links == 2 {
            return None;
        }
        let pair = self.scene().order(pair);
        let meeting = self.scene().meeting(pair, |body| self.displacement(body));
        let encounter = &meeting.encounter;
        let depth = SAFE_DEPTH * min(self.colliders[pair[0]].inner_radius, self.colliders[pair[1]].inner_radius);
        if encounter.sweep.motion() <= depth {
            return None;
        }
        if encounter.is_flimsy() {
            guarded.push(key_of(pair));
        }
        if links > 0 {
            return None;
        }
        let time = encounter.first_impact(depth, |normal| meeting.blocks(normal))?.time;
        let [a, b] = pair.map(|collider| self.collider_body(collider));
        let motion = |id: BodyId| {
            let (body, moved) = (&self.bodies.records[id], self.displacement(id));
            let can_yield = body.is_dynamic() && self.is_awake(id);
            if can_yield { Travel::new(moved, body.swing_radius).against(Travel::default()) } else { -1.0 }
        };
        let (striker, struck) = if motion(a) > motion(b) { (a, b) } else { (b, a) };
        (motion(striker) >= 0.0).then_some(Surprise { time, striker, struck })
    }

    /// Whether a body is part of a chain of three or more dynamic bodies, be it the last.
    fn is_link(&self, id: BodyId) -> bool {
        let adjacency = &self.joints.adjacency;
        let is_inner = |body: BodyId| self.bodies.records[body].is_dynamic() && adjacency.has_several(body);
        self.bodies.records[id].is_dynamic() && (is_inner(id) || adjacency.around(id).any(|(_, other)| is_inner(other)))
    }

    /// Stops the striker at the impact, and carries it along with what it struck for the rest of the step.
    fn hold_back(&mut self, Surprise { time, striker, struck }: Surprise) {
        let mut held = self.displacement(striker) * time;
        let arm =
            (self.bodies.motions[striker].center() - self.bodies.motions[struck].center()).as_vec3a() + held.linear;
        held.linear += self.displacement(struck).at(arm - self.displacement(struck).linear * time) * (1.0 - time);
        held = self.bodies.records[striker].properties.locks.restrict(held);
        let slot = self.bodies.solver_slot(striker) as usize;
        self.solver.bodies.displacements[slot] = held;
        self.solver.bodies.turns[slot] = Quat::from_scaled_axis(held.angular.into());
        // The solver left their gaps as if it had gone all the way.
        self.invalidate_contacts(striker);
        // Being carried along is a new path, on which it needs guarding from whatever is thin.
        self.first_surprise(striker, Travel::new(held, self.bodies.records[striker].swing_radius));
    }
}
