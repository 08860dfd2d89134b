//! Dense 6 × 6 blocks, one for each pair of bodies, in 64 bits.

/// A linear part and then an angular one.
pub type Vector = [f64; 6];

/// Row by row.
pub type Block = [Vector; 6];

#[inline(always)]
pub fn dot(a: &Vector, b: &Vector) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

/// Adds `factor` times `addend` to `sum`.
#[inline(always)]
pub fn add_scaled(sum: &mut Vector, addend: &Vector, factor: f64) {
    for (sum, addend) in sum.iter_mut().zip(addend) {
        *sum += addend * factor;
    }
}

/// Adds `factor` times the outer product `a bᵀ` to `sum`.
#[inline(never)]
pub fn add_outer(sum: &mut Block, a: &Vector, b: &Vector, factor: f64) {
    for (row, entry) in sum.iter_mut().zip(a) {
        add_scaled(row, b, entry * factor);
    }
}

/// Adds `factor` times `blockᵀ vector` to `sum`.
#[inline(always)]
pub fn add_transposed(sum: &mut Vector, block: &Block, vector: &Vector, factor: f64) {
    let mut total = *sum;
    for (row, entry) in block.iter().zip(vector) {
        add_scaled(&mut total, row, entry * factor);
    }
    *sum = total;
}

/// Adds `factor` times `aᵀ b` to `sum`.
#[inline(never)]
pub fn add_product(sum: &mut Block, a: &Block, b: &Block, factor: f64) {
    for (index, row) in sum.iter_mut().enumerate() {
        add_transposed(row, b, &[a[0][index], a[1][index], a[2][index], a[3][index], a[4][index], a[5][index]], factor);
    }
}

/// Inverts a positive definite block by Gauss–Jordan elimination, which needs no pivoting.
#[inline(never)]
pub fn invert(block: &mut Block) {
    for pivot in 0..6 {
        let scale = 1.0 / std::mem::replace(&mut block[pivot][pivot], 1.0);
        let mut line = [0.0; 6];
        add_scaled(&mut line, &block[pivot], scale);
        for row in block.iter_mut() {
            let factor = std::mem::take(&mut row[pivot]);
            add_scaled(row, &line, -factor);
        }
        block[pivot] = line;
    }
}
