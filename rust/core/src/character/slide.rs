//! Moving the capsule along what it meets: gather planes, find the nearest move that they allow, sweep, and repeat.

use std::ops::Range;

use super::bounds::{Bound, nearest_allowed};
use super::mover::{Mover, Scope};
use crate::math::{Vec3A, max, min};

const MAX_PASSES: usize = 5;
const MAX_RECOVERIES: usize = 4;

/// How a move takes slopes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    /// Walkable slopes lift the move without slowing or turning it, and steeper ones are upright walls.
    Walk,
    /// It ends on the first walkable slope.
    Fall,
    /// Every surface is as it is.
    Drift,
}

impl Mover<'_> {
    /// Moves as far toward the end of `translation` as sliding gets. Returns the part of the workspace's `met` that it touched
    /// on the way.
    #[inline(never)]
    pub fn slide(&mut self, translation: Vec3A, gait: Gait) -> Range<usize> {
        let (start, first) = (self.position, self.workspace.met.len());
        self.workspace.bounds.clear();
        for pass in (0..MAX_PASSES).filter(|_| translation != Vec3A::ZERO) {
            let (moved, mut has_landed) = (self.position - start, false);
            self.feel();
            for index in 0..self.workspace.touches.len() {
                let touch = self.workspace.touches[index];
                // It backs out of the skin that a sweep has used up. Any other overlap only gets no deeper.
                let backs_out = pass > 0 && touch.depth < 1.5 * self.build.skin();
                self.add_bound(touch.normal, if backs_out { touch.depth } else { min(touch.depth, 0.0) }, moved, gait);
                self.workspace.met.push(touch);
                has_landed |=
                    gait == Gait::Fall && self.is_walkable(touch.normal) && touch.normal.dot(translation) < 0.0;
            }
            // Planes that leave no room between them can meet very far away.
            let farthest = translation.length() / self.build.slope_cosine + self.build.radius;
            if has_landed
                || self.sweep((self.allowed_move(translation, gait) - moved).clamp_length_max(farthest)) == 1.0
            {
                break;
            }
        }
        first..self.workspace.met.len()
    }

    /// [`slide`](Self::slide), among the obstacles of a `scope`.
    pub fn slide_among(&mut self, scope: Scope, translation: Vec3A, gait: Gait) -> Range<usize> {
        if translation == Vec3A::ZERO {
            return 0..0;
        }
        self.set_scope(scope);
        let met = self.slide(translation, gait);
        self.set_scope(Scope::All);
        met
    }

    /// Moves out of whatever the capsule has sunk into, other characters aside, but not into anything else.
    pub fn recover(&mut self) {
        for _ in 0..MAX_RECOVERIES {
            self.feel();
            let skin = self.build.skin();
            if !self.workspace.touches.iter().any(|touch| touch.depth > 0.5 * skin && !touch.is_character) {
                return;
            }
            self.set_scope(Scope::Things);
            self.feel();
            self.workspace.bounds.clear();
            for index in 0..self.workspace.touches.len() {
                let touch = self.workspace.touches[index];
                self.add_bound(touch.normal, touch.depth, Vec3A::ZERO, Gait::Walk);
            }
            self.sweep(self.allowed_move(Vec3A::ZERO, Gait::Walk).clamp_length_max(self.build.height));
            self.set_scope(Scope::All);
        }
    }

    /// Adds the bound that keeps a move, of which `moved` has been made, `push` farther out along a `normal`.
    pub fn add_bound(&mut self, normal: Vec3A, push: f32, moved: Vec3A, gait: Gait) {
        let is_wall = gait == Gait::Walk && normal.dot(self.up) > 0.0 && !self.is_walkable(normal);
        let (normal, share) = if is_wall { self.flatten(normal).normalize_and_length() } else { (normal, 1.0) };
        self.workspace.bounds.push(Bound { normal, least: normal.dot(moved) + push / share });
    }

    fn allowed_move(&self, mut goal: Vec3A, gait: Gait) -> Vec3A {
        for bound in self.workspace.bounds.iter().filter(|bound| gait == Gait::Walk && self.is_walkable(bound.normal)) {
            goal += self.up * (max(bound.shortfall(goal), 0.0) / bound.normal.dot(self.up));
        }
        nearest_allowed(goal, &self.workspace.bounds)
    }
}
