//! Which side of a heightfield a shape belongs on. The ground is solid for its thickness, and pushes up what has its centre
//! there. That is too little for what an edit has buried, and too much for what lies in a cave.

use super::Contact;
use crate::body::Bodies;
use crate::narrow::{ANY_DEPTH, SweptPair};
use crate::shape::Shape;
use crate::solver::Manifold;

/// A body that is being lifted out slows at this rate, in m/s². It is well below gravity, so what stands on the body stays on it.
const LIFT_DECELERATION: f32 = 2.0;

/// It speeds up by this many 255ths of the push-out speed in a step, as a jolt would rattle a stack apart.
const LIFT_SHARE_PER_STEP: u8 = 6;

/// A shape's relation to a heightfield. The last two end when it is over the surface again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroundSide {
    /// The thickness decides.
    #[default]
    Either,
    /// An edit has raised the ground over it, so it is lifted from any depth.
    Buried,
    /// The field has holes, and it has been in one or below the thickness. The ground above it is only a ceiling.
    Beneath,
}

impl GroundSide {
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

impl Contact {
    /// Updates the side that a pair's second shape is on, if the first is a heightfield. Returns false if they are not to touch,
    /// as the shape is being lifted out of the next field, and this one's rim would hold it down.
    #[inline]
    pub(super) fn follow_ground(&mut self, pair: &mut SweptPair, bodies: &Bodies) -> bool {
        let Shape::Heightfield(field) = pair.a else { return true };
        if self.ground_side == GroundSide::Either && !field.has_holes() {
            return true;
        }
        let center = pair.sweep.relative_at(0.0).transform_point(pair.b.center());
        let is_buried = self.ground_side == GroundSide::Buried;
        if is_buried && !field.spans(center) && bodies.records[self.bodies[1]].buried_steps > 0 {
            return false;
        }
        self.ground_side = match field.nearest_height(center).map(|height| height - center.y) {
            None => GroundSide::Beneath,
            Some(depth) if is_buried && (depth > 0.0 || self.is_new || self.overlap.exists()) => GroundSide::Buried,
            Some(depth) if depth <= 0.0 => GroundSide::Either,
            Some(depth) if depth > field.thickness() => GroundSide::Beneath,
            Some(_) => self.ground_side,
        };
        self.lift_share *= u8::from(self.ground_side == GroundSide::Buried);
        pair.solid_depth = self.ground_side.solid_depth();
        true
    }

    /// Sets the `manifolds` of a shape that is buried this deep to lift it gently, at no more than `push_speed`.
    #[inline(never)]
    pub(super) fn lift(
        &mut self,
        manifolds: &mut [Manifold],
        depth: f32,
        margin: f32,
        push_speed: f32,
        bodies: &Bodies,
    ) {
        let stoppable = ((2.0 * LIFT_DECELERATION * depth).sqrt() / push_speed * f32::from(u8::MAX)).ceil() as u8;
        self.lift_share = stoppable.min(self.lift_share.saturating_add(LIFT_SHARE_PER_STEP));
        for manifold in manifolds {
            // The parts of a compound are at many depths, and would tip it over as they lift it.
            if self.pair.is_some() && depth > margin {
                *manifold = manifold.under_center(manifold.normal, manifold.separations.min_element(), bodies);
            }
            manifold.push_share = self.lift_share;
        }
    }
}
