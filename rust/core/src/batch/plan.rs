//! How each island is to be solved, chosen before the solve from its own sizes, masses and loads.
//!
//! A constraint gives under load by a distance that does not depend on the size of its bodies, and falls with the square
//! of the substep rate. That is nothing to a crate, and ruin to a stack of coins or a light body under a heavy one. So
//! each constraint has a *demand*: the rate at which it would give no more than its bodies' size allows. An island
//! doubles its substeps until they meet the demands of all but a small share of its constraints.

use super::islands::{Edge, Partition};
use crate::island::Network;
use crate::math::{Aabb, Vec3A, max, min};
use crate::solver::Conditions;
use crate::storage::BodyId;
use crate::tolerance::{ALLOWED_SAG, MAX_SUBSTEP_TURN};

/// Fewer than one in this many of an island's constraints may be left wanting. One pinched contact does not justify
/// doubling the work on a whole heap.
const UNMET_ONE_IN: u32 = 10;

/// The most that a body whose moments of inertia differ should turn in a substep, in radians.
const PRECESSING_TURN: f32 = 0.4;

/// The same for any other body, with room for its spin to grow within the step.
const PLAIN_TURN: f32 = 0.7 * MAX_SUBSTEP_TURN;

/// An island of fewer bodies than this is too short to buckle.
const LEAST_COLUMN: u32 = 6;

/// A column buckles when the contacts at its foot sag by about twice `(width / height)²` of their bodies' thickness
/// (Greenhill, 1881). They are held to this many times that square.
const BUCKLING_SAG: f32 = 1.0;

/// How an island is solved.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Plan {
    pub substeps: u32,
}

impl Plan {
    /// The time that it takes for each body and constraint, in plain substeps.
    pub fn cost(self) -> usize {
        self.substeps as usize
    }
}

/// Working memory for planning.
#[derive(Default)]
pub struct Planner {
    /// For each demand that the usual substeps do not meet: its island, above the number of doublings that would.
    requests: Vec<u64>,
    /// For each island, the box around its bodies' origins, widened by their sizes.
    extents: Vec<Aabb>,
    /// For each island, the factor on its contacts' demands that keeps it from buckling.
    stiffenings: Vec<f32>,
}

impl Planner {
    /// Gives each island its plan, and returns how many wanted more substeps than they may have.
    pub fn plan(&mut self, partition: &mut Partition, members: &[BodyId], network: &Network, conditions: Conditions) -> u32 {
        let Partition { nodes, islands, links, manifolds } = partition;
        let (bodies, h) = (&*network.bodies, conditions.timestep / conditions.substeps as f32);
        self.requests.clear();
        let mut request = |island: u32, demand: f32| {
            if demand * h > 1.0 {
                self.requests.push(u64::from(island) << 32 | u64::from(doublings_to(demand * h)));
            }
        };

        self.extents.clear();
        self.extents.resize(islands.len(), Aabb::EMPTY);
        for &id in members {
            let (island, motion) = (nodes[bodies.solver_slot(id) as usize].island, &bodies.motions[id]);
            let (body, turn) = (&bodies.records[id], motion.velocity.angular * h);
            if turn.length_squared() > PRECESSING_TURN * PRECESSING_TURN && body.is_dynamic() {
                let most = if body.inertia.is_isotropic { PLAIN_TURN } else { PRECESSING_TURN };
                request(island, motion.velocity.angular.length() / most);
            }
            if islands[island as usize].body_count >= LEAST_COLUMN {
                let own = Aabb::around(motion.pose.position.as_vec3a(), Vec3A::splat(0.5 * body.size()));
                self.extents[island as usize] = self.extents[island as usize].union(own);
            }
        }
        let down = conditions.gravity.normalize_or_zero();
        self.stiffenings.clear();
        self.stiffenings.extend(self.extents.iter().map(|&extent| stiffening_against_buckling(extent, down)));

        for &Edge { slot, island, demand, .. } in &*manifolds {
            let demand = if demand < 0.0 {
                network.contacts.manifolds[slot].expected_demand(bodies, conditions)
            } else {
                demand
            };
            request(island, demand * self.stiffenings[island as usize]);
        }
        links.iter().for_each(|edge| request(edge.island, edge.demand));

        islands.iter_mut().for_each(|island| island.plan = Plan { substeps: conditions.substeps });
        self.requests.sort_unstable();
        let mut limited_count = 0;
        for requests in self.requests.chunk_by(|a, b| a >> 32 == b >> 32) {
            let island = &mut islands[(requests[0] >> 32) as usize];
            let unmet = (island.constraint_count / UNMET_ONE_IN) as usize;
            let wanted = requests.iter().rev().nth(unmet).map_or(0, |&request| request as u32);
            let wanted = conditions.substeps << wanted;
            island.plan.substeps = wanted.min(conditions.max_substeps);
            limited_count += u32::from(wanted > conditions.max_substeps);
        }
        limited_count
    }
}

/// How often 1 must be doubled to reach a `multiple` that is above it.
fn doublings_to(multiple: f32) -> u32 {
    const MOST: f32 = (1 << 16) as f32;
    (min(multiple, MOST).ceil() as u32 - 1).ilog2() + 1
}

/// The factor on the demands of an island's contacts that its slenderness calls for. It is 1 at the least.
#[inline]
fn stiffening_against_buckling(extent: Aabb, down: Vec3A) -> f32 {
    let size = (extent.max - extent.min).max(Vec3A::ZERO);
    let (height, width) = (size.dot(down.abs()), (size * (1.0 - down.abs())).max_element());
    if height > width { max((0.5 * ALLOWED_SAG / BUCKLING_SAG).sqrt() * height / width, 1.0) } else { 1.0 }
}
