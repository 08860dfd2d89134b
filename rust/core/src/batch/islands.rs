//! The islands of a step, found by union–find over the constraints that are in the solver, and kept while those
//! constraints stay the same.
//!
//! Islands are exact in every step. An island that was split only now and then would hold bodies that no longer touch,
//! and those bodies would affect each other's substeps.

use crate::body::Bodies;
use crate::island::ConstraintGraph;
use crate::solver::{Conditions, Constraint, ConstraintSlot, JointConstraint, Manifold, Plan};
use crate::storage::{BodyId, UnionFind, sort_stably};

/// A constraint, as an edge of the graph of bodies.
#[derive(Clone, Copy)]
pub struct Edge {
    pub slot: ConstraintSlot,
    /// The solver slots of its bodies among all the awake ones.
    pub ends: [u32; 2],
    /// The substeps a second that it asks for.
    pub demand: f32,
    pub island: u32,
    /// Whether it may bounce.
    pub is_elastic: bool,
    /// See [`Manifold::is_ahead`].
    pub is_ahead: bool,
    /// Which of its ends are dynamic and awake.
    pub is_dynamic: [bool; 2],
}

impl Edge {
    /// A manifold that has yet to be solved is given the demand that its masses suggest.
    #[inline(always)]
    pub fn of_manifold(
        slot: ConstraintSlot,
        manifold: &mut Manifold,
        bodies: &Bodies,
        conditions: &Conditions,
    ) -> Self {
        if manifold.demand < 0.0 {
            manifold.demand = manifold.expected_demand(bodies, conditions);
        }
        let ends = [bodies.solver_slot(manifold.bodies[0]), bodies.solver_slot(manifold.bodies[1])];
        Self {
            slot,
            ends,
            demand: manifold.demand,
            island: 0,
            is_elastic: manifold.coefficients.restitution > 0.0,
            is_ahead: manifold.is_ahead,
            is_dynamic: [manifold.is_mutual() && ends[0] != Bodies::RESTING_SLOT, ends[1] != Bodies::RESTING_SLOT],
        }
    }

    #[inline(always)]
    pub fn of_joint(slot: ConstraintSlot, joint: &JointConstraint, bodies: &Bodies) -> Self {
        let base = joint.base.map_or(Bodies::RESTING_SLOT, |base| bodies.solver_slot(base));
        let ends = [base, bodies.solver_slot(joint.moving)];
        Self {
            slot,
            ends,
            demand: joint.demand,
            island: 0,
            is_elastic: false,
            is_ahead: false,
            is_dynamic: joint.moves(),
        }
    }

    pub fn is_mutual(&self) -> bool {
        self.is_dynamic == [true; 2]
    }

    /// One of its dynamic ends.
    pub fn owner(&self) -> u32 {
        self.ends[usize::from(self.is_dynamic[1])]
    }
}

/// An awake body, as a node of that graph.
#[derive(Clone, Copy, Default)]
pub struct BodyPlace {
    pub island: u32,
    /// Its slot in the last batch that it was put in.
    pub slot: u32,
}

/// Dynamic bodies that touch or are joined, or one body alone.
#[derive(Clone, Copy, Default)]
pub struct Island {
    pub body_count: u32,
    pub constraint_count: u32,
    /// Whether any of its constraints cannot bounce.
    pub has_inelastic: bool,
    /// Whether any of its constraints is a joint.
    pub has_joints: bool,
    /// Whether a light body in it is held against a heavy one that moves.
    pub is_pinched: bool,
    /// Whether one of its contacts has sunk further than it is allowed, and is being pushed out.
    pub is_sunk: bool,
    /// The sum of its bodies' masses, in 64 bits so that their order does not show.
    pub mass: f64,
    /// The greatest mass of its bodies, and the greatest inverse mass.
    pub extreme_masses: [f32; 2],
    /// The index of its statistics in the planner, or zero if it uses the defaults.
    pub stats: u32,
    pub plan: Plan,
    /// The batch that it was last put in.
    pub batch: u32,
    /// Its number among the islands of that batch.
    pub place: u32,
}

impl Island {
    /// How many bodies and constraints it has.
    pub fn size(&self) -> usize {
        (self.body_count + self.constraint_count) as usize
    }
}

/// Some awake bodies and their constraints, divided into islands.
#[derive(Default)]
pub struct Partition {
    /// By solver slot.
    pub nodes: Vec<BodyPlace>,
    pub islands: Vec<Island>,
    /// In solving order.
    pub joints: Vec<Edge>,
    /// In solving order.
    pub manifolds: Vec<Edge>,
    /// Whether its bodies and edges are those that it was last divided for, so that its islands are still valid.
    pub is_kept: bool,
    /// Each chassis with each dynamic body under its wheels.
    pub wheel_links: Vec<[BodyId; 2]>,
    /// The bodies that were last divided.
    members: Vec<BodyId>,
    union_find: UnionFind,
}

impl Partition {
    const UNLABELLED: u32 = u32::MAX;

