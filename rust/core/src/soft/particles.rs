//! The particles of one soft, and their integration.

use std::cell::Cell;

use bytemuck::cast;

use crate::math::{Aabb, LANES, Lanes, Vec3A, Vec3Lanes, Vec4, max, transpose};

/// Parallel arrays. The positions have spare ones at the end, of infinite mass, for the unused lanes of bundles.
#[derive(Default)]
pub struct Particles {
    /// In `w` is the inverse mass, which is zero while a pin moves the particle.
    pub positions: Vec<Cell<Vec4>>,
    /// In m/s. They are kept apart from the positions, whose differences over a substep would be mostly rounding.
    pub velocities: Vec<Vec3A>,
    /// The positions at rest, and the inverse masses.
    pub(super) rest: Vec<Vec4>,
    /// Where each would end this substep with no constraints.
    pub(super) predicted: Vec<Vec3A>,
    /// From gravity and wind, for this step.
    pub(super) accelerations: Vec<Vec3A>,
    /// Where each was when contacts were last found.
    pub(super) detected: Vec<Vec3A>,
    /// Where each was as the step began.
    pub(super) started: Vec<Vec3A>,
}

impl Particles {
    pub(super) fn new(rest: Vec<Vec4>) -> Self {
        let zeros = vec![Vec3A::ZERO; rest.len()];
        Self {
            positions: vec![Cell::new(Vec4::ZERO); (rest.len() + 1).next_multiple_of(LANES)],
            velocities: zeros.clone(),
            predicted: zeros.clone(),
            accelerations: zeros.clone(),
            detected: zeros.clone(),
            started: zeros,
            rest,
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, index: u32) -> Vec3A {
        Vec3A::from_vec4(self.positions[index as usize].get())
    }

    #[inline(always)]
    pub(super) fn inverse_mass(&self, index: u32) -> f32 {
        self.positions[index as usize].get().w
    }

    pub(super) fn set_inverse_mass(&self, index: u32, inverse_mass: f32) {
        let position = &self.positions[index as usize];
        position.set(position.get().with_w(inverse_mass));
    }

    #[inline(always)]
    pub(super) fn shift(&self, index: u32, by: Vec3A) {
        let position = &self.positions[index as usize];
        position.set(position.get() + by.extend(0.0));
    }

    /// Where one began a substep of length `h`.
    #[inline(always)]
    pub(super) fn before(&self, index: u32, h: f32) -> Vec3A {
        self.predicted[index as usize] - self.velocities[index as usize] * h
    }

    /// The positions and the inverse masses of the particles whose indices are the bits of `ids`.
    #[inline(always)]
    pub(super) fn gather(&self, ids: Lanes) -> (Vec3Lanes, Lanes) {
        let [a, b, c, d]: [u32; LANES] = cast(ids);
        let get = |id: u32| self.positions[id as usize].get();
        let [x, y, z, inverse_mass] = transpose([get(a), get(b), get(c), get(d)]);
        (Vec3Lanes { x, y, z }, inverse_mass)
    }

    #[inline(always)]
    pub(super) fn scatter(&self, ids: Lanes, Vec3Lanes { x, y, z }: Vec3Lanes, inverse_mass: Lanes) {
        let (ids, rows): ([u32; LANES], [Vec4; LANES]) = (cast(ids), cast(Lanes::transpose([x, y, z, inverse_mass])));
        for lane in 0..LANES {
            self.positions[ids[lane] as usize].set(rows[lane]);
        }
    }

    /// Gives each its own mass again, and notes where it starts the step.
    pub(super) fn start_step(&mut self, gravity: Vec3A) {
        for (index, (position, rest)) in self.positions.iter().zip(&self.rest).enumerate() {
            position.set(position.get().with_w(rest.w));
            let position = Vec3A::from_vec4(position.get());
            (self.started[index], self.predicted[index], self.accelerations[index]) = (position, position, gravity);
        }
    }

    /// Adds the last substep's corrections to the velocities, multiplies those by `decay`, and moves on for `duration`.
    #[inline(never)]
    pub(super) fn advance(&mut self, h: f32, decay: f32, duration: f32) {
        let (motions, rate) = (self.velocities.iter_mut().zip(&self.accelerations), h.recip());
        for ((position, predicted), (velocity, &acceleration)) in
            self.positions.iter().zip(&mut self.predicted).zip(motions)
        {
            let now = Vec3A::from_vec4(position.get());
            *velocity = (*velocity + (now - *predicted) * rate) * decay + acceleration * duration;
            *predicted = now + *velocity * duration;
            position.set(predicted.extend(position.get().w));
        }
    }

    /// The farthest that any is from its place in a list.
    #[inline(never)]
    pub(super) fn farthest_from(&self, places: &[Vec3A]) -> f32 {
        let offsets =
            self.positions.iter().zip(places).map(|(position, &place)| Vec3A::from_vec4(position.get()) - place);
        offsets.fold(0.0, |most, offset| max(most, offset.length_squared())).sqrt()
    }

    #[inline(never)]
    pub(super) fn bounds(&self) -> Aabb {
        Aabb::of_points(self.positions[..self.rest.len()].iter().map(|position| Vec3A::from_vec4(position.get())))
    }

    /// The mean of some quantity, by mass.
    #[inline(never)]
    pub(super) fn mean(&self, of: &dyn Fn(u32) -> Vec3A) -> Vec3A {
        let sum = (0..).zip(&self.rest).fold(Vec4::ZERO, |sum, (index, rest)| sum + of(index).extend(1.0) / rest.w);
        Vec3A::from_vec4(sum) / sum.w
    }
}
