use std::f32::consts::{FRAC_PI_2, PI, TAU};

use clatter_core::math::{Pose, Quat, Vec2, Vec3A};
use clatter_core::world::{BodyId, Coordinates, Drive, Freedom, JointId, JointSettings, Method, Spring, TurnDrive};

use crate::assert_near;
use crate::rig::*;

const BALL: [bool; 6] = [true, true, true, false, false, false];
const HINGE: [bool; 6] = [true, true, true, false, true, true];
const SLIDER: [bool; 6] = [false, true, true, true, true, true];
const WELD: [bool; 6] = [true; 6];

/// A joint at a point of the world, with its x axis along the world's z.
fn joint(rig: &Rig, base: Option<BodyId>, moving: BodyId, anchor: Vec3A, locks: [bool; 6]) -> JointSettings {
    let frame = |body: Option<BodyId>| {
        let pose = body.map_or(Pose::IDENTITY, |body| rig.pose(body));
        let inverse = pose.rotation.conjugate();
        Pose {
            position: (inverse * (anchor - pose.position.as_vec3a())).as_dvec3(),
            rotation: inverse * Quat::from_rotation_y(-FRAC_PI_2),
        }
    };
    let mut settings = JointSettings {
        frames: [frame(base), frame(Some(moving))],
        collide_connected: false,
        ..JointSettings::default()
    };
    for (axis, is_locked) in settings.axes.iter_mut().zip(locks) {
        axis.freedom = if is_locked { Freedom::Locked(0.0) } else { Freedom::Free };
    }
    settings
}

/// Joins a body to the world's origin.
fn pin(rig: &mut Rig, body: BodyId, locks: [bool; 6], change: impl FnOnce(&mut JointSettings)) -> JointId {
    let mut settings = joint(rig, None, body, Vec3A::ZERO, locks);
    change(&mut settings);
    rig.add_joint(None, body, settings)
}

fn drive(spring: Spring, target_position: f32, target_velocity: f32, max_force: f32) -> Option<Drive> {
    Some(Drive { spring, target_position, target_velocity, min_force: -max_force, max_force })
}

fn motor() -> Spring {
    Spring { damping: f32::INFINITY, ..Spring::default() }
}

fn tuned(hertz: f32, ratio: f32) -> Spring {
    Spring {
        stiffness_per_mass: (TAU * hertz).powi(2),
        damping_per_mass: 2.0 * ratio * TAU * hertz,
        ..Spring::default()
    }
}

fn heading(rig: &Rig, body: BodyId) -> f32 {
    rig.position(body).y.atan2(rig.position(body).x)
}

#[test]
fn a_pendulum_keeps_its_energy_on_every_kind_of_joint() {
    for kind in 0..3 {
        let mut rig = Rig::new();
        let bob = rig.add(dynamic(ball(0.2), v(2.0, 0.0, 0.0)).sleepless());
        pin(&mut rig, bob, [BALL, HINGE, BALL][kind], |settings| {
            if kind == 2 {
                (settings.coordinates, settings.frames) = (Coordinates::Distance, [Pose::IDENTITY; 2]);
                settings.axes[0].freedom = Freedom::Locked(2.0);
            }
        });
        assert_near!(rig.most(1600, |rig| -rig.position(bob).y), 2.0, 0.002, "on kind {kind}");
        assert_near!(rig.most(200, |rig| rig.position(bob).y), 0.0, 0.01, "on kind {kind}");
    }
}

#[test]
fn a_weld_reports_the_load_on_a_cantilever() {
    let mut rig = Rig::new();
    let beam = rig.add(dynamic(cuboid(2.0, 0.1, 0.1), v(1.0, 0.0, 0.0)));
    let weld = pin(&mut rig, beam, WELD, |_| {});
    rig.run(60);
    assert!(rig.is_all_asleep());
    assert_near!(rig.joint_load(weld).force.distance(v(0.0, 20.0 * G, 0.0)), 0.0, 0.1);
    assert_near!(rig.joint_load(weld).torque.distance(v(0.0, 0.0, 20.0 * G)), 0.0, 0.1);
    assert_near!(rig.position(beam).y, 0.0, 0.001);
}

