//! Sweeping the paths that the solver has found, for impacts that had no speculative contact.
//!
//! A body that slides round a curve does not follow the chord between its poses, and that chord may clear a kerb that the
//! body does not. So against scenery its path is swept as several chords.

use super::{BodyId, ColliderId, Results, Straddles, World};
use crate::body::{Displacement, Travel};
use crate::broad::{ProxyId, key_of};
use crate::contact::{Approach, most_restitution};
use crate::math::{Vec3A, clamp, max, min};
use crate::tolerance::SAFE_DEPTH;
use crate::world::pairs::Relation;

/// The share of the usual penetration that a perfectly elastic pair is allowed.
const ELASTIC_DEPTH: f32 = 0.05;

/// The share of a path's estimated sagitta that is swept. Any excess would lead into the track that made the curve.
const TRUSTED_SAGITTA: f32 = 0.75;

/// The most chords that a path is cut into, besides the first.
const MAX_CHORDS: f32 = 7.0;

/// Paths that differ by less than this share of a body's inner radius are the same. All the rounds together then stay well
/// within the safe depth.
const SAME_PATH: f32 = 0.05;

/// No impact is certain that goes less than this share of the allowed depth in.
const CERTAIN_DEPTH: f32 = 0.75;

/// The keys of the pairs of colliders that sweeps have found.
#[derive(Default)]
pub(super) struct Findings {
    /// Those that have missed an impact.
    pub missed: Vec<u64>,
    /// Those of a part and a sensor, or of a sensor that is a part, which may have no contact yet.
    pub sensed: Vec<u64>,
}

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

    /// Whether a body that has been solved again must be swept again, given its `former` path and whether it `was_stopped`. One
    /// that has come back to its predicted path may now be in the way of others that have not.
    pub fn needs_another_sweep(&self, id: BodyId, former: Displacement, was_stopped: bool) -> bool {
        let body = &self.world.bodies.records[id];
        let change = Travel::new(self.displacement(id) - former, body.swing_radius).against(Travel::default());
        change > SAFE_DEPTH * body.inner_radius
            || (was_stopped || change > SAME_PATH * body.inner_radius) && self.has_left_path(id)
    }

    /// Sweeps each of a body's proxies along its path. A lone collider records its earliest impact that penetrates too deep,
    /// and a compound that of each part. `is_swept` says which other bodies are doing the same.
    #[inline(never)]
    pub fn find_missed_impacts(
        &self,
        id: BodyId,
        is_swept: &dyn Fn(BodyId) -> bool,
        found: &mut Findings,
        guarded: &mut Vec<u64>,
    ) {
        let (world, scene) = (self.world, self.world.scene());
        let (travel, room) = (self.results.travel(&world.bodies, id), self.sagitta(id).length());
        let is_compound = world.bodies.records[id].is_compound;
        for own in world.colliders_of(id).take(if is_compound { 1 } else { usize::MAX }).map(|own| scene.proxy_of(own))
        {
            let mut first: Option<MissedImpact> = None;
            // The BVHs visit their leaves in no fixed order, so serial numbers break ties.
            let rank = |impact: &MissedImpact| (impact.time, impact.colliders.map(|id| world.colliders[id].serial));
            let mut sweep = |pair: [ColliderId; 2]| match self.missed_impact(pair, guarded) {
                Some(impact) if is_compound => found.missed.push(key_of(impact.colliders)),
                impact => {
                    first = impact.filter(|impact| first.is_none_or(|first| rank(impact) < rank(&first))).or(first)
                }
            };
            world.broad.for_each_overlap(world.proxy_bounds(own, travel).grown(room), &mut |other| {
                if !is_compound && other.compound().is_none() {
                    return sweep([own, other].map(ProxyId::collider));
                }
                let is_left_to_other = is_compound
                    && other.compound().is_some_and(is_swept)
                    && scene.proxy_serial(other) < scene.proxy_serial(own);
                if is_left_to_other || !world.pair_filter().may_relate([own, other]) {
                    return;
                }
                let bodies = [id, scene.proxy_body(other)];
                let bend = self.relative_sagitta(bodies).length();
                let approach = Approach::new(scene, [own, other], &|body| self.displacement(body));
                approach.for_each_pair(bend, &mut |pair, gap| {
                    if pair.iter().any(|&id| world.colliders[id].properties.filter.sensor) {
                        found.sensed.extend(world.pair_filter().relation(pair).map(|_| key_of(pair)));
                    } else if gap - bend < -CERTAIN_DEPTH * world.allowed_depth(pair)
                        && pair.iter().any(|&id| self.has_collider_left_path(id))
                    {
                        sweep(pair);
                    }
                });
            });
            found.missed.extend(first.map(|impact| key_of(impact.colliders)));
        }
    }

    /// Like [`has_left_path`](Self::has_left_path), for one collider, by its own thickness and its own motion.
    fn has_collider_left_path(&self, id: ColliderId) -> bool {
        let (bodies, collider) = (&self.world.bodies, &self.world.colliders[id]);
        let (actual, motion) = (self.displacement(collider.body), &bodies.motions[collider.body]);
        let error = actual - bodies.effective_velocity(collider.body) * self.world.settings.timestep;
        let center = motion.pose.rotation * collider.properties.local.transform_point(collider.shape.center());
        let swing = error.angular.length() * (collider.outer_radius - collider.shape.rounding());
        let bend = 0.5 * actual.angular.length_squared() * collider.swing_radius;
        error.at(center - motion.center_offset).length() + swing + bend > SAFE_DEPTH * collider.inner_radius
    }

    /// The sagitta of the second body's path as the first sees it, if one of them is scenery.
    fn relative_sagitta(&self, [a, b]: [BodyId; 2]) -> Vec3A {
        match [a, b].map(|body| self.world.bodies.records[body].is_dynamic()) {
            [false, true] => self.sagitta(b),
            [true, false] => -self.sagitta(a),
            _ => Vec3A::ZERO,
        }
    }

    #[inline(never)]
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
        let sagitta = self.relative_sagitta(colliders.map(|id| self.world.colliders[id].body));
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
        bodies.iter().all(|&body| self.bodies.records[body].overlap_count > 0)
            && self.contacts.find(colliders, self.scene()).is_some_and(|id| self.contacts.records[id].overlap.exists())
    }

    /// How much penetration a pair may gain in one step and leave to the next step's contact: half way to the thinner
    /// shape's middle, for each dynamic body. A pair with high restitution is allowed far less, or it would bounce
    /// late.
    pub(super) fn allowed_depth(&self, pair: [ColliderId; 2]) -> f32 {
        let [a, b] = pair.map(|id| &self.colliders[id]);
        let [a, b] = if b.shape.is_convex() { [a, b] } else { [b, a] };
        let dynamic_count =
            [a, b].into_iter().filter(|collider| self.bodies.records[collider.body].is_dynamic()).count();
        let energy_kept = most_restitution([a, b]).powi(2);
        dynamic_count as f32
            * SAFE_DEPTH
            * max(1.0 - energy_kept * energy_kept, ELASTIC_DEPTH)
            * min(a.inner_radius, b.inner_radius)
    }
}
