//! What its tethers do to a character. The solver moves what hangs on it, and takes it for immovable, so the character's own part
//! is worked out here.

use super::mover::{Mover, REACH};
use super::slide::Gait;
use super::tethers::Tether;
use crate::math::{Vec3A, clamp, max, min};

/// The fastest that reeling in sets a character going, in m/s.
const MAX_REELING: f32 = 50.0;

/// How many radii a character gives way in a step to something jointed to it that is stuck.
const GIVING_WAY: f32 = 0.5;

/// Stands in for infinite damping.
const RIGID_DAMPING: f32 = 1e20;

impl Mover<'_> {
    /// Takes the impulses of the tethers' springs, by implicit Euler.
    pub fn take_drives(&mut self) {
        let timestep = self.context.timestep;
        for index in 0..self.workspace.tethers.len() {
            let tether = self.workspace.tethers[index];
            let (outward, length) = (self.position + tether.arm - tether.anchor).normalize_and_length();
            for drive in tether.drives.into_iter().flatten().filter(|_| length > 0.0) {
                let velocity = self.character.wish + self.character.momentum + self.character.ground_velocity;
                // This is the step's mean velocity, which has half of the step's fall.
                let fall =
                    if self.character.ground.is_some() { Vec3A::ZERO } else { self.gravity() * (0.5 * timestep) };
                let rate = outward.dot(velocity + fall - tether.travel / timestep) - drive.target_velocity;
                let (spring, inverse_mass) =
                    (drive.spring, self.build.mass.recip() + self.lightness_of(&tether, outward));
                let stiffness = spring.stiffness + spring.stiffness_per_mass / inverse_mass;
                let damping = min(spring.damping + spring.damping_per_mass / inverse_mass, RIGID_DAMPING);
                // A slow spring is taken at the start of the step, where it loses no energy.
                let implicit_share = min(2.0 * stiffness * inverse_mass * timestep * timestep, 1.0);
                let resistance = (damping + implicit_share * stiffness * timestep) * timestep;
                let wanted = (stiffness * timestep * (drive.target_position - length) - resistance * rate)
                    / (1.0 + resistance * inverse_mass);
                let impulse = outward * clamp(wanted, drive.min_force * timestep, drive.max_force * timestep);
                let gain = impulse / self.build.mass;
                if (gain + self.gravity() * timestep).dot(self.up) > 0.0 {
                    self.stand_on(None);
                }
                self.character.momentum += if self.character.ground.is_some() { self.flatten(gain) } else { gain };
                // The solver has the spring act on a dynamic body by itself.
                if tether.other.is_none_or(|other| !self.world.bodies.records[other].is_dynamic()) {
                    self.note_load(&tether, impulse / timestep);
                }
            }
        }
    }

    /// The part of a level `stride` that stays within the reach of the tethers that hold firm. Without this, a character
    /// would walk up into the air at the end of its rope. It pulls on them as it would push what is in its way.
    pub fn restrain(&mut self, mut stride: Vec3A) -> Vec3A {
        for index in 0..self.workspace.tethers.len() {
            let tether = self.workspace.tethers[index];
            let offset = self.position + tether.arm - tether.anchor - tether.travel;
            let (level, height) = (self.flatten(offset), offset.dot(self.up));
            let [near, far] = tether.limits.map(|limit| max(max(limit, 0.0).powi(2) - height * height, 0.0).sqrt());
            let (outward, reach) = (level + stride).normalize_and_length();
            let allowed = clamp(reach, min(near, level.length()), max(far, level.length()));
            if tether.is_followed || allowed == reach || reach == 0.0 {
                continue;
            }
            stride = outward * allowed - level;
            let inverse_mass = self.lightness_of(&tether, outward) * self.context.timestep.powi(2);
            let force =
                outward * clamp((reach - allowed) / inverse_mass, -self.build.push_force, self.build.push_force);
            self.pull_on(&tether, force);
        }
        stride
    }

    /// Brings the end of its move from `start` within the tethers' limits.
    pub fn hold(&mut self, start: Vec3A) {
        let last_stretch = std::mem::take(&mut self.character.stretch);
        // Those that hold firm come last, and so take priority.
        for is_followed in [true, false] {
            for index in 0..self.workspace.tethers.len() {
                let tether = self.workspace.tethers[index];
                if tether.is_followed == is_followed {
                    self.pull(&tether, start, last_stretch);
                }
            }
        }
    }

    /// It is pulled along the line that the tether had at the start, as in SHAKE (Ryckaert, Ciccotti and Berendsen, 1977), so
    /// that a swing keeps its energy.
    #[inline(never)]
    fn pull(&mut self, tether: &Tether, start: Vec3A, last_stretch: f32) {
        let (timestep, [least, most], from) = (self.context.timestep, tether.limits, self.position);
        let (before, after) = (start + tether.arm - tether.anchor, from + tether.arm - tether.anchor - tether.travel);
        let limit = clamp(after.length(), least, most);
        if limit == after.length() {
            return;
        }
        // The root of |after − excess × line| = limit. If the line misses that sphere, the pull is straight to it.
        let line = before.normalize_or_zero();
        let square = limit * limit - after.reject_from_normalized(line).length_squared();
        let (line, excess) = if square > 0.0 && after.dot(line) > 0.0 {
            (line, after.dot(line) - square.sqrt())
        } else {
            (after.normalize_or(self.up), after.length() - limit)
        };
        let within = |amount: f32, bound: f32| clamp(amount, min(bound, 0.0), max(bound, 0.0));
        let stretch = within(before.length() - clamp(before.length(), least, most), excess);
        let share = 1.0 / (1.0 + self.build.mass * self.lightness_of(tether, line));
        let (pull, gain) = if tether.is_followed {
            // A stretch that was there at the start is the other end's to take up, unless that is stuck, so that the joint pulls
            // harder than the character can. Then the character stops and gives way, but is not thrown back.
            let load = tether.joint.map_or(0.0, |joint| self.world.joint_load(joint).force.length());
            let outward = within((from - start).dot(line), excess);
            let shared = within(share * (excess - stretch), outward + share * within(-tether.travel.dot(line), excess));
            if load > self.build.push_force && stretch.abs() > self.build.skin() {
                let most = outward.abs() + GIVING_WAY * self.build.radius;
                (clamp(excess, -most, most), outward)
            } else {
                (shared, shared)
            }
        } else {
            // A rope that is shortened once puts the character in place. One that is reeled in sets it going.
            self.character.stretch = max(self.character.stretch, min(stretch.abs(), MAX_REELING * timestep));
            (excess, share * (excess - stretch + clamp(stretch, -last_stretch, last_stretch)))
        };
        if -pull * line.dot(self.up) > REACH * self.build.skin() {
            self.stand_on(None);
        }
        let is_grounded = self.character.ground.is_some();
        let (translation, gait) =
            if is_grounded { (self.flatten(line * -pull), Gait::Walk) } else { (line * -pull, Gait::Drift) };
        let met = self.slide(translation, gait);
        self.note_hits(met, translation);
        let (change, momentum) =
            (line * (within(gain, (from - self.position).dot(line)) / timestep), self.character.momentum);
        if !is_grounded {
            self.character.momentum -= change;
        } else if momentum.dot(change) > 0.0 {
            self.character.momentum -= self.flatten(change).clamp_length_max(momentum.dot(change.normalize()));
        }
        if !tether.is_followed {
            self.pull_on(tether, change * (self.build.mass / timestep));
        }
    }

    /// Has a tether pass a force from the character to its other end.
    #[inline(never)]
    fn pull_on(&mut self, tether: &Tether, force: Vec3A) {
        tether.other.into_iter().for_each(|other| self.push(other, self.to_world(tether.anchor), force));
        self.note_load(tether, -force);
    }

    /// The inverse mass of a tether's other end, along a unit vector.
    fn lightness_of(&self, tether: &Tether, along: Vec3A) -> f32 {
        tether.other.map_or(0.0, |other| self.world.inverse_mass_at(other, self.to_world(tether.anchor), along))
    }

    /// Takes note of a `force` that a tether has put on the character, unknown to the solver.
    fn note_load(&mut self, tether: &Tether, force: Vec3A) {
        if let Some(joint) = tether.joint.filter(|_| !self.character.loads.is_full()) {
            self.character.loads.push((joint, force));
        }
    }
}
