//! The two tyres. In both the rubber is a spring along the roll and one along the axle, so that a parked vehicle does not creep.
//!
//! The plain tyre is stiff, and has all its grip at once. In the slip tyre the stretch relaxes as the wheel rolls, and so
//! settles at the slip times a relaxation length. That is the transient model of Pacejka, "Tire and Vehicle Dynamics",
//! chapter 7, with a parabola for the force up to its peak.

use super::chassis::Frame;
use super::model::{Build, Controls, SlipTyre, Wheel};
use super::row::Spring;
use super::shaft::Shaft;
use crate::body::Velocity;
use crate::math::{Vec2, clamp, max, min};

/// The plain tyre's frequency under its share of the chassis, in radians a step. It is critically damped.
const RUBBER: f32 = 0.8;

/// The plain tyre's relaxation length, in radii.
const PLAIN_RELAXATION: f32 = 1.0;

/// The slip tyre's.
const SLIP_RELAXATION: f32 = 0.5;

/// At rest, the slip tyre's damping is its stiffness times √(its stretch at the peak / this), in m/s². That is about critical.
const DAMPED_ACCELERATION: f32 = 5.0;

/// Below this many radii a second, slip is not measured against the speed, and anti-lock brakes may lock.
const CRAWL: f32 = 3.0;

/// Half of the grip that sliding loses is lost this many peaks past the peak.
const FALL_OFF: f32 = 2.0;

/// Anti-lock brakes have let go of a rear wheel by its peak slip angle over this.
const REAR_RELEASE: f32 = 2.0;

/// A tyre in one substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tyre {
    /// Along the roll and the axle. Those of a slip tyre are for each unit of the most impulse that it can give.
    springs: [Spring; 2],
    /// The most impulse for each unit of the normal impulse.
    friction: f32,
    /// The share of the stretch that outlasts the substep.
    kept: f32,
    /// The impulse with which a plain tyre is driven.
    pub push: f32,
    /// The most impulse of the brakes that may lock the wheel.
    pub lock: f32,
    /// The most impulse that a plain tyre has been able to give along its roll, and along its axle.
    limits: [f32; 2],
}

/// The impulse for each kg and each m/s with which a plain tyre resists, in this `share` of a step. A slip tyre's is less.
pub fn rubber_resistance(share: f32) -> f32 {
    RUBBER * share * (RUBBER * share + 2.0)
}

impl Wheel {
    fn rubber_stiffness(&self, frame: &Frame, h: f32) -> f32 {
        self.sprung_mass * (RUBBER / frame.timestep).powi(2) * h
    }

    /// The most impulse of the vehicle's brake, if the tyre can give `most`.
    fn pedal(controls: &Controls, most: f32, h: f32) -> f32 {
        controls.brake * min(most, controls.brake_force * h)
    }

    #[inline]
    pub(super) fn prepare_plain_tyre(&mut self, friction: f32, frame: &Frame, h: f32) {
        let (stiffness, resistance) = (self.rubber_stiffness(frame, h), rubber_resistance(h / frame.timestep));
        let spring = |stretch: f32| Spring { preload: -stiffness * stretch, resistance: self.sprung_mass * resistance };
        self.tyre.springs = self.state.stretch.map(spring);
        self.tyre.friction = friction;
    }

    #[inline]
    pub(super) fn solve_plain_tyre(&mut self, velocity: &mut Velocity, build: &Build, controls: &Controls, h: f32) {
        let ([rolling, axle, strut], Tyre { springs, friction, push, lock, limits, .. }) =
            (&mut self.rows, &mut self.tyre);
        let most = *friction * strut.impulse;
        let holding = *lock + build.rolling_resistance * strut.impulse + Self::pedal(controls, most, h);
        let mut along = rolling.sprung(springs[0], rolling.speed(velocity), 0.0);
        if *lock <= most + push.abs() {
            along = clamp(*push + clamp(along - *push, -holding, holding), -most, most);
        }
        let wanted = Vec2::new(along, axle.sprung(springs[1], axle.speed(velocity), 0.0));
        let length = wanted.length_squared().sqrt();
        self.state.is_skidding = length > 0.0 && length >= most;
        let given = if self.state.is_skidding { wanted * (most / length) } else { wanted };
        rolling.set(given.x, velocity);
        axle.set(given.y, velocity);
        *limits = [min(holding, most), most];
    }

    /// Follows a substep in which the chassis moved so far along the roll and the axle.
    #[inline]
    pub(super) fn advance_plain_tyre(&mut self, [along, across]: [f32; 2], frame: &Frame, h: f32) {
        let (stiffness, Tyre { push, lock, limits, .. }) = (self.rubber_stiffness(frame, h), self.tyre);
        let state = &mut self.state;
        state.tread_speed = if lock > limits[1] + push.abs() { 0.0 } else { along / h };
        let kept = 1.0 / (1.0 + state.tread_speed.abs() * h / (PLAIN_RELAXATION * self.mount.radius));
        let limited = |stretch: f32, most: f32| clamp(stretch, -most / stiffness, most / stiffness);
        state.stretch =
            [limited(state.stretch[0] + along, limits[0]), limited(kept * (state.stretch[1] + across), limits[1])];
    }

    /// The stretches at which a slip tyre peaks.
    fn peak_stretch(&self, tyre: &SlipTyre) -> Vec2 {
        Vec2::from(tyre.peaks) * (SLIP_RELAXATION * self.mount.radius)
    }

