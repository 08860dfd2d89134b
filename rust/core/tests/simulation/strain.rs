use clatter_core::world::Method;

use crate::rig::*;
use crate::{METHOD, assert_near};

#[test]
fn a_light_cube_bears_a_heavy_one() {
    let heaviest = if METHOD == Method::SoftStep { 1000.0 } else { 100.0 };
    for (size, ratio) in [(0.02, 10.0), (0.2, 0.1 * heaviest), (0.3, heaviest), (1.0, heaviest), (5.0, heaviest)] {
        let mut rig = Rig::on(floor());
        rig.add(dynamic(cube(size), v(0.0, 0.5 * size, 0.0)).density(1000.0 / ratio));
        let start = v(0.03, 1.5, 0.0) * size;
        let heavy = rig.add(dynamic(cube(size), start));
        assert_near!(
            rig.most(300, |rig| rig.position(heavy).distance(start)) / size,
            0.0,
            0.04,
            "{size} m, {ratio} to 1"
        );
        assert!(rig.is_all_asleep(), "{size} m, {ratio} to 1");
    }
}

#[test]
fn stacks_stand_at_their_true_height_at_any_size() {
    let stacks = [(cube(0.005), 5), (cube(0.016), 5), (cylinder(0.02, 0.003), 10), (cube(0.1), 10), (cube(1.0), 10)];
    for (shape, count) in stacks {
        let (mut rig, height) = (Rig::on(floor()), 2.0 * shape.inner_radius());
        let place = |n: u32| v((n % 2) as f32 * 0.01, n as f32 + 0.5, 0.0) * height;
        let top = (0..count).map(|n| rig.add(dynamic(shape.clone(), place(n)))).last().unwrap();
        assert_near!(
            rig.most(300, |rig| rig.position(top).distance(place(count - 1))) / height,
            0.0,
            0.05,
            "{shape:?}"
        );
        assert!(rig.is_all_asleep(), "{shape:?}");
    }
}

#[test]
fn a_strained_stack_wakes_without_a_jolt() {
    let mut rig = Rig::on(floor());
    rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)).density(10.0));
    let heavy = rig.add(dynamic(cube(1.0), v(0.0, 1.5, 0.0)));
    rig.run(600);
    assert!(rig.is_all_asleep());
    rig.wake(heavy);
    assert_near!(rig.most(30, |rig| rig.linear(heavy).length()), 0.0, 0.02);
}

#[test]
fn a_strained_stack_rides_a_lift_and_reports_its_true_load() {
    let mut rig = Rig::new();
    let lift = rig.add(kinematic(cuboid(4.0, 1.0, 4.0), v(0.0, -0.5, 0.0)).moving(v(0.0, 0.1, 0.0)));
    rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)).density(10.0));
    let heavy = rig.add(dynamic(cube(1.0), v(0.0, 1.5, 0.0)));
    rig.run(300);
    assert_near!(rig.position(heavy).y, 2.0, 0.01);
    let mut load = 0.0;
    rig.body_contact_points(lift, |point| load += 60.0 * point.normal_impulse);
    assert_near!(load, 1010.0 * G, 50.0);
}
