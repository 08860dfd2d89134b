//! The joint constraint as it is kept from step to step.

use std::f32::consts::TAU;

use super::definition::{Coordinates, Freedom, JointLoad, JointSettings};
use super::history::{ErrorHistory, LengthChange};
use crate::body::Bodies;
use crate::math::{Vec3A, max, set_bits};
use crate::solver::Conditions;
use crate::solver::graph::Constraint;
use crate::storage::{BodyId, JointId};
use crate::tolerance::{ALLOWED_BEND, ALLOWED_GAP, JOINT};

/// The share of its last substeps that an iterated joint asks for again. At just under a half, they halve from step to
/// step.
const LINGERING_SHARE: f32 = 0.49;

/// A joint's optional scalar rows are numbered in solving order: twelve drives, the nearer stops of six limits, the
/// cone, and the farther stops. Limits come last so that they take priority.
pub const FIRST_LIMIT: usize = 12;
/// The number of the cone's row.
pub const CONE: usize = 18;
/// The row of the first axis's farther stop.
pub const FIRST_FAR_STOP: usize = 19;
/// The bits for the two turn drives follow those of the scalar rows.
pub const FIRST_TURN_DRIVE: usize = 25;

/// Limits that are nearer together than this, in metres or radians, could be crossed in a substep, so both stops get a
/// row.
const NARROW_RANGE: f32 = 0.25;

/// The first of the three angular coordinates.
pub const TWIST: usize = 3;

/// A drive that exerts more than this share of its limit has stalled.
const STALLED: f32 = 0.99;

/// The specialised forms that the solver has for joints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    /// One coordinate.
    Distance,
    /// Three locked coordinates and nothing else.
    Ball,
    /// All six.
    General,
}

/// A joint, with what the solver remembers of it. What every kind reads comes first.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct JointConstraint {
    /// The last step's mean load.
    pub load: JointLoad,
    /// The last substep's impulse on each locked coordinate, apart from its reaction to the other rows.
    pub lock_impulses: [f32; 6],
    /// The body of the base frame, unless that is in the world.
    pub base: Option<BodyId>,
    /// The body of the moving frame.
    pub moving: BodyId,
    /// The joint that this is.
    pub id: JointId,
    /// One bit for each optional row that it has.
    pub rows: u32,
    /// One bit for each drive that holds itself on a limit.
    pub stopped_rows: u32,
    /// Whether the base and the moving body are dynamic.
    pub is_dynamic: [bool; 2],
    /// How far it may open under load, in metres.
    pub allowed_sag: f32,
    /// The substeps a second at which its recent load would open it no more than is allowed.
    pub demand: f32,
    /// The substeps a second that it would take to follow the curve of its anchors.
    pub swing_demand: f32,
    pub(super) error_history: ErrorHistory,
    pub(super) length_change: LengthChange,
    /// How many joints were made before it.
    pub serial: u32,
    /// Whether its settings make it soft.
    pub is_soft: bool,
    pub(super) kind: JointKind,
    /// Where each coordinate is locked, or NaN.
    pub(super) locks: [f32; 6],
    /// What it holds.
    pub settings: JointSettings,
    /// The last substep's impulse on each scalar row.
    pub row_impulses: [f32; FIRST_TURN_DRIVE],
    /// The last substep's impulse from each turn drive, along the world's axes.
    pub turn_impulses: [Vec3A; 2],
}

impl JointConstraint {
    /// A joint that has carried nothing yet.
    pub fn new(base: Option<BodyId>, moving: BodyId, settings: &JointSettings) -> Self {
        let mut joint = Self {
            load: JointLoad::default(),
            lock_impulses: [0.0; 6],
            base,
            moving,
            id: JointId::default(),
            rows: 0,
            stopped_rows: 0,
            is_dynamic: [false; 2],
            allowed_sag: 1.0,
            demand: 0.0,
            swing_demand: 0.0,
            error_history: ErrorHistory::UNKNOWN,
            length_change: LengthChange::default(),
            serial: 0,
            is_soft: false,
            kind: JointKind::General,
            locks: [0.0; 6],
            settings: *settings,
            row_impulses: [0.0; FIRST_TURN_DRIVE],
            turn_impulses: [Vec3A::ZERO; 2],
        };
        joint.configure(settings);
        joint
    }

