//! Where a cylinder comes to rest on a triangle, in closed form. Its axis lies along x, and it is lowered along y.
//!
//! As it moves at right angles to its axis, an edge that is clipped to its width is a segment under a circle.

use crate::math::{Vec3A, clamp, max, min};

#[derive(Clone, Copy)]
pub struct Cylinder {
    pub radius: f32,
    pub half_width: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Rest {
    /// Of its axis.
    pub height: f32,
    /// Of the point that it rests on.
    pub touching_height: f32,
    /// The unit normal there, which faces it.
    pub normal: Vec3A,
}

impl Cylinder {
    #[inline]
    pub fn rest_on(self, vertices @ [a, b, c]: [Vec3A; 3]) -> Option<Rest> {
        let extents = Vec3A::new(self.half_width, f32::INFINITY, self.radius);
        if (a.min(b).min(c).cmpgt(extents) | a.max(b).max(c).cmplt(-extents)).any() {
            return None;
        }
        self.rest_on_face(vertices).or_else(|| {
            let mut best: Option<Rest> = None;
            for index in 0..3 {
                let rest = self.rest_on_edge(vertices[index], vertices[(index + 1) % 3]);
                best = rest.filter(|rest| best.is_none_or(|best| rest.height > best.height)).or(best);
            }
            best
        })
    }

    fn rest_on_face(self, [a, b, c]: [Vec3A; 3]) -> Option<Rest> {
        let area = (b - a).cross(c - a);
        let normal = area * (area.y.signum() / area.length());
        let in_plane = (normal.y * normal.y + normal.z * normal.z).sqrt();
        let lowest = normal.with_x(0.0) * (-self.radius / in_plane) - Vec3A::X * self.half_width.copysign(normal.x);
        let height = (a - lowest).dot(normal) / normal.y;
        let point = lowest + Vec3A::Y * height;
        let is_within = |from: Vec3A, to: Vec3A| (to - from).cross(point - from).dot(area) >= 0.0;
        (normal.y > 0.0 && is_within(a, b) && is_within(b, c) && is_within(c, a)).then_some(Rest {
            height,
            touching_height: point.y,
            normal,
        })
    }

    #[inline(never)]
    fn rest_on_edge(self, start: Vec3A, end: Vec3A) -> Option<Rest> {
        let edge = end - start;
        // The shares of the edge at which it crosses the planes of the cylinder's ends, which are infinite if it never does.
        let [near, far] = [-self.half_width, self.half_width].map(|side| (side - start.x) / edge.x);
        let (first, last) = (max(min(near, far), 0.0), min(max(near, far), 1.0));
        // The height at which the circle touches is concave along the edge, and greatest where the edge is its tangent.
        let tangent = self.radius * edge.y * edge.z.signum() / (edge.y * edge.y + edge.z * edge.z).sqrt();
        let wanted = if edge.z == 0.0 { f32::INFINITY.copysign(edge.y) } else { (tangent - start.z) / edge.z };
        let share = clamp(wanted, first, last);
        let point = start + edge * share;
        let square = self.radius * self.radius - point.z * point.z;
        (first <= last && square > 0.0).then(|| {
            let spoke = Vec3A::new(0.0, square.sqrt(), -point.z);
            // On the rim, the normal is at right angles to the edge too.
            let is_on_rim = share != wanted && share > 0.0 && share < 1.0;
            let normal = if is_on_rim { spoke.with_x(-spoke.dot(edge) / edge.x) } else { spoke };
            Rest { height: point.y + spoke.y, touching_height: point.y, normal: normal.normalize() }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn rests_on_the_highest_point_of_a_fine_grid() {
        const STEPS: u16 = 200;
        let (mut random, cylinder, mut hits) = (Random::new(7), Cylinder { radius: 0.5, half_width: 0.2 }, 0);
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| random.vector(0.7) * Vec3A::new(1.0, 0.4, 1.0));
            let grid =
                (0..=STEPS).flat_map(|i| (0..=STEPS - i).map(move |j| [i, j].map(|k| f32::from(k) / f32::from(STEPS))));
            let highest = grid
                .map(|[u, v]| a + (b - a) * u + (c - a) * v)
                .filter(|point| point.x.abs() <= cylinder.half_width && point.z.abs() < cylinder.radius)
                .map(|point| point.y + (0.25 - point.z * point.z).sqrt())
                .reduce(max);
            let Some(highest) = highest else { continue };
            let rest = cylinder.rest_on([a, b, c]).expect("a point of the triangle is under it");
            // The grid's points are under 1 cm apart.
            assert!(
                rest.height > highest - 1e-5 && (rest.height - highest) * rest.normal.y < 0.01,
                "{rest:?} {highest}"
            );
            // The normal separates the two.
            let support = rest.height * rest.normal.y
                - cylinder.radius * rest.normal.with_x(0.0).length()
                - cylinder.half_width * rest.normal.x.abs();
            assert!([a, b, c].iter().all(|vertex| vertex.dot(rest.normal) < support + 1e-4), "{rest:?}");
            hits += 1;
        }
        assert!(hits > 200);
    }
}
