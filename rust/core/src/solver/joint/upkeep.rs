//! What a joint remembers from step to step about its target and its error.

use crate::math::{clamp, max, min};
use crate::solver::Substep;
use crate::tolerance::MAX_JOINT_CORRECTION;

/// The time in which a direct solve takes out an error that it was left, by a factor of e, in seconds. A sagging span that
/// was pulled tight at once would throw its load.
const RECOVERY_TIME: f32 = 0.4;

/// A joint has come open at this many times its allowed error.
const OPEN: f32 = 2.0;

/// A direct solve has fallen short if it leaves this share of the allowed error.
const SHORTFALL: f32 = 0.25;

/// Twice running, that is taken for a contradiction, for this many seconds.
const DOUBT_TIME: f32 = 10.0;

/// How fast a stretched joint's stiffness grows, as a share of itself in a second.
const STIFFENING: f32 = 5.0;

/// It may at once grow until it pulls as hard as at this share of its allowed error.
const SLACK: f32 = 0.5;

/// The changes that a caller makes to the length of a rod or a rope. One change is a correction, which gives no speed. A run
/// of them is a winch, whose load must really move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reel {
    /// Since the last step, in metres.
    change: f32,
    last_change: f32,
    /// How fast the length grows through this step.
    pub speed: f32,
}

impl Reel {
    pub fn pay_out(&mut self, change: f32) {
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

/// The locks' error as the last step left it, and the part of that which a direct solve leaves be. That came from the
/// sweeps, and to take it out at once would fling the bodies.
#[derive(Clone, Copy, Debug)]
pub struct Backlog {
    /// In metres and in radians.
    left: [f32; 2],
    /// Whether the joint has come open, and not yet closed again. It may have been torn, or contradict others, and then a
    /// direct solve would meet it with boundless force. Sweeps give way instead.
    pub is_open: bool,
    /// For how many more seconds it counts as one whose error a direct solve could not take out.
    pub doubt: f32,
    /// Whether the last step was direct.
    was_direct: bool,
    /// Whether that fell short.
    fell_short: bool,
    /// The stiffness that the next step may have, as the square of a rate of substeps.
    stiffness: f32,
    /// The substeps a second that the last step had.
    pub rate: f32,
}

impl Backlog {
    /// That of a joint that has yet to be measured: whatever error it has.
    pub const UNKNOWN: Self = Self {
        left: [f32::MAX; 2],
        is_open: false,
        doubt: 0.0,
        was_direct: false,
        fell_short: false,
        stiffness: f32::MAX,
        rate: 0.0,
    };

    /// What is to be left of it after a step.
    #[inline]
    pub fn allowed(&self, timestep: f32) -> [f32; 2] {
        let kept = RECOVERY_TIME / (RECOVERY_TIME + timestep);
        [self.left[0] * kept, self.left[1] * kept]
    }

    /// Whether this is a swept step that follows a direct one.
    #[inline]
    pub fn leaves_direct(&self, substep: &Substep) -> bool {
        self.was_direct && !substep.is_direct
    }

    /// The share of its usual stiffness that a swept joint has. One that is stretched stiffens slowly when it is given more
    /// substeps, or it would be a catapult.
    #[inline]
    pub fn stiffness_share(&self, substep: &Substep) -> f32 {
        if substep.is_sprung && !substep.is_exact {
            min(self.stiffness / (substep.rate * substep.rate), 1.0)
        } else {
            1.0
        }
    }

    /// Takes in the `errors` that a step left, and those that are `slight`.
    #[inline]
    pub fn note(&mut self, errors: [f32; 2], slight: [f32; 2], substep: &Substep) {
        let most = if substep.is_direct { self.allowed(substep.timestep) } else { errors };
        self.left = [min(errors[0], most[0]), min(errors[1], most[1])];
        let falls_short = max((errors[0] - most[0]) / slight[0], (errors[1] - most[1]) / slight[1]) > SHORTFALL;
        self.doubt = if falls_short && self.fell_short { DOUBT_TIME } else { self.doubt - substep.timestep };
        (self.was_direct, self.fell_short, self.rate) = (substep.is_direct, falls_short, substep.rate);
        let strain = max(errors[0] / slight[0], errors[1] / slight[1]);
        self.is_open = strain > if self.is_open { 1.0 } else { OPEN };
        self.stiffness = self.stiffness_share(substep)
            * substep.rate
            * substep.rate
            * max(1.0 + STIFFENING * substep.timestep, SLACK / strain);
    }
}
