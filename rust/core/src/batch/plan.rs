//! How each island is to be solved, chosen before the solve from its own sizes, masses and loads.
//!
//! A constraint gives under load by a distance that does not depend on the size of its bodies, and falls with the square
//! of the substep rate. That is nothing to a crate, and ruin to a stack of coins or a light body under a heavy one. So
//! each constraint has a *demand*: the rate at which it would give no more than its bodies' size allows. An island
//! doubles its substeps until the demands that they leave unmet are slight, on average over all of its constraints, or has
//! its joints solved directly if that is less work.

use super::impacts::{Impacts, spare_sweeps_for};
use super::islands::{Edge, Island, Partition};
use super::mechanism::{Mechanisms, Outlook};
use crate::island::Network;
use crate::math::{Aabb, Vec3A, max, min};
use crate::solver::{Conditions, Plan};
use crate::storage::BodyId;
use crate::tolerance::{ALLOWED_GAP, ALLOWED_SAG, MAX_SUBSTEP_TURN};

/// However strained a constraint is, it counts as if this many doublings would relieve it. One pinched contact does not
/// justify doubling the work on a whole heap.
const MOST_WEIGHT: u32 = 3;

/// The most that a body should turn in a substep, in radians, if it has joints or its moments of inertia differ.
const PRECESSING_TURN: f32 = 0.4;

/// The same for any other body, with room for its spin to grow within the step.
const PLAIN_TURN: f32 = 0.7 * MAX_SUBSTEP_TURN;

/// In an island of fewer bodies than this, each one's sinking is plainer to see, and is allowed less in proportion.
const CROWD: f32 = 40.0;

/// An island of no more bodies than this counts as that many, and is too short to buckle.
const FEW: u32 = 5;

/// The most that an elastic impact should close by in a substep, over the thinner body's inner radius. It is reflected up to
/// that far before it touches.
const IMPACT_STRIDE: f32 = 0.25;

/// Solving a joint of a tree directly takes as long as sweeping this many bodies and constraints.
const DIRECT_WORK: f32 = 12.0;

/// A direct solve is worth this many times the work of substeps that only just meet the demands of a load.
const EXACTNESS: f32 = 2.0;

/// A mechanism whose loops would multiply that by more than this is a net, in which many joints share each load.
const MOST_FILL: f32 = 8.0;

/// What a demand is made for.
#[derive(Clone, Copy)]
enum Need {
    /// For the island as a whole, if its joints are swept.
    Swept,
    /// The same if they are solved directly.
    Direct,
    /// For the loads on its joints alone, if they are swept.
    Joints,
}

/// What is gathered of an island that has joints, or more than a few bodies.
#[derive(Clone, Copy)]
struct Survey {
    island: u32,
    /// The box around its bodies' origins, widened by their sizes.
    extent: Aabb,
    /// The factor on its contacts' demands that keeps it from sinking or buckling.
    stiffening: f32,
    joint_count: u32,
    /// What solving its joints directly would add to its size.
    direct_work: u32,
    /// Whether one of its joints must not be solved directly.
    needs_sweeps: bool,
    /// Whether one of its mechanisms is tied.
    is_tied: bool,
}

impl Survey {
    /// That of any other island.
    fn plain() -> Self {
        Self {
            island: 0,
            extent: Aabb::EMPTY,
            stiffening: (CROWD / FEW as f32).sqrt(),
            joint_count: 0,
            direct_work: 0,
            needs_sweeps: false,
            is_tied: false,
        }
    }

    /// An island's own, which is added to the `surveys` if it has none yet.
    #[inline(always)]
    fn of<'a>(surveys: &'a mut Vec<Self>, islands: &mut [Island], island: u32) -> &'a mut Self {
        let place = &mut islands[island as usize].survey;
        if *place == 0 {
            *place = surveys.len() as u32;
            surveys.push(Self { island, ..surveys[0] });
        }
        &mut surveys[*place as usize]
    }
}

/// The demands that the usual substeps do not meet.
#[derive(Default)]
struct Requests {
    /// Each is its island, its need and the number of doublings that would meet it, from the high bits down.
    keys: Vec<u64>,
    /// The usual substep, in seconds.
    h: f32,
}

