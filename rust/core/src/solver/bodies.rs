//! The awake bodies as the solver sees them: velocities, and motion since the step began. They are integrated by
//! symplectic (semi-implicit) Euler.

use super::gyroscope::{Gyroscopes, Spins};
use super::{Conditions, Revision, Substep};
use crate::body::{Bodies, Body, Displacement, InverseMass, Motion, Velocity};
use crate::math::{LANES, Mat3A, Quat, QuatLanes, Vec3A, Vec3Lanes};
use crate::parallel::TaskPool;
use crate::storage::BodyId;
use crate::tolerance::MAX_SUBSTEP_TURN;

/// What acts on a body in each substep, constraints apart.
#[derive(Clone, Copy, Default)]
pub struct Forcing {
    /// The velocity that gravity and applied forces add.
    pub kick: Velocity,
    linear_decay: f32,
    angular_decay: f32,
}

impl Forcing {
    const NONE: Self = Self { kick: Velocity::ZERO, linear_decay: 1.0, angular_decay: 1.0 };

    #[inline]
    fn new(body: &Body, inverse_mass: &InverseMass, gravity: Vec3A, h: f32) -> Self {
        let properties = &body.properties;
        let decay = |damping: f32| if damping == 0.0 { 1.0 } else { libm::expf(-damping * h) };
        let mut acceleration = inverse_mass.response(body.force, body.torque);
        let is_free = inverse_mass.linear.cmpgt(Vec3A::ZERO);
        acceleration.linear += Vec3A::select(is_free, properties.acceleration(gravity), Vec3A::ZERO);
        Self {
            kick: acceleration * h,
            linear_decay: decay(properties.linear_damping),
            angular_decay: decay(properties.angular_damping),
        }
    }
}

/// Parallel arrays, indexed by solver slot and padded to a whole number of lanes.
#[derive(Clone, Default)]
pub struct SolverBodies {
    /// The current velocities.
    pub velocities: Vec<Velocity>,
    /// The integral of each velocity since the step began.
    pub displacements: Vec<Displacement>,
    /// The rotation since the step began.
    pub turns: Vec<Quat>,
    /// Inverse mass and inertia, which stay fixed through the step.
    pub inverse_masses: Vec<InverseMass>,
    /// Gravity, forces and damping.
    pub forcings: Vec<Forcing>,
    /// What each velocity would be in this substep without constraints.
    pub free_velocities: Vec<Velocity>,
    /// One for each span.
    gyroscopes: Vec<Gyroscopes>,
}

/// How many bodies a thread takes at a time.
const SPAN: usize = 128;

/// A run of solver slots, numbered from 0.
pub struct Span<'a> {
    velocities: &'a mut [Velocity],
    free_velocities: &'a mut [Velocity],
    displacements: &'a mut [Displacement],
    turns: &'a mut [Quat],
    inverse_masses: &'a mut [InverseMass],
    forcings: &'a mut [Forcing],
    gyroscopes: &'a mut Gyroscopes,
}

impl SolverBodies {
    /// Copies in the bodies that move.
    pub fn load(&mut self, bodies: &Bodies, members: &[BodyId], conditions: Conditions, h: f32, tasks: TaskPool) {
        self.resize((members.len() + 1).next_multiple_of(LANES));
        tasks.for_each(self.spans().enumerate(), |(number, mut span)| {
            span.gyroscopes.clear();
            span.displacements.fill(Displacement::ZERO);
            span.turns.fill(Quat::IDENTITY);
            for slot in 0..span.velocities.len() {
                // The resting slot comes before the members, and the padding after.
                match members.get((number * SPAN + slot).wrapping_sub(1)) {
                    Some(&id) => span.load_one(slot, &bodies.records[id], &bodies.motions[id], conditions, h),
                    None => span.load_unmovable(slot, Velocity::ZERO),
                }
            }
            span.free_velocities.copy_from_slice(span.velocities);
        });
    }

    fn resize(&mut self, count: usize) {
        self.velocities.resize(count, Velocity::ZERO);
        self.free_velocities.resize(count, Velocity::ZERO);
        self.displacements.resize(count, Displacement::ZERO);
        self.turns.resize(count, Quat::IDENTITY);
        self.inverse_masses.resize(count, InverseMass::default());
        self.forcings.resize(count, Forcing::NONE);
        self.gyroscopes.resize_with(self.gyroscopes.len().max(count.div_ceil(SPAN)), Gyroscopes::default);
    }

