//! Islands, for sleeping and waking. An island is a set of dynamic bodies that touching contacts or joints connect.
//!
//! Sleeping islands are not stored, so there is nothing to merge or split. An island can only become ready to sleep
//! when one of its bodies becomes a sleep candidate or loses a constraint. A flood fill from that body stops at the
//! first body that does not allow sleep.
//!
//! Under XPBD, some bodies of a heap creep or jitter long after the rest are still, so bodies that only contacts
//! connect sleep one by one. The others *linger*: they are solved against sleeping bodies as if those were static, and
//! make a sleeping body linger too if they creep against or away from it. Any faster motion wakes the whole island, so
//! that no impact or push meets a sleeping body as a wall.

use crate::body::{Bodies, Velocity};
use crate::contact::Contacts;
use crate::joint::Joints;
use crate::math::Vec3A;
use crate::solver::{Manifold, Vehicle};
use crate::state;
use crate::storage::{BodyId, Id};

/// A conveyor belt has stalled against a body that moves at less than this share of the belt's speed.
const STALL_RATIO: f32 = 0.1;

/// The constraint graph: a world's bodies, and the contacts and joints between them.
pub struct ConstraintGraph<'a> {
    /// The bodies.
    pub bodies: &'a mut Bodies,
    /// Their contacts.
    pub contacts: &'a mut Contacts,
    /// Their joints.
    pub joints: &'a mut Joints,
    /// The vehicles that drive in this step. Their wheels link bodies for the solver, and keep those awake.
    pub vehicles: &'a mut [Vehicle],
}

impl ConstraintGraph<'_> {
    /// The bodies that `id` touches or is joined to.
    pub fn neighbours(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        let contacts = &*self.contacts;
        contacts
            .adjacency
            .around(id)
            .filter(|&(contact, _)| contacts.records[contact].is_touching())
            .map(|(_, body)| body)
            .chain(self.joints.adjacency.around(id).map(|(_, body)| body))
    }

    /// Lists each chassis with each dynamic body that one of its wheels stands on.
    #[inline(never)]
    pub fn list_wheel_links(&self, links: &mut Vec<[BodyId; 2]>) {
        links.clear();
        for vehicle in &*self.vehicles {
            vehicle.dynamic_grounds().for_each(|ground| links.push([vehicle.chassis, ground]));
        }
    }

    /// Whether a body is dynamic and awake.
    pub fn is_simulated(&self, id: BodyId) -> bool {
        self.bodies.is_awake(id) && self.bodies.records[id].is_dynamic()
    }

    /// Whether a surface velocity is moving a body along, however slowly.
    fn is_conveyed(&self, id: BodyId) -> bool {
        let conveys = |manifold: &Manifold| {
            if manifold.surface_velocity == Vec3A::ZERO
                || manifold.coefficients.friction * manifold.impulses.element_sum() == 0.0
            {
                return false;
            }
            let belt = manifold.surface_velocity.reject_from_normalized(manifold.normal);
            let velocity = |side: usize| self.bodies.effective_velocity(manifold.bodies[side]).at(manifold.arms[side]);
            (velocity(1) - velocity(0)).dot(belt) > STALL_RATIO * belt.length_squared()
        };
        let contacts = &*self.contacts;
        contacts.adjacency.around(id).any(|(contact, _)| contacts.manifolds_of(&contacts.records[contact]).any(conveys))
    }

    /// Whether a body is a sleep candidate, or only jitters against other dynamic bodies. A body that swings or bounces
    /// alone may not sleep.
    fn may_sleep(&self, id: BodyId) -> bool {
        let (records, contacts) = (&self.bodies.records, &*self.contacts);
        let touches_dynamic =
            |(contact, other): (_, BodyId)| contacts.records[contact].is_touching() && records[other].is_dynamic();
        records[id].is_sleep_candidate
            || records[id].dwell.is_long && contacts.adjacency.around(id).any(touches_dynamic)
    }

    /// Stops one body, and takes its constraints out of the solver.
    pub fn put_to_sleep(&mut self, id: BodyId) {
        self.bodies.motions[id].velocity = Velocity::ZERO;
        self.bodies.deactivate(id);
        self.suspend(id);
    }

    /// Takes a body's constraints out of the solver. The next step puts back those that have an awake body.
    pub fn suspend(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.suspend(contact);
        }
        let mut cursor = self.joints.adjacency.cursor(id);
        while let Some((joint, _)) = cursor.next(&self.joints.adjacency) {
            self.joints.suspend(joint);
        }
    }

    fn resume(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.activate(contact);
        }
        let mut cursor = self.joints.adjacency.cursor(id);
        while let Some((joint, _)) = cursor.next(&self.joints.adjacency) {
            self.joints.mark_stale(joint);
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Unvisited,
    /// Reached by the current flood fill.
    Visited,
    /// Known to linger, or to be connected to a body that does not allow sleep.
    KeptAwake,
}

/// The state of the search for islands.
#[derive(Clone, Default)]
pub struct Islands {
    /// Bodies whose island may have become ready to sleep.
    pub seeds: Vec<BodyId>,
    queue: Vec<BodyId>,
    marks: Vec<Mark>,
}

state!(Islands { parts: [seeds], scratch: [queue, marks] });

impl Islands {
    /// Notes that the island of `id` may have become ready to sleep.
    #[inline]
    pub fn seed(&mut self, id: BodyId) {
        self.seeds.push(id);
    }

