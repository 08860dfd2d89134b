//! The constraints among the particles of one soft. Those of a bundle share no particle, and are solved at once.

use bytemuck::cast;

use super::Particles;
use crate::math::{LANES, Lanes, Vec3A, Vec3Lanes, clamp};

/// Hinges are the weakest and cost the most, so each acts in only one of this many substeps, and that many times as hard.
pub const HINGE_PERIOD: u32 = 4;

/// Keeps a constraint with no length or no mass from dividing by zero.
const TINY: Lanes = Lanes::splat(1e-30);

/// The least compliance of a cell, as a share of its inverse mass. Its two rows pull against each other even at rest, and
/// stiffer ones would shake.
const LEAST_CELL_COMPLIANCE: f32 = 0.25;

/// A surface that is far from its volume closes in on it at this speed, in m/s.
const INFLATION_SPEED: f32 = 2.0;

/// Lists of bundles. A bundle has a row of lanes for each of its particles, whose bits are indices, and then one for each of
/// its numbers. Compliances are those of XPBD.
#[derive(Default)]
pub struct Bundles {
    /// Two particles, the length, and the compliances in tension and in compression.
    pub edges: Vec<Lanes>,
    /// Four particles, the weights of the last three, the length of the weighted sum at rest, and the compliance.
    pub hinges: Vec<Lanes>,
    /// Four particles, the rows of the inverse of their three edges at rest, and the compliances of shape and of volume.
    pub cells: Vec<Lanes>,
    /// A particle, a pinned one, and the greatest distance between them. Lanes may share the second.
    pub tethers: Vec<Lanes>,
}

impl Bundles {
    /// `stiffening` is one over the square of the substep.
    pub(super) fn solve(&self, particles: &Particles, stiffening: f32, substep: u32) {
        let ((hinges, _), turn) = (self.hinges.as_chunks(), (substep % HINGE_PERIOD) as usize);
        let [start, end] = [turn, turn + 1].map(|turn| hinges.len() * turn / HINGE_PERIOD as usize);
        solve_hinges(&hinges[start..end], particles, stiffening / HINGE_PERIOD as f32);
        solve_tethers(&self.tethers, particles);
        solve_edges(&self.edges, particles, stiffening);
        solve_cells(&self.cells, particles, stiffening);
    }
}

#[inline(never)]
fn solve_edges(edges: &[Lanes], particles: &Particles, stiffening: f32) {
    for &[first, second, rest, tension, compression] in edges.as_chunks().0 {
        let ((a, a_share), (b, b_share)) = (particles.gather(first), particles.gather(second));
        let length = (b - a).length();
        let compliance = length.simd_lt(rest).select(compression, tension) * stiffening;
        let pull = (b - a) * ((length - rest) / (length * (a_share + b_share + compliance)).fast_max(TINY));
        particles.scatter(first, a + pull * a_share, a_share);
        particles.scatter(second, b - pull * b_share, b_share);
    }
}

/// The weighted sum is the linear curvature of Bergou et al., "A Quadratic Bending Model for Inextensible Surfaces", 2006.
#[inline(never)]
fn solve_hinges(hinges: &[[Lanes; 9]], particles: &Particles, stiffening: f32) {
    for &[i, j, k, l, b_weight, c_weight, d_weight, rest, compliance] in hinges {
        let [(a, a_share), (b, b_share), (c, c_share), (d, d_share)] =
            [particles.gather(i), particles.gather(j), particles.gather(k), particles.gather(l)];
        let (a_weight, bend) =
            (-(b_weight + c_weight + d_weight), (b - a) * b_weight + (c - a) * c_weight + (d - a) * d_weight);
        let moves = [a_share * a_weight, b_share * b_weight, c_share * c_weight, d_share * d_weight];
        let mobility = moves[0] * a_weight + moves[1] * b_weight + moves[2] * c_weight + moves[3] * d_weight;
        let length = bend.length();
        let push = bend * ((rest - length) / (length * (mobility + compliance * stiffening)).fast_max(TINY));
        particles.scatter(i, a + push * moves[0], a_share);
        particles.scatter(j, b + push * moves[1], b_share);
        particles.scatter(k, c + push * moves[2], c_share);
        particles.scatter(l, d + push * moves[3], d_share);
    }
}

/// Kim, Chentanez and Müller, "Long Range Attachments", 2012. A tether does not pull back on its pin, so it acts only while
/// that is immovable.
#[inline(never)]
fn solve_tethers(tethers: &[Lanes], particles: &Particles) {
    for &[own, pinned, limit] in tethers.as_chunks().0 {
        let ((position, share), (pin, pin_share)) = (particles.gather(own), particles.gather(pinned));
        let (offset, applies) = (position - pin, pin_share.simd_eq(Lanes::ZERO) & share.simd_gt(Lanes::ZERO));
        let length = offset.length();
        let excess = (length - limit).fast_max(Lanes::ZERO) / length.fast_max(TINY);
        particles.scatter(own, position - offset * (excess & applies), share);
    }
}

