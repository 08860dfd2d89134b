use proptest::prelude::*;

use super::*;
use crate::math::DVec3;
use crate::shape::fixtures::TestMesh;
use crate::shape::{ShapeError, farthest_corner};
use crate::testing::{Random, seeded};

/// The points turned, moved, scaled, and rounded to 32 bits.
fn scattered(points: &[DVec3], random: &mut Random, offset: f32) -> Vec<DVec3> {
    let (rotation, offset) = (random.rotation().as_dquat().normalize(), random.vector(offset).as_dvec3());
    let scale = [1e-4, 1.0, 1.0, 1e5][random.below(4) as usize];
    points.iter().map(|&point| ((rotation * point + offset) * scale).as_vec3().as_dvec3()).collect()
}

/// Checks that a hull is a closed convex polyhedron, and returns the size of its noise.
fn assert_well_formed(hull: &Hull) -> f32 {
    let (vertices, bounds) = (hull.vertices(), hull.bounds(Isometry::IDENTITY));
    let noise = 4e-5 * bounds.min.distance(bounds.max) + 4e-6 * farthest_corner(bounds).max_element();
    assert!(vertices.len() <= MAX_HULL_VERTICES && hull.unit_mass.mass > 0.0);
    assert_eq!(vertices.len() + hull.face_count(), hull.edges().len() + 2);
    assert!(hull.edges().iter().all(|edge| edge.faces[0] != edge.faces[1]));
    for face in 0..hull.face_count() {
        let (normal, corners) = (hull.face_normal(face), hull.face_vertices(face));
        let corner = |index: usize| vertices[usize::from(corners[index % corners.len()])];
        assert!(normal.is_normalized() && corners.len() >= 3);
        assert!(vertices.iter().all(|&vertex| normal.dot(vertex) <= hull.face_offset(face) + 0.1 * noise));
        for index in 0..corners.len() {
            assert!(hull.face_offset(face) - normal.dot(corner(index)) <= noise);
            let inward = normal.cross(corner(index + 1) - corner(index)).normalize();
            assert!((0..corners.len()).all(|other| inward.dot(corner(other) - corner(index)) >= -noise));
            assert!(hull.face_normal(hull.support_face(normal, corner(index))).dot(normal) > 1.0 - 1e-6);
        }
    }
    noise
}

