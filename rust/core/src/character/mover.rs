//! A character's capsule while its next position is worked out, and the queries about it. The world stands still.

use super::bounds::Bound;
use super::crowd::Crowd;
use super::piece::{Core, Nearest};
use super::surroundings::{Form, Obstacle, Piece, Surroundings};
use super::tethers::{Attached, Tethers};
use super::{Build, Character, Hit, Rejections};
use crate::collider::Filter;
use crate::math::{Aabb, DVec3, Vec3A, max, min};
use crate::storage::{BodyId, ColliderId};
use crate::tolerance::ONE_WAY_ALIGNMENT;
use crate::world::World;

/// How far off a surface still counts as touched, in skins.
pub const REACH: f32 = 2.0;

/// Surfaces whose heights differ by less than this many skins count as one.
const FLUSH: f32 = 0.3;

/// Normals that agree to this cosine are the same.
const SAME_WAY: f32 = 1.0 - 1e-6;

/// A sweep that nears a surface by less than this, in metres for each metre, runs along it.
const PARALLEL: f32 = 1e-4;

/// A sweep ends within this many skins of its depth.
const PRECISION: f32 = 0.02;

/// The most advances toward one piece. A sweep that needs more only grazes it.
const MAX_ADVANCES: usize = 32;

/// A surface at the capsule.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub body: BodyId,
    pub collider: ColliderId,
    pub point: Vec3A,
    pub normal: Vec3A,
    /// How far the capsule has sunk in. A gap is negative.
    pub depth: f32,
    pub triangle: Option<u32>,
    pub is_character: bool,
}

impl Touch {
    /// Whether another touch, which is no deeper, only repeats this one, or is with an edge that lies flush with it.
    fn hides(&self, other: &Self, flush: f32) -> bool {
        let height = self.normal.dot(other.point - self.point);
        if self.collider == other.collider {
            height <= flush
        } else {
            height.abs() <= flush && self.normal.dot(other.normal) < SAME_WAY && !other.is_character
        }
    }
}

/// Which of the obstacles the queries see.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// All but the other characters.
    Things,
    /// Those but for one body.
    ThingsBut(BodyId),
    /// Those but for a platform, and for all that makes its travel with it.
    ThingsNotCarried(BodyId, Vec3A),
    Only(BodyId),
}

/// Working memory for moving characters, one after another.
#[derive(Default)]
pub struct Workspace {
    pub(super) surroundings: Surroundings,
    /// What [`Mover::feel`] last found, deepest first.
    pub(super) touches: Vec<Touch>,
    /// What the slides of this move have touched, one slide after another.
    pub(super) met: Vec<Touch>,
    pub(super) bounds: Vec<Bound>,
    /// The one-way colliders that the capsule is on its way through.
    passing: Vec<ColliderId>,
    pub(super) attached: Vec<Attached>,
    pub(super) tethers: Tethers,
    /// The kinematic bodies that could run into it.
    pub(super) shovers: Vec<BodyId>,
}

/// What is the same for all the characters of a step.
pub struct Context<'a> {
    pub world: &'a World,
    pub crowd: &'a Crowd,
    pub is_rejected: Rejections<'a>,
    pub timestep: f32,
}

/// One character, part of the way through its move.
pub struct Mover<'a> {
    pub world: &'a World,
    pub context: &'a Context<'a>,
    /// Among the characters of the step.
    pub index: usize,
    pub character: &'a mut Character,
    pub build: Build,
    pub up: Vec3A,
    /// Where the feet started. Points are measured from there.
    pub origin: DVec3,
    /// Of the feet.
    pub position: Vec3A,
    pub workspace: &'a mut Workspace,
    filter: Filter,
    scope: Scope,
    /// The core that the touches were found for, while they hold.
    felt: Option<Core>,
}

impl<'a> Mover<'a> {
    pub fn new(context: &'a Context, index: usize, character: &'a mut Character, workspace: &'a mut Workspace) -> Self {
        let (world, body) = (context.world, character.body);
        let own = world.colliders_of(body).map(|id| &world.colliders[id]).min_by_key(|collider| collider.serial);
        workspace.surroundings.covered = Aabb::EMPTY;
        workspace.met.clear();
        workspace.passing.clear();
        let mut mover = Self {
            world,
            context,
            index,
            build: character.build,
            up: character.up,
            origin: world.pose(body).position,
            position: Vec3A::ZERO,
            character,
            workspace,
            filter: own.map(|collider| collider.properties.filter).unwrap_or_default(),
            scope: Scope::All,
            felt: None,
        };
        mover.find_tethers();
        mover
    }

