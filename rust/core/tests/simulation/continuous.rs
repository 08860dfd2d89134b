use std::f32::consts::FRAC_PI_2;

use clatter_core::math::{Quat, Vec3A};
use clatter_core::shape::{Shape, TriangleMesh};

use crate::assert_near;
use crate::rig::*;

/// Thin walls through the origin that face along x.
fn walls() -> [(&'static str, Part); 4] {
    let upright = Quat::from_rotation_z(FRAC_PI_2);
    [
        ("a box", fixed(cuboid(0.02, 80.0, 80.0), Vec3A::ZERO)),
        ("a loose plate", dynamic(cuboid(0.02, 80.0, 80.0), Vec3A::ZERO)),
        ("a mesh", fixed(grid(80, 1.0, |_, _| 0.0), Vec3A::ZERO).turned(upright)),
        ("a heightfield", fixed(terrain(80, 1.0, |_, _| 0.0), Vec3A::ZERO).turned(upright)),
    ]
}

#[test]
fn no_shape_passes_through_a_thin_wall() {
    for (name, wall) in walls() {
        for (n, shape) in (0..36).zip(every_convex(0.1).into_iter().cycle()) {
            let mut rig = Rig::weightless();
            rig.add(wall.clone());
            let (speed, n) = ([30.0, 200.0, 900.0][n / 6 % 3], n as f32);
            let shot = dynamic(shape.clone(), v(-5.0 - 0.37 * n, 0.0, 0.0)).turned(Quat::from_rotation_y(n));
            let body = rig.add(shot.moving(v(speed, 0.02 * speed, 0.0)).spinning(v(n, 0.0, 2.0 * n)));
            let nearest =
                rig.most(
                    45,
                    |rig| if rig.position(body).abs().max_element() < 39.0 { rig.position(body).x } else { -9.0 },
                );
            assert!(nearest < 0.0, "{shape:?} at {speed} m/s reached {nearest} through {name}");
            assert!(rig.linear(body).x < 0.3 * speed, "{shape:?} at {speed} m/s missed {name}");
        }
    }
}

#[test]
fn a_fast_ball_bounces_as_its_restitution_says() {
    for (name, wall) in walls() {
        for start in [-10.0, -10.9, -11.7, -13.2] {
            let mut rig = Rig::weightless();
            rig.add(wall.clone().friction(0.0));
            let body = rig.add(dynamic(ball(0.05), v(start, 0.3, 0.1)).moving(v(200.0, 20.0, 0.0)).bouncy(0.5));
            rig.run(8);
            assert_near!(rig.linear(body).distance(v(-100.0, 20.0, 0.0)), 0.0, 0.5, "off {name}");
        }
    }
}

#[test]
fn a_narrow_miss_is_not_deflected() {
    let slab = grid(2, 0.5, |_, _| 0.0);
    let obstacles = [fixed(cube(1.0), Vec3A::ZERO), dynamic(ball(0.5), Vec3A::ZERO), fixed(slab, Vec3A::ZERO)];
    for obstacle in obstacles {
        for shape in [ball(0.1), cube(0.2), cylinder(0.1, 0.2)] {
            for n in 0..30 {
                let mut rig = Rig::weightless();
                rig.add(obstacle.clone());
                let velocity = v([8.0, 40.0, 200.0][n % 3], 0.0, 0.0);
                let body = rig.add(dynamic(shape.clone(), v(-3.0 - 0.11 * n as f32, 0.0, 0.603)).moving(velocity));
                rig.run(60);
                assert_eq!(rig.linear(body), velocity, "{shape:?} past {:?}", obstacle.shape);
            }
        }
    }
}

#[test]
fn two_bullets_meet_head_on() {
    let mut rig = Rig::weightless();
    let [left, right] = [-1.0, 1.0]
        .map(|side| rig.add(dynamic(ball(0.01), v(7.3 * side, 0.0, 0.0)).moving(v(-300.0 * side, 0.0, 0.0))));
    rig.run(10);
    assert_near!(rig.position(right).x - rig.position(left).x, 0.02, 0.001);
}

#[test]
fn a_spinning_blade_strikes_a_thin_post() {
    for spin in [20.0, 60.0, 150.0] {
        let mut rig = Rig::weightless();
        rig.add(fixed(capsule(0.01, 2.0), v(0.0, 0.0, -0.8)));
        let blade = rig.add(dynamic(cuboid(2.0, 0.05, 0.02), Vec3A::ZERO).spinning(v(0.0, spin, 0.0)).locked(0b111));
        let farthest = rig.most(30, |rig| -(rig.pose(blade).rotation * Vec3A::X).x);
        assert!(farthest < 0.0, "at {spin} rad/s the blade went {farthest} past");
        assert_near!(rig.velocity(blade).angular.y, 0.0, 0.05 * spin);
    }
}

#[test]
fn a_ball_that_is_hit_within_a_step_stays_on_its_side_of_a_wall() {
    for (name, wall) in walls() {
        let mut rig = Rig::weightless();
        let wall = rig.add(wall);
        let target = rig.add(dynamic(ball(0.05), v(-0.4, 0.0, 0.0)));
        rig.add(dynamic(ball(0.05), v(-1.0, 0.0, 0.0)).moving(v(200.0, 0.0, 0.0)));
        assert!(rig.most(10, |rig| rig.position(target).x - rig.position(wall).x) < 0.0, "through {name}");
    }
}

/// A closed room, 6 m across, of one kind of wall that faces along its own y.
fn room(wall: &Shape) -> Rig {
    let mut rig = Rig::new();
    for outward in Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        rig.add(fixed(wall.clone(), outward * 3.0).turned(Quat::from_rotation_arc(Vec3A::Y.into(), (-outward).into())));
    }
    rig
}

