//! The contact manifold: the contact constraint as it is kept from step to step, with the impulses for its warm start.

use bytemuck::{Pod, Zeroable};

use crate::body::{Bodies, BodyType, Displacement};
use crate::math::{Mat3A, Vec3A, Vec4, max, min};
use crate::solver::Conditions;
use crate::solver::graph::{Constraint, ConstraintSlot};
use crate::storage::{BodyId, ContactId};
use crate::tolerance::{CONTACT, LANDED_GAP};

/// The most points that a manifold has.
pub const MAX_POINTS: usize = 4;

/// A manifold takes over another's impulses only if their normals agree to this cosine.
const INHERITANCE_ALIGNMENT: f32 = 0.9;

/// How much place counts beside direction when manifolds are matched. It decides between normals within about 5°.
const PLACE_WEIGHT: f32 = 0.01;

/// The least cosine that is counted on between a normal and another way out.
const STEEPEST_SLANT: f32 = 0.1;

/// An impact that is slower than this, in m/s, may be no more than the settling of a pile, and is not planned for.
const NOTABLE_IMPACT: f32 = 0.05;

/// A capsule that turns by more than this in a step, in radians, gets a new manifold in the next.
const RECYCLED_TURN: f32 = 0.3;

/// The mixed material of a pair.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Coefficients {
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of an impact's speed that comes back.
    pub restitution: f32,
    /// The resisting torque for each newton of load, in metres.
    pub rolling_arm: f32,
    /// How far the bodies may sink into each other under load, in metres.
    pub allowed_sag: f32,
}

/// The identity and age of a manifold's points, for contact queries.
#[derive(Clone, Copy, Debug)]
pub struct History {
    /// A number for each point, which it keeps while it lasts.
    pub ids: [u8; MAX_POINTS],
    /// A bit for each point that has been through a step.
    pub(super) solved: u8,
    /// A bit for each point that had been solved before the last step.
    pub persisted: u8,
}

impl History {
    const NEW: Self = Self { ids: [0, 1, 2, 3], solved: 0, persisted: 0 };

    /// Takes note that the points have been through another step.
    #[inline(always)]
    pub fn note_step(&mut self) {
        self.persisted = std::mem::replace(&mut self.solved, u8::MAX);
    }

    /// Has point `successor` carry on from point `former` of `old`. Ids are swapped, so that they stay distinct.
    #[inline(always)]
    fn continue_point(&mut self, successor: usize, old: &Self, former: usize) {
        let (given_up, taken) = (self.ids[successor], old.ids[former]);
        self.ids = self.ids.map(|id| if id == taken { given_up } else { id });
        self.ids[successor] = taken;
        self.solved |= (old.solved >> former & 1) << successor;
        self.persisted = self.solved;
    }
}

