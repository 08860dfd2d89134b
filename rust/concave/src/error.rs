//! How far the surface of a hull stands outside the solid.
//!
//! Faces are halved for as long as they could hold a worse point than is known. The distance to the surface changes no
//! faster than a point moves, and that to one triangle is greatest at a corner (Tang, Lee and Kim, "Interactive
//! Hausdorff Distance Computation for General Polygonal Models", 2009).

use std::collections::VecDeque;

use crate::hull::Hull;
use crate::math::{DVec3, Triangle, max};
use crate::model::Model;

/// How far the true error may be above the worst point that is found, as a share of that or of the resolution.
const SLACK: f64 = 0.03;

/// A patch whose middle is on or in the solid is not halved below this radius, as a share of the resolution.
const LEAST_BURIED_RADIUS: f64 = 0.25;

fn center_and_radius(&[a, b, c]: &Triangle) -> (DVec3, f64) {
    let center = (a + b + c) * (1.0 / 3.0);
    (center, max(center.distance_squared(a), max(center.distance_squared(b), center.distance_squared(c))).sqrt())
}

/// The two triangles on either side of the middle of the longest side.
fn halves(&[a, b, c]: &Triangle) -> [Triangle; 2] {
    let (ab, bc, ca) = (a.distance_squared(b), b.distance_squared(c), c.distance_squared(a));
    let [a, b, c] = if ab >= max(bc, ca) {
        [a, b, c]
    } else if bc >= ca {
        [b, c, a]
    } else {
        [c, a, b]
    };
    let middle = 0.5 * (a + b);
    [[a, middle, c], [middle, b, c]]
}

/// A quick estimate from the grid alone, which is blind to detail below its spacing.
pub fn estimate(model: &Model, hull: &Hull) -> f64 {
    let grid = &model.solid.grid;
    let mut patches: Vec<Triangle> = hull.triangles().collect();
    let mut worst = patches.iter().map(|face| grid.interpolate(center_and_radius(face).0)).fold(0.0, max);
    while let Some(patch) = patches.pop() {
        let (center, radius) = center_and_radius(&patch);
        let distance = grid.interpolate(center);
        worst = max(worst, distance);
        if distance + radius > worst && radius > max(0.7 * grid.spacing, 0.3 * worst) {
            patches.extend(halves(&patch));
        }
    }
    worst
}

/// A bound on the error that is within [`SLACK`] of it, but at least `floor`. The search ends early with any error that
/// it finds above `ceiling`. The nearer `floor` is to the error, the quicker it is.
pub fn measure(model: &Model, hull: &Hull, floor: f64, ceiling: f64) -> f64 {
    let (solid, noise) = (&model.solid, model.mesh.noise);
    let mut bound = max(floor, 2.0 * noise);
    // Taking patches in order of size finds a bad point early, which then rules out most of the rest.
    let mut patches: VecDeque<(Triangle, u32)> = hull.triangles().map(|face| (face, 0)).collect();
    while let Some((patch, guess)) = patches.pop_front() {
        let (center, radius) = center_and_radius(&patch);
        if solid.grid.interpolate(center) + 2.0 * solid.grid.spacing + radius <= 0.0 {
            continue;
        }
        let nearest = solid.tree.nearest(center, guess, bound - radius);
        let is_near = |&corner: &DVec3| solid.tree.nearest_on(nearest.triangle, corner).distance <= bound;
        if nearest.distance + radius <= bound || patch.iter().all(is_near) {
            continue;
        }
        if nearest.distance <= noise || solid.contains(center, nearest.distance) {
            if radius - nearest.distance <= max(bound, LEAST_BURIED_RADIUS * model.resolution) {
                continue;
            }
        } else {
            let slack = SLACK * max(nearest.distance, model.resolution);
            bound = max(bound, nearest.distance + slack);
            if bound > ceiling {
                break;
            }
            if radius <= slack {
                continue;
            }
        }
        patches.extend(halves(&patch).map(|half| (half, nearest.triangle)));
    }
    bound
}

/// Whether no point of a hull is more than `limit` outside the solid.
pub fn is_within(model: &Model, hull: &Hull, limit: f64) -> bool {
    measure(model, hull, limit, limit) <= limit
}
