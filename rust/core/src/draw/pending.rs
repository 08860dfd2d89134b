//! A list of bodies to draw, with each in it at most once.

use crate::world::BodyId;

#[derive(Default)]
pub struct Pending {
    bodies: Vec<BodyId>,
    is_listed: Vec<bool>,
}

impl Pending {
    #[inline]
    pub fn insert(&mut self, body: BodyId) {
        let slot = body.0 as usize;
        if slot >= self.is_listed.len() {
            self.is_listed.resize(slot + 1, false);
        }
        if !std::mem::replace(&mut self.is_listed[slot], true) {
            self.bodies.push(body);
        }
    }

    /// Visits every body in order, and drops those for which `keep` is false.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(BodyId) -> bool) {
        self.bodies.retain(|&body| {
            let kept = keep(body);
            self.is_listed[body.0 as usize] = kept;
            kept
        });
    }
}
