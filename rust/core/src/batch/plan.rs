//! How each island is to be solved, chosen before the solve from its own sizes, masses and loads.
//!
//! A soft constraint's error under load does not depend on the size of its bodies, and falls with the square of the
//! substep rate. That error is negligible for a crate, but not for a stack of coins or a light body under a heavy one.
//! So each constraint has a *demand*: the rate at which its error would be no more than its bodies' size allows. An
//! island doubles its substeps until the demands that they leave unmet are slight, on average over all of its
//! constraints, or has its joints solved directly if that is less work.

use super::impacts::{HeavyImpactFinder, grant_spare_iterations};
use super::islands::{Edge, Island, Partition};
use super::mechanism::{MechanismEstimate, Mechanisms};
use crate::island::ConstraintGraph;
use crate::math::{Aabb, Vec3A, max, min};
use crate::solver::{Conditions, Plan};
use crate::storage::BodyId;
use crate::tolerance::{ALLOWED_SAG, MAX_SUBSTEP_TURN};

/// However strained a constraint is, it counts as if this many doublings would relieve it. One pinched contact does not
/// justify doubling the work on a whole heap.
const MOST_COUNTED_DOUBLINGS: u32 = 3;

/// The most that a body should turn in a substep, in radians, if it has joints or its moments of inertia differ.
const PRECESSING_TURN: f32 = 0.4;

/// The most that any other body should turn in a substep, in radians, with room for its spin to grow within the step.
const PLAIN_TURN: f32 = 0.7 * MAX_SUBSTEP_TURN;

/// In an island of fewer bodies than this, penetration is easier to see, so proportionally less is allowed.
const LARGE_ISLAND: f32 = 40.0;

/// In an island of at least this many bodies, loose mechanisms damp each other, and do not oscillate on their joints.
const SELF_DAMPING_ISLAND: f32 = 0.5 * LARGE_ISLAND;

/// An island of no more bodies than this counts as having this many, and is too short to buckle.
const SMALL_ISLAND: u32 = 5;

/// The most that an elastic impact should close by in a substep, over the thinner body's inner radius. It is reflected
/// up to that far before it touches.
const IMPACT_TRAVEL: f32 = 0.25;

/// Solving a joint of a tree directly takes as long as iterating over this many bodies and constraints.
const DIRECT_WORK: f32 = 12.0;

/// A direct solve is worth this many times the work of substeps that only just meet the demands of a load.
const DIRECT_WORTH: f32 = 2.0;

/// A mechanism whose loops would multiply the work of a direct solve by more than this is a net, in which many joints
/// share each load.
const MOST_FILL: f32 = 8.0;

/// The case in which a demand applies.
#[derive(Clone, Copy)]
enum DemandKind {
    /// For the island as a whole, if its joints are iterated.
    Iterated,
    /// For the island as a whole, if its joints are solved directly.
    Direct,
    /// For the loads on its joints alone, if they are iterated.
    Joints,
}

/// The statistics of an island that has joints, or more than a few bodies.
#[derive(Clone, Copy)]
struct IslandStats {
    island: u32,
    /// The AABB of its bodies' origins, widened by their sizes.
    extent: Aabb,
    /// The factor on its contacts' demands that keeps it from sinking or buckling.
    stiffening: f32,
    joint_count: u32,
    /// What solving its joints directly would add to its size.
    direct_work: u32,
    /// Whether one of its joints must not be solved directly.
    must_be_iterated: bool,
    /// Whether one of its mechanisms is tied.
    is_tied: bool,
    /// Whether such a mechanism has a heavy load against it.
    bears_load: bool,
}

impl IslandStats {
    /// The defaults, which all the small islands without joints share.
    fn defaults() -> Self {
        Self {
            island: 0,
            extent: Aabb::EMPTY,
            stiffening: (LARGE_ISLAND / SMALL_ISLAND as f32).sqrt(),
            joint_count: 0,
            direct_work: 0,
            must_be_iterated: false,
            is_tied: false,
            bears_load: false,
        }
    }

    /// An island's own statistics, which are added to `all_stats` if it has none yet.
    #[inline(always)]
    fn of<'a>(all_stats: &'a mut Vec<Self>, islands: &mut [Island], island: u32) -> &'a mut Self {
        let place = &mut islands[island as usize].stats;
        if *place == 0 {
            *place = all_stats.len() as u32;
            all_stats.push(Self { island, ..all_stats[0] });
        }
        &mut all_stats[*place as usize]
    }
}

/// The demands that the usual substeps do not meet.
#[derive(Default)]
struct UnmetDemands {
    /// Each key packs an island, a [`DemandKind`] and the number of doublings that would meet the demand, from the high
    /// bits down.
    keys: Vec<u64>,
    /// The usual substep, in seconds.
    h: f32,
}

impl UnmetDemands {
    #[inline(always)]
    fn add(&mut self, island: u32, kinds: &[DemandKind], demand: f32) {
        if demand * self.h > 1.0 {
            self.record(island, kinds, demand * self.h);
        }
    }

