//! Solving the awake bodies, in batches of whole islands.
//!
//! The law of locality: **an island moves the same, to the bit, whatever else is in the world.** Each one chooses its
//! own [`Plan`], and islands with equal plans are put together in batches that fit in a processor's cache. What shares
//! a batch, a bundle or a thread with an island has no bearing on its result.

mod impacts;
mod islands;
mod mechanism;
mod plan;

use islands::{Edge, Island, Partition};
use plan::Planner;

use crate::body::Bodies;
use crate::island::ConstraintGraph;
use crate::parallel::{Shared, TaskPool};
use crate::solver::{Conditions, Entry, Plan, Problem, Results, Solver, Stores, Vehicle};
use crate::storage::{BodyId, ContactId, Id};

/// A batch is full at this many bodies and constraints. Fewer would leave lanes empty, and more would overflow the
/// cache.
const BATCH_SIZE: usize = 2048;

/// The factor on an island's memory and work if its joints are solved directly.
const DIRECT_WEIGHT: usize = 6;

/// With threads, a batch is full at this much work at the least, counted in bodies and constraints at the usual
/// substeps.
const LEAST_SHARED_WORK: usize = 384;

/// How many batches there are to be for each thread, so that they finish at about the same time.
const BATCHES_PER_THREAD: usize = 4;

/// Whole islands that have one plan.
#[derive(Default)]
struct Batch {
    plan: Plan,
    problem: Problem,
    /// How many bodies and constraints it has.
    size: usize,
    island_count: u32,
    /// Whether it is one island that is large enough for all the threads.
    is_shared: bool,
}

/// Working memory for solving. Nothing in it bears on a later step.
#[derive(Default)]
pub struct Batches {
    /// What became of each awake body.
    pub results: Results,
    partition: Partition,
    planner: Planner,
    /// The first `count` are in use.
    batches: Vec<Batch>,
    count: usize,
    /// How many threads the batches were made for.
    thread_count: usize,
    /// The batches that have room.
    open: Vec<usize>,
    solvers: Vec<Solver>,
    /// Marks the bodies whose islands are being gathered to be solved again.
    is_gathered: Vec<bool>,
}

impl Batches {
    /// Solves all the awake bodies, and returns how many islands wanted more substeps than they may have.
    pub fn solve(&mut self, graph: &mut ConstraintGraph, conditions: Conditions, tasks: TaskPool) -> u32 {
        self.results.resize(graph.bodies.awake().len());
        self.partition.renew(graph, &conditions);
        let limited_count = self.fill_batches(graph.bodies.awake(), graph, conditions, tasks);
        self.run(graph, conditions, tasks);
        limited_count
    }

    /// Solves the islands of `seeds` again from the start of the step, and replaces that list with all of their
    /// members.
    pub fn solve_again(
        &mut self,
        seeds: &mut Vec<BodyId>,
        graph: &mut ConstraintGraph,
        conditions: Conditions,
        tasks: TaskPool,
    ) {
        self.gather(seeds, graph);
        self.partition.clear();
        let ConstraintGraph { bodies, contacts, joints, .. } = graph;
        for &body in &*seeds {
            for (id, _) in contacts.adjacency.around(body) {
                let mut slot = contacts.records[id].first_manifold;
                while !slot.is_dormant() && contacts.manifolds[slot].bodies[1] == body {
                    let manifold = &mut contacts.manifolds[slot];
                    manifold.rewind(manifold.bodies.map(|body| self.results.displacement(bodies, body)));
                    self.partition.manifolds.push(Edge::of_manifold(slot, manifold, bodies, &conditions));
                    slot = manifold.next;
                }
            }
            for slot in joints.slots_owned_by(body) {
                self.partition.joints.push(Edge::of_joint(slot, &joints.constraints[slot], bodies));
            }
        }
        // The joints' impulses from the end of the step would be a bad warm start for its beginning, before the impact.
        self.partition.joints.iter().for_each(|edge| joints.constraints[edge.slot].forget_impulses());
        self.partition.sort_by_group();
        self.fill_batches(seeds, graph, conditions, tasks);
        self.run(graph, conditions, tasks);
    }

