//! The contacts of a soft with rigid things. They are speculative, and are found again whenever anything has used up its margin.
//!
//! Each particle keeps the nearest few planes. An element gets contacts of its own only with what could pass between its corners.

use arrayvec::ArrayVec;

use super::Soft;
use super::contact::{Grip, Point, Side, SoftPoint};
use super::obstacles::{Form, Obstacle, Piece, Pieces, capsule_between};
use super::rigid::RigidCopies;
use crate::body::Travel;
use crate::math::{Isometry, Vec3A, Vec3Lanes, clamp, highest_lane, max, min};
use crate::narrow::{Axis, Piece as ShapePiece, ShapePair, collide, is_over_triangle, nearest_on_triangle, outward};
use crate::shape::{Shape, Triangle};
use crate::tolerance::Tolerance;
use crate::world::World;

/// A margin allows for this many times the motion that is expected.
const MARGIN_SAFETY: f32 = 1.5;

/// The least margin, and the most that is taken to last for more than a substep, as shares of the spacing.
const MARGINS: [f32; 2] = [0.1, 0.5];

/// What rises above a plane by less than this share of the thickness is hidden by it.
const FLUSH: f32 = 0.2;

/// The corners of an element rest on one surface if their normals agree to this cosine.
const SMOOTH: f32 = 0.97;

/// A contact that is this near to a corner of its element is left to that particle.
const CORNER_WEIGHT: f32 = 0.99;

/// A triangle keeps only this share of the thickness from things, so that on a gentle curve its corners bear it. It would rock
/// on one point that is a step out of date.
const TRIANGLE_THICKNESS: f32 = 0.4;

/// For the same reason, it makes up only this share of what it lacks of that each time.
const TRIANGLE_RECOVERY: f32 = 0.1;

/// A one-way collider stops what it faces to this cosine.
const ONE_WAY_ALIGNMENT: f32 = 0.7;

/// A particle that pushes a body from which it is parting faster than this, in m/s, is pinched.
const PARTING_SPEED: f32 = 0.5;

/// How fast what starts inside something is moved out, in m/s. That gives it no velocity.
const PUSH_OUT_SPEED: f32 = 2.0;

/// The tangent plane of something at its nearest point.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3A,
    pub point: Vec3A,
    pub distance: f32,
    /// Planes hide each other only if they have the same mover.
    pub mover: u32,
    /// The piece or the element that it belongs to.
    pub source: u32,
}

/// The nearest planes of a particle, nearest first.
#[derive(Clone, Default)]
pub struct Planes(pub ArrayVec<Plane, 3>);

impl Planes {
    /// Whatever lies behind a nearer plane cannot be hit, and would be a ghost contact.
    #[inline(never)]
    pub fn insert(&mut self, plane: Plane, flush: f32) {
        let hides =
            |near: &Plane, far: &Plane| near.mover == far.mover && near.normal.dot(far.point - near.point) <= flush;
        let mut kept = ArrayVec::new();
        let place = self.0.iter().take_while(|other| other.distance <= plane.distance).count();
        for candidate in self.0[..place].iter().chain([&plane]).chain(&self.0[place..]) {
            if !kept.is_full() && !kept.iter().any(|near| hides(near, candidate)) {
                kept.push(*candidate);
            }
        }
        self.0 = kept;
    }
}

pub struct Row {
    pub normal: Vec3A,
    /// From the obstacle's centre of mass.
    pub arm: Vec3A,
    pub point: Point,
    /// The point must be this far along the normal, and as much more as the obstacle has moved in the step.
    pub offset: f32,
    pub grip: Grip,
    pub obstacle: u32,
    /// On a chain, its force in the last substep, in newtons.
    pub load: f32,
}

#[derive(Default)]
pub struct Contacts {
    pub obstacles: Vec<Obstacle>,
    /// Those with what moves, and then those with what does not, which have the last word on a pinched particle.
    pub rows: [Vec<Row>; 2],
    /// How far a particle may move before they must be found again.
    pub margin: f32,
}

/// What is known of a particle while they are found.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// One more than the last piece that it was tested against.
    tested: u32,
    /// One more than the copy that it passes through, as it is pinned to that or leads to a pin inside that.
    ignored: u32,
}

