//! The manifolds of whole shapes on rough scenery, against a scan of every piece.

use std::sync::Arc;

use proptest::prelude::*;

use super::{CONVEX_KINDS, convex};
use crate::body::Displacement;
use crate::math::{Aabb, Isometry, Quat, Vec3A};
use crate::narrow::{Axis, Piece, Placed, ShapePair, Sweep, SweptPair, TimedPatch, Track, Workspace, triangle};
use crate::shape::{Heightfield, Hull, Shape, TriangleMesh};
use crate::testing::{Random, seeded};
use crate::tolerance::Tolerance;

/// A box whose surface is off by up to `roughness`, as a scan's is.
fn rough_box(half_extents: Vec3A, roughness: f32, random: &mut Random) -> Shape {
    let corner = |n: u32| Vec3A::from_array([n % 4, n / 4 % 4, n / 16].map(|step| step as f32 / 1.5 - 1.0));
    let points: Vec<_> = (0..64).map(|n| (corner(n) * half_extents + random.vector(roughness)).as_dvec3()).collect();
    Shape::Hull(Arc::new(Hull::new(&points).unwrap()))
}

/// Bumps as a mesh of mixed winding or as a heightfield, stairs, or a rough slab.
fn scenery(kind: u32, random: &mut Random) -> Shape {
    const SIDE: u32 = 17;
    let (height, cell) = (0.003 * 100f32.powf(random.between(0.0, 1.0)), random.between(0.35, 0.7));
    let heights: Vec<f32> = (0..SIDE * SIDE).map(|_| random.between(0.0, height)).collect();
    let place = |index: u32| (index as f32 - 8.0) * cell;
    let positions: Vec<f32> = match kind {
        0 => (0..SIDE * SIDE).flat_map(|n| [place(n % SIDE), heights[n as usize], place(n / SIDE)]).collect(),
        1 => {
            let corner =
                |column: u32, row: u32| [place(column / 2 * 2), column.div_ceil(2) as f32 * 0.5 * height, place(row)];
            (0..SIDE * SIDE).flat_map(|n| corner(n % SIDE, n / SIDE)).collect()
        }
        2 => return Shape::Heightfield(Arc::new(Heightfield::new(&heights, 17, 17, cell, 1.0).unwrap())),
        _ => return rough_box(Vec3A::new(1.0, 0.2, 0.7), 0.03 * height, random),
    };
    let cells = (0..SIDE * (SIDE - 1)).filter(|k| k % SIDE < SIDE - 1);
    let mut triangles: Vec<_> = cells.flat_map(|k| [[k, k + SIDE, k + 1], [k + 1, k + SIDE, k + SIDE + 1]]).collect();
    triangles.iter_mut().filter(|_| random.below(2) == 0).for_each(|corners| corners.reverse());
    Shape::Mesh(Arc::new(TriangleMesh::new(&positions, triangles.as_flattened()).unwrap()))
}

/// A shape on some scenery.
struct Fixture {
    a: Shape,
    b: Shape,
    frame: Isometry,
}

impl Fixture {
    fn new(scenery_kind: u32, kind: u32, random: &mut Random) -> Self {
        let size = Vec3A::new(random.between(0.3, 2.0), random.between(0.03, 0.3), random.between(0.1, 1.0));
        let b = match kind {
            CONVEX_KINDS => Shape::Box { half_extents: size },
            0..CONVEX_KINDS => convex(kind, 1.0, random),
            _ => rough_box(size, random.between(0.0002, 0.005), random),
        };
        // Lying nearly flat brings the most points within the margin.
        let tilt = Quat::from_scaled_axis((random.vector(0.001) * 2000f32.powf(random.between(0.0, 1.0))).into());
        let rotation = tilt * Quat::from_rotation_y(random.between(0.0, 6.3));
        let frame = Isometry { rotation, translation: random.vector(0.5).with_y(5.0) };
        let mut fixture = Self { a: scenery(scenery_kind, random), b, frame };
        let slop = fixture.tolerance().slop();
        for _ in 0..200 {
            let gap = fixture.gap(fixture.frame);
            fixture.frame.translation.y -= gap.min(0.5);
            if gap < slop {
                break;
            }
        }
        fixture.frame.translation.y += slop * random.between(-0.5, 2.0);
        fixture
    }

    fn tolerance(&self) -> Tolerance {
        Tolerance::for_radius(self.b.outer_radius())
    }

