//! One step of a character that is on the ground.

use std::ops::Range;

use super::Hit;
use super::mover::{Mover, REACH, Touch};
use super::slide::Gait;
use crate::math::{Vec3A, max};

/// The most stairs that one step of the world climbs.
const MAX_STAIRS: usize = 4;

/// A stride that gets this share of the way was not blocked.
const UNHINDERED: f32 = 0.999;

/// Where a stride led.
pub struct Walked {
    /// Absent if it has walked off.
    pub ground: Option<Touch>,
    /// The part of the workspace's `met` that it touched on the way, and at the end.
    pub met: Range<usize>,
}

impl Mover<'_> {
    /// Makes a level `stride` from `ground`, and follows the ground up and down. If a step is in the way, the stride is
    /// tried again from the height of its top. That is no more than it takes, so stairs work under a low ceiling.
    pub fn walk(&mut self, stride: Vec3A, ground: &Hit) -> Walked {
        let (up, step_height, skin, start) = (self.up, self.build.step_height, self.build.skin(), self.position);
        let descent = step_height + REACH * skin + stride.length() * self.build.slope_sine / self.build.slope_cosine;
        let progress = |position: Vec3A| (position - start).dot(stride) / stride.length_squared();
        let feet = start.dot(up);

        let mut met = self.slide(stride, Gait::Walk);
        let mut reached = progress(self.position);
        let mut limit = max(self.to_local(ground.point).dot(up), self.position.dot(up)) + step_height;
        let mut best = self.land(met.clone(), descent + max(self.position.dot(up) - feet, 0.0), stride);
        let (mut end, mut height) = (self.position, feet);
        for _ in 0..MAX_STAIRS {
            let top = if reached < UNHINDERED { self.tallest_step(met, stride, limit, ground) } else { break };
            if top <= height {
                break;
            }
            (height, self.position) = (top, start);
            self.sweep(up * (top - feet));
            met = self.slide(stride, Gait::Walk);
            let farther = progress(self.position);
            if farther > reached {
                let walked = self.land(met.clone(), descent + self.position.dot(up) - feet, stride);
                let highest = max(limit, self.position.dot(up) + step_height) + skin;
                if walked.ground.is_some_and(|landing| landing.point.dot(up) <= highest) {
                    (reached, best, end) = (farther, walked, self.position);
                }
            }
            limit = top + step_height;
        }
        self.position = end;
        best
    }

    /// Settles after a slide, which has `met` the last of the workspace's list.
    fn land(&mut self, met: Range<usize>, reach: f32, stride: Vec3A) -> Walked {
        let ground = self.settle(reach, stride);
        self.workspace.met.truncate(met.end);
        self.workspace.met.extend_from_slice(&self.workspace.touches);
        Walked { ground, met: met.start..self.workspace.met.len() }
    }

    /// The height of the tallest step in the way that is no higher than `limit`.
    fn tallest_step(&mut self, met: Range<usize>, stride: Vec3A, limit: f32, ground: &Hit) -> f32 {
        met.fold(f32::MIN, |tallest, index| {
            let touch = self.workspace.met[index];
            // What bears the character is not kicked away, so it has to be climbed.
            let is_step = !self.is_walkable(touch.normal)
                && touch.normal.dot(stride) < 0.0
                && (touch.body == ground.body || !self.is_loose(&touch));
            let top = if is_step { self.top_of(touch, limit) } else { None };
            top.map_or(tallest, |top| max(tallest, top.point.dot(self.up)))
        })
    }
}
