//! Shape casts, by conservative advancement along a straight line.
//!
//! The shape advances to the plane that separates it from a piece, again and again. The distance between convex
//! shapes is a convex function of how far one has slid, so this is Newton's method, and it never steps too far
//! (van den Bergen, "Ray Casting against General Convex Objects", 2004).

use super::proximity::{QueryPair, TARGET_GAP, touching_gap};
use super::{Hits, PlacedShape, Proximity, QueryFilter, QueryHit};
use crate::bvh::BoxCast;
use crate::math::{DVec3, Vec3A, max, min};
use crate::narrow::{Piece, Placed, Separation, for_each_face_normal};
use crate::shape::Shape;
use crate::world::World;

/// The most advances toward one piece. Even a cast that only just hits a curved surface quarters its gap with each
/// advance, so a cast that needs more is sliding along the surface.
const MAX_ADVANCES: usize = 48;

/// A cast that nears a surface by less than this, in metres for each metre, runs along it.
const PARALLEL: f32 = 1e-5;

/// A normal within this cosine (0.8°) of a triangle's own is that of its face.
const FACE_ALIGNMENT: f32 = 0.9999;

/// A curved shape that touches a face's plane may meet its edge at a normal within this cosine (8°) of the face's.
const CURVE_ALIGNMENT: f32 = 0.99;

/// The leeway lets a grazing shape lie no deeper than this share of its width, so that a thin shape still hits.
const MAX_GRAZE_DEPTH: f32 = 0.25;

/// The straight path of a shape.
#[derive(Clone, Copy, Debug)]
pub struct ShapeCast {
    /// A unit vector.
    pub direction: Vec3A,
    /// How far it reaches, in metres. It may be infinite.
    pub max_distance: f32,
    /// If not zero, the shape is stopped only from sinking deeper than this, or than it is already. In metres.
    pub allowed_depth: f32,
}

/// Where a cast hits one piece.
#[derive(Clone, Copy)]
struct PieceHit {
    distance: f32,
    /// The distance, and a little more for an edge, so that a face that is met at the same place counts instead.
    rank: f32,
    /// Where the shape was when `separation` was found.
    position: DVec3,
    separation: Separation,
}

impl PlacedShape<'_> {
    /// How far this convex shape slides before it meets `obstacle`, and where they meet. If they overlap at the
    /// start, the distance is 0 and the normal is the way out.
    pub fn cast_at(self, obstacle: Self, slide: ShapeCast) -> Option<(f32, Proximity)> {
        let mut pair = QueryPair::new(obstacle, self);
        pair.a.shape = obstacle.shape.seen_from(|| pair.position.as_vec3a() + pair.rotation * self.shape.center());
        let obstacle = pair.a;
        let direction = pair.turn.conjugate() * slide.direction.as_dvec3();
        let mut caster = Caster { pair, direction, slide, first: None };
        if obstacle.shape.has_triangles() {
            let mut visit = |triangle: &_| caster.cast_at_piece(Piece::of(obstacle.shape, triangle));
            obstacle.shape.for_each_triangle_along(pair.bounds(), direction.as_vec3a(), slide.max_distance, &mut visit);
        } else {
            caster.cast_at_piece(Piece::Solid(obstacle.shape));
        }
        caster.first.map(|hit| (hit.distance, QueryPair { position: hit.position, ..pair }.proximity(hit.separation)))
    }
}

/// A cast at one obstacle, in the obstacle's frame.
struct Caster<'a> {
    pair: QueryPair<'a>,
    direction: DVec3,
    /// Its reach shrinks as pieces are met.
    slide: ShapeCast,
    first: Option<PieceHit>,
}

