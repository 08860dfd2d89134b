//! Time of impact of two moving shapes, for continuous collision detection (CCD), by conservative advancement (Mirtich,
//! "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996).
//!
//! Each advance is the gap divided by an upper bound on the closing speed, so it cannot step past an impact.

use super::pair::{Placed, ShapePair};
use super::patch::Axis;
use super::separate;
use crate::body::Displacement;
use crate::math::{Aabb, Isometry, Lanes, Quat, Vec3A, max, min};
use crate::shape::Shape;

/// The most advances in one search. A search that needs more reports an uncertain impact.
const MAX_ADVANCES: usize = 24;

/// The search for an impact stops once the shapes overlap by this share of the depth that it aims for.
const CLOSE_ENOUGH: f32 = 0.75;

/// Below this angle, in radians, four terms give a sine or a cosine to 32 bits.
const SMALL_HALF_TURN: f32 = 0.4;

/// One shape's steady motion through a step, along the world's axes. Time runs from 0 to 1.
#[derive(Clone, Copy)]
pub struct Track {
    /// The shape's frame at the start, measured from its body's centre of mass.
    pub frame: Isometry,
    /// How the body moves.
    pub displacement: Displacement,
    /// How far from the centre of mass the parts of the core that matter lie.
    pub swing_radius: f32,
}

impl Track {
    /// The shape's frame at `time`, measured from where the centre of mass is then.
    #[inline]
    pub fn frame_at(&self, time: f32) -> Isometry {
        if time == 0.0 { self.frame } else { self.turned(time) }
    }

    fn turned(&self, time: f32) -> Isometry {
        let half_turn = self.displacement.angular * (0.5 * time);
        let squared = half_turn.length_squared();
        let turn = if squared < SMALL_HALF_TURN * SMALL_HALF_TURN {
            // The series of sin(x) / x and of cos(x).
            let series =
                |[first, second, third]: [f32; 3]| 1.0 - squared * (first - squared * (second - squared * third));
            (half_turn * series([1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0])).extend(series([0.5, 1.0 / 24.0, 1.0 / 720.0]))
        } else {
            // The scalar sine would bring in two kilobytes of code for angles that no step reaches.
            let (axis, angle) = half_turn.normalize_and_length();
            let (sine, cosine) = Lanes::splat(angle).sin_cos();
            (axis * sine.as_array()[0]).extend(cosine.as_array()[0])
        };
        let turn = Quat::from_vec4(turn);
        Isometry { rotation: turn * self.frame.rotation, translation: turn * self.frame.translation }
    }

    #[inline]
    fn arc(&self) -> f32 {
        self.displacement.angular.length() * self.swing_radius
    }
}

/// When two shapes first touch.
#[derive(Clone, Copy, Debug)]
pub struct TimeOfImpact {
    /// The share of the step that has passed.
    pub time: f32,
    /// The normal then, along the world's axes.
    pub normal: Vec3A,
    /// False when the search gave up, as it does on shapes that spin very near each other. The time is then a lower
    /// bound.
    pub is_certain: bool,
}

/// Two moving shapes.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// The first shape.
    pub a: Track,
    /// The second.
    pub b: Track,
    /// From the first body's centre of mass to the second's, at the start.
    pub between: Vec3A,
}

impl Sweep {
    /// The second body's translation against the first's.
    #[inline]
    pub fn translation(&self) -> Vec3A {
        self.b.displacement.linear - self.a.displacement.linear
    }

    /// How far the surfaces move against each other, at most.
    #[inline]
    pub fn motion(&self) -> f32 {
        let in_world = self.translation().length() + self.a.arc() + self.b.arc();
        self.seen_from_a(0.0).map_or(in_world, |(translation, turn, bend)| {
            min(in_world, translation.length() + turn.length() * self.b.swing_radius + bend)
        })
    }

    /// If the first shape turns, returns the second's translation and turn per step in the first's frame at `time`, and
    /// a bound on how far its path bends from that. On a wide turning body, this is far less than the motion of the
    /// rim.
    #[inline]
    fn seen_from_a(&self, time: f32) -> Option<(Vec3A, Vec3A, f32)> {
        let turn = self.a.displacement.angular;
        (turn != Vec3A::ZERO).then(|| {
            let translation = self.translation() - turn.cross(self.between + self.translation() * time);
            let relative_turn = self.b.displacement.angular - turn;
            let sideways =
                translation.length() + self.translation().length() + relative_turn.length() * self.b.swing_radius;
            (translation, relative_turn, 0.5 * turn.length() * sideways)
        })
    }

