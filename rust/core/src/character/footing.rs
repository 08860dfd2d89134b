//! Finding what a character stands on.

use super::bounds::nearest_allowed;
use super::mover::{Mover, REACH, Touch};
use super::slide::Gait;
use crate::math::{Vec3A, max, min};

/// How far past a steep touch its top is looked for, in radii. The farther ones get past bevels and leaning risers.
const INSETS: [f32; 4] = [0.02, 0.1, 0.3, 1.0];

/// How far a top may lie below the touch, in radii, as it does behind a ridge.
const DIP: f32 = 0.1;

/// A normal that rises less than this bears no weight.
const UPRIGHT: f32 = 0.01;

impl Mover<'_> {
    /// Puts the character on ground that is at most `reach` below, or leaves it where it is. `stride` is its last move.
    #[inline(never)]
    pub fn settle(&mut self, reach: f32, stride: Vec3A) -> Option<Touch> {
        let start = self.position;
        self.feel();
        let is_down = self.workspace.touches.iter().any(|touch| self.is_walkable(touch.normal));
        let share = if is_down { 0.0 } else { self.sweep(self.up * -reach) };
        let mut ground = if share < 1.0 { self.stand(share * reach, stride) } else { None };
        if ground.is_none() && share < 1.0 {
            // At the foot of a steep bank, the ground is a little aside as well as down.
            self.slide(self.up * ((share - 1.0) * reach), Gait::Fall);
            if self.flatten(self.position - start).length() <= stride.length() + REACH * self.build.skin() {
                ground = self.stand(0.0, stride);
            }
        }
        if ground.is_none() {
            self.position = start;
        }
        ground
    }

    /// The walkable top of what a steep touch is the side or the edge of, if that is no higher than `limit`.
    pub fn top_of(&mut self, touch: Touch, limit: f32) -> Option<Touch> {
        let (room, radius) = (limit + self.build.skin() - touch.point.dot(self.up), self.build.radius);
        if room <= 0.0 || touch.is_character {
            return None;
        }
        let inward = self.flatten(touch.normal).normalize_or_zero() * -radius;
        INSETS.into_iter().find_map(|inset| {
            let hit = self.ray_down(touch.point + inward * inset + self.up * room, room + min(inset, DIP) * radius);
            hit.filter(|hit| hit.depth > 0.0 && self.is_walkable(hit.normal))
        })
    }

    /// Stands on what it touches, if it can, and rises out of its skin by no more than `dropped`.
    #[inline(never)]
    fn stand(&mut self, dropped: f32, stride: Vec3A) -> Option<Touch> {
        self.feel();
        let (mut lift, mut has_floor) = (f32::MIN, false);
        for &Touch { normal, depth, .. } in &self.workspace.touches {
            let (rise, is_walkable) = (normal.dot(self.up), self.is_walkable(normal));
            if rise > UPRIGHT {
                let most = dropped + if is_walkable { REACH * self.build.skin() } else { 0.0 };
                (lift, has_floor) = (max(lift, min(depth / rise, most)), has_floor || is_walkable);
            }
        }
        let ground = self.support(stride)?;
        self.position += self.up * if has_floor { lift } else { max(lift, 0.0) };
        Some(ground)
    }

    fn support(&mut self, stride: Vec3A) -> Option<Touch> {
        let up = self.up;
        let flatter = |best: Touch, touch: Touch| if touch.normal.dot(up) > best.normal.dot(up) { touch } else { best };
        let flattest =
            self.workspace.touches.iter().copied().reduce(flatter).filter(|it| it.normal.dot(up) > UPRIGHT)?;
        if self.is_walkable(flattest.normal) {
            return Some(flattest);
        }
        self.workspace.bounds.clear();
        for index in 0..self.workspace.touches.len() {
            let touch = self.workspace.touches[index];
            if touch.normal.dot(up) > UPRIGHT
                && let Some(top) = self.stair_under(touch, stride)
            {
                return Some(top);
            }
            self.add_bound(touch.normal, 0.0, Vec3A::ZERO, Gait::Drift);
        }
        // Steep faces hold it between them if their crease is walkable.
        (nearest_allowed(-up, &self.workspace.bounds).length() <= self.build.slope_sine)
            .then_some(Touch { normal: up, ..flattest })
    }

    /// An edge bears a character that is climbing it, or has a floor close below. From a cliff's, it slips off.
    fn stair_under(&mut self, touch: Touch, stride: Vec3A) -> Option<Touch> {
        let (radius, step_height) = (self.build.radius, self.build.step_height);
        let top = self.top_of(touch, touch.point.dot(self.up) + step_height)?;
        let is_borne = touch.normal.dot(stride) < 0.0
            || self
                .ray_down(self.position + self.up * radius, step_height + 2.0 * radius)
                .is_some_and(|floor| self.is_walkable(floor.normal));
        is_borne.then_some(top)
    }
}
