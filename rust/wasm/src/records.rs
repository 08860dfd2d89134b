//! The core's types, to and from records.

use clatter_core::math::{DMat3, Isometry, Vec3A};
use clatter_core::shape::{Face, MassProperties, Shape};
use clatter_core::world::{
    BodyProperties, BodyType, ColliderProperties, Combine, Filter, JointLoad, Locks, Material, Method, Settings,
    Tuning, Velocity,
};

use crate::layout::{
    BodyKind, BodyRecord, ColliderRecord, Field, LoadRecord, MassRecord, ShapeKind, SolverKind, WorldRecord,
};
use crate::mailbox::Record;

pub type WorldCells = Record<{ WorldRecord::Length as usize }>;
pub type BodyCells = Record<{ BodyRecord::Length as usize }>;
pub type ColliderCells = Record<{ ColliderRecord::Length as usize }>;

impl WorldCells {
    pub fn settings(&self) -> Settings {
        let substeps = self.integer(WorldRecord::Substeps);
        let tuning = if self.flag(WorldRecord::IsTuned) { self.tuning() } else { Tuning::default() };
        Settings {
            gravity: self.vector(WorldRecord::Gravity),
            timestep: self.float(WorldRecord::Timestep),
            substeps,
            max_substeps: self.integer(WorldRecord::MaxSubsteps).max(substeps),
            method: match self.integer(WorldRecord::Solver) {
                kind if kind == SolverKind::Xpbd as u32 => Method::Xpbd,
                _ => Method::SoftStep,
            },
            sleep_speed: self.float(WorldRecord::SleepSpeed),
            sleep_spin: self.float(WorldRecord::SleepSpin),
            time_to_sleep: self.float(WorldRecord::TimeToSleep),
            tuning: Tuning { bounce_speed: self.speed(WorldRecord::BounceSpeed), ..tuning },
        }
    }

    fn tuning(&self) -> Tuning {
        Tuning {
            contact_hertz: self.float(WorldRecord::ContactHertz),
            contact_damping_ratio: self.float(WorldRecord::ContactDampingRatio),
            push_speed: self.float(WorldRecord::PushSpeed),
            bounce_speed: None,
            max_speed: self.float(WorldRecord::MaxSpeed).min(Tuning::default().max_speed),
            recycle_distance: self.float(WorldRecord::RecycleDistance),
            sleeps: self.flag(WorldRecord::Sleeps),
            is_continuous: self.flag(WorldRecord::IsContinuous),
            starts_warm: self.flag(WorldRecord::StartsWarm),
            is_speculative: self.flag(WorldRecord::IsSpeculative),
        }
    }
}

impl BodyCells {
    pub fn velocity(&self) -> Velocity {
        Velocity { linear: self.vector(BodyRecord::Velocity), angular: self.vector(BodyRecord::AngularVelocity) }
    }

    pub fn force_and_torque(&self) -> [Vec3A; 2] {
        [self.vector(BodyRecord::Force), self.vector(BodyRecord::Torque)]
    }

    pub fn properties(&self) -> BodyProperties {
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
}

impl ColliderCells {
    pub fn shape_kind(&self) -> ShapeKind {
        use ShapeKind::*;
        [Sphere, Box, Capsule, Cylinder, Cone, Plane, Hull, Mesh, Heightfield]
            [self.integer(ColliderRecord::Kind) as usize]
    }

    fn combine(&self, field: ColliderRecord) -> Combine {
        use Combine::*;
        [Unset, Average, Min, Max, Multiply][self.integer(field) as usize]
    }

    pub fn properties(&self) -> ColliderProperties {
        ColliderProperties {
            local: Isometry {
                rotation: self.rotation(ColliderRecord::Rotation).as_quat(),
                translation: self.vector(ColliderRecord::Offset),
            },
            material: Material {
                friction: self.float(ColliderRecord::Friction),
                restitution: self.float(ColliderRecord::Restitution),
                friction_combine: self.combine(ColliderRecord::FrictionCombine),
                restitution_combine: self.combine(ColliderRecord::RestitutionCombine),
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
                is_soft: self.flag(ColliderRecord::IsSoft),
            },
        }
    }
}

/// The two numbers that stand for a face in a record.
pub fn face_fields(face: Option<Face>) -> [f64; 2] {
    face.map_or([-1.0; 2], |face| [face.index.into(), face.material.into()])
}

/// The shape that has these dimensions, unless `kind` is one that has to be cooked.
pub fn primitive(kind: ShapeKind, size: Vec3A) -> Option<Shape> {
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

impl<const LENGTH: usize> Record<LENGTH> {
    #[inline(always)]
    pub fn mass(&self, field: impl Field) -> MassProperties {
        let record: Record<{ MassRecord::Length as usize }> = self.part(field);
        MassProperties {
            mass: record.number(MassRecord::Mass),
            center: record.point(MassRecord::Center),
            inertia: DMat3::from_cols_array(&record.numbers(MassRecord::Inertia)),
        }
    }
}

impl Record {
    pub fn from_load(JointLoad { force, torque }: JointLoad) -> Self {
        *Self::blank().put(LoadRecord::Force, force.to_array()).put(LoadRecord::Torque, torque.to_array())
    }

    pub fn from_mass(MassProperties { mass, center, inertia }: MassProperties) -> Self {
        *Self::blank()
            .put(MassRecord::Mass, [mass])
            .put(MassRecord::Center, center.to_array())
            .put(MassRecord::Inertia, inertia.to_cols_array())
    }
}
