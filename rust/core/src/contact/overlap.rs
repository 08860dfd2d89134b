//! What a contact remembers of an overlap that its bodies started with.

/// An overlap that has not shrunk in this many steps is held by something else.
const MAX_STALLED_STEPS: u8 = 6;

/// The state of an overlap between two bodies that have been in each other since they met or were placed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct InitialOverlap(pub(super) u8);

impl InitialOverlap {
    /// There is no initial overlap.
    pub const NONE: Self = Self(0);

    /// Pushing along the contact's own normal does not separate the bodies, so that normal is not trusted again.
    pub const TANGLED: Self = Self(MAX_STALLED_STEPS + 1);

    /// Whether there is an initial overlap.
    #[inline]
    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    /// The state after another step of overlap.
    pub fn after_step(self, has_shrunk: bool) -> Self {
        Self((self.0 + u8::from(!has_shrunk)).clamp(1, Self::TANGLED.0))
    }
}
