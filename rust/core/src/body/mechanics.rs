//! The mechanics of one rigid body, in 64 bits and with no need of a world.
//!
//! With r from the centre of mass to a point, that point moves at v + ω × r, and an impulse P there changes v by P / m
//! and ω by I⁻¹ (r × P). Along the world's axes the inertia is I = R I₀ Rᵀ (Baraff, "Physically Based Modeling", 1997).

use glam::BVec3A;

use super::Locks;
use crate::math::{DMat3, DQuat, DVec3, Vec3A};
use crate::shape::MassProperties;

/// A body at one moment. The linear velocity is that of its centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct RigidBody {
    /// The origin of its frame.
    pub position: DVec3,
    /// Its orientation.
    pub rotation: DQuat,
    /// In m/s.
    pub linear: DVec3,
    /// In rad/s.
    pub angular: DVec3,
    /// In its own frame.
    pub mass: MassProperties,
    /// The ways in which it may not move.
    pub locks: Locks,
}

/// One along each axis that is not locked, and zero along the others.
fn free_axes(locked: BVec3A) -> DVec3 {
    Vec3A::select(locked, Vec3A::ZERO, Vec3A::ONE).as_dvec3()
}

#[inline(never)]
fn rotated(rotation: DQuat, vector: DVec3) -> DVec3 {
    rotation * vector
}

#[inline(never)]
fn product(left: &DMat3, right: &DMat3) -> DMat3 {
    *left * *right
}

/// The axis of a unit quaternion's shorter turn, times its angle.
#[inline(never)]
pub fn rotation_vector(turn: DQuat) -> DVec3 {
    (turn * 1.0_f64.copysign(turn.w)).to_scaled_axis()
}

impl RigidBody {
    /// The centre of mass in the world.
    pub fn center(&self) -> DVec3 {
        rotated(self.rotation, self.mass.center) + self.position
    }

    /// From the centre of mass to a point of its own frame, along the world's axes.
    pub fn arm_to_local(&self, point: DVec3) -> DVec3 {
        rotated(self.rotation, point - self.mass.center)
    }

    /// The velocity of the point at `arm` from the centre of mass.
    pub fn velocity_at(&self, arm: DVec3) -> DVec3 {
        self.angular.cross(arm) + self.linear
    }

    /// The inverse inertia along the world's axes. A lock bears whatever torque holds it, so only the free axes' part of
    /// the tensor is inverted.
    #[inline(never)]
    pub fn inverse_inertia(&self) -> DMat3 {
        let axes = DMat3::from_quat(self.rotation);
        let free = free_axes(self.locks.angular());
        let (projection, locked) = (DMat3::from_diagonal(free), DMat3::from_diagonal(1.0 - free));
        let projected = product(&projection, &axes);
        // The locked axes are given a unit inertia of their own, so that there is an inverse.
        let inertia = product(&product(&projected, &self.mass.inertia), &projected.transpose()) + locked;
        // Adding zero turns -0 into 0.
        product(&projection, &inertia.inverse()) + DMat3::ZERO
    }

    /// The linear and the angular velocity after an impulse at `arm` from the centre of mass.
    pub fn after_impulse(&self, impulse: DVec3, arm: DVec3) -> [DVec3; 2] {
        let gain = free_axes(self.locks.linear()) * impulse * self.mass.mass.recip();
        let turn = if arm == DVec3::ZERO { arm } else { self.inverse_inertia() * arm.cross(impulse) };
        [self.linear + gain, self.angular + turn]
    }

    /// The linear and the angular velocity that bring it to a pose in `time` seconds. It need not turn.
    pub fn velocities_to_reach(&self, position: DVec3, rotation: Option<DQuat>, time: f64) -> [DVec3; 2] {
        let center = Self { position, rotation: rotation.unwrap_or(self.rotation), ..*self }.center();
        let turn = rotation.map_or(DVec3::ZERO, |rotation| rotation_vector(rotation * self.rotation.conjugate()));
        [center - self.center(), turn].map(|change| change * time.recip())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn vector() -> impl Strategy<Value = DVec3> {
        prop::array::uniform3(-2.0..2.0).prop_map(DVec3::from_array)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn an_impulse_adds_its_momentum_along_every_free_axis(
            [turn, tilt, impulse, arm] in prop::array::uniform4(vector()),
            locks in (0..64_u8).prop_map(Locks),
        ) {
            let mass = MassProperties::cuboid(DVec3::new(0.2, 0.5, 1.0), 3.0).placed(tilt, DQuat::from_scaled_axis(tilt));
            let rotation = DQuat::from_scaled_axis(turn);
            let body = RigidBody { position: turn, rotation, linear: DVec3::ZERO, angular: DVec3::ZERO, mass, locks };
            let [linear, angular] = body.after_impulse(impulse, arm);
            let momenta = [mass.mass * linear, rotation * (mass.inertia * (rotation.conjugate() * angular))];
            for (part, locked) in [locks.linear(), locks.angular()].into_iter().enumerate() {
                let error = momenta[part] - [impulse, arm.cross(impulse)][part];
                let free = free_axes(locked);
                prop_assert!((free * error).length() < 1e-9 && (1.0 - free) * [linear, angular][part] == DVec3::ZERO);
            }
        }
    }
}
