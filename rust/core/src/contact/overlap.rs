//! What a contact remembers of an overlap that its bodies started with.

/// An overlap that has not shrunk in this many steps is held by something else.
const PATIENCE: u8 = 6;

/// The state of an overlap between two bodies that have been in each other since they met or were placed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct InitialOverlap(u8);

impl InitialOverlap {
    /// There is none.
    pub const NONE: Self = Self(0);

    /// Its own normal is no way out, and will not be trusted again.
    pub const TANGLED: Self = Self(PATIENCE + 1);

    /// Whether there is one.
    #[inline]
    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    /// The state after another step of overlap.
    pub fn after_step(self, has_shrunk: bool) -> Self {
        Self((self.0 + u8::from(!has_shrunk)).clamp(1, Self::TANGLED.0))
    }
}
