//! Two whole shapes through one step: which of their pieces touch, and when.
//!
//! Slow pairs get speculative contacts where they stand. A fast pair that is still apart is swept instead, and gets
//! the contact of its moment of impact, or none if it misses. Either way the solver does the stopping, so an impact
//! shares momentum and bounces like any other contact.

use super::collide;
use super::ghost::{OccludingPlane, skimmed_face};
use super::mesh::TriangleContacts;
use super::pair::{Piece, ShapePair};
use super::patch::{Axis, Patch};
use super::sweep::{Sweep, TimeOfImpact};
use crate::math::{Vec3A, max, min};
use crate::shape::Shape;
use crate::tolerance::{FAST_MOTION, Tolerance};

/// The farthest that a contact on open ground is kept, in metres.
const MAX_GLIDE: f32 = 1.0;

/// The share of the slop to which an elastic impact is swept. Pool balls then part within about a tenth of a degree.
const AIM: f32 = 0.1;

/// How far two shapes may move against each other before their touches must be found again.
#[derive(Clone, Copy)]
pub struct Slack {
    /// In metres.
    pub distance: f32,
    /// How much of their translation counts. On a wide flat face it changes nothing but the gaps.
    pub translation_share: f32,
}

impl Slack {
    /// None: the touches are for this step alone.
    pub const STALE: Self = Self::of(f32::NEG_INFINITY);

    /// Any motion counts in full.
    pub const fn of(distance: f32) -> Self {
        Self { distance, translation_share: 1.0 }
    }
}

/// A patch, and the share of the step at which it was found.
#[derive(Clone, Debug)]
pub struct TimedPatch {
    /// Where the shapes touch.
    pub patch: Patch,
    /// Zero, unless the shapes were swept.
    pub time: f32,
}

/// Reusable memory for encounters, which holds the last one's result.
#[derive(Clone, Default)]
pub struct Workspace {
    /// One for each normal.
    pub touches: Vec<TimedPatch>,
    /// The planes of the second shape's other contacts with scenery. The caller fills this, and an encounter empties it.
    pub occluders: Vec<OccludingPlane>,
    /// Whether the second shape may be deep in some triangle, whatever touches were kept.
    pub is_sunken: bool,
    pub(super) triangles: TriangleContacts,
}

/// Two shapes that are near each other. The second is convex.
pub struct SweptPair<'a> {
    /// The first shape.
    pub a: &'a Shape,
    /// The second shape.
    pub b: &'a Shape,
    /// How they move.
    pub sweep: Sweep,
    /// The outer radius of the smaller one.
    pub size: f32,
    /// Whether the first is on a static or kinematic body. Things skim along those, so a near miss must not be a hit.
    pub is_scenery: bool,
    /// Whether they may bounce, which takes the normal of the very moment of impact.
    pub is_elastic: bool,
    /// The sweep's [motion](Sweep::motion), which is often asked for.
    pub motion: f32,
}

impl<'a> SweptPair<'a> {
    /// Two shapes that move by `sweep`.
    #[inline]
    pub fn new(a: &'a Shape, b: &'a Shape, sweep: Sweep, size: f32, is_scenery: bool) -> Self {
        Self { a, b, sweep, size, is_scenery, is_elastic: false, motion: sweep.motion() }
    }

    /// The pair's scale.
    #[inline]
    pub fn tolerance(&self) -> Tolerance {
        Tolerance::for_radius(self.size)
    }

