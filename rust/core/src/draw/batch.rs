//! The matrices of one instanced mesh.

use glam::{DAffine3, Mat4};

use crate::math::{Mat3A, Pose};
use crate::world::BodyId;

/// Sixteen numbers, column by column.
pub type InstanceMatrix = Mat4;

/// Neighbouring instances whose matrices have all changed.
pub struct Run<'a> {
    /// The index of the first.
    pub first: usize,
    /// Their new matrices.
    pub matrices: &'a [InstanceMatrix],
}

const WORD_BITS: usize = u64::BITS as usize;

#[derive(Default)]
pub struct Batch {
    /// From the world to the space of the matrices, unless they are the same.
    space: Option<Space>,
    occupants: Vec<Option<BodyId>>,
    matrices: Vec<InstanceMatrix>,
    /// One bit for each matrix that has been written since runs were last taken.
    changed: Vec<u64>,
    any_changed: bool,
}

struct Space {
    /// Positions are narrowed only after this, so that a mesh far from the origin draws precisely.
    points: DAffine3,
    axes: Mat3A,
}

impl Batch {
    pub fn assign(&mut self, index: u32, occupant: Option<BodyId>) {
        let index = index as usize;
        if index >= self.occupants.len() {
            self.occupants.resize(index + 1, None);
            self.matrices.resize(index + 1, InstanceMatrix::IDENTITY);
            // A spare bit, which is always clear, ends the last run.
            self.changed.resize((index + 1) / WORD_BITS + 1, 0);
        }
        self.occupants[index] = occupant;
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.occupants.iter().flatten().copied()
    }

    pub fn set_space(&mut self, points: DAffine3) {
        self.space = (points != DAffine3::IDENTITY).then(|| Space { points, axes: points.matrix3.as_mat3().into() });
    }

    #[inline]
    pub fn write(&mut self, index: u32, pose: Pose, scale: Mat3A) {
        let (mut axes, mut origin) = (Mat3A::from_quat(pose.rotation) * scale, pose.position);
        if let Some(space) = &self.space {
            (axes, origin) = (space.axes * axes, space.points.transform_point3(origin));
        }
        let index = index as usize;
        self.matrices[index] = Mat4::from_cols(
            axes.x_axis.extend(0.0),
            axes.y_axis.extend(0.0),
            axes.z_axis.extend(0.0),
            origin.as_vec3a().extend(1.0),
        );
        self.changed[index / WORD_BITS] |= 1 << (index % WORD_BITS);
        self.any_changed = true;
    }

    /// Visits the longest runs that have been written, in order, and forgets them.
    pub fn take_runs(&mut self, mut visit: impl FnMut(Run)) {
        if !std::mem::take(&mut self.any_changed) {
            return;
        }
        let (mut open, mut carry) = (None, 0);
        for (word_index, word) in self.changed.iter_mut().enumerate() {
            let bits = std::mem::take(word);
            // A run begins or ends wherever a bit differs from the one before it.
            let mut edges = bits ^ (bits << 1 | carry);
            carry = bits >> (WORD_BITS - 1);
            while edges != 0 {
                let index = word_index * WORD_BITS + edges.trailing_zeros() as usize;
                edges &= edges - 1;
                match open.take() {
                    Some(first) => visit(Run { first, matrices: &self.matrices[first..index] }),
                    None => open = Some(index),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn runs(batch: &mut Batch) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        batch.take_runs(|run| found.push((run.first, run.matrices.len())));
        found
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn runs_are_the_longest_stretches_of_written_matrices(
            written in prop::collection::vec(prop::bool::weighted(0.9), 1..200),
        ) {
            let mut batch = Batch::default();
            batch.assign(written.len() as u32 - 1, None);
            let (mut expected, mut first) = (Vec::new(), 0);
            for stretch in written.chunk_by(|a, b| a == b) {
                if stretch[0] {
                    expected.push((first, stretch.len()));
                    (first..first + stretch.len()).for_each(|index| batch.write(index as u32, Pose::IDENTITY, Mat3A::IDENTITY));
                }
                first += stretch.len();
            }
            prop_assert_eq!(runs(&mut batch), expected);
            prop_assert_eq!(runs(&mut batch), []);
        }
    }
}
