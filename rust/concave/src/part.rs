//! The solid within a convex cell, and how a plane cuts it in two.
//!
//! Its hull is that of the triangles clipped to the cell, and of the cell's corners that are inside the solid. So a cut
//! needs no cap, and the mesh need not be closed.

use crate::hull::Hull;
use crate::math::{DVec3, Plane, area_vector, max, min};
use crate::model::Model;

/// A convex polygon that was cut from a triangle.
#[derive(Clone, Copy)]
struct Polygon {
    /// Where its points end. They begin where those of the polygon before it end.
    end: u32,
    triangle: u32,
}

#[derive(Clone, Default)]
pub struct Part {
    points: Vec<DVec3>,
    polygons: Vec<Polygon>,
    /// The cell is what lies below all of these.
    pub cell: Vec<Plane>,
    /// The corners of the cell that are inside the solid.
    pub inner_corners: Vec<DVec3>,
}

impl Part {
    pub fn of_triangles(model: &Model, triangles: &[u32]) -> Self {
        let mut part = Self::default();
        triangles.iter().for_each(|&triangle| part.push(&model.mesh.triangle(triangle), triangle));
        part
    }

    /// A part with nothing in it.
    pub fn in_cell(cell: Vec<Plane>) -> Self {
        Self { cell, ..Self::default() }
    }

    pub fn push(&mut self, polygon: &[DVec3], triangle: u32) {
        self.points.extend_from_slice(polygon);
        self.polygons.push(Polygon { end: self.points.len() as u32, triangle });
    }

    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// A polygon's points, and the triangle that it was cut from.
    #[inline]
    pub fn polygon(&self, index: usize) -> (&[DVec3], u32) {
        let start = if index == 0 { 0 } else { self.polygons[index - 1].end };
        let Polygon { end, triangle } = self.polygons[index];
        (&self.points[start as usize..end as usize], triangle)
    }

    pub fn polygons(&self) -> impl Iterator<Item = (&[DVec3], u32)> {
        (0..self.polygons.len()).map(|index| self.polygon(index))
    }

    /// Points whose hull is the part's. Most repeats are left out, by a small table of the latest ones.
    pub fn outline(&self) -> Vec<DVec3> {
        let mut latest = vec![DVec3::NAN; self.points.len().next_power_of_two().min(1 << 14)];
        let mut outline = self.inner_corners.clone();
        outline.extend(self.points.iter().filter(|&&point| {
            let bits = (point.dot(DVec3::new(1.0, 1.37, 1.83)).to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = (bits >> 40) as usize & (latest.len() - 1);
            std::mem::replace(&mut latest[slot], point) != point
        }));
        outline
    }

    /// What lies below a plane, and what lies above it. `hull` is this part's.
    pub fn cut(&self, model: &Model, hull: &Hull, plane: Plane) -> [Self; 2] {
        let noise = model.mesh.noise;
        let mut sides = [plane, plane.flipped()].map(|last| Self::in_cell([&self.cell[..], &[last]].concat()));
        let mut clipped = Vec::new();
        for (polygon, triangle) in self.polygons() {
            let heights = polygon.iter().map(|&point| plane.height(point));
            let (low, high) = heights.fold((0.0, 0.0), |(low, high), height| (min(low, height), max(high, height)));
            match (low < -noise, high > noise) {
                (true, false) => sides[0].push(polygon, triangle),
                (false, true) => sides[1].push(polygon, triangle),
                (false, false) => {
                    // A face in the plane goes with the solid behind it, and a sheet goes above.
                    let is_below = model.solid.contains(centroid(polygon) - model.probe() * plane.normal, 0.0);
                    sides[usize::from(!is_below)].push(polygon, triangle);
                }
                (true, true) => {
                    for (side, plane) in sides.iter_mut().zip([plane, plane.flipped()]) {
                        clip(polygon, plane, noise, &mut clipped);
                        side.push(&clipped, triangle);
                    }
                }
            }
        }
        for (side, plane) in sides.iter_mut().zip([plane, plane.flipped()]) {
            side.inner_corners.extend(self.inner_corners.iter().filter(|&&corner| plane.height(corner) < -noise));
            side.inner_corners.extend(self.new_corners(model, hull, plane));
        }
        sides
    }

    /// Where a plane meets the edges of the cell, with solid just below.
    fn new_corners(&self, model: &Model, hull: &Hull, plane: Plane) -> Vec<DVec3> {
        let (noise, mut corners) = (model.mesh.noise, Vec::new());
        for (index, a) in self.cell.iter().enumerate() {
            for b in &self.cell[..index] {
                let duals = [b.normal.cross(plane.normal), plane.normal.cross(a.normal), a.normal.cross(b.normal)];
                let determinant = a.normal.dot(duals[0]);
                if determinant.abs() < 1e-6 {
                    continue;
                }
                let corner = (duals[0] * a.offset + duals[1] * b.offset + duals[2] * plane.offset) / determinant;
                let inward = -(duals.iter().sum::<DVec3>() / determinant).normalize();
                if self.cell.iter().all(|side| side.height(corner) <= noise)
                    && hull.contains(corner, hull.shortfall + noise)
                    && model.solid.contains(corner + model.probe() * inward, 0.0)
                {
                    corners.push(corner);
                }
            }
        }
        corners
    }
}

pub fn centroid(polygon: &[DVec3]) -> DVec3 {
    polygon.iter().sum::<DVec3>() / polygon.len() as f64
}

/// Twice the area of each triangle in the fan from a polygon's first point.
pub fn fan_areas(polygon: &[DVec3]) -> impl Iterator<Item = f64> {
    polygon[1..].windows(2).map(|side| area_vector(&[polygon[0], side[0], side[1]]).length())
}

/// Leaves in `clipped` what lies below a plane of a convex polygon. Points within `noise` of the plane count as on it.
pub fn clip(polygon: &[DVec3], plane: Plane, noise: f64, clipped: &mut Vec<DVec3>) {
    clipped.clear();
    let Some(&(mut last)) = polygon.last() else { return };
    for &point in polygon {
        let (before, after) = (plane.height(last), plane.height(point));
        if min(before, after) < -noise && max(before, after) > noise {
            clipped.push(last + (point - last) * (before / (before - after)));
        }
        if after <= noise {
            clipped.push(point);
        }
        last = point;
    }
}
