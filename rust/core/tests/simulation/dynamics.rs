use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use clatter_core::math::{Quat, Vec3A};

use crate::assert_near;
use crate::rig::*;

#[test]
fn damping_is_exponential() {
    let mut rig = Rig::weightless();
    let body =
        rig.add(dynamic(ball(0.5), Vec3A::ZERO).moving(v(4.0, 0.0, 0.0)).spinning(v(0.0, 3.0, 0.0)).with(|part| {
            (part.body.properties.linear_damping, part.body.properties.angular_damping) = (1.0, 2.0);
        }));
    rig.run(60);
    assert_near!(rig.linear(body).x, 4.0 * (-1.0f32).exp(), 1e-4);
    assert_near!(rig.velocity(body).angular.y, 3.0 * (-2.0f32).exp(), 1e-4);
}

#[test]
fn a_crate_on_a_slope_slides_or_holds_as_its_friction_says() {
    for friction in [0.3, 0.7] {
        let tilt = Quat::from_rotation_z(FRAC_PI_6);
        let mut rig =
            Rig::on(fixed(cuboid(100.0, 2.0, 10.0), tilt * v(0.0, -1.0, 0.0)).turned(tilt).friction(friction));
        let start = tilt * v(0.0, 0.5, 0.0);
        let body = rig.add(dynamic(cube(1.0), start).turned(tilt).friction(friction).sleepless());
        rig.run(120);
        let acceleration = (G * (FRAC_PI_6.sin() - friction * FRAC_PI_6.cos())).max(0.0);
        assert_near!(rig.linear(body).length(), 2.0 * acceleration, 0.004);
        assert_near!(rig.position(body).distance(start), 2.0 * acceleration, 0.02);
    }
}

#[test]
fn friction_opposes_the_slip_of_a_long_body() {
    let mut rig = Rig::on(floor());
    let body = rig.add(dynamic(cuboid(2.0, 0.4, 0.4), v(0.0, 0.2, 0.0)).moving(v(3.0, 0.0, 4.0)));
    rig.run(120);
    let expected = v(0.6, 0.0, 0.8) * (25.0 / G);
    assert_near!(rig.position(body).with_y(0.0).distance(expected), 0.0, 0.03);
}

#[test]
fn a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed() {
    for (name, ground) in every_floor() {
        let mut rig = Rig::on(ground);
        let body = rig.add(dynamic(ball(0.3), v(0.0, 0.3, 0.1)).moving(v(7.0, 0.0, 0.0)));
        rig.run(180);
        assert_near!(rig.linear(body).x, 5.0, 0.005, "on {name}");
    }
}

#[test]
fn a_barrel_rolls_without_loss_or_bumps() {
    for (name, ground) in every_floor() {
        let mut rig = Rig::on(ground);
        let barrel = dynamic(cylinder(0.5, 1.0), v(-20.0, 0.5, 0.0)).turned(Quat::from_rotation_x(FRAC_PI_2));
        let body = rig.add(barrel.moving(v(3.0, 0.0, 0.0)).spinning(v(0.0, 0.0, -6.0)));
        assert_near!(rig.most(600, |rig| (rig.position(body).y - 0.5).abs()), 0.0, 0.001, "on {name}");
        assert_near!(rig.position(body).x, 10.0, 0.05, "on {name}");
        assert_near!(rig.linear(body).x, 3.0, 0.01, "on {name}");
    }
}

#[test]
fn a_ball_rebounds_to_the_height_that_restitution_gives() {
    for drop in (0..10).map(|n| 2.0 + n as f32 * 0.137) {
        let mut rig = Rig::on(floor());
        let body = rig.add(dynamic(ball(0.25), v(0.0, drop + 0.25, 0.0)).bouncy(0.8));
        rig.run(50);
        assert_near!(rig.most(60, |rig| rig.position(body).y - 0.25) / drop, 0.64, 0.005);
    }
}

#[test]
fn a_crate_dropped_flat_bounces_flat() {
    let mut rig = Rig::on(floor());
    let body = rig.add(dynamic(cube(1.0), v(0.0, 2.5, 0.0)).bouncy(0.5));
    rig.run(45);
    assert_near!(rig.velocity(body).angular.length(), 0.0, 0.05);
    assert_near!(rig.most(30, |rig| rig.position(body).y), 1.0, 0.02);
}

