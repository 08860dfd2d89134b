//! Cuts the worst part in two, again and again, until all are within the tolerance.

use crate::components::separate;
use crate::hull::Hull;
use crate::math::{DVec3, Plane, highest};
use crate::model::Model;
use crate::part::Part;
use crate::search::ranked_cuts;
use crate::shape::Shape;

/// How many of the best cuts are tried before a part is simply halved.
const ATTEMPTS: usize = 4;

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
    let middle = Plane::through(close.bounds.center(), DVec3::AXES[close.bounds.size().max_position()]);
    let mut cuts =
        ranked_cuts(model, part, close).into_iter().take(ATTEMPTS).map(|plane| part.cut(model, close, plane));
    // Rounding can put a sample on a side that its polygon is not on, and the same cut would then be chosen for ever.
    let sides = cuts.find(|sides| sides.iter().all(|side| side.polygon_count() > 0));
    sides.unwrap_or_else(|| part.cut(model, close, middle)).into_iter().flat_map(|side| fit(model, side)).collect()
}

/// Shapes that cover a part. Cutting stops when there are `limit` of them.
pub fn split(model: &Model, root: Part, limit: usize) -> Vec<Shape> {
    let (mut done, mut open) = (Vec::new(), Vec::new());
    let mut fresh: Vec<Fitted> = fit(model, root).collect();
    for cuts in 0.. {
        for mut fitted in fresh {
            if fitted.shape.verify(model) { done.push(fitted.shape) } else { open.push(fitted) }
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
