//! A set of pairs of colliders or proxies, in one flat array that a saved state can copy.

use super::ProxyId;
use crate::state;
use crate::storage::{ColliderId, Id};

/// No pair has this key, as no collider is paired with itself.
const VACANT: u64 = 0;
const LEAST_CAPACITY: usize = 16;

/// An open-addressed hash set with linear probing, at most three quarters full.
#[derive(Clone)]
pub struct PairSet {
    keys: Vec<u64>,
    count: usize,
}

state!(PairSet { parts: [keys], values: [count] });

impl Default for PairSet {
    fn default() -> Self {
        Self { keys: vec![VACANT; LEAST_CAPACITY], count: 0 }
    }
}

/// One number for a pair, whichever way round it is.
#[inline]
pub fn key_of(pair: [impl Id; 2]) -> u64 {
    let [a, b] = pair.map(|id| id.index() as u64);
    a.min(b) << 32 | a.max(b)
}

/// The pair of proxies that has a key. Two colliders have the same key as their own proxies.
pub fn proxies_of(key: u64) -> [ProxyId; 2] {
    pair_of(key).map(|id| ProxyId::from_index(id.index()))
}

/// The pair of colliders that has a key.
pub fn pair_of(key: u64) -> [ColliderId; 2] {
    [ColliderId((key >> 32) as u32), ColliderId(key as u32)]
}

impl PairSet {
    #[inline]
    pub fn contains(&self, key: u64) -> bool {
        self.keys[self.place_of(key)] == key
    }

    /// Adds a pair that is not there.
    pub fn insert(&mut self, key: u64) {
        debug_assert!(!self.contains(key), "the pair is there already");
        self.count += 1;
        self.reserve(self.count);
        self.put(key);
    }

    /// Makes room for so many pairs in all.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        if 4 * count > 3 * self.keys.len() {
            let larger = vec![VACANT; (4 * count).div_ceil(3).next_power_of_two()];
            std::mem::replace(&mut self.keys, larger).into_iter().for_each(|key| self.put(key));
        }
    }

    /// Takes out a pair that is there, and closes the gap (Knuth's algorithm 6.4 R).
    pub fn remove(&mut self, key: u64) {
        debug_assert!(self.contains(key), "the pair is not there");
        let mask = self.keys.len() - 1;
        let mut gap = self.place_of(key);
        let mut place = (gap + 1) & mask;
        while self.keys[place] != VACANT {
            if place.wrapping_sub(self.home_of(self.keys[place])) & mask >= place.wrapping_sub(gap) & mask {
                self.keys[gap] = self.keys[place];
                gap = place;
            }
            place = (place + 1) & mask;
        }
        self.keys[gap] = VACANT;
        self.count -= 1;
    }

    fn put(&mut self, key: u64) {
        let place = self.place_of(key);
        self.keys[place] = key;
    }

    /// Where a key is, or would go.
    #[inline]
    fn place_of(&self, key: u64) -> usize {
        let mut place = self.home_of(key);
        while self.keys[place] != key && self.keys[place] != VACANT {
            place = (place + 1) & (self.keys.len() - 1);
        }
        place
    }

    /// Fibonacci hashing.
    #[inline]
    fn home_of(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - self.keys.len().trailing_zeros())) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn agrees_with_the_standard_set(toggles in prop::collection::vec((0..12_u32, 12..24_u32), 0..400)) {
            let (mut set, mut expected) = (PairSet::default(), HashSet::new());
            for (a, b) in toggles {
                let key = key_of([ColliderId(a), ColliderId(b)]);
                prop_assert_eq!(set.contains(key), expected.contains(&key));
                if expected.remove(&key) {
                    set.remove(key);
                } else {
                    set.insert(key);
                    expected.insert(key);
                }
                prop_assert!(expected.iter().all(|&key| set.contains(key)));
            }
        }
    }
}
