//! The step of all the softs of a world.
//!
//! Each takes a power of two of substeps, and doubles that as soon as a load strains it. So theirs fall together on common
//! ticks, which lets several share a body without all paying for the heaviest load.

use super::Soft;
use super::constraints::{HINGE_PERIOD, plan_volume, solve_volume};
use super::detection::Detector;
use super::mutual::{Pair, find_pairs, solve_pairs};
use super::rigid::{Clock, RigidCopies, RigidCopy};
use crate::body::Velocity;
use crate::math::{Pose, Quat, Vec3A, max};
use crate::world::World;

/// A load calls for more substeps if, in one, it moves a particle by more than this share of the spacing.
const ALLOWED_STRAIN: f32 = 0.1;

/// So does one that presses a body into its supports by more than this share of its size.
const ALLOWED_SAG: f32 = 5e-4;

/// Half as many substeps give four times the strain. They are taken once that has been within half of what is allowed…
const EASY_STRAIN: f32 = ALLOWED_STRAIN / 8.0;

/// …for this many seconds.
const EASY_TIME: f32 = 0.15;

/// Contacts between softs cost the most to find, and last for at least this share of a step.
const PAIRING_INTERVAL: f32 = 0.25;

/// A bound on the mean distance of particles from their body, in metres, and on their mean speed, in m/s.
const MAX_MAGNITUDE: f32 = 1e6;

/// The rate of substeps may fall short by this share, so that rounding in the timestep does not double them.
const RATE_TOLERANCE: f32 = 0.99;

/// A soft's way through one step.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// Its substeps, or zero while it sleeps.
    pub count: u32,
    /// How many it has begun.
    pub substep: u32,
    pub clock: Clock,
    /// The farthest that a load has moved a particle in this substep, and in any.
    pub strain: f32,
    most_strain: f32,
    /// Whether it touches or is held by a body that is awake.
    pub touches_awake: bool,
    /// The place of its first guard's copy.
    pub first_guard: u32,
    /// If it is tethered, the mean velocity of its immovable pins.
    pub pin_velocity: Option<Vec3A>,
    is_restless: bool,
    /// Whether it has a substep at the present tick.
    is_due: bool,
    has_new_contacts: bool,
}

impl Pace {
    /// How many substeps are left, with the present one.
    pub fn remaining(&self) -> f32 {
        (self.count + 1 - self.substep) as f32
    }

    /// The tick that its next substep ends on, of so many in the step.
    fn next_tick(&self, ticks: u32) -> u32 {
        (ticks * (self.substep + 1)).checked_div(self.count).unwrap_or(u32::MAX)
    }

    pub fn note_touch(&mut self, copy: &RigidCopy) {
        self.touches_awake |= copy.is_dynamic || copy.body.is_some() && copy.velocity.get() != Velocity::ZERO;
        copy.is_disturbed.set(copy.is_disturbed.get() || self.is_restless);
    }
}

/// Steps softs. It keeps only working memory.
#[derive(Default)]
pub struct Stepper {
    copies: RigidCopies,
    detector: Detector,
    pairs: Vec<Pair>,
    /// The progress through the step before which those are not found again.
    next_pairing: f32,
    gradients: Vec<Vec3A>,
}

impl Stepper {
    /// Moves some softs through the step that the world must take next. Their bodies must be enabled, and their colliders
    /// [shown](Soft::show).
    pub fn step(&mut self, world: &mut World, softs: &mut [Soft]) {
        let timestep = world.settings().timestep;
        wake_disturbed(world, softs);
        let ticks = 1 << world.settings().max_substeps.max(world.settings().substeps).max(HINGE_PERIOD).ilog2();
        self.copies.start_step();
        self.next_pairing = 0.0;
        for soft in &mut *softs {
            let least = (soft.properties.substep_rate * timestep * RATE_TOLERANCE) as u32;
            let count =
                least.saturating_add(1).max(soft.memory.substeps).max(HINGE_PERIOD).min(ticks).next_power_of_two();
            soft.pace = Pace {
                is_restless: soft.is_restless(),
                clock: Clock { h: timestep, progress: 0.0 },
                ..Pace::default()
            };
            if !soft.is_sleeping() {
                soft.pace.count = count;
                self.start(world, soft);
            }
        }
        let mut now = 0;
        while let Some(next) = next_tick(softs, ticks) {
            let progress = next as f32 / ticks as f32;
            self.copies.advance(&Clock { h: timestep * (next - now) as f32 / ticks as f32, progress });
            for soft in &mut *softs {
                soft.pace.is_due = soft.pace.next_tick(ticks) == next;
                if soft.pace.is_due {
                    self.move_particles(soft, Clock { h: timestep / soft.pace.count as f32, progress });
                }
            }
            self.collide(world, softs);
            now = next;
        }
        softs.iter_mut().filter(|soft| soft.has_moved()).for_each(|soft| soft.finish(world));
        self.copies.hand_over(world);
    }

