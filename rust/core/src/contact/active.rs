//! The lists of contacts that each step visits: those that have an awake body or are stale.

use crate::narrow::Slack;
use crate::state;
use crate::storage::{BodyId, ContactId};

/// The bodies of a shorter list fit in the cache, whatever their order.
const LEAST_SORTED: usize = 4096;

/// A list is sorted again when one part in this many is new.
const DISORDER_PARTS: usize = 4;

/// All that a step reads of a contact that it recycles.
#[derive(Clone, Copy)]
pub struct ActiveContact {
    pub contact: ContactId,
    pub bodies: [BodyId; 2],
    pub slack: Slack,
}

/// A dense list of contacts, in which none moves until it is [compacted](Self::compact).
#[derive(Clone, Default)]
pub struct ActiveList {
    pub entries: Vec<ActiveContact>,
    /// The places that were given up.
    vacancies: Vec<u64>,
    /// How many entries have been added since it was sorted.
    pub disorder: usize,
}

state!(ActiveList { parts: [entries, vacancies], values: [disorder] });

impl ActiveList {
    /// Adds an entry at the end.
    pub fn push(&mut self, entry: ActiveContact) {
        self.entries.push(entry);
        self.disorder = self.entries.len().min(self.disorder + 1);
    }

    /// Whether it is long, and much of it is new since it was sorted.
    pub fn is_disordered(&self) -> bool {
        self.entries.len() >= LEAST_SORTED && self.disorder * DISORDER_PARTS >= self.entries.len()
    }

    /// Sorts a compact list by the later body of each pair, as the earlier may be a floor that all of them touch.
    pub fn sort(&mut self) {
        let key =
            |(place, ActiveContact { bodies: [a, b], .. }): (u64, &ActiveContact)| u64::from(a.max(b).0) << 32 | place;
        let mut keys: Vec<u64> = (0..).zip(&self.entries).map(key).collect();
        keys.sort_unstable();
        let unsorted = self.entries.clone();
        self.entries.iter_mut().zip(keys).for_each(|(entry, key)| *entry = unsorted[key as u32 as usize]);
        self.disorder = 0;
    }

    /// Gives up a place, whose entry is then never due.
    pub fn vacate(&mut self, place: u32) {
        self.entries[place as usize].slack = Slack::of(f32::INFINITY);
        self.vacancies.push(place.into());
    }

    /// Closes the gaps, and tells of each contact that has `moved` where it now is.
    pub fn compact(&mut self, mut moved: impl FnMut(ContactId, u32)) {
        self.vacancies.sort_unstable();
        while let Some(vacancy) = self.vacancies.pop() {
            self.entries.swap_remove(vacancy as usize);
            if let Some(entry) = self.entries.get(vacancy as usize) {
                moved(entry.contact, vacancy as u32);
            }
        }
    }
}