    /// Changes what the joint holds. The rows that remain keep their impulses.
    pub fn configure(&mut self, settings: &JointSettings) {
        self.length_change.record(length(settings) - length(&self.settings));
        self.settings = *settings;
        (self.rows, self.is_soft) = (optional_rows(settings), settings.softness.is_some());
        self.locks = settings.axes.map(|axis| axis.lock().unwrap_or(f32::NAN));
        let kind = kind_of(settings, self.rows);
        if std::mem::replace(&mut self.kind, kind) != kind {
            self.forget_impulses();
        }
    }

    /// Is called once before each step that it is in.
    #[inline]
    pub fn begin_step(&mut self, timestep: f32) {
        self.length_change.begin_step(timestep);
    }

    /// Zeroes its impulses, so that the next step has no warm start.
    pub fn forget_impulses(&mut self) {
        (self.lock_impulses, self.row_impulses) = Default::default();
        (self.turn_impulses, self.load) = Default::default();
    }

    /// Forgets all that it has learnt from steps, the last of which overflowed. A NaN would never fade.
    pub fn forget_overflow(&mut self) {
        self.forget_impulses();
        (self.demand, self.swing_demand, self.error_history) = (0.0, 0.0, ErrorHistory::UNKNOWN);
    }

    /// The least that it asks for after its last step. An impact goes on ringing through joints once its contact has
    /// parted.
    #[inline]
    pub fn lingering_demand(&self) -> f32 {
        LINGERING_SHARE * self.error_history.rate
    }

    /// The shortest lever arm that it swings on, in metres. A rod or a rope is one itself.
    #[inline]
    pub fn lever(&self) -> f32 {
        let arm = self.allowed_sag / ALLOWED_GAP;
        let own = if self.kind == JointKind::Distance { length(&self.settings) } else { arm };
        if own < arm { max(own, self.allowed_sag) } else { arm }
    }

    /// Whether the solver would have the same form for it with other `settings`.
    pub fn keeps_kind(&self, settings: &JointSettings) -> bool {
        self.kind == kind_of(settings, optional_rows(settings))
    }

    /// Whether it is better iterated than solved directly, given whether other joints `may_contradict` it.
    pub fn must_be_iterated(&self, may_contradict: bool) -> bool {
        !self.is_soft && (self.error_history.is_open || may_contradict && self.error_history.contradiction_timer > 0.0)
    }

    /// Whether any of its axes has a drive.
    pub fn has_drives(&self) -> bool {
        self.rows & ((1 << FIRST_LIMIT) - 1) != 0
    }

    /// What its demand would be if it bore this `force`, or if its drives pressed on its limits with all their
    /// strength.
    #[inline]
    pub fn demand_under(&self, force: f32, may_stall: bool, bodies: &Bodies, conditions: Conditions) -> f32 {
        let inertias = [0, 1].map(|side| self.is_dynamic[side].then(|| &bodies.records[self.ends()[side]].inertia));
        let linear = inertias.iter().flatten().map(|it| it.inverse_mass).sum::<f32>() / self.allowed_sag;
        let mut load = force * linear;
        if may_stall {
            let angular =
                inertias.iter().flatten().map(|it| it.inverse_moments.min_element()).sum::<f32>() / ALLOWED_BEND;
            let limited = set_bits((self.rows >> FIRST_LIMIT & 0b11_1111).into());
            for (index, axis) in limited.map(|index| (index, &self.settings.axes[index])) {
                load = max(load, axis.stalling_force() * if index < TWIST { linear } else { angular });
            }
        }
        conditions.demand_under(load, JOINT)
    }

    /// Whether the last step's load was more than it can bear.
    pub fn is_overloaded(&self, factor: f32) -> bool {
        self.load.force.length() > factor * self.settings.break_force
            || self.load.torque.length() > factor * self.settings.break_torque
    }

    /// Whether it can break, or has a motor that is set to run.
    pub fn needs_monitoring(&self) -> bool {
        self.settings.break_force.is_finite()
            || self.settings.break_torque.is_finite()
            || self.is_running(f32::INFINITY)
    }

