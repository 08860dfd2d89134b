//! Cuts the worst part in two, again and again, until all are within the tolerance.

use crate::components::separate;
use crate::hull::Hull;
use crate::math::{DVec3, Plane, highest, max};
use crate::model::Model;
use crate::part::Part;
use crate::search::best_cuts;
use crate::shape::Shape;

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

/// The parts that the best cut leaves.
fn divide(model: &Model, Fitted { part, close, .. }: &Fitted) -> Vec<Fitted> {
    let mut planes = best_cuts(model, part, close, model.tolerance);
    if planes.is_empty() {
        planes.push(Plane::through(close.bounds.center(), DVec3::AXES[close.bounds.size().max_position()]));
    }
    let outcomes = planes.into_iter().map(|plane| {
        let parts: Vec<Fitted> = part.cut(model, close, plane).into_iter().flat_map(|side| fit(model, side)).collect();
        let worst = parts.iter().map(|fitted| fitted.shape.error).fold(0.0, max);
        (parts, -worst)
    });
    highest(outcomes).map_or_else(Vec::new, |best| best.0)
}

/// Shapes that cover a part. Cutting stops when there are `limit` of them.
pub fn split(model: &Model, root: Part, limit: usize) -> Vec<Shape> {
    let (mut done, mut open) = (Vec::new(), Vec::new());
    let mut fresh: Vec<Fitted> = fit(model, root).collect();
    for cuts in 0.. {
        for fitted in fresh {
            if fitted.shape.is_acceptable(model) { done.push(fitted.shape) } else { open.push(fitted) }
        }
        let Some((worst, _)) = highest(open.iter().map(|fitted| fitted.shape.error).enumerate()) else { break };
        if done.len() + open.len() >= limit || cuts >= 2 * limit {
            break;
        }
        fresh = divide(model, &open.swap_remove(worst));
    }
    done.extend(open.into_iter().map(|fitted| fitted.shape));
    done
}
