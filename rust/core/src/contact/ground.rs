//! Which side of a heightfield a shape belongs on. The ground is solid for its thickness, and pushes up what has its centre
//! there. That is too little for what an edit has buried, and too much for what has dropped through a hole.

use crate::narrow::SweptPair;
use crate::shape::Shape;

/// How deep the ground is solid to a shape that is buried, in metres: deeper than any heights differ.
const ANY_DEPTH: f32 = 1e7;

/// A shape's relation to a heightfield. The last two end when it is over the surface again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroundSide {
    /// The thickness decides.
    #[default]
    Either,
    /// An edit has raised the ground over it, so it is lifted from any depth.
    Buried,
    /// It has been in a hole, so the ground above it is only a ceiling.
    Beneath,
}

impl GroundSide {
    /// The relation of a pair's shapes, now that they have moved on. They may still be on their way out of an overlap.
    #[inline]
    pub fn updated(self, pair: &SweptPair, is_emerging: bool) -> Self {
        let Shape::Heightfield(field) = pair.a else { return self };
        if self == Self::Either && !field.may_have_holes() {
            return self;
        }
        let center = pair.sweep.relative_at(0.0).transform_point(pair.b.center());
        match field.surface_height(center.x, center.z) {
            Some(height) if center.y < height || self == Self::Buried && is_emerging => self,
            None if field.spans(center) => Self::Beneath,
            _ => Self::Either,
        }
    }

    /// How deep the ground is solid, if not for its thickness.
    #[inline]
    pub fn solid_depth(self) -> Option<f32> {
        match self {
            Self::Either => None,
            Self::Buried => Some(ANY_DEPTH),
            Self::Beneath => Some(0.0),
        }
    }
}
