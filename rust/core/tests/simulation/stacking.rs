use std::f32::consts::FRAC_PI_2;

use clatter_core::math::{Quat, Vec3A};
use clatter_core::shape::Shape;

use crate::assert_near;
use crate::rig::*;

#[test]
fn every_shape_comes_to_rest_on_every_floor() {
    for (name, ground) in every_floor() {
        for shape in every_convex(0.6) {
            let mut rig = Rig::on(ground.clone());
            let thrown =
                dynamic(shape.clone(), v(0.1, 2.0, 0.2)).turned(Quat::from_rotation_x(0.4)).spinning(v(1.0, 2.0, 3.0));
            let body = rig.add(thrown.material(|material| material.rolling_resistance = 0.05));
            rig.run(600);
            assert!(rig.is_all_asleep(), "{shape:?} on {name}: {:?}", rig.velocity(body));
            assert_near!(
                shape.bounds(rig.pose(body).relative_to(Default::default())).min.y,
                0.0,
                0.002,
                "{shape:?} on {name}"
            );
        }
    }
}

#[test]
fn a_pyramid_stands_and_sleeps() {
    let mut rig = Rig::on(floor());
    let places =
        (0..20).flat_map(|row| (0..20 - row).map(move |n| v(n as f32 + 0.5 * row as f32, row as f32 + 0.5, 0.0)));
    let cubes: Vec<_> = places.map(|place| (rig.add(dynamic(cube(1.0), place)), place)).collect();
    rig.run(180);
    assert!(rig.is_all_asleep());
    for (body, place) in cubes {
        assert_near!(rig.position(body).distance(place), 0.0, 0.05);
    }
}

#[test]
fn a_column_stays_upright_while_awake() {
    let mut rig = Rig::on(floor());
    let place = |n: u32| v((n % 2) as f32 * 0.01, n as f32 + 0.5, 0.0);
    let top = (0..10).map(|n| rig.add(dynamic(cube(1.0), place(n)).sleepless())).last().unwrap();
    assert_near!(rig.most(1200, |rig| rig.position(top).distance(place(9))), 0.0, 0.05);
}

#[test]
fn barrels_stack_on_their_caps() {
    for (name, ground) in every_floor() {
        let mut rig = Rig::on(ground);
        let place = |n: u32| v((n % 2) as f32 * 0.01, 0.45 + 0.9 * n as f32, 0.0);
        let top = (0..5).map(|n| rig.add(dynamic(cylinder(0.3, 0.9), place(n)))).last().unwrap();
        rig.run(300);
        assert!(rig.is_all_asleep(), "on {name}");
        assert_near!(rig.position(top).distance(place(4)), 0.0, 0.01, "on {name}");
    }
}

#[test]
fn logs_lie_still_on_one_another() {
    for log in [capsule(0.2, 2.0), cylinder(0.2, 2.0)] {
        let mut rig = Rig::on(floor());
        let along_z = Quat::from_rotation_x(FRAC_PI_2);
        for x in [-0.21, 0.21] {
            rig.add(fixed(log.clone(), v(x, 0.2, 0.0)).turned(along_z));
        }
        let top = rig.add(dynamic(log, v(0.0, 0.6, 0.3)).turned(along_z));
        rig.run(120);
        assert!(rig.is_all_asleep());
        assert_near!(rig.position(top).distance(v(0.0, 0.2 + (0.16f32 - 0.0441).sqrt(), 0.3)), 0.0, 0.002);
    }
}

#[test]
fn a_mixed_heap_settles_in_a_bowl_of_triangles() {
    let bowl = |x: f32, z: f32| 0.15 * (x * x + z * z) + 0.1 * (2.0 * x).sin();
    for ground in [grid(40, 0.5, bowl), terrain(40, 0.5, bowl)] {
        let mut rig = Rig::on(fixed(ground, Vec3A::ZERO));
        let shapes = every_convex(0.6);
        let place = |n: usize| v((n % 4) as f32 - 1.5, 2.0 + (n / 16) as f32, (n / 4 % 4) as f32 - 1.5);
        let part = |n: usize| dynamic(shapes[n % 6].clone(), place(n)).turned(Quat::from_rotation_z(n as f32));
        let bodies: Vec<_> =
            (0..96).map(|n| rig.add(part(n).material(|material| material.rolling_resistance = 0.02))).collect();
        let sunk = rig.most(900, |rig| {
            let depth = |&body| bowl(rig.position(body).x, rig.position(body).z) - rig.position(body).y;
            bodies.iter().map(depth).fold(f32::MIN, f32::max)
        });
        assert!(sunk < -0.1, "a centre came within {sunk} m of the ground");
        assert!(rig.is_all_asleep());
    }
}

#[test]
fn a_raft_carries_more_crates_than_there_are_colours() {
    let mut rig = Rig::on(fixed(Shape::Plane, Vec3A::ZERO));
    rig.add(dynamic(cuboid(12.0, 0.5, 12.0), v(0.0, 0.25, 0.0)));
    let place = |n: u32| v((n % 10) as f32 - 4.5, 0.75, (n / 10) as f32 - 4.5);
    let crates: Vec<_> = (0..100).map(|n| rig.add(dynamic(cube(0.5), place(n)))).collect();
    rig.run(120);
    assert!(rig.is_all_asleep());
    for (n, body) in (0..).zip(crates) {
        assert_near!(rig.position(body).distance(place(n)), 0.0, 0.003);
    }
}

#[test]
fn bodies_made_inside_each_other_come_apart_gently() {
    for shape in every_convex(1.0) {
        let mut rig = Rig::weightless();
        let [a, b] = [0.0, 0.05].map(|x| rig.add(dynamic(shape.clone(), v(x, 0.0, 0.0))));
        assert_near!(rig.most(120, |rig| rig.linear(a).length()), 0.0, 0.5, "{shape:?}");
        assert!(rig.position(a).distance(rig.position(b)) > 1.9 * shape.inner_radius(), "{shape:?}");
    }
}
