//! Manifolds between a convex shape and a mesh or a heightfield, through one step.
//!
//! Each nearby triangle gives a speculative contact, or a contact at its time of impact. Ghost contacts are removed,
//! and the rest are clustered by normal, so that a shape on many triangles needs few manifolds.

use super::coplanar::{NearTriangle, patch_on_common_plane};
use super::culling::has_opposed_overlap;
use super::ghost::{BLOCKING, OccludingPlane};
use super::pair::{Piece, Placed, ShapePair};
use super::patch::{Axis, Patch, PatchPoint, deepest};
use super::separation::Separation;
use super::slide::SKIMMING;
use super::surface::{ALL_EDGES, Surface, TriangleRole};
use super::swept_pair::{SweptPair, TimedPatch, Workspace};
use super::swept_volume::SweptVolume;
use super::triangle;
use crate::body::Displacement;
use crate::math::{Aabb, Isometry, Vec3A, max, min, ordered_bits};
use crate::shape::{Shape, Triangle};
use crate::tolerance::SAFE_DEPTH;

/// Flat-sided shapes share a manifold among triangles whose normals agree to this angle, in radians (5°).
const CLUSTER_FLAT: f32 = 0.09;

/// Round shapes need closer agreement (0.6°): a point off its own normal would act as a flat spot.
const CLUSTER_ROUND: f32 = 0.01;

/// Triangles that a shape has sunk through push it out together if their normals agree to this cosine (25°).
const SAME_WAY_OUT: f32 = 0.9;

/// Merging two normals may change a gap by this many flush tolerances over a step, so faster shapes merge less.
const CLUSTER_DRIFT: f32 = 2.0;

/// One triangle's contact.
#[derive(Clone)]
pub(super) struct TriangleContact {
    pub timed: TimedPatch,
    pub role: TriangleRole,
    pub triangle: Triangle,
    /// Where the second shape's origin is at the time of the patch.
    pub origin: Vec3A,
    /// The time of the triangle's other patch, if it has one from later in the step. Only one of the two is kept.
    pub impact_time: Option<f32>,
}

/// Reusable memory for the contacts of one pair's triangles.
#[derive(Clone, Default)]
pub struct TriangleContacts {
    volume: SweptVolume,
    near: Vec<NearTriangle>,
    found: Vec<TriangleContact>,
    /// Indices into `found` in the low 31 bits, with a sort key above them.
    order: Vec<u64>,
    points: Vec<PatchPoint>,
}

/// What is the same for every triangle of a pair.
struct MeshContext<'a> {
    surface: Surface<'a>,
    /// See [`Sweep::relative_motion`](super::Sweep::relative_motion).
    motion: Displacement,
    /// The translation of the second shape's centre of mass, and how far the first shape's turning can bend that path.
    translation: Vec3A,
    bend: f32,
    /// Along the second shape's own axes, an AABB that holds that shape and its margin through the step.
    bounds: Aabb,
    /// Whether the shape moves farther than the margin, so that speculative contacts must be confirmed.
    is_swept: bool,
    /// Whether the shape can get deep into an edge that is not yet its nearest feature.
    is_fast: bool,
    /// Whether the shape turns so far that the paths of its points are not straight to within the margin.
    is_turning: bool,
    /// How far the paths of the shape's points bend from straight lines.
    curve: f32,
}

