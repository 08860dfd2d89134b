//! Surfaces for tests, built as three.js builds them: with seams, degenerate poles and 32-bit coordinates.

use std::f64::consts::{PI, TAU};

use super::{ShapeError, TriangleMesh};
use crate::math::DVec3;

#[derive(Clone, Default)]
pub struct TestMesh {
    pub positions: Vec<DVec3>,
    pub indices: Vec<u32>,
}

impl TestMesh {
    /// A grid of quads over the unit square, facing along the cross product of its u and v directions.
    pub fn grid(across: u32, along: u32, point: impl Fn(f64, f64) -> DVec3) -> Self {
        let share = |step, steps| f64::from(step) / f64::from(steps);
        let places = (0..=along).flat_map(|v| (0..=across).map(move |u| (share(u, across), share(v, along))));
        let quads = (0..along).flat_map(|v| (0..across).map(move |u| v * (across + 1) + u));
        let indices =
            quads.flat_map(|at| [0, 1, across + 2, 0, across + 2, across + 1].map(|step| at + step)).collect();
        Self { positions: places.map(|(u, v)| point(u, v)).collect(), indices }.map(|point| point)
    }

    /// A unit cube about the origin. Its last face is its lid.
    pub fn cube(segments: u32) -> Self {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        let faces = [(x, y), (y, x), (y, z), (z, y), (x, z), (z, x)];
        let face = |(a, b): (DVec3, DVec3)| {
            Self::grid(segments, segments, |u, v| a * (u - 0.5) + b * (v - 0.5) + 0.5 * a.cross(b))
        };
        faces.map(face).into_iter().fold(Self::default(), Self::join)
    }

    /// Turns a profile of radius and height, drawn from the bottom up, about the y axis.
    pub fn lathe(around: u32, along: u32, profile: impl Fn(f64) -> (f64, f64)) -> Self {
        Self::grid(around, along, |u, v| {
            let (radius, height) = profile(v);
            DVec3::new(radius * (TAU * u).sin(), height, radius * (TAU * u).cos())
        })
    }

    pub fn sphere(segments: u32) -> Self {
        Self::lathe(2 * segments, segments, |v| ((PI * v).sin(), -(PI * v).cos()))
    }

    /// Has a radius of 1 and a height of 2, in four bands.
    pub fn cylinder(around: u32) -> Self {
        Self::lathe(around, 6, |v| (f64::from(v > 0.0 && v < 1.0), (3.0 * v - 1.5).clamp(-1.0, 1.0)))
    }

    /// Has a radius of 1 and a tube of radius 0.4.
    pub fn torus(segments: u32) -> Self {
        Self::lathe(2 * segments, segments, |v| (1.0 + 0.4 * (TAU * v).cos(), 0.4 * (TAU * v).sin()))
    }

    pub fn map(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        self.positions.iter_mut().for_each(|point| *point = change(*point).as_vec3().as_dvec3());
        self
    }

    pub fn join(mut self, other: Self) -> Self {
        self.indices.extend(other.indices.iter().map(|index| index + self.positions.len() as u32));
        self.positions.extend(other.positions);
        self
    }

    pub fn flipped(mut self) -> Self {
        self.indices.reverse();
        self
    }

    pub fn without_last(mut self, triangles: usize) -> Self {
        self.indices.truncate(self.indices.len() - 3 * triangles);
        self
    }

    pub fn to_mesh(&self) -> Result<TriangleMesh, ShapeError> {
        let positions: Vec<f32> = self.positions.iter().flat_map(|point| point.as_vec3().to_array()).collect();
        TriangleMesh::new(&positions, &self.indices)
    }
}
