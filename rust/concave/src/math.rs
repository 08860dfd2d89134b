//! Planes, boxes and triangles. Nothing here calls a function of the host's, so every host gets the same bits.

pub use glam::DVec3;

/// Unlike `f64::max`, this is one instruction in wasm.
pub fn max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

pub fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// The first of the items with the highest score, and that score.
pub fn highest<Item>(scored: impl IntoIterator<Item = (Item, f64)>) -> Option<(Item, f64)> {
    scored.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// The places of some scores from the lowest up, with ties in order. Sorting only here keeps the module small.
pub fn ranking(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_unstable_by(|&a, &b| scores[a].total_cmp(&scores[b]).then(a.cmp(&b)));
    order
}

/// The points whose dot product with the unit `normal` is `offset`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

#[derive(Clone, Copy)]
pub struct Aabb {
    pub low: DVec3,
    pub high: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn of(points: &[DVec3]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.union(Self { low: point, high: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn size(self) -> DVec3 {
        self.high - self.low
    }

    pub fn center(self) -> DVec3 {
        0.5 * (self.low + self.high)
    }

    /// The distance between two boxes, which is zero if they overlap.
    pub fn gap(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec3::ZERO).length()
    }
}

pub type Triangle = [DVec3; 3];

/// The normal, at twice the length of the area.
#[inline]
pub fn area_vector(&[a, b, c]: &Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

#[inline]
fn closest_on_segment(start: DVec3, end: DVec3, point: DVec3) -> DVec3 {
    let along = end - start;
    start + along * min(1.0, max(0.0, (point - start).dot(along) / along.length_squared()))
}

/// The point of a triangle that is nearest to `point`.
pub fn closest_on_triangle(triangle: &Triangle, point: DVec3) -> DVec3 {
    let (&[a, b, c], normal) = (triangle, area_vector(triangle));
    let (mut closest, mut least) = (point, f64::INFINITY);
    for (start, end) in [(a, b), (b, c), (c, a)] {
        // The nearest point of the outline is on a side that the point is beyond.
        if (end - start).cross(point - start).dot(normal) <= 0.0 {
            let on_side = closest_on_segment(start, end, point);
            let squared = on_side.distance_squared(point);
            if squared < least {
                (closest, least) = (on_side, squared);
            }
        }
    }
    if least < f64::INFINITY { closest } else { point - normal * (normal.dot(point - a) / normal.length_squared()) }
}

/// Whether the segment from `start` to `start + along` meets a triangle (Möller and Trumbore, 1997).
pub fn segment_meets(&[a, b, c]: &Triangle, start: DVec3, along: DVec3) -> bool {
    /// Triangles are widened by this share, so that nothing slips between two of them.
    const OVERLAP: f64 = 1e-9;
    let (first, second, offset) = (b - a, c - a, start - a);
    let (p, q) = (along.cross(second), offset.cross(first));
    let inverse = 1.0 / first.dot(p);
    let (u, v, time) = (offset.dot(p) * inverse, along.dot(q) * inverse, second.dot(q) * inverse);
    u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && (0.0..=1.0).contains(&time)
}

/// Three perpendicular directions, from the one along which some points spread most to the one along which they spread
/// least. They are found by power iteration.
pub fn principal_axes(points: &[DVec3]) -> [DVec3; 3] {
    let mean = points.iter().sum::<DVec3>() / points.len() as f64;
    let mut covariance = glam::DMat3::ZERO;
    for offset in points.iter().map(|&point| point - mean) {
        covariance += glam::DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    }
    let dominant = |start: DVec3, without: DVec3| {
        (0..32).fold(start, |axis, _| {
            let next = covariance * axis;
            let across = next - without * without.dot(next);
            if across.length_squared() > 1e-18 * next.length_squared() { across.normalize_or(axis) } else { axis }
        })
    };
    let first = dominant(DVec3::new(0.48, 0.6, 0.64), DVec3::ZERO);
    let second = dominant(first.any_orthonormal_vector(), first);
    [first, second, first.cross(second).normalize()]
}
