//! A shape on a body, with its material and filter.

use std::ops::{Deref, DerefMut};

use crate::body::Travel;
use crate::math::{Aabb, Isometry, Pose, Vec3A, max, min};
use crate::shape::Shape;
use crate::state::{State, Tape};
use crate::storage::{BodyId, ColliderId, TrackedArena, TrackedTable};
use crate::tolerance::Tolerance;

/// A rule for mixing two colliders' coefficients. Of two rules, the earlier holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Combine {
    /// Their mean.
    Average,
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// Their product.
    Multiply,
    /// Leaves it to the other collider, or else to the coefficient's own rule.
    #[default]
    Unset,
}

impl Combine {
    /// Two coefficients mixed by one of their `rules`, unless neither is set.
    #[inline]
    pub fn mix(rules: [Self; 2], [a, b]: [f32; 2]) -> Option<f32> {
        match rules[0].min(rules[1]) {
            Self::Unset => None,
            Self::Average => Some(0.5 * (a + b)),
            Self::Min => Some(min(a, b)),
            Self::Max => Some(max(a, b)),
            Self::Multiply => Some(a * b),
        }
    }
}

/// How a surface behaves in a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Coulomb's coefficient. By default, a pair uses the geometric mean.
    pub friction: f32,
    /// The share of an impact's speed that comes back. By default, a pair uses the larger.
    pub restitution: f32,
    /// How a pair's friction is found.
    pub friction_combine: Combine,
    /// How a pair's restitution is found.
    pub restitution_combine: Combine,
    /// The resisting torque over load × radius. A pair uses the larger.
    pub rolling_resistance: f32,
    /// The factor on what explosions do to it.
    pub explosion_scale: f32,
    /// How fast the surface runs, like a conveyor's belt, in the collider's frame.
    pub surface_velocity: Vec3A,
    /// Unless zero, the collider stops only what lies on the side that this points to, in the collider's frame.
    pub one_way: Vec3A,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.5,
            restitution: 0.0,
            friction_combine: Combine::Unset,
            restitution_combine: Combine::Unset,
            rolling_resistance: 0.0,
            explosion_scale: 1.0,
            surface_velocity: Vec3A::ZERO,
            one_way: Vec3A::ZERO,
        }
    }
}

/// What a collider collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The groups that it belongs to, one bit each.
    pub groups: u32,
    /// The groups that it collides with.
    pub collides_with: u32,
    /// Colliders that share a positive index always collide, and those that share a negative one never do.
    pub group_index: i32,
    /// Whether it only detects overlaps, and stops nothing.
    pub sensor: bool,
    /// Whether it is the surface of a [soft](crate::soft), which finds its own contacts.
    pub is_soft: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { groups: 1, collides_with: u32::MAX, group_index: 0, sensor: false, is_soft: false }
    }
}

impl Filter {
    /// Whether it stops bodies, characters and wheels.
    pub fn is_rigid(self) -> bool {
        !(self.sensor || self.is_soft)
    }

    /// Whether each belongs to a group that the other collides with, unless their index decides.
    pub fn matches(self, other: Self) -> bool {
        if self.group_index != 0 && self.group_index == other.group_index {
            return self.group_index > 0;
        }
        self.groups & other.collides_with != 0 && other.groups & self.collides_with != 0
    }
}

/// All of a collider that can change while it is on a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColliderProperties {
    /// The shape's frame in the body's.
    pub local: Isometry,
    /// How its surface behaves.
    pub material: Material,
    /// What it collides with.
    pub filter: Filter,
}

/// A shape on a body.
#[derive(Clone, Copy, Debug)]
pub struct Collider<S = Shape> {
    /// The geometry.
    pub shape: S,
    /// Its place, material and filter.
    pub properties: ColliderProperties,
    /// The body that carries it.
    pub body: BodyId,
    /// How many colliders were made before it.
    pub serial: u32,
    /// The shape's outer radius, kept here because every contact reads it.
    pub outer_radius: f32,
    /// The shape's inner radius, kept for the same reason, or infinity for a surface.
    pub inner_radius: f32,
    /// How far from its body's centre of mass the shape's core reaches. A turn moves the surface by at most the
    /// angle times this, which is nothing for a ball about its own centre.
    pub swing_radius: f32,
    /// Whether its frame differs from its body's.
    pub is_offset: bool,
    /// Whether it is still on its body. A freed slot keeps its value.
    pub is_attached: bool,
}

