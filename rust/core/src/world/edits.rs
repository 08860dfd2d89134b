//! What edits between steps leave to be done, by the next query or the next step.

use super::{BodyId, World};
use crate::body::Travel;
use crate::state;

/// Each list has a flag in [`Body`](crate::body::Body) that keeps a body from being in it twice.
#[derive(Default)]
pub(super) struct Edits {
    /// Bodies whose AABBs and predicted paths are out of date.
    edited: Vec<BodyId>,
    /// The edited bodies whose AABBs have not been updated for queries.
    stale_for_queries: Vec<BodyId>,
    /// Bodies that were moved or reshaped by hand since the last step.
    displaced: Vec<BodyId>,
    /// Bodies that were put to sleep by hand since the last step.
    pub newly_asleep: Vec<BodyId>,
}

state!(Edits { parts: [edited, stale_for_queries, displaced, newly_asleep] });

impl World {
    /// Wakes the bodies near `id`, or `only` one of them, that were put to sleep by hand since the last step. They may
    /// rest on `id` without having a contact yet, so this must run before `id` stops supporting them.
    pub(super) fn wake_new_sleepers_near(&mut self, id: BodyId, only: Option<BodyId>) {
        if self.edits.newly_asleep.is_empty() || !self.bodies.records[id].properties.enabled {
            return;
        }
        self.sync_for_queries();
        let mut near = Vec::new();
        self.for_each_proxy(id, &mut |world, proxy| {
            let bounds = world.broad.bounds(proxy);
            world.broad.for_each_overlap(bounds, &mut |other| {
                if world.proxy_bounds(other, Travel::default()).overlaps(bounds) {
                    near.push(u64::from(world.scene().proxy_body(other).0));
                }
            });
        });
        near.sort_unstable();
        for other in near.into_iter().map(|slot| BodyId(slot as u32)) {
            if other != id && only.is_none_or(|only| only == other) && self.bodies.records[other].is_newly_asleep {
                self.wake(other);
            }
        }
    }

    /// Lists the edits again, from the flags that a cache has given these bodies.
    pub(super) fn resume_edits(&mut self, ids: &[BodyId]) {
        self.edits = Edits::default();
        for &id in ids {
            let body = &mut self.bodies.records[id];
            body.is_stale_for_queries = false;
            self.edits.displaced.extend(body.is_displaced.then_some(id));
            self.edits.newly_asleep.extend(body.is_newly_asleep.then_some(id));
            if std::mem::take(&mut body.is_edited) {
                self.mark_edited(id);
            }
        }
    }

    /// Brings the AABBs and predicted paths of edited bodies up to date. A step begins with this.
    pub(crate) fn flush_edits(&mut self) {
        self.edits.stale_for_queries.drain(..).for_each(|id| self.bodies.records[id].is_stale_for_queries = false);
        self.broad.restore_aabbs();
        self.compounds.refresh(&self.bodies, &self.colliders);
        while let Some(id) = self.edits.edited.pop() {
            let body = &mut self.bodies.records[id];
            if std::mem::take(&mut body.is_edited) && body.properties.enabled {
                if body.is_dynamic() {
                    let velocity = &mut self.bodies.motions[id].velocity;
                    *velocity = body.properties.locks.restrict(*velocity);
                    if body.properties.caps_spin {
                        velocity.angular = velocity.angular.clamp_length_max(self.settings.max_spin(body));
                    }
                }
                self.predict_motion(id);
            }
        }
    }

    /// Forgets which bodies were moved or put to sleep by hand, once the narrow phase has found what they touch.
    pub(super) fn retire_edits(&mut self) {
        self.edits.displaced.drain(..).for_each(|id| self.bodies.records[id].is_displaced = false);
        self.edits.newly_asleep.drain(..).for_each(|id| self.bodies.records[id].is_newly_asleep = false);
    }

    /// Updates the broad phase so that queries find edited bodies where they are now. Every query begins with this, and
    /// it has no effect on the simulation.
    #[inline]
    pub(crate) fn sync_for_queries(&mut self) {
        if !self.edits.stale_for_queries.is_empty() {
            self.set_query_aabbs();
        }
        self.compounds.refresh(&self.bodies, &self.colliders);
        self.broad.tidy();
    }

    fn set_query_aabbs(&mut self) {
        while let Some(id) = self.edits.stale_for_queries.pop() {
            self.bodies.records[id].is_stale_for_queries = false;
            self.for_each_proxy(id, &mut |world, proxy| {
                world.broad.override_aabb(proxy, world.proxy_bounds(proxy, Travel::default()));
            });
        }
    }

    pub(crate) fn mark_stale_for_queries(&mut self, id: BodyId) {
        if !std::mem::replace(&mut self.bodies.records[id].is_stale_for_queries, true) {
            self.edits.stale_for_queries.push(id);
        }
    }

    pub(crate) fn mark_edited(&mut self, id: BodyId) {
        self.mark_stale_for_queries(id);
        if !std::mem::replace(&mut self.bodies.records[id].is_edited, true) {
            self.edits.edited.push(id);
        }
    }

    /// Handles a body that was moved or reshaped by hand: wakes the body and its old neighbours, and marks it so that
    /// the next step wakes its new neighbours.
    pub(super) fn displace(&mut self, id: BodyId) {
        self.wake(id);
        self.mark_edited(id);
        if std::mem::replace(&mut self.bodies.records[id].is_displaced, true) {
            return;
        }
        self.edits.displaced.push(id);
        self.wake_new_sleepers_near(id, None);
        let (islands, mut graph) = self.graph();
        islands.wake_neighbours(id, &mut graph);
        self.invalidate_contacts(id);
        self.contacts.compound_pairs.invalidate(id);
    }
}