/// Up to four contact points that share a normal. Vectors are along the world's axes.
///
/// The points are given in the tangent plane, from the middle of the patch, where friction acts.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// From the first body toward the second.
    pub normal: Vec3A,
    /// The tangent plane's x axis. Its y axis is `normal × tangent`.
    pub tangent: Vec3A,
    /// From each body's centre of mass to the middle of the patch on its own surface.
    pub arms: [Vec3A; 2],
    /// The radius of each collider that is a capsule or a tip, and otherwise zero.
    pub roundings: [f32; 2],
    /// If it [is on a rim](Self::is_on_rim), how far the rim's axis lies along the normal. The rest lies along the
    /// tangent.
    pub rim_rise: f32,
    /// Each point's x coordinate.
    pub x: Vec4,
    /// Each point's y coordinate.
    pub y: Vec4,
    /// Each point's gap, negative for overlap. The solver keeps it current.
    pub separations: Vec4,
    /// Each point's impulse in the last substep.
    pub impulses: Vec4,
    /// Each point's impulse over the whole of the last step.
    pub step_impulses: Vec4,
    /// The last substep's friction: along x, along y, and twisting about the normal.
    pub friction_impulse: Vec3A,
    /// For XPBD: how far the surfaces have slipped in those three ways from where they stuck.
    pub creep: Vec3A,
    /// The last substep's rolling resistance.
    pub rolling_impulse: Vec3A,
    /// The velocity of the second body against the first at which nothing slips.
    pub surface_velocity: Vec3A,
    /// The pair's material.
    pub coefficients: Coefficients,
    /// The two bodies. The second is dynamic.
    pub bodies: [BodyId; 2],
    /// The pair of colliders that it belongs to.
    pub contact: ContactId,
    /// Where that pair's next manifold is.
    pub next: ConstraintSlot,
    /// The substeps a second at which its recent load would sink it no more than is allowed. It is negative until the
    /// pair has been solved.
    pub demand: f32,
    /// The share of the push-out speed at which its overlap may be undone, in 255ths.
    pub push_share: u8,
    /// How many of the points are in use.
    pub point_count: u8,
    /// Whether the normal is that of a face of its contact's first collider.
    pub on_face: bool,
    /// Whether the first body is ground that turns, and takes the second round with it.
    pub is_turning: bool,
    /// Whether it is the one point that a body spins or rolls fast on, on a face of the other body.
    pub is_tip: bool,
    /// Whether that tip is the lowest point of the rim of a cylinder or a cone.
    pub is_on_rim: bool,
    /// Whether it is on a face of scenery that the second body is set to skim on to in this step.
    pub is_ahead: bool,
    /// Whether the solver has moved its gaps on since it was made.
    pub is_solved: bool,
    /// The type of the first body.
    pub partner: BodyType,
    /// Which points are old.
    pub history: History,
}

// The solver streams through these, so every byte counts.
const _: () = assert!(size_of::<Manifold>() <= 272);

impl Manifold {
    /// The separation of a point that is not in use: too far for any speed to close.
    pub const ABSENT: f32 = 1e9;

    /// A manifold with no points.
    pub const EMPTY: Self = Self {
        normal: Vec3A::ZERO,
        tangent: Vec3A::ZERO,
        arms: [Vec3A::ZERO; 2],
        roundings: [0.0; 2],
        rim_rise: 0.0,
        x: Vec4::ZERO,
        y: Vec4::ZERO,
        separations: Vec4::splat(Self::ABSENT),
        impulses: Vec4::ZERO,
        step_impulses: Vec4::ZERO,
        friction_impulse: Vec3A::ZERO,
        creep: Vec3A::ZERO,
        rolling_impulse: Vec3A::ZERO,
        surface_velocity: Vec3A::ZERO,
        coefficients: Coefficients { friction: 0.0, restitution: 0.0, rolling_arm: 0.0, allowed_sag: 1.0 },
        bodies: [BodyId(0); 2],
        contact: ContactId(0),
        next: ConstraintSlot::NONE,
        demand: -1.0,
        push_share: u8::MAX,
        point_count: 0,
        on_face: false,
        is_turning: false,
        is_tip: false,
        is_on_rim: false,
        is_ahead: false,
        is_solved: false,
        partner: BodyType::Static,
        history: History::NEW,
    };

    /// Reads from each of its cache lines. The result means nothing.
    #[inline(always)]
    pub fn prefetch(&self) -> f32 {
        self.normal.x + self.x.x + self.friction_impulse.x + self.coefficients.friction + f32::from(self.point_count)
    }

    /// The tangent plane's y axis.
    #[inline]
    pub fn bitangent(&self) -> Vec3A {
        self.normal.cross(self.tangent)
    }

    /// The axis of the rim that it is a tip on, or zero.
    #[inline(never)]
    pub fn rim_axis(&self) -> Vec3A {
        let rise = self.rim_rise;
        if self.is_on_rim {
            self.normal * rise + self.tangent * max(1.0 - rise * rise, 0.0).sqrt()
        } else {
            Vec3A::ZERO
        }
    }

    /// From the middle of the patch to each point.
    #[inline]
    pub fn offsets(&self) -> impl Iterator<Item = Vec3A> {
        let (bitangent, x, y) = (self.bitangent(), self.x.to_array(), self.y.to_array());
        x.into_iter().zip(y).take(self.point_count.into()).map(move |(x, y)| self.tangent * x + bitangent * y)
    }

