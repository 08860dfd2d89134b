//! Builds a [`Hull`] from a cloud of points: Quickhull on an integer grid, then simplification and merging of coplanar
//! faces.

use super::quickhull::{GRID_SIZE, widest_simplex};
use super::simplify::{area_vector, essential_hull, merge_coplanar};
use super::{Hull, HullEdge};
use crate::math::{Aabb, DVec3, LANES, PlaneLanes, Vec3A, Vec3Lanes, max, min, transpose};
use crate::shape::{MassProperties, ShapeError, farthest_corner};

/// How far 32-bit rounding may have moved a point, as a share of the largest coordinate.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Detail below this share of a hull's width is noise.
const DETAIL_OF_WIDTH: f32 = 1e-5;

/// Detail above this share of a hull's thickness is never noise, however wide or far away the hull is.
const DETAIL_OF_THICKNESS: f32 = 1.0 / 64.0;

/// Detail below this many rounding errors is noise, as two points may each have moved by one.
const DETAIL_OF_ROUNDING: f32 = 2.0;

impl Hull {
    /// The convex hull of any number of points, simplified if it has more than [`super::MAX_HULL_VERTICES`] corners.
    pub fn new(points: &[DVec3]) -> Result<Self, ShapeError> {
        if points.is_empty() {
            return Err(ShapeError::Empty);
        }
        ShapeError::check_finite(points.iter().flat_map(DVec3::to_array))?;
        // Narrowing to 32 bits first makes the hull convex as it is stored.
        let points: Vec<Vec3A> = points.iter().map(|point| point.as_vec3a()).collect();
        let bounds = Aabb::of_points(points.iter().copied());
        let width = (bounds.max - bounds.min).max_element();
        let rounding = ROUNDING * farthest_corner(bounds).max_element();
        if width <= rounding {
            return Err(ShapeError::Flat);
        }

        let (middle, steps_per_metre) = (bounds.center().as_dvec3(), GRID_SIZE / f64::from(width));
        let to_grid = |point: &Vec3A| ((point.as_dvec3() - middle) * steps_per_metre).map(f64::floor);
        let grid: Vec<DVec3> = points.iter().map(to_grid).collect();
        let all: Vec<u32> = (0..grid.len() as u32).collect();
        let thickness = (widest_simplex(&grid, &all).1 / steps_per_metre) as f32;
        if thickness <= rounding {
            return Err(ShapeError::Flat);
        }

        let noise = max(DETAIL_OF_WIDTH * width, DETAIL_OF_ROUNDING * rounding);
        let tolerance = f64::from(min(noise, DETAIL_OF_THICKNESS * thickness)) * steps_per_metre;
        let (corners, triangles) = essential_hull(&grid, &all, tolerance);
        let solid = triangles.iter().map(|triangle| triangle.map(|corner| points[corner as usize].as_dvec3()));
        let unit_mass = MassProperties::enclosed_by(solid, points[corners[0] as usize].as_dvec3());

        let mut hull = Self::without_faces(corners.iter().map(|&corner| points[corner as usize]).collect(), unit_mass);
        for face in merge_coplanar(&grid, triangles, tolerance) {
            let renumbered = face.iter().filter_map(|corner| corners.iter().position(|other| other == corner));
            hull.face_corners.extend(renumbered.map(|vertex| vertex as u8));
            hull.finish_face(area_vector(&grid, &face).normalize().as_vec3a(), noise);
        }
        hull.plane_lanes = in_lanes(&hull.planes, |planes| {
            let [x, y, z, offset] = transpose(planes);
            PlaneLanes { normal: Vec3Lanes { x, y, z }, offset }
        });
        Ok(hull)
    }

    fn without_faces(vertices: Vec<Vec3A>, unit_mass: MassProperties) -> Self {
        let (center, axes) = (unit_mass.center.as_vec3a(), unit_mass.principal().1.as_quat());
        Self {
            oriented_bounds: (axes, Aabb::of_points(vertices.iter().map(|&vertex| axes.conjugate() * vertex))),
            vertex_lanes: in_lanes(&vertices, Vec3Lanes::from_rows),
            planes: Vec::new(),
            plane_lanes: Vec::new(),
            face_corners: Vec::new(),
            face_starts: vec![0],
            face_masks: Vec::new(),
            edges: Vec::new(),
            face_tolerance: 0.0,
            center,
            inner_radius: f32::INFINITY,
            outer_radius: vertices.iter().map(|vertex| vertex.distance(center)).fold(0.0, max),
            unit_mass,
            vertices,
        }
    }

    /// Makes a face of the corners that were listed since the last one.
    fn finish_face(&mut self, normal: Vec3A, noise: f32) {
        let (face, offset) = (self.planes.len(), normal.dot(self.support(normal)));
        self.planes.push(normal.extend(offset));
        self.face_starts.push(self.face_corners.len() as u16);
        self.inner_radius = min(self.inner_radius, max(offset - normal.dot(self.center), 0.0));

        let corners = &self.face_corners[self.face_starts[face].into()..];
        self.face_masks.push(corners.iter().fold(0, |mask, corner| mask | 1 << corner));
        for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let gap = offset - normal.dot(self.vertices[usize::from(start)]);
            self.face_tolerance = max(self.face_tolerance, gap + noise);
            match self.edges.iter_mut().find(|edge| edge.vertices == [end, start]) {
                Some(edge) => edge.faces[1] = face as u8,
                None => self.edges.push(HullEdge { vertices: [start, end], faces: [face as u8; 2] }),
            }
        }
    }
}

/// Packs `rows` four at a time. Spare lanes repeat an earlier row, which wins any tie with them.
fn in_lanes<Row: Copy, Packed>(rows: &[Row], pack: impl Fn([Row; LANES]) -> Packed) -> Vec<Packed> {
    rows.chunks(LANES).map(|chunk| pack(std::array::from_fn(|lane| *chunk.get(lane).unwrap_or(&chunk[0])))).collect()
}