    /// Rebuilds the edges from all the constraints that are in the solver.
    pub fn renew(&mut self, graph: &mut ConstraintGraph, conditions: &Conditions) {
        let was_linked = !self.wheel_links.is_empty();
        graph.list_wheel_links(&mut self.wheel_links);
        let ConstraintGraph { bodies, contacts, joints, .. } = graph;
        let (mut joint_edges, mut manifolds) =
            (EdgeRewriter::of(&mut self.joints), EdgeRewriter::of(&mut self.manifolds));
        joints.constraints.for_each_active(|slot, joint| {
            joint.begin_step(conditions.timestep);
            joint_edges.put(Edge::of_joint(slot, joint, bodies));
        });
        contacts
            .manifolds
            .for_each_active(|slot, manifold| manifolds.put(Edge::of_manifold(slot, manifold, bodies, conditions)));
        let is_same = joint_edges.finish() & manifolds.finish() && self.members == bodies.awake();
        // The order of the overflow colour depends on serial numbers, which the edges do not record.
        self.is_kept = is_same
            && !was_linked
            && self.wheel_links.is_empty()
            && !self.joints.first().is_some_and(|edge| edge.slot.describe::<JointConstraint>().is_overflow())
            && !self.manifolds.first().is_some_and(|edge| edge.slot.describe::<Manifold>().is_overflow());
    }

    pub fn clear(&mut self) {
        self.joints.clear();
        self.manifolds.clear();
        self.is_kept = false;
    }

    /// Puts constraints that were gathered body by body in solving order.
    pub fn sort_by_group(&mut self) {
        for edges in [&mut self.joints, &mut self.manifolds] {
            sort_stably(edges, &|edge| edge.slot.group().into());
        }
    }

    /// Labels the `members` and the edges with their islands.
    #[inline(never)]
    pub fn find_islands(&mut self, members: &[BodyId], graph: &ConstraintGraph) {
        self.order_overflow(graph);
        members.clone_into(&mut self.members);
        let Self { nodes, islands, joints, manifolds, wheel_links, union_find, .. } = self;
        islands.clear();
        let bodies = &*graph.bodies;
        nodes.resize(bodies.awake().len() + 1, BodyPlace::default());
        union_find.resize(nodes.len());
        for slot in members.iter().map(|&body| bodies.solver_slot(body)) {
            union_find.isolate(slot);
            nodes[slot as usize].island = Self::UNLABELLED;
        }
        for edges in [&*joints, &*manifolds] {
            for edge in edges.iter().filter(|edge| edge.is_mutual()) {
                union_find.join(edge.ends);
            }
        }
        for ends in wheel_links.iter().map(|link| link.map(|body| bodies.solver_slot(body))) {
            // Only the members have no label.
            if nodes[ends[0] as usize].island == Self::UNLABELLED {
                union_find.join(ends);
            }
        }
        for &body in members {
            let slot = bodies.solver_slot(body);
            let root = union_find.root(slot) as usize;
            if nodes[root].island == Self::UNLABELLED {
                nodes[root].island = islands.len() as u32;
                islands.push(Island::default());
            }
            let island = nodes[root].island;
            nodes[slot as usize].island = island;
            islands[island as usize].body_count += 1;
        }
        for edges in [joints, manifolds] {
            for edge in edges {
                edge.island = nodes[edge.owner() as usize].island;
                let island = &mut islands[edge.island as usize];
                island.constraint_count += 1;
                island.has_inelastic |= !edge.is_elastic;
            }
        }
    }

    /// Constraints of one colour can be solved in any order. Those of the overflow cannot, and the order that they are
    /// stored in depends on other islands, so they are put in the order in which they were made.
    fn order_overflow(&mut self, ConstraintGraph { contacts, joints, .. }: &ConstraintGraph) {
        let rank_joint = |edge: &Edge| u64::from(joints.constraints[edge.slot].serial);
        let rank_manifold = |edge: &Edge| {
            let contact = &contacts.records[contacts.manifolds[edge.slot].contact];
            u64::from(contact.serial) << 16
                | contacts.slots_of(contact).take_while(|&slot| slot != edge.slot).count() as u64
        };
        let order = |edges: &mut [Edge], is_overflow: fn(ConstraintSlot) -> bool, rank: &dyn Fn(&Edge) -> u64| {
            let count = edges.partition_point(|edge| is_overflow(edge.slot));
            sort_stably(&mut edges[..count], &|edge| u64::from(edge.slot.group()) << 48 | rank(edge));
        };
        order(&mut self.joints, |slot| slot.describe::<JointConstraint>().is_overflow(), &rank_joint);
        order(&mut self.manifolds, |slot| slot.describe::<Manifold>().is_overflow(), &rank_manifold);
    }
}

/// Overwrites a list of edges, and detects whether the graph has changed.
struct EdgeRewriter<'a> {
    edges: &'a mut Vec<Edge>,
    count: usize,
    is_same: bool,
}

impl<'a> EdgeRewriter<'a> {
    fn of(edges: &'a mut Vec<Edge>) -> Self {
        Self { edges, count: 0, is_same: true }
    }

    #[inline(always)]
    fn put(&mut self, edge: Edge) {
        if let Some(old) = self.edges.get_mut(self.count) {
            let shape = |edge: &Edge| (edge.slot, edge.ends, edge.is_dynamic, edge.is_elastic);
            self.is_same &= shape(old) == shape(&edge);
            *old = Edge { island: old.island, ..edge };
        } else {
            self.edges.push(edge);
            self.is_same = false;
        }
        self.count += 1;
    }

    /// Returns whether the list joins the same bodies in the same ways as before.
    fn finish(self) -> bool {
        let is_same = self.is_same && self.count == self.edges.len();
        self.edges.truncate(self.count);
        is_same
    }
}
