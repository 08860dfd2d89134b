use std::sync::Arc;

use proptest::prelude::*;

use super::Obb;
use crate::math::{Aabb, Isometry, Vec3A};
use crate::shape::Shape;
use crate::testing::{Random, seeded};
use crate::world::{BodyDef, BodyId, ColliderProperties, World};

fn any_box(random: &mut Random) -> Obb {
    let frame = Isometry { rotation: random.rotation(), translation: random.vector(1.5) };
    Obb::new(frame, Aabb::around(Vec3A::ZERO, random.vector(0.8).abs()))
}

/// The widest gap along any of the fifteen axes, from the corners.
fn gap_by_corners(a: &Obb, b: &Obb) -> f32 {
    let edges = |obb: &Obb| [0, 1, 2].map(|axis| obb.axes.col(axis));
    let crossed = edges(a).into_iter().flat_map(|own| edges(b).map(|other| own.cross(other).normalize()));
    let lowest = |obb: &Obb, axis: Vec3A| {
        let sign = |bits: u32| Vec3A::from_array([0, 1, 2].map(|bit| if bits >> bit & 1 == 0 { -1.0 } else { 1.0 }));
        (0..8)
            .map(|bits| axis.dot(obb.center + obb.axes * (sign(bits) * obb.half_extents)))
            .fold(f32::INFINITY, f32::min)
    };
    let axes = edges(a).into_iter().chain(edges(b)).chain(crossed).flat_map(|axis| [axis, -axis]);
    axes.map(|axis| lowest(a, -axis) + lowest(b, axis)).fold(f32::NEG_INFINITY, f32::max)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_gap_between_boxes_is_exact_at_rest_and_a_lower_bound_along_a_path(seed: u64) {
        let mut random = Random::new(seed);
        let (target, mover, path) = (any_box(&mut random), any_box(&mut random), random.vector(2.0));
        prop_assert!((target.gap_to(&mover, Vec3A::ZERO, f32::INFINITY) - gap_by_corners(&target, &mover)).abs() < 0.03);
        let bound = target.gap_to(&mover, path, f32::INFINITY);
        for share in (0..=20).map(|step| step as f32 / 20.0) {
            let moved = Obb { center: mover.center + path * share, ..mover };
            prop_assert!(bound <= gap_by_corners(&target, &moved) + 1e-4);
        }
    }
}

#[test]
fn equal_compounds_share_a_tree_until_one_is_edited() {
    let mut world = World::default();
    let add_part = |world: &mut World, body: BodyId, x: f32| {
        let local = Isometry { translation: Vec3A::X * x, ..Isometry::IDENTITY };
        world.add_collider(body, Shape::Sphere { radius: 0.5 }, ColliderProperties { local, ..Default::default() });
    };
    let bodies = [1.0, 1.0, 2.0].map(|pitch| {
        let body = world.add_body(BodyDef::default());
        (0..5).for_each(|index| add_part(&mut world, body, pitch * index as f32));
        body
    });
    let sharing = |world: &mut World| {
        world.sync_for_queries();
        let [first, second, third] = bodies.map(|body| &world.compounds.of(body).shared);
        [Arc::ptr_eq(first, second), Arc::ptr_eq(first, third)]
    };
    assert_eq!(sharing(&mut world), [true, false]);
    add_part(&mut world, bodies[1], 9.0);
    assert_eq!(sharing(&mut world), [false, false]);
    assert_eq!(bodies.map(|body| world.compounds.of(body).shared.boxes.len()), [5, 6, 5]);
}
