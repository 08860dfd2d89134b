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

use super::graph::{Batch, Graph};
use super::schedule::{BundleList, Kinds};
use super::softness::Softness;
use super::{Pass, Roster, SolverBodies, Substep};
use crate::math::Lanes;
use crate::tolerance::{CONTACT, STATIC_STIFFENING, Stiffness};

/// All the bundles of one specialisation.
#[derive(Clone, Default)]
struct List<const POINTS: usize, const MOVING: usize> {
    /// Only grows, so that a step does not pay for clearing it.
    bundles: Vec<Bundle<POINTS, MOVING>>,
    batches: Vec<Batch>,
    /// The bundles that may bounce, in order, with the speed that each point would leave at.
    bouncy: Vec<(usize, [Lanes; MAX_POINTS])>,
}

impl<const POINTS: usize, const MOVING: usize> List<POINTS, MOVING> {
    fn softness(spring: Stiffness, substep: Substep) -> Softness {
        let stiffening = if MOVING == 0 { STATIC_STIFFENING } else { 1.0 };
        substep.softness(Stiffness { substeps_per_period: spring.substeps_per_period / stiffening, ..spring })
    }
}

impl<const POINTS: usize, const MOVING: usize> BundleList<Manifold> for List<POINTS, MOVING> {
    fn batches(&mut self) -> &mut Vec<Batch> {
        &mut self.batches
    }

    fn prepare(&mut self, graph: &Graph<Manifold>, roster: Roster, solver: &SolverBodies, substep: Substep) {
        if self.bundles.len() < self.batches.len() {
            self.bundles.resize(self.batches.len(), Bundle::zeroed());
        }
        self.bouncy.clear();
        for (index, (bundle, &batch)) in self.bundles.iter_mut().zip(&self.batches).enumerate() {
            let restitution = bundle.prepare(&graph[batch], roster, solver);
            if restitution.simd_gt(Lanes::ZERO).any() {
                self.bouncy.push((index, bundle.rebounds(restitution, solver, substep)));
            }
        }
    }

    fn sweep(&mut self, range: Range<usize>, pass: Pass, solver: &mut SolverBodies, substep: Substep) {
        let bundles = self.bundles[range.clone()].iter_mut();
        let (velocities, displacements) = (&mut solver.velocities[..], &solver.displacements[..]);
        let softness = Self::softness(substep.response.contact, substep);
        match pass {
            Pass::Start if substep.is_warm() => bundles.for_each(|bundle| bundle.warm_start(velocities)),
            Pass::Start => bundles.for_each(|bundle| bundle.cold_start(displacements, softness, substep)),
            Pass::Push if substep.is_warm() => bundles.for_each(|bundle| bundle.push(velocities, softness, substep)),
            Pass::Push => bundles.for_each(|bundle| bundle.project(velocities, softness, substep)),
            Pass::Relax => bundles.for_each(|bundle| bundle.relax(velocities, displacements, substep)),
            Pass::Inspect => {
                // Contacts that were softened on purpose are not strained.
                let sag = substep.sag(Self::softness(CONTACT, substep));
                bundles.for_each(|bundle| bundle.report_strain(&mut solver.strains, sag));
            }
            Pass::Finish => {
                if !substep.is_warm() {
                    bundles.for_each(|bundle| bundle.carry_anchors(displacements));
                }
                let first = self.bouncy.partition_point(|(index, _)| *index < range.start);
                for (index, rebounds) in self.bouncy[first..].iter().take_while(|(index, _)| *index < range.end) {
                    self.bundles[*index].bounce(velocities, rebounds);
                }
            }
        }
    }

    fn store(&mut self, graph: &mut Graph<Manifold>, _timestep: f32) {
        for (bundle, batch) in self.bundles.iter().zip(self.batches.drain(..)) {
            bundle.store(&mut graph[batch]);
        }
    }
}

/// One list for each kind of manifold.
#[derive(Clone, Default)]
pub struct ContactKinds(List<1, 0>, List<1, 1>, List<2, 0>, List<2, 1>, List<4, 0>, List<4, 1>);

impl Kinds for ContactKinds {
    type Constraint = Manifold;

    fn list(&mut self, kind: usize) -> &mut dyn BundleList<Manifold> {
        match kind {
            0 => &mut self.0,
            1 => &mut self.1,
            2 => &mut self.2,
            3 => &mut self.3,
            4 => &mut self.4,
            _ => &mut self.5,
        }
    }
}
