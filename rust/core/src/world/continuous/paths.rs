//! Sweeping the paths that the solver has found, for impacts that had no speculative contact.
//!
//! A body that slides round a curve does not follow the chord between its poses, and that chord may clear a kerb that the
//! body does not. So against scenery its path is swept as several chords.

use super::{BodyId, ColliderId, Results, Straddles, World};
use crate::body::Displacement;
use crate::broad::key_of;
use crate::math::{Vec3A, clamp, max, min};
use crate::tolerance::SAFE_DEPTH;
use crate::world::pairs::Relation;

/// The share of the usual penetration that a perfectly elastic pair is allowed.
const ELASTIC_DEPTH: f32 = 0.05;

/// The share of a path's estimated sagitta that is swept. Any excess would lead into the track that made the curve.
const TRUSTED_SAGITTA: f32 = 0.75;

/// The most chords that a path is cut into, besides the first.
const MAX_CHORDS: f32 = 7.0;

/// An impact for which there was no speculative contact.
#[derive(Clone, Copy)]
pub(super) struct MissedImpact {
    /// The time of impact, as a share of the step.
    pub time: f32,
    /// In the narrow phase's order.
    pub colliders: [ColliderId; 2],
    /// What must be added to the translation of the body that hits scenery, for a straight path to lead to the impact.
    pub bend: Vec3A,
}

/// The paths that the solver has found for a world's bodies.
pub(super) struct Paths<'a> {
    pub world: &'a World,
    pub results: &'a Results,
    pub straddles: &'a Straddles,
}

impl Paths<'_> {
    #[inline]
    fn displacement(&self, id: BodyId) -> Displacement {
        self.results.displacement(&self.world.bodies, id)
    }

    /// How far the middle of a body's path lies from its chord. The path is taken for the parabola that leaves along its first
    /// velocity and arrives along its last.
    #[inline(never)]
    pub fn sagitta(&self, id: BodyId) -> Vec3A {
        let (bodies, chord) = (&self.world.bodies, self.displacement(id).linear);
        let first = bodies.paths[id].next.translation();
        let last = self.results.velocities[bodies.solver_slot(id) as usize].linear * self.world.settings.timestep;
        let share = (chord - last).dot(first - last) / max(first.distance_squared(last), f32::MIN_POSITIVE);
        let offset = first * (0.5 * TRUSTED_SAGITTA * clamp(share, 0.0, 1.0));
        offset - chord * (offset.dot(chord) / max(chord.length_squared(), f32::MIN_POSITIVE))
    }

    /// Whether some point of a body ends far from the straight line that its contacts were made for.
    #[inline]
    pub fn has_left_path(&self, id: BodyId) -> bool {
        let (body, actual) = (&self.world.bodies.records[id], self.displacement(id));
        let (predicted, turn) = (self.world.bodies.paths[id].next, actual.angular.length());
        let allowed = SAFE_DEPTH * body.inner_radius;
        let error = actual.linear.distance(predicted.translation()) + 0.5 * turn * turn * body.swing_radius;
        // For most bodies even the sum of both rotations is within the limit, which saves loading their velocities.
        error + turn * body.swing_radius + predicted.arc() > allowed && {
            let predicted_turn = self.world.bodies.motions[id].velocity.angular * self.world.settings.timestep;
            error + actual.angular.distance(predicted_turn) * body.swing_radius > allowed
        }
    }

    /// Sweeps each of a body's colliders along its path, and records the earliest impact that penetrates too deep.
    #[inline(never)]
    pub fn find_missed_impacts(&self, id: BodyId, missed: &mut Vec<u64>, guarded: &mut Vec<u64>) {
        let (travel, room) = (self.results.travel(&self.world.bodies, id), self.sagitta(id).length());
        for own in self.world.bodies.colliders.of(id) {
            let mut first: Option<MissedImpact> = None;
            // The BVHs visit their leaves in no fixed order, so serial numbers break ties.
            let rank =
                |impact: &MissedImpact| (impact.time, impact.colliders.map(|id| self.world.colliders[id].serial));
            for tree in self.world.broad.trees() {
                tree.for_each_overlap(
                    self.world.colliders[own].bounds(self.world.pose(id), travel).grown(room),
                    |other| {
                        let found = self.missed_impact([own, ColliderId(other)], guarded);
                        first = found.filter(|found| first.is_none_or(|first| rank(found) < rank(&first))).or(first);
                    },
                );
            }
            missed.extend(first.map(|impact| key_of(impact.colliders)));
        }
    }

    pub fn missed_impact(&self, pair: [ColliderId; 2], guarded: &mut Vec<u64>) -> Option<MissedImpact> {
        if self.straddles.may_be_tangled(self.world, pair)
            || self.world.pair_filter().relation(pair) != Some(Relation::Solid)
        {
            return None;
        }
        let colliders = self.world.scene().order(pair);
        if self.world.started_inside(colliders) {
            return None;
        }
        let collider_pair = self.world.scene().collider_pair(colliders, |body| self.displacement(body));
        let (swept_pair, depth) = (&collider_pair.swept_pair, self.world.allowed_depth(colliders));
        if swept_pair.motion <= depth {
            return None;
        }
        guarded.extend(swept_pair.is_thin().then(|| key_of(colliders)));
        let [a, b] = colliders.map(|id| self.world.colliders[id].body);
        let sagitta = match [a, b].map(|body| self.world.bodies.records[body].is_dynamic()) {
            [false, true] => self.sagitta(b),
            [true, false] => -self.sagitta(a),
            _ => Vec3A::ZERO,
        };
        let count = 1 + min(sagitta.length() / depth, MAX_CHORDS * MAX_CHORDS).sqrt() as u32;
        let offset = |time: f32| sagitta * (4.0 * time * (1.0 - time));
        (0..count).find_map(|index| {
            let times @ [start, end] = [index, index + 1].map(|index| index as f32 / count as f32);
            let chord = swept_pair.along(swept_pair.sweep.part(times, [offset(start), offset(end)]));
            let share = chord.first_impact(depth, &|normal| collider_pair.blocks(normal))?.time;
            let time = start + (end - start) * share;
            let bend = offset(start).lerp(offset(end), share) / max(time, f32::EPSILON);
            Some(MissedImpact { time, colliders, bend: if swept_pair.is_scenery { bend } else { -bend } })
        })
    }
}

impl World {
    /// Whether two dynamic colliders are still on their way out of each other. That way may lead deeper at first.
    fn started_inside(&self, colliders: [ColliderId; 2]) -> bool {
        let bodies = colliders.map(|id| self.collider_body(id));
        let mut contacts = self.contacts.adjacency.between(bodies).map(|id| &self.contacts.records[id]);
        bodies.iter().all(|&body| self.bodies.records[body].overlap_count > 0)
            && contacts.any(|contact| contact.colliders == colliders && contact.overlap.exists())
    }

    /// How much penetration a pair may gain in one step and leave to the next step's contact: half way to the thinner
    /// shape's middle, for each dynamic body. A pair with high restitution is allowed far less, or it would bounce
    /// late.
    pub(super) fn allowed_depth(&self, pair: [ColliderId; 2]) -> f32 {
        let [a, b] = pair.map(|id| &self.colliders[id]);
        let dynamic_count =
            [a, b].into_iter().filter(|collider| self.bodies.records[collider.body].is_dynamic()).count();
        let energy_kept = max(a.properties.material.restitution, b.properties.material.restitution).powi(2);
        dynamic_count as f32
            * SAFE_DEPTH
            * max(1.0 - energy_kept * energy_kept, ELASTIC_DEPTH)
            * min(a.inner_radius, b.inner_radius)
    }
}
