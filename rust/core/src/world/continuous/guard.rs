//! The last resort of continuous collision: a centre that would still end up behind something is put back in front.
//!
//! Contacts can lose a shape that is crushed by far heavier ones, or a rod that whirls faster than its sweep can
//! follow. As long as its centre stays on its own side, the next step's contact pushes it out the right way.

use super::{ColliderId, Continuous, World};
use crate::broad::pair_of;
use crate::math::{Aabb, Vec3A, min};
use crate::narrow::SweptPair;
use crate::shape::Shape;

/// How far from the surface a centre is kept, as a share of its shape's inner radius.
const CLEARANCE: f32 = 0.25;

/// A centre that is turned aside by one face may meet another, up to the three of a corner.
const MAX_FACES: usize = 3;

/// Seen from a shape that turns, a centre's path is curved. It is followed in chords that span at most this, in radians.
const CHORD_TURN: f32 = 0.25;

/// That is enough for any turn that substeps can follow, and bounds the work if a solve has gone astray.
const MOST_CHORDS: f32 = 512.0;

impl World {
    /// Moves the centres of the guarded pairs' second shapes back, where they would end up behind the first.
    pub(super) fn guard_centers(&mut self, Continuous { guarded, pushed, .. }: &mut Continuous) {
        self.sort_pairs(guarded);
        // One wall's push can send a centre into another, so the bodies that were pushed are gone over again.
        for round in 0..=MAX_FACES {
            for &key in &*guarded {
                // Scenery has the last word.
                let pair = self.scene().order(pair_of(key));
                if round < MAX_FACES || !self.bodies.records[self.collider_body(pair[0])].is_dynamic() {
                    self.guard(pair, pushed);
                }
            }
            pushed.sort_unstable();
            let was_pushed = |id: ColliderId| pushed.binary_search(&self.colliders[id].body.0.into()).is_ok();
            guarded.retain(|&key| pair_of(key).into_iter().any(was_pushed));
            pushed.clear();
        }
        guarded.clear();
    }

    fn guard(&mut self, pair: [ColliderId; 2], pushed: &mut Vec<u64>) {
        let body = self.collider_body(pair[1]);
        if !(self.is_awake(body) && self.bodies.records[body].is_dynamic()) || self.may_be_tangled(pair) {
            return;
        }
        let meeting = self.scene().meeting(pair, |body| self.solver.displacement(&self.bodies, body));
        let push = if meeting.is_one_way() { Vec3A::ZERO } else { push_back(&meeting.swept_pair) };
        if push != Vec3A::ZERO {
            let push = Vec3A::select(self.bodies.records[body].properties.locks.linear(), Vec3A::ZERO, push);
            self.solver.results.displacements[self.bodies.solver_slot(body) as usize].linear += push;
            self.invalidate_contacts(body);
            pushed.push(body.0.into());
        }
    }
}

/// The translation, along the world's axes, that leaves the second shape's centre in front of the first.
fn push_back(SweptPair { a, b, sweep, .. }: &SweptPair) -> Vec3A {
    let center_at = |time: f32| sweep.relative_at(time).transform_point(b.center());
    let turn = sweep.a.displacement.angular.length();
    let (chords, clearance) = (1 + min(turn / CHORD_TURN, MOST_CHORDS) as u32, CLEARANCE * b.inner_radius());
    let mut end = center_at(0.0);
    let mut kept = end;
    for chord in 1..=chords {
        let (start, last) = (kept, std::mem::replace(&mut end, center_at(chord as f32 / chords as f32)));
        kept = end + (start - last);
        for _ in 0..2 * MAX_FACES {
            let Some(push) = crossing(a, start, kept, clearance).or_else(|| grazing(a, kept, clearance)) else { break };
            kept += push;
        }
    }
    sweep.a.frame_at(1.0).rotation * (kept - end)
}

/// The push that a centre needs if its way from `start` to `end` leads into the shape, or nearly.
fn crossing(shape: &Shape, start: Vec3A, end: Vec3A, clearance: f32) -> Option<Vec3A> {
    let (direction, length) = (end - start).normalize_and_length();
    let hit = shape.cast_ray(start, direction, length + clearance).filter(|hit| hit.distance > 0.0)?;
    let shortfall = clearance - hit.normal.dot(direction) * (length - hit.distance);
    (shortfall > 0.5 * clearance).then(|| hit.normal * shortfall)
}

/// The push that a centre needs if it has crept up to a triangle at a slant, until rounding would let it through.
fn grazing(shape: &Shape, center: Vec3A, clearance: f32) -> Option<Vec3A> {
    let mut push = None;
    shape.for_each_triangle(Aabb::around(center, Vec3A::splat(clearance)), &mut |triangle| {
        let normal = triangle.area_vector().normalize_or_zero();
        let outward = normal * normal.dot(center - triangle.vertices[0]).signum();
        let hit = || shape.cast_ray(center, -outward, 0.5 * clearance).filter(|hit| hit.distance > 0.0);
        push = push.or_else(|| hit().map(|hit| hit.normal * (clearance - hit.distance)));
    });
    push
}
