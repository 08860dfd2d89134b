//! The core's types, to and from records.

use clatter_core::math::{DMat3, Isometry};
use clatter_core::shape::{MassProperties, Shape};
use clatter_core::world::{
    BodyProperties, BodyType, ColliderProperties, Filter, Locks, Material, Method, Settings, Stats, Tuning,
};

use crate::layout::{
    BodyKind, BodyRecord, ColliderRecord, MassRecord, SettingsRecord, ShapeKind, SolverKind, StatsRecord, TuningRecord,
};
use crate::mailbox::Record;

impl Record {
    pub fn settings(&self) -> Settings {
        let substeps = self.integer(SettingsRecord::Substeps);
        let tuning = if self.flag(SettingsRecord::IsTuned) { self.tuning() } else { Tuning::default() };
        Settings {
            gravity: self.vector(SettingsRecord::Gravity),
            timestep: self.float(SettingsRecord::Timestep),
            substeps,
            max_substeps: self.integer(SettingsRecord::MaxSubsteps).max(substeps),
            method: match self.integer(SettingsRecord::Solver) {
                kind if kind == SolverKind::Xpbd as u32 => Method::Xpbd,
                _ => Method::SoftStep,
            },
            sleep_speed: self.float(SettingsRecord::SleepSpeed),
            sleep_spin: self.float(SettingsRecord::SleepSpin),
            time_to_sleep: self.float(SettingsRecord::TimeToSleep),
            tuning: Tuning { bounce_speed: self.speed(SettingsRecord::BounceSpeed), ..tuning },
        }
    }

    fn tuning(&self) -> Tuning {
        Tuning {
            contact_hertz: self.float(TuningRecord::ContactHertz),
            contact_damping_ratio: self.float(TuningRecord::ContactDampingRatio),
            push_speed: self.float(TuningRecord::PushSpeed),
            bounce_speed: None,
            max_speed: self.float(TuningRecord::MaxSpeed).min(Tuning::default().max_speed),
            recycle_distance: self.float(TuningRecord::RecycleDistance),
            sleeps: self.flag(TuningRecord::Sleeps),
            is_continuous: self.flag(TuningRecord::IsContinuous),
            starts_warm: self.flag(TuningRecord::StartsWarm),
            is_speculative: self.flag(TuningRecord::IsSpeculative),
        }
    }

    pub fn body_properties(&self) -> BodyProperties {
        BodyProperties {
            body_type: match self.integer(BodyRecord::Kind) {
                kind if kind == BodyKind::Dynamic as u32 => BodyType::Dynamic,
                kind if kind == BodyKind::Kinematic as u32 => BodyType::Kinematic,
                _ => BodyType::Static,
            },
            enabled: self.flag(BodyRecord::Enabled),
            can_sleep: self.flag(BodyRecord::CanSleep),
            sleep_speed: self.speed(BodyRecord::SleepSpeed),
            caps_spin: self.flag(BodyRecord::CapsSpin),
            recycles_contacts: self.flag(BodyRecord::RecyclesContacts),
            linear_damping: self.float(BodyRecord::LinearDamping),
            angular_damping: self.float(BodyRecord::AngularDamping),
            gravity: self.flag(BodyRecord::HasGravity).then(|| self.vector(BodyRecord::Gravity).into()),
            gravity_scale: self.float(BodyRecord::GravityScale),
            locks: Locks(self.integer(BodyRecord::Locks) as u8),
        }
    }

    pub fn collider_properties(&self) -> ColliderProperties {
        ColliderProperties {
            local: Isometry {
                rotation: self.rotation(ColliderRecord::Rotation).as_quat(),
                translation: self.vector(ColliderRecord::Offset),
            },
            material: Material {
                friction: self.float(ColliderRecord::Friction),
                restitution: self.float(ColliderRecord::Restitution),
                rolling_resistance: self.float(ColliderRecord::RollingResistance),
                explosion_scale: self.float(ColliderRecord::ExplosionScale),
                surface_velocity: self.vector(ColliderRecord::SurfaceVelocity),
                one_way: self.direction(ColliderRecord::OneWay),
            },
            filter: Filter {
                groups: self.integer(ColliderRecord::Groups),
                collides_with: self.integer(ColliderRecord::CollidesWith),
                group_index: self.number(ColliderRecord::GroupIndex) as i32,
                sensor: self.flag(ColliderRecord::Sensor),
            },
        }
    }

    /// The shape that has these dimensions, unless `kind` is one that has to be cooked.
    pub fn primitive(&self, kind: ShapeKind) -> Option<Shape> {
        let size = self.vector(0);
        Some(match kind {
            ShapeKind::Sphere => Shape::Sphere { radius: size.x },
            ShapeKind::Box => Shape::Box { half_extents: size },
            ShapeKind::Capsule => Shape::Capsule { radius: size.x, half_length: size.y },
            ShapeKind::Cylinder => Shape::Cylinder { radius: size.x, half_height: size.y },
            ShapeKind::Cone => Shape::Cone { radius: size.x, half_height: size.y },
            ShapeKind::Plane => Shape::Plane,
            ShapeKind::Hull | ShapeKind::Mesh | ShapeKind::Heightfield => return None,
        })
    }

    pub fn mass(&self) -> MassProperties {
        MassProperties {
            mass: self.number(MassRecord::Mass),
            center: self.point(MassRecord::Center),
            inertia: DMat3::from_cols_array(&self.numbers(MassRecord::Inertia)),
        }
    }

    pub fn from_mass(MassProperties { mass, center, inertia }: MassProperties) -> Self {
        *Self::blank()
            .put(MassRecord::Mass, [mass])
            .put(MassRecord::Center, center.to_array())
            .put(MassRecord::Inertia, inertia.to_cols_array())
    }

    pub fn from_stats(stats: Stats, bytes: usize) -> Self {
        *Self::blank()
            .put(StatsRecord::Bodies, [stats.bodies])
            .put(StatsRecord::AwakeBodies, [stats.awake_bodies])
            .put(StatsRecord::Colliders, [stats.colliders])
            .put(StatsRecord::Joints, [stats.joints])
            .put(StatsRecord::Pairs, [stats.pairs])
            .put(StatsRecord::Manifolds, [stats.manifolds])
            .put(StatsRecord::LimitedIslands, [stats.limited_islands])
            .put(StatsRecord::Bytes, [bytes as u32])
    }
}
