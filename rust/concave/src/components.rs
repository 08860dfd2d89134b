//! Divides a part where it falls apart. The inner and the outer face of a wall share no edge, so what is connected is
//! decided on the grid, where the solid between them counts.

use glam::UVec3;

use crate::math::{Aabb, DVec3};
use crate::model::Model;
use crate::part::Part;

/// Half the diagonal of a cell, rounded up. A node farther than this from the solid stands for none of it.
const REACH: f64 = 0.87;

/// A part that falls into more than this is left whole, for planes to divide.
const MOST_COMPONENTS: usize = 16;

/// The component of each node in a box of the grid.
struct Labels<'a> {
    model: &'a Model,
    part: &'a Part,
    first: UVec3,
    counts: UVec3,
    /// One more than the component, or zero.
    labels: Vec<u8>,
    count: usize,
}

impl Labels<'_> {
    fn slot(&self, node: UVec3) -> Option<usize> {
        let place = node.wrapping_sub(self.first);
        let index = || (place.x + self.counts.x * (place.y + self.counts.y * place.z)) as usize;
        place.cmplt(self.counts).all().then(index)
    }

    fn is_occupied(&self, node: UVec3) -> bool {
        let grid = &self.model.solid.grid;
        let (position, reach) = (grid.position(node), REACH * grid.spacing);
        f64::from(grid.distances[grid.index(node)]) <= reach
            && self.part.cell.iter().rev().all(|plane| plane.height(position) <= reach)
    }

    /// The component of a point of the part, which is flooded if it is new. Returns nothing if there are too many.
    fn component_of(&mut self, point: DVec3) -> Option<usize> {
        let grid = &self.model.solid.grid;
        let seed = grid.node_nearest(point);
        let slot = self.slot(seed)?;
        if self.labels[slot] == 0 {
            self.count += 1;
            self.labels[slot] = self.count as u8;
            let mut front = vec![seed];
            while let Some(node) = front.pop() {
                grid.for_each_neighbor(node, |other| {
                    if let Some(slot) = self.slot(other)
                        && self.labels[slot] == 0
                        && self.is_occupied(other)
                    {
                        self.labels[slot] = self.count as u8;
                        front.push(other);
                    }
                });
            }
        }
        (self.count <= MOST_COMPONENTS).then(|| usize::from(self.labels[slot]) - 1)
    }
}

/// The component of each polygon and then of each inner corner, if there are several but not too many.
fn label(model: &Model, part: &Part) -> Option<(Vec<usize>, usize)> {
    let grid = &model.solid.grid;
    let bounds = part.polygons().map(|(polygon, _)| Aabb::of(polygon)).fold(Aabb::of(&part.inner_corners), Aabb::union);
    let first = grid.node_nearest(bounds.low);
    let counts = grid.node_nearest(bounds.high) - first + 1;
    let labels = vec![0; counts.element_product() as usize];
    let mut labels = Labels { model, part, first, counts, labels, count: 0 };
    let points = part.polygons().map(|(polygon, _)| polygon[0]).chain(part.inner_corners.iter().copied());
    let components = points.map(|point| labels.component_of(point)).collect::<Option<_>>()?;
    (labels.count > 1).then_some((components, labels.count))
}

/// The connected components of a part. An empty part has none.
pub fn separate(model: &Model, part: Part) -> Vec<Part> {
    if part.polygon_count() + part.inner_corners.len() == 0 {
        return Vec::new();
    }
    let Some((components, count)) = label(model, &part) else { return vec![part] };
    let mut parts = vec![Part::in_cell(part.cell.clone()); count];
    for ((polygon, triangle), &component) in part.polygons().zip(&components) {
        parts[component].push(polygon, triangle);
    }
    for (&corner, &component) in part.inner_corners.iter().zip(&components[part.polygon_count()..]) {
        parts[component].inner_corners.push(corner);
    }
    parts
}
