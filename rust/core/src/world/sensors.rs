//! Sensors. A sensor and a collider near it are a contact with no manifolds, whose slack is the distance to
//! entering or leaving. So a sensor costs nothing while all around it is at rest.

use super::{ColliderId, World};
use crate::broad::ProxyId;
use crate::narrow::Slack;
use crate::shape::Shape;
use crate::solver::Results;
use crate::storage::ContactId;

impl World {
    /// The colliders that were in a sensor after the last step.
    pub fn sensor_visitors(&self, sensor: ColliderId) -> impl Iterator<Item = ColliderId> {
        let (graph, node) = self.contacts.graph_of(sensor, self.collider_body(sensor), &self.bodies);
        graph.around(node).filter_map(move |(id, _)| {
            let contact = &self.contacts.records[id];
            contact.reported().filter(|_| contact.sensor() == Some(sensor)).map(|[_, visitor]| visitor)
        })
    }

    /// Detects what enters and leaves sensors along the motion that the solver found.
    pub(super) fn update_sensors(&mut self, results: &Results) {
        if self.contacts.sensing_count() == 0 {
            return;
        }
        self.contacts.compact();
        for place in 0..self.contacts.sensing_count() {
            if let Some(id) = self.contacts.accumulate_sensor_motion(place, |body| results.travel(&self.bodies, body)) {
                self.update_sensor_contact(id, results);
            }
        }
    }

    fn update_sensor_contact(&mut self, id: ContactId, results: &Results) {
        let contact = &self.contacts.records[id];
        let (colliders, bodies) = (contact.colliders, contact.bodies);
        if contact.pair.is_none() && !self.broad.are_near(colliders.map(ProxyId::from)) {
            return self.remove_contact(id);
        }
        let swept_pair =
            self.scene().collider_pair(colliders, |body| results.displacement(&self.bodies, body)).swept_pair;
        let mut gap = swept_pair.gap_at(1.0);
        if let Shape::Mesh(mesh) = swept_pair.a
            && gap > 0.0
            && contact.sensor() == Some(colliders[0])
            && mesh.encloses(swept_pair.sweep.relative_at(1.0).transform_point(swept_pair.b.center()))
        {
            gap = -gap;
        }
        // A collider that passes right through within the step enters now, and leaves in the next step.
        let has_crossed = gap > 0.0
            && contact.reported().is_none()
            && swept_pair.is_fast()
            && swept_pair.first_impact(swept_pair.tolerance().slop(), &|_| true).is_some();
        let slack = if has_crossed { Slack::STALE } else { swept_pair.slack_about(gap) };
        if gap <= 0.0 || has_crossed {
            self.announce_entry(id);
        } else {
            self.announce_end(id);
        }
        if has_crossed || bodies.iter().any(|&body| self.is_awake(body)) {
            self.contacts.set_slack(id, slack);
        } else {
            self.contacts.deactivate(id);
        }
    }
}
