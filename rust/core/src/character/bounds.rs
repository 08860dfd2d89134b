//! The nearest vector within some half spaces.

use crate::math::Vec3A;

/// Planes that meet at a sine of less than this are parallel.
const PARALLEL: f32 = 1e-3;

/// Allows the vectors whose part along the unit `normal` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub normal: Vec3A,
    pub least: f32,
}

impl Bound {
    #[inline]
    pub fn shortfall(self, vector: Vec3A) -> f32 {
        self.least - self.normal.dot(vector)
    }
}

/// The vector nearest to `goal` that all the bounds allow. Of two that face each other with no room, the later wins.
///
/// Whenever the answer so far breaks a bound, the true answer lies on that bound's plane, so the search goes on in one
/// dimension fewer (Seidel, 1991). Unlike sweeps of projections, that is exact in sharp corners and at any scale.
#[inline(never)]
pub fn nearest_allowed(goal: Vec3A, bounds: &[Bound]) -> Vec3A {
    let mut nearest = goal;
    for (count, first) in bounds.iter().enumerate() {
        if first.shortfall(nearest) <= 0.0 {
            continue;
        }
        let on_plane = goal + first.normal * first.shortfall(goal);
        nearest = on_plane;
        for (count, second) in bounds[..count].iter().enumerate() {
            let (crease, sine) = first.normal.cross(second.normal).normalize_and_length();
            if second.shortfall(nearest) <= 0.0 || sine < PARALLEL {
                continue;
            }
            nearest = on_plane + crease.cross(first.normal) * (second.shortfall(on_plane) / sine);
            for third in &bounds[..count] {
                let (shortfall, slope) = (third.shortfall(nearest), crease.dot(third.normal));
                if shortfall > 0.0 && slope.abs() >= PARALLEL {
                    nearest += crease * (shortfall / slope);
                }
            }
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::max;
    use crate::testing::Random;

    #[test]
    fn agrees_with_many_sweeps_of_projections() {
        let mut random = Random::new(1);
        for round in 0..300 {
            let mut bound =
                || Bound { normal: random.vector(1.0).normalize(), least: -0.1 * random.vector(1.0).x.abs() };
            let bounds: Vec<Bound> = (0..1 + round % 6).map(|_| bound()).collect();
            let goal = random.vector(0.5);
            let (mut swept, mut pushes) = (goal, [0.0; 6]);
            for (bound, push) in (0..5000).flat_map(|_| bounds.iter().zip(0..)) {
                let change = max(bound.shortfall(swept), -pushes[push]);
                pushes[push] += change;
                swept += bound.normal * change;
            }
            let found = nearest_allowed(goal, &bounds);
            assert!(found.distance(swept) < 1e-4, "round {round}: {found} and {swept}");
            assert!(bounds.iter().all(|bound| bound.shortfall(found) < 1e-6), "round {round}");
        }
    }
}
