use proptest::prelude::*;

use super::*;
use crate::math::{Isometry, Pose, Quat};
use crate::shape::Shape;
use crate::testing::{Random, seeded};
use crate::world::{BodyDef, BodyProperties, BodyType, ColliderProperties, Filter, World};

const BALL: Shape = Shape::Sphere { radius: 0.5 };

fn add(world: &mut World, body_type: BodyType, pose: Pose, shape: Shape, properties: ColliderProperties) -> ColliderId {
    let definition =
        BodyDef { properties: BodyProperties { body_type, ..Default::default() }, pose, ..Default::default() };
    let body = world.add_body(definition);
    world.add_collider(body, shape, properties)
}

fn at(x: f64) -> Pose {
    Pose { position: DVec3::X * x, rotation: Quat::IDENTITY }
}

fn add_ball(world: &mut World, x: f64, filter: Filter) -> ColliderId {
    add(world, BodyType::Static, at(x), BALL, ColliderProperties { filter, ..Default::default() })
}

fn along_x(max_distance: f32) -> Ray {
    Ray { origin: DVec3::ZERO, direction: Vec3A::X, max_distance }
}

fn first_hit(world: &mut World, ray: Ray, filter: QueryFilter<'_>) -> Option<QueryHit> {
    let mut hits = Vec::new();
    world.cast_ray(ray, filter, Hits::nearest(&mut hits));
    hits.pop()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn rays_find_what_a_scan_of_every_collider_finds(seed: u64, is_far: bool) {
        let (mut random, mut world) = (Random::new(seed), World::default());
        let middle = DVec3::splat(if is_far { 1e6 } else { 0.0 });
        let mut place = |index: usize| {
            let shapes = [BALL, Shape::Box { half_extents: random.vector(1.0).abs() + 0.1 }];
            let pose = Pose { position: middle + random.vector(8.0).as_dvec3(), rotation: random.rotation() };
            let local = Isometry { rotation: random.rotation(), translation: random.vector(1.0) };
            let body_type = if index < 100 { BodyType::Static } else { BodyType::Kinematic };
            add(&mut world, body_type, pose, shapes[index % 2].clone(), ColliderProperties { local, ..Default::default() })
        };
        let ids: Vec<ColliderId> = (0..200).map(&mut place).collect();
        let mut hits = Vec::new();
        for _ in 0..100 {
            let ray = Ray { origin: middle + random.vector(8.0).as_dvec3(), direction: random.direction(), max_distance: 9.0 };
            let scan = |&id: &ColliderId| {
                let frame = world.collider_pose(id).relative_to(ray.origin).inverse();
                let hit = world.colliders[id].shape.cast_ray(frame.translation, frame.rotation * ray.direction, 9.0)?;
                Some((hit.distance, id, frame.rotation.conjugate() * hit.normal))
            };
            let mut expected: Vec<_> = ids.iter().filter_map(scan).collect();
            expected.sort_by(|a, b| a.0.total_cmp(&b.0));
            world.cast_ray(ray, QueryFilter::default(), Hits::all(&mut hits));
            prop_assert_eq!(hits.len(), expected.len());
            for (hit, (distance, id, normal)) in hits.iter().zip(expected) {
                prop_assert!(hit.collider == id && (hit.distance - distance).abs() < 1e-4);
                prop_assert!(hit.normal.abs_diff_eq(normal, 1e-3));
                prop_assert!(hit.point.abs_diff_eq(ray.origin + (ray.direction * distance).as_dvec3(), 1e-4));
            }
            prop_assert_eq!(first_hit(&mut world, ray, QueryFilter::default()), hits.first().copied());
        }
    }
}

#[test]
fn a_filter_passes_over_sensors_other_groups_and_excluded_bodies() {
    let mut world = World::default();
    let sensor = add_ball(&mut world, 2.0, Filter { sensor: true, ..Filter::default() });
    let near = add_ball(&mut world, 4.0, Filter::default());
    let far = add_ball(&mut world, 6.0, Filter { groups: 2, ..Filter::default() });
    let (solids, excluded) = (QueryFilter::default(), [world.collider_body(near)]);
    let mut found = |filter| first_hit(&mut world, along_x(f32::INFINITY), filter).map(|hit| hit.collider);
    assert_eq!(found(solids), Some(near));
    assert_eq!(found(QueryFilter { include_sensors: true, ..solids }), Some(sensor));
    assert_eq!(found(QueryFilter { collides_with: 2, ..solids }), Some(far));
    assert_eq!(found(QueryFilter { excluded: &excluded, ..solids }), Some(far));
    assert_eq!(found(QueryFilter { collides_with: 4, ..solids }), None);
}

#[test]
fn a_ray_sees_edits_at_once_and_reaches_exactly_its_length() {
    let mut world = World::default();
    let ball = add_ball(&mut world, 2.0, Filter::default());
    let body = world.collider_body(ball);
    let distance =
        |world: &mut World, reach| first_hit(world, along_x(reach), QueryFilter::default()).map(|hit| hit.distance);
    assert_eq!((distance(&mut world, 1.5), distance(&mut world, 1.499)), (Some(1.5), None));
    world.set_pose(body, at(-2.0), true);
    assert_eq!(distance(&mut world, 99.0), None);
    world.set_pose(body, at(0.2), true);
    assert_eq!(distance(&mut world, 99.0), Some(0.0));
    world.remove_body(body);
    assert_eq!(distance(&mut world, 99.0), None);
}

#[test]
fn equally_near_colliders_are_ordered_by_id() {
    let (mut world, mut hits) = (World::default(), Vec::new());
    let types = [BodyType::Kinematic, BodyType::Static].into_iter().cycle().take(20);
    let ids: Vec<_> = types.map(|body_type| add(&mut world, body_type, at(3.0), BALL, Default::default())).collect();
    world.cast_ray(along_x(9.0), QueryFilter::default(), Hits::all(&mut hits));
    assert!(hits.iter().map(|hit| hit.collider).eq(ids));
    assert_eq!(first_hit(&mut world, along_x(9.0), QueryFilter::default()), Some(hits[0]));
}

#[test]
fn a_ray_from_a_thousand_kilometres_lands_on_the_surface() {
    let mut world = World::default();
    add_ball(&mut world, 0.0, Filter::default());
    let direction = Vec3A::new(1.0, 2.0, 3.0).normalize();
    let ray = Ray { origin: DVec3::X * 0.3 - direction.as_dvec3() * 1e6, direction, max_distance: f32::INFINITY };
    let hit = first_hit(&mut world, ray, QueryFilter::default()).unwrap();
    assert!((hit.point.length() - 0.5).abs() < 1e-6 && hit.normal.abs_diff_eq(2.0 * hit.point.as_vec3a(), 1e-5));
}