#[test]
fn whirling_thin_things_stay_in_a_thin_walled_room_and_gain_no_speed() {
    let shapes =
        [cuboid(1.0, 0.01, 0.5), cuboid(1.5, 0.02, 0.02), capsule(0.01, 1.0), cylinder(0.2, 0.005), cone(0.05, 0.8)];
    let scattered = |n: f32| v((12.9 * n).sin(), (78.2 * n).sin(), (37.7 * n).cos());
    for wall in [cuboid(6.1, 0.02, 6.1), grid(8, 0.76, |_, _| 0.0)] {
        for (index, shape) in shapes.iter().cycle().take(60).enumerate() {
            let (mut rig, speed, n) = (room(&wall), [15.0, 60.0, 200.0][index % 3], index as f32);
            let thrown = dynamic(shape.clone(), scattered(n)).turned(Quat::from_scaled_axis(scattered(n + 0.2).into()));
            let thrown = thrown.moving(scattered(n + 0.4).normalize() * speed).spinning(scattered(n + 0.6) * 50.0);
            let body = rig.add(thrown.bouncy([0.0, 0.7][index % 2]));
            for _ in 0..120 {
                rig.run(1);
                assert!(
                    rig.pose(body).transform_point(shape.center()).abs().max_element() < 3.0,
                    "throw {index} got out"
                );
                // Its spin is worth up to 20 m/s, and its fall a little more.
                assert!(rig.linear(body).length() < speed + 25.0, "throw {index} sped up");
            }
        }
    }
}

#[test]
fn nothing_is_crushed_through_the_walls_of_a_spinning_drum() {
    let corners: Vec<f32> =
        (0..8).flat_map(|n| [n & 1, n >> 1 & 1, n >> 2].map(|bit| bit as f32 * 4.0 - 2.0)).collect();
    let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let indices: Vec<u32> = quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
    let drum = Shape::Mesh(TriangleMesh::new(&corners, &indices).unwrap().into());
    let place = |n: usize| (v((n % 5) as f32, (n / 5 % 5) as f32, (n / 25) as f32) - 2.0) * 0.6;
    let shape = |n: usize| every_convex([0.1, 0.3, 0.5][n / 6 % 3])[n % 6].clone();
    // An escape takes a rare pinch in a corner, so there are many runs.
    for run in 0..12 {
        let mut rig = Rig::on(kinematic(drum.clone(), Vec3A::ZERO).spinning(v(1.5, 0.0, 5.0 + 0.01 * run as f32)));
        let bodies: Vec<_> = (0..120).map(|n| rig.add(dynamic(shape(n), place(n)))).collect();
        rig.run(300);
        assert_eq!(bodies.into_iter().filter(|&body| rig.position(body).length() > 3.5).count(), 0, "run {run}");
    }
}
