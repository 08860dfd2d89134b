//! The joint solver: one bundle type, specialised by what the joint measures, and the optional rows that each
//! bundle carries only if one of its joints has them.

mod anchors;
mod bundle;
mod cache;
mod constraint;
mod definition;
mod exchange;
mod form;
mod frames;
mod history;
mod matrix;
mod row;
mod turn;

use std::ops::Range;
use std::slice::Iter;

use bundle::{Bundle, Extras};
use constraint::FIRST_TURN_DRIVE;
pub use constraint::JointConstraint;
pub use definition::{
    Coordinates, Drive, DriveTarget, Freedom, JointAxis, JointLoad, JointSettings, Spring, TurnDrive,
};
use form::{Ball, Distance, Form};
use frames::Frames;
use row::Row;
use turn::TurnRow;

use super::direct::DirectSolver;
use super::schedule::{Block, BodyView, Bundled, Firsts, Preparation, first_bundles};
use super::{Entry, Pass, Revision, Substep};
use crate::body::Velocity;
use crate::math::Lanes;

/// The optional rows of the bundles of one block.
#[derive(Clone, Default)]
struct ExtraRows<const N: usize> {
    rows: Vec<Row<N>>,
    turns: Vec<TurnRow>,
    /// Each bundle's part of `rows` and of `turns`.
    ranges: Vec<[Range<usize>; 2]>,
}

impl<const N: usize> ExtraRows<N> {
    fn clear(&mut self) {
        self.rows.clear();
        self.turns.clear();
        self.ranges.clear();
    }

    /// Adds the next bundle's rows: those that any of its joints has.
    fn push(&mut self, joints: &[&JointConstraint], h: f32) {
        let (first_row, first_turn) = (self.rows.len(), self.turns.len());
        let mut wanted = joints.iter().fold(0, |rows, joint| rows | joint.rows);
        while wanted != 0 {
            match wanted.trailing_zeros() as usize {
                number @ FIRST_TURN_DRIVE.. if N > 1 => {
                    self.turns.push(TurnRow::new(number - FIRST_TURN_DRIVE, joints, h))
                }
                number => self.rows.push(Row::new(number, joints, h)),
            }
            wanted &= wanted - 1;
        }
        self.ranges.push([first_row..self.rows.len(), first_turn..self.turns.len()]);
    }

    #[inline(always)]
    fn of<F: Form<N>>(&mut self, bundle: usize) -> Extras<'_, N> {
        if F::IS_RIGID {
            return Extras { rows: &mut [], turns: &mut [] };
        }
        let [rows, turns] = self.ranges[bundle].clone();
        Extras { rows: &mut self.rows[rows], turns: &mut self.turns[turns] }
    }
}

/// Some bundles of one form.
struct JointBlock<F, const N: usize> {
    bundles: Vec<Bundle<F, N>>,
    /// How many of them are in use.
    count: usize,
    extras: ExtraRows<N>,
}

impl<F, const N: usize> Default for JointBlock<F, N> {
    fn default() -> Self {
        Self { bundles: Vec::new(), count: 0, extras: ExtraRows::default() }
    }
}

// The large methods are free functions, whose instances the build lays side by side, where gzip finds their likeness.
impl<F: Form<N> + Send, const N: usize> Block<JointConstraint> for JointBlock<F, N> {
    fn prepare(&mut self, joints: &[&JointConstraint], entries: &[Entry], preparation: &Preparation) {
        prepare(self, joints, entries, preparation);
    }

    fn iterate(&mut self, pass: Pass, view: &BodyView, substep: &Substep) {
        iterate(self, pass, view, substep);
    }

    fn export(
        &mut self,
        pass: Pass,
        firsts: Firsts,
        velocities: &[Velocity],
        direct: &mut DirectSolver,
        substep: &Substep,
    ) {
        export(self, pass, firsts, velocities, direct, substep);
    }

    fn import(&mut self, _pass: Pass, changes: &mut Iter<Lanes>) {
        for (index, bundle) in self.bundles[..self.count].iter_mut().enumerate() {
            bundle.import(self.extras.of::<F>(index), changes);
        }
    }

    fn revise(&mut self, revision: &mut Revision) {
        self.bundles[..self.count].iter_mut().for_each(|bundle| bundle.revise(revision));
        if !F::IS_RIGID {
            self.extras.rows.iter_mut().for_each(|row| revision.apply(&mut row.impulse));
            for turn in &mut self.extras.turns {
                revision.apply_to_all(&mut turn.impulse);
                revision.apply_to_vectors(&mut turn.world_impulse);
            }
        }
    }

    fn store(&mut self, joints: &mut [&mut JointConstraint], width: usize, substep: &Substep) {
        store(self, joints, width, substep);
    }
}

#[inline(never)]
fn prepare<F: Form<N>, const N: usize>(
    block: &mut JointBlock<F, N>,
    joints: &[&JointConstraint],
    entries: &[Entry],
    preparation: &Preparation,
) {
    let &Preparation { substep, width, .. } = preparation;
    block.count = joints.len().div_ceil(width);
    block.extras.clear();
    let parts = joints.chunks(width).zip(entries.chunks(width));
    for (bundle, (joints, entries)) in first_bundles(&mut block.bundles, block.count).iter_mut().zip(parts) {
        bundle.prepare(joints, entries, preparation);
        if !F::IS_RIGID {
            block.extras.push(joints, substep.h);
        }
    }
}

#[inline(never)]
fn iterate<F: Form<N>, const N: usize>(block: &mut JointBlock<F, N>, pass: Pass, view: &BodyView, substep: &Substep) {
    for (index, bundle) in block.bundles[..block.count].iter_mut().enumerate() {
        let extras = block.extras.of::<F>(index);
        match pass {
            Pass::WarmStart | Pass::ColdStart => bundle.start(pass == Pass::WarmStart, extras, view, *substep),
            _ => bundle.solve(pass, extras, view.velocities, substep.h),
        }
    }
}

#[inline(never)]
fn export<F: Form<N>, const N: usize>(
    block: &mut JointBlock<F, N>,
    pass: Pass,
    firsts: Firsts,
    velocities: &[Velocity],
    direct: &mut DirectSolver,
    substep: &Substep,
) {
    for (index, (bundle, first)) in block.bundles.iter().zip(firsts).enumerate() {
        direct.start_joint_bundle(first);
        bundle.export(pass, block.extras.of::<F>(index), velocities, direct, substep);
    }
}

#[inline(never)]
fn store<F: Form<N>, const N: usize>(
    block: &mut JointBlock<F, N>,
    joints: &mut [&mut JointConstraint],
    width: usize,
    substep: &Substep,
) {
    for (index, (bundle, joints)) in block.bundles.iter_mut().zip(joints.chunks_mut(width)).enumerate() {
        bundle.store(block.extras.of::<F>(index), joints, *substep);
    }
}

impl Bundled for JointConstraint {
    /// Iterations could not balance the impulses of a direct solve, which may be vast.
    #[inline]
    fn enter(&mut self, substep: &Substep) {
        if self.error_history.leaves_direct(substep) {
            self.forget_impulses();
        }
    }

    fn block(kind: usize) -> Box<dyn Block<Self>> {
        match kind {
            0 => Box::<JointBlock<Distance, 1>>::default(),
            1 => Box::<JointBlock<Ball, 3>>::default(),
            _ => Box::<JointBlock<Frames, 6>>::default(),
        }
    }
}
