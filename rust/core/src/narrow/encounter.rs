//! Two whole shapes through one step: which of their pieces touch, and when.
//!
//! Slow pairs get speculative contacts where they stand. A fast pair that is still apart is swept instead, and gets
//! the contact of its moment of impact, or none if it misses. Either way the solver does the stopping, so an impact
//! shares momentum and bounces like any other contact.

use super::collide;
use super::pair::{Pair, Piece};
use super::patch::{Axis, Patch, PatchPoint};
use super::seam::Cover;
use super::sweep::{Impact, Sweep};
use crate::math::{Isometry, Vec3A, max, min, ordered_bits};
use crate::shape::{Shape, Triangle};
use crate::tolerance::{FAST_MOTION, Tolerance};

/// Flat-sided shapes share a manifold among triangles whose normals agree to this cosine (5°).
const CLUSTER_FLAT: f32 = 0.996;

/// Round shapes need closer agreement (0.6°): a point off its own normal would act as a flat spot.
const CLUSTER_ROUND: f32 = 0.99995;

/// The farthest that a contact on open ground is kept, in metres.
const MAX_GLIDE: f32 = 1.0;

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
#[derive(Clone)]
pub struct Touch {
    /// Where the shapes touch.
    pub patch: Patch,
    /// Zero, unless the shapes were swept.
    pub time: f32,
}

/// Reusable memory for encounters, which holds the last one's result.
#[derive(Clone, Default)]
pub struct Workspace {
    /// One for each manifold.
    pub touches: Vec<Touch>,
    /// The planes of the second shape's other contacts with scenery. The caller fills this, and an encounter empties it.
    pub covers: Vec<Cover>,
    triangles: Vec<(Touch, Triangle)>,
    /// Indices into `triangles`, each below its sort key.
    order: Vec<u64>,
    points: Vec<PatchPoint>,
}

/// Two shapes that are near each other. The second is convex.
pub struct Encounter<'a> {
    /// The first shape.
    pub a: &'a Shape,
    /// The second shape.
    pub b: &'a Shape,
    /// How they move.
    pub sweep: Sweep,
    /// The outer radius of the smaller one.
    pub size: f32,
}

impl<'a> Encounter<'a> {
    /// The pair's scale.
    #[inline]
    pub fn tolerance(&self) -> Tolerance {
        Tolerance::for_radius(self.size)
    }

