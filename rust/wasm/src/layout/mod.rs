//! Where each field of each record lies, counted in 64-bit floats. TypeScript imports these as they are.

mod game;
mod soft;

pub use game::{CharacterRecord, VehicleRecord, WheelRecord};
pub use soft::{BundleKind, GuardRecord, PinRecord, SoftRecord};
use wasm_bindgen::prelude::*;

/// All of a body. JavaScript queues its edits to what lies before `Edits`, and has the rest applied at once.
#[wasm_bindgen]
pub enum BodyRecord {
    Position = 0,
    Quaternion = 3,
    Velocity = 7,
    AngularVelocity = 10,
    /// What the next step applies.
    Force = 13,
    Torque = 16,
    /// The [`Edit`]s that the world has yet to apply. Each is in the edit queue.
    Edits = 19,
    /// A `MassRecord`, which is all zero until the body has been weighed.
    Mass = 20,
    Locks = 33,
    Kind,
    Enabled,
    CanSleep,
    LinearDamping,
    AngularDamping,
    GravityScale,
    /// Negative for the world's.
    SleepSpeed,
    CapsSpin,
    RecyclesContacts,
    /// Whether `Gravity` stands in for the world's.
    HasGravity,
    Gravity,
    Id = 47,
    /// Its index in the order that users see.
    Place,
    Length,
}

/// One bit for each way in which JavaScript changes a body's motion.
#[wasm_bindgen]
pub enum Edit {
    Pose = 1,
    /// The pose, without interpolation from the old one.
    Teleport = 2,
    Velocity = 4,
    /// The force or the torque.
    Push = 8,
    /// An entry of the edit queue is a slot times this, plus one of the others.
    Span = 16,
}

#[wasm_bindgen]
pub enum BodyKind {
    Dynamic,
    Kinematic,
    Static,
}

/// A force or an impulse, and where it acts.
#[wasm_bindgen]
pub enum LeverRecord {
    Amount = 0,
    Point = 3,
}

/// The frame that the point of a `LeverRecord` is in.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum PointKind {
    /// There is no point, and the centre of mass stands for it.
    Center,
    World,
    Local,
}

/// Each primitive says what its three dimensions are.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum ShapeKind {
    /// The radius.
    Sphere,
    /// The half extents.
    Box,
    /// The radius and half the length.
    Capsule,
    /// The radius and half the height.
    Cylinder,
    /// The radius and half the height.
    Cone,
    Plane,
    Hull,
    Mesh,
    Heightfield,
}

#[wasm_bindgen]
pub enum ColliderRecord {
    Offset = 0,
    Rotation = 3,
    Friction = 7,
    Restitution = 8,
    RollingResistance = 9,
    SurfaceVelocity = 10,
    OneWay = 13,
    Groups = 16,
    CollidesWith = 17,
    Sensor = 18,
    GroupIndex = 19,
    ExplosionScale = 20,
    /// 0 for no rule, or else one more than its place among average, min, max and multiply.
    FrictionCombine = 21,
    RestitutionCombine = 22,
    /// Whether it is the surface of a cloth, a rope or a soft body.
    IsSoft = 23,
    /// A `ShapeKind`.
    Kind = 24,
    /// A primitive's dimensions.
    Size = 25,
    Length = 28,
}

/// All of a joint but its bodies. A blank one holds nothing.
#[wasm_bindgen]
pub enum JointRecord {
    /// What was asked for: 0 for false, 1 for true and 2 for "unless overlapping".
    CollideConnected = 0,
    /// What that came to.
    Collides,
    BreakForce,
    BreakTorque,
    /// Whether there is no body B, so that its frame is the base and lies in the world.
    ToWorld,
    /// Whether its only axis is the distance between the frames.
    ByDistance,
    /// Of the drive along that distance: its most force toward shorter ones, and its damping for each kilogram.
    MinForce,
    Decay,
    /// Whether its locks and limits yield at `Hertz` and `DampingRatio`.
    IsSoft,
    Hertz,
    DampingRatio,
    Friction,
    LinearFriction,
    /// A `PoseRecord`.
    FrameA = 13,
    FrameB = 20,
    /// A `ConeRecord`.
    Cone = 27,
    /// An `OrientationRecord`.
    OrientationDrive = 32,
    /// A motor on the whole rotation, along the base frame's axes.
    MotorSpin = 42,
    MotorTorque = 45,
    /// Six `AxisRecord`s: the linear axes, the twist, and the swings about y and z.
    Axes = 46,
    /// Room for the settings that one kind of joint works the others out from.
    Own = 130,
    /// What its world has given it, and gives no other joint.
    Id = 146,
    /// A `JointKind`.
    Kind,
    Length,
}