impl Caster<'_> {
    /// Casts at a piece, and returns the reach that is left. Of pieces that are met at once, the deepest counts.
    fn cast_at_piece(&mut self, piece: Piece) -> f32 {
        if let Some(hit) = self.advance(piece)
            && self.first.is_none_or(|first| (hit.rank, hit.separation.gap) < (first.rank, first.separation.gap))
        {
            (self.first, self.slide.max_distance) = (Some(hit), min(hit.rank, self.slide.max_distance));
        }
        self.slide.max_distance
    }

    fn closing(&self, normal: Vec3A) -> f32 {
        -self.direction.dot(normal.as_dvec3()) as f32
    }

    fn advance(&self, piece: Piece) -> Option<PieceHit> {
        let ShapeCast { max_distance, allowed_depth, .. } = self.slide;
        let (mut pair, mut travelled) = (self.pair, 0.0);
        let mut placed = pair.place(piece, f32::INFINITY);
        let mut found = self.start(&placed)?;
        if allowed_depth == 0.0 && found.gap < -touching_gap(&placed, found.normal) && !self.grazes(&placed, 0.0, 0.0) {
            return Some(PieceHit { distance: 0.0, rank: 0.0, position: pair.position, separation: found });
        }
        if self.comes_from_beneath(piece) {
            return None;
        }
        let target = if allowed_depth > 0.0 { min(found.gap, -allowed_depth) } else { 0.0 };
        for _ in 0..MAX_ADVANCES {
            let (room, closing) = (found.gap - target, self.closing(found.normal));
            let touching = touching_gap(&placed, found.normal);
            if closing <= PARALLEL {
                return None;
            }
            if room <= touching {
                let distance = (travelled + f64::from(max(room, 0.0) / closing)) as f32;
                let is_hit = distance <= max_distance && !self.grazes(&placed, target, pair.max_touching_gap());
                let is_edge = matches!(piece, Piece::Triangle { triangle, .. }
                    if triangle.area_vector().normalize().dot(found.normal).abs() < FACE_ALIGNMENT);
                let rank = if is_edge { distance + touching / closing } else { distance };
                return is_hit.then(|| PieceHit {
                    distance,
                    rank,
                    position: pair.position,
                    separation: self.onto_face(&placed, found, touching),
                });
            }
            // Stopping just short keeps rounding from carrying a flat shape through a triangle.
            travelled += f64::from((room - TARGET_GAP * touching) / closing);
            if travelled > f64::from(max_distance) {
                return None;
            }
            pair.position = self.pair.position + self.direction * travelled;
            placed = pair.place(piece, f32::INFINITY);
            found = placed.distance(found.normal);
        }
        None
    }

    /// Gives a hit on the edge of a solid the normal of the face that the shape lands flat on most squarely, as the next
    /// tile of a floor would. Between two edges, every normal from the one face's to the other's separates.
    fn onto_face(&self, placed: &Placed, found: Separation, touching: f32) -> Separation {
        let Piece::Solid(shape @ (Shape::Box { .. } | Shape::Hull(_))) = placed.pair.a else { return found };
        let (mut best, mut most_closing) = (found.normal, PARALLEL);
        // A round shape has only one normal at each point.
        if self.pair.b.rounding() > 0.0 {
            return found;
        }
        for_each_face_normal(shape, &mut |normal| {
            if self.closing(normal) > most_closing && (placed.gap_along(normal) - found.gap).abs() <= touching {
                (best, most_closing) = (normal, self.closing(normal));
            }
        });
        if best.dot(found.normal) < CURVE_ALIGNMENT { Separation { normal: best, ..found } } else { found }
    }

    /// The separation at the start, or `None` if the first axis shows that the cast misses, as it does for most
    /// triangles.
    fn start(&self, placed: &Placed) -> Option<Separation> {
        let axis = placed.first_axis();
        let (room, closing) = (placed.gap_along(axis) - touching_gap(placed, axis), self.closing(axis));
        if room > 0.0 && (closing <= PARALLEL || closing * self.slide.max_distance < room) {
            return None;
        }
        if let Piece::Triangle { triangle, .. } = placed.pair.a {
            // The shape may be past a triangle before it gets down to its plane, or go by on one side.
            let (direction, leeway) = (self.direction.as_vec3a(), placed.pair.tolerance.margin);
            let offset = placed.pair.frame.transform_point(self.pair.b.center()) - triangle.centroid();
            let aside = direction.cross(offset).cross(direction).try_normalize();
            let is_aside = || aside.is_some_and(|aside| placed.gap_along(aside) > leeway + PARALLEL * offset.length());
            if room > 0.0 && (closing * (leeway - placed.gap_along(direction)) < room || is_aside()) {
                return None;
            }
        }
        Some(placed.penetration(placed.distance(axis)))
    }

    fn comes_from_beneath(&self, piece: Piece) -> bool {
        let Piece::Triangle { triangle, thickness: f32::MIN_POSITIVE.. } = piece else { return false };
        self.closing(triangle.area_vector().normalize()) < -PARALLEL
    }

    /// Whether the shape is only sliding along a face or leaving it, as it does when it comes to the next tile of a
    /// floor. It may lie `leeway` deeper than touching, as it may have in a larger tile that it started on.
    fn grazes(&self, placed: &Placed, target: f32, leeway: f32) -> bool {
        let mut is_grazing = false;
        let mut test = |axis: Vec3A| {
            if self.closing(axis) <= PARALLEL {
                let touching = touching_gap(placed, axis);
                // A shape with no width would slip between two tiles.
                let width = axis.dot(placed.support_b(-axis) - placed.support_b(axis)) + 2.0 * placed.pair.b.rounding();
                let depth = max(touching, min(touching + leeway, MAX_GRAZE_DEPTH * width));
                is_grazing |= width > 2.0 * touching && placed.gap_along(axis) >= target - depth;
            }
        };
        placed.for_each_face_axis(&mut test);
        // The top edge of a buried wall lies in the floor, and so does the path.
        if let Piece::Triangle { triangle, .. } = placed.pair.a {
            let edges = (0..3).map(|index| triangle.edge(index));
            let axes = edges.filter_map(|[start, end]| (end - start).cross(self.direction.as_vec3a()).try_normalize());
            axes.flat_map(|axis| [axis, -axis]).for_each(test);
        }
        is_grazing
    }
}

impl World {
    /// Finds where a sliding convex shape first meets each collider. Of those that it starts in, the deepest is first.
    pub fn cast_shape(&mut self, shape: PlacedShape<'_>, slide: ShapeCast, filter: QueryFilter<'_>, hits: Hits<'_>) {
        self.sync_for_queries();
        let bounds = shape.extent().placed_at(shape.pose.position);
        let probe = BoxCast::new(bounds.center(), slide.direction, bounds.half_extents());
        let probe_in =
            |frame| super::box_cast_in(frame, bounds.center().as_dvec3(), slide.direction, bounds.half_extents());
        self.search(&probe, &probe_in, slide.max_distance, filter, hits, |collider, max_distance| {
            let (distance, Proximity { gap, point, normal }) =
                shape.cast_at(self.placed_collider(collider), ShapeCast { max_distance, ..slide })?;
            Some(QueryHit {
                collider,
                distance: if distance > 0.0 { distance } else { min(gap, 0.0) },
                point,
                normal,
                triangle: None,
            })
        });
    }
}