    #[inline]
    fn pair(&self, time: f32, reach: f32) -> Pair<'a> {
        Pair {
            a: Piece::Solid(self.a),
            b: self.b,
            frame: self.sweep.relative_at(time),
            reach,
            tolerance: self.tolerance(),
        }
    }

    /// Fills the workspace's `touches`, and returns how long they will last.
    /// `axis` carries the normal from one call to the next.
    #[inline]
    pub fn find_touches(&self, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        workspace.touches.clear();
        let (motion, margin) = (self.sweep.motion(), self.tolerance().margin);
        let is_fast = self.is_fast();
        let start = self.pair(0.0, margin + motion);
        let slack = if self.a.has_triangles() {
            self.touch_triangles(&start, is_fast, workspace);
            Slack::of(0.5 * margin)
        } else {
            self.touch_solid(&start, is_fast, axis, workspace)
        };
        workspace.covers.clear();
        slack
    }

    /// Whether the pair moves too far in a step to be judged where it stands.
    #[inline]
    pub fn is_fast(&self) -> bool {
        self.sweep.motion() > FAST_MOTION * self.size
    }

    /// Whether the first shape is so thin that the second's centre could come out behind it.
    #[inline]
    pub fn is_flimsy(&self) -> bool {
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
            let lone = Triangle { sharp_edges: u8::MAX, ..*triangle };
            gap = min(gap, collide(&Pair { a: Piece::of(self.a, &lone), ..pair }, Axis::default()).gap);
        });
        gap
    }

    /// How far the pair may move before a `gap` could change its sign. An overlap can be overstated, so it counts
    /// for no more than the margin.
    pub fn slack_about(&self, gap: f32) -> Slack {
        Slack::of(if gap > 0.0 { gap } else { min(-gap, self.tolerance().margin) })
    }

    /// The first certain impact that goes `depth` deep and that `accepts` the normal of.
    pub fn first_impact(&self, depth: f32, accepts: impl Fn(Vec3A) -> bool) -> Option<Impact> {
        let start = self.pair(0.0, 0.0);
        let mut first: Option<Impact> = None;
        let mut visit = |piece: Piece| {
            let impact = self.sweep.impact(
                &Pair { a: piece, ..start },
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
    fn touch_solid(&self, start: &Pair, is_fast: bool, axis: &mut Axis, workspace: &mut Workspace) -> Slack {
        let tolerance = start.tolerance;
        let mut touch = Touch { patch: collide(start, *axis), time: 0.0 };
        *axis = touch.patch.axis();
        let slack = max(touch.patch.gap - 0.5 * tolerance.margin, tolerance.margin);
        let mut pair = *start;
        if is_fast && touch.patch.gap > tolerance.slop() && touch.patch.gap <= start.reach {
            let Some(Impact { time, .. }) = self.sweep.impact(start, *axis, tolerance.slop(), 1.0) else {
                return Slack::STALE;
            };
            pair = self.pair_at_impact(time);
            touch = Touch { patch: collide(&pair, *axis), time };
        }
        exorcise(&mut touch, &pair, &workspace.covers);
        *axis = touch.patch.axis();
        if touch.patch.points.is_empty() {
            return Slack::of(slack);
        }
        let open_ground = if touch.time == 0.0 && touch.patch.on_face { self.open_ground(start) } else { 0.0 };
        workspace.touches.push(touch);
        if open_ground > tolerance.margin {
            Slack { distance: tolerance.margin, translation_share: tolerance.margin / open_ground }
        } else if is_fast {
            Slack::STALE
        } else {
            Slack::of(tolerance.margin)
        }
    }

    /// How far the second shape can go and still be wholly over the flat face of the first that it is on.
    #[inline]
    fn open_ground(&self, pair: &Pair) -> f32 {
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

    fn pair_at_impact(&self, time: f32) -> Pair<'a> {
        self.pair(time, self.tolerance().margin + (1.0 - time) * self.sweep.motion())
    }

    fn touch_triangles(&self, start: &Pair, is_fast: bool, workspace: &mut Workspace) {
        let (tolerance, found) = (start.tolerance, &mut workspace.triangles);
        let is_met_now = |patch: &Patch| !patch.points.is_empty() && (!is_fast || patch.gap <= tolerance.slop());
        let (mut impact_time, mut is_certain) = (1.0, true);
        found.clear();
        self.a.for_each_triangle(self.sweep.bounds(self.b, start.frame).grown(tolerance.margin), &mut |triangle| {
            let pair = Pair { a: Piece::of(self.a, triangle), ..*start };
            let patch = collide(&pair, Axis::default());
            if is_met_now(&patch) {
                found.push((Touch { patch, time: 0.0 }, *triangle));
            } else if is_fast
                && let Some(impact) = self.sweep.impact(&pair, Axis::default(), tolerance.slop(), impact_time)
            {
                (impact_time, is_certain) = (impact.time, impact.is_certain);
            }
        });
        let mut later = *start;
        if impact_time < 1.0 {
            later = self.pair_at_impact(impact_time);
            // Where the search gave up, whatever is still in reach gets a speculative contact.
            let nearness = if is_certain { tolerance.margin } else { later.reach };
            self.a.for_each_triangle(self.b.bounds(later.frame).grown(nearness), &mut |triangle| {
                let patch = collide(&Pair { a: Piece::of(self.a, triangle), ..later }, Axis::default());
                let piece = Piece::of(self.a, triangle);
                let is_near = !patch.points.is_empty() && patch.gap <= nearness;
                if is_near && !is_met_now(&collide(&Pair { a: piece, ..*start }, Axis::default())) {
                    found.push((Touch { patch, time: impact_time }, *triangle));
                }
            });
        }
        self.remove_ghosts(start, later.frame, workspace);
        self.cluster(workspace);
    }

    /// Visits the triangles from the deepest out. Each one that stands covers those after it.
    fn remove_ghosts(&self, start: &Pair, impact_frame: Isometry, workspace: &mut Workspace) {
        let Workspace { triangles, order, covers, .. } = workspace;
        order.clear();
        order.extend(triangles.iter().enumerate().map(|(index, (Touch { patch, time }, _))| {
            let face_bonus = if patch.on_face { start.tolerance.slop() } else { 0.0 };
            u64::from(ordered_bits(patch.gap - face_bonus + time * start.reach)) << 32 | index as u64
        }));
        order.sort_unstable();
        for index in indices(order) {
            let (touch, triangle) = &mut triangles[index];
            let frame = if touch.time == 0.0 { start.frame } else { impact_frame };
            let pair = Pair { a: Piece::of(self.a, triangle), frame, ..*start };
            exorcise(touch, &pair, covers);
            if !touch.patch.points.is_empty() && !covers.iter().any(|cover| cover.agrees_with(touch.patch.normal)) {
                covers.push(Cover::of(&touch.patch, &pair));
            }
        }
    }

    /// Merges patches that face the same way, so that a shape on many triangles needs few manifolds.
    fn cluster(&self, workspace: &mut Workspace) {
        let Workspace { touches, triangles, order, points, .. } = workspace;
        let agreement = if matches!(self.b, Shape::Box { .. } | Shape::Hull(_)) { CLUSTER_FLAT } else { CLUSTER_ROUND };
        let tolerance = self.tolerance();
        for (rank, index) in indices(order).enumerate() {
            if triangles[index].0.patch.points.is_empty() {
                continue;
            }
            let mut merged = triangles[index].0.clone();
            let mut normal = Vec3A::ZERO;
            points.clear();
            for other in indices(&order[rank..]) {
                let Touch { patch, time } = &mut triangles[other].0;
                if *time == merged.time && !patch.points.is_empty() && patch.normal.dot(merged.patch.normal) > agreement
                {
                    // Only the triangles that bear load have a say in the normal.
                    normal += patch.normal * max(tolerance.flush() - (patch.gap - merged.patch.gap), 0.0);
                    points.extend(patch.points.drain(..));
                }
            }
            if matches!(self.b, Shape::Sphere { .. }) {
                points.truncate(1);
            } else {
                merged.patch.normal = normal.normalize_or(merged.patch.normal);
            }
            merged.patch.select(points, tolerance);
            touches.push(merged);
        }
    }
}

fn indices(order: &[u64]) -> impl Iterator<Item = usize> {
    order.iter().map(|&key| key as u32 as usize)
}

/// Tests a touch against each cover that the shape reaches first.
#[inline]
fn exorcise(touch: &mut Touch, pair: &Pair, covers: &[Cover]) {
    for cover in covers {
        let comes_first = touch.time > 0.0 || cover.gap <= touch.patch.gap + pair.tolerance.flush();
        if comes_first && !touch.patch.points.is_empty() {
            cover.exorcise(&mut touch.patch, pair);
        }
    }
}