    #[inline(never)]
    fn record(&mut self, island: u32, kinds: &[DemandKind], multiple: f32) {
        const MOST_MULTIPLE: f32 = (1 << 16) as f32;
        let doublings = (min(multiple, MOST_MULTIPLE).ceil() as u32 - 1).ilog2() + 1;
        self.keys.extend(kinds.iter().map(|&kind| u64::from(island) << 32 | (kind as u64) << 8 | u64::from(doublings)));
    }
}

/// Working memory for planning.
#[derive(Default)]
pub struct Planner {
    unmet: UnmetDemands,
    /// The defaults come first.
    all_stats: Vec<IslandStats>,
    mechanisms: Mechanisms,
    impacts: HeavyImpactFinder,
    /// For each face that a body is set to skim on to: the island in the high 32 bits, and the body's slot below.
    faces_ahead: Vec<u64>,
}

impl Planner {
    /// Gives each island its plan, and returns how many wanted more substeps than they may have.
    pub fn plan(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        graph: &ConstraintGraph,
        conditions: Conditions,
    ) -> u32 {
        self.unmet.keys.clear();
        self.unmet.h = conditions.timestep / conditions.substeps as f32;
        self.all_stats.clear();
        self.all_stats.push(IslandStats::defaults());
        let usual = Plan { substeps: conditions.substeps, ..Plan::default() };
        partition.islands.iter_mut().for_each(|island| {
            (island.plan, island.stats, island.is_pinched, island.is_sunk) = (usual, 0, false, false);
            (island.mass, island.extreme_masses) = (0.0, [0.0; 2]);
        });
        self.measure_bodies(partition, members, graph, conditions);
        if !partition.joints.is_empty() {
            self.measure_joints(partition, members, graph, conditions);
        }
        self.impacts.allot_iterations(partition, members, &self.mechanisms, graph, conditions);
        for edge @ &Edge { slot, ends, island: index, demand, is_elastic, is_ahead, .. } in &partition.manifolds {
            if is_ahead {
                self.faces_ahead.push(u64::from(index) << 32 | u64::from(ends[1]));
            }
            let island = &mut partition.islands[index as usize];
            let stats = &mut self.all_stats[island.stats as usize];
            let mut demand = demand * stats.stiffening;
            if stats.is_tied && self.mechanisms.find_load(edge, graph.bodies).is_some() {
                stats.bears_load = true;
                // A direct solve makes this contact rigid.
                self.unmet.add(index, &[DemandKind::Iterated], std::mem::take(&mut demand));
            }
            let manifold = || &graph.contacts.manifolds[slot];
            if is_elastic && let Some(speed) = manifold().impact_speed(graph.bodies, conditions.timestep) {
                island.plan.has_supports = island.has_inelastic;
                // An impact's impulse is scaled by how much of it the joints absorb, which a single iteration would
                // misjudge.
                if island.has_joints {
                    grant_spare_iterations(island);
                }
                demand = max(demand, speed * ALLOWED_SAG / (IMPACT_TRAVEL * manifold().coefficients.allowed_sag));
            }
            let kinds = if stats.joint_count > 0 {
                &[DemandKind::Iterated, DemandKind::Direct][..]
            } else {
                &[DemandKind::Iterated]
            };
            self.unmet.add(index, kinds, demand);
        }

        // Faces that deflect a body within one substep cost it as much speed as one sharp bend.
        self.faces_ahead.sort_unstable();
        for faces in self.faces_ahead.chunk_by(u64::eq) {
            let demand = faces.len() as f32 / conditions.timestep;
            self.unmet.add((faces[0] >> 32) as u32, &[DemandKind::Iterated, DemandKind::Direct], demand);
        }
        self.faces_ahead.clear();

        self.unmet.keys.sort_unstable();
        let mut limited_count = 0;
        for unmet in self.unmet.keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let island = &mut partition.islands[(unmet[0] >> 32) as usize];
            let wanted = choose(unmet, island, &self.all_stats[island.stats as usize], conditions);
            island.plan = Plan { substeps: wanted.substeps.min(conditions.max_substeps), ..wanted };
            limited_count += u32::from(wanted.substeps > conditions.max_substeps);
        }
        limited_count
    }

    #[inline(never)]
    fn measure_bodies(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        graph: &ConstraintGraph,
        conditions: Conditions,
    ) {
        let (bodies, least_spin) = (&*graph.bodies, PRECESSING_TURN / self.unmet.h);
        for &id in members {
            let (island, motion) = (partition.nodes[bodies.solver_slot(id) as usize].island, &bodies.motions[id]);
            let (body, spin) = (&bodies.records[id], motion.velocity.angular);
            if spin.length_squared() > least_spin * least_spin && body.is_dynamic() {
                let most =
                    if body.inertia.is_isotropic && body.joint_count == 0 { PLAIN_TURN } else { PRECESSING_TURN };
                self.unmet.add(island, &[DemandKind::Iterated, DemandKind::Direct], spin.length() / most);
            }
            if partition.islands[island as usize].body_count > SMALL_ISLAND {
                let own = Aabb::around(motion.pose.position.as_vec3a(), Vec3A::splat(0.5 * body.size()));
                let stats = IslandStats::of(&mut self.all_stats, &mut partition.islands, island);
                stats.extent = stats.extent.union(own);
            }
        }
        let down = conditions.gravity.normalize_or_zero().abs();
        // The allowed sag is a share of a body's inner radius, which is half of its thickness.
        let buckling = (0.5 * ALLOWED_SAG / conditions.method.scheme().buckling_sag()).sqrt();
        for IslandStats { island, extent, stiffening, .. } in &mut self.all_stats[1..] {
            let size = extent.max - extent.min;
            let slenderness = size.dot(down) / (size * (1.0 - down)).max_element();
            let visibility = max(LARGE_ISLAND / partition.islands[*island as usize].body_count as f32, 1.0);
            *stiffening = max(visibility.sqrt(), buckling * slenderness);
        }
    }

    #[inline(never)]
    fn measure_joints(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        graph: &ConstraintGraph,
        conditions: Conditions,
    ) {
        self.mechanisms.find(partition, members, graph, conditions);
        for edge in &partition.joints {
            let (joint, mechanism) = (&graph.joints.constraints[edge.slot], self.mechanisms.of(edge.owner()));
            let MechanismEstimate { fill, load, lever_rate } = mechanism.estimate;
            let (is_tied, may_stall) = (mechanism.is_tied(), joint.has_drives() && !mechanism.is_lone());
            let island = &mut partition.islands[edge.island as usize];
            let is_touched = island.body_count > mechanism.body_count;
            island.has_joints = true;
            island.plan.is_lone = island.constraint_count == 1;
            let stats = IslandStats::of(&mut self.all_stats, &mut partition.islands, edge.island);
            stats.joint_count += 1;
            stats.must_be_iterated |= joint.must_be_iterated(mechanism.may_contradict());
            stats.is_tied |= is_tied;
            stats.direct_work = stats.direct_work.saturating_add((DIRECT_WORK * fill) as u32);
            let load = if fill < MOST_FILL { load } else { 0.0 };
            let expected = if load > 0.0 || may_stall {
                joint.demand_under(load, may_stall, graph.bodies, conditions)
            } else {
                0.0
            };
            let demand = max(edge.demand, expected);
            let swing_demand = max(joint.swing_demand, lever_rate / joint.lever());
            // Strain beyond a mechanism's own weight is a load if it simply hangs, or if it is a span that other bodies lie
            // on. Otherwise it comes from a contact or a contradiction, and a direct solve helps with neither.
            let is_loaded = is_tied && (!mechanism.may_contradict() || is_touched && fill < MOST_FILL);
            self.unmet.add(edge.island, &[DemandKind::Joints], if is_loaded { demand } else { expected });
            self.unmet.add(
                edge.island,
                &[DemandKind::Iterated],
                max(max(demand, swing_demand), joint.lingering_demand()),
            );
            self.unmet.add(edge.island, &[DemandKind::Direct], swing_demand);
        }
    }
}

