//! Cuts the worst part in two, again and again, until all are within the tolerance.

use crate::components::separate;
use crate::hull::Hull;
use crate::math::{Aabb, DVec3, Plane, highest};
use crate::merge::merge;
use crate::model::Model;
use crate::part::Part;
use crate::search::ranked_cuts;
use crate::shape::Shape;

/// How many of the best cuts are tried before a part is simply halved.
const ATTEMPTS: usize = 4;

/// Bounds the work where merging keeps undoing the cuts.
const CUTS_PER_PART: usize = 3;

/// A part with its hulls.
struct Fitted {
    part: Part,
    close: Hull,
    shape: Shape,
}

fn fit(model: &Model, part: Part) -> impl Iterator<Item = Fitted> {
    separate(model, part).into_iter().map(|part| {
        let close = Hull::new(&part.outline(), &model.close_fit());
        Fitted { shape: Shape::simplified(model, &close), close, part }
    })
}

/// A cut that has been made, and the bounds of what it went through.
struct Section {
    plane: Plane,
    bounds: Aabb,
}

/// The parts that the best cut leaves.
fn divide(model: &Model, Fitted { part, close, .. }: &Fitted, sections: &mut Vec<Section>) -> Vec<Fitted> {
    let touching = sections.iter().filter(|section| section.bounds.gap(close.bounds) <= model.probe());
    let earlier: Vec<Plane> = touching.map(|section| section.plane).collect();
    let cut = |plane: Plane| (plane, part.cut(model, close, plane));
    let middle = Plane::through(close.bounds.center(), DVec3::AXES[close.bounds.size().max_position()]);
    // Rounding can put a sample on a side that its polygon is not on, and the same cut would then be chosen for ever.
    let (plane, sides) = ranked_cuts(model, part, close, &earlier)
        .into_iter()
        .take(ATTEMPTS)
        .map(cut)
        .find(|(_, sides)| sides.iter().all(|side| side.polygon_count() > 0))
        .unwrap_or_else(|| cut(middle));
    let mut in_plane = sides[0].outline();
    in_plane.retain(|&point| plane.height(point) > -model.probe());
    sections.push(Section { plane, bounds: Aabb::of(&in_plane) });
    sides.into_iter().flat_map(|side| fit(model, side)).collect()
}

/// Shapes that cover a part. Whenever there are `max_parts`, those that are done are merged, and cutting goes on only
/// if that leaves fewer than `max_hulls`.
pub fn split(model: &Model, root: Part, max_parts: usize, max_hulls: usize) -> Vec<Shape> {
    let (mut done, mut open, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    let mut fresh: Vec<Fitted> = fit(model, root).collect();
    loop {
        for mut fitted in fresh {
            // Cutting cannot help a part that is smaller than its error.
            let is_small = fitted.close.bounds.size().length() < model.tolerance;
            if fitted.shape.verify(model) || is_small { done.push(fitted.shape) } else { open.push(fitted) }
        }
        let Some((worst, _)) = highest(open.iter().map(|fitted| fitted.shape.error).enumerate()) else { break };
        if done.len() + open.len() >= max_parts {
            done = merge(model, done, usize::MAX);
            if done.len() + open.len() >= max_hulls {
                break;
            }
        }
        if sections.len() >= CUTS_PER_PART * max_parts {
            break;
        }
        fresh = divide(model, &open.swap_remove(worst), &mut sections);
    }
    done.extend(open.into_iter().map(|fitted| fitted.shape));
    done
}
