//! How each island is to be solved, chosen before the solve from its own sizes, masses and loads.
//!
//! A constraint gives under load by a distance that does not depend on the size of its bodies, and falls with the square
//! of the substep rate. That is nothing to a crate, and ruin to a stack of coins or a light body under a heavy one. So
//! each constraint has a *demand*: the rate at which it would give no more than its bodies' size allows. An island
//! doubles its substeps until the demands that they leave unmet are slight, on average over all of its constraints, or has
//! its joints solved directly if that is less work.

use super::islands::{Edge, Island, Partition};
use super::mechanism::Mechanisms;
use crate::island::Network;
use crate::math::{Aabb, Vec3A, clamp, max, min};
use crate::solver::{Conditions, Plan};
use crate::storage::BodyId;
use crate::tolerance::{ALLOWED_GAP, ALLOWED_SAG, MAX_SUBSTEP_TURN};

/// However strained a constraint is, it counts as if this many doublings would relieve it. One pinched contact does not
/// justify doubling the work on a whole heap.
const MOST_WEIGHT: u32 = 3;

/// The most that a body whose moments of inertia differ should turn in a substep, in radians.
const PRECESSING_TURN: f32 = 0.4;

/// The same for any other body, with room for its spin to grow within the step.
const PLAIN_TURN: f32 = 0.7 * MAX_SUBSTEP_TURN;

/// In an island of fewer bodies than this, each one's sinking is plainer to see, and is allowed less in proportion.
const CROWD: f32 = 40.0;

/// The most that the allowance is divided by for that.
const MOST_SCRUTINY: f32 = 8.0;

/// An island of fewer bodies than this is too short to buckle.
const LEAST_COLUMN: u32 = 6;

/// The most that the bodies of a mechanism should move against each other in a substep, over a joint's lever arm.
const JERK_STRIDE: f32 = 0.3;

/// The same for a body that strikes something. Its contact stops it at once, and the joints take some substeps to follow.
const LANDING_STRIDE: f32 = 0.05;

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

/// What is gathered of one island.
#[derive(Clone, Copy)]
struct Survey {
    /// The box around its bodies' origins, widened by their sizes.
    extent: Aabb,
    /// The factor on its contacts' demands that keeps it from buckling.
    stiffening: f32,
    joint_count: u32,
    has_dead_contact: bool,
    has_impact: bool,
    /// What solving its joints directly would add to its size.
    direct_work: u32,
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
    surveys: Vec<Survey>,
    mechanisms: Mechanisms,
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
        let blank = Survey {
            extent: Aabb::EMPTY,
            stiffening: 1.0,
            joint_count: 0,
            has_dead_contact: false,
            has_impact: false,
            direct_work: 0,
        };
        self.surveys.resize(partition.islands.len(), blank);
        self.survey_bodies(partition, members, network, conditions);
        self.survey_joints(partition, members, network, conditions);
        for &Edge { slot, island, demand, is_elastic, .. } in &partition.manifolds {
            let survey = &mut self.surveys[island as usize];
            survey.has_dead_contact |= !is_elastic;
            let mut demand = demand * survey.stiffening;
            let manifold = || &network.contacts.manifolds[slot];
            if is_elastic && let Some(speed) = manifold().impact_speed(network.bodies, conditions.timestep) {
                survey.has_impact = true;
                demand = max(demand, speed * ALLOWED_SAG / (IMPACT_STRIDE * manifold().coefficients.allowed_sag));
            }
            let needs = if survey.joint_count > 0 { &[Need::Swept, Need::Direct][..] } else { &[Need::Swept] };
            self.requests.add(island, needs, demand);
        }
        for (island, survey) in partition.islands.iter_mut().zip(&self.surveys) {
            let has_supports = survey.has_impact && (survey.has_dead_contact || survey.joint_count > 0);
            island.plan = Plan { substeps: conditions.substeps, is_direct: false, has_supports };
        }

