//! Which islands must solve their impacts to convergence: those in which a heavy body may be stopped through a lighter
//! one.
//!
//! The light body must then have a heavy load that is moving, something that holds it against that load, and an impact.

use glam::Vec3;

use super::islands::{Edge, Island, Partition};
use super::mechanism::{Mechanism, Mechanisms};
use crate::body::Bodies;
use crate::island::ConstraintGraph;
use crate::math::max;
use crate::solver::{Conditions, Manifold};
use crate::storage::BodyId;

/// A load counts as heavy at this many times a body's mass. With one iteration to a pass, such a load rebounds at a
/// tenth of its speed.
pub const MASS_RATIO: f32 = 1.5;

/// A load must also be this share of its island's mass. In a pile of mixed masses, one rebound among many is not worth the time.
const LEAST_MASS_SHARE: f32 = 0.2;

/// A contact that has sunk by this many times its allowed sag would be pushed out fast enough to throw a load.
const SUNK_DEPTH: f32 = 2.0;

/// Below this speed, in m/s, that false rebound is too small to see.
const LEAST_SPEED: f32 = 0.5;

/// Two contacts pinch a body if the cosine between their pushes is below this.
const PINCH_COSINE: f32 = -0.5;

/// The work that an island is given to spend on extra iterations in a step, in visits to its bodies and constraints. So
/// one impact cannot multiply the cost of a heap.
const SPARE_WORK: usize = 4096;

/// Fewer extra iterations than this in a step would change nothing.
const FEWEST_ITERATIONS: usize = 16;

/// The heaviest moving load on one body, and whether the body may have to stop it.
#[derive(Clone, Copy, Default)]
struct BodyLoad {
    /// The body's own mass.
    mass: f32,
    /// Whether the body is faster than [`LEAST_SPEED`].
    is_moving: bool,
    /// The mass of the heaviest moving body that it touches.
    load: f32,
    /// The direction in which the load pushes the body.
    push: Vec3,
    /// Whether a kinematic body is pushing it. A heavy body at rest is then a load too.
    is_driven: bool,
}

impl BodyLoad {
    /// Whether the body has a heavy load, and is held against that by its joints or by the `manifold` that it is on one `side` of.
    fn is_pinched(&self, manifold: &Manifold, side: usize, mechanism: Option<&Mechanism>) -> bool {
        let is_tied = mechanism.is_some_and(Mechanism::is_tied);
        // The lighter parts of a loose mechanism move as one, and its heaviest is a load to them.
        let (heaviest, rest) = mechanism.filter(|_| !is_tied).map_or((0.0, 0.0), Mechanism::masses);
        let along = manifold.normal.dot(self.push.into());
        max(self.load, heaviest) > MASS_RATIO * max(self.mass, rest)
            && (mechanism.is_some() || (if side == 0 { -along } else { along }) < PINCH_COSINE)
    }
}

/// Working memory for finding the islands that need extra iterations.
#[derive(Default)]
pub struct HeavyImpactFinder {
    /// By solver slot.
    loads: Vec<BodyLoad>,
    /// The manifolds of the islands that [may be pinched](may_be_pinched).
    edges: Vec<Edge>,
}

impl HeavyImpactFinder {
    /// Gives spare iterations to the islands that need them.
    #[inline(never)]
    pub fn allot_iterations(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        mechanisms: &Mechanisms,
        graph: &ConstraintGraph,
        Conditions { timestep, method, .. }: Conditions,
    ) {
        if !partition.islands.iter().any(is_eligible) {
            return;
        }
        self.weigh_bodies(partition, members, graph.bodies);
        self.edges.clear();
        if !partition.islands.iter().any(may_be_pinched) {
            return;
        }
        self.edges
            .extend(partition.manifolds.iter().filter(|edge| may_be_pinched(&partition.islands[edge.island as usize])));
        self.find_loads(partition, graph, method.scheme().repeats_push_out());
        for Edge { island, slot, ends, is_dynamic, .. } in &self.edges {
            let island = &mut partition.islands[*island as usize];
            for side in 0..2 {
                if is_dynamic[side] {
                    let mechanism = if island.has_joints { mechanisms.find_for(ends[side]) } else { None };
                    if self.loads[ends[side] as usize].is_pinched(&graph.contacts.manifolds[*slot], side, mechanism) {
                        island.is_pinched = true;
                        // A tied mechanism may reach a limit at any moment.
                        if mechanism.is_some_and(Mechanism::is_tied) {
                            grant_spare_iterations(island);
                        }
                    }
                }
            }
        }
        // The impact may be anywhere along a row of bodies.
        for edge in &self.edges {
            let (island, manifold) =
                (&mut partition.islands[edge.island as usize], &graph.contacts.manifolds[edge.slot]);
            if island.is_pinched
                && island.plan.spare_iterations == 0
                && (island.is_sunk
                    || manifold.impact_speed(graph.bodies, timestep).is_some_and(|speed| speed > LEAST_SPEED))
            {
                grant_spare_iterations(island);
            }
        }
    }