    /// The motion between two times, as a step of its own. At those times the second shape lies `offsets` from its path.
    #[inline(never)]
    pub fn part(&self, [start, end]: [f32; 2], offsets: [Vec3A; 2]) -> Self {
        let part = |track: &Track| Track {
            frame: track.frame_at(start),
            displacement: track.displacement * (end - start),
            ..*track
        };
        let mut b = part(&self.b);
        b.displacement.linear += offsets[1] - offsets[0];
        Self { a: part(&self.a), b, between: self.between + self.translation() * start + offsets[0] }
    }

    /// The second shape's frame in the first's, at `time`.
    #[inline]
    pub fn relative_at(&self, time: f32) -> Isometry {
        let mut b = self.b.frame_at(time);
        b.translation += self.between + self.translation() * time;
        self.a.frame_at(time).to_local(b)
    }

    /// How the second shape's origin moves against the first shape in a step, at the rates of `time`, along the first
    /// one's axes.
    #[inline]
    pub fn relative_motion(&self, time: f32) -> Displacement {
        let (a, b, origin) = (self.a.displacement, self.b.displacement, self.b.frame_at(time).translation);
        let linear = b.at(origin) - a.at(origin + self.between + self.translation() * time);
        let undo = self.a.frame_at(time).rotation.conjugate();
        Displacement { linear: undo * linear, angular: undo * (b.angular - a.angular) }
    }

    /// The second shape's translation along the first one's axes, and how far turning can take it from that path.
    #[inline]
    pub fn relative_travel(&self) -> (Vec3A, f32) {
        let (translation, turn, bend) =
            self.seen_from_a(0.0).unwrap_or((self.translation(), self.b.displacement.angular, 0.0));
        // No turn moves a point farther than the diameter of its circle.
        (self.a.frame.rotation.conjugate() * translation, min(turn.length(), 2.0) * self.b.swing_radius + bend)
    }

    /// How far a point of the first shape that is within the second's reach can stray from the chord of its path, as the
    /// second sees it.
    #[inline]
    pub fn sagitta(&self) -> f32 {
        let (translation, turn, bend) =
            self.seen_from_a(0.0).unwrap_or((self.translation(), self.b.displacement.angular, 0.0));
        let (travel, turn) = (translation.length(), turn.length());
        0.125 * turn * (turn * (self.b.swing_radius + travel) + 2.0 * travel) + bend
    }

    /// An AABB in the first shape's frame that holds `b`, the second shape, from its `start` frame through the step.
    pub fn bounds(&self, b: &Shape, start: Isometry) -> Aabb {
        let (translation, turning) = self.relative_travel();
        b.bounds(start).swept(translation).grown(turning)
    }

    /// How fast, per step, a gap along the world's `normal` can shrink from `time` on.
    #[inline]
    pub fn closing(&self, normal: Vec3A, time: f32) -> f32 {
        let tipping = |track: &Track| track.displacement.angular.cross(normal).length() * track.swing_radius;
        let in_world = tipping(&self.a) + tipping(&self.b) - normal.dot(self.translation());
        self.seen_from_a(time).map_or(in_world, |(translation, turn, bend)| {
            min(
                in_world,
                turn.cross(normal).length() * self.b.swing_radius + bend * (1.0 - time) - normal.dot(translation),
            )
        })
    }

    /// The first time before `limit` at which a pair, given at the start, overlaps by `depth` more than it did then.
    ///
    /// Aiming for a slight overlap, not a slight gap, means that shapes which only graze or slide along each other have
    /// no impact. A `hint` is the pair's axis at the start.
    pub fn time_of_impact(&self, start: &ShapePair, hint: Axis, depth: f32, limit: f32) -> Option<TimeOfImpact> {
        let mut pair = ShapePair { reach: self.motion(), ..*start };
        let mut axis = hint;
        if hint.normal() == Vec3A::ZERO {
            // A cheap axis rules most pairs out.
            let placed = Placed::new(&pair);
            let normal = placed.first_axis();
            let room = placed.gap_along(normal) + depth;
            if room > 0.0 && self.closing(self.a.frame.rotation * normal, 0.0) * limit <= room {
                return None;
            }
            axis = separate(&pair, hint);
        }
        let target = min(axis.gap(), 0.0) - depth;
        let mut impact = TimeOfImpact { time: 0.0, normal: Vec3A::ZERO, is_certain: false };
        for _ in 0..MAX_ADVANCES {
            impact.normal = self.a.frame_at(impact.time).rotation * axis.normal();
            let (room, closing) = (axis.gap() - target, self.closing(impact.normal, impact.time));
            if closing * (limit - impact.time) <= max(room, 0.0) {
                return None;
            }
            impact.is_certain = room <= (1.0 - CLOSE_ENOUGH) * depth;
            if impact.is_certain {
                break;
            }
            impact.time += room / closing;
            pair.frame = self.relative_at(impact.time);
            axis = separate(&pair, Axis::new(axis.normal(), target));
        }
        Some(impact)
    }
}
