//! Finds where a rope's particles balance their inertia against very stiff springs between neighbours.
//!
//! The matrix is block tridiagonal, so each of Newton's steps takes linear time. Geometric stiffness comes from the tensions that
//! the solves have found, not from the stretch (Tournier et al., "Stable Constrained Dynamics", 2015).

use crate::math::{DMat3, DVec3};

/// The stiffness of a compressed segment, as a share of a particle's mass.
const SLACK_STIFFNESS: f64 = 0.05;

/// The most that a contact gives, as a share of a particle's inverse mass.
const SLACK_GIVE: f64 = 0.01;

/// A segment that is short by this share of its length starts out slack.
const SLACK: f64 = 0.002;

/// The solves end when no spring comes or goes, and no segment turns by more than this many radians, or else after so many.
const SETTLED_TURN: f64 = 0.003;
const MAX_ROUNDS: usize = 12;

/// The most that a segment turns in one solve, in radians.
const MAX_TURN: f64 = 0.3;

/// Nor may a load that sets a friction have changed by more than this share.
const SETTLED_LOAD: f64 = 0.1;

/// Up to this tension, as a share of a particle's mass times a segment's length, a step needs no geometric stiffness.
const SAFE_LOAD: f64 = 0.25;

/// A particle, or the point of the body that it is tied to.
#[derive(Clone, Copy)]
pub struct Node {
    pub mass: DMat3,
    pub is_movable: bool,
    /// How far it would go in this substep with no springs, and how far they have moved it besides.
    pub stride: DVec3,
    pub shift: DVec3,
    /// Its block of the matrix, and that between it and the next.
    pub diagonal: DMat3,
    pub coupling: DMat3,
    /// The force on it, and then the move that balances that.
    pub step: DVec3,
}

/// A segment or a contact. It acts on a weighted sum of one node and the next.
#[derive(Clone, Copy, Default)]
pub struct Spring {
    pub node: usize,
    pub weights: [f64; 2],
    /// Before the nodes are moved: a segment's span, from its far end, or a contact's slip in this substep.
    pub base: DVec3,
    /// The way that it pushes that sum.
    pub normal: DVec3,
    /// A segment's length at rest, or a contact's depth before the nodes are moved.
    pub reach: f64,
    pub compliance: f64,
    /// Zero for a segment.
    pub friction: f64,
    pub is_active: bool,
    /// Whether it has come back in this solve. It then stays, so that the solve cannot cycle.
    pub is_kept: bool,
    /// The most load that it has had in this solve.
    pub peak: f64,
    /// As it was last linearised: its stiffness along the normal and across it, and its force.
    pub stiffness: [f64; 2],
    pub force: DVec3,
    /// Its force as of the last solve, and the part of that along the normal.
    pub found: DVec3,
    pub load: f64,
}

#[derive(Default)]
pub struct System {
    /// In order, and then a spare one for the contacts of the last.
    pub nodes: Vec<Node>,
    /// The segments, and then the contacts.
    pub springs: Vec<Spring>,
}

impl Spring {
    fn blend(&self, nodes: &[Node], of: fn(&Node) -> DVec3) -> DVec3 {
        of(&nodes[self.node]) * self.weights[0] + of(&nodes[self.node + 1]) * self.weights[1]
    }

    #[inline(never)]
    fn tensor(&self) -> DMat3 {
        let ([along, across], normal) = (self.stiffness, self.normal);
        let scaled = normal * (along - across);
        DMat3::from_cols(scaled * normal.x, scaled * normal.y, scaled * normal.z)
            + DMat3::from_diagonal(DVec3::splat(across))
    }

    /// Lets it go if it pulled the wrong way, or takes it up if it `is_violated`. Returns whether that is a change.
    fn choose(&mut self, is_violated: bool, is_first: bool) -> bool {
        let was_active = self.is_active;
        self.is_active = if is_first {
            was_active || is_violated
        } else if was_active {
            self.is_kept || self.load >= 0.0
        } else {
            is_violated
        };
        self.is_kept |= self.is_active && !was_active && !is_first;
        was_active != self.is_active
    }

    /// Returns whether it has come or gone.
    fn linearise_segment(&mut self, moved: DVec3, mass: f64, is_first: bool) -> bool {
        let (span, length) = (self.base + moved, (self.base + moved).length());
        self.is_active &= !is_first || length > (1.0 - SLACK) * self.reach;
        let has_changed = self.choose(length > self.reach, is_first);
        if self.is_kept && self.load < 0.0 {
            // It must not push its ends farther apart than they would have gone.
            self.reach = self.reach.min(self.base.length().max(SLACK * self.reach));
        }
        self.normal = if length > 0.0 { -span / length } else { DVec3::X };
        let along = if self.is_active { self.compliance.recip() } else { SLACK_STIFFNESS * mass };
        self.stiffness = [along, self.peak / self.reach];
        self.force = self.normal * (along * (length - self.reach));
        has_changed
    }

