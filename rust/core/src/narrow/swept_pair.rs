//! Speculative contacts and continuous collision detection (CCD) for two whole shapes through one step.
//!
//! Slow pairs get speculative contacts where they stand. A fast pair that is still apart is swept instead, and gets
//! the contact of its time of impact, or none if it misses. Either way the solver does the stopping, so an impact
//! shares momentum and bounces like any other contact.

use super::ghost::{OccludingPlane, skimmed_face};
use super::mesh::TriangleContacts;
use super::pair::{Piece, ShapePair};
use super::patch::{Axis, Patch};
use super::seam::Neighbour;
use super::sweep::{Sweep, TimeOfImpact};
use super::{collide, separate};
use crate::math::{Vec3A, max, min};
use crate::shape::{Shape, TriangleMesh};
use crate::tolerance::{FAST_MOTION, Tolerance};

/// The farthest that a shape may slide over a wide flat face before its contact is found again, in metres.
const MAX_SLIDE: f32 = 1.0;

/// The overlap at which an elastic impact's sweep stops, as a share of the slop. Pool balls then part within about a
/// tenth of a degree of the true direction.
const ELASTIC_DEPTH: f32 = 0.1;

/// A shape is thin if its inner radius is below this share of the pair's size, as the other could then reach through
/// it.
const THIN_RADIUS: f32 = 0.25;

/// A pair that is apart is collided again before its gap can fall below this share of the margin.
const KEPT_CLEARANCE: f32 = 0.5;

/// The share of a pair's motion that other contacts are taken to turn toward any direction.
const DEFLECTION: f32 = 0.1;

/// The clearance from a mesh is measured only as far as this many steps of motion, each with the margin.
const CLEARANCE_STEPS: f32 = 8.0;

/// How far two shapes may move against each other before their patches must be found again.
#[derive(Clone, Copy)]
pub struct Slack {
    /// In metres.
    pub distance: f32,
    /// How much of their translation counts. On a wide flat face it changes nothing but the gaps.
    pub translation_share: f32,
}

impl Slack {
    /// No slack: the patches are for this step alone.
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

/// Reusable memory for swept pairs, which holds the last pair's result.
#[derive(Clone, Default)]
pub struct Workspace {
    /// One for each normal.
    pub patches: Vec<TimedPatch>,
    /// The planes of the second shape's other contacts with scenery. The caller fills this, and finding patches empties
    /// it.
    pub occluders: Vec<OccludingPlane>,
    /// Other scenery, which may form seams with the first shape. It is filled and emptied likewise.
    pub neighbours: Vec<Neighbour>,
    /// Whether the second shape may be deep in some triangle, whatever patches were kept.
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
    /// Whether they may bounce, which needs the normal at the exact time of impact.
    pub is_elastic: bool,
    /// Whether the first is a mesh, even if it is [seen as a solid](Shape::seen_from). What got inside would stay there.
    pub is_hollow: bool,
    /// If the first is a heightfield, how deep it is solid to the second, when that is not its thickness.
    pub solid_depth: Option<f32>,
    /// The sweep's [motion](Sweep::motion), which is often asked for.
    pub motion: f32,
}

impl<'a> SweptPair<'a> {
    /// Two shapes that move by `sweep`.
    #[inline]
    pub fn new(a: &'a Shape, b: &'a Shape, sweep: Sweep, size: f32, is_scenery: bool) -> Self {
        Self {
            a,
            b,
            sweep,
            size,
            is_scenery,
            is_elastic: false,
            is_hollow: false,
            solid_depth: None,
            motion: sweep.motion(),
        }
    }

    /// The same shapes, moving by another `sweep`.
    #[inline(never)]
    pub fn along(&self, sweep: Sweep) -> Self {
        Self { solid_depth: self.solid_depth, ..Self::new(self.a, self.b, sweep, self.size, self.is_scenery) }
    }

    /// The tolerances for the pair's size.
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

    /// Fills the workspace's `patches`, and returns how long they will last.
    /// `axis` carries the normal from one call to the next.
    #[inline]
    pub fn find_patches(&self, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        workspace.patches.clear();
        workspace.is_sunken = false;
        let (motion, margin) = (self.motion, self.tolerance().margin);
        let start = self.pair(0.0, margin + motion);
        let mut slack = if self.a.has_triangles() {
            self.collide_triangles(&start, workspace);
            Slack::of(margin)
        } else {
            self.collide_solid(&start, axis, workspace)
        };
        for timed in &workspace.patches {
            if timed.patch.slack < slack.distance {
                // Sliding changes all gaps alike, so the pair may still slide as far as before.
                if slack.translation_share < 1.0 {
                    slack.translation_share *= timed.patch.slack / slack.distance;
                }
                slack.distance = timed.patch.slack;
            }
        }
        workspace.occluders.clear();
        workspace.neighbours.clear();
        slack
    }

