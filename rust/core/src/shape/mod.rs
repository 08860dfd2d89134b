//! The shapes that colliders have, each in its own frame, with their AABBs, support mappings and mass properties.

mod cloud;
mod error;
mod faces;
mod facing;
#[cfg(test)]
mod fixtures;
mod heightfield;
mod hull;
mod mass;
mod mesh;
mod ray;
mod surface;
#[cfg(test)]
mod tests;
mod topology;
mod triangle;
mod voxels;

use std::sync::Arc;

pub use cloud::Cloud;
pub use error::ShapeError;
pub use faces::{Face, Faces};
pub use heightfield::{HeightEdit, Heightfield};
pub use hull::{Hull, HullEdge, MAX_HULL_VERTICES};
pub use mass::MassProperties;
pub use mesh::TriangleMesh;
pub use ray::ShapeHit;
pub use topology::MAX_TRIANGLES;
pub use triangle::Triangle;
pub use voxels::voxelize;

use crate::math::{Aabb, Isometry, Mat3A, Quat, Vec3A, max, min};

/// The most cells that a heightfield or a grid of voxels may have.
pub const MAX_CELLS: usize = 1 << 24;

/// How far a plane is taken to reach, in metres: past any world, yet small enough to square.
const PLANE_REACH: f32 = 1e9;

/// A normal's component below this is rounding: a quarter turn in 32 bits leaves a few units in the other components.
const AXIS_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A solid or a surface. Round shapes stand along y, and primitives are centred on the origin.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "dimensions need no explanation")]
pub enum Shape {
    /// A ball.
    Sphere { radius: f32 },
    /// All within `radius` of a segment that reaches `half_length` each way.
    Capsule { radius: f32, half_length: f32 },
    /// A cuboid.
    Box { half_extents: Vec3A },
    /// A round cylinder.
    Cylinder { radius: f32, half_height: f32 },
    /// A round cone with its tip at +y.
    Cone { radius: f32, half_height: f32 },
    /// A convex polyhedron.
    Hull(Arc<Hull>),
    /// A rounded cloud of points. Only queries use one: it has no faces and no mass, and rays miss it.
    Cloud(Arc<Cloud>),
    /// All that lies below y = 0.
    Plane,
    /// Triangles that are solid from both sides.
    Mesh(Arc<TriangleMesh>),
    /// Terrain that is solid from above.
    Heightfield(Arc<Heightfield>),
}

