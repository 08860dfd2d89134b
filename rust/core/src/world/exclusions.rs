//! Pairs of bodies that were told not to collide.

use crate::state;
use crate::storage::{Adjacency, Arena, BodyId, ExclusionId};

/// The pairs are stored as a graph, so that removing a body can remove its pairs.
#[derive(Clone, Default)]
pub struct Exclusions {
    ids: Arena<ExclusionId, ()>,
    adjacency: Adjacency<ExclusionId>,
}

state!(Exclusions { parts: [ids, adjacency] });

impl Exclusions {
    pub fn contains(&self, bodies: [BodyId; 2]) -> bool {
        self.ids.count() > 0 && self.adjacency.between(bodies).next().is_some()
    }

    pub fn set(&mut self, bodies: [BodyId; 2], is_excluded: bool) {
        let existing = self.adjacency.between(bodies).next();
        match existing {
            None if is_excluded => self.adjacency.link(self.ids.insert(()), bodies),
            Some(id) if !is_excluded => self.remove(id),
            _ => {}
        }
    }

    /// The bodies that `body` does not collide with.
    pub fn of(&self, body: BodyId) -> impl Iterator<Item = BodyId> {
        self.adjacency.around(body).map(|(_, other)| other)
    }

    pub fn forget(&mut self, body: BodyId) {
        let mut cursor = self.adjacency.cursor(body);
        while let Some((id, _)) = cursor.next(&self.adjacency) {
            self.remove(id);
        }
    }

    fn remove(&mut self, id: ExclusionId) {
        self.adjacency.unlink(id);
        self.ids.remove(id);
    }
}
