//! What is near a soft, as convex pieces in its frame.

use super::Soft;
use super::rigid::{RigidCopies, turn_of};
use crate::body::{Displacement, Travel, Velocity};
use crate::collider::{Combine, Material};
use crate::math::{Aabb, Isometry, Pose, Quat, Vec3A};
use crate::narrow::Piece as ShapePiece;
use crate::shape::{Shape, Triangle};
use crate::storage::ColliderId;
use crate::world::World;

/// An edge of a mesh is a ridge if it bends by more than this tangent.
const LEAST_BEND: f32 = 0.01;

/// A capsule that moves steadily through a step, and stands for a part of the figure that wears a cloth.
#[derive(Clone, Copy)]
pub struct Guard {
    /// As the step begins.
    pub pose: Pose,
    /// About its middle.
    pub velocity: Velocity,
    /// In metres.
    pub radius: f32,
    /// Half the length of its core, which lies along y.
    pub half_length: f32,
}

/// A collider or a guard, as it was when contacts were last found.
pub struct Obstacle {
    pub copy: u32,
    /// Where that copy's centre of mass was, and how far it had gone in the step.
    pub center: Vec3A,
    pub shift: Displacement,
    pub swing_radius: f32,
    /// How far it may move before contacts must be found again.
    pub margin: f32,
    pub surface_velocity: Vec3A,
    /// For a one-way collider, the side on which it is solid. Otherwise zero.
    pub solid_side: Vec3A,
}

pub enum Form {
    /// Particles and elements both meet it.
    Solid(Shape, Isometry),
    /// Only particles meet it. If it has no underside, this is the way up through the solid ground below.
    Facet(Triangle, Vec3A),
    /// An edge of a facet, as a capsule with no radius. Only elements meet it.
    Ridge(Shape, Isometry),
}

pub struct Piece {
    pub obstacle: u32,
    pub friction: f32,
    pub bounds: Aabb,
    pub form: Form,
}

/// Working memory for finding them.
#[derive(Default)]
pub struct Pieces {
    pub list: Vec<Piece>,
    /// Colliders, each with its serial number above its id.
    found: Vec<u64>,
}

/// The frame of a capsule between two points, and half of its length.
#[inline(never)]
pub fn capsule_between([start, end]: [Vec3A; 2]) -> (Isometry, f32) {
    let (along, length) = (end - start).normalize_and_length();
    let rotation = Quat::from_rotation_arc(Vec3A::Y.into(), (along * along.y.signum()).into());
    (Isometry { rotation, translation: start.midpoint(end) }, 0.5 * length)
}

#[inline(never)]
pub fn mixed_friction(own: &Material, other: &Material, friction: f32) -> f32 {
    Combine::mix([own.friction_combine, other.friction_combine], [own.friction, friction])
        .unwrap_or((own.friction * friction).sqrt())
}

impl Soft {
    /// Whether its filter lets it collide with a collider.
    #[inline(never)]
    pub(super) fn may_meet(&self, world: &World, id: ColliderId) -> bool {
        let (other, own) = (&world.colliders[id], world.colliders[self.collider].properties.filter);
        !(own.sensor || other.properties.filter.sensor || self.properties.wearer == Some(other.body))
            && own.matches(other.properties.filter)
            && !world.is_pair_excluded([self.body, other.body])
    }

    /// Visits the colliders of rigid bodies that it may meet, and that are set to be in a `region` during the step.
    #[inline(never)]
    pub(super) fn for_each_collider_near(&self, world: &World, region: Aabb, visit: &mut dyn FnMut(ColliderId)) {
        let region = region.placed_at(self.origin);
        let mut test = |id: ColliderId| {
            let (collider, body) = (&world.colliders[id], world.collider_body(id));
            // A tree's AABBs have room to spare, by an amount that depends on the past.
            let is_near = || collider.bounds(world.pose(body), world.bodies.paths[body].next).overlaps(region);
            if !collider.properties.filter.is_soft && self.may_meet(world, id) && is_near() {
                visit(id);
            }
        };
        world.broad.for_each_overlap(region, &mut |proxy| match proxy.compound() {
            Some(body) => world.colliders_of(body).for_each(&mut test),
            None => test(proxy.collider()),
        });
    }

