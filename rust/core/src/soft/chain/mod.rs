//! A rope's substep. Its segments and its contacts are solved all at once, as light particles must hold heavy loads.
//!
//! Forces here are multiplied by the square of the substep.

mod system;

use system::{Node, Spring, System, solve_block};

use super::Soft;
use super::contact::Side;
use super::rigid::RigidCopies;
use crate::math::{DMat3, DVec3, Vec3A, max, min};

/// The least compliance of a segment or a contact, as a share of a particle's inverse mass.
const LEAST_COMPLIANCE: f32 = 1e-7;

/// The mass of a pinned particle, as a multiple of its own.
const IMMOVABLE: f64 = 1e15;

/// A stretch or an overlap that a substep starts with is undone by this share of itself, and at no more than this speed, in m/s.
/// All of it would jerk the load.
const RECOVERY: f32 = 0.2;
const RECOVERY_SPEED: f32 = 0.5;

/// The speed is greater by this much for each metre that the whole rope is too long, per second.
const RECOVERY_RATE: f32 = 3.0;

/// Recovery adds no more than this speed to the whole rope in one substep, in m/s.
const DRIVEN_RECOVERY: f32 = 0.05;

/// The farthest that it slides on one set of contacts, as a share of a segment.
const MAX_SLIDE: f32 = 0.05;

/// A taut rope's contacts give by this share of its radius under a load equal to its tension. Rigid ones could jam each other.
const CONTACT_GIVE: f32 = 0.05;

/// Friction is viscous below this speed, in m/s.
const STICKING_SPEED: f32 = 2e-4;

/// The least inverse mass of a body along any axis, as a share of its greatest. One that is locked has none.
const LEAST_MOBILITY: f64 = 1e-5;

/// Working memory. The loads of one substep are the first guess in the next, but not across steps.
#[derive(Default)]
pub struct Chain {
    system: System,
    /// In newtons.
    tensions: Vec<f32>,
    /// For each copy, how many of the springs and pins act on it.
    shares: Vec<f32>,
}

impl Soft {
    /// Whether it has moved far over the tangent planes that it bears on. It would drop on to a curve at the end of each.
    pub(super) fn has_slid(&self) -> bool {
        let (particles, most) = (&self.particles, MAX_SLIDE * self.properties.spacing);
        let has_moved = |index: u32| particles.at(index).distance(particles.detected[index as usize]) > most;
        self.contacts.rows.iter().flatten().any(|row| row.load > 0.0 && has_moved(row.point.corners()[0].0))
    }

    #[inline(never)]
    pub(super) fn solve_chain(&mut self, copies: &RigidCopies) {
        let (clock, segments) = (self.pace.clock, self.surface.elements.len());
        self.start_chain(copies);
        self.chain.system.solve(
            self.particles.rest[1].w.recip().into(),
            (STICKING_SPEED * clock.h).into(),
            (CONTACT_GIVE * self.properties.thickness).into(),
        );
        self.chain.system.keep_passive(self.driven_stride(copies).into());
        let Chain { system: System { nodes, springs }, tensions, .. } = &mut self.chain;
        let in_newtons = |spring: &Spring| spring.load as f32 / (clock.h * clock.h);
        tensions.iter_mut().zip(&*springs).for_each(|(tension, spring)| *tension = in_newtons(spring));
        for (row, spring) in self.contacts.rows.iter_mut().flatten().zip(&springs[segments..]) {
            row.load = in_newtons(spring);
            copies.list[self.contacts.obstacles[row.obstacle as usize].copy as usize]
                .at(row.arm)
                .push(-spring.found.as_vec3a(), &clock);
        }
        for hold in self.holds.iter().filter(|hold| self.particles.inverse_mass(hold.particle) == 0.0) {
            let node = &nodes[hold.particle as usize];
            copies.list[hold.copy as usize].at(hold.arm).push((node.mass * node.shift).as_vec3a(), &clock);
        }
        (0..).zip(&nodes[..=segments]).for_each(|(index, node)| self.particles.shift(index, node.shift.as_vec3a()));
    }

    /// The farthest that its pins, what it touches and its own recovery could take it in this substep.
    fn driven_stride(&self, copies: &RigidCopies) -> f32 {
        let mut speed = 0.0;
        for row in self.contacts.rows.iter().flatten() {
            let obstacle = &self.contacts.obstacles[row.obstacle as usize];
            speed = max(
                speed,
                (copies.list[obstacle.copy as usize].velocity.get().at(row.arm) + obstacle.surface_velocity).length(),
            );
        }
        let pins = self.chain.system.nodes[..self.particles.rest.len()].iter().filter(|node| !node.is_movable);
        let stride = pins.fold(speed * self.pace.clock.h, |most, node| max(most, node.stride.length() as f32));
        // Round a pulley, a rope goes twice as fast.
        2.0 * stride + DRIVEN_RECOVERY * self.pace.clock.h
    }