#[test]
fn collisions_conserve_momentum_and_add_no_energy() {
    for (a, b) in every_convex(1.0).into_iter().flat_map(|a| every_convex(0.8).map(|b| (a.clone(), b))) {
        let masses = [&a, &b].map(|shape| shape.mass_properties(1000.0).unwrap().mass as f32);
        let mut rig = Rig::weightless();
        let first = rig.add(dynamic(a, v(-2.0, 0.1, 0.0)).moving(v(5.0, 0.0, 0.0)).bouncy(0.5));
        let second = rig.add(dynamic(b, Vec3A::ZERO).turned(Quat::from_rotation_y(0.4)));
        rig.run(60);
        let velocities = [rig.linear(first), rig.linear(second)];
        let momentum = velocities[0] * masses[0] + velocities[1] * masses[1];
        assert_near!((momentum / masses[0]).distance(v(5.0, 0.0, 0.0)), 0.0, 1e-3);
        assert!(velocities[1].x > 0.5);
        assert!(velocities[0].length_squared() + velocities[1].length_squared() * masses[1] / masses[0] < 25.0);
    }
}

#[test]
fn a_tumbling_brick_flips_and_keeps_its_angular_momentum() {
    let moments = v(0.4, 1.04, 1.36);
    let mut rig = Rig::weightless();
    let body = rig.add(dynamic(cuboid(1.0, 0.6, 0.2), Vec3A::ZERO).spinning(v(0.1, 8.0, 0.1)));
    let momentum = |rig: &Rig| {
        let rotation = rig.pose(body).rotation;
        rotation * (moments * (rotation.conjugate() * rig.velocity(body).angular))
    };
    let (first, mut has_flipped) = (momentum(&rig), false);
    let drift = rig.most(1200, |rig| {
        has_flipped |= (rig.pose(body).rotation * Vec3A::Y).y < 0.0;
        momentum(rig).distance(first) / first.length()
    });
    assert!(has_flipped);
    assert_near!(drift, 0.0, 0.01);
}

#[test]
fn a_body_locked_to_one_axis_turns_by_its_moment_about_that_axis() {
    let (shape, tilt) = (cuboid(2.0, 0.2, 0.2), Quat::from_rotation_z(0.7));
    let axis = (tilt.conjugate() * Vec3A::Y).as_dvec3();
    let moment = axis.dot(shape.mass_properties(1000.0).unwrap().inertia * axis) as f32;
    let mut rig = Rig::new();
    let body = rig.add(dynamic(shape, Vec3A::ZERO).turned(tilt).locked(0b101_111));
    rig.apply_force(body, v(50.0, 0.0, 0.0), v(100.0, 600.0, 100.0));
    rig.run(1);
    assert_near!(rig.velocity(body).angular.distance(v(0.0, 10.0 / moment, 0.0)), 0.0, 1e-4);
    assert_eq!(rig.position(body), Vec3A::ZERO);
}

#[test]
fn a_body_locked_to_a_plane_still_feels_friction() {
    let mut rig = Rig::on(floor());
    let body = rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)).moving(v(3.0, 0.0, 0.0)).locked(0b011_100));
    rig.run(90);
    assert_near!(rig.position(body).x, 9.0 / G, 0.02);
    assert!(rig.is_all_asleep());
}