/// The class that shows a joint. Stored worlds have these numbers.
#[wasm_bindgen]
pub enum JointKind {
    SixDof,
    Distance,
    Hinge,
    Slider,
    Fixed,
    ConeTwist,
    Target,
    Wheel,
    Count,
}

#[wasm_bindgen]
pub enum AxisRecord {
    Lower,
    Upper,
    /// It counts only while the axis is not limited.
    IsLocked,
    IsLimited,
    /// A `DriveRecord`.
    Drive,
    /// A motor beside the drive.
    MotorVelocity = 12,
    MotorForce,
    Length,
}

/// What is left out is NaN.
#[wasm_bindgen]
pub enum SpringRecord {
    Stiffness,
    Damping,
    Frequency,
    DampingRatio,
    /// The most force or torque.
    Strength,
    Length,
}

/// It follows a [`SpringRecord`].
#[wasm_bindgen]
pub enum DriveRecord {
    TargetPosition = 5,
    TargetVelocity,
    IsPresent,
    Length,
}

/// It follows a [`SpringRecord`].
#[wasm_bindgen]
pub enum OrientationRecord {
    Target = 5,
    IsPresent = 9,
    Length,
}

/// The half angles of an oval cone, or that of a round one.
#[wasm_bindgen]
pub enum ConeRecord {
    AboutY,
    AboutZ,
    Round,
    IsOval,
    IsPresent,
    Length,
}

/// A joint's force and torque.
#[wasm_bindgen]
pub enum LoadRecord {
    Force = 0,
    Torque = 3,
    Length = 6,
}

#[wasm_bindgen]
pub enum EventKind {
    JointBreak,
    ContactBegin,
    ContactEnd,
    SensorEnter,
    SensorExit,
}

/// It follows a [`LoadRecord`], which a joint that broke fills in.
#[wasm_bindgen]
pub enum EventRecord {
    Kind = 6,
    /// The slot of a joint. For a sensor, or the first of two colliders, that of its body and then of its definition.
    First = 7,
    /// Those of the other collider.
    Second = 9,
    Speed = 11,
    Length = 12,
}

#[wasm_bindgen]
pub enum ContactRecord {
    /// The slot of a collider's body, then that of its definition.
    First = 0,
    Second = 2,
    Point = 4,
    Normal = 7,
    Depth = 10,
    NormalImpulse = 11,
    /// As in a `HitRecord`.
    Face = 12,
}

#[wasm_bindgen]
pub enum MassRecord {
    Mass = 0,
    Center = 1,
    Inertia = 4,
    Length = 13,
}

/// A world's settings, and its clock.
#[wasm_bindgen]
pub enum WorldRecord {
    Gravity = 0,
    Timestep = 3,
    Substeps,
    SleepSpeed,
    SleepSpin,
    TimeToSleep,
    /// A `SolverKind`.
    Solver,
    /// `Substeps` counts in its place if that is more.
    MaxSubsteps,
    /// Negative for none.
    BounceSpeed,
    /// Whether the nine fields that follow replace their defaults.
    IsTuned,
    ContactHertz,
    ContactDampingRatio,
    PushSpeed,
    MaxSpeed,
    RecycleDistance,
    Sleeps,
    IsContinuous,
    StartsWarm,
    IsSpeculative,
    MaxStepsPerFrame,
    StepCount,
    /// How far between the last two steps bodies are drawn.
    Alpha,
    /// Time that has been given but not simulated, in steps.
    Leftover,
    /// The id that was last given to a body.
    LastId,
    LastJointId,
    Length,
}

