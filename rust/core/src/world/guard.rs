//! The last guard against passing through something thin: a shape's centre never crosses it.
//!
//! Contacts can lose a shape that is crushed by far heavier ones, or a rod that whirls faster than its sweep can
//! follow. As long as its centre stays on its own side, the next step's contact pushes it out the right way.

use super::{ColliderId, World};
use crate::math::Vec3A;
use crate::narrow::Encounter;

/// How far from the surface a centre is kept, as a share of its shape's inner radius.
const CLEARANCE: f32 = 0.25;

/// A centre that is turned aside by one face may meet another, up to the three of a corner.
const MAX_FACES: usize = 3;

impl World {
    /// Moves the centres of the guarded pairs' second shapes back, where they would end up behind the first.
    pub(super) fn guard_centers(&mut self) {
        // One wall's push can send a centre into another, so the bodies that were pushed are gone over again.
        for _ in 0..MAX_FACES {
            for index in 0..self.guarded.len() {
                self.guard(self.guarded[index]);
            }
            self.pushed.sort_unstable();
            self.guarded.retain(|pair| self.pushed.binary_search(&self.colliders[pair[1]].body.0.into()).is_ok());
            self.pushed.clear();
        }
        self.guarded.clear();
    }

    fn guard(&mut self, pair: [ColliderId; 2]) {
        let body = self.collider_body(pair[1]);
        if !(self.is_awake(body) && self.bodies.records[body].is_dynamic()) {
            return;
        }
        let meeting = self.scene().meeting(pair, |body| self.solver.displacement(&self.bodies, body));
        let push = if meeting.is_one_way() { Vec3A::ZERO } else { push_back(&meeting.encounter) };
        if push != Vec3A::ZERO {
            let push = Vec3A::select(self.bodies.records[body].properties.locks.linear(), Vec3A::ZERO, push);
            self.solver.bodies.displacements[self.bodies.solver_slot(body) as usize].linear += push;
            self.invalidate_contacts(body);
            self.pushed.push(body.0.into());
        }
    }
}

/// The translation, along the world's axes, that leaves the second shape's centre in front of the first.
fn push_back(Encounter { a, b, sweep, .. }: &Encounter) -> Vec3A {
    let [start, end] = [0.0, 1.0].map(|time| sweep.relative_at(time).transform_point(b.center()));
    let (clearance, mut kept) = (CLEARANCE * b.inner_radius(), end);
    for _ in 0..MAX_FACES {
        let (direction, length) = (kept - start).normalize_and_length();
        let Some(hit) = a.cast_ray(start, direction, length + clearance).filter(|hit| hit.distance > 0.0) else {
            break;
        };
        let shortfall = clearance - hit.normal.dot(direction) * (length - hit.distance);
        if shortfall <= 0.5 * clearance {
            break;
        }
        kept += hit.normal * shortfall;
    }
    sweep.a.frame_at(1.0).rotation * (kept - end)
}
