//! Contact manifolds between any two convex pieces: the incident feature is clipped against the reference face
//! (Gregorius, "Robust Contact Creation for Physics Simulations", 2015).
//!
//! The axis comes from the true shapes, so cylinders and cones are round: only their caps stand in as polygons.

use arrayvec::ArrayVec;

use super::clip::clip;
use super::feature::{Feature, Polygon};
use super::pair::{Piece, Placed};
use super::patch::{Patch, PatchPoint, deepest};
use super::segment;
use super::separation::Separation;
use crate::body::Displacement;
use crate::math::{Vec3A, clamp, max, min};
use crate::shape::MAX_HULL_VERTICES;

/// A face whose normal is within this cosine of the axis may take the axis's place.
pub const SNAP_ALIGNMENT: f32 = 0.995;

/// A face that is turned farther from the axis than this cosine is no use for clipping against.
pub(super) const CLIP_ALIGNMENT: f32 = 0.5;

/// Segments within this cosine of parallel may touch at both ends.
const SEGMENT_ALIGNMENT: f32 = 0.95;

/// Gaps within this share of the slop count as equal, so that the choice of axis does not flicker between steps.
pub(super) const AXIS_PREFERENCE: f32 = 0.25;

/// Contact points before they are reduced.
pub(super) type Candidates = ArrayVec<PatchPoint, { 2 * MAX_HULL_VERTICES + 1 }>;

/// Which piece has the face that the other is clipped against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    A,
    B,
}

