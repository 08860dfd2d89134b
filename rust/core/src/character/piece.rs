//! The distance from a capsule's core to one convex piece of what is around it. Points are measured from where the
//! character's feet started the step, along the world's axes.

use crate::math::{Aabb, DVec3, Pose, Quat, Vec3A};
use crate::narrow::{nearest_point, nearest_points, outward};
use crate::query::PlacedShape;
use crate::shape::Shape;

/// A normal within this cosine of a triangle's is that of its face, less rounding.
const FACE_ALIGNMENT: f32 = 1.0 - 1e-6;

/// A core that leans toward a surface by less than this, in radians, runs along it.
const PARALLEL: f32 = 1e-5;

/// The ends of a capsule's core: the lower, and then the upper.
pub type Core = [Vec3A; 2];

/// Where a core is nearest to a piece.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// From the piece's surface to the core. It is negative if the core has to move that far to get out.
    pub distance: f32,
    /// The unit vector toward the core.
    pub normal: Vec3A,
    /// On the piece's surface.
    pub point: Vec3A,
}

impl Nearest {
    fn from_core(on_core: Vec3A, normal: Vec3A, distance: f32) -> Self {
        Self { distance, normal, point: on_core - normal * distance }
    }
}

/// A triangle of a mesh or a heightfield.
#[derive(Clone, Copy)]
pub struct Facet {
    pub vertices: [Vec3A; 3],
    /// Of the side from which the corners run counter-clockwise.
    pub normal: Vec3A,
    /// For a heightfield that has no underside, the way from its surface down through all that is solid. Otherwise zero.
    pub solid_below: Vec3A,
    pub index: u32,
}

impl Facet {
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.vertices;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }.swept(self.solid_below)
    }

    fn has_underside(&self) -> bool {
        self.solid_below == Vec3A::ZERO
    }

    /// Whether the line through `point` along `axis` meets it. Neighbours get exactly opposite terms for their shared
    /// edge, so no line passes between them.
    #[inline]
    fn is_in_line(&self, point: Vec3A, axis: Vec3A) -> bool {
        let [a, b, c] = self.vertices.map(|vertex| vertex - point);
        let sides = Vec3A::new(a.cross(b).dot(axis), b.cross(c).dot(axis), c.cross(a).dot(axis));
        sides.cmpge(Vec3A::ZERO).all() || sides.cmple(Vec3A::ZERO).all()
    }

    /// Nothing if the core is farther than `reach` from its plane, or behind a side that it does not have.
    pub fn nearest(&self, core: Core, reach: f32) -> Option<Nearest> {
        let mut heights = core.map(|end| self.normal.dot(end - self.vertices[0]));
        let mut normal = self.normal;
        if self.has_underside() && heights[0] + heights[1] < 0.0 {
            (heights, normal) = (heights.map(|height| -height), -normal);
        }
        // Along a wall the upper end is chosen, which shows that the wall is too tall to step on to.
        let low = usize::from(heights[1] <= heights[0] + PARALLEL * core[0].distance(core[1]));
        let on_face = |end: usize| Nearest::from_core(core[end], normal, heights[end]);
        if heights[low] > reach {
            return None;
        }
        let is_over = |end: usize| heights[end] >= 0.0 && self.is_in_line(core[end], normal);
        if is_over(low) || heights[low] < 0.0 && self.is_pierced(core, heights, low) {
            return Some(on_face(low));
        }
        let [a, b, c] = self.vertices;
        let mut pair = [Vec3A::INFINITY, Vec3A::ZERO];
        for edge in [[a, b], [b, c], [c, a]] {
            let found = nearest_points(edge, core);
            if found[0].distance_squared(found[1]) < pair[0].distance_squared(pair[1]) {
                pair = found;
            }
        }
        let (away, distance) = (pair[1] - pair[0]).normalize_and_length();
        if heights[1 - low] < distance && is_over(1 - low) {
            return Some(on_face(1 - low));
        }
        let alignment = away.dot(normal);
        let normal = if alignment > FACE_ALIGNMENT || distance == 0.0 { normal } else { away };
        (self.has_underside() || alignment >= 0.0).then_some(Nearest { distance, normal, point: pair[0] })
    }

    /// Whether a core whose `low` end is behind its plane passes through it, or lies in the solid ground below it.
    fn is_pierced(&self, core: Core, heights: [f32; 2], low: usize) -> bool {
        if self.has_underside() {
            return self.is_in_line(core[0], core[1] - core[0]);
        }
        self.is_in_line(core[low], self.solid_below) && heights[1 - low] > self.normal.dot(self.solid_below)
    }

    /// How far a ray goes to meet it, and the normal that faces the ray.
    pub fn cast_ray(&self, origin: Vec3A, direction: Vec3A) -> Option<(f32, Vec3A)> {
        let closing = -self.normal.dot(direction);
        let distance = self.normal.dot(origin - self.vertices[0]) / closing;
        (distance >= 0.0 && (self.has_underside() || closing > 0.0) && self.is_in_line(origin, direction))
            .then(|| (distance, self.normal * closing.signum()))
    }
}