/// Working memory for finding them.
#[derive(Default)]
pub struct Detector {
    pieces: Pieces,
    planes: Vec<Planes>,
    marks: Vec<Mark>,
    /// Pieces, each with an element that is near it.
    pairs: Vec<[u32; 2]>,
}

impl Soft {
    /// The margin for something that moves by a `stride` in each substep.
    pub(super) fn margin_for(&self, stride: f32) -> f32 {
        let (spacing, stride) = (self.properties.spacing, MARGIN_SAFETY * stride);
        max(stride, min(stride * self.pace.remaining(), MARGINS[1] * spacing)) + MARGINS[0] * spacing
    }

    /// Whether anything has used up its margin.
    pub(super) fn has_stale_contacts(&self, copies: &RigidCopies) -> bool {
        let is_stale = |obstacle: &Obstacle| {
            let moved = copies.list[obstacle.copy as usize].shift.get() - obstacle.shift;
            Travel::new(moved, obstacle.swing_radius).against(Travel::default()) > obstacle.margin
        };
        self.particles.farthest_from(&self.particles.detected) > self.contacts.margin
            || self.contacts.obstacles.iter().any(is_stale)
    }

    /// Finds contacts where this substep began, as all was then still on the right side of everything.
    #[inline(never)]
    pub(super) fn detect(&mut self, world: &World, copies: &mut RigidCopies, detector: &mut Detector) {
        let (h, thickness) = (self.pace.clock.h, self.properties.thickness);
        for index in 0..self.particles.rest.len() {
            self.particles.detected[index] = self.particles.before(index as u32, h);
        }
        let stride = self.particles.farthest_from(&self.particles.detected);
        let lookout = MARGIN_SAFETY * stride * self.pace.remaining() + self.properties.spacing;
        self.gather(world, self.particles.bounds().grown(lookout + stride + thickness), copies, &mut detector.pieces);
        self.contacts.rows.iter_mut().for_each(Vec::clear);
        if detector.pieces.list.is_empty() && !self.properties.has_soft_contacts {
            self.contacts.margin = lookout;
            return;
        }
        self.contacts.margin = self.margin_for(stride);
        self.surface.fit(&self.particles.detected, thickness);
        self.find_planes(detector);
        for (index, planes) in (0..).zip(&detector.planes) {
            for &Plane { normal, point, source, .. } in &planes.0 {
                self.add_row(copies, Point::of(index), &detector.pieces.list[source as usize], normal, point);
            }
        }
        for &[piece, element] in &detector.pairs {
            let (piece, corners) = (&detector.pieces.list[piece as usize], self.surface.elements[element as usize]);
            let mover = self.contacts.obstacles[piece.obstacle as usize].copy;
            if corners.iter().all(|&corner| detector.marks[corner as usize].ignored != mover + 1) {
                self.collide_element(copies, piece, corners, &detector.planes);
            }
        }
    }

    fn reach_of(&self, piece: &Piece) -> f32 {
        self.properties.thickness + self.contacts.margin + self.contacts.obstacles[piece.obstacle as usize].margin
    }

    fn find_planes(&self, Detector { pieces, planes, marks, pairs }: &mut Detector) {
        let (positions, thickness) = (&self.particles.detected, self.properties.thickness);
        planes.clear();
        planes.resize_with(positions.len(), Planes::default);
        marks.clear();
        marks.resize(positions.len(), Mark::default());
        for hold in self.holds.iter().filter(|hold| hold.copy != 0) {
            marks[hold.particle as usize].ignored = hold.copy + 1;
        }
        pairs.clear();
        for (source, piece) in (0..).zip(&pieces.list) {
            let (reach, mover) = (self.reach_of(piece), self.contacts.obstacles[piece.obstacle as usize].copy);
            let is_inside =
                |index: usize| piece.form.outward(positions[index]).is_some_and(|found| found.1 < -thickness);
            let is_pinned_to = matches!(piece.form, Form::Solid(..))
                && self.holds.iter().any(|hold| hold.copy == mover && is_inside(hold.particle as usize));
            self.surface.for_each_element(piece.bounds.grown(reach), u32::MAX, &mut |element| {
                if !matches!(piece.form, Form::Facet(..) | Form::Solid(Shape::Plane, _)) {
                    pairs.push([source, element]);
                }
                for corner in self.surface.elements[element as usize].map(|corner| corner as usize) {
                    if std::mem::replace(&mut marks[corner].tested, source + 1) != source + 1
                        && marks[corner].ignored != mover + 1
                        && let Some((normal, distance)) = piece.form.outward(positions[corner])
                        && distance < reach
                    {
                        // What leads to a pin inside something must stay there.
                        if is_pinned_to && distance < 0.0 {
                            marks[corner].ignored = mover + 1;
                        } else {
                            let plane =
                                Plane { normal, point: positions[corner] - normal * distance, distance, mover, source };
                            planes[corner].insert(plane, FLUSH * thickness);
                        }
                    }
                }
            });
        }
    }