    /// A body that several springs act on is split among them, as each is solved as if alone (Tonge et al., 2012).
    #[inline(never)]
    fn start_chain(&mut self, copies: &RigidCopies) {
        let (Chain { system: System { nodes, springs }, tensions, shares }, particles, h) =
            (&mut self.chain, &self.particles, self.pace.clock.h);
        let (least, length) = (LEAST_COMPLIANCE * particles.rest[1].w, self.properties.spacing);
        let spared = |error: f32| max(error - min(RECOVERY * error, RECOVERY_SPEED * h), 0.0);
        tensions.truncate(if self.pace.substep == 1 { 0 } else { usize::MAX });
        tensions.resize(self.surface.elements.len(), 0.0);
        let old_stretch =
            |index: u32| max(particles.before(index, h).distance(particles.before(index + 1, h)) - length, 0.0);
        let total: f32 = (0..tensions.len() as u32).map(old_stretch).sum();
        let recovery = if self.properties.compliance == 0.0 {
            min(RECOVERY, (RECOVERY_SPEED / total + RECOVERY_RATE) * h)
        } else {
            1.0
        };
        springs.clear();
        for (index, &tension) in (0..).zip(&*tensions) {
            springs.push(Spring {
                node: index as usize,
                weights: [1.0, -1.0],
                base: (particles.at(index) - particles.at(index + 1)).as_dvec3(),
                reach: (length + (1.0 - recovery) * old_stretch(index)).into(),
                compliance: max(self.properties.compliance / (h * h), least).into(),
                peak: max(tension * h * h, 0.0).into(),
                // Tension would otherwise spread by only one segment in each round.
                is_active: tension >= 0.0,
                ..Spring::default()
            });
        }
        shares.clear();
        shares.resize(copies.list.len(), 0.0);
        self.holds.iter().for_each(|hold| shares[hold.copy as usize] += 1.0);
        for row in self.contacts.rows.iter().flatten() {
            let (obstacle, corners) = (&self.contacts.obstacles[row.obstacle as usize], row.point.corners());
            let (copy, position) = (&copies.list[obstacle.copy as usize], row.point.blend(|index| particles.at(index)));
            let slip =
                position - row.point.blend(|index| particles.before(index, h)) - copy.velocity.get().at(row.arm) * h;
            let depth = row.offset - row.normal.dot(position - copy.shift.get().at(row.arm));
            shares[obstacle.copy as usize] += f32::from(depth > 0.0 || row.load > 0.0);
            let mobility: f32 = Vec3A::AXES.iter().map(|&axis| copy.at(row.arm).mobility(axis)).sum();
            springs.push(Spring {
                node: corners[0].0 as usize,
                weights: [corners[0].1.into(), (1.0 - corners[0].1).into()],
                base: (slip - obstacle.surface_velocity * h).as_dvec3(),
                normal: row.normal.as_dvec3(),
                reach: (depth - spared(depth + row.normal.dot(slip))).into(),
                compliance: mobility.into(),
                friction: row.grip.friction.into(),
                load: (row.load * h * h).into(),
                is_active: row.load > 0.0,
                ..Spring::default()
            });
        }
        for (row, spring) in self.contacts.rows.iter().flatten().zip(&mut springs[tensions.len()..]) {
            let share = max(shares[self.contacts.obstacles[row.obstacle as usize].copy as usize], 1.0);
            spring.compliance = f64::from(least) + spring.compliance * f64::from(share);
        }
        nodes.clear();
        for index in 0..=particles.rest.len() {
            let (own, is_movable) =
                (index.min(particles.rest.len() - 1) as u32, particles.inverse_mass(index as u32) > 0.0);
            let mass = f64::from(particles.rest[own as usize].w.recip()) * if is_movable { 1.0 } else { IMMOVABLE };
            let (mass, stride) =
                (DMat3::from_diagonal(DVec3::splat(mass)), (particles.at(own) - particles.before(own, h)).as_dvec3());
            nodes.push(Node {
                mass,
                is_movable,
                stride,
                shift: DVec3::ZERO,
                diagonal: mass,
                coupling: mass,
                step: DVec3::ZERO,
            });
        }
        for hold in self.holds.iter().filter(|hold| copies.list[hold.copy as usize].is_dynamic) {
            let anchor = copies.list[hold.copy as usize].at(hold.arm);
            let [x, y, z] = Vec3A::AXES.map(|axis| anchor.response(axis * shares[hold.copy as usize]).as_dvec3());
            let floor = LEAST_MOBILITY * (x.x + y.y + z.z).max(least.into());
            nodes[hold.particle as usize].is_movable = true;
            let mobility = DMat3::from_cols(x, y, z) + DMat3::from_diagonal(DVec3::splat(floor));
            let [x, y, z, _] = solve_block(&mobility, [DVec3::X, DVec3::Y, DVec3::Z, DVec3::ZERO]);
            nodes[hold.particle as usize].mass = DMat3::from_cols(x, y, z);
        }
    }
}
