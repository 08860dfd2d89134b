//! A rope's substep. Its segments and its contacts are solved all at once, as light particles must hold heavy loads.
//!
//! Each is a very stiff spring between neighbours, so the matrix is block tridiagonal, and Newton's method takes linear time.
//! Geometric stiffness comes from the last solve's tensions, not from the stretch (Tournier et al., "Stable Constrained
//! Dynamics", 2015). Forces here are multiplied by the square of the substep.

use super::Soft;
use super::contact::Side;
use super::rigid::RigidCopies;
use crate::math::{DMat3, DVec3, Vec3A, max, min};

/// The least compliance of a segment or a contact, as a share of a particle's inverse mass.
const LEAST_COMPLIANCE: f32 = 1e-6;

/// The stiffness of a compressed segment, as a share of a particle's mass.
const SLACK_STIFFNESS: f64 = 0.5;

/// The mass of a pinned particle, as a multiple of its own.
const IMMOVABLE: f64 = 1e15;

/// A stretch or an overlap that a substep starts with is undone by this share of itself, and at no more than this speed, in m/s.
/// All of it would jerk the load.
const RECOVERY: f32 = 0.2;
const RECOVERY_SPEED: f32 = 0.2;

/// Friction is viscous below this speed, in m/s.
const STICKING_SPEED: f32 = 2e-4;

/// The solves end when no spring comes or goes, and no segment turns by more than this many radians, or else after so many.
const SETTLED_TURN: f64 = 0.003;
const MAX_ROUNDS: usize = 12;

/// Nor may a load that sets a friction have changed by more than this share.
const SETTLED_LOAD: f64 = 0.1;

/// Up to this tension, as a share of a particle's mass times a segment's length, a step needs no geometric stiffness.
const SAFE_LOAD: f64 = 0.25;

/// The least inverse mass of a body along any axis, as a share of its greatest. One that is locked has none.
const LEAST_MOBILITY: f64 = 1e-5;

/// A particle, or the point of the body that it is tied to.
#[derive(Clone, Copy)]
struct Node {
    mass: DMat3,
    /// How far it has been moved.
    shift: DVec3,
    /// Its block of the matrix, which elimination inverts, and that between it and the next.
    diagonal: DMat3,
    coupling: DMat3,
    /// The force on it, and then the move that balances that.
    step: DVec3,
}

/// A segment or a contact. It acts on a weighted sum of one node and the next.
#[derive(Clone, Copy, Default)]
struct Spring {
    node: usize,
    weights: [f64; 2],
    /// Before the nodes are moved: a segment's span, from its far end, or a contact's slip in this substep.
    base: DVec3,
    /// The way that it pushes that sum.
    normal: DVec3,
    /// A segment's length at rest, or a contact's depth before the nodes are moved.
    reach: f64,
    compliance: f64,
    /// Zero for a segment.
    friction: f64,
    is_active: bool,
    /// As it was last linearised: its stiffness along the normal and across it, and its force.
    stiffness: [f64; 2],
    force: DVec3,
    /// Its force as of the last solve, and the part of that along the normal.
    found: DVec3,
    load: f64,
}

/// Working memory. The loads of one substep are the first guess in the next, but not across steps.
#[derive(Default)]
pub struct Chain {
    nodes: Vec<Node>,
    /// The segments, and then the contacts.
    springs: Vec<Spring>,
    /// In newtons.
    tensions: Vec<f32>,
    /// For each copy, how many of the springs and pins act on it.
    shares: Vec<f32>,
}

impl Spring {
    fn blend(&self, nodes: &[Node], of: fn(&Node) -> DVec3) -> DVec3 {
        of(&nodes[self.node]) * self.weights[0] + of(&nodes[self.node + 1]) * self.weights[1]
    }

    #[inline(never)]
    fn tensor(&self) -> DMat3 {
        let ([along, across], normal) = (self.stiffness, self.normal);
        let scaled = normal * (along - across);
        DMat3::from_cols(scaled * normal.x, scaled * normal.y, scaled * normal.z) + DMat3::from_diagonal(DVec3::splat(across))
    }

    /// Returns whether it has come or gone.
    fn linearise_segment(&mut self, moved: DVec3, mass: f64, is_first: bool) -> bool {
        let (span, length) = (self.base + moved, (self.base + moved).length());
        let (stretch, was_active) = (length - self.reach, self.is_active);
        // Tension would otherwise spread by only one segment in each round.
        self.is_active = is_first || if was_active { self.load >= 0.0 } else { stretch > 0.0 };
        self.normal = if length > 0.0 { -span / length } else { DVec3::X };
        let along = if self.is_active { self.compliance.recip() } else { SLACK_STIFFNESS * mass };
        self.stiffness = [along, self.load.max(0.0) / self.reach];
        self.force = self.normal * (along * stretch);
        was_active != self.is_active
    }

