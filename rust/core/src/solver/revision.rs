//! A linear change to all of an island's accumulated impulses, which the caller matches in its velocities.

use bytemuck::cast_mut;

use crate::math::{Lanes, Vec3A, Vec3Lanes};

/// Either extrapolates the impulses or scales them down. They must be passed to it in the same order each time.
#[derive(Default)]
pub struct Revision {
    /// Each value as it was last given.
    last: Vec<Lanes>,
    next: usize,
    /// The share of each value's last change that is added.
    momentum: f32,
    /// The share that is taken off each value instead, if any.
    pub reduction: f32,
    /// Whether contacts have already counted the part that is taken off in their totals for the step.
    pub is_counted: bool,
}

impl Revision {
    /// Prepares to add this share of each value's change since it was last given. The first time, the share must be
    /// zero.
    pub fn extrapolate(&mut self, momentum: f32) {
        (self.next, self.momentum, self.reduction) = (0, momentum, 0.0);
    }

    /// Prepares to take this share off each value.
    pub fn reduce(&mut self, share: f32) {
        self.reduction = share;
    }

    #[inline(never)]
    pub fn apply(&mut self, value: &mut Lanes) {
        if self.reduction > 0.0 {
            return *value *= 1.0 - self.reduction;
        }
        if self.next == self.last.len() {
            self.last.push(*value);
        }
        let last = std::mem::replace(&mut self.last[self.next], *value);
        if self.momentum > 0.0 {
            *value += (*value - last) * self.momentum;
        }
        self.next += 1;
    }

    #[inline(never)]
    pub fn apply_to_all(&mut self, values: &mut [Lanes]) {
        values.iter_mut().for_each(|value| self.apply(value));
    }

    pub fn apply_to_vectors(&mut self, vectors: &mut Vec3Lanes) {
        self.apply_to_all(cast_mut::<_, [Lanes; 3]>(vectors));
    }

    pub fn apply_to_vector(&mut self, vector: &mut Vec3A) {
        self.apply(cast_mut(vector));
    }
}
