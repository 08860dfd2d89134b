//! Manifold reduction for a pair of bodies: chooses the contacts that the solver needs.
//!
//! Take a point p that is left out, and a point q that is kept. While the bodies move against each other by m, the gap at
//! p can fall below that at q by no more than
//!
//! ```text
//! shortfall = m k − (gap_p − gap_q),    k = |n_p − n_q| + |p − q| / R
//! ```
//!
//! where n is a normal and R the radius of the smaller body. The solver holds q, and any point between kept ones that
//! share a normal. So the contact with the greatest shortfall is kept, again and again, until none has any.

use crate::math::{Vec3A, clamp, max, min};
use crate::solver::Manifold;
use crate::storage::BodyId;
use crate::tolerance::Tolerance;

/// The shortfall that is put up with, as a share of the slop.
const ALLOWED_DEPTH: f32 = 0.2;

/// Normals that are nearer than this belong to one flat patch.
const FLAT: f32 = 0.01;

/// A flat patch with more points than this is spanned by four of them.
const SMALL_PATCH: usize = 16;

/// How far a point that is left out may sink below those that are kept.
pub fn allowed_depth(tolerance: Tolerance) -> f32 {
    ALLOWED_DEPTH * tolerance.slop()
}

/// A point of a manifold, seen from one of the two bodies.
#[derive(Clone, Copy)]
pub struct Point {
    position: Vec3A,
    normal: Vec3A,
    /// The surface velocity. A point stands in for another only if they agree on this and on their materials.
    belt: Vec3A,
    material: [f32; 3],
    gap: f32,
    shortfall: f32,
    /// The index of its contact.
    pub member: usize,
}

impl Point {
    fn lerp(&self, other: &Self, share: f32) -> Self {
        let (position, gap) = (self.position.lerp(other.position, share), self.gap + (other.gap - self.gap) * share);
        Self { position, gap, ..*self }
    }

    fn has_surface_of(&self, other: &Self) -> bool {
        self.material == other.material && self.belt == other.belt
    }
}

/// Working memory for one pair of bodies.
#[derive(Default)]
pub struct Reduction {
    /// The points that have a shortfall.
    open: Vec<Point>,
    /// Which of them lie in the flat patch in hand.
    flat: Vec<usize>,
    /// The body that they are seen from.
    body: BodyId,
    /// m, and 1 / R.
    motion: f32,
    inverse_radius: f32,
    allowed_depth: f32,
}

impl Reduction {
    /// Starts on a `body` and another, which may move against each other by `motion`. The smaller has that `radius`.
    pub fn start(&mut self, body: BodyId, motion: f32, radius: f32, tolerance: Tolerance) {
        self.open.clear();
        (self.body, self.motion) = (body, motion);
        (self.inverse_radius, self.allowed_depth) = (radius.recip(), allowed_depth(tolerance));
    }

    /// Offers the points of a contact's manifold.
    pub fn offer(&mut self, member: usize, manifold: &Manifold) {
        self.for_each_point(member, manifold, &mut |own, point| own.open.push(*point));
    }

    /// Takes note that a contact is kept, with these manifolds.
    pub fn keep(&mut self, member: usize, manifolds: &[Manifold]) {
        self.open.retain(|point| point.member != member);
        for manifold in manifolds {
            self.for_each_point(member, manifold, &mut |own, kept| own.cover(&|_| *kept));
        }
    }

    /// Up to four points whose contacts are needed next, unless none is. Points that lie between them are closed.
    pub fn next(&mut self) -> Option<[usize; 4]> {
        let first = self.open[self.farthest(0..self.open.len(), |point| point.shortfall)?];
        let is_flat =
            |point: &Point| point.normal.distance_squared(first.normal) < FLAT * FLAT && point.has_surface_of(&first);
        self.flat.clear();
        self.flat.extend((0..self.open.len()).filter(|&index| is_flat(&self.open[index])));
        if self.flat.len() <= SMALL_PATCH {
            return Some([first.member; 4]);
        }
        let start = self.extreme(first.position, Vec3A::ZERO)?;
        let end = self.extreme(start.position, Vec3A::ZERO)?;
        let across = first.normal.cross(end.position - start.position);
        let (left, right) = (self.extreme(start.position, across)?, self.extreme(start.position, -across)?);
        self.cover(&|point| {
            let height = |point: &Point| across.dot(point.position - start.position);
            let apex = if height(point) > 0.0 { &left } else { &right };
            let rise = share_of(height(point).abs(), height(apex).abs());
            let (from, to) = (start.lerp(apex, rise), end.lerp(apex, rise));
            let along = to.position - from.position;
            from.lerp(&to, share_of(along.dot(point.position - from.position), along.length_squared()))
        });
        Some([start, end, left, right].map(|point| point.member))
    }

    /// The point of the flat patch that is farthest from `origin`: along `direction`, unless that is zero.
    #[inline(never)]
    fn extreme(&self, origin: Vec3A, direction: Vec3A) -> Option<Point> {
        let reach = |offset: Vec3A| offset.dot(if direction == Vec3A::ZERO { offset } else { direction });
        self.farthest(self.flat.iter().copied(), |point| reach(point.position - origin)).map(|index| self.open[index])
    }

    /// The first of some open points for which a `measure` is greatest.
    #[inline]
    fn farthest(&self, indices: impl Iterator<Item = usize>, measure: impl Fn(&Point) -> f32) -> Option<usize> {
        let measured = indices.map(|index| (index, measure(&self.open[index])));
        measured.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
    }

    /// Lowers each point's shortfall by the point that `holds` it, and closes those that have none left.
    #[inline]
    fn cover(&mut self, holder: &impl Fn(&Point) -> Point) {
        self.open.retain_mut(|point| {
            let kept = holder(point);
            if point.has_surface_of(&kept) {
                let spread =
                    point.normal.distance(kept.normal) + point.position.distance(kept.position) * self.inverse_radius;
                point.shortfall = min(point.shortfall, self.motion * spread - (point.gap - kept.gap));
            }
            point.shortfall > self.allowed_depth
        });
    }

    #[inline(never)]
    fn for_each_point(&mut self, member: usize, manifold: &Manifold, visit: &mut dyn FnMut(&mut Self, &Point)) {
        let (side, sign) = if manifold.bodies[1] == self.body { (1, 1.0) } else { (0, -1.0) };
        let coefficients = &manifold.coefficients;
        for (offset, gap) in manifold.offsets().zip(manifold.separations.to_array()) {
            let point = Point {
                position: manifold.arms[side] + offset,
                normal: manifold.normal * sign,
                belt: manifold.surface_velocity * sign,
                material: [coefficients.friction, coefficients.restitution, f32::from(coefficients.rolling_arm > 0.0)],
                gap,
                shortfall: self.motion - gap,
                member,
            };
            visit(self, &point);
        }
    }
}

/// `part` over `whole`, held between 0 and 1.
fn share_of(part: f32, whole: f32) -> f32 {
    clamp(part / max(whole, f32::MIN_POSITIVE), 0.0, 1.0)
}
