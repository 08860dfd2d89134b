//! Filling a bundle from its manifolds before the substeps, and writing the results back after them.

use bytemuck::cast;

use super::bundle::Bundle;
use super::manifold::{MAX_POINTS, Manifold};
use super::normal::NormalSolve;
use crate::math::{LANES, Lanes, SymmetricLanes, Vec3Lanes, Vec4, transpose};
use crate::solver::Entry;
use crate::solver::lanes::{Side, each_lane, invert_or_zero};
use crate::solver::schedule::Preparation;

/// Reads one field of four manifolds into lanes.
macro_rules! columns {
    ($rows:ident.$($field:tt)+) => {
        transpose([$rows[0].$($field)+, $rows[1].$($field)+, $rows[2].$($field)+, $rows[3].$($field)+])
    };
}

#[inline(always)]
fn vectors([x, y, z, _]: [Lanes; 4]) -> Vec3Lanes {
    Vec3Lanes { x, y, z }
}

impl<const POINTS: usize, const MOVING: usize> Bundle<POINTS, MOVING> {
    /// Fills the bundle from up to four manifolds, and returns their restitution.
    #[inline(always)]
    pub fn prepare(&mut self, manifolds: &[&Manifold], entries: &[Entry], preparation: &Preparation) -> Lanes {
        let rows = each_lane(|lane| *manifolds.get(lane).unwrap_or(&&Manifold::EMPTY));
        if let Some(a) = self.pair.a.first_mut() {
            *a = Side::new((manifolds, entries), 0, vectors(columns!(rows.arms[0])), preparation);
        }
        self.pair.b = Side::new((manifolds, entries), 1, vectors(columns!(rows.arms[1])), preparation);
        self.normal = vectors(columns!(rows.normal));
        self.tangent = vectors(columns!(rows.tangent));
        self.bitangent = self.normal.cross(self.tangent);

        let [friction, restitution, rolling_arm, allowed_sag] = columns!(rows.coefficients);
        (self.allowed_sag, self.demand) = (allowed_sag, Lanes::from(each_lane(|lane| rows[lane].demand)));
        self.is_elastic = restitution.simd_gt(Lanes::ZERO);
        let shares = Lanes::from(each_lane(|lane| f32::from(rows[lane].push_share)));
        self.least_bias = shares * (-preparation.substep.response.push_speed / f32::from(u8::MAX));
        let surface_velocity = vectors(columns!(rows.surface_velocity));
        self.friction.coefficient = friction;
        self.friction.surface_velocity = [surface_velocity.dot(self.tangent), surface_velocity.dot(self.bitangent)];
        self.friction.impulse = vectors(columns!(rows.friction_impulse));
        self.friction.initial_creep = vectors(columns!(rows.creep));
        if Self::MAY_HAVE_TIPS {
            self.tip_curve = Lanes::ZERO;
        }
        if !Self::HAS_AREA {
            self.friction.impulse.z = Lanes::ZERO;
        }
        self.rolling.is_active = rolling_arm.simd_gt(Lanes::ZERO).any();
        if self.rolling.is_active {
            self.rolling.arm = rolling_arm;
            self.rolling.mass = invert_or_zero(self.pair.inverse_inertia().largest_eigenvalue_bound());
            self.rolling.impulse = vectors(columns!(rows.rolling_impulse));
        }
        let opening_matrix = self.prepare_masses();
        self.prepare_points(rows, opening_matrix);
        if Self::HAS_AREA {
            let linear_inverse_mass = self.normal.dot(self.normal.scale(self.pair.inverse_mass()));
            self.block_threshold = NormalSolve::<POINTS>::block_threshold(opening_matrix.diagonal.x);
            self.is_slender = NormalSolve::is_slender(&self.points, linear_inverse_mass);
        }
        restitution
    }

