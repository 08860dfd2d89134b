//! Refreshing a body's contacts as it comes to rest, so that it does not fall asleep with deep penetration.

use super::{BodyId, BodyType, World};
use crate::math::{clamp, max};
use crate::narrow::Slack;
use crate::shape::Shape;
use crate::solver::{Constraint, Manifold};
use crate::tolerance::Tolerance;

/// A body's own weight sinks it into a wedge by less than this many times `g h²`, where `h` is a substep.
const WEDGE_SAG: f32 = 3.0;

/// Penetration below this share of the slop is too shallow to be worth releasing, even without gravity.
const MIN_WEDGE_DEPTH: f32 = 0.5;

impl World {
    /// Frees a body that has just come to rest from any wedge, or else renews the contacts of its hulls.
    #[cold]
    pub(super) fn refresh_resting_contacts(&mut self, id: BodyId) {
        let is_hull = |collider| matches!(self.colliders[collider].shape, Shape::Hull(_));
        let has_hull = self.colliders_of(id).any(is_hull);
        if self.release_from_wedge(id) {
            self.bodies.records[id].has_settled = false;
        } else if has_hull {
            // A hull may have tipped onto a corner that its recycled manifolds lack. A round shape has no such corner,
            // and new manifolds would set it rolling again.
            self.invalidate_contacts(id);
        }
    }

    /// A body that was driven between opposing faces of scenery is held there by the friction that its own penetration
    /// causes. This removes the friction until the body has been pushed some way out, and returns whether it was
    /// wedged.
    fn release_from_wedge(&mut self, id: BodyId) -> bool {
        let slots = self.contacts.slots_around(id, |manifold| manifold.partner == BodyType::Static);
        let tolerance = Tolerance::for_radius(self.bodies.records[id].size());
        let gravity = self.bodies.records[id].properties.acceleration(self.settings.gravity);
        let sag = gravity.length() * self.settings.substep() * self.settings.substep();
        let least_depth = max(MIN_WEDGE_DEPTH * tolerance.slop(), WEDGE_SAG * sag);
        let manifolds = || slots.iter().map(|&slot| &self.contacts.manifolds[slot]);
        let opposes = |deep: &Manifold| {
            manifolds()
                .any(|other| other.normal.dot(deep.normal) < 0.0 && other.separations.min_element() < least_depth)
        };
        let depth = |manifold: &Manifold| -manifold.separations.min_element();
        // A body that is in past its middle must have its centre guarded, which it is not while its contacts are kept.
        let is_wedged = manifolds().any(|own| depth(own) > least_depth && opposes(own))
            && manifolds().all(|own| depth(own) < self.bodies.records[id].inner_radius);
        for &slot in slots.iter().filter(|_| is_wedged) {
            let manifold = &mut self.contacts.manifolds[slot];
            // Without friction, the accumulated normal impulse would launch the body.
            if std::mem::take(&mut manifold.coefficients.friction) > 0.0 {
                manifold.scale_impulses(0.0);
            }
            let (contact, depth) = (manifold.contact, depth(manifold));
            // A wedge multiplies the speed of the push, which would carry the body on past where it is clear.
            let share = depth / (self.settings.timestep * self.settings.tuning.push_speed);
            manifold.push_share = (share * f32::from(u8::MAX)).ceil() as u8;
            self.contacts.set_slack(contact, Slack::of(clamp(depth, 0.0, tolerance.margin)));
        }
        is_wedged
    }
}
