//! What a joint remembers from step to step about its target and its error.

use crate::math::{clamp, max, min};
use crate::tolerance::MAX_JOINT_CORRECTION;

/// The time in which a direct solve takes out an error that it was left, by a factor of e, in seconds. A sagging span that
/// was pulled tight at once would throw its load.
const RECOVERY_TIME: f32 = 0.4;

/// The most that this time is drawn out by, where an error will not go.
const MOST_PATIENCE: f32 = 1000.0;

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

/// The part of the locks' error that a direct solve leaves be. It came from the sweeps, or from joints that contradict each
/// other, and to take it out at once would fling the bodies.
#[derive(Clone, Copy, Debug)]
pub struct Backlog {
    /// In metres and in radians.
    errors: [f32; 2],
    /// How many times more slowly than usual it is taken out.
    patience: f32,
}

impl Backlog {
    /// That of a joint that has yet to be measured: whatever error it has.
    pub const UNKNOWN: Self = Self { errors: [f32::MAX; 2], patience: 1.0 };

    /// What is to be left of it after a step.
    #[inline]
    pub fn allowed(&self, timestep: f32) -> [f32; 2] {
        let time = RECOVERY_TIME * self.patience;
        [self.errors[0] * (time / (time + timestep)), self.errors[1] * (time / (time + timestep))]
    }

    /// Takes in the `errors` that a swept step left.
    #[inline]
    pub fn note_swept(&mut self, errors: [f32; 2]) {
        self.errors = errors;
    }

    /// The same for a direct step. An error that is not `slight` and has not gone as asked is pressed less hard.
    #[inline(never)]
    pub fn note_direct(&mut self, errors: [f32; 2], slight: [f32; 2], timestep: f32) {
        let (allowed, mut is_stuck) = (self.allowed(timestep), false);
        for (index, error) in errors.into_iter().enumerate() {
            let has_failed = error > max(slight[index], 0.5 * (allowed[index] + self.errors[index]));
            self.errors[index] = if has_failed { error } else { min(error, allowed[index]) };
            is_stuck |= has_failed;
        }
        self.patience = clamp(self.patience * if is_stuck { 2.0 } else { 0.8 }, 1.0, MOST_PATIENCE);
    }
}
