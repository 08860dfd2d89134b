//! Every pairing against a brute-force search of directions.

mod culling;
mod manifolds;
mod overlaps;

use std::sync::Arc;

use proptest::prelude::*;

use super::convex::Candidates;
use super::cylinder::Cylinder;
use super::feature::Feature;
use super::{Axis, Patch, Piece, Placed, ShapePair, collide};
use crate::math::{Isometry, Quat, Vec3A};
use crate::shape::{Hull, Shape, Triangle};
use crate::testing::{Random, seeded};
use crate::tolerance::Tolerance;

const CONVEX_KINDS: u32 = 6;

fn convex(kind: u32, scale: f32, random: &mut Random) -> Shape {
    let [x, y, z] = [(); 3].map(|()| scale * random.between(0.1, 1.0));
    match kind {
        0 => Shape::Sphere { radius: x },
        1 => Shape::Capsule { radius: x, half_length: y },
        2 => Shape::Box { half_extents: Vec3A::new(x, y, z) },
        3 => Shape::Cylinder { radius: x, half_height: y },
        4 => Shape::Cone { radius: x, half_height: y },
        _ => {
            let count = 5 + random.below(30);
            let points: Vec<_> = (0..count).map(|_| (random.direction() * Vec3A::new(x, y, z)).as_dvec3()).collect();
            Shape::Hull(Arc::new(Hull::new(&points).unwrap()))
        }
    }
}

/// The greatest value of `score` over unit vectors, by random search about the best so far.
fn search(random: &mut Random, start: Vec3A, score: impl Fn(Vec3A) -> f32) -> (Vec3A, f32) {
    (0..4000).fold((start, score(start)), |best, round| {
        let spread = if round < 1000 { 100.0 } else { 0.997f32.powi(round - 1000) };
        let direction = (best.0 + random.vector(spread)).normalize();
        if score(direction) > best.1 { (direction, score(direction)) } else { best }
    })
}

/// How far `point` lies outside a piece, negative inside.
fn distance(piece: Piece, point: Vec3A, hint: Vec3A, random: &mut Random) -> f32 {
    search(random, hint, |direction| direction.dot(point - piece.support(direction))).1 - piece.rounding()
}

/// Places `b` about `gap` from `a`, and checks the patch: its axis is as good as any, its deepest point has the
/// whole depth, and its points lie on both surfaces.
fn check(a: Piece, b: &Shape, scale: f32, random: &mut Random) -> Result<(), TestCaseError> {
    let tolerance = Tolerance::for_radius(0.5 * scale);
    let frame = Isometry { rotation: random.rotation(), translation: random.direction() * 4.0 * scale };
    let mut pair = ShapePair { a, b, frame, reach: tolerance.margin, tolerance, turn: None };
    let (normal, far) = search(random, Vec3A::Y, |normal| Placed::new(&pair).gap_along(normal));
    pair.frame.translation -= normal * (far - tolerance.margin * random.between(-0.5, 0.9));

    let patch = collide(&pair, Axis::default());
    let (_, gap) = search(random, patch.normal, |normal| Placed::new(&pair).gap_along(normal));
    prop_assume!(gap < 0.95 * tolerance.margin);
    // Apart, two corners can be farther from each other than any face's axis shows.
    let allowed = tolerance.slop() + if matches!(b, Shape::Box { .. }) { gap.max(0.0) } else { 0.0 };
    prop_assert!((patch.gap - gap).abs() <= allowed, "{patch:?} should have the gap {gap}");
    if gap > 0.0 && patch.points.is_empty() && matches!(b, Shape::Box { .. }) {
        return Ok(());
    }
    prop_assert!((patch.deepest() - gap).abs() <= allowed + tolerance.slop(), "{patch:?} should reach {gap}");
    check_points(&pair, &patch, random)
}

