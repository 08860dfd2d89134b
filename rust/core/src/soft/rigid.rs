//! Copies of the bodies that softs meet. They move through the substeps, and their bodies are then given what they took.
//!
//! Their [supports](super::supports) pass a load on through a stack or a mechanism.

use std::cell::Cell;

use super::contact::Side;
use super::supports::{Supports, joint_load};
use crate::body::{Displacement, InverseMass, Velocity};
use crate::math::{DVec3, Quat, Vec3A, clamp, min};
use crate::storage::BodyId;
use crate::world::{Settings, World};

/// Past this many copies, a body that a soft feels only through others keeps its velocity.
const MAX_INDIRECT: usize = 64;

/// With one substep a force and an impulse have the same effect, and nothing could be made up by trading one for the other.
const MOST_STEADY: f32 = 0.75;

/// The range of speeds over which a push fades, in m/s.
const MAX_REBOUND: f32 = 1.0;

/// One substep.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// Its length, in seconds.
    pub h: f32,
    /// How much of the step has gone by its end.
    pub progress: f32,
}

#[derive(Default)]
pub struct RigidCopy {
    pub body: Option<BodyId>,
    /// Its centre of mass as the step began.
    pub center: DVec3,
    /// Whether it gives way.
    pub is_dynamic: bool,
    /// Whether a soft that is on the move has touched it.
    pub is_disturbed: Cell<bool>,
    /// How far it has gone in this step.
    pub shift: Cell<Displacement>,
    pub velocity: Cell<Velocity>,
    /// How far it last sank into a support, as a share of its size.
    pub sag: Cell<f32>,
    pub size: f32,
    inverse_mass: InverseMass,
    acceleration: Velocity,
    /// Whether a support bears on it, or has in this step.
    pub is_supported: Cell<bool>,
    /// What softs have given it, as a linear and an angular impulse.
    impulse: Cell<Velocity>,
}

/// A point of a copy.
#[derive(Clone, Copy)]
pub struct RigidPoint<'a> {
    pub copy: &'a RigidCopy,
    /// From the centre of mass.
    pub arm: Vec3A,
    /// Whether its pushes come from a soft, and so are handed to the body.
    pub is_recorded: bool,
    /// The share of a push that it takes.
    pub share: f32,
}

impl RigidPoint<'_> {
    /// The same point, as it is pushed along a `direction` by something with a `velocity`. The push fades as the point recedes
    /// from that (Hunt and Crossley, 1975), and is whole up to a `free_speed`.
    ///
    /// Cloth that cannot stretch, and a particle that is pinched, still give a little, by less the more substeps they take. They
    /// must not spring back as a trampoline would. The pins or the scenery take the difference.
    #[inline]
    pub fn without_rebound(self, direction: Vec3A, velocity: Option<Vec3A>, free_speed: f32) -> Self {
        let Some(velocity) = velocity else { return self };
        let receding = direction.dot(self.copy.velocity.get().at(self.arm) - velocity) - free_speed;
        Self { share: clamp(1.0 - receding / MAX_REBOUND, 0.0, self.share), ..self }
    }

    /// How far a push of one kg·m moves it.
    #[inline(never)]
    pub fn response(&self, push: Vec3A) -> Vec3A {
        self.copy.inverse_mass.response(push, self.arm.cross(push)).at(self.arm)
    }
}

impl Side for RigidPoint<'_> {
    #[inline]
    fn mobility(&self, direction: Vec3A) -> f32 {
        if self.copy.is_dynamic { self.response(direction).dot(direction) } else { 0.0 }
    }

    #[inline]
    fn push(&self, push: Vec3A, clock: &Clock) {
        if self.copy.is_dynamic {
            self.copy.push(
                Velocity { linear: push, angular: self.arm.cross(push) } * self.share,
                clock,
                self.is_recorded,
            );
        }
    }
}

impl RigidCopy {
    /// One that nothing turns aside.
    pub fn steady(center: DVec3, velocity: Velocity) -> Self {
        Self { center, velocity: velocity.into(), ..Self::default() }
    }

    pub fn is_pushed(&self) -> bool {
        self.impulse.get() != Velocity::ZERO
    }

    pub fn at(&self, arm: Vec3A) -> RigidPoint<'_> {
        RigidPoint { copy: self, arm, is_recorded: true, share: 1.0 }
    }

    #[inline(never)]
    fn push(&self, push: Velocity, clock: &Clock, is_recorded: bool) {
        let (moved, rate) = (self.inverse_mass.response(push.linear, push.angular), clock.h.recip());
        self.shift.set(self.shift.get() + moved);
        self.velocity.set(self.velocity.get() + moved * rate);
        if is_recorded {
            self.impulse.set(self.impulse.get() + push * rate);
        }
    }

    fn advance(&self, duration: f32) {
        self.sag.set(0.0);
        self.velocity.set(self.velocity.get() + self.acceleration * duration);
        self.shift.set(self.shift.get() + self.velocity.get() * duration);
    }
}

/// The turn about a vector by its length.
#[inline(never)]
pub fn turn_of(angular: Vec3A) -> Quat {
    if angular == Vec3A::ZERO { Quat::IDENTITY } else { Quat::from_scaled_axis(angular.into()) }
}

/// All the copies of one step. The first stands for all that does not move.
#[derive(Default)]
pub struct RigidCopies {
    pub list: Vec<RigidCopy>,
    /// Each body's place in that, or zero.
    places: Vec<u32>,
    supports: Supports,
    /// How many of the copies have their supports.
    supported_count: usize,
    /// How many seconds of the step have gone.
    time: f32,
}

