//! Mechanisms: the sets of dynamic bodies that joints alone connect. Their masses tell what their joints may have to
//! bear before any load has been measured, as when a slack chain is about to be jerked taut.

use super::impacts::MASS_RATIO;
use super::islands::{Edge, Partition};
use crate::body::Bodies;
use crate::island::ConstraintGraph;
use crate::math::{Aabb, Vec3A, max, min};
use crate::solver::{Conditions, Constraint, Manifold};
use crate::storage::{BodyId, UnionFind};
use crate::tolerance::Tolerance;

/// The work that `n` loops add to a direct solve is about that of this many times `n^1.5` joints, as in a net.
const LOOP_WORK: f32 = 4.0;

/// How many times its weight a hanging load may pull with as it swings, is stopped short, or cracks its chain like a
/// whip.
const DYNAMIC_LOAD: f32 = 13.0;

/// Replaces [`DYNAMIC_LOAD`] for a load that hangs between several ties, as its span may be taut.
const SPAN_LOAD: f32 = 32.0;

/// The most that the bodies of a mechanism should move against each other in a substep, over a joint's lever arm. A
/// jerk can put all of a chain's speed into the turning of one link, with no warning.
const JERK_TRAVEL: f32 = 0.3;

/// Replaces [`JERK_TRAVEL`] for a body in an impact. The contact stops the body at once, and the joints take some
/// substeps to follow.
const LANDING_TRAVEL: f32 = 0.033;

/// The predicted cost, load and speed of a mechanism, from which its island is planned.
#[derive(Clone, Copy)]
pub struct MechanismEstimate {
    /// The work of a direct solve, over the work for a tree with as many joints.
    pub fill: f32,
    /// The force that one joint could have to bear, in newtons.
    pub load: f32,
    /// The substeps a second that the bodies' speeds call for, times a joint's lever arm.
    pub lever_rate: f32,
}

/// The totals of one mechanism.
#[derive(Clone, Copy)]
pub struct Mechanism {
    /// Derived from the other fields, once they are complete.
    pub estimate: MechanismEstimate,
    /// The AABB of the velocities of its bodies, and of what it is tied to.
    velocities: Aabb,
    /// The highest speed of any impact that its bodies are about to have, in m/s.
    impact_speed: f32,
    /// In 64 bits, so that the order of the sum does not show.
    mass: f64,
    /// The masses of its heaviest body and of the next.
    heaviest: [f32; 2],
    /// The mass of the heaviest [load](Mechanisms::find_load) that is against it.
    heaviest_load: f32,
    joint_count: u32,
    /// How many bodies it has.
    pub body_count: u32,
    /// How many ties it has: joints to something that is not dynamic.
    tie_count: u32,
    /// How many of its joints are between bodies that another joins too. They close loops, but add nothing to a direct
    /// solve's matrix.
    parallel_count: u32,
}

impl Mechanism {
    const EMPTY: Self = Self {
        estimate: MechanismEstimate { fill: 0.0, load: 0.0, lever_rate: 0.0 },
        velocities: Aabb::EMPTY,
        impact_speed: 0.0,
        mass: 0.0,
        heaviest: [0.0; 2],
        heaviest_load: 0.0,
        joint_count: 0,
        body_count: 0,
        tie_count: 0,
        parallel_count: 0,
    };

    /// Whether it has only one joint, which one iteration solves exactly.
    pub fn is_lone(&self) -> bool {
        self.joint_count == 1
    }

    /// Whether it is jointed to something that is not dynamic.
    pub fn is_tied(&self) -> bool {
        self.tie_count > 0
    }

    /// The mass of its heaviest body, and that of all the rest.
    pub fn masses(&self) -> (f32, f32) {
        (self.heaviest[0], self.mass as f32 - self.heaviest[0])
    }

    /// Whether it has a loop, or more than one tie. Otherwise some pose meets all of its joints.
    pub fn may_contradict(&self) -> bool {
        self.joint_count > self.body_count - u32::from(!self.is_tied())
    }

    /// The mass whose weight one of its joints could have to bear: a tie's share of the whole and its load, or else the lighter of
    /// two bodies that pull on each other.
    fn borne_mass(&self) -> f32 {
        let whole = self.mass as f32 + self.heaviest_load;
        match self.tie_count {
            0 => self.heaviest[1],
            1 => DYNAMIC_LOAD * whole,
            ties => SPAN_LOAD * whole / ties as f32,
        }
    }

    /// How fast its bodies may be moving into scenery that one of them has landed on. The body that landed has stopped,
    /// and the rest are still to be stopped through the joints.
    fn speed_into(&self, manifold: &Manifold, bodies: &Bodies) -> f32 {
        if manifold.is_mutual() || manifold.separations.min_element() > Tolerance::MIN_MARGIN {
            return 0.0;
        }
        let fastest = Vec3A::select(manifold.normal.cmpgt(Vec3A::ZERO), self.velocities.min, self.velocities.max);
        manifold.normal.dot(bodies.motions[manifold.bodies[0]].velocity.linear - fastest)
    }

    fn update_estimate(&mut self, acceleration: f32) {
        // A tree has one joint fewer than it has bodies, besides its ties.
        let loops = (self.joint_count + 1 - self.tie_count - self.parallel_count - self.body_count) as f32;
        let speed = self.velocities.max.distance(self.velocities.min);
        self.estimate = MechanismEstimate {
            fill: 1.0 + LOOP_WORK * loops * loops.sqrt() / self.joint_count as f32,
            load: acceleration * self.borne_mass(),
            lever_rate: max(speed / JERK_TRAVEL, self.impact_speed / LANDING_TRAVEL),
        };
    }
}

