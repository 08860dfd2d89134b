use proptest::prelude::*;

use super::*;
use crate::shape::MAX_TRIANGLES;
use crate::shape::fixtures::TestMesh;
use crate::testing::{Random, seeded};

fn all_triangles(mesh: &TriangleMesh) -> impl Iterator<Item = (u32, Triangle)> {
    (0..mesh.triangles.len() as u32).map(|index| (index, mesh.triangle(index)))
}

/// Solves for the two weights and the distance at once, in 64 bits.
fn exact_distance(triangle: Triangle, origin: Vec3A, direction: Vec3A) -> Option<f64> {
    let [a, b, c] = triangle.vertices.map(Vec3A::as_dvec3);
    let solution = glam::DMat3::from_cols(b - a, c - a, -direction.as_dvec3()).inverse() * (origin.as_dvec3() - a);
    (solution.min_element() >= 0.0 && solution.x + solution.y <= 1.0).then_some(solution.z)
}

/// Whether the edge is convex from the front and from the back, where a level triangle, facing up, meets others with
/// these far corners.
fn crease_with(far_corners: &[DVec3], is_wound_alike: bool) -> (bool, bool) {
    let mut surface = TestMesh { positions: vec![DVec3::ZERO, DVec3::Z, DVec3::X], indices: vec![0, 1, 2] };
    for &corner in far_corners {
        let wing = TestMesh { positions: vec![DVec3::Z, DVec3::ZERO, corner], indices: vec![0, 1, 2] };
        surface = surface.join(if is_wound_alike { wing } else { wing.flipped() });
    }
    let mesh = surface.to_mesh().unwrap();
    let is_convex = |side: Vec3A| mesh.triangle(0).is_convex_at(0, mesh.wing(&mesh.triangle(0), 0), side, 1e-3);
    (is_convex(Vec3A::Y), is_convex(Vec3A::NEG_Y))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn queries_match_a_scan_of_every_triangle(seed: u64, count in 1..600u32) {
        let mut random = Random::new(seed);
        let corners = |_| {
            let center = random.vector(5.0);
            [(); 3].map(|()| (center + random.vector(1.5)).as_dvec3())
        };
        let soup = TestMesh { positions: (0..count).flat_map(corners).collect(), indices: (0..3 * count).collect() };
        let mesh = soup.to_mesh().unwrap();
        for _ in 0..40 {
            let (bounds, mut found) = (Aabb::around(random.vector(5.0), random.vector(2.0).abs()), Vec::new());
            mesh.for_each_triangle(bounds, &mut |&triangle| found.push((triangle.index, triangle)));
            found.sort_by_key(|&(index, _)| index);
            prop_assert!(all_triangles(&mesh).filter(|(_, triangle)| triangle.bounds().overlaps(bounds)).eq(found));

            let (origin, direction) = (random.vector(6.0), random.direction());
            let distances = all_triangles(&mesh).filter_map(|(_, triangle)| exact_distance(triangle, origin, direction));
            let hit = mesh.cast_ray(origin, direction, 8.0);
            prop_assert!((hit.map_or(8.0, |hit| hit.distance) - distances.fold(8.0, f64::min) as f32).abs() < 1e-4);
            prop_assert!(hit.is_none_or(|hit| hit.normal.dot(direction) < 0.0));
        }
    }

    #[test]
    fn no_ray_leaks_through_a_vertex_or_an_edge(seed: u64, is_box: bool) {
        let mut random = Random::new(seed);
        let mesh = if is_box { TestMesh::cube(5) } else { TestMesh::sphere(10) }.to_mesh().unwrap();
        for (_, Triangle { vertices: [a, b, _], .. }) in all_triangles(&mesh) {
            let origin = random.vector(0.3);
            for target in [a, a.midpoint(b)] {
                let direction = (target - origin).normalize();
                prop_assert!(mesh.cast_ray(origin, direction, 2.0).is_some());
                let from_afar = mesh.cast_ray(target + direction * 1000.0, -direction, f32::INFINITY);
                prop_assert!((from_afar.unwrap().distance - 1000.0).abs() < 1e-2);
            }
        }
    }
}

#[test]
fn only_ridges_and_unshared_edges_are_convex_however_neighbours_are_wound() {
    for is_wound_alike in [true, false] {
        let bent = |degrees: f64| DVec3::new(-degrees.to_radians().cos(), degrees.to_radians().sin(), 0.5);
        let crease = |degrees: f64| crease_with(&[bent(degrees)], is_wound_alike);
        assert_eq!([-0.05, 0.0, 0.05].map(crease), [(false, false); 3]);
        assert_eq!([-0.1, -90.0, -170.0].map(crease), [(true, false); 3]);
        assert_eq!([0.1, 90.0, 170.0].map(crease), [(false, true); 3]);
        assert_eq!(crease_with(&[], is_wound_alike), (true, true));
        assert_eq!(crease_with(&[bent(0.0), bent(90.0)], is_wound_alike), (true, true));
    }
}

#[test]
fn seams_are_welded_and_junk_is_dropped_at_any_scale() {
    for scale in [1e-4, 1.0, 1e3] {
        let line = TestMesh::grid(5, 1, |u, v| DVec3::new(0.1, 0.2, 0.3) * (u + 0.37 * v + 2.0));
        let junk = TestMesh::sphere(12).join(TestMesh::sphere(12).flipped()).join(line);
        let mesh = junk.map(|point| point * scale).to_mesh().unwrap();
        assert_eq!(mesh.triangles.len(), 2 * 24 * 11);
        for (_, triangle) in all_triangles(&mesh) {
            let inward = -triangle.area_vector().normalize();
            assert!((0..3).all(|edge| !triangle.is_convex_at(edge, mesh.wing(&triangle, edge), inward, 1e-3)));
        }
    }
}

#[test]
fn a_mesh_without_area_or_beyond_the_limit_is_refused() {
    assert_eq!(TestMesh::cube(1).map(|point| point * DVec3::X).to_mesh().err(), Some(ShapeError::Empty));
    assert_eq!(TestMesh::cube(1).map(|_| DVec3::ZERO).to_mesh().err(), Some(ShapeError::Empty));
    let refusal = TriangleMesh::new(&[0.0; 3], &vec![0; 3 * MAX_TRIANGLES + 3]).err();
    assert_eq!(refusal, Some(ShapeError::TooLarge { count: 10_000_001, limit: 10_000_000 }));
}
