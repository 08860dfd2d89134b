//! Manifold reduction: from all the points at which two pieces may touch, to the few that the solver is given.
//!
//! Four points that span the most area are enough between flat surfaces, where every other point's gap lies in the
//! plane through theirs. On a rough surface, a point whose gap lies below that plane would touch first, so some
//! of those are kept as well. What is still left out limits how long the patch may be recycled.

use super::pair::ShapePair;
use super::patch::{Patch, PatchPoint, deepest};
use crate::math::{LANES, Lanes, Vec3A, Vec3Lanes, highest_lane, max, min, transpose};
use crate::tolerance::Tolerance;

/// How many points span a flat patch.
const SPANNING_POINTS: usize = 4;

/// Among points that are level, the farthest in this direction comes first, so that the choice does not flicker.
const TIE_BREAK: Vec3A = Vec3A::new(0.6, 0.7, 0.4);

/// A point of a moving shape may be left out if it can sink by no more than this share of the motion in a step.
const PASSING_DEPTH: f32 = 0.05;

/// Points within this share of the slop above the lowest count as level with it, so that noise does not reorder them.
const LEVEL_GAP: f32 = 0.5;

/// A point at rest is added if its gap is this share of the slop less than the chosen points imply. Less is noise.
const UNSUPPORTED_DEPTH: f32 = 0.25;

/// An added point lies at least this share of the margin from the others, or it would add no support.
const LEAST_SPACING: f32 = 0.25;

/// This share of the slop is added to a point's height in its score, so that the lowest point's score is finite.
const LEAST_HEIGHT: f32 = 0.25;

/// Points within this share of the slop above the lowest are taken to carry the load.
const LOADED_GAP: f32 = 0.25;

impl Patch {
    /// Keeps the `candidates` that are enough to stop the others from sinking in.
    #[inline]
    pub fn select(&mut self, candidates: &[PatchPoint], pair: &ShapePair) {
        self.points.clear();
        if candidates.len() <= SPANNING_POINTS {
            candidates.iter().for_each(|&point| self.points.push(point));
        } else {
            self.reduce(candidates, pair.tolerance, pair.reach - pair.tolerance.margin);
        }
    }

    /// Reduces more than four candidates, for a pair that moves `motion` metres in a step.
    fn reduce(&mut self, candidates: &[PatchPoint], tolerance: Tolerance, motion: f32) {
        let lowest = deepest(candidates);
        // Under load the pair sinks in, and points that much higher carry load too. If they were ranked any more
        // finely, each new patch would have other points and another stiffness, and a deep pile would never stop
        // jittering.
        let sag = max(-lowest, 0.0);
        self.select_spanning(candidates, lowest, tolerance, LEVEL_GAP * tolerance.slop() + sag + motion);
        // A faster pair uses up any slack in this step.
        if motion < tolerance.margin {
            self.check_outline(candidates, lowest, tolerance, sag);
        }
        self.select_unsupported(
            candidates,
            lowest,
            tolerance,
            UNSUPPORTED_DEPTH * tolerance.slop() + PASSING_DEPTH * motion,
        );
        // A full patch may have left out points that are nearly as low.
        if self.points.is_full() {
            self.slack = tolerance.flush() + sag;
        }
    }

    /// Takes a deep point, and up to three that span the most area with it, in order around their outline. A point that
    /// is `drop` above the `lowest` scores half.
    fn select_spanning(&mut self, candidates: &[PatchPoint], lowest: f32, tolerance: Tolerance, drop: f32) {
        let (normal, level) = (self.normal, Lanes::splat(lowest + LEVEL_GAP * tolerance.slop()));
        let (first, _) = best(candidates, |positions, gaps| {
            gaps.simd_le(level).select(positions.dot(Vec3Lanes::splat(TIE_BREAK)), Lanes::NEG_INFINITY)
        });
        // A body at rest would rock on wide points that are slightly higher than the ones that it truly stands on.
        let weight = |gaps: Lanes| drop / (gaps + (drop - lowest));
        let a = first.position();
        let (second, _) = best(candidates, |positions, gaps| distances_squared(positions, a).sqrt() * weight(gaps));
        let b = second.position();
        let least_width = tolerance.slop() * min(drop / tolerance.margin, 1.0);
        let (left, least_area) = (normal.cross(b - a), least_width * a.distance(b));
        let (third, area) = best(candidates, |positions, gaps| heights(positions, left, a).abs() * weight(gaps));
        self.points.push(first);
        self.points.push(second);
        if area <= least_area {
            return;
        }
        self.points.push(third);
        let c = third.position();
        let up = normal * left.dot(c - a).signum();
        let [ab, bc, ca] = [(b - a).cross(up), (c - b).cross(up), (a - c).cross(up)];
        let (fourth, area) = best(candidates, |positions, gaps| {
            heights(positions, ab, a).fast_max(heights(positions, bc, b)).fast_max(heights(positions, ca, c))
                * weight(gaps)
        });
        if area > least_area {
            let d = fourth.position();
            self.points.insert(Vec3A::new(ab.dot(d - a), bc.dot(d - b), ca.dot(d - c)).max_position() + 1, fourth);
        }
    }

