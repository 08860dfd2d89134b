//! The step of all the softs of a world.
//!
//! Each takes a power of two of substeps, so theirs fall together on the ticks of the one that takes most. That lets several
//! share a body without all paying for the heaviest load.

use super::Soft;
use super::constraints::{plan_volume, solve_volume};
use super::detection::Detector;
use super::mutual::{Pair, find_pairs, solve_pairs};
use super::rigid::{Clock, RigidCopies, RigidCopy};
use crate::body::Velocity;
use crate::math::{Pose, Quat, Vec3A};
use crate::world::World;

/// A load calls for more substeps if, in one, it moves a particle by more than this share of the spacing.
const ALLOWED_STRAIN: f32 = 0.1;

/// Half as many substeps give four times the strain. They are taken once that has been within half of what is allowed…
const EASY_STRAIN: f32 = ALLOWED_STRAIN / 8.0;

/// …for this many seconds.
const EASY_TIME: f32 = 0.5;

/// The rate of substeps may fall short by this share, so that rounding in the timestep does not double them.
const RATE_TOLERANCE: f32 = 0.99;

/// A soft's way through one step.
#[derive(Default)]
pub struct Pace {
    /// Its substeps, or zero while it sleeps.
    pub count: u32,
    /// The present one, from 1.
    pub substep: u32,
    pub clock: Clock,
    /// The farthest that a load has moved a particle in a substep.
    pub strain: f32,
    /// Whether it touches or is held by a body that is awake.
    pub touches_awake: bool,
    /// The place of its first guard's copy.
    pub first_guard: u32,
    /// If it is tethered, the mean velocity of its immovable pins.
    pub pin_velocity: Option<Vec3A>,
    is_restless: bool,
    /// Whether it has a substep at the present tick.
    is_due: bool,
}

impl Pace {
    /// How many substeps are left, with the present one.
    pub fn remaining(&self) -> f32 {
        (self.count + 1 - self.substep) as f32
    }

    pub fn note_touch(&mut self, copy: &RigidCopy) {
        self.touches_awake |= copy.is_dynamic || copy.body.is_some() && copy.velocity.get() != Velocity::ZERO;
        copy.is_disturbed.set(copy.is_disturbed.get() || self.is_restless);
    }
}

impl Clock {
    /// Of one of `count` substeps, from 1.
    fn of(timestep: f32, substep: u32, count: u32) -> Self {
        let (substep, count) = (substep as f32, count as f32);
        Self { h: timestep / count, progress: substep / count, earliness: (0.5 * (count + 1.0) - substep) / count }
    }
}

/// Steps softs. It keeps only working memory.
#[derive(Default)]
pub struct Stepper {
    copies: RigidCopies,
    detector: Detector,
    pairs: Vec<Pair>,
    gradients: Vec<Vec3A>,
}

