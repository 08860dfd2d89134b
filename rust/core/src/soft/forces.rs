//! Wind, and the damping of deformation. Each is worked out once in a step.

use super::Soft;
use crate::math::{Mat3A, Vec3A, max};

/// The drag along a surface, as a share of that across it.
const SKIN_FRICTION: f32 = 0.03;

/// The length of a gust, as a share of the size of a square cloth with as many elements.
const GUST_LENGTH: f32 = 0.8;

/// The frequencies of the gusts along each axis. They have no common beat until a hundred lengths have gone by.
const GUST_FREQUENCIES: Vec3A = Vec3A::new(0.83, 0.61, 1.0);
const GUST_PERIOD: f32 = 100.0;

/// This share of the inertia is added about every axis, as a straight rope has none about its own.
const LEAST_INERTIA: f32 = 1e-4;

impl Soft {
    /// Adds the drag on each triangle to the accelerations of its corners.
    #[inline(never)]
    pub(super) fn blow(&mut self, timestep: f32) {
        let (properties, particles, mesh) = (&self.properties, &mut self.particles, &self.surface.mesh);
        let (downwind, speed) = properties.wind.normalize_and_length();
        let length = GUST_LENGTH * properties.spacing * (self.surface.elements.len() as f32).sqrt();
        let faces_each = (mesh.indices().len() / 3) as f32 / particles.rest.len() as f32;
        let travel = self.memory.gust_travel + speed * timestep / length;
        self.memory.gust_travel = travel - GUST_PERIOD * (travel / GUST_PERIOD).floor();
        for (index, &corners) in (0..).zip(mesh.indices().as_chunks::<3>().0) {
            let (triangle, corners) =
                (mesh.triangle(index), corners.map(|vertex| self.surface.particle_of(vertex) as usize));
            let place = triangle.centroid() / length;
            let phases = GUST_FREQUENCIES * (place.dot(downwind) - self.memory.gust_travel) + 0.3 * place.element_sum();
            // Two parabolas make a wave that is the same on every host.
            let ramp = 2.0 * (phases - phases.floor()) - 1.0;
            let air = properties.wind + ramp * (1.0 - ramp.abs()) * (4.0 * speed * properties.gustiness);
            let flow = air - corners.iter().map(|&corner| particles.velocities[corner]).sum::<Vec3A>() / 3.0;
            let ((normal, doubled_area), drag) =
                (triangle.area_vector().normalize_and_length(), properties.drag * flow.length());
            // Implicitly, so that light cloth is never blown faster than the air.
            let lightest = corners.iter().fold(0.0, |most, &corner| max(most, particles.rest[corner].w));
            let share = drag * doubled_area / (6.0 + 3.0 * drag * doubled_area * faces_each * lightest * timestep);
            let force = (normal * normal.dot(flow) + flow * SKIN_FRICTION) * share;
            for corner in corners {
                particles.accelerations[corner] += force * particles.rest[corner].w;
            }
        }
    }

    /// Draws the velocities toward the rigid motion with the same momentum (Müller et al., "Position Based Dynamics", 2007).
    /// The particles must be measured from their centre of mass.
    #[inline(never)]
    pub(super) fn damp_deformation(&mut self, timestep: f32) {
        let particles = &self.particles;
        let (mut sums, mut mass) = ([Vec3A::ZERO; 5], 0.0);
        for (index, (rest, &velocity)) in (0..).zip(particles.rest.iter().zip(&particles.velocities)) {
            let (arm, own) = (particles.at(index), rest.w.recip());
            let terms = [arm * arm.x, arm * arm.y, arm * arm.z, velocity, arm.cross(velocity)];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * own);
            mass += own;
        }
        let [x, y, z, momentum, moment] = sums;
        let unit = max(x.x + y.y + z.z, f32::MIN_POSITIVE).recip();
        let inertia = Mat3A::IDENTITY * (1.0 + LEAST_INERTIA) - Mat3A::from_cols(x, y, z) * unit;
        let (linear, angular) = (momentum / mass, inertia.inverse() * (moment * unit));
        let kept = (1.0 + self.properties.internal_damping * timestep).recip();
        for index in 0..particles.rest.len() {
            let rigid = linear + angular.cross(self.particles.at(index as u32));
            self.particles.velocities[index] = rigid.lerp(self.particles.velocities[index], kept);
        }
    }
}
