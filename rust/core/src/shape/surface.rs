//! Finds triangles of a mesh or a heightfield. Any other shape has none.

use super::{Heightfield, Shape, Triangle};
use crate::bvh::BoxCast;
use crate::math::{Aabb, Vec3A, max, min};

/// An AABB crosses a heightfield in at most this many strides, however fine the grid.
const MAX_STRIDES: f32 = 4096.0;

impl Shape {
    /// Visits each triangle whose AABB, or the solid ground beneath it, touches `bounds`.
    pub fn for_each_triangle(&self, bounds: Aabb, visit: &mut dyn FnMut(&Triangle)) {
        match self {
            Self::Mesh(mesh) => mesh.for_each_triangle(bounds, visit),
            Self::Heightfield(field) => field.for_each_triangle(bounds, |triangle| visit(&triangle)),
            _ => {}
        }
    }

    /// The far corner of a triangle's neighbour across an edge, however that is wound. An edge without exactly one
    /// neighbour has the triangle's own far corner, as if the surface folded back on itself there.
    #[inline]
    pub fn wing(&self, triangle: &Triangle, edge: usize) -> Vec3A {
        match self {
            Self::Mesh(mesh) => mesh.wing(triangle, edge),
            Self::Heightfield(field) => field.wing(triangle, edge),
            _ => triangle.opposite(edge),
        }
    }

    /// Visits the triangles that `bounds` may meet as it slides along a unit `direction`, some more than once.
    /// `visit` returns the cast's new reach.
    pub fn for_each_triangle_along(
        &self,
        bounds: Aabb,
        direction: Vec3A,
        mut reach: f32,
        visit: &mut dyn FnMut(&Triangle) -> f32,
    ) {
        match self {
            Self::Mesh(mesh) => {
                mesh.search(&BoxCast::new(bounds.center(), direction, bounds.half_extents()), reach, visit);
            }
            Self::Heightfield(field) => {
                let Some((enter, exit)) = field.crossing(bounds, direction) else { return };
                let width = 2.0 * max(field.cell_size, bounds.half_extents().max_element());
                let stride = max(width, (exit - enter) / MAX_STRIDES);
                let strides = (0..=((exit - enter) / stride) as u32).map(|count| enter + count as f32 * stride);
                for start in strides {
                    if start > reach {
                        break;
                    }
                    let here = Aabb::around(bounds.center() + direction * start, bounds.half_extents());
                    let covered = here.swept(direction * min(stride, reach - start));
                    self.for_each_triangle(covered, &mut |triangle| reach = visit(triangle));
                }
            }
            _ => {}
        }
    }

    /// Visits the triangles that may be the nearest to `point`. `visit` returns the search's new reach.
    pub fn for_each_triangle_near(&self, point: Vec3A, reach: f32, visit: &mut dyn FnMut(&Triangle) -> f32) {
        match self {
            Self::Mesh(mesh) => mesh.search(&Aabb::around(point, Vec3A::ZERO), reach, visit),
            Self::Heightfield(field) => {
                let (mut vicinity, mut found) = (field.vicinity(point, reach), reach);
                loop {
                    self.for_each_triangle(vicinity, &mut |triangle| found = visit(triangle));
                    // Beside a hole, the nearest ground may be at any distance.
                    let holds_nearest =
                        || vicinity.contains(field.bounds.intersection(Aabb::around(point, Vec3A::splat(found))));
                    if field.nearest_height(point).is_some() || holds_nearest() {
                        break;
                    }
                    vicinity = vicinity.grown(vicinity.half_extents().x);
                }
            }
            _ => {}
        }
    }
}

impl Heightfield {
    /// The distances between which a swept AABB overlaps the heightfield's AABB.
    fn crossing(&self, bounds: Aabb, direction: Vec3A) -> Option<(f32, f32)> {
        let half_extents = self.bounds.half_extents() + bounds.half_extents();
        let span = super::ray::box_span(bounds.center() - self.bounds.center(), direction, half_extents)?;
        let enter = max(span.enter, 0.0);
        (enter <= span.exit).then_some((enter, span.exit))
    }

    /// An AABB that holds the nearest ground to `point`, if that is within `reach` and no hole is there.
    fn vicinity(&self, point: Vec3A, reach: f32) -> Aabb {
        let inside = point.max(self.bounds.min).min(self.bounds.max);
        let ground = inside.with_y(self.nearest_height(point).unwrap_or(inside.y));
        // The field's AABB is convex, so for any point in it, |to point|² ≥ |to `inside`|² + |from `inside` to point|².
        let (to_ground, to_aabb) = (ground.as_dvec3() - point.as_dvec3(), inside.as_dvec3() - point.as_dvec3());
        let spread = ((to_ground.length_squared() - to_aabb.length_squared()) as f32).abs().sqrt();
        Aabb::around(inside, Vec3A::splat(min(spread, reach) + self.cell_size))
    }
}
