//! Which islands must solve their impacts to convergence: those in which a heavy body may be stopped through a lighter one.
//!
//! That takes three things of the light body: a load that is heavy and on the move, something that holds it against that
//! load, and an impact.

use glam::Vec3;

use super::islands::{Edge, Island, Partition};
use super::mechanism::{Mechanism, Mechanisms};
use crate::body::Bodies;
use crate::island::Network;
use crate::math::max;
use crate::solver::Manifold;
use crate::storage::BodyId;

/// A load counts as heavy at this many times a body's mass. Single sweeps return such a one at a tenth of its speed.
const MASS_RATIO: f32 = 1.5;

/// Below this speed, in m/s, what single sweeps return is too little to see.
const LEAST_SPEED: f32 = 0.5;

/// Two contacts pinch a body if the cosine between their pushes is below this.
const PINCH: f32 = -0.5;

/// The work that an island is given to spend on repeated sweeps in a step, in visits to its bodies and constraints. So one impact
/// cannot multiply the cost of a heap.
const SPARE_WORK: usize = 4096;

/// Fewer repeats than this in a step would change nothing.
const FEWEST_SWEEPS: usize = 16;

/// What bears on one body.
#[derive(Clone, Copy, Default)]
struct Burden {
    /// The body's own mass.
    mass: f32,
    /// Whether it is on the move.
    is_moving: bool,
    /// The mass of the heaviest moving body that it touches.
    load: f32,
    /// The way in which that pushes it.
    push: Vec3,
    /// Whether a joint or another contact opposes that.
    is_held: bool,
    /// Whether it is in an impact.
    is_struck: bool,
}

impl Burden {
    /// Takes in a manifold that the body is on one `side` of, and says whether it may now have to stop its load.
    fn note(
        &mut self,
        manifold: &Manifold,
        side: usize,
        mechanism: Option<&Mechanism>,
        bodies: &Bodies,
        timestep: f32,
    ) -> bool {
        let is_tied = mechanism.is_some_and(Mechanism::is_tied);
        // The lighter parts of a loose mechanism move as one, and its heaviest is a load to them.
        let (heaviest, rest) = mechanism.filter(|_| !is_tied).map_or((0.0, 0.0), Mechanism::masses);
        let load = max(self.load, heaviest);
        if load <= MASS_RATIO * max(self.mass, rest) {
            return false;
        }
        let along = manifold.normal.dot(self.push.into());
        self.is_held |= mechanism.is_some() || (if side == 0 { -along } else { along }) < PINCH;
        // A tied mechanism may reach a limit at any moment.
        self.is_struck |= is_tied || manifold.impact_speed(bodies, timestep).is_some_and(|speed| speed > LEAST_SPEED);
        self.is_held && self.is_struck
    }
}

/// Working memory for finding those islands.
#[derive(Default)]
pub struct Impacts {
    /// By solver slot.
    burdens: Vec<Burden>,
}

impl Impacts {
    /// Gives them sweeps to spare.
    #[inline(never)]
    pub fn allot_sweeps(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        mechanisms: &Mechanisms,
        network: &Network,
        timestep: f32,
    ) {
        if !partition.islands.iter().any(is_eligible) {
            return;
        }
        self.find_loads(partition, members, network);
        for Edge { island, slot, ends, is_dynamic, .. } in &partition.manifolds {
            let island = &mut partition.islands[*island as usize];
            for side in 0..2 {
                if is_dynamic[side] && is_eligible(island) && island.plan.spare_sweeps == 0 {
                    let mechanism = if island.has_joints { mechanisms.find_for(ends[side]) } else { None };
                    let manifold = &network.contacts.manifolds[*slot];
                    if self.burdens[ends[side] as usize].note(manifold, side, mechanism, network.bodies, timestep) {
                        spare_sweeps_for(island);
                    }
                }
            }
        }
    }

    fn find_loads(&mut self, partition: &Partition, members: &[BodyId], network: &Network) {
        let (burdens, bodies) = (&mut self.burdens, &*network.bodies);
        burdens.resize(partition.nodes.len(), Burden::default());
        for &id in members {
            burdens[bodies.solver_slot(id) as usize] = Burden {
                mass: bodies.records[id].inertia.inverse_mass.recip(),
                is_moving: bodies.motions[id].velocity.linear.length() > LEAST_SPEED,
                ..Burden::default()
            };
        }
        for edge in &partition.manifolds {
            if edge.is_mutual() && is_eligible(&partition.islands[edge.island as usize]) {
                let [a, b] = edge.ends.map(|end| end as usize);
                let (light, heavy, sign) = if burdens[a].mass < burdens[b].mass { (a, b, -1.0) } else { (b, a, 1.0) };
                let (Burden { mass, is_moving, .. }, light) = (burdens[heavy], &mut burdens[light]);
                if is_moving && mass > max(light.load, MASS_RATIO * light.mass) {
                    (light.load, light.push) = (mass, (network.contacts.manifolds[edge.slot].normal * sign).into());
                }
            }
        }
    }
}

/// Gives an island as many sweeps to spare as it can afford.
pub fn spare_sweeps_for(island: &mut Island) {
    if is_eligible(island) {
        island.plan.spare_sweeps = (SPARE_WORK / island.size()) as u32;
    }
}

/// One sweep solves a lone constraint, and a heap could afford too few.
fn is_eligible(island: &Island) -> bool {
    island.constraint_count > 1 && island.size() * FEWEST_SWEEPS <= SPARE_WORK
}
