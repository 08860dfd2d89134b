//! The joint solver: one bundle type, specialised by what the joint measures, and the optional rows that each
//! bundle carries only if one of its joints has them.

mod bundle;
mod definition;
mod form;
mod frames;
mod link;
mod matrix;
mod row;
mod turn;

use std::ops::Range;

use bundle::{Bundle, Extras};
use bytemuck::Zeroable;
pub use definition::{Coordinates, Drive, Freedom, JointAxis, JointLoad, JointSettings, Spring, TurnDrive};
use form::{Ball, Distance, Form};
use frames::Frames;
use link::FIRST_TURN_DRIVE;
pub use link::Link;
use row::Row;
use turn::TurnRow;

use super::graph::{Batch, Graph};
use super::schedule::{BundleList, Kinds};
use super::{Pass, Roster, SolverBodies, Substep};
use crate::tolerance::JOINT;

/// The optional rows of all the bundles of one form.
#[derive(Clone, Default)]
struct ExtraRows<const N: usize> {
    rows: Vec<Row<N>>,
    turns: Vec<TurnRow>,
    /// Each bundle's part of both.
    ranges: Vec<[Range<usize>; 2]>,
}

impl<const N: usize> ExtraRows<N> {
    fn clear(&mut self) {
        self.rows.clear();
        self.turns.clear();
        self.ranges.clear();
    }

    /// Adds the next bundle's rows: those that any of its links has.
    fn push(&mut self, links: &[Link], h: f32) {
        let (first_row, first_turn) = (self.rows.len(), self.turns.len());
        let mut wanted = links.iter().fold(0, |rows, link| rows | link.rows);
        while wanted != 0 {
            match wanted.trailing_zeros() as usize {
                number @ ..FIRST_TURN_DRIVE => self.rows.push(Row::new(number, links, h)),
                number => self.turns.push(TurnRow::new(number - FIRST_TURN_DRIVE, links, h)),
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

/// All the bundles of one form.
#[derive(Clone)]
struct List<F, const N: usize> {
    /// Only grows, so that a step does not pay for clearing it.
    bundles: Vec<Bundle<F, N>>,
    batches: Vec<Batch>,
    extras: ExtraRows<N>,
}

impl<F, const N: usize> Default for List<F, N> {
    fn default() -> Self {
        Self { bundles: Vec::new(), batches: Vec::new(), extras: ExtraRows::default() }
    }
}

impl<F: Form<N>, const N: usize> BundleList<Link> for List<F, N> {
    fn batches(&mut self) -> &mut Vec<Batch> {
        &mut self.batches
    }

    fn prepare(&mut self, graph: &Graph<Link>, roster: Roster, solver: &SolverBodies, substep: Substep) {
        if self.bundles.len() < self.batches.len() {
            self.bundles.resize(self.batches.len(), Bundle::zeroed());
        }
        self.extras.clear();
        for (bundle, &batch) in self.bundles.iter_mut().zip(&self.batches) {
            bundle.prepare(&graph[batch], roster, solver, substep);
            if !F::IS_RIGID {
                self.extras.push(&graph[batch], substep.h);
            }
        }
    }

    fn sweep(&mut self, range: Range<usize>, pass: Pass, solver: &mut SolverBodies, substep: Substep) {
        let softness = substep.softness(JOINT);
        for (index, bundle) in range.clone().zip(&mut self.bundles[range]) {
            let extras = self.extras.of::<F>(index);
            match pass {
                Pass::Start => bundle.start(extras, solver, substep),
                Pass::Finish => {}
                Pass::Inspect => bundle.report_strain(extras, &mut solver.strains, softness, substep),
                Pass::Push | Pass::Relax => bundle.solve(pass, extras, &mut solver.velocities),
            }
        }
    }

    fn store(&mut self, graph: &mut Graph<Link>, timestep: f32) {
        for (index, (bundle, batch)) in self.bundles.iter().zip(self.batches.drain(..)).enumerate() {
            bundle.store(self.extras.of::<F>(index), &mut graph[batch], timestep);
        }
    }
}

/// One list for each kind of joint.
#[derive(Clone, Default)]
pub struct JointKinds(List<Distance, 1>, List<Ball, 3>, List<Frames, 6>);

impl Kinds for JointKinds {
    type Constraint = Link;

    fn list(&mut self, kind: usize) -> &mut dyn BundleList<Link> {
        match kind {
            0 => &mut self.0,
            1 => &mut self.1,
            _ => &mut self.2,
        }
    }
}