    fn for_each_piece(&self, frame: Isometry, visit: &mut dyn FnMut(Placed)) {
        let mut place = |a: Piece| {
            visit(Placed::new(&ShapePair { a, b: &self.b, frame, reach: 1.0, tolerance: self.tolerance(), turn: None }))
        };
        if self.a.has_triangles() {
            let bounds: Aabb = self.b.bounds(frame).grown(0.5);
            self.a.for_each_triangle(bounds, &mut |triangle| place(Piece::Triangle { triangle, thickness: 0.0 }));
        } else {
            place(Piece::Solid(&self.a));
        }
    }

    /// The least gap to any piece, negative for overlap.
    fn gap(&self, frame: Isometry) -> f32 {
        let mut least = f32::INFINITY;
        self.for_each_piece(frame, &mut |placed| {
            let found = placed.distance(placed.first_axis());
            least = least.min(if found.gap > 0.0 { found.gap } else { placed.separate(Axis::default(), 0.0).gap });
        });
        least
    }

    /// The patches, and their slack.
    fn patches(&self) -> (Vec<TimedPatch>, f32) {
        let track = |rotation: Quat| Track {
            frame: Isometry { rotation, translation: Vec3A::ZERO },
            displacement: Displacement::ZERO,
            swing_radius: self.b.outer_radius(),
        };
        let sweep = Sweep { a: track(Quat::IDENTITY), b: track(self.frame.rotation), between: self.frame.translation };
        let swept_pair = SweptPair::new(&self.a, &self.b, sweep, self.b.outer_radius(), true);
        let mut workspace = Workspace::default();
        let slack = swept_pair.find_patches(&mut Axis::default(), &mut workspace);
        (workspace.patches, slack.distance.min(self.tolerance().margin))
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_normal_separates_the_shape_from_a_piece_at_its_points(seed: u64, a in 0..4u32, b in 0..CONVEX_KINDS + 3) {
        let fixture = Fixture::new(a, b, &mut Random::new(seed));
        let (tolerance, gap) = (fixture.tolerance(), fixture.gap(fixture.frame));
        for TimedPatch { patch, .. } in fixture.patches().0 {
            prop_assert!(patch.deepest() >= gap.min(0.0) - tolerance.slop(), "{patch:?} is deeper than {gap}");
            for point in &patch.points {
                let foot = fixture.frame.translation + point.position() - patch.normal * point.separation();
                let mut is_separated = false;
                fixture.for_each_piece(fixture.frame, &mut |placed| {
                    let Piece::Triangle { triangle, .. } = placed.pair.a else {
                        return is_separated = placed.gap_along(patch.normal) >= gap - tolerance.slop();
                    };
                    // Drawn out along the normal, the shape must come clear of the triangle that the point is on.
                    let mut pair = placed.pair;
                    pair.frame.translation += patch.normal * tolerance.margin;
                    let drawn = Placed::new(&pair);
                    is_separated |= triangle::outward(triangle, foot, triangle::facing(triangle, foot)).distance <= 2.0 * tolerance.flush()
                        && drawn.distance(patch.normal).gap >= 0.5 * tolerance.margin;
                });
                prop_assert!(is_separated, "{point:?} of {patch:?} separates nothing");
            }
        }
    }

    #[test]
    fn no_point_can_sink_in_unnoticed_while_a_manifold_lasts(seed: u64, a in 0..4u32, b in 0..CONVEX_KINDS + 3) {
        let mut random = Random::new(seed);
        let fixture = Fixture::new(a, b, &mut random);
        let ((patches, slack), tolerance) = (fixture.patches(), fixture.tolerance());
        let reach = fixture.b.outer_radius() + fixture.b.center().length();
        for _ in 0..12 {
            let share = random.between(0.0, 1.0);
            let motion = Displacement {
                linear: random.direction() * slack * share,
                angular: random.direction() * slack * (1.0 - share) / reach,
            };
            let gaps = patches.iter().flat_map(|TimedPatch { patch, .. }| {
                patch.points.iter().map(|point| point.separation() + patch.normal.dot(motion.at(point.position())))
            });
            let foreseen = gaps.fold(0.0, f32::min);
            let rotation = Quat::from_scaled_axis(motion.angular.into()) * fixture.frame.rotation;
            let gap = fixture.gap(Isometry { rotation, translation: fixture.frame.translation + motion.linear });
            // The solver leaves no foreseen overlap, so only what is sunk beyond that goes unnoticed.
            prop_assert!(gap >= 1.5 * foreseen - tolerance.flush(), "it sinks to {gap}, not {foreseen}, with {patches:?}");
        }
    }
}
