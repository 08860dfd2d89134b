//! A bound on the cost of initial overlaps: a thousand bodies at one point would make half a million pairs.
//!
//! The rule: **two bodies that each have [`CROWDED`] overlaps get no contact until one of them has fewer.** A few
//! overlaps each are enough to push a clump apart, and its bodies still collide with everything else at once.

use super::{CROWDED, hash_bits};
use crate::body::Velocity;
use crate::broad::{ProxyId, key_of, proxies_of};
use crate::contact::Approach;
use crate::storage::{BodyId, ColliderId, Id};
use crate::world::World;
use crate::world::pairs::Relation;

impl World {
    /// Has the broad phase search again for the deferred pairs of bodies that are no longer crowded.
    pub(in crate::world) fn resume_waiting_pairs(&mut self) {
        let mut waiting = std::mem::take(&mut self.overlaps.waiting);
        waiting.retain(|&body| {
            let is_crowded = self.bodies.records[body].overlap_count >= CROWDED;
            if !is_crowded {
                self.search_again(body);
            }
            is_crowded
        });
        self.overlaps.waiting = waiting;
    }

    /// Whether two colliders, or any of those of two proxies, overlap by more than the margin.
    fn overlaps_deeply(&self, proxies: [ProxyId; 2]) -> bool {
        let test = |pair: [ColliderId; 2]| {
            let swept_pair = self.scene().collider_pair(self.scene().order(pair), |_| Velocity::ZERO).swept_pair;
            swept_pair.gap_at(0.0) < -swept_pair.tolerance().margin
        };
        if proxies.iter().all(|proxy| proxy.compound().is_none()) {
            return test(proxies.map(ProxyId::collider));
        }
        let mut overlaps = false;
        Approach::new(self.scene(), proxies, &|_| Velocity::ZERO).for_each_pair(0.0, &mut |pair, _| {
            overlaps = overlaps || self.pair_filter().relation(pair) == Some(Relation::Solid) && test(pair);
        });
        overlaps
    }
}

/// Working memory for applying the rule.
#[derive(Default)]
pub(in crate::world) struct CrowdFilter {
    /// How many new overlaps each body has. They are all zero between uses.
    counts: Vec<u32>,
    order: Vec<u64>,
}

impl CrowdFilter {
    /// Removes the pairs that must be deferred from `found`, which is sorted.
    #[inline(never)]
    pub fn defer_pairs(&mut self, world: &mut World, found: &mut Vec<u64>) {
        if found.is_empty() {
            return;
        }
        let Self { counts, order } = self;
        debug_assert!(counts.iter().all(|&count| count == 0), "the last search left its counts behind");
        counts.resize(world.bodies.records.slots().len(), 0);
        let dynamic_bodies = |key: u64| {
            let (proxies, bodies) = (proxies_of(key), world.bodies_of(key));
            let is_sensor = |proxy: &ProxyId| {
                proxy.compound().is_none() && world.colliders[proxy.collider()].properties.filter.sensor
            };
            (bodies.iter().all(|&body| world.bodies.records[body].is_dynamic()) && !proxies.iter().any(is_sensor))
                .then_some(bodies)
        };
        let are_crowded = |bodies: [BodyId; 2], counts: &[u32]| {
            bodies.iter().all(|&body| world.bodies.records[body].overlap_count + counts[body.index()] >= CROWDED)
        };

        // Most pairs could not be crowded even if all the new ones overlapped, and need no test.
        for (index, &key) in (0..).zip(&*found) {
            let Some(bodies) = dynamic_bodies(key) else { continue };
            bodies.iter().for_each(|body| counts[body.index()] += 1);
            // In sorted order, the first few bodies would get every overlap. So the pairs are shuffled by a hash of
            // each pair's index among the pairs of its own two bodies.
            order.push(hash_bits(key_of(bodies.map(|body| counts[body.index()]))) << 32 | index);
        }
        order.retain(|&entry| {
            dynamic_bodies(found[entry as u32 as usize]).is_some_and(|bodies| are_crowded(bodies, counts))
        });
        let clear = |counts: &mut [u32], keys: &[u64]| {
            keys.iter().flat_map(|&key| world.bodies_of(key)).for_each(|body| counts[body.index()] = 0);
        };
        clear(counts, found);
        if !order.is_empty() {
            order.sort_unstable();
            let mut waits = vec![false; counts.len()];
            for index in order.drain(..).map(|entry| entry as u32 as usize) {
                let bodies = world.bodies_of(found[index]);
                if are_crowded(bodies, counts) {
                    found[index] = u64::MAX;
                    bodies.iter().for_each(|body| waits[body.index()] = true);
                } else {
                    let overlaps = world.overlaps_deeply(proxies_of(found[index]));
                    bodies.iter().for_each(|body| counts[body.index()] += u32::from(overlaps));
                }
            }
            found.retain(|&key| key != u64::MAX);
            counts.fill(0);
            world.overlaps.waiting.drain(..).for_each(|body| waits[body.index()] = true);
            world.overlaps.waiting.extend(world.bodies.records.slots().filter(|body| waits[body.index()]));
        }
    }
}
