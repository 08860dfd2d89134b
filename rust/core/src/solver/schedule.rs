//! The order in which one type of constraint is solved, whatever its specialised bundles are.

use std::ops::Range;

use super::graph::{Batch, Constraint, Graph};
use super::{Pass, Roster, SolverBodies, Substep};

/// All the bundles of one kind.
pub trait BundleList<C> {
    /// Where each bundle in use comes from.
    fn batches(&mut self) -> &mut Vec<Batch>;
    /// Fills a bundle for each batch.
    fn prepare(&mut self, graph: &Graph<C>, roster: Roster, solver: &SolverBodies, substep: Substep);
    /// Visits a range of bundles that are all of one colour.
    fn sweep(&mut self, range: Range<usize>, pass: Pass, solver: &mut SolverBodies, substep: Substep);
    /// Writes the results back, and forgets the batches.
    fn store(&mut self, graph: &mut Graph<C>, timestep: f32);
}

/// A [`BundleList`] for each kind of one constraint type.
pub trait Kinds {
    /// The type.
    type Constraint: Constraint;
    /// The list for one kind.
    fn list(&mut self, kind: usize) -> &mut dyn BundleList<Self::Constraint>;
}

/// One step's constraints of one type, in bundles.
#[derive(Clone, Default)]
pub struct Schedule<K> {
    kinds: K,
    /// A kind, and a range of its bundles that are all of one colour.
    runs: Vec<(usize, Range<usize>)>,
}

impl<K: Kinds> Schedule<K> {
    /// Bundles up the constraints that are being solved.
    pub fn prepare(&mut self, graph: &Graph<K::Constraint>, roster: Roster, solver: &SolverBodies, substep: Substep) {
        self.runs.clear();
        for (kind, group) in graph.active_groups() {
            let batches = self.kinds.list(kind).batches();
            self.runs.push((kind, batches.len()..batches.len() + group.len()));
            batches.extend(group);
        }
        for kind in 0..K::Constraint::KINDS {
            self.kinds.list(kind).prepare(graph, roster, solver, substep);
        }
    }

    /// Visits every bundle once, colour by colour.
    pub fn sweep(&mut self, pass: Pass, solver: &mut SolverBodies, substep: Substep) {
        for (kind, range) in &self.runs {
            self.kinds.list(*kind).sweep(range.clone(), pass, solver, substep);
        }
    }

    /// Writes the results back to the graph.
    pub fn store(&mut self, graph: &mut Graph<K::Constraint>, timestep: f32) {
        for kind in 0..K::Constraint::KINDS {
            self.kinds.list(kind).store(graph, timestep);
        }
    }
}