    /// Whether any body precesses on a pivot.
    pub fn has_pivoted(&self) -> bool {
        self.gyroscopes[..self.turns.len().div_ceil(SPAN)].iter().any(Gyroscopes::has_pivoted)
    }

    /// Replaces the true spins by those that contacts see, or puts them back if `is_leaving`.
    #[inline(never)]
    pub fn switch_frames(&mut self, is_leaving: bool) {
        if self.gyroscopes[..self.turns.len().div_ceil(SPAN)].iter().any(Gyroscopes::has_contact_frames) {
            for mut span in self.spans() {
                let (gyroscopes, mut spins) = span.gyroscopes();
                gyroscopes.switch_frames(&mut spins, is_leaving);
            }
        }
    }

    /// See [`Gyroscopes::frame_matrices`].
    pub fn frame_matrices(&self) -> impl Iterator<Item = (usize, Mat3A)> {
        let spans = self.gyroscopes[..self.turns.len().div_ceil(SPAN)].iter().enumerate();
        spans.flat_map(|(number, span)| span.frame_matrices().map(move |(slot, value)| (number * SPAN + slot, value)))
    }

    /// See [`Gyroscopes::note_contact_spins`].
    pub fn note_contact_spins(&mut self, spins: &[Vec3A]) {
        self.gyroscopes.iter_mut().zip(spins.chunks(SPAN)).for_each(|(span, spins)| span.note_contact_spins(spins));
    }

    /// Revises the spins that contacts have added in their frames.
    pub fn revise_frames(&mut self, revision: &mut Revision) {
        self.gyroscopes[..self.turns.len().div_ceil(SPAN)].iter_mut().for_each(|span| span.revise_frames(revision));
    }

    /// Each pivoted body's slot, and its angular acceleration in the last substep.
    pub fn pivoted(&self) -> impl Iterator<Item = (usize, Vec3A)> {
        let spans = self.gyroscopes[..self.turns.len().div_ceil(SPAN)].iter().enumerate();
        spans.flat_map(|(number, span)| span.accelerations().map(move |(slot, value)| (number * SPAN + slot, value)))
    }

    /// Applies a body's forces for this `share` of a substep.
    pub fn kick(&mut self, slot: usize, share: f32) {
        self.velocities[slot] = self.velocities[slot] + self.forcings[slot].kick * share;
        self.free_velocities[slot] = self.free_velocities[slot] + self.forcings[slot].kick * share;
    }

    /// Slots beyond the bodies', each in a cache line of its own.
    pub fn add_sinks(&mut self, count: usize) -> impl Iterator<Item = u32> + use<> {
        const SPACING: usize = 4;
        let sinks = self.turns.len() + SPACING..self.turns.len() + SPACING * (count + 1);
        self.velocities.resize(self.velocities.len().max(sinks.end), Velocity::ZERO);
        self.free_velocities.resize(self.velocities.len(), Velocity::ZERO);
        sinks.step_by(SPACING).map(|slot| slot as u32)
    }

    /// All the bodies' slots, in runs that can be worked on side by side.
    pub fn spans(&mut self) -> impl Iterator<Item = Span<'_>> {
        let (mut velocities, mut free) = (
            self.velocities[..self.turns.len()].chunks_mut(SPAN),
            self.free_velocities[..self.turns.len()].chunks_mut(SPAN),
        );
        let (mut displacements, mut turns) = (self.displacements.chunks_mut(SPAN), self.turns.chunks_mut(SPAN));
        let (mut inverse_masses, mut forcings) = (self.inverse_masses.chunks_mut(SPAN), self.forcings.chunks_mut(SPAN));
        self.gyroscopes.iter_mut().map_while(move |gyroscopes| {
            Some(Span {
                velocities: velocities.next()?,
                free_velocities: free.next()?,
                displacements: displacements.next()?,
                turns: turns.next()?,
                inverse_masses: inverse_masses.next()?,
                forcings: forcings.next()?,
                gyroscopes,
            })
        })
    }
}

