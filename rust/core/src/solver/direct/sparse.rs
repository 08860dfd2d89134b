//! A symmetric positive definite matrix of blocks, whose pattern is a graph, and its sparse LDLᵀ (Cholesky) factors.
//!
//! Nodes are eliminated in order of minimum degree (Tinney and Walker, 1967). A tree then makes no fill, and costs time
//! in proportion to its size, as in Baraff's "Linear-Time Dynamics using Lagrange Multipliers" (1996).

use std::ops::Range;

use super::block::{MatrixBlock, Vector, add_product, combine, negate_inverse};

const ZERO: MatrixBlock = [Vector::ZERO; 6];

#[derive(Default)]
pub struct SparseMatrix {
    /// The nodes, in the order of their elimination.
    order: Vec<usize>,
    /// Each node's place in that order.
    ranks: Vec<usize>,
    /// Each node's own block. Factoring leaves minus the inverse of its pivot.
    pub diagonal: Vec<MatrixBlock>,
    /// Each node's part of `neighbours` and `blocks`.
    rows: Vec<Range<usize>>,
    /// The neighbours that are eliminated after a node, in that order.
    neighbours: Vec<usize>,
    /// The blocks in a node's row for those neighbours. Factoring multiplies them by minus the inverse of the node's
    /// pivot.
    pub blocks: Vec<MatrixBlock>,
    /// Each node's neighbours among those that are left to eliminate.
    adjacency: Vec<Vec<usize>>,
}

impl SparseMatrix {
    const UNRANKED: usize = usize::MAX;

    /// Starts a pattern of `count` nodes, with no edges.
    pub fn reset(&mut self, count: usize) {
        self.adjacency.resize_with(self.adjacency.len().max(count), Vec::new);
        self.adjacency[..count].iter_mut().for_each(Vec::clear);
        self.ranks.clear();
        self.ranks.resize(count, Self::UNRANKED);
        self.rows.resize(count, 0..0);
        self.diagonal.resize(count, ZERO);
        self.order.clear();
        self.neighbours.clear();
    }

    /// Adds an edge to the pattern, unless it is there.
    pub fn connect(&mut self, a: usize, b: usize) {
        if !self.adjacency[a].contains(&b) {
            self.adjacency[a].push(b);
            self.adjacency[b].push(a);
        }
    }

    /// Chooses the order of elimination, and adds the fill to the pattern. The order within a connected part depends on
    /// that part alone.
    pub fn analyse(&mut self) {
        let mut most = 1;
        while self.order.len() < self.ranks.len() {
            let known = self.order.len();
            for mut node in 0..self.ranks.len() {
                while self.ranks[node] == Self::UNRANKED && self.adjacency[node].len() <= most {
                    node = self.eliminate(node).unwrap_or(node);
                }
            }
            most += usize::from(self.order.len() == known);
        }
        for row in &self.rows {
            let row = &mut self.neighbours[row.clone()];
            for end in 1..row.len() {
                let place = row[..end].partition_point(|&other| self.ranks[other] < self.ranks[row[end]]);
                (place..end).for_each(|index| row.swap(index, end));
            }
        }
        self.blocks.resize(self.neighbours.len(), ZERO);
    }

    /// Takes a node out of the graph, joins its neighbours to each other, and returns the first of them.
    fn eliminate(&mut self, node: usize) -> Option<usize> {
        self.ranks[node] = self.order.len();
        self.order.push(node);
        let first = self.neighbours.len();
        self.neighbours.append(&mut self.adjacency[node]);
        self.rows[node] = first..self.neighbours.len();
        for index in self.rows[node].clone() {
            let neighbour = self.neighbours[index];
            self.adjacency[neighbour].retain(|&other| other != node);
            (first..index).for_each(|other| self.connect(neighbour, self.neighbours[other]));
        }
        self.neighbours.get(first).copied()
    }

    /// Where the block for two neighbours is, and whether it is in the row of the second.
    pub fn locate(&self, a: usize, b: usize) -> (usize, bool) {
        let is_swapped = self.ranks[b] < self.ranks[a];
        let (row, column) = if is_swapped { (&self.rows[b], a) } else { (&self.rows[a], b) };
        (row.start + self.neighbours[row.clone()].iter().take_while(|&&other| other != column).count(), is_swapped)
    }

    /// Sets the blocks off the diagonal to zero.
    pub fn clear_blocks(&mut self) {
        self.blocks.fill(ZERO);
    }

    /// Replaces the matrix with its factors.
    pub fn factor(&mut self) {
        for &node in &self.order {
            negate_inverse(&mut self.diagonal[node]);
            let row = self.rows[node].clone();
            for last in row.clone().rev() {
                let (column, mut scaled) = (self.neighbours[last], ZERO);
                add_product(&mut scaled, &self.diagonal[node], &self.blocks[last]);
                add_product(&mut self.diagonal[column], &self.blocks[last], &scaled);
                for other in row.start..last {
                    let (block, target) = (self.blocks[other], self.locate(self.neighbours[other], column).0);
                    add_product(&mut self.blocks[target], &block, &scaled);
                }
                self.blocks[last] = scaled;
            }
        }
    }

    /// Multiplies `vectors`, one for each node, by the inverse of the matrix that was factored.
    pub fn solve(&self, vectors: &mut [Vector]) {
        for &node in &self.order {
            let own = vectors[node];
            for index in self.rows[node].clone() {
                let sum = &mut vectors[self.neighbours[index]];
                *sum = *sum + combine(&self.blocks[index], |row| own[row]);
            }
        }
        for &node in self.order.iter().rev() {
            let mut own = combine(&self.diagonal[node], |row| vectors[node][row]) * -1.0;
            for index in self.rows[node].clone() {
                let (block, known) = (&self.blocks[index], vectors[self.neighbours[index]]);
                let row = |row: usize| block[row].dot(known);
                own = own + Vector::from_array([row(0), row(1), row(2), row(3), row(4), row(5)]);
            }
            vectors[node] = own;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::block::{IDENTITY, add_outer};
    use super::*;
    use crate::testing::Random;

    #[test]
    fn solves_any_pattern() {
        let mut random = Random::new(1);
        for count in 1..40 {
            let mut pick = || random.below(count as u32) as usize;
            let edges: Vec<_> = (0..2 * count).map(|_| [pick(), pick()]).filter(|[a, b]| a != b).collect();
            let mut vector = || Vector::new(random.vector(1.0), random.vector(1.0));
            let solution: Vec<Vector> = (0..count).map(|_| vector()).collect();

            let mut matrix = SparseMatrix::default();
            matrix.reset(count);
            edges.iter().for_each(|&[a, b]| matrix.connect(a, b));
            matrix.analyse();
            matrix.diagonal.fill(IDENTITY);
            let mut product = solution.clone();
            for &[a, b] in &edges {
                let (rows, weight) = ([vector(), vector()], 1e5);
                let (index, is_swapped) = matrix.locate(a, b);
                add_outer(
                    &mut matrix.blocks[index],
                    &rows[usize::from(is_swapped)],
                    rows[usize::from(!is_swapped)] * weight,
                );
                let rate = rows[0].dot(solution[a]) + rows[1].dot(solution[b]);
                for (node, row) in [a, b].into_iter().zip(rows) {
                    add_outer(&mut matrix.diagonal[node], &row, row * weight);
                    product[node] = product[node] + row * (weight * rate);
                }
            }
            matrix.factor();
            matrix.solve(&mut product);
            for (&found, &right) in product.iter().zip(&solution) {
                let error = found + right * -1.0;
                assert!(error.dot(error) < 1e-10, "among {count} nodes");
            }
        }
    }
}