    fn collide_element(&mut self, copies: &RigidCopies, piece: &Piece, corners: [u32; 3], planes: &[Planes]) {
        let (Form::Solid(shape, frame) | Form::Ridge(shape, frame)) = &piece.form else { return };
        let vertices = corners.map(|corner| self.particles.detected[corner as usize]);
        let (mover, thickness) = (self.contacts.obstacles[piece.obstacle as usize].copy, self.properties.thickness);
        let nearest = corners.map(|corner| planes[corner as usize].0.iter().find(|plane| plane.mover == mover));
        if let [Some(a), Some(b), Some(c)] = nearest
            && min(a.normal.dot(b.normal), a.normal.dot(c.normal)) > SMOOTH
        {
            let normal = (a.normal + b.normal + c.normal).normalize();
            let top = normal.dot(frame.transform_point(shape.support(frame.rotation.conjugate() * normal)))
                + shape.rounding();
            let lowest = min(normal.dot(vertices[0]), min(normal.dot(vertices[1]), normal.dot(vertices[2])));
            if lowest - top >= min(a.distance, min(b.distance, c.distance)) - FLUSH * thickness {
                return;
            }
        }
        let (triangle, segment);
        let (mut own, mut rounding) = (Isometry::IDENTITY, 0.0);
        let a = if self.surface.is_chain {
            let half_length;
            ((own, half_length), rounding) = (capsule_between([vertices[0], vertices[1]]), thickness);
            segment = Shape::Capsule { radius: rounding, half_length };
            ShapePiece::Solid(&segment)
        } else {
            triangle = Triangle { vertices, index: 0 };
            ShapePiece::Triangle { triangle: &triangle, thickness: 0.0 }
        };
        let tolerance = Tolerance::for_radius(min(self.properties.spacing, shape.outer_radius() + thickness));
        let pair =
            ShapePair { a, b: shape, frame: own.to_local(*frame), reach: self.reach_of(piece), tolerance, turn: None };
        let patch = collide(&pair, Axis::default());
        let normal = own.rotation * -patch.normal;
        for found in &patch.points {
            let (surface, distance) =
                (frame.translation + own.rotation * found.position(), found.separation() + rounding);
            let point = Point::on(corners, &self.particles.detected, surface + normal * distance);
            // An element that something runs right through has no way out.
            if distance > -MARGINS[1] * self.properties.spacing
                && point.corners().iter().all(|corner| corner.1 < CORNER_WEIGHT)
            {
                let nearest = point.blend(|index| self.particles.detected[index as usize]) - normal * distance;
                self.add_row(copies, point, piece, normal, nearest);
            }
        }
    }

