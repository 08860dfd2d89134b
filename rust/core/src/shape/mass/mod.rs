//! Mass, centre of mass and inertia, in 64 bits. Densities are in kg/m³.

mod principal;
mod surface;
#[cfg(test)]
mod tests;

use std::f64::consts::PI;

use crate::math::{DMat3, DQuat, DVec3};

/// How much a solid weighs, and how that is spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass.
    pub center: DVec3,
    /// The inertia tensor about the centre of mass, in kg·m².
    pub inertia: DMat3,
}

impl MassProperties {
    /// Weighs nothing, and changes nothing that it is combined with.
    pub const ZERO: Self = Self { mass: 0.0, center: DVec3::ZERO, inertia: DMat3::ZERO };

    /// A solid box.
    pub fn cuboid(half_extents: DVec3, density: f64) -> Self {
        Self::from_variances(8.0 * half_extents.element_product() * density, half_extents * half_extents / 3.0)
    }

    /// A solid ball.
    pub fn sphere(radius: f64, density: f64) -> Self {
        Self::from_variances(4.0 / 3.0 * PI * radius * radius * radius * density, DVec3::splat(radius * radius / 5.0))
    }

    /// A capsule along y, whose ends are centred `half_length` from the middle.
    pub fn capsule(radius: f64, half_length: f64, density: f64) -> Self {
        // Each half of the ball has its centroid 3/8 of the radius beyond the end of the cylinder.
        let (across, beyond) = (radius * radius / 5.0, half_length * (half_length + 0.75 * radius));
        let ends =
            Self::from_variances(Self::sphere(radius, density).mass, DVec3::new(across, across + beyond, across));
        ends.combine(Self::cylinder(radius, half_length, density))
    }

    /// A solid cylinder along y.
    pub fn cylinder(radius: f64, half_height: f64, density: f64) -> Self {
        let (across, along) = (radius * radius / 4.0, half_height * half_height / 3.0);
        Self::from_variances(2.0 * PI * radius * radius * half_height * density, DVec3::new(across, along, across))
    }

    /// A solid cone with its tip at y = `half_height` and its base as far below the origin.
    pub fn cone(radius: f64, half_height: f64, density: f64) -> Self {
        let mass = Self::cylinder(radius, half_height, density).mass / 3.0;
        let sizes = DVec3::new(radius, half_height, radius);
        Self { center: DVec3::new(0.0, -0.5 * half_height, 0.0), ..Self::from_variances(mass, 0.15 * sizes * sizes) }
    }

    /// Equal cubes with edges of `cell_size`, one at each of `centers`.
    pub fn from_cells(centers: &[DVec3], cell_size: f64, density: f64) -> Self {
        if centers.is_empty() {
            return Self::ZERO;
        }
        let (cell, count) = (Self::cuboid(DVec3::splat(0.5 * cell_size), density), centers.len() as f64);
        let center = centers.iter().sum::<DVec3>() / count;
        let second_moments: DMat3 = centers.iter().map(|&cell_center| outer_square(cell_center - center)).sum();
        Self { mass: cell.mass * count, center, inertia: cell.inertia * count + inertia_of(second_moments) * cell.mass }
    }

    /// The same solid at the density that makes it weigh `mass`.
    pub fn with_mass(self, mass: f64) -> Self {
        let scale = if self.mass > 0.0 { mass / self.mass } else { 0.0 };
        Self { mass, center: self.center, inertia: self.inertia * scale }
    }

    /// Both solids as one, by the parallel axis theorem.
    pub fn combine(self, other: Self) -> Self {
        let (mass, apart) = (self.mass + other.mass, other.center - self.center);
        let share = if mass > 0.0 { other.mass / mass } else { 0.0 };
        let inertia = self.inertia + other.inertia + inertia_of(outer_square(apart)) * (self.mass * share);
        Self { mass, center: self.center + apart * share, inertia }
    }

    /// The solid turned by `rotation`, then moved by `offset`.
    pub fn placed(self, offset: DVec3, rotation: DQuat) -> Self {
        let axes = DMat3::from_quat(rotation.normalize());
        Self { mass: self.mass, center: axes * self.center + offset, inertia: axes * self.inertia * axes.transpose() }
    }

    /// A solid centred on the origin and symmetric about the axes, from the mean square of each coordinate.
    fn from_variances(mass: f64, DVec3 { x, y, z }: DVec3) -> Self {
        Self { mass, center: DVec3::ZERO, inertia: DMat3::from_diagonal(DVec3::new(y + z, z + x, x + y) * mass) }
    }
}

/// The matrix v vᵀ.
fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The inertia tensor of mass whose second moments, ∫ r rᵀ dm, are `second_moments`.
fn inertia_of(second_moments: DMat3) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(second_moments.diagonal().element_sum())) - second_moments
}
