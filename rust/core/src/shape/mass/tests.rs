use proptest::prelude::*;

use super::*;
use crate::shape::ShapeError;
use crate::shape::fixtures::TestMesh;
use crate::testing::{Random, seeded};

fn weigh(surface: &TestMesh) -> Result<MassProperties, ShapeError> {
    MassProperties::from_mesh(&surface.positions, &surface.indices, 2.0, 1e-5, false)
}

#[track_caller]
fn assert_alike(actual: MassProperties, expected: MassProperties, share: f64) {
    let is_alike = (actual.mass / expected.mass - 1.0).abs() < share
        && actual.center.abs_diff_eq(expected.center, share)
        && actual.inertia.abs_diff_eq(expected.inertia, share * expected.inertia.diagonal().max_element());
    assert!(is_alike, "{actual:?} is not {expected:?}");
}

#[test]
fn a_box_has_the_textbook_inertia() {
    let inertia = DMat3::from_diagonal(DVec3::new(13.0, 10.0, 5.0));
    let expected = MassProperties { mass: 12.0, center: DVec3::ZERO, inertia };
    assert_alike(MassProperties::cuboid(DVec3::new(0.5, 1.0, 1.5), 2.0), expected, 1e-14);
    assert_alike(weigh(&TestMesh::cube(3).map(|point| point * DVec3::new(1.0, 2.0, 3.0))).unwrap(), expected, 1e-7);
}

#[test]
fn round_meshes_with_seams_and_poles_weigh_what_the_formulas_say() {
    let cone = TestMesh::lathe(256, 2, |v| (f64::from(v == 0.5), if v == 1.0 { 1.5 } else { -1.5 }));
    let capsule = TestMesh::lathe(256, 129, |v| {
        let step = (v * 129.0).round();
        let (angle, end) = if step <= 64.0 { (step, -0.7) } else { (step - 1.0, 0.7) };
        ((PI * angle / 128.0).sin(), end - (PI * angle / 128.0).cos())
    });
    assert_alike(weigh(&TestMesh::sphere(128)).unwrap(), MassProperties::sphere(1.0, 2.0), 1e-3);
    assert_alike(weigh(&TestMesh::cylinder(256)).unwrap(), MassProperties::cylinder(1.0, 1.0, 2.0), 1e-3);
    assert_alike(weigh(&cone).unwrap(), MassProperties::cone(1.0, 1.5, 2.0), 1e-3);
    assert_alike(weigh(&capsule).unwrap(), MassProperties::capsule(1.0, 0.7, 2.0), 1e-3);
    assert!((weigh(&TestMesh::torus(128)).unwrap().mass / (4.0 * PI * PI * 0.16) - 1.0).abs() < 1e-3);
}

#[test]
fn welding_does_not_change_what_a_tiny_model_weighs() {
    let tiny = weigh(&TestMesh::sphere(64).map(|point| point * 5e-4)).unwrap();
    assert!((tiny.mass / weigh(&TestMesh::sphere(64)).unwrap().mass / 1.25e-10 - 1.0).abs() < 1e-6);
}

#[test]
fn a_faulty_surface_is_refused_with_its_fault() {
    let mut mixed = TestMesh::cube(1);
    mixed.indices.swap(0, 1);
    let sheet = TestMesh::grid(1, 1, |u, v| DVec3::new(u, v, 0.0));
    let stray = TestMesh { indices: vec![0, 1, 4], ..sheet.clone() };
    assert_eq!(weigh(&TestMesh::cube(1).without_last(2)), Err(ShapeError::Open { boundary_edges: 4 }));
    assert_eq!(weigh(&mixed), Err(ShapeError::MixedWinding { edges: 3 }));
    assert_eq!(weigh(&TestMesh::cube(1).flipped()), Err(ShapeError::InsideOut));
    assert_eq!(weigh(&sheet.clone().join(sheet.flipped())), Err(ShapeError::Flat));
    assert_eq!(weigh(&stray), Err(ShapeError::IndexOutOfRange { index: 4, vertex_count: 4 }));
    assert_eq!(weigh(&TestMesh::cube(1).map(|point| point / 0.0)), Err(ShapeError::NonFinite));
    assert_eq!(weigh(&TestMesh::default()), Err(ShapeError::Empty));
}

#[test]
fn a_pinhole_can_be_allowed() {
    let TestMesh { positions, indices } = TestMesh::cube(32).without_last(1);
    let weighed = MassProperties::from_mesh(&positions, &indices, 1.0, 1e-5, true).unwrap();
    assert_alike(weighed, MassProperties::cuboid(DVec3::splat(0.5), 1.0), 1e-3);
}

#[test]
fn cells_and_parts_add_up_to_the_whole() {
    let centers = [DVec3::ZERO, DVec3::X, DVec3::X * 2.0];
    let whole = MassProperties::cuboid(DVec3::new(1.5, 0.5, 0.5), 2.0).placed(DVec3::X, DQuat::IDENTITY);
    let parts = centers.map(|center| MassProperties::cuboid(DVec3::splat(0.5), 2.0).placed(center, DQuat::IDENTITY));
    assert_alike(MassProperties::from_cells(&centers, 1.0, 2.0), whole, 1e-14);
    assert_alike(MassProperties::from_cells(&centers, 1.0, 7.0).with_mass(6.0), whole, 1e-14);
    assert_alike(parts.into_iter().fold(MassProperties::ZERO, MassProperties::combine), whole, 1e-14);
}

#[test]
fn a_diagonal_tensor_keeps_its_axes() {
    let solid = MassProperties::cuboid(DVec3::new(1.0, 3.0, 2.0), 1.0);
    assert_eq!(solid.principal(), (solid.inertia.diagonal(), DQuat::IDENTITY));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn seams_that_gape_by_less_than_the_tolerance_are_closed(seed: u64) {
        let mut random = Random::new(seed);
        let offset = random.vector(1.0).as_dvec3();
        let mut surface = TestMesh::cube(7);
        surface.positions.iter_mut().for_each(|point| *point += offset + random.vector(4.9e-6).as_dvec3());
        prop_assert!(weigh(&surface).is_ok());
    }

    #[test]
    fn principal_axes_give_back_the_tensor(seed: u64) {
        let mut random = Random::new(seed);
        let (size, rotation) = (random.vector(3.0).abs().as_dvec3() + 0.01, random.rotation().as_dquat().normalize());
        let solid = MassProperties::cuboid(0.5 * size, 2.0).placed(size, rotation);
        assert_alike(weigh(&TestMesh::cube(1).map(|point| rotation * (point * size) + size)).unwrap(), solid, 1e-4);

        let (moments, axes) = solid.principal();
        let upright = MassProperties { inertia: DMat3::from_diagonal(moments), center: DVec3::ZERO, ..solid };
        assert_alike(upright.placed(size, axes), solid, 1e-10);

        let (DVec3 { x, y, z }, _) = MassProperties::cylinder(size.x, size.y, 1.0).placed(size, rotation).principal();
        prop_assert!(x == y || y == z || z == x);
    }
}
