//! Adding, editing and removing bodies.

use super::{BodyDef, BodyId, BodyProperties, BodyType, Velocity, World};
use crate::body::Inertia;
use crate::math::{Pose, Vec3A};
use crate::shape::MassProperties;

impl World {
    /// Adds a body with no colliders.
    pub fn add_body(&mut self, definition: BodyDef) -> BodyId {
        let id = self.bodies.insert(&definition);
        self.wake(id);
        self.mark_edited(id);
        id
    }

    /// Makes room in the largest tables for so many more bodies, with a collider each.
    pub fn reserve(&mut self, count: usize) {
        self.bodies.records.reserve(count);
        self.bodies.motions.reserve(count);
        self.colliders.reserve(count);
    }

    /// Removes a body and its colliders, and wakes what it touched.
    pub fn remove_body(&mut self, id: BodyId) {
        self.remove_from_simulation(id);
        self.for_each_collider(id, Self::free_collider);
        self.exclusions.forget(id);
        if self.bodies.records[id].is_compound {
            self.compounds.envelopes.touch(id);
            self.compounds.rebuild(id);
        }
        self.bodies.remove(id);
    }

    /// A body's settings.
    pub fn body_properties(&self, id: BodyId) -> BodyProperties {
        self.bodies.records[id].properties
    }

    /// Changes a body's settings.
    pub fn set_body_properties(&mut self, id: BodyId, properties: BodyProperties) {
        let old = self.body_properties(id);
        if (old.body_type, old.enabled) == (properties.body_type, properties.enabled) {
            self.bodies.records[id].properties = properties;
        } else {
            self.change_type_or_enabled(id, properties);
        }
        let with_old_damping =
            BodyProperties { linear_damping: old.linear_damping, angular_damping: old.angular_damping, ..properties };
        if with_old_damping != old {
            self.wake(id);
            self.mark_edited(id);
        }
    }

    /// Changes a body's type, or enables or disables it. The contacts that still apply are kept.
    fn change_type_or_enabled(&mut self, id: BodyId, properties: BodyProperties) {
        let (islands, mut graph) = self.graph();
        islands.wake_neighbours(id, &mut graph);
        graph.suspend(id);
        self.wake_new_sleepers_near(id, None);
        self.remove_proxies(id);
        self.bodies.deactivate(id);
        let body = &mut self.bodies.records[id];
        (body.properties, body.force, body.torque, body.carrier) = (properties, Vec3A::ZERO, Vec3A::ZERO, None);
        if properties.body_type == BodyType::Static {
            self.bodies.motions[id].velocity = Velocity::ZERO;
        }
        self.insert_proxies(id);
        self.refilter_contacts(id, None);
        if !properties.enabled {
            self.remove_compound_pairs(id, None);
        }
        self.displace(id);
    }

    /// Removes a body's broad-phase proxies and contacts, before the body itself is removed.
    fn remove_from_simulation(&mut self, id: BodyId) {
        self.wake_new_sleepers_near(id, None);
        self.remove_proxies(id);
        self.bodies.records[id].properties.enabled = false;
        self.refilter_contacts(id, None);
    }

    /// Replaces a body's mass. Its origin stays where it is.
    pub fn set_mass(&mut self, id: BodyId, mass: MassProperties) {
        let inertia = Inertia::new(&mass);
        let motion = &mut self.bodies.motions[id];
        motion.center_offset = motion.pose.rotation * inertia.center;
        self.bodies.records[id].inertia = inertia;
        self.update_body_radii(id);
        self.displace(id);
    }

    /// The pose of a body's origin.
    #[inline]
    pub fn pose(&self, id: BodyId) -> Pose {
        self.bodies.motions[id].pose
    }

    /// Moves a body. After a `teleport` it is not interpolated from where it was.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose, teleport: bool) {
        if teleport || !self.is_awake(id) {
            self.bodies.previous_poses[id] = pose;
        }
        if pose.position.distance(self.pose(id).position) > f64::from(self.bodies.records[id].size()) {
            self.forget_ground_sides(id);
        }
        let motion = &mut self.bodies.motions[id];
        motion.pose = pose;
        motion.center_offset = pose.rotation * self.bodies.records[id].inertia.center;
        self.displace(id);
    }

    /// The pose that is `alpha` of the way through the last step.
    #[inline]
    pub fn interpolated_pose(&self, id: BodyId, alpha: f32) -> Pose {
        let (from, to) = (self.bodies.previous_poses[id], self.pose(id));
        let position = to.position + (from.position - to.position) * f64::from(1.0 - alpha);
        Pose { position, rotation: from.rotation.lerp(to.rotation, alpha) }
    }

    /// A body's velocity.
    #[inline]
    pub fn velocity(&self, id: BodyId) -> Velocity {
        self.bodies.motions[id].velocity
    }

    /// Sets a body's velocity and wakes it. A kinematic body wakes even for a zero velocity, so that the result does
    /// not depend on whether an earlier edit reached the world.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Velocity) {
        self.bodies.motions[id].velocity = velocity;
        let (islands, mut graph) = self.graph();
        islands.wake(id, &mut graph);
        self.mark_edited(id);
    }

    /// Adds a force through a dynamic body's centre of mass, and a torque, for the next step.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3A, torque: Vec3A) {
        let body = &mut self.bodies.records[id];
        if body.is_dynamic() && body.properties.enabled && (force != Vec3A::ZERO || torque != Vec3A::ZERO) {
            body.force += force;
            body.torque += torque;
            self.wake(id);
        }
    }

    /// Whether the next step simulates a body. A kinematic one is awake only while it moves.
    #[inline]
    pub fn is_awake(&self, id: BodyId) -> bool {
        self.bodies.is_awake(id)
    }

    /// Wakes a body and its island.
    pub fn wake(&mut self, id: BodyId) {
        let body = &self.bodies.records[id];
        if body.is_dynamic() || body.is_driven(self.velocity(id)) {
            let (islands, mut graph) = self.graph();
            islands.wake(id, &mut graph);
        }
    }

    /// Stops a dynamic body and puts it to sleep. The next step wakes it again if it touches something awake.
    pub fn sleep(&mut self, id: BodyId) {
        let body = &mut self.bodies.records[id];
        if body.is_dynamic() {
            (body.force, body.torque, body.is_displaced) = (Vec3A::ZERO, Vec3A::ZERO, false);
            if !std::mem::replace(&mut body.is_newly_asleep, true) {
                self.edits.newly_asleep.push(id);
            }
            self.graph().1.put_to_sleep(id);
        }
    }

    /// The bodies that the next step simulates.
    pub fn awake_bodies(&self) -> &[BodyId] {
        self.bodies.awake()
    }

    /// The bodies that the last step simulated, including any that then fell asleep.
    pub fn moved_bodies(&self) -> &[BodyId] {
        &self.moved
    }
}