    /// Takes the contacts that may have begun or ceased to push, in no set order and perhaps more than once each.
    pub fn drain_unsteady(&mut self) -> impl Iterator<Item = ContactId> {
        self.solvers.iter_mut().flat_map(|solver| solver.unsteady.drain(..))
    }

    /// Extends a list of bodies to all the members of their islands.
    pub fn gather(&mut self, bodies: &mut Vec<BodyId>, graph: &ConstraintGraph) {
        self.is_gathered.resize(graph.bodies.records.slots().len(), false);
        let mut is_new = |body: &BodyId| !std::mem::replace(&mut self.is_gathered[body.index()], true);
        bodies.retain(&mut is_new);
        let mut next = 0;
        while let Some(&body) = bodies.get(next) {
            bodies.extend(graph.neighbours(body).filter(|other| graph.is_simulated(*other) && is_new(other)));
            next += 1;
            if graph.bodies.records[body].feels_wheels {
                let links = self.partition.wheel_links.iter().filter(|link| link.contains(&body));
                links.flatten().filter(|other| is_new(other)).for_each(|&other| bodies.push(other));
            }
        }
        bodies.iter().for_each(|body| self.is_gathered[body.index()] = false);
    }

    /// Puts the islands of `members` in batches, and returns how many of them wanted more substeps than they may have.
    /// If the partition is kept, and the plans are the same, the last batches are reused.
    fn fill_batches(
        &mut self,
        members: &[BodyId],
        graph: &ConstraintGraph,
        conditions: Conditions,
        tasks: TaskPool,
    ) -> u32 {
        if !self.partition.is_kept {
            self.partition.find_islands(members, graph);
        }
        let limited_count = self.planner.plan(&mut self.partition, members, graph, conditions);
        let has_plan = |island: &Island| self.batches[island.batch as usize].plan == island.plan;
        if std::mem::replace(&mut self.thread_count, tasks.size()) == tasks.size()
            && self.partition.is_kept
            && self.partition.islands.iter().all(has_plan)
        {
            return limited_count;
        }
        self.assign_batches(conditions, tasks);

        let Self { partition: Partition { nodes, islands, joints, manifolds, .. }, batches, .. } = self;
        let bodies = &*graph.bodies;
        for &body in members {
            let node = &mut nodes[bodies.solver_slot(body) as usize];
            let island = &islands[node.island as usize];
            let problem = &mut batches[island.batch as usize].problem;
            node.slot = problem.add_body(body);
            if island.plan.has_supports {
                problem.islands.push(island.place);
            }
        }
        batches.iter_mut().for_each(|batch| batch.problem.own_count = batch.problem.members.len());
        for (kind, edges) in [joints, manifolds].into_iter().enumerate() {
            for edge in &*edges {
                let problem = &mut batches[islands[edge.island as usize].batch as usize].problem;
                let mut slots = [Bodies::RESTING_SLOT; 2];
                for (slot, place) in slots.iter_mut().zip(edge.ends).filter(|&(_, end)| end != Bodies::RESTING_SLOT) {
                    let (node, body) = (&mut nodes[place as usize], bodies.awake()[place as usize - 1]);
                    // A kinematic body is in no island, and each batch that it acts on moves a copy of it.
                    if problem.members.get((node.slot as usize).wrapping_sub(1)) != Some(&body) {
                        node.slot = problem.add_body(body);
                    }
                    *slot = node.slot;
                }
                problem.constraints[kind].push(Entry { slot: edge.slot, bodies: slots });
            }
        }
        limited_count
    }