/// The plan that meets an island's `unmet` demands for the least work, with no limit on its substeps.
fn choose(unmet: &[u64], island: &Island, stats: &IslandStats, conditions: Conditions) -> Plan {
    let substeps_for = |kind: DemandKind, count: u32| {
        let own = || unmet.iter().filter(|&&key| (key >> 8) as u8 == kind as u8).map(|&key| u32::from(key as u8));
        // Strain is fourfold for each doubling that a constraint is short of.
        let strain = |doublings: u32| -> u32 {
            own()
                .filter(|&wanted| wanted > doublings)
                .map(|wanted| 1 << (2 * MOST_COUNTED_DOUBLINGS.min(wanted - doublings)))
                .sum()
        };
        conditions.substeps << (0..).take_while(|&doublings| strain(doublings) > count).count()
    };
    // Among a few bodies, even one strained constraint is plain to see.
    let allowed_strain = if island.body_count > SMALL_ISLAND { island.constraint_count } else { 0 };
    let [iterated, direct] = [DemandKind::Iterated, DemandKind::Direct].map(|kind| substeps_for(kind, allowed_strain));
    // A few joints are worth solving directly even where they are not worth more substeps for all that they touch.
    let for_joints = substeps_for(DemandKind::Joints, stats.joint_count);
    let (size, direct_work) = (island.size() as f32, stats.direct_work as f32);
    let is_strained = for_joints > conditions.substeps && direct_work < MOST_FILL * DIRECT_WORK * size;
    // A load that lands on a span strains it far more than its weight does.
    let is_direct = is_strained
        && !stats.must_be_iterated
        && (stats.bears_load
            || for_joints > conditions.max_substeps
            || (size + direct_work) * (conditions.substeps as f32) < DIRECT_WORTH * size * for_joints as f32);
    let is_sprung = stats.is_tied || stats.joint_count > 0 && (island.body_count as f32) < SELF_DAMPING_ISLAND;
    let (substeps, has_direct_contacts) = if is_direct { (direct, stats.bears_load) } else { (iterated, false) };
    Plan { substeps, is_direct, has_direct_contacts, is_sprung, ..island.plan }
}