    /// Adds points whose gaps are more than `depth` below the plane through the points already taken. The point that
    /// the least tilt about its nearest neighbour would land comes first, because a point that is merely low may add no
    /// support.
    fn select_unsupported(&mut self, candidates: &[PatchPoint], lowest: f32, tolerance: Tolerance, depth: f32) {
        let (origin, gap, slope) = (self.points[0].position(), self.points[0].separation(), self.gap_gradient());
        // A fourth point that lies above the plane of the others raises what is interpolated around it.
        let raise = |fourth: &PatchPoint| max(fourth.separation() - slope.dot(fourth.position() - origin), gap);
        let limit = Lanes::splat(self.points.get(3).map_or(gap, raise) - depth);
        // Of two points, the deep one need not be at the end of the line.
        let line = if let [_, end] = self.points[..] { end.position() - origin } else { Vec3A::ZERO };
        let (highest, spacing) = (Lanes::splat(gap + tolerance.margin), Lanes::splat(LEAST_SPACING * tolerance.margin));
        while !self.points.is_full() {
            let (next, score) = best(candidates, |positions, gaps| {
                let is_unsupported = (gaps - heights(positions, slope, origin)).simd_lt(limit)
                    | heights(positions, line, origin).simd_lt(Lanes::ZERO);
                let squares = self.points.iter().map(|taken| distances_squared(positions, taken.position()));
                let distances = squares.fold(Lanes::INFINITY, Lanes::fast_min).sqrt();
                let is_wanted = is_unsupported & gaps.simd_lt(highest) & distances.simd_gt(spacing);
                is_wanted & (distances / (gaps + (LEAST_HEIGHT * tolerance.slop() - lowest)))
            });
            if score <= 0.0 {
                return;
            }
            self.points.push(next);
        }
    }

    /// A point that juts out past the outline of those taken sinks in as the patch tilts toward it, which limits the
    /// slack. A body that stands on fewer than three points is about to tilt, so such a point is taken too if it is
    /// low.
    fn check_outline(&mut self, candidates: &[PatchPoint], lowest: f32, tolerance: Tolerance, sag: f32) {
        let (middle, mut end, slop) = (self.middle().position(), self.points[0].position(), tolerance.slop());
        let reach = (slop + sag) * end.distance(middle);
        let may_tilt =
            self.points.iter().filter(|point| point.separation() <= lowest + LOADED_GAP * slop + sag).count() < 3;
        self.slack = f32::INFINITY;
        for index in (0..self.points.len()).rev() {
            let start = self.points[index].position();
            let across = (std::mem::replace(&mut end, start) - start).cross(self.normal);
            let outward = across.normalize_or_zero() * if across.dot(middle - start) > 0.0 { -1.0 } else { 1.0 };
            let (point, score) = best(candidates, |positions, gaps| {
                let overhangs = heights(positions, outward, start);
                overhangs.simd_gt(Lanes::splat(slop)).select(-(reach / overhangs).fast_max(gaps), Lanes::NEG_INFINITY)
            });
            self.slack = min(self.slack, -score);
            let is_low = score.is_finite() && point.separation() < lowest + slop;
            if may_tilt && is_low && self.points.iter().all(|taken| taken.position() != point.position()) {
                self.points.push(point);
            }
        }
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

/// The point with the highest score, of four or more. They are scored four at a time, by position and gap.
#[inline(always)]
fn best(points: &[PatchPoint], score: impl Fn(Vec3Lanes, Lanes) -> Lanes) -> (PatchPoint, f32) {
    // The last four overlap those before them.
    let start_of = |group: usize| (group * LANES).min(points.len() - LANES);
    let (place, score) = highest_lane((0..points.len().div_ceil(LANES)).map(|group| {
        let rows = &points[start_of(group)..][..LANES];
        let [x, y, z, gaps] = transpose([rows[0], rows[1], rows[2], rows[3]]);
        score(Vec3Lanes { x, y, z }, gaps)
    }));
    (points[start_of(place / LANES) + place % LANES], score)
}

#[inline(always)]
fn distances_squared(positions: Vec3Lanes, from: Vec3A) -> Lanes {
    let offsets = positions - Vec3Lanes::splat(from);
    offsets.dot(offsets)
}

/// How far `positions` are from `origin` along `direction`, times its length.
#[inline(always)]
fn heights(positions: Vec3Lanes, direction: Vec3A, origin: Vec3A) -> Lanes {
    positions.dot(Vec3Lanes::splat(direction)) - direction.dot(origin)
}