#[test]
fn a_motor_at_its_limit_accelerates_the_inertia_about_the_hinge() {
    let mut rig = Rig::weightless();
    let bob = rig.add(dynamic(cube(0.1), v(2.0, 0.0, 0.0)));
    pin(&mut rig, bob, HINGE, |settings| settings.axes[3].drives[0] = drive(motor(), 0.0, 3.0, 8.0));
    rig.run(60);
    assert_near!(rig.velocity(bob).angular.z, 8.0 / (4.0 + 0.01 / 6.0), 0.002);
    rig.run(60);
    assert_near!(rig.velocity(bob).angular.z, 3.0, 0.001);
}

#[test]
fn a_tuned_spring_rings_alike_for_any_mass() {
    for density in [1.0, 1e3, 1e6] {
        let mut rig = Rig::weightless();
        let body = rig.add(dynamic(cube(1.0), Vec3A::ZERO).density(density));
        pin(&mut rig, body, SLIDER, |settings| {
            settings.axes[0].drives[0] = drive(tuned(2.0, 0.1), 1.0, 0.0, f32::INFINITY)
        });
        let (decay, rate) = (0.2 * TAU, 2.0 * TAU * 0.99f32.sqrt());
        for time in (1..120).map(|step| step as f32 / 60.0) {
            rig.run(1);
            let expected = 1.0 - (-decay * time).exp() * ((rate * time).cos() + decay / rate * (rate * time).sin());
            assert_near!(rig.position(body).z, expected, 0.03, "after {time} s");
        }
    }
}

#[test]
fn a_servo_of_any_stiffness_settles() {
    for stiffness in [1e3, 1e6, 1e12, 1e30] {
        let mut rig = Rig::weightless();
        let bob = rig.add(dynamic(cube(0.2), v(1.0, 0.0, 0.0)));
        let spring = Spring { stiffness, damping: 150.0, ..Spring::default() };
        pin(&mut rig, bob, HINGE, |settings| settings.axes[3].drives[0] = drive(spring, 2.5, 0.0, f32::INFINITY));
        rig.run(120);
        assert_near!(heading(&rig, bob), 2.5, 0.002, "at {stiffness}");
        assert_near!(rig.position(bob).length(), 1.0, 0.001, "at {stiffness}");
    }
}

#[test]
fn limits_hold_across_the_half_turn() {
    for (speed, stop) in [(4.0, 4.0 - TAU), (-4.0, -0.5)] {
        let mut rig = Rig::weightless();
        let bob = rig.add(dynamic(cube(0.2), v(1.0, 0.0, 0.0)));
        pin(&mut rig, bob, HINGE, |settings| {
            settings.axes[3].freedom = Freedom::Limited { lower: -0.5, upper: 4.0 };
            settings.axes[3].drives[0] = drive(motor(), 0.0, speed, 100.0);
        });
        rig.run(180);
        assert_near!(heading(&rig, bob), stop, 0.001);
        assert!(rig.is_all_asleep());
    }
}

#[test]
fn an_oval_cone_holds_its_own_angle_each_way() {
    for (push, limit) in [(Vec3A::X, 0.4), (Vec3A::Y, 1.2)] {
        let mut rig = Rig::weightless();
        let bob = rig.add(dynamic(ball(0.2), v(0.0, 0.0, 1.0)));
        pin(&mut rig, bob, BALL, |settings| settings.cone = Some(Vec2::new(0.4, 1.2)));
        let widest = (0..120).fold(0.0f32, |widest, _| {
            rig.apply_force(bob, push * 500.0, Vec3A::ZERO);
            rig.run(1);
            widest.max(rig.position(bob).angle_between(Vec3A::Z))
        });
        assert_near!(widest, limit, 0.005);
    }
}

#[test]
fn a_turn_drive_reaches_any_orientation() {
    for angle in [0.5, 2.0, PI - 0.01] {
        for spring in [tuned(3.0, 1.0), Spring { stiffness: 3000.0, damping: 400.0, ..Spring::default() }] {
            let mut rig = Rig::weightless();
            let limb = rig.add(dynamic(cuboid(0.1, 0.8, 0.2), v(0.0, -0.4, 0.0)));
            let target = Quat::from_axis_angle(v(0.0, 0.6, 0.8).into(), angle);
            pin(&mut rig, limb, BALL, |settings| {
                settings.turn_drives[0] =
                    Some(TurnDrive { spring, target, target_velocity: Vec3A::ZERO, max_torque: 200.0 });
            });
            rig.run(180);
            let frame = Quat::from_rotation_y(-FRAC_PI_2);
            assert_near!((frame.conjugate() * rig.pose(limb).rotation * frame).angle_between(target), 0.0, 0.003);
        }
    }
}

