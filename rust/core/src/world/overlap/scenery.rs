//! Depenetration of a body that *straddles* scenery: it starts with some of its colliders right through thin scenery,
//! or with one in a seam.
//!
//! Each collider's direction of least penetration leads to the side that its own centre is on, so the colliders push
//! against each other. The body is given one direction instead: towards the side that its centre of mass is on. Until
//! the body is clear, each deep collider pushes that centre away from the face that is visible from it, and contacts
//! with the far side are dropped.

use super::{Depenetration, OPPOSED_COSINE, Straddles};
use crate::broad::key_of;
use crate::contact::{Contact, InitialOverlap};
use crate::math::{DVec3, Vec3A, min};
use crate::shape::{Shape, ShapeHit};
use crate::solver::{Constraint, Manifold};
use crate::storage::{BodyId, ColliderId, ContactId, sort_by_rank};
use crate::world::World;

/// A contact whose normal is within this cosine (25°) of the exit direction also pushes the body out.
const ALIGNED_COSINE: f32 = 0.9;

/// The ray that looks for a face is this many times as long as the distance to its target, which may be short of the
/// face.
const RAY_LENGTH_FACTOR: f32 = 2.0;

/// A plane in the world.
#[derive(Clone, Copy)]
struct Face {
    point: DVec3,
    normal: Vec3A,
}

impl World {
    /// Which of a solid contact's bodies is not dynamic, if either is.
    pub(super) fn scenery_side(&self, contact: &Contact) -> Option<usize> {
        let side = contact.bodies.iter().position(|&body| !self.bodies.records[body].is_dynamic());
        side.filter(|_| contact.sensor().is_none())
    }

    /// If a body straddles the scenery that it overlaps, replaces its manifolds with ones that push it out to one side.
    pub(super) fn free_from_scenery(&mut self, body: BodyId, work: &mut Depenetration) {
        let Depenetration { members, straddles: Straddles(straddles), keys: scenery, manifolds: new_manifolds, .. } =
            work;
        let with_scenery = |id: ContactId| Some((id, self.scenery_side(&self.contacts.records[id])?));
        let contacts: Vec<_> = self.contacts.adjacency.around(body).filter_map(|(id, _)| with_scenery(id)).collect();
        scenery.extend(contacts.iter().map(|&(id, side)| u64::from(self.contacts.records[id].colliders[side].0)));
        sort_by_rank(scenery, &|id| self.colliders[ColliderId(id as u32)].serial.into());
        scenery.dedup();
        if !self.straddles(&contacts, scenery) {
            return scenery.clear();
        }
        self.bodies.records[body].is_tangled = true;
        members.push(body);
        for (id, side) in contacts {
            let contact = &self.contacts.records[id];
            straddles.push(key_of(contact.bodies));
            if !contact.is_touching() {
                continue;
            }
            for manifold in self.contacts.manifolds_of(contact) {
                new_manifolds.extend(self.exit_manifold(manifold, contact.colliders[1 - side], scenery));
            }
            // `set_manifolds` carries the old manifolds' impulses over, so they must not be counted twice.
            new_manifolds.iter_mut().for_each(|manifold| manifold.scale_impulses(0.0));
            self.contacts.set_manifolds(id, new_manifolds, self.is_awake(body));
            self.contacts.records[id].overlap = InitialOverlap::TANGLED;
            self.contacts.invalidate(id);
            new_manifolds.clear();
        }
        scenery.clear();
    }

    /// Whether a body with these `contacts` lies across the `scenery`, rather than merely in it.
    fn straddles(&self, contacts: &[(ContactId, usize)], scenery: &[u64]) -> bool {
        let records = || contacts.iter().map(|&(id, side)| (&self.contacts.records[id], side));
        let is_opposed = |own: &Manifold| {
            let mut others = records().flat_map(|(contact, _)| self.contacts.manifolds_of(contact));
            others.any(|other| other.normal.dot(own.normal) < OPPOSED_COSINE)
        };
        records().any(|(contact, side)| {
            let (tolerance, overlaps) = (self.scene().tolerance(contact.colliders), contact.overlap.exists());
            let [obstacle, part] = [side, 1 - side].map(|side| contact.colliders[side]);
            let middle = || self.collider_pose(part).transform_point(self.colliders[part].shape.center());
            let straddles = |manifold: &Manifold| {
                let is_turned_by = |cosine: f32| {
                    let face = self.near_face(manifold, scenery, tolerance.flush());
                    face.is_some_and(|face| face.normal.dot(manifold.normal) < cosine)
                };
                // A part that is in a seam is pushed only sideways, from both sides.
                if overlaps && is_opposed(manifold) && is_turned_by(ALIGNED_COSINE) {
                    return true;
                }
                let is_deep = overlaps && manifold.separations.min_element() < -tolerance.margin;
                if self.bodies.censuses[manifold.bodies[1]].colliders == 1 {
                    // The shortest way out for a cone or a hull can lead its centre through the scenery.
                    return is_deep && is_turned_by(OPPOSED_COSINE);
                }
                let center = self.bodies.motions[manifold.bodies[1]].center();
                let is_inside = |point: DVec3| self.encloses(obstacle, point);
                // A closed mesh is hollow, so it holds a part that is wholly inside it.
                let is_held = || is_inside(middle()) && !is_inside(center) && is_turned_by(OPPOSED_COSINE);
                is_deep && !is_inside(center + manifold.arms[1].as_dvec3()) || is_held()
            };
            contact.overlap == InitialOverlap::TANGLED || self.contacts.manifolds_of(contact).any(straddles)
        })
    }

