use proptest::prelude::*;

use super::*;
use crate::shape::TriangleMesh;
use crate::testing::{Random, seeded};

fn triangles_in(field: &Heightfield, bounds: Aabb) -> Vec<(u32, Triangle)> {
    let mut triangles = Vec::new();
    field.for_each_triangle(bounds, |triangle| triangles.push((triangle.index, triangle)));
    triangles
}

fn hills(random: &mut Random) -> Heightfield {
    let (rows, columns) = (2 + random.below(12) as usize, 2 + random.below(12) as usize);
    let heights: Vec<f32> = (0..rows * columns).map(|_| random.between(-0.3, 0.3)).collect();
    Heightfield::new(&heights, rows, columns, random.between(0.3, 1.0), 0.5).unwrap()
}

fn as_mesh(field: &Heightfield) -> TriangleMesh {
    let corners = triangles_in(field, field.bounds).into_iter().flat_map(|(_, triangle)| triangle.vertices);
    let positions: Vec<f32> = corners.flat_map(|corner| corner.to_array()).collect();
    TriangleMesh::new(&positions, &(0..positions.len() as u32 / 3).collect::<Vec<_>>()).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_aabb_finds_the_triangles_that_it_touches_or_is_just_under(seed: u64) {
        let mut random = Random::new(seed);
        let field = hills(&mut random);
        let (all, mesh) = (triangles_in(&field, field.bounds), as_mesh(&field));
        prop_assert_eq!(all.len(), 2 * (field.rows - 1) * (field.columns - 1));
        for (index, (_, triangle)) in (0..).zip(&all) {
            let twin = mesh.triangle(index);
            prop_assert!(triangle.vertices == twin.vertices && triangle.area_vector().y > 0.0);
            prop_assert!((0..3).all(|edge| field.wing(triangle, edge) == mesh.wing(&twin, edge)));
            let half_extents = random.vector(1.0).max(Vec3A::ZERO);
            let bounds = Aabb::around(triangle.vertices[1] + Vec3A::Y * random.between(-1.5, 1.0), half_extents);
            let touched = all.iter().filter(|(_, other)| other.bounds().swept(Vec3A::Y * -0.5).overlaps(bounds));
            prop_assert!(touched.eq(&triangles_in(&field, bounds)));
        }
    }

    #[test]
    fn rays_hit_the_fronts_of_the_same_triangles_as_in_a_mesh(seed: u64) {
        let mut random = Random::new(seed);
        let field = hills(&mut random);
        let mesh = as_mesh(&field);
        for _ in 0..200 {
            let (origin, direction) = (random.vector(6.0) * Vec3A::new(1.0, 0.2, 1.0), random.direction());
            let mut passed = 0.0;
            let expected = std::iter::from_fn(|| {
                let hit = mesh.cast_ray(origin + direction * passed, direction, 7.0 - passed)?;
                passed += hit.distance + 1e-4;
                Some((passed - 1e-4, hit.normal))
            })
            .find(|(_, normal)| normal.y > 0.0);
            let hit = field.cast_ray(origin, direction, 7.0);
            prop_assert_eq!(hit.is_some(), expected.is_some());
            if let Some((hit, (distance, normal))) = hit.zip(expected) {
                prop_assert!((hit.distance - distance).abs() < 1e-3 && hit.normal.abs_diff_eq(normal, 1e-4));
            }
        }
    }

    #[test]
    fn no_ray_leaks_through_a_sample_or_along_a_grid_line(seed: u64) {
        let mut random = Random::new(seed);
        let field = hills(&mut random);
        for sample in 0..field.heights.len() {
            let vertex = field.vertex(sample / field.columns, sample % field.columns);
            let is_inner = vertex.x.abs() < field.bounds.max.x && vertex.z.abs() < field.bounds.max.z;
            let lean = if is_inner { 0.2 * random.vector(1.4).round() } else { Vec3A::ZERO };
            let direction = lean.with_y(-1.0).normalize();
            let hit = field.cast_ray(vertex - direction * 50.0, direction, f32::INFINITY);
            prop_assert!((hit.unwrap().distance - 50.0).abs() < 1e-4);
            prop_assert!((field.surface_height(vertex.x, vertex.z).unwrap() - vertex.y).abs() < 1e-5);
        }
    }
}

#[test]
fn rows_run_along_z_and_the_grid_is_centred() {
    let heights: Vec<f32> = (0..15).map(|at| 0.1 * (at % 5 - 2) as f32 + 0.2 * (at / 5 - 1) as f32).collect();
    let field = Heightfield::new(&heights, 3, 5, 1.0, 1.0).unwrap();
    assert!((field.surface_height(1.7, -0.4).unwrap() - 0.09).abs() < 1e-6);
    assert_eq!(field.surface_height(0.0, 1.1), None);
    assert_eq!(field.bounds, Aabb { min: Vec3A::new(-2.0, -1.4, -1.0), max: Vec3A::new(2.0, 0.4, 1.0) });
}

#[test]
fn a_cell_is_split_from_its_first_sample_to_its_last() {
    let field = Heightfield::new(&[1.0, 0.0, 0.0, 1.0], 2, 2, 1.0, 1.0).unwrap();
    assert_eq!(field.surface_height(0.0, 0.0), Some(1.0));
}

#[test]
fn a_bad_grid_is_refused() {
    let refusal = |heights: &[f32], side, cell_size| Heightfield::new(heights, side, side, cell_size, 1.0).unwrap_err();
    assert_eq!(refusal(&[0.0], 1, 1.0), ShapeError::Empty);
    assert_eq!(refusal(&[0.0; 3], 2, 1.0), ShapeError::InvalidGrid);
    assert_eq!(refusal(&[0.0; 4], 2, f32::NAN), ShapeError::InvalidGrid);
    assert_eq!(refusal(&[f32::INFINITY; 4], 2, 1.0), ShapeError::NonFinite);
    assert_eq!(refusal(&[], 5001, 1.0), ShapeError::TooLarge { count: 25_000_000, limit: 1 << 24 });
}