    /// If two convex shapes will stay more than `clearance` apart along the last `axis`, how long that lasts. If they may
    /// not, and it `searches`, a better axis is tried. This costs far less than finding patches.
    #[inline(never)]
    pub fn stays_apart(&self, axis: &mut Axis, clearance: f32, searches: bool) -> Option<Slack> {
        let (frame, motion) = (self.sweep.relative_at(0.0), self.sweep.relative_motion(0.0));
        let travel = motion.at(frame.rotation * self.b.center());
        let turns = self.sweep.a.displacement.angular.length() + self.sweep.b.displacement.angular.length();
        let (radius, stray) =
            (self.b.outer_radius() - self.b.rounding(), clearance + (DEFLECTION + turns) * self.motion);
        let is_clear = |axis: Axis| {
            axis.gap()
                > stray + max(motion.angular.cross(axis.normal()).length() * radius - axis.normal().dot(travel), 0.0)
        };
        let normal = axis.normal();
        let nearest = frame.transform_point(self.b.support(frame.rotation.conjugate() * -normal));
        let mut found =
            Axis::new(normal, normal.dot(nearest - self.a.support(normal)) - self.a.rounding() - self.b.rounding());
        if !is_clear(found) {
            if !searches {
                return None;
            }
            let tolerance = self.tolerance();
            let reach = stray + self.motion;
            found =
                separate(&ShapePair { a: Piece::Solid(self.a), b: self.b, frame, reach, tolerance, turn: None }, *axis);
            if !is_clear(found) {
                *axis = if found.gap() > 0.0 { found } else { *axis };
                return None;
            }
        }
        *axis = found;
        Some(Slack::of(found.gap() - KEPT_CLEARANCE * clearance))
    }

    /// If the second shape will come nowhere near the triangles of a mesh, how long that lasts. A level's AABB holds all
    /// that flies about in it.
    #[inline(never)]
    pub fn stays_clear(&self, mesh: &TriangleMesh) -> Option<Slack> {
        let margin = self.tolerance().margin;
        let needed = margin + self.motion;
        let bounds = self.b.bounds(self.sweep.relative_at(0.0));
        let clearance = mesh.clearance(bounds, needed..CLEARANCE_STEPS * needed)?;
        Some(Slack::of(clearance - KEPT_CLEARANCE * margin))
    }

    /// Like [`find_patches`](Self::find_patches), for the rest of the step from `time` on.
    pub fn find_patches_from(&self, time: f32, workspace: &mut Workspace) {
        let rest = self.along(self.sweep.part([time, 1.0], [Vec3A::ZERO; 2]));
        rest.find_patches(&mut Axis::default(), workspace);
        workspace.patches.iter_mut().for_each(|timed| timed.time = time + (1.0 - time) * timed.time);
    }

    /// Whether the pair moves too far in a step for a speculative contact, and must be swept.
    #[inline]
    pub fn is_fast(&self) -> bool {
        self.motion > FAST_MOTION * self.size
    }