    /// Describes the same contact from the other body, which is of type `partner`. It has no impulses yet.
    pub fn swap_bodies(&mut self, partner: BodyType) {
        self.bodies.reverse();
        self.arms.reverse();
        self.roundings.reverse();
        (self.normal, self.y, self.surface_velocity) = (-self.normal, -self.y, -self.surface_velocity);
        self.partner = partner;
    }

    /// A frictionless contact in place of this one, that acts along the line `between` the centres of mass.
    pub fn through_centers(&self, between: Vec3A) -> Self {
        let normal = between.normalize_or(self.normal);
        // The way out is longer at a slant to this one's normal.
        let gap = self.separations.min_element() / max(normal.dot(self.normal), STEEPEST_SLANT);
        Self {
            normal,
            tangent: normal.any_orthonormal_vector(),
            arms: [0.5 * between, -0.5 * between],
            separations: Self::EMPTY.separations.with_x(gap),
            coefficients: Coefficients { allowed_sag: self.coefficients.allowed_sag, ..Self::EMPTY.coefficients },
            bodies: self.bodies,
            contact: self.contact,
            point_count: 1,
            partner: self.partner,
            ..Self::EMPTY
        }
    }

    /// A frictionless contact in place of this one, that pushes its second body's centre of mass out along `normal`, from
    /// this `gap`.
    #[inline(never)]
    pub fn under_center(&self, normal: Vec3A, gap: f32, bodies: &Bodies) -> Self {
        let [first, second] = self.bodies.map(|body| bodies.motions[body].center());
        Self {
            arms: [(second - first).as_vec3a(), Vec3A::ZERO],
            separations: Self::EMPTY.separations.with_x(gap),
            ..self.through_centers(normal)
        }
    }

    /// What its gaps would be if its bodies were `displaced`.
    pub fn gaps_after(&self, displaced: [Displacement; 2]) -> Vec4 {
        let mut gaps = self.separations;
        for (index, offset) in self.offsets().enumerate() {
            let moved = displaced[1].at(self.arms[1] + offset) - displaced[0].at(self.arms[0] + offset);
            gaps[index] += self.normal.dot(moved);
        }
        gaps
    }

    /// Keeps each capsule's lever arm over its core, which has made one of these `turns`. If a recycled arm fell
    /// behind, the load would act beside the capsule's axis, and drive it the way that it rolls.
    #[inline(never)]
    pub fn turn_arms(&mut self, turns: [Vec3A; 2]) {
        for (side, outward) in [self.normal, -self.normal].into_iter().enumerate() {
            let radius = self.roundings[side];
            if radius > 0.0 && !self.is_on_rim && turns[side].length_squared() < RECYCLED_TURN * RECYCLED_TURN {
                self.arms[side] += turns[side].cross(self.arms[side] - outward * radius);
            }
        }
    }

    /// What its demand would be if it bore the weight of its heavier body, for a pair that has yet to be solved.
    pub fn expected_demand(&self, bodies: &Bodies, conditions: &Conditions) -> f32 {
        let [a, b] = self.bodies.map(|body| bodies.records[body].inertia.inverse_mass);
        let mass_ratio = if self.is_mutual() { (a + b) / min(a, b) } else { 1.0 };
        conditions.demand_under(
            bodies.records[self.bodies[1]].properties.acceleration(conditions.gravity).length() * mass_ratio
                / self.coefficients.allowed_sag,
            CONTACT.for_contact(self.partner == BodyType::Static),
        )
    }

    /// How fast its fastest point approaches, if any is within a step of an impact. Just after an impact, the speed is
    /// zero.
    pub fn impact_speed(&self, bodies: &Bodies, timestep: f32) -> Option<f32> {
        let travel =
            self.separations - self.gaps_after(self.bodies.map(|body| bodies.effective_velocity(body) * timestep));
        let least = (self.separations - LANDED_GAP).max(Vec4::splat(NOTABLE_IMPACT * timestep));
        let is_near = travel.abs().cmpgt(least);
        is_near.any().then(|| max(Vec4::select(is_near, travel, Vec4::ZERO).max_element(), 0.0) / timestep)
    }