/// The colliders of a world.
#[derive(Default)]
pub struct Colliders {
    records: TrackedArena<ColliderId, Collider>,
    /// What saved states hold. Cooked geometry is too big to copy, so whoever restores a world puts the shapes back.
    shapeless: TrackedTable<ColliderId, Collider<()>>,
}

impl State for Colliders {
    fn transfer(&mut self, tape: &mut Tape) {
        self.records.transfer_through(
            tape,
            &mut self.shapeless,
            |collider| collider.with_shape(()),
            |saved| saved.with_shape(Shape::Plane),
        );
    }
}

impl Colliders {
    /// Visits every slot that the last restore may have changed, with its collider's body if it is in use.
    pub fn for_each_restored(&self, visit: &mut dyn FnMut(ColliderId, Option<BodyId>)) {
        self.shapeless.for_each_restored(|id| {
            visit(id, self.shapeless.get(id).filter(|collider| collider.is_attached).map(|collider| collider.body));
        });
    }
}

impl Deref for Colliders {
    type Target = TrackedArena<ColliderId, Collider>;

    fn deref(&self) -> &Self::Target {
        &self.records
    }
}

impl DerefMut for Colliders {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.records
    }
}

impl<S> Collider<S> {
    fn with_shape<T>(&self, shape: T) -> Collider<T> {
        let Self { properties, body, serial, outer_radius, inner_radius, swing_radius, is_offset, is_attached, .. } =
            *self;
        Collider { shape, properties, body, serial, outer_radius, inner_radius, swing_radius, is_offset, is_attached }
    }
}

impl Collider {
    /// A collider that has yet to be [measured](Self::measure).
    pub fn new(body: BodyId, serial: u32, shape: Shape, properties: ColliderProperties) -> Self {
        let inner_radius = if shape.is_convex() { shape.inner_radius() } else { f32::INFINITY };
        Self {
            outer_radius: shape.outer_radius(),
            inner_radius,
            shape,
            properties,
            body,
            serial,
            swing_radius: 0.0,
            is_offset: false,
            is_attached: true,
        }
    }

    /// Computes the fields that depend on the collider's frame, given its body's centre of mass.
    pub fn measure(&mut self, center_of_mass: Vec3A) {
        let center = self.properties.local.transform_point(self.shape.center());
        self.swing_radius = center.distance(center_of_mass) + (self.outer_radius - self.shape.rounding());
        self.is_offset = self.properties.local != Isometry::IDENTITY;
    }

    /// The world AABB that contains the collider and half of the contact margin, throughout `travel` from the body's
    /// `pose`.
    #[inline]
    pub fn bounds(&self, pose: Pose, travel: Travel) -> Aabb {
        let turned = Isometry { rotation: pose.rotation, translation: Vec3A::ZERO };
        let frame = if self.is_offset { turned * self.properties.local } else { turned };
        let growth = 0.5 * Tolerance::for_radius(self.outer_radius).margin + min(travel.arc(), 2.0 * self.swing_radius);
        self.shape.bounds(frame).grown(growth).swept(travel.translation()).placed_at(pose.position)
    }

    /// A frame in the body's in which a box fits the shape well, and the shape's bounds there.
    #[inline(never)]
    pub fn oriented_bounds(&self) -> (Isometry, Aabb) {
        let ((axes, bounds), local) = (self.shape.oriented_bounds(), self.properties.local);
        (Isometry { rotation: local.rotation * axes, ..local }, bounds)
    }

    /// The radius that the shape rolls on.
    pub fn rolling_radius(&self) -> f32 {
        match self.shape {
            Shape::Cylinder { radius, .. } | Shape::Cone { radius, .. } => radius,
            _ => self.shape.inner_radius(),
        }
    }
}
