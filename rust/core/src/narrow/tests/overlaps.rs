//! Deep overlaps of polyhedra against the separating-axis test, which tries every axis that can be the way out.

use proptest::prelude::*;

use super::convex;
use crate::math::{Isometry, Vec3A};
use crate::narrow::{Axis, Piece, Placed, ShapePair, collide};
use crate::shape::{Shape, Triangle};
use crate::testing::{Random, seeded};
use crate::tolerance::Tolerance;

/// The directions of a polyhedron's edges. Those of any two that meet span a face.
fn edges(piece: Piece) -> Vec<Vec3A> {
    match piece {
        Piece::Triangle { triangle, .. } => (0..3).map(|edge| triangle.edge(edge)).map(|[a, b]| b - a).collect(),
        Piece::Solid(Shape::Hull(hull)) => {
            let corner = |vertex: u8| hull.vertices()[usize::from(vertex)];
            hull.edges().iter().map(|edge| corner(edge.vertices[1]) - corner(edge.vertices[0])).collect()
        }
        Piece::Solid(_) => Vec3A::AXES.to_vec(),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_least_overlap_matches_the_separating_axis_test(seed: u64, a in 0..3usize, b in 0..2usize) {
        let mut random = Random::new(seed);
        let triangle = Triangle { vertices: [(); 3].map(|()| random.vector(2.0)), index: 0 };
        let (solid, b) = (convex([2, 5, 5][a], 1.0, &mut random), convex([2, 5][b], 1.0, &mut random));
        let a = if a == 2 { Piece::Triangle { triangle: &triangle, thickness: 0.0 } } else { Piece::Solid(&solid) };
        let tolerance = Tolerance::for_radius(1.0);
        let frame = Isometry { rotation: random.rotation(), translation: random.vector(0.4) };
        let pair = ShapePair { a, b: &b, frame, reach: tolerance.margin, tolerance, turn: None };

        let placed = Placed::new(&pair);
        let all: Vec<_> = edges(a).into_iter().chain(edges(Piece::Solid(&b)).iter().map(|&edge| placed.axes * edge)).collect();
        let axes = all.iter().flat_map(|first| all.iter().filter_map(|&second| first.cross(second).try_normalize()));
        let gap = axes.map(|axis| placed.gap_along(axis)).fold(f32::MIN, f32::max);
        if gap < 0.0 {
            let found = collide(&pair, Axis::default()).gap;
            prop_assert!(found >= 1.03 * gap - tolerance.slop(), "{found} is deeper than {gap}");
        }
    }
}
