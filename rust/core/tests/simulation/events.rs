use clatter_core::math::Vec3A;
use clatter_core::world::Event;

use crate::assert_near;
use crate::rig::*;

/// Each event of the next `steps` steps, with the step that sent it.
fn record(rig: &mut Rig, steps: u32) -> Vec<(u32, Event)> {
    let step = |step| {
        rig.run(1);
        rig.drain_events().map(|event| (step, event)).collect::<Vec<_>>()
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_landing_begins_once_and_lasts_through_sleep() {
    for (name, ground) in every_floor() {
        let mut rig = Rig::on(ground);
        let body = rig.add(dynamic(cube(1.0), v(0.0, 2.5, 0.0)));
        rig.set_contact_events(true);
        let [(_, Event::ContactBegin { speed, .. })] = record(&mut rig, 120)[..] else { panic!("on {name}") };
        assert_near!(speed, (4.0 * G).sqrt(), 0.2);
        assert!(rig.is_all_asleep());
        let mut load = 0.0;
        rig.body_contact_points(body, |point| load += point.normal_impulse * 60.0);
        assert_near!(load, 1000.0 * G, 10.0);
        rig.remove_body(body);
        assert!(matches!(rig.drain_events().collect::<Vec<_>>()[..], [Event::ContactEnd { .. }]));
    }
}

#[test]
fn a_sensor_notices_a_visitor_at_any_speed() {
    for speed in [2.0, 30.0, 400.0] {
        let mut rig = Rig::weightless();
        rig.add(fixed(cuboid(0.1, 2.0, 2.0), Vec3A::ZERO).with(|part| part.collider.filter.sensor = true));
        let body = rig.add(dynamic(ball(0.1), v(-1.01, 0.0, 0.0)).moving(v(speed, 0.0, 0.0)));
        let [(enters, Event::SensorEnter { .. }), (leaves, Event::SensorExit { .. })] = record(&mut rig, 60)[..] else {
            panic!("at {speed} m/s")
        };
        assert_eq!(enters, (0.86 / speed * 60.0) as u32);
        assert_eq!(leaves, ((1.16 / speed * 60.0) as u32).max(enters + 1));
        assert_eq!(rig.linear(body).x, speed);
    }
}
