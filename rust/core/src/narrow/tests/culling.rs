//! A swept volume against the distances at many times in the step.

use super::*;
use crate::body::Displacement;
use crate::narrow::swept_volume::SweptVolume;
use crate::narrow::{Sweep, SweptPair, Track};

const TIMES: u16 = 32;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn culls_only_what_stays_beyond_the_margin(seed: u64, is_hull: bool, is_turning: bool, speed in 0.0..1.0f32) {
        let random = &mut Random::new(seed);
        let shape = convex(if is_hull { 5 } else { 2 }, 1.0, random);
        let mut track = |spin: f32, swing_radius| Track {
            frame: Isometry { rotation: random.rotation(), translation: Vec3A::ZERO },
            displacement: Displacement { linear: random.vector(speed * speed), angular: random.vector(spin) },
            swing_radius,
        };
        let (a, b) = (track(if is_turning { 0.1 * speed } else { 0.0 }, 9.0), track(speed, shape.center().length() + shape.outer_radius()));
        let sweep = Sweep { a, b, between: random.vector(3.0) };
        let pair = SweptPair::new(&Shape::Plane, &shape, sweep, shape.outer_radius(), true);
        let tolerance = pair.tolerance();
        let start = ShapePair { a: Piece::Solid(pair.a), b: &shape, frame: sweep.relative_at(0.0), reach: 9.0, tolerance, turn: None };
        let mut volume = SweptVolume::default();
        volume.sweep(&pair, &Placed::new(&start));
        let mut culled = 0;
        for index in 0..100 {
            let middle = start.frame.translation + random.vector(1.2 * shape.outer_radius() + 0.1);
            let triangle = &Triangle { vertices: [(); 3].map(|()| middle + random.vector(0.03)), index };
            prop_assert!(volume.misses_triangle(triangle) || !volume.misses_aabb(triangle.bounds()));
            if volume.misses_triangle(triangle) {
                culled += 1;
                for time in 0..=TIMES {
                    let frame = sweep.relative_at(f32::from(time) / f32::from(TIMES));
                    let later = ShapePair { a: Piece::Triangle { triangle, thickness: 0.0 }, frame, ..start };
                    prop_assert!(collide(&later, Axis::default()).gap > tolerance.margin - tolerance.slop());
                }
            }
        }
        prop_assert!(culled > 0 || speed > 0.3);
    }
}