    pub fn is_walkable(&self, normal: Vec3A) -> bool {
        normal.dot(self.up) >= self.build.slope_cosine
    }

    /// A vector without its vertical part.
    pub fn flatten(&self, vector: Vec3A) -> Vec3A {
        vector.reject_from_normalized(self.up)
    }

    pub fn to_world(&self, point: Vec3A) -> DVec3 {
        self.origin + point.as_dvec3()
    }

    pub fn to_local(&self, point: DVec3) -> Vec3A {
        (point - self.origin).as_vec3a()
    }

    pub fn hit_of(&self, &Touch { body, collider, point, normal, triangle, .. }: &Touch) -> Hit {
        Hit { body, collider, point: self.to_world(point), normal, triangle }
    }

    pub fn core(&self) -> Core {
        self.character.core().map(|end| end + self.position)
    }

    pub fn set_scope(&mut self, scope: Scope) {
        (self.scope, self.felt) = (scope, None);
        for index in 0..self.workspace.surroundings.obstacles.len() {
            let Obstacle { body, is_character, .. } = self.workspace.surroundings.obstacles[index];
            self.workspace.surroundings.obstacles[index].is_ignored = match scope {
                Scope::All => false,
                Scope::Things => is_character,
                Scope::ThingsBut(other) => is_character || body == other,
                Scope::ThingsNotCarried(platform, travel) => {
                    is_character || body == platform || self.keeps_pace(body, self.position, travel)
                }
                Scope::Only(other) => body != other,
            };
        }
    }

    /// Whether a collider can stop it.
    pub fn meets(&self, id: ColliderId) -> bool {
        let (collider, own) = (&self.world.colliders[id], self.character.body);
        let filter = collider.properties.filter;
        collider.body != own
            && filter.is_rigid()
            && filter.matches(self.filter)
            && self.workspace.attached.iter().all(|link| link.body != collider.body)
            && !self.world.is_pair_excluded([own, collider.body])
            && !(self.context.is_rejected)(self.index, collider.body, id)
    }

    /// Makes sure that the surroundings hold all that is in a `region`.
    #[inline]
    pub fn cover(&mut self, region: Aabb) {
        if !self.workspace.surroundings.covered.contains(region) {
            self.gather(region);
        }
    }

    #[inline(never)]
    fn gather(&mut self, region: Aabb) {
        let mut surroundings = std::mem::take(&mut self.workspace.surroundings);
        let region = region.grown(2.0 * REACH * self.build.skin()).union(surroundings.covered);
        surroundings.gather(self.world, (self.origin, region), &|id| self.meets(id), &|id| self.capsule_of(id));
        self.workspace.surroundings = surroundings;
        self.set_scope(self.scope);
    }

    /// Finds the workspace's `touches`.
    #[inline(never)]
    pub fn feel(&mut self) {
        let (core, radius, skin) = (self.core(), self.build.radius, self.build.skin());
        if self.felt == Some(core) {
            return;
        }
        let (extent, reach) = (Aabb::of_points(core), radius + REACH * skin);
        self.cover(extent.grown(reach));
        self.felt = Some(core);
        let Workspace { surroundings, touches, passing, .. } = self.workspace;
        touches.clear();
        passing.clear();
        for piece in surroundings.pieces.iter().filter(|piece| piece.bounds.distance(extent) <= reach) {
            let obstacle = &surroundings.obstacles[piece.obstacle];
            let nearest =
                if obstacle.is_ignored { None } else { surroundings.nearest(self.world, piece, core, radius, reach) };
            let Some(nearest) = nearest.filter(|nearest| nearest.distance <= reach) else { continue };
            let touch = touch_of(obstacle, piece, nearest, radius);
            let is_open = |side: Vec3A| touch.depth > REACH * skin || side.dot(touch.normal) < ONE_WAY_ALIGNMENT;
            if obstacle.solid_side != Vec3A::ZERO && is_open(obstacle.solid_side) {
                passing.push(obstacle.collider);
            } else {
                touches.insert(touches.partition_point(|other| other.depth >= touch.depth), touch);
            }
        }
        let mut kept = 0;
        for index in 0..touches.len() {
            if !touches[..kept].iter().any(|deeper| deeper.hides(&touches[index], FLUSH * skin)) {
                touches[kept] = touches[index];
                kept += 1;
            }
        }
        touches.truncate(kept);
    }