    fn weigh_bodies(&mut self, partition: &mut Partition, members: &[BodyId], bodies: &Bodies) {
        let loads = &mut self.loads;
        loads.resize(partition.nodes.len(), BodyLoad::default());
        for &id in members {
            let slot = bodies.solver_slot(id) as usize;
            let island = &mut partition.islands[partition.nodes[slot].island as usize];
            if !is_eligible(island) {
                continue;
            }
            let inverse_mass = bodies.records[id].inertia.inverse_mass;
            let mass = inverse_mass.recip();
            island.mass += f64::from(mass);
            island.extreme_masses = [max(island.extreme_masses[0], mass), max(island.extreme_masses[1], inverse_mass)];
            loads[slot] = BodyLoad {
                mass,
                is_moving: bodies.motions[id].velocity.linear.length() > LEAST_SPEED,
                ..BodyLoad::default()
            };
        }
    }

    fn find_loads(&mut self, partition: &mut Partition, graph: &ConstraintGraph, heeds_depth: bool) {
        let loads = &mut self.loads;
        for edge @ &Edge { ends: [partner, body], .. } in &self.edges {
            loads[body as usize].is_driven |= !edge.is_mutual() && partner != Bodies::RESTING_SLOT;
            let island = &mut partition.islands[edge.island as usize];
            if heeds_depth {
                let manifold = &graph.contacts.manifolds[edge.slot];
                island.is_sunk |= -manifold.separations.min_element() > SUNK_DEPTH * manifold.coefficients.allowed_sag;
            }
        }
        for edge in &self.edges {
            if edge.is_mutual() {
                let [a, b] = edge.ends.map(|end| end as usize);
                let (light, heavy, sign) = if loads[a].mass < loads[b].mass { (a, b, -1.0) } else { (b, a, 1.0) };
                let (BodyLoad { mass, is_moving, .. }, light) = (loads[heavy], &mut loads[light]);
                let island = &partition.islands[edge.island as usize];
                if (is_moving || light.is_driven || island.is_sunk)
                    && mass > LEAST_MASS_SHARE * island.mass as f32
                    && mass > max(light.load, MASS_RATIO * light.mass)
                {
                    (light.load, light.push) = (mass, (graph.contacts.manifolds[edge.slot].normal * sign).into());
                }
            }
        }
    }
}

/// Gives an island as many spare iterations as it can afford.
pub fn grant_spare_iterations(island: &mut Island) {
    if is_eligible(island) {
        island.plan.spare_iterations = (SPARE_WORK / island.size()) as u32;
    }
}

/// Whether an island that has been weighed is eligible, and has joints or a body that could be a heavy load.
fn may_be_pinched(island: &Island) -> bool {
    let [heaviest, inverse_lightest] = island.extreme_masses;
    let has_load = heaviest > max(MASS_RATIO * inverse_lightest.recip(), LEAST_MASS_SHARE * island.mass as f32);
    is_eligible(island) && (island.has_joints || has_load)
}

/// One iteration solves a lone constraint, and a heap could afford too few.
fn is_eligible(island: &Island) -> bool {
    island.constraint_count > 1 && island.size() * FEWEST_ITERATIONS <= SPARE_WORK
}