impl Placed<'_> {
    /// The patch across a known axis. It has no points if the gap is beyond reach.
    #[inline]
    pub fn patch_within_reach(&self, separation: Separation) -> Patch {
        if separation.gap > self.pair.reach {
            return Patch::apart(separation.normal, separation.gap);
        }
        self.patch_across(separation)
    }

    /// The patch across a known axis.
    pub fn patch_across(&self, separation: Separation) -> Patch {
        let (mut a, mut b) = (Feature::new(), Feature::new());
        self.feature_a(separation.normal, &mut a);
        self.feature_b(separation.normal, &mut b);
        let alignments = [a.normal.dot(separation.normal), -b.normal.dot(separation.normal)];

        // A face's own normal is exact, and holds still from step to step.
        let allowance = AXIS_PREFERENCE * self.pair.tolerance.slop();
        for (reference, normal, alignment) in
            [(Reference::A, a.normal, alignments[0]), (Reference::B, -b.normal, alignments[1])]
        {
            if alignment < SNAP_ALIGNMENT {
                continue;
            }
            let gap = self.gap_along(normal);
            if gap >= separation.gap - allowance {
                let patch = self.patch_on_face(reference, normal, gap);
                if patch.deepest() <= gap + allowance {
                    return patch;
                }
            }
        }

        let Separation { normal, gap, witness } = self.squared_to_sides(separation, &a, &b);
        let mut candidates = Candidates::new();
        self.clip_adjacent_faces(&a, &b, normal, gap, &mut candidates);
        self.add_rim_crossings(&a, &b, normal, &mut candidates);
        self.clip_features(&mut a, &mut b, normal, &mut candidates);
        if deepest(&candidates) > gap + allowance {
            candidates.truncate(candidates.capacity() - 1);
            candidates.push(PatchPoint::new(witness - normal * self.pair.b.rounding(), gap));
        }
        let mut patch = Patch::apart(normal, gap);
        patch.select(&candidates, &self.pair);
        Patch { slack: min(patch.slack, min(a.slack, b.slack)), ..patch }
    }

    /// Clips whichever feature is turned farther from `normal` against the other. The clipped feature's points are
    /// overwritten.
    pub(super) fn clip_features(&self, a: &mut Feature, b: &mut Feature, normal: Vec3A, candidates: &mut Candidates) {
        let alignments = [a.normal.dot(normal), -b.normal.dot(normal)];
        if alignments[0] >= alignments[1] && alignments[0] > CLIP_ALIGNMENT {
            self.clip_to_face(Reference::A, a, &mut b.points, normal, candidates);
        } else if alignments[1] > CLIP_ALIGNMENT {
            self.clip_to_face(Reference::B, b, &mut a.points, normal, candidates);
        } else if let (&[a0, a1], &[b0, b1]) = (&a.points[..], &b.points[..]) {
            self.clip_to_segment([a0, a1], [b0, b1], normal, candidates);
        }
    }

    /// The patch that lies over one piece's face, whose normal is `normal` or its opposite.
    pub fn patch_on_face(&self, reference: Reference, normal: Vec3A, gap: f32) -> Patch {
        let (mut a, mut b) = (Feature::new(), Feature::new());
        self.feature_a(normal, &mut a);
        self.feature_b(normal, &mut b);
        let mut candidates = Candidates::new();
        self.clip_adjacent_faces(&a, &b, normal, gap, &mut candidates);
        self.add_rim_crossings(&a, &b, normal, &mut candidates);
        let (face, incident) = if reference == Reference::A { (&a, &mut b) } else { (&b, &mut a) };
        let mut patch = Patch { on_face: reference == Reference::A, ..Patch::apart(normal, gap) };
        if face.points.len() > 2 {
            self.clip_to_face(reference, face, &mut incident.points, normal, &mut candidates);
            patch.select(&candidates, &self.pair);
            patch.slack = min(patch.slack, incident.slack);
        }
        patch
    }

    /// The patch against a first piece that is a half-space, whose plane is `clearance` under the second shape's
    /// origin.
    pub fn patch_on_plane(&self, normal: Vec3A, clearance: f32) -> Patch {
        let separation = |point: Vec3A| clearance + normal.dot(point) - self.rounding;
        let mut patch = Patch { on_face: true, ..Patch::apart(normal, separation(self.support_b(normal))) };
        if patch.gap <= self.pair.reach {
            let (mut feature, mut candidates) = (Feature::new(), Candidates::new());
            self.feature_b(normal, &mut feature);
            self.add_adjacent_vertices(normal, &mut feature);
            for &point in &feature.points {
                self.add_candidate(point, separation(point), normal, &mut candidates);
            }
            patch.select(&candidates, &self.pair);
            patch.slack = min(patch.slack, feature.slack);
        }
        patch
    }

    /// The speculative contact of the second shape's lowest points that `motion` carries into a face of the first
    /// piece, though they may not be over it yet. The shape must be in front of the face's plane by `least_gap`.
    pub fn patch_ahead(&self, normal: Vec3A, motion: Displacement, least_gap: f32) -> Option<Patch> {
        let (mut face, slop) = (Feature::new(), self.pair.tolerance.slop());
        self.feature_a(normal, &mut face);
        let mut patch = self.patch_on_plane(normal, -normal.dot(face.points[0]));
        let thickness = 2.0 * self.pair.b.inner_radius();
        let (mut path, mut spare) = (Polygon::new(), Polygon::new());
        patch.points.retain(|point| {
            let (start, travel) = (point.position(), motion.at(point.position()));
            if normal.dot(travel) > -max(point.separation(), slop) {
                return false;
            }
            path.clear();
            path.extend([start, start + travel]);
            let over = clip(&mut path, &mut spare, &face.points, normal, slop);
            let gaps = || over.iter().map(|&place| point.separation() + normal.dot(place - start));
            // A point that comes in deeper than the shape is thick passes under the face.
            gaps().any(|gap| gap < 0.0) && gaps().any(|gap| gap > -thickness)
        });
        (patch.gap >= least_gap && !patch.points.is_empty()).then_some(patch)
    }

    /// Adds the surface point under a point of the second core, if it is within reach.
    #[inline(always)]
    pub(super) fn add_candidate(&self, on_core: Vec3A, separation: f32, normal: Vec3A, candidates: &mut Candidates) {
        if separation <= self.pair.reach && !candidates.is_full() {
            candidates.push(PatchPoint::new(on_core - normal * self.pair.b.rounding(), separation));
        }
    }

    fn clip_to_face(
        &self,
        reference: Reference,
        face: &Feature,
        incident: &mut Polygon,
        normal: Vec3A,
        candidates: &mut Candidates,
    ) {
        let outward = if reference == Reference::A { normal } else { -normal };
        let rise = face.normal / face.normal.dot(outward);
        let mut spare = Polygon::new();
        for &point in clip(incident, &mut spare, &face.points, outward, self.pair.tolerance.precision()) {
            let height = rise.dot(point - face.points[0]);
            let on_core = if reference == Reference::A { point } else { point + normal * height };
            self.add_candidate(on_core, height - self.rounding, normal, candidates);
        }
    }

    /// Adds the ends of the interval over which two nearly parallel sides overlap.
    fn clip_to_segment(&self, a: [Vec3A; 2], b: [Vec3A; 2], normal: Vec3A, candidates: &mut Candidates) {
        let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
        let (shared, Piece::Solid(shape)) = (along_a.dot(along_b), self.pair.a) else { return };
        if shared.abs() <= SEGMENT_ALIGNMENT * along_a.length() * along_b.length() {
            return;
        }
        let curvature = 0.5 / (shape.inner_radius() + self.pair.b.inner_radius());
        let shares = [0, 1].map(|end| clamp(along_a.dot(a[end] - b[0]) / shared, 0.0, 1.0));
        if shares[0] == shares[1] {
            return;
        }
        for share in shares {
            let on_b = b[0] + along_b * share;
            let between = on_b - segment::nearest_point(a, on_b);
            let height = between.dot(normal);
            // Both sides curve away from a point that lies to one side of the normal.
            let drop = (between.length_squared() - height * height) * curvature;
            self.add_candidate(on_b, height + drop - self.rounding, normal, candidates);
        }
    }

    /// GJK finds an axis to a curved surface only roughly. If the contact is on a straight side, the true axis is
    /// square to that side.
    pub(super) fn squared_to_sides(&self, separation: Separation, a: &Feature, b: &Feature) -> Separation {
        let rough = separation.normal;
        let squared = match (&a.points[..], &b.points[..]) {
            _ if self.pair.a.rounding() > 0.0 && self.pair.b.rounding() > 0.0 => return separation,
            (&[a0, a1], &[b0, b1]) => segment::common_normal(a1 - a0, b1 - b0, rough),
            (&[start, end], _) | (_, &[start, end]) => rough.reject_from(end - start),
            _ => return separation,
        };
        let normal = squared.normalize_or_zero();
        if normal.dot(rough) < SNAP_ALIGNMENT {
            return separation;
        }
        let gap = self.gap_along(normal);
        let is_as_good = gap >= separation.gap - self.pair.tolerance.precision();
        if is_as_good { Separation { normal, gap, ..separation } } else { separation }
    }
}