impl Shape {
    /// Whether it is convex and bounded.
    #[inline]
    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Plane | Self::Mesh(_) | Self::Heightfield(_))
    }

    /// Whether it is a mesh or a heightfield.
    #[inline]
    pub fn has_triangles(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::Heightfield(_))
    }

    /// The AABB around the shape when it is placed at `frame`. It is tight for a convex shape.
    #[inline]
    pub fn bounds(&self, frame: Isometry) -> Aabb {
        let Isometry { rotation, translation } = frame;
        match *self {
            Self::Sphere { radius } => Aabb::around(translation, Vec3A::splat(radius)),
            Self::Capsule { radius, half_length } => {
                Aabb::around(translation, (rotation * Vec3A::Y).abs() * half_length + radius)
            }
            Self::Box { half_extents } => Aabb::around(translation, Mat3A::from_quat(rotation).abs() * half_extents),
            Self::Cylinder { radius, half_height } => {
                let axes = Mat3A::from_quat(rotation);
                Aabb::around(translation, axes.y_axis.abs() * half_height + disc_extents(axes) * radius)
            }
            Self::Cone { radius, half_height } => {
                let axes = Mat3A::from_quat(rotation);
                let to_tip = axes.y_axis * half_height;
                let base = Aabb::around(translation - to_tip, disc_extents(axes) * radius);
                base.union(Aabb::around(translation + to_tip, Vec3A::ZERO))
            }
            Self::Hull(ref hull) => hull.bounds(frame),
            Self::Cloud(ref cloud) => cloud.bounds(frame),
            Self::Plane => plane_bounds(frame),
            Self::Mesh(ref mesh) => mesh.bounds.transformed(frame),
            Self::Heightfield(ref field) => field.bounds.transformed(frame),
        }
    }

    /// The axes along which a box fits the shape well, and its bounds along them.
    pub fn oriented_bounds(&self) -> (Quat, Aabb) {
        match *self {
            Self::Hull(ref hull) => hull.oriented_bounds,
            Self::Box { half_extents } => (Quat::IDENTITY, Aabb::around(Vec3A::ZERO, half_extents)),
            _ => (Quat::IDENTITY, self.bounds(Isometry::IDENTITY)),
        }
    }

    /// The radius of a sphere, capsule or cloud, and otherwise 0. A shape is its core grown by this.
    #[inline]
    pub fn rounding(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cloud(ref cloud) => cloud.radius,
            _ => 0.0,
        }
    }

    /// The farthest point of a convex shape's core along `direction`, which may have any length.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> Vec3A {
        match *self {
            Self::Capsule { half_length, .. } => Vec3A::new(0.0, half_length.copysign(direction.y), 0.0),
            Self::Box { half_extents } => half_extents.copysign(direction),
            Self::Cylinder { radius, half_height } => rim_support(radius, half_height.copysign(direction.y), direction),
            Self::Cone { radius, half_height } => {
                let (tip, rim) = (Vec3A::new(0.0, half_height, 0.0), rim_support(radius, -half_height, direction));
                if direction.dot(tip - rim) > 0.0 { tip } else { rim }
            }
            Self::Hull(ref hull) => hull.support(direction),
            Self::Cloud(ref cloud) => cloud.support(direction),
            _ => Vec3A::ZERO,
        }
    }

    /// The centroid of a convex shape, and otherwise the origin.
    #[inline]
    pub fn center(&self) -> Vec3A {
        match *self {
            Self::Cone { half_height, .. } => Vec3A::new(0.0, -0.5 * half_height, 0.0),
            Self::Hull(ref hull) => hull.center,
            _ => Vec3A::ZERO,
        }
    }

    /// The radius of the largest ball about [`center`](Self::center) inside a convex shape, and otherwise 0.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { half_extents } => half_extents.min_element(),
            Self::Cylinder { radius, half_height } => min(radius, half_height),
            Self::Cone { radius, half_height } => {
                half_height * min(0.5, 1.5 * radius / hypotenuse(radius, 2.0 * half_height))
            }
            Self::Hull(ref hull) => hull.inner_radius,
            _ => 0.0,
        }
    }

    /// The radius of a ball about [`center`](Self::center) that holds the whole shape.
    #[inline]
    pub fn outer_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Capsule { radius, half_length } => radius + half_length,
            Self::Box { half_extents } => half_extents.length(),
            Self::Cylinder { radius, half_height } => hypotenuse(radius, half_height),
            Self::Cone { radius, half_height } => max(1.5 * half_height, hypotenuse(radius, 0.5 * half_height)),
            Self::Hull(ref hull) => hull.outer_radius,
            Self::Cloud(ref cloud) => cloud.outer_radius,
            Self::Plane => PLANE_REACH,
            Self::Mesh(ref mesh) => farthest_corner(mesh.bounds).length(),
            Self::Heightfield(ref field) => farthest_corner(field.bounds).length(),
        }
    }

    /// What the shape weighs at `density`, in kg/m³, or `None` if it has no volume.
    pub fn mass_properties(&self, density: f64) -> Option<MassProperties> {
        let solid = match *self {
            Self::Sphere { radius } => MassProperties::sphere(radius.into(), density),
            Self::Capsule { radius, half_length } => {
                MassProperties::capsule(radius.into(), half_length.into(), density)
            }
            Self::Box { half_extents } => MassProperties::cuboid(half_extents.as_dvec3(), density),
            Self::Cylinder { radius, half_height } => {
                MassProperties::cylinder(radius.into(), half_height.into(), density)
            }
            Self::Cone { radius, half_height } => MassProperties::cone(radius.into(), half_height.into(), density),
            Self::Hull(ref hull) => hull.unit_mass.with_mass(hull.unit_mass.mass * density),
            _ => return None,
        };
        (solid.mass > 0.0).then_some(solid)
    }
}

#[inline]
fn hypotenuse(a: f32, b: f32) -> f32 {
    (a * a + b * b).sqrt()
}

/// The largest magnitude that each coordinate has in `bounds`.
#[inline]
fn farthest_corner(bounds: Aabb) -> Vec3A {
    bounds.max.max(-bounds.min)
}

/// The half extents of a unit disc that lies across the y axis of `axes`.
#[inline]
fn disc_extents(axes: Mat3A) -> Vec3A {
    (axes.x_axis * axes.x_axis + axes.z_axis * axes.z_axis).map(f32::sqrt)
}

/// The farthest point along `direction` of a level disc at `height`.
#[inline]
fn rim_support(radius: f32, height: f32, direction: Vec3A) -> Vec3A {
    let squared = direction.x * direction.x + direction.z * direction.z;
    let scale = if squared >= f32::MIN_POSITIVE { radius / squared.sqrt() } else { 0.0 };
    (direction * scale).with_y(height)
}

/// A huge AABB, cut at the surface if the plane faces along an axis.
fn plane_bounds(frame: Isometry) -> Aabb {
    let normal = frame.rotation * Vec3A::Y;
    let facing = normal.abs().cmpgt(Vec3A::splat(AXIS_ROUNDING));
    let reach = Vec3A::splat(PLANE_REACH);
    if facing.bitmask().count_ones() > 1 {
        return Aabb::around(frame.translation, reach);
    }
    let cut = |is_outside| Vec3A::select(facing & is_outside, Vec3A::ZERO, reach);
    Aabb {
        min: frame.translation - cut(normal.cmplt(Vec3A::ZERO)),
        max: frame.translation + cut(normal.cmpgt(Vec3A::ZERO)),
    }
}
