//! Ghost contacts between separate colliders of the scenery. A contact is evaluated again, with what its shape's other
//! contacts tell of the surface.

use super::scene::Scene;
use super::{Contact, Contacts, NarrowOutput};
use crate::math::{Pose, Vec3A, max};
use crate::narrow::{Neighbour, OccludingPlane, SKIMMING, Workspace};
use crate::solver::{Constraint, Manifold};
use crate::storage::{ColliderId, ContactId};

impl Contacts {
    /// Evaluates a contact with scenery again, if other scenery that its collider is near may occlude it.
    pub fn remove_ghosts(&mut self, id: ContactId, scene: Scene, output: &mut NarrowOutput) {
        let (contact, workspace) = (&self.records[id], &mut output.workspace);
        let view = SceneryView::new(scene, contact.colliders);
        let has_triangles = |contact: &Contact| scene.colliders[contact.colliders[0]].shape.has_triangles();
        let may_be_seam = has_triangles(contact) && self.manifolds_of(contact).any(|own| view.is_in_way(own));
        let is_solved = contact.pair.is_none() && !contact.first_manifold.is_dormant();
        if !may_be_seam && is_solved && self.manifolds.coloring().has_one_fixed(contact.bodies[1]) {
            return;
        }
        let (graph, node) = self.graph_of(contact.colliders[1], contact.bodies[1], scene.bodies);
        let others = graph.around(node).filter(|&(other, _)| other != id);
        for other in others.map(|(other, _)| &self.records[other]).filter(|it| it.colliders[1] == contact.colliders[1])
        {
            if may_be_seam && has_triangles(other) && other.sensor().is_none() {
                workspace.neighbours.extend(view.neighbour(other.colliders[0]));
            }
            for manifold in self.manifolds_of(other).filter(|found| !found.is_mutual()) {
                // Contacts are taken nearest first, so a farther one with an edge may itself be a ghost.
                let is_sound = |own: &Manifold| {
                    manifold.on_face || manifold.separations.min_element() <= own.separations.min_element()
                };
                if self.manifolds_of(contact).any(|own| is_sound(own) && view.occludes(manifold, own)) {
                    workspace.occluders.push(view.plane(manifold));
                }
            }
        }
        if !(workspace.occluders.is_empty() && workspace.neighbours.is_empty()) {
            let outcome = output.evaluate(id, &mut self.records[id], scene);
            output.outcomes.push(outcome);
        }
    }

    /// For a contact with scenery that has missed an impact: adds the faces of scenery that its shape has manifolds on, and may
    /// have sunk `depth` into by then.
    pub(super) fn add_faces_as_occluders(&self, id: ContactId, depth: f32, scene: Scene, workspace: &mut Workspace) {
        let contact = &self.records[id];
        let view = SceneryView::new(scene, contact.colliders);
        if scene.bodies.records[contact.bodies[0]].is_dynamic() {
            return;
        }
        let (graph, node) = self.graph_of(contact.colliders[1], contact.bodies[1], scene.bodies);
        let all = graph.around(node).map(|(other, _)| &self.records[other]);
        for other in all.filter(|other| other.colliders[1] == contact.colliders[1]) {
            let faces = self.manifolds_of(other).filter(|manifold| manifold.on_face && !manifold.is_mutual());
            workspace.occluders.extend(faces.map(|manifold| OccludingPlane { gap: -depth, ..view.plane(manifold) }));
        }
    }
}

/// A shape's manifolds with scenery, or with the parts of a compound, as one of those colliders sees them.
pub(super) struct SceneryView<'a> {
    scene: Scene<'a>,
    /// That collider's pose.
    pose: Pose,
    flush: f32,
}

impl<'a> SceneryView<'a> {
    /// The view from the first of two colliders.
    #[inline(never)]
    pub fn new(scene: Scene<'a>, colliders: [ColliderId; 2]) -> Self {
        Self { scene, pose: pose_of(scene, colliders[0]), flush: scene.tolerance(colliders).flush() }
    }

    /// Another collider, unless it is one-way, and so may hide nothing.
    fn neighbour(&self, id: ColliderId) -> Option<Neighbour> {
        let (collider, origin) = (&self.scene.colliders[id], self.pose.position);
        let frame = self.pose.relative_to(origin).to_local(pose_of(self.scene, id).relative_to(origin));
        (collider.properties.material.one_way == Vec3A::ZERO)
            .then(|| Neighbour { shape: collider.shape.clone(), frame })
    }

    /// The plane of a manifold, along the collider's axes.
    #[inline(never)]
    pub fn plane(&self, manifold: &Manifold) -> OccludingPlane {
        OccludingPlane {
            normal: self.pose.rotation.conjugate() * manifold.normal,
            offset: manifold.normal.dot(self.place(manifold)),
            gap: manifold.separations.min_element(),
            on_face: manifold.on_face,
            overshoot: self.overshoot(manifold),
        }
    }

    /// Whether the plane of the `front` manifold may make a ghost of the `back` one. Of two that hide each other, the ghost
    /// is the one that is in the way.
    #[inline(never)]
    pub fn occludes(&self, front: &Manifold, back: &Manifold) -> bool {
        let hides = |front: &Manifold, point: Vec3A| front.normal.dot(point - self.place(front)) <= self.flush;
        !OccludingPlane::normals_agree(front.normal, back.normal)
            && (hides(front, self.place(back)) || back.on_face && hides(front, self.landing_place(back)))
            && !(hides(back, self.place(front)) && self.overshoot(front) > self.overshoot(back) + self.flush)
    }

    /// Whether a manifold is speculative, and would stop its shape rather than deflect it.
    fn is_in_way(&self, manifold: &Manifold) -> bool {
        let [a, b] = manifold.bodies.map(|body| self.scene.displacement(body).linear);
        manifold.separations.min_element() > self.flush && manifold.normal.dot(a - b) > SKIMMING * a.distance(b)
    }

    /// The middle of a manifold's patch on the scenery.
    fn place(&self, manifold: &Manifold) -> Vec3A {
        let center = self.scene.bodies.motions[manifold.bodies[0]].center();
        (center + manifold.arms[0].as_dvec3() - self.pose.position).as_vec3a()
    }

    /// Where that will be when the shape lands. A speculative contact's points may slide some way first.
    fn landing_place(&self, manifold: &Manifold) -> Vec3A {
        let [a, b] = [0, 1].map(|side| self.scene.displacement(manifold.bodies[side]).at(manifold.arms[side]));
        let gap = max(manifold.separations.min_element(), 0.0);
        let time = gap / max(manifold.normal.dot(a - b), gap + self.flush);
        self.place(manifold) + (b - a).reject_from_normalized(manifold.normal) * time
    }

    /// See [`OccludingPlane::overshoot`].
    fn overshoot(&self, manifold: &Manifold) -> f32 {
        max(-manifold.gaps_after(manifold.bodies.map(|body| self.scene.displacement(body))).min_element(), 0.0)
    }
}

fn pose_of(scene: Scene, id: ColliderId) -> Pose {
    let collider = &scene.colliders[id];
    scene.bodies.motions[collider.body].pose * collider.properties.local
}
