//! The principal axes of an inertia tensor, by Jacobi's eigenvalue method.

use super::MassProperties;
use crate::math::{DMat3, DQuat, DVec3};

/// A product of inertia below this share of its two moments is rounding.
const NEGLIGIBLE_PRODUCT: f64 = 1e-12;

/// Moments within this share of each other are one moment, so that symmetric solids spin as such.
const EQUAL_MOMENTS: f64 = 1e-6;

/// The most times that each pair of axes is rotated. Convergence is quadratic: five cycles reach the last digit.
const CYCLES: usize = 8;

const AXIS_PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

impl MassProperties {
    /// The principal moments, and the rotation from their axes to the body's frame.
    ///
    /// The rotation is exactly the identity for a diagonal tensor.
    pub fn principal(&self) -> (DVec3, DQuat) {
        let (mut tensor, mut axes) = (self.inertia, DMat3::IDENTITY);
        let mut idle_pairs = 0;
        for &(p, q) in AXIS_PAIRS.iter().cycle().take(CYCLES * AXIS_PAIRS.len()) {
            idle_pairs += 1;
            if let Some(turn) = jacobi_rotation(&tensor, p, q) {
                (tensor, axes, idle_pairs) = (turn.transpose() * tensor * turn, axes * turn, 0);
            } else if idle_pairs == AXIS_PAIRS.len() {
                break;
            }
        }
        let mut moments = tensor.diagonal();
        for (p, q) in AXIS_PAIRS {
            if (moments[p] - moments[q]).abs() <= EQUAL_MOMENTS * moments[p] {
                moments[q] = moments[p];
            }
        }
        let is_isotropic = moments == DVec3::splat(moments.x);
        (moments, if is_isotropic { DQuat::IDENTITY } else { DQuat::from_mat3(&axes).normalize() })
    }
}

/// The smallest turn in the plane of axes `p` and `q` that clears their product of inertia, if they have one.
fn jacobi_rotation(tensor: &DMat3, p: usize, q: usize) -> Option<DMat3> {
    let (first, second, product) = (tensor.col(p)[p], tensor.col(q)[q], tensor.col(p)[q]);
    (product.abs() > NEGLIGIBLE_PRODUCT * (first.abs() + second.abs())).then(|| {
        let cotangent_of_double = (second - first) / (2.0 * product);
        let cosecant_of_double = (1.0 + cotangent_of_double * cotangent_of_double).sqrt();
        let tangent = 1.0 / (cotangent_of_double + cosecant_of_double.copysign(cotangent_of_double));
        let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(p)[q]) = (cosine, -tangent * cosine);
        (turn.col_mut(q)[p], turn.col_mut(q)[q]) = (tangent * cosine, cosine);
        turn
    })
}
