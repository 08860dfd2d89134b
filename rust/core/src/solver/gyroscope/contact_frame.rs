//! What contacts see of a jointed body that tumbles.
//!
//! Contacts keep the inertia I₀ that a body began the step with. Once it has turned by R, their impulses are too large
//! or too small for it, and can add energy without bound. Its joints need the world's frame, so it cannot stay in its
//! [swing frame](super::free) S. Instead, for as long as contacts are solved, its spin ω is replaced by
//!
//! ```text
//! I₀^(−½) Sᵀ R I₀^(½) Rᵀ ω
//! ```
//!
//! which has under I₀ the energy that ω has under its true inertia. For a body of revolution, that is just Sᵀ ω.

use glam::Vec3Swizzles;

use super::{Gyroscopes, Spins};
use crate::body::{Displacement, Inertia, Velocity};
use crate::math::{Mat3A, Quat, Vec3A};
use crate::solver::Revision;

/// The error in a body's inertia, as a share, that contacts can bear in a step.
const TOLERATED_ERROR: f32 = 0.25;

/// The frame in which contacts see one body's spin.
#[derive(Clone, Copy)]
pub struct ContactFrame {
    slot: usize,
    /// From the principal axes to the world's, when the step began.
    frame: Quat,
    /// The square roots of the moments of inertia.
    roots: Vec3A,
    /// The axis that the swing frame follows, when the step began.
    axis: Vec3A,
    swing: Quat,
    /// From the principal axes to the world's, now.
    present: Quat,
    /// The part of the body's turn that is about the axis: `present` without the swing and the start.
    twist: Quat,
    /// The spin that contacts have added in this substep.
    added: Vec3A,
}

impl ContactFrame {
    /// Whether a body needs a contact frame, if it makes this `turn` in a step and impacts may add `impact_turn`
    /// radians.
    #[inline]
    pub fn is_needed(inertia: &Inertia, frame: Quat, turn: Vec3A, impact_turn: f32) -> bool {
        let (inverses, turn) = (inertia.inverse_moments, (frame.conjugate() * turn).abs() + impact_turn);
        let errors = turn * (inverses.yzx() - inverses.zxy());
        (errors * errors).cmpgt(inverses.yzx() * inverses.zxy() * (TOLERATED_ERROR * TOLERATED_ERROR)).any()
    }

    #[inline(never)]
    pub fn new(slot: usize, frame: Quat, moments: Vec3A, axis: Vec3A) -> Self {
        Self {
            slot,
            frame,
            roots: moments.sqrt(),
            axis,
            swing: Quat::IDENTITY,
            present: frame,
            twist: Quat::IDENTITY,
            added: Vec3A::ZERO,
        }
    }

    /// Takes a true `spin` to the one that contacts see, or back if `is_leaving`.
    #[inline(never)]
    fn convert(&self, spin: Vec3A, is_leaving: bool) -> Vec3A {
        let twist = self.twist;
        let (from, twist, to) =
            if is_leaving { (self.frame, twist.conjugate(), self.present) } else { (self.present, twist, self.frame) };
        to * (twist * (from.conjugate() * spin * self.roots) / self.roots)
    }

    /// Catches up with the body's `turn`.
    fn follow(&mut self, turn: Quat) {
        let (from, to) = (self.swing * self.axis, turn * self.axis);
        self.swing = (Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))) * self.swing).normalize();
        self.present = (turn * self.frame).normalize();
        self.twist = (self.swing * self.frame).conjugate() * self.present;
    }
}

impl Gyroscopes {
    pub fn has_contact_frames(&self) -> bool {
        !self.contact_frames.is_empty()
    }

    /// Replaces the true spins by those that contacts see, or puts them back if `is_leaving`.
    pub fn switch_frames(&mut self, spins: &mut Spins, is_leaving: bool) {
        for frame in &mut self.contact_frames {
            let before = spins.velocities[frame.slot].angular;
            let after = frame.convert(before, is_leaving);
            spins.velocities[frame.slot].angular = after;
            frame.added += if is_leaving { before } else { -after };
        }
    }

    /// Each contact frame's slot, and the matrix that takes a true spin to the one that contacts see.
    pub fn frame_matrices(&self) -> impl Iterator<Item = (usize, Mat3A)> {
        self.contact_frames.iter().map(|frame| {
            let [x, y, z] = Vec3A::AXES.map(|axis| frame.convert(axis, false));
            (frame.slot, Mat3A::from_cols(x, y, z))
        })
    }

    /// Takes note that contacts have added these true `spins` to the slots, outside of their frames.
    pub fn note_contact_spins(&mut self, spins: &[Vec3A]) {
        self.contact_frames.iter_mut().for_each(|frame| frame.added += frame.convert(spins[frame.slot], false));
    }

    /// Revises what contacts have added.
    pub fn revise_frames(&mut self, revision: &mut Revision) {
        self.contact_frames.iter_mut().for_each(|frame| revision.apply_to_vector(&mut frame.added));
    }

    /// Makes the displacements of a substep of `h` seconds what contacts expect of the spins that they see.
    pub fn displace(&self, velocities: &[Velocity], displacements: &mut [Displacement], h: f32) {
        for frame in &self.contact_frames {
            let spin = velocities[frame.slot].angular;
            displacements[frame.slot].angular += (frame.convert(spin, false) - spin) * h;
        }
    }

    /// Ends a substep. The warm start will repeat what contacts added, as they see it.
    pub(super) fn follow_turns(&mut self, spins: &mut Spins) {
        for frame in &mut self.contact_frames {
            let old = frame.convert(frame.added, true);
            frame.follow(spins.turns[frame.slot]);
            spins.free[frame.slot].angular -= frame.convert(frame.added, true) - old;
        }
    }
}
