//! A test world, with helpers for building scenes.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use clatter_core::math::{DVec3, Pose, Quat, Vec3A};
use clatter_core::shape::{Heightfield, Hull, Shape, TriangleMesh};
use clatter_core::world::{BodyDef, BodyId, BodyType, ColliderProperties, Locks, Material, Settings, World};

pub const G: f32 = 9.81;

/// Asserts that a value is within a tolerance of another.
#[macro_export]
macro_rules! assert_near {
    ($value:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (value, expected) = ($value, $expected);
        let context = String::new() $(+ &format!($($context)+))?;
        assert!((value - expected).abs() <= $tolerance, "{value} is not {expected} ± {} {context}", $tolerance);
    }};
}

pub fn v(x: f32, y: f32, z: f32) -> Vec3A {
    Vec3A::new(x, y, z)
}

pub fn cuboid(x: f32, y: f32, z: f32) -> Shape {
    Shape::Box { half_extents: 0.5 * v(x, y, z) }
}

pub fn cube(size: f32) -> Shape {
    cuboid(size, size, size)
}

pub fn ball(radius: f32) -> Shape {
    Shape::Sphere { radius }
}

pub fn capsule(radius: f32, length: f32) -> Shape {
    Shape::Capsule { radius, half_length: 0.5 * length }
}

pub fn cylinder(radius: f32, height: f32) -> Shape {
    Shape::Cylinder { radius, half_height: 0.5 * height }
}

pub fn cone(radius: f32, height: f32) -> Shape {
    Shape::Cone { radius, half_height: 0.5 * height }
}

pub fn hull(points: impl IntoIterator<Item = Vec3A>) -> Shape {
    Shape::Hull(Arc::new(Hull::new(&points.into_iter().map(Vec3A::as_dvec3).collect::<Vec<_>>()).unwrap()))
}

/// A lumpy, squashed ball of 24 points.
pub fn rock(radius: f32) -> Shape {
    hull((0..24).map(|n| {
        let (y, turn) = (1.0 - (2 * n + 1) as f32 / 24.0, n as f32 * 2.399_963);
        let ring = (1.0 - y * y).sqrt();
        v(ring * turn.cos(), 0.75 * y, ring * turn.sin()) * radius * (0.95 + 0.05 * (7.0 * turn).sin())
    }))
}

/// One of each convex kind, each about `size` across.
pub fn every_convex(size: f32) -> [Shape; 6] {
    let r = 0.5 * size;
    [ball(r), cube(size), capsule(0.6 * r, r), cylinder(r, size), cone(r, size), rock(r)]
}

/// A square of triangles about the origin.
pub fn grid(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let place = |index: u32| (index as f32 - 0.5 * cells as f32) * cell;
    let corners = (0..=cells).flat_map(|j| (0..=cells).map(move |i| (place(i), place(j))));
    let positions: Vec<f32> = corners.flat_map(|(x, z)| [x, height(x, z), z]).collect();
    let (row, quads) = (cells + 1, (0..cells).flat_map(|j| (0..cells).map(move |i| j * (cells + 1) + i)));
    let indices: Vec<u32> = quads.flat_map(|k| [k, k + row, k + 1, k + 1, k + row, k + row + 1]).collect();
    Shape::Mesh(Arc::new(TriangleMesh::new(&positions, &indices).unwrap()))
}

/// A heightfield with the samples of [`grid`].
pub fn terrain(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let place = |index: u32| (index as f32 - 0.5 * cells as f32) * cell;
    let heights: Vec<f32> =
        (0..(cells + 1).pow(2)).map(|n| height(place(n % (cells + 1)), place(n / (cells + 1)))).collect();
    Shape::Heightfield(Arc::new(Heightfield::new(&heights, (cells + 1) as _, (cells + 1) as _, cell, 1.0).unwrap()))
}

/// Level ground at y = 0 of every kind.
pub fn every_floor() -> [(&'static str, Part); 4] {
    [
        ("box", floor()),
        ("plane", fixed(Shape::Plane, Vec3A::ZERO)),
        ("mesh", fixed(grid(160, 0.5, |_, _| 0.0), Vec3A::ZERO)),
        ("heightfield", fixed(terrain(160, 0.5, |_, _| 0.0), Vec3A::ZERO)),
    ]
}

/// A body of one collider.
#[derive(Clone)]
pub struct Part {
    pub shape: Shape,
    pub body: BodyDef,
    pub collider: ColliderProperties,
    density: f64,
}

pub fn dynamic(shape: Shape, position: Vec3A) -> Part {
    let body = BodyDef { pose: Pose { position: position.as_dvec3(), rotation: Quat::IDENTITY }, ..BodyDef::default() };
    Part { shape, body, collider: ColliderProperties::default(), density: 1000.0 }
}

pub fn fixed(shape: Shape, position: Vec3A) -> Part {
    dynamic(shape, position).with(|part| part.body.properties.body_type = BodyType::Static)
}

pub fn kinematic(shape: Shape, position: Vec3A) -> Part {
    dynamic(shape, position).with(|part| part.body.properties.body_type = BodyType::Kinematic)
}

pub fn floor() -> Part {
    fixed(cuboid(200.0, 2.0, 200.0), v(0.0, -1.0, 0.0))
}

impl Part {
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn turned(self, rotation: Quat) -> Self {
        self.with(|part| part.body.pose.rotation = rotation)
    }

    pub fn moving(self, velocity: Vec3A) -> Self {
        self.with(|part| part.body.velocity.linear = velocity)
    }

    pub fn spinning(self, spin: Vec3A) -> Self {
        self.with(|part| part.body.velocity.angular = spin)
    }

    pub fn material(self, change: impl FnOnce(&mut Material)) -> Self {
        self.with(|part| change(&mut part.collider.material))
    }

    pub fn friction(self, friction: f32) -> Self {
        self.material(|material| material.friction = friction)
    }

    pub fn bouncy(self, restitution: f32) -> Self {
        self.material(|material| material.restitution = restitution)
    }

    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    pub fn sleepless(self) -> Self {
        self.with(|part| part.body.properties.can_sleep = false)
    }

    pub fn locked(self, locks: u8) -> Self {
        self.with(|part| part.body.properties.locks = Locks(locks))
    }
}

pub struct Rig(World);

impl Rig {
    pub fn new() -> Self {
        Self(World::new(Settings { method: crate::METHOD, ..Settings::default() }))
    }

    pub fn weightless() -> Self {
        Self(World::new(Settings { gravity: Vec3A::ZERO, method: crate::METHOD, ..Settings::default() }))
    }

    pub fn on(ground: Part) -> Self {
        let mut rig = Self::new();
        rig.add(ground);
        rig
    }

    pub fn add(&mut self, Part { shape, body, collider, density }: Part) -> BodyId {
        let id = self.add_body(BodyDef { mass: shape.mass_properties(density), ..body });
        self.add_collider(id, shape, collider);
        id
    }

    pub fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.0.step(|_| {}));
    }

    /// The most that `read` gives after any of `steps` steps.
    pub fn most(&mut self, steps: u32, mut read: impl FnMut(&Self) -> f32) -> f32 {
        (0..steps).fold(f32::MIN, |most, _| {
            self.run(1);
            most.max(read(self))
        })
    }

    pub fn position(&self, id: BodyId) -> Vec3A {
        DVec3::as_vec3a(self.pose(id).position)
    }

    pub fn linear(&self, id: BodyId) -> Vec3A {
        self.velocity(id).linear
    }

    pub fn is_all_asleep(&self) -> bool {
        self.stats().awake_bodies == 0
    }
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}
