//! Mechanisms: the sets of dynamic bodies that joints alone connect. Their masses tell what their joints may have to bear
//! before any load has been measured, as when a slack chain is about to be jerked taut.

use super::forest::Forest;
use super::islands::Partition;
use crate::body::Bodies;
use crate::math::{Aabb, Vec3A, max, min};
use crate::storage::BodyId;

/// The work that `n` loops add to a direct solve is about that of this many times `n^1.5` joints, as in a net.
const LOOP_WORK: f32 = 4.0;

/// How many times its weight a hanging load may pull with as it swings, or is stopped short.
const DYNAMIC_LOAD: f32 = 8.0;

/// How many times more it pulls with if it is hung between ties, as it may be taut.
const SPAN_LOAD: f32 = 4.0;

/// The totals of one mechanism.
#[derive(Clone, Copy)]
pub struct Mechanism {
    /// The box around the velocities of its bodies, and of what it is tied to.
    velocities: Aabb,
    /// How fast any of its bodies is about to strike something.
    pub impact_speed: f32,
    /// In 64 bits, so that the order of the sum does not show.
    mass: f64,
    /// The masses of its heaviest body and of the next.
    heaviest: [f32; 2],
    joint_count: u32,
    /// How many of its joints close a loop of dynamic bodies.
    loop_count: u32,
    /// How many hold it to something that does not give way.
    tie_count: u32,
}

impl Mechanism {
    const EMPTY: Self = Self {
        velocities: Aabb::EMPTY,
        impact_speed: 0.0,
        mass: 0.0,
        heaviest: [0.0; 2],
        joint_count: 0,
        loop_count: 0,
        tie_count: 0,
    };

    /// Whether it has only one joint, which one visit solves exactly.
    pub fn is_lone(&self) -> bool {
        self.joint_count == 1
    }

    /// Whether it is held to something that does not give way.
    pub fn is_tied(&self) -> bool {
        self.tie_count > 0
    }

    /// How fast its bodies move against each other, at most.
    pub fn speed(&self) -> f32 {
        self.velocities.max.distance(self.velocities.min)
    }

    /// The mass whose weight one of its joints could have to bear: a tie's share of the whole, or else the lighter of two bodies that
    /// pull on each other.
    pub fn load(&self) -> f32 {
        match self.tie_count {
            0 => self.heaviest[1],
            1 => DYNAMIC_LOAD * self.mass as f32,
            ties => SPAN_LOAD * DYNAMIC_LOAD * self.mass as f32 / ties as f32,
        }
    }

    /// The work of solving it directly, over that for a tree with as many joints.
    pub fn fill(&self) -> f32 {
        let loops = self.loop_count as f32;
        1.0 + LOOP_WORK * loops * loops.sqrt() / self.joint_count as f32
    }
}

/// Working memory for finding mechanisms.
#[derive(Default)]
pub struct Mechanisms {
    forest: Forest,
    /// By solver slot. A root has those of its whole tree.
    totals: Vec<Mechanism>,
}

impl Mechanisms {
    /// Finds those of a partition's joints.
    pub fn find(&mut self, Partition { links, nodes, .. }: &Partition, members: &[BodyId], bodies: &Bodies) {
        if links.is_empty() {
            return;
        }
        self.forest.resize(nodes.len());
        self.totals.resize(nodes.len(), Mechanism::EMPTY);
        let jointed = || members.iter().filter(|&&id| bodies.records[id].joint_count > 0);
        for slot in jointed().map(|&id| bodies.solver_slot(id)) {
            self.forest.isolate(slot);
            self.totals[slot as usize] = Mechanism::EMPTY;
        }
        for edge in links {
            let own = &mut self.totals[edge.owner() as usize];
            own.joint_count += 1;
            own.tie_count += u32::from(!edge.is_mutual());
            for end in edge.ends {
                let body = bodies.awake().get((end as usize).wrapping_sub(1));
                let velocity = body.map_or(Vec3A::ZERO, |&id| bodies.motions[id].velocity.linear);
                own.velocities = own.velocities.union(Aabb::around(velocity, Vec3A::ZERO));
            }
            own.loop_count += u32::from(edge.is_mutual() && !self.forest.join(edge.ends));
        }
        for &id in jointed() {
            let (slot, mass) = (bodies.solver_slot(id), bodies.records[id].inertia.inverse_mass.recip());
            let (own, root) = (self.totals[slot as usize], self.forest.root(slot));
            let total = &mut self.totals[root as usize];
            total.mass += f64::from(mass);
            total.heaviest = [max(total.heaviest[0], mass), max(total.heaviest[1], min(total.heaviest[0], mass))];
            if root != slot {
                total.velocities = total.velocities.union(own.velocities);
                total.joint_count += own.joint_count;
                total.loop_count += own.loop_count;
                total.tie_count += own.tie_count;
            }
        }
    }

    /// The one that the dynamic, jointed body in a solver slot is part of.
    #[inline]
    pub fn of(&mut self, slot: u32) -> &mut Mechanism {
        &mut self.totals[self.forest.root(slot) as usize]
    }
}
