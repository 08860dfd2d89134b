//! The switches and limits that a world can change. The defaults suit every scene; scene files may ask for others.

use crate::math::max;
use crate::tolerance::{CONTACT, Stiffness};

/// A world's overrides of the simulation's defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The highest frequency of the contact spring, in Hz. The substep rate sets a limit of its own.
    pub contact_hertz: f32,
    /// The damping ratio of the contact spring.
    pub contact_damping_ratio: f32,
    /// The fastest that overlap is undone, in m/s.
    pub push_speed: f32,
    /// A fixed speed below which nothing bounces, in m/s. Without one, each contact works out its own.
    pub bounce_speed: Option<f32>,
    /// The speed limit, in m/s. By default it only keeps an endless fall within the range of 32-bit numbers.
    pub max_speed: f32,
    /// The most that touching bodies move against each other before they are collided again, in metres.
    pub recycle_distance: f32,
    /// Whether anything falls asleep.
    pub sleeps: bool,
    /// Whether fast bodies are swept, for continuous collision detection (CCD).
    pub is_continuous: bool,
    /// Whether a step is warm started from the impulses of the last.
    pub starts_warm: bool,
    /// Whether slow shapes get a speculative contact just before they touch.
    pub is_speculative: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            contact_hertz: f32::INFINITY,
            contact_damping_ratio: CONTACT.damping_ratio,
            push_speed: 3.0,
            bounce_speed: None,
            max_speed: 100_000.0,
            recycle_distance: f32::INFINITY,
            sleeps: true,
            is_continuous: true,
            starts_warm: true,
            is_speculative: true,
        }
    }
}

/// The part of a [`Tuning`] that the solver reads.
#[derive(Clone, Copy)]
pub struct Response {
    /// The stiffness of contacts between bodies that can move.
    pub contact: Stiffness,
    /// See [`Tuning::push_speed`].
    pub push_speed: f32,
    /// See [`Tuning::bounce_speed`].
    pub bounce_speed: Option<f32>,
    /// See [`Tuning::max_speed`].
    pub max_speed: f32,
}

impl Tuning {
    /// The solver's settings at `rate` substeps a second.
    pub(crate) fn response(&self, rate: f32) -> Response {
        let Self { push_speed, bounce_speed, max_speed, .. } = *self;
        let substeps_per_period = max(CONTACT.substeps_per_period, rate / self.contact_hertz);
        let contact = Stiffness { substeps_per_period, damping_ratio: self.contact_damping_ratio };
        Response { contact, push_speed, bounce_speed, max_speed }
    }
}