impl Requests {
    #[inline(always)]
    fn add(&mut self, island: u32, needs: &[Need], demand: f32) {
        if demand * self.h > 1.0 {
            self.record(island, needs, demand * self.h);
        }
    }

    #[inline(never)]
    fn record(&mut self, island: u32, needs: &[Need], multiple: f32) {
        const MOST: f32 = (1 << 16) as f32;
        let doublings = (min(multiple, MOST).ceil() as u32 - 1).ilog2() + 1;
        self.keys.extend(needs.iter().map(|&need| u64::from(island) << 32 | (need as u64) << 8 | u64::from(doublings)));
    }
}

/// Working memory for planning.
#[derive(Default)]
pub struct Planner {
    requests: Requests,
    /// The plain one comes first.
    surveys: Vec<Survey>,
    mechanisms: Mechanisms,
    impacts: Impacts,
}

impl Planner {
    /// Gives each island its plan, and returns how many wanted more substeps than they may have.
    pub fn plan(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        network: &Network,
        conditions: Conditions,
    ) -> u32 {
        self.requests.keys.clear();
        self.requests.h = conditions.timestep / conditions.substeps as f32;
        self.surveys.clear();
        self.surveys.push(Survey::plain());
        let usual = Plan { substeps: conditions.substeps, ..Plan::default() };
        partition.islands.iter_mut().for_each(|island| (island.plan, island.survey) = (usual, 0));
        self.survey_bodies(partition, members, network, conditions);
        if !partition.joints.is_empty() {
            self.survey_joints(partition, members, network, conditions);
        }
        self.impacts.allot_sweeps(partition, members, &self.mechanisms, network, conditions.timestep);
        for &Edge { slot, island: index, demand, is_elastic, .. } in &partition.manifolds {
            let island = &mut partition.islands[index as usize];
            let survey = &self.surveys[island.survey as usize];
            let mut demand = demand * survey.stiffening;
            let manifold = || &network.contacts.manifolds[slot];
            if is_elastic && let Some(speed) = manifold().impact_speed(network.bodies, conditions.timestep) {
                island.plan.has_supports = island.has_inelastic;
                // A blow is scaled by what the joints take of it, which single sweeps would misjudge.
                if island.has_joints {
                    spare_sweeps_for(island);
                }
                demand = max(demand, speed * ALLOWED_SAG / (IMPACT_STRIDE * manifold().coefficients.allowed_sag));
            }
            let needs = if survey.joint_count > 0 { &[Need::Swept, Need::Direct][..] } else { &[Need::Swept] };
            self.requests.add(index, needs, demand);
        }

        self.requests.keys.sort_unstable();
        let mut limited_count = 0;
        for requests in self.requests.keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let island = &mut partition.islands[(requests[0] >> 32) as usize];
            let wanted = choose(requests, island, &self.surveys[island.survey as usize], conditions);
            island.plan = Plan { substeps: wanted.substeps.min(conditions.max_substeps), ..wanted };
            limited_count += u32::from(wanted.substeps > conditions.max_substeps);
        }
        limited_count
    }

    #[inline(never)]
    fn survey_bodies(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        network: &Network,
        conditions: Conditions,
    ) {
        let (bodies, least_spin) = (&*network.bodies, PRECESSING_TURN / self.requests.h);
        for &id in members {
            let (island, motion) = (partition.nodes[bodies.solver_slot(id) as usize].island, &bodies.motions[id]);
            let (body, spin) = (&bodies.records[id], motion.velocity.angular);
            if spin.length_squared() > least_spin * least_spin && body.is_dynamic() {
                let most =
                    if body.inertia.is_isotropic && body.joint_count == 0 { PLAIN_TURN } else { PRECESSING_TURN };
                self.requests.add(island, &[Need::Swept, Need::Direct], spin.length() / most);
            }
            if partition.islands[island as usize].body_count > FEW {
                let own = Aabb::around(motion.pose.position.as_vec3a(), Vec3A::splat(0.5 * body.size()));
                let survey = Survey::of(&mut self.surveys, &mut partition.islands, island);
                survey.extent = survey.extent.union(own);
            }
        }
        let down = conditions.gravity.normalize_or_zero().abs();
        let buckling = (0.5 * ALLOWED_SAG / conditions.method.scheme().buckling_sag()).sqrt();
        for Survey { island, extent, stiffening, .. } in &mut self.surveys[1..] {
            let size = extent.max - extent.min;
            let slenderness = size.dot(down) / (size * (1.0 - down)).max_element();
            let scrutiny = max(CROWD / partition.islands[*island as usize].body_count as f32, 1.0);
            *stiffening = max(scrutiny.sqrt(), buckling * slenderness);
        }
    }

    #[inline(never)]
    fn survey_joints(
        &mut self,
        partition: &mut Partition,
        members: &[BodyId],
        network: &Network,
        conditions: Conditions,
    ) {
        self.mechanisms.find(partition, members, network, conditions);
        for edge in &partition.joints {
            let (joint, mechanism) = (&network.joints.constraints[edge.slot], self.mechanisms.of(edge.owner()));
            let Outlook { fill, load, lever_rate } = mechanism.outlook;
            let (is_tied, may_stall) = (mechanism.is_tied(), joint.has_drives() && !mechanism.is_lone());
            let island = &mut partition.islands[edge.island as usize];
            island.has_joints = true;
            island.plan.is_lone = island.constraint_count == 1;
            let survey = Survey::of(&mut self.surveys, &mut partition.islands, edge.island);
            survey.joint_count += 1;
            survey.needs_sweeps |= joint.needs_sweeps(mechanism.may_contradict());
            survey.is_tied |= is_tied;
            survey.direct_work = survey.direct_work.saturating_add((DIRECT_WORK * fill) as u32);
            let load = if fill < MOST_FILL { load } else { 0.0 };
            let expected = if load > 0.0 || may_stall {
                joint.demand_under(load, may_stall, network.bodies, conditions)
            } else {
                0.0
            };
            let demand = max(edge.demand, expected);
            let swing_demand = max(joint.swing_demand, lever_rate * ALLOWED_GAP / joint.allowed_sag);
            // What strains any but a hanging mechanism beyond its own weight is a contact or a contradiction, which a direct solve does
            // nothing for.
            self.requests.add(
                edge.island,
                &[Need::Joints],
                if is_tied && !mechanism.may_contradict() { demand } else { expected },
            );
            self.requests.add(edge.island, &[Need::Swept], max(max(demand, swing_demand), joint.lingering_demand()));
            self.requests.add(edge.island, &[Need::Direct], swing_demand);
        }
    }
}

