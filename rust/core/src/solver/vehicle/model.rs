//! What a vehicle is, what it is asked to do, and what it carries from one substep to the next.

use super::chassis::Frame;
use super::ground::Footing;
use super::row::Row;
use super::shaft::Shaft;
use super::strut::Strut;
use super::tyre::Tyre;
use crate::body::Velocity;
use crate::math::Vec3A;
use crate::storage::BodyId;

/// A tyre whose force follows its slip, up to a peak.
#[derive(Clone, Copy, Debug, Default)]
pub struct SlipTyre {
    /// The slip ratio at the peak, and the sine of the slip angle there.
    pub peaks: [f32; 2],
    /// The share of its grip that is left far past the peak.
    pub sliding_grip: f32,
    /// How much grip it loses under more than its static load.
    pub load_sensitivity: f32,
}

/// What does not change as a vehicle drives. Vectors are in the chassis's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// The unit vector that the struts lie along.
    pub up: Vec3A,
    /// The unit vector that it drives along.
    pub forward: Vec3A,
    /// As a share of the load.
    pub rolling_resistance: f32,
    /// The share of the tyres' sideways force that acts at the ground, and not level with the centre of mass.
    pub roll_influence: f32,
    /// In radians.
    pub max_steering_angle: f32,
    /// From the wheels that do not steer to the farthest that does, in metres.
    pub wheelbase: f32,
    /// Without one, tyres stick until they skid, and wheels have no inertia.
    pub tyre: Option<SlipTyre>,
    /// The share of the drive that the differentials can move from fast wheels to slow ones.
    pub limited_slip: f32,
    /// If not zero, it has tracks, and full steering makes the right one this much faster than their mean, in m/s.
    pub track_speed: f32,
    /// If not zero, it balances, and this is the sine of its greatest lean.
    pub lean_sine: f32,
    /// In N for each (m/s)².
    pub downforce: f32,
    /// Likewise.
    pub drag: f32,
}

/// What a vehicle is asked to do in a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// The speed that the engine turns the driven wheels' treads toward, in m/s.
    pub drive_speed: f32,
    /// The least and the most force that it does that with, in N.
    pub drive_forces: [f32; 2],
    /// From 0 to 1.
    pub brake: f32,
    /// Of each wheel at full brake, in N.
    pub brake_force: f32,
    /// From -1 to 1.
    pub steering: f32,
    /// Whether the wheels that do not steer are locked.
    pub handbrake: bool,
    /// Whether the throttle is open.
    pub is_powered: bool,
}

/// How a wheel is fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mount {
    /// The hub at rest, in the chassis's frame.
    pub position: Vec3A,
    /// In metres.
    pub radius: f32,
    /// In metres. A wheel that has none is a ray.
    pub width: f32,
    /// How far the hub moves each way, in metres.
    pub travel: f32,
    /// Of the spring, in rad/s.
    pub frequency: f32,
    /// Of the damper.
    pub damping_ratio: f32,
    /// The stiffness that its anti-roll bar adds in roll, as a share of the spring's.
    pub anti_roll: f32,
    /// The most force that the tyre gives on ordinary ground, as a share of its load.
    pub grip: f32,
    /// How far it is ahead of the steering's pivot, and to the left of it.
    pub place: [f32; 2],
    /// Its share of the engine's force.
    pub drive_share: f32,
    /// Its moment of inertia over the square of its radius, in kg.
    pub tread_mass: f32,
    /// Whether the steering turns it.
    pub steers: bool,
    /// The index of the wheel at the other end of its anti-roll bar.
    pub opposite: usize,
    /// The index of its shaft, which is less than the number of wheels. A track's wheels share 0 on the left or 1 on the right.
    pub shaft: usize,
}

/// What a wheel carries from one substep to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct WheelState {
    /// How far above its rest position the hub would be with the tyre on the ground, in metres.
    pub compression: f32,
    /// How far above that position it is. This is more when the damper keeps the wheel from following the ground.
    pub strut: f32,
    /// How far the tyre is stretched along its roll and along its axle, in metres.
    pub stretch: [f32; 2],
    /// The speeds that it takes the ground to have along its roll, its axle and the normal.
    pub ground_speeds: [f32; 3],
    /// What those are filtered from, on light ground.
    pub remembered_speeds: [f32; 3],
    /// Its forces in those directions, in N.
    pub forces: [f32; 3],
    /// The speed of its tread about the hub, in m/s.
    pub tread_speed: f32,
    /// The speeds of the chassis over the ground there, along its roll and its axle.
    pub road_speeds: [f32; 2],
    /// How far the tread has gone round in this step, in metres.
    pub rolled: f32,
    /// The mean normal force of this step, in N.
    pub load: f32,
    /// Whether it is at the limit of its grip.
    pub is_skidding: bool,
}

/// The ground under a wheel, which is a plane for the length of a step. Vectors are in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patch {
    /// Whose it is.
    pub body: BodyId,
    /// Whether that body yields.
    pub is_dynamic: bool,
    /// In kg. It is infinite unless the body yields.
    pub mass: f32,
    /// Its slot in the solver, if it yields.
    pub slot: usize,
    /// Its velocity as the step begins.
    pub velocity: Velocity,
    /// What a conveyor adds to that.
    pub belt: Vec3A,
    /// From its centre of mass to the chassis's.
    pub offset: Vec3A,
    /// From the chassis's centre of mass to where the tyre touches.
    pub arm: Vec3A,
    /// The plane's.
    pub normal: Vec3A,
    /// Coulomb's coefficient between it and the tyre.
    pub friction: f32,
    /// Whether the wheel was in the air in the step before.
    pub is_new: bool,
}

/// One of a vehicle's wheels.
#[derive(Clone, Debug, Default)]
pub struct Wheel {
    /// How it is fitted.
    pub mount: Mount,
    /// What drives it besides the engine, in N at the tread.
    pub drive_force: f32,
    /// What holds it besides the vehicle's brakes, likewise.
    pub brake_force: f32,
    /// What it is steered by besides the vehicle's steering, in radians.
    pub steering_offset: f32,
    /// Where the step has left it.
    pub state: WheelState,
    /// The sine and cosine of its steering angle.
    pub steering: [f32; 2],
    /// Its state as the step began, since an island may be solved more than once.
    pub(crate) start: WheelState,
    /// The share of the chassis that it bears at rest, in kg.
    pub(crate) sprung_mass: f32,
    /// The unit vector to its left, in the world as the step begins.
    pub(crate) axle: Vec3A,
    pub(crate) patch: Option<Patch>,
    /// Along its roll, its axle and the normal.
    pub(super) rows: [Row; 3],
    pub(super) footing: Footing,
    pub(super) strut: Strut,
    pub(super) tyre: Tyre,
}

/// A chassis on wheels.
#[derive(Clone, Debug, Default)]
pub struct Vehicle {
    /// A dynamic body.
    pub chassis: BodyId,
    /// What it is.
    pub build: Build,
    /// What it is asked to do.
    pub controls: Controls,
    /// One or more.
    pub wheels: Vec<Wheel>,
    /// The chassis's slot in the solver.
    pub(crate) slot: usize,
    pub(crate) frame: Frame,
    pub(super) shafts: Vec<Shaft>,
}

impl Vehicle {
    /// The dynamic bodies that it stands on, once for each wheel.
    pub(crate) fn dynamic_grounds(&self) -> impl Iterator<Item = BodyId> {
        self.wheels.iter().filter_map(|wheel| wheel.patch.as_ref()).filter(|it| it.is_dynamic).map(|it| it.body)
    }
}