/// Stable Neo-Hookean tetrahedra (Macklin and Müller, 2021), with both rows as one block (Ton-That, Kry and Andrews, 2023).
#[inline(never)]
fn solve_cells(cells: &[Lanes], particles: &Particles, stiffening: f32) {
    for cell in cells.as_chunks::<15>().0 {
        let mut corners = [(Vec3Lanes::ZERO, Lanes::ZERO); 4];
        // The gradient of each corner's shape function.
        let mut slopes = [Vec3Lanes::ZERO; 4];
        let mut deformation = [Vec3Lanes::ZERO; 3];
        for (corner, &ids) in corners.iter_mut().zip(cell) {
            *corner = particles.gather(ids);
        }
        for (corner, &row) in (1..4).zip(cell[4..].as_chunks::<3>().0) {
            slopes[corner] = Vec3Lanes::from_array(row);
            slopes[0] -= Vec3Lanes::from_array(row);
            for (column, factor) in deformation.iter_mut().zip(row) {
                *column += (corners[corner].0 - corners[0].0) * factor;
            }
        }
        let [x, y, z] = deformation;
        let (cofactor, norm) = ([y.cross(z), z.cross(x), x.cross(y)], (x.dot(x) + y.dot(y) + z.dot(z) + TINY).sqrt());
        let (mut gradients, mut block) = ([[Vec3Lanes::ZERO; 2]; 4], [Lanes::ZERO; 3]);
        for ((gradient, slope), (_, share)) in gradients.iter_mut().zip(slopes).zip(corners) {
            let shape = Vec3Lanes::combine(&deformation, slope.to_array()) * (1.0 / norm);
            let volume = Vec3Lanes::combine(&cofactor, slope.to_array());
            *gradient = [shape * share, volume * share];
            block[0] += gradient[0].dot(shape);
            block[1] += gradient[0].dot(volume);
            block[2] += gradient[1].dot(volume);
        }
        let errors = [norm, x.dot(cofactor[0]) - 1.0 - cell[14] / cell[13]];
        let scale = (block[2] * LEAST_CELL_COMPLIANCE / cell[14]).fast_max(Lanes::splat(stiffening));
        // Dividing through keeps the determinant within range at any size.
        let unit = 1.0 / (block[0] + cell[13] * scale);
        let (mixed, second) = (block[1] * unit, (block[2] + cell[14] * scale) * unit);
        let for_volume = (mixed * errors[0] - errors[1]) * unit / (second - mixed * mixed);
        let for_shape = -errors[0] * unit - mixed * for_volume;
        for ((&ids, (position, share)), [shape, volume]) in cell.iter().zip(corners).zip(gradients) {
            particles.scatter(ids, position + shape * for_shape + volume * for_volume, share);
        }
    }
}

/// The volume inside some triangles. It leaves six times the volume's gradients in `gradients`.
#[inline(never)]
fn measure(triangles: &[[u32; 3]], particles: &Particles, gradients: &mut Vec<Vec3A>) -> f32 {
    gradients.clear();
    gradients.resize(particles.rest.len(), Vec3A::ZERO);
    let mut volume = 0.0;
    for &[a, b, c] in triangles {
        let corner = particles.at(a);
        let area = (particles.at(b) - corner).cross(particles.at(c) - corner);
        volume += corner.dot(area);
        for index in [a, b, c] {
            gradients[index as usize] += area;
        }
    }
    volume / 6.0
}

/// The volume inside some triangles, and the nearest to a `goal` that it may come within a `duration`.
pub(super) fn plan_volume(
    triangles: &[[u32; 3]],
    particles: &Particles,
    [goal, duration]: [f32; 2],
    gradients: &mut Vec<Vec3A>,
) -> [f32; 2] {
    let volume = measure(triangles, particles, gradients);
    let most = gradients.iter().map(|gradient| gradient.length()).sum::<f32>() / 6.0 * INFLATION_SPEED * duration;
    [volume, clamp(goal, volume - most, volume + most)]
}

pub(super) fn solve_volume(triangles: &[[u32; 3]], particles: &Particles, goal: f32, gradients: &mut Vec<Vec3A>) {
    let error = goal - measure(triangles, particles, gradients);
    let mobility: f32 =
        (0..).zip(&*gradients).map(|(index, it)| it.length_squared() * particles.inverse_mass(index)).sum();
    if mobility > 0.0 {
        for (index, &gradient) in (0..).zip(&*gradients) {
            particles.shift(index, gradient * (6.0 * error / mobility * particles.inverse_mass(index)));
        }
    }
}

impl Bundles {
    /// A list of bundles from the bits of its numbers.
    #[inline(never)]
    pub fn list(words: &[u32]) -> Vec<Lanes> {
        words.as_chunks::<LANES>().0.iter().map(|&row| cast(row)).collect()
    }
}