    /// Works out how the six rows act on each other. Keeps the friction part and returns the opening part.
    #[inline(always)]
    pub fn prepare_masses(&mut self) -> SymmetricLanes {
        let from_normal = self.opening(self.pair.response(self.normal));
        let (from_x, from_y) = (self.pair.response(self.tangent), self.pair.response(self.bitangent));
        let (slip_x, slip_y) = (self.slip(from_x), self.slip(from_y));
        self.friction.set_mass(slip_x.x, slip_x.y, slip_y.y);
        if !Self::HAS_AREA {
            self.friction.coupling[0].x = self.opening(from_x).x;
            self.friction.coupling[1].x = self.opening(from_y).x;
            return SymmetricLanes {
                diagonal: Vec3Lanes { x: from_normal.x, ..Vec3Lanes::ZERO },
                mixed: Vec3Lanes::ZERO,
            };
        }
        let inertia = self.pair.inverse_inertia();
        let (about_normal, about_x) = (inertia * self.normal, inertia * self.tangent);
        let from_twist = Vec3Lanes {
            x: self.pair.response(self.normal).angular.dot(self.normal),
            y: -about_normal.dot(self.bitangent),
            z: about_normal.dot(self.tangent),
        };
        self.friction.coupling = [self.opening(from_x), self.opening(from_y), from_twist];
        self.friction.twist_coupling = [slip_x.z, slip_y.z];
        self.friction.twist_mass = invert_or_zero(about_normal.dot(self.normal));
        let (yy, zz) = ((inertia * self.bitangent).dot(self.bitangent), about_x.dot(self.tangent));
        SymmetricLanes {
            diagonal: Vec3Lanes { x: from_normal.x, y: yy, z: zz },
            mixed: Vec3Lanes { x: -about_x.dot(self.bitangent), y: from_normal.z, z: from_normal.y },
        }
    }

    #[inline(always)]
    fn prepare_points(&mut self, rows: [&Manifold; LANES], opening_matrix: SymmetricLanes) {
        let (x, y) = (columns!(rows.x), columns!(rows.y));
        let (separations, impulses) = (columns!(rows.separations), columns!(rows.impulses));
        for (index, point) in self.points.iter_mut().enumerate() {
            if Self::HAS_AREA {
                (point.x, point.y) = (x[index], y[index]);
            }
            point.prepare_mass::<POINTS>(opening_matrix);
            point.separation = separations[index];
            point.initial_separation = separations[index];
            point.impulse = impulses[index];
            point.step_impulse = Lanes::ZERO;
        }
    }

    /// Writes the impulses and the gaps back to the manifolds that the bundle was filled from.
    #[inline(always)]
    pub fn store(&self, manifolds: &mut [&mut Manifold], demand: Lanes) {
        let mut separations = [Lanes::splat(Manifold::ABSENT); MAX_POINTS];
        let (mut impulses, mut step_impulses) = ([Lanes::ZERO; MAX_POINTS], [Lanes::ZERO; MAX_POINTS]);
        for (index, point) in self.points.iter().enumerate() {
            (separations[index], impulses[index]) = (point.separation, point.impulse);
            step_impulses[index] = point.step_impulse;
        }
        let rows = |columns: [Lanes; MAX_POINTS]| -> [Vec4; LANES] { cast(transpose(columns)) };
        let (separations, impulses, step_impulses) = (rows(separations), rows(impulses), rows(step_impulses));
        let (friction, creep) = (self.friction.impulse.to_rows(), self.friction.initial_creep.to_rows());
        for (lane, manifold) in manifolds.iter_mut().enumerate().take(LANES) {
            manifold.separations = separations[lane];
            manifold.impulses = impulses[lane];
            manifold.step_impulses = step_impulses[lane];
            manifold.friction_impulse = friction[lane];
            manifold.creep = creep[lane];
            manifold.demand = demand.as_array()[lane];
            manifold.is_solved = true;
            manifold.history.note_step();
        }
        if self.rolling.is_active {
            for (manifold, impulse) in manifolds.iter_mut().zip(self.rolling.impulse.to_rows()) {
                manifold.rolling_impulse = impulse;
            }
        }
    }
}