impl RigidCopies {
    pub fn start_step(&mut self) {
        for body in self.list.drain(..).filter_map(|copy| copy.body) {
            self.places[body.0 as usize] = 0;
        }
        self.list.push(RigidCopy::default());
        self.supports.0.clear();
        (self.supported_count, self.time) = (0, 0.0);
    }

    /// The place of a body's copy, which is made if need be. Unless the caller `wakes` it, a sleeping body is immovable.
    #[inline(never)]
    pub fn of(&mut self, world: &World, body: BodyId, wakes: bool) -> u32 {
        let place = self.find(world, body, wakes, true);
        while let Some(copy) = self.list.get(self.supported_count) {
            if let Some(body) = copy.body.filter(|_| copy.is_dynamic) {
                self.add_supports(world, body, wakes);
            }
            // One that is met late has been moving since the step began.
            let copy = &mut self.list[self.supported_count];
            let gained = if copy.is_supported.get() { Velocity::ZERO } else { copy.acceleration * self.time };
            copy.shift.set((copy.velocity.get() + gained * 0.5) * self.time);
            copy.velocity.set(copy.velocity.get() + gained);
            self.supported_count += 1;
        }
        place
    }

    #[inline(never)]
    fn find(&mut self, world: &World, body: BodyId, wakes: bool, gives_way: bool) -> u32 {
        let (record, motion, slot) = (&world.bodies.records[body], &world.bodies.motions[body], body.0 as usize);
        if !record.properties.enabled || !record.is_dynamic() && !world.is_awake(body) {
            return 0;
        }
        self.places.resize(self.places.len().max(slot + 1), 0);
        if self.places[slot] == 0 {
            let mut copy = RigidCopy::steady(motion.center(), world.bodies.effective_velocity(body));
            (copy.body, copy.size) = (Some(body), record.size());
            copy.is_dynamic = gives_way && record.is_dynamic() && (wakes || world.is_awake(body));
            if copy.is_dynamic {
                copy.inverse_mass = record.inertia.world_inverse_mass(motion.pose.rotation, record.properties.locks);
                let load = Velocity { linear: record.force, angular: record.torque } + joint_load(world, body);
                let gravity = record.properties.acceleration(world.settings().gravity) / record.inertia.inverse_mass;
                copy.acceleration = copy.inverse_mass.response(load.linear + gravity, load.angular);
            }
            self.places[slot] = self.list.len() as u32;
            self.list.push(copy);
        }
        self.places[slot]
    }

    fn add_supports(&mut self, world: &World, body: BodyId, wakes: bool) {
        let (own, mut supports) = (self.supported_count as u32, std::mem::take(&mut self.supports));
        let mut ends = |first: Option<BodyId>, other: Option<BodyId>| {
            let place = other.map_or(0, |other| self.find(world, other, wakes, self.list.len() < MAX_INDIRECT));
            let is_known = place < own && self.list[place as usize].is_dynamic;
            (!is_known).then_some(if first == Some(body) { [own, place] } else { [place, own] })
        };
        let is_supported = supports.add(world, body, &mut ends);
        (self.list[own as usize].is_supported, self.supports) = (is_supported.into(), supports);
    }

    /// Adds a copy that has no body.
    pub fn add_steady(&mut self, center: DVec3, velocity: Velocity) {
        self.list.push(RigidCopy::steady(center, velocity));
        self.supported_count = self.list.len();
    }

    /// Moves them through the shortest of the softs' substeps.
    pub fn advance(&mut self, clock: &Clock) {
        self.time += clock.h;
        self.list[1..].iter().for_each(|copy| copy.advance(clock.h));
        self.supports.solve(&self.list, clock);
    }

    /// Gives the bodies what their copies took, as a force for the step that follows. A free body gets some as an impulse at
    /// the start instead, so that it also ends where its copy did.
    pub fn hand_over(&self, world: &mut World) {
        let Settings { timestep, substeps, .. } = world.settings();
        // A steady force takes a body this share of the way that its impulse would, given all at the start.
        let steady = min(0.5 + 0.5 / substeps as f32, MOST_STEADY);
        for copy in &self.list {
            let (Some(body), mut impulse) = (copy.body, copy.impulse.get()) else { continue };
            let is_pushed = copy.is_pushed() && (impulse.linear + impulse.angular).is_finite();
            if world.bodies.records[body].is_dynamic()
                && (copy.is_disturbed.get() || is_pushed && !world.is_awake(body))
            {
                world.wake(body);
            }
            if !is_pushed {
                continue;
            }
            let (record, motion) = (&mut world.bodies.records[body], &mut world.bodies.motions[body]);
            if !copy.is_supported.get() {
                let shortfall = copy.shift.get() * timestep.recip()
                    - motion.velocity
                    - (copy.velocity.get() - motion.velocity) * steady;
                let (jump, inertia) = (shortfall * (1.0 - steady).recip(), &record.inertia);
                let axes = motion.pose.rotation * inertia.principal_axes;
                impulse.linear -= jump.linear / inertia.inverse_mass;
                impulse.angular -= axes * (axes.conjugate() * jump.angular / inertia.inverse_moments);
                motion.velocity = motion.velocity + jump;
            }
            record.force += impulse.linear / timestep;
            record.torque += impulse.angular / timestep;
            world.mark_edited(body);
        }
    }
}
