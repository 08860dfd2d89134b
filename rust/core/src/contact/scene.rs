//! Prepares collider pairs for the narrow phase, and turns its patches into the solver's contact manifolds.

use arrayvec::ArrayVec;

use super::Contact;
use super::materials::{OWN_MATERIAL, most_restitution};
use super::tip::{mark_tip, may_be_tip};
use crate::body::{Bodies, BodyType, Displacement};
use crate::broad::ProxyId;
use crate::collider::{Collider, Colliders};
use crate::compound::Compounds;
use crate::math::{Isometry, Vec3A, Vec4, clamp, max, min};
use crate::narrow::{MAX_PATCH_POINTS, PatchPoint, SKIMMING, Sweep, SweptPair, TimedPatch, Track};
use crate::shape::Shape;
use crate::solver::{MAX_POINTS, Manifold};
use crate::storage::{BodyId, ColliderId, ContactId};
use crate::tolerance::{ONE_WAY_ALIGNMENT, Tolerance};
use crate::tuning::Tuning;

/// The least rolling resistance of a capsule that has joints, which is about that of steel. With none, the limbs of a
/// ragdoll whose joints have no friction would roll to and fro for half a minute.
const LIMB_ROLLING_RESISTANCE: f32 = 0.003;

/// On a hull or on triangles, points that are within this share of the slop above the lowest are level with it.
const LEVEL: f32 = 0.5;

/// A dynamic body that turns slower than this about a contact's normal, in rad/s, is only swaying, and is no turntable.
const LEAST_TURNTABLE_SPIN: f32 = 0.02;

/// Two dynamic bodies go round together if their spins differ by less than this share.
const SPIN_AGREEMENT: f32 = 0.2;

/// The share of the second-order term that [`false_approach`] allows for. The error reaches half of that term by the
/// end of the step, and is growing fastest then, so a little more is needed.
const FALSE_APPROACH_SHARE: f32 = 0.6;

/// A point this many flush tolerances above the lowest carries no load, and so does not move the centre of friction.
const RAISED_GAP: f32 = 2.0;

/// The least weight of a point in the centre of friction, so that the weights never sum to zero.
const LEAST_WEIGHT: f32 = 1e-6;

/// What the narrow phase reads of a world.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The bodies.
    pub bodies: &'a Bodies,
    /// Their colliders.
    pub colliders: &'a Colliders,
    /// The BVHs of those bodies that are compounds.
    pub compounds: &'a Compounds,
    /// How far ahead pairs are swept, in seconds: a step, unless that is turned off.
    pub horizon: f32,
    /// The world's switches.
    pub tuning: &'a Tuning,
}

/// Two colliders and their motion through a step.
pub struct ColliderPair<'a> {
    /// The narrow phase's view of them.
    pub swept_pair: SweptPair<'a>,
    pub(super) colliders: [&'a Collider; 2],
}

impl<'a> Scene<'a> {
    /// Puts a pair in the narrow phase's order. A plane, mesh or heightfield comes first, and a sphere last. Otherwise
    /// scenery comes first, so that its ghost contacts can be removed, and then the shape that the specialised routines
    /// expect there.
    pub fn order(self, pair: [ColliderId; 2]) -> [ColliderId; 2] {
        let rank = |id: ColliderId| {
            let Collider { serial, outer_radius, .. } = &self.colliders[id];
            (self.precedence(id), outer_radius.to_bits(), !serial)
        };
        if rank(pair[0]) > rank(pair[1]) { pair } else { [pair[1], pair[0]] }
    }

    /// The part of that order which the narrow phase relies on: no collider has a higher one than that before it.
    #[inline]
    pub fn precedence(self, id: ColliderId) -> u8 {
        let Collider { shape, body, .. } = &self.colliders[id];
        let is_fixed = !self.bodies.records[*body].is_dynamic();
        let (is_sphere, is_box) = (matches!(shape, Shape::Sphere { .. }), matches!(shape, Shape::Box { .. }));
        [!shape.is_convex(), !is_sphere, is_fixed, is_box].into_iter().fold(0, |bits, bit| bits << 1 | u8::from(bit))
    }

    /// Reads from each cache line that evaluating a contact will need. The result means nothing.
    #[inline(always)]
    pub(super) fn prefetch(self, contact: &Contact) -> f32 {
        let read = |side: usize| {
            let (collider, motion) =
                (&self.colliders[contact.colliders[side]], &self.bodies.motions[contact.bodies[side]]);
            let body = &self.bodies.records[contact.bodies[side]];
            collider.outer_radius
                + collider.properties.material.friction
                + collider.properties.local.translation.x
                + motion.velocity.linear.x
                + motion.pose.rotation.x
                + f32::from(body.is_dynamic() ^ (body.joint_count > 0))
        };
        read(0) + read(1)
    }