    #[inline(never)]
    fn assign_batches(&mut self, conditions: Conditions, tasks: TaskPool) {
        let Self { partition, batches, count, open, .. } = self;
        let weight = |island: &Island| island.size() * if island.plan.is_direct { DIRECT_WEIGHT } else { 1 };
        let work = |plan: Plan, size: usize| size * plan.substeps as usize / conditions.substeps as usize;
        let most_work = if tasks.size() > 1 {
            let total: usize = partition.islands.iter().map(|island| work(island.plan, weight(island))).sum();
            LEAST_SHARED_WORK.max(total / (BATCHES_PER_THREAD * tasks.size()))
        } else {
            usize::MAX
        };
        *count = 0;
        open.clear();
        for island in &mut partition.islands {
            let (plan, is_shared) = (island.plan, island.size() >= BATCH_SIZE);
            let index = open.iter().copied().find(|&index| !is_shared && batches[index].plan == plan);
            let index = index.unwrap_or_else(|| {
                batches.resize_with(batches.len().max(*count + 1), Batch::default);
                let batch = &mut batches[*count];
                (batch.plan, batch.size, batch.island_count, batch.is_shared) = (plan, 0, 0, is_shared);
                batch.problem.clear();
                open.push(*count);
                std::mem::replace(count, *count + 1)
            });
            let size = &mut batches[index].size;
            *size += weight(island);
            if *size >= BATCH_SIZE || plan.is_solitary() || tasks.size() > 1 && work(plan, *size) >= most_work {
                open.retain(|&other| other != index);
            }
            (island.batch, island.place) = (index as u32, batches[index].island_count);
            batches[index].island_count += 1;
        }
    }

    /// Puts each vehicle whose chassis is being solved in the batch of that, and tells it the slots of its bodies.
    #[inline(never)]
    fn assign_vehicles(&mut self, vehicles: &mut [Vehicle], bodies: &Bodies) {
        let (Partition { nodes, islands, .. }, batches) = (&self.partition, &mut self.batches[..self.count]);
        batches.iter_mut().for_each(|batch| batch.problem.vehicles.clear());
        for (index, vehicle) in (0..).zip(vehicles) {
            // The node of any other body is left over from an earlier partition, if there has been one.
            if let Some(&node) = nodes.get(bodies.solver_slot(vehicle.chassis) as usize)
                && let Some(island) = islands.get(node.island as usize)
                && let Some(Batch { problem, .. }) = batches.get_mut(island.batch as usize)
                && problem.members.get((node.slot as usize).wrapping_sub(1)) == Some(&vehicle.chassis)
            {
                problem.vehicles.push(index);
                vehicle.slot = node.slot as usize;
                for patch in vehicle.wheels.iter_mut().filter_map(|it| it.patch.as_mut()).filter(|it| it.is_dynamic) {
                    patch.slot = nodes[bodies.solver_slot(patch.body) as usize].slot as usize;
                }
            }
        }
    }

    #[expect(unsafe_code, reason = "each island is in one batch")]
    fn run(
        &mut self,
        ConstraintGraph { bodies, contacts, joints, vehicles }: &mut ConstraintGraph,
        conditions: Conditions,
        tasks: TaskPool,
    ) {
        self.assign_vehicles(vehicles, bodies);
        let Self { results, batches, count, solvers, .. } = self;
        let stores = Stores {
            bodies,
            joints: joints.constraints.share(),
            manifolds: contacts.manifolds.share(),
            vehicles: Shared::new(vehicles),
            contact_serial: &|id| contacts.records[id].serial,
            results: results.share(),
        };
        let solve = |solver: &mut Solver, Batch { plan, problem, .. }: &Batch, tasks: TaskPool| {
            // SAFETY: no two batches have a constraint or a vehicle in common, or a body of their own.
            unsafe { solver.solve(problem, &stores, conditions, *plan, tasks) };
        };
        let batches = &mut batches[..*count];
        solvers.resize_with(solvers.len().max(1), Solver::default);
        for batch in batches.iter().filter(|batch| batch.is_shared || tasks.size() == 1) {
            solve(&mut solvers[0], batch, tasks);
        }
        if tasks.size() > 1 {
            tasks.scatter(batches, 1, solvers, |_, batches, solver| {
                batches
                    .iter()
                    .filter(|batch| !batch.is_shared)
                    .for_each(|batch| solve(solver, batch, TaskPool::SERIAL));
            });
        }
    }
}
