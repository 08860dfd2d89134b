//! The only stage that moves bodies. It applies the solver's results, and updates AABBs and sleep timers.

use super::passivity::{excess_drift, excess_scale};
use super::sleep::{DwellChange, becomes_sleep_candidate, update_dwell};
use super::{BodyId, Settings, Velocity, World};
use crate::body::{Body, Motion, Travel};
use crate::broad::ProxyId;
use crate::math::{Aabb, Vec3A};
use crate::parallel::TaskPool;
use crate::solver::Results;
use crate::storage::Id;
use crate::tolerance::Tolerance;

/// The fewest bodies in one task.
const MIN_BODIES_PER_TASK: usize = 64;

/// A body has come to rest when it has been still for this many seconds, which is well before it falls asleep.
const TIME_TO_SETTLE: f32 = 0.15;

/// A settled body stays settled unless it moves this many times [`Tolerance::flush`] in a step. Renewing its contacts
/// can move it by less.
const UNSETTLING_TRAVEL: f32 = 2.0;

/// A change in a body that affects other data, and so is handled after the parallel stage.
#[derive(Clone, Copy)]
enum BodyEvent {
    /// The body has come to rest. Its recycled contacts must be accurate by the time that it sleeps on them.
    Settled,
    /// The body has gained kinetic energy, which this factor on its velocity would undo.
    GainedEnergy(f32),
    /// The body's energy has drifted up by this many J/kg more than is allowed.
    Drifted(f32),
    /// The body has been still long enough to sleep, or calm long enough for the rest of its island to.
    AllowsSleep,
    /// The body is lingering, and has crept out of its place.
    Crept,
    /// The body was lingering, and now moves faster than a creep.
    Moved,
    /// The body is kinematic, and has come to rest.
    Stopped,
    /// The body's motion overflowed 32-bit floats, so it has been stopped.
    NonFinite,
}

/// One task's output, which is applied serially and in order.
#[derive(Default)]
struct AdvanceOutput {
    events: Vec<(BodyId, BodyEvent)>,
    aabbs: Vec<(ProxyId, Aabb)>,
}

/// The stage, with its working memory.
#[derive(Default)]
pub(super) struct Integrator {
    parts: Vec<AdvanceOutput>,
    stopped: Vec<BodyId>,
}

impl Integrator {
    /// Moves each awake body, updates its sleep timers, and predicts its next step. Returns the kinematic bodies that
    /// have come to rest.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, solved: &Results, tasks: TaskPool) -> &[BodyId] {
        debug_assert!(solved.velocities.len() > world.bodies.awake().len(), "an awake body has no result");
        self.stopped.clear();
        world.moved.clear();
        world.moved.extend_from_slice(world.bodies.awake());
        for AdvanceOutput { events, aabbs } in world.advance_in_parallel(solved, &mut self.parts, tasks) {
            aabbs.drain(..).for_each(|(proxy, bounds)| world.broad.set_aabb(proxy, bounds));
            for (id, event) in events.drain(..) {
                match event {
                    BodyEvent::Settled => world.refresh_resting_contacts(id),
                    BodyEvent::GainedEnergy(scale) => world.remove_excess_energy(id, scale),
                    BodyEvent::Drifted(excess) => world.remove_drift(id, excess),
                    BodyEvent::AllowsSleep => world.islands.seed(id),
                    BodyEvent::Crept => {
                        let (islands, mut graph) = world.graph();
                        islands.wake_neighbours_to_linger(id, &mut graph);
                    }
                    BodyEvent::Moved => world.wake(id),
                    BodyEvent::Stopped => self.stopped.push(id),
                    BodyEvent::NonFinite => world.forget_impulses(id),
                }
            }
        }
        &self.stopped
    }
}

