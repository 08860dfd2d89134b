//! The last resort of CCD: a ray cast along the path of a shape's centre, and a position correction if it tunnels.
//!
//! Contacts can fail to stop a shape that is crushed by far heavier bodies, or a rod that spins faster than its sweep
//! can follow. As long as the centre stays on its own side, the next step's contact pushes the shape out the right way.

use super::{ColliderId, Continuous, Results, Straddles, World};
use crate::broad::pair_of;
use crate::contact::GroundSide;
use crate::math::{Aabb, Vec3A, min};
use crate::narrow::SweptPair;
use crate::shape::Shape;

/// How far from the surface a centre is kept, as a share of its shape's inner radius.
const CLEARANCE: f32 = 0.25;

/// A centre is corrected only once it has lost this share of its clearance, so that a corrected centre is not corrected
/// again.
const CORRECTION_THRESHOLD: f32 = 0.5;

/// A centre that is deflected by one face may hit another, up to the three of a corner.
const MAX_FACES: usize = 3;

/// The most corrections for one chord. One face's correction can undo another's, so each face gets two.
const MAX_CORRECTIONS: usize = 2 * MAX_FACES;

/// In a rotating shape's frame, a centre's path is curved. It is approximated by chords that each span at most this
/// angle, in radians.
const CHORD_TURN: f32 = 0.25;

/// Enough chords for any rotation that substeps can follow. The limit bounds the work if the solver has diverged.
const MAX_CHORDS: f32 = 512.0;

impl Continuous {
    /// For each guarded pair, moves the second shape back if its centre would end up behind the first shape.
    pub(super) fn guard_centers(
        &mut self,
        world: &mut World,
        guarded: &mut Vec<u64>,
        straddles: &Straddles,
        results: &mut Results,
    ) {
        world.sort_pairs(guarded);
        // One wall's correction can send a centre into another wall, so the bodies that were moved are checked again.
        for round in 0..=MAX_FACES {
            for &key in &*guarded {
                // The last round corrects only against scenery, which takes priority.
                let pair = world.scene().order(pair_of(key));
                if round < MAX_FACES || !world.bodies.records[world.collider_body(pair[0])].is_dynamic() {
                    self.guard(world, pair, straddles, results);
                }
            }
            self.pushed.sort_unstable();
            let was_pushed = |id: ColliderId| self.pushed.binary_search(&world.colliders[id].body.0.into()).is_ok();
            guarded.retain(|&key| pair_of(key).into_iter().any(was_pushed));
            self.pushed.clear();
        }
        guarded.clear();
    }

    fn guard(&mut self, world: &mut World, pair: [ColliderId; 2], straddles: &Straddles, results: &mut Results) {
        let body = world.collider_body(pair[1]);
        if !(world.is_awake(body) && world.bodies.records[body].is_dynamic()) || straddles.may_be_tangled(world, pair) {
            return;
        }
        // What is being lifted out of the ground comes up from any depth.
        if matches!(world.colliders[pair[0]].shape, Shape::Heightfield(_))
            && world
                .contacts
                .find(pair, world.scene())
                .is_some_and(|id| world.contacts.records[id].ground_side == GroundSide::Buried)
        {
            return;
        }
        let collider_pair = world.scene().collider_pair(pair, |body| results.displacement(&world.bodies, body));
        let push = if collider_pair.is_one_way() { Vec3A::ZERO } else { push_back(&collider_pair.swept_pair) };
        if push != Vec3A::ZERO {
            let push = Vec3A::select(world.bodies.records[body].properties.locks.linear(), Vec3A::ZERO, push);
            results.displacements[world.bodies.solver_slot(body) as usize].linear += push;
            world.invalidate_contacts(body);
            self.pushed.push(body.0.into());
        }
    }
}

/// The translation, along the world's axes, that leaves the second shape's centre in front of the first.
fn push_back(SweptPair { a, b, sweep, .. }: &SweptPair) -> Vec3A {
    let center_at = |time: f32| sweep.relative_at(time).transform_point(b.center());
    let turn = sweep.a.displacement.angular.length();
    let (chords, clearance) = (1 + min(turn / CHORD_TURN, MAX_CHORDS) as u32, CLEARANCE * b.inner_radius());
    let mut end = center_at(0.0);
    let mut corrected = end;
    for chord in 1..=chords {
        let (start, last) = (corrected, std::mem::replace(&mut end, center_at(chord as f32 / chords as f32)));
        corrected = end + (start - last);
        for _ in 0..MAX_CORRECTIONS {
            let Some(push) = crossing_correction(a, start, corrected, clearance)
                .or_else(|| grazing_correction(a, corrected, clearance))
            else {
                break;
            };
            corrected += push;
        }
    }
    sweep.a.frame_at(1.0).rotation * (corrected - end)
}

/// The correction for a centre whose path from `start` to `end` enters the shape, or nearly does.
fn crossing_correction(shape: &Shape, start: Vec3A, end: Vec3A, clearance: f32) -> Option<Vec3A> {
    let (direction, length) = (end - start).normalize_and_length();
    let hit = shape.cast_ray(start, direction, length + clearance).filter(|hit| hit.distance > 0.0)?;
    let shortfall = clearance - hit.normal.dot(direction) * (length - hit.distance);
    (shortfall > CORRECTION_THRESHOLD * clearance).then(|| hit.normal * shortfall)
}

/// The correction for a centre that has approached a triangle at a shallow angle, so closely that rounding could let it
/// through.
fn grazing_correction(shape: &Shape, center: Vec3A, clearance: f32) -> Option<Vec3A> {
    let mut push = None;
    shape.for_each_triangle(Aabb::around(center, Vec3A::splat(clearance)), &mut |triangle| {
        let normal = triangle.area_vector().normalize_or_zero();
        let outward = normal * normal.dot(center - triangle.vertices[0]).signum();
        let hit =
            || shape.cast_ray(center, -outward, CORRECTION_THRESHOLD * clearance).filter(|hit| hit.distance > 0.0);
        push = push.or_else(|| hit().map(|hit| hit.normal * (clearance - hit.distance)));
    });
    push
}
