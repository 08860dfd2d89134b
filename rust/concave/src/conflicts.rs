//! Which samples cannot share a hull, because the chord between them strays too far from the solid.
//!
//! A cut is then judged by counting bits, with no hull. Scoring cuts by the chords that they sever is from Fokin and
//! Savva's VisACD.

use crate::math::{DVec3, highest, max, min};
use crate::model::Model;
use crate::samples::{SAMPLE_COUNT, Samples, Set, members};

/// A chord is a conflict beyond this share of the tolerance. A hull's faces stray farther than its chords do.
const CHORD_SHARE: f64 = 0.9;

/// So is one beyond this share of the deepest, as a part that is being cut must have some conflicts.
const DEEPEST_SHARE: f64 = 0.7;

pub struct Conflicts {
    /// How far each chord strays.
    depths: Vec<[f32; SAMPLE_COUNT]>,
    /// The samples that each conflicts with.
    rivals: [Set; SAMPLE_COUNT],
}

/// How far a chord strays from the solid, going by a few points along it. Where the grid is too coarse for the
/// tolerance, the middle is measured against the triangles.
fn chord_depth(model: &Model, start: DVec3, end: DVec3, is_grid_fine: bool) -> f64 {
    let grid = &model.solid.grid;
    let middle = 0.5 * (start + end);
    let mut depth = grid.interpolate(middle);
    if !is_grid_fine && depth.abs() < grid.spacing {
        let distance = model.solid.tree.nearest(middle, 0, 0.25 * model.tolerance).distance;
        depth =
            if distance <= 0.25 * model.tolerance || model.solid.contains(middle, distance) { 0.0 } else { distance };
    }
    if start.distance_squared(end) > 25.0 * grid.spacing * grid.spacing {
        for share in [0.2, 0.8] {
            let aside = grid.interpolate(start + (end - start) * share);
            if is_grid_fine || aside > grid.spacing {
                depth = max(depth, aside);
            }
        }
    }
    max(depth, 0.0)
}

impl Conflicts {
    pub fn new(model: &Model, samples: &Samples) -> Self {
        let (points, tolerance) = (&samples.points, model.tolerance);
        let is_grid_fine = model.solid.grid.spacing <= 2.0 * tolerance;
        let (mut depths, mut deepest) = (vec![[0.0; SAMPLE_COUNT]; points.len()], 0.0);
        for (a, &start) in points.iter().enumerate() {
            for (b, &end) in points[..a].iter().enumerate() {
                let depth = chord_depth(model, start, end, is_grid_fine);
                (depths[a][b], depths[b][a]) = (depth as f32, depth as f32);
                deepest = max(deepest, depth);
            }
        }
        let limit = min(CHORD_SHARE * tolerance, DEEPEST_SHARE * deepest) as f32;
        let mut rivals = [0; SAMPLE_COUNT];
        for (rivals, row) in rivals.iter_mut().zip(&depths) {
            *rivals = row.iter().rev().fold(0, |set, &depth| set << 1 | Set::from(depth > limit));
        }
        Self { depths, rivals }
    }

    /// How many conflicts there are between two sets.
    #[inline]
    pub fn between(&self, a: Set, b: Set) -> u32 {
        members(a).map(|sample| (self.rivals[sample] & b).count_ones()).sum()
    }

    pub fn count(&self) -> u32 {
        self.between(Set::MAX, Set::MAX) / 2
    }

    /// The sample whose chord from `sample` strays farthest.
    pub fn worst_rival(&self, sample: usize) -> Option<usize> {
        let depths = members(self.rivals[sample]).map(|other| (other, f64::from(self.depths[sample][other])));
        highest(depths).map(|worst| worst.0)
    }

    /// How far the worst chord within a set strays.
    pub fn deepest(&self, set: Set) -> f64 {
        let mut deepest = 0.0;
        for sample in members(set) {
            let earlier = set & ((1 << sample) - 1);
            deepest = members(earlier).map(|other| f64::from(self.depths[sample][other])).fold(deepest, max);
        }
        deepest
    }
}
