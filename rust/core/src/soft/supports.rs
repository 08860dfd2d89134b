//! What holds the copies of bodies: the points of their manifolds, and the locks of their joints. Each is linear for the step.
//!
//! A joint's drives and its other limits pull as they did in the last step.

use super::contact::Grip;
use super::rigid::{Clock, RigidCopy, RigidPoint};
use crate::body::Velocity;
use crate::math::{DVec3, Vec3A, max, min};
use crate::solver::{Coordinates, Freedom, JointConstraint};
use crate::storage::BodyId;
use crate::world::World;

/// A body between a soft and a support would be a spring. So a support parts two dynamic bodies at no more than the first of
/// these speeds, in m/s, and any other fades as they part at up to the second.
const MAX_PARTING: [f32; 2] = [0.2, 1.0];

/// Keeps a point of the second copy from moving toward one of the first, along a normal.
pub struct Support {
    copies: [u32; 2],
    arms: [Vec3A; 2],
    normal: Vec3A,
    surface_velocity: Vec3A,
    /// How far it may do so first, and how far it may move away.
    room: [f32; 2],
    grip: Grip,
}

#[derive(Default)]
pub struct Supports(pub Vec<Support>);

/// Given a constraint's first body and the body at its far end, gives the copies of its two ends, unless it has been added.
pub type Ends<'a> = &'a mut dyn FnMut(Option<BodyId>, Option<BodyId>) -> Option<[u32; 2]>;

impl Supports {
    /// Adds those of a body, and returns whether it has any that bear on it.
    #[inline(never)]
    pub fn add(&mut self, world: &World, body: BodyId, ends: Ends) -> bool {
        let mut is_supported = false;
        for (id, other) in world.contacts.adjacency.around(body) {
            for manifold in world.contacts.manifolds_of(&world.contacts.records[id]) {
                is_supported |= manifold.impulses.element_sum() > 0.0;
                let Some(copies) = ends(Some(manifold.bodies[0]), Some(other)) else { continue };
                for (index, offset) in manifold.offsets().enumerate() {
                    self.0.push(Support {
                        copies,
                        arms: [manifold.arms[0] + offset, manifold.arms[1] + offset],
                        normal: manifold.normal,
                        surface_velocity: manifold.surface_velocity,
                        room: [max(manifold.separations[index], 0.0), f32::INFINITY],
                        grip: Grip { stuck: Vec3A::ZERO, friction: manifold.coefficients.friction },
                    });
                }
            }
        }
        for (id, _) in world.joints.adjacency.around(body) {
            let joint = world.joints.constraint(id);
            let other = if joint.moving == body { joint.base } else { Some(joint.moving) };
            if other.is_none_or(|other| world.bodies.records[other].properties.enabled) {
                is_supported = true;
                ends(joint.base, other).into_iter().for_each(|copies| self.add_joint(world, joint, copies));
            }
        }
        is_supported
    }

    /// A turn is locked by holding a point at the end of a lever, along an axis that is itself locked.
    fn add_joint(&mut self, world: &World, joint: &JointConstraint, copies: [u32; 2]) {
        let ([base_frame, _], axes) = (joint.settings.frames, &joint.settings.axes);
        let anchors = [anchor_of(world, joint, 0), anchor_of(world, joint, 1)];
        let centers = [
            joint.base.map_or(anchors[0], |base| world.bodies.motions[base].center()),
            world.bodies.motions[joint.moving].center(),
        ];
        let mut add = |points: [DVec3; 2], normal: Vec3A, room: [f32; 2]| {
            let (arms, grip) = (
                [(points[0] - centers[0]).as_vec3a(), (points[1] - centers[1]).as_vec3a()],
                Grip { stuck: Vec3A::ZERO, friction: 0.0 },
            );
            self.0.push(Support { copies, arms, normal, surface_velocity: Vec3A::ZERO, room, grip });
        };
        let span = (anchors[1] - anchors[0]).as_vec3a();
        let room_along = |axis: usize, value: f32| match axes[axis].freedom {
            Freedom::Locked(_) => [0.0; 2],
            Freedom::Limited { lower, upper } => [max(value - lower, 0.0), max(upper - value, 0.0)],
            Freedom::Free => [f32::INFINITY; 2],
        };
        if joint.settings.coordinates == Coordinates::Distance {
            return add(anchors, span.normalize_or_zero(), room_along(0, span.length()));
        }
        let turn = joint.base.map_or(base_frame.rotation, |base| world.pose(base).rotation * base_frame.rotation);
        let is_locked = |axis: usize| matches!(axes[axis].freedom, Freedom::Locked(_));
        for axis in 0..3 {
            let normal = turn * Vec3A::AXES[axis];
            add([anchors[1]; 2], normal, room_along(axis, span.dot(normal)));
            let (held, lever) = if is_locked((axis + 1) % 3) { (axis + 1, axis + 2) } else { (axis + 2, axis + 1) };
            if is_locked(3 + axis) && is_locked(held % 3) {
                let lever = turn * Vec3A::AXES[lever % 3] * world.bodies.records[joint.moving].size();
                add([anchors[1] + lever.as_dvec3(); 2], turn * Vec3A::AXES[held % 3], [0.0; 2]);
            }
        }
    }

    #[inline(never)]
    pub fn solve(&mut self, list: &[RigidCopy], clock: &Clock) {
        for Support { copies, arms, normal, surface_velocity, room, grip } in &mut self.0 {
            let point = |end: usize| RigidPoint { is_recorded: false, ..list[copies[end] as usize].at(arms[end]) };
            let (a, b) = (point(0), point(1));
            let offset = b.copy.shift.get().at(b.arm) - a.copy.shift.get().at(a.arm);
            let opening = normal.dot(offset);
            let (normal, depth) =
                if opening > 0.0 { (-*normal, opening - room[1]) } else { (*normal, -opening - room[0]) };
            if depth <= 0.0 {
                grip.stuck = offset;
                continue;
            }
            grip.stuck += *surface_velocity * clock.h;
            let parting = normal.dot(b.copy.velocity.get().at(b.arm) - a.copy.velocity.get().at(a.arm));
            let most = if a.copy.is_dynamic && b.copy.is_dynamic {
                max(MAX_PARTING[0] - parting, 0.0) * clock.h
            } else {
                depth * max(1.0 - parting / MAX_PARTING[1], 0.0)
            };
            grip.resolve(&b, &a, (normal, min(depth, most)), offset, clock);
            for copy in [a.copy, b.copy].into_iter().filter(|copy| copy.is_dynamic) {
                copy.is_supported.set(true);
                copy.sag.set(max(copy.sag.get(), depth / copy.size));
            }
        }
    }
}

/// Where the base's or the moving body's anchor is in the world.
#[inline(never)]
fn anchor_of(world: &World, joint: &JointConstraint, end: usize) -> DVec3 {
    let local = joint.settings.frames[end].position;
    [joint.base, Some(joint.moving)][end].map_or(local, |body| world.pose(body).transform_point(local.as_vec3a()))
}

/// The force and the torque of a body's joints in the last step.
pub fn joint_load(world: &World, body: BodyId) -> Velocity {
    let mut sum = Velocity::ZERO;
    for (id, _) in world.joints.adjacency.around(body) {
        let joint = world.joints.constraint(id);
        let anchor = anchor_of(world, joint, 1);
        let (arm, load) = ((anchor - world.bodies.motions[body].center()).as_vec3a(), joint.load);
        let sign = if joint.moving == body { 1.0 } else { -1.0 };
        sum = sum + Velocity { linear: load.force, angular: load.torque + arm.cross(load.force) } * sign;
    }
    sum
}
