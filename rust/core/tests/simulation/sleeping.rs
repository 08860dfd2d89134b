use clatter_core::math::{DVec3, Pose, Vec3A};
use clatter_core::world::{BodyId, BodyProperties, BodyType, Settings, Velocity};

use crate::assert_near;
use crate::rig::*;

fn stack(rig: &mut Rig, x: f32) -> [BodyId; 3] {
    [0.5, 1.5, 2.5].map(|y| rig.add(dynamic(cube(1.0), v(x, y, 0.0))))
}

#[test]
fn a_still_body_sleeps_after_half_a_second() {
    let mut rig = Rig::weightless();
    let body = rig.add(dynamic(ball(1.0), Vec3A::ZERO));
    rig.run(29);
    assert!(rig.is_awake(body));
    rig.run(1);
    assert!(!rig.is_awake(body));
}

#[test]
fn a_stack_sleeps_and_wakes_as_one_and_apart_from_the_next() {
    let mut rig = Rig::on(floor());
    let (near, far) = (stack(&mut rig, 0.0), stack(&mut rig, 3.0));
    for _ in 0..60 {
        rig.run(1);
        assert!(near.iter().all(|&body| rig.is_awake(body) == rig.is_awake(near[0])));
    }
    assert!(rig.is_all_asleep());
    rig.wake(near[2]);
    assert!(near.iter().all(|&body| rig.is_awake(body)));
    assert!(far.iter().all(|&body| !rig.is_awake(body)));
    assert_near!(rig.most(60, |rig| rig.linear(near[2]).length()), 0.0, 0.005);
}

#[test]
fn an_island_sleeps_once_its_restless_body_has_left() {
    let mut rig = Rig::on(floor());
    let bodies = stack(&mut rig, 0.0);
    let restless = rig.add(dynamic(cube(0.5), v(0.0, 3.25, 0.0)).sleepless());
    rig.run(120);
    assert!(rig.is_awake(bodies[0]));
    rig.set_velocity(restless, Velocity { linear: v(5.0, 3.0, 0.0), ..Velocity::ZERO });
    rig.run(45);
    assert!(bodies.iter().all(|&body| !rig.is_awake(body)));
}

#[test]
fn a_sleeper_falls_when_its_support_goes_in_any_way() {
    let removals: [fn(&mut Rig, BodyId, BodyId); 5] = [
        |rig, shelf, _| rig.remove_body(shelf),
        |rig, shelf, _| rig.set_pose(shelf, Pose { position: DVec3::X * 50.0, ..Pose::IDENTITY }, true),
        |rig, shelf, body| rig.set_collisions_between(shelf, body, false),
        |rig, shelf, _| rig.set_body_properties(shelf, BodyProperties { enabled: false, ..BodyProperties::default() }),
        |rig, shelf, _| rig.set_body_properties(shelf, BodyProperties::default()),
    ];
    for (index, remove) in removals.into_iter().enumerate() {
        for starts_asleep in [false, true] {
            let mut rig = Rig::new();
            let shelf = rig.add(fixed(cuboid(4.0, 1.0, 4.0), v(0.0, -0.5, 0.0)));
            let body = rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)));
            if starts_asleep {
                rig.sleep(body);
            }
            rig.run(if starts_asleep { 0 } else { 60 });
            assert!(rig.is_all_asleep());
            remove(&mut rig, shelf, body);
            rig.run(30);
            assert!(rig.position(body).y < -0.5, "removal {index}, starting asleep: {starts_asleep}");
        }
    }
}

#[test]
fn a_stack_that_starts_asleep_stays_so_until_an_impact() {
    let mut rig = Rig::on(floor());
    let bodies = stack(&mut rig, 0.0);
    bodies.into_iter().for_each(|body| rig.sleep(body));
    rig.add(dynamic(ball(0.2), v(-3.0, 3.5, 0.0)).moving(v(6.0, 0.0, 0.0)));
    rig.run(15);
    assert_eq!(rig.position(bodies[2]), v(0.0, 2.5, 0.0));
    rig.run(15);
    assert!(bodies.iter().all(|&body| rig.is_awake(body)));
}

#[test]
fn a_lift_keeps_its_load_awake_only_while_it_moves() {
    let mut rig = Rig::new();
    let lift = rig.add(kinematic(cuboid(4.0, 1.0, 4.0), v(0.0, -0.5, 0.0)));
    let body = rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)));
    rig.run(60);
    assert!(rig.is_all_asleep());
    rig.set_velocity(lift, Velocity { linear: v(0.0, -0.01, 0.0), ..Velocity::ZERO });
    rig.run(600);
    assert_near!(rig.position(body).y, 0.4, 0.001);
    rig.set_velocity(lift, Velocity::ZERO);
    rig.run(40);
    assert!(rig.is_all_asleep());
}

#[test]
fn changing_gravity_wakes_everything() {
    let mut rig = Rig::on(floor());
    let bodies = stack(&mut rig, 0.0);
    rig.run(60);
    let settings = Settings { gravity: v(0.0, G, 0.0), ..rig.settings() };
    rig.set_settings(settings);
    rig.run(60);
    assert!(rig.position(bodies[0]).y > 5.0);
}

#[test]
fn a_stack_survives_its_bodies_changing_type() {
    let mut rig = Rig::on(floor());
    let bodies = stack(&mut rig, 0.0);
    for round in 0..27 {
        for (place, body) in [1, 3, 9].into_iter().zip(bodies) {
            let body_type = [BodyType::Dynamic, BodyType::Static, BodyType::Kinematic][round / place % 3];
            rig.set_velocity(body, Velocity::ZERO);
            rig.set_body_properties(body, BodyProperties { body_type, ..BodyProperties::default() });
        }
        rig.run(20);
        assert_near!(rig.position(bodies[2]).distance(v(0.0, 2.5, 0.0)), 0.0, 0.01, "in round {round}");
    }
}