    #[inline(never)]
    pub(super) fn prepare_slip_tyre(
        &mut self,
        tyre: &SlipTyre,
        friction: f32,
        velocity: &Velocity,
        frame: &Frame,
        h: f32,
    ) {
        let road = Vec2::new(self.rows[0].speed(velocity), self.rows[1].speed(velocity));
        let (slip, peak) = (road - Vec2::X * self.state.tread_speed, self.peak_stretch(tyre));
        let speed = max(Vec2::from(self.state.road_speeds).length_squared().sqrt(), self.state.tread_speed.abs());
        let relaxation = speed / (SLIP_RELAXATION * self.mount.radius);
        let kept = 1.0 / (1.0 + h * relaxation);
        // At speed the damper cancels the lag of the relaxation, and has no effect on a steady slip.
        let lead = 1.0 / (h * ((DAMPED_ACCELERATION / peak.y).sqrt() + relaxation));
        let stretch = Vec2::from(self.state.stretch);
        let secant = (2.0 - (stretch / peak).length_squared().sqrt()) / peak;
        let (preload, resistance) =
            (secant * stretch * (lead - kept * (1.0 + lead)), secant * ((1.0 + lead) * kept * h));
        // Past the peak the springs are scaled down to it, which keeps the force against the slip.
        let wanted = (preload - resistance * slip).length_squared().sqrt();
        let spring = |axis: usize| Spring { preload: preload[axis], resistance: resistance[axis] };
        self.tyre.springs = [spring(0), spring(1)].map(|spring| spring.scaled(1.0 / max(wanted, 1.0)));

        let peaks = (slip / Vec2::from(tyre.peaks)).length_squared().sqrt() / max(speed, CRAWL * self.mount.radius);
        let sliding =
            tyre.sliding_grip + (1.0 - tyre.sliding_grip) / (1.0 + (max(peaks - 1.0, 0.0) / FALL_OFF).powi(2));
        let weight = self.sprung_mass * frame.gravity;
        let overload = if weight > 0.0 { self.state.forces[2] / weight - 1.0 } else { 0.0 };
        self.tyre.friction = friction * sliding / (1.0 + tyre.load_sensitivity * overload);
        self.tyre.kept = kept;
        self.state.is_skidding = peaks > 1.0 && self.state.forces[2] > 0.0;
    }

    /// Adds its brakes to those of its shaft.
    #[inline]
    pub(super) fn load_shaft(&self, shaft: &mut Shaft, build: &Build, controls: &Controls, frame: &Frame, h: f32) {
        let normal = self.state.forces[2] * h;
        let most = if normal > 0.0 { self.tyre.friction * normal } else { self.sprung_mass * frame.gravity * h };
        shaft.lock += self.tyre.lock + build.rolling_resistance * normal;
        // The brake has the wheel's own inertia to slow as well.
        shaft.pedal += Self::pedal(controls, most * (1.0 + self.mount.tread_mass / self.sprung_mass), h);
        if let Some(SlipTyre { peaks: [peak, peak_sine], .. }) =
            build.tyre.filter(|_| normal > 0.0 && build.track_speed == 0.0)
        {
            let [road, sideways] = self.state.road_speeds;
            // A rear wheel that begins to slide sideways is let go, or braking in a turn would spin the vehicle.
            let released = if self.mount.steers { 0.0 } else { REAR_RELEASE * sideways.abs() / peak_sine };
            let slip = max(peak * (road.abs() - released), 0.5 * CRAWL * self.mount.radius);
            shaft.pedal_speed = max(road.abs() - slip, 0.0).copysign(road);
        }
    }

    #[inline]
    pub(super) fn solve_slip_tyre(&mut self, velocity: &mut Velocity, shaft: &mut Shaft) {
        // A shaft that its brakes hold is immovable, unless that turns out to be more than they can do.
        let mut is_held = shaft.brake();
        loop {
            let [rolling, axle, strut] = &mut self.rows;
            let most = self.tyre.friction * strut.impulse;
            let (springs, give) = (&self.tyre.springs, if is_held { 0.0 } else { shaft.inverse_mass });
            let wanted = Vec2::new(
                rolling.sprung(springs[0].scaled(most), rolling.speed(velocity) - shaft.speed, give),
                axle.sprung(springs[1].scaled(most), axle.speed(velocity), 0.0),
            );
            let length = wanted.length_squared().sqrt();
            let given = if length > most { wanted * (most / length) } else { wanted };
            shaft.speed -= rolling.set(given.x, velocity) * shaft.inverse_mass;
            axle.set(given.y, velocity);
            if !std::mem::take(&mut is_held) || shaft.brake() {
                return;
            }
        }
    }

    /// Follows a substep in which the chassis moved so far along the roll and the axle.
    #[inline]
    pub(super) fn advance_slip_tyre(&mut self, tyre: &SlipTyre, moved: [f32; 2], h: f32) {
        let slid = Vec2::from(moved) - Vec2::X * (self.state.tread_speed * h);
        let stretch = (Vec2::from(self.state.stretch) + slid) * self.tyre.kept;
        self.state.stretch = (stretch / max((stretch / self.peak_stretch(tyre)).length_squared().sqrt(), 1.0)).into();
    }
}