impl Span<'_> {
    #[inline]
    fn load_one(&mut self, slot: usize, body: &Body, motion: &Motion, conditions: Conditions, h: f32) {
        if !body.is_dynamic() {
            return self.load_unmovable(slot, motion.velocity);
        }
        let locks = body.properties.locks;
        let (rotation, precesses) = (motion.pose.rotation, !body.inertia.is_isotropic && !locks.angular().any());
        let inverse_mass = body.inertia.world_inverse_mass(rotation, locks);
        self.velocities[slot] = motion.velocity;
        self.inverse_masses[slot] = inverse_mass;
        self.forcings[slot] = Forcing::new(body, &inverse_mass, conditions.gravity, h);
        if precesses {
            let spin = motion.velocity.angular;
            let clamped = if body.joint_count > 0 { body.inertia.clamped(rotation, spin * h) } else { None };
            if let Some(inertia) = &clamped {
                self.inverse_masses[slot] = inertia.world_inverse_mass(rotation, locks);
            }
            let inertia = clamped.as_ref().unwrap_or(&body.inertia);
            self.gyroscopes.push(slot, rotation, body, inertia, spin * conditions.timestep);
        }
    }

    fn load_unmovable(&mut self, slot: usize, velocity: Velocity) {
        self.velocities[slot] = velocity;
        self.inverse_masses[slot] = InverseMass::default();
        self.forcings[slot] = Forcing::NONE;
    }

    /// Starts a substep: applies forces, and for a warm start, again whatever the constraints added in the one before.
    ///
    /// Lever arms and inertia are fixed through the step, so reapplying every accumulated impulse would change each
    /// velocity by just that amount, at the price of an iteration over all constraints.
    pub fn integrate_velocities(&mut self, substep: &Substep, is_warm: bool) {
        let (max_speed, max_spin) = (substep.response.max_speed, MAX_SUBSTEP_TURN * substep.rate);
        // A vector whose components are all under half of its limit needs no measuring.
        let safe = Velocity { linear: Vec3A::splat(max_speed), angular: Vec3A::splat(max_spin) } * 0.5;
        let bodies = self.velocities.iter_mut().zip(&mut *self.free_velocities).zip(&*self.forcings);
        for ((velocity, free), forcing) in bodies {
            let from_constraints = *velocity - *free;
            let forced = *velocity + forcing.kick;
            *free = Velocity {
                linear: forced.linear * forcing.linear_decay,
                angular: forced.angular * forcing.angular_decay,
            };
            if !(free.linear.abs().cmplt(safe.linear) & free.angular.abs().cmplt(safe.angular)).all() {
                *free = Velocity { linear: limit(free.linear, max_speed), angular: limit(free.angular, max_spin) };
            }
            *velocity = if is_warm { *free + from_constraints } else { *free };
        }
    }

    /// Its gyroscopes, and what they act on.
    #[inline(always)]
    pub fn gyroscopes(&mut self) -> (&mut Gyroscopes, Spins<'_>) {
        let Self { velocities, free_velocities: free, turns, forcings, gyroscopes, .. } = self;
        (gyroscopes, Spins { velocities, free, turns, forcings })
    }

    /// Moves every body at its current velocity for `h` seconds.
    pub fn integrate_positions(&mut self, h: f32) {
        let velocities = self.velocities.as_chunks::<LANES>().0;
        let displacements = self.displacements.as_chunks_mut::<LANES>().0;
        let turns = self.turns.as_chunks_mut::<LANES>().0;
        for ((velocities, displacements), turns) in velocities.iter().zip(displacements).zip(turns) {
            let mut spins = [Vec3A::ZERO; LANES];
            for lane in 0..LANES {
                let moved = velocities[lane] * h;
                displacements[lane] = displacements[lane] + moved;
                spins[lane] = moved.angular;
            }
            let turn = QuatLanes::from_rotation_vector(Vec3Lanes::from_rows(spins));
            *turns = (turn * QuatLanes::from_rows(*turns)).to_rows();
        }
        self.gyroscopes.displace(self.velocities, self.displacements, h);
    }
}

/// `vector`, shortened to `length` if it is longer, even if its square overflows.
#[cold]
fn limit(vector: Vec3A, length: f32) -> Vec3A {
    if vector.length_squared() <= length * length {
        return vector;
    }
    (vector / vector.abs().max_element()).normalize_or_zero() * length
}
