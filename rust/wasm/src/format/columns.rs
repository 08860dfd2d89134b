//! The columns of each table: which cell of a record each one fills, and what it may hold.
//!
//! Columns are numbered in the order that they are listed here, so a new one goes at the end, and zero must mean what was
//! so before it.

use Values::*;

use crate::layout::{
    AxisRecord as Axis, BodyRecord as Body, ColliderRecord as Collider, ConeRecord as Cone, DriveRecord as Drive,
    JointKind, JointRecord as Joint, OrientationRecord as Orientation, SpringRecord as Spring, WorldRecord as World,
};

/// What a column may hold: the limits of the API, or wider ones where a step can take a value past those.
#[derive(Clone, Copy)]
enum Values {
    Flag,
    /// A whole number up to 2, 4, 8 or 63.
    ToTwo,
    ToFour,
    ToEight,
    SixBits,
    Bits,
    Signed,
    Count,
    Substeps,
    IslandSubsteps,
    StepsPerFrame,
    Timestep,
    Fraction,
    Factor,
    Offset,
    Size,
    Gravity,
    Coefficient,
    /// A position or a velocity.
    Motion,
    Finite,
    NotNegative,
    /// A speed, or -1 for none.
    Threshold,
    Lower,
    Upper,
    /// These two may be NaN, which stands for an option that was left out.
    MaybeMotion,
    MaybeNotNegative,
    Anything,
}

/// The least and the greatest of each kind of [`Values`], in their order.
const BOUNDS: [[f64; 2]; Anything as usize + 1] = [
    [0.0, 1.0],
    [0.0, 2.0],
    [0.0, 4.0],
    [0.0, 8.0],
    [0.0, 63.0],
    [0.0, u32::MAX as f64],
    [i32::MIN as f64, i32::MAX as f64],
    [0.0, (1_u64 << 52) as f64],
    [1.0, 256.0],
    [1.0, 4096.0],
    [1.0, 1e6],
    [1e-6, 10.0],
    [0.0, 1.0],
    [-1e6, 1e6],
    [-1e7, 1e7],
    [0.0, 1e7],
    [-1e9, 1e9],
    [0.0, 1e9],
    [-1e18, 1e18],
    [-1e150, 1e150],
    [0.0, f64::INFINITY],
    [-1.0, f64::INFINITY],
    [f64::NEG_INFINITY, 1e18],
    [-1e18, f64::INFINITY],
    [-1e18, 1e18],
    [0.0, f64::INFINITY],
    [f64::NEG_INFINITY, f64::INFINITY],
];

#[derive(Clone, Copy)]
pub struct Column(u8, Values);