    /// Finds its obstacles and their `pieces` in a `region`, as they were when this substep began.
    pub(super) fn gather(&mut self, world: &World, region: Aabb, copies: &mut RigidCopies, pieces: &mut Pieces) {
        let mut found = std::mem::take(&mut pieces.found);
        self.contacts.obstacles.clear();
        pieces.list.clear();
        self.for_each_collider_near(world, region, &mut |id| {
            found.push(u64::from(world.colliders[id].serial) << 32 | u64::from(id.0));
        });
        found.sort_unstable();
        let own = &world.colliders[self.collider].properties.material;
        for id in found.drain(..).map(|key| ColliderId(key as u32)) {
            let collider = &world.colliders[id];
            let (copy, material) = (copies.of(world, collider.body, self.is_restless()), &collider.properties.material);
            let (frame, margin) =
                self.add_obstacle(copies, copy, world.collider_pose(id), collider.swing_radius, material);
            self.add_pieces(&collider.shape, frame, region.grown(margin), [own, material], pieces);
        }
        for index in 0..self.guards.len() {
            let (Guard { pose, radius, half_length, .. }, material) = (self.guards[index], &Material::default());
            let (frame, margin) =
                self.add_obstacle(copies, self.pace.first_guard + index as u32, pose, half_length, material);
            self.add_pieces(
                &Shape::Capsule { radius, half_length },
                frame,
                region.grown(margin),
                [own, material],
                pieces,
            );
        }
        pieces.found = found;
    }

    /// Takes the `pose` that it began the step in. Returns its frame now, and its margin.
    #[inline(never)]
    fn add_obstacle(
        &mut self,
        copies: &RigidCopies,
        copy: u32,
        pose: Pose,
        swing_radius: f32,
        material: &Material,
    ) -> (Isometry, f32) {
        let (mover, mut frame) = (&copies.list[copy as usize], pose.relative_to(self.origin));
        let stride = mover.velocity.get() * self.pace.clock.h;
        let (shift, mut center, mut margin) = (mover.shift.get() - stride, Vec3A::ZERO, 0.0);
        if copy != 0 {
            let turn = turn_of(shift.angular);
            center = (mover.center - self.origin).as_vec3a() + shift.linear;
            frame.translation = center + turn * (pose.position - mover.center).as_vec3a();
            frame.rotation = turn * frame.rotation;
            margin = self.margin_for(Travel::new(stride, swing_radius).against(Travel::default()));
        }
        let [surface_velocity, solid_side] =
            [frame.rotation * material.surface_velocity, frame.rotation * material.one_way];
        self.contacts.obstacles.push(Obstacle {
            copy,
            center,
            shift,
            swing_radius,
            margin,
            surface_velocity,
            solid_side,
        });
        (frame, margin)
    }

    /// Adds those of the last obstacle.
    #[inline(never)]
    fn add_pieces(
        &self,
        shape: &Shape,
        frame: Isometry,
        region: Aabb,
        [own, other]: [&Material; 2],
        pieces: &mut Pieces,
    ) {
        let obstacle = self.contacts.obstacles.len() as u32 - 1;
        let mut add = |bounds: Aabb, friction: f32, form: Form| {
            if bounds.overlaps(region) {
                pieces.list.push(Piece { obstacle, friction: mixed_friction(own, other, friction), bounds, form });
            }
        };
        if !shape.has_triangles() {
            return add(shape.bounds(frame), other.friction, Form::Solid(shape.clone(), frame));
        }
        shape.for_each_triangle(region.transformed(frame.inverse()), &mut |local| {
            let ShapePiece::Triangle { thickness, .. } = ShapePiece::of(shape, local) else { return };
            let given = shape.materials().get(shape.face(local.index).material as usize).map(|material| material[0]);
            let friction = given.filter(|&friction| friction >= 0.0).unwrap_or(other.friction);
            let (mut triangle, up) = (*local, frame.rotation * (Vec3A::Y * thickness));
            triangle.vertices.iter_mut().for_each(|vertex| *vertex = frame.transform_point(*vertex));
            add(triangle.bounds().swept(-up), friction, Form::Facet(triangle, up));
            for edge in (0..3).filter(|&edge| owns_ridge(shape, local, edge, thickness == 0.0)) {
                let (frame, half_length) = capsule_between(triangle.edge(edge));
                let ridge = Form::Ridge(Shape::Capsule { radius: 0.0, half_length }, frame);
                add(Aabb::of_points(triangle.edge(edge)), friction, ridge);
            }
        });
    }
}

/// Whether an edge is a ridge, and this is the one of its triangles that stands for it.
fn owns_ridge(shape: &Shape, triangle: &Triangle, edge: usize, has_underside: bool) -> bool {
    let (wing, front) = (shape.wing(triangle, edge), triangle.area_vector().normalize_or_zero());
    let is_convex = |side: &Vec3A| triangle.is_convex_at(edge, wing, *side, LEAST_BEND);
    triangle.opposite(edge).to_array() <= wing.to_array()
        && [front, -front][..=usize::from(has_underside)].iter().any(is_convex)
}
