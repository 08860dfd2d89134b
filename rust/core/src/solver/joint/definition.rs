//! What a caller says about a joint. Every joint is a setting of one description.

use crate::math::{Pose, Quat, Vec2, Vec3A, max, min};

/// How far a coordinate may go: in metres, or in radians anywhere on the circle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Freedom {
    /// Anywhere.
    #[default]
    Free,
    /// Nowhere but here.
    Locked(f32),
    /// Between two bounds, of which a linear one may be infinite. A whole turn or more limits nothing.
    Limited {
        /// The least value.
        lower: f32,
        /// The greatest, which is not below the least.
        upper: f32,
    },
}

/// A spring and damper. The parts that are given per unit of mass are multiplied by the mass or inertia that the
/// drive moves, and added to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring {
    /// In N/m or N·m/rad.
    pub stiffness: f32,
    /// In N·s/m or N·m·s/rad. Infinity makes a motor.
    pub damping: f32,
    /// (2π × frequency)².
    pub stiffness_per_mass: f32,
    /// 2 × damping ratio × 2π × frequency.
    pub damping_per_mass: f32,
}

/// `force = stiffness × (target position − position) + damping × (target velocity − velocity)`, within bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    /// Its stiffness and damping.
    pub spring: Spring,
    /// In metres or radians. An angle is reached the short way round, unless limits bar that.
    pub target_position: f32,
    /// In m/s or rad/s.
    pub target_velocity: f32,
    /// The most force toward lower values, as a number that is not positive.
    pub min_force: f32,
    /// The most force toward higher values.
    pub max_force: f32,
}

/// One of the ways in which the moving frame can move against the base frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointAxis {
    /// Where it may go.
    pub freedom: Freedom,
    /// Up to two drives at once, such as a spring and a motor. Friction is a motor with no speed.
    pub drives: [Option<Drive>; 2],
}

impl JointAxis {
    /// Where it is locked, if it is.
    pub(super) fn lock(&self) -> Option<f32> {
        match self.freedom {
            Freedom::Locked(at) => Some(at),
            Freedom::Limited { lower, upper } if lower == upper => Some(lower),
            _ => None,
        }
    }

    /// The most that one of its drives would press on its limits with.
    pub(super) fn stalling_force(&self) -> f32 {
        let Freedom::Limited { lower, upper } = self.freedom else { return 0.0 };
        self.drives.iter().flatten().fold(0.0, |most, drive| {
            let beyond = max(lower - drive.target_position, drive.target_position - upper);
            // In this order, the NaN of zero times infinity drops out.
            let force =
                max(max(0.0, drive.spring.stiffness * beyond), drive.spring.damping * drive.target_velocity.abs());
            max(most, min(force, max(drive.max_force, -drive.min_force)))
        })
    }
}

/// A drive about whichever axis gets it there, with one limit on the size of its torque. Its spring is given in
/// one form, either per unit of mass or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnDrive {
    /// Its stiffness and damping.
    pub spring: Spring,
    /// The moving frame's rotation in the base frame.
    pub target: Quat,
    /// The relative spin, along the base frame's axes.
    pub target_velocity: Vec3A,
    /// In N·m.
    pub max_torque: f32,
}

/// Where the first drive of an axis, or the first turn drive, is to pull.
#[derive(Clone, Copy, Debug)]
pub enum DriveTarget {
    /// See [`Drive`].
    Axis {
        /// Which of the six.
        axis: usize,
        /// Its target position.
        position: f32,
        /// Its target velocity.
        velocity: f32,
    },
    /// See [`TurnDrive::target`].
    Turn(Quat),
}

/// What a joint's axes measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// Six: the moving frame's origin along the base frame's x, y and z; its twist about its own x; and its swing
    /// about y and z, which is the rotation vector that takes the base's x axis to its own.
    #[default]
    Frames,
    /// The first axis alone: the distance between the frames' origins.
    Distance,
}

/// All of a joint but its bodies. Every step reads the frames, so they come first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct JointSettings {
    /// The base frame and the moving frame, each in its own body's frame, or in the world for a base with no body.
    pub frames: [Pose; 2],
    /// What the axes measure.
    pub coordinates: Coordinates,
    /// The limits and drives of each coordinate.
    pub axes: [JointAxis; 6],
    /// The half angles, about y and about z, of an oval cone that the swing stays in.
    pub cone: Option<Vec2>,
    /// Up to two drives on the whole rotation, such as a muscle and a ball joint's friction.
    pub turn_drives: [Option<TurnDrive>; 2],
    /// The frequency in Hz and the damping ratio of its locks and limits, if they are to be softer than the solver
    /// requires.
    pub softness: Option<[f32; 2]>,
    /// Whether the two bodies collide.
    pub collide_connected: bool,
    /// It breaks when a step's mean force is above this.
    pub break_force: f32,
    /// It breaks when a step's mean torque is above this.
    pub break_torque: f32,
}

impl JointSettings {
    /// Moves the target of one of its drives.
    pub fn set_target(&mut self, target: DriveTarget) {
        match target {
            DriveTarget::Axis { axis, position, velocity } => {
                if let Some(drive) = &mut self.axes[axis].drives[0] {
                    (drive.target_position, drive.target_velocity) = (position, velocity);
                }
            }
            DriveTarget::Turn(rotation) => {
                if let Some(drive) = &mut self.turn_drives[0] {
                    drive.target = rotation;
                }
            }
        }
    }
}

impl Default for JointSettings {
    /// A joint that holds nothing.
    fn default() -> Self {
        Self {
            frames: [Pose::IDENTITY; 2],
            coordinates: Coordinates::Frames,
            axes: [JointAxis::default(); 6],
            cone: None,
            turn_drives: [None; 2],
            softness: None,
            collide_connected: true,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
        }
    }
}

/// What a joint did to its moving body, on average over the last step that solved it, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointLoad {
    /// In newtons.
    pub force: Vec3A,
    /// In N·m, about the moving frame's origin.
    pub torque: Vec3A,
}
