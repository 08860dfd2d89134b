use proptest::prelude::*;

use super::*;
use crate::math::{Quat, Vec2};
use crate::testing::{Random, seeded};

fn convex_shapes(random: &mut Random) -> [Shape; 6] {
    let (radius, half_height) = (random.between(0.2, 2.0), random.between(0.2, 2.0));
    let cloud: Vec<_> = (0..20).map(|_| (random.vector(1.0) + 0.5).as_dvec3()).collect();
    [
        Shape::Sphere { radius },
        Shape::Capsule { radius, half_length: half_height },
        Shape::Box { half_extents: random.vector(2.0).abs() + 0.1 },
        Shape::Cylinder { radius, half_height },
        Shape::Cone { radius, half_height },
        Shape::Hull(Arc::new(Hull::new(&cloud).unwrap())),
    ]
}

/// The signed distance to the surface inside the shape, and at most that outside.
fn clearance(shape: &Shape, point: Vec3A) -> f32 {
    let radial = point.with_y(0.0).length();
    match *shape {
        Shape::Sphere { radius } => point.length() - radius,
        Shape::Capsule { radius, half_length } => hypotenuse(radial, max(point.y.abs() - half_length, 0.0)) - radius,
        Shape::Box { half_extents } => (point.abs() - half_extents).max_element(),
        Shape::Cylinder { radius, half_height } => max(radial - radius, point.y.abs() - half_height),
        Shape::Cone { radius, half_height } => {
            let slant = Vec2::new(2.0 * half_height, radius).normalize();
            max(slant.dot(Vec2::new(radial, point.y - half_height)), -half_height - point.y)
        }
        Shape::Hull(ref hull) => (0..hull.face_count())
            .map(|face| hull.face_normal(face).dot(point) - hull.face_offset(face))
            .fold(-9.0, max),
        _ => point.y,
    }
}

fn extent(shape: &Shape, unit_direction: Vec3A) -> f32 {
    shape.support(3.0 * unit_direction).dot(unit_direction) + shape.rounding()
}

/// Often along an axis or a plane of them, where formulas divide by zero.
fn awkward_direction(random: &mut Random) -> Vec3A {
    let kept = Vec3A::from_array([(); 3].map(|()| random.below(3).min(1) as f32));
    (random.direction() * kept).normalize_or(Vec3A::NEG_Y)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_point_of_a_shape_is_beyond_its_support(seed: u64) {
        let mut random = Random::new(seed);
        for shape in convex_shapes(&mut random) {
            let direction = awkward_direction(&mut random);
            let farthest = shape.support(direction) + direction * shape.rounding();
            prop_assert!(clearance(&shape, farthest).abs() < 1e-5, "{shape:?}");
            prop_assert!(farthest.distance(shape.center()) <= shape.outer_radius() + 1e-5);
            prop_assert!((clearance(&shape, shape.center()) + shape.inner_radius()).abs() < 1e-5);
            for point in (0..500).map(|_| random.vector(2.5)).filter(|&point| clearance(&shape, point) <= 0.0) {
                prop_assert!(point.dot(direction) <= extent(&shape, direction));
            }
        }
    }

    #[test]
    fn bounds_touch_a_convex_shape_on_every_side(seed: u64) {
        let mut random = Random::new(seed);
        for shape in convex_shapes(&mut random) {
            let frame = Isometry { rotation: random.rotation(), translation: random.vector(5.0) };
            let reach = |sign: f32| Vec3A::AXES.map(|axis| extent(&shape, frame.rotation.conjugate() * axis * sign));
            let bounds = shape.bounds(frame);
            prop_assert!(bounds.max.abs_diff_eq(frame.translation + Vec3A::from(reach(1.0)), 1e-5));
            prop_assert!(bounds.min.abs_diff_eq(frame.translation - Vec3A::from(reach(-1.0)), 1e-5));
        }
    }

    #[test]
    fn a_ray_stops_at_the_first_point_of_a_solid(seed: u64) {
        let mut random = Random::new(seed);
        for shape in convex_shapes(&mut random).into_iter().chain([Shape::Plane]) {
            for _ in 0..60 {
                let direction = awkward_direction(&mut random);
                let origin = random.vector(1.5) - direction * random.between(-2.0, 6.0);
                let hit = shape.cast_ray(origin, direction, 5.0);
                if clearance(&shape, origin) < 0.0 {
                    prop_assert_eq!(hit, Some(ShapeHit { distance: 0.0, normal: -direction, triangle: None }));
                    continue;
                }
                let free = hit.map_or(5.0, |hit| hit.distance);
                let is_clear = |step: u8| clearance(&shape, origin + direction * free * f32::from(step) / 100.0) > -1e-4;
                prop_assert!(free <= 5.0 && (0..=100).all(is_clear), "{shape:?} {origin} {direction}");
                if let Some(ShapeHit { distance, normal, .. }) = hit {
                    let point = origin + direction * distance;
                    prop_assert!(clearance(&shape, point).abs() < 1e-4 && normal.dot(direction) <= 0.0, "{shape:?}");
                    prop_assert!((extent(&shape, normal) - normal.dot(point)).abs() < 1e-4, "{shape:?}");
                }
            }
        }
    }

    #[test]
    fn a_ray_from_far_away_is_as_precise_as_its_origin(seed: u64) {
        let mut random = Random::new(seed);
        for shape in convex_shapes(&mut random) {
            let direction = random.direction();
            let origin = shape.center() - direction * 1e4;
            let hit = shape.cast_ray(origin, direction, f32::INFINITY).unwrap();
            prop_assert!(clearance(&shape, origin + direction * hit.distance).abs() < 4e-3, "{shape:?}");
        }
    }
}

#[test]
fn rays_down_the_axis_and_along_the_slant_hit_a_cone() {
    let cone = Shape::Cone { radius: 2.0, half_height: 1.0 };
    let distance = |origin, direction: Vec3A| cone.cast_ray(origin, direction.normalize(), 9.0).unwrap().distance;
    assert_eq!(distance(Vec3A::Y * 3.0, Vec3A::NEG_Y), 2.0);
    assert_eq!(distance(Vec3A::Y * -3.0, Vec3A::Y), 2.0);
    assert!((distance(Vec3A::new(-2.0, 2.0, 0.0), Vec3A::new(1.0, -1.0, 0.0)) - 1.5 * 2f32.sqrt()).abs() < 1e-6);
}

#[test]
fn a_plane_that_faces_along_an_axis_has_bounds_that_end_at_its_surface() {
    let bounds =
        |angle| Shape::Plane.bounds(Isometry { rotation: Quat::from_rotation_z(angle), translation: Vec3A::ONE });
    assert_eq!(bounds(0.0).max, Vec3A::new(1e9, 1.0, 1e9));
    assert_eq!(bounds(std::f32::consts::FRAC_PI_2).min, Vec3A::new(1.0, -1e9, -1e9));
    assert_eq!(bounds(0.01), Aabb::around(Vec3A::ZERO, Vec3A::splat(1e9)));
}
