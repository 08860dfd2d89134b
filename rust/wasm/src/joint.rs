//! From a joint's record, which holds its settings as users give them, to the core's one description of a joint.

use std::f64::consts::TAU;

use clatter_core::math::{Quat, Vec2};
use clatter_core::world::{Coordinates, Drive, DriveTarget, Freedom, JointAxis, JointSettings, Spring, TurnDrive};

use crate::layout::{AxisRecord, ConeRecord, DriveRecord, Field, JointRecord, OrientationRecord, SpringRecord};
use crate::mailbox::Record;

pub type JointCells = Record<{ JointRecord::Length as usize }>;
type AxisCells = Record<{ AxisRecord::Length as usize }>;

/// The three linear axes come first, then the twist, then the swings about y and z.
const TWIST: usize = 3;
const SWING_Y: usize = 4;

/// A cone narrower than this, in radians, is a fan: its rim has no direction that 32 bits can tell.
const FLAT_CONE: f64 = 1e-3;

/// Holds a speed with all the force that it may use. Friction is a motor that holds a speed of zero.
const MOTOR: Spring = Spring { stiffness: 0.0, damping: f32::INFINITY, stiffness_per_mass: 0.0, damping_per_mass: 0.0 };

/// A number that users may leave out, which is then NaN.
fn or(number: f64, default: f64) -> f64 {
    if number.is_nan() { default } else { number }
}

fn between(lower: f64, upper: f64) -> Freedom {
    let (lower, upper) = (lower as f32, upper as f32);
    if lower < upper { Freedom::Limited { lower, upper } } else { Freedom::Locked(lower) }
}

/// Puts the drives that there are first.
fn packed<T>([first, second]: [Option<T>; 2]) -> [Option<T>; 2] {
    if first.is_some() { [first, second] } else { [second, None] }
}

/// A spring that can do nothing is `None`, and then costs the solver nothing.
#[inline(never)]
fn spring(record: Record<{ SpringRecord::Length as usize }>) -> Option<Spring> {
    let frequency = record.number(SpringRecord::Frequency);
    if frequency.is_nan() {
        let stiffness = or(record.number(SpringRecord::Stiffness), 0.0);
        let damping = or(record.number(SpringRecord::Damping), if stiffness > 0.0 { 0.0 } else { f64::INFINITY });
        let spring = Spring { stiffness: stiffness as f32, damping: damping as f32, ..Spring::default() };
        return (stiffness > 0.0 || damping > 0.0).then_some(spring);
    }
    let (rate, ratio) = (TAU * frequency, or(record.number(SpringRecord::DampingRatio), 1.0));
    let (stiffness_per_mass, damping_per_mass) = ((rate * rate) as f32, (2.0 * ratio * rate) as f32);
    (frequency > 0.0).then_some(Spring { stiffness_per_mass, damping_per_mass, ..Spring::default() })
}

impl AxisCells {
    fn is_locked(&self) -> bool {
        self.flag(AxisRecord::IsLocked) && !self.flag(AxisRecord::IsLimited)
    }

    /// Its force toward lower values has the same limit as toward higher ones, unless `min_force` gives another.
    fn drive(&self, min_force: Option<f32>) -> Option<Drive> {
        let record: Record<{ DriveRecord::Length as usize }> = self.part(AxisRecord::Drive);
        let max_force = or(record.number(SpringRecord::Strength), f64::INFINITY) as f32;
        let min_force = min_force.unwrap_or(-max_force);
        let acts = record.flag(DriveRecord::IsPresent) && (max_force > 0.0 || min_force < 0.0);
        Some(Drive {
            spring: spring(record.part(0)).filter(|_| acts)?,
            target_position: or(record.number(DriveRecord::TargetPosition), 0.0) as f32,
            target_velocity: or(record.number(DriveRecord::TargetVelocity), 0.0) as f32,
            min_force,
            max_force,
        })
    }

    #[inline(never)]
    fn axis(&self, friction: f32, min_force: Option<f32>) -> JointAxis {
        if self.is_locked() {
            return JointAxis { freedom: Freedom::Locked(0.0), drives: [None; 2] };
        }
        let (max_force, target_velocity) =
            (friction + self.float(AxisRecord::MotorForce), self.float(AxisRecord::MotorVelocity));
        let motor = Drive { spring: MOTOR, target_position: 0.0, target_velocity, min_force: -max_force, max_force };
        let limits = between(self.number(AxisRecord::Lower), self.number(AxisRecord::Upper));
        JointAxis {
            freedom: if self.flag(AxisRecord::IsLimited) { limits } else { Freedom::Free },
            drives: packed([self.drive(min_force), (max_force > 0.0).then_some(motor)]),
        }
    }
}

