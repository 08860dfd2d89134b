//! Manifold reduction: from all the points at which two pieces may touch, to the few that the solver is given.
//!
//! Four points that span the most area are enough between flat surfaces, where every other point's gap lies in the
//! plane through theirs. On a rough surface, a point whose gap lies below that plane would touch first, so the lowest
//! of those are kept as well. What is still left out limits how long the patch may be recycled.

use super::pair::Pair;
use super::patch::{Patch, PatchPoint, deepest};
use crate::math::{Vec3A, max, min};
use crate::tolerance::Tolerance;

/// How many points span a flat patch.
const SPANNING_POINTS: usize = 4;

/// Among points that are level, the farthest in this direction comes first, so that the choice does not flicker.
const TIE_BREAK: Vec3A = Vec3A::new(0.6, 0.7, 0.4);

/// A point of a moving shape may go unguarded if it can sink by no more than this share of the motion in a step.
const PASSING_DEPTH: f32 = 0.05;

impl Patch {
    /// Takes the `candidates` that hold the others up.
    #[inline]
    pub fn select(&mut self, candidates: &[PatchPoint], pair: &Pair) {
        self.points.clear();
        if candidates.len() <= SPANNING_POINTS {
            candidates.iter().for_each(|&point| self.points.push(point));
        } else {
            self.reduce(candidates, pair.tolerance, pair.reach - pair.tolerance.margin);
        }
    }

    /// The same for many candidates, on a pair that goes `motion` metres in a step.
    fn reduce(&mut self, candidates: &[PatchPoint], tolerance: Tolerance, motion: f32) {
        self.select_spanning(candidates, tolerance);
        // A faster pair uses up any slack in this step.
        if motion < tolerance.margin {
            self.slack = self.slack_for(candidates, tolerance);
        }
        self.select_unguarded(candidates, tolerance, 0.25 * tolerance.slop() + PASSING_DEPTH * motion);
        // A full patch may have left out points that are nearly as low.
        if self.points.is_full() {
            self.slack = tolerance.slop();
        }
    }

    /// Takes a deep point, and up to three that span the most area with it, in order around their outline.
    fn select_spanning(&mut self, candidates: &[PatchPoint], tolerance: Tolerance) {
        let (normal, lowest) = (self.normal, deepest(candidates));
        let level = lowest + 0.5 * tolerance.slop();
        let (first, _) =
            best(
                candidates,
                |point| if point.separation() <= level { point.position().dot(TIE_BREAK) } else { f32::MIN },
            );
        // A point that bears load is worth more than a wider one that is still in the air.
        let fade = tolerance.margin;
        let worth = |point: PatchPoint| fade / (fade + point.separation() - lowest);
        let a = first.position();
        let (second, _) = best(candidates, |point| point.position().distance_squared(a) * worth(point));
        let b = second.position();
        let (left, least_area) = (normal.cross(b - a), tolerance.slop() * a.distance(b));
        let (third, area) = best(candidates, |point| left.dot(point.position() - a).abs() * worth(point));
        self.points.extend([first, second]);
        if area <= least_area {
            return;
        }
        self.points.push(third);
        let c = third.position();
        let up = normal * left.dot(c - a).signum();
        let outward = [(b - a).cross(up), (c - b).cross(up), (a - c).cross(up)];
        let areas = |p: Vec3A| Vec3A::new(outward[0].dot(p - a), outward[1].dot(p - b), outward[2].dot(p - c));
        let (fourth, area) = best(candidates, |point| areas(point.position()).max_element() * worth(point));
        if area > least_area {
            self.points.insert(areas(fourth.position()).max_position() + 1, fourth);
        }
    }

    /// Adds the lowest of the points whose gaps are less than those already taken would give them, by over `depth`.
    fn select_unguarded(&mut self, candidates: &[PatchPoint], tolerance: Tolerance, depth: f32) {
        let (origin, slope) = (self.points[0], self.gap_gradient());
        let residual = |point: &PatchPoint| {
            point.separation() - origin.separation() - slope.dot(point.position() - origin.position())
        };
        // A fourth point that lies above the plane of the others raises what is interpolated around it.
        let limit = self.points.get(3).map_or(0.0, |fourth| max(residual(fourth), 0.0)) - depth;
        let (highest, spacing) = (origin.separation() + tolerance.margin, 0.25 * tolerance.margin);
        while !self.points.is_full() {
            let is_new = |point: PatchPoint| {
                self.points.iter().all(|taken| taken.position().distance_squared(point.position()) > spacing * spacing)
            };
            let (lowest, score) = best(candidates, |point| {
                let is_unguarded = residual(&point) < limit && point.separation() < highest && is_new(point);
                if is_unguarded { -point.separation() } else { f32::NEG_INFINITY }
            });
            if score == f32::NEG_INFINITY {
                return;
            }
            self.points.push(lowest);
        }
    }

    /// A point that juts out past the outline of those taken sinks in as the patch tilts toward it.
    fn slack_for(&self, candidates: &[PatchPoint], tolerance: Tolerance) -> f32 {
        let corner = |index: usize| self.points[index % self.points.len()].position();
        let middle = self.middle().position();
        let radius = corner(0).distance(middle);
        let mut slack = f32::INFINITY;
        for index in 0..self.points.len() {
            let (start, across) = (corner(index), (corner(index + 1) - corner(index)).cross(self.normal));
            let outward = across.normalize_or_zero() * if across.dot(middle - start) > 0.0 { -1.0 } else { 1.0 };
            for candidate in candidates {
                let jut = outward.dot(candidate.position() - start);
                if jut > tolerance.slop() {
                    slack = min(slack, max(tolerance.flush() * radius / jut, candidate.separation()));
                }
            }
        }
        slack
    }

    /// How the gap changes across the plane through the first three points, or along the line through two.
    fn gap_gradient(&self) -> Vec3A {
        let from_first = |point: PatchPoint| {
            (point.position() - self.points[0].position(), point.separation() - self.points[0].separation())
        };
        let (u, rise_u) = from_first(self.points[1]);
        let Some((v, rise_v)) = self.points.get(2).copied().map(from_first) else {
            return u * (rise_u / max(u.length_squared(), f32::MIN_POSITIVE));
        };
        (v.cross(self.normal) * rise_u - u.cross(self.normal) * rise_v) / self.normal.dot(u.cross(v))
    }
}

#[inline]
fn best(points: &[PatchPoint], score: impl Fn(PatchPoint) -> f32) -> (PatchPoint, f32) {
    points.iter().fold((points[0], f32::NEG_INFINITY), |best, &point| {
        let score = score(point);
        if score > best.1 { (point, score) } else { best }
    })
}