    /// Whether the first shape is so thin that the second's centre could come out behind it.
    #[inline]
    pub fn is_thin(&self) -> bool {
        self.is_hollow
            || !matches!(self.a, Shape::Plane)
                && self.a.inner_radius() < max(THIN_RADIUS * self.size, self.sweep.translation().length())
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

    /// The first certain impact that goes `depth` deep and whose normal passes `accepts`.
    #[inline(never)]
    pub fn first_impact(&self, depth: f32, accepts: &dyn Fn(Vec3A) -> bool) -> Option<TimeOfImpact> {
        let start = self.pair(0.0, 0.0);
        let mut first: Option<TimeOfImpact> = None;
        let mut visit = |piece: Piece| {
            let impact = self.sweep.time_of_impact(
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
    fn collide_solid(&self, start: &ShapePair, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        let tolerance = start.tolerance;
        let mut timed = TimedPatch { patch: self.patch_at_start(start, *axis), time: 0.0 };
        *axis = timed.patch.axis();
        let slack = max(timed.patch.gap - KEPT_CLEARANCE * tolerance.margin, tolerance.margin);
        let has_seams = self.is_scenery || !workspace.occluders.is_empty();
        let is_fast = self.is_fast() || has_seams && self.may_skim_past(start, &timed.patch);
        let mut pair = *start;
        // Nothing skims along a body that moves freely, so the sweep may end nearer to its surface.
        let depth =
            if self.is_elastic && !self.is_scenery { ELASTIC_DEPTH * tolerance.slop() } else { tolerance.slop() };
        // A corner that is just beside a face has no gap along its normal, and no point on it either.
        let is_apart = timed.patch.gap > depth || timed.patch.points.is_empty();
        let needs_exact_normal = self.is_elastic && is_apart && !timed.patch.on_face;
        let kept_for = if needs_exact_normal { min(timed.patch.gap, tolerance.margin) } else { tolerance.margin };
        if is_fast && is_apart && timed.patch.gap <= start.reach || needs_exact_normal && timed.patch.gap < self.motion
        {
            let time = match self.sweep.time_of_impact(start, *axis, depth, 1.0) {
                Some(impact) => impact.time,
                // A pair that has just bounced may be sent back together within the step.
                None if self.is_elastic && !self.is_scenery && self.is_parting(&timed.patch) => 0.0,
                None if is_fast => return Slack::STALE,
                None => 1.0,
            };
            pair = self.pair_at_impact(time);
            timed = TimedPatch { patch: collide(&pair, *axis), time };
        }
        if has_seams
            && timed.patch.gap <= tolerance.slop()
            && !(timed.patch.on_face && self.room_on_face(&pair) > 0.0)
            && let Some(patch) = skimmed_face(&pair, timed.patch.normal, self.sweep.relative_motion(timed.time).linear)
        {
            timed.patch = patch;
        }
        let origin = pair.frame.translation;
        for occluder in &workspace.occluders {
            occluder.remove_ghost(&mut timed, origin, start, self.sweep.relative_motion(0.0));
        }
        *axis = timed.patch.axis();
        if timed.patch.points.is_empty() {
            return if is_fast && timed.patch.gap <= start.reach { Slack::STALE } else { Slack::of(slack) };
        }
        let room_on_face = if timed.time == 0.0 && timed.patch.on_face { self.room_on_face(start) } else { 0.0 };
        workspace.patches.push(timed);
        if room_on_face > tolerance.margin {
            Slack { distance: tolerance.margin, translation_share: tolerance.margin / room_on_face }
        } else if is_fast {
            Slack::STALE
        } else {
            Slack::of(kept_for)
        }
    }

    /// The patch of a pair that last had this `axis`. One that is apart and will be swept needs only its gap.
    #[inline]
    fn patch_at_start(&self, start: &ShapePair, mut axis: Axis) -> Patch {
        let slop = start.tolerance.slop();
        if axis.gap() > slop && !self.is_elastic && !self.is_scenery && self.is_fast() {
            axis = separate(start, axis);
            if axis.gap() > slop {
                return Patch::apart(axis.normal(), axis.gap());
            }
        }
        collide(start, axis)
    }

    /// Whether the shapes move apart along the normal of a patch.
    fn is_parting(&self, patch: &Patch) -> bool {
        self.sweep.relative_motion(0.0).linear.dot(patch.normal) > 0.0
    }

    /// Whether a speculative contact would stop a shape that might only be passing the edge of a flush piece.
    #[inline]
    fn may_skim_past(&self, start: &ShapePair, patch: &Patch) -> bool {
        patch.gap > start.tolerance.slop()
            && !(patch.on_face && self.room_on_face(start) > 0.0)
            && patch.is_crossed_by(self.sweep.relative_motion(0.0), start.tolerance)
    }

    /// How far the second shape can go and still be wholly over the flat face of the first that it is on.
    #[inline]
    fn room_on_face(&self, pair: &ShapePair) -> f32 {
        let room = match *self.a {
            Shape::Plane => f32::INFINITY,
            Shape::Box { half_extents } => {
                let room = half_extents - pair.frame.transform_point(self.b.center()).abs() - self.b.outer_radius();
                // The least element is along the face's normal. The middle element is the distance to its nearest edge.
                room.element_sum() - room.min_element() - room.max_element()
            }
            _ => 0.0,
        };
        min(room, MAX_SLIDE)
    }

    /// The pair at `time`, reaching as far as the rest of the step can take it.
    pub(super) fn pair_at_impact(&self, time: f32) -> ShapePair<'a> {
        self.pair(time, self.tolerance().margin + (1.0 - time) * self.motion)
    }
}
