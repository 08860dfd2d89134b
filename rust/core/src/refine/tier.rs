//! The islands that share a multiple of the substeps, as a small problem of their own.

use crate::body::Bodies;
use crate::island::Network;
use crate::parallel::Crew;
use crate::solver::{Conditions, Constraint, Graph, Link, Manifold, Problem, Roster, Slot, Solver};
use crate::storage::{BodyId, Id};

/// The manifolds in the solver whose second body is `body`. Over an island, that gives each one once.
pub fn manifolds_of<'a>(body: BodyId, network: &'a Network) -> impl Iterator<Item = Slot> + 'a {
    let contacts = &*network.contacts;
    let slots = contacts.adjacency.around(body).flat_map(|(id, _)| contacts.slots_of(&contacts.records[id]));
    slots.filter(move |&slot| !slot.is_dormant() && contacts.manifolds[slot].bodies[1] == body)
}

/// The same for joints.
pub fn links_of<'a>(body: BodyId, network: &'a Network) -> impl Iterator<Item = Slot> + 'a {
    let (joints, mut previous) = (&*network.joints, None);
    // A joint to the world comes up twice in a row.
    let ids = joints.adjacency.around(body).filter(move |&(id, _)| previous.replace(id) != Some(id));
    ids.map(|(id, _)| joints.slot(id)).filter(move |&slot| !slot.is_dormant() && joints.links[slot].bodies()[1] == body)
}

/// Copies of constraints, with impulses that are scaled to a shorter substep.
#[derive(Clone)]
struct Copies<C> {
    graph: Graph<C>,
    /// The slot of each original, and of its copy.
    slots: Vec<[Slot; 2]>,
}

impl<C: Constraint> Default for Copies<C> {
    fn default() -> Self {
        Self { graph: Graph::default(), slots: Vec::new() }
    }
}

impl<C: Constraint + Copy> Copies<C> {
    /// Copies one constraint, and returns its first body.
    fn add(&mut self, originals: &Graph<C>, slot: Slot, multiple: u32) -> BodyId {
        let copy = self.graph.insert(originals[slot], true);
        self.graph[copy].refine(multiple as f32);
        self.slots.push([slot, copy]);
        originals[slot].bodies()[0]
    }

    fn give_back(&mut self, originals: &mut Graph<C>, multiple: u32) {
        // Last first, so that no copy moves.
        while let Some([slot, copy]) = self.slots.pop() {
            originals[slot] = self.graph.remove(copy).0;
            originals[slot].coarsen(multiple as f32);
        }
    }
}

#[derive(Clone, Default)]
pub struct Tier {
    members: Vec<BodyId>,
    /// Each body's solver slot here.
    slots: Vec<u32>,
    manifolds: Copies<Manifold>,
    links: Copies<Link>,
}

impl Tier {
    /// Adds an island, with the moving kinematic bodies that act on it.
    pub fn copy_in(&mut self, island: &[BodyId], network: &Network, multiple: u32) {
        self.slots.resize(network.bodies.records.slots().len(), Bodies::RESTING_SLOT);
        for &body in island {
            self.enrol(body, network.bodies);
            for slot in manifolds_of(body, network) {
                let partner = self.manifolds.add(&network.contacts.manifolds, slot, multiple);
                self.enrol(partner, network.bodies);
            }
            for slot in links_of(body, network) {
                let partner = self.links.add(&network.joints.links, slot, multiple);
                self.enrol(partner, network.bodies);
            }
        }
    }

    fn enrol(&mut self, body: BodyId, bodies: &Bodies) {
        if bodies.is_awake(body) && self.slots[body.index()] == Bodies::RESTING_SLOT {
            self.members.push(body);
            self.slots[body.index()] = self.members.len() as u32;
        }
    }

    /// Takes the manifolds that were added back to where they were before `main` moved their bodies.
    pub fn rewind(&mut self, main: &Solver, bodies: &Bodies) {
        for &[_, copy] in &self.manifolds.slots {
            let manifold = &mut self.manifolds.graph[copy];
            manifold.rewind(manifold.bodies.map(|body| main.displacement(bodies, body)));
        }
        // What joints bore as the step ended is of no use at its start, before the impact.
        self.links.graph.cool();
    }

    /// Solves what was added, overwrites the results in `main` and in the world's constraints, and empties itself.
    pub fn solve(
        &mut self,
        solver: &mut Solver,
        main: &mut Solver,
        network: &mut Network,
        conditions: Conditions,
        multiple: u32,
    ) {
        if self.members.is_empty() {
            return;
        }
        let roster = Roster { bodies: network.bodies, members: &self.members, slots: &self.slots };
        let conditions = Conditions { substeps: conditions.substeps * multiple, ..conditions };
        solver.solve(
            &Problem { roster, links: &self.links.graph, manifolds: &self.manifolds.graph },
            conditions,
            Crew::SOLO,
        );
        solver.store(&mut self.links.graph, &mut self.manifolds.graph, conditions.timestep, Crew::SOLO);
        self.manifolds.give_back(&mut network.contacts.manifolds, multiple);
        self.links.give_back(&mut network.joints.links, multiple);
        for body in self.members.drain(..) {
            let slot = std::mem::replace(&mut self.slots[body.index()], Bodies::RESTING_SLOT);
            if network.bodies.records[body].is_dynamic() {
                main.bodies.adopt(network.bodies.solver_slot(body), &solver.bodies, slot);
            }
        }
    }
}
