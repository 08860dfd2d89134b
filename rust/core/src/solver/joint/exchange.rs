//! Handing a bundle's rows to the direct solver, and taking back the impulses that it finds.

use super::bundle::{Bundle, Extras};
use super::form::Form;
use super::matrix::{Column, add_scaled, column, dot};
use crate::body::Velocity;
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::direct::{DirectSolver, RowLanes};
use crate::solver::lanes::Spatial;
use crate::solver::{Pass, Substep};

impl<F: Form<N>, const N: usize> Bundle<F, N> {
    /// Passes its locks, and then its scalar rows, to the direct solver.
    pub fn export(
        &self,
        pass: Pass,
        extras: Extras<N>,
        velocities: &[Velocity],
        direct: &mut DirectSolver,
        substep: &Substep,
    ) {
        let rates = self.form.project(self.pair.relative_out_of_line(velocities));
        let rates: Column<N> = column(|axis| rates[axis] + self.curve[axis]);
        // A soft joint is left to the iterations.
        let is_exact = self.softness.mass_scale.simd_eq(substep.joint_softness().mass_scale) & self.is_present;
        let is_soft = pass == Pass::Push;
        for (axis, &rate) in rates.iter().enumerate() {
            let most = is_exact & self.if_locked(axis, Lanes::splat(f32::INFINITY));
            let row = RowLanes {
                rate: if is_soft { rate + self.correction[axis] } else { rate },
                compliance: Lanes::ZERO,
                is_soft,
                impulse: self.lock_impulses[axis],
                bounds: [-most, most],
            };
            direct
                .take_row(&self.pair, &row, &|| self.in_world(&column(|index| Lanes::splat(f32::from(index == axis)))));
        }
        let mut torque = self.applied.angular.length();
        for row in extras.rows {
            torque += row.curving_impulse();
            let lanes = row.export(pass, dot(&row.direction, &rates));
            direct.take_row(
                &self.pair,
                &RowLanes { bounds: [is_exact & lanes.bounds[0], is_exact & lanes.bounds[1]], ..lanes },
                &|| self.in_world(&row.direction),
            );
        }
        let count = self.is_present.to_bitmask().count_ones() as usize;
        direct.take_loads(&self.pair, count, [self.applied.linear, self.form.curvature()], torque);
    }

    /// Adds the changes of impulse for those rows, which the velocities already show.
    pub fn import(&mut self, extras: Extras<N>, changes: &mut std::slice::Iter<Lanes>) {
        let mut added = [Lanes::ZERO; N];
        added.iter_mut().zip(&mut *changes).for_each(|(added, &change)| *added = change);
        let mut own = added;
        for (row, &change) in extras.rows.iter_mut().zip(changes) {
            row.impulse += change;
            add_scaled(&mut added, &row.direction, change);
            add_scaled(&mut own, &row.response, change);
        }
        self.lock_impulses = column(|axis| self.lock_impulses[axis] + self.if_locked(axis, own[axis]));
        let Spatial { linear, angular } = self.in_world(&added);
        self.applied = Spatial { linear: self.applied.linear + linear, angular: self.applied.angular + angular };
    }

    #[inline(never)]
    fn in_world(&self, impulses: &Column<N>) -> Spatial {
        let (linear, angular) = self.form.expand(impulses);
        Spatial { linear, angular: angular.unwrap_or(Vec3Lanes::ZERO) }
    }
}
