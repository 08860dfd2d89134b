//! The exact mass of what a surface of triangles encloses.

use super::{MassProperties, inertia_of, outer_square};
use crate::math::{DMat3, DVec3};

impl MassProperties {
    /// What `triangles` enclose at unit density, as a sum of signed tetrahedra that meet at `apex`.
    ///
    /// An apex near the triangles keeps the sums from cancelling. The mass is negative if they face inward.
    pub(in crate::shape) fn enclosed_by(triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3) -> Self {
        let (mut mass, mut moment, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner - apex);
            let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            mass += volume;
            moment += sum * (volume / 4.0);
            spread += (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(sum)) * (volume / 20.0);
        }
        let center = moment / mass;
        Self { mass, center: apex + center, inertia: inertia_of(spread - outer_square(center) * mass) }
    }
}
