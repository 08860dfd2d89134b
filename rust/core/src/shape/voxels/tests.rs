use std::f64::consts::PI;

use super::*;
use crate::shape::fixtures::TestMesh;

fn cells(surface: &TestMesh, cell_size: f64) -> Result<Vec<DVec3>, ShapeError> {
    voxelize(&surface.positions, &surface.indices, cell_size)
}

#[test]
fn a_unit_cube_has_a_thousand_cells_however_it_was_exported() {
    let cube = TestMesh::cube(1).map(|point| point + 3.3);
    let expected = cells(&cube, 0.1).unwrap();
    assert_eq!(expected.len(), 1000);
    assert!(expected[0].abs_diff_eq(DVec3::splat(2.85), 1e-6));
    let mut mixed = cube.clone();
    mixed.indices.swap(0, 1);
    let (lidless, inside_out) = (cube.clone().without_last(2), cube.clone().flipped());
    for variant in [lidless, mixed, cube.join(inside_out.clone()), inside_out] {
        assert_eq!(cells(&variant, 0.1).unwrap(), expected);
    }
}

#[test]
fn lines_through_vertices_and_edges_count_once() {
    assert_eq!(cells(&TestMesh::cube(8), 0.25).unwrap().len(), 64);
}

#[test]
fn a_hull_with_no_deck_fills() {
    let bowl = TestMesh::lathe(64, 16, |v| ((0.5 * PI * v).sin(), -(0.5 * PI * v).cos()));
    let volume = cells(&bowl, 0.05).unwrap().len() as f64 * 0.05_f64.powi(3);
    assert!((volume / (2.0 / 3.0 * PI) - 1.0).abs() < 0.01);
}

#[test]
fn a_torus_keeps_its_hole() {
    let cells = cells(&TestMesh::torus(48), 0.05).unwrap();
    assert!(cells.iter().all(|cell| (cell.x.hypot(cell.z) - 1.0).hypot(cell.y) <= 0.4));
    assert!((cells.len() as f64 * 0.05_f64.powi(3) / (2.0 * PI * PI * 0.16) - 1.0).abs() < 0.02);
}

#[test]
fn overlapping_and_touching_parts_make_one_solid() {
    let pair = |offset: DVec3| TestMesh::cube(1).join(TestMesh::cube(1).map(|point| point + offset));
    assert_eq!(cells(&pair(DVec3::splat(0.5)), 0.1).unwrap().len(), 1875);
    assert_eq!(cells(&pair(DVec3::X), 0.1).unwrap().len(), 2000);
}

#[test]
fn a_sheet_and_a_bad_cell_size_are_refused() {
    assert_eq!(cells(&TestMesh::grid(2, 2, |u, v| DVec3::new(u, u + v, v)), 0.1), Err(ShapeError::Flat));
    assert_eq!(cells(&TestMesh::cube(1), 0.0), Err(ShapeError::InvalidGrid));
    assert_eq!(cells(&TestMesh::cube(1), 1e-3), Err(ShapeError::TooLarge { count: 1_000_000_000, limit: 1 << 24 }));
}
