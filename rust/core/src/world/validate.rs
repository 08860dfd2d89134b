//! The invariants of a world between steps. A debug build checks them after every step.

use super::pairs::Relation;
use super::{BodyId, World};
use crate::body::Travel;
use crate::broad::key_of;
use crate::solver::{Constraint, Manifold};
use crate::storage::ContactId;

/// How far rounding may leave a part outside its compound's AABB, in metres.
const ROUNDING: f32 = 1e-5;

impl World {
    /// Checks that the parts of the world agree with each other, as they must after a step.
    ///
    /// # Panics
    ///
    /// At the first invariant that is broken.
    pub fn validate(&self) {
        let mut manifold_count = 0;
        for (index, &id) in self.bodies.awake().iter().enumerate() {
            assert_eq!(self.bodies.solver_slot(id) as usize, index + 1, "{id:?} is not in its solver slot");
            assert!(!self.bodies.records[id].is_static(), "{id:?} is static and awake");
        }
        for id in self.bodies.records.slots().filter(|&id| self.bodies.records[id].properties.enabled) {
            self.validate_body(id);
            for (contact, _) in self.contacts.adjacency.around(id) {
                if self.contacts.records[contact].bodies[0] == id {
                    manifold_count += self.validate_contact(contact);
                }
            }
        }
        assert_eq!(manifold_count, self.contacts.manifolds.active_count(), "a manifold in the solver has no contact");
        self.contacts.manifolds.validate();
        self.joints.constraints.validate();
    }

    fn validate_body(&self, id: BodyId) {
        let motion = &self.bodies.motions[id];
        let is_finite =
            motion.pose.position.is_finite() && (motion.velocity.linear + motion.velocity.angular).is_finite();
        assert!(is_finite && motion.pose.rotation.is_normalized(), "{id:?} has the motion {motion:?}");
        assert_eq!(self.bodies.censuses[id].colliders as usize, self.colliders_of(id).count(), "{id:?} is miscounted");
        assert_eq!(self.bodies.records[id].is_compound, self.should_be_compound(id), "{id:?} has the wrong proxies");
        for collider in self.bodies.colliders.of(id) {
            assert_eq!(self.colliders[collider].body, id, "{collider:?} is listed on the wrong body");
            let bounds = self.colliders[collider].bounds(motion.pose, Travel::default());
            let is_held = self.broad.bounds(self.scene().proxy_of(collider)).grown(ROUNDING).contains(bounds);
            assert!(is_held, "{collider:?} has left its AABB in the broad phase");
        }
    }

    /// Returns how many of the contact's manifolds are in the solver.
    fn validate_contact(&self, id: ContactId) -> usize {
        let contact = &self.contacts.records[id];
        let relation = contact.sensor().map_or(Relation::Solid, Relation::Sensing);
        assert!(self.pair_filter().relation(contact.colliders) == Some(relation), "{id:?} should not exist");
        assert!(self.broad.remembers(key_of(contact.colliders)), "the broad phase has forgotten {id:?}");
        assert_eq!(contact.colliders, self.scene().order(contact.colliders), "{id:?} is out of order");
        assert_eq!(contact.bodies, contact.colliders.map(|id| self.collider_body(id)), "{id:?} has the wrong bodies");
        let proxies = contact.colliders.map(|id| self.scene().proxy_of(id));
        assert_eq!(
            contact.pair,
            self.contacts.compound_pairs.find(proxies, contact.bodies),
            "{id:?} is in the wrong pair"
        );
        assert_eq!(
            contact.pair.is_some(),
            proxies.iter().any(|proxy| proxy.compound().is_some()),
            "{id:?} has no pair"
        );
        let is_awake = contact.bodies.iter().any(|&body| self.is_awake(body));
        assert!(contact.is_active() || !is_awake, "{id:?} has an awake body and is not active");
        let mut active_count = 0;
        for slot in self.contacts.slots_of(contact) {
            let manifold = &self.contacts.manifolds[slot];
            assert!(manifold.contact == id && contact.sensor().is_none(), "{id:?} has another's manifold");
            self.validate_manifold(manifold, !slot.is_dormant());
            active_count += usize::from(!slot.is_dormant());
        }
        active_count
    }

    fn validate_manifold(&self, manifold: &Manifold, is_active: bool) {
        let Manifold { normal, tangent, separations, impulses, .. } = *manifold;
        let is_sound = (1..=4).contains(&manifold.point_count)
            && (normal.is_normalized() && tangent.is_normalized() && normal.dot(tangent).abs() < 1e-3)
            && (separations.is_finite() && impulses.is_finite() && impulses.min_element() >= 0.0);
        assert!(is_sound, "{manifold:?} is malformed");
        if is_active {
            let [a, b] = manifold.bodies.map(|body| self.bodies.records[body].is_dynamic());
            assert!(b && a == manifold.is_mutual(), "{manifold:?} has the wrong types of body");
            let is_asleep = |&body: &BodyId| self.bodies.records[body].is_dynamic() && !self.is_awake(body);
            let lingers = manifold.bodies.iter().any(|&body| self.bodies.records[body].is_lingering);
            assert!(lingers || !manifold.bodies.iter().any(is_asleep), "{manifold:?} pushes a sleeping body");
        }
    }
}