impl SweptPair<'_> {
    /// Fills the workspace's `patches`, when the first shape has triangles.
    pub(super) fn collide_triangles(&self, start: &ShapePair, workspace: &mut Workspace) {
        let (placed, TriangleContacts { volume, near, found, .. }) = (Placed::new(start), &mut workspace.triangles);
        let (context, margin) = (self.mesh_context(&placed), start.tolerance.margin);
        let (mut buried, thickness) = (
            None,
            if let Shape::Heightfield(field) = self.a { self.solid_depth.unwrap_or(field.thickness()) } else { 0.0 },
        );
        let bounds = self.sweep.bounds(self.b, start.frame).grown(margin);
        near.clear();
        volume.sweep(self, &placed);
        let visit = &mut |triangle: &Triangle| {
            if thickness > 0.0 && buried.is_none() {
                buried = triangle::buried_contact(start, triangle, thickness);
            }
            if !volume.misses_triangle(triangle) {
                near.extend(self.approach(&placed, triangle, &context));
            }
        };
        match self.a {
            Shape::Mesh(mesh) if volume.exists() => {
                mesh.for_each_unculled(bounds, Some(&|bounds| volume.misses_aabb(bounds)), visit);
            }
            _ => self.a.for_each_triangle(bounds.swept(Vec3A::Y * self.solid_depth.unwrap_or(0.0)), visit),
        }
        if let Some(patch) = buried {
            return workspace.patches.push(TimedPatch { patch, time: 0.0 });
        }
        let depth = SAFE_DEPTH * self.b.inner_radius();
        // A swept shape that has yet to touch needs its time of impact.
        let on_surface = -min(margin, depth)..=if context.is_swept { start.tolerance.slop() } else { margin };
        if near.first().is_some_and(|near| on_surface.contains(&near.face.gap))
            && workspace.occluders.is_empty()
            && !matches!(self.b, Shape::Sphere { .. })
            && let Some(patch) = patch_on_common_plane(&placed, context.surface, near, bounds)
        {
            return workspace.patches.push(TimedPatch { patch, time: 0.0 });
        }
        found.clear();
        for near @ NearTriangle { triangle, .. } in &*near {
            self.add_contact(&placed.against(Piece::Triangle { triangle, thickness }), near, &context, found);
        }
        if found.iter().any(|contact| contact.timed.time > 0.0) {
            self.drop_unreachable(context.motion, found);
        }
        let is_deflected =
            context.is_fast && self.drop_beyond_deflection(&placed, context.translation, context.motion, found);
        if context.is_fast {
            self.remove_seams(&placed, context.motion, &workspace.neighbours, found);
        }
        workspace.is_sunken =
            found.iter().any(|contact| contact.role == TriangleRole::Grazed || contact.timed.patch.gap < -depth);
        if workspace.is_sunken || has_opposed_overlap(found, start.tolerance.slop()) {
            self.keep_one_side(&placed, found);
        }
        self.remove_ghosts(start, context.motion, workspace);
        self.cluster(start, context.motion, workspace);
        if is_deflected || context.is_fast && workspace.patches.len() > 1 {
            self.add_faces_along_slide(
                &placed,
                context.translation,
                if is_deflected { 1 } else { 2 },
                &mut workspace.patches,
            );
        }
    }

    fn mesh_context(&self, placed: &Placed) -> MeshContext<'_> {
        let (motion, (translation, turning)) = (self.sweep.relative_motion(0.0), self.sweep.relative_travel());
        let (margin, distance) = (placed.pair.tolerance.margin, placed.pair.reach - placed.pair.tolerance.margin);
        MeshContext {
            surface: Surface::new(self.a, &placed.pair, motion.linear.length()),
            motion,
            translation,
            bend: turning - min(motion.angular.length(), 2.0) * self.sweep.b.swing_radius,
            bounds: self.b.bounds(Isometry::IDENTITY).swept(placed.inverse_axes * translation).grown(turning + margin),
            is_swept: distance > margin,
            is_fast: self.is_fast() || distance > self.b.inner_radius() + margin,
            curve: 0.5 * turning * motion.angular.length(),
            is_turning: 0.5 * turning * motion.angular.length() > margin,
        }
    }

    /// How the shape approaches a triangle, unless that is out of its reach.
    #[inline]
    fn approach(&self, placed: &Placed, triangle: &Triangle, context: &MeshContext) -> Option<NearTriangle> {
        let face = placed.face_axis(triangle);
        let tipping = context.motion.angular.cross(face.normal).length() * self.sweep.b.swing_radius;
        let descent = tipping + context.bend - face.normal.dot(context.translation);
        if face.gap - placed.pair.tolerance.margin > max(descent, 0.0) {
            return None;
        }
        // The planes of a rough surface cut through a long shape far from their triangles, so test the shape's own axes
        // too.
        context.bounds.overlaps(placed.bounds_of(triangle)).then_some(NearTriangle {
            triangle: *triangle,
            face,
            descent,
        })
    }

    #[inline]
    fn add_contact(
        &self,
        placed: &Placed,
        &NearTriangle { ref triangle, face, descent }: &NearTriangle,
        context: &MeshContext,
        found: &mut Vec<TriangleContact>,
    ) {
        let (tolerance, origin) = (placed.pair.tolerance, placed.pair.frame.translation);
        let at_start = |(patch, role): (Patch, TriangleRole)| TriangleContact {
            timed: TimedPatch { patch, time: 0.0 },
            role,
            triangle: *triangle,
            origin,
            impact_time: None,
        };
        let present = context.surface.contact(placed, triangle, face).filter(|(patch, _)| !patch.points.is_empty());
        let is_touching = present.as_ref().is_some_and(|(patch, _)| patch.gap <= tolerance.slop());
        if !context.is_swept {
            return found.extend(present.map(at_start));
        }
        // The corners of a fast shape come down on faces that it is skimming already.
        let is_skimming = context.is_fast && descent < SKIMMING * context.translation.length();
        let may_land = descent > max(face.gap, tolerance.slop()) && (is_skimming || !is_touching);
        if may_land && let Some(patch) = self.face_ahead(placed, triangle, face, context) {
            let is_nearest =
                present.as_ref().is_some_and(|(patch, role)| patch.on_face && *role == TriangleRole::Nearest);
            if !(is_touching || is_nearest || context.is_turning) {
                return found.push(at_start((patch, TriangleRole::Nearest)));
            }
            found.extend(is_skimming.then(|| at_start((patch, TriangleRole::Supporting))));
            if !context.is_turning {
                return found.extend(present.map(at_start));
            }
        }
        if is_touching {
            return found.extend(present.map(at_start));
        }
        // Only the shape's own corners can land within a smooth surface, and their paths have been followed.
        let is_crossed = present.as_ref().is_some_and(|(patch, _)| patch.is_crossed_by(context.motion, tolerance));
        let has_convex_edge =
            || face.gap < -tolerance.slop() || context.surface.has_convex_edge(triangle, ALL_EDGES, face.normal);
        let may_hit =
            descent > face.gap && (context.is_turning || (is_crossed || context.is_fast) && has_convex_edge());
        if may_hit && let Some(impact) = self.sweep.time_of_impact(&placed.pair, Axis::default(), tolerance.slop(), 1.0)
        {
            let later = Placed::new(&ShapePair { a: placed.pair.a, ..self.pair_at_impact(impact.time) });
            let contact = context.surface.contact(&later, triangle, later.face_axis(triangle));
            if let Some((patch, role @ (TriangleRole::Nearest | TriangleRole::Supporting))) =
                contact.filter(|(patch, _)| !patch.points.is_empty())
            {
                let (timed, origin) = (TimedPatch { patch, time: impact.time }, later.pair.frame.translation);
                found.extend(
                    present
                        .map(|speculative| TriangleContact { impact_time: Some(impact.time), ..at_start(speculative) }),
                );
                return found.push(TriangleContact { timed, role, triangle: *triangle, origin, impact_time: None });
            }
        }
        found.extend(present.filter(|_| !is_crossed).map(at_start));
    }

    /// The contact on a face that the shape runs into without first passing one of its convex edges.
    #[inline]
    fn face_ahead(
        &self,
        placed: &Placed,
        triangle: &Triangle,
        face: Separation,
        context: &MeshContext,
    ) -> Option<Patch> {
        let tolerance = placed.pair.tolerance;
        let least_gap = -min(tolerance.margin, SAFE_DEPTH * self.b.inner_radius());
        if face.gap < least_gap || context.curve > SAFE_DEPTH * self.b.inner_radius() {
            return None;
        }
        let mut patch = placed.patch_ahead(face.normal, context.motion, least_gap)?;
        patch.points.retain(|point| {
            let travel = context.motion.at(point.position());
            let landing = point.position() - travel * (max(point.separation(), 0.0) / face.normal.dot(travel));
            let passed = placed.edges_passed(triangle, landing);
            // Short of the face, its plane may lie in the open, as it does across a gap in a track.
            let is_on_surface = || {
                let (center, below) = (placed.center_b(), landing - face.normal * tolerance.flush());
                let (direction, distance) = (below + placed.pair.frame.translation - center).normalize_and_length();
                self.a.cast_ray(center, direction, distance).is_some()
            };
            !context.surface.has_convex_edge(triangle, passed, face.normal)
                && (passed == 0 || !context.is_fast || is_on_surface())
        });
        (!patch.points.is_empty()).then(|| Patch { gap: patch.deepest(), ..patch })
    }

    /// Visits the contacts from the most certain to the least. Each contact that is kept occludes those after it.
    fn remove_ghosts(&self, start: &ShapePair, motion: Displacement, workspace: &mut Workspace) {
        let Workspace { triangles: TriangleContacts { found, order, .. }, occluders, .. } = workspace;
        order.clear();
        order.extend(found.iter().enumerate().map(|(index, TriangleContact { timed, role, .. })| {
            let face_bonus = if timed.patch.on_face { start.tolerance.slop() } else { 0.0 };
            let (class, key) = match role {
                TriangleRole::Nearest | TriangleRole::Supporting => {
                    (0, timed.patch.gap - face_bonus + timed.time * start.reach)
                }
                TriangleRole::Pierced | TriangleRole::Grazed => (1, -timed.patch.gap),
            };
            class << 63 | u64::from(ordered_bits(key)) << 31 | index as u64
        }));
        order.sort_unstable();
        for index in indices(order) {
            let TriangleContact { timed, role, triangle, origin, .. } = &mut found[index];
            let pair = ShapePair { a: Piece::of(self.a, triangle), ..*start };
            for occluder in &*occluders {
                if matches!(role, TriangleRole::Nearest | TriangleRole::Supporting) {
                    occluder.remove_ghost(timed, *origin, &pair, motion);
                } else if occluder.normal.dot(timed.patch.normal) < SAME_WAY_OUT
                    && occluder.gap < -start.tolerance.flush()
                    && occluder.hides_patch(&timed.patch, *origin, f32::INFINITY, &pair)
                    // The patch's points are not where the shape crosses the triangle, which may be in front of an edge.
                    && (occluder.on_face || occluder.hides_piece(&pair))
                {
                    timed.patch.points.clear();
                }
            }
            if *role != TriangleRole::Supporting && !timed.patch.points.is_empty() {
                let plane = OccludingPlane::of(timed, *origin, motion);
                match occluders.iter_mut().find(|occluder| OccludingPlane::normals_agree(occluder.normal, plane.normal))
                {
                    Some(occluder) => occluder.overshoot = max(occluder.overshoot, plane.overshoot),
                    None => occluders.push(OccludingPlane { gap: plane.gap + timed.time * start.reach, ..plane }),
                }
            }
        }
        // The walls under a floor can seem deeper than it, and so come before it, or leave it only a supporting role.
        let is_wall = |it: &TriangleContact| it.timed.patch.normal.dot(found[0].timed.patch.normal).abs() < BLOCKING;
        if !found.iter().any(is_wall) && occluders.len() < 2 {
            return;
        }
        for TriangleContact { timed, origin, role, .. } in &*found {
            if *role == TriangleRole::Supporting && !timed.patch.points.is_empty() {
                occluders.push(OccludingPlane::of(timed, *origin, motion));
            }
        }
        for TriangleContact { timed, triangle, origin, .. } in
            found.iter_mut().filter(|it| !it.timed.patch.points.is_empty())
        {
            let pair = ShapePair { a: Piece::of(self.a, triangle), ..*start };
            let is_buried = |timed: &TimedPatch| {
                let own = OccludingPlane::of(timed, *origin, motion);
                occluders.iter().any(|occluder| occluder.buries_wall(&own, &pair))
            };
            let (normal, was_buried) = (timed.patch.normal, is_buried(timed));
            for occluder in occluders.iter().filter(|_| !was_buried) {
                occluder.remove_nearer_ghost(timed, *origin, &pair, motion);
            }
            // The face that takes a ghost's place may be a buried wall too.
            if was_buried || timed.patch.normal != normal && !timed.patch.points.is_empty() && is_buried(timed) {
                timed.patch.points.clear();
            }
        }
    }

    /// Merges the patches whose normals differ too little to matter over the step.
    fn cluster(&self, start: &ShapePair, motion: Displacement, workspace: &mut Workspace) {
        let Workspace { patches, triangles: TriangleContacts { found, order, points, .. }, .. } = workspace;
        let tolerance = start.tolerance;
        let widest = if matches!(self.b, Shape::Box { .. } | Shape::Hull(_)) { CLUSTER_FLAT } else { CLUSTER_ROUND };
        let angle = min(widest, CLUSTER_DRIFT * tolerance.flush() / motion.linear.length());
        for (rank, index) in indices(order).enumerate() {
            let first = &found[index].timed;
            if first.patch.points.is_empty() {
                continue;
            }
            let patch = Patch { on_face: first.patch.on_face, ..Patch::apart(first.patch.normal, first.patch.gap) };
            let (mut merged, mut normal) = (TimedPatch { patch, time: first.time }, Vec3A::ZERO);
            points.clear();
            for other in indices(&order[rank..]) {
                let TimedPatch { patch, time } = &mut found[other].timed;
                if !patch.points.is_empty() && patch.normal.distance_squared(merged.patch.normal) <= angle * angle {
                    let (own_normal, lag, known) = (patch.normal, *time - merged.time, points.len());
                    for point in patch.points.drain(..) {
                        let closing = max(-own_normal.dot(motion.at(point.position())), 0.0);
                        if point.separation() - closing * (1.0 - *time) <= tolerance.margin {
                            points.push(PatchPoint::new(point.position(), point.separation() + closing * lag));
                        }
                    }
                    // Only the triangles that bear load contribute to the normal.
                    normal += own_normal * max(tolerance.flush() - (deepest(&points[known..]) - merged.patch.gap), 0.0);
                }
            }
            if matches!(self.b, Shape::Sphere { .. }) {
                points.truncate(1);
            } else {
                merged.patch.normal = normal.normalize_or(merged.patch.normal);
            }
            if !points.is_empty() {
                patches.push_mut(merged).patch.select(points, start);
            }
        }
    }
}

fn indices(order: &[u64]) -> impl Iterator<Item = usize> {
    order.iter().map(|&key| (key & u64::from(u32::MAX >> 1)) as usize)
}