    /// Friction is a damper that would bear its limit at the present slip, or at a `creep`.
    fn linearise_contact(&mut self, moved: DVec3, creep: f64, is_first: bool) -> bool {
        let (depth, was_active) = (self.reach - self.normal.dot(moved), self.is_active);
        let slip = (self.base + moved).reject_from_normalized(self.normal);
        self.is_active = depth > 0.0 || is_first && self.load > 0.0;
        let limit = self.friction * self.load.max(0.0);
        self.stiffness = [self.compliance.recip(), limit / (slip.length().max(creep) + limit * self.compliance)];
        self.stiffness = if self.is_active { self.stiffness } else { [0.0; 2] };
        self.force = self.normal * (self.stiffness[0] * depth) - slip * self.stiffness[1];
        was_active != self.is_active
    }
}

impl Chain {
    /// `mass` is that of a particle.
    #[inline(never)]
    fn solve(&mut self, mass: f64, creep: f64) {
        let (segments, mut is_settled) = (self.nodes.len() - 2, false);
        for round in 1..=MAX_ROUNDS {
            for (index, spring) in self.springs.iter_mut().enumerate() {
                let moved = spring.blend(&self.nodes, |node| node.shift);
                is_settled &= !if index < segments {
                    spring.linearise_segment(moved, mass, round == 1)
                } else {
                    spring.linearise_contact(moved, creep, round == 1)
                };
            }
            if is_settled {
                break;
            }
            self.find_steps();
            let (mut is_trusted, mut turn) = (true, 0.0_f64);
            for (index, spring) in self.springs.iter_mut().enumerate() {
                let step = spring.blend(&self.nodes, |node| node.step);
                spring.found = spring.force - spring.tensor() * step;
                let (guess, load) = (spring.load.max(0.0), spring.found.dot(spring.normal));
                spring.load = load;
                if index < segments {
                    // With too little geometric stiffness, the step would overshoot.
                    is_trusted &= load < 2.0 * guess + SAFE_LOAD * mass * spring.reach;
                    turn = turn.max(step.length() / spring.reach);
                } else if (load - guess).abs() > SETTLED_LOAD * load.abs() && spring.friction > 0.0 {
                    turn = f64::INFINITY;
                }
            }
            if is_trusted || round == MAX_ROUNDS {
                self.nodes.iter_mut().for_each(|node| node.shift += node.step);
            }
            is_settled = is_trusted && turn < SETTLED_TURN;
        }
    }

    /// One Newton step, by the Thomas algorithm.
    #[inline(never)]
    fn find_steps(&mut self) {
        let Self { nodes, springs, .. } = self;
        for node in &mut *nodes {
            (node.diagonal, node.coupling, node.step) = (node.mass, DMat3::ZERO, -(node.mass * node.shift));
        }
        for spring in springs.iter().filter(|spring| spring.stiffness[0] > 0.0) {
            let tensor = spring.tensor();
            nodes[spring.node].coupling += tensor * (spring.weights[0] * spring.weights[1]);
            for (node, weight) in nodes[spring.node..].iter_mut().zip(spring.weights) {
                node.diagonal += tensor * (weight * weight);
                node.step += spring.force * weight;
            }
        }
        let (mut carried, mut pushed) = (DMat3::ZERO, DVec3::ZERO);
        for node in &mut *nodes {
            let inverse = (node.diagonal - carried).inverse();
            (node.diagonal, node.step) = (inverse * node.coupling, inverse * (node.step - pushed));
            (carried, pushed) = (node.coupling * node.diagonal, node.coupling * node.step);
        }
        let mut next = DVec3::ZERO;
        for node in nodes.iter_mut().rev() {
            node.step -= node.diagonal * next;
            next = node.step;
        }
    }
}