/// Builds the hull of a cloud that fits the vertex budget, and checks that it reaches as far as the cloud every way.
fn faithful_hull(points: &[DVec3], random: &mut Random) -> Hull {
    let hull = Hull::new(points).unwrap();
    let noise = assert_well_formed(&hull);
    let normals = (0..hull.face_count()).map(|face| hull.face_normal(face));
    for direction in normals.chain((0..50).map(|_| random.direction())) {
        let reach = points.iter().map(|point| point.as_vec3a().dot(direction)).fold(f32::MIN, f32::max);
        assert!((reach - hull.support(direction).dot(direction)).abs() <= noise);
    }
    hull
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_cloud_with_duplicates_and_near_duplicates_is_wrapped(seed: u64, count in 4..60usize) {
        let mut random = Random::new(seed);
        let mut points: Vec<DVec3> = (0..count).map(|_| random.vector(1.0).as_dvec3()).collect();
        for (index, jitter) in (0..count).zip([0.0, 1e-7, 1e-5, 1e-4].into_iter().cycle()) {
            points.push(points[index] + random.vector(jitter).as_dvec3());
        }
        faithful_hull(&scattered(&points, &mut random, 3.0), &mut random);
    }

    #[test]
    fn a_lattice_is_wrapped_however_it_is_shaken(seed: u64, count in 30..120usize, shake in -8..-2i32) {
        let mut random = Random::new(seed);
        let point = |_| (random.vector(2.4).round() + random.vector(10f32.powi(shake))).as_dvec3();
        let points: Vec<DVec3> = (0..count).map(point).collect();
        faithful_hull(&points, &mut random);
        faithful_hull(&scattered(&points, &mut random, 500.0), &mut random);
    }

    #[test]
    fn nearly_flat_and_needle_thin_clouds_are_wrapped(seed: u64, thinness in -5..-1i32, is_needle: bool) {
        let mut random = Random::new(seed);
        let thickness = 10f64.powi(thinness);
        let squash = DVec3::new(1.0, thickness, if is_needle { thickness } else { 1.0 });
        let points: Vec<DVec3> = (0..100).map(|_| random.vector(1.0).as_dvec3() * squash).collect();
        faithful_hull(&scattered(&points, &mut random, 0.0), &mut random);
    }

    #[test]
    fn a_rounded_box_has_six_faces(seed: u64, segments in 1..8u32, is_far: bool) {
        let mut random = Random::new(seed);
        let size = random.vector(3.0).abs().as_dvec3() + 0.1;
        let points = TestMesh::cube(segments).map(|point| point * size).positions;
        let hull = faithful_hull(&scattered(&points, &mut random, if is_far { 300.0 } else { 1.0 }), &mut random);
        prop_assert_eq!((hull.vertices().len(), hull.face_count()), (8, 6));
    }

    #[test]
    fn a_rounded_prism_has_whole_caps(seed: u64, sides in 3..=64usize) {
        let mut random = Random::new(seed);
        let hull = faithful_hull(&scattered(&TestMesh::cylinder(sides as u32).positions, &mut random, 2.0), &mut random);
        prop_assert_eq!((hull.vertices().len(), hull.face_count()), (2 * sides, sides + 2));
    }

    #[test]
    fn a_flat_cloud_is_refused(seed: u64, dimensions in 0..3usize) {
        let mut random = Random::new(seed);
        let kept = [DVec3::ZERO, DVec3::X, DVec3::new(1.0, 0.0, 1.0)][dimensions];
        let points: Vec<DVec3> = (0..30).map(|_| random.vector(1.0).as_dvec3() * kept).collect();
        prop_assert_eq!(Hull::new(&scattered(&points, &mut random, 10.0)).err(), Some(ShapeError::Flat));
    }
}

#[test]
fn a_prism_with_as_many_corners_as_the_budget_keeps_them_all() {
    let (mut random, prism) = (Random::new(1), TestMesh::cylinder(64));
    for _ in 0..30 {
        assert_eq!(faithful_hull(&scattered(&prism.positions, &mut random, 2.0), &mut random).face_count(), 66);
    }
}

#[test]
fn a_dense_ball_is_simplified_to_the_vertex_budget() {
    let hull = Hull::new(&TestMesh::sphere(100).positions).unwrap();
    assert_well_formed(&hull);
    assert_eq!(hull.vertices().len(), MAX_HULL_VERTICES);
    assert!(hull.inner_radius > 0.95, "{}", hull.inner_radius);
}

#[test]
fn a_box_weighs_what_the_formula_says() {
    let (size, offset) = (DVec3::new(1.0, 2.0, 4.0), DVec3::new(100.0, -7.0, 3.0));
    let weighed = Hull::new(&TestMesh::cube(2).map(|point| point * size + offset).positions).unwrap().unit_mass;
    assert!((weighed.mass - 8.0).abs() < 1e-12 && weighed.center.abs_diff_eq(offset, 1e-12));
    assert!(weighed.inertia.abs_diff_eq(MassProperties::cuboid(0.5 * size, 1.0).inertia, 1e-12));
}

#[test]
fn the_support_face_meets_the_vertex_even_if_another_is_better_aligned() {
    let hull = Hull::new(&TestMesh::cube(1).positions).unwrap();
    let face = hull.support_face(Vec3A::new(1.0, 0.2, 0.1), Vec3A::new(-0.5, 0.5, 0.5));
    assert_eq!(hull.face_normal(face), Vec3A::Y);
}

#[test]
fn missing_and_broken_points_are_refused() {
    assert_eq!(Hull::new(&[]).err(), Some(ShapeError::Empty));
    for broken in [DVec3::NAN, DVec3::INFINITY, DVec3::splat(1e30)] {
        assert_eq!(Hull::new(&[DVec3::X, DVec3::Y, DVec3::Z, broken]).err(), Some(ShapeError::NonFinite));
    }
}
