//! A few points that stand for a part's surface while cuts are compared.

use crate::hull::Hull;
use crate::math::{DVec3, Plane, highest};
use crate::part::{Part, centroid, fan_areas};

/// A set of samples, with a bit for each.
pub type Set = u128;

pub const SAMPLE_COUNT: usize = Set::BITS as usize;

/// How many of them may be at corners of the hull. These find thin features, which have little area.
const CORNER_SAMPLES: usize = 40;

/// How far a sample at a corner is moved into its polygon, so that a cut through that corner has it on one side.
const INSET: f64 = 1e-3;

/// The steps of a sequence of points that fill the unit square evenly (Roberts, 2018).
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

pub struct Samples {
    pub points: Vec<DVec3>,
    /// The triangle that each is on.
    pub triangles: Vec<u32>,
}

impl Samples {
    /// The part must have a polygon.
    pub fn new(part: &Part, hull: &Hull) -> Self {
        let mut samples = Self { points: Vec::new(), triangles: Vec::new() };
        samples.add_corners(part, hull);
        samples.add_by_area(part);
        samples
    }

    fn add_corners(&mut self, part: &Part, hull: &Hull) {
        let mut wanted = spread_out(&hull.corners, CORNER_SAMPLES);
        for (polygon, triangle) in part.polygons() {
            for point in polygon {
                if let Some(index) = wanted.iter().position(|corner| corner == point) {
                    wanted.swap_remove(index);
                    self.points.push(*point + (centroid(polygon) - *point).clamp_length_max(INSET));
                    self.triangles.push(triangle);
                }
            }
        }
    }

    /// Spreads the remaining samples evenly, by choosing them from three times as many.
    fn add_by_area(&mut self, part: &Part) {
        let count = SAMPLE_COUNT - self.points.len();
        let share = part.polygons().flat_map(|(polygon, _)| fan_areas(polygon)).sum::<f64>() / (3 * count) as f64;
        let (mut points, mut triangles, mut owed) = (Vec::new(), Vec::new(), 0.5 * share);
        for (polygon, triangle) in part.polygons() {
            for (index, area) in fan_areas(polygon).enumerate() {
                owed += area;
                while owed > share && points.len() < 3 * count {
                    owed -= share;
                    let [u, v] = STEPS.map(|step| (step * (points.len() + 1) as f64).fract());
                    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                    points.push(polygon[0] * (1.0 - u - v) + polygon[index + 1] * u + polygon[index + 2] * v);
                    triangles.push(triangle);
                }
            }
        }
        for index in farthest_first(&points, count) {
            self.points.push(points[index]);
            self.triangles.push(triangles[index]);
        }
    }

    pub fn all(&self) -> Set {
        Set::MAX.checked_shr((SAMPLE_COUNT - self.points.len()) as u32).unwrap_or(0)
    }

    /// The samples that a cut leaves above it. Those in its plane go with their `backing`, as the faces do.
    pub fn above(&self, plane: Plane, noise: f64, is_backed_below: impl Fn(DVec3) -> bool) -> Set {
        let (mut above, mut level_goes_above) = (0, None);
        for &point in self.points.iter().rev() {
            let height = plane.height(point);
            let is_above = if height.abs() > noise {
                height > 0.0
            } else {
                *level_goes_above.get_or_insert_with(|| !is_backed_below(point))
            };
            above = above << 1 | Set::from(is_above);
        }
        above
    }
}

/// The places of up to `count` points, each as far as can be from those before it.
fn farthest_first(points: &[DVec3], count: usize) -> Vec<usize> {
    let mut squares = vec![f64::INFINITY; points.len()];
    let mut chosen = Vec::new();
    while chosen.len() < count.min(points.len()) {
        let Some((next, _)) = highest(squares.iter().copied().enumerate()) else { break };
        chosen.push(next);
        for (square, point) in squares.iter_mut().zip(points) {
            *square = crate::math::min(*square, point.distance_squared(points[next]));
        }
    }
    chosen
}

fn spread_out(points: &[DVec3], count: usize) -> Vec<DVec3> {
    farthest_first(points, count).into_iter().map(|index| points[index]).collect()
}

/// The members of a set, in order.
#[inline]
pub fn members(set: Set) -> impl Iterator<Item = usize> {
    let word = |mut bits: u64, first: usize| {
        std::iter::from_fn(move || {
            let member = (bits != 0).then(|| first + bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            member
        })
    };
    word(set as u64, 0).chain(word((set >> 64) as u64, 64))
}