    #[inline(never)]
    fn start(&mut self, world: &mut World, soft: &mut Soft) {
        let settings = world.settings();
        soft.particles.start_step(world.bodies.records[soft.body].properties.acceleration(settings.gravity));
        if soft.properties.wind != Vec3A::ZERO {
            soft.blow(settings.timestep);
        }
        if soft.properties.volume > 0.0 {
            let goal = [soft.properties.volume, settings.timestep];
            soft.volumes = plan_volume(&soft.surface.elements, &soft.particles, goal, &mut self.gradients);
        }
        soft.contacts.margin = -1.0;
        soft.hide(world);
        soft.start_holds(world, &mut self.copies);
        soft.pace.first_guard = self.copies.list.len() as u32;
        soft.guards.iter().for_each(|guard| self.copies.add_steady(guard.pose.position, guard.velocity));
    }

    #[inline(never)]
    fn move_particles(&mut self, soft: &mut Soft, clock @ Clock { h, progress }: Clock) {
        soft.particles.advance(soft.pace.clock.h, (1.0 + soft.properties.damping * h).recip(), h);
        (soft.pace.substep, soft.pace.clock) = (soft.pace.substep + 1, clock);
        soft.lead_holds(&self.copies);
        soft.bundles.solve(&soft.particles, (h * h).recip(), soft.pace.substep);
        if soft.properties.volume > 0.0 {
            let [first, last] = soft.volumes;
            solve_volume(
                &soft.surface.elements,
                &soft.particles,
                first + (last - first) * progress,
                &mut self.gradients,
            );
        }
        soft.solve_holds(&self.copies);
    }

    #[inline(never)]
    fn collide(&mut self, world: &World, softs: &mut [Soft]) {
        let (mut mutual_clock, mut has_stale_pairs) = (None, false);
        for soft in softs.iter_mut().filter(|soft| soft.pace.is_due && soft.surface.is_chain) {
            if soft.has_stale_contacts(&self.copies) || soft.has_slid() {
                has_stale_pairs |= soft.properties.has_soft_contacts;
                soft.detect(world, &mut self.copies, &mut self.detector);
            }
            soft.solve_chain(&self.copies);
        }
        for soft in softs.iter().filter(|soft| soft.pace.is_due && soft.properties.has_soft_contacts) {
            mutual_clock = Some(soft.pace.clock);
            has_stale_pairs = has_stale_pairs || soft.has_stale_contacts(&self.copies);
        }
        for soft in softs.iter_mut().filter(|soft| soft.pace.is_due) {
            let is_stale = soft.has_stale_contacts(&self.copies);
            if if soft.properties.has_soft_contacts { has_stale_pairs } else { is_stale } {
                soft.detect(world, &mut self.copies, &mut self.detector);
            }
            soft.pace.has_new_contacts = is_stale;
        }
        if has_stale_pairs
            && let Some(Clock { progress, .. }) = mutual_clock
            && progress >= self.next_pairing
        {
            self.next_pairing = progress + PAIRING_INTERVAL;
            self.pairs.clear();
            for (first, own) in softs.iter().enumerate().filter(|(_, soft)| soft.properties.has_soft_contacts) {
                for (second, other) in softs.iter().enumerate() {
                    if (own.pace.is_due || other.pace.is_due) && own.is_near(world, other) {
                        find_pairs(world, softs, [first, second], &mut self.pairs);
                    }
                }
            }
        }
        if let Some(clock) = mutual_clock {
            solve_pairs(softs, &mut self.pairs, &clock);
        }
        for soft in softs.iter_mut().filter(|soft| soft.pace.is_due) {
            // A chain has solved its own, unless that took it past its margin.
            if !soft.surface.is_chain || soft.pace.has_new_contacts {
                soft.solve_contacts(&self.copies);
            }
            let copies =
                soft.contacts.obstacles.iter().map(|it| it.copy).chain(soft.holds.iter().map(|hold| hold.copy));
            for copy in copies.map(|copy| &self.copies.list[copy as usize]).filter(|copy| copy.is_pushed()) {
                let strain = copy.sag.get() * (ALLOWED_STRAIN / ALLOWED_SAG) * soft.properties.spacing;
                soft.pace.strain = max(soft.pace.strain, strain);
            }
        }
    }
}