#[test]
fn a_slow_motor_does_not_fall_asleep() {
    let mut rig = Rig::weightless();
    let hand = rig.add(dynamic(cube(0.1), v(1.0, 0.0, 0.0)));
    pin(&mut rig, hand, HINGE, |settings| settings.axes[3].drives[0] = drive(motor(), 0.0, 0.01, 10.0));
    rig.run(600);
    assert_near!(heading(&rig, hand), 0.1, 0.001);
}

#[test]
fn a_joint_made_far_from_satisfied_closes_without_a_launch() {
    for locks in [BALL, HINGE, WELD] {
        let mut rig = Rig::weightless();
        let [base, moving] = [-0.5, 0.5].map(|x| rig.add(dynamic(cuboid(0.8, 0.2, 0.3), v(x, 0.0, 0.0))));
        let settings = joint(&rig, Some(base), moving, Vec3A::ZERO, locks);
        rig.set_pose(
            moving,
            Pose { position: v(3.0, 4.0, -2.0).as_dvec3(), rotation: Quat::from_rotation_y(2.5) },
            true,
        );
        rig.add_joint(Some(base), moving, settings);
        rig.run(90);
        let anchor = |body, x| rig.pose(body).transform_point(v(x, 0.0, 0.0));
        assert_near!(anchor(base, 0.5).distance(anchor(moving, -0.5)), 0.0, 0.001);
        assert_near!(rig.linear(moving).length(), 0.0, 1.0);
    }
}

#[test]
fn a_chain_that_swings_a_heavy_ball_gains_no_energy() {
    let mut rig = Rig::new();
    let mass: f32 = 200.0;
    let (mut previous, mut links) = (None, Vec::new());
    for n in 0..=20 {
        let shape = if n < 20 {
            dynamic(cuboid(0.4, 0.05, 0.05), v(0.5 * n as f32 + 0.25, 0.0, 0.0))
        } else {
            dynamic(ball(0.5), v(10.55, 0.0, 0.0)).density(1.91 * f64::from(mass))
        };
        let body = rig.add(shape);
        links.push(body);
        let settings = joint(&rig, previous, body, v(0.5 * n as f32, 0.0, 0.0), BALL);
        rig.add_joint(previous.replace(body), body, settings);
    }
    let ball = previous.unwrap();
    assert_near!(rig.most(120, |rig| rig.position(ball).length()), 10.55, 0.3);
    let energy = |rig: &Rig, body| G * rig.position(body).y + 0.5 * rig.linear(body).length_squared();
    let total = |rig: &Rig| (mass - 1.0) * energy(rig, ball) + links.iter().map(|&link| energy(rig, link)).sum::<f32>();
    let gained = rig.most(1800, total);
    assert!(gained < 0.001 * mass * G * 10.55, "{gained} J");
    assert!(total(&rig) < 0.0);
}

#[test]
fn a_load_that_is_hung_on_a_light_chain_is_not_yanked() {
    let mut rig = Rig::new();
    let (mut previous, mut top) = (None, None);
    for n in 0..=10 {
        let density = if n < 10 { 1000.0 } else { 50_000.0 };
        let body =
            rig.add(dynamic(cuboid(0.05, 0.4, 0.05), v(0.0, -0.5 * n as f32 - 0.25, 0.0)).density(density).sleepless());
        let settings = joint(&rig, previous, body, v(0.0, -0.5 * n as f32, 0.0), BALL);
        top.get_or_insert(rig.add_joint(previous.replace(body), body, settings));
    }
    // Even a perfect spring carries twice a load that is let go on it. XPBD lets it fall farther first.
    let load = |rig: &Rig| rig.joint_load(top.unwrap()).force.y / (60.0 * G);
    let most = rig.most(120, load);
    assert!(most < if crate::METHOD == Method::SoftStep { 2.0 } else { 3.0 }, "{most} times its weight");
    let total: f32 = (0..120).map(|_| rig.most(1, load)).sum();
    assert_near!(total / 120.0, 1.0, 0.01);
}
