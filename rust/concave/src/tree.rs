//! A bounding volume hierarchy over the model's triangles, for the nearest point and for segments.

use glam::{Vec3A, Vec4};

use crate::math::{Aabb, DVec3, Plane, Triangle, area_vector, closest_on_triangle, segment_meets};
use crate::mesh::Mesh;

const LEAF_SIZE: usize = 4;

/// Beyond this depth nodes are halved by count, which bounds the stack of a search.
const DEEPEST_SPATIAL_SPLIT: usize = 32;
const STACK_SIZE: usize = 64;

/// Boxes are widened by this, as they are tested in 32 bits.
const MARGIN: f32 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Node {
    low: Vec3A,
    high: Vec3A,
    /// The first of a leaf's triangles, or the first of a branch's two children.
    first: u32,
    /// How many triangles a leaf has. A branch has none.
    count: u32,
}

impl Node {
    #[inline]
    fn distance_squared(&self, point: Vec3A) -> f32 {
        (self.low - point).max(point - self.high).max(Vec3A::ZERO).length_squared()
    }
}

/// A triangle's plane and those through its sides, a lane for each. They rule most triangles out cheaply.
struct Prism {
    normals: [Vec4; 3],
    offsets: Vec4,
}

impl Prism {
    fn new(triangle: &Triangle) -> Self {
        let (&[a, b, c], normal) = (triangle, area_vector(triangle).normalize_or_zero());
        let side = |start: DVec3, end: DVec3| Plane::through(start, (end - start).cross(normal).normalize_or_zero());
        let planes = [side(a, b), side(b, c), side(c, a), Plane::through(a, normal)];
        let lanes = |read: &dyn Fn(Plane) -> f64| Vec4::from(planes.map(|plane| read(plane) as f32));
        Self {
            normals: [0, 1, 2].map(|axis| lanes(&|plane| plane.normal[axis])),
            offsets: lanes(&|plane| plane.offset),
        }
    }

    /// Whether the triangle is surely farther than `distance` from a point.
    #[inline]
    fn is_beyond(&self, point: Vec3A, distance: f32) -> bool {
        let heights = self.normals[0] * point.x + self.normals[1] * point.y + self.normals[2] * point.z - self.offsets;
        let aside = Vec3A::from_vec4(heights).max(Vec3A::ZERO).max_element();
        aside * aside + heights.w * heights.w > distance * distance
    }
}

/// The nearest point of the surface.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub point: DVec3,
    pub distance: f64,
    /// Its triangle, as the tree numbers them.
    pub triangle: u32,
}

pub struct Tree {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
    prisms: Vec<Prism>,
}

impl Tree {
    pub fn new(mesh: &Mesh) -> Self {
        let triangles = (0..mesh.triangles.len() as u32).map(|index| mesh.triangle(index)).collect();
        let mut tree = Self { nodes: vec![Node::default()], triangles, prisms: Vec::new() };
        tree.build(0, 0, mesh.triangles.len(), 0);
        tree.prisms = tree.triangles.iter().map(Prism::new).collect();
        tree
    }

    fn build(&mut self, node: usize, start: usize, end: usize, depth: usize) {
        let triangles = &mut self.triangles[start..end];
        if triangles.len() <= LEAF_SIZE {
            let bounds = Aabb::of(triangles.as_flattened());
            let (low, high) = (bounds.low.as_vec3a() - MARGIN, bounds.high.as_vec3a() + MARGIN);
            self.nodes[node] = Node { low, high, first: start as u32, count: triangles.len() as u32 };
            return;
        }
        let below = if depth < DEEPEST_SPATIAL_SPLIT { partition(triangles) } else { 0 };
        let middle = start + if below == 0 || below == triangles.len() { triangles.len() / 2 } else { below };
        let first = self.nodes.len();
        self.nodes.extend([Node::default(); 2]);
        self.build(first, start, middle, depth + 1);
        self.build(first + 1, middle, end, depth + 1);
        let (a, b) = (self.nodes[first], self.nodes[first + 1]);
        self.nodes[node] = Node { low: a.low.min(b.low), high: a.high.max(b.high), first: first as u32, count: 0 };
    }

    /// The nearest point of one triangle.
    #[inline]
    pub fn nearest_on(&self, triangle: u32, to: DVec3) -> Nearest {
        let point = closest_on_triangle(&self.triangles[triangle as usize], to);
        Nearest { point, distance: point.distance(to), triangle }
    }

    /// The nearest point, or any that is within `enough`. The search is shorter if the triangle `guess` is near.
    pub fn nearest(&self, to: DVec3, guess: u32, enough: f64) -> Nearest {
        let (mut best, narrow) = (self.nearest_on(guess, to), to.as_vec3a());
        let (mut stack, mut size) = ([(0, 0.0); STACK_SIZE], 1);
        while size > 0 && best.distance > enough {
            size -= 1;
            let (node, squared) = stack[size];
            if f64::from(squared) >= best.distance * best.distance {
                continue;
            }
            let Node { first, count, .. } = self.nodes[node as usize];
            for triangle in first..first + count {
                if triangle == guess || self.prisms[triangle as usize].is_beyond(narrow, best.distance as f32) {
                    continue;
                }
                let found = self.nearest_on(triangle, to);
                if found.distance < best.distance {
                    best = found;
                }
            }
            if count == 0 {
                let a = (first, self.nodes[first as usize].distance_squared(narrow));
                let b = (first + 1, self.nodes[first as usize + 1].distance_squared(narrow));
                (stack[size], stack[size + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
                size += 2;
            }
        }
        best
    }

    /// Whether any triangle lies between two points, which should be close together.
    pub fn separates(&self, start: DVec3, end: DVec3) -> bool {
        let (low, high) = (start.min(end).as_vec3a(), start.max(end).as_vec3a());
        let (mut stack, mut size) = ([0; STACK_SIZE], 1);
        while size > 0 {
            size -= 1;
            let node = &self.nodes[stack[size] as usize];
            if (node.low.cmpgt(high) | node.high.cmplt(low)).any() {
                continue;
            }
            if node.count == 0 {
                (stack[size], stack[size + 1]) = (node.first, node.first + 1);
                size += 2;
                continue;
            }
            let triangles = &self.triangles[node.first as usize..][..node.count as usize];
            if triangles.iter().any(|triangle| segment_meets(triangle, start, end - start)) {
                return true;
            }
        }
        false
    }
}

/// Moves to the front the triangles in the lower half of the longest side of their centres' box, and counts them.
fn partition(triangles: &mut [Triangle]) -> usize {
    let center = |&[a, b, c]: &Triangle| a.min(b).min(c) + a.max(b).max(c);
    let bounds = triangles.iter().map(center).fold(Aabb::EMPTY, |all, low| all.union(Aabb { low, high: low }));
    let axis = bounds.size().max_position();
    let (middle, mut below) = (bounds.center()[axis], 0);
    for index in 0..triangles.len() {
        if center(&triangles[index])[axis] < middle {
            triangles.swap(index, below);
            below += 1;
        }
    }
    below
}