    /// The share of a move that is clear, and what ends it. The capsule may sink into things by its skin, or as deep as it is
    /// already.
    ///
    /// It advances to the plane that separates it from a piece, again and again, which never goes too far (van den Bergen,
    /// "Ray Casting against General Convex Objects", 2004).
    #[inline(never)]
    pub fn cast(&mut self, translation: Vec3A) -> Option<(f32, Touch)> {
        let (start, radius, skin) = (self.core(), self.build.radius, self.build.skin());
        let (extent, least_closing) = (Aabb::of_points(start), PARALLEL * translation.length());
        self.cover(extent.swept(translation).grown(radius));
        let (surroundings, mut first, mut clear) = (&self.workspace.surroundings, None, 1.0);
        for piece in &surroundings.pieces {
            let obstacle = &surroundings.obstacles[piece.obstacle];
            if piece.bounds.distance(extent.swept(translation * clear)) > radius - skin
                || !self.stops(obstacle, translation)
            {
                continue;
            }
            let mut share = 0.0;
            for _ in 0..MAX_ADVANCES {
                let core = start.map(|end| end + translation * share);
                let Some(nearest) = surroundings.nearest(self.world, piece, core, radius, f32::INFINITY) else {
                    // A ground's surface cannot be met from below, but it can once the capsule has risen beside it.
                    break;
                };
                let (room, closing) = (nearest.distance - (radius - skin), -nearest.normal.dot(translation));
                if closing <= least_closing || room >= closing * (clear - share) {
                    break;
                }
                share += max(room, 0.0) / closing;
                if room <= PRECISION * skin {
                    (clear, first) = (min(share, clear), Some(touch_of(obstacle, piece, nearest, radius)));
                    break;
                }
            }
        }
        first.map(|touch| (clear, touch))
    }

    /// Makes as much of a move as is clear, and returns that share.
    pub fn sweep(&mut self, translation: Vec3A) -> f32 {
        let share = self.cast(translation).map_or(1.0, |(share, _)| share);
        self.position += translation * share;
        share
    }

    /// What lies first below a point, within `reach`. Its depth is how far below.
    #[inline(never)]
    pub fn ray_down(&mut self, origin: Vec3A, mut reach: f32) -> Option<Touch> {
        let (down, mut first) = (-self.up, None);
        let extent = Aabb { min: origin, max: origin }.swept(down * reach).grown(FLUSH * self.build.skin());
        self.cover(extent);
        let surroundings = &self.workspace.surroundings;
        for piece in surroundings.pieces.iter().filter(|piece| piece.bounds.overlaps(extent)) {
            let obstacle = &surroundings.obstacles[piece.obstacle];
            if self.stops(obstacle, down)
                && let Some((distance, normal)) = surroundings.cast_ray(self.world, piece, [origin, down], reach)
            {
                let touch =
                    touch_of(obstacle, piece, Nearest { distance, normal, point: origin + down * distance }, 0.0);
                (reach, first) = (distance, Some(Touch { depth: distance, ..touch }));
            }
        }
        first
    }

    /// Whether an obstacle can stop a cast that goes some way.
    fn stops(&self, obstacle: &Obstacle, heading: Vec3A) -> bool {
        !obstacle.is_ignored
            && (obstacle.solid_side == Vec3A::ZERO
                || obstacle.solid_side.dot(heading) < 0.0 && !self.workspace.passing.contains(&obstacle.collider))
    }
}

fn touch_of(obstacle: &Obstacle, piece: &Piece, Nearest { distance, normal, point }: Nearest, radius: f32) -> Touch {
    let Obstacle { body, collider, is_character, .. } = *obstacle;
    let triangle = if let Form::Facet(facet) = &piece.form { Some(facet.index) } else { None };
    Touch { body, collider, point, normal, depth: radius - distance, triangle, is_character }
}