    /// Whether a point is inside a collider of the `scenery`.
    fn encloses(&self, scenery: ColliderId, point: DVec3) -> bool {
        let Shape::Mesh(mesh) = &self.colliders[scenery].shape else {
            return self.hit_on(scenery, point, Vec3A::Y, 0.0).is_some();
        };
        let frame = self.collider_pose(scenery);
        mesh.encloses(frame.rotation.conjugate() * (point - frame.position).as_vec3a())
    }

    /// The replacement for a manifold between `part` and a collider in `scenery`, or `None` if it would block the exit.
    fn exit_manifold(&self, manifold: &Manifold, part: ColliderId, scenery: &[u64]) -> Option<Manifold> {
        let tolerance = self.scene().tolerance(self.contacts.records[manifold.contact].colliders);
        let gap = manifold.separations.min_element();
        let Some(face) = self.near_face(manifold, scenery, tolerance.flush()) else { return Some(*manifold) };
        let alignment = face.normal.dot(manifold.normal);
        if gap > -tolerance.flush() {
            return (alignment > OPPOSED_COSINE).then_some(*manifold);
        }
        if gap > -tolerance.margin && alignment > ALIGNED_COSINE {
            return Some(*manifold);
        }
        let (shape, frame) = (&self.colliders[part].shape, self.collider_pose(part));
        let lowest = frame.transform_point(shape.support(frame.rotation.conjugate() * -face.normal));
        let gap = min(gap, face.normal.dot((lowest - face.point).as_vec3a()) - shape.rounding());
        Some(manifold.under_center(face.normal, gap, &self.bodies))
    }

    /// The face of the `scenery` that is hit by a ray from the body's centre of mass towards a point `depth` under the
    /// manifold.
    fn near_face(&self, manifold: &Manifold, scenery: &[u64], depth: f32) -> Option<Face> {
        let [first, center] = manifold.bodies.map(|body| self.bodies.motions[body].center());
        let to_point = (first - center).as_vec3a() + manifold.arms[0] - manifold.normal * depth;
        let (direction, distance) = to_point.normalize_and_length();
        let hits = scenery.iter().map(|&id| ColliderId(id as u32));
        let hits = hits.filter_map(|id| Some((id, self.hit_on(id, center, direction, RAY_LENGTH_FACTOR * distance)?)));
        let (id, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        let (shape, frame) = (&self.colliders[id].shape, self.collider_pose(id));
        if hit.distance > 0.0 {
            return Some(Face { point: center + (direction * hit.distance).as_dvec3(), normal: hit.normal });
        }
        if !shape.is_convex() || matches!(shape, Shape::Plane) {
            return None;
        }
        // The ray starts inside a solid, so use the nearer of its two support planes along the normal.
        let [front, back] = [manifold.normal, -manifold.normal].map(|normal| {
            let point = frame.transform_point(shape.support(frame.rotation.conjugate() * normal));
            Face { point: point + (normal * shape.rounding()).as_dvec3(), normal }
        });
        let is_in_front = manifold.normal.dot((center - front.point.midpoint(back.point)).as_vec3a()) >= 0.0;
        Some(if is_in_front { front } else { back })
    }

    /// A ray's hit on one collider, along the world's axes.
    fn hit_on(&self, id: ColliderId, origin: DVec3, direction: Vec3A, reach: f32) -> Option<ShapeHit> {
        let frame = self.collider_pose(id);
        let inverse = frame.rotation.conjugate();
        let hit = self.colliders[id].shape.cast_ray(
            inverse * (origin - frame.position).as_vec3a(),
            inverse * direction,
            reach,
        )?;
        Some(ShapeHit { normal: frame.rotation * hit.normal, ..hit })
    }
}
