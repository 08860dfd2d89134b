//! A few points that stand for a part's surface while cuts are compared.

use crate::hull::Hull;
use crate::math::{DVec3, Plane, highest, max, min};
use crate::model::Model;
use crate::part::{Part, centroid, fan_areas};

/// A set of samples, with a bit for each.
pub type Set = u128;

pub const SAMPLE_COUNT: usize = Set::BITS as usize;

/// How many of them may be at corners of the hull. These find thin features, which have little area.
const CORNER_SAMPLES: usize = 40;

/// How far a sample at a corner is moved into its polygon, so that a cut through that corner has it on one side.
const INSET: f64 = 1e-3;

/// A cut leaves at least this on either side, as a share of the resolution, unless it takes off a sheet.
const SLIVER: f64 = 0.2;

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

    /// The samples below a plane and above it, and the share of them that is in it. Those go with the solid behind
    /// them, as faces do. Returns nothing if one side would be empty or a sliver.
    pub fn divide(&self, model: &Model, plane: Plane) -> Option<([Set; 2], f64)> {
        let (mut sides, mut level, mut low, mut high) = ([0; 2], 0 as Set, 0.0, 0.0);
        for (sample, &point) in self.points.iter().enumerate() {
            let height = plane.height(point);
            (low, high) = (min(low, height), max(high, height));
            let set = if height.abs() <= model.mesh.noise { &mut level } else { &mut sides[usize::from(height > 0.0)] };
            *set |= 1 << sample;
        }
        let least = SLIVER * model.resolution;
        let is_sliver = min(-low, high) < least;
        if is_sliver && !(model.has_sheets && level != 0 && -low >= least) {
            return None;
        }
        if let Some(sample) = members(level).next() {
            let is_below = model.solid.contains(self.points[sample] - model.probe() * plane.normal, 0.0);
            if is_below && is_sliver {
                return None;
            }
            sides[usize::from(!is_below)] |= level;
        }
        Some((sides, f64::from(level.count_ones()) / self.points.len() as f64))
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
            *square = min(*square, point.distance_squared(points[next]));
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
