//! Queries on two convex shapes, with no world: distance, manifold, and time of impact by conservative advancement.

use arrayvec::ArrayVec;

use super::proximity::{QueryPair, TARGET_GAP, touching_gap};
use super::{PlacedShape, Proximity};
use crate::body::Displacement;
use crate::math::{DVec3, Isometry, Pose, Vec3A, max, min};
use crate::narrow::{Axis, Piece, Sweep, Track, collide};
use crate::shape::Shape;
use crate::tolerance::Tolerance;

/// How many advances toward an impact may be as short as they like.
const FINE_ADVANCES: usize = 256;

/// Later advances take at least this share of the motion, so that the search ends for shapes that spin very near each
/// other.
const LEAST_ADVANCE: f32 = 1e-4;

/// A convex shape on a frame that moves at a steady speed, and turns the shorter way about its origin.
#[derive(Clone, Copy, Debug)]
pub struct MovingShape<'a> {
    /// The geometry.
    pub shape: &'a Shape,
    /// Its place in the moving frame.
    pub local: Isometry,
    /// That frame at time 0.
    pub start: Pose,
    /// That frame at time 1.
    pub end: Pose,
}

impl<'a> MovingShape<'a> {
    fn track(&self) -> Track {
        let Self { shape, local, start, end } = *self;
        let turn = end.rotation * start.rotation.conjugate();
        let angular = (turn * 1.0_f32.copysign(turn.w)).to_scaled_axis().into();
        Track {
            frame: start.relative_to(start.position) * local,
            displacement: Displacement { linear: (end.position - start.position).as_vec3a(), angular },
            swing_radius: local.transform_point(shape.center()).length() + shape.outer_radius() - shape.rounding(),
        }
    }

    fn at(&self, track: &Track, time: f64) -> PlacedShape<'a> {
        let Isometry { rotation, translation } = track.frame_at(time as f32);
        let position = self.start.position.lerp(self.end.position, time) + translation.as_dvec3();
        PlacedShape { shape: self.shape, pose: Pose { position, rotation } }
    }

    /// The first time at which the two touch, and where. It is Brian Mirtich's conservative advancement (1996).
    pub fn time_of_impact(&self, other: &Self) -> Option<(f32, Proximity)> {
        let between = (other.start.position - self.start.position).as_vec3a();
        let sweep = Sweep { a: self.track(), b: other.track(), between };
        let (mut time, mut advances) = (0.0, 0);
        loop {
            let pair = QueryPair::new(self.at(&sweep.a, time), other.at(&sweep.b, time));
            let placed = pair.place(Piece::Solid(self.shape), f32::INFINITY);
            let found = placed.penetration(placed.distance(placed.first_axis()));
            let (touching, nearest) = (touching_gap(&placed, found.normal), pair.proximity(found));
            if found.gap <= touching {
                return Some((time as f32, nearest));
            }
            let (room, closing) = (found.gap - TARGET_GAP * touching, sweep.closing(nearest.normal, time as f32));
            if closing * ((1.0 - time) as f32) < room {
                return None;
            }
            advances += 1;
            let least = if advances > FINE_ADVANCES { LEAST_ADVANCE } else { 0.0 };
            time += f64::from(min(max(room / closing, least), (1.0 - time) as f32));
        }
    }
}

/// Where two shapes touch.
#[derive(Clone, Debug)]
pub struct PairManifold {
    /// The unit vector from the first toward the second.
    pub normal: Vec3A,
    /// Points on the second one's surface, each with its depth in the first.
    pub points: ArrayVec<(DVec3, f32), 4>,
}

impl PlacedShape<'_> {
    /// Where the convex `other` is nearest to this convex shape, or deepest in it.
    pub fn proximity_to(self, other: Self) -> Option<Proximity> {
        QueryPair::new(self, other).nearest(f32::INFINITY)
    }

    /// The contact that a simulation would give two convex shapes, with the points that are within `reach`.
    pub fn manifold_with(self, other: Self, reach: f32) -> PairManifold {
        let tolerance = Tolerance::for_radius(min(self.shape.outer_radius(), other.shape.outer_radius()));
        let pair = QueryPair { tolerance, ..QueryPair::new(self, other) };
        let patch = collide(&pair.place(Piece::Solid(self.shape), reach + tolerance.precision()).pair, Axis::default());
        let turn = |vector: Vec3A| self.pose.rotation * vector;
        let points = patch
            .points
            .iter()
            .take(4)
            .map(|point| (other.pose.position + turn(point.position()).as_dvec3(), -point.separation()));
        PairManifold { normal: turn(patch.normal), points: points.collect() }
    }
}
