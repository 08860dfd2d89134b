//! Particles that are held at a point of the world or of a body.

use super::Soft;
use super::contact::Side;
use super::rigid::{RigidCopies, turn_of};
use crate::math::{DVec3, Vec3A, max, min};
use crate::storage::BodyId;
use crate::world::World;

/// A pin of limited force closes its distance at this rate, per second.
const DRAG_RATE: f32 = 20.0;

/// From afar it comes no faster than half of this deceleration can stop, in m/s², so that it does not overshoot.
const DRAG_BRAKING: f32 = 20.0;

/// In a substep it corrects its particle by at most this share of the spacing, which the neighbours can follow.
const MAX_DRAG: f32 = 0.25;

/// An anchor that goes faster than this, in m/s, has been put somewhere else.
const JUMP_SPEED: f32 = 60.0;

/// Holds one particle.
#[derive(Clone, Copy)]
pub struct Pin {
    /// Its index.
    pub particle: u32,
    /// What holds it, unless that is the world.
    pub body: Option<BodyId>,
    /// Where it is to be by the end of the step, in that one's frame.
    pub anchor: DVec3,
    /// In newtons. A pin with a finite one drags its particle.
    pub max_force: f32,
}

/// A pin during a step.
pub struct Hold {
    pub particle: u32,
    pub copy: u32,
    /// The copy's centre of mass and the anchor's arm from there, as the step began.
    center: Vec3A,
    first_arm: Vec3A,
    /// The arm as it is now.
    pub arm: Vec3A,
    /// How far from the anchor the particle began. That is made up evenly through the step.
    lag: Vec3A,
    max_force: f32,
}

impl Hold {
    /// Brings its arm up to date, and returns where its particle should be.
    #[inline(never)]
    fn aim(&mut self, copies: &RigidCopies, progress: f32) -> Vec3A {
        let shift = copies.list[self.copy as usize].shift.get();
        self.arm = turn_of(shift.angular) * self.first_arm;
        self.center + shift.linear + self.arm + self.lag * (1.0 - progress)
    }
}

impl Soft {
    pub(super) fn start_holds(&mut self, world: &World, copies: &mut RigidCopies) {
        let (mut sum, mut count, timestep) = (Vec3A::ZERO, 0.0, world.settings().timestep);
        self.holds.clear();
        for &Pin { particle, body, anchor, max_force } in &self.pins {
            let anchor = body.map_or(anchor, |body| world.pose(body).transform_point(anchor.as_vec3a()));
            let copy = body.map_or(0, |body| copies.of(world, body, self.is_restless()));
            let mover = &copies.list[copy as usize];
            let center = if copy == 0 { anchor } else { mover.center };
            let (arm, center) = ((anchor - center).as_vec3a(), (center - self.origin).as_vec3a());
            let mut lag = Vec3A::ZERO;
            if max_force == f32::INFINITY {
                lag = self.particles.at(particle) - center - arm;
                let is_jump = mover.is_dynamic || lag.length() > JUMP_SPEED * timestep;
                if self.surface.is_chain && is_jump {
                    // It is then a stretch, which the chain takes up gently.
                    self.particles.shift(particle, -std::mem::take(&mut lag));
                    self.particles.predicted[particle as usize] = self.particles.at(particle);
                }
                // A chain's solver reaches through such a particle to the body.
                if !mover.is_dynamic || self.surface.is_chain {
                    self.particles.set_inverse_mass(particle, 0.0);
                    (sum, count) = (sum + mover.velocity.get().at(arm) - lag / timestep, count + 1.0);
                }
            }
            self.pace.note_touch(mover);
            self.holds.push(Hold { particle, copy, center, first_arm: arm, arm, lag, max_force });
        }
        self.pace.pin_velocity = (count > 0.0 && !self.bundles.tethers.is_empty()).then_some(sum / count);
    }

    /// Moves the particles that have no mass of their own to their anchors, and pulls on those that are dragged.
    #[inline(never)]
    pub(super) fn lead_holds(&mut self, copies: &RigidCopies) {
        let (particles, clock) = (&self.particles, &self.pace.clock);
        for hold in &mut self.holds {
            let (index, target) = (hold.particle, hold.aim(copies, clock.progress));
            if hold.max_force < f32::INFINITY {
                let before = particles.before(index, clock.h);
                let rate = min(DRAG_RATE, (DRAG_BRAKING / before.distance(target)).sqrt());
                let wanted = before.lerp(target, min(rate * clock.h, 1.0));
                let most = hold.max_force * particles.inverse_mass(index) * clock.h * clock.h;
                let (way, distance) = (wanted - particles.at(index)).normalize_and_length();
                particles.shift(index, way * min(distance, min(most, MAX_DRAG * self.properties.spacing)));
            } else if particles.inverse_mass(index) == 0.0 {
                particles.positions[index as usize].set(target.extend(0.0));
            }
        }
    }

    /// Draws the other pinned particles and their dynamic bodies together.
    pub(super) fn solve_holds(&mut self, copies: &RigidCopies) {
        let (particles, clock) = (&self.particles, &self.pace.clock);
        for hold in &mut self.holds {
            let own = particles.inverse_mass(hold.particle);
            if own > 0.0 && hold.max_force == f32::INFINITY {
                let (way, distance) =
                    (hold.aim(copies, clock.progress) - particles.at(hold.particle)).normalize_and_length();
                let anchor =
                    copies.list[hold.copy as usize].at(hold.arm).without_rebound(-way, self.pace.pin_velocity, 0.0);
                let push = way * (distance / (own + anchor.mobility(way)));
                particles.shift(hold.particle, push * own);
                anchor.push(-push, clock);
                self.pace.strain = max(self.pace.strain, distance);
            }
        }
    }
}
