//! Which joints hold a character. Those that keep a distance or pin a point count, as tethers along the line between their anchors.

use arrayvec::ArrayVec;

use super::mover::Mover;
use crate::math::{DVec3, Vec3A};
use crate::solver::{Coordinates, Drive, Freedom, JointConstraint};
use crate::storage::{BodyId, JointId};
use crate::world::World;

/// The most bodies that count as attached to one character.
const MAX_ATTACHED: usize = 128;

/// The most tethers that hold one character.
const MAX_TETHERS: usize = 8;

/// A rope that the solver has a part in is kept this many skins short of taut. Otherwise the solver would hold the far end to
/// a capsule that it takes for immovable.
const SLACK: f32 = 4.0;

/// A light dynamic body that joints lead to from a character, directly or through others of its kind.
#[derive(Clone, Copy)]
pub struct Attached {
    pub body: BodyId,
    /// The character's joint that the way starts with, and the last one on it.
    joints: [JointId; 2],
    /// The farthest that the last one's anchor on this body can be from the character's own anchor.
    reach: f32,
}

/// One joint, or a chain of them, as the step starts.
#[derive(Clone, Copy)]
pub struct Tether {
    /// The joint, if it is just one.
    pub joint: Option<JointId>,
    /// What is at its other end, unless that is the world.
    pub other: Option<BodyId>,
    /// Its anchor there.
    pub anchor: Vec3A,
    /// How far that is set to move in the step.
    pub travel: Vec3A,
    /// From the character's feet to its own anchor.
    pub arm: Vec3A,
    /// The least and the greatest distance between the anchors.
    pub limits: [f32; 2],
    pub drives: [Option<Drive>; 2],
    /// Whether the solver makes the other end follow.
    pub is_followed: bool,
}

pub type Tethers = ArrayVec<Tether, MAX_TETHERS>;

/// The least and the greatest distance that a joint allows between its anchors, if it is of a kind that makes a tether.
fn limits_of(joint: &JointConstraint) -> Option<[f32; 2]> {
    let axes = &joint.settings.axes;
    match (joint.settings.coordinates, axes[0].freedom) {
        (Coordinates::Frames, _) => {
            axes[..3].iter().all(|axis| axis.freedom == Freedom::Locked(0.0)).then_some([0.0; 2])
        }
        (_, Freedom::Locked(length)) => Some([length; 2]),
        (_, Freedom::Limited { lower, upper }) => Some([lower, upper]),
        (_, Freedom::Free) => Some([0.0, f32::INFINITY]),
    }
}

/// What is at the other end of one of a body's joints, unless that is the world.
fn far_end(joint: &JointConstraint, body: BodyId) -> Option<BodyId> {
    if joint.moving == body { joint.base } else { Some(joint.moving) }
}

impl World {
    /// Lists what is attached to a body, of up to some `mass` each. `visit` is told of each joint that leads from one of those to
    /// something that is not light, with the reach of its far anchor.
    #[inline(never)]
    pub(super) fn find_attached(
        &self,
        (body, mass): (BodyId, f32),
        attached: &mut Vec<Attached>,
        visit: &mut dyn FnMut(Attached, &JointConstraint, f32),
    ) {
        attached.clear();
        if self.bodies.records[body].joint_count == 0 {
            return;
        }
        for count in 0_usize.. {
            let from = count.checked_sub(1).map(|index| attached.get(index).copied());
            let Some(link) = from.map_or(Some(body), |from| from.map(|it| it.body)) else { return };
            let from = from.flatten();
            for id in self.joints_in_order(Some(link)) {
                let joint = self.joints.constraint(id);
                let so_far = from.map_or(0.0, |from| {
                    let entry = self.anchor_of(self.joints.constraint(from.joints[1]), Some(link));
                    from.reach + (self.anchor_of(joint, Some(link)) - entry).as_vec3a().length()
                });
                let reach = so_far + limits_of(joint).map_or(f32::INFINITY, |[_, most]| most);
                match far_end(joint, link) {
                    Some(other) if other == body || attached.iter().any(|known| known.body == other) => {}
                    Some(other) if self.mass_of(other) <= mass => {
                        let joints = [from.map_or(id, |from| from.joints[0]), id];
                        attached.extend((attached.len() < MAX_ATTACHED).then_some(Attached {
                            body: other,
                            joints,
                            reach,
                        }));
                    }
                    _ => from.into_iter().for_each(|from| visit(from, joint, reach)),
                }
            }
        }
    }

    /// Where a joint's anchor on one of its ends is, in the world.
    #[inline(never)]
    fn anchor_of(&self, joint: &JointConstraint, end: Option<BodyId>) -> DVec3 {
        let local = joint.settings.frames[usize::from(end == Some(joint.moving))].position;
        end.map_or(local, |body| self.pose(body).transform_point(local.as_vec3a()))
    }
}

impl Mover<'_> {
    /// Finds the workspace's `attached` and `tethers`.
    ///
    /// A chain of light links would stretch under a character, and make it bounce. So the character is also tethered straight
    /// to what the chain hangs from (Kim, Chentanez and Müller, "Long Range Attachments", 2012).
    pub fn find_tethers(&mut self) {
        let (world, body) = (self.world, self.character.body);
        let (mut attached, mut tethers) = (std::mem::take(&mut self.workspace.attached), Tethers::new());
        let mut add = |tether: Option<Tether>| tethers.extend(tether.filter(|_| !tethers.is_full()));
        if world.bodies.records[body].joint_count > 0 {
            for joint in world.joints_in_order(Some(body)).map(|id| world.joints.constraint(id)) {
                add(limits_of(joint).and_then(|limits| self.tether_of([joint; 2], far_end(joint, body), limits)));
            }
        }
        world.find_attached((body, self.build.mass), &mut attached, &mut |link, last, reach| {
            let first = world.joints.constraint(link.joints[0]);
            add(reach
                .is_finite()
                .then(|| self.tether_of([first, last], far_end(last, link.body), [0.0, reach]))
                .flatten());
        });
        (self.workspace.attached, self.workspace.tethers) = (attached, tethers);
    }

    /// The tether from the character's anchor of the first joint to the `other` end of the last.
    #[inline(never)]
    fn tether_of(
        &self,
        [first, last]: [&JointConstraint; 2],
        other: Option<BodyId>,
        mut limits: [f32; 2],
    ) -> Option<Tether> {
        let (world, timestep, slack) = (self.world, self.context.timestep, SLACK * self.build.skin());
        let (anchor, is_chain) = (self.to_local(world.anchor_of(last, other)), first.id != last.id);
        let (mut travel, mut is_dynamic, mut is_followed) = (Vec3A::ZERO, false, false);
        if let Some(other) = other {
            let record = &world.bodies.records[other];
            if !record.properties.enabled {
                return None;
            }
            is_dynamic = record.is_dynamic();
            is_followed = is_dynamic && (world.mass_of(other) <= self.build.mass || limits[1] - limits[0] < slack);
            travel = self.travel_of(other, anchor);
            if is_followed {
                travel += record.properties.acceleration(world.settings().gravity) * (timestep * timestep);
            }
        }
        if (is_chain || is_dynamic) && !is_followed && limits[1] - limits[0] > slack {
            limits[1] -= slack;
        }
        let has_drives = !is_chain && first.settings.coordinates == Coordinates::Distance;
        Some(Tether {
            joint: (!is_chain).then_some(first.id),
            other,
            anchor,
            travel,
            arm: self.to_local(world.anchor_of(first, Some(self.character.body))),
            limits,
            drives: if has_drives { first.settings.axes[0].drives } else { [None; 2] },
            is_followed,
        })
    }
}