impl JointCells {
    pub fn settings(&self) -> JointSettings {
        let by_distance = self.flag(JointRecord::ByDistance);
        let mut settings = JointSettings {
            frames: [self.pose(JointRecord::FrameA), self.pose(JointRecord::FrameB)],
            coordinates: if by_distance { Coordinates::Distance } else { Coordinates::Frames },
            softness: self.flag(JointRecord::IsSoft).then(|| self.numbers(JointRecord::Hertz).map(|part| part as f32)),
            collide_connected: self.flag(JointRecord::Collides),
            break_force: self.float(JointRecord::BreakForce),
            break_torque: self.float(JointRecord::BreakTorque),
            ..JointSettings::default()
        };
        if self.flag(JointRecord::ToWorld) {
            settings.frames.reverse();
        }
        // A ball joint's friction resists turning in any way, and another's resists it about each axis.
        let is_ball = !(TWIST..settings.axes.len()).any(|index| self.axis(index).is_locked());
        let friction = self.float(JointRecord::Friction);
        let (about_each, about_all) = if is_ball { (0.0, friction) } else { (friction, 0.0) };
        for (index, axis) in settings.axes.iter_mut().enumerate() {
            let friction = if index < TWIST { self.float(JointRecord::LinearFriction) } else { about_each };
            *axis = self.axis(index).axis(friction, by_distance.then(|| self.float(JointRecord::MinForce)));
        }
        if let Some(drive) = &mut settings.axes[0].drives[0] {
            drive.spring.damping_per_mass += self.float(JointRecord::Decay);
        }
        settings.turn_drives = packed([self.orientation_drive(), self.turn_motor(about_all)]);
        self.limit_swing(&mut settings);
        settings
    }

    /// The target of the drive that the field at `start` belongs to, if that field is a target and the drive acts.
    pub fn target_at(&self, start: usize) -> Option<DriveTarget> {
        if start == JointRecord::OrientationDrive.offset() + OrientationRecord::Target.offset() {
            return Some(DriveTarget::Turn(self.orientation_drive()?.target));
        }
        let place = start.checked_sub(JointRecord::Axes.offset() + AxisRecord::Drive.offset())?;
        let (axis, field) = (place / AxisRecord::Length.offset(), place % AxisRecord::Length.offset());
        let is_target = field == DriveRecord::TargetPosition.offset() || field == DriveRecord::TargetVelocity.offset();
        let record = (is_target && start < JointRecord::Own.offset()).then(|| self.axis(axis))?;
        let Drive { target_position: position, target_velocity: velocity, .. } = record.drive(None)?;
        (!record.is_locked()).then_some(DriveTarget::Axis { axis, position, velocity })
    }

    #[inline(never)]
    fn axis(&self, index: usize) -> AxisCells {
        self.part(JointRecord::Axes.offset() + index * AxisRecord::Length.offset())
    }

    fn orientation_drive(&self) -> Option<TurnDrive> {
        let record: Record<{ OrientationRecord::Length as usize }> = self.part(JointRecord::OrientationDrive);
        let max_torque = or(record.number(SpringRecord::Strength), f64::INFINITY) as f32;
        Some(TurnDrive {
            spring: spring(record.part(0)).filter(|_| record.flag(OrientationRecord::IsPresent) && max_torque > 0.0)?,
            target: record.rotation(OrientationRecord::Target).as_quat(),
            target_velocity: Default::default(),
            max_torque,
        })
    }

    fn turn_motor(&self, friction: f32) -> Option<TurnDrive> {
        let (max_torque, target_velocity) =
            (friction + self.float(JointRecord::MotorTorque), self.vector(JointRecord::MotorSpin));
        (max_torque > 0.0).then_some(TurnDrive { spring: MOTOR, target: Quat::IDENTITY, target_velocity, max_torque })
    }

    fn limit_swing(&self, settings: &mut JointSettings) {
        let cone: Record<{ ConeRecord::Length as usize }> = self.part(JointRecord::Cone);
        if !cone.flag(ConeRecord::IsPresent) {
            return;
        }
        let angles = if cone.flag(ConeRecord::IsOval) {
            cone.numbers(ConeRecord::AboutY)
        } else {
            [cone.number(ConeRecord::Round); 2]
        };
        if angles[0] >= FLAT_CONE && angles[1] >= FLAT_CONE {
            settings.cone = Some(Vec2::from(angles.map(|angle| angle as f32)));
        } else {
            for (axis, angle) in settings.axes[SWING_Y..].iter_mut().zip(angles) {
                axis.freedom = between(-angle, angle);
            }
        }
    }
}