    /// The proxy that stands for a collider.
    #[inline]
    pub fn proxy_of(self, id: ColliderId) -> ProxyId {
        let body = self.colliders[id].body;
        if self.bodies.records[body].is_compound { body.into() } else { id.into() }
    }

    /// The body that a proxy belongs to.
    #[inline]
    pub fn proxy_body(self, id: ProxyId) -> BodyId {
        id.compound().unwrap_or_else(|| self.colliders[id.collider()].body)
    }

    /// The serial number of a proxy's first collider.
    #[inline]
    pub fn proxy_serial(self, id: ProxyId) -> u32 {
        let first = id.compound().and_then(|body| self.bodies.colliders.first(body));
        self.colliders[first.unwrap_or_else(|| id.collider())].serial
    }

    /// The radius of a ball that holds a proxy's colliders.
    #[inline]
    pub fn proxy_radius(self, id: ProxyId) -> f32 {
        id.compound()
            .map_or_else(|| self.colliders[id.collider()].outer_radius, |body| self.compounds.envelopes[body].radius)
    }

    /// The tolerances for a pair's size.
    pub fn tolerance(self, [a, b]: [ColliderId; 2]) -> Tolerance {
        Tolerance::for_radius(min(self.colliders[a].outer_radius, self.colliders[b].outer_radius))
    }

    /// The depth up to which an overlap is shallow: within the margin, and short of the thinner shape's middle.
    pub fn shallow_depth(self, pair @ [a, b]: [ColliderId; 2]) -> f32 {
        min(self.tolerance(pair).margin, min(self.colliders[a].inner_radius, self.colliders[b].inner_radius))
    }

    /// An ordered pair as its velocities will move it.
    #[inline]
    pub fn predict(self, pair: [ColliderId; 2]) -> ColliderPair<'a> {
        self.collider_pair(pair, |body| self.displacement(body))
    }

    /// How far a body's velocity will move it.
    #[inline]
    pub fn displacement(self, body: BodyId) -> Displacement {
        self.bodies.effective_velocity(body) * self.horizon
    }

    /// An ordered pair whose bodies move by the given displacements.
    #[inline]
    pub fn collider_pair(
        self,
        pair: [ColliderId; 2],
        displacement: impl Fn(BodyId) -> Displacement,
    ) -> ColliderPair<'a> {
        let (a, b) = (&self.colliders[pair[0]], &self.colliders[pair[1]]);
        let track = |collider: &Collider| {
            let motion = &self.bodies.motions[collider.body];
            let body_frame = Isometry { rotation: motion.pose.rotation, translation: -motion.center_offset };
            let frame = if collider.is_offset { body_frame * collider.properties.local } else { body_frame };
            Track { frame, displacement: displacement(collider.body), swing_radius: collider.swing_radius }
        };
        let between = (self.bodies.motions[b.body].center() - self.bodies.motions[a.body].center()).as_vec3a();
        let mut sweep = Sweep { a: track(a), b: track(b), between };
        if !a.shape.is_convex() {
            // Of a surface that may be endless, only the part near the other shape matters.
            let near = between.length() + sweep.translation().length() + b.swing_radius + b.shape.rounding();
            sweep.a.swing_radius = min(sweep.a.swing_radius, near);
        }
        let size = min(a.outer_radius, b.outer_radius);
        let is_scenery = !self.bodies.records[a.body].is_dynamic();
        let is_elastic = most_restitution([a, b]) > 0.0;
        let shape = a.shape.seen_from(|| sweep.relative_at(0.0).transform_point(b.shape.center()));
        let is_hollow = a.shape.has_triangles();
        ColliderPair {
            swept_pair: SweptPair { is_elastic, is_hollow, ..SweptPair::new(shape, &b.shape, sweep, size, is_scenery) },
            colliders: [a, b],
        }
    }
}

