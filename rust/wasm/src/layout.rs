//! Where each field of each record lies, counted in 64-bit floats. TypeScript imports these as they are.

use wasm_bindgen::prelude::*;

/// A row of a world's table of bodies, which live vectors read and write.
#[wasm_bindgen]
pub enum BodyRow {
    Position = 0,
    Quaternion = 3,
    Velocity = 7,
    AngularVelocity = 10,
    /// What the next step applies.
    Force = 13,
    Torque = 16,
    /// The [`Edit`]s that the world has yet to apply. Each is in the edit queue.
    Edits = 19,
    Length = 20,
}

/// One bit for each way in which JavaScript changes a row.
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

#[wasm_bindgen]
pub enum BodyRecord {
    Kind,
    Enabled,
    CanSleep,
    LinearDamping,
    AngularDamping,
    GravityScale,
    Locks,
    /// Negative for the world's.
    SleepSpeed,
    CapsSpin,
    RecyclesContacts,
    /// Whether `Gravity` stands in for the world's.
    HasGravity,
    Gravity,
    Length = 14,
}

/// A primitive's dimensions are a record of their own.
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
    Length = 21,
}

#[wasm_bindgen]
pub enum FrameRecord {
    Position = 0,
    Quaternion = 3,
    Length = 7,
}

/// A drive on one axis of a joint, or on its whole rotation.
#[wasm_bindgen]
pub enum DriveRecord {
    Stiffness = 0,
    Damping = 1,
    StiffnessPerMass = 2,
    DampingPerMass = 3,
    MinForce = 4,
    MaxForce = 5,
    TargetPosition = 6,
    TargetVelocity = 7,
    TargetRotation = 8,
    TargetSpin = 12,
    Length = 15,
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
    /// The slot of a joint, of a sensor, or of the first of two colliders.
    First = 7,
    /// The slot of the other collider.
    Second = 8,
    Speed = 9,
    Length = 10,
}

#[wasm_bindgen]
pub enum ContactRecord {
    /// Its slot.
    ColliderA = 0,
    ColliderB = 1,
    Point = 2,
    Normal = 5,
    Depth = 8,
    NormalImpulse = 9,
}

/// It follows a [`ContactRecord`].
#[wasm_bindgen]
pub enum ManifoldPointRecord {
    Index = 10,
    Id = 11,
    Persisted = 12,
    SubstepImpulse = 13,
    OpeningSpeed = 14,
    Friction = 15,
    Rolling = 18,
    Twist = 21,
}

#[wasm_bindgen]
pub enum MassRecord {
    Mass = 0,
    Center = 1,
    Inertia = 4,
    Length = 13,
}

#[wasm_bindgen]
pub enum SettingsRecord {
    Gravity = 0,
    Timestep = 3,
    Substeps = 4,
    SleepSpeed = 5,
    SleepSpin = 6,
    TimeToSleep = 7,
    /// A `SolverKind`.
    Solver = 8,
    /// `Substeps` counts in its place if that is more.
    MaxSubsteps = 9,
    /// Negative for none.
    BounceSpeed = 10,
    /// Whether a `TuningRecord` follows.
    IsTuned = 11,
    Length = 12,
}

/// It follows a [`SettingsRecord`].
#[wasm_bindgen]
pub enum TuningRecord {
    ContactHertz = 12,
    ContactDampingRatio,
    PushSpeed,
    MaxSpeed,
    RecycleDistance,
    Sleeps,
    IsContinuous,
    StartsWarm,
    IsSpeculative,
}

#[wasm_bindgen]
pub enum SolverKind {
    SoftStep,
    Xpbd,
}

#[wasm_bindgen]
pub enum StatsRecord {
    Bodies,
    AwakeBodies,
    Colliders,
    Joints,
    Pairs,
    Manifolds,
    LimitedIslands,
    Bytes,
    Length,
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
    /// Its slot.
    Collider = 0,
    Distance = 1,
    Point = 2,
    Normal = 5,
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

/// A handle is a slot with a generation above it. It has 30 bits, so that JavaScript never boxes one.
#[wasm_bindgen]
pub enum Handle {
    SlotMask = 0x00ff_ffff,
    Mask = 0x3fff_ffff,
}

#[wasm_bindgen]
pub enum Mailbox {
    /// How many records it holds.
    Places = 3,
    /// The room for each.
    RecordLength = 22,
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

fields!(FrameRecord, DriveRecord, LoadRecord, EventRecord, ContactRecord, ManifoldPointRecord);
fields!(BodyRow, BodyRecord, ColliderRecord, MassRecord, SettingsRecord, TuningRecord, StatsRecord);
fields!(QueryRecord, ShapeRecord, WindRecord, ManifoldRecord);
fields!(HitRecord, DrawnRecord, RunRecord, FaultRecord);
