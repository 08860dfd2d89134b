//! Casting a wheel down its strut, as a ray or as a cylinder, at the colliders around its vehicle.

use super::cylinder::Cylinder;
use crate::math::{Aabb, DVec3, Mat3A, Pose, Quat, Vec3A, max, min};
use crate::query::{PlacedShape, Ray, ShapeCast};
use crate::shape::Shape;
use crate::solver::{STEEPEST, Vehicle, Wheel};
use crate::tolerance::ONE_WAY_ALIGNMENT;
use crate::world::{BodyId, ColliderId, World};

/// A cylinder starts this many radii above the bump stop, so that it is clear of ground that has pushed it past that.
const HEADROOM: f32 = 0.5;

/// A wheel looks no more than this many radii ahead.
const MAX_LOOKOUT: f32 = 20.0;

/// What a wheel would stand on.
#[derive(Clone, Copy)]
pub struct Hit {
    pub collider: ColliderId,
    pub normal: Vec3A,
    pub triangle: Option<u32>,
}

/// Casts the wheels of one vehicle.
pub struct Prober<'a> {
    pub world: &'a World,
    pub chassis: BodyId,
    /// Along the struts, in the world.
    pub up: Vec3A,
    /// How far from where it is a wheel may be cast, in metres.
    pub lookout: f32,
    /// The colliders that the wheels may meet, each with its serial number above its id.
    nearby: &'a [u64],
}

impl<'a> Prober<'a> {
    /// A wheel meets what the chassis's colliders can.
    #[inline(never)]
    pub fn new(world: &'a World, vehicle: &Vehicle, nearby: &'a mut Vec<u64>) -> Self {
        let (chassis, up, motion) = (vehicle.chassis, vehicle.frame.up, &world.bodies.motions[vehicle.chassis]);
        let radius = vehicle.wheels[0].mount.radius;
        let lookout = min(motion.velocity.linear.length() * vehicle.frame.timestep + radius, MAX_LOOKOUT * radius);
        let region = vehicle.wheels.iter().fold(Aabb::EMPTY, |region, Wheel { mount, .. }| {
            let reach = mount.travel + mount.radius + 0.5 * mount.width + lookout;
            region.union(Aabb::around(motion.pose.rotation * mount.position, Vec3A::splat(reach)))
        });
        nearby.clear();
        world.visit_colliders_near(region.placed_at(motion.pose.position), &mut |id| {
            let (collider, mut own) = (&world.colliders[id], world.colliders_of(chassis).peekable());
            let filter = collider.properties.filter;
            if collider.body != chassis
                && filter.is_rigid()
                && filter.groups != 0
                && (own.peek().is_none() || own.any(|id| world.colliders[id].properties.filter.matches(filter)))
            {
                nearby.push(u64::from(collider.serial) << 32 | u64::from(id.0));
            }
        });
        // The order of the trees must have no effect.
        nearby.sort_unstable();
        Self { world, chassis, up, lookout, nearby }
    }

    /// How far above `hub` the wheel would be on the ground, and the hit there.
    #[inline(never)]
    pub fn cast(&self, wheel: &Wheel, hub: DVec3) -> Option<(f32, Hit)> {
        let (world, up, mount) = (self.world, self.up, &wheel.mount);
        let mut best: Option<(f32, Hit)> = None;
        for collider in self.nearby.iter().map(|&key| ColliderId(key as u32)) {
            let one_way = world.colliders[collider].properties.material.one_way;
            let mut take = |height: f32, normal: Vec3A, triangle: Option<u32>| {
                if best.map_or(height >= -mount.travel, |(highest, _)| height > highest)
                    && normal.dot(up) >= STEEPEST
                    && (one_way == Vec3A::ZERO
                        || (world.collider_pose(collider).rotation * one_way).dot(normal) >= ONE_WAY_ALIGNMENT)
                {
                    best = Some((height, Hit { collider, normal, triangle }));
                }
            };
            // A cylinder that has run into something may still have that under its hub.
            if mount.width > 0.0 && !self.sweep(wheel, hub, collider, &mut take) {
                continue;
            }
            let origin = hub + (up * mount.travel).as_dvec3();
            let ray = Ray { origin, direction: -up, max_distance: 2.0 * mount.travel + mount.radius };
            if let Some(hit) = world.ray_hit(collider, ray).filter(|hit| hit.distance > 0.0) {
                take(mount.travel + mount.radius - hit.distance, hit.normal, hit.triangle);
            }
        }
        best
    }

    /// Has `take` told of the height of the hub, the normal and the triangle wherever a cylinder would rest on a collider.
    /// It rolls over nothing that is higher than its axle, and returns whether it has met any such thing.
    #[inline(never)]
    fn sweep(&self, wheel: &Wheel, hub: DVec3, id: ColliderId, take: &mut dyn FnMut(f32, Vec3A, Option<u32>)) -> bool {
        let (up, mount, shape, pose) =
            (self.up, &wheel.mount, &self.world.colliders[id].shape, self.world.collider_pose(id));
        let (radius, half_width, axle_height) = (mount.radius, 0.5 * mount.width, max(wheel.state.strut, 0.0));
        if !shape.has_triangles() {
            let top = mount.travel + HEADROOM * radius;
            let rotation = Quat::from_rotation_arc(Vec3A::Y.into(), wheel.axle.into());
            let cylinder = Shape::Cylinder { radius, half_height: half_width };
            let placed =
                PlacedShape { shape: &cylinder, pose: Pose { position: hub + (up * top).as_dvec3(), rotation } };
            let slide = ShapeCast { direction: -up, max_distance: top + mount.travel, allowed_depth: 0.0 };
            let Some((distance, hit)) = placed.cast_at(PlacedShape { shape, pose }, slide) else { return false };
            let is_low = distance > 0.0 && (hit.point - hub).as_vec3a().dot(up) < axle_height;
            if is_low {
                take(top - distance, hit.normal, None);
            }
            return !is_low;
        }
        let to_world = Mat3A::from_cols(wheel.axle, up, wheel.axle.cross(up));
        let to_shape = Mat3A::from_quat(pose.rotation.conjugate()) * to_world;
        let center = (pose.rotation.as_dquat().normalize().conjugate() * (hub - pose.position)).as_vec3a();
        let half_height = mount.travel + 0.5 * radius;
        let region = Aabb::around(
            center + to_shape.y_axis * (mount.travel - half_height),
            to_shape.abs() * Vec3A::new(half_width, half_height, radius),
        );
        let (cylinder, to_wheel) = (Cylinder { radius, half_width }, to_shape.transpose());
        let mut has_met_higher = false;
        shape.for_each_triangle(region, &mut |triangle| {
            // A wall's inner edges bear nothing, and its top edge belongs to the triangle on top too.
            let area = triangle.area_vector();
            if area.dot(to_shape.y_axis).abs() >= STEEPEST * area.length()
                && let Some(rest) = cylinder.rest_on(triangle.vertices.map(|vertex| to_wheel * (vertex - center)))
            {
                if rest.touching_height < axle_height {
                    take(rest.height, to_world * rest.normal, Some(triangle.index));
                } else {
                    has_met_higher = true;
                }
            }
        });
        has_met_higher
    }
}