    /// Wakes a body that can move, and its island, and restarts their wait for sleep.
    pub fn wake(&mut self, id: BodyId, graph: &mut ConstraintGraph) {
        self.queue.push(id);
        while let Some(id) = self.queue.pop() {
            let body = &mut graph.bodies.records[id];
            body.reset_sleep_timer();
            if body.properties.enabled && !body.is_static() && graph.bodies.activate(id) {
                graph.resume(id);
                let is_asleep =
                    |&other: &BodyId| !graph.bodies.is_fully_awake(other) && graph.bodies.records[other].is_dynamic();
                self.queue.extend(graph.neighbours(id).filter(is_asleep));
            }
        }
    }

    /// Wakes the dynamic bodies that `id` touches or is joined to.
    pub fn wake_neighbours(&mut self, id: BodyId, graph: &mut ConstraintGraph) {
        self.queue.extend(graph.neighbours(id).filter(|&other| graph.bodies.records[other].is_dynamic()));
        if let Some(last) = self.queue.pop() {
            self.wake(last, graph);
        }
    }

    /// Makes a sleeping body linger, with every body that is jointed to it, until it has been still again.
    pub fn wake_to_linger(&mut self, id: BodyId, graph: &mut ConstraintGraph) {
        self.queue.push(id);
        while let Some(id) = self.queue.pop() {
            if !graph.bodies.is_awake(id)
                && graph.bodies.records[id].is_dynamic()
                && graph.bodies.records[id].properties.enabled
            {
                graph.bodies.activate(id);
                graph.resume(id);
                graph.bodies.records[id].reset_sleep_timer();
                graph.bodies.records[id].is_lingering = true;
                self.queue.extend(graph.joints.adjacency.around(id).map(|(_, other)| other));
            }
        }
    }

    /// Makes the sleeping neighbours of `id` linger.
    pub fn wake_neighbours_to_linger(&mut self, id: BodyId, graph: &mut ConstraintGraph) {
        self.queue.extend(graph.neighbours(id));
        self.wake_to_linger(id, graph);
    }

    /// Puts to sleep the sleep candidates of each seeded island whose bodies all allow it, unless a belt is moving one
    /// of them.
    pub fn sleep_ready_islands(&mut self, graph: &mut ConstraintGraph) {
        if self.seeds.is_empty() {
            return;
        }
        self.marks.resize(graph.bodies.records.slots().len(), Mark::Unvisited);
        while let Some(seed) = self.seeds.pop() {
            let is_candidate = graph.bodies.is_awake(seed) && graph.bodies.records[seed].allows_sleep();
            if !is_candidate || self.marks[seed.index()] != Mark::Unvisited {
                continue;
            }
            let first = self.queue.len();
            let mut allows_sleep = self.flood_fill(seed, graph);
            let island = first..self.queue.len();
            for &id in if allows_sleep { &self.queue[first..] } else { &[] } {
                if graph.is_conveyed(id) {
                    // The body seeds its island again after another wait.
                    graph.bodies.records[id].reset_sleep_timer();
                    allows_sleep = false;
                }
            }
            for index in island.clone() {
                let id = self.queue[index];
                if !(allows_sleep && graph.may_sleep(id)) {
                    self.keep_awake(id, allows_sleep, graph);
                }
            }
            for &id in &self.queue[island] {
                if self.marks[id.index()] == Mark::Visited {
                    graph.put_to_sleep(id);
                }
            }
        }
        for id in self.queue.drain(..) {
            self.marks[id.index()] = Mark::Unvisited;
        }
    }

    /// Keeps a visited body awake, with every body that is jointed to it.
    fn keep_awake(&mut self, id: BodyId, lingers: bool, graph: &mut ConstraintGraph) {
        let end = self.queue.len();
        self.queue.push(id);
        while self.queue.len() > end
            && let Some(id) = self.queue.pop()
        {
            if self.marks[id.index()] == Mark::Visited {
                self.marks[id.index()] = Mark::KeptAwake;
                graph.bodies.records[id].is_lingering |= lingers;
                self.queue.extend(graph.joints.adjacency.around(id).map(|(_, other)| other));
            }
        }
    }

    /// How many islands there are, awake or asleep. It visits every body.
    pub fn count(&mut self, graph: &ConstraintGraph) -> usize {
        let records = &graph.bodies.records;
        let is_member = |id: BodyId| records[id].is_dynamic() && records[id].properties.enabled;
        let (mut is_seen, mut count) = (vec![false; records.slots().len()], 0);
        for seed in records.slots().filter(|&id| is_member(id)) {
            count += usize::from(!is_seen[seed.index()]);
            self.queue.push(seed);
            while let Some(id) = self.queue.pop() {
                if !std::mem::replace(&mut is_seen[id.index()], true) {
                    self.queue.extend(graph.neighbours(id).filter(|&other| is_member(other)));
                }
            }
        }
        count
    }

    /// Queues the island of `seed` breadth first, and returns whether all of its bodies allow sleep. Stops at the first
    /// that does not.
    fn flood_fill(&mut self, seed: BodyId, graph: &ConstraintGraph) -> bool {
        let mut next = self.queue.len();
        self.queue.push(seed);
        self.marks[seed.index()] = Mark::Visited;
        while let Some(&id) = self.queue.get(next) {
            for other in graph.neighbours(id).filter(|&other| graph.bodies.is_awake(other)) {
                match self.marks[other.index()] {
                    Mark::Visited => {}
                    Mark::Unvisited if graph.bodies.records[other].allows_sleep() => {
                        self.marks[other.index()] = Mark::Visited;
                        self.queue.push(other);
                    }
                    _ => return false,
                }
            }
            next += 1;
        }
        true
    }
}