/// Working memory for finding mechanisms.
#[derive(Default)]
pub struct Mechanisms {
    union_find: UnionFind,
    totals: Vec<Mechanism>,
    /// By solver slot: the index of the mechanism that a dynamic, jointed body is part of.
    places: Vec<u32>,
    /// The pair of slots of each joint between two dynamic bodies.
    pairs: Vec<u64>,
}

impl Mechanisms {
    const NONE: u32 = u32::MAX;

    /// Finds the mechanisms of a partition's joints, and makes their estimates.
    pub fn find(&mut self, partition: &Partition, members: &[BodyId], graph: &ConstraintGraph, conditions: Conditions) {
        let (Partition { joints, manifolds, nodes, .. }, bodies) = (partition, &*graph.bodies);
        if partition.is_kept {
            self.totals
                .iter_mut()
                .for_each(|total| *total = Mechanism { parallel_count: total.parallel_count, ..Mechanism::EMPTY });
        } else {
            self.label(joints, members, nodes.len(), bodies);
        }
        let velocity = |id: BodyId| Aabb::around(bodies.motions[id].velocity.linear, Vec3A::ZERO);
        for &id in members {
            if let Some(total) = self.totals.get_mut(self.places[bodies.solver_slot(id) as usize] as usize) {
                let mass = bodies.records[id].inertia.inverse_mass.recip();
                total.mass += f64::from(mass);
                total.heaviest = [max(total.heaviest[0], mass), max(total.heaviest[1], min(total.heaviest[0], mass))];
                total.velocities = total.velocities.union(velocity(id));
                total.body_count += 1;
            }
        }
        for edge in joints {
            let total = self.of(edge.owner());
            total.joint_count += 1;
            if !edge.is_mutual() {
                let other = bodies.awake().get(((edge.ends[0] ^ edge.ends[1] ^ edge.owner()) as usize).wrapping_sub(1));
                total.velocities =
                    total.velocities.union(other.map_or(Aabb::around(Vec3A::ZERO, Vec3A::ZERO), |&id| velocity(id)));
                total.tie_count += 1;
            }
        }
        for edge in manifolds {
            let places = [0, 1]
                .map(|side| if edge.is_dynamic[side] { self.places[edge.ends[side] as usize] } else { Self::NONE });
            if places == [Self::NONE; 2] {
                continue;
            }
            if let Some((link, load)) = self.find_load(edge, bodies) {
                let total = self.of(link);
                total.heaviest_load = max(total.heaviest_load, load);
            }
            let manifold = &graph.contacts.manifolds[edge.slot];
            let speed = manifold.impact_speed(bodies, conditions.timestep).unwrap_or(0.0);
            for place in places.into_iter().filter(|&place| place != Self::NONE) {
                let total = &mut self.totals[place as usize];
                total.impact_speed = max(total.impact_speed, max(speed, total.speed_into(manifold, bodies)));
            }
        }
        self.totals.iter_mut().for_each(|total| total.update_estimate(conditions.gravity.length()));
    }

    /// Gives each body that the `joints` can move its place among the totals.
    fn label(&mut self, joints: &[Edge], members: &[BodyId], slot_count: usize, bodies: &Bodies) {
        let Self { union_find, totals, places, pairs } = self;
        union_find.resize(slot_count);
        places.resize(slot_count, Self::NONE);
        totals.clear();
        let slots = || members.iter().map(|&id| bodies.solver_slot(id));
        for slot in slots() {
            union_find.isolate(slot);
            places[slot as usize] = Self::NONE;
        }
        for &Edge { ends: ends @ [a, b], .. } in joints.iter().filter(|edge| edge.is_mutual()) {
            union_find.join(ends);
            pairs.push(u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
        }
        for edge in joints {
            let place = &mut places[union_find.root(edge.owner()) as usize];
            if *place == Self::NONE {
                *place = totals.len() as u32;
                totals.push(Mechanism::EMPTY);
            }
        }
        slots().for_each(|slot| places[slot as usize] = places[union_find.root(slot) as usize]);
        pairs.sort_unstable();
        for same in pairs.chunk_by(u64::eq) {
            totals[places[same[0] as u32 as usize] as usize].parallel_count += same.len() as u32 - 1;
        }
        pairs.clear();
    }

    /// The mechanism that the dynamic body in a solver slot is part of, if it has joints.
    #[inline]
    pub fn find_for(&self, slot: u32) -> Option<&Mechanism> {
        self.totals.get(self.places[slot as usize] as usize)
    }

    /// If a manifold is between a body of a tied mechanism of several joints and a heavier load from outside it: that body's solver slot,
    /// and the load's mass.
    pub fn find_load(&self, edge: &Edge, bodies: &Bodies) -> Option<(u32, f32)> {
        let [a, b] = edge.ends;
        if !edge.is_mutual() || self.places[a as usize] == self.places[b as usize] {
            return None;
        }
        let mass = |slot: u32| bodies.records[bodies.awake()[slot as usize - 1]].inertia.inverse_mass.recip();
        [[a, b], [b, a]].into_iter().find_map(|[link, load]| {
            self.find_for(link).filter(|mechanism| mechanism.is_tied() && !mechanism.is_lone())?;
            let load = self.find_for(load).map_or(mass(load), |mechanism| mechanism.mass as f32);
            (load > MASS_RATIO * mass(link)).then_some((link, load))
        })
    }

    /// The mechanism that the dynamic, jointed body in a solver slot is part of.
    #[inline]
    pub fn of(&mut self, slot: u32) -> &mut Mechanism {
        &mut self.totals[self.places[slot as usize] as usize]
    }
}
