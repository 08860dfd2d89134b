//! What follows from where a vehicle's wheels are: the weight that each bears, their steering, and a two-wheeler's lean.

use crate::body::InverseMass;
use crate::math::{Vec2, Vec3A, clamp, max, min};
use crate::solver::{Lean, Vehicle, Wheel};

/// No wheel is sprung for less than this share of an even split of the mass.
const LEAST_SHARE: f32 = 0.1;

/// Keeps the balance solvable for wheels that stand in one line.
const REGULARIZATION: f32 = 1e-6;

/// A rider is this many times as quick as the vehicle would fall over.
const RIDER_QUICKNESS: f32 = 3.0;

/// On ground steeper than this cosine, as in a loop, it is speed that holds a two-wheeler down.
const LEAST_SUPPORT: f32 = 0.5;

/// A rider lets the rear tyre slip by this share of its peak angle…
const SAFE_SLIP: f32 = 0.6;

/// …and steers by this many times any more. Above 1, the front tyre gives less as the rear slides more, which ends the slide.
const COUNTER_STEER: f32 = 1.5;

impl Vehicle {
    /// Gives each wheel the share of the mass that it would bear on equal springs under a rigid chassis.
    pub(super) fn share_mass(&mut self, center: Vec3A) {
        let (forward, left, even) =
            (self.build.forward, self.build.up.cross(self.build.forward), 1.0 / self.wheels.len() as f32);
        let middle = self.wheels.iter().map(|wheel| wheel.mount.position * even).sum::<Vec3A>();
        let place = |point: Vec3A| Vec2::new((point - middle).dot(left), (point - middle).dot(forward));
        let (mut squares, mut product) = (Vec2::ZERO, 0.0);
        for place in self.wheels.iter().map(|wheel| place(wheel.mount.position)) {
            (squares, product) = (squares + place * place, product + place.x * place.y);
        }
        let (Vec2 { x: xx, y: zz }, center) = (squares + REGULARIZATION * squares.element_sum(), place(center));
        let determinant = xx * zz - product * product;
        let slope = Vec2::new(zz * center.x - product * center.y, xx * center.y - product * center.x) / determinant;
        let (slope, mut total) = (if determinant > 0.0 { slope } else { Vec2::ZERO }, 0.0);
        for wheel in &mut self.wheels {
            wheel.sprung_mass = max(even + slope.dot(place(wheel.mount.position)), LEAST_SHARE * even);
            total += wheel.sprung_mass;
        }
        self.wheels.iter_mut().for_each(|wheel| wheel.sprung_mass *= self.frame.mass / total);
    }

    /// Ackermann steering: every axle points at one centre, level with the fixed wheels, so that no tyre scrubs. A
    /// two-wheeler at this `speed` steers no further than it can lean for. Returns the sine of the lean that the turn needs.
    pub(super) fn steer(&mut self, speed: f32) -> f32 {
        let (counter_steer, build, frame) = (self.counter_steer(), &self.build, &self.frame);
        // The tangent of the steering angle for each unit of that sine. A leaning wheel steers more than it is turned.
        let tangent = build.wheelbase * frame.gravity / (speed * speed);
        let mut most = build.max_steering_angle;
        if build.lean_sine > 0.0 && tangent > 0.0 {
            most = min(most, 1.0 / (1.0 + (tangent * build.lean_sine).powi(-2)).sqrt());
        }
        let (angle, left) = (self.controls.steering * most, frame.up.cross(frame.forward));
        let [sine, cosine] = sine_and_cosine(angle);
        let lean =
            if tangent > 0.0 { clamp(sine / (cosine * tangent), -build.lean_sine, build.lean_sine) } else { 0.0 };
        let [sine, cosine] =
            sine_and_cosine(clamp(angle + counter_steer, -build.max_steering_angle, build.max_steering_angle));
        for Wheel { mount, steering, steering_offset, axle, .. } in &mut self.wheels {
            let [ahead, aside] = mount.place;
            let heading = match (mount.steers, build.wheelbase > 0.0) {
                (false, _) => Vec2::X,
                (true, false) => Vec2::new(cosine, sine),
                (true, true) => {
                    Vec2::new(max(build.wheelbase * cosine - aside * sine, 0.0), ahead * sine).normalize_or(Vec2::X)
                }
            };
            let [sine, cosine] = sine_and_cosine(*steering_offset);
            let heading = heading.rotate(Vec2::new(cosine, sine));
            (*steering, *axle) = ([heading.y, heading.x], left * heading.x - frame.forward * heading.y);
        }
        lean
    }

    /// How far a rider steers into a slide of the rear tyre, in radians.
    fn counter_steer(&self) -> f32 {
        let rear = self.wheels.iter().find(|wheel| !wheel.mount.steers);
        let (Some(tyre), Some(rear)) = (self.build.tyre.filter(|_| self.build.lean_sine > 0.0), rear) else {
            return 0.0;
        };
        let ([along, across], safe) = (rear.state.road_speeds, SAFE_SLIP * tyre.peaks[1]);
        let slip = if along > rear.mount.radius { across / along } else { 0.0 };
        COUNTER_STEER * (slip - clamp(slip, -safe, safe))
    }

    /// How a two-wheeler is to lean: along the force that its ground must give it, against `gravity` and into its turn.
    pub(super) fn lean(&self, sine: f32, gravity: Vec3A, inverse_mass: &InverseMass) -> Option<Lean> {
        let patch = self.wheels.iter().find_map(|wheel| wheel.patch.as_ref())?;
        let (frame, height) = (&self.frame, -patch.arm.dot(self.frame.up));
        let inverse_inertia = (inverse_mass.angular * frame.forward).dot(frame.forward);
        let support = max(-gravity.dot(patch.normal), LEAST_SUPPORT * frame.gravity);
        let turn = patch.normal.cross(frame.forward) * (frame.gravity * sine / (1.0 - sine * sine).sqrt());
        (inverse_inertia > 0.0).then(|| Lean {
            up: (patch.normal * support - gravity.reject_from_normalized(patch.normal) + turn)
                .normalize_or(patch.normal),
            inertia: inverse_inertia.recip() + frame.mass * height * height,
            frequency: RIDER_QUICKNESS * (frame.gravity / max(height, self.wheels[0].mount.radius)).sqrt(),
        })
    }
}

#[inline(never)]
fn sine_and_cosine(angle: f32) -> [f32; 2] {
    libm::sincosf(angle).into()
}