    /// Whether a motor is set to run and has not stalled, in substeps of `h` seconds. However slowly it turns, its
    /// bodies must not fall asleep.
    pub fn is_running(&self, h: f32) -> bool {
        let drives = self.settings.axes.iter().flat_map(|axis| axis.drives);
        let runs_freely = |speed: bool, impulse: f32, limit: f32| speed && impulse.abs() < STALLED * limit * h;
        drives.zip(self.row_impulses).enumerate().any(|(number, (drive, impulse))| {
            let is_at_limit = h.is_finite()
                && self.rows >> (FIRST_LIMIT + number / 2) & 1 != 0
                && (self.row_impulses[FIRST_LIMIT + number / 2] > 0.0 || self.stopped_rows >> number & 1 != 0);
            drive.filter(|_| !is_at_limit).is_some_and(|drive| {
                let limit = if impulse < 0.0 { -drive.min_force } else { drive.max_force };
                runs_freely(drive.target_velocity != 0.0, impulse, limit)
            })
        }) || self.settings.turn_drives.iter().zip(self.turn_impulses).any(|(drive, impulse)| {
            drive.is_some_and(|drive| {
                runs_freely(drive.target_velocity != Vec3A::ZERO, impulse.length(), drive.max_torque)
            })
        })
    }
}

/// The length of a rod or a rope. It is NaN for any other joint.
fn length(settings: &JointSettings) -> f32 {
    match settings.axes[0].freedom {
        Freedom::Locked(length) | Freedom::Limited { upper: length, .. }
            if settings.coordinates == Coordinates::Distance =>
        {
            length
        }
        _ => f32::NAN,
    }
}

/// The form for a joint that has these optional `rows`.
fn kind_of(settings: &JointSettings, rows: u32) -> JointKind {
    let (linear, angular) = settings.axes.split_at(TWIST);
    let is_ball = rows == 0
        && linear.iter().all(|axis| axis.freedom == Freedom::Locked(0.0))
        && angular.iter().all(|axis| axis.lock().is_none());
    match settings.coordinates {
        Coordinates::Distance => JointKind::Distance,
        Coordinates::Frames if is_ball => JointKind::Ball,
        Coordinates::Frames => JointKind::General,
    }
}

fn optional_rows(settings: &JointSettings) -> u32 {
    let has_frames = settings.coordinates == Coordinates::Frames;
    let mut rows = 0;
    for (index, axis) in settings.axes.iter().enumerate().take(if has_frames { 6 } else { 1 }) {
        let is_limited = match axis.freedom {
            Freedom::Locked(_) => continue,
            Freedom::Limited { lower, upper } => lower < upper && (index < TWIST || upper - lower < TAU),
            Freedom::Free => false,
        };
        let is_narrow = matches!(axis.freedom, Freedom::Limited { lower, upper } if upper - lower < NARROW_RANGE);
        rows |= u32::from(is_limited) << (FIRST_LIMIT + index)
            | u32::from(is_limited && is_narrow) << (FIRST_FAR_STOP + index);
        rows |= (u32::from(axis.drives[0].is_some()) | u32::from(axis.drives[1].is_some()) << 1) << (2 * index);
    }
    if has_frames {
        let [first, second] = settings.turn_drives.map(|drive| u32::from(drive.is_some()));
        rows |= u32::from(settings.cone.is_some()) << CONE | (first | second << 1) << FIRST_TURN_DRIVE;
    }
    rows
}

impl Constraint for JointConstraint {
    const KINDS: usize = 3;

    fn kind(&self) -> usize {
        self.kind as usize
    }

    /// A joint to the world has its body at both ends.
    fn ends(&self) -> [BodyId; 2] {
        [self.base.unwrap_or(self.moving), self.moving]
    }

    fn moves(&self) -> [bool; 2] {
        self.is_dynamic
    }

    fn scale_impulses(&mut self, factor: f32) {
        self.lock_impulses.iter_mut().for_each(|impulse| *impulse *= factor);
        for number in set_bits(self.rows.into()) {
            match number.checked_sub(FIRST_TURN_DRIVE) {
                Some(drive) => self.turn_impulses[drive] *= factor,
                None => self.row_impulses[number] *= factor,
            }
        }
    }
}
