//! Small dense vectors and symmetric matrices, four lanes wide.

use bytemuck::Zeroable;

use crate::math::Lanes;
use crate::solver::lanes::invert_or_zero;

/// The share of the linear, or the angular, diagonal's sum that is added to each of its entries. It keeps pivots above
/// rounding error where rows depend on each other or can move nothing, as on a body with locked axes.
const REGULARIZATION: f32 = 2e-6;

/// One number for each of `N` coordinates.
pub type Column<const N: usize> = [Lanes; N];

#[inline(always)]
pub fn dot<const N: usize>(a: &Column<N>, b: &Column<N>) -> Lanes {
    (1..N).fold(a[0] * b[0], |sum, index| sum + a[index] * b[index])
}

#[inline(always)]
pub fn column<const N: usize>(entry: impl Fn(usize) -> Lanes) -> Column<N> {
    let mut column = [Lanes::ZERO; N];
    for (index, value) in column.iter_mut().enumerate() {
        *value = entry(index);
    }
    column
}

/// Adds `factor` times `addend` to `sum`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut Column<N>, addend: &Column<N>, factor: Lanes) {
    for (sum, &addend) in sum.iter_mut().zip(addend) {
        *sum += addend * factor;
    }
}

/// A symmetric matrix.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Matrix<const N: usize>(pub [Column<N>; N]);

impl<const N: usize> Matrix<N> {
    /// Sets an entry and its mirror image.
    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: Lanes) {
        self.0[row][column] = value;
        self.0[column][row] = value;
    }

    #[inline(always)]
    pub fn times(&self, vector: &Column<N>) -> Column<N> {
        column(|row| dot(&self.0[row], vector))
    }

    /// Pivots on the coordinates L where `chosen` is set, by Beaton's sweep operator. With F for the others, it leaves
    ///
    /// ```text
    /// LL: −K_LL⁻¹      LF: K_LL⁻¹ K_LF      FF: K_FF − K_FL K_LL⁻¹ K_LF
    /// ```
    ///
    /// which is all it takes to solve L exactly, and to solve F as if L were held. Each lane has its own L.
    #[inline(always)]
    pub fn pivot(&mut self, chosen: &Column<N>) {
        for first in (0..N).step_by(3) {
            let block = first..(first + 3).min(N);
            let trace = block.clone().fold(Lanes::ZERO, |sum, index| sum + self.0[index][index]);
            block.for_each(|index| self.0[index][index] += trace * Lanes::splat(REGULARIZATION));
        }
        for (pivot, &is_chosen) in chosen.iter().enumerate() {
            if is_chosen.none() {
                continue;
            }
            // Only the lower triangle is kept up to date until the end.
            let line: Column<N> = column(|index| self.0[index.max(pivot)][index.min(pivot)]);
            let scale = is_chosen & invert_or_zero(line[pivot]);
            for row in 0..N {
                let factor = line[row] * scale;
                (0..=row).for_each(|column| self.0[row][column] -= factor * line[column]);
            }
            for (index, &entry) in line.iter().enumerate() {
                self.0[index.max(pivot)][index.min(pivot)] = is_chosen.select(entry * scale, entry);
            }
            self.0[pivot][pivot] = is_chosen.select(-scale, line[pivot]);
        }
        for row in 1..N {
            (0..row).for_each(|column| self.0[column][row] = self.0[row][column]);
        }
    }
}