#[test]
fn platforms_and_conveyors_carry_what_rests_on_them() {
    let slab = || cuboid(40.0, 1.0, 40.0);
    let platform = kinematic(slab(), v(0.0, -0.5, 0.0)).moving(v(1.5, 0.0, 0.0));
    let conveyor = fixed(slab(), v(0.0, -0.5, 0.0)).material(|material| material.surface_velocity = v(1.5, 0.0, 0.0));
    for carrier in [platform, conveyor] {
        let mut rig = Rig::on(carrier);
        let body = rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)));
        rig.run(120);
        assert_near!(rig.linear(body).distance(v(1.5, 0.0, 0.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_one_way_platform_lets_a_jump_through_and_catches_the_fall() {
    for shape in every_convex(0.5) {
        for speed in [6.5, 20.0] {
            let platform =
                fixed(cuboid(8.0, 0.2, 8.0), v(0.0, 1.0, 0.0)).material(|material| material.one_way = Vec3A::Y);
            let mut rig = Rig::on(platform);
            let body = rig.add(dynamic(shape.clone(), Vec3A::ZERO).moving(v(0.0, speed, 0.0)));
            assert_near!(rig.most(270, |rig| rig.position(body).y), speed * speed / (2.0 * G), 0.05);
            assert_near!(rig.position(body).y, 1.3, 0.15);
        }
    }
}

#[test]
fn a_flat_landing_without_restitution_stops_dead() {
    let shapes =
        [(cube(0.5), 0.25), (cuboid(2.0, 0.1, 0.5), 0.05), (cuboid(0.3, 2.0, 0.3), 1.0), (cylinder(0.3, 0.9), 0.45)];
    for (shape, rest) in shapes {
        for n in 0..12 {
            let mut rig = Rig::on(floor());
            let body =
                rig.add(dynamic(shape.clone(), v(0.0, rest + 0.3 + 0.013 * n as f32, 0.0)).moving(v(0.0, -10.0, 0.0)));
            rig.run(3);
            assert_near!(rig.linear(body).length(), 0.0, 0.05, "{shape:?}");
            assert_near!(rig.velocity(body).angular.length(), 0.0, 0.05, "{shape:?}");
        }
    }
}

/// A rigid block that rocks from edge to edge keeps `1 − 2 m a² / I` of its spin at each landing, where the edges are
/// `2a` apart and `I` is its moment about one (Housner, 1963). So a plank on a narrow ridge rightly rocks for long.
#[test]
fn a_rocking_plank_loses_a_little_more_than_its_landings_must() {
    let (length, thickness, half_width) = (2.0, 0.1, 0.15);
    let mut rig = Rig::on(fixed(cuboid(2.0 * half_width, 1.0, 2.0), v(0.0, -0.5, 0.0)).friction(2.0));
    let (tilt, pivot) = (Quat::from_rotation_z(-0.1), v(half_width, 0.0, 0.0));
    let plank = dynamic(cuboid(length, thickness, 0.5), pivot + tilt * (v(0.0, 0.5 * thickness, 0.0) - pivot));
    let body = rig.add(plank.turned(tilt).friction(2.0));
    let moment = (length * length + 4.0 * thickness * thickness) / 12.0 + half_width * half_width;
    let share = (1.0 - 2.0 * half_width * half_width / moment).powi(2);
    let lift = |rig: &Rig| rig.position(body).y - 0.5 * thickness;
    let start = lift(&rig);
    let rebound = rig.most(90, |rig| if rig.position(body).x < 0.0 { lift(rig) } else { 0.0 });
    // The contacts are slightly compliant, and dissipate some more energy.
    assert!((share - 0.15..=share).contains(&(rebound / start)), "it rose to {} of its height", rebound / start);
}

#[test]
fn a_rod_that_spins_as_it_lands_gains_no_energy() {
    let scattered = |n: f32| v((12.9 * n).sin(), (78.2 * n).sin(), (37.7 * n).cos());
    for (index, shape) in
        [capsule(0.3, 1.0), capsule(0.015, 1.3), cuboid(2.0, 0.04, 0.2)].iter().cycle().take(45).enumerate()
    {
        let (mut rig, n) = (Rig::on(floor()), index as f32);
        let thrown =
            dynamic(shape.clone(), v(0.0, 1.2, 0.0)).turned(Quat::from_scaled_axis((3.0 * scattered(n)).into()));
        let body = rig.add(thrown.moving(v(3.0, -4.0, 0.0)).spinning(scattered(n + 0.5).normalize() * 50.0));
        let mass = shape.mass_properties(1.0).unwrap();
        let energy = |rig: &Rig| {
            let spin = (rig.pose(body).rotation.conjugate() * rig.velocity(body).angular).as_dvec3();
            let turning = (spin.dot(mass.inertia * spin) / mass.mass) as f32;
            G * rig.position(body).y + 0.5 * (rig.linear(body).length_squared() + turning)
        };
        let mut least = energy(&rig);
        let gain = rig.most(150, |rig| {
            least = least.min(energy(rig));
            (energy(rig) - least) / (least + 5.0)
        });
        assert!(gain < 0.2, "throw {index} gained {gain} of its energy");
    }
}
