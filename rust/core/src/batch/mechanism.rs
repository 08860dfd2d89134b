//! Mechanisms: the sets of dynamic bodies that joints alone connect. Their masses tell what their joints may have to bear
//! before any load has been measured, as when a slack chain is about to be jerked taut.

use super::forest::Forest;
use super::islands::{Edge, Partition};
use crate::body::Bodies;
use crate::math::{max, min};
use crate::storage::BodyId;

/// The work that `n` loops add to a direct solve is about that of this many times `n^1.5` joints, as in a net.
const LOOP_WORK: f32 = 4.0;

/// The totals of one mechanism.
#[derive(Clone, Copy, Default)]
pub struct Mechanism {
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
    /// The mass that could hang from one of its joints: a tie's share of the whole, or else the lighter of two bodies that
    /// pull on each other.
    pub fn load(&self) -> f32 {
        if self.tie_count > 0 { self.mass as f32 / self.tie_count as f32 } else { self.heaviest[1] }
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
        self.totals.resize(nodes.len(), Mechanism::default());
        let jointed = || members.iter().filter(|&&id| bodies.records[id].joint_count > 0);
        for slot in jointed().map(|&id| bodies.solver_slot(id)) {
            self.forest.isolate(slot);
            self.totals[slot as usize] = Mechanism::default();
        }
        for edge in links {
            let own = &mut self.totals[edge.owner() as usize];
            own.joint_count += 1;
            own.tie_count += u32::from(!edge.is_mutual());
            own.loop_count += u32::from(edge.is_mutual() && !self.forest.join(edge.ends));
        }
        for &id in jointed() {
            let (slot, mass) = (bodies.solver_slot(id), bodies.records[id].inertia.inverse_mass.recip());
            let (own, root) = (self.totals[slot as usize], self.forest.root(slot));
            let total = &mut self.totals[root as usize];
            total.mass += f64::from(mass);
            total.heaviest = [max(total.heaviest[0], mass), max(total.heaviest[1], min(total.heaviest[0], mass))];
            if root != slot {
                total.joint_count += own.joint_count;
                total.loop_count += own.loop_count;
                total.tie_count += own.tie_count;
            }
        }
    }

    /// The one that a joint is part of.
    #[inline]
    pub fn of(&mut self, joint: &Edge) -> &Mechanism {
        &self.totals[self.forest.root(joint.owner()) as usize]
    }
}
