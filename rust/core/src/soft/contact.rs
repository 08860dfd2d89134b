//! Solving one contact with friction, between any two of particles and copies of bodies.

use super::Particles;
use super::rigid::Clock;
use crate::math::{Vec3A, max, min};

/// A point is at least this share as mobile as its lightest particle. One beside a pin would otherwise lever that away.
const LEAST_MOBILITY: f32 = 0.1;

/// One end of a contact. A push is a mass times a distance.
pub trait Side {
    /// How far it moves along a unit vector, for each kg·m along that.
    fn mobility(&self, direction: Vec3A) -> f32;

    fn push(&self, push: Vec3A, clock: &Clock);
}

/// A contact's friction. Slip is measured from where the surfaces stuck, so what one substep leaves is undone by the next.
#[derive(Clone, Copy)]
pub struct Grip {
    /// Where the first side was against the second.
    pub stuck: Vec3A,
    pub friction: f32,
}

impl Grip {
    /// Parts two sides that overlap by a `depth` along a `normal`, which points to the first. That is now at an `offset` from the
    /// second.
    #[inline]
    pub fn resolve(
        &mut self,
        a: &impl Side,
        b: &impl Side,
        (normal, depth): (Vec3A, f32),
        offset: Vec3A,
        clock: &Clock,
    ) {
        let mobility = a.mobility(normal) + b.mobility(normal);
        if mobility <= 0.0 {
            return;
        }
        let (load, (along, slip)) =
            (depth / mobility, (offset - self.stuck).reject_from_normalized(normal).normalize_and_length());
        let sideways = max(a.mobility(along) + b.mobility(along), f32::MIN_POSITIVE);
        let undone = min(self.friction * load * sideways, slip);
        let push = normal * load - along * (undone / sideways);
        self.stuck += along * (slip - undone);
        a.push(push, clock);
        b.push(-push, clock);
    }
}

/// A point of a soft, as a weighted sum of up to three particles.
#[derive(Clone, Copy, Default)]
pub struct Point {
    corners: [(u32, f32); 3],
    count: u32,
}

impl Point {
    pub fn of(particle: u32) -> Self {
        Self { corners: [(particle, 1.0); 3], count: 1 }
    }

    /// The point of an element with these corners that is nearest to `target`, which must be on or near it. A segment has its
    /// second corner twice.
    #[inline(never)]
    pub fn on([i, j, k]: [u32; 3], positions: &[Vec3A], target: Vec3A) -> Self {
        let first = positions[i as usize];
        let (u, v, offset) = (positions[j as usize] - first, positions[k as usize] - first, target - first);
        let area = u.cross(v);
        let shares = if area.length_squared() > f32::MIN_POSITIVE {
            Vec3A::new(0.0, offset.cross(v).dot(area), u.cross(offset).dot(area)) / area.length_squared()
        } else {
            Vec3A::Y * (offset.dot(u) / max(u.length_squared(), f32::MIN_POSITIVE))
        };
        let weights = shares.with_x(1.0 - shares.element_sum()).max(Vec3A::ZERO);
        let [a, b, c] = (weights / weights.element_sum()).to_array();
        Self { corners: [(i, a), (j, b), (k, c)], count: if j == k { 2 } else { 3 } }
    }

    #[inline(always)]
    pub fn corners(&self) -> &[(u32, f32)] {
        &self.corners[..(self.count as usize).min(3)]
    }

    #[inline(always)]
    pub fn blend(&self, of: impl Fn(u32) -> Vec3A) -> Vec3A {
        self.corners().iter().fold(Vec3A::ZERO, |sum, &(index, weight)| sum + of(index) * weight)
    }
}

/// A point among its particles.
pub struct SoftPoint<'a> {
    point: &'a Point,
    particles: &'a Particles,
    mobility: f32,
}

impl<'a> SoftPoint<'a> {
    /// Unless it `gives_way`, it is immovable.
    #[inline]
    pub fn new(point: &'a Point, particles: &'a Particles, gives_way: bool) -> Self {
        let (mut mobility, mut most) = (0.0, 0.0);
        for &(index, weight) in point.corners() {
            mobility += weight * weight * particles.inverse_mass(index);
            most = max(most, particles.inverse_mass(index));
        }
        Self { point, particles, mobility: if gives_way { max(mobility, LEAST_MOBILITY * most) } else { 0.0 } }
    }
}

impl Side for SoftPoint<'_> {
    #[inline]
    fn mobility(&self, _: Vec3A) -> f32 {
        self.mobility
    }

    #[inline]
    fn push(&self, push: Vec3A, _: &Clock) {
        for &(index, weight) in if self.mobility > 0.0 { self.point.corners() } else { &[] } {
            self.particles.shift(index, push * (weight * self.particles.inverse_mass(index)));
        }
    }
}