    /// Takes its gaps back to the start of the step in which its bodies were `displaced`, to be solved again.
    pub fn rewind(&mut self, displaced: [Displacement; 2]) {
        if !std::mem::take(&mut self.is_solved) {
            return;
        }
        self.turn_arms(displaced.map(|displacement| -displacement.angular));
        self.separations = self.gaps_after(displaced.map(|displacement| displacement * -1.0));
        // A point that had yet to land must not start with the impulse that it ended with.
        self.impulses = Vec4::select(self.separations.cmpgt(Vec4::splat(LANDED_GAP)), Vec4::ZERO, self.impulses);
        if self.impulses == Vec4::ZERO {
            self.scale_impulses(0.0);
        }
    }

    /// Replaces it with a `fresh` manifold, if it is its pair's only one and the two are of one kind. Returns whether
    /// it did.
    #[inline]
    pub fn renew(&mut self, fresh: &mut Self) -> bool {
        let fits = self.next == ConstraintSlot::NONE && self.kind() == fresh.kind();
        if fits {
            if fresh.may_inherit(self) {
                fresh.inherit(self);
            }
            *self = *fresh;
        }
        fits
    }

    /// Whether an old manifold's impulses are of use to this one.
    #[inline]
    pub fn may_inherit(&self, old: &Self) -> bool {
        self.normal.dot(old.normal) > INHERITANCE_ALIGNMENT
    }

    /// How unlike an old manifold this one is, in direction and in place. It has no unit.
    pub fn difference_from(&self, old: &Self) -> f32 {
        let size = self.arms[1].length_squared() + old.arms[1].length_squared() + f32::MIN_POSITIVE;
        self.normal.distance_squared(old.normal) + PLACE_WEIGHT * self.arms[1].distance_squared(old.arms[1]) / size
    }

    /// Takes over the impulses of the manifold that this one replaces, for a warm start.
    ///
    /// Each old impulse goes to the nearest new point. Unlike matching by feature, that keeps the whole load when
    /// points come and go, and works on curved shapes, which have no features.
    #[inline]
    pub fn inherit(&mut self, old: &Self) {
        let bitangent = self.bitangent();
        let across = |old_axis: Vec3A| Vec3A::new(old_axis.dot(self.tangent), old_axis.dot(bitangent), 0.0);
        let change_of_axes = Mat3A::from_cols(across(old.tangent), across(old.bitangent()), Vec3A::Z);
        self.friction_impulse += change_of_axes * old.friction_impulse;
        self.creep = change_of_axes * old.creep;
        if self.coefficients.rolling_arm > 0.0 {
            self.rolling_impulse += old.rolling_impulse;
        }
        self.demand = max(self.demand, old.demand);
        if self.point_count == 1 {
            self.impulses += Vec4::X * old.impulses.element_sum();
            return self.history.continue_point(0, &old.history, 0);
        }
        let shift = old.arms[1] - self.arms[1];
        let heights = self.separations - self.separations.min_element();
        for (former, (offset, impulse)) in old.offsets().zip(old.impulses.to_array()).enumerate() {
            let (dx, dy) = (self.x - (offset + shift).dot(self.tangent), self.y - (offset + shift).dot(bitangent));
            let successor = (dx * dx + dy * dy + heights * heights).min_position();
            self.impulses[successor] += impulse;
            self.history.continue_point(successor, &old.history, former);
        }
    }
}

impl Constraint for Manifold {
    const KINDS: usize = 6;

    /// By room for one, two or four points, and then by whether the first body is static.
    #[inline]
    fn kind(&self) -> usize {
        let size = usize::from(self.point_count.clamp(1, 3) - 1);
        2 * size + usize::from(self.partner != BodyType::Static)
    }

    #[inline]
    fn ends(&self) -> [BodyId; 2] {
        self.bodies
    }

    #[inline]
    fn moves(&self) -> [bool; 2] {
        [self.partner == BodyType::Dynamic, true]
    }

    fn scale_impulses(&mut self, factor: f32) {
        self.impulses *= factor;
        self.friction_impulse *= factor;
        self.rolling_impulse *= factor;
    }
}
