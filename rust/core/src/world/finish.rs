//! Taking in the solver's result.

use super::passivity::excess_scale;
use super::sleep::{Progress, becomes_sleep_candidate, time_stay};
use super::{BodyId, ColliderId, Settings, Velocity, World};
use crate::body::{Body, Motion, Travel};
use crate::math::{Aabb, Vec3A};
use crate::parallel::TaskPool;
use crate::solver::Results;
use crate::storage::Id;
use crate::tolerance::Tolerance;

/// How many bodies a thread takes at a time, at least.
const PART: usize = 64;

/// A body has come to rest when it has been still for this many seconds, which is well before it falls asleep.
const SETTLING_TIME: f32 = 0.15;

/// What became of a body that the rest of the world must hear of.
#[derive(Clone, Copy)]
enum BodyEvent {
    /// It has come to rest. Its contacts must not have drifted by the time that it sleeps on them.
    Settled,
    /// It has gained kinetic energy, which this factor on its velocity would undo.
    Energized(f32),
    /// It has been still long enough to sleep, or calm long enough for others to.
    Quiet,
    /// It is lingering, and has crept out of its place.
    Crept,
    /// It was lingering, and is now going somewhere.
    Moved,
    /// It is kinematic, and has come to rest.
    Stopped,
    /// Forces beyond the range of 32-bit numbers have stopped it.
    NonFinite,
}

/// What advancing some bodies leaves to be done in order.
#[derive(Default)]
pub(super) struct Advances {
    news: Vec<(BodyId, BodyEvent)>,
    boxes: Vec<(ColliderId, Aabb)>,
}

impl World {
    /// Moves each awake body, times its stillness, and predicts its next step.
    #[inline(never)]
    pub(super) fn advance_bodies(&mut self, tasks: TaskPool) {
        self.moved.clear();
        self.moved.extend_from_slice(self.bodies.awake());
        let mut parts = std::mem::take(&mut self.advances);
        for Advances { news, boxes } in self.advance_side_by_side(&mut parts, tasks) {
            boxes.drain(..).for_each(|(collider, bounds)| self.broad.set_box(collider, bounds));
            for (id, news) in news.drain(..) {
                match news {
                    BodyEvent::Settled => self.review_resting_contacts(id),
                    BodyEvent::Energized(scale) => self.remove_excess_energy(id, scale),
                    BodyEvent::Quiet => self.islands.seed(id),
                    BodyEvent::Crept => {
                        let (islands, mut network) = self.network();
                        islands.stir_neighbours(id, &mut network);
                    }
                    BodyEvent::Moved => self.wake(id),
                    BodyEvent::Stopped => self.stopped.push(id),
                    BodyEvent::NonFinite => self.forget_impulses(id),
                }
            }
        }
        self.advances = parts;
    }

    #[expect(unsafe_code, reason = "each body is on the awake list once")]
    fn advance_side_by_side<'a>(&mut self, parts: &'a mut Vec<Advances>, tasks: TaskPool) -> &'a mut [Advances] {
        let Self { bodies, colliders, broad, settings, solver, .. } = self;
        let solved = &solver.results;
        let (records, motions, paths) = (bodies.records.share(), bodies.motions.share(), bodies.paths.share());
        let (poses, velocities) = (bodies.previous_poses.share(), bodies.previous_velocities.share());
        tasks.scatter(&mut self.moved, PART, parts, |start, ids, Advances { news, boxes }| {
            for (slot, &id) in (start + 1..).zip(&*ids) {
                let at = id.index();
                // SAFETY: no other part has this body.
                let (body, motion, path, pose, velocity) = unsafe {
                    (records.entry(at), motions.entry(at), paths.entry(at), poses.entry(at), velocities.entry(at))
                };
                (*pose, *velocity) = (motion.pose, motion.velocity);
                advance(body, motion, &mut path.last, (solved, slot), settings, |item| news.push((id, item)));
                path.next = Travel::new(motion.velocity * settings.timestep, body.swing_radius);
                for &collider_id in &bodies.colliders[id] {
                    let collider = &colliders[collider_id];
                    let (needed, ahead) = (collider.bounds(motion.pose, path.next), path.next.translation());
                    if let Some(bounds) = broad.better_box(collider_id, needed, ahead, collider.outer_radius) {
                        boxes.push((collider_id, bounds));
                    }
                }
            }
        })
    }

    #[cold]
    fn forget_impulses(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.set_manifolds(contact, &mut [], false);
            self.contacts.invalidate(contact);
            self.announce_end(contact);
        }
        let mut cursor = self.joints.adjacency.cursor(id);
        while let Some((joint, _)) = cursor.next(&self.joints.adjacency) {
            self.joints.suspend(joint).forget_impulses();
        }
    }
}

/// Moves one body as the solver found.
#[inline]
fn advance(
    body: &mut Body,
    motion: &mut Motion,
    travel: &mut Travel,
    (solved, slot): (&Results, usize),
    settings: &Settings,
    mut tell: impl FnMut(BodyEvent),
) {
    let (velocity, displacement) = (solved.velocities[slot], solved.displacements[slot]);
    // A body that has not turned keeps its rotation to the bit.
    let is_turning = displacement.angular != Vec3A::ZERO;
    let rotation =
        if is_turning { (solved.turns[slot] * motion.pose.rotation).normalize() } else { motion.pose.rotation };
    let excess = excess_scale(body, motion, (rotation, velocity), displacement.linear, settings);
    if body.is_top || body.is_jointed_and_anisotropic() {
        body.angular_acceleration = solved.angular_accelerations[slot];
    }
    (body.force, body.torque, body.closing, body.is_top) = (Vec3A::ZERO, Vec3A::ZERO, None, false);
    // Squared, because later stages take their lengths.
    let squares = |vectors: Velocity| vectors.linear * vectors.linear + vectors.angular * vectors.angular;
    if !((squares(velocity) + squares(displacement)).element_sum() + rotation.length_squared()).is_finite() {
        motion.velocity = Velocity::ZERO;
        return tell(BodyEvent::NonFinite);
    }
    motion.advance(displacement.linear, rotation, body.inertia.center);
    *travel = Travel::new(displacement, body.swing_radius);
    if !body.is_dynamic() {
        if !body.is_driven(motion.velocity) {
            tell(BodyEvent::Stopped);
        }
        return;
    }
    // The next step would cap the spin anyway, and must not predict more than it will do.
    motion.velocity = Velocity { angular: velocity.angular.clamp_length_max(settings.max_spin(body)), ..velocity };
    let is_new_sleep_candidate = becomes_sleep_candidate(body, velocity, displacement, settings);
    match time_stay(body, displacement, settings) {
        Progress::Calmed => tell(BodyEvent::Quiet),
        Progress::Crept if body.is_lingering => tell(BodyEvent::Crept),
        Progress::Moved if body.is_lingering => tell(BodyEvent::Moved),
        _ => {}
    }
    if is_new_sleep_candidate {
        return tell(BodyEvent::Quiet);
    }
    if let Some(scale) = excess {
        return tell(BodyEvent::Energized(scale));
    }
    // New contacts may stir it a little, which must not count as coming to rest again.
    if body.has_settled && body.still_time == 0.0 {
        body.has_settled = travel.against(Travel::default()) < 2.0 * Tolerance::for_radius(body.size()).flush();
    }
    let is_settled = body.still_time > SETTLING_TIME;
    if is_settled && !std::mem::replace(&mut body.has_settled, true) {
        tell(BodyEvent::Settled);
    }
}