        self.requests.keys.sort_unstable();
        let mut limited_count = 0;
        for requests in self.requests.keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let index = (requests[0] >> 32) as usize;
            let wanted = choose(requests, &partition.islands[index], &self.surveys[index], conditions);
            partition.islands[index].plan = Plan { substeps: wanted.substeps.min(conditions.max_substeps), ..wanted };
            limited_count += u32::from(wanted.substeps > conditions.max_substeps);
        }
        limited_count
    }

    fn survey_bodies(&mut self, partition: &Partition, members: &[BodyId], network: &Network, conditions: Conditions) {
        let (bodies, least_spin) = (&*network.bodies, PRECESSING_TURN / self.requests.h);
        for &id in members {
            let (island, motion) = (partition.nodes[bodies.solver_slot(id) as usize].island, &bodies.motions[id]);
            let (body, spin) = (&bodies.records[id], motion.velocity.angular);
            if spin.length_squared() > least_spin * least_spin && body.is_dynamic() {
                let most = if body.inertia.is_isotropic { PLAIN_TURN } else { PRECESSING_TURN };
                self.requests.add(island, &[Need::Swept, Need::Direct], spin.length() / most);
            }
            if partition.islands[island as usize].body_count >= LEAST_COLUMN {
                let own = Aabb::around(motion.pose.position.as_vec3a(), Vec3A::splat(0.5 * body.size()));
                self.surveys[island as usize].extent = self.surveys[island as usize].extent.union(own);
            }
        }
        let down = conditions.gravity.normalize_or_zero().abs();
        for (Survey { extent, stiffening, .. }, island) in self.surveys.iter_mut().zip(&partition.islands) {
            *stiffening = clamp(CROWD / island.body_count as f32, 1.0, MOST_SCRUTINY).sqrt();
            if extent.min.x.is_finite() {
                let size = extent.max - extent.min;
                let slenderness = size.dot(down) / (size * (1.0 - down)).max_element();
                let allowed = conditions.method.scheme().buckling_sag();
                *stiffening = max((0.5 * ALLOWED_SAG / allowed).sqrt() * slenderness, *stiffening);
            }
        }
    }

    fn survey_joints(&mut self, partition: &Partition, members: &[BodyId], network: &Network, conditions: Conditions) {
        self.mechanisms.find(partition, members, network.bodies);
        for edge in partition.manifolds.iter().filter(|_| !partition.links.is_empty()) {
            let manifold = &network.contacts.manifolds[edge.slot];
            let is_jointed =
                manifold.bodies.map(|body| network.is_simulated(body) && network.bodies.records[body].joint_count > 0);
            if is_jointed != [false; 2]
                && let Some(speed) = manifold.impact_speed(network.bodies, conditions.timestep)
            {
                for side in (0..2).filter(|&side| is_jointed[side]) {
                    let mechanism = self.mechanisms.of(edge.ends[side]);
                    mechanism.impact_speed = max(mechanism.impact_speed, speed);
                }
            }
        }
        let acceleration = conditions.gravity.length();
        for edge in &partition.links {
            let (link, mechanism) = (&network.joints.links[edge.slot], self.mechanisms.of(edge.owner()));
            let (survey, fill) = (&mut self.surveys[edge.island as usize], mechanism.fill());
            survey.joint_count += 1;
            survey.direct_work = survey.direct_work.saturating_add((DIRECT_WORK * fill) as u32);
            let load = if fill < MOST_FILL { acceleration * mechanism.load() } else { 0.0 };
            let expected = link.demand_under(load, !mechanism.is_lone(), network.bodies, conditions);
            let demand = max(edge.demand, expected);
            // A jerk can put all of a chain's speed into the turning of one link, with no warning.
            let jerk = max(mechanism.speed() / JERK_STRIDE, mechanism.impact_speed / LANDING_STRIDE);
            let swing_demand = max(link.swing_demand, jerk * ALLOWED_GAP / link.allowed_sag);
            // What strains a loose mechanism beyond its own weight is a contact, which a direct solve does nothing for.
            self.requests.add(edge.island, &[Need::Joints], if mechanism.is_tied() { demand } else { expected });
            self.requests.add(edge.island, &[Need::Swept], max(demand, swing_demand));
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
    let [swept, direct] = [Need::Swept, Need::Direct].map(|need| substeps_for(need, island.constraint_count));
    // A few joints are worth solving directly even where they are not worth more substeps for all that they touch.
    let for_joints = substeps_for(Need::Joints, survey.joint_count);
    let (size, direct_work) = (island.size() as f32, survey.direct_work as f32);
    let is_strained = for_joints > conditions.substeps && direct_work < MOST_FILL * DIRECT_WORK * size;
    let is_direct = is_strained
        && (for_joints > conditions.max_substeps
            || (size + direct_work) * (conditions.substeps as f32) < EXACTNESS * size * for_joints as f32);
    Plan { substeps: if is_direct { direct } else { swept }, is_direct, ..island.plan }
}
