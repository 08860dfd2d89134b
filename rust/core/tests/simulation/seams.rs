use std::f32::consts::FRAC_PI_2;

use clatter_core::math::{Quat, Vec3A};

use crate::assert_near;
use crate::rig::*;

/// Level ground that is made of many pieces, from x = 0 to 60.
fn tiled_floors() -> [(&'static str, Vec<Part>); 5] {
    let tiles = |width: f32, y: f32, shape: clatter_core::shape::Shape| -> Vec<Part> {
        (0..=(60.0 / width) as u32).map(|n| fixed(shape.clone(), v(n as f32 * width, y, 0.0))).collect()
    };
    let corners = (0..8).map(|n| v((n & 1) as f32 - 0.5, (n >> 1 & 1) as f32 - 0.5, 10.0 * (n >> 2) as f32 - 5.0));
    [
        ("one mesh", vec![fixed(grid(160, 0.5, |_, _| 0.0), v(30.0, 0.0, 0.0))]),
        ("boxes", tiles(1.0, -0.5, cuboid(1.0, 1.0, 10.0))),
        ("hulls", tiles(1.0, -0.5, hull(corners))),
        ("meshes", tiles(6.0, 0.0, grid(6, 1.0, |_, _| 0.0))),
        ("heightfields", tiles(6.0, 0.0, terrain(6, 1.0, |_, _| 0.0))),
    ]
}

#[test]
fn sliding_over_seams_changes_nothing() {
    let sliders = [
        dynamic(cube(0.5), v(1.0, 0.25, -1.0)),
        dynamic(cube(0.5), v(1.0, 0.25, -1.0)).turned(Quat::from_rotation_y(0.5)),
        dynamic(ball(0.25), v(1.0, 0.25, -1.0)),
        dynamic(capsule(0.25, 1.0), v(1.0, 0.75, -1.0)).locked(0b111_000),
        dynamic(capsule(0.25, 1.0), v(1.0, 0.25, -1.0)).turned(Quat::from_rotation_z(FRAC_PI_2)),
        dynamic(cylinder(0.3, 0.5), v(1.0, 0.25, -1.0)),
    ];
    let mut bumps = Vec::new();
    for (name, ground) in tiled_floors() {
        for slider in &sliders {
            for speed in [0.7, 2.0, 5.0, 9.0] {
                let mut rig = Rig::new();
                ground.iter().for_each(|piece| _ = rig.add(piece.clone()));
                let velocity = v(speed, 0.0, 0.3);
                let body = rig.add(slider.clone().moving(velocity).friction(0.0));
                rig.run(30);
                let bump = rig.most(330, |rig| rig.linear(body).distance(velocity));
                if bump > 0.005 {
                    bumps.push(format!("{bump} m/s for {:?} at {speed} m/s on {name}", slider.shape));
                }
            }
        }
    }
    assert!(bumps.is_empty(), "{}", bumps.join("\n"));
}

#[test]
fn a_crate_slides_up_a_ramp_without_catching_on_its_foot() {
    let slope = 0.2;
    let wedge = [-2.0, 2.0].into_iter().flat_map(|z| [v(0.0, 0.0, z), v(20.0, 0.0, z), v(20.0, 20.0 * slope, z)]);
    let grounds = [
        vec![floor(), fixed(hull(wedge), Vec3A::ZERO)],
        vec![fixed(grid(40, 1.0, |x, _| slope * x.max(0.0)), Vec3A::ZERO)],
    ];
    for (index, ground) in grounds.into_iter().enumerate() {
        for speed in [3.0, 5.0, 8.0] {
            let mut rig = Rig::new();
            ground.iter().for_each(|piece| _ = rig.add(piece.clone()));
            let body = rig.add(dynamic(cube(0.5), v(-2.0, 0.25, 0.3)).moving(v(speed, 0.0, 0.0)).friction(0.0));
            let climb = rig.most(300, |rig| rig.position(body).y - 0.25) / (speed * speed / (2.0 * G));
            assert_near!(climb, 0.96, 0.04, "at {speed} m/s on ground {index}");
        }
    }
}

#[test]
fn a_real_step_still_stops_a_crate() {
    let mut rig = Rig::on(floor());
    rig.add(fixed(cuboid(2.0, 1.0, 4.0), v(3.0, -0.49, 0.0)));
    let body = rig.add(dynamic(cube(1.0), v(0.0, 0.5, 0.0)).moving(v(1.0, 0.0, 0.0)).friction(0.0).locked(0b111_000));
    rig.run(180);
    assert_near!(rig.position(body).x, 1.5, 0.005);
}

#[test]
fn a_ball_rests_in_the_gap_between_two_slabs() {
    let mut rig = Rig::new();
    [-0.55, 0.55].into_iter().for_each(|x| _ = rig.add(fixed(cube(1.0), v(x, -0.5, 0.0))));
    let body = rig.add(dynamic(ball(0.25), v(0.0, 0.3, 0.0)));
    rig.run(90);
    assert!(rig.is_all_asleep());
    assert_near!(rig.position(body).y, (0.0625f32 - 0.0025).sqrt(), 0.001);
}

#[test]
fn what_is_rammed_into_a_mesh_comes_back_out_on_top() {
    for shape in [capsule(0.05, 0.6), cuboid(0.1, 0.7, 0.1), cylinder(0.05, 0.7)] {
        let mut rig = Rig::on(fixed(grid(20, 0.3, |_, _| 0.0), Vec3A::ZERO));
        let body = rig.add(dynamic(shape.clone(), v(0.07, 0.1, 0.11)).locked(0b111_000));
        rig.run(90);
        assert_near!(rig.position(body).distance(v(0.07, 0.35, 0.11)), 0.0, 0.005, "{shape:?}");
    }
}