impl Stepper {
    /// Moves some softs through the step that the world must take next. Their bodies must be enabled, and their colliders
    /// [shown](Soft::show).
    pub fn step(&mut self, world: &mut World, softs: &mut [Soft]) {
        let timestep = world.settings().timestep;
        wake_disturbed(world, softs);
        plan_substeps(world, softs);
        self.copies.start_step();
        let mut ticks = 0;
        for soft in softs.iter_mut().filter(|soft| soft.pace.count > 0) {
            ticks = ticks.max(soft.pace.count);
            self.start(world, soft);
        }
        for tick in 1..=ticks {
            self.copies.advance(&Clock::of(timestep, tick, ticks));
            for soft in &mut *softs {
                soft.pace.is_due = soft.pace.count > 0 && tick * soft.pace.count % ticks == 0;
                if soft.pace.is_due {
                    self.move_particles(soft, timestep);
                }
            }
            self.collide(world, softs);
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
        soft.hide(world);
        soft.start_holds(world, &mut self.copies);
        soft.pace.first_guard = self.copies.list.len() as u32;
        soft.guards.iter().for_each(|guard| self.copies.add_steady(guard.pose.position, guard.velocity));
    }

    #[inline(never)]
    fn move_particles(&mut self, soft: &mut Soft, timestep: f32) {
        soft.pace.substep += 1;
        soft.pace.clock = Clock::of(timestep, soft.pace.substep, soft.pace.count);
        let Clock { h, progress, .. } = soft.pace.clock;
        soft.particles.advance(h, (1.0 + soft.properties.damping * h).recip(), h);
        soft.lead_holds(&self.copies);
        soft.bundles.solve(&soft.particles, (h * h).recip());
        if soft.surface.is_chain {
            soft.solve_chain(&self.copies);
        }
        if soft.properties.volume > 0.0 {
            let [first, last] = soft.volumes;
            solve_volume(&soft.surface.elements, &soft.particles, first + (last - first) * progress, &mut self.gradients);
        }
        soft.solve_holds(&self.copies);
    }

    #[inline(never)]
    fn collide(&mut self, world: &World, softs: &mut [Soft]) {
        let (mut mutual_clock, mut has_stale_pairs) = (None, false);
        for soft in softs.iter().filter(|soft| soft.pace.is_due && soft.properties.has_soft_contacts) {
            mutual_clock = Some(soft.pace.clock);
            has_stale_pairs = has_stale_pairs || soft.has_stale_contacts(&self.copies);
        }
        for soft in softs.iter_mut().filter(|soft| soft.pace.is_due) {
            if if soft.properties.has_soft_contacts { has_stale_pairs } else { soft.has_stale_contacts(&self.copies) } {
                soft.detect(world, &mut self.copies, &mut self.detector);
            }
        }
        if has_stale_pairs {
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
        softs.iter_mut().filter(|soft| soft.pace.is_due).for_each(|soft| soft.solve_contacts(&self.copies));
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

/// Those that collide with each other take the same number.
#[inline(never)]
fn plan_substeps(world: &World, softs: &mut [Soft]) {
    let settings = world.settings();
    let (most, mut mutual) = (1 << settings.max_substeps.max(settings.substeps).ilog2(), 0);
    for soft in &mut *softs {
        let least = (soft.properties.substep_rate * settings.timestep * RATE_TOLERANCE) as u32;
        let count = least.saturating_add(1).max(soft.memory.substeps).min(most).next_power_of_two();
        soft.pace = Pace { count: if soft.is_sleeping() { 0 } else { count }, is_restless: soft.is_restless(), ..Pace::default() };
        mutual = mutual.max(if soft.properties.has_soft_contacts { soft.pace.count } else { 0 });
    }
    for soft in softs.iter_mut().filter(|soft| soft.properties.has_soft_contacts && !soft.is_sleeping()) {
        soft.pace.count = mutual;
    }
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
        let squares = particles.mean(&|index| particles.velocities[index as usize] * particles.velocities[index as usize]);
        let (mut center, moved) = (particles.mean(&|index| particles.at(index)), particles.farthest_from(&particles.started));
        if !(squares.element_sum() + center.length_squared() + moved).is_finite() {
            // The arithmetic has overflowed, so it is stopped where it was.
            particles.positions.iter().for_each(|position| position.set(Default::default()));
            (0..).zip(&particles.started).for_each(|(index, &start)| particles.shift(index, start));
            particles.velocities.fill(Vec3A::ZERO);
            center = Vec3A::ZERO;
        }
        (0..particles.rest.len() as u32).for_each(|index| particles.shift(index, -center));
        if self.properties.internal_damping > 0.0 {
            self.damp_deformation(timestep);
        }
        self.origin += center.as_dvec3();
        self.show(world);
        world.set_pose(self.body, Pose { position: self.origin, rotation: Quat::IDENTITY }, true);
        self.update_sleep(world, moved);
        self.update_substeps(timestep);
    }

    /// A change of stiffness would disturb a soft that is still, so that keeps its count.
    fn update_substeps(&mut self, timestep: f32) {
        let (strain, count, memory) = (self.pace.strain / self.properties.spacing, self.pace.count, &mut self.memory);
        memory.easy_time = if strain < EASY_STRAIN && memory.still_time == 0.0 { memory.easy_time + timestep } else { 0.0 };
        if strain > ALLOWED_STRAIN {
            memory.substeps = count * if strain > 4.0 * ALLOWED_STRAIN { 4 } else { 2 };
        } else if memory.easy_time > EASY_TIME {
            (memory.substeps, memory.easy_time) = (count / 2, 0.0);
        }
    }
}