    /// An overlap is undone here, before it can become a velocity (Macklin et al., "Unified Particle Physics", 2014).
    #[inline(never)]
    fn add_row(&mut self, copies: &RigidCopies, point: Point, piece: &Piece, normal: Vec3A, surface: Vec3A) {
        let (obstacle, particles) = (&self.contacts.obstacles[piece.obstacle as usize], &mut self.particles);
        let (is_triangle, clock) = (point.corners().len() == 3, self.pace.clock);
        let thickness = self.properties.thickness * if is_triangle { TRIANGLE_THICKNESS } else { 1.0 };
        let overlap = thickness - normal.dot(point.blend(|index| particles.before(index, clock.h)) - surface);
        if obstacle.solid_side != Vec3A::ZERO
            && (normal.dot(obstacle.solid_side) < ONE_WAY_ALIGNMENT || overlap > thickness)
        {
            return;
        }
        let push_out = if self.pace.substep == 1 { PUSH_OUT_SPEED * clock.h * self.pace.count as f32 } else { 0.0 };
        let spared = if is_triangle { (1.0 - TRIANGLE_RECOVERY) * clamp(overlap, 0.0, 0.75 * thickness) } else { 0.0 };
        // A chain's solver undoes its own shallow overlaps.
        let own = if self.surface.is_chain { clamp(overlap, 0.0, thickness) } else { 0.0 };
        let undone = min(overlap - spared - own, thickness + push_out - own);
        let mobility = SoftPoint::new(&point, particles, true).mobility(normal);
        if mobility == 0.0 && self.surface.is_chain {
            return;
        }
        if undone > 0.0 && mobility > 0.0 {
            for &(index, weight) in point.corners() {
                let shift = normal * (undone * weight * particles.inverse_mass(index) / mobility);
                particles.shift(index, shift);
                particles.predicted[index as usize] += shift;
            }
        }
        let (copy, arm) = (&copies.list[obstacle.copy as usize], surface - obstacle.center);
        if overlap > -thickness {
            self.pace.note_touch(copy);
        }
        let offset = normal.dot(surface - obstacle.shift.at(arm)) + thickness - (overlap - undone - own);
        let stuck = point.blend(|index| particles.before(index, clock.h)) - obstacle.shift.at(arm);
        let row = Row {
            normal,
            arm,
            point,
            offset,
            grip: Grip { stuck, friction: piece.friction },
            obstacle: piece.obstacle,
            load: 0.0,
        };
        self.contacts.rows[usize::from(obstacle.copy == 0)].push(row);
    }

    #[inline(never)]
    pub(super) fn solve_contacts(&mut self, copies: &RigidCopies) {
        let (Contacts { obstacles, rows, .. }, particles, clock) =
            (&mut self.contacts, &self.particles, &self.pace.clock);
        for &mut Row { normal, arm, ref point, offset, ref mut grip, obstacle, .. } in rows.iter_mut().flatten() {
            let obstacle = &obstacles[obstacle as usize];
            let copy = &copies.list[obstacle.copy as usize];
            let apart = point.blend(|index| particles.at(index)) - copy.shift.get().at(arm);
            let depth = offset - normal.dot(apart);
            if depth <= 0.0 {
                grip.stuck = apart;
            } else {
                let (own, mut other) = (SoftPoint::new(point, particles, true), copy.at(arm));
                if copy.is_dynamic {
                    let velocity = point.blend(|index| particles.velocities[index as usize]);
                    other = other.without_rebound(-normal, self.pace.pin_velocity, 0.0).without_rebound(
                        -normal,
                        Some(velocity),
                        PARTING_SPEED,
                    );
                }
                grip.stuck += obstacle.surface_velocity * clock.h;
                grip.resolve(&own, &other, (normal, depth), apart, clock);
                if own.mobility(normal) > 0.0 {
                    self.pace.strain = max(self.pace.strain, depth);
                }
            }
        }
    }
}

impl Form {
    /// The direction and the signed distance from it to a point. Near a hull's edge the distance falls a little short.
    fn outward(&self, point: Vec3A) -> Option<(Vec3A, f32)> {
        match self {
            Self::Solid(shape, frame) => {
                let local = frame.inverse_transform_point(point);
                let (normal, distance) = if let Shape::Hull(hull) = shape {
                    let heights = hull
                        .plane_lanes()
                        .iter()
                        .map(|planes| planes.normal.dot(Vec3Lanes::splat(local)) - planes.offset);
                    let (face, height) = highest_lane(heights);
                    (hull.face_normal(face.min(hull.face_count() - 1)), height)
                } else {
                    outward(shape, local).map(|found| (found.normal, found.distance - shape.rounding()))?
                };
                Some((frame.rotation * normal, distance))
            }
            Self::Facet(triangle, up) => {
                let front = triangle.area_vector().normalize_or(Vec3A::Y);
                let height = front.dot(point - triangle.vertices[0]);
                if *up != Vec3A::ZERO && height < 0.0 {
                    return (height > -front.dot(*up) && is_over_triangle(triangle, point, *up))
                        .then_some((front, height));
                }
                if is_over_triangle(triangle, point, front) {
                    return Some((front * height.signum(), height.abs()));
                }
                let (normal, distance) = (point - nearest_on_triangle(triangle, point)).normalize_and_length();
                Some((normal, distance)).filter(|_| distance > 0.0)
            }
            Self::Ridge(..) => None,
        }
    }
}