fn check_points(pair: &ShapePair, patch: &Patch, random: &mut Random) -> Result<(), TestCaseError> {
    let undo = pair.frame.rotation.conjugate();
    for point in &patch.points {
        // A point in the air is only placed to within its height, and one on a curve to within a chord.
        let height = point.separation() - patch.gap.min(0.0);
        let allowed = 2.0 * pair.tolerance.flush() + height + 0.01 * pair.b.outer_radius();
        let on_a = point.position() + pair.frame.translation - patch.normal * point.separation();
        let from_a = distance(pair.a, on_a, patch.normal, random);
        let from_b = distance(Piece::Solid(pair.b), undo * point.position(), undo * -patch.normal, random);
        prop_assert!(from_a.abs() <= allowed && from_b.abs() <= allowed, "{point:?} is {from_a} and {from_b} out");
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn convex_pairs_match_brute_force(seed: u64, a in 0..CONVEX_KINDS, b in 0..CONVEX_KINDS, size in 0..3usize) {
        let (mut random, scale) = (Random::new(seed), [0.03, 1.0, 10.0][size]);
        let (a, b) = (convex(a, scale, &mut random), convex(b, scale, &mut random));
        check(Piece::Solid(&a), &b, scale, &mut random).map_err(|error| describe(error, &a, &b))?;
    }

    #[test]
    fn cylinders_closed_forms_match_the_search(seed: u64) {
        let random = &mut Random::new(seed);
        let [a, b] = [(); 2].map(|()| convex(3, 1.0, random));
        let (tolerance, rotation, direction) = (Tolerance::for_radius(1.0), random.rotation(), random.direction());
        let at = |translation| {
            let frame = Isometry { rotation, translation };
            Placed::new(&ShapePair { a: Piece::Solid(&a), b: &b, frame, reach: 9.0, tolerance, turn: None })
        };
        let far = at(direction * 3.0).separate(Axis::default(), 0.0);
        let near = at(direction * 3.0 - far.normal * (far.gap - random.between(-0.015, 0.03)));
        let [a, b] = [&a, &b].map(|shape| Cylinder::of(shape).expect("it is a cylinder"));
        if let Some(exact) = near.between_cylinders(a, b) {
            prop_assert!((exact.gap - near.gap_along(exact.normal)).abs() < 1e-5);
            prop_assert!((exact.gap + exact.normal.dot(near.support_a(exact.normal) - exact.witness)).abs() < 1e-5);
            prop_assert!(exact.gap > near.separate(Axis::default(), 0.0).gap - 1e-4);
        }
    }

    #[test]
    fn triangles_match_brute_force(seed: u64, b in 0..CONVEX_KINDS, size in 0..3usize) {
        let (mut random, scale) = (Random::new(seed), [0.03, 1.0, 10.0][size]);
        let triangle = Triangle { vertices: [(); 3].map(|()| random.vector(1.5 * scale)), index: 0 };
        let b = convex(b, scale, &mut random);
        let piece = Piece::Triangle { triangle: &triangle, thickness: 0.0 };
        check(piece, &b, scale, &mut random).map_err(|error| describe(error, &triangle.vertices, &b))?;
    }

    #[test]
    fn rim_crossings_lie_on_both_rims(seed: u64) {
        let mut random = Random::new(seed);
        let [radius_a, radius_b] = [(); 2].map(|()| random.between(0.5, 1.0));
        let [a, b] = [radius_a, radius_b].map(|radius| Shape::Cylinder { radius, half_height: 0.1 });
        let aside = random.direction().with_y(0.0).normalize() * (radius_a + radius_b) * random.between(0.6, 0.9);
        let rotation = Quat::from_scaled_axis(random.vector(0.1).into());
        let frame = Isometry { rotation, translation: aside + Vec3A::Y * 0.2 };
        let tolerance = Tolerance::for_radius(0.5);
        let pair = ShapePair { a: Piece::Solid(&a), b: &b, frame, reach: 1.0, tolerance, turn: None };
        let (placed, mut caps, mut found) = (Placed::new(&pair), [Feature::new(), Feature::new()], Candidates::new());
        placed.feature_a(Vec3A::Y, &mut caps[0]);
        placed.feature_b(Vec3A::Y, &mut caps[1]);
        placed.add_rim_crossings(&caps[0], &caps[1], Vec3A::Y, &mut found);
        prop_assert!(found.len() == 2 && found[0].position().distance(found[1].position()) > 0.1);
        for point in found {
            let (on_a, on_b) = (frame.translation + point.position(), rotation.conjugate() * point.position());
            let errors = [
                on_a.with_y(0.0).length() - radius_a,
                on_a.y - point.separation() - 0.1,
                on_b.with_y(0.0).length() - radius_b,
                on_b.y + 0.1,
            ];
            prop_assert!(errors.iter().all(|error| error.abs() < tolerance.slop()), "{errors:?}");
        }
    }

    #[test]
    fn a_plane_meets_the_lowest_point(seed: u64, b in 0..CONVEX_KINDS) {
        let mut random = Random::new(seed);
        let (b, rotation, gap) = (convex(b, 1.0, &mut random), random.rotation(), random.between(-0.5, 0.01));
        let lowest = b.bounds(Isometry { rotation, translation: Vec3A::ZERO }).min.y;
        let frame = Isometry { rotation, translation: Vec3A::new(5.0, gap - lowest, -9.0) };
        let pair = ShapePair { a: Piece::Solid(&Shape::Plane), b: &b, frame, reach: 0.02, tolerance: Tolerance::for_radius(1.0), turn: None };
        let patch = collide(&pair, Axis::default());
        prop_assert_eq!(patch.normal, Vec3A::Y);
        prop_assert!((patch.deepest() - gap).abs() < pair.tolerance.slop());
    }
}

fn describe(error: TestCaseError, a: &impl std::fmt::Debug, b: &Shape) -> TestCaseError {
    match error {
        TestCaseError::Fail(reason) => TestCaseError::fail(format!("{reason} between {a:?} and {b:?}")),
        rejected => rejected,
    }
}
