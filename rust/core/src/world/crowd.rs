//! Crowds: many bodies that have been put in the same place.
//!
//! A thousand at one point make half a million pairs, whose pushes would take seconds to solve and add up to an
//! explosion. So the members of a crowd meet only a few of each other at a time, drawn by lot, and the other pairs wait
//! their turn. A crowd still meets everything else at once. No pile is one, as nothing in a pile is sunk so deep.

use super::{ColliderId, Velocity, World};
use crate::broad::pair_of;
use crate::math::Vec3A;
use crate::state;
use crate::storage::Id;

/// Two shapes are buried in each other when their centres are nearer than this share of their inner radii.
const BURIED: f64 = 0.8;
/// A collider that is newly buried in more others than this is in a crowd.
const CROWD: u32 = 8;
/// How many of its crowd a collider meets in each draw, on average…
const DRAWN: u64 = 4;
/// …unless it touches this many bodies already.
const BUSY: u32 = 8;
/// Steps from one draw to the next.
const INTERVAL: u32 = 4;

#[derive(Default)]
pub(super) struct Crowds {
    /// The colliders that have pairs waiting, in order.
    members: Vec<ColliderId>,
    clock: u32,
    /// For each collider, how many of the new pairs bury it. All zero between searches.
    burials: Vec<u32>,
    buried_pairs: Vec<u64>,
}

state!(Crowds { parts: [members], values: [clock], scratch: [burials, buried_pairs] });

/// SplitMix64's finaliser (Steele, Lea and Flood, 2014).
fn scramble(seed: u64) -> u64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    mix(mix(mix(seed, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}

impl World {
    /// When a draw is due, has the members of crowds search again, and returns them.
    pub(super) fn rouse_crowds(&mut self) {
        self.crowds.clock = self.crowds.clock.wrapping_add(1);
        if !self.crowds.clock.is_multiple_of(INTERVAL) {
            return;
        }
        self.crowds.members.iter().for_each(|&id| self.broad.revisit(id));
        self.crowds.members.clear();
    }

    /// Takes the pairs that must wait out of those that were `found`, whose order makes no difference.
    pub(super) fn thin_crowds(&mut self, found: &mut Vec<u64>) {
        let mut crowds = std::mem::take(&mut self.crowds);
        crowds.buried_pairs.extend(found.iter().filter(|&&key| self.is_buried(pair_of(key))));
        if crowds.buried_pairs.len() > CROWD as usize {
            crowds.burials.resize(self.colliders.slots().len(), 0);
            crowds.buried_pairs.iter().flat_map(|&key| pair_of(key)).for_each(|id| crowds.burials[id.index()] += 1);
            self.draw_lots(&crowds, found);
            self.enrol(&mut crowds, &[]);
        }
        crowds.buried_pairs.clear();
        self.crowds = crowds;
    }

    fn is_buried(&self, [a, b]: [ColliderId; 2]) -> bool {
        let loose = |id: ColliderId| {
            let collider = &self.colliders[id];
            let is_loose = self.bodies.records[collider.body].is_dynamic() && !collider.properties.filter.sensor;
            (is_loose && collider.shape.is_convex())
                .then(|| (self.collider_pose(id).transform_point(collider.shape.center()), collider.inner_radius))
        };
        loose(a).zip(loose(b)).is_some_and(|((center_a, radius_a), (center_b, radius_b))| {
            let reach = BURIED * f64::from(radius_a + radius_b);
            center_a.distance_squared(center_b) < reach * reach
        })
    }

    fn draw_lots(&self, crowds: &Crowds, found: &mut Vec<u64>) {
        let crowding = |key: u64| pair_of(key).map(|id| crowds.burials[id.index()]).into_iter().min().unwrap_or(0);
        let has_room = |id: ColliderId| self.contacts.manifolds.degree(self.collider_body(id)) < BUSY;
        found.retain(|&key| crowding(key) <= CROWD);
        found.extend(crowds.buried_pairs.iter().filter(|&&key| {
            let lot = scramble(key ^ scramble(crowds.clock.into()));
            crowding(key) > CROWD && lot % u64::from(crowding(key)) < DRAWN && pair_of(key).into_iter().all(has_room)
        }));
    }

    /// Lists the crowded colliders. Each newcomer's body gets a nudge of its own, or identical shapes would all be
    /// pushed along one line.
    fn enrol(&mut self, crowds: &mut Crowds, former_members: &[ColliderId]) {
        let earlier = std::mem::take(&mut crowds.members);
        for id in self.colliders.slots() {
            let is_crowded = std::mem::take(&mut crowds.burials[id.index()]) > CROWD;
            let is_listed = earlier.binary_search(&id).is_ok();
            crowds.members.extend((is_crowded || is_listed).then_some(id));
            let body = self.collider_body(id);
            if is_crowded && !is_listed && former_members.binary_search(&id).is_err() && self.is_awake(body) {
                let [x, y, z, ..] = scramble(u64::from(id.0) + 1).to_le_bytes().map(f32::from);
                let linear = (Vec3A::new(x, y, z) / 255.0 - 0.5) * self.settings.tuning.push_speed;
                let nudge = self.bodies.records[body].properties.locks.restrict(Velocity { linear, ..Velocity::ZERO });
                self.bodies.motions[body].velocity = self.velocity(body) + nudge;
            }
        }
    }
}
