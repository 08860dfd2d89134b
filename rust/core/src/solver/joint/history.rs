//! What a joint remembers from step to step about its target and its error.

use crate::cache::Stream;
use crate::math::{clamp, max, min};
use crate::solver::Substep;
use crate::tolerance::MAX_JOINT_CORRECTION;

/// The time in which a direct solve takes out an error that it inherits, by a factor of e, in seconds. A sagging span
/// that was pulled tight at once would throw its load.
const RECOVERY_TIME: f32 = 0.4;

/// A joint has come open at this many times its allowed error.
const OPEN_STRAIN: f32 = 2.0;

/// A direct solve has fallen short if it leaves this share of the allowed error.
const SHORTFALL: f32 = 0.25;

/// Two shortfalls in a row are taken for a contradiction between joints, for this many seconds.
const CONTRADICTION_TIME: f32 = 10.0;

/// How fast a stretched joint's stiffness grows, as a share of itself in a second.
const STIFFENING_RATE: f32 = 5.0;

/// A stretched joint's stiffness may at once grow until the joint pulls as hard as it would at this share of its
/// allowed error.
const SLACK_STRAIN: f32 = 0.5;

/// The changes that a caller makes to the length of a rod or a rope. One change is a correction, which gives no speed.
/// A run of them is a winch, whose load must really move.
#[derive(Clone, Copy, Debug, Default)]
pub struct LengthChange {
    /// The change since the last step, in metres.
    change: f32,
    last_change: f32,
    /// How fast the length grows through this step.
    pub speed: f32,
}

impl LengthChange {
    /// Transfers it to or from a world's cache.
    pub fn transfer(&mut self, stream: &mut Stream) {
        let Self { change, last_change, speed } = self;
        stream.scalars([change, last_change, speed, &mut 0.0]);
    }

    pub fn record(&mut self, change: f32) {
        self.change += if change.is_finite() { change } else { 0.0 };
    }

    /// Finds the speed that this step's change and the last one's agree on.
    #[inline]
    pub fn begin_step(&mut self, timestep: f32) {
        let (change, last) = (self.change, self.last_change);
        if change != 0.0 || last != 0.0 {
            let speed = clamp(change, min(last, 0.0), max(last, 0.0)) / timestep;
            *self = Self {
                change: 0.0,
                last_change: change,
                speed: clamp(speed, -MAX_JOINT_CORRECTION, MAX_JOINT_CORRECTION),
            };
        }
    }
}

/// A joint's record of its locks' errors, which limits how fast they are corrected. An error that built up while the
/// joint was iterated would fling the bodies if a direct solve took it out at once.
#[derive(Clone, Copy, Debug)]
pub struct ErrorHistory {
    /// The inherited error that a direct solve takes out only gradually, in metres and in radians.
    inherited: [f32; 2],
    /// Whether the joint has come open, and not yet closed again. It may have been torn, or contradict others, and then
    /// a direct solve would meet it with boundless force. An iterated joint yields instead.
    pub is_open: bool,
    /// For how many more seconds it counts as one whose error a direct solve could not take out.
    pub contradiction_timer: f32,
    /// Whether the last step was direct.
    was_direct: bool,
    /// Whether the last step fell short, by [`SHORTFALL`].
    fell_short: bool,
    /// The stiffness that the next step may have, as the square of a rate of substeps.
    stiffness: f32,
    /// The substeps a second that the last step had.
    pub rate: f32,
}

impl ErrorHistory {
    /// The history of a joint that has yet to be measured. Any error that it has counts as inherited.
    pub const UNKNOWN: Self = Self {
        inherited: [f32::MAX; 2],
        is_open: false,
        contradiction_timer: 0.0,
        was_direct: false,
        fell_short: false,
        stiffness: f32::MAX,
        rate: 0.0,
    };

    /// Transfers it to or from a world's cache.
    pub fn transfer(&mut self, stream: &mut Stream) {
        let Self { inherited: [gap, angle], is_open, contradiction_timer, was_direct, fell_short, stiffness, rate } =
            self;
        stream.scalars([gap, angle, &mut 0.0, &mut 0.0]);
        stream.scalars([contradiction_timer, stiffness, rate, &mut 0.0]);
        stream.flags(&mut [is_open, was_direct, fell_short]);
    }

    /// The inherited error that may remain after a step.
    #[inline]
    pub fn tolerated(&self, timestep: f32) -> [f32; 2] {
        let kept = RECOVERY_TIME / (RECOVERY_TIME + timestep);
        [self.inherited[0] * kept, self.inherited[1] * kept]
    }

    /// Whether this is an iterated step that follows a direct one.
    #[inline]
    pub fn leaves_direct(&self, substep: &Substep) -> bool {
        self.was_direct && !substep.is_direct
    }

    /// The share of its usual stiffness that an iterated joint has. A stretched joint stiffens slowly when it is given
    /// more substeps, or it would launch its load.
    #[inline]
    pub fn stiffness_share(&self, substep: &Substep) -> f32 {
        if substep.is_sprung && !substep.is_exact {
            min(self.stiffness / (substep.rate * substep.rate), 1.0)
        } else {
            1.0
        }
    }

    /// Records the `errors` that a step left, given the `allowed_errors`.
    #[inline]
    pub fn record(&mut self, errors: [f32; 2], allowed_errors: [f32; 2], substep: &Substep) {
        let most = if substep.is_direct { self.tolerated(substep.timestep) } else { errors };
        self.inherited = [min(errors[0], most[0]), min(errors[1], most[1])];
        let falls_short =
            max((errors[0] - most[0]) / allowed_errors[0], (errors[1] - most[1]) / allowed_errors[1]) > SHORTFALL;
        // The errors that a heavy load's impact leaves tell of no contradiction.
        self.contradiction_timer = if falls_short && self.fell_short && !substep.is_pinched {
            CONTRADICTION_TIME
        } else {
            self.contradiction_timer - substep.timestep
        };
        (self.was_direct, self.fell_short, self.rate) = (substep.is_direct, falls_short, substep.rate);
        let strain = max(errors[0] / allowed_errors[0], errors[1] / allowed_errors[1]);
        self.is_open =
            strain > if self.is_open { 1.0 } else { OPEN_STRAIN } && !(substep.is_direct && substep.is_pinched);
        self.stiffness = self.stiffness_share(substep)
            * substep.rate
            * substep.rate
            * max(1.0 + STIFFENING_RATE * substep.timestep, SLACK_STRAIN / strain);
    }
}