#[inline(never)]
fn wake_disturbed(world: &mut World, softs: &mut [Soft]) {
    for soft in &mut *softs {
        let body = &world.bodies.records[soft.body];
        if body.is_edited || body.is_displaced {
            soft.wake();
        }
        (soft.origin, soft.contacts.margin) = (world.pose(soft.body).position, soft.properties.thickness);
    }
    world.flush_edits();
    world.sync_for_queries();
    for soft in softs.iter_mut().filter(|soft| soft.is_sleeping()) {
        if soft.hash_surroundings(world) != soft.memory.surroundings {
            soft.wake();
        }
    }
    for place in 0..softs.len() {
        let own = &softs[place];
        let disturbs = |other: &Soft| other.is_restless() && other.is_near(world, own);
        if own.is_sleeping() && own.properties.has_soft_contacts && softs.iter().any(disturbs) {
            softs[place].wake();
        }
    }
}

/// Gives more substeps to those that have been strained, and returns the next tick of the step at which any is due. Those that
/// collide with each other take the same number.
#[inline(never)]
fn next_tick(softs: &mut [Soft], ticks: u32) -> Option<u32> {
    let mut mutual = 0;
    for Soft { pace, properties, .. } in &mut *softs {
        let strain = std::mem::take(&mut pace.strain) / properties.spacing;
        pace.most_strain = max(pace.most_strain, strain);
        if strain > ALLOWED_STRAIN && pace.count < ticks {
            (pace.count, pace.substep) = (2 * pace.count, 2 * pace.substep);
        }
        mutual = mutual.max(if properties.has_soft_contacts { pace.count } else { 0 });
    }
    for Soft { pace, .. } in softs.iter_mut().filter(|soft| soft.properties.has_soft_contacts && soft.has_moved()) {
        (pace.count, pace.substep) = (mutual, pace.substep * (mutual / pace.count));
    }
    softs.iter().map(|soft| soft.pace.next_tick(ticks)).min().filter(|&next| next <= ticks)
}

impl Soft {
    /// Whether it was awake for the last step that it was given.
    pub fn has_moved(&self) -> bool {
        self.pace.count > 0
    }

    /// Measures the particles from their centre of mass again, and moves its body there.
    #[inline(never)]
    fn finish(&mut self, world: &mut World) {
        let (timestep, particles) = (world.settings().timestep, &mut self.particles);
        particles.advance(self.pace.clock.h, 1.0, 0.0);
        let strides = particles.mean(&|index| {
            let (position, at) = (particles.at(index), index as usize);
            let excess = position.length_squared() + particles.velocities[at].length_squared();
            Vec3A::new(position.distance(particles.started[at]), excess, 0.0)
        });
        let (mut center, moved) =
            (particles.mean(&|index| particles.at(index)), particles.farthest_from(&particles.started));
        let is_sound = strides.y < MAX_MAGNITUDE * MAX_MAGNITUDE;
        if !is_sound {
            // The arithmetic is about to overflow, so it is stopped where it was.
            particles.positions.iter().for_each(|position| position.set(Default::default()));
            (0..).zip(&particles.started).for_each(|(index, &start)| particles.shift(index, start));
            particles.velocities.fill(Vec3A::ZERO);
            center = Vec3A::ZERO;
        }
        (0..particles.rest.len() as u32).for_each(|index| particles.shift(index, -center));
        if is_sound && self.properties.internal_damping > 0.0 {
            self.damp_deformation(timestep);
        }
        self.origin += center.as_dvec3();
        self.show(world);
        world.set_pose(self.body, Pose { position: self.origin, rotation: Quat::IDENTITY }, true);
        self.update_sleep(world, [moved, strides.x]);
        self.update_substeps(timestep);
    }

    /// A change of stiffness would disturb a soft that is still, so that keeps its count.
    fn update_substeps(&mut self, timestep: f32) {
        let (Pace { most_strain, count, .. }, is_restless, memory) = (self.pace, self.is_restless(), &mut self.memory);
        memory.easy_time = if most_strain < EASY_STRAIN && is_restless { memory.easy_time + timestep } else { 0.0 };
        memory.substeps = count;
        if memory.easy_time > EASY_TIME {
            (memory.substeps, memory.easy_time) = (count / 2, 0.0);
        }
    }
}
