//! What is around one character. It is gathered from the trees once, and then serves all the queries of a step.

use super::piece::{Capsule, Core, Facet, Nearest, Solid};
use crate::math::{Aabb, DVec3, Isometry, Vec3A};
use crate::narrow::Piece as ShapePiece;
use crate::shape::Shape;
use crate::storage::{BodyId, ColliderId};
use crate::world::World;

/// The rounding error of a point in a mesh's frame, as a share of its coordinates.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A collider that is near.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub collider: ColliderId,
    pub body: BodyId,
    /// For a one-way collider, the side on which it is solid. Otherwise zero.
    pub solid_side: Vec3A,
    pub is_character: bool,
    /// Whether queries look through it for now.
    pub is_ignored: bool,
}

#[derive(Clone, Copy)]
pub enum Form {
    Facet(Facet),
    Solid(Solid),
    Capsule(Capsule),
}

/// A convex part of an obstacle.
#[derive(Clone, Copy)]
pub struct Piece {
    pub bounds: Aabb,
    /// The index of its obstacle.
    pub obstacle: usize,
    pub form: Form,
}

/// The obstacles whose AABBs reach into a region.
pub struct Surroundings {
    /// That region.
    pub covered: Aabb,
    pub obstacles: Vec<Obstacle>,
    pub pieces: Vec<Piece>,
    /// The colliders that are being gathered, each with its serial number above its id.
    found: Vec<u64>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { covered: Aabb::EMPTY, obstacles: Vec::new(), pieces: Vec::new(), found: Vec::new() }
    }
}

impl Surroundings {
    /// Gathers the colliders in a `region` that is measured from `origin`. `capsule_of` gives that of another character.
    #[inline(never)]
    pub fn gather(
        &mut self,
        world: &World,
        (origin, region): (DVec3, Aabb),
        is_obstacle: &dyn Fn(ColliderId) -> bool,
        capsule_of: &dyn Fn(ColliderId) -> Option<Capsule>,
    ) {
        let Self { covered, obstacles, pieces, found } = self;
        *covered = region;
        obstacles.clear();
        pieces.clear();
        world.visit_colliders_near(region.placed_at(origin), &mut |id| {
            if is_obstacle(id) {
                found.push(u64::from(world.colliders[id].serial) << 32 | u64::from(id.0));
            }
        });
        // The order of the trees must have no effect.
        found.sort_unstable();
        for id in found.drain(..).map(|key| ColliderId(key as u32)) {
            let (collider, pose, obstacle) = (&world.colliders[id], world.collider_pose(id), obstacles.len());
            let (shape, capsule) = (&collider.shape, capsule_of(id));
            let start = pose.rotation.as_dquat().normalize().conjugate() * (origin - pose.position);
            let (known, mut add) = (pieces.len(), |bounds: Aabb, form: Form| {
                // A tree's AABBs have room to spare, by an amount that depends on the past.
                if bounds.overlaps(region) {
                    pieces.push(Piece { bounds, obstacle, form });
                }
            });
            if let Some(capsule) = capsule {
                add(capsule.bounds(), Form::Capsule(capsule));
            } else if shape.has_triangles() {
                let frame = Isometry { rotation: pose.rotation.conjugate(), translation: start.as_vec3a() };
                let local = region.transformed(frame).grown(ROUNDING * frame.translation.abs().max_element());
                let (axes, remainder) = (pose.rotation, (start - frame.translation.as_dvec3()).as_vec3a());
                let axes = crate::math::Mat3A::from_quat(axes);
                shape.for_each_triangle(local, &mut |triangle| {
                    let ShapePiece::Triangle { thickness, .. } = ShapePiece::of(shape, triangle) else { return };
                    let facet = Facet {
                        vertices: triangle.vertices.map(|vertex| axes * (vertex - frame.translation - remainder)),
                        normal: axes * triangle.area_vector().normalize_or(Vec3A::Y),
                        solid_below: axes.y_axis * -thickness,
                        index: triangle.index,
                    };
                    add(facet.bounds(), Form::Facet(facet));
                });
            } else {
                let frame = pose.relative_to(origin);
                let bounds = shape.bounds(frame).grown(ROUNDING * frame.translation.abs().max_element());
                add(bounds, Form::Solid(Solid { rotation: pose.rotation, start }));
            }
            if pieces.len() > known {
                obstacles.push(Obstacle {
                    collider: id,
                    body: collider.body,
                    solid_side: pose.rotation * collider.properties.material.one_way,
                    is_character: capsule.is_some(),
                    is_ignored: false,
                });
            }
        }
    }

    /// Where a piece is nearest to the `core` of a capsule of some `radius`. Beyond that radius there may be no answer.
    #[inline(never)]
    pub fn nearest(&self, world: &World, piece: &Piece, core: Core, radius: f32, reach: f32) -> Option<Nearest> {
        match &piece.form {
            Form::Facet(facet) => facet.nearest(core, reach),
            Form::Solid(solid) => solid.nearest(self.shape_of(world, piece), core, radius),
            Form::Capsule(capsule) => Some(capsule.nearest(core)),
        }
    }

    /// How far a ray goes to meet a piece, and the normal there. It meets no characters.
    pub fn cast_ray(
        &self,
        world: &World,
        piece: &Piece,
        [origin, direction]: [Vec3A; 2],
        reach: f32,
    ) -> Option<(f32, Vec3A)> {
        match &piece.form {
            Form::Facet(facet) => facet.cast_ray(origin, direction).filter(|&(distance, _)| distance <= reach),
            Form::Solid(solid) => solid.cast_ray(self.shape_of(world, piece), origin, direction, reach),
            Form::Capsule(_) => None,
        }
    }

    fn shape_of<'a>(&self, world: &'a World, piece: &Piece) -> &'a Shape {
        &world.colliders[self.obstacles[piece.obstacle].collider].shape
    }
}