impl World {
    #[expect(unsafe_code, reason = "each body is on the awake list once")]
    fn advance_in_parallel<'a>(
        &mut self,
        solved: &Results,
        parts: &'a mut Vec<AdvanceOutput>,
        tasks: TaskPool,
    ) -> &'a mut [AdvanceOutput] {
        let Self { bodies, colliders, compounds, broad, settings, .. } = self;
        let moved = &self.moved;
        let (records, motions) = (bodies.records.share(moved), bodies.motions.share(moved));
        let (poses, velocities) = (bodies.previous_poses.share(moved), bodies.previous_velocities.share(moved));
        let paths = bodies.paths.share(moved);
        tasks.scatter(&mut self.moved, MIN_BODIES_PER_TASK, parts, |start, ids, AdvanceOutput { events, aabbs }| {
            for (slot, &id) in (start + 1..).zip(&*ids) {
                let at = id.index();
                // SAFETY: no other part has this body.
                let (body, motion, path, pose, velocity) = unsafe {
                    (records.entry(at), motions.entry(at), paths.entry(at), poses.entry(at), velocities.entry(at))
                };
                (*pose, *velocity) = (motion.pose, motion.velocity);
                advance(body, motion, &mut path.last, (solved, slot), settings, |event| events.push((id, event)));
                path.next = Travel::new(motion.velocity * settings.timestep, body.swing_radius);
                let mut refit = |proxy: ProxyId, needed: Aabb, radius: f32| {
                    if let Some(bounds) = broad.refitted_aabb(proxy, needed, path.next.translation(), radius) {
                        aabbs.push((proxy, bounds));
                    }
                };
                if body.is_compound {
                    let envelope = &compounds.envelopes[id];
                    refit(id.into(), envelope.world_bounds(motion, path.next), envelope.radius);
                    continue;
                }
                for collider_id in bodies.colliders.of(id) {
                    let collider = &colliders[collider_id];
                    refit(collider_id.into(), collider.bounds(motion.pose, path.next), collider.outer_radius);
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
            self.joints.suspend(joint).forget_overflow();
        }
    }
}

/// Applies the solver's result to one body.
#[inline]
fn advance(
    body: &mut Body,
    motion: &mut Motion,
    travel: &mut Travel,
    (solved, slot): (&Results, usize),
    settings: &Settings,
    mut emit: impl FnMut(BodyEvent),
) {
    let (velocity, displacement) = (solved.velocities[slot], solved.displacements[slot]);
    // A body that has not turned keeps its rotation to the bit.
    let is_turning = displacement.angular != Vec3A::ZERO;
    let rotation =
        if is_turning { (solved.turns[slot] * motion.pose.rotation).normalize() } else { motion.pose.rotation };
    let excess = excess_scale(body, motion, (rotation, velocity), displacement.linear, settings);
    let drift = excess_drift(body, motion, (rotation, velocity), displacement.linear, settings);
    if body.is_top || body.is_jointed_and_anisotropic() && body.is_dynamic() {
        body.angular_acceleration = solved.angular_accelerations[slot];
    }
    (body.force, body.torque, body.closing, body.is_top) = (Vec3A::ZERO, Vec3A::ZERO, None, false);
    body.feels_wheels = false;
    body.buried_steps = body.buried_steps.saturating_sub(1);
    // The squares must be finite too, because later stages take the lengths of these vectors.
    let squares = |vectors: Velocity| vectors.linear * vectors.linear + vectors.angular * vectors.angular;
    if !((squares(velocity) + squares(displacement)).element_sum() + rotation.length_squared()).is_finite() {
        (motion.velocity, body.energy_drift, body.angular_acceleration) = (Velocity::ZERO, 0.0, Vec3A::ZERO);
        return emit(BodyEvent::NonFinite);
    }
    motion.advance(displacement.linear, rotation, body.inertia.center);
    *travel = Travel::new(displacement, body.swing_radius);
    if !body.is_dynamic() {
        if !body.is_driven(motion.velocity) {
            emit(BodyEvent::Stopped);
        }
        return;
    }
    // The next step would cap the spin anyway, and must not predict more than it will do.
    motion.velocity = Velocity { angular: velocity.angular.clamp_length_max(settings.max_spin(body)), ..velocity };
    let is_new_sleep_candidate = becomes_sleep_candidate(body, velocity, displacement, settings);
    match update_dwell(body, displacement, settings) {
        DwellChange::Calmed => emit(BodyEvent::AllowsSleep),
        DwellChange::Crept if body.is_lingering => emit(BodyEvent::Crept),
        DwellChange::Moved if body.is_lingering => emit(BodyEvent::Moved),
        _ => {}
    }
    if is_new_sleep_candidate {
        return emit(BodyEvent::AllowsSleep);
    }
    if let Some(scale) = excess {
        return emit(BodyEvent::GainedEnergy(scale));
    }
    if let Some(excess) = drift {
        emit(BodyEvent::Drifted(excess));
    }
    // Renewed contacts may move the body a little, which must not count as coming to rest again.
    if body.has_settled && body.still_time == 0.0 {
        body.has_settled =
            travel.against(Travel::default()) < UNSETTLING_TRAVEL * Tolerance::for_radius(body.size()).flush();
    }
    let is_settled = body.still_time > TIME_TO_SETTLE;
    if is_settled && !std::mem::replace(&mut body.has_settled, true) {
        emit(BodyEvent::Settled);
    }
}
