//! The lists of contacts that each step visits: those that have an awake body or are stale.

use crate::narrow::Slack;
use crate::state;
use crate::storage::{BodyId, ContactId};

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
}

state!(ActiveList { parts: [entries, vacancies] });

impl ActiveList {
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
