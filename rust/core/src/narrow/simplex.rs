//! The simplex of GJK (Gilbert, Johnson and Keerthi, 1988), and its point nearest to a target, by Voronoi regions.
//!
//! The offset to the target is always built from cross products, never by subtracting the nearest point from the
//! target. It therefore stays perpendicular to an edge or a face, however long that is and however near the target.

use crate::math::Vec3A;

/// A point of the Minkowski difference.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    /// The first shape's point less the second's.
    pub difference: Vec3A,
    /// The second shape's point.
    pub on_b: Vec3A,
}

/// The point of a simplex that is nearest to the target.
#[derive(Clone, Copy)]
struct Nearest {
    /// From the nearest point to the target.
    offset: Vec3A,
    distance_squared: f32,
    /// Its barycentric coordinates.
    weights: [f32; 4],
}

impl Nearest {
    const NONE: Self = Self { offset: Vec3A::ZERO, distance_squared: f32::INFINITY, weights: [1.0, 0.0, 0.0, 0.0] };

    #[inline(always)]
    fn new<const COUNT: usize>(offset: Vec3A, shares: [(usize, f32); COUNT]) -> Self {
        let mut weights = [0.0; 4];
        for (index, weight) in shares {
            weights[index] = weight;
        }
        Self { offset, distance_squared: offset.length_squared(), weights }
    }

    #[inline(always)]
    fn or_nearer(self, other: Self) -> Self {
        if other.distance_squared < self.distance_squared { other } else { self }
    }
}

/// Up to four points of the Minkowski difference.
pub struct Simplex {
    vertices: [Vertex; 4],
    weights: [f32; 4],
    count: usize,
}

impl Simplex {
    #[inline]
    pub fn new(first: Vertex) -> Self {
        Self { vertices: [first; 4], weights: Nearest::NONE.weights, count: 1 }
    }

    /// Adds a vertex. There is room for one after each [`reduce`](Self::reduce).
    #[inline]
    pub fn push(&mut self, vertex: Vertex) {
        self.vertices[self.count] = vertex;
        self.weights[self.count] = 0.0;
        self.count += 1;
    }

    /// The point on the second shape that goes with the nearest point found.
    pub fn witness(&self) -> Vec3A {
        (0..self.count).fold(Vec3A::ZERO, |sum, index| sum + self.vertices[index].on_b * self.weights[index])
    }

    /// Keeps only the feature that is nearest to `target`, and returns the offset from that feature to the target.
    /// The offset is zero if the simplex holds the target.
    pub fn reduce(&mut self, target: Vec3A) -> Vec3A {
        let corner = |index: usize| self.vertices[index].difference - target;
        let points = [corner(0), corner(1), corner(2), corner(3)];
        let nearest = match self.count {
            1 => Nearest::new(-points[0], [(0, 1.0)]),
            2 => on_segment(&points, 0, 1),
            3 => on_triangle(&points, [0, 1, 2]),
            _ => on_tetrahedron(&points),
        };
        let mut kept = 0;
        for index in 0..self.count {
            if nearest.weights[index] > 0.0 {
                (self.vertices[kept], self.weights[kept]) = (self.vertices[index], nearest.weights[index]);
                kept += 1;
            }
        }
        self.count = kept.max(1);
        nearest.offset
    }
}

#[inline(always)]
fn on_segment(points: &[Vec3A; 4], i: usize, j: usize) -> Nearest {
    let (a, b) = (points[i], points[j]);
    let edge = b - a;
    let (from_a, from_b) = (-a.dot(edge), b.dot(edge));
    if from_a <= 0.0 {
        Nearest::new(-a, [(i, 1.0)])
    } else if from_b <= 0.0 {
        Nearest::new(-b, [(j, 1.0)])
    } else {
        let scale = 1.0 / (from_a + from_b);
        Nearest::new(a.cross(edge).cross(edge) * scale, [(i, from_b * scale), (j, from_a * scale)])
    }
}

fn on_triangle(points: &[Vec3A; 4], [i, j, k]: [usize; 3]) -> Nearest {
    let (a, b, c) = (points[i], points[j], points[k]);
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = ab.cross(bc);
    let areas = [normal.dot(b.cross(bc)), normal.dot(c.cross(ca)), normal.dot(a.cross(ab))];
    if areas.iter().all(|&area| area > 0.0) {
        let scale = 1.0 / (areas[0] + areas[1] + areas[2]);
        let offset = normal * (-normal.dot(a) / normal.length_squared());
        return Nearest::new(offset, [(i, areas[0] * scale), (j, areas[1] * scale), (k, areas[2] * scale)]);
    }
    let mut nearest = Nearest::NONE;
    for (area, start, end) in [(areas[0], j, k), (areas[1], k, i), (areas[2], i, j)] {
        if area <= 0.0 {
            nearest = nearest.or_nearer(on_segment(points, start, end));
        }
    }
    nearest
}

/// Only the faces that meet at the newest vertex can be nearer than the face that it was added to.
fn on_tetrahedron(points: &[Vec3A; 4]) -> Nearest {
    let apex = points[3];
    let mut nearest = Nearest::NONE;
    for [i, j, opposite] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        let normal = (points[i] - apex).cross(points[j] - apex);
        if normal.dot(apex) * normal.dot(points[opposite] - apex) >= 0.0 {
            nearest = nearest.or_nearer(on_triangle(points, [i, j, 3]));
        }
    }
    nearest
}