impl ColliderPair<'_> {
    /// Whether either collider is one-way.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.colliders.iter().any(|collider| collider.properties.material.one_way != Vec3A::ZERO)
    }

    /// Whether the colliders stop each other along the world's `normal`, which runs from the first to the second.
    pub fn blocks(&self, normal: Vec3A) -> bool {
        let Sweep { a, b, .. } = &self.swept_pair.sweep;
        [(self.colliders[0], a, normal), (self.colliders[1], b, -normal)].into_iter().all(
            |(collider, track, outward)| {
                let solid_side = track.frame.rotation * collider.properties.material.one_way;
                solid_side.dot(outward) >= ONE_WAY_ALIGNMENT * solid_side.length()
            },
        )
    }

    /// The most that any point of a fresh manifold is set to close by in this step, in metres.
    pub fn closing(&self, manifold: &Manifold, bodies: &Bodies) -> f32 {
        let Sweep { a, b, .. } = &self.swept_pair.sweep;
        let is_swapped = !bodies.records[self.colliders[1].body].is_dynamic();
        let [first, second] =
            if is_swapped { [b.displacement, a.displacement] } else { [a.displacement, b.displacement] };
        let closing = |offset: Vec3A| {
            manifold.normal.dot(first.at(manifold.arms[0] + offset) - second.at(manifold.arms[1] + offset))
        };
        manifold.offsets().map(closing).fold(0.0, max)
    }

    /// Adds the manifolds for a patch to `found`, with no impulses yet, unless none of its points will come near in
    /// this step.
    #[inline(never)]
    pub fn add_manifolds(&self, contact: ContactId, timed: &TimedPatch, bodies: &Bodies, found: &mut Vec<Manifold>) {
        if self.colliders[0].shape.materials().is_empty() {
            return self.add_manifolds_on(OWN_MATERIAL, contact, (timed, &timed.patch.points), bodies, found);
        }
        // Each material has manifolds of its own, so that a crate with one side on ice is turned by the other.
        let mut rest: ArrayVec<_, MAX_PATCH_POINTS> =
            timed.patch.points.iter().map(|&point| (self.material_at(timed, point), point)).collect();
        while let Some(&(material, _)) = rest.first() {
            let mut points = ArrayVec::<_, MAX_PATCH_POINTS>::new();
            rest.retain(|&mut (own, point)| own != material || points.try_push(point).is_err());
            self.add_manifolds_on(material, contact, (timed, &points), bodies, found);
        }
    }

    /// Does that for some `points` of the patch, which lie on one material of the first collider.
    #[inline(never)]
    fn add_manifolds_on(
        &self,
        material: [f32; 2],
        contact: ContactId,
        (timed, points): (&TimedPatch, &[PatchPoint]),
        bodies: &Bodies,
        found: &mut Vec<Manifold>,
    ) {
        let [a, b] = self.colliders;
        let (first, second) = (&bodies.records[a.body], &bodies.records[b.body]);
        for points in points.chunks(MAX_POINTS) {
            let Some(manifold) = self.add_geometry(timed, points, found) else { continue };
            manifold.coefficients = self.coefficients([first, second], material);
            let Sweep { a: track_a, b: track_b, .. } = &self.swept_pair.sweep;
            let surface_velocities = [a.properties.material.surface_velocity, b.properties.material.surface_velocity];
            if surface_velocities != [Vec3A::ZERO; 2] {
                manifold.surface_velocity =
                    track_a.frame.rotation * surface_velocities[0] - track_b.frame.rotation * surface_velocities[1];
            }
            (manifold.contact, manifold.bodies, manifold.partner) =
                (contact, [a.body, b.body], first.properties.body_type);
            for (side, (collider, body)) in [(a, first), (b, second)].into_iter().enumerate() {
                if let Shape::Capsule { radius, .. } = collider.shape {
                    let least = if body.joint_count > 0 { LIMB_ROLLING_RESISTANCE * radius } else { 0.0 };
                    manifold.roundings[side] = radius;
                    manifold.coefficients.rolling_arm = max(manifold.coefficients.rolling_arm, least);
                }
            }
            if !second.is_dynamic() {
                manifold.swap_bodies(second.properties.body_type);
            }
            if first.joint_count > 0 && second.joint_count > 0 {
                manifold.separations +=
                    Vec4::splat(false_approach(manifold, [track_a, track_b].map(|track| track.displacement.angular)));
            }
            if timed.time == 0.0
                && second.is_dynamic()
                && may_be_tip(manifold, &self.swept_pair, second, bodies.motions[b.body].pose.rotation)
            {
                mark_tip(manifold, &self.swept_pair);
            }
            manifold.is_ahead = self.swept_pair.is_fast() && self.is_ahead(manifold);
            manifold.is_turning = is_turning(manifold, bodies);
            if manifold.is_turning && manifold.partner == BodyType::Dynamic {
                // The lever arm on the supporting body is taken half way through the step. A lagging arm would drive
                // that body round.
                let [ground, rider] = [track_a, track_b].map(|track| track.displacement.linear);
                manifold.arms[0] += 0.5 * (rider - ground).reject_from_normalized(manifold.normal);
            }
        }
    }

    /// See [`Manifold::is_ahead`].
    #[inline(never)]
    fn is_ahead(&self, manifold: &Manifold) -> bool {
        let (translation, gap) = (self.swept_pair.sweep.translation(), manifold.separations.min_element());
        let closing = -manifold.normal.dot(translation);
        self.swept_pair.is_scenery
            && manifold.on_face
            && gap > self.swept_pair.tolerance().slop()
            && closing > gap
            && closing < SKIMMING * translation.length()
    }

    /// Adds a manifold that has its geometry alone. A patch from later in the step is traced back to the gaps that,
    /// closing at the present rates, bring the shapes together at its time.
    #[inline]
    fn add_geometry<'m>(
        &self,
        &TimedPatch { ref patch, time }: &TimedPatch,
        points: &[PatchPoint],
        found: &'m mut Vec<Manifold>,
    ) -> Option<&'m mut Manifold> {
        let (sweep, tolerance) = (&self.swept_pair.sweep, self.swept_pair.tolerance());
        let (rotation, origin) = (sweep.a.frame_at(time).rotation, sweep.b.frame_at(time).translation);
        let between = sweep.between + sweep.translation() * time;
        let normal = rotation * patch.normal;
        // Friction acts amid the points that bear load. Counting the raised ones would make a spinning top wander.
        let (lowest, raised) = (patch.deepest(), patch.deepest() + RAISED_GAP * tolerance.flush());
        // A body would rock for ever on facets that are almost level, so their gaps are made equal.
        let has_facets = |shape: &Shape| shape.has_triangles() || matches!(shape, Shape::Hull(_));
        let level =
            if has_facets(self.swept_pair.a) || has_facets(self.swept_pair.b) { LEVEL * tolerance.slop() } else { 0.0 };
        let mut kept = ArrayVec::<(Vec3A, f32), MAX_POINTS>::new();
        let (mut middle, mut total_weight) = (Vec4::ZERO, 0.0);
        for point in points {
            let (arm, gap) = (
                origin + rotation * point.position(),
                clamp(max(lowest, 0.0), point.separation() - level, point.separation()),
            );
            let opening = normal.dot(sweep.b.displacement.at(arm) - sweep.a.displacement.at(arm + between));
            let closing = max(-opening, 0.0);
            if gap - closing * (1.0 - time) <= tolerance.margin {
                let weight = clamp((raised - gap) / tolerance.flush(), LEAST_WEIGHT, 1.0);
                middle += arm.extend(gap) * weight;
                total_weight += weight;
                kept.push((arm, gap + closing * time));
            }
        }
        if kept.is_empty() {
            return None;
        }
        middle /= total_weight;
        let center = Vec3A::from_vec4(middle);
        let (mut normal, mut arm) = (normal, center + between - normal * middle.w);
        let turn = sweep.a.displacement.angular;
        if self.swept_pair.is_scenery && turn != Vec3A::ZERO && patch.on_face && time == 0.0 {
            // A face that turns is taken as it is half way through the step, or what rides on it would go off at a
            // tangent and sink in.
            normal = (normal + 0.5 * turn.cross(normal)).normalize();
            arm += 0.5 * sweep.translation().reject_from_normalized(normal);
        }
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        let manifold = found.push_mut(Manifold::EMPTY);
        (manifold.normal, manifold.tangent) = (normal, tangent);
        manifold.arms = [arm, center];
        (manifold.point_count, manifold.on_face) = (kept.len() as u8, patch.on_face);
        for (index, &(arm, separation)) in kept.iter().enumerate() {
            manifold.x[index] = tangent.dot(arm - center);
            manifold.y[index] = bitangent.dot(arm - center);
            manifold.separations[index] = separation;
        }
        Some(manifold)
    }
}

/// The false closing distance that the solver sees, because its lever arms are fixed, when two bodies only make these
/// `turns` together. Between jointed parts that touch, this error would set the contact against the joint, and brake
/// them.
#[inline(never)]
fn false_approach(manifold: &Manifold, turns: [Vec3A; 2]) -> f32 {
    let between = manifold.arms[0] - manifold.arms[1];
    max(FALSE_APPROACH_SHARE * turns[0].cross(between).dot(turns[1].cross(manifold.normal)), 0.0)
}

/// See [`Manifold::is_turning`]. Bodies that merely tumble over each other do not count.
#[inline]
fn is_turning(manifold: &Manifold, bodies: &Bodies) -> bool {
    let spin = |side: usize| bodies.motions[manifold.bodies[side]].velocity.angular;
    match manifold.partner {
        BodyType::Static => false,
        BodyType::Kinematic => spin(0) != Vec3A::ZERO,
        BodyType::Dynamic => {
            let yaw = spin(0).dot(manifold.normal).abs();
            yaw > LEAST_TURNTABLE_SPIN
                && spin(0).distance_squared(spin(1)) < (SPIN_AGREEMENT * yaw) * (SPIN_AGREEMENT * yaw)
        }
    }
}