    /// Friction is a damper that would bear its limit at the present slip, or at a `creep`. Along the normal alone it has a `give`
    /// besides its compliance.
    fn linearise_contact(&mut self, moved: DVec3, [creep, give]: [f64; 2], is_first: bool) -> bool {
        if self.is_kept && self.load < 0.0 {
            // It must not draw the rope nearer than that would have come.
            self.reach = self.reach.max(0.0);
        }
        let (depth, slip) =
            (self.reach - self.normal.dot(moved), (self.base + moved).reject_from_normalized(self.normal));
        let (has_changed, limit) = (self.choose(depth > 0.0, is_first), self.friction * self.load.max(0.0));
        let stiffness =
            [(self.compliance + give).recip(), limit / (slip.length().max(creep) + limit * self.compliance)];
        self.stiffness = if self.is_active { stiffness } else { [0.0; 2] };
        self.force = self.normal * (self.stiffness[0] * depth) - slip * self.stiffness[1];
        has_changed
    }
}

impl System {
    /// `mass` is that of a particle. A contact sinks by a `depth` under a load that equals the tension.
    #[inline(never)]
    pub fn solve(&mut self, mass: f64, creep: f64, depth: f64) {
        let (segments, mut is_settled) = (self.nodes.len() - 2, false);
        for round in 1..=MAX_ROUNDS {
            for index in 0..self.springs.len() {
                let tension = self.springs[self.springs[index].node.min(segments - 1)].peak;
                let spring = &mut self.springs[index];
                let moved = spring.blend(&self.nodes, |node| node.shift);
                is_settled &= !if index < segments {
                    spring.linearise_segment(moved, mass, round == 1)
                } else {
                    spring.linearise_contact(moved, [creep, (depth / tension).min(SLACK_GIVE / mass)], round == 1)
                };
            }
            if is_settled {
                break;
            }
            self.find_steps();
            let (mut is_trusted, mut turn) = (true, 0.0_f64);
            is_settled = true;
            for (index, spring) in self.springs.iter_mut().enumerate() {
                let (step, guess) = (spring.blend(&self.nodes, |node| node.step), spring.load);
                spring.force -= spring.tensor() * step;
                spring.load = spring.force.dot(spring.normal);
                if index < segments {
                    is_trusted &= spring.load < 2.0 * spring.peak + SAFE_LOAD * mass * spring.reach;
                    (spring.peak, turn) = (spring.peak.max(spring.load), turn.max(step.length() / spring.reach));
                } else if spring.friction > 0.0 {
                    // A step without the friction of a new load would start a slide.
                    is_trusted &= round > 1 || guess > 0.0 || spring.load <= 0.0;
                    is_settled &= (spring.load - guess).abs() <= SETTLED_LOAD * spring.load.abs();
                }
            }
            // With too little geometric stiffness, the step would overshoot.
            let share = if is_trusted || round == MAX_ROUNDS { (MAX_TURN / turn).min(1.0) } else { 0.0 };
            self.nodes.iter_mut().for_each(|node| node.shift += node.step * share);
            self.springs.iter_mut().for_each(|spring| spring.found = spring.found.lerp(spring.force, share));
            is_settled &= is_trusted && turn < SETTLED_TURN;
        }
    }

    /// Springs that only stop things can give no energy but what moves them, by up to a `stride`. A solve that has not converged
    /// may, so its result is then scaled back.
    #[inline(never)]
    pub fn keep_passive(&mut self, stride: f64) {
        let (mut before, mut mixed, mut added, mut mass) = (0.0, 0.0, 0.0, 0.0);
        for node in self.nodes.iter().filter(|node| node.is_movable) {
            before += node.stride.dot(node.mass * node.stride);
            mixed += node.stride.dot(node.mass * node.shift);
            added += node.shift.dot(node.mass * node.shift);
            mass += node.mass.x_axis.x;
        }
        let room = (before.sqrt() + mass.sqrt() * stride).powi(2) - before;
        if 2.0 * mixed + added > room {
            let share = ((mixed * mixed + added * room).sqrt() - mixed) / added;
            self.nodes.iter_mut().for_each(|node| node.shift *= share);
            self.springs.iter_mut().for_each(|spring| spring.found *= share);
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
            let DMat3 { x_axis, y_axis, z_axis } = node.coupling;
            let [x, y, z, step] = solve_block(&(node.diagonal - carried), [x_axis, y_axis, z_axis, node.step - pushed]);
            (node.diagonal, node.step) = (DMat3::from_cols(x, y, z), step);
            (carried, pushed) = (node.coupling * node.diagonal, node.coupling * node.step);
        }
        let mut next = DVec3::ZERO;
        for node in nodes.iter_mut().rev() {
            node.step -= node.diagonal * next;
            next = node.step;
        }
    }
}

/// Divides some vectors by a positive definite matrix, through its LDLᵀ factors. A block is millions of times stiffer along the
/// rope than across it, and an inverse by cofactors would lose twice that many digits.
#[inline(never)]
pub fn solve_block(&DMat3 { x_axis: x, y_axis: y, z_axis: z }: &DMat3, mut vectors: [DVec3; 4]) -> [DVec3; 4] {
    let (yx, zx) = (x.y / x.x, x.z / x.x);
    let second = y.y - yx * x.y;
    let zy = (y.z - yx * x.z) / second;
    let third = z.z - zx * x.z - zy * zy * second;
    for vector in &mut vectors {
        vector.y -= yx * vector.x;
        vector.z = (vector.z - zx * vector.x - zy * vector.y) / third;
        vector.y = vector.y / second - zy * vector.z;
        vector.x = vector.x / x.x - yx * vector.y - zx * vector.z;
    }
    vectors
}