impl Soft {
    #[inline(never)]
    pub(super) fn solve_chain(&mut self, copies: &RigidCopies) {
        let (clock, segments) = (self.pace.clock, self.surface.elements.len());
        self.start_chain(copies);
        self.chain.solve(self.particles.rest[1].w.recip().into(), (STICKING_SPEED * clock.h).into());
        let Chain { nodes, springs, tensions, .. } = &mut self.chain;
        let in_newtons = |spring: &Spring| spring.load as f32 / (clock.h * clock.h);
        tensions.iter_mut().zip(&*springs).for_each(|(tension, spring)| *tension = in_newtons(spring));
        for (row, spring) in self.contacts.rows.iter_mut().flatten().zip(&springs[segments..]) {
            row.load = in_newtons(spring);
            copies.list[self.contacts.obstacles[row.obstacle as usize].copy as usize].at(row.arm).push(-spring.found.as_vec3a(), &clock);
        }
        for hold in self.holds.iter().filter(|hold| self.particles.inverse_mass(hold.particle) == 0.0) {
            let node = &nodes[hold.particle as usize];
            copies.list[hold.copy as usize].at(hold.arm).push((node.mass * node.shift).as_vec3a(), &clock);
        }
        (0..).zip(&nodes[..=segments]).for_each(|(index, node)| self.particles.shift(index, node.shift.as_vec3a()));
    }

    /// A body that several springs act on is split among them, as each is solved as if alone (Tonge et al., 2012).
    #[inline(never)]
    fn start_chain(&mut self, copies: &RigidCopies) {
        let (Chain { nodes, springs, tensions, shares }, particles, h) = (&mut self.chain, &self.particles, self.pace.clock.h);
        let (least, length) = (LEAST_COMPLIANCE * particles.rest[1].w, self.properties.spacing);
        let spared = |error: f32| max(error - min(RECOVERY * error, RECOVERY_SPEED * h), 0.0);
        tensions.truncate(if self.pace.substep == 1 { 0 } else { usize::MAX });
        tensions.resize(self.surface.elements.len(), 0.0);
        springs.clear();
        for (index, &tension) in (0..).zip(&*tensions) {
            let old = particles.before(index, h).distance(particles.before(index + 1, h)) - length;
            springs.push(Spring {
                node: index as usize,
                weights: [1.0, -1.0],
                base: (particles.at(index) - particles.at(index + 1)).as_dvec3(),
                reach: (length + if self.properties.compliance == 0.0 { spared(old) } else { 0.0 }).into(),
                compliance: max(self.properties.compliance / (h * h), least).into(),
                load: (tension * h * h).into(),
                ..Spring::default()
            });
        }
        shares.clear();
        shares.resize(copies.list.len(), 0.0);
        self.holds.iter().for_each(|hold| shares[hold.copy as usize] += 1.0);
        for row in &self.contacts.rows[0] {
            shares[self.contacts.obstacles[row.obstacle as usize].copy as usize] += 1.0;
        }
        for row in self.contacts.rows.iter().flatten() {
            let (obstacle, corners) = (&self.contacts.obstacles[row.obstacle as usize], row.point.corners());
            let (copy, position) = (&copies.list[obstacle.copy as usize], row.point.blend(|index| particles.at(index)));
            let slip = position - row.point.blend(|index| particles.before(index, h)) - copy.velocity.get().at(row.arm) * h;
            let depth = row.offset - row.normal.dot(position - copy.shift.get().at(row.arm));
            let mobility: f32 = Vec3A::AXES.iter().map(|&axis| copy.at(row.arm).mobility(axis)).sum();
            springs.push(Spring {
                node: corners[0].0 as usize,
                weights: [corners[0].1.into(), (1.0 - corners[0].1).into()],
                base: (slip - obstacle.surface_velocity * h).as_dvec3(),
                normal: row.normal.as_dvec3(),
                reach: (depth - spared(depth + row.normal.dot(slip))).into(),
                compliance: (least + mobility * shares[obstacle.copy as usize]).into(),
                friction: row.grip.friction.into(),
                load: (row.load * h * h).into(),
                ..Spring::default()
            });
        }
        nodes.clear();
        // A spare one follows the last, for the contacts of that.
        for index in 0..=particles.rest.len() {
            let mass = particles.rest.get(index).map_or(1.0, |rest| f64::from(rest.w.recip()));
            let mass = DMat3::from_diagonal(DVec3::splat(if particles.inverse_mass(index as u32) > 0.0 { mass } else { IMMOVABLE * mass }));
            nodes.push(Node { mass, shift: DVec3::ZERO, diagonal: mass, coupling: mass, step: DVec3::ZERO });
        }
        for hold in self.holds.iter().filter(|hold| copies.list[hold.copy as usize].is_dynamic) {
            let anchor = copies.list[hold.copy as usize].at(hold.arm);
            let [x, y, z] = Vec3A::AXES.map(|axis| anchor.response(axis * shares[hold.copy as usize]).as_dvec3());
            let floor = LEAST_MOBILITY * (x.x + y.y + z.z).max(least.into());
            nodes[hold.particle as usize].mass = (DMat3::from_cols(x, y, z) + DMat3::from_diagonal(DVec3::splat(floor))).inverse();
        }
    }
}
