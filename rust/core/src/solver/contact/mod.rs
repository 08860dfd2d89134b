//! The contact solver: one bundle type, specialised by point count and by whether the partner is static.

mod bundle;
mod friction;
mod manifold;
mod normal;
mod transfer;

use std::ops::Range;

use bundle::Bundle;
use bytemuck::Zeroable;
pub use manifold::{Coefficients, MAX_POINTS, Manifold};

use super::graph::{Batch, Constraint, Graph};
use super::{Pass, SolverBodies, Substep};
use crate::body::Bodies;
use crate::math::Lanes;

/// All the bundles of one specialisation.
#[derive(Clone, Default)]
struct BundleList<const POINTS: usize, const MOVING: usize> {
    /// Only grows, so that a step does not pay for clearing it.
    bundles: Vec<Bundle<POINTS, MOVING>>,
    /// Where each bundle in use came from.
    batches: Vec<Batch>,
    /// The bundles that may bounce, in order, with the speed that each point would leave at.
    bouncy: Vec<(usize, [Lanes; MAX_POINTS])>,
}

/// A [`BundleList`] with its specialisation erased.
trait AnyBundleList {
    fn batches(&mut self) -> &mut Vec<Batch>;
    fn prepare(&mut self, graph: &Graph<Manifold>, bodies: &Bodies, solver: &SolverBodies, substep: Substep);
    fn sweep(&mut self, range: Range<usize>, pass: Pass, solver: &mut SolverBodies, substep: Substep);
    fn bounce(&mut self, range: Range<usize>, solver: &mut SolverBodies);
    fn store(&mut self, graph: &mut Graph<Manifold>);
}

impl<const POINTS: usize, const MOVING: usize> AnyBundleList for BundleList<POINTS, MOVING> {
    fn batches(&mut self) -> &mut Vec<Batch> {
        &mut self.batches
    }

    fn prepare(&mut self, graph: &Graph<Manifold>, bodies: &Bodies, solver: &SolverBodies, substep: Substep) {
        self.bundles.resize(self.bundles.len().max(self.batches.len()), Bundle::zeroed());
        self.bouncy.clear();
        for (index, (bundle, &batch)) in self.bundles.iter_mut().zip(&self.batches).enumerate() {
            let restitution = bundle.prepare(&graph[batch], bodies, solver, substep);
            if restitution.simd_gt(Lanes::ZERO).any() {
                self.bouncy.push((index, bundle.rebounds(restitution, solver, substep)));
            }
        }
    }

    fn sweep(&mut self, range: Range<usize>, pass: Pass, solver: &mut SolverBodies, substep: Substep) {
        let bundles = self.bundles[range].iter_mut();
        let (velocities, displacements) = (&mut solver.velocities[..], &solver.displacements[..]);
        match pass {
            Pass::WarmStart => bundles.for_each(|bundle| bundle.warm_start(velocities)),
            Pass::Push => bundles.for_each(|bundle| bundle.push(velocities, substep)),
            Pass::Relax => bundles.for_each(|bundle| bundle.relax(velocities, displacements, substep)),
        }
    }

    fn bounce(&mut self, range: Range<usize>, solver: &mut SolverBodies) {
        let first = self.bouncy.partition_point(|(index, _)| *index < range.start);
        for (index, rebounds) in self.bouncy[first..].iter().take_while(|(index, _)| *index < range.end) {
            self.bundles[*index].bounce(&mut solver.velocities, rebounds);
        }
    }

    fn store(&mut self, graph: &mut Graph<Manifold>) {
        for (bundle, batch) in self.bundles.iter().zip(self.batches.drain(..)) {
            bundle.store(&mut graph[batch]);
        }
    }
}

/// One list for each kind of manifold.
#[derive(Clone, Default)]
struct Lists(
    BundleList<1, 0>,
    BundleList<1, 1>,
    BundleList<2, 0>,
    BundleList<2, 1>,
    BundleList<4, 0>,
    BundleList<4, 1>,
);

impl Lists {
    fn by_kind(&mut self) -> [&mut dyn AnyBundleList; Manifold::KINDS] {
        [&mut self.0, &mut self.1, &mut self.2, &mut self.3, &mut self.4, &mut self.5]
    }
}

/// The contacts of one step, in bundles.
#[derive(Clone, Default)]
pub struct ContactSolver {
    lists: Lists,
    /// The order of solving: a kind, and a range of its bundles that are all of one colour.
    runs: Vec<(usize, Range<usize>)>,
}

impl ContactSolver {
    /// Bundles up the manifolds that are being solved.
    pub fn prepare(&mut self, graph: &Graph<Manifold>, bodies: &Bodies, solver: &SolverBodies, substep: Substep) {
        let lists = self.lists.by_kind();
        self.runs.clear();
        for (kind, group) in graph.active_groups() {
            let batches = lists[kind].batches();
            self.runs.push((kind, batches.len()..batches.len() + group.len()));
            batches.extend(group);
        }
        for list in lists {
            list.prepare(graph, bodies, solver, substep);
        }
    }

    /// Visits every bundle once, colour by colour.
    pub fn sweep(&mut self, pass: Pass, solver: &mut SolverBodies, substep: Substep) {
        let lists = self.lists.by_kind();
        for (kind, range) in &self.runs {
            lists[*kind].sweep(range.clone(), pass, solver, substep);
        }
    }

    /// Applies restitution.
    pub fn bounce(&mut self, solver: &mut SolverBodies) {
        let lists = self.lists.by_kind();
        for (kind, range) in &self.runs {
            lists[*kind].bounce(range.clone(), solver);
        }
    }

    /// Writes the results back to the manifolds.
    pub fn store(&mut self, graph: &mut Graph<Manifold>) {
        for list in self.lists.by_kind() {
            list.store(graph);
        }
    }
}