/// The plan that meets an island's `requests` for the least work, with no limit on its substeps.
fn choose(requests: &[u64], island: &Island, survey: &Survey, conditions: Conditions) -> Plan {
    let substeps_for = |need: Need, count: u32| {
        let own = || requests.iter().filter(|&&key| (key >> 8) as u8 == need as u8).map(|&key| u32::from(key as u8));
        // Strain is fourfold for each doubling that a constraint is short of.
        let strain = |doublings: u32| -> u32 {
            own()
                .filter(|&wanted| wanted > doublings)
                .map(|wanted| 1 << (2 * MOST_WEIGHT.min(wanted - doublings)))
                .sum()
        };
        conditions.substeps << (0..).take_while(|&doublings| strain(doublings) > count).count()
    };
    // Among a few bodies, even one strained constraint is plain to see.
    let excused = if island.body_count > FEW { island.constraint_count } else { 0 };
    let [swept, direct] = [Need::Swept, Need::Direct].map(|need| substeps_for(need, excused));
    // A few joints are worth solving directly even where they are not worth more substeps for all that they touch.
    let for_joints = substeps_for(Need::Joints, survey.joint_count);
    let (size, direct_work) = (island.size() as f32, survey.direct_work as f32);
    let is_strained = for_joints > conditions.substeps && direct_work < MOST_FILL * DIRECT_WORK * size;
    let is_direct = is_strained
        && !survey.needs_sweeps
        && (for_joints > conditions.max_substeps
            || (size + direct_work) * (conditions.substeps as f32) < EXACTNESS * size * for_joints as f32);
    // A crowd of loose mechanisms damps itself.
    let is_sprung = survey.is_tied || survey.joint_count > 0 && (island.body_count as f32) < 0.5 * CROWD;
    Plan { substeps: if is_direct { direct } else { swept }, is_direct, is_sprung, ..island.plan }
}
