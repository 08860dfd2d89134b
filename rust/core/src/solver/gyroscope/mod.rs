//! Gyroscopic motion, for the bodies whose moments of inertia differ.
//!
//! Euler's equations, `I₁ ω̇₁ = (I₂ − I₃) ω₂ ω₃` and its two rotations, are advanced in the principal frame by the
//! midpoint rule. That rule conserves both energy and the size of angular momentum.

mod contact_frame;
mod free;
mod pivoted;

use bytemuck::Zeroable;
use contact_frame::ContactFrame;
use glam::Vec3Swizzles;

use super::bodies::Forcing;
use super::lanes::{BodySlots, each_lane};
use crate::body::{Body, Inertia, Velocity};
use crate::math::{LANES, Lanes, Quat, QuatLanes, Vec3A, Vec3Lanes};

/// A body whose moments are within this ratio has much the same inertia however it turns, and needs no swing frame.
const PLAIN_MOMENT_RATIO: f32 = 2.0;

/// Four bodies. Unused lanes have no moments and no couplings, and so change nothing.
#[derive(Clone, Copy, Zeroable)]
struct Bundle {
    slots: BodySlots,
    /// From the principal axes to the world's, when the step began.
    frame: QuatLanes,
    moments: Vec3Lanes,
    /// `(I₂ − I₃) / I₁` and its two rotations.
    couplings: Vec3Lanes,
    /// The axis that the swing frame follows, when the step began.
    axis: Vec3Lanes,
    /// If they swing, the rotation from the swing frame to the world's. If they are pivoted, their turn before this
    /// substep.
    turned: QuatLanes,
    /// If they are pivoted, their angular acceleration in the last substep.
    acceleration: Vec3Lanes,
}

/// The bodies that precess.
#[derive(Clone, Default)]
pub struct Gyroscopes {
    /// By [`Class`].
    bundles: [Vec<Bundle>; 3],
    counts: [usize; 3],
    /// One for each bundle of pivoted bodies.
    predictions: Vec<pivoted::Prediction>,
    contact_frames: Vec<ContactFrame>,
}

/// How a body precesses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// Freely, in the world's frame.
    Plain,
    /// Freely, in its swing frame.
    Swinging,
    /// Together with the joints or the tip that it turns on.
    Pivoted,
}

/// The parts of the solver's bodies that precession changes.
pub struct Spins<'a> {
    /// The velocities.
    pub velocities: &'a mut [Velocity],
    /// What they would be without constraints. Precession is not caused by constraints, so it changes these too.
    pub free: &'a mut [Velocity],
    /// The rotations since the step began.
    pub turns: &'a mut [Quat],
    /// The applied forces.
    pub forcings: &'a [Forcing],
}

impl Gyroscopes {
    pub fn clear(&mut self) {
        self.bundles.iter_mut().for_each(Vec::clear);
        self.counts = [0; 3];
        self.contact_frames.clear();
    }

    pub fn has_pivoted(&self) -> bool {
        self.counts[Class::Pivoted as usize] > 0
    }

    /// Adds a `body` that has this `inertia` in this step, and is set to make this `turn`.
    #[inline]
    pub fn push(&mut self, slot: usize, rotation: Quat, body: &Body, inertia: &Inertia, turn: Vec3A) {
        let inverse_moments = inertia.inverse_moments;
        let class = if body.is_top || body.joint_count > 0 {
            Class::Pivoted
        } else if body.feels_wheels {
            // Wheels follow the body's true turn from substep to substep.
            Class::Plain
        } else if inverse_moments.max_element() > PLAIN_MOMENT_RATIO * inverse_moments.min_element() {
            Class::Swinging
        } else {
            Class::Plain
        };
        let (bundles, count) = (&mut self.bundles[class as usize], &mut self.counts[class as usize]);
        let lane = *count % LANES;
        if lane == 0 {
            let identity = QuatLanes::from_rows([Quat::IDENTITY; LANES]);
            bundles.push(Bundle { frame: identity, turned: identity, ..Bundle::zeroed() });
        }
        let bundle = &mut bundles[*count / LANES];
        let (frame, moments) = (rotation * inertia.principal_axes, inverse_moments.recip());
        let differences = moments.yzx() - moments.zxy();
        // The axis of symmetry is the one whose other two moments are most alike.
        let axis = frame * Vec3A::AXES[differences.abs().min_position()];
        bundle.slots.0[lane] = slot as u32;
        bundle.frame.vector.set_lane(lane, frame.xyz().into());
        bundle.frame.scalar.as_mut_array()[lane] = frame.w;
        bundle.moments.set_lane(lane, moments);
        bundle.couplings.set_lane(lane, differences * inverse_moments);
        bundle.axis.set_lane(lane, axis);
        bundle.acceleration.set_lane(lane, body.angular_acceleration);
        *count += 1;
        if let Some(closing) = body.closing
            && !body.is_top
            && ContactFrame::is_needed(inertia, frame, turn, closing / body.size())
        {
            self.contact_frames.push(ContactFrame::new(slot, frame, moments, axis));
        }
    }
}

impl Bundle {
    #[inline(always)]
    fn turn(&self, spins: &Spins) -> QuatLanes {
        QuatLanes::from_rows(self.slots.gather(spins.turns))
    }

    #[inline(always)]
    fn add_spin(&self, change: Vec3Lanes, spins: &mut Spins) {
        let change = change.to_rows();
        each_lane(|lane| {
            let slot = self.slots.0[lane] as usize;
            spins.free[slot].angular += change[lane];
            spins.velocities[slot].angular += change[lane];
        });
    }

    /// What `h` seconds would add to a `spin` about the principal axes, at its present rate of change.
    #[inline(always)]
    fn euler(&self, spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        let Vec3Lanes { x, y, z } = spin;
        Vec3Lanes { x: y * z, y: z * x, z: x * y }.scale(self.couplings * Lanes::splat(h))
    }
}