#[wasm_bindgen]
pub enum SolverKind {
    SoftStep,
    Xpbd,
}

/// A query reads the fields that it has a use for.
#[wasm_bindgen]
pub enum QueryRecord {
    Origin = 0,
    Direction = 3,
    MaxDistance = 6,
    CollidesWith = 7,
    IncludeSensors = 8,
    /// How many bodies the query ignores.
    Excluded = 9,
    Length = 10,
}

/// A convex shape on a frame. A hull comes with a list of points.
#[wasm_bindgen]
pub enum ShapeRecord {
    /// A primitive's dimensions, or a hull's rounding.
    Size = 0,
    Position = 3,
    Quaternion = 6,
    /// The shape's place in the frame.
    Offset = 10,
    Rotation = 13,
    Length = 17,
}

/// A position, then a quaternion.
#[wasm_bindgen]
pub enum PoseRecord {
    Quaternion = 3,
    Length = 7,
}

#[wasm_bindgen]
pub enum WindRecord {
    Velocity = 0,
    Density = 3,
    Drag = 4,
    Lift = 5,
    MaxSpeed = 6,
    Length = 7,
}

#[wasm_bindgen]
pub enum ManifoldRecord {
    Normal = 0,
    /// A position and a depth for each.
    Points = 3,
    PointLength = 4,
}

#[wasm_bindgen]
pub enum HitRecord {
    /// The slot of its body, then that of its definition.
    Collider = 0,
    Distance = 2,
    Point = 3,
    Normal = 6,
    /// The index of the triangle, then that of its material. Both are -1 unless the collider has triangles.
    Face = 9,
    Length = 11,
}

/// Where to draw an object.
#[wasm_bindgen]
pub enum DrawnRecord {
    /// Its slot.
    Body = 0,
    Position = 1,
    Quaternion = 4,
    Length = 8,
}

/// Instance matrices to copy out.
#[wasm_bindgen]
pub enum RunRecord {
    Batch,
    /// The index of the first instance.
    First,
    Count,
    /// The address of the first matrix, counted in 32-bit floats.
    Source,
    Length,
}

/// Why geometry was refused.
#[wasm_bindgen]
pub enum Fault {
    Empty,
    Flat,
    Open,
    MixedWinding,
    InsideOut,
    TooLarge,
    /// Something that TypeScript refuses first.
    Malformed,
}

#[wasm_bindgen]
pub enum FaultRecord {
    Fault,
    /// Of the edges or cells at fault.
    Count,
    Limit,
    Length,
}

/// Why the bytes of a world were refused.
#[wasm_bindgen]
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    NoWorld,
    LaterVersion,
    /// They do not match their checksum.
    Damaged,
    /// They do, and yet describe no world.
    Malformed,
    TooLarge,
}

/// It has one short record, and then either two more or a long one.
#[wasm_bindgen]
pub enum Mailbox {
    /// The room for each short record.
    RecordLength = 19,
}

/// The name of a field, which stands for its offset.
pub trait Field {
    fn offset(self) -> usize;
}

impl Field for usize {
    #[inline(always)]
    fn offset(self) -> usize {
        self
    }
}

macro_rules! fields {
    ($($layout:ty),*) => {$(
        impl Field for $layout {
            #[inline(always)]
            fn offset(self) -> usize {
                self as usize
            }
        }
    )*};
}

fields!(BodyRecord, LeverRecord, ColliderRecord, MassRecord, WorldRecord);
fields!(JointRecord, AxisRecord, SpringRecord, DriveRecord, OrientationRecord, ConeRecord, LoadRecord);
fields!(EventRecord, ContactRecord, QueryRecord, ShapeRecord, PoseRecord, WindRecord);
fields!(CharacterRecord, VehicleRecord, WheelRecord, SoftRecord, PinRecord, GuardRecord);
fields!(ManifoldRecord, HitRecord, DrawnRecord, RunRecord, FaultRecord);