impl Column {
    /// Its offset in a record.
    #[inline(always)]
    pub fn cell(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn allows(self, value: f64) -> bool {
        let (kind, [least, greatest]) = (self.1 as u8, BOUNDS[self.1 as usize]);
        let is_within = (least..=greatest).contains(&value) && (kind > StepsPerFrame as u8 || value == value.floor());
        is_within || value.is_nan() && kind >= MaybeMotion as u8
    }

    #[inline(never)]
    pub fn all_allow(columns: &[Self], record: &[f64]) -> bool {
        columns.iter().all(|column| column.allows(record[column.cell()]))
    }
}

/// So many columns that fill the cells from an offset on.
type Run = (u8, u8, Values);

/// The columns of some groups of runs. Each group's offsets count from its own.
#[inline(never)]
fn columns(groups: &[(u8, &[Run])]) -> Vec<Column> {
    let mut columns = Vec::new();
    for &(start, runs) in groups {
        for &(offset, count, values) in runs {
            (0..count).for_each(|index| columns.push(Column(start + offset + index, values)));
        }
    }
    columns
}

pub fn settings() -> Vec<Column> {
    const RUNS: &[Run] = &[
        (World::Gravity as u8, 3, Gravity),
        (World::Timestep as u8, 1, Timestep),
        (World::Substeps as u8, 1, Substeps),
        (World::SleepSpeed as u8, 3, NotNegative),
        (World::Solver as u8, 1, Flag),
        (World::MaxSubsteps as u8, 1, IslandSubsteps),
        (World::BounceSpeed as u8, 1, Threshold),
        (World::IsTuned as u8, 1, Flag),
        (World::ContactHertz as u8, 5, NotNegative),
        (World::Sleeps as u8, 4, Flag),
        (World::MaxStepsPerFrame as u8, 1, StepsPerFrame),
        (World::StepCount as u8, 1, Count),
        (World::Alpha as u8, 2, Fraction),
        (World::LastId as u8, 2, Count),
    ];
    columns(&[(0, RUNS)])
}

pub fn bodies() -> Vec<Column> {
    const RUNS: &[Run] = &[
        (Body::Id as u8, 1, Count),
        (Body::Position as u8, 3, Motion),
        (Body::Quaternion as u8, 4, Finite),
        (Body::Velocity as u8, 6, Motion),
        (Body::Force as u8, 6, Finite),
        (Body::Mass as u8, 1, NotNegative),
        (Body::Mass as u8 + 1, 3, Offset),
        (Body::Mass as u8 + 4, 9, Finite),
        (Body::Locks as u8, 1, SixBits),
        (Body::Kind as u8, 1, ToTwo),
        (Body::Enabled as u8, 2, Flag),
        (Body::LinearDamping as u8, 2, Coefficient),
        (Body::GravityScale as u8, 1, Factor),
        (Body::SleepSpeed as u8, 1, Threshold),
        (Body::CapsSpin as u8, 3, Flag),
        (Body::Gravity as u8, 3, Gravity),
    ];
    columns(&[(0, RUNS)])
}

pub fn colliders() -> Vec<Column> {
    const RUNS: &[Run] = &[
        (Collider::Kind as u8, 1, ToEight),
        (Collider::Size as u8, 3, Size),
        (Collider::Offset as u8, 3, Offset),
        (Collider::Rotation as u8, 4, Finite),
        (Collider::Friction as u8, 1, Coefficient),
        (Collider::Restitution as u8, 1, Fraction),
        (Collider::RollingResistance as u8, 1, Coefficient),
        (Collider::SurfaceVelocity as u8, 3, Gravity),
        (Collider::OneWay as u8, 3, Finite),
        (Collider::Groups as u8, 2, Bits),
        (Collider::Sensor as u8, 1, Flag),
        (Collider::GroupIndex as u8, 1, Signed),
        (Collider::ExplosionScale as u8, 1, Factor),
        (Collider::FrictionCombine as u8, 2, ToFour),
        (Collider::IsSoft as u8, 1, Flag),
    ];
    columns(&[(0, RUNS)])
}

pub fn joints() -> Vec<Column> {
    const COMMON: &[Run] = &[
        (Joint::Id as u8, 1, Count),
        (Joint::Kind as u8, 1, ToEight),
        (Joint::CollideConnected as u8, 1, ToTwo),
        (Joint::Collides as u8, 1, Flag),
        (Joint::BreakForce as u8, 2, NotNegative),
        (Joint::ToWorld as u8, 2, Flag),
        (Joint::MinForce as u8, 1, Lower),
        (Joint::Decay as u8, 1, Coefficient),
        (Joint::IsSoft as u8, 1, Flag),
        (Joint::Hertz as u8, 4, NotNegative),
        (Joint::FrameA as u8, 3, Motion),
        (Joint::FrameA as u8 + 3, 4, Finite),
        (Joint::FrameB as u8, 3, Motion),
        (Joint::FrameB as u8 + 3, 4, Finite),
        (Joint::Cone as u8 + Cone::AboutY as u8, 3, Coefficient),
        (Joint::Cone as u8 + Cone::IsOval as u8, 2, Flag),
        (Joint::OrientationDrive as u8, Spring::Length as u8, MaybeNotNegative),
        (Joint::OrientationDrive as u8 + Orientation::Target as u8, 4, Finite),
        (Joint::OrientationDrive as u8 + Orientation::IsPresent as u8, 1, Flag),
        (Joint::MotorSpin as u8, 3, Motion),
        (Joint::MotorTorque as u8, 1, NotNegative),
        (Joint::Own as u8, Joint::Id as u8 - Joint::Own as u8, Anything),
    ];
    const AXIS: &[Run] = &[
        (Axis::Lower as u8, 1, Lower),
        (Axis::Upper as u8, 1, Upper),
        (Axis::IsLocked as u8, 2, Flag),
        (Axis::Drive as u8, Spring::Length as u8, MaybeNotNegative),
        (Axis::Drive as u8 + Drive::TargetPosition as u8, 2, MaybeMotion),
        (Axis::Drive as u8 + Drive::IsPresent as u8, 1, Flag),
        (Axis::MotorVelocity as u8, 1, Motion),
        (Axis::MotorForce as u8, 1, NotNegative),
    ];
    const fn axis(number: u8) -> (u8, &'static [Run]) {
        (Joint::Axes as u8 + number * Axis::Length as u8, AXIS)
    }
    columns(const { &[(0, COMMON), axis(0), axis(1), axis(2), axis(3), axis(4), axis(5)] })
}

/// What the columns that belong to one `kind` of joint may hold.
pub fn own_to(kind: u32) -> Vec<Column> {
    const DISTANCE: &[Run] = &[(0, 1, Size), (1, 1, Coefficient), (2, 1, Flag)];
    const TARGET: &[Run] = &[
        (0, 1, Coefficient),
        (1, 1, MaybeNotNegative),
        (2, 1, Coefficient),
        (3, 2, NotNegative),
        (5, 1, Flag),
        (6, 3, Motion),
        (9, 4, Finite),
        (13, 3, Motion),
    ];
    let runs = match kind {
        _ if kind == JointKind::Distance as u32 => DISTANCE,
        _ if kind == JointKind::Target as u32 => TARGET,
        _ => &[],
    };
    columns(&[(Joint::Own as u8, runs)])
}