/// The frame of a convex collider or a plane.
#[derive(Clone, Copy)]
pub struct Solid {
    pub rotation: Quat,
    /// Where the character's feet started, in that frame.
    pub start: DVec3,
}

impl Solid {
    fn to_local(self, point: Vec3A) -> DVec3 {
        self.start + (self.rotation.conjugate() * point).as_dvec3()
    }

    /// `radius` is the capsule's, which sets the precision.
    pub fn nearest(self, shape: &Shape, core: Core, radius: f32) -> Option<Nearest> {
        let ends = core.map(|end| self.to_local(end));
        let (along, length) = (self.rotation.conjugate() * (core[1] - core[0])).normalize_and_length();
        // The lower end comes first, so that a tall body is pushed where it is least likely to topple.
        for (end, way) in [1.0, -1.0].into_iter().enumerate() {
            if let Some(found) = outward(shape, ends[end].as_vec3a())
                && (found.distance > 0.0 || matches!(shape, Shape::Plane))
                && (way * found.normal.dot(along) >= -PARALLEL || length == 0.0)
            {
                let distance = found.distance - shape.rounding();
                return Some(Nearest::from_core(core[end], self.rotation * found.normal, distance));
            }
        }
        let rotation =
            if length > 0.0 { Quat::from_rotation_arc(Vec3A::Y.into(), along.into()) } else { Quat::IDENTITY };
        let capsule = PlacedShape {
            shape: &Shape::Capsule { radius, half_length: 0.5 * length },
            pose: Pose { position: ends[0].midpoint(ends[1]), rotation },
        };
        let found = PlacedShape { shape, pose: Pose::IDENTITY }.proximity_to(capsule)?;
        let point = self.rotation * (found.point - self.start).as_vec3a();
        Some(Nearest { distance: found.gap + radius, normal: self.rotation * found.normal, point })
    }

    /// See [`Shape::cast_ray`].
    pub fn cast_ray(self, shape: &Shape, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<(f32, Vec3A)> {
        let hit = shape.cast_ray(self.to_local(origin).as_vec3a(), self.rotation.conjugate() * direction, reach)?;
        Some((hit.distance, self.rotation * hit.normal))
    }
}

/// Another character's capsule.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub core: Core,
    pub radius: f32,
    /// The way out of it from a core that meets its own.
    pub way_out: Vec3A,
}

impl Capsule {
    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.core).grown(self.radius)
    }

    pub fn nearest(&self, core: Core) -> Nearest {
        // The second search makes the pair exact where the cores are parallel.
        let on_own = nearest_points(self.core, core)[0];
        let on_core = nearest_point(core, on_own);
        let (away, distance) = (on_core - on_own).normalize_and_length();
        let normal = if distance > PARALLEL * self.radius { away } else { self.way_out };
        Nearest::from_core(on_core, normal, distance - self.radius)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    /// The least distance from any of many points along a core.
    fn sampled(core: Core, distance: impl Fn(Vec3A) -> f32) -> f32 {
        (0..=2000).map(|step| distance(core[0].lerp(core[1], step as f32 / 2000.0))).fold(f32::MAX, f32::min)
    }

    #[test]
    fn the_distance_to_a_triangle_is_the_least_from_any_point_of_the_core() {
        let mut random = Random::new(1);
        for round in 0..2000 {
            let (vertices, core) = ([(); 3].map(|()| random.vector(1.0)), [(); 2].map(|()| random.vector(1.0)));
            let triangle = crate::shape::Triangle { vertices, index: 0 };
            let facet =
                Facet { vertices, normal: triangle.area_vector().normalize(), solid_below: Vec3A::ZERO, index: 0 };
            let found = facet.nearest(core, f32::INFINITY).expect("it has two sides");
            let right = sampled(core, |point| crate::narrow::nearest_on_triangle(&triangle, point).distance(point));
            assert!((found.distance.max(0.0) - right).abs() < 1e-3, "round {round}: {found:?} and {right}");
        }
    }

    #[test]
    fn the_distance_to_a_solid_is_the_least_from_any_point_of_the_core() {
        let mut random = Random::new(2);
        let shapes = [
            Shape::Box { half_extents: Vec3A::new(0.2, 0.5, 0.9) },
            Shape::Cylinder { radius: 0.4, half_height: 0.6 },
            Shape::Capsule { radius: 0.3, half_length: 0.5 },
        ];
        for (round, shape) in shapes.iter().cycle().take(900).enumerate() {
            let rotation = Quat::from_scaled_axis(random.vector(2.0).into());
            let (solid, core) = (Solid { rotation, start: DVec3::X }, [(); 2].map(|()| random.vector(2.0)));
            let found = solid.nearest(shape, core, 0.3).expect("solids have a distance");
            let at = |point: Vec3A| outward(shape, solid.to_local(point).as_vec3a()).expect("a closed form").distance;
            let right = sampled(core, at) - shape.rounding();
            assert!((found.distance.max(0.0) - right.max(0.0)).abs() < 2e-3, "round {round}: {found:?} and {right}");
        }
    }
}