    #[inline]
    fn pair(&self, time: f32, reach: f32) -> ShapePair<'a> {
        let has_cap = [self.a, self.b].iter().any(|shape| matches!(shape, Shape::Cylinder { .. } | Shape::Cone { .. }));
        ShapePair {
            turn: has_cap.then(|| self.turn()),
            a: Piece::Solid(self.a),
            b: self.b,
            frame: self.sweep.relative_at(time),
            reach,
            tolerance: self.tolerance(),
        }
    }

    #[inline(never)]
    fn turn(&self) -> glam::Vec3 {
        self.sweep.relative_motion(0.0).angular.into()
    }

    /// Fills the workspace's `touches`, and returns how long they will last.
    /// `axis` carries the normal from one call to the next.
    #[inline]
    pub fn find_touches(&self, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        workspace.touches.clear();
        workspace.is_sunken = false;
        let (motion, margin) = (self.motion, self.tolerance().margin);
        let start = self.pair(0.0, margin + motion);
        let mut slack = if self.a.has_triangles() {
            self.touch_triangles(&start, workspace);
            Slack::of(margin)
        } else {
            self.touch_solid(&start, axis, workspace)
        };
        for touch in &workspace.touches {
            if touch.patch.slack < slack.distance {
                // A glide changes no gap by more than another, so it may go as far as before.
                if slack.translation_share < 1.0 {
                    slack.translation_share *= touch.patch.slack / slack.distance;
                }
                slack.distance = touch.patch.slack;
            }
        }
        workspace.occluders.clear();
        slack
    }

    /// The same for the rest of the step from `time` on.
    pub fn find_touches_from(&self, time: f32, workspace: &mut Workspace) {
        let rest = Self::new(self.a, self.b, self.sweep.rest_from(time), self.size, self.is_scenery);
        rest.find_touches(&mut Axis::default(), workspace);
        workspace.touches.iter_mut().for_each(|touch| touch.time = time + (1.0 - time) * touch.time);
    }

    /// Whether the pair moves too far in a step to be judged where it stands.
    #[inline]
    pub fn is_fast(&self) -> bool {
        self.motion > FAST_MOTION * self.size
    }

    /// Whether the first shape is so thin that the second's centre could come out behind it.
    #[inline]
    pub fn is_thin(&self) -> bool {
        !matches!(self.a, Shape::Plane)
            && self.a.inner_radius() < max(0.25 * self.size, self.sweep.translation().length())
    }

    /// The gap at `time`, negative for overlap. Beyond the margin it is only a lower bound.
    pub fn gap_at(&self, time: f32) -> f32 {
        let pair = self.pair(time, self.tolerance().margin);
        if !self.a.has_triangles() {
            return collide(&pair, Axis::default()).gap;
        }
        let mut gap = pair.reach;
        self.a.for_each_triangle(self.b.bounds(pair.frame).grown(pair.reach), &mut |triangle| {
            gap = min(gap, collide(&ShapePair { a: Piece::of(self.a, triangle), ..pair }, Axis::default()).gap);
        });
        gap
    }

    /// How far the pair may move before a `gap` could change its sign. An overlap can be overstated, so it counts
    /// for no more than the margin.
    pub fn slack_about(&self, gap: f32) -> Slack {
        Slack::of(if gap > 0.0 { gap } else { min(-gap, self.tolerance().margin) })
    }

    /// The first certain impact that goes `depth` deep and that `accepts` the normal of.
    pub fn first_impact(&self, depth: f32, accepts: impl Fn(Vec3A) -> bool) -> Option<TimeOfImpact> {
        let start = self.pair(0.0, 0.0);
        let mut first: Option<TimeOfImpact> = None;
        let mut visit = |piece: Piece| {
            let impact = self.sweep.impact(
                &ShapePair { a: piece, ..start },
                Axis::default(),
                depth,
                first.map_or(1.0, |first| first.time),
            );
            first = impact.filter(|impact| impact.is_certain && accepts(impact.normal)).or(first);
        };
        if self.a.has_triangles() {
            self.a.for_each_triangle(self.sweep.bounds(self.b, start.frame), &mut |triangle| {
                visit(Piece::of(self.a, triangle))
            });
        } else {
            visit(start.a);
        }
        first
    }

    #[inline]
    fn touch_solid(&self, start: &ShapePair, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        let tolerance = start.tolerance;
        let mut touch = TimedPatch { patch: collide(start, *axis), time: 0.0 };
        *axis = touch.patch.axis();
        let slack = max(touch.patch.gap - 0.5 * tolerance.margin, tolerance.margin);
        let is_fast = self.is_fast() || self.may_skim_past(start, &touch.patch);
        let mut pair = *start;
        // Nothing skims along a body that moves freely, so the sweep may end nearer to its surface.
        let depth = if self.is_elastic && !self.is_scenery { AIM * tolerance.slop() } else { tolerance.slop() };
        // A corner that is just beside a face has no gap along its normal, and no point on it either.
        let is_apart = touch.patch.gap > depth || touch.patch.points.is_empty();
        let is_aimed = self.is_elastic && is_apart && !touch.patch.on_face;
        let kept_for = if is_aimed { min(touch.patch.gap, tolerance.margin) } else { tolerance.margin };
        if is_fast && is_apart && touch.patch.gap <= start.reach || is_aimed && touch.patch.gap < self.motion {
            let time = match self.sweep.impact(start, *axis, depth, 1.0) {
                Some(impact) => impact.time,
                // A pair that has just bounced may be sent back together within the step.
                None if self.is_elastic && !self.is_scenery && self.is_parting(&touch.patch) => 0.0,
                None if is_fast => return Slack::STALE,
                None => 1.0,
            };
            pair = self.pair_at_impact(time);
            touch = TimedPatch { patch: collide(&pair, *axis), time };
        }
        if self.is_scenery
            && touch.patch.gap <= tolerance.slop()
            && !(touch.patch.on_face && self.open_ground(&pair) > 0.0)
            && let Some(patch) = skimmed_face(&pair, touch.patch.normal, self.sweep.relative_motion(touch.time).linear)
        {
            touch.patch = patch;
        }
        let origin = pair.frame.translation;
        for occluder in &workspace.occluders {
            occluder.remove_ghost(&mut touch, origin, start, self.sweep.relative_motion(0.0));
        }
        *axis = touch.patch.axis();
        if touch.patch.points.is_empty() {
            return if is_fast && touch.patch.gap <= start.reach { Slack::STALE } else { Slack::of(slack) };
        }
        let open_ground = if touch.time == 0.0 && touch.patch.on_face { self.open_ground(start) } else { 0.0 };
        workspace.touches.push(touch);
        if open_ground > tolerance.margin {
            Slack { distance: tolerance.margin, translation_share: tolerance.margin / open_ground }
        } else if is_fast {
            Slack::STALE
        } else {
            Slack::of(kept_for)
        }
    }

    /// Whether the shapes move apart along the normal of a patch.
    fn is_parting(&self, patch: &Patch) -> bool {
        self.sweep.relative_motion(0.0).linear.dot(patch.normal) > 0.0
    }

    /// Whether a speculative contact would stop a shape that might only be passing the edge of some scenery.
    #[inline]
    fn may_skim_past(&self, start: &ShapePair, patch: &Patch) -> bool {
        self.is_scenery
            && patch.gap > start.tolerance.slop()
            && !(patch.on_face && self.open_ground(start) > 0.0)
            && patch.is_crossed_by(self.sweep.relative_motion(0.0), start.tolerance)
    }

    /// How far the second shape can go and still be wholly over the flat face of the first that it is on.
    #[inline]
    fn open_ground(&self, pair: &ShapePair) -> f32 {
        let room = match *self.a {
            Shape::Plane => f32::INFINITY,
            Shape::Box { half_extents } => {
                let room = half_extents - pair.frame.transform_point(self.b.center()).abs() - self.b.outer_radius();
                // The least is across the face; the middle one is to its nearest edge.
                room.element_sum() - room.min_element() - room.max_element()
            }
            _ => 0.0,
        };
        min(room, MAX_GLIDE)
    }

    /// The pair at `time`, reaching as far as the rest of the step can take it.
    pub(super) fn pair_at_impact(&self, time: f32) -> ShapePair<'a> {
        self.pair(time, self.tolerance().margin + (1.0 - time) * self.motion)
    }
}
